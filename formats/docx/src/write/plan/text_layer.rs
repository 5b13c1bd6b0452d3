//! Walks the host's tokens along a list of edits, and makes tokens for the words that those add.

use std::borrow::Cow;

use onediff_model::{Document, MARK, Node, Pair, Side, Span, label_shape};

use super::cell_ends::taker;
use super::label_shapes::is_counted;
use super::merged::{Item, Merged, Stretch, Version};
use crate::source::{FormatId, Kind, LinkId, Token};
use crate::xml::{ElementId, Tag};

/// How many paragraphs away a model for an added paragraph is sought: a few pages, within which
/// formatting is still alike.
const REACH_PARAGRAPHS: usize = 64;
/// A paragraph of fewer bytes is likely a heading, and no model for running text.
const HEADING_BYTES: usize = 60;

pub(super) struct TextEdit {
    pub spans: Pair<Span>,
    /// For one end of a move: where each of its pieces ends.
    pub pieces: Vec<(usize, Option<Stretch>)>,
}

/// What becomes of the host's text that is passed.
#[derive(Clone, Copy)]
enum Fate {
    Shared,
    /// Only the host has it here. It may be one end of a move.
    HostOnly(Option<Stretch>),
}

/// The formatting that added text takes from the host.
#[derive(Clone, Copy, Default)]
struct Look {
    format: FormatId,
    paragraph: FormatId,
    link: LinkId,
}

/// Merges a story of the host with the `other` version, which is no Word file. That version gets
/// the host's tokens, followed by those for its own words.
pub(super) fn apply_edits<'a>(
    host: Side,
    story: Version<'a>,
    other: &'a Document,
    edits: &[TextEdit],
) -> Merged<'a> {
    let mut layer = Layer {
        host,
        story: &story,
        other,
        added: Vec::new(),
        items: Vec::new(),
        token: 0,
        offset: 0,
    };
    for edit in edits {
        layer.apply(edit);
    }
    layer.pass(usize::MAX, Fate::Shared);
    let Layer { added, items, .. } = layer;
    let tokens = Cow::Owned([&story.tokens[..], &added].concat());
    let versions = Pair::facing(host, story.clone(), Version { document: other, tokens, ..story });
    Merged::new(versions, items)
}

struct Layer<'v, 'a> {
    host: Side,
    story: &'v Version<'a>,
    other: &'a Document,
    /// Tokens for the other version's own text.
    added: Vec<Token>,
    items: Vec<Item>,
    /// The host's next token, and how far into its text the items reach.
    token: usize,
    offset: usize,
}

