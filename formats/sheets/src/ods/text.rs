//! The words of paragraphs.

use super::styles::Styles;
use crate::cell::Run;
use crate::look::Font;
use crate::running::PAGE_NUMBER;
use crate::xml::{Element, Local};

/// What a header prints anew each time, or has from the file's name.
const CHANGING_FIELDS: [&str; 5] = ["date", "time", "file-name", "sheet-name", "title"];

/// The paragraphs of a cell, a comment or a shape, with a line break between them.
pub(super) fn runs(holder: Element<'_>, font: Font, styles: &Styles<'_>) -> Vec<Run> {
    let mut runs = Vec::new();
    for (index, paragraph) in holder.all("p").enumerate() {
        if index > 0 {
            runs.push(("\n".to_owned(), font));
        }
        let mut waiting = vec![(paragraph, font)];
        while let Some((node, font)) = waiting.pop() {
            let text = match node.name() {
                "" if node.is_text() => node.text().unwrap_or_default().to_owned(),
                "s" => " ".repeat(node.number::<u8>("c").unwrap_or(1).into()),
                "tab" => "\t".to_owned(),
                "line-break" => "\n".to_owned(),
                "page-number" | "page-count" => PAGE_NUMBER.to_string(),
                name if CHANGING_FIELDS.contains(&name) && holder.name() != "table-cell" => {
                    continue;
                }
                _ => {
                    let font =
                        node.get("style-name").map_or(font, |name| styles.font(Some(name), font));
                    waiting.extend(node.children().rev().map(|child| (child, font)));
                    continue;
                }
            };
            runs.push((text, font));
        }
    }
    runs
}

pub(super) fn words(holder: Element<'_>, styles: &Styles<'_>) -> String {
    runs(holder, Font::default(), styles).into_iter().map(|(text, _)| text).collect()
}
