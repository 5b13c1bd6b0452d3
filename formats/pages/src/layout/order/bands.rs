//! Finds the bands of a region from the jumps of the pen, and from the shape of running text.

use std::ops::Range;

use onediff_language::{is_hangul, needs_no_space};

use super::region::{
    Band, CELL_GAP, COLUMN_WIDTH, INSIDE, MID_LETTER, Region, is_figure, is_label, middle,
};
use crate::layout::direction::is_right_to_left;
use crate::layout::fragment::Fragment;
use crate::page::Glyph;

/// The fewest lines of a column that is known only by its shape.
const COLUMN_LINES: usize = 6;
/// The narrowest gutter, in ems, between two columns that are known only by their shape.
const PROSE_GUTTER: f32 = 0.6;
/// The narrowest gutter, in ems, that the order of painting bears out.
const PAINTED_GUTTER: f32 = 0.1;
/// The most white space, in ems, between two lines of one cell: an empty line.
const CELL_LINE_GAP: f32 = 1.2;
/// By how many points rounding may move the start of a cell's lines.
const ROUNDING: f32 = 0.1;
/// The fewest crossings of a gutter that show two columns to be painted line by line.
const FEWEST_CROSSINGS: usize = 4;
/// Each cell of a row makes a band, and the row above is sought behind at most so many.
const MOST_CELLS: usize = 16;

/// A move of the pen from the end of one fragment to one that stands to its side.
///
/// Its lengths are mirrored for a jump to the left, so that the earlier side is always the lower
/// one.
struct Jump<'a> {
    from: &'a Fragment,
    to: &'a Fragment,
}

impl Jump<'_> {
    fn span(&self, fragment: &Fragment) -> Range<f32> {
        if self.from.left < self.to.left {
            fragment.left..fragment.right
        } else {
            -fragment.right..-fragment.left
        }
    }

    fn is_earlier(&self, fragment: &Fragment) -> bool {
        fragment.paint <= self.from.paint
    }

    /// What is left of `free` between the earlier and the later of `fragments`, if that is a
    /// gutter.
    fn narrowed(&self, mut free: Range<f32>, fragments: &[Fragment]) -> Option<Range<f32>> {
        for fragment in fragments {
            if self.is_earlier(fragment) {
                free.start = free.start.max(self.span(fragment).end);
            } else {
                free.end = free.end.min(self.span(fragment).start);
            }
        }
        (free.end - free.start > PAINTED_GUTTER * self.to.size).then_some(free)
    }

    /// Whether a fragment reaches from before the end of the jump to within half an em of it.
    fn is_blocked_by(&self, fragment: &Fragment) -> bool {
        let end = self.span(self.to).start;
        let span = self.span(fragment);
        span.start < end - ROUNDING && end - self.to.size / 2.0 < span.end
    }

    /// Whether, within one line, it is only a wide space or the tab after a label.
    fn is_within_text(&self, gap: &Range<f32>) -> bool {
        let Jump { from, to } = *self;
        let first = if from.left < to.left { from } else { to };
        let is_narrow = gap.end - gap.start < CELL_GAP * from.size.min(to.size);
        is_narrow || (is_label(first) || is_label(from)) && !is_figure(to)
    }
}

/// Whether a line may go on with a sentence: it opens with a small letter, or in a script without
/// capitals.
fn continues_sentence(fragment: &Fragment) -> bool {
    let first = fragment.first();
    first.is_lowercase() || needs_no_space(first) || is_right_to_left(first) || is_hangul(first)
}

/// Whether at least a third of the lines go on with a sentence.
fn flows(lines: &[&Fragment]) -> bool {
    3 * lines.iter().filter(|fragment| continues_sentence(fragment)).count() >= lines.len()
}

/// Where the row above ends. Its lines are no part of a cell of this one.
fn end_of_band_above(bands: &[Band], strip: usize) -> usize {
    let ends = bands.iter().rev().take(MOST_CELLS).map(|band| band.strips.end);
    ends.filter(|&end| end <= strip).max().unwrap_or(0)
}

