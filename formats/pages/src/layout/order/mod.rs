//! Finds the reading order of a sheet: which lines stand side by side in columns or cells.
//!
//! Most producers paint a column or a cell to its end before they begin the next, so a jump
//! sideways in the order of painting shows a gutter. Where they paint straight across, the gutter
//! is found from the text itself.

mod bands;
mod gutters;

mod item;
mod region;
mod rows;
mod tagged;

use std::ops::Range;

pub(super) use self::item::{Cell, Item, Row};
use self::region::{PADDING, Region, extent};
pub(super) use self::tagged::TaggedRow;
use super::direction::is_right_to_left;
use super::fragment::Fragment;
use super::line::{Line, Ruling};
use super::rules::{RULES_OF_A_GRID, Rules};
use crate::page::{Glyph, SheetId};

/// How deep columns and cells may stand within each other.
const MAX_DEPTH: usize = 6;
/// Among how many fragments before and after an answer its prompt is sought.
const PROMPT_REACH: usize = 64;
/// A point to the right of an answer counts as so many to its left, where prompts mostly are.
const RIGHT_WEIGHT: f32 = 3.0;
/// A point above or below it counts as so many, so that its own line comes first.
const HEIGHT_WEIGHT: f32 = 20.0;

/// Puts fragments, sorted from top to bottom, in reading order.
pub(super) fn arrange(
    mut fragments: Vec<Fragment>,
    rules: &Rules,
    tagged: &[TaggedRow],
    on: SheetId,
) -> Vec<Item> {
    seat_answers(&mut fragments);
    arrange_within(fragments, rules, tagged, on, 0)
}

/// Counts what was filled in as painted together with the nearest printed text, which is mostly its
/// prompt.
fn seat_answers(fragments: &mut [Fragment]) {
    for index in 0..fragments.len() {
        let answer = &fragments[index];
        if !answer.has(Glyph::FILLED) {
            continue;
        }
        let near = fragments[index.saturating_sub(PROMPT_REACH)..].iter().take(2 * PROMPT_REACH);
        let printed = near.filter(|other| !other.has(Glyph::FILLED));
        if let Some(prompt) = printed.min_by_key(|prompt| distance(answer, prompt)) {
            fragments[index].paint = prompt.paint;
        }
    }
}

fn distance(answer: &Fragment, prompt: &Fragment) -> u32 {
    let across =
        (answer.left - prompt.right).max(RIGHT_WEIGHT * (prompt.left - answer.right)).max(0.0);
    (across + HEIGHT_WEIGHT * (answer.baseline - prompt.baseline).abs()) as u32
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

fn arrange_within(
    fragments: Vec<Fragment>,
    rules: &Rules,
    tagged: &[TaggedRow],
    on: SheetId,
    depth: usize,
) -> Vec<Item> {
    let edges = extent(&fragments);
    let mut region = Region::new(&fragments, rules);
    let bands = if depth < MAX_DEPTH { region.bands() } else { Vec::new() };
    let stated = region.tagged_bands(tagged, &bands);
    let bands = tagged::overlay(bands, stated);
    let gutters: Vec<Vec<Range<f32>>> = bands.iter().map(|band| region.gutters(band)).collect();
    let tabular = region.tabular(&bands, &gutters);
    let strips = region.strips;

    let mut items = Vec::with_capacity(strips.len());
    let mut fragments = fragments.into_iter();
    let mut bands = bands
        .iter()
        .zip(gutters)
        .zip(tabular)
        .filter(|((band, gutters), is_tabular)| {
            band.tag.is_some() || !gutters.is_empty() && (band.is_stacked || *is_tabular)
        })
        .peekable();
    let mut next = 0;
    while next < strips.len() {
        if let Some(((band, gutters), is_tabular)) =
            bands.next_if(|((band, _), _)| band.strips.start == next)
        {
            let members: Vec<Fragment> = fragments
                .by_ref()
                .take(strips[band.strips.end - 1].end - strips[next].start)
                .collect();
            let first = &members[0];
            let above = first.top() - PADDING * first.size..first.baseline;
            let borders = rules.borders_under(above, first.left);
            let row = row(members, &gutters, is_tabular, |cell| {
                arrange_within(cell, rules, if is_tabular { &[] } else { tagged }, on, depth + 1)
            });
            items.push(Item::Row(Row { tag: band.tag, borders, ..row }));
            next = band.strips.end;
        } else {
            let mut line = Line::join(fragments.by_ref().take(strips[next].len()).collect(), on);
            line.room = if line.is_right_to_left {
                line.left - edges.start
            } else {
                edges.end - line.right
            };
            let around = rules.around(line.left..line.right, line.baseline);
            if depth == 0 && around > 0 {
                let above = line.top() - line.size / 2.0..line.baseline;
                let is_under_rule = rules.lies_across(above, line.left);
                line.ruling =
                    Ruling { is_boxed: true, is_in_cell: around >= RULES_OF_A_GRID, is_under_rule };
            }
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

    let is_reversed = runs_right_to_left(&fragments);
    let mut parts = vec![Vec::new(); gutters.len() + 1];
    for fragment in fragments {
        parts[gutters.partition_point(|gutter| gutter.end <= fragment.left)].push(fragment);
    }

    let mut cells = Vec::with_capacity(parts.len());
    for (index, part) in parts.into_iter().enumerate() {
        let start = index.checked_sub(1).map_or(f32::MIN, |before| gutters[before].start);
        let end = gutters.get(index).map_or(f32::MAX, |gutter| gutter.end);
        cells.push(Cell { room: start..end, left: extent(&part).start, items: arrange(part) });
    }
    if is_reversed {
        cells.reverse();
    }
    Row { cells, top, is_tabular, tag: None, follows_heading: false, borders: Vec::new() }
}

/// Whether more than a third of the letters do.
fn runs_right_to_left(fragments: &[Fragment]) -> bool {
    let characters =
        fragments.iter().flat_map(|fragment| &fragment.glyphs).map(|glyph| glyph.character);
    let right_to_left =
        characters.clone().filter(|&c| is_right_to_left(c) && c.is_alphabetic()).count();
    right_to_left > 0 && 3 * right_to_left > characters.filter(|c| c.is_alphabetic()).count()
}
