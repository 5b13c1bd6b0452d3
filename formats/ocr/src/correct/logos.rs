//! Finds the other version's logo at the head or foot of a scanned page.
//!
//! The edges of a scan have shadows, holes and staples, so not all ink there can be a mark. A logo
//! is known because the other version says what to look for. Lengths are in pixels at 300 dpi.

use kurbo::{Point, Rect, Vec2};
use onediff_compare::Comparison;
use onediff_model::{Object, ObjectKind, Pixels, Side};
use onediff_pages::{Bitmap, Picture, Scan, grey};
use rayon::prelude::*;

use crate::page::ink::{self, Blot, INK};
use crate::page::{Border, Evidence};

/// The pieces of one logo are joined over each of these gaps: a device, a word, a device and a name.
const GAPS: [f64; 4] = [0.0, 12.0, 30.0, 70.0];
/// A border with more blots is a photograph or dirt.
const MOST_BLOTS: usize = 1500;
/// A blot with no longer side is dust, and does not widen a logo.
const DUST: usize = 8;
/// The shorter side of the smallest logo: 6 points.
const SMALLEST: f64 = 25.0;
/// By what share the proportions of a logo and its print may differ.
const PROPORTIONS: f64 = 0.15;
/// How exactly a scanner places an edge.
const REACH: usize = 3;
/// Any scanner makes ink of what is darker than the first, and paper of what is lighter than the
/// second.
const DARK: u8 = 110;
const LIGHT: u8 = 215;
/// The most pixels of a speck on a logo. The smallest letter that could differ has more.
const SPECK_AREA: usize = 40;
/// Letters lower than this, those of 14 points, can differ by less than [`REACH`]: 3 and 8.
const FINE_PRINT: usize = 42;
/// So many small blots are print, and no ornament.
const FINE_BLOTS: usize = 4;
/// How many points a sheet may slip in a feeder.
const SLIP: f64 = 30.0;
/// No more logos than this are looked for.
const MOST_LOGOS: usize = 4;

/// A picture of the other version, cut to its ink.
pub(super) struct Logo {
    object: Object,
    levels: Bitmap,
}

/// The pictures in the other version's running lines that the scan on `side` seems to lack.
pub(super) fn missing(comparison: &Comparison, side: Side) -> Vec<Logo> {
    let other = comparison.document(side.other());
    let changes = comparison.changes().iter().filter(|change| change.story.is_running_line());
    let objects = changes.flat_map(|change| other.objects_in(change.spans[side.other()].clone()));
    let pictures = objects.map(|(_, object)| object).filter(|object| {
        matches!(object.kind, ObjectKind::Picture | ObjectKind::Drawing) && !object.is_covered
    });
    let logos = pictures.filter_map(|object| {
        Some(Logo { levels: cut_to_ink(&object.pixels()?)?, object: object.clone() })
    });
    logos.take(MOST_LOGOS).collect()
}

fn cut_to_ink(pixels: &Pixels) -> Option<Bitmap> {
    let whole = Bitmap::new(pixels.width(), pixels.colours().iter().copied().map(grey).collect())?;
    let runs = ink::runs(&whole, INK);
    let left = runs.iter().map(|run| run.columns.start).min()?;
    let right = runs.iter().map(|run| run.columns.end).max()?;
    let rows = runs.first()?.y..=runs.last()?.y;
    Bitmap::new(right - left, rows.flat_map(|y| whole.row(y)[left..right].to_vec()).collect())
}

/// Puts each logo that a page shows in place of the words and marks that were made of it, and says
/// how often.
pub(super) fn restore(logos: &[Logo], scans: &mut [Scan], evidence: &[Evidence]) -> usize {
    let mut count = 0;
    for logo in logos {
        let areas: Vec<_> = evidence.par_iter().map(|page| find(logo, page)).collect();
        let mut first_top = None;
        for (scan, area) in scans.iter_mut().zip(areas) {
            let Some(area) = area else { continue };
            clear(scan, area);
            // A picture is known to repeat by its height on the page, which paper does not keep.
            let top = *first_top.get_or_insert(area.y0);
            let top = if (top - area.y0).abs() < SLIP { top } else { area.y0 };
            let area = area.with_origin((area.x0, top));
            scan.marks.push(Picture::new(area, logo.object.clone()));
            count += 1;
        }
    }
    count
}

/// Where a page has the logo, in points.
fn find(logo: &Logo, page: &Evidence) -> Option<Rect> {
    page.borders.iter().find_map(|Border { top, picture }| {
        let picture = picture.unpack();
        let area =
            clusters(&picture).into_iter().find(|area| shows(&picture, *area, &logo.levels))?;
        Some((area + Vec2::new(0.0, *top as f64)).scale_from_origin(1.0 / page.scale))
    })
}

