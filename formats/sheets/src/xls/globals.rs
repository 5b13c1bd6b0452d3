//! What all sheets draw on: fonts, formats, colours, and the fonts within shared strings.

use onediff_model::{Colour, Height, symbol_font};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::records::{END, Record, byte, counted_text, long, records, text, word};
use crate::look::{Font, Look, MINUTE_SIZE, usual_palette};
use crate::numbers::Format;
use crate::place::{Area, Place};

const FONT: u16 = 0x0031;
const NUMBER_FORMAT: u16 = 0x041E;
const CELL_FORMAT: u16 = 0x00E0;
const PALETTE: u16 = 0x0092;
const SHEET: u16 = 0x0085;
const DATE_SYSTEM: u16 = 0x0022;
const SHARED_STRINGS: u16 = 0x00FC;
const WINDOW: u16 = 0x003D;
const EMBEDDED_SIZE: u16 = 0x00DE;
const DRAWING_GROUP: u16 = 0x00EB;
pub(super) const NAME: u16 = 0x0018;
const REFERRED_BOOK: u16 = 0x01AE;
const REFERRED_SHEETS: u16 = 0x0017;
/// Marks the referred workbook that is this one ([MS-XLS] 2.4.271).
const OWN_BOOK: u16 = 0x0401;
/// A palette's own colours start at this number.
const FIRST_OWN_COLOUR: usize = 8;
/// No font has this number ([MS-XLS] 2.5.129).
const SKIPPED_FONT: usize = 4;
const TWIPS_PER_POINT: f64 = 20.0;

/// Where each font comes into force, in UTF-16 units.
pub(super) type FontChanges = Vec<(u16, u16)>;

#[derive(Default)]
pub(super) struct Globals {
    pub fonts: Vec<Font>,
    pub cells: Vec<(Look, Format)>,
    pub palette: Vec<Colour>,
    /// The file's own number formats, by their ids.
    pub codes: FxHashMap<u16, String>,
    pub counts_from_1904: bool,
    pub sheet_names: Vec<String>,
    /// Formulas know sheets and names by their positions in these lists. Each entry of the first is
    /// the first and last of a run of sheets, or none for those of another file.
    pub referred_sheets: Vec<Option<[usize; 2]>>,
    pub names: Vec<String>,
    /// Where the records of each sheet start.
    pub sheet_starts: Vec<usize>,
    /// By the number of the shared string.
    pub font_changes: FxHashMap<u32, FontChanges>,
    pub active_sheet: usize,
    pub window: Option<Area>,
    /// A digest of all pictures, if there are any.
    pub pictures: Option<u128>,
}

impl Globals {
    pub fn new(stream: &[u8]) -> Globals {
        let all: Vec<Record<'_>> =
            records(stream).take_while(|record| record.kind != END).collect();
        let of_kind =
            |kind| all.iter().filter(move |record| record.kind == kind).map(|record| record.data);
        let mut globals = Globals { palette: usual_palette(), ..Globals::default() };
        let own_colours =
            of_kind(PALETTE).flat_map(|data| data.get(2..).unwrap_or_default().chunks_exact(4));
        for (slot, colour) in globals.palette[FIRST_OWN_COLOUR..].iter_mut().zip(own_colours) {
            slot.copy_from_slice(&colour[..3]);
        }
        for data in of_kind(FONT) {
            globals.fonts.extend((globals.fonts.len() == SKIPPED_FONT).then(Font::default));
            globals.fonts.push(globals.font(data));
        }
        let codes: FxHashMap<u16, String> =
            of_kind(NUMBER_FORMAT).map(|data| (word(data, 0), text(data, 4))).collect();
        let counts_from_1904 = of_kind(DATE_SYSTEM).any(|data| word(data, 0) == 1);
        for data in of_kind(CELL_FORMAT) {
            let id = word(data, 2);
            let format =
                Format::new(id.into(), codes.get(&id).map(String::as_str), counts_from_1904);
            globals.cells.push((globals.look(data), format));
        }
        globals.codes = codes;
        globals.counts_from_1904 = counts_from_1904;
        globals.names = of_kind(NAME).map(|data| name_label(data).0).collect();
        globals.sheet_names =
            of_kind(SHEET).map(|data| counted_text(data, 7, byte(data, 6).into()).0).collect();
        let own_book = of_kind(REFERRED_BOOK).position(|data| word(data, 2) == OWN_BOOK);
        let referred = of_kind(REFERRED_SHEETS)
            .flat_map(|data| data.get(2..).unwrap_or_default().chunks_exact(6));
        for entry in referred {
            let [book, first, last] = [0, 2, 4].map(|at| usize::from(word(entry, at)));
            globals.referred_sheets.push((Some(book) == own_book).then_some([first, last]));
        }
        globals.sheet_starts = of_kind(SHEET).map(|data| long(data, 0) as usize).collect();
        globals.active_sheet = of_kind(WINDOW).next().map_or(0, |data| word(data, 10).into());
        globals.window = of_kind(EMBEDDED_SIZE).next().map(|data| {
            let corner = |row, column| Place {
                row: u32::from(word(data, row)) + 1,
                column: u32::from(byte(data, column)) + 1,
            };
            Area::new(corner(2, 6), corner(4, 7))
        });
        for record in &all {
            match record.kind {
                SHARED_STRINGS => globals.font_changes = font_changes(record),
                DRAWING_GROUP => globals.pictures = pictures(record).or(globals.pictures),
                _ => {}
            }
        }
        globals
    }

