//! Defined names ([MS-XLS] 2.4.150).

use super::formulas::{decode, in_hexadecimal};
use super::globals::{Globals, name_label};
use super::records::word;
use crate::place::Place;
use crate::workbook::Name;

const HIDDEN: u16 = 0x01;
/// The name of a macro, or one of Excel's own such as the print area.
const NOT_DEFINED_BY_USER: u16 = 0x08 | 0x20;

pub(super) fn read(record: &[u8], globals: &Globals) -> Option<Name> {
    if word(record, 0) & NOT_DEFINED_BY_USER != 0 {
        return None;
    }
    let (name, start) = name_label(record);
    // The values of an array follow the tokens.
    let rest = record.get(start..)?;
    let decoded = decode(rest.get(..word(record, 4).into())?, Place { row: 1, column: 1 }, globals);
    Some(Name {
        name,
        sheet: usize::from(word(record, 8)).checked_sub(1),
        is_hidden: word(record, 0) & HIDDEN != 0,
        masked_formula: decoded.is_none().then(|| "[not read]".to_owned()),
        // With its `#`, no rule takes this for a string.
        formula: format!("={}", decoded.unwrap_or_else(|| format!("#{}", in_hexadecimal(rest)))),
    })
}
