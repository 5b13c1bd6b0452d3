//! The fragments and rules of one sheet, and which of the rules belong to the text.

use std::ops::Range;

use kurbo::{Affine, Rect};

use super::accents::{order_syllables, seat_vowel_marks};
use super::fragment::Fragment;
use super::grouping;
use super::order::TaggedRow;
use super::rules::{Rules, is_cell_edge};
use crate::page::{Glyph, Rule, Sheet, TaggedCell};

/// The cosine of the greatest turn at which text still counts as upright, about 25 degrees.
const UPRIGHT: f64 = 0.9;
/// How far below the baseline, in ems, a rule runs along the text: from the top of the small
/// letters to just under their tails.
const ALONG_TEXT: Range<f32> = -0.45..0.27;
/// How far above a rule, in ems of the largest type, baselines are searched. It covers
/// [`ALONG_TEXT`].
const SEARCH_ABOVE: f32 = 0.3;
/// A rule that is more than this many ems above the baseline runs through the letters.
const STRIKE_HEIGHT: f32 = 0.12;
/// How many ems an underline may begin before its text, and end after it: the spaces there are
/// often underlined too.
const OVERHANG_BEFORE: f32 = 0.5;
const OVERHANG_AFTER: f32 = 0.6;
/// How many points above its first baseline a tagged cell begins: the capitals of 12-point type.
const BORDER_RISE: f32 = 8.0;

/// The fragments and rules of one [`Sheet`].
#[derive(Debug, Default)]
pub(super) struct Text {
    pub to_page: Affine,
    pub height: f32,
    pub slanted: bool,
    /// From top to bottom.
    pub fragments: Vec<Fragment>,
    pub rules: Rules,
    pub rows: Vec<TaggedRow>,
}

impl Text {
    pub fn new(mut sheet: Sheet, rules: &[Rect], cells: &[TaggedCell]) -> Self {
        seat_vowel_marks(&mut sheet.glyphs);
        order_syllables(&mut sheet.glyphs);
        let mut rules =
            Rules::new(if sheet.slanted { &[] } else { rules }, sheet.to_page.inverse());
        let rows = TaggedRow::all(cells, sheet.to_page.inverse());
        let mut fragments = match rows.is_empty() {
            true => grouping::fragments(&sheet.glyphs, &rules),
            false => grouping::fragments(&sheet.glyphs, &with_borders(&rules, &rows)),
        };
        decorate(&mut fragments, &mut rules);
        Text {
            to_page: sheet.to_page,
            height: sheet.height,
            slanted: sheet.slanted,
            fragments,
            rules,
            rows,
        }
    }

    /// Whether its lines run from the left of the page to its right.
    pub fn runs_across(&self) -> bool {
        self.to_page.as_coeffs()[0] > UPRIGHT
    }

    /// Whether it [runs across](Self::runs_across), and is not mirrored.
    pub fn is_upright(&self) -> bool {
        self.runs_across() && self.to_page.as_coeffs()[3] > UPRIGHT
    }

    pub fn glyph_count(&self) -> usize {
        self.fragments.iter().map(|fragment| fragment.glyphs.len()).sum()
    }

    /// The size of most of the text.
    pub fn body_size(&self) -> f32 {
        let mut sizes: Vec<(f32, usize)> =
            self.fragments.iter().map(|fragment| (fragment.size, fragment.glyphs.len())).collect();
        sizes.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut before_middle = self.glyph_count() / 2;
        for (size, count) in sizes {
            if count > before_middle {
                return size;
            }
            before_middle -= count;
        }
        0.0
    }
}

/// The vertical rules, and one between each two tagged cells, so that no fragment joins those.
fn with_borders(rules: &Rules, rows: &[TaggedRow]) -> Rules {
    let mut vertical = rules.vertical.clone();
    for row in rows {
        let Range { start, end } = row.baselines;
        vertical.extend(row.borders().map(|at| Rule { at, from: start - BORDER_RISE, to: end }));
    }
    vertical.sort_by(|a, b| a.at.total_cmp(&b.at));
    Rules { horizontal: Vec::new(), vertical }
}

/// Turns the rules that run along text, and little further, into underlining and striking.
fn decorate(fragments: &mut [Fragment], rules: &mut Rules) {
    let Rules { horizontal, vertical } = rules;
    let largest = fragments.iter().map(|fragment| fragment.size).fold(0.0, f32::max);
    horizontal.retain(|rule| {
        let start = fragments
            .partition_point(|fragment| fragment.baseline < rule.at - SEARCH_ABOVE * largest);
        let end = fragments
            .partition_point(|fragment| fragment.baseline < rule.at - ALONG_TEXT.start * largest);
        let near = &mut fragments[start..end.max(start)];
        let is_decoration = !is_cell_edge(rule, vertical) && keeps_to_text(rule, near);
        if is_decoration {
            for fragment in near.iter_mut().filter(|fragment| runs_along(rule, fragment)) {
                flag_covered(rule, fragment);
            }
        }
        !is_decoration
    });
}

/// How many ems below the baseline a rule is.
fn depth(rule: &Rule, fragment: &Fragment) -> f32 {
    (rule.at - fragment.baseline) / fragment.size
}

fn runs_along(rule: &Rule, fragment: &Fragment) -> bool {
    ALONG_TEXT.contains(&depth(rule, fragment))
        && fragment.left < rule.to
        && rule.from < fragment.right
}

/// Whether both ends of a rule are at text that it runs along.
fn keeps_to_text(rule: &Rule, near: &[Fragment]) -> bool {
    let mut along = near.iter().filter(|fragment| runs_along(rule, fragment));
    along.clone().any(|fragment| fragment.left - OVERHANG_BEFORE * fragment.size < rule.from)
        && along.any(|fragment| rule.to < fragment.right + OVERHANG_AFTER * fragment.size)
}

fn flag_covered(rule: &Rule, fragment: &mut Fragment) {
    let flag =
        if depth(rule, fragment) < -STRIKE_HEIGHT { Glyph::STRIKE } else { Glyph::UNDERLINE };
    for glyph in &mut fragment.glyphs {
        if (rule.from..rule.to).contains(&glyph.middle()) {
            glyph.flags |= flag;
        }
    }
}
