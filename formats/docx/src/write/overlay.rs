//! Lays the edits from a PDF or text file over the host, whose structure and formatting then serve both versions.

use std::borrow::Cow;

use onediff_compare::{Comparison, Owner, Step};
use onediff_model::{
    Category, Document, MARK, Node, Pair, Side, Span, Structure, Warning, WarningKind,
};
use rustc_hash::FxHashMap;

use super::merge::{Item, Merged, Stretch, Version, stretches};
use super::plan::Stories;
use super::settle;
use crate::source::{Kind, NONE, Token};
use crate::xml::Tag;

/// How many paragraphs away a model for an added paragraph is sought.
const REACH: usize = 64;

#[derive(Clone)]
struct Edit {
    spans: Pair<Span>,
    /// For one end of a move: where each of its pieces ends.
    pieces: Vec<(usize, Option<Stretch>)>,
}

/// The edits to track, by the host's story and in its order.
#[derive(Default)]
pub(super) struct Edits {
    by_story: FxHashMap<usize, Vec<Edit>>,
    pub warnings: Vec<Warning>,
}

impl Edits {
    pub fn new(
        comparison: &Comparison,
        host: Side,
        stories: &[(Stories, &[Step])],
        is_plain: bool,
    ) -> Edits {
        let mut this = Edits::default();
        for (stories, steps) in stories {
            let passages = steps
                .iter()
                .filter_map(|step| if let Step::Passage(own) = step { Some(own) } else { None });
            let edits = passages.flat_map(|passage| &passage.edits);
            let Some(story) = is_plain.then_some(0).or(stories.indexes[host]) else {
                this.warnings.extend(
                    edits.filter_map(|edit| homeless(comparison, host, edit.owner)).take(1),
                );
                continue;
            };
            let list = this.by_story.entry(story).or_default();
            edits.for_each(|edit| gather(comparison, host, edit, list));
        }
        this.by_story.values_mut().for_each(|edits| {
            edits.sort_by_key(|edit| (edit.spans[host].start, edit.spans[host].end))
        });
        this
    }

    pub fn lay_over<'a>(
        &self,
        comparison: &'a Comparison,
        host: Side,
        own: Version<'a>,
    ) -> Merged<'a> {
        let other = comparison.document(host.other());
        let mut layer = Layer {
            host,
            own: &own,
            other,
            added: Vec::new(),
            items: Vec::new(),
            token: 0,
            offset: 0,
        };
        self.by_story.get(&own.story).into_iter().flatten().for_each(|edit| layer.edit(edit));
        layer.pass(usize::MAX, None);
        let Layer { added, items, .. } = layer;
        let tokens = Cow::Owned([&own.tokens[..], &added].concat());
        let versions = Pair::facing(host, own.clone(), Version { document: other, tokens, ..own });
        let mut merged = Merged::new(versions, items);
        remove_emptied(&mut merged, host);
        keep_needed_marks(&mut merged, host);
        settle::share_last_marks(&mut merged);
        settle::check_moves(&mut merged);
        merged
    }
}

/// Adds an edit, unless it comes only from how a page was set or read.
fn gather(comparison: &Comparison, host: Side, edit: &onediff_compare::Edit, list: &mut Vec<Edit>) {
    let texts = Pair::from_fn(|side| &comparison.document(side).text()[edit.spans[side].clone()]);
    let is_guessed =
        Side::BOTH.iter().any(|&side| comparison.document(side).structure() == Structure::Inferred);
    let is_punctuation = |text: &str| {
        !text.is_empty() && !text.contains(|c: char| c.is_alphanumeric() || c.is_whitespace())
    };
    let mut pieces = Vec::new();
    match edit.owner {
        Owner::Ledger(Category::Typography)
            if is_punctuation(texts.old) && is_punctuation(texts.new) => {}
        Owner::Ledger(_) if is_guessed => return,
        Owner::Move(index) => {
            let moved = &comparison.script().moves[index];
            let side = if texts.old.is_empty() { Side::New } else { Side::Old };
            if moved.change.is_none() {
                let inner = moved.passage.edits.iter().filter(|_| side == host);
                return inner.for_each(|inner| gather(comparison, host, inner, list));
            }
            pieces = stretches(moved, index, side, comparison.document(side));
            // A guessed space or hyphen does not break a move in two.
            let mut running = None;
            for ((_, owner), (_, stretch)) in
                moved.passage.pieces().zip(&mut pieces).filter(|_| is_guessed)
            {
                running = if matches!(owner, None | Some(Owner::Ledger(_))) {
                    running.or(*stretch)
                } else {
                    None
                };
                *stretch = running;
            }
        }
        _ => {}
    }
    list.push(Edit { spans: edit.spans.clone(), pieces });
}

