//! Finds the cells that only number their rows. Word may count them as labels, but a page prints
//! them as words.

use onediff_model::{Document, Pair, Side, Span, is_lone_label};

use crate::draft::{Draft, Role};
use crate::tokens::Corpus;
use crate::tree::cell_of;

/// With more, it may be a year, which some languages write with a full stop.
const MOST_DIGITS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Counted,
    /// Such as `2.`, which is no value.
    Dotted,
    /// Such as `2` or `(b)`, which is known for a label only if Word counts it on the other side.
    Other,
}

/// For a draft that is such a cell on both sides, and no more.
pub(crate) fn find_row_number(corpus: &Corpus, draft: &mut Draft) {
    let [hunk] = &mut draft.hunks[..] else { return };
    let numbers = Pair::from_fn(|side| number(corpus.document(side), &draft.spans[side]));
    let are_numbers = Side::all(|side| numbers[side] == Some(Number::Dotted))
        || Side::any(|side| {
            numbers[side] == Some(Number::Counted) && numbers[side.other()].is_some()
        });
    if are_numbers && hunk.is_reported() {
        hunk.tokens = draft.tokens.clone();
        hunk.role = Role::RowNumber;
    }
}

/// What the first cell of a row holds, if `span` is that cell.
fn number(document: &Document, span: &Span) -> Option<Number> {
    let [block] = *document.blocks_in(span.clone()) else { return None };
    let cell = cell_of(document, block)?;
    let node = document.node(block);
    if document.children(document.node(cell).parent?).next() != Some(cell) {
        return None;
    }
    if !node.label.is_empty() {
        return (node.label_is_generated && node.text.is_empty()).then_some(Number::Counted);
    }
    let text = &document.text()[node.text.clone()];
    let digits = text
        .strip_suffix('.')
        .filter(|own| own.len() <= MOST_DIGITS && own.bytes().all(|c| c.is_ascii_digit()));
    is_lone_label(text).then_some(if digits.is_some() { Number::Dotted } else { Number::Other })
}
