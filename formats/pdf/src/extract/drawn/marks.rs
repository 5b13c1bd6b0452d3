//! Makes objects of the ink that is no text, rule or shading.

use hayro::vello_cpu::Pixmap;
use kurbo::{PathSeg, Rect};
use onediff_pages::Picture;
use rustc_hash::FxHashMap;

use super::known::{self, Known};
use super::raster::{Budget, View, colour, difference};
use super::scene::{Brush, Item, Kind, Pen, Scene, Undrawn};
use super::sight::Study;
use crate::extract::appearance::Role;
use crate::extract::canvas::RULE_WIDTH;
use crate::extract::paint;
use crate::extract::shapes::Figure;

/// Ink that differs from its ground by less than this, of 255, cannot be seen.
const CONTRAST: u8 = 16;
/// How far, in points, two interpreters may differ on the bounds of one shape.
const SLACK: f64 = 1.5;
/// Room, in points, for the corners and ends of strokes.
const MARGIN: f64 = 2.0;
/// Ink that strikes words along this share of its width is nothing but their strike.
const STRIKING_SHARE: f64 = 0.6;
/// Ink that is taller than this many points does more than strike a line of text.
const TALLEST_STRIKE: f64 = 14.0;
/// The shapes, and the least width to height, of a line of outlined text.
const OUTLINED_SHAPES: usize = 8;
const OUTLINED_WIDTH: f64 = 4.0;
/// A signature is no larger than this, in points, and has at least so many bends.
const SIGNATURE_SIZE: (f64, f64) = (300.0, 100.0);
const SIGNATURE_BENDS: usize = 10;
/// A watermark is at least so many points each way, and has no more shapes than a few words.
const LEAST_WATERMARK: f64 = 36.0;
const WATERMARK_SHAPES: usize = 100;

/// What a figure shows, if anything. `strikes` gives the length of text that each item strikes.
pub(super) fn drawing(
    scene: &Scene,
    figure: &Figure,
    strikes: &FxHashMap<usize, f64>,
    page: Rect,
    known: &Known,
    budget: &Budget,
) -> Result<Option<Picture>, Undrawn> {
    budget.spend(scene.items.len() as f64)?;
    let mut is_member: Vec<bool> = scene.items.iter().map(|item| belongs(item, figure)).collect();
    for (&index, &length) in strikes {
        let bounds = scene.items[index].bounds;
        is_member[index] &=
            bounds.height() > TALLEST_STRIKE || length < STRIKING_SHARE * bounds.width();
    }
    let members: Vec<&Item> =
        scene.items.iter().zip(&is_member).filter(|pair| *pair.1).map(|pair| pair.0).collect();
    let Some(bounds) = members.iter().map(|item| item.bounds).reduce(|a, b| a.union(b)) else {
        return Ok(None);
    };
    let area = bounds.intersect(figure.bounds.inflate(SLACK, SLACK)).inflate(MARGIN, MARGIN);
    let view = View::new(area.intersect(page), Picture::DRAWING_SCALE);

    // What was painted over it later is drawn too, so that nothing shows here that the page hides.
    let first = is_member.iter().position(|&is| is).unwrap_or(0);
    let is_cover = |index: usize, item: &Item| index > first && !item.is_text() && is_broad(item);
    let pale_shapes = pale_shapes(scene, figure, &is_member).filter(|_| !figure.is_patched);
    let finished = |picture: Picture| Ok(Some(Picture { pale_shapes, ..picture }));

    let is_drawn = |index: usize, item: &Item| is_member[index] || is_cover(index, item);
    let key = known::key(scene, area.intersect(page), &is_drawn, &is_member);
    if let Some(picture) = known.get(key) {
        return finished(picture);
    }
    let draw = |is_with: bool, is_on_ground: bool| {
        let chosen = |index: usize, item: &Item| match is_member[index] {
            true => is_with,
            false => is_cover(index, item) || is_on_ground && !item.is_text(),
        };
        view.draw(scene, &chosen, budget)
    };
    // White ink shows only on its ground.
    for is_on_ground in [false, true] {
        let with = draw(true, is_on_ground)?;
        let Some(ink) = inked(&with, &draw(false, is_on_ground)?) else { continue };
        let (left, top) = (ink.x0 as usize, ink.y0 as usize);
        let pixel = |x: usize, y: usize| colour(&with, (top + y) * view.width + left + x);
        let size = (ink.width() as usize, ink.height() as usize);
        let area = view.to_pixels.inverse().transform_rect_bbox(ink);
        let picture = Picture::drawing(area, description(&members, area), size, pixel);
        known.add(key.filter(|_| !is_on_ground), &picture);
        return finished(picture);
    }
    Ok(None)
}