/// The warning for a change in a story that the host has no place for.
fn homeless(comparison: &Comparison, host: Side, owner: Owner) -> Option<Warning> {
    let Owner::Change(id) = owner else { return None };
    let change = Some(&comparison.changes()[id]).filter(|change| change.substantive)?;
    let words: String = change.text(host.other()).chars().take(60).collect();
    let message = format!(
        "the Word redline does not show the {} “{words}”, which has no place in the Word file; see the list of changes",
        change.story.name()
    );
    Some(Warning::of(WarningKind::DocxNotCarried, message))
}

struct Layer<'v, 'a> {
    host: Side,
    own: &'v Version<'a>,
    other: &'a Document,
    /// Tokens for the other version's own text. They follow the host's in its list.
    added: Vec<Token>,
    items: Vec<Item>,
    token: usize,
    offset: usize,
}

impl Layer<'_, '_> {
    /// Goes on to `end`. With `removed`, the text on the way is the host's alone.
    fn pass(&mut self, end: usize, removed: Option<Option<Stretch>>) {
        while self
            .own
            .tokens
            .get(self.token)
            .is_some_and(|token| self.offset.max(token.start as usize) < end)
        {
            self.step(end, removed);
        }
    }

    fn step(&mut self, end: usize, removed: Option<Option<Stretch>>) {
        let token = &self.own.tokens[self.token];
        let stop =
            if token.kind == Kind::Text { end.min(token.end as usize) } else { token.end as usize };
        let span = self.offset.max(token.start as usize)..stop;
        let mut item = Item::new(self.host, self.token, span.clone());
        match removed.filter(|_| !span.is_empty() && token.kind != Kind::FieldBegin) {
            Some(moved) => item.moved = moved,
            None => {
                item =
                    item.joined(self.host.other(), &Item::new(self.host.other(), self.token, span))
            }
        }
        self.items.push(item);
        (self.token, self.offset) = (self.token + usize::from(stop == token.end as usize), stop);
    }

    fn step_while(&mut self, test: impl Fn(&Token) -> bool) {
        while self
            .own
            .tokens
            .get(self.token)
            .is_some_and(|token| token.span().is_empty() && test(token))
        {
            self.step(usize::MAX, None);
        }
    }

    fn edit(&mut self, edit: &Edit) {
        let (mut removed, mut added) =
            (edit.spans[self.host].clone(), edit.spans[self.host.other()].clone());
        let own_text = self.own.document.text();
        // A plain host ends where the stories that are withheld begin.
        removed = removed.start.min(own_text.len())..removed.end.min(own_text.len());
        let ends_with_mark =
            Pair::new(&own_text[removed.clone()], &self.other.text()[added.clone()])
                .map(|t| t.ends_with(MARK));
        let end = removed.end;
        // What takes the place of a paragraph goes before its mark, which may be the last of a cell.
        removed.end -= usize::from(ends_with_mark.old && !added.is_empty());
        added.end -= usize::from(ends_with_mark.old && ends_with_mark.new);
        self.pass(removed.start, None);
        let first = self.token;
        for &(piece_end, moved) in edit.pieces.iter().filter(|_| added.is_empty()) {
            self.pass(piece_end.min(removed.end), Some(moved));
        }
        self.pass(removed.end, Some(None));
        if !added.is_empty() {
            self.insert(first, &removed, added, &edit.pieces);
        }
        if !ends_with_mark.new {
            self.pass(end, Some(None));
        }
    }

