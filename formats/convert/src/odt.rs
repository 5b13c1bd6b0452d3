//! Makes an OpenDocument text convert to what it shows. LibreOffice would write a hidden section or
//! paragraph into the Word file as plain text, drop the words of a hidden field, write a variable
//! twice where it is set, and put today in place of a stored date.

use std::io::{Cursor, Read, Write};
use std::ops::Range;

use roxmltree::{Document, Node};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const TEXT: &str = "urn:oasis:names:tc:opendocument:xmlns:text:1.0";
const OFFICE: &str = "urn:oasis:names:tc:opendocument:xmlns:office:1.0";
/// The prefixes are declared in place, since the file may have any others.
const STYLE: &str = r#"<s:style xmlns:s="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0" s:name="HiddenByField" s:family="text"><s:text-properties t:display="none"/></s:style>"#;
const SPAN: &str = r#"<t:span xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0" t:style-name="HiddenByField">"#;
const SPAN_END: &str = "</t:span>";
/// The fields that give a variable its value, and show it.
const SETTING_FIELDS: [&str; 2] = ["variable-set", "variable-input"];
/// The fields that LibreOffice fills from the clock or from the file's name.
const WORKED_OUT: [&str; 3] = ["date", "time", "file-name"];

/// What stands in place of a range of the markup.
type Edit = (Range<usize>, String);

/// None if the archive cannot be read. That is left to LibreOffice.
pub(crate) fn archive_as_shown(file: &[u8]) -> Option<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).ok()?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut is_edited = false;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).ok()?;
        let size = entry.size();
        let name = entry.name().ok()?.into_owned();
        let mut markup = String::new();
        if matches!(&*name, "content.xml" | "styles.xml") {
            archive.by_index(index).ok()?.take(size).read_to_string(&mut markup).ok()?;
        }
        if let Some(edited) = as_shown(&markup) {
            writer.start_file(name, SimpleFileOptions::default()).ok()?;
            writer.write_all(edited.as_bytes()).ok()?;
            is_edited = true;
        } else {
            writer.raw_copy_file(archive.by_index_raw(index).ok()?).ok()?;
        }
    }
    writer.finish().ok().filter(|_| is_edited).map(Cursor::into_inner)
}

/// None if nothing needs an edit, or the markup cannot be read.
pub(crate) fn as_shown(markup: &str) -> Option<String> {
    let document = Document::parse(markup).ok()?;
    let mut edits: Vec<Edit> = Vec::new();
    let mut waiting = vec![(document.root_element(), false)];
    while let Some((node, is_within_hidden)) = waiting.pop() {
        let is_paragraph = node.has_tag_name((TEXT, "p")) || node.has_tag_name((TEXT, "h"));
        let is_hidden = is_within_hidden
            || node.has_tag_name((TEXT, "section")) && is_switched_off(node)
            || is_paragraph && has_hiding_field(node);
        if node.has_tag_name((TEXT, "hidden-text")) && is_switched_off(node) {
            let words = node.attribute((TEXT, "string-value")).unwrap_or_default();
            let words = words.replace('&', "&amp;").replace('<', "&lt;");
            edits.push((node.range(), format!("{SPAN}{words}{SPAN_END}")));
            continue;
        } else if let Some(stored) = stored_field(node, markup) {
            edits.push((node.range(), stored));
            continue;
        } else if is_paragraph
            && is_hidden
            && let Some(content) = content(node, markup)
        {
            edits.push((content.start..content.start, SPAN.to_owned()));
            edits.push((content.end..content.end, SPAN_END.to_owned()));
        }
        waiting.extend(node.children().filter(Node::is_element).map(|child| (child, is_hidden)));
    }
    if edits.is_empty() {
        return None;
    }
    edits.push(added_style(document.root_element(), markup)?);
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut edited = String::new();
    let mut copied = 0;
    for (range, replacement) in edits {
        edited.extend([markup.get(copied..range.start)?, &replacement]);
        copied = range.end;
    }
    Some(edited + &markup[copied..])
}

/// The markup for a field's stored words, if the field would not convert to those.
fn stored_field(field: Node<'_, '_>, markup: &str) -> Option<String> {
    let is_among = |names: &[&str]| names.iter().any(|&name| field.has_tag_name((TEXT, name)));
    if is_among(&WORKED_OUT) {
        return Some(markup[content(field, markup)?].to_owned());
    } else if !is_among(&SETTING_FIELDS) || is_switched_off(field) {
        return None;
    }
    // Other fields need the variable, so it is still set, without being shown.
    let words = content(field, markup)?;
    let attributes = field.attributes().filter(|own| own.name() != "display");
    let attributes: Vec<&str> = attributes.map(|own| &markup[own.range()]).collect();
    let attributes = attributes.join(" ");
    let words = &markup[words];
    Some(format!(
        r#"<shown:variable-set xmlns:shown="{TEXT}" shown:display="none" {attributes}>{words}</shown:variable-set>{words}"#
    ))
}

/// A file says of each condition whether it held when the file was saved.
fn is_switched_off(node: Node<'_, '_>) -> bool {
    node.attribute((TEXT, "display")) == Some("none")
        || node.attribute((TEXT, "is-hidden")) == Some("true")
}

fn has_hiding_field(paragraph: Node<'_, '_>) -> bool {
    let spans = paragraph.children().filter(|child| child.has_tag_name((TEXT, "span")));
    let mut fields = paragraph.children().chain(spans.flat_map(|span| span.children()));
    fields.any(|field| field.has_tag_name((TEXT, "hidden-paragraph")) && is_switched_off(field))
}

/// What stands between the tags of an element, if it has two.
fn content(element: Node<'_, '_>, markup: &str) -> Option<Range<usize>> {
    let start = element.first_child()?.range().start;
    Some(start..markup[..element.range().end].rfind("</")?)
}

fn added_style(root: Node<'_, '_>, markup: &str) -> Option<Edit> {
    let child = |name| root.children().find(|own| own.has_tag_name((OFFICE, name)));
    let list = format!(r#"<o:automatic-styles xmlns:o="{OFFICE}">{STYLE}</o:automatic-styles>"#);
    match child("automatic-styles") {
        Some(known) if let Some(Range { end, .. }) = content(known, markup) => {
            Some((end..end, STYLE.to_owned()))
        }
        Some(empty) => Some((empty.range(), list)),
        None => {
            let start = child("master-styles").or(child("body"))?.range().start;
            Some((start..start, list))
        }
    }
}
