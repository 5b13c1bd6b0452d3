//! Finds the cells that went into the row above or below without passing any words, as a price does
//! between two empty cells. In one stream of words, nothing has changed.

use onediff_model::{Pair, Side};

use super::columns::{Place, holder, row_places};
use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::Corpus;
use crate::tree::tables;
use crate::wording;

pub(super) fn shifted_cells(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let document = corpus.document(Side::Old);
    let mut found = Vec::new();
    for table in tables(document).filter(|_| corpus.is_inferred && !corpus.has_scan()) {
        if document.story_kind(table).is_private() {
            continue;
        }
        let mut above = Vec::new();
        for row in document.children(table) {
            let mut new_row = Vec::new();
            let followed = row_places(document, table, row).into_iter().filter_map(|old| {
                Some(Pair::new(old, holder(corpus, partners, old.cell, &mut new_row)?))
            });
            let cells: Vec<_> = followed.collect();
            found.extend(crossing(corpus, &above, &cells));
            above = cells;
        }
    }
    found
}

/// A reader of pages may cut a row in two or take two for one. But it does not take the end of one
/// row for the start of the next.
fn crossing(corpus: &Corpus, upper: &[Pair<Place>], lower: &[Pair<Place>]) -> Option<Displacement> {
    let joined = upper.last()?.new.row;
    if lower.first()?.new.row != joined {
        return None;
    }
    let cells = || upper.iter().chain(lower);
    let is_same_grid = cells().all(|cell| {
        cell.old.column == cell.new.column
            && cell.old.width == cell.new.width
            && cell.new.table == upper[0].new.table
    });
    // Those that passed other cells are moves.
    if !is_same_grid || !cells().is_sorted_by_key(|cell| cell.new.cell) {
        return None;
    }
    let went_down = upper[0].new.row != joined;
    let split = if went_down { upper } else { lower };
    let crossed: Vec<_> = split.iter().filter(|cell| cell.new.row == joined).collect();
    let (first, last) = (crossed.first()?, crossed.last()?);
    let spans = Pair::from_fn(|side| {
        let version = &corpus.versions[side];
        version
            .span(&version.tokens_of(first[side].cell).cover(&version.tokens_of(last[side].cell)))
    });
    (crossed.len() < split.len()).then(|| Displacement {
        spans,
        story: corpus.document(Side::New).story_kind(first.new.cell),
        detail: wording::other_row(went_down),
    })
}