    fn insert(
        &mut self,
        first: usize,
        removed: &Span,
        added: Span,
        pieces: &[(usize, Option<Stretch>)],
    ) {
        let (own, other) = (self.own, self.other);
        let is_whole = other.text()[added.clone()].ends_with(MARK);
        let is_table = |token: &Token| {
            token.kind == Kind::Enter && own.element(token).is_some_and(|e| e.tag() == Tag::Table)
        };
        self.step_while(|token| {
            token.kind == Kind::FieldEnd || !(token.is_inline || is_whole && is_table(token))
        });
        let neighbour = self.neighbour(first, removed);
        let here = own.document.block_at(removed.start).map(|block| own.document.node(block));
        let is_at_start = here.is_none_or(|block| {
            removed.start == block.span.start || removed.start >= block.span.end
        });
        let blocks = other.blocks_in(added.clone());
        for (index, block) in blocks.iter().map(|&block| other.node(block)).enumerate() {
            let mut span = block.span.start.max(added.start)..block.span.end.min(added.end);
            let is_complete = span == block.span && (index > 0 || is_at_start);
            let model = is_complete.then(|| self.model_for(block, removed.start)).flatten();
            let host_block = model
                .or_else(|| own.document.block_at(removed.end).map(|id| own.document.node(id)));
            let opens_paragraph = model.is_some()
                || index > 0
                || host_block.is_some_and(|b| removed.start < b.text.start);
            // Word numbers the paragraph itself.
            if opens_paragraph && host_block.is_some_and(|block| block.label_is_generated) {
                span.start = span.start.max(block.text.start).min(span.end);
            }
            let [run, mark] = match model {
                Some(model) => self.tokens_of(model),
                None => [
                    neighbour.clone(),
                    host_block.map_or(neighbour.clone(), |b| self.tokens_of(b)[1].clone()),
                ],
            };
            let text_end = span.end.min(block.text.end).max(span.start);
            for (like, kind, span) in
                [(&run, Kind::Text, span.start..text_end), (&mark, Kind::Mark, text_end..span.end)]
            {
                let mut from = span.start;
                for &(end, moved) in pieces.iter().chain(&[(usize::MAX, None)]) {
                    let end = end.clamp(from, span.end);
                    self.add(like, kind, from..end, moved);
                    from = end;
                }
            }
        }
        if !is_whole && self.token == own.tokens.len() {
            let mark = Token { kind: Kind::Mark, link: 0, start: 0, end: 0, ..neighbour };
            self.items.push(Item::new(
                self.host.other(),
                own.tokens.len() + self.added.len(),
                0..0,
            ));
            self.added.push(mark);
        }
    }

    fn add(&mut self, like: &Token, kind: Kind, span: Span, moved: Option<Stretch>) {
        if span.is_empty() {
            return;
        }
        let mut item =
            Item::new(self.host.other(), self.own.tokens.len() + self.added.len(), span.clone());
        item.moved = moved;
        self.items.push(item);
        let link = if kind == Kind::Text { like.link } else { 0 };
        self.added.push(Token {
            format: like.format,
            paragraph: like.paragraph,
            link,
            ..Token::new(kind, span, NONE)
        });
    }

    /// A token with the formatting that added words take: that of the words they replace, follow or precede.
    fn neighbour(&self, first: usize, removed: &Span) -> Token {
        let tokens = &self.own.tokens[..];
        let within = |token: &&Token| token.kind != Kind::Mark;
        let is_text = |token: &&Token| token.kind == Kind::Text;
        let after = tokens[first..].iter().take_while(within).find(is_text);
        let cut = after.filter(|token| (token.start as usize) < removed.end);
        let before = tokens[..first].iter().rev().take_while(within).find(is_text);
        let mut token = Token::new(Kind::Text, 0..0, NONE);
        if let Some(like) = cut.or(before).or(after).or(tokens.get(first)).or(tokens.last()) {
            let is_in_link =
                cut.is_some() || before.zip(after).is_some_and(|(a, b)| a.link == b.link);
            (token.format, token.paragraph) =
                (if is_text(&like) { like.format } else { 0 }, like.paragraph);
            token.link = if is_in_link { like.link } else { 0 };
        }
        token
    }

    /// The nearest of the host's paragraphs whose label has the same shape as that of `block`.
    fn model_for(&self, block: &Node, offset: usize) -> Option<&Node> {
        let document = self.own.document;
        let shape = |label: &str| {
            let class = |c: char| {
                if c.is_numeric() {
                    '1'
                } else if c.is_alphabetic() {
                    'a'
                } else {
                    c
                }
            };
            let mut shape: Vec<char> = label.trim_end_matches('.').chars().map(class).collect();
            shape.dedup();
            shape
        };
        let wanted = shape(&self.other.text()[block.label.clone()]);
        let story = self.own.tokens.first()?.start as usize..self.own.tokens.last()?.end as usize;
        let blocks = document.blocks_in(story);
        let next = blocks.partition_point(|&id| document.node(id).span.end <= offset);
        let near = (0..REACH)
            .flat_map(|distance| [next.checked_sub(distance + 1), Some(next + distance)])
            .flatten();
        let near = near
            .filter_map(|index| Some(document.node(*blocks.get(index)?)))
            .filter(|node| !node.text.is_empty());
        let mut alike =
            near.clone().filter(|node| shape(&document.text()[node.label.clone()]) == wanted);
        let is_short = |node: &Node| node.text.len() < 60;
        let best = alike.clone().find(|node| is_short(node) == is_short(block));
        best.or_else(|| alike.next()).or_else(|| near.clone().find(|node| !node.label_is_generated))
    }

