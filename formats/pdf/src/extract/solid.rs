//! Tells the glyphs that are solid blocks of ink. A row of them blacks out words as a box does.

use kurbo::{BezPath, Point, Rect, Shape};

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
    /// The outline is sampled on a grid of so many points each way.
    const SAMPLES: usize = 16;
    /// Rounded or cut corners leave out less than the counters of the heaviest letter.
    const SQUARE_SHARE: f64 = 0.96;
    /// A pixel font's full stop or `I` is a smaller box than this, in thousandths of an em.
    const LEAST_SQUARE_SIDE: f64 = 500.0;
    let bounds = outline.control_box();
    if bounds.size().min_side() < LEAST_SQUARE_SIDE || !is_block(outline) {
        return false;
    }
    // Its area will not do, since that counts twice where contours overlap.
    let share = |step: usize| (step as f64 + 0.5) / SAMPLES as f64;
    let points = (0..SAMPLES * SAMPLES).map(|at| {
        let (across, up) = (share(at % SAMPLES), share(at / SAMPLES));
        Point::new(bounds.x0 + across * bounds.width(), bounds.y0 + up * bounds.height())
    });
    let inked = points.filter(|&point| outline.contains(point)).count();
    inked as f64 >= SQUARE_SHARE * (SAMPLES * SAMPLES) as f64
}
