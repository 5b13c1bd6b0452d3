//! Property elements (`w:rPr`, `w:pPr`, `w:tblPr` and the rest) as plain names and values that can
//! be compared.

use super::property_map::Properties;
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

/// The properties under `parent`, without styles and lists, which need the package to be
/// understood.
pub(crate) fn properties(parent: Option<Element<'_>>) -> Properties {
    let mut settings = Properties::new();
    if let Some(parent) = parent {
        collect(parent, "", &mut settings);
    }
    settings.remove("rFonts.hint");
    settings
}

fn collect(parent: Element<'_>, prefix: &str, settings: &mut Properties) {
    let mut name = String::new();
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
        name.clear();
        name.extend([prefix, child.local_name()]);
        match child.name() {
            "w:tab" => {
                name +=
                    &spelled(child.name(), "w:pos", &child.attribute("w:pos").unwrap_or_default())
            }
            "w:gridCol" | "w:col" => name += &position.to_string(),
            _ => {}
        }
        let mut is_bare = child.is_leaf();
        for (attribute, value) in
            child.attributes().filter(|(attribute, _)| attribute.starts_with('w'))
        {
            let value = spelled(child.name(), attribute, &unescape(value));
            settings.insert(dotted(&name, local(attribute)), value);
            is_bare = false;
        }
        if child.is_leaf() && !child.inner().is_empty() && !child.text().trim().is_empty() {
            settings.insert(dotted(&name, "text"), child.text().trim().to_owned());
        } else if is_bare && !GROUPS.contains(&child.local_name()) {
            settings.insert(dotted(&name, "val"), "1".to_owned());
        }
        if !child.is_leaf() {
            collect(child, &dotted(&name, ""), settings);
        }
    }
}

#[inline]
fn dotted(name: &str, setting: &str) -> String {
    let mut whole = String::with_capacity(name.len() + 1 + setting.len());
    whole.push_str(name);
    whole.push('.');
    whole.push_str(setting);
    whole
}

/// One spelling for each value. Google Docs writes lengths such as 2.99999, and Strict gives them
/// units.
fn spelled(element: &str, attribute: &str, value: &str) -> String {
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        return value.to_owned();
    }
    let rounded = || {
        value
            .parse::<f64>()
            .ok()
            .filter(|_| value.contains('.'))
            .map(|number| number.round() as i64)
    };
    match value {
        "true" | "on" => "1".to_owned(),
        "false" | "off" | "none" | "nil" | "auto" => "0".to_owned(),
        "start" => "left".to_owned(),
        _ => match dialect::plain_measure(element, attribute, value).or_else(rounded) {
            Some(number) => number.to_string(),
            None => value.to_lowercase(),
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
