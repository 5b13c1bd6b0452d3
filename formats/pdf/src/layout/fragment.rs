//! Groups glyphs into fragments: stretches of one line that have no wide gap.

use std::ops::Range;

use hayro_font::kurbo::{Affine, Rect};
use unicode_normalization::char::is_combining_mark;

use crate::page::{ASCENT, DESCENT, Glyph, Rule, Sheet};

/// A gap of this many ems may be a gutter or a tab, and is no longer surely a space.
const WIDE_GAP: f32 = 0.75;

/// Glyphs on one baseline, from left to right and without spaces.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    pub glyphs: Vec<Glyph>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Its position in the order of painting.
    pub paint: u32,
}

impl Fragment {
    fn new(mut glyphs: Vec<Glyph>, paint: u32) -> Self {
        sort_shapes(&mut glyphs);
        // The middle glyph may be a superscript, but not all three of these are.
        let samples = [1, 2, 3].map(|quarter| glyphs[glyphs.len() * quarter / 4]);
        let typical =
            samples.into_iter().max_by(|a, b| a.size.total_cmp(&b.size)).unwrap_or(glyphs[0]);
        let right = glyphs.iter().map(|glyph| glyph.right).fold(f32::MIN, f32::max);
        Fragment {
            left: glyphs[0].left,
            right,
            baseline: typical.baseline,
            size: typical.size,
            paint,
            glyphs,
        }
    }

    pub fn top(&self) -> f32 {
        self.baseline - ASCENT * self.size
    }

    pub fn bottom(&self) -> f32 {
        self.baseline + DESCENT * self.size
    }

    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }

    pub fn text(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.character).collect()
    }

    pub fn has(&self, flag: u16) -> bool {
        self.glyphs[0].has(flag)
    }
}

/// The fragments and rules of one [`Sheet`].
#[derive(Debug, Default)]
pub(super) struct Text {
    pub to_page: Affine,
    pub height: f32,
    pub slanted: bool,
    /// From top to bottom.
    pub fragments: Vec<Fragment>,
    pub rules: Rules,
}

/// The rules of a sheet that underline nothing, each list sorted by position.
#[derive(Debug, Default)]
pub(super) struct Rules {
    pub horizontal: Vec<Rule>,
    pub vertical: Vec<Rule>,
}

fn within(rules: &[Rule], range: Range<f32>) -> &[Rule] {
    let rest = &rules[rules.partition_point(|rule| rule.at < range.start)..];
    &rest[..rest.partition_point(|rule| rule.at <= range.end)]
}

impl Rules {
    fn new(boxes: &[Rect], to_sheet: Affine) -> Self {
        let mut rules = Rules::default();
        for area in boxes.iter().map(|&area| to_sheet.transform_rect_bbox(area)) {
            let rule = |at: f64, from: f64, to: f64| Rule {
                at: at as f32,
                from: from as f32,
                to: to as f32,
            };
            match area.width() > area.height() {
                true => rules.horizontal.push(rule(area.center().y, area.x0, area.x1)),
                false => rules.vertical.push(rule(area.center().x, area.y0, area.y1)),
            }
        }
        for list in [&mut rules.horizontal, &mut rules.vertical] {
            // One border is painted in pieces, of different weights and with gaps at the corners.
            list.sort_by(|a, b| a.at.total_cmp(&b.at));
            let mut level = f32::MIN;
            for rule in list.iter_mut() {
                level = if rule.at - level > 0.8 { rule.at } else { level };
                rule.at = level;
            }
            list.sort_by(|a, b| a.at.total_cmp(&b.at).then(a.from.total_cmp(&b.from)));
            list.dedup_by(|next, last| {
                let continues = next.at == last.at && next.from <= last.to + 2.3;
                if continues {
                    last.to = last.to.max(next.to);
                }
                continues
            });
        }
        rules
    }

    pub fn horizontal_in(&self, heights: Range<f32>) -> &[Rule] {
        within(&self.horizontal, heights)
    }

