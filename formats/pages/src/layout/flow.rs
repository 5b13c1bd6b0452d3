//! Joins the pages into one flow, and the tables that their breaks cut.

use std::collections::VecDeque;

use onediff_language::is_charge;

use super::cut_rows::mend;
use super::order::{Item, Row};

/// A row that starts this many points further right than the one before may open another column of
/// the page.
const COLUMN_STEP: f32 = 90.0;
/// No row is lower than this many points.
const ROW_HEIGHT: f32 = 4.0;
/// The most rows of a table's heading.
const HEADING_ROWS: usize = 3;
/// The most lines of a row that spans a table, such as `Part B: Support`.
const SECTION_LINES: usize = 2;
/// Above so many sections of a table, its heading is no longer sought.
const MOST_SECTIONS: usize = 64;

/// Adds a page to the flow. A repeated heading row is dropped, and a row that the break of a page
/// or column cut is mended.
pub(super) fn append_page(flow: &mut Vec<Item>, page: Vec<Item>) {
    let mut column: Vec<Item> = Vec::new();
    let mut opens_page = true;
    for item in page.into_iter().flat_map(without_false_row) {
        if column.last().is_some_and(|before| opens_column(before, &item)) {
            append_column(flow, std::mem::take(&mut column), opens_page);
            opens_page = false;
        }
        column.push(item);
    }
    append_column(flow, column, opens_page);
}

/// A row whose first cells are empty also starts further right, but it stands under the one before.
fn opens_column(before: &Item, next: &Item) -> bool {
    let (Some(before), Some(next)) = (before.table_row(), next.table_row()) else { return false };
    let lefts = before.cells.first().zip(next.cells.first());
    lefts.is_some_and(|(before, next)| next.left > before.left + COLUMN_STEP)
        && next.top < before.top + ROW_HEIGHT
}

/// A table that runs from the foot of one column to the head of the next makes the columns look
/// like its cells.
fn without_false_row(item: Item) -> Vec<Item> {
    match item {
        Item::Row(row) if holds_broken_table(&row) => {
            row.cells.into_iter().flat_map(|column| column.items).collect()
        }
        item => vec![item],
    }
}

fn holds_broken_table(row: &Row) -> bool {
    let [first, second] = &row.cells[..] else { return false };
    first.items.last().and_then(left_of_row).is_some()
        && second.items.first().and_then(left_of_row).is_some()
}

/// Where an item begins, if it is a row of a table.
fn left_of_row(item: &Item) -> Option<f32> {
    Some(item.table_row()?.cells.first()?.left)
}

/// Within a page, only a repeated heading shows that a table went on in the next column.
fn append_column(flow: &mut Vec<Item>, column: Vec<Item>, opens_page: bool) {
    let mut rest = VecDeque::from(column);
    let opens_with_row = rest.front().and_then(Item::table_row).is_some();
    let shift = opens_with_row
        .then(|| sections(flow).find_map(|rows| skip_repeated_heading(rows, &mut rest)))
        .flatten();
    if opens_page || shift.is_some() {
        mend(flow, &mut rest, shift.unwrap_or(0.0));
    }
    if let Some(Item::Row(row)) = rest.front_mut() {
        row.follows_heading = shift.is_some();
    }
    flow.extend(rest);
}

/// The unbroken runs of rows of the table with which the flow ends, from the last to the first.
/// Between them stand the rows that were read as lines.
fn sections(flow: &[Item]) -> impl Iterator<Item = &[Item]> {
    let is_row = |item: &Item| item.table_row().is_some();
    let is_in_cell = |item: &Item| item.line().is_some_and(|line| line.ruling.is_in_cell);
    let runs = flow.chunk_by(move |a, b| is_row(a) == is_row(b)).rev().enumerate();
    let of_table = runs.take_while(move |&(at, run)| {
        is_row(&run[0]) || run.iter().all(is_in_cell) || at > 0 && run.len() <= SECTION_LINES
    });
    of_table.map(|(_, run)| run).filter(move |run| is_row(&run[0])).take(MOST_SECTIONS)
}

/// Skips the rows that repeat the heading of `table`, and says how far to the right they now stand.
fn skip_repeated_heading(table: &[Item], rest: &mut VecDeque<Item>) -> Option<f32> {
    let mut shift = None;
    // The last row is no heading, unless it is the only one.
    let headings = table.iter().take(table.len().saturating_sub(1).clamp(1, HEADING_ROWS));
    for heading in headings.take_while(|row| !is_charge(cell_texts(row))) {
        let again =
            rest.pop_front_if(|item| matches!(item, Item::Row(_)) && words(item) == words(heading));
        let Some(again) = again else { break };
        shift = left_of_row(&again).zip(left_of_row(heading)).map(|(now, before)| now - before);
    }
    shift
}

fn cell_texts(row: &Item) -> impl Iterator<Item = String> {
    let cells = row.table_row().into_iter().flat_map(|row| &row.cells);
    cells.flat_map(|cell| &cell.items).map(Item::letters)
}

fn words(item: &Item) -> String {
    item.letters().replace(|c: char| !c.is_alphanumeric(), "")
}
