//! What is painted on a page beside its text, as far as it can hide that text.

use std::rc::Rc;

use kurbo::{BezPath, Point, Rect, Shape};
use onediff_model::PixelSource;

/// Red, green and blue from 0 to 1; none for a pattern, picture or spot colour.
pub(super) type Colour = Option<[f32; 3]>;

pub(super) const WHITE: [f32; 3] = [1.0; 3];

/// Colours whose channels are all this close cannot be told apart.
const ALIKE: f32 = 0.02;
/// Nor can any two whose channels are all below this, as the blacks of printers are.
const DARK: f32 = 0.19;

pub(super) fn is_dark(colour: Colour) -> bool {
    colour.is_some_and(|colour| colour.iter().all(|&channel| channel < DARK))
}

pub(super) fn is_alike(a: Colour, b: Colour) -> bool {
    let is_close = |(a, b): ([f32; 3], [f32; 3])| {
        (0..3).all(|channel| (a[channel] - b[channel]).abs() < ALIKE)
    };
    a.zip(b).is_some_and(is_close) || is_dark(a) && is_dark(b)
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
    /// Everywhere, with these pixels.
    Picture(Option<PixelSource>),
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
        matches!(self.opacity, Opacity::Everywhere | Opacity::Picture(_))
    }

    pub fn is_black_picture_bar(&self) -> bool {
        /// In points: a few lines. A taller picture is a background, which is not worth decoding
        /// for each line on it.
        const BAR_HEIGHT: f64 = 50.0;
        matches!(self.opacity, Opacity::Picture(_))
            && self.bounds.height() <= BAR_HEIGHT
            && self.is_black()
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
            Opacity::Everywhere | Opacity::Picture(_) => {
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
        match &self.opacity {
            Opacity::Picture(pixels) => {
                pixels.as_ref().and_then(|decode| decode()).is_some_and(|own| own.is_dark())
            }
            // A spot colour that fills a bar over words is the printer's black.
            _ => self.colour.is_none() || is_dark(self.colour),
        }
    }
}
