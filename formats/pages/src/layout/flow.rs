//! Joins the pages into one flow, and mends the tables that their breaks cut.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::line::Line;
use super::order::{Cell, Item, Row};

/// A row that starts this many points further right than the one before may open another column of
/// the page.
const COLUMN_STEP: f32 = 90.0;
/// The most rows of a table's heading.
const HEADING_ROWS: usize = 3;
/// A cell with more ems of room than this has ended. Less may be left to keep a paragraph whole.
const ENDED_CELL: f32 = 4.0;

/// What is left of a column of a page.
type Rest = Peekable<IntoIter<Item>>;

/// Adds a page to the flow. A repeated heading row is dropped, and a row that the break of a page
/// or column cut is mended.
pub(super) fn append_page(flow: &mut Vec<Item>, page: Vec<Item>) {
    let mut column: Vec<Item> = Vec::new();
    let mut opens_page = true;
    for item in page.into_iter().flat_map(without_false_row) {
        let before = column.last().and_then(left_of_row);
        if before.zip(left_of_row(&item)).is_some_and(|(before, left)| left > before + COLUMN_STEP)
        {
            append_column(flow, std::mem::take(&mut column), opens_page);
            opens_page = false;
        }
        column.push(item);
    }
    append_column(flow, column, opens_page);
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
    match item {
        Item::Row(row) if row.is_tabular => row.cells.first().map(|cell| cell.left),
        _ => None,
    }
}

/// Within a page, only a repeated heading shows that a table went on in the next column.
fn append_column(flow: &mut Vec<Item>, column: Vec<Item>, opens_page: bool) {
    let mut rest = column.into_iter().peekable();
    let before_table =
        flow.iter().rposition(|item| !matches!(item, Item::Row(row) if row.is_tabular));
    let table = &mut flow[before_table.map_or(0, |at| at + 1)..];
    let shift = skip_repeated_heading(table, &mut rest);
    if (opens_page || shift.is_some())
        && let Some(Item::Row(row)) = table.last_mut()
    {
        let mut cut = CutRow { row, shift: shift.unwrap_or(0.0) };
        cut.take_rest(&mut rest);
    }
    if let Some(Item::Row(row)) = rest.peek_mut() {
        row.follows_heading = shift.is_some();
    }
    flow.extend(rest);
}

/// Skips the rows that repeat the heading of `table`, and says how far to the right they now stand.
fn skip_repeated_heading(table: &[Item], rest: &mut Rest) -> Option<f32> {
    let mut shift = None;
    // The last row is no heading, unless it is the only one.
    for heading in table.iter().take(table.len().saturating_sub(1).clamp(1, HEADING_ROWS)) {
        let again =
            rest.next_if(|item| matches!(item, Item::Row(_)) && words(item) == words(heading));
        let Some(again) = again else { break };
        shift = left_of_row(&again).zip(left_of_row(heading)).map(|(now, before)| now - before);
    }
    shift
}

fn words(item: &Item) -> String {
    item.letters().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The last row before a break.
struct CutRow<'a> {
    row: &'a mut Row,
    /// How far to the right the table stands after the break.
    shift: f32,
}