/// Shows the figures of which a part is gone, since an 8 may then look like a 3. Neighbours make
/// one picture.
pub(super) fn damaged_figures(study: &Study, mut areas: Vec<Rect>) -> Vec<Picture> {
    areas.dedup_by(|next, last| {
        let is_neighbour = last.inflate(next.height(), 0.0).overlaps(*next);
        if is_neighbour {
            *last = last.union(*next);
        }
        is_neighbour
    });
    let picture = |area: Rect| {
        let (columns, rows) = study.view.cells(area.inflate(MARGIN / 2.0, MARGIN / 2.0));
        let start = rows.start * study.view.width + columns.start;
        let pixel = |x: usize, y: usize| colour(&study.whole, start + y * study.view.width + x);
        Picture::drawing(area, "partly covered figure", (columns.len(), rows.len()), pixel)
    };
    areas.into_iter().map(picture).collect()
}

fn belongs(item: &Item, figure: &Figure) -> bool {
    if item.is_text() || item.role == Role::Comment || !item.bounds.overlaps(figure.bounds) {
        return false;
    }

    // The rules and shading of a text stay out of a figure that surrounds it.
    let is_within = holds(figure.bounds, item.bounds) && !figure.surrounds_text;
    is_within && item.kind != Kind::Image || is_part(item, figure)
}

fn holds(outer: Rect, inner: Rect) -> bool {
    outer.inflate(SLACK, SLACK).contains_rect(inner)
}

fn is_part(item: &Item, figure: &Figure) -> bool {
    figure.parts.iter().any(|&part| holds(part, item.bounds) && holds(item.bounds, part))
}

/// A digest of the figure without the rules and shading within it, if it is large and pale.
fn pale_shapes(scene: &Scene, figure: &Figure, is_member: &[bool]) -> Option<u128> {
    if figure.bounds.size().min_side() < LEAST_WATERMARK || figure.parts.len() > WATERMARK_SHAPES {
        return None;
    }
    let is_own = |index: usize, item: &Item| is_member[index] && is_part(item, figure);
    let mut items = scene.items.iter().enumerate();
    if items.any(|(index, item)| is_own(index, item) && !is_pale(item)) {
        return None;
    }
    known::key(scene, figure.bounds, &is_own, is_member)
}

fn is_pale(item: &Item) -> bool {
    let Brush::Colour([red, green, blue, alpha]) = item.brush else { return false };
    let on_paper = |level: u8| 1.0 - f32::from(!level) / 255.0 * f32::from(alpha) / 255.0;
    paint::is_pale(Some([red, green, blue].map(on_paper)))
}

/// Whether it is broad enough to hide something.
fn is_broad(item: &Item) -> bool {
    match item.pen {
        Pen::Fill(_) => item.bounds.width().min(item.bounds.height()) > RULE_WIDTH,
        Pen::Stroke(_) => item.width() > RULE_WIDTH,
    }
}

/// The bounds of the pixels in which two pictures differ.
fn inked(with: &Pixmap, without: &Pixmap) -> Option<Rect> {
    let width = usize::from(with.width());
    let mut ink: Option<Rect> = None;
    let rows = [with, without].map(|picture| picture.data_as_u8_slice().chunks(4 * width));
    let [rows_with, rows_without] = rows;
    for (y, (ours, theirs)) in rows_with.zip(rows_without).enumerate() {
        let pairs = ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0);
        let differs = |(a, b): (&[u8; 4], &[u8; 4])| {
            a != b && difference([a[0], a[1], a[2]], [b[0], b[1], b[2]]) >= CONTRAST
        };
        if ours != theirs
            && let Some(first) = pairs.clone().position(differs)
        {
            let last = pairs.clone().rposition(differs).unwrap_or(first);
            let row = Rect::new(first as f64, y as f64, last as f64 + 1.0, y as f64 + 1.0);
            ink = Some(ink.map_or(row, |ink| ink.union(row)));
        }
    }
    ink
}

fn description(members: &[&Item], area: Rect) -> &'static str {
    let has = |role: Role| members.iter().any(|item| item.role == role);
    let segments = members.iter().flat_map(|item| item.path.segments());
    let is_bent = |segment: &PathSeg| match segment {
        PathSeg::Line(line) => line.p0.x != line.p1.x && line.p0.y != line.p1.y,
        _ => true,
    };
    let is_stroked = members.iter().all(|item| matches!(item.pen, Pen::Stroke(_)));
    let is_small = area.width() < SIGNATURE_SIZE.0 && area.height() < SIGNATURE_SIZE.1;
    let shapes: usize = members.iter().map(|item| item.path.subpaths().count()).sum();
    if has(Role::Stamp) {
        "stamp"
    } else if has(Role::Signature)
        || is_stroked && is_small && segments.filter(is_bent).count() >= SIGNATURE_BENDS
    {
        "signature"
    } else if !is_stroked
        && shapes >= OUTLINED_SHAPES
        && area.width() > OUTLINED_WIDTH * area.height()
    {
        "outlines"
    } else {
        "drawing"
    }
}
