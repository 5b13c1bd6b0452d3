//! Lays the tokens of two versions of a story into one order, following the comparison's script.

use std::borrow::Cow;

use onediff_compare::{Move, Owner, Passage, Step};
use onediff_model::{Document, MARK, Pair, Side, Span};
use onediff_text::{Algorithm, Interner};
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::revision::Credit;
use crate::source::{Kind, NONE, Section, Source, Token};
use crate::xml::Element;

/// One version of a story; it has no tokens where the story is absent.
#[derive(Clone)]
pub(super) struct Version<'a> {
    pub document: &'a Document,
    /// The file that its tokens point into.
    pub source: &'a Source,
    pub story: usize,
    pub tokens: Cow<'a, [Token]>,
}

impl<'a> Version<'a> {
    pub fn element(&self, token: &Token) -> Option<Element<'a>> {
        self.source.element(self.story, token.element)
    }
}

/// A move's position in the script, and which of its unedited stretches this is.
pub(super) type Stretch = (u32, u32);

/// A token, or part of a text token, that one version has or both share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub tokens: Pair<u32>,
    pub starts: Pair<u32>,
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
            tokens: Pair::facing(side, token as u32, NONE),
            starts: Pair::facing(side, span.start as u32, 0),
            length: span.len() as u32,
            moved: None,
            passage: 0,
            is_sealed: false,
            credit: Credit::FIRST,
        }
    }

    pub fn index(&self, side: Side) -> Option<usize> {
        (self.tokens[side] != NONE).then_some(self.tokens[side] as usize)
    }

    /// The version that has it, unless both do.
    pub fn only(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.tokens[side.other()] == NONE)
    }

    pub fn span(&self, side: Side) -> Span {
        self.starts[side] as usize..(self.starts[side] + self.length) as usize
    }

    /// The bytes of this item that are at these offsets from its start.
    pub fn part(&self, within: Span) -> Item {
        Item {
            starts: self.starts.map(|start| start + within.start as u32),
            length: within.len() as u32,
            ..*self
        }
    }

    /// This item as `side` alone has it.
    pub fn half(&self, side: Side) -> Item {
        Item { tokens: Pair::facing(side, self.tokens[side], NONE), ..*self }
    }

    /// This item, shared with what `other` has on `side`.
    pub fn joined(mut self, side: Side, other: &Item) -> Item {
        (self.tokens[side], self.starts[side]) = (other.tokens[side], other.starts[side]);
        Item { moved: None, ..self }
    }
}

/// Both versions of a story in one order. Either side's items, taken alone, are that side's story.
pub(super) struct Merged<'a> {
    /// The old version, and the first author's new one.
    pub versions: Pair<Version<'a>>,
    /// The new versions of any further authors.
    pub further: Vec<Version<'a>>,
    pub items: Vec<Item>,
    /// For the position of an item that one author deleted, the same item as another author formatted it.
    pub restyled: FxHashMap<usize, Item>,
    /// In the body: who answers for the last section, and where the writer's own comments start and end.
    pub ending: Credit,
    pub remarks: Vec<Remark>,
}

/// One end of a comment that the writer adds.
#[derive(Clone, Copy)]
pub(super) struct Remark {
    /// The item that it stands before.
    pub before: usize,
    pub is_end: bool,
    /// Its position in the plan's comments.
    pub comment: usize,
}

/// A section of the redline, as the versions that have it know it.
pub(super) type SectionSides<'a> = Pair<Option<(&'a Source, &'a Section)>>;

impl<'a> Merged<'a> {
    pub fn new(versions: Pair<Version<'a>>, items: Vec<Item>) -> Self {
        Merged {
            versions,
            further: Vec::new(),
            items,
            restyled: FxHashMap::default(),
            ending: Credit::FIRST,
            remarks: Vec::new(),
        }
    }

