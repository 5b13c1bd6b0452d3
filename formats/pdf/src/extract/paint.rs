//! What is painted on a page beside its text, as far as it can hide that text.

use std::rc::Rc;

use kurbo::{BezPath, Point, Rect, Shape as _};

use super::appearance::Role;

/// Red, green and blue from 0 to 1; none for a pattern, picture or spot colour.
pub(super) type Colour = Option<[f32; 3]>;

pub(super) const WHITE: [f32; 3] = [1.0; 3];

/// Colours whose channels are all this close cannot be told apart.
const ALIKE: f32 = 0.02;
/// Nor can any two whose channels are all below this, as the blacks of printers are.
const DARK: f32 = 0.19;

/// Text whose brightness differs from its ground's by this much is surely legible.
pub(super) const LEGIBLE: f32 = 0.25;
/// A fill that is brighter than this is shading.
const PALE: f32 = 0.7;
/// The least size of a watermark's letters, in points, and how dark they are on paper.
const WATERMARK_SIZE: f64 = 30.0;
const WATERMARK_DARKNESS: std::ops::Range<f32> = 0.06..0.55;

fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

pub(super) fn stands_out(ink: Colour, ground: Colour) -> bool {
    ink.zip(ground).is_some_and(|(a, b)| (brightness(a) - brightness(b)).abs() >= LEGIBLE)
}

pub(super) fn is_pale(colour: Colour) -> bool {
    colour.is_some_and(|colour| brightness(colour) > PALE)
}

/// Text of fewer points than this cannot be read on paper.
pub(super) const LEAST_SIZE: f32 = 2.0;

/// Whether letters of this colour, opacity and size are large and pale.
pub(super) fn is_watermark(colour: Colour, alpha: f32, size: f64) -> bool {
    let darkness = colour.map(|colour| (1.0 - brightness(colour)) * alpha);
    size >= WATERMARK_SIZE && darkness.is_some_and(|own| WATERMARK_DARKNESS.contains(&own))
}

pub(super) fn is_dark(colour: Colour) -> bool {
    colour.is_some_and(|colour| colour.iter().all(|&channel| channel < DARK))
}

pub(super) fn is_alike(a: Colour, b: Colour) -> bool {
    let is_close = |(a, b): ([f32; 3], [f32; 3])| {
        (0..3).all(|channel| (a[channel] - b[channel]).abs() < ALIKE)
    };
    a.zip(b).is_some_and(is_close) || is_dark(a) && is_dark(b)
}

/// The kind of a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A thin horizontal or vertical line, or a dot.
    Rule,
    /// A stroked rectangle, or some of its sides.
    Frame,
    /// A filled rectangle.
    Box,
    /// An image that is an object of its own.
    Picture,
    Free,
}

/// Anything painted that is not text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub form: Form,
    /// Around all the ink of its operator, before any clip.
    pub whole: Rect,
    /// Around its own ink, within the clip.
    pub bounds: Rect,
    /// How far into its bounds the ink of a frame reaches.
    pub edge: f64,
    pub colour: Colour,
    /// Whether its colour replaces what is under it.
    pub is_opaque: bool,
    pub role: Role,
    /// How many showings of text had been painted before.
    pub showings_below: usize,
}

impl Shape {
    pub fn may_cover(&self) -> bool {
        self.is_white() || matches!(self.form, Form::Box | Form::Picture | Form::Free)
    }

    pub fn is_white(&self) -> bool {
        self.form != Form::Frame && is_alike(self.colour, Some(WHITE))
    }
}

/// Where within its bounds something hides what is under it.
#[derive(Clone)]
pub(super) enum Opacity {
    /// Nowhere for sure.
    Unknown,
    Everywhere,
    Within {
        outline: Rc<BezPath>,
        is_even_odd: bool,
    },
    /// Everywhere, with pixels.
    Picture,
}

/// The points of a glyph without which it cannot be read.
pub(super) struct Core {
    /// The foot, middle and top of a small letter.
    pub stem: [Point; 3],
    /// To the left and right of its middle.
    pub flanks: [Point; 2],
}

/// A filled shape, a thick line or a picture.
#[derive(Clone)]
pub(super) struct Area {
    pub bounds: Rect,
    pub colour: Colour,
    pub opacity: Opacity,
}

impl Area {
    pub fn is_opaque(&self) -> bool {
        !matches!(self.opacity, Opacity::Unknown)
    }

    /// Whether it is opaque in all of its bounds.
    pub fn is_box(&self) -> bool {
        matches!(self.opacity, Opacity::Everywhere | Opacity::Picture)
    }

    /// Whether it may have painted this point.
    pub fn touches(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && match &self.opacity {
                Opacity::Within { outline, is_even_odd: true } => outline.winding(point) % 2 != 0,
                Opacity::Within { outline, .. } => outline.winding(point) != 0,
                _ => true,
            }
    }

    /// Whether it hides a glyph, which is given by its core.
    pub fn hides(&self, core: &Core) -> bool {
        match self.opacity {
            Opacity::Unknown => false,
            Opacity::Everywhere | Opacity::Picture => {
                core.stem.iter().all(|&point| self.touches(point))
            }
            // The outline of a letter that is drawn over itself has its stem, and not its flanks.
            Opacity::Within { .. } => {
                core.stem.iter().chain(&core.flanks).all(|&point| self.touches(point))
            }
        }
    }

    /// Whether it looks like a redaction.
    pub fn is_black(&self) -> bool {
        // A spot colour that fills a bar over words is the printer's black.
        !matches!(self.opacity, Opacity::Picture) && (self.colour.is_none() || is_dark(self.colour))
    }
}
