//! Tells the glyphs that are solid blocks of ink. A row of them blacks out words as a box does.

use kurbo::{BezPath, Rect, Shape};

/// The share of its bounds that a block fills. A disc fills 0.79, and the boldest letters less.
pub(super) const FILLED_SHARE: f64 = 0.75;
/// Its least width and height, in thousandths of an em. The stem of a heavy `I` is narrower.
const LEAST_SIDE: f64 = 330.0;
/// A bar that is as tall as a line, as no letter is, may be so narrow.
const NARROWEST_BAR: f64 = 100.0;
const LOWEST_BAR: f64 = 900.0;
/// A block has no more segments than this, even with rounded corners.
const MOST_SEGMENTS: usize = 16;

/// Stands for a block of a font that is not at hand, in thousandths of an em.
pub(super) const BLOCK: Rect = Rect::new(0.0, -200.0, 700.0, 800.0);

pub(super) fn is_block_character(character: char) -> bool {
    matches!(character, '▆'..='▊' | '▓' | '■' | '▮' | '◼' | '⬛' | '⬤')
}

pub(super) fn is_broad(bounds: Rect) -> bool {
    bounds.size().min_side() >= LEAST_SIDE
        || bounds.width() >= NARROWEST_BAR && bounds.height() >= LOWEST_BAR
}

pub(super) fn is_block(outline: &BezPath) -> bool {
    if outline.elements().len() > MOST_SEGMENTS {
        return false;
    }
    let bounds = outline.bounding_box();
    is_broad(bounds) && outline.area().abs() >= FILLED_SHARE * bounds.area()
}

/// Whether it is a block that no typeface would have for a letter, whatever its font calls it.
pub(super) fn is_square(outline: &BezPath) -> bool {
    /// Four sides, a move and a close.
    const ELEMENTS_OF_A_BOX: usize = 6;
    /// A pixel font's full stop or `I` is a smaller box than this, in thousandths of an em.
    const LEAST_SQUARE_SIDE: f64 = 500.0;
    outline.elements().len() <= ELEMENTS_OF_A_BOX
        && outline.control_box().size().min_side() >= LEAST_SQUARE_SIDE
        && is_block(outline)
}
