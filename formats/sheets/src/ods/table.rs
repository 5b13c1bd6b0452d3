//! One sheet.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use onediff_model::{Object, ObjectKind, single_spaced};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::styles::Styles;
use super::{charts, formulas, rules, text};
use crate::archive::Archive;
use crate::cell::{Cell, Stored, Value};
use crate::error::Result;
use crate::look::Look;
use crate::numbers::{self, Format};
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place};
use crate::residue::residue;
use crate::workbook::{Allowance, Sheet};
use crate::xml::{self, Element, Local};

/// These hold rows or columns.
const GROUPS: [&str; 6] = [
    "table-header-rows",
    "table-row-group",
    "table-rows",
    "table-header-columns",
    "table-column-group",
    "table-columns",
];
/// Settings for editing, and what is read apart from the cells.
const UNSEEN: [&str; 7] = [
    "conditional-formats",
    "detective",
    "forms",
    "named-expressions",
    "soft-page-break",
    "table-protection",
    "table-source",
];
/// A number without a format has no more characters in Excel.
const LONGEST_GENERAL: usize = 11;

/// More blanks in a row than this only fill it to the sheet's edge.
const MOST_SHADED: u32 = 64;

pub(super) struct Reader<'r, 'a, 'z, 'l> {
    pub styles: &'r Styles<'a>,
    pub archive: &'r mut Archive<'z>,
    pub allowance: &'r mut Allowance<'l>,
    pub sheet: Sheet,
    /// The style of each column's cells.
    pub columns: Vec<Option<&'a str>>,
    /// The look of each style, and whether it has rules.
    pub looks: FxHashMap<Option<&'a str>, (Look, bool)>,
    /// The number format of each style that has one.
    pub formats: FxHashMap<Option<&'a str>, Format>,
    /// The cells of each style that has rules.
    pub ruled: BTreeMap<Option<&'a str>, Vec<Area>>,
}

/// The numbers that an element takes after `last`, which may be many if it is repeated.
fn next_numbers(element: Element<'_>, repeats: &str, last: u32, most: u32) -> RangeInclusive<u32> {
    last + 1..=last.saturating_add(element.number(repeats).unwrap_or(1).max(1)).min(most)
}

/// What a cell that shows `text` holds.
fn value(cell: Element<'_>, text: String) -> Value {
    // LibreOffice marks an error in a second attribute of this name.
    if cell.attributes().any(|own| own.name() == "value-type" && own.value() == "error") {
        Value::Error
    } else if let Some(number) = cell.number("value") {
        Value::Number(number)
    } else if let Some(date) = cell.get("date-value") {
        numbers::serial(date).map_or(Value::Unknown, Value::Number)
    } else if let Some(truth) = cell.get("boolean-value") {
        Value::Truth(truth == "true")
    } else if let Some(time) = cell.get("time-value") {
        days(time).map_or(Value::Unknown, Value::Number)
    } else if let Some(stated) = cell.get("string-value") {
        Value::Text(stated.to_owned())
    } else if cell.get("formula").is_some()
        && cell.one("p").is_none()
        && cell.get("value-type").is_none()
    {
        Value::Unknown
    } else if text.is_empty() && cell.get("formula").is_none() {
        Value::Blank
    } else {
        Value::Text(text)
    }
}

/// What a cell that is no number or date stores, if that is not what it shows. `shown` has single
/// spaces.
fn stored_apart(cell: Element<'_>, shown: &str) -> Option<Stored> {
    let text = cell.get("string-value");
    match text.or(cell.get("time-value")).or(cell.get("boolean-value")) {
        Some(value) if shown.is_empty() && !value.is_empty() => {
            Some(Stored::Unshown(value.to_owned()))
        }
        Some(value) if text.is_some() && !shown.contains(&single_spaced(value)) => {
            Some(Stored::Replaced(value.to_owned()))
        }
        None if cell.one("p").is_none() && cell.get("value-type").is_none() => {
            Some(Stored::Missing)
        }
        _ => None,
    }
}

/// From `PT09H30M00S`.
fn days(time: &str) -> Option<f64> {
    let (hours, rest) = time.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    Some((hours? + minutes? / 60.0 + seconds? / 3600.0) / 24.0)
}

