//! The graphics state of a content stream (ISO 32000-1, 8.4).

use std::rc::Rc;

use kurbo::{Affine, Rect};

use super::canvas::RULE_WIDTH;
use super::font::Font;
use super::paint::Colour;

/// How text is painted (ISO 32000-1, table 106).
pub(super) mod mode {
    pub const FILL: i64 = 0;
    pub const FILL_AND_STROKE: i64 = 2;
    pub const INVISIBLE: i64 = 3;
    pub const FIRST_THAT_CLIPS: i64 = 4;
    pub const FILL_STROKE_AND_CLIP: i64 = 6;
    pub const CLIP: i64 = 7;
}

/// Through anything more opaque than this, no word can be read.
pub(super) const OPAQUE: f32 = 0.98;

/// What the operands of a colour mean (ISO 32000-1, 8.6).
#[derive(Clone, Copy)]
pub(super) struct ColourSpace {
    /// Whether they are grey, RGB or CMYK values.
    pub is_direct: bool,
    /// Whether they name a pattern, which may let anything show through.
    pub is_pattern: bool,
}

impl ColourSpace {
    pub const DEVICE: ColourSpace = ColourSpace { is_direct: true, is_pattern: false };
}

/// The graphics state.
#[derive(Clone)]
pub(super) struct State<'a> {
    /// To the page as it is displayed.
    pub transform: Affine,
    pub clip: Rect,
    /// Whether the clip is all of its bounds.
    pub clip_is_box: bool,
    pub fill: Colour,
    pub stroke: Colour,
    pub fill_space: ColourSpace,
    pub stroke_space: ColourSpace,
    pub alpha: f32,
    pub stroke_alpha: f32,
    pub line_width: f64,
    pub is_dashed: bool,
    /// The alpha of the transparency groups around this stream.
    pub group_alpha: f32,
    /// Whether the blend mode is other than normal.
    pub mixes: bool,
    pub is_masked: bool,
    /// Whether colours are changed in some other way, or by a group around this stream.
    pub is_altered: bool,
    /// Whether it blends in a way that only ever darkens, as a highlighter does.
    pub darkens: bool,
    pub font: Option<Rc<Font<'a>>>,
    pub size: f64,
    pub character_spacing: f64,
    pub word_spacing: f64,
    pub stretch: f64,
    pub leading: f64,
    pub rise: f64,
    pub render_mode: i64,
    /// What the marked content around says: `Glyph::RUNNING`, `Glyph::STAMP` or
    /// `Glyph::HIDDEN`.
    pub marks: u32,
}

impl State<'_> {
    pub fn new(transform: Affine, clip: Rect) -> Self {
        State {
            transform,
            clip,
            clip_is_box: true,
            fill: Some([0.0; 3]),
            stroke: Some([0.0; 3]),
            fill_space: ColourSpace::DEVICE,
            stroke_space: ColourSpace::DEVICE,
            alpha: 1.0,
            stroke_alpha: 1.0,
            line_width: 1.0,
            is_dashed: false,
            group_alpha: 1.0,
            mixes: false,
            is_masked: false,
            is_altered: false,
            darkens: false,
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            render_mode: mode::FILL,
            marks: 0,
        }
    }

    /// Paints from now on as a highlighter does.
    pub fn multiply(&mut self) {
        self.mixes = true;
        self.darkens = true;
    }

    /// Whether paint does anything but replace what is under it, as far as its alpha goes.
    pub fn blends(&self) -> bool {
        self.mixes || self.is_masked || self.is_altered
    }

    /// Whether paint has its own colour on white paper.
    pub fn keeps_colour(&self) -> bool {
        (!self.mixes || self.darkens) && !self.is_masked && !self.is_altered
    }

    /// Whether text replaces what is under it with its own colour, wherever the clip's bounds
    /// allow.
    pub fn is_simple(&self) -> bool {
        let is_thick =
            self.render_mode == mode::FILL_AND_STROKE && self.stroke_width() > RULE_WIDTH / 2.0;
        self.alpha * self.group_alpha >= OPAQUE && self.clip_is_box && !self.blends() && !is_thick
    }

    pub fn stroke_width(&self) -> f64 {
        self.line_width.abs() * self.transform.determinant().abs().sqrt()
    }

    /// Whether paint of this colour and alpha hides what is under it.
    pub fn is_opaque(&self, colour: Colour, alpha: f32) -> bool {
        alpha * self.group_alpha >= OPAQUE
            && self.clip_is_box
            && (!self.blends() || self.keeps_colour() && super::paint::is_dark(colour))
    }
}
