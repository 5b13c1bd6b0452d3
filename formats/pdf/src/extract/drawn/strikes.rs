//! Finds the words that a line or a scribble runs through.

use kurbo::{Line, ParamCurve, PathEl, Point, Rect, Shape, Vec2};
use onediff_pages::{Glyph, Sheet};
use rustc_hash::FxHashMap;

use super::raster::{colour, difference};
use super::scene::{Brush, Item, Kind, Pen, Scene};
use super::sight::Study;
use crate::extract::appearance::Role;
use crate::extract::hidden::HIDING_FLAGS;
use crate::extract::plain::THICKEST_LINE;

/// Between which heights, in ems above the baseline, a line runs through the small letters.
const THROUGH: (f32, f32) = (0.13, 0.55);
/// At which heights the ground is sampled: under the baseline, and over the capitals.
const BESIDE: [f32; 2] = [-0.1, 0.8];
/// The share of a word's glyphs that must be crossed. A signature or a big X crosses fewer.
const CROSSED_SHARE: f64 = 0.7;
/// By how much, of 255, a line must differ from the ground beside the word.
const CONTRAST: u8 = 70;
/// By how much, of 255, ink that is no straight line must differ from the paper.
const PEN_STRENGTH: u32 = 140;
/// How far apart, in points, a line is sampled, and the side of the squares that hold the samples.
const STEP: f64 = 1.0;
const SQUARE: f64 = 8.0;
/// The most squares that are searched for one glyph.
const MOST_SQUARES: usize = 64;
/// A page with more samples than this is a map or a plan.
const MOST_SAMPLES: usize = 400_000;
/// A gap of this many ems parts two words.
const WORD_GAP: f32 = 0.15;
const DASHES: &str = "-‐‑–—−";

/// Points along the thin ink of a scene, each with its item.
struct Samples(FxHashMap<(i32, i32), Vec<(Point, usize)>>);

/// Flags the struck glyphs. Adds to `lengths`, for each item, the length of text that it strikes.
pub(super) fn strike(
    scene: &Scene,
    study: &Study,
    sheets: &mut [Sheet],
    lengths: &mut FxHashMap<usize, f64>,
) {
    let samples = Samples::new(scene, study);
    if samples.0.is_empty() {
        return;
    }
    for sheet in sheets.iter_mut().filter(|sheet| !sheet.slanted) {
        let to_page = sheet.to_page;
        for word in sheet.glyphs.chunk_by_mut(is_one_word) {
            let Some(first) = word.iter().find(|glyph| !DASHES.contains(glyph.character)) else {
                continue;
            };
            if first.character == ' ' || first.has(Glyph::HIDDEN | Glyph::STAMP | Glyph::FAINT) {
                continue;
            }
            let crossing = |glyph: &Glyph| {
                let at = |x: f32, ems: f32| {
                    to_page * Point::new(x.into(), (glyph.baseline - ems * glyph.size).into())
                };
                let core = Rect::from_points(at(glyph.left, THROUGH.0), at(glyph.right, THROUGH.1));
                let beside = BESIDE.map(|ems| at(glyph.middle(), ems));
                samples.crossing(core, beside, study).filter(|&item| {
                    // What is filled in may stand on the lines of its form.
                    !glyph.has(Glyph::FILLED) || scene.items[item].role != Role::Page
                })
            };
            let crossings: Vec<Option<usize>> = word.iter().map(crossing).collect();
            let crossed = crossings.iter().flatten().count() as f64;
            if crossed < CROSSED_SHARE * word.len() as f64 {
                continue;
            }
            // A bracket or a comma that the line stops short of is no part of the word.
            let is_part =
                |at: &usize| crossings[*at].is_some() || word[*at].character.is_alphanumeric();
            let start = (0..word.len()).find(is_part).unwrap_or(0);
            let last = (0..word.len()).rfind(is_part).unwrap_or(0);
            for (glyph, &item) in word[start..=last].iter_mut().zip(&crossings[start..]) {
                glyph.flags |= Glyph::STRIKE;
                if let Some(item) = item {
                    *lengths.entry(item).or_default() += f64::from(glyph.right - glyph.left);
                }
            }
        }
        show_struck_dashes(&mut sheet.glyphs);
    }
}

/// A dash may lie wholly under the line that strikes the words beside it, and is still their text.
fn show_struck_dashes(glyphs: &mut [Glyph]) {
    let is_inked = |glyph: &&Glyph| glyph.character != ' ';
    for at in 0..glyphs.len() {
        let dash = glyphs[at];
        if !dash.has(Glyph::HIDDEN) || !DASHES.contains(dash.character) {
            continue;
        }
        let beside = [glyphs[..at].iter().rfind(is_inked), glyphs[at + 1..].iter().find(is_inked)];
        let is_struck = |other: &Glyph| {
            other.has(Glyph::STRIKE) && !other.has(Glyph::HIDDEN) && other.baseline == dash.baseline
        };
        if beside.into_iter().flatten().any(is_struck) {
            glyphs[at].flags = dash.flags & !HIDING_FLAGS | Glyph::STRIKE;
        }
    }
}

