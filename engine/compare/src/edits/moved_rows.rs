//! Finds the rows that went elsewhere, as when a table is sorted anew. Their cells are too short to
//! be known as moved one by one.

use std::collections::VecDeque;
use std::ops::Range;

use onediff_model::{NodeId, NodeKind, Pair, Side};
use rustc_hash::FxHashMap;

use crate::tokens::{Content, Corpus};

/// A row that one side lacks.
struct Row {
    node: NodeId,
    /// The positions of its blocks.
    blocks: Range<usize>,
}

/// `blocks` are those that only one side has, in order. Gives the positions of those that stand for
/// each other.
pub(super) fn moved_cells(corpus: &Corpus, blocks: Pair<&[Option<NodeId>]>) -> Vec<Pair<usize>> {
    let rows = Pair::from_fn(|side| lone_rows(corpus, side, blocks[side]));
    let content = |side: Side, node: NodeId| corpus.versions[side].content(node);
    let mut equal: FxHashMap<Content, VecDeque<&Row>> = FxHashMap::default();
    for row in &rows.old {
        equal.entry(content(Side::Old, row.node)).or_default().push_back(row);
    }
    let mut pairs = Vec::new();
    let mut rest: Pair<Vec<&Row>> = Pair::default();
    for row in &rows.new {
        match equal.get_mut(&content(Side::New, row.node)).and_then(VecDeque::pop_front) {
            Some(old) => pairs.push(Pair::new(old, row)),
            None => rest.new.push(row),
        }
    }
    rest.old = equal.into_values().flatten().collect();

    // A row that was edited too is known by its first cell, and by most of the others.
    let cell =
        |side: Side, position: usize| blocks[side][position].map(|block| content(side, block));
    let mut named: FxHashMap<Option<Content>, Pair<Vec<&Row>>> = FxHashMap::default();
    for side in Side::BOTH {
        for row in &rest[side] {
            named.entry(cell(side, row.blocks.start)).or_default()[side].push(row);
        }
    }
    for rows in named.values() {
        if let (&[old], &[new]) = (&rows.old[..], &rows.new[..]) {
            let cells = old.blocks.clone().zip(new.blocks.clone());
            let same = cells.filter(|&(old, new)| cell(Side::Old, old) == cell(Side::New, new));
            pairs.extend((2 * same.count() >= old.blocks.len()).then_some(Pair::new(old, new)));
        }
    }

    let columns = |side: Side, row: &Row| -> Vec<usize> {
        let document = corpus.document(side);
        let cells: Vec<NodeId> = document.children(row.node).collect();
        let own = blocks[side][row.blocks.clone()].iter().flatten();
        own.map(|block| cells.partition_point(|cell| cell < block)).collect()
    };
    pairs.retain(|rows| columns(Side::Old, rows.old) == columns(Side::New, rows.new));
    let cells =
        pairs.into_iter().flat_map(|rows| rows.old.blocks.clone().zip(rows.new.blocks.clone()));
    cells.map(|(old, new)| Pair::new(old, new)).collect()
}

/// Those of two cells or more, in tables that keep some other row.
fn lone_rows(corpus: &Corpus, side: Side, blocks: &[Option<NodeId>]) -> Vec<Row> {
    let version = &corpus.versions[side];
    let document = &version.document;
    let row_of = |block: &Option<NodeId>| {
        let row = document.node(document.node((*block)?).parent?).parent?;
        (document.node(row).kind == NodeKind::Row).then_some(row)
    };
    let mut rows = Vec::new();
    let mut tokens_by_table: FxHashMap<Option<NodeId>, usize> = FxHashMap::default();
    let mut start = 0;
    for own in blocks.chunk_by(|first, second| row_of(first) == row_of(second)) {
        let tokens: usize = own.iter().flatten().map(|&block| version.tokens_of(block).len()).sum();
        if let Some(node) = row_of(&own[0]) {
            *tokens_by_table.entry(document.node(node).parent).or_default() += tokens;
            if own.len() > 1 && tokens == version.tokens_of(node).len() {
                rows.push(Row { node, blocks: start..start + own.len() });
            }
        }
        start += own.len();
    }
    rows.retain(|row| {
        let table = document.node(row.node).parent;
        table.is_some_and(|own| tokens_by_table[&table] < version.tokens_of(own).len())
    });
    rows
}
