//! Finds the cells that only number their rows, whether Word counts them or somebody typed them.

use onediff_language::WordList;
use onediff_model::{Document, NodeId, Pair, Side, Span};
use rustc_hash::FxHashMap;

use crate::draft::{Draft, Role};
use crate::tokens::Corpus;
use crate::tree::{cell_of, row_number};

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Counted,
    /// Such as `2.` or `(b)`, which is no value.
    Marked,
    /// Such as `2` or `1.3`, which may be a quantity or a year of the term. It is in this table.
    Figure(NodeId),
}

/// Gives their role to the drafts that are such a cell on both sides, and no more.
pub(crate) fn find_row_numbers(corpus: &Corpus, drafts: &mut [Draft]) {
    // Formulas may reckon with any cell of a workbook.
    if Side::any(|side| corpus.document(side).defined_names().is_some()) {
        return;
    }
    let mut judged = FxHashMap::default();
    for draft in drafts {
        let [hunk] = &mut draft.hunks[..] else { continue };
        let numbers = Pair::from_fn(|side| number(corpus.document(side), &draft.spans[side]));
        let (Some(old), Some(new)) = (numbers.old, numbers.new) else { continue };
        let mut is_number = |side: Side, number: Number| match number {
            Number::Counted | Number::Marked => true,
            Number::Figure(table) => *judged
                .entry((side, table))
                .or_insert_with(|| counts_rows(corpus.document(side), table)),
        };
        let are_numbers = [old, new].contains(&Number::Counted)
            || is_number(Side::Old, old) && is_number(Side::New, new);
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
    let node = document.node(block);
    let text = document.text()[node.text.clone()].trim();
    // In accounts, `(2)` is less than nothing.
    let is_marked = text.ends_with('.') || text.ends_with(')') && figures(text).is_none();
    Some(match text {
        "" => Number::Counted,
        _ if is_marked => Number::Marked,
        _ => Number::Figure(document.node(row).parent?),
    })
}

/// `4.2` has the figures 4 and 2.
fn figures(label: &str) -> Option<Vec<u32>> {
    label.trim_matches(['(', ')', '.']).split('.').map(|part| part.parse().ok()).collect()
}

/// Whether the first column counts up by one, under no heading or one such as `No.`.
fn counts_rows(document: &Document, table: NodeId) -> bool {
    let text = |node: NodeId| document.text()[document.node(node).span.clone()].trim();
    let mut rows = document.children(table);
    // A row of one cell is a title.
    let heading = (rows.find(|&row| document.children(row).nth(1).is_some()))
        .filter(|&row| row_number(document, row).is_none())
        .and_then(|row| document.children(row).next());
    let numbers = document.children(table).filter_map(|row| row_number(document, row));
    let counts: Vec<Vec<u32>> = numbers.filter_map(|block| figures(text(block))).collect();
    heading.is_none_or(|cell| is_number_heading(text(cell)))
        && counts.len() > 1
        && counts.array_windows().all(|[before, after]| follows(before, after))
}

fn is_number_heading(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let words = heading.split(|c: char| c.is_whitespace() || ".:-/".contains(c));
    words
        .filter(|word| !word.is_empty())
        .all(|word| WordList::RowNumber.contains(word) || WordList::LabelWord.contains(word))
}

/// After 4.2 come 4.3, 4.2.1, 5 and 5.1.
fn follows(before: &[u32], after: &[u32]) -> bool {
    let shared = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let Some((&first, rest)) = after[shared..].split_first() else { return false };
    first.checked_sub(1) == Some(before.get(shared).copied().unwrap_or(0))
        && rest.iter().all(|&figure| figure <= 1)
}