impl CutRow<'_> {
    /// Takes what belongs to it from the head of the next column: a row, or the lines of one cell.
    fn take_rest(&mut self, rest: &mut Rest) {
        match rest.peek() {
            Some(Item::Row(next)) => {
                if let Some(columns) = self.columns_continued_by(next)
                    && let Some(Item::Row(next)) = rest.next()
                {
                    for (at, cell) in columns.into_iter().zip(next.cells) {
                        self.row.cells[at].items.extend(cell.items);
                    }
                }
            }
            Some(Item::Line(line)) => {
                if let Some(at) = self.column_continued_by(line) {
                    self.take_lines(at, rest);
                }
            }
            _ => {}
        }
    }

    /// The cell that has room for text from `left` to `right`, and begins nearest to it.
    fn column_of(&self, left: f32, right: f32) -> Option<usize> {
        let left = left - self.shift;
        let right = right - self.shift;
        let cells = self.row.cells.iter().enumerate();
        let fitting = cells.filter(|(_, cell)| cell.room.start < left && right < cell.room.end);
        fitting.min_by_key(|(_, cell)| (cell.left - left).abs() as u32).map(|(at, _)| at)
    }

    /// The column of each cell of `next`, if a sentence goes on in one of them.
    fn columns_continued_by(&self, next: &Row) -> Option<Vec<usize>> {
        let columns = next.cells.iter().map(|cell| self.column_of(cell.left, cell.left));
        let columns: Vec<usize> = columns.collect::<Option<_>>()?;
        let is_same_row = next.tag.is_some() && next.tag == self.row.tag;
        let opens_anew = columns.first() == Some(&0)
            && first_line(&next.cells[0]).is_some_and(|line| line.first().is_uppercase());
        let goes_on = is_same_row
            || columns.iter().zip(&next.cells).any(|(&at, rest)| {
                let cell = &self.row.cells[at];
                // "Training | ten dollars" is a row of its own after "Hosting | five dollars".
                let is_next_answer = opens_anew
                    && (first_line(cell).is_some_and(|line| line.first().is_lowercase())
                        || self.room_under(cell) > 1.0);
                first_line(rest).is_some_and(|line| continues_sentence(cell, line))
                    && !self.had_room(cell)
                    && !is_next_answer
            });
        // A cell that ended well above the page break has no rest.
        let has_ended = |&at: &usize| self.room_under(&self.row.cells[at]) > ENDED_CELL;
        let is_new_row = !is_same_row && columns.iter().any(has_ended);
        (goes_on && !is_new_row && columns.is_sorted_by(|a, b| a < b)).then_some(columns)
    }

    /// Whether a cell has one line, and a neighbour shows that a second would have fitted.
    fn had_room(&self, cell: &Cell) -> bool {
        cell.items.len() == 1 && self.room_under(cell) > 1.0
    }

    /// How many ems the lowest cell of the row reaches below this one.
    fn room_under(&self, cell: &Cell) -> f32 {
        let Some(last) = cell.items.last().and_then(Item::line) else { return 0.0 };
        let feet = self.row.cells.iter().filter_map(|other| other.items.last()?.line());
        let feet = feet.filter(|foot| foot.on.page == last.on.page);
        feet.map(|foot| (foot.baseline - last.baseline) / last.size).fold(0.0, f32::max)
    }

    fn column_continued_by(&self, line: &Line) -> Option<usize> {
        let at = self.column_of(line.left, line.right)?;
        let cell = &self.row.cells[at];
        // Text after a table would begin at the margin, not under its last cell.
        let is_under_last_cell = at > 0
            && at + 1 == self.row.cells.len()
            && cell.left < line.left - self.shift + line.size;
        (is_under_last_cell || continues_sentence(cell, line)).then_some(at)
    }

    /// Takes lines as long as they stay in one column, with less than an em between them.
    fn take_lines(&mut self, at: usize, rest: &mut Rest) {
        let mut bottom: Option<f32> = None;
        while let Some(Item::Line(line)) = rest.peek() {
            let is_close = bottom.is_none_or(|bottom| line.top() - bottom < line.size);
            if !is_close || self.column_of(line.left, line.right) != Some(at) {
                break;
            }
            bottom = Some(line.bottom());
            self.row.cells[at].items.extend(rest.next());
        }
    }
}

fn first_line(cell: &Cell) -> Option<&Line> {
    cell.items.first()?.line()
}

fn continues_sentence(cell: &Cell, next: &Line) -> bool {
    let Some(Item::Line(last)) = cell.items.last() else { return false };
    // In a column whose cells begin in lower case, that is no sign of a continued sentence.
    let opens_lowercase = cell.items.len() == 1 && last.first().is_lowercase();
    !last.ends_sentence() && next.first().is_lowercase() && !opens_lowercase
}
