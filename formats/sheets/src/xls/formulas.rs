//! Writes the stored formula of a name or a rule as Excel shows it ([MS-XLS] 2.5.198). calamine
//! does that only for cells.

use super::globals::Globals;
use super::records::{byte, counted_text, long, word};
use crate::place::{LAST_COLUMN, LAST_ROW, Place, letters};
use crate::tokens::quoted;

/// Those of the tokens from 0x03 on.
const OPERATORS: [&str; 15] =
    ["+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":"];
/// The functions that names and rules commonly use: each one's number, name, and count of arguments
/// where its token does not give that ([MS-XLS] 2.5.198.17).
#[rustfmt::skip]
const FUNCTIONS: [(u16, &str, usize); 53] = [
    (0, "COUNT", 0), (1, "IF", 0), (2, "ISNA", 1), (3, "ISERROR", 1), (4, "SUM", 0),
    (5, "AVERAGE", 0), (6, "MIN", 0), (7, "MAX", 0), (8, "ROW", 0), (9, "COLUMN", 0),
    (10, "NA", 0), (24, "ABS", 1), (25, "INT", 1), (27, "ROUND", 2), (28, "LOOKUP", 0),
    (29, "INDEX", 0), (31, "MID", 3), (32, "LEN", 1), (33, "VALUE", 1), (34, "TRUE", 0),
    (35, "FALSE", 0), (36, "AND", 0), (37, "OR", 0), (38, "NOT", 1), (39, "MOD", 2),
    (64, "MATCH", 0), (65, "DATE", 3), (67, "DAY", 1), (68, "MONTH", 1), (69, "YEAR", 1),
    (70, "WEEKDAY", 0), (74, "NOW", 0), (78, "OFFSET", 0), (82, "SEARCH", 0), (100, "CHOOSE", 0),
    (101, "HLOOKUP", 0), (102, "VLOOKUP", 0), (112, "LOWER", 1), (113, "UPPER", 1),
    (115, "LEFT", 0), (116, "RIGHT", 0), (117, "EXACT", 2), (118, "TRIM", 1), (124, "FIND", 0),
    (126, "ISERR", 1), (127, "ISTEXT", 1), (128, "ISNUMBER", 1), (129, "ISBLANK", 1),
    (148, "INDIRECT", 0), (169, "COUNTA", 0), (221, "TODAY", 0), (345, "SUMIF", 0),
    (346, "COUNTIF", 2),
];
/// Excel allows no longer formula.
const LONGEST_FORMULA: usize = 8192;
const RELATIVE_ROW: u16 = 0x8000;
const RELATIVE_COLUMN: u16 = 0x4000;

struct Decoder<'g> {
    globals: &'g Globals,
    origin: Place,
    /// The tokens come in reverse Polish order.
    stack: Vec<String>,
}

/// The formula for the cell at `origin`, without its `=`; none if it has a token that is not known.
pub(super) fn decode(mut tokens: &[u8], origin: Place, globals: &Globals) -> Option<String> {
    let mut decoder = Decoder { globals, origin, stack: Vec::new() };
    while let Some((&kind, data)) = tokens.split_first() {
        // From 0x20 on, each token has three numbers, for a reference, a value and an array.
        let kind = if kind < 0x20 { kind } else { kind & 0x1F | 0x20 };
        let (text, length) = decoder.token(kind, data)?;
        if text.as_ref().is_some_and(|text| text.len() > LONGEST_FORMULA) {
            return None;
        }
        decoder.stack.extend(text);
        tokens = data.get(length..)?;
    }
    decoder.stack.pop().filter(|_| decoder.stack.is_empty())
}

