//! Where the rows and columns of a workbook went. One new row rewrites every formula below it, and
//! none of those is a change.

use std::collections::BTreeMap;

use onediff_model::{
    Document, FormulaPiece, HiddenSheet, NodeId, Pair, SHEET, SHEET_COLUMN, SHEET_ROW, Side, Span,
    UnseenCell, column_number, formula_pieces,
};

use super::hidden_sheets;
use crate::align::Planned;
use crate::draft::Relocation;
use crate::tokens::Corpus;

/// The rows, or the columns, of two sheets.
#[derive(Default)]
struct Axis {
    /// How often each old and new number stand for each other. A merged title may disagree with
    /// the cells below it.
    votes: BTreeMap<(u32, u32), u32>,
    last: Pair<u32>,
    /// By its old number, where a row went that is out of its order, as after sorting.
    moved: BTreeMap<u32, u32>,
}

impl Axis {
    fn add(&mut self, numbers: Pair<Option<u32>>) {
        self.last = Pair::from_fn(|side| self.last[side].max(numbers[side].unwrap_or(0)));
        if let Some(pair) = numbers.old.zip(numbers.new) {
            *self.votes.entry(pair).or_default() += 1;
        }
    }

    /// One that has no partner, such as an empty row, moves as far as one of its neighbours does,
    /// or between the two. So may the end of a range, whose rows were sorted within it.
    fn leads(&self, old: u32, new: u32, is_in_range: bool) -> bool {
        let partners = self.votes.range((old, 0)..=(old, u32::MAX));
        if let Some((&(_, partner), _)) = partners.max_by_key(|(_, votes)| **votes) {
            return partner == new || is_in_range && old == new && !self.moved.is_empty();
        } else if let Some(&partner) = self.moved.get(&old)
            && (partner == new || !is_in_range)
        {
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

pub(super) struct Shifts<'a> {
    /// In the order of the old version.
    shown: Vec<Sheets<'a>>,
    hidden: Vec<Sheets<'a>>,
}

impl<'a> Sheets<'a> {
    fn hidden(corpus: &Corpus<'a>, sheets: Pair<&'a HiddenSheet>) -> Self {
        let names = sheets.map(|sheet| sheet.name.as_str());
        let mut rows = Axis::default();
        let mut columns = Axis::default();
        for numbers in hidden_sheets::same_rows(sheets) {
            rows.add(numbers.map(Some));
        }
        let cells = Pair::from_fn(|side| {
            let mut all = corpus.document(side).unseen_cells().iter();
            all.find(|own| own.sheet == names[side]).map_or(&[][..], |own| &own.hidden)
        });
        for cells in hidden_sheets::same_cells(cells) {
            rows.add(cells.map(|cell| Some(cell.row)));
            columns.add(cells.map(|cell| Some(cell.column)));
        }
        Sheets { old_table: NodeId::BODY, names, rows, columns }
    }
}

impl<'a> Shifts<'a> {
    pub fn new(corpus: &Corpus<'a>, steps: &[Planned], moves: &[Relocation]) -> Self {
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
        let hidden = Pair::from_fn(|side| corpus.document(side).hidden_sheets());
        let hidden = hidden_sheets::pairs(hidden)
            .into_iter()
            .map(|own| Sheets::hidden(corpus, own))
            .collect();
        let mut shifts = Shifts { shown: all, hidden };
        moves.iter().for_each(|moved| shifts.add_move(corpus, &moved.draft.spans));
        shifts
    }

    fn add_move(&mut self, corpus: &Corpus<'_>, spans: &Pair<Span>) {
        let cells = Pair::from_fn(|side| cells_in(corpus.document(side), &spans[side]));
        for (old, new) in cells.old.into_iter().zip(cells.new) {
            let rows = Pair::new(
                row_of(corpus.document(Side::Old), old),
                row_of(corpus.document(Side::New), new),
            );
            let position = self.position_after(old);
            if let Pair { old: Some((old_sheet, old)), new: Some((new_sheet, new)) } = rows
                && let Some(sheets) = self.shown[..position].last_mut()
                && sheets.names == Pair::new(old_sheet, new_sheet)
            {
                sheets.rows.moved.insert(old, new);
            }
        }
    }

    /// How many of the paired sheets start before a node.
    fn position_after(&self, old_node: NodeId) -> usize {
        self.shown.partition_point(|sheets| sheets.old_table < old_node)
    }

    /// What the new version calls a sheet.
    pub fn new_name<'n>(&self, old_name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.named(old_name, 0).map_or(old_name, |sheets| sheets.names.new)
    }

    /// Whether the formulas of `old_cell` and its partner read the same, or follow their cells.
    pub fn are_same(&self, old_cell: NodeId, formulas: Pair<&str>) -> bool {
        self.follow(old_cell, formulas)
            || formula_pieces(formulas.old) == formula_pieces(formulas.new)
    }

    /// Whether they do the same with the same cells.
    pub fn follow(&self, old_cell: NodeId, formulas: Pair<&str>) -> bool {
        let position = self.position_after(old_cell);
        self.follow_on(self.shown[..position].last(), position, formulas)
    }

    /// As [`Self::are_same`], for a cell that is in no table.
    pub fn are_same_on(&self, old_sheet: &str, formulas: Pair<&str>) -> bool {
        formulas.old == formulas.new
            || self.follow_on(self.named(old_sheet, 0), 0, formulas)
            || formula_pieces(formulas.old) == formula_pieces(formulas.new)
    }

    /// Whether a cell went where its row and column did. In a hidden sheet it must stay where it
    /// was, since nothing else tells where the rows went.
    pub fn is_same_cell(&self, old_sheet: &str, cells: Pair<&UnseenCell>) -> bool {
        let sheets = self.shown.iter().find(|sheets| sheets.names.old == old_sheet);
        let Pair { old, new } = cells;
        leads(sheets.map(|own| &own.rows), Some(old.row), Some(new.row), false)
            && leads(sheets.map(|own| &own.columns), Some(old.column), Some(new.column), false)
    }

    /// `own` is the sheet of the formulas, and `position` its place among those that show.
    fn follow_on(&self, own: Option<&Sheets<'a>>, position: usize, formulas: Pair<&str>) -> bool {
        let pieces = formulas.map(formula_pieces);
        let colon = FormulaPiece::Other(":".to_owned());
        let mut sheets = own;
        let mut are_same = pieces.old.len() == pieces.new.len();
        for (at, pair) in pieces.old.iter().zip(&pieces.new).enumerate() {
            are_same &= match pair {
                (FormulaPiece::Sheet(old), FormulaPiece::Sheet(new)) => {
                    sheets = self.named(old, position);
                    sheets.map_or(old.as_str(), |sheets| sheets.names.new) == new
                }
                (
                    &FormulaPiece::Reference { column, row },
                    &FormulaPiece::Reference { column: new_column, row: new_row },
                ) => {
                    let is_in_range =
                        pieces.old[at.saturating_sub(1)..].iter().take(3).any(|own| *own == colon);
                    leads(sheets.map(|sheets| &sheets.rows), row, new_row, is_in_range)
                        && leads(
                            sheets.map(|sheets| &sheets.columns),
                            column,
                            new_column,
                            is_in_range,
                        )
                }
                (old, new) => {
                    // A sheet's name holds for both ends of a range.
                    if *old != colon {
                        sheets = own;
                    }
                    old == new
                }
            };
        }
        are_same
    }

    /// A Word file may embed several workbooks, each with a `Sheet1`.
    fn named(&self, old_name: &str, near: usize) -> Option<&Sheets<'a>> {
        let named = (1..).zip(&self.shown).filter(|(_, sheets)| sheets.names.old == old_name);
        named
            .min_by_key(|(position, _)| near.abs_diff(*position))
            .map(|(_, sheets)| sheets)
            .or_else(|| self.hidden.iter().find(|sheets| sheets.names.old == old_name))
    }
}

fn leads(axis: Option<&Axis>, old: Option<u32>, new: Option<u32>, is_in_range: bool) -> bool {
    match (axis, old, new) {
        (Some(axis), Some(old), Some(new)) => axis.leads(old, new, is_in_range),
        _ => old == new,
    }
}

/// The cells of a workbook that `span` has a part of.
pub(super) fn cells_in(document: &Document, span: &Span) -> Vec<NodeId> {
    let blocks = document.blocks_in(span.clone()).iter();
    let mut cells: Vec<NodeId> = blocks
        .filter_map(|&block| document.sheet_cell_at(document.node(block).span.start))
        .collect();
    cells.dedup();
    cells
}

/// The name of a cell's sheet, and the number of its row.
fn row_of(document: &Document, cell: NodeId) -> Option<(&str, u32)> {
    let row = document.node(cell).parent?;
    let sheet = document.attribute(document.node(row).parent?, SHEET)?;
    Some((sheet, document.attribute(row, SHEET_ROW)?.parse().ok()?))
}
