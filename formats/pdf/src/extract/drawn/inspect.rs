//! Settles the doubts of one page.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kurbo::{Point, Rect};
use onediff_pages::Glyph;
use rustc_hash::FxHashMap;

use super::known::Known;
use super::raster::Budget;
use super::record::{Easel, Parts};
use super::scene::Undrawn;
use super::sight::{Sight, Sights, Study};
use super::{backdrop, marks, strikes};
use crate::extract::canvas::{Canvas, Ink};
use crate::extract::hidden::{HIDING_FLAGS, hidden_flags};
use crate::extract::plain::{Doubts, around_letters};

/// How far around doubtful text, in points, the page is drawn.
const SURROUNDINGS: f64 = 6.0;

impl Easel<'_, '_> {
    /// Flags the glyphs that are unseen or struck, and adds the drawings.
    pub(in crate::extract) fn inspect(
        &self,
        canvas: &mut Canvas,
        doubts: &Doubts,
        known: &Known,
    ) -> Result<(), Undrawn> {
        catch_unwind(AssertUnwindSafe(|| self.settle(canvas, doubts, known)))
            .unwrap_or(Err(Undrawn))
    }

    fn settle(&self, canvas: &mut Canvas, doubts: &Doubts, known: &Known) -> Result<(), Undrawn> {
        let page = canvas.bounds();
        let around = |area: Rect| area.inflate(SURROUNDINGS, SURROUNDINGS).intersect(page);
        let backed = around_letters(doubts.backed.iter().map(|text| text.bounds));
        let areas = doubts.figures.iter().map(|figure| figure.bounds);
        let region = areas.chain(doubts.text).chain(backed).reduce(|a, b| a.union(b));
        let Some(region) = region.map(around) else { return Ok(()) };
        let budget = Budget::new(self.limits, self.monitor);
        let parts =
            if doubts.text.is_some() { Parts::all(canvas) } else { Parts::beside_text(canvas) };
        let mut scene = self.record(region, &budget, parts)?;

        let unclear = around_letters(backdrop::unclear(&scene, &doubts.backed, page, &budget)?);
        let text = doubts.text.into_iter().chain(unclear).reduce(|a, b| a.union(b));
        if text.is_some() && parts == Parts::Graphics {
            scene = self.record(region, &budget, Parts::all(canvas))?;
        }
        let mut strikes = FxHashMap::default();
        if let Some(area) = text.filter(|&area| around(area).area() > 0.0) {
            let study = Study::new(&scene, around(area), &budget)?;
            let damaged = apply(study.sights(&scene, area, &budget)?, canvas);
            canvas.page.marks.extend(marks::damaged_figures(&study, damaged));
            strikes = strikes::strike(&scene, &study, &mut canvas.page.sheets);
        }
        for figure in &doubts.figures {
            canvas
                .page
                .marks
                .extend(marks::drawing(&scene, figure, &strikes, page, known, &budget)?);
        }
        Ok(())
    }
}

/// A glyph that only one of the interpreters has keeps the verdict of the geometry. Gives the bounds
/// of the figures that show only in part.
fn apply(mut sights: Sights, canvas: &mut Canvas) -> Vec<Rect> {
    let mut damaged = Vec::new();
    let mut last = ' ';
    for showing in &canvas.showings {
        let sheet = &mut canvas.page.sheets[showing.sheet];
        let is_decided = showing.is_withheld || showing.is_scanned || showing.ink == Ink::None;
        let shapes =
            sheet.glyphs[showing.glyphs.clone()].chunk_by_mut(|_, next| next.has(Glyph::JOINED));
        for shape in shapes.filter(|shape| shape[0].character != ' ') {
            let origin = sheet.to_page * Point::new(shape[0].left.into(), shape[0].baseline.into());
            // A glyph that is filled and then stroked is drawn twice.
            let filled = sights.take(origin);
            let stroked = if showing.is_outlined { sights.take(origin) } else { None };
            let character = shape[0].character;
            let is_figure = character.is_numeric() || character == ',' && last.is_numeric();
            last = character;
            let flags = match (filled, stroked) {
                (None, _) => continue,
                _ if is_decided => continue,
                (Some(Sight::Seen), _) | (_, Some(Sight::Seen)) => 0,
                (Some(Sight::Partly(bounds)), _) | (_, Some(Sight::Partly(bounds))) => {
                    damaged.extend(is_figure.then_some(bounds));
                    0
                }
                (Some(sight), _) => hidden_flags(sight == Sight::BlackedOut),
            };
            for glyph in shape {
                glyph.flags = glyph.flags & !HIDING_FLAGS | flags;
            }
        }
    }
    canvas.hide_spaces_with_their_words();
    damaged
}
