//! Finds the reading order of a sheet: which lines stand side by side in columns or cells.
//!
//! Most producers paint a column or a cell to its end before they begin the next, so a jump sideways in the
//! order of painting shows a gutter. Where they paint straight across, the gutter is found from the text itself.

use std::ops::Range;

use onediff_compare::typed_label;

use super::fragment::{Fragment, Rules, strips};
use super::line::{Line, SheetId, is_right_to_left};
use crate::page::{Glyph, Picture, is_unspaced};

const MAX_DEPTH: usize = 6;
/// The narrowest gutter, in ems, between cells that have no rule and begin on the same line.
const CELL_GAP: f32 = 1.3;
/// The narrowest column of running text, in ems.
const COLUMN_WIDTH: f32 = 9.0;
/// The fewest lines of a column that is known only by its shape.
const COLUMN_LINES: usize = 6;
/// The most fragments that are looked at in the search for gutters in one region.
const BUDGET: usize = 2_000_000;

/// One thing in a flow of text.
#[derive(Debug)]
pub(super) enum Item {
    Line(Line),
    Picture(u32, Picture),
    Row(Row),
}

/// Flows that stand side by side, in reading order.
#[derive(Debug)]
pub(super) struct Row {
    pub cells: Vec<Cell>,
    pub top: f32,
    /// Whether it belongs to a table, as opposed to being columns of running text.
    pub is_tabular: bool,
}

#[derive(Debug)]
pub(super) struct Cell {
    /// From the text of the cell on its left to that of the cell on its right.
    pub room: Range<f32>,
    pub left: f32,
    pub items: Vec<Item>,
}

/// Strips that must be read together, because a gutter runs through them.
#[derive(Debug)]
struct Band {
    strips: Range<usize>,
    /// Whether reading it line by line would mix its parts.
    is_stacked: bool,
    /// Gutters that hold whatever the order of painting was.
    forced: Vec<f32>,
}

/// Fragments from top to bottom, and the strips that they form.
struct Region<'a> {
    fragments: &'a [Fragment],
    strips: Vec<Range<usize>>,
    rules: &'a Rules,
    budget: usize,
}

/// Puts fragments, sorted from top to bottom, in reading order.
pub(super) fn arrange(mut fragments: Vec<Fragment>, rules: &Rules, on: SheetId) -> Vec<Item> {
    seat_answers(&mut fragments);
    arrange_within(fragments, rules, on, 0)
}

/// Counts what was filled in as painted together with the nearest printed text, which is mostly its prompt.
fn seat_answers(fragments: &mut [Fragment]) {
    const REACH: usize = 64;
    for index in 0..fragments.len() {
        let answer = &fragments[index];
        let distance = |other: &&Fragment| {
            let across = (answer.left - other.right).max(3.0 * (other.left - answer.right)).max(0.0);
            (across + 20.0 * (answer.baseline - other.baseline).abs()) as u32
        };
        let near = fragments[index.saturating_sub(REACH)..]
            .iter()
            .take(2 * REACH)
            .filter(|other| !other.has(Glyph::FILLED));
        if answer.has(Glyph::FILLED)
            && let Some(prompt) = near.min_by_key(distance)
        {
            fragments[index].paint = prompt.paint;
        }
    }
}

/// Puts the columns of running text one after the other, and leaves only the rows of tables.
pub(super) fn without_columns(items: Vec<Item>) -> Vec<Item> {
    let mut flat = Vec::with_capacity(items.len());
    for item in items {
        match item {
            Item::Row(row) if !row.is_tabular => {
                flat.extend(row.cells.into_iter().flat_map(|column| without_columns(column.items)))
            }
            other => flat.push(other),
        }
    }
    flat
}

