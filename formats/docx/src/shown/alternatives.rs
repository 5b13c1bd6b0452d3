//! Which branch of an `mc:AlternateContent` Word shows (ECMA-376 Part 3, 9.3).

use crate::xml::{Element, Tag};

/// How the namespaces that Word understands begin.
const UNDERSTOOD: [&str; 7] = [
    "http://schemas.openxmlformats.org/",
    "http://purl.oclc.org/ooxml/",
    "http://schemas.microsoft.com/office/word/20",
    "http://schemas.microsoft.com/office/drawing/20",
    "http://schemas.microsoft.com/office/20",
    "http://schemas.microsoft.com/ink/",
    "urn:schemas-microsoft-com:",
];

/// How the prefixes that Word gives them begin.
const USUAL_PREFIXES: [&str; 5] = ["wp", "w1", "a1", "cx", "aink"];

/// The first choice whose namespaces are all understood, or else the fallback.
pub(crate) fn shown_branch(alternatives: Element<'_>) -> Option<Element<'_>> {
    alternatives.children().find(|&branch| {
        let required = branch.attribute("Requires").unwrap_or_default();
        branch.tag() == Tag::Fallback
            || required.split_whitespace().all(|prefix| is_understood(prefix, branch, alternatives))
    })
}

fn is_understood(prefix: &str, choice: Element<'_>, alternatives: Element<'_>) -> bool {
    let declaration = format!("xmlns:{prefix}");
    match [choice, alternatives, choice.root()]
        .iter()
        .find_map(|element| element.attribute(&declaration))
    {
        Some(uri) => UNDERSTOOD.iter().any(|start| uri.starts_with(start)),
        // It is declared somewhere between, where a search would take too long.
        None => USUAL_PREFIXES.iter().any(|start| prefix.starts_with(start)),
    }
}
