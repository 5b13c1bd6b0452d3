//! The properties that the model has no field for. Each is layout, or else is told under its own
//! name, so that one that is unknown here is still a change of formatting.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use onediff_model::{Attributes, COLUMNS_REVERSED, COLUMNS_SKIPPED, LAYOUT};
use rustc_hash::FxHashSet;

use super::properties::default_value;
use super::property_map::Properties;

/// The model has these in full, or no reader sees them.
const ACCOUNTED_FOR: &[&str] = &[
    "b.val",
    "i.val",
    "strike.val",
    "vanish.val",
    "vertAlign.val",
    "highlight.val",
    "sz.val",
    "color.val",
    "shd.fill",
    "rFonts.ascii",
    "rFonts.asciiTheme",
    "jc.val",
    "ind.left",
    "ind.start",
    "ind.right",
    "ind.end",
    "ind.firstLine",
    "ind.hanging",
    "spacing.before",
    "spacing.after",
    "spacing.line",
    "pageBreakBefore.val",
    "bidi.val",
    "tblHeader.val",
    "vMerge.val",
    "hMerge.val",
    "tblCaption.val",
    "tblDescription.val",
    "webHidden.val",
    "formProt.val",
];

/// These only move words, rule them off, or refine what the model has. Each program that saves a
/// file states another selection of them.
const LAYOUT_ELEMENTS: &[&str] = &[
    // Of runs.
    "bCs",
    "caps",
    "cntxtAlts",
    "color",
    "cs",
    "dstrike",
    "eastAsianLayout",
    "fitText",
    "iCs",
    "kern",
    "ligatures",
    "numForm",
    "numSpacing",
    "oMath",
    "position",
    "rFonts",
    "rtl",
    "shd",
    "smallCaps",
    "snapToGrid",
    "spacing",
    "specVanish",
    "stylisticSets",
    "szCs",
    "u",
    "w",
    // Of paragraphs and list levels.
    "adjustRightInd",
    "autoSpaceDE",
    "autoSpaceDN",
    "contextualSpacing",
    "ind",
    "keepLines",
    "keepNext",
    "kinsoku",
    "list",
    "mirrorIndents",
    "outlineLvl",
    "overflowPunct",
    "pBdr",
    "suppressAutoHyphens",
    "suppressLineNumbers",
    "suppressOverlap",
    "tabs",
    "textAlignment",
    "textboxTightWrap",
    "topLinePunct",
    "widowControl",
    "wordWrap",
    // Of tables, rows and cells.
    "cantSplit",
    "hideMark",
    "noWrap",
    "tblBorders",
    "tblCellMar",
    "tblCellSpacing",
    "tblInd",
    "tblLayout",
    "tblLook",
    "tblOverlap",
    "tblpPr",
    "tblStyleColBandSize",
    "tblStyleRowBandSize",
    "tblW",
    "tcBorders",
    "tcFitText",
    "tcMar",
    "tcW",
    "trHeight",
    "vAlign",
    "wAfter",
    "wBefore",
    "gridAfter",
    // Of sections.
    "cols",
    "docGrid",
    "endnotePr",
    "footnotePr",
    "noEndnote",
    "paperSrc",
    "pgBorders",
    "pgMar",
    "pgNumType",
    "pgSz",
    "printerSettings",
    "rtlGutter",
    "titlePg",
    "type",
];

/// Values that say what holds anyway.
const IMPLIED: [(&str, &str); 6] = [
    ("gridSpan.val", "1"),
    ("w.val", "100"),
    ("textDirection.val", "lrtb"),
    ("type.val", "nextpage"),
    ("pgSz.orient", "portrait"),
    ("u.val", "single"),
];

/// What the `layers` add up to beyond what the model has. An earlier layer overrules a later one.
pub(crate) fn remaining_attributes(layers: &[&Properties]) -> Attributes {
    static SETS: LazyLock<[FxHashSet<&str>; 2]> = LazyLock::new(|| {
        [ACCOUNTED_FOR, LAYOUT_ELEMENTS].map(|names| names.iter().copied().collect())
    });
    let [accounted_for, layout_elements] = &*SETS;
    let all = layers.iter().flat_map(|layer| layer.iter());
    let mut values: Vec<_> = all.filter(|(key, _)| !accounted_for.contains(key)).collect();
    values.sort_by_key(|(key, _)| *key);
    values.dedup_by_key(|(key, _)| *key);
    let mut attributes: BTreeMap<&str, String> = BTreeMap::new();
    for (key, value) in values {
        if value == default_value(key) || IMPLIED.contains(&(key, value)) {
            continue;
        }
        let (element, setting) = key.split_once('.').unwrap_or((key, "val"));
        let is_layout = layout_elements.contains(element) || element.starts_with("gridCol");
        let (name, words): (_, &[&str]) = match (setting, value) {
            _ if is_layout => (LAYOUT, &[without_val(key), " ", value]),
            ("val", "1") if !element.starts_with("grid") => (plain_name(element), &["on"]),
            ("val", _) => (plain_name(element), &[value]),
            _ => (plain_name(element), &[without_val(setting), " ", value]),
        };
        let all = attributes.entry(name).and_modify(|all| all.push_str("; ")).or_default();
        all.extend(words.iter().copied());
    }
    attributes.into_iter().map(|(name, words)| (name.to_owned(), words)).collect()
}

/// Adds the attributes of a part of something, such as a paragraph's mark, as layout.
pub(crate) fn add_layout(attributes: &mut Attributes, part: &str, settings: &Properties) {
    for (key, value) in settings.iter().filter(|(key, value)| *value != default_value(key)) {
        let words = [part, " ", key, " ", value];
        match attributes.iter_mut().find(|(name, _)| name == LAYOUT) {
            Some((_, layout)) => layout.extend(["; "].into_iter().chain(words)),
            None => attributes.push((LAYOUT.to_owned(), words.concat())),
        }
    }
}

fn without_val(key: &str) -> &str {
    key.strip_suffix(".val").unwrap_or(key)
}

fn plain_name(element: &str) -> &str {
    match element {
        "bdr" => "border",
        "bidiVisual" => COLUMNS_REVERSED,
        "em" => "emphasis mark",
        "framePr" => "frame",
        "gridBefore" => COLUMNS_SKIPPED,
        "gridSpan" => "columns spanned",
        "lnNumType" => "line numbers",
        "textDirection" => "text direction",
        "textFill" => "text fill",
        "textOutline" => "text outline",
        other => other,
    }
}