fn is_one_word(last: &Glyph, next: &Glyph) -> bool {
    let gap = (next.left - last.right).abs() + (next.baseline - last.baseline).abs();
    last.character != ' ' && next.character != ' ' && gap < WORD_GAP * next.size
}

impl Samples {
    fn new(scene: &Scene, study: &Study) -> Self {
        let mut samples: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut left = MOST_SAMPLES;
        let items = scene.items.iter().enumerate();
        for (index, item) in items.filter(|(_, item)| item.bounds.overlaps(study.view.area)) {
            for line in lines(item) {
                let count = ((line.length() / STEP).ceil() as usize).min(left);
                left -= count;
                let points = (0..count).map(|step| line.eval((step as f64 + 0.5) / count as f64));
                for point in points.filter(|&point| study.view.index(point).is_some()) {
                    samples.entry(square(point)).or_default().push((point, index));
                }
            }
        }
        Samples(samples)
    }

    /// The item that runs through most of the length of `core`, and shows against what is `beside`.
    fn crossing(&self, core: Rect, beside: [Point; 2], study: &Study) -> Option<usize> {
        let (first, last) = (square(core.origin()), square(Point::new(core.x1, core.y1)));
        let ground = |point: Point| Some(colour(&study.ground, study.view.index(point)?));
        ground(core.center())?;
        let shows = |point: Point| {
            // A hairline may fall between two rows of pixels.
            let near = [0.0, -0.4, 0.4].map(|shift| ground(point + Vec2::new(0.0, shift)));

            beside
                .into_iter()
                .filter_map(ground)
                .any(|other| near.iter().flatten().any(|&own| difference(own, other) >= CONTRAST))
        };
        let squares = (first.0..=last.0).flat_map(|x| (first.1..=last.1).map(move |y| (x, y)));
        let near = squares.take(MOST_SQUARES).filter_map(|square| self.0.get(&square)).flatten();
        let mut within = near.filter(|(point, _)| core.contains(*point) && shows(*point));
        let &(start, item) = within.next()?;
        let reach = within.fold(Rect::from_points(start, start), |all, next| all.union_pt(next.0));
        let is_across = (beside[1] - beside[0]).x.abs() < (beside[1] - beside[0]).y.abs();
        let (length, needed) =
            if is_across { (reach.width(), core.width()) } else { (reach.height(), core.height()) };
        (length + STEP >= needed / 2.0).then_some(item)
    }
}

fn square(point: Point) -> (i32, i32) {
    ((point.x / SQUARE).floor() as i32, (point.y / SQUARE).floor() as i32)
}

pub(super) fn may_strike(item: &Item) -> bool {
    !lines(item).is_empty()
}

/// The course of an item that is a line, however it is painted.
fn lines(item: &Item) -> Vec<Line> {
    if !item.is_ground() || item.role == Role::Comment || item.width() > THICKEST_LINE {
        return Vec::new();
    }
    let Rect { x0, y0, x1, y1 } = item.bounds;
    let middle = item.bounds.center();
    if y1 - y0 <= THICKEST_LINE {
        return vec![Line::new((x0, middle.y), (x1, middle.y))];
    }
    if x1 - x0 <= THICKEST_LINE {
        return vec![Line::new((middle.x, y0), (middle.x, y1))];
    }
    // The letters of an outlined watermark run through many words, and strike none.
    if let Brush::Colour([red, green, blue, alpha]) = item.brush
        && u32::from(u8::MAX - red.min(green).min(blue)) * u32::from(alpha) < 255 * PEN_STRENGTH
    {
        return Vec::new();
    }
    let path = item.transform * &*item.path;
    let is_fill = matches!(item.pen, Pen::Fill(_));
    if item.kind == Kind::Image
        || is_fill && 2.0 * path.area().abs() > THICKEST_LINE * path.perimeter(1.0)
    {
        return Vec::new();
    }
    let (mut lines, mut start, mut current) = (Vec::new(), Point::ZERO, Point::ZERO);
    kurbo::flatten(&path, STEP / 4.0, |element| {
        let end = element.end_point().unwrap_or(start);
        match element {
            PathEl::MoveTo(_) => start = end,
            _ => lines.push(Line::new(current, end)),
        }
        current = end;
    });
    lines
}