fn arrange_within(fragments: Vec<Fragment>, rules: &Rules, on: SheetId, depth: usize) -> Vec<Item> {
    let edges = extent(&fragments);
    let mut region = Region { strips: strips(&fragments), fragments: &fragments, rules, budget: BUDGET };
    let bands = if depth < MAX_DEPTH { region.bands() } else { Vec::new() };
    let gutters: Vec<Vec<Range<f32>>> = bands.iter().map(|band| region.gutters(band)).collect();
    let tabular: Vec<bool> =
        (0..bands.len()).map(|index| region.is_tabular(&bands, &gutters, index)).collect();
    let strips = region.strips;

    let mut items = Vec::with_capacity(strips.len());
    let mut fragments = fragments.into_iter();
    let mut bands = bands
        .iter()
        .zip(gutters)
        .zip(tabular)
        .filter(|((band, gutters), is_tabular)| !gutters.is_empty() && (band.is_stacked || *is_tabular))
        .peekable();
    let mut next = 0;
    while next < strips.len() {
        if let Some(((band, gutters), is_tabular)) = bands.next_if(|((band, _), _)| band.strips.start == next)
        {
            let members =
                fragments.by_ref().take(strips[band.strips.end - 1].end - strips[next].start).collect();
            items.push(Item::Row(row(members, &gutters, is_tabular, |cell| {
                arrange_within(cell, rules, on, depth + 1)
            })));
            next = band.strips.end;
        } else {
            let mut line = Line::join(fragments.by_ref().take(strips[next].len()).collect(), on);
            line.room = if line.is_right_to_left { line.left - edges.start } else { edges.end - line.right };
            items.push(Item::Line(line));
            next += 1;
        }
    }
    items
}

fn row(
    fragments: Vec<Fragment>,
    gutters: &[Range<f32>],
    is_tabular: bool,
    arrange: impl Fn(Vec<Fragment>) -> Vec<Item>,
) -> Row {
    let top = fragments[0].top();
    let letters = || {
        fragments
            .iter()
            .flat_map(|fragment| &fragment.glyphs)
            .map(|glyph| glyph.character)
            .filter(|c| c.is_alphabetic())
    };
    let is_reversed = letters().any(is_right_to_left)
        && 3 * letters().filter(|&c| is_right_to_left(c)).count() > letters().count();
    let mut parts = vec![Vec::new(); gutters.len() + 1];
    for fragment in fragments {
        parts[gutters.partition_point(|gutter| gutter.end <= fragment.left)].push(fragment);
    }
    let cell = |(index, part): (usize, Vec<Fragment>)| {
        let start = index.checked_sub(1).map_or(f32::MIN, |before| gutters[before].start);
        Cell {
            room: start..gutters.get(index).map_or(f32::MAX, |gutter| gutter.end),
            left: extent(&part).start,
            items: arrange(part),
        }
    };
    let mut cells: Vec<Cell> = parts.into_iter().enumerate().map(cell).collect();
    if is_reversed {
        cells.reverse();
    }
    Row { cells, top, is_tabular }
}

fn extent(fragments: &[Fragment]) -> Range<f32> {
    fragments.iter().fold(f32::MAX..f32::MIN, |all, next| all.start.min(next.left)..all.end.max(next.right))
}

fn middle(gap: &Range<f32>) -> f32 {
    (gap.start + gap.end) / 2.0
}

/// Whether a fragment is no more than a list label, a note's number or a box to tick.
fn is_label(fragment: &Fragment) -> bool {
    let is_sign =
        fragment.glyphs.len() <= 3 && !fragment.glyphs.iter().any(|glyph| glyph.character.is_alphanumeric());
    let text = || fragment.text() + "\tA";
    is_sign || fragment.glyphs.len() <= 12 && typed_label(&text()) == Some(text().len() - 2)
}

/// Whether a fragment is a number and no more, which no label introduces.
fn is_figure(fragment: &Fragment) -> bool {
    let characters = || fragment.glyphs.iter().map(|glyph| glyph.character);
    characters().any(char::is_numeric) && !characters().any(char::is_alphabetic)
}

