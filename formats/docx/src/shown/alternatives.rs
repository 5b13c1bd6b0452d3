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
    let uri = [choice, alternatives]
        .into_iter()
        .find_map(|element| element.attribute(&declaration))
        .or_else(|| choice.inherited_attribute(&declaration));
    uri.is_some_and(|uri| UNDERSTOOD.iter().any(|start| uri.starts_with(start)))
}
