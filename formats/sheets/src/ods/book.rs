//! The parts of the file, and its list of sheets.

use onediff_model::NodeKind;

use super::styles::Styles;
use super::table::Reader;
use super::{formulas, text};
use crate::archive::Archive;
use crate::cell::Run;
use crate::error::{Error, Result, damaged};
use crate::look::Font;
use crate::residue::residue;
use crate::running;
use crate::workbook::{Allowance, Name, Sheet, Workbook};
use crate::xml::{self, Element, Local};

const MANIFEST: &str = "META-INF/manifest.xml";

pub(crate) fn read(archive: &mut Archive<'_>, allowance: &mut Allowance<'_>) -> Result<Workbook> {
    if archive.contains(MANIFEST) && archive.text(MANIFEST)?.contains("encryption-data") {
        return Err(Error::Encrypted);
    }
    let mut texts = Vec::new();
    for name in ["meta.xml", "styles.xml", "content.xml", "settings.xml"] {
        texts.push(if archive.contains(name) { archive.text(name)? } else { "<none/>".to_owned() });
    }
    let parts =
        texts.iter().map(|text| xml::parse(text, allowance.limits)).collect::<Result<Vec<_>>>()?;
    let [meta, common, content, settings] = [0, 1, 2, 3].map(|at| parts[at].root_element());
    let hides_zeros = setting(settings, "ShowZeroValues").is_some_and(|own| own == "false");
    let styles = Styles::new(&[common, content]);
    let tables = content.items("body").find(|own| own.name() == "spreadsheet");

    let mut workbook =
        Workbook { properties: xml::properties(meta, "initial-creator"), ..Workbook::default() };
    let tables = tables.ok_or_else(|| damaged("it has no sheets"))?;
    workbook.names.extend(defined_names(tables, None));
    for table in tables.all("table") {
        workbook.names.extend(defined_names(table, Some(workbook.sheets.len())));
        let page =
            styles.lineage(table.get("style-name")).find_map(|style| style.get("master-page-name"));
        let page = common.items("master-styles").find(|own| own.get("name") == page);
        let mut sheet = Sheet {
            name: table.get("name").unwrap_or_default().to_owned(),
            is_hidden: styles.is_hidden(table),
            is_protected: table.is_on("protected"),
            hides_zeros,
            ..Sheet::default()
        };
        for (kind, runs) in page.into_iter().flat_map(|page| running_lines(page, &styles)) {
            allowance.write(runs.iter().map(|(words, _)| words.len()).sum())?;
            running::add(kind, runs, &mut sheet);
        }
        let reader = Reader {
            styles: &styles,
            archive,
            allowance,
            sheet,
            columns: Vec::new(),
            looks: Default::default(),
            formats: Default::default(),
            ruled: Default::default(),
        };
        workbook.sheets.push(reader.read(table)?);
    }
    workbook.active_sheet = active_sheet(settings, &workbook.sheets);
    for name in archive.names() {
        let is_index = name.ends_with("script-lc.xml")
            || name.ends_with("script-lb.xml")
            || name.ends_with('/');
        if (name.starts_with("basic/") || name.starts_with("scripts/")) && !is_index {
            workbook.residue.push(residue("macros", archive.digest(&name)?));
        }
    }
    Ok(workbook)
}

fn setting(settings: Element<'_>, name: &str) -> Option<String> {
    Some(
        settings
            .within("config-item")
            .find(|own| own.get("name") == Some(name))?
            .words()
            .to_string(),
    )
}

/// The position of the sheet that the file opens at, which is all that an embedded one shows.
fn active_sheet(settings: Element<'_>, sheets: &[Sheet]) -> usize {
    let name = setting(settings, "ActiveTable");
    sheets.iter().position(|sheet| Some(&sheet.name) == name.as_ref()).unwrap_or(0)
}

/// Those of the workbook, or of the sheet at this position.
fn defined_names(holder: Element<'_>, sheet: Option<usize>) -> Vec<Name> {
    let names = holder.items("named-expressions").map(|element| {
        let expression = element.get("expression").unwrap_or_default().trim_start_matches("of:");
        let formula = match element.get("cell-range-address") {
            Some(range) => format!("={}", formulas::range(range)),
            None => formulas::as_excel(&format!("={}", expression.trim_start_matches('='))),
        };
        Name {
            name: element.get("name").unwrap_or_default().to_owned(),
            sheet,
            is_hidden: element.is_on("hidden"),
            formula,
            masked_formula: None,
        }
    });
    names.collect()
}

fn running_lines(page: Element<'_>, styles: &Styles<'_>) -> Vec<(NodeKind, Vec<Run>)> {
    let shown = page.elements().filter(|line| line.get("display") != Some("false"));
    let lines = shown.map(|line| {
        let kind =
            if line.name().starts_with("header") { NodeKind::Header } else { NodeKind::Footer };
        let regions = [line].into_iter().chain(line.elements().filter(|own| own.name() != "p"));
        let regions: Vec<_> = regions.map(|own| text::runs(own, Font::default(), styles)).collect();
        (kind, regions.join(&(" ".to_owned(), Font::default())))
    });
    lines.collect()
}

#[test]
fn the_active_sheet_is_the_one_that_the_settings_name() {
    let text = r#"<settings><config-item name="ActiveTable">Fees</config-item></settings>"#;
    let settings = xml::parse(text, &Default::default()).unwrap();
    let sheets = ["Costs", "Fees"].map(|name| Sheet { name: name.to_owned(), ..Sheet::default() });
    assert_eq!(active_sheet(settings.root_element(), &sheets), 1);
}
