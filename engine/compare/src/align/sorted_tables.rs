//! Aligns a printed table row by row where its rows are in another order.
//!
//! As one stream of words, each row would be an edit of the one that had its place, with prices that
//! seem to rise and fall.

use std::collections::BTreeMap;

use onediff_model::{NodeId, Pair, Side};
use rustc_hash::FxHashMap;

use super::printed_rows::{Row, rows};
use super::rows::part_from_strangers;
use super::sequence::{Match, Sequences};
use crate::tokens::{Corpus, Key};

/// The part of two tables that was sorted anew. All ranges are positions of blocks.
pub(super) struct SortedTable {
    pub blocks: Match,
    /// They cover it. Each is a pair of rows, or rows that only one side has there.
    pub streams: Vec<Match>,
}

/// In the order of both sides.
pub(super) fn sorted_tables(corpus: &Corpus, blocks: Pair<&[NodeId]>) -> Vec<SortedTable> {
    let rows =
        Pair::from_fn(|side| rows(corpus.document(side), blocks[side], 0..blocks[side].len()));
    let mut found: Vec<SortedTable> = Vec::new();
    for twins in twins_by_tables(corpus, &rows).into_values() {
        if twins.is_sorted_by_key(|twin| twin.new) {
            continue;
        }
        let table = align(
            corpus,
            Pair::from_fn(|side| {
                let positions = twins.iter().map(|twin| twin[side]);
                let (first, last) = (positions.clone().min(), positions.max());
                &rows[side][first.unwrap_or(0)..=last.unwrap_or(0)]
            }),
        );
        if found.last().is_none_or(|last| precedes(&last.blocks, &table.blocks)) {
            found.push(table);
        }
    }
    found
}

pub(super) fn precedes(first: &Match, second: &Match) -> bool {
    Side::all(|side| first[side].end <= second[side].start)
}

/// The positions of the rows that each side has once, in their old order.
fn twins_by_tables(
    corpus: &Corpus,
    rows: &Pair<Vec<Row>>,
) -> BTreeMap<Pair<NodeId>, Vec<Pair<usize>>> {
    let keys =
        |side: Side, row: &Row| corpus.keys(side, &corpus.versions[side].tokens_of(row.node));
    // For each wording, how often each side has it, and where the new one has it last.
    let mut seen: FxHashMap<&[Key], (Pair<usize>, usize)> = FxHashMap::default();
    for side in Side::BOTH {
        for (position, row) in rows[side].iter().enumerate() {
            let (counts, last) = seen.entry(keys(side, row)).or_default();
            counts[side] += 1;
            *last = position;
        }
    }
    let mut twins: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (old, row) in rows.old.iter().enumerate() {
        let (counts, new) = seen[keys(Side::Old, row)];
        if counts == Pair::new(1, 1) && !keys(Side::Old, row).is_empty() {
            let tables = Pair::new(row.table, rows.new[new].table);
            twins.entry(tables).or_default().push(Pair::new(old, new));
        }
    }
    twins
}

fn align(corpus: &Corpus, rows: Pair<&[Row]>) -> SortedTable {
    let nodes = rows.map(|rows| Vec::from_iter(rows.iter().map(|row| row.node)));
    let nodes = nodes.as_ref().map(Vec::as_slice);
    let mut matches = Sequences::new(corpus, nodes).pair();
    part_from_strangers(corpus, nodes, &mut matches);

    let covered = |rows: &[Row]| rows[0].blocks.start..rows[rows.len() - 1].blocks.end;
    let blocks = rows.map(covered);
    let pairs =
        matches.iter().map(|own| Pair::from_fn(|side| covered(&rows[side][own[side].clone()])));
    let mut streams = Vec::new();
    let mut from = blocks.as_ref().map(|all| all.start);
    for pair in pairs.chain([blocks.as_ref().map(|all| all.end..all.end)]) {
        streams.push(Pair::new(from.old..pair.old.start, from.new..from.new));
        streams.push(Pair::new(pair.old.start..pair.old.start, from.new..pair.new.start));
        from = pair.as_ref().map(|range| range.end);
        streams.push(pair);
    }
    SortedTable { blocks, streams }
}