    /// Whether a horizontal rule passes over `x` between two heights.
    pub fn lies_across(&self, heights: Range<f32>, x: f32) -> bool {
        self.horizontal_in(heights).iter().any(|rule| rule.from <= x && x <= rule.to)
    }

    /// Whether a horizontal rule between two heights is as long as `width`.
    pub fn spans(&self, heights: Range<f32>, width: &Range<f32>) -> bool {
        self.horizontal_in(heights)
            .iter()
            .any(|rule| rule.from <= width.start + 2.0 && width.end - 2.0 <= rule.to)
    }

    /// Whether a vertical rule stands in `gap` for all of `heights`.
    pub fn stands_in(&self, gap: Range<f32>, heights: Range<f32>) -> bool {
        within(&self.vertical, gap)
            .iter()
            .any(|rule| rule.from <= heights.start && heights.end <= rule.to)
    }
}

impl Text {
    pub fn new(mut sheet: Sheet, rules: &[Rect]) -> Self {
        seat_vowel_marks(&mut sheet.glyphs);
        let mut rules =
            Rules::new(if sheet.slanted { &[] } else { rules }, sheet.to_page.inverse());
        let mut fragments = painted_runs(&sheet.glyphs, &rules);
        fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let mut fragments = join_touching(fragments, &rules);
        decorate(&mut fragments, &mut rules);
        Text {
            to_page: sheet.to_page,
            height: sheet.height,
            slanted: sheet.slanted,
            fragments,
            rules,
        }
    }

    pub fn glyph_count(&self) -> usize {
        self.fragments.iter().map(|fragment| fragment.glyphs.len()).sum()
    }

    /// The size of most of the text.
    pub fn body_size(&self) -> f32 {
        let mut sizes: Vec<(f32, usize)> =
            self.fragments.iter().map(|fragment| (fragment.size, fragment.glyphs.len())).collect();
        sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = self.glyph_count() / 2;
        let is_middle =
            |&(_, count): &(f32, usize)| left.checked_sub(count).map(|rest| left = rest).is_none();
        sizes.into_iter().find(is_middle).map_or(0.0, |(size, _)| size)
    }
}

/// Splits fragments, sorted from top to bottom, into those that share a line.
pub(super) fn strips(fragments: &[Fragment]) -> Vec<Range<usize>> {
    let mut strips: Vec<Range<usize>> = Vec::new();
    for (index, fragment) in fragments.iter().enumerate() {
        let shares_line = |first: &Fragment| {
            let reach = first.size.max(fragment.size).min(1.7 * first.size.min(fragment.size));
            fragment.baseline - first.baseline < 0.48 * reach
        };
        match strips.last_mut() {
            Some(strip) if shares_line(&fragments[strip.start]) => strip.end = index + 1,
            _ => strips.push(index..index + 1),
        }
    }
    strips
}

/// Puts glyphs in order from left to right. The parts of a ligature, and marks after their letter, stay as they are.
fn sort_shapes(glyphs: &mut Vec<Glyph>) {
    if glyphs.is_sorted_by(|a, b| a.left <= b.left) {
        return;
    }
    let mut shapes: Vec<&[Glyph]> = glyphs.chunk_by(|_, next| next.has(Glyph::JOINED)).collect();
    shapes.sort_by(|a, b| a[0].left.total_cmp(&b[0].left));
    *glyphs = shapes.concat();
}

