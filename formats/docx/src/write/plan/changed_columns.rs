//! Turns a value that went into an empty cell of its row into two edits, so that Word can track it.
//! In the text nothing has changed, so the comparison has no edit for it.

use onediff_compare::Comparison;
use onediff_model::{Change, DetailKind, Document, Node, NodeId, Pair, Side, Span};

use super::cell_ends::cell_and_row;
use super::text_layer::TextEdit;

/// The deletion and the insertion, unless one of the sorted `edits` touches the two cells.
pub(super) fn edits_for(
    comparison: &Comparison,
    host: Side,
    change: &Change,
    edits: &[TextEdit],
) -> Option<[TextEdit; 2]> {
    if change.detail_kind != Some(DetailKind::Place) {
        return None;
    }
    let Pair { old, new } =
        Pair::from_fn(|side| whole_cell(comparison.document(side), &change.spans[side]));
    let cells = Pair::new(old?, new?);
    let (own, other) = (&cells[host], &cells[host.other()]);
    if own.row.len() != other.row.len() {
        return None;
    }
    let target = only_paragraph(comparison.document(host), own.row[other.column])?;
    let reach = own.text.start.min(target.span.start)..own.text.end.max(target.span.end);
    let next = edits.partition_point(|edit| edit.spans[host].end < reach.start);
    let is_touched = edits.get(next).is_some_and(|edit| edit.spans[host].start <= reach.end);
    let edit = |own: Span, other: Span| TextEdit {
        spans: Pair::facing(host, own, other),
        pieces: Vec::new(),
    };
    (target.text.is_empty() && !is_touched).then(|| {
        [
            edit(own.text.clone(), other.text.start..other.text.start),
            edit(target.text.clone(), other.text.clone()),
        ]
    })
}

struct Cell {
    /// All the cells of its row.
    row: Vec<NodeId>,
    column: usize,
    text: Span,
}

/// The cell whose one paragraph is all in `span`.
fn whole_cell(document: &Document, span: &Span) -> Option<Cell> {
    let (cell, row) = cell_and_row(document, document.block_at(span.start)?)?;
    let paragraph = only_paragraph(document, cell)?;
    let text = paragraph.text.clone();
    let row: Vec<NodeId> = document.children(row).collect();
    let column = row.iter().position(|&own| own == cell)?;
    let is_whole = document.text()[span.clone()].trim() == document.text()[text.clone()].trim();
    (is_whole && paragraph.label.is_empty()).then_some(Cell { row, column, text })
}

fn only_paragraph(document: &Document, cell: NodeId) -> Option<&Node> {
    let [block] = document.blocks_in(document.node(cell).span.clone()) else { return None };
    Some(document.node(*block))
}
