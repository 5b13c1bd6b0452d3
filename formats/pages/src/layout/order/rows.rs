//! Finds the rows of tables and forms from their rules, their prompts and their wrapped cells.

use std::ops::Range;

use super::region::{
    BORDER_HEIGHT, Band, CELL_GAP, INSIDE, Region, extent, heights_between, is_label,
};
use crate::layout::fragment::Fragment;
use crate::layout::rules::is_cell_edge;

/// A prompt such as `Registered office:` is shorter than this many ems.
const PROMPT_WIDTH: f32 = 16.0;
/// So many lines of three cells or more within one box are rows of their own.
const ROWS_IN_A_BOX: usize = 4;
/// The most white space, in ems, between the lines of a wrapped cell.
const WRAPPED_LINE_GAP: f32 = 0.5;
/// The lines of one cell begin within this many points of each other.
const FLUSH: f32 = 1.0;

impl Region<'_> {
    /// Whether a rule runs between a strip and the next, over all of `width`.
    fn is_ruled_below(&self, strip: usize, width: &Range<f32>) -> bool {
        let above = &self.strip(strip)[0];
        let below = &self.strip(strip + 1)[0];
        self.rules.spans(heights_between(above, below), width)
    }

    /// Whether all of a strip stands under the top of a cell, though a merged cell beside it has no
    /// rule there.
    fn opens_cell_beside_merged(&self, strip: usize) -> bool {
        let (above, own) = (&self.strip(strip - 1)[0], self.strip(strip));
        let width = extent(own);
        let rules = self.rules.horizontal_in(heights_between(above, &own[0]));
        rules.iter().any(|rule| {
            rule.from <= width.start
                && width.end <= rule.to
                && is_cell_edge(rule, &self.rules.vertical)
        })
    }

    /// Cuts a band into the rows that its rules, or its prompts, show. Some tables are painted
    /// column by column.
    pub fn rows_of(&self, band: Band) -> Vec<Band> {
        let width = extent(self.of(band.strips.clone()));
        let is_form = band.strips.len() > 1
            && band.strips.clone().all(|strip| self.is_prompt_and_answer(strip));

        let foot = &self.strip(band.strips.end - 1)[0];
        let is_boxed = self.rules.spans(foot.baseline..foot.bottom() + foot.size, &width);

        let mut rows = Vec::new();
        let mut start = band.strips.start;
        for last in band.strips.clone() {
            if last + 1 == band.strips.end
                || is_form
                || self.is_ruled_below(last, &width)
                || is_boxed && self.opens_cell_beside_merged(last + 1)
            {
                let is_stacked = band.is_stacked && last > start;
                rows.push(Band {
                    strips: start..last + 1,
                    is_stacked,
                    forced: band.forced.clone(),
                    tag: None,
                });
                start = last + 1;
            }
        }
        rows
    }

    /// Whether a strip opens with words such as `Name:`, and has no others like them.
    fn is_prompt_and_answer(&self, strip: usize) -> bool {
        let fragments = self.strip(strip);
        let mut prompts = fragments
            .iter()
            .filter(|fragment| fragment.glyphs.iter().any(|glyph| ":：".contains(glyph.character)));
        let Some(prompt) = prompts.next() else { return false };
        prompts.next().is_none()
            && prompt.left == extent(fragments).start
            && prompt.ems() < PROMPT_WIDTH
    }

    /// The rows of a grid whose cells wrap, however they were painted.
    pub fn boxed_rows(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        if self.rules.vertical.is_empty() {
            return bands;
        }
        let mut start = 0;
        for last in 0..self.strips.len() {
            let width = extent(self.strip(last));
            let bottom = self.strip(last)[0].baseline;
            let next = self
                .strips
                .get(last + 1)
                .map_or(f32::MAX, |next| self.fragments[next.start].baseline);
            if !self.rules.spans(bottom..next, &width) {
                continue;
            }

            let strips = start..last + 1;
            start = last + 1;
            let first = &self.strip(strips.start)[0];
            let width = extent(self.of(strips.clone()));
            let inner = width.start + first.size..width.end - first.size;
            let heights = first.baseline - BORDER_HEIGHT * first.size..bottom;
            if self.is_ragged(strips.clone()) && self.rules.stands_in(inner, heights) {
                bands.push(Band { strips, is_stacked: true, forced: Vec::new(), tag: None });
            }
        }
        bands
    }

    /// Lines that all have the same cells are rows of their own, under one heading rule.
    fn is_ragged(&self, strips: Range<usize>) -> bool {
        let last = self.strip(strips.end - 1).len();
        let counts = strips.map(|strip| self.strip(strip).len());
        counts.clone().any(|count| count != last)
            && counts.filter(|&count| count > 2).count() < ROWS_IN_A_BOX
    }

    /// Rows whose cells wrap, in a table that is painted line by line.
    pub fn wrapped_rows(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        let mut start = 0;
        while start < self.strips.len() {
            let mut line: Vec<&Fragment> = self.strip(start).iter().collect();
            line.sort_by(|a, b| a.left.total_cmp(&b.left));
            // The stretched spaces of a justified line part fragments, but no cells.
            let cells = line.chunk_by(|last, next| next.left - last.right < CELL_GAP * last.size);
            let cells: Vec<&Fragment> = cells.map(|cell| cell[0]).collect();

            let mut end = start + 1;
            if opens_row(&cells) {
                while end < self.strips.len() && self.continues_cells(end, &cells) {
                    end += 1;
                }
            }
            // A first line with a tab, and more lines under its start only, is a paragraph.
            if (start + 1..end).any(|strip| self.strip(strip).len() > 1) {
                let forced = cells[1..].iter().map(|cell| cell.left - INSIDE).collect();
                bands.push(Band { strips: start..end, is_stacked: true, forced, tag: None });
            }
            start = end;
        }
        bands
    }

    /// Whether a strip holds nothing but further lines of `cells`.
    fn continues_cells(&self, strip: usize, cells: &[&Fragment]) -> bool {
        let fragments = self.strip(strip);
        let is_painted_after =
            fragments.iter().all(|fragment| cells.iter().all(|cell| cell.paint < fragment.paint));
        let leftmost = fragments.iter().min_by_key(|fragment| column_of(fragment, cells));
        let is_mid_sentence = leftmost.is_some_and(|fragment| fragment.first().is_lowercase());
        is_painted_after
            && is_mid_sentence
            && fragments.iter().all(|fragment| fits_a_cell(fragment, cells))
            && self.runs_on(strip - 1, cells[0].left + INSIDE, WRAPPED_LINE_GAP)
    }
}

fn opens_row(cells: &[&Fragment]) -> bool {
    match cells {
        [] | [_] => false,
        [label, _] if is_label(label) => false,
        [first, ..] => !first.first().is_lowercase(),
    }
}

fn column_of(fragment: &Fragment, cells: &[&Fragment]) -> Option<usize> {
    cells.iter().position(|cell| (cell.left - fragment.left).abs() < FLUSH)
}

fn fits_a_cell(fragment: &Fragment, cells: &[&Fragment]) -> bool {
    column_of(fragment, cells)
        .is_some_and(|at| cells.get(at + 1).is_none_or(|next| fragment.right < next.left - FLUSH))
}
