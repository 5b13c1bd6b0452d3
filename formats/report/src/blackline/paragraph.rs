//! Turns the pieces of a stanza into runs of text.

use std::cell::LazyCell;
use std::collections::HashMap;

use onediff_compare::Comparison;
use onediff_model::{
    Change, ChangeKind, Document, NodeId, OBJECT, OPTIONAL_HYPHEN, Pair, Side, Span,
};

use super::merge::{Lens, Piece};
use crate::action::{is_look, keeps_words};
use crate::picture::Pictures;
use crate::quoting::object_name;
use crate::sheet::{Look, Mark, Paragraph, Run};
use crate::{Audience, english};

const DEEPEST_LEVEL: u8 = 4;

pub(super) struct Scribe<'a> {
    pub comparison: &'a Comparison,
    /// The changes of look and of link, which leave the text as it is, in each side's order.
    restyled: Pair<Vec<&'a Change>>,
    /// The changes of attributes, by the new block that they are shown at.
    anchors: HashMap<NodeId, Vec<usize>>,
    /// The words of the new version that findings are about, in order, each with its finding.
    to_fix: Vec<(Span, usize)>,
    pictures: Pictures,
}

impl<'a> Scribe<'a> {
    pub fn new(comparison: &'a Comparison, audience: Audience) -> Self {
        let findings =
            comparison.findings().iter().enumerate().filter(|_| audience == Audience::Us);
        let places = findings.flat_map(|(position, own)| {
            own.places.iter().map(move |place| (place.span.clone(), position))
        });
        let mut to_fix: Vec<(Span, usize)> = places.filter(|(span, _)| !span.is_empty()).collect();
        to_fix.sort_by_key(|(span, _)| span.start);
        to_fix.dedup_by(|next, last| next.0.start < last.0.end);
        let restyled = Pair::from_fn(|side| {
            let is_restyled = |change: &&Change| {
                change.kind == ChangeKind::Format
                    || change.is_link_address()
                    || change.substantive && keeps_words(change)
            };
            let mut changes: Vec<_> = comparison.changes().iter().filter(is_restyled).collect();
            changes.sort_by_key(|change| change.spans[side].start);
            changes
        });
        let mut anchors = HashMap::<_, Vec<_>>::new();
        for change in
            comparison.changes().iter().filter(|c| c.kind == ChangeKind::Attribute && is_look(c))
        {
            let block = comparison.document(Side::New).block_at(change.spans.new.start);
            if let Some(block) = block {
                anchors.entry(block).or_default().push(change.id);
            }
        }
        Scribe { comparison, restyled, anchors, to_fix, pictures: Pictures::default() }
    }

    /// None where the lens shows nothing but white space.
    pub fn paragraph(&self, stanza: &[Piece], lens: Lens) -> Option<Paragraph> {
        let pieces: Vec<&Piece> = stanza.iter().filter(|piece| piece.is_in(lens)).collect();
        let last = *pieces.last()?;
        let is_whole = pieces.iter().all(|piece| piece.mark != Mark::Plain);
        let mut paragraph = self.outline(last)?;
        let last_of_change: LazyCell<HashMap<_, _>, _> =
            LazyCell::new(|| pieces.iter().map(|piece| piece.change).zip(0..).collect());
        for (index, piece) in pieces.iter().enumerate() {
            let document = self.comparison.document(piece.side);
            let node = document.node(document.block_at(piece.span.start)?);
            let within =
                |span: &Span| piece.span.start.max(span.start)..piece.span.end.min(span.end);
            let (label, text) = (within(&node.label), within(&node.text));
            if paragraph.runs.is_empty() {
                self.add(&mut paragraph.label, piece, label);
                self.add(&mut paragraph.runs, piece, text);
            } else {
                self.add(&mut paragraph.runs, piece, piece.span.start..text.end);
            }
            let look = Look { mark: piece.mark, change: piece.change, ..Look::default() };
            let is_last = index + 1 == pieces.len();
            if piece.span.end == node.span.end {
                let is_seen =
                    matches!(piece.mark, Mark::Deleted | Mark::Inserted) && !(is_last && is_whole);
                let after = if lens == Lens::Inline { " " } else { "\n" };
                if is_seen {
                    append(&mut paragraph.runs, "¶", look);
                }
                if !is_last && !paragraph.runs.is_empty() {
                    append(&mut paragraph.runs, after, look);
                }
            }
            if let Some(note) = self.move_note(piece)
                && last_of_change[&piece.change] == index
            {
                paragraph.runs.push(note);
            }
        }
        let is_blank =
            paragraph.label.iter().chain(&paragraph.runs).all(|run| run.text.trim().is_empty());
        if is_blank && paragraph.is_changed() {
            append(
                &mut paragraph.runs,
                "¶",
                Look { mark: last.mark, change: last.change, ..Look::default() },
            );
        }
        // Most cells have one run, and a list starts with room for four.
        paragraph.runs.shrink_to_fit();
        (!is_blank || paragraph.is_changed()).then_some(paragraph)
    }

    fn outline(&self, last: &Piece) -> Option<Paragraph> {
        let document = self.comparison.document(last.side);
        let block = document.block_at(last.span.start)?;
        let (node, anchors) =
            (document.node(block), self.anchors.get(&block).filter(|_| last.side == Side::New));
        let is_lettered = document.text()[node.label.clone()].ends_with([')', '）']);
        Some(Paragraph {
            heading: node.heading.map(|depth| depth.saturating_add(1)),
            level: node
                .level
                .map_or(u8::from(is_lettered), |level| {
                    level.saturating_sub(1).max(u8::from(is_lettered))
                })
                .min(DEEPEST_LEVEL),
            is_centred: document
                .attributes(block)
                .iter()
                .any(|(name, value)| name == "alignment" && value == "center"),
            anchors: anchors.cloned().unwrap_or_default(),
            ..Paragraph::default()
        })
    }

