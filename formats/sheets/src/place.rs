//! The places of cells, and ranges of them.

use std::ops::RangeInclusive;

use onediff_model::column_number;

/// The size of a sheet in Excel 2007 and later.
pub(crate) const LAST_ROW: u32 = 1 << 20;
pub(crate) const LAST_COLUMN: u32 = 1 << 14;

/// Both count from 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone)]
pub(crate) struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

impl Place {
    /// From `B7`.
    pub fn parse(address: &str) -> Option<Place> {
        let (letters, digits) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
        let column = column_number(letters.trim_matches('$'))?;
        Some(Place { row: digits.parse().ok()?, column })
    }

    pub fn address(self) -> String {
        format!("{}{}", letters(self.column), self.row)
    }
}

/// The name of a column. After `Z` comes `AA`.
pub(crate) fn letters(column: u32) -> String {
    let Some(before) = column.checked_sub(1) else { return String::new() };
    format!("{}{}", letters(before / 26), char::from(b'A' + (before % 26) as u8))
}

impl Area {
    pub fn new(first: Place, last: Place) -> Area {
        Area { rows: first.row..=last.row, columns: first.column..=last.column }
    }

    pub fn of_rows(rows: RangeInclusive<u32>) -> Area {
        Area { rows, columns: 1..=LAST_COLUMN }
    }

    pub fn of_columns(columns: RangeInclusive<u32>) -> Area {
        Area { rows: 1..=LAST_ROW, columns }
    }

    /// From `B7` or `B7:D9`.
    pub fn parse(address: &str) -> Option<Area> {
        let (first, last) = address.split_once(':').unwrap_or((address, address));
        Some(Area::new(Place::parse(first)?, Place::parse(last)?))
    }

    pub fn first(&self) -> Place {
        Place { row: *self.rows.start(), column: *self.columns.start() }
    }

    /// The top left corner of the rectangle around `areas`.
    pub fn corner_of(areas: &[Area]) -> Place {
        Place {
            row: areas.iter().map(|area| *area.rows.start()).min().unwrap_or(1),
            column: areas.iter().map(|area| *area.columns.start()).min().unwrap_or(1),
        }
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows.contains(&place.row) && self.columns.contains(&place.column)
    }
}

/// The rows or columns up to `last` that are in none of the ranges.
pub(crate) fn gaps(mut ranges: Vec<RangeInclusive<u32>>, last: u32) -> Vec<RangeInclusive<u32>> {
    ranges.sort_by_key(|range| *range.start());
    let mut gaps = Vec::new();
    let mut next = 1;
    for range in ranges {
        gaps.push(next..=range.start().saturating_sub(1));
        next = next.max(range.end().saturating_add(1));
    }
    gaps.push(next..=last);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
