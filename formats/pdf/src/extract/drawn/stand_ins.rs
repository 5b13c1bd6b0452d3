//! Plain shapes for the glyphs that have no outline: those of a Type 3 font or of a missing one.

use kurbo::{BezPath, Rect, Shape};

use super::raster::{Budget, View};
use super::scene::Scene;
use crate::extract::solid;

/// The stem of a small letter, in thousandths of an em.
const STEM: Rect = Rect::new(200.0, 0.0, 320.0, 500.0);
/// The rows and columns of pixels in which the ink of a glyph is measured.
const SIDE: f64 = 16.0;

/// For a glyph of which only the text is known.
pub(super) fn by_text(text: Option<String>) -> BezPath {
    match text {
        Some(text) if text.trim().is_empty() => BezPath::new(),
        Some(text) if text.chars().all(solid::is_block_character) => solid::BLOCK.to_path(0.0),
        _ => STEM.to_path(0.0),
    }
}

/// The bounds of what a glyph's program paints, if that is a solid block.
pub(super) fn block(painted: &Scene, budget: &Budget) -> Option<BezPath> {
    let bounds = painted.items.iter().map(|item| item.bounds).reduce(|a, b| a.union(b));
    let view = View::sized(bounds.filter(|&bounds| solid::is_broad(bounds))?, SIDE, SIDE);
    let drawn = view.draw_on(None, painted, &|_, _| true, budget).ok()?;
    let inked = drawn.data().iter().enumerate().filter(|(_, pixel)| pixel.a > u8::MAX / 2);
    let cells = inked.map(|(index, _)| {
        let corner = ((index % view.width) as f64, (index / view.width) as f64);
        Rect::from_origin_size(corner, (1.0, 1.0))
    });
    let around = cells.clone().reduce(|a, b| a.union(b))?;
    let is_filled = cells.count() as f64 >= solid::FILLED_SHARE * around.area();
    let ink = view.to_pixels.inverse().transform_rect_bbox(around);
    (is_filled && solid::is_broad(ink)).then(|| ink.to_path(0.0))
}
