//! Cuts a band into cells, and tells the rows of a table from columns of text.

use std::ops::Range;

use onediff_language::WordList;

use super::region::{
    BORDER_HEIGHT, Band, CELL_GAP, COLUMN_WIDTH, PADDING, Region, is_figure, is_label, middle,
};
use crate::layout::fragment::Fragment;

/// So many long lines on each side of a gutter are columns of a page, not cells.
const PAGE_COLUMN_LINES: usize = 15;
/// The most digits of a page number in a table of contents.
const PAGE_DIGITS: usize = 4;
/// The most gutters of an entry there: after its label, and after its title.
const ENTRY_GUTTERS: usize = 2;
/// A number that is centred beside two lines stands more than so many ems below the first.
const CENTRED_DROP: f32 = 0.45;
/// The signs that are never a cell's answer, as a dash or a tick may be.
const BULLETS: &str = "•◦▪‣";

/// When the first and the last of some fragments were painted.
#[derive(Clone, Copy)]
struct Period {
    first: u32,
    last: u32,
}

impl Period {
    const EMPTY: Period = Period { first: u32::MAX, last: 0 };

    fn with(self, fragment: &Fragment) -> Period {
        Period { first: self.first.min(fragment.paint), last: self.last.max(fragment.paint) }
    }

    fn is_apart_from(self, other: Period) -> bool {
        self.last < other.first || other.last < self.first
    }
}

impl Region<'_> {
    /// The gaps that run through a whole band and part its cells, from left to right.
    pub fn gutters(&self, band: &Band) -> Vec<Range<f32>> {
        let all = self.of(band.strips.clone());
        let heights = all[0].baseline - BORDER_HEIGHT * all[0].size..all[all.len() - 1].baseline;
        let mut sorted: Vec<&Fragment> = all.iter().collect();
        sorted.sort_by(|a, b| a.left.total_cmp(&b.left));
        let mut on_right = vec![Period::EMPTY; sorted.len() + 1];
        for (index, fragment) in sorted.iter().enumerate().rev() {
            on_right[index] = on_right[index + 1].with(fragment);
        }
        let mut gutters = Vec::new();
        let mut right = sorted[0].right;
        let mut on_left = Period::EMPTY.with(sorted[0]);
        let mut cell_start = 0;
        for (index, fragment) in sorted.iter().enumerate().skip(1) {
            let gap = right..fragment.left;
            if gap.start < gap.end {
                // A label stands at the first line of its text, and a row's number may stand lower.
                let is_row_number = band.is_stacked
                    && index == 1
                    && sorted[0].baseline > all[0].baseline + CENTRED_DROP * fragment.size;
                let cell = &sorted[cell_start..index];
                let is_labelled = !is_row_number && are_labels_of(cell, fragment)
                    || ends_with_bullet_of(cell, fragment);
                let is_wide = band.is_stacked || gap.end - gap.start >= CELL_GAP * fragment.size;
                let is_painted_as_cells =
                    on_left.is_apart_from(on_right[index]) && is_wide && !is_labelled;
                let is_forced = band.forced.iter().any(|x| gap.contains(x));
                let is_guessed =
                    is_painted_as_cells || self.rules.stands_in(gap.clone(), heights.clone());
                if is_forced || is_guessed && band.tag.is_none() {
                    gutters.push(gap);
                    cell_start = index;
                }
            }
            right = right.max(fragment.right);
            on_left = on_left.with(fragment);
        }
        gutters
    }

    /// Says of each band whether it is the row of a table.
    pub fn tabular(&self, bands: &[Band], gutters: &[Vec<Range<f32>>]) -> Vec<bool> {
        let mut is_headed = false;
        let each = (0..bands.len()).map(|index| {
            is_headed &= index > 0
                && are_near(&bands[index - 1], &bands[index])
                && share_gutter(&gutters[index - 1], &gutters[index]);
            is_headed |=
                gutters[index].len() > 1 && is_heading(self.of(bands[index].strips.clone()));
            self.is_tabular(bands, gutters, index, is_headed)
        });
        each.collect()
    }

    /// A row is known by a grid around it, or by a neighbour with the same gutter. `is_headed` says
    /// that it stands under the headings of three columns or more.
    fn is_tabular(
        &self,
        bands: &[Band],
        gutters: &[Vec<Range<f32>>],
        index: usize,
        is_headed: bool,
    ) -> bool {
        let band = &bands[index];
        let own = &gutters[index];
        let Some(gutter) = own.first().filter(|_| band.tag.is_none()) else {
            return band.tag.is_some();
        };
        let all = self.of(band.strips.clone());
        let first = &all[0];
        let beside_first = first.baseline - BORDER_HEIGHT * first.size..first.baseline;
        let is_ruled =
            own.iter().any(|gap| self.rules.stands_in(gap.clone(), beside_first.clone()));
        let is_boxed = self.has_rules_around(all, middle(gutter));
        if is_page_column(all, f32::MIN..gutter.start) && is_page_column(all, gutter.end..f32::MAX)
        {
            return is_ruled && is_boxed;
        }
        if is_ruled || is_boxed {
            return true;
        }
        // A title and its page number are an entry in a table of contents.
        let may_be_entry = !band.is_stacked && !is_headed && own.len() <= ENTRY_GUTTERS;
        if may_be_entry && ends_with_page_number(all) {
            return false;
        }
        let mut neighbours =
            [index.wrapping_sub(1), index + 1].into_iter().filter(|&other| other < bands.len());
        neighbours.any(|other| are_near(band, &bands[other]) && share_gutter(own, &gutters[other]))
            || self.has_blank_corner(bands, gutters, index)
    }

    /// Whether a band is a row of headings that begins over the second cell of a table. It shares no
    /// gutter with a first row that has only two cells.
    fn has_blank_corner(&self, bands: &[Band], gutters: &[Vec<Range<f32>>], index: usize) -> bool {
        let ([band, first, second, ..], [_, own, next, ..]) = (&bands[index..], &gutters[index..])
        else {
            return false;
        };
        let heading = &self.of(band.strips.clone())[0];
        let is_under_heading = |gap: &Range<f32>| {
            gap.start < heading.left
                && gap.end < heading.right
                && heading.left < gap.end + heading.size
        };
        are_near(band, first)
            && are_near(first, second)
            && share_gutter(own, next)
            && own.first().is_some_and(is_under_heading)
    }

    /// Whether rules pass over `x` just above and just below `fragments`.
    fn has_rules_around(&self, fragments: &[Fragment], x: f32) -> bool {
        let first = &fragments[0];
        let last = &fragments[fragments.len() - 1];
        self.rules.lies_across(first.top() - PADDING * first.size..first.baseline, x)
            && self.rules.lies_across(last.baseline..last.bottom() + PADDING * last.size, x)
    }
}

