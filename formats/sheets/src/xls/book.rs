//! Joins the values and formulas of each sheet with their formats.

use std::io::Cursor;
use std::panic::catch_unwind;

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};
use onediff_model::{Object, ObjectKind};
use xxhash_rust::xxh3::xxh3_128;

use super::globals::{FontChanges, Globals, NAME};
use super::names;
use super::records::{END, records, stream, word};
use super::sheet::{self, Formats};
use crate::cell::{Cell, Run, Stored, Value};
use crate::error::{Error, Result, damaged};
use crate::look::{Font, Look};
use crate::numbers::Format;
use crate::residue::residue;
use crate::workbook::{Allowance, Sheet, Workbook, positions};

/// The version of the records of Excel 97 to 2003.
const BIFF_8: u16 = 0x0600;
const PASSWORD: u16 = 0x002F;
const TOO_OLD: Error = Error::Unsupported("a workbook of Excel 95 or earlier");

pub(crate) fn read(file: &[u8], allowance: &mut Allowance<'_>) -> Result<Workbook> {
    let stream = stream(file, "Workbook")
        .map_err(|error| if stream(file, "Book").is_ok() { TOO_OLD } else { error })?;
    if word(&stream, 4) != BIFF_8 {
        return Err(TOO_OLD);
    } else if records(&stream).take(4).any(|record| record.kind == PASSWORD) {
        return Err(Error::Encrypted);
    }
    let globals = Globals::new(&stream);
    let mut workbook = Workbook {
        active_sheet: globals.active_sheet,
        window: globals.window.clone(),
        counts_from_1904: globals.counts_from_1904,
        ..Workbook::default()
    };
    for record in records(&stream).take_while(|record| record.kind != END) {
        if record.kind == NAME
            && let Some(name) = names::read(record.data, &globals)
        {
            allowance.write(name.formula.len())?;
            workbook.names.push(name);
        }
    }
    workbook
        .residue
        .extend(globals.pictures.map(|digest| Object::new(ObjectKind::Picture, digest)));

    let mut sheets = Vec::new();

    let mut starts = globals.sheet_starts.clone();
    starts.sort_unstable();
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(damaged("two sheets are one"));
    }
    for &start in &globals.sheet_starts {
        let end = starts
            .get(starts.partition_point(|&other| other <= start))
            .copied()
            .unwrap_or(stream.len());
        let mut sheet = Sheet::default();
        let formats = sheet::read(
            stream.get(start..end).unwrap_or_default(),
            &globals,
            &mut sheet,
            allowance,
        )?;

        sheets.push((sheet, formats));
    }

    // calamine keeps the whole rectangle of each sheet's cells, the empty ones too.
    let mut options = XlsOptions::default();
    options.max_cells = allowance.limits.nodes;
    // It panics at a record or a formula that ends early.
    let values = catch_unwind(|| Xls::new_with_options(Cursor::new(file), options));
    let mut values = values.map_err(|_| damaged("a record ends early"))?.map_err(refusal)?;
    for ((mut sheet, formats), entry) in sheets.into_iter().zip(values.sheets_metadata().to_vec()) {
        sheet.name = entry.name;
        sheet.is_hidden = entry.visible != SheetVisible::Visible;
        if entry.typ != SheetType::Vba {
            add_cells(&mut values, &formats, &globals, &mut sheet, allowance)?;
        }
        workbook.sheets.push(sheet);
    }
    if let Some(project) = values.vba_project().map_err(refusal)? {
        let modules = project
            .get_module_names()
            .into_iter()
            .filter_map(|name| project.get_module_raw(name).ok());
        workbook.residue.push(residue("macros", modules.map(xxh3_128).fold(0, u128::wrapping_add)));
    }
    Ok(workbook)
}

fn refusal(error: XlsError) -> Error {
    if matches!(error, XlsError::Password) { Error::Encrypted } else { damaged(error) }
}

fn add_cells(
    values: &mut Xls<Cursor<&[u8]>>,
    formats: &Formats,
    globals: &Globals,
    sheet: &mut Sheet,
    allowance: &mut Allowance<'_>,
) -> Result<()> {
    let formulas = values.worksheet_formula(&sheet.name).map_err(refusal)?;
    let values = values.worksheet_range(&sheet.name).map_err(refusal)?;
    let plain = (Look::default(), Format::new(0, None, false));
    for (&place, &(format, string)) in &formats.cells {
        let at = (place.row - 1, place.column - 1);
        let (look, format) = globals.cells.get(usize::from(format)).unwrap_or(&plain);
        let word = |text: String| (vec![(text, look.font)], Stored::Text);
        let data = values.get_value(at).unwrap_or(&Data::Empty);
        let (runs, stored) = match data {
            Data::Int(number) => format.number(*number as f64, look.font),
            Data::Float(number) => format.number(*number, look.font),
            Data::DateTime(time) => format.number(time.as_f64(), look.font),
            Data::String(text) => {
                let changes = string.and_then(|number| globals.font_changes.get(&number));
                format.text(runs(text, look.font, changes, globals))
            }
            Data::Bool(truth) => format.text(vec![(truth.to_string().to_uppercase(), look.font)]),
            other => word(other.to_string()),
        };
        let formula =
            formulas.get_value(at).filter(|text| !text.is_empty()).map(|text| as_typed(text));
        allowance.add(
            Cell {
                place,
                runs,
                stored,
                value: value(data),
                formula,
                look: *look,
                ..Cell::default()
            },
            sheet,
        )?;
    }
    sheet.cells.sort_by_key(|cell| cell.place);
    // The other formats give an array formula to its first cell alone.
    for area in &formats.arrays {
        for at in positions(&sheet.cells, area, allowance)? {
            let cell = &mut sheet.cells[at];
            cell.formula.take_if(|_| cell.place != area.first());
            cell.put_formula_in_braces();
        }
    }
    Ok(())
}

fn value(data: &Data) -> Value {
    match data {
        Data::Empty => Value::Blank,
        Data::Int(number) => Value::Number(*number as f64),
        Data::Float(number) => Value::Number(*number),
        Data::DateTime(time) => Value::Number(time.as_f64()),
        Data::String(text) => Value::Text(text.clone()),
        Data::Bool(truth) => Value::Truth(*truth),
        Data::Error(_) => Value::Error,
        _ => Value::Unknown,
    }
}

/// The format stores a newer function as a call of its name, and a whole column as all its rows.
fn as_typed(formula: &str) -> String {
    let mut typed = String::from("=");
    for (index, part) in formula.split("User(_xlfn.").enumerate() {
        typed += &if index == 0 { part.to_owned() } else { part.replacen(',', "(", 1) };
    }
    while let Some((start, end)) = typed.split_once("$65536")
        && let Some((first, last)) = start.rsplit_once("$1:")
    {
        typed = format!("{first}:{last}{end}");
    }
    typed
}

fn runs(text: &str, first: Font, changes: Option<&FontChanges>, globals: &Globals) -> Vec<Run> {
    let Some(changes) = changes else { return vec![(text.to_owned(), first)] };
    let mut changes = changes.iter().peekable();
    let mut runs = vec![(String::new(), first)];
    let mut offset = 0;
    for c in text.chars() {
        while let Some((_, font)) = changes.next_if(|(start, _)| usize::from(*start) <= offset) {
            runs.push((
                String::new(),
                globals.fonts.get(usize::from(*font)).copied().unwrap_or(first),
            ));
        }
        runs.last_mut().into_iter().for_each(|(words, _)| words.push(c));
        offset += c.len_utf16();
    }
    runs.retain(|(words, _)| !words.is_empty());
    runs
}
