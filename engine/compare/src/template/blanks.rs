//! Finds the places in a template that are meant to be filled in.

use std::sync::LazyLock;

use onediff_model::{Document, Span};
use regex_lite::Regex;

use crate::tree::is_in_cell;

/// Longer words in brackets are an optional clause, and no placeholder.
const LONGEST_PLACEHOLDER: usize = 100;
/// A line such as `Registered office:` has at most so many words. A longer one opens a list.
const LONGEST_CAPTION: usize = 4;

/// Brackets, a line to write on, a merge field, and what Word prints in an empty content control.
static BLANK: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"\[+[^\[\]]*\]+|\{+[^{}]*\}+|<+[^<>\s][^<>]*>+|【[^【】]*】|«\S+»",
        r"_{2,}|\.{4,}|…{2,}|[●•]+|\b(?:TBD|TBC|TBA|X{3,})\b",
        r"(?:Click or tap|Click here|Choose an item)[\w ]*\.?",
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});

/// In the order of the text. That of an empty cell, or after a caption, is empty.
pub(super) fn blanks(document: &Document) -> Vec<Span> {
    let mut blanks = Vec::new();
    for &block in document.blocks() {
        let span = document.node(block).text.clone();
        let text = &document.text()[span.clone()];
        let found = BLANK
            .find_iter(text)
            .filter(|own| own.len() <= LONGEST_PLACEHOLDER && !is_optional_wording(own.as_str()));
        blanks.extend(found.map(|own| span.start + own.start()..span.start + own.end()));
        if is_caption(text) || text.trim().is_empty() && is_in_cell(document, block) {
            blanks.push(span.start + text.trim_end().len()..span.end);
        }
    }
    blanks
}

/// `[, including indirect losses]` is there to be kept or dropped, and not to be written over.
fn is_optional_wording(text: &str) -> bool {
    const OPENERS: [&str; 12] = [
        "and",
        "or",
        "not",
        "with",
        "without",
        "including",
        "excluding",
        "except",
        "unless",
        "subject",
        "provided",
        "shall",
    ];
    let Some(inner) = text.strip_prefix('[') else { return false };
    inner.starts_with([',', ';'])
        || inner.split([' ', ']']).next().is_some_and(|first| OPENERS.contains(&first))
}

fn is_caption(text: &str) -> bool {
    text.trim_end().ends_with([':', '：']) && text.split_whitespace().count() <= LONGEST_CAPTION
}
