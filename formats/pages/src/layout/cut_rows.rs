//! Mends the row of a table that the break of a page or column cut in two.

use std::collections::VecDeque;

use super::line::Line;
use super::order::{Cell, Item, Row};

/// A cell with more ems of room than this has ended. Less may be left to keep a paragraph whole.
const ENDED_CELL: f32 = 4.0;
/// So many rows on each side of a break show what the rows of a table look like.
const NEAR_ROWS: usize = 12;
/// The lines of one cell begin within this many points of each other.
const FLUSH: f32 = 1.0;

/// Moves the rest of the last row of `flow` into it, from the head of the next column.
pub(super) fn mend(flow: &mut [Item], rest: &mut VecDeque<Item>, shift: f32) {
    let [before @ .., Item::Row(row)] = flow else { return };
    if !row.is_tabular {
        return;
    }
    let mut cut = CutRow { row, shift, may_go_on: Vec::new() };
    cut.may_go_on = cut.columns_that_wrap(before, rest);
    cut.take_rest(rest);
}

/// The last row before a break.
struct CutRow<'a> {
    row: &'a mut Row,
    /// How far to the right the table stands after the break.
    shift: f32,
    /// For each column, whether text with nothing in the first column beside it is this row's.
    may_go_on: Vec<bool>,
}

impl CutRow<'_> {
    /// Where the rows around have a name in their first cell, what has none is no row. But a total
    /// may have none either, so only columns whose cells run over several lines count.
    fn columns_that_wrap(&self, before: &[Item], rest: &VecDeque<Item>) -> Vec<bool> {
        let above = before.iter().rev().map_while(Item::table_row).take(NEAR_ROWS);
        let below =
            rest.iter().skip_while(|item| item.line().is_some_and(|line| line.ruling.is_in_cell));
        let below = below.skip(usize::from(rest.front().and_then(Item::table_row).is_some()));
        let below = below.map_while(Item::table_row).take(NEAR_ROWS);
        let near = above.map(|row| (row, self.shift)).chain(below.map(|row| (row, 0.0)));

        let mut wraps: Vec<bool> = self.row.cells.iter().map(|cell| cell.items.len() > 1).collect();
        for (row, shift) in near {
            for (index, cell) in row.cells.iter().enumerate() {
                match self.column_of(cell.left + shift, cell.left + shift) {
                    Some(at) if index == 0 && at > 0 => return vec![false; wraps.len()],
                    Some(at) => wraps[at] |= cell.items.len() > 1,
                    None => {}
                }
            }
        }
        wraps[0] = false;
        wraps
    }

    /// Takes what belongs to it from the head of the next column: a row, or the lines of one cell.
    fn take_rest(&mut self, rest: &mut VecDeque<Item>) {
        match rest.front() {
            Some(Item::Row(next)) => {
                if let Some(columns) = self.columns_continued_by(next)
                    && let Some(Item::Row(next)) = rest.pop_front()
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

    /// The column of each cell of `next`, if it is the rest of this row.
    fn columns_continued_by(&self, next: &Row) -> Option<Vec<usize>> {
        let columns = next.cells.iter().map(|cell| self.column_of(cell.left, cell.left));
        let columns: Vec<usize> = columns.collect::<Option<_>>()?;
        let is_same_row = next.tag.is_some() && next.tag == self.row.tag;
        let opens_anew = columns.first() == Some(&0)
            && first_line(&next.cells[0]).is_some_and(|line| line.first().is_uppercase());
        let goes_on = is_same_row
            || columns.iter().all(|&at| self.may_go_on[at])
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
        let is_new_row = !is_same_row && columns.iter().any(|&at| self.has_ended(at));
        (goes_on && !is_new_row && columns.is_sorted_by(|a, b| a < b)).then_some(columns)
    }

    /// A cell that ended well above the page break has no rest.
    fn has_ended(&self, column: usize) -> bool {
        self.room_under(&self.row.cells[column]) > ENDED_CELL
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
        let is_flush = (line.left - self.shift - cell.left).abs() < FLUSH;
        let is_nameless =
            self.may_go_on[at] && (line.ruling.is_in_cell || is_flush) && !self.has_ended(at);
        (is_under_last_cell || is_nameless || continues_sentence(cell, line)).then_some(at)
    }

    /// Takes lines as long as they stay in one column: up to the rule under their cell, or without
    /// rules, while less than an em is between them.
    fn take_lines(&mut self, at: usize, rest: &mut VecDeque<Item>) {
        let mut bottom: Option<f32> = None;
        while let Some(Item::Line(line)) = rest.front() {
            let is_close = bottom.is_none_or(|bottom| match line.ruling.is_in_cell {
                true => !line.ruling.is_under_rule,
                false => line.top() - bottom < line.size,
            });
            if !is_close || self.column_of(line.left, line.right) != Some(at) {
                break;
            }
            bottom = Some(line.bottom());
            self.row.cells[at].items.extend(rest.pop_front());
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
