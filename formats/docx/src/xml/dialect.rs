//! Brings the ways of spelling a part to one: UTF-8, the usual prefixes and, on request,
//! Transitional.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DECLARATION, Element, ElementId, Xml, local};
use crate::error::{Error, Result};

pub(crate) const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
pub(crate) const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub(crate) const COMPATIBILITY: &str =
    "http://schemas.openxmlformats.org/markup-compatibility/2006";
pub(crate) const STRICT: &str = "http://purl.oclc.org/ooxml/";
const MATH: &str = "http://schemas.openxmlformats.org/officeDocument/2006/math";

/// The namespaces whose elements and attributes are looked for by name, each with its usual prefix.
const USUAL_PREFIXES: [(&str, &str); 10] = [
    (WORD, "w"),
    (RELATIONSHIPS, "r"),
    (MATH, "m"),
    (COMPATIBILITY, "mc"),
    ("http://schemas.openxmlformats.org/drawingml/2006/main", "a"),
    ("http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing", "wp"),
    ("http://schemas.openxmlformats.org/drawingml/2006/picture", "pic"),
    ("http://schemas.openxmlformats.org/drawingml/2006/chart", "c"),
    ("http://schemas.openxmlformats.org/drawingml/2006/diagram", "dgm"),
    ("urn:schemas-microsoft-com:office:office", "o"),
];

/// Word states type sizes in half points, and most other lengths in twips.
pub(crate) const HALF_POINTS_PER_POINT: f64 = 2.0;
pub(crate) const TWIPS_PER_POINT: f64 = 20.0;
const TWIPS_PER_INCH: f64 = 72.0 * TWIPS_PER_POINT;
/// DrawingML states lengths in English Metric Units.
pub(crate) const EMU_PER_POINT: i64 = 12_700;

/// A part is UTF-8 or UTF-16 (ECMA-376 Part 2, "XML usage").
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let unit = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => {
            if bytes.starts_with("\u{FEFF}".as_bytes()) {
                bytes.drain(..3);
            }
            return String::from_utf8(bytes).map_err(|error| Error::Damaged {
                detail: "it is not UTF-8".to_owned(),
                source: Some(error.into()),
            });
        }
    };
    let units: Vec<u16> = bytes[2..].as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    let text = String::from_utf16(&units).map_err(|error| Error::Damaged {
        detail: "it is not UTF-16".to_owned(),
        source: Some(error.into()),
    })?;
    let body = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    Ok([DECLARATION, body.map_or(&text, |(_, body)| body)].concat())
}

/// The part with the usual prefixes, if any of its elements declares others.
pub(crate) fn with_usual_prefixes(xml: &Xml) -> Option<String> {
    let mut declared =
        xml.declaring.iter().flat_map(|&id| declarations(xml.element(ElementId(id))));
    if declared.all(|(prefix, usual)| usual.is_none_or(|usual| usual == prefix)) {
        return None;
    }
    let mut out = DECLARATION.to_owned();
    rename(xml.root(), &mut Scope::default(), &mut out);
    Some(out)
}

/// For each prefix in force, the usual one of its namespace, if that has one.
type Scope<'a> = FxHashMap<&'a str, Option<&'static str>>;

/// The prefix that an attribute declares. That of the default namespace is empty.
fn declared_prefix(attribute: &str) -> Option<&str> {
    attribute.strip_prefix("xmlns:").or((attribute == "xmlns").then_some(""))
}

fn declarations(element: Element<'_>) -> impl Iterator<Item = (&str, Option<&'static str>)> {
    element.attributes().filter_map(|(name, uri)| {
        let (prefix, uri) = (declared_prefix(name)?, transitional_uri(&uri));
        let known = USUAL_PREFIXES.into_iter().find(|(known, _)| *known == uri);
        Some((prefix, known.map(|(_, usual)| usual)))
    })
}

