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
use crate::extract::hidden::HIDING_FLAGS;
use crate::extract::plain::Doubts;

/// How far around doubtful text, in points, the page is drawn.
const SURROUNDINGS: f64 = 6.0;
/// How far around doubtful text, in its own heights, its letters may reach.
const REACH: f64 = 0.7;
/// A page is drawn in no more bands than this, since each takes a pass over all that it paints.
const MOST_BANDS: f64 = 32.0;

impl Easel<'_, '_> {
    /// Flags the glyphs that are unseen or struck, and adds the drawings.
    pub(in crate::extract) fn inspect(
        &self,
        canvas: &mut Canvas,
        doubts: &Doubts,
        known: &Known,
    ) -> Result<(), Undrawn> {
        let budget = Budget::new(self.limits, self.monitor);
        let done = catch_unwind(AssertUnwindSafe(|| self.settle(canvas, doubts, known, &budget)));
        self.supplies.count_filled(&budget);
        done.unwrap_or(Err(Undrawn))
    }

    fn settle(
        &self,
        canvas: &mut Canvas,
        doubts: &Doubts,
        known: &Known,
        budget: &Budget,
    ) -> Result<(), Undrawn> {
        let page = canvas.bounds();
        let around = |area: Rect| area.inflate(SURROUNDINGS, SURROUNDINGS).intersect(page);
        let backed = doubts.backed.iter().map(|text| text.bounds);
        let letters = doubts.texts.iter().copied().chain(backed).map(with_letters);
        let areas = doubts.figures.iter().map(|figure| figure.bounds).chain(letters);
        let Some(region) = areas.reduce(|a, b| a.union(b)).map(around) else { return Ok(()) };
        let parts =
            if doubts.texts.is_empty() { Parts::beside_text(canvas) } else { Parts::all(canvas) };
        let mut scene = self.record(region, budget, parts)?;

        let mut texts = backdrop::unclear(&scene, &doubts.backed, page, budget)?;
        texts.extend(&doubts.texts);
        if !texts.is_empty() && parts == Parts::Graphics {
            scene = self.record(region, budget, Parts::all(canvas))?;
        }
        let mut strikes = FxHashMap::default();
        for band in bands(texts, page).into_iter().filter(|&band| around(band).area() > 0.0) {
            let study = Study::new(&scene, around(band), budget)?;
            let damaged = apply(study.sights(&scene, band, budget)?, canvas);
            canvas.page.marks.extend(marks::damaged_figures(&study, damaged));
            strikes::strike(&scene, &study, &mut canvas.page.sheets, &mut strikes);
        }
        for figure in &doubts.figures {
            canvas
                .page
                .marks
                .extend(marks::drawing(&scene, figure, &strikes, page, known, budget)?);
        }
        Ok(())
    }
}

/// Around all the ink of a text whose body has these bounds.
fn with_letters(body: Rect) -> Rect {
    let reach = REACH * body.height().min(body.width().max(body.height() / 2.0));
    body.inflate(reach, reach)
}

/// Areas around the texts, one under the other, so that a doubt in the header and one in the footer
/// do not have the whole page drawn. Their surroundings do not meet.
fn bands(texts: Vec<Rect>, page: Rect) -> Vec<Rect> {
    let least_gap = (page.height() / MOST_BANDS).max(3.0 * SURROUNDINGS);
    let mut bands: Vec<Rect> = texts.into_iter().map(with_letters).collect();
    bands.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    bands.dedup_by(|next, band| {
        let is_near = next.y0 < band.y1 + least_gap;
        if is_near {
            *band = band.union(*next);
        }
        is_near
    });
    bands
}

/// A glyph that only one of the interpreters has keeps the verdict of the geometry. Gives the bounds
/// of the figures that show only in part.
fn apply(mut sights: Sights, canvas: &mut Canvas) -> Vec<Rect> {
    let mut damaged = Vec::new();
    let mut last = ' ';
    for showing in &canvas.showings {
        let sheet = &mut canvas.page.sheets[showing.sheet];
        let is_decided = showing.is_withheld || showing.scan.is_some() || showing.ink == Ink::None;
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
                (Some(Sight::Unseen(blank)), _) => blank.flags(),
            };
            for glyph in shape {
                glyph.flags = glyph.flags & !HIDING_FLAGS | flags;
            }
        }
    }
    canvas.hide_spaces_with_their_words();
    damaged
}
