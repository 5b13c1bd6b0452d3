//! Lays the tokens of two versions of a story into one order, following the comparison's script.

use onediff_compare::{Move, Owner, Passage, Step};
use onediff_model::{Document, MARK, Pair, Side, Span};
use onediff_text::{Algorithm, Interner};
use unicode_segmentation::UnicodeSegmentation;

use super::merged::{Item, Merged, Stretch, Version};
use crate::source::{Kind, Token, is_same_address};

/// What becomes of the same words in a link that now leads elsewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Redirected {
    /// They stay, and the link's code is tracked.
    Shared,
    /// They are replaced, so that one of several authors can be credited with them.
    Replaced,
}

/// Follows the steps inside a pair of stories.
pub(crate) fn follow_script<'a>(
    versions: Pair<Version<'a>>,
    steps: &[Step],
    moves: &[Move],
    redirected: Redirected,
) -> Merged<'a> {
    let mut merger = Merger { redirected, ..Merger::new(&versions) };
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
                if let Some(sides) = entered.pop() {
                    merger.structure(sides, Kind::Leave);
                }
            }
        }
    }
    let items = merger.finish();
    Merged::new(versions, items)
}

/// For stories that the script does not pair, as when one old header became two. If their tables
/// have the same shape they are compared word by word; otherwise one replaces the other.
pub(crate) fn merge_unscripted(versions: Pair<Version<'_>>) -> Merged<'_> {
    let mut merger = Merger::new(&versions);
    let texts = versions.as_ref().map(|version| texts_between_table_edges(&version.tokens));
    if texts.old.iter().map(|(_, edge)| edge).eq(texts.new.iter().map(|(_, edge)| edge)) {
        for ((old, edge), (new, _)) in texts.old.into_iter().zip(texts.new) {
            merger.compare_words(Pair::new(old, new));
            if let Some(kind) = edge {
                merger.structure(Pair::new(true, true), kind);
            }
        }
    }
    let items = merger.finish();
    Merged::new(versions, items)
}

/// Each stretch of text with the kind of edge that ends it; the last has none.
fn texts_between_table_edges(tokens: &[Token]) -> Vec<(Span, Option<Kind>)> {
    let mut texts = Vec::new();
    let mut from = tokens.first().map_or(0, |token| token.start.get());
    for edge in tokens.iter().filter(|token| token.is_table_edge()) {
        texts.push((from..edge.end.get(), Some(edge.kind)));
        from = edge.end.get();
    }
    texts.extend(tokens.last().map(|last| (from..last.end.get(), None)));
    texts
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
    /// Counts the steps of the script.
    passage: u32,
    /// How many tables, rows and cells that only one side has are open.
    sealed_depth: usize,
    redirected: Redirected,
}

impl<'v, 'a> Merger<'v, 'a> {
    fn new(versions: &'v Pair<Version<'a>>) -> Self {
        // Edits cut tokens and add those of the other side; a quarter more is room for most.
        let longer = versions.old.tokens.len().max(versions.new.tokens.len());
        let items = Vec::with_capacity(longer + longer / 4);
        Merger {
            versions,
            cursors: Pair::default(),
            items,
            passage: 0,
            sealed_depth: 0,
            redirected: Redirected::Replaced,
        }
    }

    /// The next token, and what is left of its span.
    fn front(&self, side: Side) -> Option<(&'v Token, Span)> {
        let Cursor { token, offset } = self.cursors[side];
        let token = self.versions[side].tokens.get(token)?;
        Some((token, offset.max(token.start.get())..token.end.get()))
    }

    /// Takes the next token as far as `end`; only text can be cut.
    fn advance(&mut self, side: Side, end: usize) -> Option<Item> {
        let (token, mut span) = self.front(side)?;
        let index = self.cursors[side].token;
        if token.kind == Kind::Text {
            span.end = span.end.min(end);
        }
        self.cursors[side] =
            Cursor { token: index + usize::from(span.end == token.end.get()), offset: span.end };
        Some(Item {
            passage: self.passage,
            is_sealed: self.sealed_depth > 0,
            ..Item::new(side, index, span)
        })
    }

    /// Takes one side's tokens up to `end`, with those at `end` that close something.
    fn take(&mut self, side: Side, end: usize, moved: Option<Stretch>) {
        while let Some((token, span)) = self.front(side) {
            let belongs = span.start < end || span == (end..end) && self.closes_taken(side, token);
            if token.is_table_edge() || !belongs {
                break;
            }
            let item = self.advance(side, end);
            self.items.extend(item.map(|item| Item { moved, ..item }));
        }
    }

    /// Whether the token in front ends a field or wrapper around what was just taken. One at the
    /// start of a paragraph stays with that paragraph.
    fn closes_taken(&self, side: Side, token: &Token) -> bool {
        if !matches!(token.kind, Kind::FieldEnd | Kind::Close) {
            return false;
        }
        let before = self.versions[side].tokens[..self.cursors[side].token].last();
        !token.is_inline
            || before.is_some_and(|before| before.is_inline && before.kind != Kind::Mark)
    }

    /// Takes the tokens in front that print nothing and start before `end`.
    fn take_unprinted(&mut self, side: Side, end: usize) {
        while let Some((token, span)) = self.front(side)
            && span.is_empty()
            && span.start < end
            && !token.is_table_edge()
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
                    for (end, stretch) in move_stretches(&moves[index], index, side, document) {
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
        for side in Side::BOTH {
            if starts[side] > spans[side].start {
                self.take(side, starts[side], None);
            }
        }
        self.share(starts.map(|start| start..start + cores.old.len()));
    }

    fn compare_words(&mut self, spans: Pair<Span>) {
        let mut interner = Interner::default();
        let mut words = Pair::<Vec<u32>>::default();
        let mut starts = Pair::<Vec<usize>>::default();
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
            words.old.pop();
            words.new.pop();
        }
        let mut from = spans.as_ref().map(|span| span.start);
        for hunk in onediff_text::diff(&words.old, &words.new, Algorithm::Myers).hunks {
            let hunk = Pair::new(hunk.old, hunk.new);
            self.share(Pair::from_fn(|side| from[side]..starts[side][hunk[side].start]));
            from = Pair::from_fn(|side| starts[side][hunk[side].end]);
            for side in Side::BOTH {
                if !hunk[side].is_empty() {
                    self.take(side, from[side], None);
                }
            }
        }
        self.share(Pair::from_fn(|side| from[side]..spans[side].end));
    }

    /// Text that is the same on both sides. Where the markup cannot be shared, it is replaced all
    /// the same.
    fn share(&mut self, spans: Pair<Span>) {
        loop {
            for side in Side::BOTH {
                self.take_unprinted(side, spans[side].end);
            }
            let Some((old, old_rest)) = self.front_before(Side::Old, spans.old.end) else { break };
            let Some((new, new_rest)) = self.front_before(Side::New, spans.new.end) else { break };
            let tokens = Pair::new(old, new);
            let rests = Pair::new(old_rest, new_rest);
            // A generated label has no token, so one side can be further into the text.
            let into = Pair::from_fn(|side| rests[side].start.saturating_sub(spans[side].start));
            if into.old != into.new {
                let behind = if into.old < into.new { Side::Old } else { Side::New };
                let level = spans[behind].start + into[behind.other()];
                self.take(behind, level.min(spans[behind].end), None);
                continue;
            }
            let length = rests.old.len().min(rests.new.len()).min(spans.old.len() - into.old);
            let can_be_cut = Side::BOTH
                .into_iter()
                .all(|side| tokens[side].kind == Kind::Text || rests[side].len() == length);
            let is_shared = can_be_cut && self.can_share(old, new);
            let old = self.advance(Side::Old, rests.old.start + length);
            let new = self.advance(Side::New, rests.new.start + length);
            match (old, new) {
                (Some(old), Some(new)) if is_shared => self.items.push(old.joined(Side::New, &new)),
                _ => self.items.extend(old.into_iter().chain(new)),
            }
        }
    }

    /// The next token and the rest of its span, if that prints something before `end`.
    fn front_before(&self, side: Side, end: usize) -> Option<(&'v Token, Span)> {
        self.front(side).filter(|(_, rest)| !rest.is_empty() && rest.start < end)
    }

    fn can_share(&self, old: &Token, new: &Token) -> bool {
        let is_same =
            old.is_plain() && new.is_plain() || (old.kind, old.key) == (new.kind, new.key);
        // A resized picture is replaced. A text box is not, or all its text would be marked.
        let is_reframed =
            old.kind == Kind::Drawing && old.stories.is_empty() && old.detail != new.detail;
        let Pair { old: earlier, new: later } = self.versions;
        let can_redirect = || {
            self.redirected == Redirected::Shared
                && old.is_plain()
                && !old.is_code
                && earlier.is_in_plain_link(old)
                && later.is_in_plain_link(new)
        };
        let lead_alike = is_same_address(earlier.address(old), later.address(new));
        is_same && !is_reframed && (lead_alike || can_redirect())
    }

    /// The start or end of a table, row or cell, on the sides that have it.
    fn structure(&mut self, sides: Pair<bool>, kind: Kind) {
        let present = Side::BOTH.into_iter().filter(|&side| sides[side]);
        for side in present.clone() {
            self.take(side, usize::MAX, None);
        }
        let is_alone = sides.old != sides.new;
        self.sealed_depth += usize::from(is_alone && kind == Kind::Enter);
        let mut halves = Vec::new();
        for side in present.clone() {
            halves.extend(self.advance(side, usize::MAX));
        }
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

/// Where each piece of a move ends on `side`. A stretch between its edits is a move of its own, so
/// that no revision lies inside another and each pair of ranges holds the same words.
pub(crate) fn move_stretches(
    moved: &Move,
    index: usize,
    side: Side,
    document: &Document,
) -> Vec<(usize, Option<Stretch>)> {
    let pieces = moved.passage.pieces().enumerate().map(|(piece, (spans, owner))| {
        let has_words =
            owner.is_none() && document.text()[spans[side].clone()].contains(char::is_alphanumeric);
        (
            spans[side].end,
            has_words.then_some(Stretch { move_index: index as u32, piece: piece as u32 }),
        )
    });
    pieces.collect()
}
