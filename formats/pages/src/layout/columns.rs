//! Gives the rows of a table their empty cells, so that each value keeps its column.

use std::ops::Range;

use super::line::Line;
use super::order::{Cell, Item, Row};

/// The most white space, in ems, between a row of a table without rules and the next.
const ROW_GAP: f32 = 2.0;
/// A line that begins within so many points of a column's text, or ends so, is aligned with it.
const FLUSH: f32 = 1.5;
/// The margins of two neighbouring cells come to fewer points than this. Word's are 5.4 each.
const CELL_MARGINS: f32 = 20.0;
/// The spaces between the rows of one table differ by fewer points than this.
const SAME_STEP: f32 = 0.5;

/// Where the text of a column stands, and how far it may reach.
#[derive(Clone)]
struct Column {
    text: Range<f32>,
    room: Range<f32>,
}

/// A row with text in one cell only was read as a line, and becomes a row again.
pub(super) fn fill(flow: Vec<Item>) -> Vec<Item> {
    let mut filled = Vec::with_capacity(flow.len());
    let mut table: Vec<Row> = Vec::new();
    let mut columns: Vec<Column> = Vec::new();
    for item in flow {
        match item {
            Item::Row(row) if row.is_tabular => {
                if row.cells.len() > columns.len() {
                    columns = columns_of(&row);
                }
                table.push(row);
            }
            Item::Line(line) if is_row(&line, &table, &columns) => {
                add_line(&mut table, line);
            }
            other => {
                filled.extend(table.drain(..).map(|row| Item::Row(padded(row, &columns))));
                columns.clear();
                filled.push(other);
            }
        }
    }
    filled.extend(table.into_iter().map(|row| Item::Row(padded(row, &columns))));
    filled
}

fn lines(cell: &Cell) -> impl Iterator<Item = &Line> {
    cell.items.iter().filter_map(Item::line)
}

fn text_of(cell: &Cell) -> Range<f32> {
    cell.left..lines(cell).map(|line| line.right).fold(cell.left, f32::max)
}

fn columns_of(row: &Row) -> Vec<Column> {
    row.cells.iter().map(|cell| Column { text: text_of(cell), room: cell.room.clone() }).collect()
}

/// Of the columns that have room for a text, the one with which it is best aligned.
fn column_of(text: &Range<f32>, columns: &[Column]) -> Option<usize> {
    let fitting = columns
        .iter()
        .enumerate()
        .filter(|(_, own)| own.room.start < text.start && text.end < own.room.end);
    // What ends just short of a column is set flush right in the one before.
    let ends_short = |own: &Column| (0.0..CELL_MARGINS).contains(&(own.text.start - text.end));
    let best = fitting.min_by(|a, b| {
        ends_short(a.1).cmp(&ends_short(b.1)).then(offset(text, a.1).total_cmp(&offset(text, b.1)))
    });
    best.map(|(at, _)| at)
}

/// How far a text is from being flush left, flush right or centred with a column.
fn offset(text: &Range<f32>, column: &Column) -> f32 {
    let (left, right) = (text.start - column.text.start, text.end - column.text.end);
    left.abs().min(right.abs()).min((left + right).abs() / 2.0)
}

fn is_row(line: &Line, table: &[Row], columns: &[Column]) -> bool {
    let Some(last) = table.last() else { return false };
    let text = line.left..line.right;
    let Some(at) = column_of(&text, columns) else { return false };
    let mut above = last.cells.iter().flat_map(lines).filter(|above| above.on == line.on);
    let is_close =
        above.any(|above| (0.0..ROW_GAP * line.size).contains(&(line.top() - above.baseline)));
    // The text after a table also begins under its first column.
    let may_be_cell = at > 0 || keeps_step(line, table);
    line.ruling.is_in_cell || is_close && may_be_cell && offset(&text, &columns[at]) < FLUSH
}

/// Whether a line without a label follows the last row as that follows the one before.
fn keeps_step(line: &Line, table: &[Row]) -> bool {
    let [.., before, last] = table else { return false };
    let foot = |row: &Row| {
        row.cells.iter().flat_map(lines).map(|own| own.baseline).fold(f32::MIN, f32::max)
    };
    let steps = (last.top - foot(before), line.top() - foot(last));
    (steps.0 - steps.1).abs() < SAME_STEP && line.label().is_none()
}

fn add_line(table: &mut Vec<Row>, line: Line) {
    if let Some(Row { cells, .. }) = table.last_mut()
        && let [only] = &mut cells[..]
        && line.ruling.is_in_cell
        && !line.ruling.is_under_rule
    {
        return only.items.push(Item::Line(line));
    }
    let top = line.top();
    let cell = Cell { room: f32::MIN..f32::MAX, left: line.left, items: vec![Item::Line(line)] };
    table.push(Row { cells: vec![cell], top, is_tabular: true, tag: None, follows_heading: false });
}

/// A row whose cells do not each fall into a column of their own stays as it is.
fn padded(row: Row, columns: &[Column]) -> Row {
    let joined = with_number_column_joined(&row, columns);
    let columns = joined.as_deref().unwrap_or(columns);
    let places: Option<Vec<usize>> =
        row.cells.iter().map(|cell| column_of(&text_of(cell), columns)).collect();
    let Some(places) = places.filter(|places| places.is_sorted_by(|a, b| a < b)) else {
        return row;
    };
    let empty =
        |own: &Column| Cell { room: own.room.clone(), left: own.text.start, items: Vec::new() };
    let mut cells: Vec<Cell> = columns.iter().map(empty).collect();
    for (at, cell) in places.into_iter().zip(row.cells) {
        cells[at] = cell;
    }
    Row { cells, ..row }
}

/// Without a rule between them, a row's number and its second cell are read as one cell with a label.
fn with_number_column_joined(row: &Row, columns: &[Column]) -> Option<Vec<Column>> {
    let [first, second, later @ ..] = columns else { return None };
    let cell = row.cells.first()?;
    let text = text_of(cell);
    lines(cell).next()?.label().filter(|_| column_of(&text, columns).is_none())?;
    let both =
        Column { text: first.text.start..second.text.end, room: first.room.start..second.room.end };
    Some([&[both], later].concat())
}
