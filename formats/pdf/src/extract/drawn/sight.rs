//! Lets the pixels decide which glyphs a reader can see.
//!
//! A glyph is seen if its shape stands out from its surroundings on the finished page, and if it is
//! the glyph itself that makes it do so. The second test tells a covered word from the word that
//! was typed over it.

use hayro::vello_cpu::Pixmap;
use kurbo::{Point, Rect};
use rustc_hash::FxHashMap;

use super::copies::Copies;
use super::raster::{Budget, View, colour, difference};
use super::scene::{Item, Kind, Scene, Undrawn};
use crate::extract::hidden::Blank;

/// Pixels to a point, at which the stems of the smallest print are a pixel wide.
const SCALE: f64 = 2.5;
/// The least difference, of 255, that can be read. The palest watermarks have about 25.
const CONTRAST: u32 = 16;
/// The same in letters that are lower than so many points. A reader passes over a paler word.
const CONTRAST_OF_PRINT: u32 = 28;
const PRINT_HEIGHT: f64 = 14.0;
/// With this share of its ink gone, a figure may look like another: a comma like a point.
const ERASED_SHARE: f64 = 0.1;
/// Colours whose channels are all below this are one black, as the blacks of printers are.
const BLACK: u8 = 0x30;
/// The share of its ink without which a glyph may be read as another, as half an 8 is a 3.
const LEGIBLE_SHARE: f64 = 0.7;
/// The share of its ink that must be its own. A pen stroke may lie on the rest.
const OWN_SHARE: f64 = 0.25;
/// Glyphs that lie on each other are drawn in separate passes, of which there are so many at most.
const PASSES: u32 = 4;
/// The share of a glyph's width and height, at each side, that its neighbours may reach into.
const FRINGE: f64 = 0.2;
/// How far around a glyph, in points, its surroundings reach.
const SURROUNDINGS: f64 = 0.8;
/// The two interpreters set one glyph within so many points of each other.
const SAME_PLACE: f64 = 0.25;

/// With this share of its ink left, a glyph under a copy of itself still shows as a rim.
const RIM_SHARE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sight {
    Seen,
    /// Seen, though a part of it is covered or cut off. It has these bounds.
    Partly(Rect),
    Unseen(Blank),
}

#[derive(Clone, Copy)]
struct Verdict {
    sight: Sight,
    /// Whether at least an edge of the glyph shows.
    has_rim: bool,
}

/// The verdict on each glyph, by where it is set.
#[derive(Default)]
pub(super) struct Sights {
    /// In the order of painting; none once it was taken.
    glyphs: Vec<(Point, Option<Sight>)>,
    by_place: FxHashMap<(i32, i32), Vec<usize>>,
}

impl Sights {
    fn add(&mut self, origin: Point, sight: Sight) {
        let place = (origin.x.floor() as i32, origin.y.floor() as i32);
        self.by_place.entry(place).or_default().push(self.glyphs.len());
        self.glyphs.push((origin, Some(sight)));
    }

    /// The verdict on the first glyph at `origin` that was not asked for yet.
    pub fn take(&mut self, origin: Point) -> Option<Sight> {
        let around = |at: f64| (at - SAME_PLACE).floor() as i32..=(at + SAME_PLACE).floor() as i32;
        let places = around(origin.x).flat_map(|x| around(origin.y).map(move |y| (x, y)));
        let first = places
            .filter_map(|place| {
                let all = self.by_place.get(&place)?;

                all.iter().take(4 * PASSES as usize).copied().find(|&index| {
                    let (at, sight) = self.glyphs[index];
                    sight.is_some() && at.distance(origin) < SAME_PLACE
                })
            })
            .min()?;
        self.glyphs[first].1.take()
    }
}

/// An area of the page, drawn with and without its text.
pub(super) struct Study {
    pub view: View,
    pub ground: Pixmap,
    pub whole: Pixmap,
}

/// The glyphs that are judged together.
struct Pass<'p> {
    shapes: &'p Pixmap,
    /// The page without the glyphs of other passes.
    alone: &'p Pixmap,
    /// The same for the first pass, if this is a later one.
    beneath: Option<&'p Pixmap>,
}

