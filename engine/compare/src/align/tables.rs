//! Pairs the columns of two tables, and then the cells of each pair of rows.

use std::ops::Range;

use onediff_model::{NodeId, Pair, Side};
use onediff_text::heaviest_chain;
use rustc_hash::FxHashMap;

use super::index::candidates;
use super::likeness::{Bag, Likeness};
use super::sequence::{Match, single};
use crate::columns::merged_columns;
use crate::tokens::{Corpus, Key, Tokens};

/// What a pair of cells or columns is worth, in thousandths of a perfect likeness.
const ANY_PAIR: u64 = 40;
const SAME_COLUMN: u64 = 700;
/// More than all the figures below: `Year 1` stays `Year 1`, though `Year 2` has its old prices.
const SAME_HEADING: u64 = 2000;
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
    /// Whether a heading stands over a column of another number.
    pub have_shifted: bool,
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
        let headed = rows.first().map(|&first| same_headings(corpus, first)).unwrap_or_default();
        let have_shifted = headed.iter().any(|(i, j)| i != j);
        links.extend(headed.into_iter().map(|(i, j)| (i, j, SAME_HEADING)));
        links.sort_unstable();
        let mut partners = vec![None; bags.old.len()];
        for link in heaviest_chain(&links) {
            let (old, new, _) = links[link];
            partners[old] = Some(new);
        }
        Columns { corpus, partners, have_shifted }
    }

    /// The columns of both tables in their order, each with its position in those that have it.
    pub fn all(&self, counts: Pair<usize>) -> Vec<Pair<Option<usize>>> {
        let shared = self.partners.iter().enumerate();
        merged_columns(shared.filter_map(|(old, new)| Some(Pair::new(old, (*new)?))), counts)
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

/// The columns that have one heading in both `rows`. None if they changed their order, or if the
/// rows are no headings: those have words or a year in every cell but the first.
fn same_headings(corpus: &Corpus, rows: Pair<NodeId>) -> Vec<(usize, usize)> {
    const YEAR_DIGITS: usize = 4;
    let mut columns: FxHashMap<&[Key], Pair<Vec<usize>>> = FxHashMap::default();
    for side in Side::BOTH {
        let document = corpus.document(side);
        let cells: Vec<NodeId> = document.children(rows[side]).collect();
        for (&cell, covered) in cells.iter().zip(grid(corpus, side, &cells)) {
            let text = document.text()[document.node(cell).span.clone()].trim();
            let is_year = text.len() == YEAR_DIGITS && text.parse::<u16>().is_ok();
            if !is_year && !text.contains(char::is_alphabetic) && covered.start > 0 {
                return Vec::new();
            }
            let keys = corpus.keys(side, &corpus.versions[side].tokens_of(cell));
            columns.entry(keys).or_default()[side].extend(covered);
        }
    }
    let unique = columns.into_values().filter(|own| Side::all(|side| own[side].len() == 1));
    let mut found: Vec<_> = unique.map(|own| (own.old[0], own.new[0])).collect();
    found.sort_unstable();
    if found.is_sorted_by_key(|(_, new)| new) { found } else { Vec::new() }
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
