//! Finds the reading order of a sheet: which lines stand side by side in columns or cells.
//!
//! Most producers paint a column or a cell to its end before they begin the next, so a jump sideways in the
//! order of painting shows a gutter. Where they paint straight across, the gutter is found from the text itself.

mod bands;
mod gutters;
mod region;
mod rows;

use std::ops::Range;

use self::region::{Region, extent};
use super::fragment::{Fragment, Rules};
use super::line::{Line, SheetId, is_right_to_left};
use crate::page::{Glyph, Picture};

const MAX_DEPTH: usize = 6;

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
            let across =
                (answer.left - other.right).max(3.0 * (other.left - answer.right)).max(0.0);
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
    let mut region = Region::new(&fragments, rules);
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
        .filter(|((band, gutters), is_tabular)| {
            !gutters.is_empty() && (band.is_stacked || *is_tabular)
        })
        .peekable();
    let mut next = 0;
    while next < strips.len() {
        if let Some(((band, gutters), is_tabular)) =
            bands.next_if(|((band, _), _)| band.strips.start == next)
        {
            let members = fragments
                .by_ref()
                .take(strips[band.strips.end - 1].end - strips[next].start)
                .collect();
            items.push(Item::Row(row(members, &gutters, is_tabular, |cell| {
                arrange_within(cell, rules, on, depth + 1)
            })));
            next = band.strips.end;
        } else {
            let mut line = Line::join(fragments.by_ref().take(strips[next].len()).collect(), on);
            line.room = if line.is_right_to_left {
                line.left - edges.start
            } else {
                edges.end - line.right
            };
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
