//! The workbook's own part, which lists the sheets and what they share.

use super::cells::{Shared, as_typed};
use super::links::Links;
use super::sheet::{self, is_among};
use super::styles::Styles;
use crate::archive::Archive;
use crate::error::{Error, Result, damaged};
use crate::place::Area;
use crate::residue::residue;
use crate::workbook::{Allowance, Name, Sheet, Workbook};
use crate::xml::{self, Element, Local};

/// The parts that are read, and those whose effect is in the stored values or on no sheet.
const KNOWN_PARTS: &str = "calcChain chartsheet connections customXml dialogsheet externalLink \
    person pivotCacheDefinition revisionHeaders sharedStrings sheetMetadata styles theme usernames \
    volatileDependencies worksheet xlMacrosheet xmlMaps";

pub(crate) fn read(archive: &mut Archive<'_>, allowance: &mut Allowance<'_>) -> Result<Workbook> {
    let limits = allowance.limits;
    let package = Links::of("", archive, limits)?;
    let main = package.of_kind("officeDocument").ok_or_else(|| damaged("it names no workbook"))?;
    if main.ends_with(".bin") {
        return Err(Error::Unsupported("a binary Excel workbook (.xlsb)"));
    }
    let links = Links::of(main, archive, limits)?;
    let text = archive.text(main)?;
    let book = xml::parse(&text, limits)?;
    let book = book.root_element();
    if book.name() != "workbook" {
        return Err(damaged("it names no workbook"));
    }
    let counts_from_1904 = book.one("workbookPr").is_some_and(|own| own.is_on("date1904"));
    let shared = shared(&links, archive, counts_from_1904, allowance)?;

    let mut workbook = Workbook {
        active_sheet: book
            .items("bookViews")
            .find_map(|view| view.number("activeTab"))
            .unwrap_or(0),
        window: book.one("oleSize").and_then(|size| Area::parse(size.get("ref")?)),
        names: book.items("definedNames").map(defined_name).collect(),
        counts_from_1904,
        has_one_list_of_rules: true,
        ..Workbook::default()
    };
    for entry in book.items("sheets") {
        let mut sheet = Sheet {
            name: entry.get("name").unwrap_or_default().to_owned(),
            is_hidden: matches!(entry.get("state"), Some("hidden" | "veryHidden")),
            ..Sheet::default()
        };
        let part = links.named_by(entry, "id").ok_or_else(|| damaged("a sheet is missing"))?;
        sheet::read(&part.target, archive, &shared, &mut sheet, allowance)?;
        workbook.sheets.push(sheet);
    }
    for link in links.all.iter().filter(|link| !is_among(&link.kind, KNOWN_PARTS)) {
        let description = if link.kind == "vbaProject" { "macros" } else { "part of the file" };
        workbook.residue.push(residue(description, archive.digest(&link.target)?));
    }
    if let Some(part) = package.of_kind("core-properties").filter(|part| archive.contains(part)) {
        let text = archive.text(part)?;
        workbook.properties = xml::properties(xml::parse(&text, limits)?.root_element(), "creator");
    }
    Ok(workbook)
}

fn defined_name(element: Element<'_>) -> Name {
    Name {
        name: element.get("name").unwrap_or_default().to_owned(),
        sheet: element.number("localSheetId"),
        is_hidden: element.is_on("hidden"),
        formula: as_typed(element.words().trim_start_matches('=')),
        masked_formula: None,
    }
}

fn shared(
    links: &Links,
    archive: &mut Archive<'_>,
    counts_from_1904: bool,
    allowance: &Allowance<'_>,
) -> Result<Shared> {
    let [styles, theme, strings] = ["styles", "theme", "sharedStrings"].map(|kind| {
        links
            .of_kind(kind)
            .filter(|part| archive.contains(part))
            .map(|part| archive.text(part))
            .transpose()
    });
    let texts = [styles?, theme?, strings?];
    let [styles, theme, strings] = texts
        .each_ref()
        .map(|text| text.as_ref().map(|text| xml::parse(text, allowance.limits)).transpose());
    let parts = [styles?, theme?, strings?];
    let [styles, theme, strings] = parts.each_ref().map(|part| Some(part.as_ref()?.root_element()));
    let styles = Styles::new(styles, theme, counts_from_1904);
    let strings = strings
        .into_iter()
        .flat_map(|list| list.all("si"))
        .map(|text| styles.rich_text(text))
        .collect();
    Ok(Shared { styles, strings })
}
