//! Cuts a stream at the rows and cells of the tables that both sides have.
//!
//! As one stream of words, an added row may take the number of the row below and that row's price.
//! But a reader of pages may have cut a row in two, so the cuts are only made where they part no
//! words from their copies.

use std::ops::Range;

use onediff_model::{NodeId, Pair, Side};
use rustc_hash::FxHashMap;

use super::printed_rows::{Row, row_of, rows};
use super::rows::part_from_strangers;
use super::sequence::{Match, Sequences};
use super::strays::{Tally, has_strays};
use crate::tokens::{Corpus, Key, Tokens};

/// A row's number, such as `2.1.`, has no more tokens than this.
const NUMBER_TOKENS: usize = 4;

/// All ranges are positions in `blocks`.
pub(super) struct Grids<'g> {
    pub corpus: &'g Corpus<'g>,
    pub blocks: Pair<&'g [NodeId]>,
}

/// Two rows that stand for each other.
struct RowPair {
    nodes: Pair<NodeId>,
    blocks: Match,
}

impl Grids<'_> {
    /// The parts cover the stream.
    pub fn cut(&self, stream: Match) -> Vec<Match> {
        let is_one_sided = Side::any(|side| stream[side].is_empty());
        // The rules of a scan are too often lost.
        if is_one_sided || self.corpus.has_scan() || self.corpus.are_equal(&self.tokens(&stream)) {
            return vec![stream];
        }
        let rows = Pair::from_fn(|side| self.rows(side, stream[side].clone()));
        if Side::any(|side| rows[side].is_empty()) {
            return vec![stream];
        }
        let pairs = self.pair_rows(&stream, rows.as_ref().map(Vec::as_slice));
        let mut surplus: FxHashMap<&[Key], isize> = FxHashMap::default();
        for (side, count) in [(Side::Old, 1), (Side::New, -1)] {
            for row in &rows[side] {
                *surplus.entry(self.wording(side, row.node)).or_default() += count;
            }
        }
        // What a reader got wrong between two such rows stays between them.
        let is_sure = |pair: &RowPair| {
            let Pair { old, new } = Pair::from_fn(|side| self.wording(side, pair.nodes[side]));
            !old.is_empty() && old == new && surplus[old] == 0
        };

        let mut parts = Vec::new();
        let mut from = stream.as_ref().map(|all| all.start);
        let mut first = 0;
        for (at, sure) in pairs.iter().enumerate().filter(|(_, pair)| is_sure(pair)) {
            let section = Pair::from_fn(|side| from[side]..sure.blocks[side].start);
            parts.extend(self.cut_section(section, &pairs[first..at]));
            parts.extend(self.cut_row(sure));
            from = sure.blocks.as_ref().map(|own| own.end);
            first = at + 1;
        }
        let last = Pair::from_fn(|side| from[side]..stream[side].end);
        parts.extend(self.cut_section(last, &pairs[first..]));
        parts
    }

    /// A row that the stream begins or ends within goes with the other side's that it also cuts.
    fn pair_rows(&self, stream: &Match, mut rows: Pair<&[Row]>) -> Vec<RowPair> {
        let pair = |rows: Pair<&Row>| RowPair {
            nodes: rows.map(|row| row.node),
            blocks: rows.map(|row| row.blocks.clone()),
        };
        let mut take_cut = |is_first: bool| {
            let taken = Pair::from_fn(|side| {
                let (row, rest) =
                    if is_first { rows[side].split_first()? } else { rows[side].split_last()? };
                let outside =
                    if is_first { stream[side].start.checked_sub(1)? } else { stream[side].end };
                (self.row_at(side, outside) == Some(row.node)).then(|| {
                    rows[side] = rest;
                    row
                })
            });
            Some(pair(Pair::new(taken.old?, taken.new?)))
        };
        let (head, tail) = (take_cut(true), take_cut(false));

        let nodes = rows.map(|rows| Vec::from_iter(rows.iter().map(|row| row.node)));
        let nodes = nodes.as_ref().map(Vec::as_slice);
        let mut matches = Sequences::new(self.corpus, nodes).pair();
        part_from_strangers(self.corpus, nodes, &mut matches);
        let whole =
            matches.iter().map(|own| pair(Pair::from_fn(|side| &rows[side][own[side].start])));
        head.into_iter().chain(whole).chain(tail).collect()
    }

    fn cut_section(&self, section: Match, pairs: &[RowPair]) -> Vec<Match> {
        let mut by_row = Vec::new();
        let mut by_cell = Vec::new();
        let mut from = section.as_ref().map(|all| all.start);
        for pair in pairs.iter().map(Some).chain([None]) {
            let end = |side: Side| pair.map_or(section[side].end, |own| own.blocks[side].start);
            let between = self.cut_gap(Pair::from_fn(|side| from[side]..end(side)));
            by_row.extend_from_slice(&between);
            by_cell.extend(between);
            if let Some(pair) = pair {
                by_row.push(pair.blocks.clone());
                by_cell.extend(self.cut_row(pair));
                from = pair.blocks.as_ref().map(|own| own.end);
            }
        }
        let by_row: Vec<_> = by_row.iter().map(|part| self.tokens(part)).collect();
        if has_strays(self.corpus, &by_row) { vec![section] } else { by_cell }
    }

    /// Sets apart the rows that one side adds to the tables on either side of a gap.
    fn cut_gap(&self, gap: Match) -> Vec<Match> {
        let before = Pair::from_fn(|side| self.table_at(side, gap[side].start.checked_sub(1)?));
        let after = Pair::from_fn(|side| self.table_at(side, gap[side].end));
        let Pair { old, new } = Pair::from_fn(|side| {
            let count = |tables: Pair<Option<NodeId>>, rows: &mut dyn Iterator<Item = &Row>| {
                let table = tables[side].filter(|_| tables[side.other()].is_some());
                rows.take_while(|row| Some(row.table) == table).map(|row| row.blocks.len()).sum()
            };
            let Range { start, end } = gap[side];
            let rows = self.rows(side, start..end);
            let leading: usize = count(before, &mut rows.iter());
            let trailing: usize = count(after, &mut rows.iter().rev());
            [start, start + leading, (end - trailing).max(start + leading), end]
        });
        vec![
            Pair::new(old[0]..old[1], new[0]..new[0]),
            Pair::new(old[1]..old[1], new[0]..new[1]),
            Pair::new(old[1]..old[2], new[1]..new[2]),
            Pair::new(old[2]..old[3], new[2]..new[2]),
            Pair::new(old[3]..old[3], new[2]..new[3]),
        ]
    }

    /// Cuts two rows at their cells, if they have the same ones and no word went to another.
    fn cut_row(&self, pair: &RowPair) -> Vec<Match> {
        let whole = self.tokens(&pair.blocks);
        if self.corpus.are_equal(&whole) {
            return vec![pair.blocks.clone()];
        }
        let cells = Pair::from_fn(|side| self.cells(side, pair.nodes[side], &pair.blocks[side]));
        let columns = |side: Side| cells[side].iter().map(Range::is_empty);
        let parts = cells.old.iter().zip(&cells.new);
        let parts: Vec<_> = parts.map(|(old, new)| Pair::new(old.clone(), new.clone())).collect();
        let unshared = |tokens: &Pair<Tokens>| Tally::new(self.corpus, tokens).len(Side::Old);
        let by_cell: usize = parts.iter().map(|part| unshared(&self.tokens(part))).sum();
        if columns(Side::Old).eq(columns(Side::New)) && by_cell == unshared(&whole) {
            parts
        } else {
            vec![pair.blocks.clone()]
        }
    }

    /// The blocks of each cell, as far as they lie `within` these.
    fn cells(&self, side: Side, row: NodeId, within: &Range<usize>) -> Vec<Range<usize>> {
        let document = self.corpus.document(side);
        let own = &self.blocks[side][within.clone()];
        let position = |node: NodeId| within.start + own.partition_point(|&block| block < node);
        document
            .children(row)
            .map(|cell| position(cell)..position(document.node(cell).end))
            .collect()
    }

    /// A row's words without its number, which changes when a row is added above.
    fn wording(&self, side: Side, row: NodeId) -> &[Key] {
        let version = &self.corpus.versions[side];
        let all = version.tokens_of(row);
        let first_cell = version.document.children(row).next().map(|cell| version.tokens_of(cell));
        let number = first_cell.filter(|cell| {
            (1..=NUMBER_TOKENS).contains(&cell.len())
                && version.text(cell.start).starts_with(char::is_numeric)
        });
        version.keys(&number.map_or(all.start, |cell| cell.end).to(all.end))
    }

    fn rows(&self, side: Side, within: Range<usize>) -> Vec<Row> {
        rows(self.corpus.document(side), self.blocks[side], within)
    }

    fn row_at(&self, side: Side, position: usize) -> Option<NodeId> {
        row_of(self.corpus.document(side), *self.blocks[side].get(position)?)
    }

    fn table_at(&self, side: Side, position: usize) -> Option<NodeId> {
        self.corpus.document(side).node(self.row_at(side, position)?).parent
    }

    fn tokens(&self, part: &Match) -> Pair<Tokens> {
        Pair::from_fn(|side| {
            let version = &self.corpus.versions[side];
            let own = &self.blocks[side][part[side].clone()];
            match own.first().zip(own.last()) {
                Some((&first, &last)) => version.tokens_of(first).cover(&version.tokens_of(last)),
                None => version.all().start.border(),
            }
        })
    }
}
