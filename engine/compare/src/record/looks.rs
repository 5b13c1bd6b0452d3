//! How two styles, or two sets of attributes, differ.

use onediff_model::{Attributes, Formatting, Pair, Side, Style};

use crate::wording;

/// How two styles differ.
#[derive(Clone)]
pub(super) struct Look {
    /// Such as `bold added, size: 10 → 12`.
    pub format: Option<String>,
    /// A link that leads somewhere else.
    pub addresses: Option<Pair<String>>,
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
            ("strikethrough", styles.map(|style| style.strike), is_full),
            ("capitals", styles.map(|style| style.capitals), is_full),
        ] {
            if is_told && is_on.old != is_on.new {
                parts.push(wording::switched(name, is_on.new));
            }
        }

        let links = styles.map(|style| style.link.as_deref().filter(|link| !link.starts_with('#')));
        if is_full {
            parts.extend(described(styles.map(|style| &style.details)));
            if let Some(link) = links.old.xor(links.new) {
                parts.push(wording::switched(&format!("link to {link}"), links.new.is_some()));
            }
        }
        let addresses = match links {
            Pair { old: Some(old), new: Some(new) }
                if old.trim_end_matches('/') != new.trim_end_matches('/') =>
            {
                Some(Pair::new(old.to_owned(), new.to_owned()))
            }
            _ => None,
        };
        let format = (!parts.is_empty()).then(|| parts.join(", "));
        (format.is_some() || addresses.is_some()).then_some(Look { format, addresses })
    }
}

/// Each name whose values differ, in order.
pub(super) fn differences(sets: Pair<&Attributes>) -> Vec<(&str, Pair<Option<&str>>)> {
    let mut names: Vec<&str> =
        sets.old.iter().chain(sets.new).map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let all = names.into_iter().map(|name| (name, sets.map(|set| value_of(set, name))));
    all.filter(|(_, values)| values.old != values.new).collect()
}

fn value_of<'a>(set: &'a Attributes, name: &str) -> Option<&'a str> {
    set.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
}

/// Each difference in words.
pub(super) fn described(sets: Pair<&Attributes>) -> Vec<String> {
    differences(sets).into_iter().map(|(name, values)| wording::attribute(name, values)).collect()
}
