//! A part of a sheet whose columns and cells are being sought, and what its fragments look like.

use std::ops::Range;

use onediff_model::is_lone_label;

use crate::layout::fragment::{Fragment, strips};
use crate::layout::rules::Rules;

/// The narrowest gutter, in ems, between cells that have no rule and begin on the same line.
pub(super) const CELL_GAP: f32 = 1.3;
/// The narrowest column of running text, in ems.
pub(super) const COLUMN_WIDTH: f32 = 9.0;
/// How high, in ems, the border of a cell must stand above the baseline of its first line.
pub(super) const BORDER_HEIGHT: f32 = 0.4;
/// How many ems above and below a row its own rules may run, with the padding of its cells.
pub(super) const PADDING: f32 = 2.0;
/// The height of small letters, in ems. A rule between two lines runs above them.
pub(super) const MID_LETTER: f32 = 0.5;
/// A step of this many points from an edge of a text is surely on one side of it.
pub(super) const INSIDE: f32 = 1.0;
/// The most glyphs of a label that is all signs, such as `[ ]` or `***`.
const SIGN_LENGTH: usize = 3;
/// The most glyphs of any other label, such as `12.3.4(viii)`.
const LABEL_LENGTH: usize = 12;
/// The most fragments that are looked at in the search for gutters in one region.
const BUDGET: usize = 2_000_000;

/// Strips that must be read together, because a gutter runs through them.
#[derive(Clone, Debug)]
pub(super) struct Band {
    pub strips: Range<usize>,
    /// Whether reading it line by line would mix its parts.
    pub is_stacked: bool,
    /// Gutters that hold whatever the order of painting was.
    pub forced: Vec<f32>,
    /// The row that the file's tags say it is. Its gutters are then the forced ones alone.
    pub tag: Option<u32>,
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
        let above = &self.strip(strip)[0];
        let below = &self.strip(strip + 1)[0];
        below.top() - above.bottom() < ems * above.size.max(below.size)
            && !self.rules.lies_across(heights_between(above, below), x)
    }
}

/// The heights at which a rule parts two lines, and runs through neither.
pub(super) fn heights_between(above: &Fragment, below: &Fragment) -> Range<f32> {
    above.baseline..below.baseline - MID_LETTER * below.size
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
    let Fragment { glyphs, .. } = fragment;
    if glyphs.len() > LABEL_LENGTH {
        return false;
    }
    if glyphs.len() <= SIGN_LENGTH && !glyphs.iter().any(|glyph| glyph.character.is_alphanumeric())
    {
        return true;
    }
    is_lone_label(&fragment.text())
}

/// Whether a fragment is a number and no more, which no label introduces.
pub(super) fn is_figure(fragment: &Fragment) -> bool {
    let mut characters = fragment.glyphs.iter().map(|glyph| glyph.character);
    characters.clone().any(char::is_numeric) && !characters.any(char::is_alphabetic)
}
