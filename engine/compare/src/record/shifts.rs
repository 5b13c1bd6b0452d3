//! Where the rows and columns of a workbook went. One new row rewrites every formula below it, and
//! none of those is a change.

use std::collections::BTreeMap;

use onediff_model::{
    FormulaPiece, NodeId, Pair, SHEET, SHEET_COLUMN, SHEET_ROW, Side, column_number, formula_pieces,
};

use crate::align::Planned;
use crate::tokens::Corpus;

/// The rows, or the columns, of two sheets.
#[derive(Default)]
struct Axis {
    /// How often each old and new number stand for each other. A merged title may disagree with
    /// the cells below it.
    votes: BTreeMap<(u32, u32), u32>,
    last: Pair<u32>,
}

impl Axis {
    fn add(&mut self, numbers: Pair<Option<u32>>) {
        self.last = Pair::from_fn(|side| self.last[side].max(numbers[side].unwrap_or(0)));
        if let Some(pair) = numbers.old.zip(numbers.new) {
            *self.votes.entry(pair).or_default() += 1;
        }
    }

    /// One that has no partner, such as an empty row, moves as far as one of its neighbours does,
    /// or between the two.
    fn leads(&self, old: u32, new: u32) -> bool {
        let partners = self.votes.range((old, 0)..=(old, u32::MAX));
        if let Some((&(_, partner), _)) = partners.max_by_key(|(_, votes)| **votes) {
            return partner == new;
        }
        let shift = |(old, new): (u32, u32)| i64::from(new) - i64::from(old);
        let before = self.votes.range(..(old, 0)).next_back().map_or((0, 0), |(pair, _)| *pair);
        let end = (self.last.old, self.last.new);
        let after = self.votes.range((old, 0)..).next().map_or(end, |(pair, _)| *pair);
        let [before, after] = [before, after].map(shift);
        (before.min(after)..=before.max(after)).contains(&shift((old, new)))
    }
}

/// Two sheets that stand for each other.
struct Sheets<'a> {
    old_table: NodeId,
    names: Pair<&'a str>,
    rows: Axis,
    columns: Axis,
}

pub(super) struct Shifts<'a>(Vec<Sheets<'a>>);

impl<'a> Shifts<'a> {
    pub fn new(corpus: &Corpus<'a>, steps: &[Planned]) -> Self {
        let mut all: Vec<Sheets<'a>> = Vec::new();
        let mut is_paired = false;
        for step in steps {
            let Planned::Enter(nodes) = step else { continue };
            let attribute =
                |name| Pair::from_fn(|side| corpus.document(side).attribute(nodes[side]?, name));
            let names = attribute(SHEET);
            if let (Some(old_table), Some(old), Some(new)) = (nodes.old, names.old, names.new) {
                let names = Pair::new(old, new);
                all.push(Sheets {
                    old_table,
                    names,
                    rows: Axis::default(),
                    columns: Axis::default(),
                });
                is_paired = true;
            } else if Side::any(|side| names[side].is_some()) {
                is_paired = false;
            } else if let Some(sheets) = all.last_mut().filter(|_| is_paired) {
                sheets.rows.add(attribute(SHEET_ROW).map(|number| number?.parse().ok()));
                sheets.columns.add(attribute(SHEET_COLUMN).map(|letters| column_number(letters?)));
            }
        }
        Shifts(all)
    }

    /// Whether the formulas of `old_cell` and its partner do the same with the same cells.
    pub fn are_same(&self, old_cell: NodeId, formulas: Pair<&str>) -> bool {
        let pieces = formulas.map(formula_pieces);
        let position = self.0.partition_point(|sheets| sheets.old_table < old_cell);
        let own = self.0[..position].last();
        let mut sheets = own;
        let mut are_same = pieces.old.len() == pieces.new.len();
        for pair in pieces.old.iter().zip(&pieces.new) {
            are_same &= match pair {
                (FormulaPiece::Sheet(old), FormulaPiece::Sheet(new)) => {
                    sheets = self.named(old, position);
                    sheets.map_or(old.as_str(), |sheets| sheets.names.new) == new
                }
                (
                    &FormulaPiece::Reference { column, row },
                    &FormulaPiece::Reference { column: new_column, row: new_row },
                ) => {
                    leads(sheets.map(|sheets| &sheets.rows), row, new_row)
                        && leads(sheets.map(|sheets| &sheets.columns), column, new_column)
                }
                (old, new) => {
                    // A sheet's name holds for both ends of a range.
                    if *old != FormulaPiece::Other(":".to_owned()) {
                        sheets = own;
                    }
                    old == new
                }
            };
        }
        are_same || pieces.old == pieces.new
    }

    /// A Word file may embed several workbooks, each with a `Sheet1`.
    fn named(&self, old_name: &str, near: usize) -> Option<&Sheets<'a>> {
        let named = (1..).zip(&self.0).filter(|(_, sheets)| sheets.names.old == old_name);
        named.min_by_key(|(position, _)| near.abs_diff(*position)).map(|(_, sheets)| sheets)
    }
}

fn leads(axis: Option<&Axis>, old: Option<u32>, new: Option<u32>) -> bool {
    match (axis, old, new) {
        (Some(axis), Some(old), Some(new)) => axis.leads(old, new),
        _ => old == new,
    }
}
