//! Pairs the hidden sheets of two workbooks, and their cells. They are hidden text and no tables, so
//! the alignment says nothing of them, but formulas follow their new names, rows and columns.

use std::collections::{BTreeMap, BTreeSet};

use onediff_model::{HiddenSheet, Pair, UnseenCell};

/// Each sheet without a namesake is tried against each other, so only so many are.
const MOST_RENAMED: usize = 64;

/// Sheets are paired by name. One that was renamed still has more than half of its rows.
pub(super) fn pairs(sheets: Pair<&[HiddenSheet]>) -> Vec<Pair<&HiddenSheet>> {
    let mut unpaired: BTreeMap<&str, &HiddenSheet> =
        sheets.new.iter().map(|sheet| (sheet.name.as_str(), sheet)).collect();
    let mut pairs = Vec::new();
    let mut gone = Vec::new();
    for old in sheets.old {
        match unpaired.remove(old.name.as_str()) {
            Some(new) => pairs.push(Pair::new(old, new)),
            None => gone.push(old),
        }
    }
    for old in gone.into_iter().take(MOST_RENAMED) {
        let rows: BTreeSet<u64> = old.rows.iter().map(|(_, digest)| *digest).collect();
        let candidates = unpaired
            .values()
            .take(MOST_RENAMED)
            .map(|&new| (new.rows.iter().filter(|(_, digest)| rows.contains(digest)).count(), new));
        if let Some((common, new)) = candidates.max_by_key(|(common, _)| *common)
            && 2 * common > old.rows.len().max(new.rows.len())
        {
            unpaired.remove(new.name.as_str());
            pairs.push(Pair::new(old, new));
        }
    }
    pairs
}

/// The numbers of the rows that each of two sheets has exactly once.
pub(super) fn same_rows(sheets: Pair<&HiddenSheet>) -> Vec<Pair<u32>> {
    let rows = unique_pairs(sheets.map(|sheet| &sheet.rows[..]), |(_, digest)| *digest);
    rows.into_iter().map(|rows| rows.map(|(number, _)| *number)).collect()
}

/// The cells that each of two sheets has exactly once. A new column alters every row, and no cell.
pub(super) fn same_cells(cells: Pair<&[UnseenCell]>) -> Vec<Pair<&UnseenCell>> {
    unique_pairs(cells, |cell| cell.digest)
}

fn unique_pairs<T>(lists: Pair<&[T]>, digest: fn(&T) -> u64) -> Vec<Pair<&T>> {
    let Pair { old, new } = lists.map(|list| {
        let mut unique: BTreeMap<u64, Option<&T>> = BTreeMap::new();
        for item in list {
            unique.entry(digest(item)).and_modify(|known| *known = None).or_insert(Some(item));
        }
        unique
    });
    let pairs = old.iter().filter_map(|(digest, item)| item.zip(*new.get(digest)?));
    pairs.map(|(old, new)| Pair::new(old, new)).collect()
}