    fn move_note(&self, piece: &Piece) -> Option<Run> {
        if !matches!(piece.mark, Mark::MovedFrom | Mark::MovedTo) {
            return None;
        }
        let change = &self.comparison.changes()[piece.change?];
        if crate::quoting::follows_its_row(self.comparison, change) {
            return None;
        }
        let mut note = Run::new(&english::move_note(change, piece.side.other())?, Mark::MoveNote);
        note.look.change = piece.change;
        Some(note)
    }

    /// The finding that is about the words at `offset`, and where that may next be otherwise.
    fn finding_at(&self, side: Side, offset: usize) -> (Option<usize>, usize) {
        let next = self.to_fix.get(self.to_fix.partition_point(|(span, _)| span.end <= offset));
        match next.filter(|_| side == Side::New) {
            Some((span, finding)) if span.start <= offset => (Some(*finding), span.end),
            Some((span, _)) => (None, span.start),
            None => (None, usize::MAX),
        }
    }

    fn add(&self, runs: &mut Vec<Run>, piece: &Piece, mut span: Span) {
        let (document, restyled) =
            (self.comparison.document(piece.side), &self.restyled[piece.side]);
        while span.start < span.end {
            let next = restyled
                .get(restyled.partition_point(|change| change.spans[piece.side].end <= span.start));
            let (mark, change, end) =
                match next.map(|change| (change.id, &change.spans[piece.side])) {
                    _ if piece.mark != Mark::Plain => (piece.mark, piece.change, span.end),
                    Some((id, restyled)) if restyled.start <= span.start => {
                        (Mark::Formatted, Some(id), restyled.end)
                    }
                    Some((_, restyled)) => (Mark::Plain, None, restyled.start),
                    None => (Mark::Plain, None, span.end),
                };
            let (finding, border) = self.finding_at(piece.side, span.start);
            let end = end.min(border).clamp(span.start + 1, span.end);
            for (part, style) in document.runs_in(span.start..end) {
                let style = document.style(style);
                // An underline of the document's own would be taken for an insertion's.
                let underline = style.underline && mark == Mark::Plain;
                // The same holds for its line through words, and a deletion's.
                let strike = style.strike && !mark.is_edit();
                let look = Look {
                    mark,
                    change,
                    bold: style.bold,
                    italic: style.italic,
                    underline,
                    strike,
                    height: style.height,
                    finding,
                };
                let mut from = part.start;
                for (at, object) in document
                    .objects_in(part.clone())
                    .iter()
                    .filter(|(_, object)| object.pixels.is_some())
                {
                    append_text(runs, document, from..*at, look);
                    runs.push(Run::object(object, look, &self.pictures));
                    from = at + OBJECT.len_utf8();
                }
                append_text(runs, document, from..part.end, look);
            }
            if let Some(&change) =
                next.filter(|change| mark == Mark::Formatted && change.spans[piece.side].end == end)
            {
                runs.extend(note(change));
            }
            span.start = end;
        }
    }
}

/// What follows words that mean something else for their look or place.
fn note(change: &Change) -> Option<Run> {
    let detail = change.detail.as_ref().filter(|_| change.substantive && keeps_words(change))?;
    Some(Run::new(&format!(" [{detail}]"), Mark::MoveNote))
}

fn append_text(runs: &mut Vec<Run>, document: &Document, span: Span, look: Look) {
    if span.is_empty() {
        return;
    }
    let is_in_capitals = document.style_at(span.start).capitals;
    let text = legible(document, span);
    append(runs, &if is_in_capitals { text.to_uppercase() } else { text }, look);
}

fn append(runs: &mut Vec<Run>, text: &str, look: Look) {
    // Without a space, the old words and the new would be read, and searched for, as one.
    let follows_deletion = runs
        .last()
        .is_some_and(|last| last.look.mark == Mark::Deleted && !last.text.ends_with(' '));
    if follows_deletion && look.mark == Mark::Inserted && !text.starts_with(' ') {
        runs.push(Run::plain("\u{2009}"));
    }
    match runs.last_mut() {
        Some(last) if last.look == look && last.picture.is_none() => last.text.push_str(text),
        _ => runs.push(Run { text: text.to_owned(), look, picture: None }),
    }
}

fn legible(document: &Document, span: Span) -> String {
    let mut text = String::with_capacity(span.len());
    for (at, c) in document.text()[span.clone()].char_indices() {
        match c {
            OBJECT => text.extend(document.object_at(span.start + at).map(object_name)),
            OPTIONAL_HYPHEN | '\u{C}' => {}
            '\n' | '\u{B}' | '\u{2028}' => text.push('\n'),
            '\t' => text.push('\u{2003}'),
            // Word's bullets are private characters of symbol fonts.
            '\u{F000}'..='\u{F0FF}' => text.push('•'),
            // An override that is not closed would turn the marks after it round as well.
            '\u{202D}' | '\u{202E}' => text.extend(c.escape_unicode()),
            _ if c.is_control() => text.push('\u{FFFD}'),
            _ => text.push(c),
        }
    }
    text
}
