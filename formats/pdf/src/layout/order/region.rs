//! A part of a sheet whose columns and cells are being sought, and what its fragments look like.

use std::ops::Range;

use onediff_model::typed_label;

use crate::layout::fragment::{Fragment, Rules, strips};

/// The narrowest gutter, in ems, between cells that have no rule and begin on the same line.
pub(super) const CELL_GAP: f32 = 1.3;
/// The narrowest column of running text, in ems.
pub(super) const COLUMN_WIDTH: f32 = 9.0;
/// The most fragments that are looked at in the search for gutters in one region.
const BUDGET: usize = 2_000_000;

/// Strips that must be read together, because a gutter runs through them.
#[derive(Debug)]
pub(super) struct Band {
    pub strips: Range<usize>,
    /// Whether reading it line by line would mix its parts.
    pub is_stacked: bool,
    /// Gutters that hold whatever the order of painting was.
    pub forced: Vec<f32>,
}

/// Fragments from top to bottom, and the strips that they form.
pub(super) struct Region<'a> {
    pub fragments: &'a [Fragment],
    pub strips: Vec<Range<usize>>,
    pub rules: &'a Rules,
    pub budget: usize,
}

impl<'a> Region<'a> {
    pub fn new(fragments: &'a [Fragment], rules: &'a Rules) -> Self {
        Region { strips: strips(fragments), fragments, rules, budget: BUDGET }
    }

    pub fn of(&self, strips: Range<usize>) -> &[Fragment] {
        &self.fragments[self.strips[strips.start].start..self.strips[strips.end - 1].end]
    }

    pub fn strip(&self, index: usize) -> &[Fragment] {
        self.of(index..index + 1)
    }

    /// Whether a strip and the next are close, with no rule between them over `x`.
    pub fn runs_on(&self, strip: usize, x: f32, ems: f32) -> bool {
        let (above, below) = (&self.strip(strip)[0], &self.strip(strip + 1)[0]);
        below.top() - above.bottom() < ems * above.size.max(below.size)
            && !self.rules.lies_across(above.baseline..below.baseline - 0.5 * below.size, x)
    }
}

pub(super) fn extent(fragments: &[Fragment]) -> Range<f32> {
    fragments
        .iter()
        .fold(f32::MAX..f32::MIN, |all, next| all.start.min(next.left)..all.end.max(next.right))
}

pub(super) fn middle(gap: &Range<f32>) -> f32 {
    (gap.start + gap.end) / 2.0
}

/// Whether a fragment is no more than a list label, a note's number or a box to tick.
pub(super) fn is_label(fragment: &Fragment) -> bool {
    let is_sign = fragment.glyphs.len() <= 3
        && !fragment.glyphs.iter().any(|glyph| glyph.character.is_alphanumeric());
    let text = || fragment.text() + "\tA";
    is_sign || fragment.glyphs.len() <= 12 && typed_label(&text()) == Some(text().len() - 2)
}

/// Whether a fragment is a number and no more, which no label introduces.
pub(super) fn is_figure(fragment: &Fragment) -> bool {
    let characters = || fragment.glyphs.iter().map(|glyph| glyph.character);
    characters().any(char::is_numeric) && !characters().any(char::is_alphabetic)
}
