//! `<Buyer>` and `<address of Buyer>` are words of a contract, though Markdown takes them for tags.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// The tags that authors leave unclosed.
const UNCLOSED: [&str; 10] = ["br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"];
/// The attributes that need no value.
const SWITCHES: [&str; 7] =
    ["border", "checked", "hidden", "nowrap", "open", "reversed", "selected"];

/// The text with each placeholder escaped. `markup` is what Markdown takes for HTML, in order.
pub(crate) fn escaped(text: &str, markup: impl Iterator<Item = Range<usize>>) -> String {
    let closed: FxHashSet<String> =
        text.split("</").skip(1).map(|rest| name(rest).to_lowercase()).collect();
    let mut escaped = String::with_capacity(text.len());
    let mut copied = 0;
    for range in markup {
        for (at, _) in text[range.clone()].match_indices('<') {
            let at = range.start + at;
            if at >= copied && is_placeholder(&text[at + 1..], &closed) {
                escaped.extend([&text[copied..at], "&lt;"]);
                copied = at + 1;
            }
        }
    }
    escaped + &text[copied..]
}

fn name(tag: &str) -> &str {
    tag.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default()
}

/// A tag has an attribute with a value, or has no other words and is closed somewhere. `tag` is
/// what follows a `<`.
fn is_placeholder(tag: &str, closed: &FxHashSet<String>) -> bool {
    let name = name(tag).to_lowercase();
    let rest = tag[name.len()..].split(['>', '<']).next().unwrap_or_default();
    let is_tag = name.starts_with(char::is_alphabetic)
        && rest.trim_end_matches('/').chars().next().is_none_or(char::is_whitespace);
    let has_words =
        rest.trim_end_matches('/').split_whitespace().any(|word| !SWITCHES.contains(&word));
    is_tag
        && !rest.contains('=')
        && (has_words || !closed.contains(&name) && !UNCLOSED.contains(&&*name))
}