    /// A paragraph's longest run and its mark.
    fn tokens_of(&self, block: &Node) -> [Token; 2] {
        let tokens = &self.own.tokens[..];
        let before =
            |offset: usize| tokens.partition_point(|token| (token.start as usize) < offset);
        let own = &tokens[before(block.span.start)..before(block.span.end)];
        let mark = own.last().cloned().unwrap_or(Token::new(Kind::Mark, 0..0, NONE));
        let run = own
            .iter()
            .filter(|token| token.kind == Kind::Text)
            .max_by_key(|token| token.span().len());
        [Token { link: 0, format: run.map_or(0, |run| run.format), ..mark.clone() }, mark]
    }
}

/// A row or field that loses all its words goes as a whole.
fn remove_emptied(merged: &mut Merged<'_>, host: Side) {
    let own = merged.versions[host].clone();
    let (mut rows, mut fields) = (Vec::new(), Vec::new());
    for at in 0..merged.items.len() {
        let Some(token) = merged.items[at].index(host).map(|index| &own.tokens[index]) else {
            continue;
        };
        let is_row = own.element(token).is_some_and(|element| element.tag() == Tag::Row);
        rows.extend((is_row && token.kind == Kind::Enter).then_some(at));
        fields.extend((token.kind == Kind::FieldBegin).then_some(at));
        let start = match token.kind {
            Kind::Leave if is_row => rows.pop(),
            Kind::FieldEnd => fields.pop(),
            _ => None,
        };
        let Some(start) = start else { continue };
        let has_words = |item: &&Item| {
            let side = item.only().unwrap_or(host);
            !merged.versions[side].document.text()[item.span(side)].trim().is_empty()
        };
        let inside = &merged.items[start..=at];
        let count = |kind: Kind| inside.iter().filter(|item| merged.any(item).kind == kind).count();
        let mut words = inside.iter().filter(has_words).peekable();
        let goes = words.peek().is_some()
            && words.all(|item| item.only() == Some(host))
            && inside.iter().all(|item| item.index(host).is_some())
            && count(Kind::FieldBegin) == count(Kind::FieldEnd)
            && (is_row || count(Kind::Mark) + count(Kind::Open) + count(Kind::Close) == 0);
        if goes {
            for item in &mut merged.items[start..=at] {
                *item = item.half(host);
                item.is_sealed |= is_row;
            }
        }
    }
}

/// A mark stays if it ends a section, or if what is left before it has nothing to join.
fn keep_needed_marks(merged: &mut Merged<'_>, host: Side) {
    let (mut has_content, mut has_mark) = (false, false);
    for at in 0..merged.items.len() {
        let item = merged.items[at];
        let token = merged.any(&item);
        if token.kind == Kind::Mark && item.only() == Some(host) && !item.is_sealed {
            let next = merged.items[at + 1..]
                .iter()
                .map(|next| merged.any(next))
                .find(|t| t.kind != Kind::Marker);
            let is_last = next.is_none_or(|next| {
                matches!(next.kind, Kind::Leave | Kind::Close) && !next.is_inline
            });
            if token.key != 0
                || next.is_none_or(|next| !next.is_inline) && has_content
                || is_last && !has_mark
            {
                let twin = Item::new(host.other(), item.index(host).unwrap_or(0), item.span(host));
                merged.items[at] = item.joined(host.other(), &twin);
            }
        }
        let (stays, token) = (merged.items[at].only() != Some(host), merged.any(&item));
        match token.kind {
            Kind::Marker => {}
            _ if !token.is_inline => (has_content, has_mark) = (false, false),
            Kind::Mark if stays => (has_content, has_mark) = (false, true),
            _ => has_content |= stays && token.kind != Kind::Noise,
        }
    }
}