/// Puts each Arabic or Hebrew vowel mark after the letter that it stands over, which may be painted before or after it.
fn seat_vowel_marks(glyphs: &mut [Glyph]) {
    let is_mark = |glyph: &Glyph| {
        ('\u{591}'..='\u{6ED}').contains(&glyph.character)
            && is_combining_mark(glyph.character)
            && !glyph.has(Glyph::JOINED)
    };
    let mut from = 0;
    while let Some(start) = glyphs[from..].iter().position(is_mark).map(|at| from + at) {
        let end = start
            + glyphs[start..].iter().take_while(|glyph| is_combining_mark(glyph.character)).count();
        // A mark has no advance, and its ink lies a little to the right of its origin.
        let ink = glyphs[start].middle().max(glyphs[start].left + 0.15 * glyphs[start].size);
        let distance = |at: &usize| (glyphs[*at].left - ink).max(ink - glyphs[*at].right);
        let letters = [start.wrapping_sub(1), end]
            .into_iter()
            .filter(|&at| glyphs.get(at).is_some_and(|glyph| glyph.character.is_alphabetic()));
        from = end;
        let Some(letter) = letters.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            continue;
        };
        let Glyph { right, baseline, size, flags, .. } = glyphs[letter];
        for mark in &mut glyphs[start..end] {
            *mark =
                Glyph { left: right, right, baseline, size, flags: flags | Glyph::JOINED, ..*mark };
        }
        if letter == end {
            from +=
                1 + glyphs[end + 1..].iter().take_while(|glyph| glyph.has(Glyph::JOINED)).count();
            glyphs[start..from].rotate_left(end - start);
        }
    }
}

fn painted_runs(glyphs: &[Glyph], rules: &Rules) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    let mut run: Vec<Glyph> = Vec::new();
    let (mut left, mut right, mut space) = (0.0f32, 0.0f32, None);
    let mut finish = |run: &mut Vec<Glyph>| {
        if !run.is_empty() {
            fragments.push(Fragment::new(run.clone(), fragments.len() as u32));
            run.clear();
        }
    };
    for &(mut glyph) in glyphs {
        if glyph.character == ' ' {
            space = Some(glyph);
            continue;
        }
        if space.take().is_some_and(|space| {
            space.left < glyph.left && (space.baseline - glyph.baseline).abs() < glyph.size
        }) {
            glyph.flags |= Glyph::AFTER_SPACE;
        }
        if let Some(last) = run.last_mut() {
            let size = glyph.size.max(last.size);
            let rise = (glyph.baseline - last.baseline).abs();
            let gap = (glyph.left - right).max(left - glyph.right);
            if is_overprint(last, &glyph) {
                last.flags |= Glyph::BOLD;
                continue;
            }
            let starts_again = glyph.left < right - size
                && gap < -0.6 * (glyph.right - glyph.left)
                && glyph.right - glyph.left > 0.1 * size
                && !glyph.has(Glyph::JOINED);
            let ends_blank = last.character == '_' && glyph.character != '_';
            let is_other_kind = (glyph.flags ^ last.flags) & (Glyph::RUNNING | Glyph::STAMP) != 0
                || size > 3.0 * glyph.size.min(last.size);
            if rise > 0.55 * size
                || gap > WIDE_GAP * size
                || starts_again
                || ends_blank
                || is_other_kind
                || gap > 0.2 * size && is_ruled_off(right, &glyph, rules)
            {
                finish(&mut run);
            }
        }
        (left, right) = if run.is_empty() {
            (glyph.left, glyph.right)
        } else {
            (left.min(glyph.left), right.max(glyph.right))
        };
        run.push(glyph);
    }
    finish(&mut run);
    fragments
}

fn is_ruled_off(right: f32, next: &Glyph, rules: &Rules) -> bool {
    rules.stands_in(right..next.left, next.baseline - 0.6 * next.size..next.baseline)
}

/// Bold is sometimes faked by painting a glyph again, almost in the same place.
fn is_overprint(a: &Glyph, b: &Glyph) -> bool {
    a.character == b.character
        && (a.left - b.left).abs() < (0.35 * (a.right - a.left)).min(0.15 * a.size)
        && (a.baseline - b.baseline).abs() < 0.15 * a.size
        && (a.size - b.size).abs() < 0.1 * a.size
}

