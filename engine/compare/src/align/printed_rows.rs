//! Finds the rows of tables in a list of blocks.

use std::ops::Range;

use onediff_model::{Document, NodeId, NodeKind};

pub(super) struct Row {
    pub node: NodeId,
    pub table: NodeId,
    /// The positions of its blocks.
    pub blocks: Range<usize>,
}

/// The rows of the outermost tables, as far as they lie `within` these positions.
pub(super) fn rows(document: &Document, blocks: &[NodeId], within: Range<usize>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for position in within {
        let Some(node) = row_of(document, blocks[position]) else { continue };
        match (rows.last_mut(), document.node(node).parent) {
            (Some(last), _) if last.node == node => last.blocks.end = position + 1,
            (_, Some(table)) => rows.push(Row { node, table, blocks: position..position + 1 }),
            _ => {}
        }
    }
    rows
}

/// The outermost row that a block is in.
pub(super) fn row_of(document: &Document, block: NodeId) -> Option<NodeId> {
    document.ancestors(block).filter(|&node| document.node(node).kind == NodeKind::Row).last()
}
