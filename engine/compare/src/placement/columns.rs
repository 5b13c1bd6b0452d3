//! Finds the cells whose words stand in another column, as `$9,000` that went from Credit to
//! Charge.
//!
//! A reader of pages may count a table's columns wrongly, so a column is known by the cells above:
//! a cell has moved if one that stood over it now stands over another column.

use onediff_model::{COLUMNS_SKIPPED, Document, NodeId, Pair, Side, Structure};

use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::Corpus;
use crate::tree::{cell_of, tables};
use crate::wording;

/// Besides the first row, so many rows above a cell may tell its column.
const ROWS_ABOVE: usize = 3;
/// A cell is followed by the first of this many tokens that both versions have.
const TOKENS_TRIED: usize = 8;

/// Where a cell stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub table: NodeId,
    pub row: NodeId,
    pub cell: NodeId,
    pub column: usize,
    /// How many columns its row fills.
    pub width: usize,
    /// Whether the file states its column, so that rows of any width can be set side by side.
    is_stated: bool,
}

pub(super) fn row_places(document: &Document, table: NodeId, row: NodeId) -> Vec<Place> {
    let skipped =
        document.attribute(row, COLUMNS_SKIPPED).and_then(|count| count.parse::<u16>().ok());
    let mut column = usize::from(skipped.unwrap_or(0));
    let spans = document.children(row).map(|cell| usize::from(document.node(cell).columns));
    let width = column + spans.sum::<usize>();
    let is_stated = document.structure() == Structure::Stated;
    let mut places = Vec::new();
    for cell in document.children(row) {
        places.push(Place { table, row, cell, column, width, is_stated });
        column += usize::from(document.node(cell).columns);
    }
    places
}

pub(super) fn shifted_cells(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let document = corpus.document(Side::Old);
    let is_printed_sheet =
        corpus.is_inferred && Side::any(|side| corpus.document(side).defined_names().is_some());
    let mut found = Vec::new();
    for table in tables(document) {
        if document.story_kind(table).is_private() {
            continue;
        }
        let mut rows: Vec<Vec<Pair<Place>>> = Vec::new();
        for row in document.children(table) {
            let places = row_places(document, table, row).into_iter();
            let mut new_row = Vec::new();
            let mut cells: Vec<_> = places
                .filter_map(|old| {
                    Some(Pair::new(old, follow(corpus, partners, old.cell, &mut new_row)?))
                })
                .collect();
            if is_printed_sheet {
                cells.retain(|cell| is_whole(corpus, cell));
            }
            for cell in &cells {
                if is_printed_sheet {
                    let has_shifted = has_shifted_in_print(cell, &cells, &rows);
                    found.extend(has_shifted.then(|| displacement(corpus, cell)).flatten());
                } else if has_shifted(cell, &rows) || has_crossed_lone_row(corpus, cell) {
                    found.extend(displacement(corpus, cell));
                } else if let Some(spilt) = spilt_words(corpus, partners, cell, &rows) {
                    found.push(spilt);
                }
            }
            rows.push(cells);
        }
    }
    found
}

/// As [`holder`], but cells that span columns tell nothing.
fn follow(
    corpus: &Corpus,
    partners: &Partners,
    cell: NodeId,
    places: &mut Vec<Place>,
) -> Option<Place> {
    let is_single = |side: Side, cell: NodeId| corpus.document(side).node(cell).columns == 1;
    holder(corpus, partners, cell, places)
        .filter(|new| is_single(Side::Old, cell) && is_single(Side::New, new.cell))
}

/// The new cell that has an old one's first words. `places` keeps the row that was found last,
/// since the next cell is most often in it too.
pub(super) fn holder(
    corpus: &Corpus,
    partners: &Partners,
    cell: NodeId,
    places: &mut Vec<Place>,
) -> Option<Place> {
    let Pair { old, new } = &corpus.versions;
    let tokens = old.tokens_of(cell);
    let (token, partner) =
        tokens.first(TOKENS_TRIED).find_map(|token| Some((token, partners.of(token)?)))?;
    let is_own = old.document.node(old.block_of(token)).parent == Some(cell);
    let new_cell = cell_of(new.document, new.block_of(partner)).filter(|_| is_own)?;

    let row = new.document.node(new_cell).parent?;
    if places.first().is_none_or(|place| place.row != row) {
        *places = row_places(new.document, new.document.node(row).parent?, row);
    }
    places.iter().copied().find(|place| place.cell == new_cell)
}

/// The words of a cell that now belong to a later one, since the border between them moved.
fn spilt_words(
    corpus: &Corpus,
    partners: &Partners,
    cell: &Pair<Place>,
    rows: &[Vec<Pair<Place>>],
) -> Option<Displacement> {
    let Pair { old, new } = &corpus.versions;
    let holder_of = |token| new.document.node(new.block_of(partners.of(token)?)).parent;
    let tokens = old.tokens_of(cell.old.cell);
    let last_holder = holder_of(tokens.end - 1).filter(|&holder| holder != cell.new.cell)?;
    // Words that run on into the next row have passed the rest of their own.
    let places = row_places(new.document, cell.new.table, cell.new.row);
    let last_row = new.document.node(last_holder).parent?;
    let runs_on = corpus.is_inferred
        && last_row > cell.new.row
        && new.document.node(last_row).parent == Some(cell.new.table);
    let holder = match runs_on {
        true => tokens.clone().filter_map(holder_of).find(|&own| own != cell.new.cell)?,
        false => last_holder,
    };
    let spilt = Pair::new(cell.old, places.into_iter().find(|place| place.cell == holder)?);
    if !has_shifted(&spilt, rows) && !has_crossed_lone_row(corpus, &spilt) {
        return None;
    }
    let mut held = tokens.filter(|&token| holder_of(token) == Some(holder));
    let (first, last) = (held.clone().next()?, held.next_back()?);
    let spans = Pair::new(
        old.span(&first.to(last + 1)),
        new.span(&partners.of(first)?.alone().cover(&partners.of(last)?.alone())),
    );
    Some(Displacement { spans, ..displacement(corpus, &spilt)? })
}

