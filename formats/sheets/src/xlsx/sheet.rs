//! One sheet's part, and the parts that hang on it.

use onediff_model::NodeKind;

use super::cells::{Shared, read_rows};
use super::links::Links;
use super::{drawings, rules};
use crate::archive::Archive;
use crate::error::Result;
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place, gaps};
use crate::residue::residue;
use crate::running;
use crate::workbook::{Allowance, Sheet};
use crate::xml::{self, Element, Local};

/// In characters. A column this narrow shows nothing.
const HAIRLINE_COLUMN: f64 = 0.5;

/// Settings for editing and printing, and pointers to parts that are read by their relationships.
const UNSEEN_ELEMENTS: &str = "AlternateContent autoFilter cellWatches colBreaks controls \
    customProperties customSheetViews dataConsolidate dataValidations dimension drawing \
    ignoredErrors legacyDrawing legacyDrawingHF oleObjects pageMargins pageSetup phoneticPr picture \
    printOptions protectedRanges rowBreaks scenarios sheetCalcPr sheetFormatPr sheetPr smartTags \
    sortState tableParts webPublishItems";
/// The frames of comments, the printer's settings, and what only defines cells that are read.
const UNSEEN_PARTS: &str = "customProperty hyperlink pivotTable printerSettings queryTable \
    threadedComment vmlDrawing";

pub(super) fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub(super) fn read(
    part: &str,
    archive: &mut Archive<'_>,
    shared: &Shared,
    sheet: &mut Sheet,
    allowance: &mut Allowance<'_>,
) -> Result<()> {
    let limits = allowance.limits;
    let links = Links::of(part, archive, limits)?;
    let text = archive.text(part)?;
    let parsed = xml::parse(&text, limits)?;
    let root = parsed.root_element();
    // Without `customHeight`, rows grow to fit their words. `zeroHeight` hides only the rows that
    // the file does not list, and those have no cells.
    let usual_sizes = root.one("sheetFormatPr").filter(|own| own.is_on("customHeight"));
    let usual_height = usual_sizes.and_then(|own| own.number("defaultRowHeight"));
    sheet.hidden.extend(columns_hidden_by_default(root));
    for element in root.elements() {
        match element.name() {
            "sheetData" => read_rows(element, usual_height, shared, sheet, allowance)?,
            "cols" => sheet.hidden.extend(element.elements().filter_map(hidden_columns)),
            "sheetViews" => {
                let zeros = element.one("sheetView").and_then(|view| view.get("showZeros"));
                sheet.hides_zeros = matches!(zeros, Some("0" | "false"));
            }
            "mergeCells" => sheet.merges.extend(element.elements().filter_map(area)),
            "sheetProtection" => sheet.is_protected = element.is_on("sheet"),
            "conditionalFormatting" | "extLst" => {
                for list in element.within("conditionalFormatting") {
                    allowance.add_rules(rules::read(list, &shared.styles), sheet)?;
                }
            }
            "headerFooter" => running_lines(element, sheet),
            "hyperlinks" => {
                for link in element.elements() {
                    let target = links.named_by(link, "id");
                    let mut address = target.map(|own| own.target.clone()).unwrap_or_default();
                    address.extend(link.get("location").map(|place| format!("#{place}")));
                    allowance.write(address.len())?;
                    sheet.links.extend(
                        area(link).filter(|_| !address.is_empty()).map(|area| (area, address)),
                    );
                }
            }
            name if is_among(name, UNSEEN_ELEMENTS) => {}
            _ => sheet.objects.push(residue("", element.digest())),
        }
    }
    for link in links.all.iter().filter(|link| !is_among(&link.kind, UNSEEN_PARTS)) {
        match link.kind.as_str() {
            "drawing" => drawings::read(&link.target, archive, sheet, limits)?,
            "comments" => {
                let text = archive.text(&link.target)?;
                let comments = xml::parse(&text, limits)?;
                for text in comments.root_element().within("text") {
                    let place = text.parent().and_then(area).map(|own| own.first());
                    let words = shared.styles.rich_text(text).into_iter().map(|(words, _)| words);
                    sheet.comments.push((place.unwrap_or_default(), words.collect()));
                }
            }
            "table" => {
                let text = archive.text(&link.target)?;
                let table = xml::parse(&text, limits)?;
                let table = table.root_element();
                let name = table.get("displayName").or(table.get("name")).unwrap_or_default();
                sheet.backdrops.extend(dark_parts(table));
                sheet.tables.extend(area(table).map(|area| (name.to_owned(), area)));
            }
            kind => {
                if kind == "image" {
                    sheet.backdrops.push(Area::new(
                        Place::default(),
                        Place { row: LAST_ROW, column: LAST_COLUMN },
                    ));
                }
                let description =
                    if kind == "ctrlProp" { "form control" } else { "part of the file" };
                sheet.objects.push(residue(description, archive.digest(&link.target)?));
            }
        }
    }
    Ok(())
}

fn area(element: Element<'_>) -> Option<Area> {
    Area::parse(element.get("ref")?)
}

/// The cells that a table's style may make dark enough for white words. Of the built-in styles, the
/// light and medium ones do so only at its edges (ECMA-376-1, annex G).
fn dark_parts(table: Element<'_>) -> Vec<Area> {
    let style = table.one("tableStyleInfo").and_then(|own| Some((own, own.get("name")?)));
    let (Some(whole), Some((style, name))) = (area(table), style) else { return Vec::new() };
    if !["TableStyleLight", "TableStyleMedium"].iter().any(|kind| name.starts_with(kind)) {
        return vec![whole];
    }
    let row = |&row: &u32| Area { rows: row..=row, ..whole.clone() };
    let column = |&column: &u32| Area { columns: column..=column, ..whole.clone() };
    let edges = [
        (table.get("headerRowCount") != Some("0"), row(whole.rows.start())),
        (table.is_on("totalsRowCount"), row(whole.rows.end())),
        (style.is_on("showFirstColumn"), column(whole.columns.start())),
        (style.is_on("showLastColumn"), column(whole.columns.end())),
    ];
    edges.into_iter().filter_map(|(is_set_off, edge)| is_set_off.then_some(edge)).collect()
}

fn hidden_columns(columns: Element<'_>) -> Option<Area> {
    let is_hairline = columns.number::<f64>("width").is_some_and(|width| width < HAIRLINE_COLUMN);
    let area = Area::of_columns(columns.number("min")?..=columns.number("max")?);
    (columns.is_on("hidden") || is_hairline).then_some(area)
}

/// The columns that state no width, if the usual one shows nothing.
fn columns_hidden_by_default(sheet: Element<'_>) -> Vec<Area> {
    let usual = sheet.one("sheetFormatPr").and_then(|own| own.number::<f64>("defaultColWidth"));
    if usual.is_none_or(|width| width >= HAIRLINE_COLUMN) {
        return Vec::new();
    }
    let sized = sheet.items("cols").filter(|own| own.get("width").is_some());
    let sized = sized.filter_map(|own| Some(own.number("min")?..=own.number("max")?));
    gaps(sized.collect(), LAST_COLUMN).into_iter().map(Area::of_columns).collect()
}

fn running_lines(lines: Element<'_>, sheet: &mut Sheet) {
    for line in lines.elements() {
        let name = line.name();
        let is_shown = name.starts_with("odd")
            || lines.is_on(if name.starts_with("even") {
                "differentOddEven"
            } else {
                "differentFirst"
            });
        if is_shown {
            let kind = if name.ends_with("Header") { NodeKind::Header } else { NodeKind::Footer };
            running::add(kind, running::from_codes(&line.words()), sheet);
        }
    }
}
