//! The questions about a document's tree that several stages ask.

use onediff_model::{Document, NodeId, NodeKind, is_lone_label};

/// The blocks of the body, in order.
pub(crate) fn body_blocks(document: &Document) -> &[NodeId] {
    document.blocks_in(document.node(NodeId::BODY).span.clone())
}

/// The tables of all stories, in order.
pub(crate) fn tables(document: &Document) -> impl Iterator<Item = NodeId> + '_ {
    let ids = (0..document.nodes().len()).map(NodeId::at);
    ids.filter(|&id| document.node(id).kind == NodeKind::Table)
}

/// The innermost table that a block is in.
pub(crate) fn table_of(document: &Document, block: NodeId) -> Option<NodeId> {
    document.ancestors(block).find(|&node| document.node(node).kind == NodeKind::Table)
}

/// The cell whose child a block is.
pub(crate) fn cell_of(document: &Document, block: NodeId) -> Option<NodeId> {
    document.node(block).parent.filter(|&parent| document.node(parent).kind == NodeKind::Cell)
}

/// The one block of a row's first cell, if that is no more than a label such as `2` or `(b)`.
pub(crate) fn row_number(document: &Document, row: NodeId) -> Option<NodeId> {
    let cell = document.children(row).next()?;
    let [block] = *document.blocks_in(document.node(cell).span.clone()) else { return None };
    let node = document.node(block);
    let text = document.text()[node.text.clone()].trim();
    let is_number = match node.label.is_empty() {
        true => is_lone_label(text),
        false => node.label_is_generated && text.is_empty(),
    };
    is_number.then_some(block)
}

pub(crate) fn is_in_cell(document: &Document, block: NodeId) -> bool {
    cell_of(document, block).is_some()
}

/// The kind of story that `offset` is in.
pub(crate) fn story_kind_at(document: &Document, offset: usize) -> Option<NodeKind> {
    Some(document.story_kind(document.block_at(offset)?))
}
