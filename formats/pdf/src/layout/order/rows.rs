//! Finds the rows of tables and forms from their rules, their prompts and their wrapped cells.

use std::ops::Range;

use super::region::{Band, CELL_GAP, Region, extent, is_label};
use crate::layout::fragment::Fragment;

impl Region<'_> {
    /// Whether a rule runs between a strip and the next, over all of `width`.
    fn is_ruled_below(&self, strip: usize, width: &Range<f32>) -> bool {
        let (above, below) = (&self.strip(strip)[0], &self.strip(strip + 1)[0]);
        self.rules.spans(above.baseline..below.baseline - 0.5 * below.size, width)
    }

    /// Cuts a band into the rows that its rules, or its prompts, show. Some tables are painted column by column.
    pub fn rows_of(&self, band: Band) -> Vec<Band> {
        let width = extent(self.of(band.strips.clone()));
        let is_form = band.strips.len() > 1
            && band.strips.clone().all(|strip| self.is_prompt_and_answer(strip));
        let ends = band.strips.clone().filter(|&strip| {
            strip + 1 == band.strips.end || is_form || self.is_ruled_below(strip, &width)
        });
        let mut start = band.strips.start;
        let row = |last: usize| {
            let strips = std::mem::replace(&mut start, last + 1)..last + 1;
            Band {
                is_stacked: band.is_stacked && strips.len() > 1,
                strips,
                forced: band.forced.clone(),
            }
        };
        ends.map(row).collect()
    }

    /// Whether a strip opens with words such as `Name:`, and has no others like them.
    fn is_prompt_and_answer(&self, strip: usize) -> bool {
        let is_prompt = |fragment: &&Fragment| {
            fragment.glyphs.iter().any(|glyph| ":：".contains(glyph.character))
        };
        let mut prompts = self.strip(strip).iter().filter(is_prompt);
        matches!((prompts.next(), prompts.next()), (Some(prompt), None) if prompt.left == extent(self.strip(strip)).start && prompt.ems() < 16.0)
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
            let strips = std::mem::replace(&mut start, last + 1)..last + 1;
            let (all, first) = (self.of(strips.clone()), &self.strip(strips.start)[0]);
            let width = extent(all);
            // Lines that all have the same cells are rows of their own, under one heading rule.
            let is_ragged =
                strips.clone().any(|strip| self.strip(strip).len() != self.strip(last).len())
                    && strips.clone().filter(|&strip| self.strip(strip).len() > 2).count() < 4;
            if is_ragged
                && self.rules.stands_in(
                    width.start + first.size..width.end - first.size,
                    first.baseline - 0.4 * first.size..bottom,
                )
            {
                bands.push(Band { strips, is_stacked: true, forced: Vec::new() });
            }
        }
        bands
    }

    /// Rows whose cells wrap, in a table that is painted line by line.
    pub fn wrapped_rows(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        let mut start = 0;
        while start < self.strips.len() {
            let mut cells: Vec<&Fragment> = self.strip(start).iter().collect();
            cells.sort_by(|a, b| a.left.total_cmp(&b.left));
            cells.dedup_by(|next, last| next.left - last.right < CELL_GAP * last.size);
            let is_head = cells.len() > 1
                && !cells[0].glyphs[0].character.is_lowercase()
                && !(cells.len() == 2 && is_label(cells[0]));
            let continues = |strip: &usize| {
                let column = |fragment: &Fragment| {
                    cells.iter().position(|cell| (cell.left - fragment.left).abs() < 1.0)
                };
                let fits = |fragment: &Fragment| {
                    column(fragment).is_some_and(|at| {
                        cells.get(at + 1).is_none_or(|next| fragment.right < next.left - 1.0)
                    })
                };
                let painted_after = self
                    .strip(*strip)
                    .iter()
                    .all(|fragment| cells.iter().all(|cell| cell.paint < fragment.paint));
                let leftmost = self.strip(*strip).iter().min_by_key(|fragment| column(fragment));
                let is_open =
                    leftmost.is_some_and(|fragment| fragment.glyphs[0].character.is_lowercase());
                painted_after
                    && is_open
                    && self.strip(*strip).iter().all(fits)
                    && self.runs_on(strip - 1, cells[0].left + 1.0, 0.5)
            };
            let end = (start + 1..self.strips.len())
                .take_while(|strip| is_head && continues(strip))
                .last()
                .unwrap_or(start)
                + 1;
            // A first line with a tab, and more lines under its start only, is a paragraph.
            if (start + 1..end).any(|strip| self.strip(strip).len() > 1) {
                let forced = cells[1..].iter().map(|cell| cell.left - 1.0).collect();
                bands.push(Band { strips: start..end, is_stacked: true, forced });
            }
            start = end;
        }
        bands
    }
}
