//! Joins the pages into one flow, and its lines into paragraphs and tables.

use onediff_language::needs_no_space;

use super::line::Line;
use super::order::{Cell, Item, Row};
use crate::page::{Glyph, Picture};

/// A row that starts this many points further right than the one before may open another column of the page.
const COLUMN_STEP: f32 = 90.0;

/// What a story or a cell holds.
#[derive(Debug)]
pub(super) enum Block {
    Paragraph(Vec<Line>),
    Picture(u32, Picture),
    /// Rows of cells of blocks.
    Table(Vec<Vec<Vec<Block>>>),
}

/// Adds a page to the flow. A repeated heading row is dropped, and a row that the break of a page or column cut is
/// mended.
pub(super) fn append_page(flow: &mut Vec<Item>, page: Vec<Item>) {
    let mut columns: Vec<Vec<Item>> = vec![Vec::new()];
    for item in page.into_iter().flat_map(without_false_row) {
        let before = columns.last().and_then(|column| left_of_row(column.last()?));
        if before.zip(left_of_row(&item)).is_some_and(|(before, left)| left > before + COLUMN_STEP)
        {
            columns.push(Vec::new());
        }
        columns.last_mut().expect("there is a first column").push(item);
    }
    columns
        .into_iter()
        .enumerate()
        .for_each(|(index, column)| append_column(flow, column, index == 0));
}

/// A table that runs from the foot of one column to the head of the next makes the columns look like its cells.
fn without_false_row(item: Item) -> Vec<Item> {
    let is_row = |item: Option<&Item>| item.and_then(left_of_row).is_some();
    match item {
        Item::Row(row) if matches!(&row.cells[..], [a, b] if is_row(a.items.last()) && is_row(b.items.first())) => {
            row.cells.into_iter().flat_map(|column| column.items).collect()
        }
        item => vec![item],
    }
}

fn left_of_row(item: &Item) -> Option<f32> {
    if let Item::Row(row) = item {
        row.cells.first().filter(|_| row.is_tabular).map(|cell| cell.left)
    } else {
        None
    }
}

/// Within a page, only a repeated heading shows that a table went on in the next column.
fn append_column(flow: &mut Vec<Item>, page: Vec<Item>, opens_page: bool) {
    let mut page = page.into_iter().peekable();
    let table_start = flow
        .iter()
        .rposition(|item| !matches!(item, Item::Row(row) if row.is_tabular))
        .map_or(0, |at| at + 1);
    let words = |item: &Item| letters(item).replace(|c: char| !c.is_alphanumeric(), "");
    // How far to the right the table now stands.
    let mut shift = None;
    // The last row is no heading, unless it is the only one.
    let table = &flow[table_start..];
    for heading in table.iter().take(table.len().saturating_sub(1).clamp(1, 3)) {
        let Some(again) =
            page.next_if(|item| matches!(item, Item::Row(_)) && words(item) == words(heading))
        else {
            break;
        };
        shift = left_of_row(&again).zip(left_of_row(heading)).map(|(now, before)| now - before);
    }
    let (is_break, shift) = (opens_page || shift.is_some(), shift.unwrap_or(0.0));
    if let Some(Item::Row(cut)) = flow[table_start..].last_mut().filter(|_| is_break) {
        let column_of = |cut: &Row, left: f32, right: f32| {
            let (left, right) = (left - shift, right - shift);
            let fits = |cell: &Cell| cell.room.start < left && right < cell.room.end;
            (0..cut.cells.len())
                .filter(|&at| fits(&cut.cells[at]))
                .min_by_key(|&at| (cut.cells[at].left - left).abs() as u32)
        };
        let continues = |cell: &Cell, next: Option<&Item>| match (cell.items.last(), next) {
            (Some(Item::Line(last)), Some(Item::Line(next))) => {
                !last.ends_sentence() && next.first().is_lowercase() && !cell_opens_lowercase(cell)
            }
            _ => false,
        };
        match page.peek() {
            Some(Item::Row(rest)) => {
                let columns: Option<Vec<usize>> =
                    rest.cells.iter().map(|cell| column_of(cut, cell.left, cell.left)).collect();
                if let Some(columns) = columns.filter(|columns| columns.is_sorted_by(|a, b| a < b))
                    && columns
                        .iter()
                        .zip(&rest.cells)
                        .any(|(&at, cell)| continues(&cut.cells[at], cell.items.first()))
                    && let Some(Item::Row(rest)) = page.next()
                {
                    columns
                        .into_iter()
                        .zip(rest.cells)
                        .for_each(|(at, cell)| cut.cells[at].items.extend(cell.items));
                }
            }
            Some(first @ Item::Line(line)) => {
                let column = column_of(cut, line.left, line.right).filter(|&at| {
                    at > 0 && cut.cells[at].left < line.left - shift + line.size
                        || continues(&cut.cells[at], Some(first))
                });
                if let Some(at) = column.filter(|&at| {
                    at + 1 == cut.cells.len() || continues(&cut.cells[at], Some(first))
                }) {
                    let mut last: Option<f32> = None;
                    while let Some(item) = page.next_if(|item| match item {
                        Item::Line(line) => {
                            column_of(cut, line.left, line.right) == Some(at)
                                && last
                                    .replace(line.bottom())
                                    .is_none_or(|last| line.top() - last < line.size)
                        }
                        _ => false,
                    }) {
                        cut.cells[at].items.push(item);
                    }
                }
            }
            _ => {}
        }
    }
    flow.extend(page);
}