    pub fn version(&self, item: &Item, side: Side) -> &Version<'a> {
        self.version_of(item.credit, side)
    }

    /// The sections of the body in order.
    pub fn sections(&self) -> impl Iterator<Item = (SectionSides<'a>, Credit)> {
        let ends = self
            .items
            .iter()
            .filter(|item| self.any(item).kind == Kind::Mark && self.any(item).key != 0);
        let sides = |item: &Item| {
            Pair::from_fn(|side| {
                let source = self.version(item, side).source;
                Some((source, &source.sections[self.token(item, side)?.extra as usize]))
            })
        };
        let sources = Pair::from_fn(|side| self.version_of(self.ending, side).source);
        let last = sources.map(|source| Some((source, source.sections.last()?)));
        ends.map(move |item| (sides(item), item.credit)).chain([(last, self.ending)])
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
        &self.version(item, side).tokens[item.tokens[side] as usize]
    }

    /// What one side says without its marks, where the shared text is read from the other.
    pub fn text(&self, side: Side) -> String {
        let texts = self
            .items
            .iter()
            .filter(|item| self.token(item, side).is_some_and(|own| own.kind != Kind::Mark))
            .map(|item| {
                let from = item.only().unwrap_or(side.other());
                &self.version(item, from).document.text()[item.span(from)]
            });
        texts.collect()
    }
}

/// Follows the steps inside a pair of stories.
pub(super) fn follow<'a>(
    versions: Pair<Version<'a>>,
    steps: &[Step],
    moves: &[Move],
) -> Merged<'a> {
    let mut merger = Merger::new(&versions);
    let mut entered = Vec::new();
    for step in steps {
        merger.passage += 1;
        match step {
            Step::Passage(passage) => merger.follow_passage(passage, moves),
            Step::Enter(nodes) => {
                let sides = nodes.map(|node| node.is_some());
                entered.push(sides);
                merger.structure(sides, Kind::Enter);
            }
            Step::Leave => {
                entered.pop().into_iter().for_each(|sides| merger.structure(sides, Kind::Leave))
            }
        }
    }
    let items = merger.finish();
    Merged::new(versions, items)
}