fn are_labels_of(labels: &[&Fragment], text: &Fragment) -> bool {
    labels.iter().all(|fragment| is_label(fragment))
        && !is_figure(text)
        && labels[0].baseline < text.baseline + text.size
}

/// Whether the last thing that was painted of a cell is the bullet of `text`.
fn ends_with_bullet_of(cell: &[&Fragment], text: &Fragment) -> bool {
    cell.iter().any(|own| {
        own.paint + 1 == text.paint
            && matches!(own.glyphs[..], [only] if BULLETS.contains(only.character))
            && (own.baseline - text.baseline).abs() < text.size / 2.0
    })
}

fn is_page_column(fragments: &[Fragment], starts: Range<f32>) -> bool {
    let lines = fragments
        .iter()
        .filter(|fragment| starts.contains(&fragment.left) && fragment.ems() > COLUMN_WIDTH);
    lines.count() >= PAGE_COLUMN_LINES
}

/// Whether a line is all words, and has none such as "Page", which heads a table of contents.
fn is_heading(fragments: &[Fragment]) -> bool {
    fragments.iter().all(|fragment| {
        let text = fragment.text().to_lowercase();
        !text.contains(char::is_numeric)
            && !is_label(fragment)
            && !WordList::Page.words().iter().any(|page| text.starts_with(page))
    })
}

fn ends_with_page_number(fragments: &[Fragment]) -> bool {
    let last = fragments.iter().max_by(|a, b| a.left.total_cmp(&b.left));
    last.is_some_and(|last| {
        last.glyphs.len() <= PAGE_DIGITS
            && last.glyphs.iter().all(|glyph| glyph.character.is_ascii_digit())
    })
}

/// Whether at most one line, such as a subheading, stands between two bands.
fn are_near(a: &Band, b: &Band) -> bool {
    b.strips.start <= a.strips.end + 1 && a.strips.start <= b.strips.end + 1
}

fn share_gutter(a: &[Range<f32>], b: &[Range<f32>]) -> bool {
    a.iter().any(|ours| b.iter().any(|theirs| theirs.start < ours.end && ours.start < theirs.end))
}
