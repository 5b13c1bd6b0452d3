//! Groups glyphs into fragments: first as they were painted, and then where they touch.

use std::ops::Range;

use super::direction::is_right_to_left;
use super::fragment::{Fragment, strips};
use super::initials;
use super::rules::Rules;
use crate::page::Glyph;

/// A gap of this many ems may be a gutter or a tab, and is no longer surely a space.
const WIDE_GAP: f32 = 0.75;
/// A gap of this many ems has room for the border between two cells.
const BORDER_GAP: f32 = 0.2;
/// How high, in ems, such a border must stand beside the next letter: nearly as high as a capital.
const BORDER_HEIGHT: f32 = 0.6;
/// A step up or down of more than this many ems leads to another line. A superscript's is smaller.
const OTHER_LINE: f32 = 0.55;
/// Type that is more than this many times its neighbour's size is a watermark or a dropped capital.
const OTHER_TYPE: f32 = 3.0;
/// Small type that stands this many of its own ems clear of large type is no exponent of it.
const CLEAR_OF_LARGE: f32 = 0.2;
/// A glyph with more than this share of its width on earlier text is painted over it.
const PAINTED_OVER: f32 = 0.6;
/// A glyph that is no wider than this many ems is an accent, which belongs over earlier text.
const ACCENT_WIDTH: f32 = 0.1;
/// What the file's tags set apart from the body.
const FURNITURE: u32 = Glyph::RUNNING | Glyph::STAMP;

/// How far, in ems, a glyph that fakes bold is painted from its twin.
const TWIN_OFFSET: f32 = 0.15;
/// The same as a share of its width, so that the second `l` of `all` is no twin.
const TWIN_OFFSET_OF_WIDTH: f32 = 0.55;
/// By what share the sizes of twins may differ.
const TWIN_SIZE: f32 = 0.1;
/// How many earlier fragments of a line are searched for twins.
const TWIN_FRAGMENTS: usize = 4;

/// Fragments join only if neither is this many times the size of the other.
const JOINED_SIZE: f32 = 2.0;
/// The widest gap, in ems, between joined fragments that were painted in a row: a space.
const JOINED_IN_TURN: f32 = 0.45;
/// The same for those painted far apart, between which a space may be the gutter of narrow cells.
const JOINED_OUT_OF_TURN: f32 = 0.12;
/// How far, in ems, kerning may push one fragment into the other.
const JOINED_OVERLAP: f32 = 0.3;
/// A fragment that is set into the gaps of another, as the letters of a second font are, has fewer
/// glyphs than this.
const LONGEST_INSET: usize = 60;
/// The same for letters that kerning has pushed into a fragment.
const LONGEST_KERNED: usize = 2;

/// The fragments of a sheet, from top to bottom.
pub(super) fn fragments(glyphs: &[Glyph], rules: &Rules) -> Vec<Fragment> {
    let mut fragments = painted_runs(glyphs, rules);
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    initials::raise(&mut fragments);
    join_touching(fragments, rules)
}

fn painted_runs(glyphs: &[Glyph], rules: &Rules) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    let mut run: Vec<Glyph> = Vec::new();
    let mut extent = 0.0..0.0;
    let mut space = None;
    for &(mut glyph) in glyphs {
        if glyph.character == ' ' {
            space = Some(glyph);
            continue;
        }
        if space.take().is_some_and(|space| stands_before(&space, &glyph)) {
            glyph.flags |= Glyph::AFTER_SPACE;
        }
        if let Some(last) = run.last_mut() {
            if is_overprint(last, &glyph) {
                last.flags |= Glyph::BOLD;
                continue;
            }
            if ends_run(last, &extent, &glyph, rules) {
                fragments.push(Fragment::new(run.clone(), fragments.len() as u32));
                run.clear();
            }
        }
        extent = if run.is_empty() {
            glyph.left..glyph.right
        } else {
            extent.start.min(glyph.left)..extent.end.max(glyph.right)
        };
        run.push(glyph);
    }
    if !run.is_empty() {
        fragments.push(Fragment::new(run, fragments.len() as u32));
    }
    fragments
}

fn stands_before(space: &Glyph, glyph: &Glyph) -> bool {
    space.left < glyph.left && (space.baseline - glyph.baseline).abs() < glyph.size
}

/// Whether `glyph` does not belong to the run that covers `extent` and ends with `last`.
#[inline]
fn ends_run(last: &Glyph, extent: &Range<f32>, glyph: &Glyph, rules: &Rules) -> bool {
    let size = glyph.size.max(last.size);
    let width = glyph.right - glyph.left;
    let gap = (glyph.left - extent.end).max(extent.start - glyph.right);
    let smaller = glyph.size.min(last.size);
    let step = (glyph.baseline - last.baseline).abs();
    // As the first of two lines beside a large clause number is.
    let is_beside = size >= initials::LEAST_SIZE * smaller
        && step > OTHER_LINE * smaller
        && gap > CLEAR_OF_LARGE * smaller;
    let is_elsewhere = step > OTHER_LINE * size || gap > WIDE_GAP * size || is_beside;
    let starts_again = glyph.left < extent.end - size
        && gap < -PAINTED_OVER * width
        && width > ACCENT_WIDTH * size
        && !glyph.has(Glyph::JOINED);
    let ends_blank = last.character == '_' && glyph.character != '_';
    let is_other_kind = (glyph.flags ^ last.flags) & FURNITURE != 0 || size > OTHER_TYPE * smaller;
    if is_elsewhere || starts_again || ends_blank || is_other_kind {
        return true;
    }
    gap > BORDER_GAP * size && is_ruled_off(extent.end, glyph, rules)
}

