//! What a page paints, as a list from which any selection can be drawn.

use std::rc::Rc;
use std::sync::Arc;

use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::peniko::{Fill, Mix};
use kurbo::{Affine, BezPath, Point, Rect, Stroke};

use crate::extract::appearance::Role;

/// The page could not be drawn within the limits, or the work was cancelled.
#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct Undrawn;

/// The items in the order of painting. Lengths are in points of the displayed page.
#[derive(Default)]
pub(super) struct Scene {
    pub items: Vec<Item>,
    pub frames: Vec<Frame>,
}

/// A clip or a transparency group.
pub(super) struct Frame {
    pub parent: Option<usize>,
    pub effect: Effect,
}

pub(super) enum Effect {
    Clip(BezPath, Fill),
    Group { opacity: f32, mask: Option<Rc<Mask>>, mix: Mix },
}

/// A soft mask (ISO 32000-1, 11.6.5).
pub(super) struct Mask {
    pub scene: Scene,
    /// The colour behind a mask of luminosity; none for one of alpha.
    pub backdrop: Option<[u8; 4]>,
    /// What becomes of each level.
    pub transfer: Vec<u8>,
}

pub(super) struct Item {
    pub kind: Kind,
    pub path: Rc<BezPath>,
    pub transform: Affine,
    pub pen: Pen,
    pub brush: Brush,
    /// With the width of its stroke, and before any clip.
    pub bounds: Rect,
    /// The innermost frame around it.
    pub frame: Option<usize>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A glyph, and the point at which it is set.
    Glyph(Point),
    /// What is painted through a clip of glyphs.
    Lettering,
    /// A glyph that is too small to read. Its ink may still hide or strike other text.
    Speck,
    Path,
    Image,
}

#[derive(Clone)]
pub(super) enum Pen {
    Fill(Fill),
    Stroke(Stroke),
}

#[derive(Clone)]
pub(super) enum Brush {
    None,
    Colour([u8; 4]),
    Image { pixels: Arc<Pixmap>, to_page: Affine, repeats: bool },
}

impl Item {
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Glyph(_) | Kind::Lettering | Kind::Speck)
    }

    /// Whether it is ink that nobody reads.
    pub fn is_ground(&self) -> bool {
        !self.is_text() || self.kind == Kind::Speck
    }

    /// The width of its stroke on the page; 0 for a fill.
    pub fn width(&self) -> f64 {
        match &self.pen {
            Pen::Stroke(stroke) => stroke.width * self.transform.determinant().abs().sqrt(),
            Pen::Fill(_) => 0.0,
        }
    }
}

impl Scene {
    /// The frames around an item, outermost first.
    pub fn frames_around(&self, innermost: Option<usize>) -> Vec<usize> {
        let mut chain: Vec<usize> =
            std::iter::successors(innermost, |&frame| self.frames[frame].parent).collect();
        chain.reverse();
        chain
    }
}
