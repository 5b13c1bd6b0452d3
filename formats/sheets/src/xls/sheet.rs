//! The records of one sheet, but for the values of its cells.

use onediff_model::NodeKind;
use rustc_hash::FxHashMap;

use super::globals::Globals;
use super::records::{BEGINNING, END, Record, area, long, records, text, word};
use super::{charts, links, rules};
use crate::error::{Result, damaged};
use crate::place::{Area, Place};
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
const OBJECT: u16 = 0x005D;
const OBJECT_TEXT: u16 = 0x01B6;
const LINK: u16 = 0x01B8;
/// The kind of sheet that holds one chart and no cells ([MS-XLS] 2.4.21).
const CHART_SHEET: u16 = 0x0020;
/// The kind of object that is a comment.
const COMMENT: u16 = 0x19;
/// In twips, and in 256ths of a character. Rows and columns no larger than this show nothing.
const HAIRLINE_ROW: u16 = 40;
const HAIRLINE_COLUMN: u16 = 127;

/// The number of each cell's format, and of its shared string if it has one.
pub(super) type Formats = FxHashMap<Place, (u16, Option<u32>)>;

pub(super) fn read(
    stream: &[u8],
    globals: &Globals,
    sheet: &mut Sheet,
    allowance: &mut Allowance<'_>,
) -> Result<Formats> {
    let mut formats = Formats::default();
    let mut rules = rules::Reader::default();
    let mut is_comment = false;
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
        match record.kind {
            END => return Ok(formats),
            BEGINNING => charts::read(&mut records, globals, sheet),
            SHARED_STRING => drop(formats.insert(place, (word(data, 4), Some(long(data, 6))))),
            kind if CELLS.contains(&kind) => drop(formats.insert(place, (word(data, 4), None))),
            NUMBERS | BLANKS => {
                let size = if record.kind == NUMBERS { 6 } else { 2 };
                let cells = data
                    .get(4..data.len().saturating_sub(2))
                    .unwrap_or_default()
                    .chunks_exact(size);
                for (column, cell) in (place.column..).zip(cells) {
                    formats.insert(Place { column, ..place }, (word(cell, 0), None));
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
            OBJECT => is_comment = word(data, 4) == COMMENT,
            OBJECT_TEXT if is_comment => sheet.comments.push(object_text(&record)),
            OBJECT_TEXT => sheet.captions.extend(object_text(&record).lines().map(str::to_owned)),
            LINK => sheet.links.extend(links::address(data).map(|address| (area(data), address))),
            kind if rules::RECORDS.contains(&kind) => {
                rules.add(&record, globals, sheet, allowance)?
            }
            _ => {}
        }
    }
    Err(damaged("a sheet is cut short"))
}

/// The text is in the records that continue this one, and their fonts after it ([MS-XLS] 2.4.329).
fn object_text(record: &Record<'_>) -> String {
    let length = usize::from(word(record.data, 10));
    let units =
        record.more.iter().flat_map(|data| text(data, 0).encode_utf16().collect::<Vec<_>>());
    String::from_utf16_lossy(&units.take(length).collect::<Vec<_>>())
}
