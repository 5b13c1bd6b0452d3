//! The versions of a story in one order, which is what a plan hands to the writer.

use std::borrow::Cow;

use onediff_model::{Document, Pair, Side, Span};
use rustc_hash::FxHashMap;

use super::credit::Credit;
use crate::source::{Kind, Offset, Section, Source, Token, TokenIndex, WordFile};
use crate::xml::{Element, Tag};

/// One version of a story; it has no tokens where the story is absent.
#[derive(Clone)]
pub(crate) struct Version<'a> {
    pub document: &'a Document,
    /// The file that its tokens point into.
    pub source: &'a Source,
    pub story: usize,
    pub tokens: Cow<'a, [Token]>,
}

impl<'a> Version<'a> {
    pub fn new(file: WordFile<'a>, story: Option<usize>) -> Self {
        let WordFile { document, source } = file;
        let tokens = story.map_or(&[][..], |story| &source.stories[story].tokens);
        Version { document, source, story: story.unwrap_or(0), tokens: Cow::Borrowed(tokens) }
    }

    pub fn element(&self, token: &Token) -> Option<Element<'a>> {
        self.source.element(self.story, token.element)
    }

    pub fn tag(&self, token: &Token) -> Option<Tag> {
        self.element(token).map(Element::tag)
    }

    /// Where the link around a token leads; empty outside a link.
    pub fn address(&self, token: &Token) -> &'a str {
        &self.source.link(token).address
    }

    /// Whether a token stands in a link of which a plain `HYPERLINK` field can say all.
    pub fn is_in_plain_link(&self, token: &Token) -> bool {
        let link = self.source.link(token);
        let element = link.element.and_then(|id| self.source.element(self.story, id));
        let says_more = |own: Element<'_>| {
            ["w:tooltip", "w:tgtFrame", "w:docLocation"]
                .iter()
                .any(|name| own.attribute(name).is_some())
        };
        !link.address.is_empty()
            && !link.address.contains(['"', '\\', ' '])
            && !element.is_some_and(says_more)
    }

    /// Its place in the document's text.
    pub fn span(&self) -> Option<Span> {
        Some(self.tokens.first()?.start.get()..self.tokens.last()?.end.get())
    }
}

/// An unedited stretch of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stretch {
    /// The move's position in the script.
    pub move_index: u32,
    pub piece: u32,
}

/// A token, or part of a text token, that one version has or both share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub tokens: Pair<TokenIndex>,
    pub starts: Pair<Offset>,
    /// In bytes.
    pub length: u32,
    pub moved: Option<Stretch>,
    /// Counts the passages, so that markers pair only where the script paired their paragraphs.
    pub passage: u32,
    /// It lies in a table, row or cell that only one version has.
    pub is_sealed: bool,
    pub credit: Credit,
}

impl Item {
    pub fn new(side: Side, token: usize, span: Span) -> Item {
        Item {
            tokens: Pair::facing(side, TokenIndex::new(token), TokenIndex::NONE),
            starts: Pair::facing(side, Offset::new(span.start), Offset::new(0)),
            length: span.len() as u32,
            moved: None,
            passage: 0,
            is_sealed: false,
            credit: Credit::FIRST,
        }
    }

    pub fn index(&self, side: Side) -> Option<usize> {
        (self.tokens[side] != TokenIndex::NONE).then_some(self.tokens[side].position())
    }

    /// The version that has it, unless both do.
    pub fn only(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.tokens[side.other()] == TokenIndex::NONE)
    }

    pub fn span(&self, side: Side) -> Span {
        let start = self.starts[side].get();
        start..start + self.length as usize
    }

    /// The bytes of this item that are at these offsets from its start.
    pub fn part(&self, within: Span) -> Item {
        Item {
            starts: self.starts.map(|start| Offset::new(start.get() + within.start)),
            length: within.len() as u32,
            ..*self
        }
    }

    /// Whether neither of two neighbours is shared. A gap is a run of such items.
    pub fn is_in_gap_with(&self, next: &Item) -> bool {
        self.only().is_some() && next.only().is_some()
    }

    /// This item as `side` alone has it.
    pub fn half(&self, side: Side) -> Item {
        Item { tokens: Pair::facing(side, self.tokens[side], TokenIndex::NONE), ..*self }
    }

    /// This item of `side`, shared with another side that has the same tokens.
    pub fn shared_from(self, side: Side) -> Item {
        let tokens = Pair::from_fn(|_| self.tokens[side]);
        let starts = Pair::from_fn(|_| self.starts[side]);
        Item { tokens, starts, moved: None, ..self }
    }

    /// This item, shared with what `other` has on `side`.
    pub fn joined(mut self, side: Side, other: &Item) -> Item {
        self.tokens[side] = other.tokens[side];
        self.starts[side] = other.starts[side];
        Item { moved: None, ..self }
    }
}