fn continues_sentence(fragment: &Fragment) -> bool {
    let first = fragment.glyphs[0].character;
    first.is_lowercase() || is_unspaced(first) || is_right_to_left(first) || ('가'..='힣').contains(&first)
}

impl Region<'_> {
    fn of(&self, strips: Range<usize>) -> &[Fragment] {
        &self.fragments[self.strips[strips.start].start..self.strips[strips.end - 1].end]
    }

    fn strip(&self, index: usize) -> &[Fragment] {
        self.of(index..index + 1)
    }

    /// Whether a strip and the next are close, with no rule between them over `x`.
    fn runs_on(&self, strip: usize, x: f32, ems: f32) -> bool {
        let (above, below) = (&self.strip(strip)[0], &self.strip(strip + 1)[0]);
        below.top() - above.bottom() < ems * above.size.max(below.size)
            && !self.rules.lies_across(above.baseline..below.baseline - 0.5 * below.size, x)
    }

    fn bands(&mut self) -> Vec<Band> {
        let strip_of = |index: usize| self.strips.partition_point(|strip| strip.end <= index);
        let mut painted: Vec<(&Fragment, usize)> =
            self.fragments.iter().enumerate().map(|(index, fragment)| (fragment, strip_of(index))).collect();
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
            let is_across = to_strip.abs_diff(from_strip) <= 1 && from.ems().min(to.ems()) >= COLUMN_WIDTH;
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

    /// Whether a rule runs between a strip and the next, over all of `width`.
    fn is_ruled_below(&self, strip: usize, width: &Range<f32>) -> bool {
        let (above, below) = (&self.strip(strip)[0], &self.strip(strip + 1)[0]);
        self.rules.spans(above.baseline..below.baseline - 0.5 * below.size, width)
    }

    /// Cuts a band into the rows that its rules, or its prompts, show. Some tables are painted column by column.
    fn rows_of(&self, band: Band) -> Vec<Band> {
        let width = extent(self.of(band.strips.clone()));
        let is_form =
            band.strips.len() > 1 && band.strips.clone().all(|strip| self.is_prompt_and_answer(strip));
        let ends = band
            .strips
            .clone()
            .filter(|&strip| strip + 1 == band.strips.end || is_form || self.is_ruled_below(strip, &width));
        let mut start = band.strips.start;
        let row = |last: usize| {
            let strips = std::mem::replace(&mut start, last + 1)..last + 1;
            Band { is_stacked: band.is_stacked && strips.len() > 1, strips, forced: band.forced.clone() }
        };
        ends.map(row).collect()
    }

    /// Whether a strip opens with words such as `Name:`, and has no others like them.
    fn is_prompt_and_answer(&self, strip: usize) -> bool {
        let is_prompt =
            |fragment: &&Fragment| fragment.glyphs.iter().any(|glyph| ":：".contains(glyph.character));
        let mut prompts = self.strip(strip).iter().filter(is_prompt);
        matches!((prompts.next(), prompts.next()), (Some(prompt), None) if prompt.left == extent(self.strip(strip)).start && prompt.ems() < 16.0)
    }

    /// The rows of a grid whose cells wrap, however they were painted.
    fn boxed_rows(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        if self.rules.vertical.is_empty() {
            return bands;
        }
        let mut start = 0;
        for last in 0..self.strips.len() {
            let width = extent(self.strip(last));
            let bottom = self.strip(last)[0].baseline;
            let next = self.strips.get(last + 1).map_or(f32::MAX, |next| self.fragments[next.start].baseline);
            if !self.rules.spans(bottom..next, &width) {
                continue;
            }
            let strips = std::mem::replace(&mut start, last + 1)..last + 1;
            let (all, first) = (self.of(strips.clone()), &self.strip(strips.start)[0]);
            let width = extent(all);
            // Lines that all have the same cells are rows of their own, under one heading rule.
            let is_ragged = strips.clone().any(|strip| self.strip(strip).len() != self.strip(last).len())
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
        if !is_stacked && !is_ruled && (is_narrow || (is_label(first) || is_label(from)) && !is_figure(to)) {
            return None;
        }
        self.budget = self.budget.saturating_sub(self.of(strips.clone()).len());
        // Coordinates are mirrored for a jump to the left, so that the earlier side is always the lower one.
        let span = |fragment: &Fragment| {
            if from.left < to.left { fragment.left..fragment.right } else { -fragment.right..-fragment.left }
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
                span(fragment).start < whole.end - 0.1 && whole.end - 0.5 * to.size < span(fragment).end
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
    fn along_gutter(&mut self, strip: usize, mut free: Range<f32>, size: f32) -> (Range<usize>, Range<f32>) {
        let mut stays_free = |strip: &usize| {
            let rest = self.strip(*strip).iter().fold(free.clone(), |free, fragment| {
                match fragment.left - free.start < free.end - fragment.right {
                    true => free.start.max(fragment.right)..free.end,
                    false => free.start..free.end.min(fragment.left),
                }
            });
            (rest.end - rest.start > 0.6 * size).then(|| free = rest).is_some()
        };
        let end = (strip + 1..self.strips.len()).take_while(&mut stays_free).last().unwrap_or(strip) + 1;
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
        let crossings =
            painted.windows(2).filter(|pair| pair[0].left < gutter && gutter < pair[1].left).count();
        let (left, right): (Vec<&Fragment>, Vec<&Fragment>) =
            painted.iter().partition(|fragment| fragment.left < gutter);
        let flows = |side: &[&Fragment]| {
            3 * side.iter().filter(|fragment| continues_sentence(fragment)).count() >= side.len()
        };
        let fewer = left.len().min(right.len());
        // Between these two, it is painted cell by cell, as the rows of a table are.
        let is_columns = crossings >= 4 && 2 * crossings >= fewer || crossings <= 1 && fewer >= COLUMN_LINES;
        is_columns && flows(&left) && flows(&right)
    }

    /// Rows whose cells wrap, in a table that is painted line by line.
    fn wrapped_rows(&self) -> Vec<Band> {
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
                let is_open = leftmost.is_some_and(|fragment| fragment.glyphs[0].character.is_lowercase());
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

    /// The gaps that run through a whole band and part its cells, from left to right.
    fn gutters(&self, band: &Band) -> Vec<Range<f32>> {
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
        let (mut right, mut earlier, mut cell_start) = (sorted[0].right, widen((u32::MAX, 0), sorted[0]), 0);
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
    fn is_tabular(&self, bands: &[Band], gutters: &[Vec<Range<f32>>], index: usize) -> bool {
        let (band, own) = (&bands[index], &gutters[index]);
        let all = self.of(band.strips.clone());
        let (first, last) = (&all[0], &all[all.len() - 1]);
        let Some(gutter) = own.first() else { return false };
        let is_ruled = own
            .iter()
            .any(|gap| self.rules.stands_in(gap.clone(), first.baseline - 0.4 * first.size..first.baseline));
        let is_boxed = self.rules.lies_across(first.top() - 2.0 * first.size..first.baseline, middle(gutter))
            && self.rules.lies_across(last.baseline..last.bottom() + 2.0 * last.size, middle(gutter));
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
            fragment.glyphs.len() <= 4 && fragment.glyphs.iter().all(|glyph| glyph.character.is_ascii_digit())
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
                && gutters[other]
                    .iter()
                    .any(|theirs| own.iter().any(|ours| theirs.start < ours.end && ours.start < theirs.end))
        };
        is_ruled
            || is_boxed
            || index.checked_sub(1).is_some_and(is_alike)
            || index + 1 < bands.len() && is_alike(index + 1)
    }
}
