//! Cuts a stream at the rows and cells of the tables that both sides have.
//!
//! As one stream of words, an added row may take the number of the row below and that row's price.
//! But a reader of pages may have cut a row in two, so the cuts are only made where they part no
//! words from their copies.

use std::ops::Range;
use std::rc::Rc;

use onediff_model::{MERGED, NodeId, Pair, Side};

use super::printed_rows::{Row, row_of, rows};
use super::rows::part_from_strangers;
use super::sequence::{Match, Sequences};
use super::strays::{Tally, reaches};
use super::tables::Columns;
use crate::tokens::{Corpus, Token, Tokens};

/// All ranges are positions in `blocks`.
pub(super) struct Grids<'g> {
    pub corpus: &'g Corpus<'g>,
    pub blocks: Pair<&'g [NodeId]>,
}

struct Part {
    blocks: Match,
    /// If it is two rows that stand for each other.
    rows: Option<Pair<NodeId>>,
    /// If their tables have other columns: each column's position in the rows that have it.
    columns: Option<Rc<[Pair<Option<usize>>]>>,
}

impl Part {
    fn new(blocks: Match, rows: Option<Pair<NodeId>>) -> Part {
        Part { blocks, rows, columns: None }
    }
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
        let mut pairs = self.pair_rows(&stream, rows.as_ref().map(Vec::as_slice));
        self.pair_columns(&mut pairs);
        let parts = self.with_gaps(&stream, pairs);
        let tokens: Vec<_> = parts.iter().map(|part| self.tokens(&part.blocks)).collect();
        let mut joined = reaches(self.corpus, &tokens, |at| self.may_swap(&parts[at]));
        let pieces = (0..parts.len()).filter(|&at| self.may_be_piece(&parts[at], &tokens[at]));
        joined.extend(pieces.map(|at| at.saturating_sub(1)..parts.len().min(at + 2)));

