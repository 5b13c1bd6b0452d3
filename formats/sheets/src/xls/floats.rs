//! The comments, shapes and pictures of a sheet, each of which takes several records.

use onediff_model::{Object, ObjectKind};
use rustc_hash::FxHashMap;

use super::records::{Record, text, word};
use crate::place::Place;
use crate::workbook::Sheet;

const DRAWING: u16 = 0x00EC;
const OBJECT: u16 = 0x005D;
const OBJECT_TEXT: u16 = 0x01B6;
const NOTE: u16 = 0x001C;
pub(super) const RECORDS: [u16; 4] = [DRAWING, OBJECT, OBJECT_TEXT, NOTE];
/// Kinds of object ([MS-XLS] 2.5.143).
const PICTURE: u16 = 0x08;
const COMMENT: u16 = 0x19;
/// The header of the part of a drawing that ties it to cells ([MS-XLS] 2.5.193).
const ANCHOR: [u8; 8] = [0, 0, 0x10, 0xF0, 18, 0, 0, 0];

#[derive(Default)]
pub(super) struct Reader {
    /// The cell under the top left corner of the next object, and of the last.
    next_corner: Option<Place>,
    corner: Option<Place>,
    /// The id of the last object, if that is a comment.
    comment: Option<u16>,
    /// By its id, the position of each comment among the sheet's.
    comments: FxHashMap<u16, usize>,
}

impl Reader {
    pub fn add(&mut self, record: &Record<'_>, sheet: &mut Sheet) {
        let data = record.data;
        let before = sheet.floats();
        match (record.kind, self.comment) {
            (DRAWING, _) => {
                let anchor = data.windows(ANCHOR.len()).position(|own| own == ANCHOR);
                self.next_corner = anchor.map(|at| place(data, at + 14, at + 10));
            }
            (OBJECT, _) => {
                self.corner = self.next_corner.take();
                self.comment = (word(data, 4) == COMMENT).then_some(word(data, 6));
                // What pictures show is stored for the whole workbook, and is compared there.
                if word(data, 4) == PICTURE {
                    sheet.objects.push(Object::new(ObjectKind::Picture, 0));
                }
            }
            (OBJECT_TEXT, Some(id)) => {
                self.comments.insert(id, sheet.comments.len());
                sheet.comments.push((Place::default(), object_text(record)));
            }
            (OBJECT_TEXT, None) => {
                sheet.captions.extend(object_text(record).lines().map(str::to_owned))
            }
            (NOTE, _) if let Some(&at) = self.comments.get(&word(data, 6)) => {
                sheet.comments[at].0 = place(data, 0, 2);
            }
            _ => {}
        }
        if let Some(corner) = self.corner {
            sheet.place_floats(before, corner);
        }
    }
}

/// From the offsets of its row and column, which count from 0.
fn place(data: &[u8], row: usize, column: usize) -> Place {
    Place { row: u32::from(word(data, row)) + 1, column: u32::from(word(data, column)) + 1 }
}

/// The text is in the records that continue this one, and their fonts after it ([MS-XLS] 2.4.329).
fn object_text(record: &Record<'_>) -> String {
    let length = usize::from(word(record.data, 10));
    let units =
        record.more.iter().flat_map(|data| text(data, 0).encode_utf16().collect::<Vec<_>>());
    String::from_utf16_lossy(&units.take(length).collect::<Vec<_>>())
}