/// Stands for a formula that cannot be decoded, so that it still compares.
pub(super) fn in_hexadecimal(tokens: &[u8]) -> String {
    quoted(&tokens.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

impl Decoder<'_> {
    /// What a token leaves on the stack, and the length of its data.
    fn token(&mut self, kind: u8, data: &[u8]) -> Option<(Option<String>, usize)> {
        let (text, length) = match kind {
            0x03..=0x11 => {
                let right = self.stack.pop()?;
                (self.stack.pop()? + OPERATORS[usize::from(kind) - 3] + &right, 0)
            }
            0x12 => (format!("+{}", self.stack.pop()?), 0),
            0x13 => (format!("-{}", self.stack.pop()?), 0),
            0x14 => (format!("{}%", self.stack.pop()?), 0),
            0x15 => (format!("({})", self.stack.pop()?), 0),
            // An argument that is left out.
            0x16 => (String::new(), 0),
            0x17 => {
                let (text, length) = counted_text(data, 1, byte(data, 0).into());
                (quoted(&text), 1 + length)
            }
            0x19 if byte(data, 0) == 0x10 => (format!("SUM({})", self.stack.pop()?), 3),
            // The jumps of CHOOSE; then other jumps, and spaces.
            0x19 if byte(data, 0) == 0x04 => {
                return Some((None, 5 + 2 * usize::from(word(data, 1))));
            }
            0x19 | 0x29 => return Some((None, if kind == 0x19 { 3 } else { 2 })),
            0x1D => (if byte(data, 0) == 0 { "FALSE" } else { "TRUE" }.to_owned(), 1),
            0x1E => (word(data, 0).to_string(), 2),
            0x1F => (f64::from_le_bytes(*data.first_chunk()?).to_string(), 8),
            0x21 => (self.call(word(data, 0), None)?, 2),
            0x22 => (self.call(word(data, 1), Some(byte(data, 0).into()))?, 3),
            0x23 => (self.globals.names.get((long(data, 0) as usize).checked_sub(1)?)?.clone(), 4),
            0x24 | 0x2C => (self.cell(word(data, 0), word(data, 2), kind == 0x2C), 4),
            0x25 | 0x2D => (self.area(data, kind == 0x2D), 8),
            0x3A => (self.sheet(data)? + &self.cell(word(data, 2), word(data, 4), true), 6),
            0x3B => (self.sheet(data)? + &self.area(data.get(2..)?, true), 10),
            0x3C | 0x3D => ("#REF!".to_owned(), if kind == 0x3C { 6 } else { 10 }),
            _ => return None,
        };
        Some((Some(text), length))
    }

    fn call(&mut self, number: u16, count: Option<usize>) -> Option<String> {
        let (_, name, fixed_count) = FUNCTIONS.iter().find(|(own, ..)| *own == number)?;
        let first = self.stack.len().checked_sub(count.unwrap_or(*fixed_count))?;
        Some(format!("{name}({})", self.stack.split_off(first).join(",")))
    }

    /// `'Our fees'!`, `Fees!` or `Jan:Mar!`.
    fn sheet(&self, data: &[u8]) -> Option<String> {
        let [first, last] = (*self.globals.referred_sheets.get(usize::from(word(data, 0)))?)?;
        let mut name = self.globals.sheet_names.get(first)?.clone();
        if last != first {
            name.extend([":", self.globals.sheet_names.get(last)?]);
        }
        Some(match name.chars().all(|c| c.is_alphanumeric() || c == ':') {
            true => format!("{name}!"),
            false => format!("'{}'!", name.replace('\'', "''")),
        })
    }

    fn area(&self, data: &[u8], is_offset: bool) -> String {
        let first = self.cell(word(data, 0), word(data, 4), is_offset);
        let last = self.cell(word(data, 2), word(data, 6), is_offset);
        // A whole column is stored as all its rows.
        match first.strip_suffix("$1").zip(last.strip_suffix("$65536")) {
            Some((first, last)) => format!("{first}:{last}"),
            None => format!("{first}:{last}"),
        }
    }

    /// With `is_offset`, a relative row or column is stored as its distance from the origin.
    fn cell(&self, row: u16, column: u16, is_offset: bool) -> String {
        let [own_column, _] = column.to_le_bytes();
        let row = match column & RELATIVE_ROW {
            0 => format!("${}", u32::from(row) + 1),
            _ if is_offset => {
                moved(self.origin.row, row.cast_signed().into(), LAST_ROW).to_string()
            }
            _ => (u32::from(row) + 1).to_string(),
        };
        let column = match column & RELATIVE_COLUMN {
            0 => format!("${}", letters(u32::from(own_column) + 1)),
            _ if is_offset => {
                letters(moved(self.origin.column, own_column.cast_signed().into(), LAST_COLUMN))
            }
            _ => letters(u32::from(own_column) + 1),
        };
        column + &row
    }
}

/// A reference wraps round the sheet.
fn moved(number: u32, distance: i64, most: u32) -> u32 {
    (i64::from(number) - 1 + distance).rem_euclid(most.into()) as u32 + 1
}