        // For each part, the end of the furthest reach that starts with it.
        let mut ends = vec![0; parts.len()];
        for Range { start, end } in joined {
            // A row that was left over beside them may be the true partner of one within.
            let is_unpaired = |part: &&Part| part.rows.is_none();
            let start = start - parts[..start].iter().rev().take_while(is_unpaired).count();
            let end = end + parts[end..].iter().take_while(is_unpaired).count();
            ends[start] = ends[start].max(end);
        }
        let mut cut: Vec<Match> = Vec::new();
        let mut end = 0;
        for (at, part) in parts.iter().enumerate() {
            match cut.last_mut() {
                Some(last) if at < end => {
                    *last = Pair::from_fn(|side| last[side].start..part.blocks[side].end);
                }
                _ if ends[at] > 0 => cut.push(part.blocks.clone()),
                _ => cut.extend(self.cut_row(part)),
            }
            end = end.max(ends[at]);
        }
        cut
    }

    /// A row that the stream begins or ends within goes with the other side's that it also cuts.
    fn pair_rows(&self, stream: &Match, mut rows: Pair<&[Row]>) -> Vec<Part> {
        let pair = |rows: Pair<&Row>| {
            Part::new(rows.map(|row| row.blocks.clone()), Some(rows.map(|row| row.node)))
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

    /// Gives their columns to the rows of two tables that differ in how many they have, or in where
    /// their headings stand. A row that differs so alone was more likely misread.
    fn pair_columns(&self, pairs: &mut [Part]) {
        let documents = self.corpus.documents();
        let shape = |part: &Part| {
            let rows = part.rows?;
            let is_plain = |side: Side| {
                documents[side]
                    .children(rows[side])
                    .all(|own| documents[side].node(own).columns == 1)
            };
            let tables = Pair::from_fn(|side| documents[side].node(rows[side]).parent);
            let counts = Pair::from_fn(|side| documents[side].children(rows[side]).count());
            Side::all(is_plain).then_some((tables, counts))
        };
        let opens_table = |rows: Pair<NodeId>| {
            Side::all(|side| {
                let table = documents[side].node(rows[side]).parent;
                table.and_then(|table| documents[side].children(table).next()) == Some(rows[side])
            })
        };
        for run in pairs.chunk_by_mut(|a, b| shape(a) == shape(b)).filter(|run| run.len() > 1) {
            let Some((_, counts)) = shape(&run[0]) else { continue };
            let rows = Vec::from_iter(run.iter().filter_map(|part| part.rows));
            if rows.iter().all(|&row| self.corpus.have_same_content(row)) {
                continue;
            }
            let paired = Columns::new(self.corpus, &rows);
            let columns = paired.all(counts);
            let is_sure = match columns.len() > counts.old.max(counts.new) {
                // Some came and others went.
                true => paired.have_shifted && opens_table(rows[0]),
                false => counts.old != counts.new && self.has_own_words(&rows, &columns),
            };
            let columns = is_sure.then(|| Rc::from(columns));
            run.iter_mut().for_each(|part| part.columns = columns.clone());
        }
    }

    /// Whether the wider rows are longer by at least half of what their further columns hold. If not,
    /// a reader of pages ran those columns together with others.
    fn has_own_words(&self, rows: &[Pair<NodeId>], columns: &[Pair<Option<usize>>]) -> bool {
        let wide = if columns.iter().all(|own| own.old.is_some()) { Side::Old } else { Side::New };
        let length = |side: Side, node: NodeId| self.corpus.versions[side].tokens_of(node).len();
        let totals: Pair<usize> =
            Pair::from_fn(|side| rows.iter().map(|row| length(side, row[side])).sum());
        let cells =
            rows.iter().flat_map(|row| self.corpus.document(wide).children(row[wide]).zip(columns));
        let further = cells.filter(|(_, column)| column[wide.other()].is_none());
        let held: usize = further.map(|(cell, _)| length(wide, cell)).sum();
        held > 0 && 2 * totals[wide].saturating_sub(totals[wide.other()]) >= held
    }

    /// Adds what lies between the `pairs`, so that the parts cover the stream.
    fn with_gaps(&self, stream: &Match, pairs: Vec<Part>) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut from = stream.as_ref().map(|all| all.start);
        let end = Part::new(stream.as_ref().map(|all| all.end..all.end), None);
        for pair in pairs.into_iter().chain([end]) {
            let gap = Pair::from_fn(|side| from[side]..pair.blocks[side].start);
            parts.extend(self.cut_gap(gap).into_iter().map(|blocks| Part::new(blocks, None)));
            from = pair.blocks.as_ref().map(|own| own.end);
            parts.push(pair);
        }
        parts.retain(|part| Side::any(|side| !part.blocks[side].is_empty()));
        parts
    }

    /// Whether a page break may have cut it from a row: it stands at one, and is not just full rows.
    fn may_be_piece(&self, part: &Part, tokens: &Pair<Tokens>) -> bool {
        let is_piece = |side: Side| {
            let version = &self.corpus.versions[side];
            let Tokens { start, end } = tokens[side];
            let is_break = |border: Token, own: Token| {
                version.all().contains(border) && version.page(border) != version.page(own)
            };
            let is_full = |row: &Row| {
                let mut cells = version.document.children(row.node);
                row.blocks.len() > 1 && cells.all(|cell| !version.tokens_of(cell).is_empty())
            };
            let in_full_rows = || -> usize {
                let rows = self.rows(side, part.blocks[side].clone());
                rows.iter().filter(|row| is_full(row)).map(|row| row.blocks.len()).sum()
            };
            start < end
                && (is_break(start.back(1), start) || is_break(end, end - 1))
                && in_full_rows() < part.blocks[side].len()
        };
        part.rows.is_none() && !self.corpus.are_equal(tokens) && Side::any(is_piece)
    }

    /// Whether it is two rows whose differences are no slips of a reader: words gave way to others
    /// in the same cells, or whole cells were filled or emptied.
    fn may_swap(&self, part: &Part) -> bool {
        let Some(cells) = self.cell_pairs(part) else { return false };
        let cells: Vec<_> = cells.iter().map(|cell| self.tokens(cell)).collect();
        let is_one_sided = |own: &Pair<Tokens>| own.old.is_empty() != own.new.is_empty();
        if !cells.iter().any(is_one_sided) {
            return Tally::new(self.corpus, &self.tokens(&part.blocks)).is_replacement();
        }
        // The first cell may be merged down, and its words printed in any of its rows.
        !is_one_sided(&cells[0])
            && cells.iter().all(|own| is_one_sided(own) || self.corpus.are_equal(own))
            && !self.has_merged_cell(part)
    }

    /// Whether a cell reaches into its row, or from it into the next.
    fn has_merged_cell(&self, part: &Part) -> bool {
        Side::any(|side| {
            let document = self.corpus.document(side);
            let Range { start, end } = part.blocks[side];
            let rows = [start, end].into_iter().filter_map(|at| self.row_at(side, at));
            let mut cells = rows.flat_map(|row| document.children(row));
            cells.any(|cell| document.attribute(cell, MERGED).is_some())
        })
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

    /// Cuts two rows at their cells, unless words only went across the border of one.
    fn cut_row(&self, part: &Part) -> Vec<Match> {
        let whole = self.tokens(&part.blocks);
        let cells = self.cell_pairs(part).filter(|_| !self.corpus.are_equal(&whole));
        let cells = cells.filter(|cells| {
            let tally = |cell: &Match| Tally::new(self.corpus, &self.tokens(cell));
            let tallies: Vec<_> = cells.iter().map(tally).collect();
            let by_cell: usize = tallies.iter().map(|own| own.len(Side::Old)).sum();
            by_cell == tally(&part.blocks).len(Side::Old)
                || tallies.iter().all(|own| own.is_replacement() || own.is_empty())
        });
        cells.unwrap_or_else(|| vec![part.blocks.clone()])
    }

    /// The cells of two rows, if they have the same ones but for whole columns.
    fn cell_pairs(&self, part: &Part) -> Option<Vec<Match>> {
        let rows = part.rows?;
        let cells = Pair::from_fn(|side| self.cells(side, rows[side], &part.blocks[side]));
        // An empty cell of a page has no block at all.
        let blanks: Pair<Vec<bool>> = Pair::from_fn(|side| {
            let document = self.corpus.document(side);
            document.children(rows[side]).map(|cell| document.node(cell).span.is_empty()).collect()
        });
        let columns = match &part.columns {
            Some(columns) => columns.to_vec(),
            None if cells.old.len() != cells.new.len() => return None,
            None => (0..cells.old.len()).map(|at| Pair::new(Some(at), Some(at))).collect(),
        };
        let mut ends = part.blocks.as_ref().map(|blocks| blocks.start);
        let pairs = columns.into_iter().map(|column| {
            let own = Pair::from_fn(|side| {
                column[side].map_or(ends[side]..ends[side], |at| cells[side][at].clone())
            });
            ends = own.as_ref().map(|blocks| blocks.end);
            let is_blank = |side: Side| column[side].is_none_or(|at| blanks[side][at]);
            (own.old.is_empty() == own.new.is_empty() || Side::any(is_blank)).then_some(own)
        });
        pairs.collect()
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
