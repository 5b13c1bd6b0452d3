//! Tells a scan's text layer, which lies on the ink of its words, from unseen words on blank paper.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kurbo::Rect;
use onediff_pages::grey;

use super::raster::{Budget, View, colour};
use super::record::{Easel, Parts};
use super::scene::Undrawn;
use crate::extract::canvas::Canvas;

/// Pixels to a point. Small print is still clearly grey at this scale.
const SCALE: f64 = 1.0;
/// Paper, or an even tint, varies by fewer levels of grey than this.
const FAINTEST_INK: u8 = 32;

impl Easel<'_, '_> {
    /// Whether the graphics of a page show no ink in most of the `areas`.
    pub(in crate::extract) fn is_mostly_blank(&self, canvas: &Canvas, areas: &[Rect]) -> bool {
        let blank = catch_unwind(AssertUnwindSafe(|| self.count_blank(canvas, areas)));
        matches!(blank, Ok(Ok(blank)) if 2 * blank > areas.len())
    }

    fn count_blank(&self, canvas: &Canvas, areas: &[Rect]) -> Result<usize, Undrawn> {
        let budget = Budget::new(self.limits, self.monitor);
        let scene = self.record(canvas.bounds(), &budget, Parts::beside_text(canvas))?;
        let view = View::new(canvas.bounds(), SCALE);
        let ground = view.draw(&scene, &|_, item| !item.is_text(), &budget)?;
        let mut blank = 0;
        for &area in areas {
            let (columns, rows) = view.cells(area);
            budget.spend((columns.len() * rows.len()) as f64)?;
            let greys = view.indices(area).map(|cell| grey(colour(&ground, cell)));
            let (darkest, lightest) =
                greys.fold((u8::MAX, 0), |(low, high), own| (own.min(low), own.max(high)));
            blank += usize::from(lightest.saturating_sub(darkest) < FAINTEST_INK);
        }
        Ok(blank)
    }
}