/// A printed sheet sets a figure to the right of its cell and words to the left of the next, so a
/// reader of pages may take the two for one cell.
fn is_whole(corpus: &Corpus, cell: &Pair<Place>) -> bool {
    let lengths = Pair::from_fn(|side| corpus.versions[side].tokens_of(cell[side].cell).len());
    lengths.old == lengths.new
}

/// For the same reason it may find all the headings one column to the left of their figures. So a
/// row tells nothing if only in print it ends before the cell's `own_row` does.
fn has_shifted_in_print(
    cell: &Pair<Place>,
    own_row: &[Pair<Place>],
    rows: &[Vec<Pair<Place>>],
) -> bool {
    let is_in_step = |above: &&Vec<Pair<Place>>| {
        let Some((above, own)) = above.last().zip(own_row.last()) else { return false };
        let ends_early = Pair::from_fn(|side| above[side].column < own[side].column);
        Side::all(|side| cell[side].is_stated || !ends_early[side] || ends_early[side.other()])
    };
    stands_under_other(cell, telling_rows(rows).filter(is_in_step))
}

fn telling_rows(rows: &[Vec<Pair<Place>>]) -> impl Iterator<Item = &Vec<Pair<Place>>> {
    rows.first().into_iter().chain(rows.iter().rev().take(ROWS_ABOVE))
}

fn has_shifted(cell: &Pair<Place>, rows: &[Vec<Pair<Place>>]) -> bool {
    stands_under_other(cell, telling_rows(rows))
}

/// Whether words went to another cell in a table of one row, as a signature does that goes from one
/// party's side to the other's. With no heading to tell, they must have changed places with an empty
/// cell, or the row must read as before.
fn has_crossed_lone_row(corpus: &Corpus, cell: &Pair<Place>) -> bool {
    let is_lone = |side: Side| {
        let document = corpus.document(side);
        document.defined_names().is_none() && document.children(cell[side].table).nth(1).is_none()
    };
    let has_left_gap = |side: Side| {
        let (version, own) = (&corpus.versions[side], cell[side]);
        let is_gap = |place: &Place| {
            place.column == cell[side.other()].column && version.tokens_of(place.cell).is_empty()
        };
        own.is_stated && row_places(version.document, own.table, own.row).iter().any(is_gap)
    };
    let rows = Pair::from_fn(|side| corpus.versions[side].tokens_of(cell[side].row));
    cell.old.column != cell.new.column
        && cell.old.width == cell.new.width
        && Side::all(is_lone)
        && (Side::all(has_left_gap) || corpus.are_equal(&rows))
}

fn stands_under_other<'r>(
    cell: &Pair<Place>,
    rows: impl Iterator<Item = &'r Vec<Pair<Place>>>,
) -> bool {
    let mut witnesses = rows.flatten().filter(|above| {
        above.old.column == cell.old.column
            && above.new.table == cell.new.table
            && above.new.row != cell.new.row
            && Side::all(|side| cell[side].is_stated || above[side].width == cell[side].width)
    });
    witnesses.next().is_some_and(|above| above.new.column != cell.new.column)
}

/// None if the two columns have one heading, or if one is only a column more that a reader found.
fn displacement(corpus: &Corpus, cell: &Pair<Place>) -> Option<Displacement> {
    let spans = Pair::from_fn(|side| {
        let version = &corpus.versions[side];
        version.span(&version.tokens_of(cell[side].cell))
    });
    let headings = Pair::from_fn(|side| heading(corpus, side, cell[side]));
    let is_guessed = Side::any(|side| !cell[side].is_stated);
    if is_guessed && cell.old.width != cell.new.width && Side::any(|side| headings[side].is_none())
    {
        return None;
    }
    let names = Pair::from_fn(|side| wording::column(cell[side].column, headings[side].as_deref()));
    let story = corpus.document(Side::New).story_kind(cell.new.cell);
    (names.old != names.new).then(|| Displacement {
        spans,
        story,
        detail: wording::other_column(&names),
    })
}

/// The words at the head of a cell's column.
fn heading(corpus: &Corpus, side: Side, place: Place) -> Option<String> {
    let version = &corpus.versions[side];
    let first_row = version.document.children(place.table).next()?;
    let places = row_places(version.document, place.table, first_row);
    let head = places.iter().find(|head| head.column == place.column && head.row != place.row)?;
    let tokens = version.tokens_of(head.cell);
    (!tokens.is_empty()).then(|| version.document.quote(version.span(&tokens)))
}