    /// [MS-XLS] 2.4.122.
    fn font(&self, data: &[u8]) -> Font {
        const BOLD_WEIGHT: u16 = 600;
        Font {
            is_minute: f64::from(word(data, 0)) / TWIPS_PER_POINT <= MINUTE_SIZE,
            is_italic: word(data, 2) & 2 != 0,
            is_struck: word(data, 2) & 8 != 0,
            ink: self.palette.get(usize::from(word(data, 4))).copied(),
            format_ink: None,
            symbol_font: symbol_font(
                &counted_text(data, 15, byte(data, 14).into()).0.to_lowercase(),
            ),
            is_bold: word(data, 6) >= BOLD_WEIGHT,
            height: match word(data, 8) {
                1 => Height::Raised,
                2 => Height::Lowered,
                _ => Height::Level,
            },
            is_underlined: byte(data, 10) != 0,
        }
    }

    /// [MS-XLS] 2.4.353 and 2.5.20.
    fn look(&self, data: &[u8]) -> Look {
        Look {
            font: self.fonts.get(usize::from(word(data, 0))).copied().unwrap_or_default(),
            fill: match long(data, 14) >> 26 {
                0 => None,
                1 => self.palette.get(usize::from(word(data, 18) & 0x7F)).copied(),
                _ => Some(crate::look::MIXED),
            },
            is_crossed_out: long(data, 10) >> 30 != 0,
            hides_formula: word(data, 4) & 2 != 0,
        }
    }
}

/// The store of pictures is the Office drawing record 0xF001, among those of the group.
fn pictures(group: &Record<'_>) -> Option<u128> {
    const HEADER: usize = 8;
    let mut at = HEADER;
    while word(group.data, at + 2) != 0xF001 {
        at = at
            .checked_add(HEADER + long(group.data, at + 4) as usize)
            .filter(|&at| at < group.data.len())?;
    }
    let mut digest = Xxh3::new();
    [&group.data[at..]].iter().chain(&group.more).for_each(|data| digest.update(data));
    Some(digest.digest128())
}

/// Walks the shared strings ([MS-XLS] 2.5.293) for those that have fonts of their own.
fn font_changes(table: &Record<'_>) -> FxHashMap<u32, FontChanges> {
    let mut bytes =
        Continued { current: table.data.get(8..).unwrap_or_default(), rest: &table.more };
    let mut found = FxHashMap::default();
    for number in 0..long(table.data, 4) {
        match bytes.string() {
            Some(changes) if changes.is_empty() => {}
            Some(changes) => drop(found.insert(number, changes)),
            None => break,
        }
    }
    found
}

/// Data that goes on in further records.
struct Continued<'a> {
    current: &'a [u8],
    rest: &'a [&'a [u8]],
}

impl Continued<'_> {
    fn byte(&mut self) -> Option<u8> {
        while self.current.is_empty() {
            self.current = self.rest.split_off_first()?;
        }
        self.current.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    fn string(&mut self) -> Option<FontChanges> {
        let length = self.word()?;
        let flags = self.byte()?;
        let runs = if flags & 8 != 0 { self.word()? } else { 0 };
        let phonetic_bytes = if flags & 4 != 0 {
            u32::from(self.word()?) | u32::from(self.word()?) << 16
        } else {
            0
        };
        let mut is_wide = flags & 1 != 0;
        for _ in 0..length {
            // Where the characters go on in another record, it says their width again.
            if self.current.is_empty() {
                is_wide = self.byte()? & 1 != 0;
            }
            self.current = self.current.get(1 + usize::from(is_wide)..)?;
        }
        let changes = (0..runs).map(|_| Some((self.word()?, self.word()?))).collect();
        for _ in 0..phonetic_bytes {
            self.byte()?;
        }
        changes
    }
}

/// From the record of a defined name, the name itself and where its formula starts.
pub(super) fn name_label(record: &[u8]) -> (String, usize) {
    const NAME_START: usize = 14;
    let (name, length) = counted_text(record, NAME_START, byte(record, 3).into());
    (name, NAME_START + length)
}
