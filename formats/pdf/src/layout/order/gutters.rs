//! Cuts a band into cells, and tells the rows of a table from columns of text.

use std::ops::Range;

use super::region::{Band, CELL_GAP, COLUMN_WIDTH, Region, is_figure, is_label, middle};
use crate::layout::fragment::Fragment;

impl Region<'_> {
    /// The gaps that run through a whole band and part its cells, from left to right.
    pub fn gutters(&self, band: &Band) -> Vec<Range<f32>> {
        let all = self.of(band.strips.clone());
        let heights = all[0].baseline - 0.4 * all[0].size..all[all.len() - 1].baseline;
        let mut sorted: Vec<&Fragment> = all.iter().collect();
        sorted.sort_by(|a, b| a.left.total_cmp(&b.left));
        let widen = |(first, last): (u32, u32), fragment: &Fragment| {
            (first.min(fragment.paint), last.max(fragment.paint))
        };
        let mut later = vec![(u32::MAX, 0); sorted.len() + 1];
        for (index, fragment) in sorted.iter().enumerate().rev() {
            later[index] = widen(later[index + 1], fragment);
        }
        let mut gutters = Vec::new();
        let (mut right, mut earlier, mut cell_start) =
            (sorted[0].right, widen((u32::MAX, 0), sorted[0]), 0);
        for (index, fragment) in sorted.iter().enumerate().skip(1) {
            let gap = right..fragment.left;
            if gap.start < gap.end {
                let is_in_turn = earlier.1 < later[index].0 || later[index].1 < earlier.0;
                let is_label = |side: &[&Fragment]| side.iter().all(|fragment| is_label(fragment));
                let is_labelled = is_label(&sorted[cell_start..index])
                    && !is_figure(fragment)
                    && sorted[cell_start].baseline < fragment.baseline + fragment.size
                    && !(band.is_stacked
                        && index == 1
                        && sorted[0].baseline > all[0].baseline + fragment.size);
                let is_wide = band.is_stacked || gap.end - gap.start >= CELL_GAP * fragment.size;

                let is_ruled = self.rules.stands_in(gap.clone(), heights.clone());
                if is_ruled
                    || is_in_turn && is_wide && !is_labelled
                    || band.forced.iter().any(|x| gap.contains(x))
                {
                    gutters.push(gap);
                    cell_start = index;
                }
            }
            (right, earlier) = (right.max(fragment.right), widen(earlier, fragment));
        }
        gutters
    }

    /// A row is known by a grid around it, or by a neighbour with the same gutter.
    pub fn is_tabular(&self, bands: &[Band], gutters: &[Vec<Range<f32>>], index: usize) -> bool {
        let (band, own) = (&bands[index], &gutters[index]);
        let all = self.of(band.strips.clone());
        let (first, last) = (&all[0], &all[all.len() - 1]);
        let Some(gutter) = own.first() else { return false };
        let is_ruled = own.iter().any(|gap| {
            self.rules.stands_in(gap.clone(), first.baseline - 0.4 * first.size..first.baseline)
        });
        let is_boxed =
            self.rules.lies_across(first.top() - 2.0 * first.size..first.baseline, middle(gutter))
                && self
                    .rules
                    .lies_across(last.baseline..last.bottom() + 2.0 * last.size, middle(gutter));
        let is_column = |part: &Range<f32>| {
            all.iter()
                .filter(|fragment| part.contains(&fragment.left) && fragment.ems() > COLUMN_WIDTH)
                .count()
                >= 15
        };
        if is_column(&(f32::MIN..gutter.start))
            && is_column(&(gutter.end..f32::MAX))
            && !(is_ruled && is_boxed)
        {
            return false;
        }
        // A title and its page number are an entry in a table of contents.
        let is_number = |fragment: &Fragment| {
            fragment.glyphs.len() <= 4
                && fragment.glyphs.iter().all(|glyph| glyph.character.is_ascii_digit())
        };
        if !is_ruled
            && !is_boxed
            && !band.is_stacked
            && own.len() <= 2
            && all.iter().max_by(|a, b| a.left.total_cmp(&b.left)).is_some_and(is_number)
        {
            return false;
        }
        let is_alike = |other: usize| {
            let is_near = bands[other].strips.start <= band.strips.end + 1
                && band.strips.start <= bands[other].strips.end + 1;
            is_near
                && gutters[other].iter().any(|theirs| {
                    own.iter().any(|ours| theirs.start < ours.end && ours.start < theirs.end)
                })
        };
        is_ruled
            || is_boxed
            || index.checked_sub(1).is_some_and(is_alike)
            || index + 1 < bands.len() && is_alike(index + 1)
    }
}