impl<'v> Layer<'v, '_> {
    fn front(&self) -> Option<&'v Token> {
        self.story.tokens.get(self.token)
    }

    /// Goes on to `end` in the host's text.
    fn pass(&mut self, end: usize, fate: Fate) {
        while let Some(token) = self.front()
            && self.offset.max(token.start.get()) < end
        {
            self.step(token, end, fate);
        }
    }

    /// Takes the token in front as far as `end`; only text can be cut.
    fn step(&mut self, token: &Token, end: usize, fate: Fate) {
        let stop =
            if token.kind == Kind::Text { end.min(token.end.get()) } else { token.end.get() };
        let span = self.offset.max(token.start.get())..stop;
        let can_go = !span.is_empty() && token.kind != Kind::FieldBegin;
        let item = Item::new(self.host, self.token, span);
        self.items.push(match fate {
            Fate::HostOnly(moved) if can_go => Item { moved, ..item },
            _ => item.shared_from(self.host),
        });
        self.token += usize::from(stop == token.end.get());
        self.offset = stop;
    }

    fn apply(&mut self, edit: &TextEdit) {
        let host_text = self.story.document.text();
        // A plain host ends where the stories that are withheld begin.
        let span = &edit.spans[self.host];
        let end = span.end.min(host_text.len());
        let mut removed = span.start.min(end)..end;
        let mut added = edit.spans[self.host.other()].clone();
        let counted = self.host_block_at(removed.start).filter(|block| block.label == removed);
        if counted.is_some_and(|block| self.counts_itself(block, &added)) {
            return;
        }
        let removes_mark = host_text[removed.clone()].ends_with(MARK);
        let adds_mark = self.other.text()[added.clone()].ends_with(MARK);
        if removed.is_empty()
            && adds_mark
            && self.offset < removed.start
            && let Some(block) = taker(self.story.document, removed.start, self.other, added.start)
        {
            return self.append(block, added.start..added.end - 1, &edit.pieces);
        }
        // What takes the place of a paragraph goes before its mark, which may be the last of a
        // cell.
        removed.end -= usize::from(removes_mark && !added.is_empty());
        added.end -= usize::from(removes_mark && adds_mark);

        self.pass(removed.start, Fate::Shared);
        let first = self.token;
        if added.is_empty() {
            for &(piece_end, moved) in &edit.pieces {
                self.pass(piece_end.min(removed.end), Fate::HostOnly(moved));
            }
        }
        self.pass(removed.end, Fate::HostOnly(None));
        if !added.is_empty() {
            self.insert(first, &removed, added, &edit.pieces);
        }
        if !adds_mark {
            self.pass(end, Fate::HostOnly(None));
        }
    }

    fn counts_itself(&self, block: &Node, added: &Span) -> bool {
        is_counted(self.story.document, block, &self.other.text()[added.clone()])
    }

    /// Adds paragraphs after `block`, the last of a cell, whose mark then ends them.
    fn append(&mut self, block: &Node, added: Span, pieces: &[(usize, Option<Stretch>)]) {
        if self.counts_itself(block, &added) {
            return;
        }
        let point = block.span.end - 1;
        self.pass(point, Fate::Shared);
        self.pass_to_insertion(false);
        let is_continued = self.items.last().is_some_and(|last| last.index(self.host).is_none());
        if !block.text.is_empty() || is_continued {
            self.add(Kind::Mark, self.mark_look(block), 0..0, None);
        }
        self.insert(self.token, &(point..point), added, pieces);
    }

    /// Passes the ends of fields and the edges of cells. Whole paragraphs go before a table, and
    /// words into it.
    fn pass_to_insertion(&mut self, is_whole_paragraphs: bool) {
        while let Some(token) = self.front()
            && token.span().is_empty()
        {
            let starts_table =
                token.kind == Kind::Enter && self.story.tag(token) == Some(Tag::Table);
            let is_place = token.is_inline || is_whole_paragraphs && starts_table;
            if is_place && token.kind != Kind::FieldEnd {
                break;
            }
            self.step(token, usize::MAX, Fate::Shared);
        }
    }

    /// Adds the other version's `added` text in place of the host's `removed`, which began at the
    /// token `first`.
    fn insert(
        &mut self,
        first: usize,
        removed: &Span,
        added: Span,
        pieces: &[(usize, Option<Stretch>)],
    ) {
        let other = self.other;
        let is_whole_paragraphs = other.text()[added.clone()].ends_with(MARK);
        self.pass_to_insertion(is_whole_paragraphs);
        let neighbour = self.neighbour_look(first, removed);
        let is_at_start = self.host_block_at(removed.start).is_none_or(|block| {
            removed.start == block.span.start || removed.start >= block.span.end
        });
        for (index, &block) in other.blocks_in(added.clone()).iter().enumerate() {
            let block = other.node(block);
            let mut span = block.span.start.max(added.start)..block.span.end.min(added.end);
            let is_complete = span == block.span && (index > 0 || is_at_start);
            let model = if is_complete { self.model_for(block, removed.start) } else { None };
            let host_block = model.or_else(|| self.host_block_at(removed.end));
            if let Some(host_block) = host_block.filter(|block| block.label_is_generated) {
                let opens_paragraph =
                    model.is_some() || index > 0 || removed.start < host_block.text.start;
                if opens_paragraph {
                    // Word numbers the paragraph itself.
                    span.start = span.start.max(block.text.start).min(span.end);
                }
            }
            let run = model.map_or(neighbour, |model| self.run_look(model));
            let mark = host_block.map_or(neighbour, |block| self.mark_look(block));
            let text_end = span.end.min(block.text.end).max(span.start);
            self.add_pieces(Kind::Text, run, span.start..text_end, pieces);
            self.add_pieces(Kind::Mark, mark, text_end..span.end, pieces);
        }
        // Words after the story's last mark need one of their own.
        if !is_whole_paragraphs && self.front().is_none() {
            self.add(Kind::Mark, neighbour, 0..0, None);
        }
    }

    /// Adds a span of the other version's text, cut where the `pieces` of a move end.
    fn add_pieces(
        &mut self,
        kind: Kind,
        look: Look,
        span: Span,
        pieces: &[(usize, Option<Stretch>)],
    ) {
        let mut from = span.start;
        for &(end, moved) in pieces.iter().chain(&[(usize::MAX, None)]) {
            let end = end.clamp(from, span.end);
            if from < end {
                self.add(kind, look, from..end, moved);
            }
            from = end;
        }
    }

    fn add(&mut self, kind: Kind, look: Look, span: Span, moved: Option<Stretch>) {
        let position = self.story.tokens.len() + self.added.len();
        self.items.push(Item { moved, ..Item::new(self.host.other(), position, span.clone()) });
        let link = if kind == Kind::Text { look.link } else { LinkId::NONE };
        let token = Token::new(kind, span, ElementId::NONE);
        self.added.push(Token { format: look.format, paragraph: look.paragraph, link, ..token });
    }

    fn host_block_at(&self, offset: usize) -> Option<&'v Node> {
        let document = self.story.document;
        document.block_at(offset).map(|block| document.node(block))
    }

    /// That of the words which added words replace, follow or precede.
    fn neighbour_look(&self, first: usize, removed: &Span) -> Look {
        let tokens = &self.story.tokens[..];
        let after = first_text_in_paragraph(tokens[first..].iter());
        let before = first_text_in_paragraph(tokens[..first].iter().rev());
        let replaced = after.filter(|token| token.start.get() < removed.end);
        let Some(like) = replaced.or(before).or(after).or(tokens.get(first)).or(tokens.last())
        else {
            return Look::default();
        };
        let is_in_link =
            replaced.is_some() || before.zip(after).is_some_and(|(a, b)| a.link == b.link);
        Look {
            format: if like.kind == Kind::Text { like.format } else { FormatId::PLAIN },
            paragraph: like.paragraph,
            link: if is_in_link { like.link } else { LinkId::NONE },
        }
    }

    /// The nearest of the host's paragraphs whose label has the same shape as that of `block`.
    fn model_for(&self, block: &Node, offset: usize) -> Option<&'v Node> {
        let document = self.story.document;
        let wanted = label_shape(&self.other.text()[block.label.clone()]);
        let blocks = document.blocks_in(self.story.span()?);
        let next = blocks.partition_point(|&id| document.node(id).span.end <= offset);
        let near = (0..REACH_PARAGRAPHS)
            .flat_map(|distance| [next.checked_sub(distance + 1), Some(next + distance)])
            .filter_map(|index| Some(document.node(*blocks.get(index?)?)))
            .filter(|node| !node.text.is_empty());
        let mut alike =
            near.clone().filter(|node| label_shape(&document.text()[node.label.clone()]) == wanted);
        let best = alike.clone().find(|node| is_heading_length(node) == is_heading_length(block));
        best.or_else(|| alike.next()).or_else(|| near.clone().find(|node| !node.label_is_generated))
    }

    /// That of a paragraph's longest run.
    fn run_look(&self, block: &Node) -> Look {
        let texts = self.tokens_of(block).iter().filter(|token| token.kind == Kind::Text);
        let longest = texts.max_by_key(|token| token.span().len());
        Look { format: longest.map_or(FormatId::PLAIN, |run| run.format), ..self.mark_look(block) }
    }

    fn mark_look(&self, block: &Node) -> Look {
        let Some(mark) = self.tokens_of(block).last() else { return Look::default() };
        Look { format: mark.format, paragraph: mark.paragraph, link: LinkId::NONE }
    }

    fn tokens_of(&self, block: &Node) -> &'v [Token] {
        let tokens = &self.story.tokens[..];
        let start = tokens.partition_point(|token| token.start.get() < block.span.start);
        let end = tokens.partition_point(|token| token.start.get() < block.span.end);
        &tokens[start..end]
    }
}

fn first_text_in_paragraph<'t>(tokens: impl Iterator<Item = &'t Token>) -> Option<&'t Token> {
    tokens.take_while(|token| token.kind != Kind::Mark).find(|token| token.kind == Kind::Text)
}

fn is_heading_length(block: &Node) -> bool {
    block.text.len() < HEADING_BYTES
}
