//! The size of a page, and the way from its own coordinates to the displayed ones.

use hayro_syntax::page::Page;
use kurbo::{Affine, Rect};

/// The largest `UserUnit` that Acrobat takes.
const LARGEST_UNIT: f32 = 75_000.0;

/// Lengths are in points.
pub(crate) struct Geometry {
    pub to_display: Affine,
    pub width: f32,
    pub height: f32,
    /// The points to one of the page's own units.
    pub unit: f32,
}

impl Geometry {
    pub fn of(page: &Page<'_>) -> Self {
        let stated = page.raw().get::<f32>("UserUnit");
        let unit = stated.filter(|&unit| unit > 0.0 && unit <= LARGEST_UNIT).unwrap_or(1.0);
        let (width, height) = page.render_dimensions();
        let to_display =
            Affine::scale(unit.into()) * Affine::new(page.initial_transform(true).as_coeffs());
        Geometry { to_display, width: width * unit, height: height * unit, unit }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }
}
