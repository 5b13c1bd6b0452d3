//! Finds the cells that only number their rows, whether Word counts them or somebody typed them.

use std::cell::LazyCell;

use onediff_model::{Document, NodeId, Pair, Side, Span};

use crate::draft::{Draft, Role};
use crate::row_counts::first_numbers;
use crate::tokens::Corpus;
use crate::tree::{cell_of, row_number};

#[derive(Clone, Copy)]
enum Number {
    Counted,
    /// In this table. It may as well be a quantity, a day or a grade.
    Typed(NodeId),
}

/// Gives their role to the drafts that are such a cell on both sides, and no more.
pub(crate) fn find_row_numbers(corpus: &Corpus, drafts: &mut [Draft]) {
    // Formulas may reckon with any cell of a workbook.
    if Side::any(|side| corpus.document(side).defined_names().is_some()) {
        return;
    }
    let firsts = LazyCell::new(|| corpus.documents().map(first_numbers));
    for draft in drafts {
        let [hunk] = &mut draft.hunks[..] else { continue };
        let numbers = Pair::from_fn(|side| number(corpus.document(side), &draft.spans[side]));
        let are_numbers = match (numbers.old, numbers.new) {
            // Between two counts from the same start, only other rows can change a row's number.
            (Some(Number::Typed(old)), Some(Number::Typed(new))) => {
                firsts.old.get(&old).is_some_and(|first| Some(first) == firsts.new.get(&new))
            }
            (old, new) => old.and(new).is_some(),
        };
        if are_numbers && hunk.is_reported() {
            hunk.tokens = draft.tokens.clone();
            hunk.role = Role::RowNumber;
        }
    }
}

/// What the first cell of a row holds, if `span` is that cell.
fn number(document: &Document, span: &Span) -> Option<Number> {
    let [block] = *document.blocks_in(span.clone()) else { return None };
    let row = document.node(cell_of(document, block)?).parent?;
    row_number(document, row).filter(|&own| own == block)?;
    Some(match document.node(block).label_is_generated {
        true => Number::Counted,
        false => Number::Typed(document.node(row).parent?),
    })
}