fn clear(scan: &mut Scan, area: Rect) {
    for word in &mut scan.words {
        let x = (word.left + word.right) / 2.0;
        let y = word.baseline - word.size / 4.0;
        if area.contains(Point::new(x.into(), y.into())) {
            word.text.clear();
        }
    }
    scan.marks.retain(|mark| is_wider(mark, area));
}

/// Whether a mark is more than the logo, as a stamp across it is.
fn is_wider(mark: &Picture, logo: Rect) -> bool {
    !logo.inflate(REACH as f64, REACH as f64).contains_rect(mark.area)
}

/// The areas that a logo may have.
fn clusters(picture: &Bitmap) -> Vec<Rect> {
    let mut blots = ink::blots(ink::runs(picture, INK));
    blots.retain(|blot| blot.width().max(blot.height()) > DUST);
    if blots.len() > MOST_BLOTS {
        return Vec::new();
    }
    let mut areas: Vec<Rect> = blots.iter().map(Blot::rectangle).collect();
    let mut all = Vec::new();
    for gap in GAPS {
        areas = joined(areas, gap);
        all.extend(areas.iter().filter(|area| area.width().min(area.height()) >= SMALLEST));
    }
    all
}

fn joined(pieces: Vec<Rect>, gap: f64) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for mut area in pieces {
        while let Some(at) = areas.iter().position(|other| other.inflate(gap, gap).overlaps(area)) {
            area = area.union(areas.swap_remove(at));
        }
        areas.push(area);
    }
    areas
}

/// Whether a logo that is printed `zoom` times its size has a line such as an account's number.
fn has_fine_print(logo: &Bitmap, zoom: f64) -> bool {
    let blots = ink::blots(ink::runs(logo, INK));
    let heights = blots.iter().map(|blot| (blot.height() as f64 * zoom) as usize);
    heights.filter(|height| (DUST..FINE_PRINT).contains(height)).count() >= FINE_BLOTS
}

/// Whether an area has ink where the logo is dark and none where it is light, but for specks.
fn shows(picture: &Bitmap, area: Rect, logo: &Bitmap) -> bool {
    let proportion = logo.width as f64 / logo.height as f64;
    if (area.width() / area.height() / proportion - 1.0).abs() > PROPORTIONS
        || has_fine_print(logo, area.height() / logo.height as f64)
    {
        return false;
    }
    let [left, top, width, height] =
        [area.x0, area.y0, area.width(), area.height()].map(|length| length as usize);
    let printed = |x: usize, y: usize| picture.row(top + y)[left + x];
    let drawn = |x: usize, y: usize| logo.row(y * logo.height / height)[x * logo.width / width];
    let around = |x: usize, y: usize| {
        let rows = y.saturating_sub(REACH)..height.min(y + REACH + 1);
        rows.flat_map(move |y| {
            (x.saturating_sub(REACH)..width.min(x + REACH + 1)).map(move |x| (x, y))
        })
    };
    let mut faults = 0;
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let lacks_ink = drawn(x, y) < DARK && around(x, y).all(|(x, y)| printed(x, y) >= INK);
        let has_more = printed(x, y) < INK && around(x, y).all(|(x, y)| drawn(x, y) > LIGHT);
        faults += usize::from(lacks_ink || has_more);
        if faults > SPECK_AREA {
            return false;
        }
    }
    true
}

#[test]
fn a_logo_is_known_at_another_size_and_another_logo_is_not() {
    // A frame, with or without a bar across it.
    let device = |side: usize, has_bar: bool| {
        let is_ink = |x: usize, y: usize| {
            let is_frame = [x, y].iter().any(|at| !(1..7).contains(&(8 * at / side)));
            is_frame || has_bar && 8 * y / side == 4
        };
        let levels = (0..side * side).map(|at| if is_ink(at % side, at / side) { 0 } else { 255 });
        Bitmap::new(side, levels.collect()).unwrap()
    };
    let mut border = Bitmap::white(300, 200);
    border.paste(&device(120, true), 40, 30);
    let areas = clusters(&border);
    let is_found = |logo: &Bitmap| areas.iter().any(|area| shows(&border, *area, logo));
    assert!(is_found(&device(48, true)) && !is_found(&device(48, false)));

    let mut letterhead = Bitmap::white(300, 100);
    (0..5).for_each(|place| letterhead.paste(&device(24, true), 40 * place, 60));
    assert!(has_fine_print(&letterhead, 1.0) && !has_fine_print(&letterhead, 2.0));
}