fn rename<'a>(element: Element<'a>, scope: &mut Scope<'a>, out: &mut String) {
    let outer: Vec<_> = declarations(element)
        .map(|(prefix, usual)| (prefix, scope.insert(prefix, usual).flatten()))
        .collect();
    let usual = |prefix: &str| scope.get(prefix).copied().flatten();
    let renamed = |name: &str| match usual(name.split_once(':').map_or("", |(prefix, _)| prefix)) {
        Some(prefix) => format!("{prefix}:{}", local(name)),
        None => name.to_owned(),
    };
    let renamed_prefixes = |list: &str| {
        let prefixes = list.split_whitespace().map(|prefix| usual(prefix).unwrap_or(prefix));
        prefixes.collect::<Vec<_>>().join(" ")
    };
    let name = renamed(element.name());
    out.extend(["<", &name]);
    let mut written = FxHashSet::default();
    for (key, value) in element.attributes() {
        let key = match declared_prefix(key).and_then(usual) {
            Some(prefix) => format!("xmlns:{prefix}"),
            None if key.contains(':') => renamed(key),
            None => key.to_owned(),
        };
        let value = match key.as_str() {
            // These name namespaces by their prefixes (ECMA-376 Part 3, 7).
            "mc:Ignorable" | "mc:MustUnderstand" => renamed_prefixes(&value),
            "Requires" if name == "mc:Choice" => renamed_prefixes(&value),
            _ => value.into_owned(),
        };
        if written.insert(key.clone()) {
            out.extend([" ", &key, "=\"", &value.replace('"', "&quot;"), "\""]);
        }
    }
    out.push('>');
    if element.is_leaf() {
        out.push_str(element.inner());
    }
    for child in element.children() {
        rename(child, scope, out);
    }
    out.extend(["</", &name, ">"]);
    scope.extend(outer);
}

/// `…/ooxml/officeDocument/math` in Strict is `…/officeDocument/2006/math` in Transitional.
fn transitional_uri(uri: &str) -> Cow<'_, str> {
    let Some((family, rest)) = uri.strip_prefix(STRICT).and_then(|path| path.split_once('/'))
    else {
        return Cow::Borrowed(uri);
    };
    let rest = rest
        .replace("extendedProperties", "extended-properties")
        .replace("customProperties", "custom-properties");
    Cow::Owned(format!("http://schemas.openxmlformats.org/{family}/2006/{rest}"))
}

/// A Strict part as Transitional, so that markup of both can stand in one package.
pub(crate) fn to_transitional(xml: &Xml) -> String {
    let mut out = DECLARATION.to_owned();
    transitional(xml.root(), &mut out);
    out
}

fn transitional(element: Element<'_>, out: &mut String) {
    let owner = element.name();
    element.write_start_tag(out, |name, value| match name {
        "w:conformance" => None,
        _ if value.starts_with(STRICT) => Some(transitional_uri(&value).into_owned().into()),
        _ => Some(
            plain_measure(owner, name, &value).map_or(value, |number| number.to_string().into()),
        ),
    });
    if element.is_leaf() {
        out.push_str(element.inner());
    }
    for child in element.children() {
        transitional(child, out);
    }
    out.push_str(element.end_tag());
}

/// A length or percentage written with a unit, in the bare unit that Transitional gives that
/// attribute.
pub(crate) fn plain_measure(element: &str, attribute: &str, value: &str) -> Option<i64> {
    let (number, unit) = value.split_at(value.find(|c: char| c.is_alphabetic() || c == '%')?);
    let number: f64 = number.parse().ok()?;
    let is_in_half_points = matches!(element, "w:sz" | "w:szCs" | "w:kern" | "w:position");
    let is_measure = match attribute {
        "w:val" => {
            is_in_half_points
                || matches!(element, "w:spacing" | "w:w" | "w:trHeight" | "w:defaultTabStop")
        }
        "w:name" => false,
        _ => attribute.starts_with("w:"),
    };
    let scale = match unit {
        // DrawingML counts thousandths of a per cent, and a table's width fiftieths.
        "%" if element.starts_with("a:") => 1000.0,
        _ if !is_measure => return None,
        "%" if attribute == "w:w" => 50.0,
        "%" => 1.0,
        "pt" if is_in_half_points => HALF_POINTS_PER_POINT,
        "pt" => TWIPS_PER_POINT,
        "pc" | "pi" => 12.0 * TWIPS_PER_POINT,
        "in" => TWIPS_PER_INCH,
        "cm" => TWIPS_PER_INCH / 2.54,
        "mm" => TWIPS_PER_INCH / 10.0 / 2.54,
        _ => return None,
    };
    Some((number * scale).round() as i64)
}
