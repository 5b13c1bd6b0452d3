//! Property elements (`w:rPr`, `w:pPr`, `w:tblPr` and the rest) as plain names and values that can
//! be compared.

use std::borrow::Cow;

use super::property_map::{Properties, Unsorted};
use crate::xml::{Element, Tag, dialect, local, unescape};

/// No reader sees these.
const UNSEEN: [&str; 4] = ["w:lang", "w:noProof", "w:cnfStyle", "w:divId"];
/// These say nothing when they are empty; any other empty element is a switch that is on.
const GROUPS: [&str; 11] = [
    "rFonts",
    "ind",
    "spacing",
    "tabs",
    "pBdr",
    "tblBorders",
    "tcBorders",
    "tcMar",
    "tblCellMar",
    "cols",
    "pgNumType",
];

/// Few elements have more properties than this, or take more bytes to spell them.
const USUAL_COUNT: usize = 8;
const USUAL_BYTES: usize = 192;

/// The properties under `parent`, without styles and lists, which need the package to be
/// understood.
pub(crate) fn properties(parent: Option<Element<'_>>) -> Properties {
    let Some(parent) = parent else { return Properties::new() };
    let mut settings = Unsorted::with_room(USUAL_COUNT, USUAL_BYTES);
    collect(parent, "", &mut settings);
    let mut settings = settings.sorted();
    settings.remove("rFonts.hint");
    settings
}

fn collect(parent: Element<'_>, prefix: &str, settings: &mut Unsorted) {
    for (position, child) in parent.children().enumerate() {
        let is_apart = matches!(
            child.tag(),
            Tag::RunProperties
                | Tag::Section
                | Tag::PartReference
                | Tag::Numbering
                | Tag::StyleReference
        );
        if is_apart || child.tag().is_revision() || UNSEEN.contains(&child.name()) {
            continue;
        }
        let name = child.local_name();
        // Several of these stand side by side.
        let number = match child.name() {
            "w:tab" => {
                let position = child.attribute("w:pos").unwrap_or_default();
                spelled(child.name(), "w:pos", &position).into_owned()
            }
            "w:gridCol" | "w:col" => position.to_string(),
            _ => String::new(),
        };
        let mut add = |setting: &str, value: &str| {
            settings.add(&[prefix, name, &number, ".", setting], value)
        };
        let mut is_bare = child.is_leaf();
        for (attribute, value) in
            child.attributes().filter(|(attribute, _)| attribute.starts_with('w'))
        {
            add(local(attribute), &spelled(child.name(), attribute, &unescape(value)));
            is_bare = false;
        }
        if child.is_leaf() && !child.inner().is_empty() && !child.text().trim().is_empty() {
            add("text", child.text().trim());
        } else if is_bare && !GROUPS.contains(&name) {
            add("val", "1");
        }
        if !child.is_leaf() {
            collect(child, &[prefix, name, &number, "."].concat(), settings);
        }
    }
}

/// One spelling for each value. Google Docs writes lengths such as 2.99999, and Strict gives them
/// units.
fn spelled<'v>(element: &str, attribute: &str, value: &'v str) -> Cow<'v, str> {
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        return value.into();
    }
    let rounded = || {
        value
            .parse::<f64>()
            .ok()
            .filter(|_| value.contains('.'))
            .map(|number| number.round() as i64)
    };
    match value {
        "true" | "on" => "1".into(),
        "false" | "off" | "none" | "nil" | "auto" => "0".into(),
        "start" => "left".into(),
        _ => match dialect::plain_measure(element, attribute, value).or_else(rounded) {
            Some(number) => number.to_string().into(),
            None => value.to_lowercase().into(),
        },
    }
}

/// In points, a property that is stated in twips.
pub(crate) fn length(settings: &Properties, name: &str) -> Option<f64> {
    Some(settings.get(name)?.parse::<i64>().ok()? as f64 / dialect::TWIPS_PER_POINT)
}

/// What a property is when nothing sets it.
pub(crate) fn default_value(name: &str) -> &'static str {
    match name {
        "jc.val" => "left",
        "spacing.line" => "240",
        "vertAlign.val" => "baseline",
        "shd.val" => "clear",
        _ => "0",
    }
}
