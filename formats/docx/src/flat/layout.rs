//! Readies a file for a layout on a machine that may lack its fonts, and keeps from the pages what
//! they do not show.

use rustc_hash::FxHashMap;

use super::keeps::cut_chains;
use super::tables::fit_tables;
use crate::error::Result;
use crate::package::Package;
use crate::shown::{Display, stand_in};
use crate::xml::edit::Edit;
use crate::xml::{Element, Tag, escape};

/// Fonts with the same widths, which may be had freely.
const TWINS: [(&str, &str); 5] = [
    ("Calibri", "Carlito"),
    ("Cambria", "Caladea"),
    ("Georgia", "Gelasio"),
    ("Arial Narrow", "Liberation Sans Narrow"),
    ("Palatino Linotype", "P052"),
];
const SERIF: &str = "Times New Roman;Liberation Serif;Tinos;DejaVu Serif";
const SANS: &str = "Arial;Liberation Sans;Arimo;DejaVu Sans";
const FIXED: &str = "Courier New;Liberation Mono;Cousine;DejaVu Sans Mono";
/// Parts of the names of fonts, for a file that does not say what kind they are.
const SERIF_NAMES: [&str; 9] =
    ["Times", "Serif", "Garamond", "Cambria", "Georgia", "Book", "Century S", "Palatino", "Minion"];
const FIXED_NAMES: [&str; 3] = ["Courier", "Mono", "Consolas"];
const SIGN_NAMES: [&str; 4] = ["Symbol", "dings", "Math", "Emoji"];

pub(super) fn prepare(package: &mut Package) -> Result<()> {
    let main = package.relationships(&package.main()?)?;
    let table = main.part_of_kind("fontTable").map_or(Ok(None), |name| package.xml(&name))?;
    let fonts = table.iter().flat_map(|xml| xml.root().children());
    let families: FxHashMap<_, _> =
        fonts.filter_map(|font| font.attribute("w:name").zip(font.value_of("w:family"))).collect();
    let with_stand_ins = |name: &str| stand_ins(name, families.get(name).map(|family| &**family));

    crop_pictures(package)?;
    fit_tables(package)?;
    cut_chains(package)?;
    let others =
        ["styles", "numbering", "theme"].into_iter().filter_map(|kind| main.part_of_kind(kind));
    for name in package.text_parts()?.into_iter().chain(others) {
        package.edit(&name, |element| match element.name() {
            "w:rFonts" | "a:latin" => Edit::Retag(with_fonts(element, with_stand_ins)),
            // They would become the alternative text of the PDF.
            "wp:docPr" | "pic:cNvPr" | "v:shape" | "w:hyperlink" => {
                Edit::Retag(element.tag_without(|own| {
                    matches!(own, "descr" | "title" | "name" | "alt" | "w:tooltip")
                }))
            }
            "w:tblCaption" | "w:tblDescription" => Edit::Drop,
            _ => Edit::Keep,
        })?;
    }
    Ok(())
}

fn with_fonts(element: Element<'_>, with_stand_ins: impl Fn(&str) -> Option<String>) -> String {
    let mut tag = String::new();
    element.write_start_tag(&mut tag, |name, value| {
        let own =
            element.attribute(name).filter(|_| matches!(name, "w:ascii" | "w:hAnsi" | "typeface"));
        Some(
            own.and_then(|own| with_stand_ins(&own))
                .map_or(value, |list| escape(&list).into_owned().into()),
        )
    });
    tag
}

/// The font, and after it those to try in turn.
fn stand_ins(name: &str, family: Option<&str>) -> Option<String> {
    let is_among = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    if name.is_empty() || !name.is_ascii() || is_among(&SIGN_NAMES) {
        return None;
    }
    let general = match family {
        _ if is_among(&FIXED_NAMES) => FIXED,
        _ if name.contains("Sans") || name.starts_with("Arial") || name.starts_with("Calibri") => {
            SANS
        }
        _ if is_among(&SERIF_NAMES) => SERIF,
        Some("roman") => SERIF,
        _ => SANS,
    };
    let twin = TWINS
        .iter()
        .find(|(own, _)| name.starts_with(own))
        .map_or(String::new(), |(_, twin)| format!("{twin};"));
    Some(format!("{name};{twin}{general}"))
}

/// A PDF holds the whole of a picture and clips it, so what is cropped away is blanked first.
fn crop_pictures(package: &mut Package) -> Result<()> {
    let mut uses: FxHashMap<String, Vec<Display>> = FxHashMap::default();
    for name in package.text_parts()? {
        let (Some(xml), relationships) = (package.xml(&name)?, package.relationships(&name)?)
        else {
            continue;
        };
        for drawing in xml.root().descendants(Tag::Drawing) {
            let Some(display) = Display::of(drawing) else { continue };
            let ids = drawing
                .outline(|own| own.tag() == Tag::TextBox)
                .filter_map(|own| own.attribute("r:embed").or(own.attribute("r:id")));
            ids.filter_map(|id| relationships.part_with_id(&id))
                .for_each(|part| uses.entry(part).or_default().push(display));
        }
    }
    for (part, mut displays) in uses {
        displays.dedup();
        if let ([Display::Cropped(crop)], Some(bytes)) = (&displays[..], package.bytes(&part)?) {
            let shown = crop.blank_outside(&bytes, package.limits.pixels);
            package.put_bytes(&part, shown.unwrap_or_else(stand_in));
        }
    }
    Ok(())
}
