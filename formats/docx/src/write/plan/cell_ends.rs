//! Tells whether paragraphs that are added at the border of two cells belong to the earlier one.
//! In the text, the end of one cell and the start of the next are the same place.

use onediff_model::{Document, Node, NodeId, NodeKind};

/// The last paragraph of the host's cell that ends at `point`, if it is to take what `other` has
/// from `added` on.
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
    let fills_cell = host.node(block).text.is_empty()
        && column(host, row, cell) == column(other, own_row, own_cell);
    let belongs = match host.node(row).span.end == point {
        true => follows_words(own_row),
        false => follows_words(own_cell) || fills_cell,
    };
    (host.node(cell).span.end == point && belongs).then(|| host.node(block))
}

fn cell_and_row(document: &Document, block: NodeId) -> Option<(NodeId, NodeId)> {
    let cell = document.node(block).parent?;
    let row = document.node(cell).parent?;
    (document.node(row).kind == NodeKind::Row).then_some((cell, row))
}