/// Both versions of a story in one order. Either side's items, taken alone, are that side's story.
pub(crate) struct Merged<'a> {
    /// The old version, and the first author's new one.
    pub versions: Pair<Version<'a>>,
    /// The new versions of any further authors.
    pub further: Vec<Version<'a>>,
    pub items: Vec<Item>,
    /// For the position of an item that one author deleted, the same item as another author
    /// formatted it.
    pub restyled: FxHashMap<usize, Item>,
    /// In the body: who changed the last section, and where the writer's own comments start and
    /// end.
    pub ending: Credit,
    pub comment_ends: Vec<CommentEnd>,
    /// The widths of the columns of those tables that have others in a version which is no Word file.
    pub grids: Vec<Vec<u32>>,
}

/// One end of a comment that the writer adds.
#[derive(Clone, Copy)]
pub(crate) struct CommentEnd {
    /// The item that it stands before.
    pub before: usize,
    pub is_end: bool,
    /// Its position in the plan's comments.
    pub comment: usize,
}

/// A section of the redline, as the versions that have it know it.
pub(crate) type SectionSides<'a> = Pair<Option<(&'a Source, &'a Section)>>;

impl<'a> Merged<'a> {
    pub fn new(versions: Pair<Version<'a>>, items: Vec<Item>) -> Self {
        Merged {
            versions,
            further: Vec::new(),
            items,
            restyled: FxHashMap::default(),
            ending: Credit::FIRST,
            comment_ends: Vec::new(),
            grids: Vec::new(),
        }
    }

    /// Gives `side` one more token, and makes its item.
    pub fn add(&mut self, side: Side, token: Token) -> Item {
        let (tokens, span) = (self.versions[side].tokens.to_mut(), token.span());
        tokens.push(token);
        Item::new(side, tokens.len() - 1, span)
    }

    /// The same for the copy of a token that prints nothing.
    pub fn add_unprinted(&mut self, side: Side, token: &Token) -> Item {
        self.add(side, Token { start: Offset::new(0), end: Offset::new(0), ..token.clone() })
    }

    pub fn version(&self, item: &Item, side: Side) -> &Version<'a> {
        self.version_of(item.credit, side)
    }

    /// The sections of the body in order.
    pub fn sections(&self) -> impl Iterator<Item = (SectionSides<'a>, Credit)> {
        let ends = self.items.iter().filter(|item| self.any(item).ends_section());
        let sources = Pair::from_fn(|side| self.version_of(self.ending, side).source);
        let last = sources.map(|source| Some((source, source.sections.last()?)));
        ends.map(|mark| (self.section_ended_by(mark), mark.credit)).chain([(last, self.ending)])
    }

    fn section_ended_by(&self, mark: &Item) -> SectionSides<'a> {
        Pair::from_fn(|side| {
            let source = self.version(mark, side).source;
            Some((source, source.section_ended_by(self.token(mark, side)?)?))
        })
    }

    fn version_of(&self, credit: Credit, side: Side) -> &Version<'a> {
        match usize::from(credit.version).checked_sub(1) {
            Some(index) if side == Side::New => &self.further[index],
            _ => &self.versions[side],
        }
    }

    pub fn token(&self, item: &Item, side: Side) -> Option<&Token> {
        item.index(side).map(|index| &self.version(item, side).tokens[index])
    }

    /// The token of whichever side has the item; for what does not depend on the side.
    pub fn any(&self, item: &Item) -> &Token {
        let side = item.only().unwrap_or(Side::New);
        &self.version(item, side).tokens[item.tokens[side].position()]
    }

    /// [`Merged::any`] for the item at a position.
    pub fn token_at(&self, at: usize) -> &Token {
        self.any(&self.items[at])
    }

    /// What one side says without its marks, where the shared text is read from the other.
    pub fn text(&self, side: Side) -> String {
        let texts = self
            .items
            .iter()
            .filter(|item| self.token(item, side).is_some_and(|token| token.kind != Kind::Mark))
            .map(|item| {
                let from = item.only().unwrap_or(side.other());
                &self.version(item, from).document.text()[item.span(from)]
            });
        texts.collect()
    }
}
