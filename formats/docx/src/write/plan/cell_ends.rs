//! Tells whether paragraphs that are added at the border of two cells belong to the earlier one.
//! In the text, the end of one cell and the start of the next are the same place.

use onediff_model::{Document, Node, NodeId, NodeKind};

/// The last paragraph of the host's cell that is to take what `other` has from `added` on: the empty
/// one of the same column, or the one that ends at `point`.
pub(super) fn taker<'h>(
    host: &'h Document,
    point: usize,
    other: &Document,
    added: usize,
) -> Option<&'h Node> {
    let block = host.block_at(point.checked_sub(1)?)?;
    let (cell, row) = cell_and_row(host, block)?;
    let (own_cell, own_row) = cell_and_row(other, other.block_at(added)?)?;
    let follows_words =
        |node: NodeId| !other.text()[other.node(node).span.start..added].trim().is_empty();
    let column = |document: &Document, row: NodeId, cell: NodeId| {
        document.children(row).position(|own| own == cell)
    };
    if follows_words(own_row)
        && host.children(row).count() == other.children(own_row).count()
        && let Some(target) = host.children(row).nth(column(other, own_row, own_cell)?)
        && is_empty_beside(host, host.node(target), point)
    {
        return Some(host.node(host.block_at(host.node(target).span.end - 1)?));
    }
    let fills_cell = host.node(block).text.is_empty()
        && column(host, row, cell) == column(other, own_row, own_cell);
    let belongs = match host.node(row).span.end == point {
        true => follows_words(own_row),
        false => follows_words(own_cell) || fills_cell,
    };
    (host.node(cell).span.end == point && belongs).then(|| host.node(block))
}

/// Whether there are no words in a cell, nor between it and `point`.
fn is_empty_beside(document: &Document, cell: &Node, point: usize) -> bool {
    let reach = cell.span.start.min(point)..cell.span.end.max(point);
    !cell.span.is_empty() && document.text()[reach].trim().is_empty()
}

pub(super) fn cell_and_row(document: &Document, block: NodeId) -> Option<(NodeId, NodeId)> {
    let cell = document.node(block).parent?;
    let row = document.node(cell).parent?;
    (document.node(row).kind == NodeKind::Row).then_some((cell, row))
}
