//! Many files against one template: a row for each blank, key term or clause, and a column for each
//! file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use onediff_compare::{Deviation, DeviationKind};

use crate::english::index as words;
use crate::quoting::opening;
use crate::table::{inert, rows_of};

/// A cell has at most so many characters of one change. The redline has the rest.
const LONGEST_CHANGE: usize = 300;

/// The table of deviations.
pub struct Deviations<'a> {
    pub(crate) files: Vec<&'a str>,
    /// The blanks in the template's order, and then the deviations, commonest first.
    pub(crate) rows: Vec<Row<'a>>,
}

pub(crate) struct Row<'a> {
    pub kind: &'static str,
    pub clause: &'a str,
    pub template: &'a str,
    /// By column, for the files that have something here.
    pub cells: BTreeMap<usize, String>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(&column).map_or("", String::as_str)
    }
}

impl<'a> Deviations<'a> {
    /// Takes each file's name and deviations.
    pub fn new(files: &[(&'a str, &'a [Deviation])]) -> Self {
        let mut rows = BTreeMap::new();
        for (column, (_, deviations)) in files.iter().enumerate() {
            for Deviation { kind, at, clause, template, text } in *deviations {
                let row = rows.entry((*kind, *at, clause)).or_insert_with(|| Row {
                    kind: words::deviation(*kind),
                    clause: if clause.is_empty() { words::OPENING } else { clause },
                    template,
                    cells: BTreeMap::new(),
                });
                let cell = row.cells.entry(column).or_default();
                cell.push_str(if cell.is_empty() { "" } else { "; " });
                cell.push_str(&opening(text, LONGEST_CHANGE));
            }
        }
        let mut rows: Vec<_> = rows.into_iter().collect();
        rows.sort_by_key(|((kind, at, _), row)| match kind {
            DeviationKind::Blank => (None, *at),
            _ => (Some(Reverse(row.cells.len())), *at),
        });
        Deviations {
            files: files.iter().map(|(name, _)| *name).collect(),
            rows: rows.into_iter().map(|(_, row)| row).collect(),
        }
    }

    /// The table for a spreadsheet.
    pub fn csv(&self) -> Vec<u8> {
        let titles = words::DEVIATION_COLUMNS.iter().chain(&self.files).map(|title| inert(title));
        let rows = self.rows.iter().map(|row| {
            let count = row.cells.len().to_string();
            let cells = (0..self.files.len()).map(|column| row.cell(column));
            [row.kind, row.clause, row.template, &count]
                .into_iter()
                .chain(cells)
                .map(inert)
                .collect()
        });
        rows_of("\u{FEFF}".to_owned(), [titles.collect::<Vec<_>>()].into_iter().chain(rows))
    }
}