impl<'a> Reader<'_, 'a, '_, '_> {
    pub fn read(mut self, table: Element<'a>) -> Result<Sheet> {
        let mut last_row = 0;
        let mut waiting: Vec<Element<'a>> =
            table.children().rev().filter(Element::is_element).collect();
        while let Some(element) = waiting.pop() {
            match element.name() {
                "table-column" => {
                    let columns = next_numbers(
                        element,
                        "number-columns-repeated",
                        self.columns.len() as u32,
                        LAST_COLUMN,
                    );
                    self.columns
                        .resize(*columns.end() as usize, element.get("default-cell-style-name"));
                    if self.styles.is_hidden(element) {
                        self.sheet.hidden.push(Area::of_columns(columns));
                    }
                }
                "table-row" => {
                    let rows = next_numbers(element, "number-rows-repeated", last_row, LAST_ROW);
                    last_row = *rows.end();
                    self.row(element, rows)?;
                }
                "shapes" => {
                    element.elements().try_for_each(|shape| self.float(shape, Place::default()))?
                }
                name if GROUPS.contains(&name) => {
                    waiting.extend(element.children().rev().filter(Element::is_element))
                }
                name if UNSEEN.contains(&name) => {}
                _ => self.sheet.objects.push(residue("", element.digest())),
            }
        }
        for list in table.items("conditional-formats") {
            self.allowance.add_rules(rules::listed(list, self.styles), &mut self.sheet)?;
        }
        // The styles have a second copy of the rules that are listed.
        if self.sheet.rules.is_empty() {
            for (style, areas) in self.ruled {
                self.allowance
                    .add_rules(rules::of_style(style, areas, self.styles), &mut self.sheet)?;
            }
        }
        Ok(self.sheet)
    }

    fn row(&mut self, row: Element<'a>, rows: RangeInclusive<u32>) -> Result<()> {
        if self.styles.is_hidden(row) {
            self.sheet.hidden.push(Area::of_rows(rows.clone()));
        }
        let mut last_column = 0;
        for element in row.elements() {
            if !element.name().ends_with("table-cell") {
                self.sheet.objects.push(residue("", element.digest()));
                continue;
            }
            let columns =
                next_numbers(element, "number-columns-repeated", last_column, LAST_COLUMN);
            last_column = *columns.end();
            let area = Area { rows: rows.clone(), columns };
            let place = area.first();
            self.cells(element, row, area)?;
            let before = self.sheet.floats();
            for child in element
                .elements()
                .filter(|child| child.name() != "p" && !UNSEEN.contains(&child.name()))
            {
                self.float(child, place)?;
            }
            self.sheet.place_floats(before, place);
        }
        Ok(())
    }

    /// One element stands for all the cells of `area`.
    fn cells(&mut self, element: Element<'a>, row: Element<'a>, area: Area) -> Result<()> {
        let first = area.first();
        let span = |name| element.number::<u32>(name).unwrap_or(1).clamp(1, LAST_ROW) - 1;
        let last = Place {
            row: first.row + span("number-rows-spanned"),
            column: first.column + span("number-columns-spanned"),
        };
        if last != first {
            self.sheet.merges.push(Area::new(first, last));
        }
        let own_style = element.get("style-name").or(row.get("default-cell-style-name"));
        let is_blank = element.one("p").is_none()
            && ["value-type", "formula"].iter().all(|name| element.get(name).is_none());
        if is_blank && own_style.is_some() {
            let (look, _) = self.look(own_style);
            self.sheet.shading.extend(look.fill.map(|fill| (area, fill)));
            return Ok(());
        }
        for column in area.columns.clone() {
            let style = own_style.or(self.columns.get(column as usize - 1).copied().flatten());
            let (look, has_rules) = self.look(style);
            let own = Area { rows: area.rows.clone(), columns: column..=column };
            let cell = if is_blank { Cell::default() } else { self.cell(element, style, look) };
            if cell.is_empty() && cell.value == Value::Blank {
                self.sheet.shading.extend(look.fill.map(|fill| (own, fill)));
                self.allowance.limits.check_nodes(self.sheet.shading.len())?;
                if area.columns.end() - column > MOST_SHADED {
                    break;
                }
                continue;
            }
            for row in own.rows.clone() {
                self.allowance
                    .add(Cell { place: Place { row, column }, ..cell.clone() }, &mut self.sheet)?;
            }
            if has_rules {
                self.ruled.entry(style).or_default().push(own);
            }
        }
        Ok(())
    }

    fn look(&mut self, style: Option<&'a str>) -> (Look, bool) {
        *self.looks.entry(style).or_insert_with(|| {
            let has_rules = self.styles.lineage(style).any(|own| own.one("map").is_some());
            self.formats.extend(self.styles.format(style).map(|format| (style, format)));
            (self.styles.look(style), has_rules)
        })
    }

    fn cell(&self, element: Element<'_>, style: Option<&'a str>, mut look: Look) -> Cell {
        let mut cell = Cell {
            runs: text::runs(element, look.font, self.styles),
            formula: element.get("formula").map(formulas::as_excel),
            link: element
                .all("p")
                .flat_map(|own| own.within("a"))
                .find_map(|link| link.get("href"))
                // A path starts within the archive, as if that were a folder.
                .map(|own| own.strip_prefix("../").unwrap_or(own).to_owned()),
            look,
            ..Cell::default()
        };
        cell.value = value(element, cell.text());
        if element.get("number-matrix-rows-spanned").is_some() {
            cell.put_formula_in_braces();
        }
        if let Some(format) = self.formats.get(&style) {
            look.font.format_ink = match cell.value {
                Value::Number(number) => format.ink_of_number(number),
                _ => format.ink_of_text(),
            };
            cell.runs.iter_mut().for_each(|(_, font)| font.format_ink = look.font.format_ink);
        }
        let mut shown = single_spaced(&cell.text());
        let is_printed = element.one("p").is_some();
        if let Some(value) = element.number::<f64>("value") {
            let is_general = shown.len() > LONGEST_GENERAL && shown.parse::<f64>().is_ok();
            if is_general || !is_printed {
                shown = numbers::general(value);
            }
            let is_only_words =
                self.formats.get(&style).is_some_and(|own| own.is_only_words(value));
            cell.stored = match numbers::behind(value, &shown) {
                Stored::Rounded(value) if is_only_words => Stored::Replaced(value),
                stored => stored,
            };
        } else if let Some(days) = element.get("time-value").and_then(days)
            && shown.contains(':')
        {
            cell.stored = numbers::behind_time(days, &shown);
        } else if let Some(date) = element.get("date-value") {
            cell.stored = numbers::date(date);
            if !is_printed || self.styles.has_short_date(style) {
                shown = date.split('T').next().unwrap_or_default().to_owned();
            }
        } else {
            if let Some(stored) = stored_apart(element, &shown) {
                cell.stored = stored;
            }
            return cell;
        }
        cell.runs = vec![(shown, look.font)];
        cell
    }

    /// A comment, a picture, a chart or a shape.
    fn float(&mut self, element: Element<'_>, place: Place) -> Result<()> {
        let source = |name| {
            element
                .within(name)
                .find_map(|own| own.get("href"))
                .map(|path| path.trim_start_matches("./"))
        };
        if element.name() == "annotation" {
            self.sheet.comments.push((place, text::words(element, self.styles)));
        } else if let Some(folder) = source("object") {
            let part = format!("{folder}/content.xml");
            let has_part = self.archive.contains(&part);
            let text = if has_part { self.archive.text(&part)? } else { "<none/>".to_owned() };
            charts::read(xml::parse(&text, self.allowance.limits)?.root_element(), &mut self.sheet);
        } else {
            let before = self.sheet.objects.len() + self.sheet.captions.len();
            for path in element
                .within("image")
                .chain(element.within("object-ole"))
                .filter_map(|own| own.get("href"))
            {
                let digest = self.archive.digest(path.trim_start_matches("./"))?;
                self.sheet.objects.push(Object::new(ObjectKind::Picture, digest));
            }
            let lines = element.within("p").map(Local::words);
            self.sheet.captions.extend(lines.filter(|line| !line.trim().is_empty()));
            if before == self.sheet.objects.len() + self.sheet.captions.len() {
                self.sheet
                    .objects
                    .push(Object::new(ObjectKind::Drawing, xxh3_128(element.name().as_bytes())));
            }
        }
        Ok(())
    }
}