/// In a column whose cells begin in lower case, that is no sign of a continued sentence.
fn cell_opens_lowercase(cell: &Cell) -> bool {
    matches!(cell.items.first(), Some(Item::Line(line)) if line.first().is_lowercase() && cell.items.len() == 1)
}

/// An item's text without white space, with page numbers left out and pictures by their digests.
pub(super) fn letters(item: &Item) -> String {
    match item {
        Item::Line(line) => {
            let kept = line
                .glyphs
                .iter()
                .filter(|glyph| !glyph.character.is_whitespace() && !glyph.has(Glyph::PAGE_NUMBER));
            kept.map(|glyph| glyph.character).collect()
        }
        Item::Picture(_, picture) => picture.object.digest.to_string(),
        Item::Row(row) => row.cells.iter().flat_map(|cell| &cell.items).map(letters).collect(),
    }
}

/// The usual distance between the lines of a paragraph, in ems.
pub(super) fn usual_leading(flow: &[Item]) -> f32 {
    let leading = |pair: &[Item]| match pair {
        [Item::Line(a), Item::Line(b)]
            if a.on == b.on && !a.ends_sentence() && a.room < 8.0 * a.size =>
        {
            Some((b.baseline - a.baseline) / a.size)
        }
        _ => None,
    };
    let mut all: Vec<f32> = flow
        .windows(2)
        .filter_map(leading)
        .filter(|leading| (0.8..3.2).contains(leading))
        .collect();
    all.sort_by(f32::total_cmp);
    all.get(all.len() / 2).copied().filter(|_| all.len() >= 3).unwrap_or(1.25)
}

pub(super) fn blocks(items: Vec<Item>, leading: f32) -> Vec<Block> {
    let mut blocks = Vec::new();
    add_blocks(items, leading, &mut blocks);
    blocks
}

fn add_blocks(items: Vec<Item>, leading: f32, all: &mut Vec<Block>) {
    for item in items {
        match (item, all.last_mut()) {
            (Item::Line(line), Some(Block::Paragraph(lines)))
                if continues(lines, &line, leading) =>
            {
                lines.push(line)
            }
            (Item::Line(line), _) => all.push(Block::Paragraph(vec![line])),
            (Item::Picture(page, picture), _) => all.push(Block::Picture(page, picture)),
            (Item::Row(row), _) if !row.is_tabular => {
                row.cells.into_iter().for_each(|column| add_blocks(column.items, leading, all))
            }
            (Item::Row(row), last) => {
                let cells = row.cells.into_iter().map(|cell| blocks(cell.items, leading)).collect();
                match last {
                    Some(Block::Table(rows)) => rows.push(cells),
                    _ => all.push(Block::Table(vec![cells])),
                }
            }
        }
    }
}

