//! How a paragraph is to be set, and the lines of glyphs that it becomes.

use std::ops::Range;
use std::sync::Arc;

use krilla::text::GlyphId;
use parley::FontData;

use super::fonts::Face;
use crate::sheet::Look;

/// Glyphs of one font and look.
/// A whole book of these is kept until it is drawn, so it is less than half the size of krilla's own.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub id: GlyphId,
    /// In ems, as the offset is.
    pub advance: f32,
    pub offset: [f32; 2],
    /// The first byte of its text, and the one after the last.
    pub bytes: [u32; 2],
}

impl krilla::text::Glyph for Glyph {
    fn glyph_id(&self) -> GlyphId {
        self.id
    }

    fn text_range(&self) -> Range<usize> {
        self.bytes[0] as usize..self.bytes[1] as usize
    }

    fn x_advance(&self, size: f32) -> f32 {
        self.advance * size
    }

    fn x_offset(&self, size: f32) -> f32 {
        self.offset[0] * size
    }

    fn y_offset(&self, size: f32) -> f32 {
        self.offset[1] * size
    }

    fn y_advance(&self, _: f32) -> f32 {
        0.0
    }

    fn location(&self) -> Option<krilla::surface::Location> {
        None
    }
}

pub(super) struct Word {
    pub x: f32,
    pub width: f32,
    pub size: f32,
    pub look: Look,
    pub font: FontData,
    pub glyphs: Vec<Glyph>,
    /// What the glyphs' ranges point into.
    pub text: Arc<str>,
}

#[derive(Default)]
pub(super) struct Lines {
    pub lines: Vec<Vec<Word>>,
    pub width: f32,
    pub is_right_to_left: bool,
    /// The characters that no font has.
    pub missing: Vec<char>,
}

#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub face: Face,
    pub size: f32,
    pub width: f32,
    pub first_indent: f32,
    pub is_centred: bool,
    pub is_bold: bool,
}

impl Setting {
    pub fn new(face: Face, size: f32, width: f32) -> Self {
        Setting { face, size, width, first_indent: 0.0, is_centred: false, is_bold: false }
    }
}