impl<'a> Region<'a> {
    pub fn bands(&mut self) -> Vec<Band> {
        let mut bands = self.painted_bands();
        bands.extend(self.wrapped_rows());
        bands.extend(self.boxed_rows());
        bands.sort_by_key(|band| band.strips.start);
        bands.dedup_by(|next, last| {
            let overlaps = next.strips.start < last.strips.end;
            if overlaps {
                last.strips.end = last.strips.end.max(next.strips.end);
                last.is_stacked |= next.is_stacked;
                last.forced.append(&mut next.forced);
            }
            overlaps
        });
        bands.into_iter().flat_map(|band| self.rows_of(band)).collect()
    }

    /// The printed fragments in the order of painting, each with its strip.
    fn painted(&self) -> Vec<(&'a Fragment, usize)> {
        let mut painted = Vec::with_capacity(self.fragments.len());
        for (strip, members) in self.strips.iter().enumerate() {
            painted
                .extend(self.fragments[members.clone()].iter().map(|fragment| (fragment, strip)));
        }
        painted.retain(|(fragment, _)| !fragment.has(Glyph::FILLED));
        painted.sort_by_key(|(fragment, _)| fragment.paint);
        painted
    }

    /// The bands at the places where the pen moves sideways.
    fn painted_bands(&mut self) -> Vec<Band> {
        let mut bands = Vec::new();
        let mut searched: Vec<(Range<usize>, f32)> = Vec::new();
        for pair in self.painted().windows(2) {
            let (from, from_strip) = pair[0];
            let (to, to_strip) = pair[1];
            let gap = if from.right <= to.left { from.right..to.left } else { to.right..from.left };
            if gap.end <= gap.start || self.budget == 0 {
                continue;
            }
            let mut is_far_back = false;
            if to_strip <= from_strip {
                let ceiling = end_of_band_above(&bands, to_strip);
                let strips = to_strip..from_strip + 1;
                match self.band_around(&Jump { from, to }, &gap, strips, ceiling) {
                    Some(band) => bands.push(band),
                    // A figure or a stray line that was painted out of turn does not unmake two
                    // columns.
                    None => is_far_back = to_strip + COLUMN_LINES < from_strip,
                }
            }
            let is_searched =
                searched.iter().any(|(strips, x)| strips.contains(&to_strip) && gap.contains(x));
            let is_across =
                to_strip.abs_diff(from_strip) <= 1 && from.ems().min(to.ems()) >= COLUMN_WIDTH;
            if (is_across || is_far_back) && !is_searched {
                let (strips, gutter) = self.along_gutter(to_strip, gap, to.size);
                if self.is_prose(strips.clone(), middle(&gutter)) {
                    bands.push(Band {
                        strips: strips.clone(),
                        is_stacked: true,
                        forced: vec![middle(&gutter)],
                        tag: None,
                    });
                }
                searched.push((strips, middle(&gutter)));
            }
        }

        bands
    }

