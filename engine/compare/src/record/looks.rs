//! How two styles, or two sets of attributes, differ.

use std::collections::BTreeMap;

use onediff_model::{Aspect, Attributes, Formatting, Height, LAYOUT, Pair, Side, Style};
use percent_encoding::percent_decode_str;

use crate::wording;

/// In points. Programs round the size and place of a shape differently, by no more than this.
const SAME_LENGTH: u32 = 2;

/// How two styles differ.
#[derive(Clone, PartialEq)]
pub(super) struct Look {
    /// Such as `bold added, size: 10 → 12`.
    pub format: Option<String>,
    /// The side on which alone a line runs through the words.
    pub struck: Option<Side>,
    pub has_other_underline: bool,
    /// Whether the words are raised or lowered on one side only.
    pub heights: Option<Pair<Height>>,
    /// A link that leads somewhere else.
    pub addresses: Option<Pair<String>>,
    /// How the detail [`LAYOUT`] differs.
    pub layout: Option<String>,
    /// Whether a substantive [`Aspect`] differs.
    pub alters_meaning: bool,
}

impl Look {
    /// None if they look the same, as far as `level` tells.
    pub fn between(styles: Pair<&Style>, level: Formatting) -> Option<Look> {
        let is_full = level == Formatting::Full;
        // Whether a link is underlined in print is up to the program that prints it.
        let tells_underline = is_full || Side::all(|side| styles[side].link.is_none());
        let mut parts = Vec::new();
        for (name, is_on, is_told) in [
            ("bold", styles.map(|style| style.bold), true),
            ("italic", styles.map(|style| style.italic), true),
            ("underline", styles.map(|style| style.underline), tells_underline),
            ("capitals", styles.map(|style| style.capitals), is_full),
        ] {
            if is_told && level > Formatting::None && is_on.old != is_on.new {
                parts.push(wording::switched(name, is_on.new));
            }
        }

        let links = styles.map(|style| style.link.as_deref().filter(|link| !link.starts_with('#')));
        let mut layout = None;
        let mut alters_meaning = false;
        if is_full {
            for (name, values) in differences(styles.map(|style| &style.details)) {
                match name {
                    LAYOUT => layout = Some(wording::attribute(name, values)),
                    _ => parts.push(wording::attribute(name, values)),
                }
            }
            for aspect in differing_aspects(styles) {
                alters_meaning |= aspect.is_substantive;
                match aspect.name {
                    LAYOUT => drop(layout.get_or_insert_with(|| wording::changed(LAYOUT))),
                    name => parts.push(wording::changed(name)),
                }
            }
            parts.dedup();
            if let Some(link) = links.old.xor(links.new) {
                parts.push(wording::switched(&format!("link to {link}"), links.new.is_some()));
            }
        } else {
            // A web page tells a few aspects, such as the alternative text of a picture.
            let is_told = |aspect: &&Aspect| {
                Side::all(|side| styles[side].aspects.iter().any(|own| own.name == aspect.name))
            };
            for aspect in differing_aspects(styles).into_iter().filter(is_told) {
                alters_meaning |= aspect.is_substantive;
                parts.push(wording::changed(aspect.name));
            }
            parts.dedup();
        }
        if let Some((old, new)) = styles.old.target.zip(styles.new.target)
            && old.is_in_web_page == new.is_in_web_page
            && old.name != new.name
            && old.words != new.words
        {
            alters_meaning = true;
            parts.push(wording::changed(wording::CROSS_REFERENCE));
        }
        let addresses = match links {
            Pair { old: Some(old), new: Some(new) } if canonical(old) != canonical(new) => {
                Some(Pair::new(old.to_owned(), new.to_owned()))
            }
            _ => None,
        };
        let format = (!parts.is_empty()).then(|| parts.join(", "));
        let struck = Side::BOTH
            .into_iter()
            .find(|&side| styles[side].strike && !styles[side.other()].strike);
        let heights = Some(styles.map(|style| style.height))
            .filter(|heights| heights.old != heights.new && level > Formatting::None);
        let differs =
            format.is_some() || addresses.is_some() || struck.is_some() || heights.is_some();
        let differs = differs || layout.is_some();
        let has_other_underline = format.is_some() && styles.old.underline != styles.new.underline;
        differs.then_some(Look {
            format,
            struck,
            has_other_underline,
            heights,
            addresses,
            layout,
            alters_meaning,
        })
    }

    /// What differs in the look of so many words; none if only a link does.
    pub fn detail(&self, words: usize) -> Option<String> {
        let parts = [self.heights.map(wording::height), self.format.clone(), self.layout.clone()];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        let rest = (!parts.is_empty()).then(|| parts.join(", "));
        match self.struck {
            Some(side) => Some(wording::line_through(words, side == Side::New, rest.as_deref())),
            None => rest,
        }
    }
}

/// One spelling for the addresses that lead to one place (RFC 3986, 6.2). Saving a file again
/// escapes spaces, and printing it adds a scheme or a closing slash.
pub(super) fn canonical(address: &str) -> String {
    let decoded = percent_decode_str(address.trim()).decode_utf8_lossy().replace('\\', "/");
    let (place, fragment) = decoded.split_once('#').unwrap_or((&decoded, ""));
    let (scheme, rest) = place.split_once("://").unwrap_or(("http", place));
    let (host, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let path = path.trim_end_matches('/');
    format!("{}://{}{path}?{query}#{fragment}", scheme.to_lowercase(), host.to_lowercase())
}

/// Each name whose values differ, in order.
pub(super) fn differences(sets: Pair<&Attributes>) -> Vec<(&str, Pair<Option<&str>>)> {
    let mut all: BTreeMap<&str, Pair<Option<&str>>> = BTreeMap::new();
    for side in Side::BOTH {
        for (name, value) in sets[side] {
            all.entry(name).or_default()[side].get_or_insert(value);
        }
    }
    all.into_iter().filter(|(_, values)| values.old != values.new).collect()
}

/// The aspects of either style that the other lacks or has otherwise, in the order of their names.
fn differing_aspects(styles: Pair<&Style>) -> Vec<&Aspect> {
    let mut differing = Vec::new();
    for side in Side::BOTH {
        for aspect in &styles[side].aspects {
            if !styles[side.other()].aspects.iter().any(|other| is_same(aspect, other)) {
                differing.push(aspect);
            }
        }
    }
    differing.sort_by_key(|aspect| aspect.name);
    differing
}

fn is_same(first: &Aspect, second: &Aspect) -> bool {
    let mut lengths = first.lengths.iter().zip(&second.lengths);
    first.name == second.name
        && first.digest == second.digest
        && lengths.all(|(a, b)| a.abs_diff(*b) <= SAME_LENGTH)
}
