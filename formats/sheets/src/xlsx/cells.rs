//! The rows and cells of a sheet.

use rustc_hash::FxHashMap;

use super::styles::{RichText, Styles, unescaped};
use crate::cell::{Cell, Stored, Value};
use crate::error::{Result, damaged};
use crate::look::MINUTE_SIZE;
use crate::numbers;
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place};
use crate::residue::residue;
use crate::workbook::{Allowance, Sheet};
use crate::xml::{Element, Local};

/// What all sheets draw on.
pub(super) struct Shared {
    pub styles: Styles,
    pub strings: Vec<RichText>,
}

/// By their numbers, the formulas that are written once for a range, each with its first cell.
type Templates = FxHashMap<u32, (String, Place)>;

/// `usual_height` is that of the rows which state none, in points.
pub(super) fn read_rows(
    rows: Element<'_>,
    usual_height: Option<f64>,
    shared: &Shared,
    sheet: &mut Sheet,
    allowance: &mut Allowance<'_>,
) -> Result<()> {
    let mut templates = Templates::default();
    let mut number = 0;
    for row in rows.elements() {
        if row.name() != "row" {
            sheet.objects.push(residue("", row.digest()));
            continue;
        }
        number = row.number("r").unwrap_or(number + 1).min(LAST_ROW);
        if row.is_on("hidden")
            || row.number("ht").or(usual_height).is_some_and(|points| points <= MINUTE_SIZE)
        {
            sheet.hidden.push(Area::of_rows(number..=number));
        }
        let mut place = Place { row: number, column: 0 };
        for element in row.elements() {
            let parts = ["v", "f", "is"];
            if element.name() != "c" || element.elements().any(|part| !parts.contains(&part.name()))
            {
                sheet.objects.push(residue("", element.digest()));
            }
            place = element
                .get("r")
                .and_then(Place::parse)
                .unwrap_or(Place { column: place.column + 1, ..place });
            if place.row > LAST_ROW || place.column > LAST_COLUMN {
                return Err(damaged("a cell lies outside its sheet"));
            }
            let mut cell = read_value(element, place, shared)?;
            cell.formula = element.one("f").and_then(|own| formula(own, place, &mut templates));
            // A formula that spills is stored as an array too, with `cm`, and has no braces.
            let is_array = element.one("f").is_some_and(|own| own.get("t") == Some("array"));
            if is_array && element.get("cm").is_none() {
                cell.put_formula_in_braces();
            }
            let has_result = element.get("t") == Some("str") && element.one("v").is_some();
            if cell.formula.is_some()
                && cell.runs.is_empty()
                && cell.stored == Stored::Text
                && !has_result
            {
                cell.stored = Stored::Missing;
                cell.value = Value::Unknown;
            } else if has_result && cell.value == Value::Blank {
                cell.value = Value::Text(String::new());
            }
            allowance.add(cell, sheet)?;
        }
    }
    Ok(())
}

fn read_value(element: Element<'_>, place: Place, shared: &Shared) -> Result<Cell> {
    let (look, format) = shared.styles.of_cell(element.number("s").unwrap_or(0));
    let value = element.one("v").and_then(|value| value.text()).unwrap_or_default();
    let rich = |text: &RichText| {
        let runs = text.iter().map(|(words, font)| (words.clone(), font.unwrap_or(look.font)));
        let whole = text.iter().map(|(words, _)| words.as_str()).collect();
        (format.text(runs.collect()), Value::Text(whole))
    };
    let plain = |text: &str| vec![(text.to_owned(), look.font)];
    let ((runs, stored), value) = match element.get("t") {
        _ if let Some(text) = element.one("is") => rich(&shared.styles.rich_text(text)),
        _ if value.is_empty() => Default::default(),
        Some("s") => {
            let text = value.trim().parse().ok().and_then(|at: usize| shared.strings.get(at));
            rich(text.ok_or_else(|| damaged("a cell's text is missing"))?)
        }
        Some("b") => {
            let truth = matches!(value, "1" | "true");
            (format.text(plain(if truth { "TRUE" } else { "FALSE" })), Value::Truth(truth))
        }
        Some("d") => {
            let shown = (plain(value.trim_end_matches("T00:00:00")), numbers::date(value));
            (shown, numbers::serial(value).map_or(Value::Unknown, Value::Number))
        }
        Some("e") => (format.text(plain(value)), Value::Error),
        None | Some("n") if let Ok(number) = value.trim().parse() => {
            (format.number(number, look.font), Value::Number(number))
        }
        _ => rich(&vec![(unescaped(value), None)]),
    };
    Ok(Cell { place, runs, stored, value, look: *look, ..Cell::default() })
}

fn formula(element: Element<'_>, place: Place, templates: &mut Templates) -> Option<String> {
    let number = element.number("si").filter(|_| element.get("t") == Some("shared"));
    let text = match (element.text(), number) {
        (Some(text), _) => {
            templates.extend(number.map(|number| (number, (text.to_owned(), place))));
            text.to_owned()
        }
        (None, number) => {
            let (template, first) = templates.get(&number?)?;
            calamine::expand_shared_formula(
                template,
                (first.row, first.column),
                (place.row, place.column),
            )
            .ok()?
        }
    };
    Some(as_typed(&text))
}

/// Functions that are newer than Excel 2007 have a prefix that nobody sees.
pub(super) fn as_typed(formula: &str) -> String {
    format!("={}", formula.replace("_xlfn.", "").replace("_xlws.", "").replace("_xlpm.", ""))
}