/// For one pixel, the passes that have a glyph's bounds there, those without its fringe, or its
/// middle. Each pass is a bit.
#[derive(Clone, Copy, Default)]
struct Taken {
    wholes: u8,
    cores: u8,
    middles: u8,
}

/// How many of a glyph's pixels there are of each kind.
#[derive(Default)]
struct Tally {
    ink: f64,
    /// Those that stand out from the surroundings.
    legible: f64,
    /// Those that the glyph itself changes.
    own: f64,
    /// Those that are neither.
    erased: f64,
    /// Those that stand out from the surroundings and from the page without text.
    rim: f64,
    surroundings: [u8; 3],
}

impl Study {
    pub fn new(scene: &Scene, area: Rect, budget: &Budget) -> Result<Self, Undrawn> {
        let view = View::new(area, SCALE);
        let ground = view.draw(scene, &|_, item| item.is_ground(), budget)?;
        Ok(Study { view, ground, whole: view.draw(scene, &|_, _| true, budget)? })
    }

    /// Judges the glyphs whose middles lie in `area`.
    pub fn sights(&self, scene: &Scene, area: Rect, budget: &Budget) -> Result<Sights, Undrawn> {
        let passes = self.passes(scene, area);
        let is_judged = |index: &usize| area.contains(scene.items[*index].bounds.center());
        let count = passes.iter().flatten().max().map_or(0, |last| last + 1);
        let mut verdicts: Vec<Option<Verdict>> = vec![None; passes.len()];
        let mut first: Option<Pixmap> = None;
        for pass in 0..count {
            let members = (0..passes.len()).filter(|&index| passes[index] == Some(pass));
            let shapes =
                self.view.draw_shapes(members.clone().map(|index| &scene.items[index]), budget)?;
            let is_chosen = |index: usize, _: &Item| passes[index].is_none_or(|own| own == pass);
            let alone =
                (count > 1).then(|| self.view.draw(scene, &is_chosen, budget)).transpose()?;
            let drawn = Pass {
                shapes: &shapes,
                alone: alone.as_ref().unwrap_or(&self.whole),
                beneath: first.as_ref(),
            };
            for index in members.filter(is_judged) {
                verdicts[index] = self.judge(&scene.items[index], &drawn);
            }
            first = first.or(alone);
        }
        let is_seen = |own: Verdict| matches!(own.sight, Sight::Seen | Sight::Partly(_));
        let copies = if count > 1 { Copies::new(scene) } else { Copies::default() };
        let mut sights = Sights::default();
        for (index, item) in scene.items.iter().enumerate() {
            if let (Kind::Glyph(origin), Some(verdict)) = (item.kind, verdicts[index]) {
                // A letter with a shadow or a relief is seen if any of its copies is.
                let shows = |copy: usize| {
                    verdicts[copy].is_some_and(|own| {
                        is_seen(own) || own.has_rim && copies.has_relief(scene, copy)
                    })
                };
                let is_copy_seen = !is_seen(verdict) && copies.of(scene, index).any(shows);
                let sight = if is_copy_seen { Sight::Seen } else { verdict.sight };
                sights.add(origin, sight);
            }
        }
        Ok(sights)
    }

    /// For each glyph that reaches into `area`, the first pass in which no other lies on it.
    fn passes(&self, scene: &Scene, area: Rect) -> Vec<Option<u32>> {
        let mut taken = vec![Taken::default(); self.view.width * self.view.height];
        let mut passes = Vec::with_capacity(scene.items.len());
        for item in &scene.items {
            if !matches!(item.kind, Kind::Glyph(_)) || !area.overlaps(item.bounds) {
                passes.push(None);
                continue;
            }
            let size = item.bounds.size() * FRINGE;
            let core = self.view.indices(item.bounds.inflate(-size.width, -size.height));
            let whole = self.view.indices(item.bounds);
            let middle = self.view.index(item.bounds.center());
            // A small glyph may lie wholly within the fringe of a large one.
            let busy = core.clone().fold(0, |busy, cell| busy | taken[cell].cores)
                | whole.clone().fold(0, |busy, cell| busy | taken[cell].middles)
                | middle.map_or(0, |cell| taken[cell].wholes);
            let pass = busy.trailing_ones().min(PASSES - 1);
            core.for_each(|cell| taken[cell].cores |= 1 << pass);
            whole.for_each(|cell| taken[cell].wholes |= 1 << pass);
            middle.into_iter().for_each(|cell| taken[cell].middles |= 1 << pass);
            passes.push(Some(pass));
        }
        passes
    }