/// Joins the neighbours on a line that were painted at different times, and drops text that is painted twice.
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
            for earlier in
                joined[start..].iter_mut().rev().take(4).filter(|earlier| earlier.right > left)
            {
                remove_overprint(earlier, &mut next);
            }
            let Some(first) = next.glyphs.first() else { continue };
            let touches = |last: &&mut Fragment| {
                let (gap, size) = (first.left - last.right, last.size.min(next.size));
                let is_alike = last.size.max(next.size) < 2.0 * size
                    && (last.glyphs[0].flags ^ first.flags) & (Glyph::RUNNING | Glyph::STAMP) == 0;
                let fills_gap = gap < 0.0
                    && next.glyphs.len() < 60
                    && next.glyphs.iter().all(|glyph| !is_covered(last, glyph));
                // Between neighbours that were painted far apart, a space may be the gutter of narrow cells.
                let reach = if last.paint.abs_diff(next.paint) <= 1 { 0.45 } else { 0.12 };
                is_alike
                    && ((-0.3 * size..reach * size).contains(&gap) || fills_gap)
                    && !is_ruled_off(last.right, first, rules)
            };
            match joined[start..].last_mut().filter(touches) {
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

/// The glyphs of a fragment that begin within an em of `glyph`.
fn near(fragment: &Fragment, glyph: &Glyph) -> Range<usize> {
    let before = |x: f32| fragment.glyphs.partition_point(|other| other.left < x);
    let start = before(glyph.left - glyph.size);
    start..before(glyph.left + glyph.size).max(start)
}

fn is_covered(fragment: &Fragment, glyph: &Glyph) -> bool {
    fragment.glyphs[near(fragment, glyph)]
        .iter()
        .any(|other| (other.left..other.right).contains(&glyph.middle()))
}

fn remove_overprint(earlier: &mut Fragment, later: &mut Fragment) {
    let twin = |earlier: &Fragment, glyph: &Glyph| {
        near(earlier, glyph).find(|&index| is_overprint(&earlier.glyphs[index], glyph))
    };
    let overlapping = later.glyphs.iter().filter(|glyph| glyph.middle() < earlier.right);
    let (twins, all) = overlapping.fold((0, 0), |(twins, all), glyph| {
        (twins + usize::from(twin(earlier, glyph).is_some()), all + 1)
    });
    // Two different texts on top of each other have a few letters in common by chance.
    if 2 * twins > all {
        later.glyphs.retain(|glyph| {
            twin(earlier, glyph).map(|index| earlier.glyphs[index].flags |= Glyph::BOLD).is_none()
        });
        later.left = later.glyphs.first().map_or(later.left, |glyph| glyph.left);
    }
}

/// Turns the rules that run along text, and little further, into underlining and striking.
fn decorate(fragments: &mut [Fragment], rules: &mut Rules) {
    let Rules { horizontal, vertical } = rules;
    let largest = fragments.iter().map(|fragment| fragment.size).fold(0.0, f32::max);
    horizontal.retain(|rule| {
        let start =
            fragments.partition_point(|fragment| fragment.baseline < rule.at - 0.3 * largest);
        let end = fragments
            .partition_point(|fragment| fragment.baseline < rule.at + 0.45 * largest)
            .max(start);
        let depth = |fragment: &Fragment| (rule.at - fragment.baseline) / fragment.size;
        let is_along = |fragment: &Fragment| {
            (-0.45..0.27).contains(&depth(fragment))
                && fragment.left < rule.to
                && rule.from < fragment.right
        };
        let along = || fragments[start..end].iter().filter(|fragment| is_along(fragment));
        let is_cell_edge = within(vertical, rule.from - 2.5..rule.from + 2.5)
            .iter()
            .any(|side| side.from - 2.0 <= rule.at && rule.at <= side.to + 2.0);
        let is_decoration = !is_cell_edge
            && along().any(|fragment| fragment.left - 0.5 * fragment.size < rule.from)
            && along().any(|fragment| rule.to < fragment.right + 0.6 * fragment.size);
        if is_decoration {
            for fragment in fragments[start..end].iter_mut().filter(|fragment| is_along(fragment)) {
                let flag = if depth(fragment) < -0.12 { Glyph::STRIKE } else { Glyph::UNDERLINE };
                let covered = fragment
                    .glyphs
                    .iter_mut()
                    .filter(|glyph| (rule.from..rule.to).contains(&glyph.middle()));
                covered.for_each(|glyph| glyph.flags |= flag);
            }
        }
        !is_decoration
    });
}