    /// The band around a jump, if all that it spans is painted one side after the other.
    fn band_around(
        &mut self,
        jump: &Jump<'_>,
        gap: &Range<f32>,
        mut strips: Range<usize>,
        ceiling: usize,
    ) -> Option<Band> {
        let Jump { from, to } = *jump;
        let is_stacked = strips.len() > 1;
        let is_ruled =
            self.rules.stands_in(gap.clone(), to.baseline - MID_LETTER * to.size..to.baseline);
        if !is_stacked && !is_ruled && jump.is_within_text(gap) {
            return None;
        }
        self.budget = self.budget.saturating_sub(self.of(strips.clone()).len());
        let spanned = self.of(strips.clone());
        let whole = jump.span(from).end..jump.span(to).start;
        let mut free = match jump.narrowed(whole.clone(), spanned) {
            Some(free) => free,
            // Text painted long before or after, such as a filled field, says nothing about this
            // jump.
            None if is_ruled && !spanned.iter().any(|fragment| jump.is_blocked_by(fragment)) => {
                whole
            }
            None => return None,
        };
        // The earlier cell may begin higher up, and the later one may go on further down.
        while is_stacked && strips.start > ceiling {
            let above = self.strip(strips.start - 1);
            let belongs = above.iter().all(|fragment| jump.is_earlier(fragment))
                && self.runs_on_both_sides(strips.start - 1, jump);
            let Some(rest) = jump.narrowed(free.clone(), above).filter(|_| belongs) else { break };
            free = rest;
            strips.start -= 1;
        }
        while strips.end < self.strips.len() {
            let below = self.strip(strips.end);
            let belongs = !below.iter().any(|fragment| jump.is_earlier(fragment))
                && self.runs_on_both_sides(strips.end - 1, jump);
            let Some(rest) = jump.narrowed(free.clone(), below).filter(|_| belongs) else { break };
            free = rest;
            strips.end += 1;
        }
        Some(Band { strips, is_stacked, forced: Vec::new(), tag: None })
    }

    fn runs_on_both_sides(&self, strip: usize, jump: &Jump<'_>) -> bool {
        [jump.from, jump.to]
            .iter()
            .all(|side| self.runs_on(strip, side.left + INSIDE, CELL_LINE_GAP))
    }

    /// What a strip leaves of the gap `free`, if that is still a gutter for type of this size.
    fn left_free(&self, strip: usize, mut free: Range<f32>, size: f32) -> Option<Range<f32>> {
        for fragment in self.strip(strip) {
            let is_on_left = fragment.left - free.start < free.end - fragment.right;
            if is_on_left {
                free.start = free.start.max(fragment.right);
            } else {
                free.end = free.end.min(fragment.left);
            }
        }
        (free.end - free.start > PROSE_GUTTER * size).then_some(free)
    }

    /// How far up and down from a strip a gap stays free of text, and what is left of it.
    fn along_gutter(
        &mut self,
        strip: usize,
        mut free: Range<f32>,
        size: f32,
    ) -> (Range<usize>, Range<f32>) {
        let mut strips = strip..strip + 1;
        while strips.end < self.strips.len()
            && let Some(rest) = self.left_free(strips.end, free.clone(), size)
        {
            free = rest;
            strips.end += 1;
        }
        while strips.start > 0
            && let Some(rest) = self.left_free(strips.start - 1, free.clone(), size)
        {
            free = rest;
            strips.start -= 1;
        }
        self.budget = self.budget.saturating_sub(self.of(strips.clone()).len());
        (strips, free)
    }

    /// Whether columns of running text stand on both sides of `gutter`.
    fn is_prose(&self, strips: Range<usize>, gutter: f32) -> bool {
        let mut painted: Vec<&Fragment> =
            self.of(strips).iter().filter(|fragment| fragment.ems() >= COLUMN_WIDTH).collect();
        let (Some(first), Some(last)) = (painted.first(), painted.last()) else { return false };
        if self.rules.lies_across(first.baseline..last.top(), gutter) {
            return false;
        }
        painted.sort_by_key(|fragment| fragment.paint);
        let crossings = painted
            .windows(2)
            .filter(|pair| pair[0].left < gutter && gutter < pair[1].left)
            .count();
        let (left, right): (Vec<&Fragment>, Vec<&Fragment>) =
            painted.iter().partition(|fragment| fragment.left < gutter);

        let fewer = left.len().min(right.len());
        let is_line_by_line = crossings >= FEWEST_CROSSINGS && 2 * crossings >= fewer;
        let is_column_by_column = crossings <= 1 && fewer >= COLUMN_LINES;
        // Between these two, it is painted cell by cell, as the rows of a table are.
        (is_line_by_line || is_column_by_column) && flows(&left) && flows(&right)
    }
}
