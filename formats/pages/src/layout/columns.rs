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
    let mut rest = flow.into_iter().peekable();
    while let Some(item) = rest.next() {
        let next = rest.peek().and_then(Item::table_row);
        match item {
            Item::Row(row) if row.is_tabular => {
                let own = columns_of(&row);
                if own.len() > columns.len() {
                    columns = own;
                } else if row.borders.is_empty() {
                    widen(&mut columns, &row);
                }
                table.push(row);
            }
            Item::Line(line)
                if is_row(&line, &table, &columns)
                    || next.is_some_and(|next| is_section(&line, &table, next, &columns)) =>
            {
                add_line(&mut table, line);
            }
            other => {
                add_padded(&mut table, &columns, &mut filled);
                columns.clear();
                filled.push(other);
            }
        }
    }
    add_padded(&mut table, &columns, &mut filled);
    filled
}

/// With mirrored margins a table stands elsewhere on each page, so a page's own full row comes first.
fn add_padded(table: &mut Vec<Row>, columns: &[Column], filled: &mut Vec<Item>) {
    let sheet = |row: &Row| row.cells.iter().flat_map(lines).next().map(|line| line.on);
    let pages = table.chunk_by(|row, next| sheet(row) == sheet(next)).map(|rows| {
        (rows.len(), rows.iter().map(columns_of).find(|own| own.len() == columns.len()))
    });
    let pages = Vec::from_iter(pages);
    let mut rows = table.drain(..);
    for (count, own) in pages {
        let columns = own.as_deref().unwrap_or(columns);
        filled.extend(rows.by_ref().take(count).map(|row| Item::Row(padded(row, columns))));
    }
}

fn lines(cell: &Cell) -> impl Iterator<Item = &Line> {
    cell.items.iter().filter_map(Item::line)
}

fn text_of(cell: &Cell) -> Range<f32> {
    cell.left..lines(cell).map(|line| line.right).fold(cell.left, f32::max)
}

fn columns_of(row: &Row) -> Vec<Column> {
    let of_cell = |cell: &Cell| Column { text: text_of(cell), room: cell.room.clone() };
    ruled_columns(row).unwrap_or_else(|| row.cells.iter().map(of_cell).collect())
}

/// The columns between the rules of a row that has empty cells.
fn ruled_columns(row: &Row) -> Option<Vec<Column>> {
    let between = row.borders.windows(2).map(|pair| pair[0]..pair[1]);
    let mut columns: Vec<Column> =
        between.map(|room| Column { text: room.clone(), room }).collect();
    let mut free = 0;
    for text in row.cells.iter().map(text_of) {
        let at = column_of(&text, &columns).filter(|&at| at >= free)?;
        columns[at].text = text;
        free = at + 1;
    }
    // A figure may run over the rule of a narrow cell.
    columns.iter_mut().for_each(|own| own.room = own.room.start - FLUSH..own.room.end + FLUSH);
    (columns.len() > row.cells.len()).then_some(columns)
}

/// Adds a column at either end, if a row has a cell beyond the one that is aligned with the outermost
/// column. Under a blank corner, no row may have all its cells.
fn widen(columns: &mut Vec<Column>, row: &Row) {
    let is_aligned = |cell: &Cell, column: &Column| offset(&text_of(cell), column) < FLUSH;
    if let ([outer, inner, ..], [first, ..]) = (&row.cells[..], &mut columns[..])
        && is_aligned(inner, first)
        && text_of(outer).end + CELL_MARGINS < first.text.start
    {
        first.room.start = text_of(outer).end;
        let added = Column { text: text_of(outer), room: f32::MIN..first.text.start };
        columns.insert(0, added);
    }
    if let ([.., inner, outer], [.., last]) = (&row.cells[..], &mut columns[..])
        && is_aligned(inner, last)
        && last.text.end + CELL_MARGINS < outer.left
    {
        last.room.end = outer.left;
        let added = Column { text: text_of(outer), room: last.text.end..f32::MAX };
        columns.push(added);
    }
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

/// Whether a line between two rows is a row that spans the table, such as `Core services`. The
/// caption of another table has more space on one side, and mostly the same heading under it.
fn is_section(line: &Line, table: &[Row], next: &Row, columns: &[Column]) -> bool {
    let Some(last) = table.last() else { return false };
    let is_beside = |row: &Row| row.cells.iter().flat_map(lines).any(|own| own.on == line.on);
    let steps = [line.top() - foot(last), next.top - line.baseline];
    let are_near = steps.iter().all(|step| (0.0..ROW_GAP * line.size).contains(step));
    if !is_beside(last) || !is_beside(next) || !are_near {
        return false;
    }
    let is_aligned = |cell: &Cell| columns.iter().any(|own| offset(&text_of(cell), own) < FLUSH);
    let opening = |row: &Row| row.cells.iter().flat_map(lines).next().map(Line::text);
    line.ruling.is_boxed && line.ruling.is_under_rule
        || (steps[0] - steps[1]).abs() < SAME_STEP
            && line.label().is_none()
            && !line.ends_sentence()
            && columns.len() > 2
            && next.cells.iter().all(is_aligned)
            && opening(next) != opening(&table[0])
}

/// The baseline of its last line.
fn foot(row: &Row) -> f32 {
    row.cells.iter().flat_map(lines).map(|own| own.baseline).fold(f32::MIN, f32::max)
}

/// Whether a line without a label follows the last row as that follows the one before.
fn keeps_step(line: &Line, table: &[Row]) -> bool {
    let [.., before, last] = table else { return false };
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
    table.push(Row {
        cells: vec![cell],
        top,
        is_tabular: true,
        tag: None,
        follows_heading: false,
        borders: Vec::new(),
    });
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