/// For stories that the script does not pair, as when one old header became two. If their tables have the same
/// shape they are compared word by word; otherwise one replaces the other.
pub(super) fn unscripted(versions: Pair<Version<'_>>) -> Merged<'_> {
    let mut merger = Merger::new(&versions);
    let stretches = versions.as_ref().map(|version| {
        let tokens = &version.tokens[..];
        let mut from = tokens.first().map_or(0, |token| token.start as usize);
        let borders = tokens.iter().filter(|token| matches!(token.kind, Kind::Enter | Kind::Leave));
        let ends = borders
            .map(|token| (Some(token.kind), token.end))
            .chain(tokens.last().map(|last| (None, last.end)));
        ends.map(|(kind, end)| (kind, std::mem::replace(&mut from, end as usize)..end as usize))
            .collect::<Vec<_>>()
    });
    if stretches.old.iter().map(|(kind, _)| kind).eq(stretches.new.iter().map(|(kind, _)| kind)) {
        for ((kind, old), (_, new)) in stretches.old.into_iter().zip(stretches.new) {
            merger.compare_words(Pair::new(old, new));
            kind.into_iter().for_each(|kind| merger.structure(Pair::new(true, true), kind));
        }
    }
    let items = merger.finish();
    Merged::new(versions, items)
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    token: usize,
    /// How far into the text the items so far reach.
    offset: usize,
}

struct Merger<'v, 'a> {
    versions: &'v Pair<Version<'a>>,
    cursors: Pair<Cursor>,
    items: Vec<Item>,
    passage: u32,
    sealed_depth: usize,
}

impl<'v, 'a> Merger<'v, 'a> {
    fn new(versions: &'v Pair<Version<'a>>) -> Self {
        let items =
            Vec::with_capacity(versions.old.tokens.len().max(versions.new.tokens.len()) * 5 / 4);
        Merger { versions, cursors: Pair::default(), items, passage: 0, sealed_depth: 0 }
    }

    /// The next token, and what is left of its span.
    fn front(&self, side: Side) -> Option<(&'v Token, Span)> {
        let Cursor { token, offset } = self.cursors[side];
        let token = self.versions[side].tokens.get(token)?;
        Some((token, offset.max(token.start as usize)..token.end as usize))
    }

    /// Takes the next token as far as `end`; only text can be cut.
    fn advance(&mut self, side: Side, end: usize) -> Option<Item> {
        let (token, mut span) = self.front(side)?;
        let index = self.cursors[side].token;
        if token.kind == Kind::Text {
            span.end = span.end.min(end);
        }
        self.cursors[side] =
            Cursor { token: index + usize::from(span.end == token.end as usize), offset: span.end };
        Some(Item {
            passage: self.passage,
            is_sealed: self.sealed_depth > 0,
            ..Item::new(side, index, span)
        })
    }

    /// Takes one side's tokens up to `end`, with those at `end` that close something.
    fn take(&mut self, side: Side, end: usize, moved: Option<Stretch>) {
        while let Some((token, span)) = self.front(side) {
            let closes =
                span == (end..end) && matches!(token.kind, Kind::FieldEnd | Kind::Close) && {
                    let before = self.cursors[side]
                        .token
                        .checked_sub(1)
                        .map(|index| &self.versions[side].tokens[index]);
                    !token.is_inline
                        || before
                            .is_some_and(|before| before.is_inline && before.kind != Kind::Mark)
                };
            if matches!(token.kind, Kind::Enter | Kind::Leave) || span.start >= end && !closes {
                break;
            }
            let item = self.advance(side, end);
            self.items.extend(item.map(|item| Item { moved, ..item }));
        }
    }

    /// Takes the tokens in front that print nothing and start before `end`.
    fn take_unprinted(&mut self, side: Side, end: usize) {
        while let Some((token, span)) = self.front(side)
            && span.is_empty()
            && span.start < end
            && !matches!(token.kind, Kind::Enter | Kind::Leave)
        {
            let item = self.advance(side, end);
            self.items.extend(item);
        }
    }

    fn follow_passage(&mut self, passage: &Passage, moves: &[Move]) {
        for (spans, owner) in passage.pieces() {
            let Some(owner) = owner else {
                self.share(spans);
                continue;
            };
            self.spare_same_text(&spans);
            for side in Side::BOTH.into_iter().filter(|&side| !spans[side].is_empty()) {
                if let Owner::Move(index) = owner {
                    let document = self.versions[side].document;
                    for (end, stretch) in stretches(&moves[index], index, side, document) {
                        self.take(side, end.min(spans[side].end), stretch);
                    }
                }
                self.take(side, spans[side].end, None);
            }
        }
    }

    /// Where only white space differs, as around a typed label, the rest of an edit stays unmarked.
    fn spare_same_text(&mut self, spans: &Pair<Span>) {
        let texts = Pair::from_fn(|side| &self.versions[side].document.text()[spans[side].clone()]);
        let cores = texts.map(str::trim);
        if cores.old != cores.new {
            return;
        }
        if cores.old.is_empty() {
            let same =
                texts.old.chars().zip(texts.new.chars()).take_while(|&(a, b)| a == b && a != MARK);
            let length: usize = same.map(|(c, _)| c.len_utf8()).sum();
            return self.share(spans.as_ref().map(|span| span.start..span.start + length));
        }
        let starts = Pair::from_fn(|side| spans[side].end - texts[side].trim_start().len());
        Side::BOTH
            .into_iter()
            .filter(|&side| starts[side] > spans[side].start)
            .for_each(|side| self.take(side, starts[side], None));
        self.share(starts.map(|start| start..start + cores.old.len()));
    }

    fn compare_words(&mut self, spans: Pair<Span>) {
        let mut interner = Interner::default();
        let (mut words, mut starts) = (Pair::<Vec<u32>>::default(), Pair::<Vec<usize>>::default());
        for side in Side::BOTH {
            let text = &self.versions[side].document.text()[spans[side].clone()];
            for (at, word) in text.split_word_bound_indices() {
                words[side].push(interner.intern(word));
                starts[side].push(spans[side].start + at);
            }
            starts[side].push(spans[side].end);
        }
        // The last marks stand for each other.
        if !words.old.is_empty() && !words.new.is_empty() {
            words = words.map(|mut words| words.drain(..words.len() - 1).collect());
        }
        let mut from = spans.as_ref().map(|span| span.start);
        for hunk in onediff_text::diff(&words.old, &words.new, Algorithm::Myers).hunks {
            let hunk = Pair::new(hunk.old, hunk.new);
            self.share(Pair::from_fn(|side| from[side]..starts[side][hunk[side].start]));
            from = Pair::from_fn(|side| starts[side][hunk[side].end]);
            Side::BOTH
                .into_iter()
                .filter(|&side| !hunk[side].is_empty())
                .for_each(|side| self.take(side, from[side], None));
        }
        self.share(Pair::from_fn(|side| from[side]..spans[side].end));
    }

    /// Text that is the same on both sides. Where the markup cannot be shared, it is replaced all the same.
    fn share(&mut self, spans: Pair<Span>) {
        loop {
            Side::BOTH.into_iter().for_each(|side| self.take_unprinted(side, spans[side].end));
            let within = |side: Side| {
                self.front(side)
                    .filter(|(_, rest)| !rest.is_empty() && rest.start < spans[side].end)
            };
            let (Some(old), Some(new)) = (within(Side::Old), within(Side::New)) else { break };
            let fronts = Pair::new(old, new);
            let into = Pair::from_fn(|side| fronts[side].1.start.saturating_sub(spans[side].start));
            if into.old != into.new {
                let behind = if into.old < into.new { Side::Old } else { Side::New };
                self.take(
                    behind,
                    spans[behind].end.min(spans[behind].start + into[behind.other()]),
                    None,
                );
                continue;
            }
            let length = fronts.old.1.len().min(fronts.new.1.len()).min(spans.old.len() - into.old);
            let fits =
                |side: Side| fronts[side].0.kind == Kind::Text || fronts[side].1.len() == length;
            let is_shared =
                fits(Side::Old) && fits(Side::New) && self.can_share(fronts.old.0, fronts.new.0);
            let halves = Pair::from_fn(|side| self.advance(side, fronts[side].1.start + length));
            match (halves.old, halves.new) {
                (Some(old), Some(new)) if is_shared => self.items.push(old.joined(Side::New, &new)),
                (old, new) => self.items.extend(old.into_iter().chain(new)),
            }
        }
    }

    fn can_share(&self, old: &Token, new: &Token) -> bool {
        let is_same =
            old.is_plain() && new.is_plain() || (old.kind, old.key) == (new.kind, new.key);
        // A resized picture is replaced. A text box is not, or all its text would be marked.
        let is_reframed =
            old.kind == Kind::Drawing && old.stories.is_empty() && old.extra != new.extra;
        is_same
            && !is_reframed
            && self.versions.old.source.link(old).address
                == self.versions.new.source.link(new).address
    }

    /// The start or end of a table, row or cell, on the sides that have it.
    fn structure(&mut self, sides: Pair<bool>, kind: Kind) {
        let present = Side::BOTH.into_iter().filter(|&side| sides[side]);
        present.clone().for_each(|side| self.take(side, usize::MAX, None));
        let is_alone = sides.old != sides.new;
        self.sealed_depth += usize::from(is_alone && kind == Kind::Enter);
        let halves: Vec<Item> =
            present.clone().filter_map(|side| self.advance(side, usize::MAX)).collect();
        self.items.extend(halves.into_iter().reduce(|old, new| old.joined(Side::New, &new)));
        if kind == Kind::Leave {
            self.sealed_depth -= usize::from(is_alone);
            for side in present {
                self.take(side, self.cursors[side].offset, None);
            }
        }
    }

    /// Whatever is left belongs to one side alone.
    fn finish(mut self) -> Vec<Item> {
        for side in Side::BOTH {
            while let Some((token, _)) = self.front(side) {
                self.sealed_depth += usize::from(token.kind == Kind::Enter);
                let item = self.advance(side, usize::MAX);
                self.items.extend(item);
                self.sealed_depth =
                    self.sealed_depth.saturating_sub(usize::from(token.kind == Kind::Leave));
            }
        }
        self.items
    }
}

/// Where each piece of a move ends on `side`. A stretch between its edits is a move of its own, so that no
/// revision lies inside another and each pair of ranges holds the same words.
pub(super) fn stretches(
    moved: &Move,
    index: usize,
    side: Side,
    document: &Document,
) -> Vec<(usize, Option<Stretch>)> {
    let pieces = moved.passage.pieces().enumerate().map(|(piece, (spans, owner))| {
        let has_words =
            owner.is_none() && document.text()[spans[side].clone()].contains(char::is_alphanumeric);
        (spans[side].end, has_words.then_some((index as u32, piece as u32)))
    });
    pieces.collect()
}