/// Whether a line opens with a label, and if so whether more than a space sets the label off.
fn label(line: &Line) -> Option<bool> {
    let length = line.label()?;
    Some(line.glyphs.get(length).is_some_and(|gap| {
        gap.right - gap.left > 0.55 * line.size
            || !line.first().is_alphanumeric() && length == 1 && !"-–—*".contains(line.first())
    }))
}

/// Whether `next` is another line of the paragraph so far.
fn continues(paragraph: &[Line], next: &Line, usual_leading: f32) -> bool {
    let [earlier @ .., last] = paragraph else { return false };
    let size = last.size.max(next.size);
    let is_below = last.on == next.on && next.baseline > last.baseline;
    let leading = match earlier
        .last()
        .filter(|before| before.on == last.on && before.baseline < last.baseline)
    {
        Some(before) => (last.baseline - before.baseline) / size,
        None => usual_leading.max(1.2),
    };
    let is_apart = is_below && (next.baseline - last.baseline) / size > leading + 0.22;
    // Scripts without capitals give no sign of a new sentence, but their lines are filled to the edge.
    let is_caseless = next.first().is_alphabetic()
        && !next.first().is_uppercase()
        && last.room < 2.5 * size
        && last.right - last.left > 12.0 * size;
    let is_mid_sentence = !last.ends_sentence()
        && (next.first().is_lowercase()
            || is_caseless && (last.size - next.size).abs() < 0.12 * size);
    let word = next.glyphs.iter().take_while(|glyph| !glyph.character.is_whitespace());
    let word = if needs_no_space(next.first()) {
        2.0 * size
    } else {
        word.map(|glyph| glyph.right - glyph.left).sum()
    };
    let is_justified = |other: &Line| {
        (other.right - last.right).abs() < 0.3 && last.right - last.left > 12.0 * size
    };
    let is_full =
        last.room < word + size || is_justified(next) || earlier.last().is_some_and(is_justified);

    if last.glyphs[last.glyphs.len() - 1].has(Glyph::PAGE_NUMBER)
        || (last.size - next.size).abs() > 0.12 * size && !is_mid_sentence
    {
        return false;
    }
    if let Some(is_set_off) = label(next) {
        let ends_item = last.ends_sentence()
            || [" and", " or"]
                .iter()
                .any(|word| last.text().strip_suffix(word).is_some_and(|rest| rest.ends_with(';')));
        let is_justified_gap = || {
            next.glyphs
                .iter()
                .filter(|glyph| glyph.character == ' ' && glyph.right - glyph.left > 0.5 * size)
                .count()
                > 2
        };
        if is_set_off && !is_justified_gap()
            || is_apart
            || !is_full
            || ends_item
                && (label(&paragraph[0]).is_some()
                    && next.left < last.left + 1.0
                    && (next.left - paragraph[0].left).abs() < 1.0
                    && (earlier.is_empty() || next.left < last.left - 1.0)
                    || !is_below)
        {
            return false;
        }
    }
    if is_mid_sentence {
        return !is_apart || is_full && next.baseline - last.baseline < 2.6 * size;
    }
    let is_bold = |line: &Line| {
        line.glyphs.iter().all(|glyph| glyph.has(Glyph::BOLD) || glyph.character.is_whitespace())
    };
    let is_indented = is_below
        && !earlier.is_empty()
        && !last.is_right_to_left
        && (next.left - last.left).abs() > 0.8 * size;
    let ends_heading =
        earlier.is_empty() && is_bold(last) && !next.glyphs[0].has(Glyph::BOLD) && last.room > size;
    is_full
        && !is_apart
        && !ends_heading
        && !(last.ends_sentence() && (is_indented || !is_below && last.room > 2.0 * size))
}
