//! Keeps tables on the paper. One that shows its deleted columns beside its new ones may be wider
//! than either version's.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag};

/// A table may reach into the margin until so many twentieths of a point of paper are left.
const EDGE: f64 = 280.0;
/// The width of a cell that states none.
const USUAL_CELL: f64 = 1200.0;

pub(super) fn fit_tables(package: &mut Package) -> Result<()> {
    let main = package.main()?;
    let Some(xml) = package.xml(&main)? else { return Ok(()) };
    let is_block = |own: Element<'_>| matches!(own.tag(), Tag::Table | Tag::Section | Tag::Run);
    let mut edits = FxHashMap::default();
    let mut tables = Vec::new();
    for element in xml.root().outline(is_block) {
        match element.tag() {
            Tag::Table => tables.push(element),
            Tag::Section => tables.drain(..).for_each(|table| _ = fit(table, element, &mut edits)),
            _ => {}
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    package.edit(&main, |element| edits.remove(&element.id).unwrap_or(Edit::Keep))
}

fn length(element: Option<Element<'_>>, attribute: &str) -> Option<f64> {
    element?.attribute(attribute)?.parse().ok()
}

/// The stated width of a cell, if that is a length.
fn width_of(cell: Element<'_>) -> Option<Element<'_>> {
    let width = cell.child(Tag::CellProperties)?.named("w:tcW")?;
    width.attribute("w:type").is_none_or(|kind| kind == "dxa").then_some(width)
}

/// The width of each column of the grid that a row covers.
fn columns(row: Element<'_>) -> Vec<f64> {
    /// Word has no more.
    const MOST_COLUMNS: i64 = 63;
    let cells = row.outermost(Tag::Cell);
    let each = cells.flat_map(|cell| {
        let span = cell
            .child(Tag::CellProperties)
            .and_then(|own| own.named("w:gridSpan")?.number("w:val"));
        let span = span.unwrap_or(1).clamp(1, MOST_COLUMNS) as usize;
        let width =
            length(width_of(cell), "w:w").filter(|width| *width > 0.0).unwrap_or(USUAL_CELL);
        std::iter::repeat_n(width / span as f64, span)
    });
    each.collect()
}

fn fit(
    table: Element<'_>,
    section: Element<'_>,
    edits: &mut FxHashMap<ElementId, Edit>,
) -> Option<()> {
    let (settings, grid) = (table.child(Tag::TableProperties)?, table.child(Tag::TableGrid)?);
    let stated: Vec<f64> =
        grid.children().filter_map(|column| length(Some(column), "w:w")).collect();
    let rows = || table.outermost(Tag::Row);
    let widest = rows().map(columns).max_by_key(Vec::len).filter(|own| own.len() > stated.len());
    let least: f64 = stated.iter().sum();
    let widths = widest.clone().unwrap_or(stated);

    let (paper, left) =
        (length(section.named("w:pgSz"), "w:w")?, length(section.named("w:pgMar"), "w:left")?);
    let room = paper - left - length(settings.named("w:tblInd"), "w:w").unwrap_or(0.0) - EDGE;
    let whole: f64 = widths.iter().sum();
    let scale = whole.max(least).min(room) / whole;
    // A layout may go by the widths that the cells ask for, where Word went by its grid.
    let asks_too_much = rows().next().is_some_and(|row| columns(row).iter().sum::<f64>() > room);
    if room <= 0.0 || whole <= 0.0 || scale == 1.0 && widest.is_none() && !asks_too_much {
        return None;
    }
    let scaled = |width: f64| (width * scale) as i64;
    let columns: String =
        widths.iter().map(|&width| format!("<w:gridCol w:w=\"{}\"/>", scaled(width))).collect();
    edits.insert(grid.id, Edit::Replace(format!("<w:tblGrid>{columns}</w:tblGrid>")));
    let own = settings.children().filter(|own| !matches!(own.name(), "w:tblW" | "w:tblLayout"));
    let own: String = own.map(Element::markup).collect();
    let fixed = format!(
        "<w:tblW w:w=\"{}\" w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/>",
        scaled(whole)
    );
    edits.insert(settings.id, Edit::Replace(format!("<w:tblPr>{own}{fixed}</w:tblPr>")));
    // The grid alone then says how wide each cell is.
    let cells = rows().flat_map(|row| row.outline(|own| own.tag() == Tag::Cell));
    edits.extend(cells.filter_map(|cell| {
        Some((cell.child(Tag::CellProperties)?.named("w:tcW")?.id, Edit::Drop))
    }));
    Some(())
}
