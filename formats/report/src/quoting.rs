//! The documents' own words, made fit to be quoted in a report.

use std::borrow::Cow;

use onediff_compare::Comparison;
use onediff_model::{
    Change, Document, MARK, OBJECT, OPTIONAL_HYPHEN, Object, ObjectKind, Side, Span,
};

/// Text on one line, without the characters that would command a terminal or reorder what stands
/// around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_command) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t'..='\r' => safe.push(' '),
            _ if is_command(c) => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe.into()
}

/// The text of `span` for a reader: objects are named, and the end of a paragraph is a pilcrow.
pub(crate) fn spelled(document: &Document, span: Span) -> String {
    let mut text = String::with_capacity(span.len());
    for (at, c) in document.text()[span.clone()].char_indices() {
        match c {
            OBJECT => text.extend(document.object_at(span.start + at).map(object_name)),
            MARK => text.push_str(" ¶ "),
            OPTIONAL_HYPHEN => {}
            _ => text.push(c),
        }
    }
    text
}

pub(crate) fn object_name(object: &Object) -> String {
    match (object.kind, object.printed.as_str()) {
        (_, "") => format!("[{}]", object.name()),
        (ObjectKind::NoteReference, number) => format!("[{number}]"),
        (_, printed) => printed.to_owned(),
    }
}

/// What a change quotes on one side, for a reader.
pub(crate) fn quoted(comparison: &Comparison, change: &Change, side: Side) -> String {
    match change.text(side) {
        text if text.contains(OBJECT) => {
            spelled(comparison.document(side), change.spans[side].clone())
        }
        text => text.replace('\n', " ¶ "),
    }
}

pub(crate) fn heading(change: &Change) -> &str {
    change
        .new
        .iter()
        .chain(&change.old)
        .next()
        .and_then(|quote| quote.heading.as_deref())
        .unwrap_or("")
}

/// At most `limit` characters of the start of `text`, cut after a word.
pub(crate) fn opening(text: &str, limit: usize) -> Cow<'_, str> {
    let Some((cut, _)) = text.char_indices().nth(limit) else { return text.into() };
    let kept = text[..cut].rsplit_once(' ').map_or(&text[..cut], |(words, _)| words);
    format!("{kept}…").into()
}

/// The same for the end of `text`.
fn closing(text: &str, limit: usize) -> Cow<'_, str> {
    let Some((cut, _)) = text.char_indices().nth_back(limit) else { return text.into() };
    format!("…{}", text[cut..].split_once(' ').map_or(&text[cut..], |(_, words)| words)).into()
}

/// About `limit` characters of the paragraph before and after a change.
pub(crate) fn context(comparison: &Comparison, change: &Change, limit: usize) -> (String, String) {
    if limit == 0 {
        return Default::default();
    }
    let side = if change.new.is_some() { Side::New } else { Side::Old };
    let (document, span) = (comparison.document(side), &change.spans[side]);
    let text_at = |offset: usize| {
        document.block_at(offset).map_or(offset..offset, |id| document.node(id).text.clone())
    };
    let reach = 4 * (limit + 2);
    let start = document.text().floor_char_boundary(span.start.saturating_sub(reach));
    let end = document.text().ceil_char_boundary(span.end + reach);
    let before = text_at(span.start).start.clamp(start, span.start)..span.start;
    let after =
        span.end..text_at(span.end.saturating_sub(1).max(span.start)).end.clamp(span.end, end);
    (
        closing(&spelled(document, before), limit).into(),
        opening(&spelled(document, after), limit).into(),
    )
}