fn is_ruled_off(right: f32, next: &Glyph, rules: &Rules) -> bool {
    rules.stands_in(right..next.left, next.baseline - BORDER_HEIGHT * next.size..next.baseline)
}

/// Bold is sometimes faked by painting a glyph again, almost in the same place.
fn is_overprint(a: &Glyph, b: &Glyph) -> bool {
    a.character == b.character
        && (a.left - b.left).abs()
            < (TWIN_OFFSET_OF_WIDTH * (a.right - a.left)).min(TWIN_OFFSET * a.size)
        && (a.baseline - b.baseline).abs() < TWIN_OFFSET * a.size
        && (a.size - b.size).abs() < TWIN_SIZE * a.size
}

/// Joins the neighbours on a line that were painted at different times, and drops text that is
/// painted twice.
fn join_touching(mut fragments: Vec<Fragment>, rules: &Rules) -> Vec<Fragment> {
    let strips = strips(&fragments);
    for strip in &strips {
        fragments[strip.clone()].sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    let mut joined: Vec<Fragment> = Vec::with_capacity(fragments.len());
    let mut fragments = fragments.into_iter();
    for strip in strips {
        let start = joined.len();
        for mut next in fragments.by_ref().take(strip.len()) {
            let left = next.left;
            let nearest = joined[start..].iter_mut().rev().take(TWIN_FRAGMENTS);
            for earlier in nearest.filter(|earlier| earlier.right > left) {
                remove_overprint(earlier, &mut next);
            }
            if next.glyphs.is_empty() {
                continue;
            }
            match joined[start..].last_mut().filter(|last| touch(last, &next, rules)) {
                Some(last) => {
                    let paint =
                        if next.glyphs.len() > last.glyphs.len() { next.paint } else { last.paint };
                    last.glyphs.append(&mut next.glyphs);
                    *last = Fragment::new(std::mem::take(&mut last.glyphs), paint);
                }
                None => joined.push(next),
            }
        }
    }
    joined.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    joined
}

fn touch(last: &Fragment, next: &Fragment, rules: &Rules) -> bool {
    let first = &next.glyphs[0];
    let gap = first.left - last.right;
    let size = last.size.min(next.size);
    let is_alike = last.size.max(next.size) < JOINED_SIZE * size
        && (last.glyphs[0].flags ^ first.flags) & FURNITURE == 0;
    let reach =
        if last.paint.abs_diff(next.paint) <= 1 { JOINED_IN_TURN } else { JOINED_OUT_OF_TURN };
    let adjoins =
        (-JOINED_OVERLAP * size..reach * size).contains(&gap) || gap < 0.0 && is_inset(next, last);
    is_alike && adjoins && !is_ruled_off(last.right, first, rules)
}

/// Whether all of `inner` stands in the gaps of `outer`.
fn is_inset(inner: &Fragment, outer: &Fragment) -> bool {
    // Word paints a kerned Arabic letter by itself, partly over its neighbours.
    let is_kerned = inner.glyphs.len() <= LONGEST_KERNED
        && inner.glyphs.iter().all(|glyph| is_right_to_left(glyph.character));
    is_kerned
        || inner.glyphs.len() < LONGEST_INSET
            && inner.glyphs.iter().all(|glyph| !is_covered(outer, glyph))
}

/// The glyphs of a fragment that begin within an em of `glyph`.
fn near(fragment: &Fragment, glyph: &Glyph) -> Range<usize> {
    let start = fragment.glyphs.partition_point(|other| other.left < glyph.left - glyph.size);
    let end = fragment.glyphs.partition_point(|other| other.left < glyph.left + glyph.size);
    start..end.max(start)
}

fn is_covered(fragment: &Fragment, glyph: &Glyph) -> bool {
    fragment.glyphs[near(fragment, glyph)]
        .iter()
        .any(|other| (other.left..other.right).contains(&glyph.middle()))
}

fn twin(fragment: &Fragment, glyph: &Glyph) -> Option<usize> {
    near(fragment, glyph).find(|&index| is_overprint(&fragment.glyphs[index], glyph))
}

fn remove_overprint(earlier: &mut Fragment, later: &mut Fragment) {
    let overlapping = later.glyphs.iter().filter(|glyph| glyph.middle() < earlier.right);
    let twins = overlapping.clone().filter(|glyph| twin(earlier, glyph).is_some()).count();
    // Two different texts on top of each other have a few letters in common by chance.
    if 2 * twins <= overlapping.count() {
        return;
    }
    later.glyphs.retain(|glyph| {
        let Some(index) = twin(earlier, glyph) else { return true };
        earlier.glyphs[index].flags |= Glyph::BOLD;
        false
    });
    later.left = later.glyphs.first().map_or(later.left, |glyph| glyph.left);
}
