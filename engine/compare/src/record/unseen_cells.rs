//! Records what the words of a workbook's comments and hidden cells do not tell: that the same
//! words are in another cell, or that a hidden formula refers to other cells.

use std::collections::{BTreeMap, BTreeSet};

use onediff_model::{Category, Pair, UnseenCell, UnseenCells};

use super::recorder::Recorder;
use crate::wording;

/// A cell with the name of its sheet.
type Placed<'a> = (&'a str, &'a UnseenCell);

impl Recorder<'_, '_> {
    pub(super) fn compare_unseen_cells(&mut self) {
        let sheets = Pair::from_fn(|side| self.corpus.document(side).unseen_cells());
        for cells in with_same_words(sheets, |sheet| &sheet.comments) {
            if self.has_moved(cells) && !self.try_ledger(Category::Comments) {
                self.unplaced(wording::COMMENT_MOVED, Pair::default(), false);
            }
        }

        let pairs = with_same_words(sheets, |sheet| &sheet.hidden);
        // A new hidden row shifts those below it, and is a change of hidden text already.
        let is_all_paired = sheets.map(|sheets| {
            sheets.iter().map(|sheet| sheet.hidden.len()).sum::<usize>() == pairs.len()
        });
        let mut details = BTreeSet::new();
        for cells in pairs {
            let Pair { old: (sheet, old), new: (_, new) } = cells;
            if is_all_paired.old && is_all_paired.new && self.has_moved(cells) {
                details.insert(wording::HIDDEN_CELL_MOVED);
            }
            if let (Some(old), Some(new)) = (&old.formula, &new.formula)
                && !self.shifts().are_same_on(sheet, Pair::new(old, new))
            {
                details.insert(wording::HIDDEN_FORMULA_CHANGED);
            }
        }
        for detail in details {
            self.unplaced(detail, Pair::default(), false);
        }
    }

    fn has_moved(&self, cells: Pair<Placed<'_>>) -> bool {
        let Pair { old: (old_sheet, old), new: (new_sheet, new) } = cells;
        let shifts = self.shifts();
        old_sheet != new_sheet && shifts.new_name(old_sheet) != new_sheet
            || !shifts.is_same_cell(old_sheet, Pair::new(old, new))
    }
}

/// Pairs the cells whose words each version has equally often, in their order.
fn with_same_words(
    sheets: Pair<&[UnseenCells]>,
    cells_of: fn(&UnseenCells) -> &[UnseenCell],
) -> Vec<Pair<Placed<'_>>> {
    let Pair { old, new } = sheets.map(|sheets| {
        let mut by_words: BTreeMap<u64, Vec<Placed<'_>>> = BTreeMap::new();
        for sheet in sheets {
            for cell in cells_of(sheet) {
                by_words.entry(cell.digest).or_default().push((&sheet.sheet, cell));
            }
        }
        by_words
    });
    let mut pairs = Vec::new();
    for (digest, old) in old {
        if let Some(new) = new.get(&digest).filter(|new| new.len() == old.len()) {
            pairs.extend(old.into_iter().zip(new).map(|(old, &new)| Pair::new(old, new)));
        }
    }
    pairs
}
