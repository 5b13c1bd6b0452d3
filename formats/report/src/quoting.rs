//! The documents' own words, made fit to be quoted in a report.

use std::borrow::Cow;

use onediff_compare::Comparison;
use onediff_model::{
    Change, ChangeKind, Document, MARK, NodeId, NodeKind, OBJECT, OPTIONAL_HYPHEN, Object,
    ObjectKind, Side, Span,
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
pub(crate) fn closing(text: &str, limit: usize) -> Cow<'_, str> {
    let Some((cut, _)) = text.char_indices().nth_back(limit) else { return text.into() };
    format!("…{}", text[cut..].split_once(' ').map_or(&text[cut..], |(_, words)| words)).into()
}

/// Whether a span has all the words of its paragraphs.
pub(crate) fn fills_paragraph(document: &Document, span: &Span) -> bool {
    let blocks = document.blocks_in(span.clone());
    let Some((&first, &last)) = blocks.first().zip(blocks.last()) else { return false };
    let before = document.node(first).text.start.min(span.start)..span.start;
    let after = span.end..document.node(last).text.end.max(span.end);
    [before, after].into_iter().all(|rest| document.text()[rest].trim_start().is_empty())
}

/// The version that has the words, if a change inserts or deletes whole paragraphs.
pub(crate) fn whole_side(comparison: &Comparison, change: &Change) -> Option<Side> {
    let side = match change.kind {
        ChangeKind::Insert => Side::New,
        ChangeKind::Delete => Side::Old,
        _ => return None,
    };
    fills_paragraph(comparison.document(side), &change.spans[side]).then_some(side)
}

pub(crate) fn row_of(document: &Document, offset: usize) -> Option<NodeId> {
    let mut around = document.ancestors(document.block_at(offset)?);
    around.find(|&node| document.node(node).kind == NodeKind::Row)
}

/// Whether it is the move of a cell that goes along with the cell before it.
pub(crate) fn follows_its_row(comparison: &Comparison, change: &Change) -> bool {
    let rows = |change: &Change| {
        let row = |side: Side| row_of(comparison.document(side), change.spans[side].start);
        (change.kind == ChangeKind::Move).then(|| row(Side::Old).zip(row(Side::New))).flatten()
    };
    let own = rows(change);
    own.is_some()
        && change.id.checked_sub(1).and_then(|before| rows(&comparison.changes()[before])) == own
}
