//! Pairs the columns of two tables, and then the cells of each pair of rows.

use std::ops::Range;

use onediff_model::{NodeId, Pair, Side};
use onediff_text::heaviest_chain;

use super::index::candidates;
use super::likeness::{Bag, Likeness};
use super::sequence::{Match, single};
use crate::tokens::{Corpus, Tokens};

/// What a pair of cells or columns is worth, in thousandths of a perfect likeness.
const ANY_PAIR: u64 = 40;
const SAME_COLUMN: u64 = 700;
/// Cells further apart than this in their rows are not tried against each other.
const REACH: usize = 24;
/// Word's tables have at most 63 columns, so no cell covers more than this.
const WIDEST_CELL: usize = 64;

fn thousandths(likeness: Likeness) -> u64 {
    (1000.0 * likeness.score()) as u64
}

pub(super) struct Columns<'a> {
    corpus: &'a Corpus<'a>,
    /// For each old grid column, the new one that it became.
    partners: Vec<Option<usize>>,
}

impl<'a> Columns<'a> {
    /// Columns are judged by the rows that both tables have.
    pub fn new(corpus: &'a Corpus<'a>, rows: &[Pair<NodeId>]) -> Self {
        let bags = Pair::from_fn(|side| {
            let mut columns: Vec<Vec<Tokens>> = Vec::new();
            for row in rows {
                let cells: Vec<NodeId> = corpus.document(side).children(row[side]).collect();
                for (cell, covered) in cells.iter().zip(grid(corpus, side, &cells)) {
                    columns.resize(columns.len().max(covered.end), Vec::new());
                    if covered.len() == 1 {
                        columns[covered.start].push(corpus.versions[side].tokens_of(*cell));
                    }
                }
            }
            columns.into_iter().map(|cells| Bag::of_parts(corpus, side, cells)).collect::<Vec<_>>()
        });
        let bags = bags.as_ref().map(|bags| bags.iter().collect::<Vec<_>>());
        let alike = candidates(bags.as_ref().map(Vec::as_slice)).into_iter();
        let mut links: Vec<_> =
            alike.map(|(i, j, like)| (i, j, ANY_PAIR + thousandths(like))).collect();
        links.extend(
            near_pairs(bags.as_ref().map(Vec::len))
                .map(|(i, j)| (i, j, ANY_PAIR + u64::from(i == j))),
        );
        links.sort_unstable();
        let mut partners = vec![None; bags.old.len()];
        for link in heaviest_chain(&links) {
            let (old, new, _) = links[link];
            partners[old] = Some(new);
        }
        Columns { corpus, partners }
    }

    /// Every column of the wider table in its order, with the narrower one's if it has that too.
    /// None unless all of those have a partner.
    pub fn of_wider(&self, counts: Pair<usize>) -> Option<Vec<Pair<Option<usize>>>> {
        let wide = if counts.old > counts.new { Side::Old } else { Side::New };
        let mut columns =
            Vec::from_iter((0..counts[wide]).map(|at| Pair::facing(wide, Some(at), None)));
        for (old, new) in self.partners.iter().enumerate() {
            if let Some(new) = *new {
                *columns.get_mut(Pair::new(old, new)[wide])? = Pair::new(Some(old), Some(new));
            }
        }
        (self.partners.iter().flatten().count() == counts[wide.other()]).then_some(columns)
    }

    pub fn pair_cells(&self, cells: Pair<&[NodeId]>) -> Vec<Match> {
        let versions = &self.corpus.versions;

        let is_same = |i: usize, j: usize| {
            versions.old.content(cells.old[i]) == versions.new.content(cells.new[j])
        };
        let grids = Pair::from_fn(|side| grid(self.corpus, side, cells[side]));
        let in_one_column = |i: usize, j: usize| {
            grids.old[i]
                .clone()
                .filter_map(|column| *self.partners.get(column)?)
                .any(|c| grids.new[j].contains(&c))
        };
        if cells.old.len() == cells.new.len()
            && (0..cells.old.len()).all(|i| in_one_column(i, i) || is_same(i, i))
        {
            return (0..cells.old.len()).map(|i| single(i, i)).collect();
        }
        let bags: Pair<Vec<Bag>> = Pair::from_fn(|side| {
            cells[side]
                .iter()
                .map(|&cell| Bag::new(self.corpus, side, &versions[side].tokens_of(cell)))
                .collect()
        });
        let worth = |i: usize, j: usize| {
            let likeness = thousandths(bags.old[i].likeness(&bags.new[j]));
            ANY_PAIR
                + likeness
                + u64::from(is_same(i, j))
                + SAME_COLUMN * u64::from(in_one_column(i, j))
        };
        let links: Vec<_> =
            near_pairs(cells.map(<[_]>::len)).map(|(i, j)| (i, j, worth(i, j))).collect();
        heaviest_chain(&links)
            .into_iter()
            .map(|link| single(links[link].0, links[link].1))
            .collect()
    }
}

fn near_pairs(counts: Pair<usize>) -> impl Iterator<Item = (usize, usize)> {
    (0..counts.old).flat_map(move |i| {
        (i.saturating_sub(REACH)..counts.new.min(i + REACH)).map(move |j| (i, j))
    })
}

/// The grid columns that each cell covers.
fn grid(corpus: &Corpus, side: Side, cells: &[NodeId]) -> Vec<Range<usize>> {
    let mut column = 0;
    let widths = cells
        .iter()
        .map(|&cell| usize::from(corpus.document(side).node(cell).columns).min(WIDEST_CELL));
    let cover = |width: usize| {
        column += width;
        column - width..column
    };
    widths.map(cover).collect()
}
