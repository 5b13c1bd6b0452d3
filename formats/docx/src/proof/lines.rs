//! Boils a story down to digests that do not depend on how its text was cut into runs.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::flaw::Aspect;
use crate::controls::{Stored, text_binding, text_of};
use crate::source::{Drawing, Kind, Source, Token, WordFile, is_same_address};
use crate::xml::{Element, Tag};

/// Bytes that UTF-8 never has, which set an address or a token apart from the text around it.
const LINK_SIGN: u8 = 0xFE;
const TOKEN_SIGN: u8 = 0xFF;

/// One story of a file. It has no tokens if the file lacks it.
#[derive(Clone, Copy)]
pub(super) struct StoryView<'a> {
    pub file: WordFile<'a>,
    pub index: Option<usize>,
    pub tokens: &'a [Token],
}

/// A paragraph, or the start or end of a table, row or cell.
pub(super) struct Line {
    pub tokens: Range<usize>,
    /// Of all that it says.
    pub digest: u128,
    is_blank: bool,
}

/// A content control, piece of hidden text or embedded thing that was not read.
pub(super) struct Extent {
    pub digest: u64,
    pub offset: usize,
}

/// Whether a token is part of what a line says. What no page shows must come back only for the
/// host.
pub(super) fn is_said(token: &Token, is_host: bool) -> bool {
    !token.is_annotation() && !token.is_wrapper() && (is_host || !token.is_private())
}

impl<'a> StoryView<'a> {
    pub fn new(file: WordFile<'a>, index: Option<usize>) -> Self {
        let tokens = index.map_or(&[][..], |index| &file.source.stories[index].tokens);
        StoryView { file, index, tokens }
    }

    pub fn element(&self, token: &Token) -> Option<Element<'a>> {
        self.file.source.element(self.index?, token.element)
    }

    pub fn drawing(&self, token: &Token) -> Option<Drawing> {
        let source = self.file.source;
        let story = self.index.filter(|_| token.kind == Kind::Drawing)?;
        source.drawings.get(&(source.stories[story].part, token.element)).copied()
    }

    /// Where the token at this position starts, or else the last one.
    pub fn offset_of(&self, position: usize) -> usize {
        self.tokens.get(position).or(self.tokens.last()).map_or(0, |token| token.start.get())
    }

    pub fn lines(&self, is_host: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut spelled = Vec::new();
        let mut start = 0;
        let mut link = "";
        for (index, token) in self.tokens.iter().enumerate() {
            if !is_said(token, is_host) {
                continue;
            }
            let address = &self.file.source.link(token).address;
            if !is_same_address(link, address) {
                link = address;
                spelled.push(LINK_SIGN);
                spelled.extend(link.as_bytes());
                spelled.push(LINK_SIGN);
            }
            let is_blank = spelled.is_empty() && token.kind == Kind::Mark && !token.ends_section();
            if token.is_plain() {
                spelled.extend(self.file.document.text()[token.span()].as_bytes());
            } else {
                spelled.extend([TOKEN_SIGN, token.kind as u8]);
                let key = self.drawing(token).map_or(token.key, |drawing| drawing.markup);
                spelled.extend(key.to_le_bytes());
            }
            if token.kind == Kind::Mark || token.is_table_edge() {
                lines.push(Line { tokens: start..index + 1, digest: xxh3_128(&spelled), is_blank });
                start = index + 1;
                spelled.clear();
            }
        }
        // A story keeps a last mark when all its text goes, and no reader sees that.
        lines.truncate(lines.iter().rposition(|line| !line.is_blank).map_or(0, |last| last + 1));
        lines
    }

    pub fn extents(&self, aspect: Aspect) -> Vec<Extent> {
        let mut extents = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            let digest = match (aspect, token.kind) {
                (Aspect::Control, Kind::Open) => self.control_digest(index),
                (Aspect::Hidden, _) if token.is_private() => Some(token.key),
                (Aspect::Embedded, Kind::Marker) if token.key != 0 => Some(token.key),
                _ => None,
            };
            if let Some(digest) = digest {
                extents.push(Extent { digest, offset: token.start.get() });
            }
        }
        extents
    }

    /// Of the length, state and stored value of the control that opens here; none for another
    /// wrapper.
    fn control_digest(&self, open: usize) -> Option<u64> {
        let token = &self.tokens[open];
        let control = self.element(token).filter(|element| element.tag() == Tag::Control)?;
        let content = &self.tokens[open..token.partner().position()];
        let length: usize = content.iter().map(|inner| inner.span().len()).sum();
        Some(length as u64 ^ token.key ^ overriding_value(self.file.source, control))
    }
}

/// A digest of what a bound control shows in place of its own text; 0 if its store agrees with that
/// text.
fn overriding_value(source: &Source, control: Element<'_>) -> u64 {
    let stored = text_binding(control).and_then(|binding| Stored::find(&source.package, binding));
    match stored.map(|stored| stored.value()) {
        Some(value) if value != text_of(control, |_| false) => xxh3_64(value.as_bytes()),
        _ => 0,
    }
}