    /// None for a glyph too fine to draw.
    fn judge(&self, item: &Item, pass: &Pass<'_>) -> Option<Verdict> {
        let is_print = item.bounds.height() < PRINT_HEIGHT;
        let contrast = if is_print { CONTRAST_OF_PRINT } else { CONTRAST };
        let body = self.tally(without_tail(item), contrast, pass)?;
        let has_rim = body.rim >= RIM_SHARE * body.ink;
        if body.legible < LEGIBLE_SHARE * body.ink || body.own < OWN_SHARE * body.ink {
            let colour = body.surroundings.map(|channel| f32::from(channel) / 255.0);
            let blank = Blank::of(Some(colour), is_black(body.surroundings));
            return Some(Verdict { sight: Sight::Unseen(blank), has_rim });
        }
        let has_tail = without_tail(item) != item.bounds;
        let all = if has_tail { self.tally(item.bounds, contrast, pass)? } else { body };
        let is_whole = all.erased < ERASED_SHARE * all.ink;
        let sight = if is_whole { Sight::Seen } else { Sight::Partly(item.bounds) };
        Some(Verdict { sight, has_rim })
    }

    fn tally(&self, bounds: Rect, contrast: u32, pass: &Pass<'_>) -> Option<Tally> {
        let cells = |area: Rect| self.view.indices(area);
        let coverage = |cell: usize| u32::from(pass.shapes.data()[cell].a);
        let fullest = cells(bounds).map(coverage).max().filter(|&most| most > 0)?;
        let mut around: Vec<[u8; 3]> = cells(bounds.inflate(SURROUNDINGS, SURROUNDINGS))
            .filter(|&cell| coverage(cell) == 0)
            .map(|cell| colour(&self.whole, cell))
            .collect();
        let middle = around.len().checked_sub(1)? / 2;
        let surroundings =
            *around.select_nth_unstable_by_key(middle, |&own| onediff_pages::grey(own)).1;

        let mut tally = Tally { surroundings, ..Tally::default() };
        for cell in cells(bounds).filter(|&cell| 4 * coverage(cell) >= 3 * fullest) {
            let stands_out = |a: [u8; 3], b: [u8; 3]| {
                255 * u32::from(difference(a, b)) >= contrast * coverage(cell)
                    && !(is_black(a) && is_black(b))
            };
            let (shown, alone) = (colour(&self.whole, cell), colour(pass.alone, cell));
            let is_legible = stands_out(shown, surroundings);
            // White letters on a row of black blocks change nothing on the bare page.
            let is_reversed = pass.beneath.is_some_and(|beneath| {
                let beneath = colour(beneath, cell);
                stands_out(shown, beneath) && difference(shown, alone) < difference(shown, beneath)
            });
            let is_own = stands_out(alone, colour(&self.ground, cell)) || is_reversed;
            tally.rim += f64::from(is_legible && stands_out(shown, colour(&self.ground, cell)));
            tally.ink += 1.0;
            tally.legible += f64::from(is_legible);
            tally.own += f64::from(is_own);
            tally.erased += f64::from(!is_legible && !is_own);
        }
        Some(tally)
    }
}

/// A letter can be read without what hangs below its line, which a tight field or cell cuts off.
fn without_tail(item: &Item) -> Rect {
    match item.kind {
        Kind::Glyph(origin) if (item.bounds.center().y..item.bounds.y1).contains(&origin.y) => {
            Rect { y1: origin.y, ..item.bounds }
        }
        _ => item.bounds,
    }
}

fn is_black(colour: [u8; 3]) -> bool {
    colour.iter().all(|&channel| channel < BLACK)
}
