//! What floats over a sheet: pictures, charts and shapes.

use onediff_model::{Limits, Object, ObjectKind};
use xxhash_rust::xxh3::xxh3_128;

use super::charts;
use super::links::Links;
use crate::archive::Archive;
use crate::error::Result;
use crate::place::Place;
use crate::residue::residue;
use crate::workbook::Sheet;
use crate::xml::{self, Element, Local};

pub(super) fn read(
    part: &str,
    archive: &mut Archive<'_>,
    sheet: &mut Sheet,
    limits: &Limits,
) -> Result<()> {
    let links = Links::of(part, archive, limits)?;
    let text = archive.text(part)?;
    let drawing = xml::parse(&text, limits)?;
    for anchor in drawing.root_element().elements() {
        let before = sheet.floats();
        read_anchor(anchor, &links, archive, sheet, limits)?;
        if let Some(place) = corner(anchor) {
            sheet.place_floats(before, place);
        }
    }
    // Diagrams and ink.
    let known = ["image", "chart", "chartEx", "hyperlink"];
    for link in links.all.iter().filter(|link| !known.contains(&&*link.kind)) {
        sheet.objects.push(residue("drawing", archive.digest(&link.target)?));
    }
    Ok(())
}

fn corner(anchor: Element<'_>) -> Option<Place> {
    let from = anchor.within("from").next()?;
    let [row, column] = ["row", "col"].map(|name| from.one(name)?.words().parse::<u32>().ok());
    Some(Place { row: row?.checked_add(1)?, column: column?.checked_add(1)? })
}

fn read_anchor(
    anchor: Element<'_>,
    links: &Links,
    archive: &mut Archive<'_>,
    sheet: &mut Sheet,
    limits: &Limits,
) -> Result<()> {
    let mut waiting = vec![anchor];
    while let Some(element) = waiting.pop() {
        match element.name() {
            // The copy for programs that do not understand the choice.
            "Fallback" => {}
            "sp" | "cxnSp" => shape(element, sheet),
            "blip" => {
                let link = links.named_by(element, "embed").or(links.named_by(element, "link"));
                let digest = archive.digest(link.map_or("", |link| &link.target))?;
                sheet.objects.push(Object::new(ObjectKind::Picture, digest));
            }
            "chart" if let Some(link) = links.named_by(element, "id") => {
                let text = archive.text(&link.target)?;
                charts::read(xml::parse(&text, limits)?.root_element(), sheet);
            }
            _ => waiting.extend(element.children().rev().filter(Element::is_element)),
        }
    }
    Ok(())
}

fn shape(shape: Element<'_>, sheet: &mut Sheet) {
    let lines =
        shape.within("p").map(|line| line.within("t").map(Local::words).collect::<String>());
    let lines: Vec<String> = lines.filter(|line| !line.trim().is_empty()).collect();
    if shape.within("cNvPr").any(|own| own.is_on("hidden")) {
        sheet.unseen.extend(lines);
    } else if lines.is_empty() {
        let form = shape.within("prstGeom").find_map(|own| own.get("prst")).unwrap_or_default();
        sheet.objects.push(Object::new(ObjectKind::Drawing, xxh3_128(form.as_bytes())));
    } else {
        sheet.captions.extend(lines);
    }
}
