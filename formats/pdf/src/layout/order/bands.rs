//! Finds the bands of a region from the jumps of the pen, and from the shape of running text.

use std::ops::Range;

use onediff_language::needs_no_space;

use super::region::{Band, CELL_GAP, COLUMN_WIDTH, Region, is_figure, is_label, middle};
use crate::layout::fragment::Fragment;
use crate::layout::line::is_right_to_left;
use crate::page::Glyph;

/// The fewest lines of a column that is known only by its shape.
const COLUMN_LINES: usize = 6;

fn continues_sentence(fragment: &Fragment) -> bool {
    let first = fragment.glyphs[0].character;
    first.is_lowercase()
        || needs_no_space(first)
        || is_right_to_left(first)
        || ('가'..='힣').contains(&first)
}

impl Region<'_> {
    pub fn bands(&mut self) -> Vec<Band> {
        let strip_of = |index: usize| self.strips.partition_point(|strip| strip.end <= index);
        let mut painted: Vec<(&Fragment, usize)> = self
            .fragments
            .iter()
            .enumerate()
            .map(|(index, fragment)| (fragment, strip_of(index)))
            .collect();
        painted.retain(|(fragment, _)| !fragment.has(Glyph::FILLED));
        painted.sort_by_key(|(fragment, _)| fragment.paint);
        let mut bands: Vec<Band> = Vec::new();
        let mut searched: Vec<(Range<usize>, f32)> = Vec::new();
        for pair in painted.windows(2) {
            let [(from, from_strip), (to, to_strip)] = [pair[0], pair[1]];
            let gap = if from.right <= to.left { from.right..to.left } else { to.right..from.left };
            if gap.end <= gap.start || self.budget == 0 {
                continue;
            }
            let jump = (to_strip <= from_strip)
                .then(|| self.jump(from, to, gap.clone(), to_strip..from_strip + 1))
                .flatten();
            // A figure or a stray line that was painted out of turn does not unmake two columns.
            let is_far_back = jump.is_none() && to_strip + COLUMN_LINES < from_strip;
            bands.extend(jump);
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
                    });
                }
                searched.push((strips, middle(&gutter)));
            }
        }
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

    /// The band around a sideways jump of the pen, if all that it spans is painted one side after the other.
    fn jump(
        &mut self,
        from: &Fragment,
        to: &Fragment,
        gap: Range<f32>,
        mut strips: Range<usize>,
    ) -> Option<Band> {
        let is_stacked = strips.len() > 1;
        let is_ruled = self.rules.stands_in(gap.clone(), to.baseline - 0.5 * to.size..to.baseline);
        let first = if from.left < to.left { from } else { to };
        let is_narrow = gap.end - gap.start < CELL_GAP * from.size.min(to.size);
        if !is_stacked
            && !is_ruled
            && (is_narrow || (is_label(first) || is_label(from)) && !is_figure(to))
        {
            return None;
        }
        self.budget = self.budget.saturating_sub(self.of(strips.clone()).len());
        // Coordinates are mirrored for a jump to the left, so that the earlier side is always the lower one.
        let span = |fragment: &Fragment| {
            if from.left < to.left {
                fragment.left..fragment.right
            } else {
                -fragment.right..-fragment.left
            }
        };
        let is_earlier = |fragment: &Fragment| fragment.paint <= from.paint;
        let narrowed = |free: Range<f32>, fragments: &[Fragment]| {
            let free = fragments.iter().fold(free, |free, fragment| match is_earlier(fragment) {
                true => free.start.max(span(fragment).end)..free.end,
                false => free.start..free.end.min(span(fragment).start),
            });
            (free.end - free.start > 0.1 * to.size).then_some(free)
        };
        // Text painted long before or after, such as a filled field, says nothing about this jump.
        let whole = span(from).end..span(to).start;
        let mut free = narrowed(whole.clone(), self.of(strips.clone())).or_else(|| {
            let crosses = |fragment: &Fragment| {
                span(fragment).start < whole.end - 0.1
                    && whole.end - 0.5 * to.size < span(fragment).end
            };
            (is_ruled && !self.of(strips.clone()).iter().any(crosses)).then_some(whole.clone())
        })?;
        let only = |strip: usize, earlier: bool| {
            self.strip(strip).iter().all(|fragment| is_earlier(fragment) == earlier)
        };
        let is_joined = |strip: usize| {
            self.runs_on(strip, from.left + 1.0, 1.2) && self.runs_on(strip, to.left + 1.0, 1.2)
        };
        while strips.start > 0
            && is_stacked
            && only(strips.start - 1, true)
            && is_joined(strips.start - 1)
            && let Some(rest) = narrowed(free.clone(), self.strip(strips.start - 1))
        {
            (free, strips.start) = (rest, strips.start - 1);
        }
        while strips.end < self.strips.len()
            && only(strips.end, false)
            && is_joined(strips.end - 1)
            && let Some(rest) = narrowed(free.clone(), self.strip(strips.end))
        {
            (free, strips.end) = (rest, strips.end + 1);
        }
        Some(Band { strips, is_stacked, forced: Vec::new() })
    }

    /// How far up and down from a strip a gap stays free of text, and what is left of it.
    fn along_gutter(
        &mut self,
        strip: usize,
        mut free: Range<f32>,
        size: f32,
    ) -> (Range<usize>, Range<f32>) {
        let mut stays_free = |strip: &usize| {
            let rest =
                self.strip(*strip).iter().fold(free.clone(), |free, fragment| {
                    match fragment.left - free.start < free.end - fragment.right {
                        true => free.start.max(fragment.right)..free.end,
                        false => free.start..free.end.min(fragment.left),
                    }
                });
            (rest.end - rest.start > 0.6 * size).then(|| free = rest).is_some()
        };
        let end =
            (strip + 1..self.strips.len()).take_while(&mut stays_free).last().unwrap_or(strip) + 1;
        let start = (0..strip).rev().take_while(&mut stays_free).last().unwrap_or(strip);
        self.budget = self.budget.saturating_sub(self.of(start..end).len());
        (start..end, free)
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
        let flows = |side: &[&Fragment]| {
            3 * side.iter().filter(|fragment| continues_sentence(fragment)).count() >= side.len()
        };
        let fewer = left.len().min(right.len());
        // Between these two, it is painted cell by cell, as the rows of a table are.
        let is_columns =
            crossings >= 4 && 2 * crossings >= fewer || crossings <= 1 && fewer >= COLUMN_LINES;
        is_columns && flows(&left) && flows(&right)
    }
}
