//! The records of one sheet, but for the values of its cells.

use std::ops::RangeInclusive;

use onediff_model::NodeKind;
use rustc_hash::FxHashMap;

use super::globals::Globals;
use super::records::{BEGINNING, END, area, byte, long, records, text, word};
use super::{charts, floats, links, rules};
use crate::error::{Result, damaged};
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place, gaps};
use crate::running;
use crate::workbook::{Allowance, Sheet};

/// Formula, blank, number, label, boolean, rich label and packed number.
const CELLS: [u16; 7] = [0x0006, 0x0201, 0x0203, 0x0204, 0x0205, 0x00D6, 0x027E];
const SHARED_STRING: u16 = 0x00FD;
const NUMBERS: u16 = 0x00BD;
const BLANKS: u16 = 0x00BE;
const ROW: u16 = 0x0208;
const COLUMNS: u16 = 0x007D;
const MERGES: u16 = 0x00E5;
const HEADER: u16 = 0x0014;
const FOOTER: u16 = 0x0015;
const PROTECTION: u16 = 0x0012;
const USUAL_ROW: u16 = 0x0225;
const USUAL_COLUMN: u16 = 0x0099;
const WINDOW: u16 = 0x023E;
const ARRAY: u16 = 0x0221;
const LINK: u16 = 0x01B8;
/// The kind of sheet that holds one chart and no cells ([MS-XLS] 2.4.21).
const CHART_SHEET: u16 = 0x0020;
/// In twips, and in 256ths of a character. Rows and columns no larger than this show nothing.
const HAIRLINE_ROW: u16 = 40;
const HAIRLINE_COLUMN: u16 = 127;

#[derive(Default)]
pub(super) struct Formats {
    /// The number of each cell's format, and of its shared string if it has one.
    pub cells: FxHashMap<Place, (u16, Option<u32>)>,
    /// The cells that each array formula fills.
    pub arrays: Vec<Area>,
}

pub(super) fn read(
    stream: &[u8],
    globals: &Globals,
    sheet: &mut Sheet,
    allowance: &mut Allowance<'_>,
) -> Result<Formats> {
    let mut formats = Formats::default();
    let mut rules = rules::Reader::default();
    let mut floats = floats::Reader::default();
    let mut usual_sizes = UsualSizes::default();
    let mut records = records(stream).skip(1);
    // A chart keeps a copy of its figures in records that look like cells.
    if word(stream, 6) == CHART_SHEET {
        charts::read(&mut records, globals, sheet);
        return Ok(formats);
    }
    while let Some(record) = records.next() {
        let data = record.data;
        let number = |at| u32::from(word(data, at)) + 1;
        let place = Place { row: number(0), column: number(2) };
        usual_sizes.add(record.kind, data);
        match record.kind {
            END => {
                sheet.hidden.extend(usual_sizes.hidden());
                return Ok(formats);
            }
            WINDOW => sheet.hides_zeros = word(data, 0) & 0x10 == 0,
            ARRAY => formats.arrays.push(Area {
                rows: number(0)..=number(2),
                columns: u32::from(byte(data, 4)) + 1..=u32::from(byte(data, 5)) + 1,
            }),
            BEGINNING => charts::read(&mut records, globals, sheet),
            SHARED_STRING => {
                formats.cells.insert(place, (word(data, 4), Some(long(data, 6))));
            }
            kind if CELLS.contains(&kind) => {
                formats.cells.insert(place, (word(data, 4), None));
            }
            NUMBERS | BLANKS => {
                let size = if record.kind == NUMBERS { 6 } else { 2 };
                let cells = data
                    .get(4..data.len().saturating_sub(2))
                    .unwrap_or_default()
                    .chunks_exact(size);
                for (column, cell) in (place.column..).zip(cells) {
                    formats.cells.insert(Place { column, ..place }, (word(cell, 0), None));
                }
            }
            ROW if word(data, 12) & 0x20 != 0 || (1..=HAIRLINE_ROW).contains(&word(data, 6)) => {
                sheet.hidden.push(Area::of_rows(place.row..=place.row));
            }
            COLUMNS if word(data, 8) & 1 != 0 || word(data, 4) <= HAIRLINE_COLUMN => {
                sheet.hidden.push(Area::of_columns(number(0)..=number(2)));
            }
            MERGES => {
                sheet.merges.extend(data.get(2..).unwrap_or_default().chunks_exact(8).map(area))
            }
            HEADER => running::add(NodeKind::Header, running::from_codes(&text(data, 2)), sheet),
            FOOTER => running::add(NodeKind::Footer, running::from_codes(&text(data, 2)), sheet),
            PROTECTION => sheet.is_protected = word(data, 0) != 0,
            kind if floats::RECORDS.contains(&kind) => floats.add(&record, sheet),
            LINK => sheet.links.extend(links::address(data).map(|address| (area(data), address))),
            kind if rules::RECORDS.contains(&kind) => {
                rules.add(&record, globals, sheet, allowance)?
            }
            _ => {}
        }
    }
    Err(damaged("a sheet is cut short"))
}

/// Whether the rows and columns that have no record of their own show nothing.
#[derive(Default)]
struct UsualSizes {
    hides_rows: bool,
    hides_columns: bool,
    listed_rows: Vec<RangeInclusive<u32>>,
    listed_columns: Vec<RangeInclusive<u32>>,
}

impl UsualSizes {
    fn add(&mut self, kind: u16, data: &[u8]) {
        let number = |at| u32::from(word(data, at)) + 1;
        match kind {
            USUAL_ROW => self.hides_rows = word(data, 0) & 2 != 0,
            USUAL_COLUMN => self.hides_columns = word(data, 0) <= HAIRLINE_COLUMN,
            ROW => self.listed_rows.push(number(0)..=number(0)),
            COLUMNS => self.listed_columns.push(number(0)..=number(2)),
            _ => {}
        }
    }

    fn hidden(self) -> Vec<Area> {
        let mut hidden = Vec::new();
        if self.hides_rows {
            hidden.extend(gaps(self.listed_rows, LAST_ROW).into_iter().map(Area::of_rows));
        }
        if self.hides_columns {
            hidden.extend(gaps(self.listed_columns, LAST_COLUMN).into_iter().map(Area::of_columns));
        }
        hidden
    }
}
