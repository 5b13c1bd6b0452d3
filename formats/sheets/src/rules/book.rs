//! The cells and names that the formula of a rule can refer to, and the work that it may do.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::cell::Value;
use crate::place::{Area, Place};
use crate::workbook::Workbook;

/// For all the rules of a workbook: enough for a few rules over a million cells. A rule that counts
/// a long column for each of its cells runs out, and its remaining results are not known.
const MOST_STEPS: usize = 20_000_000;
/// So many bytes of text are copied or searched in one step.
const BYTES_TO_A_STEP: usize = 16;

/// What formulas can refer to. The cells of its sheets must be in reading order.
pub(crate) struct Book<'w> {
    workbook: &'w Workbook,
    /// By their names in lower case.
    sheets: FxHashMap<String, usize>,
    names: FxHashMap<(Option<usize>, String), &'w str>,
    steps_left: Cell<usize>,
}

impl<'w> Book<'w> {
    pub fn new(workbook: &'w Workbook) -> Self {
        let sheets = workbook.sheets.iter().map(|sheet| sheet.name.to_lowercase());
        let names = workbook.names.iter().map(|name| {
            ((name.sheet, name.name.to_lowercase()), name.formula.trim_start_matches('='))
        });
        Book {
            workbook,
            sheets: sheets.zip(0..).collect(),
            names: names.collect(),
            steps_left: Cell::new(MOST_STEPS),
        }
    }

    pub fn sheet_named(&self, name: &str) -> Option<usize> {
        self.sheets.get(&name.to_lowercase()).copied()
    }

    /// A sheet's own name prevails over the workbook's.
    pub fn definition(&self, name: &str, sheet: usize) -> Option<&'w str> {
        let scopes = [Some(sheet), None];
        scopes.into_iter().find_map(|scope| self.names.get(&(scope, name.to_lowercase())).copied())
    }

    pub fn spend(&self, steps: usize) -> Option<()> {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop)
    }

    /// Pays for making a value.
    pub fn spend_on(&self, value: &Value) -> Option<()> {
        match value {
            Value::Unknown => None,
            Value::Text(text) => self.spend(1 + text.len() / BYTES_TO_A_STEP),
            _ => self.spend(1),
        }
    }

    /// The values of the cells that have one.
    pub fn values(&self, sheet: usize, area: &Area) -> Option<Vec<&'w Value>> {
        let sheet = &self.workbook.sheets[sheet];
        let last = Place { row: *area.rows.end(), column: *area.columns.end() };
        let mut values = Vec::new();
        for cells in [&sheet.cells, &sheet.unprinted] {
            let start = cells.partition_point(|cell| cell.place < area.first());
            for cell in cells[start..].iter().take_while(|cell| cell.place <= last) {
                self.spend(1)?;
                if area.contains(cell.place) {
                    self.spend_on(&cell.value)?;
                    values.push(&cell.value);
                }
            }
        }
        Some(values)
    }
}
