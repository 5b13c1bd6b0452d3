//! One document with its tokens.

use onediff_model::{Document, NodeId, Span};

use super::position::{Token, Tokens};
use super::vocabulary::Key;

/// The border between two tokens, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edge {
    /// Nothing stands between them.
    Glued,
    Space,
    /// After a comma, colon or semicolon.
    Clause,
    Sentence,
    Block,
}

/// A number that a node shares with all nodes of the same tokens and shape, in both documents.
pub(crate) type Content = u32;

pub(crate) struct Version<'a> {
    pub document: &'a Document,
    /// Each token's entry in the vocabulary.
    pub(super) keys: Vec<Key>,
    /// Each token's first byte and the one after its last.
    pub(super) spans: Vec<[u32; 2]>,
    /// The border before each token, and one after the last.
    pub(super) edges: Vec<Edge>,
    /// For each node, and one past the last, how many tokens come before it.
    pub(super) tokens_before: Vec<u32>,
    /// For each node.
    pub(super) contents: Vec<Content>,
}

impl<'a> Version<'a> {
    pub fn all(&self) -> Tokens {
        Token::FIRST.to(Token(self.keys.len()))
    }

    pub fn key(&self, token: Token) -> Key {
        self.keys[token.0]
    }

    pub fn keys(&self, tokens: &Tokens) -> &[Key] {
        &self.keys[tokens.indices()]
    }

    pub fn tokens_of(&self, node: NodeId) -> Tokens {
        let start = self.tokens_before[node.index()];
        let end = self.tokens_before[self.document.node(node).end.index()];
        Token(start as usize).to(Token(end as usize))
    }

    /// The tokens that overlap `span`.
    pub fn tokens_in(&self, span: Span) -> Tokens {
        let first = self.token_from(span.start);
        // No token is shorter than a byte.
        let near = &self.spans[first.0..self.spans.len().min(first.0 + span.len() + 1)];
        first.to(first + near.partition_point(|[start, _]| (*start as usize) < span.end))
    }

    /// The token that holds `offset`, or else the next one.
    pub fn token_from(&self, offset: usize) -> Token {
        Token(self.spans.partition_point(|[_, end]| *end as usize <= offset))
    }

    pub fn content(&self, node: NodeId) -> Content {
        self.contents[node.index()]
    }

    /// The offset of a token's first byte.
    pub fn start(&self, token: Token) -> usize {
        self.spans[token.0][0] as usize
    }

    /// The offset after a token's last byte.
    pub fn end(&self, token: Token) -> usize {
        self.spans[token.0][1] as usize
    }

    /// From the first token's start to the last one's end; `tokens` must not be empty.
    pub fn span(&self, tokens: &Tokens) -> Span {
        self.start(tokens.start)..self.end(tokens.end - 1)
    }

    /// The bytes of `tokens` and of the gaps on either hand, in a passage of `room` tokens and
    /// `span` bytes.
    pub fn with_gaps(&self, tokens: &Tokens, room: &Tokens, span: &Span) -> Span {
        let start = if tokens.start > room.start { self.end(tokens.start - 1) } else { span.start };
        let end = if tokens.end < room.end { self.start(tokens.end) } else { span.end };
        start..end
    }

    pub fn text(&self, token: Token) -> &'a str {
        &self.document.text()[self.start(token)..self.end(token)]
    }

    /// What stands between a token and the one before it.
    pub fn gap_before(&self, token: Token) -> &'a str {
        &self.document.text()[self.end(token - 1)..self.start(token)]
    }

    /// The page that a token is printed on.
    pub fn page(&self, token: Token) -> Option<u32> {
        self.document.page_at(self.start(token))
    }

    /// The border before a token. All that lies past the document's end counts as a block's end.
    pub fn edge(&self, token: Token) -> Edge {
        self.edges.get(token.0).copied().unwrap_or(Edge::Block)
    }

    pub fn block_of(&self, token: Token) -> NodeId {
        NodeId::at(self.tokens_before.partition_point(|&before| before as usize <= token.0) - 1)
    }

    pub fn opens_block(&self, tokens: &Tokens) -> bool {
        self.tokens_of(self.block_of(tokens.start)).start == tokens.start
    }

    pub fn ends_block(&self, tokens: &Tokens) -> bool {
        self.tokens_of(self.block_of(tokens.end - 1)).end == tokens.end
    }

    /// Whether `tokens` is all of one block or of several.
    pub fn is_whole_blocks(&self, tokens: &Tokens) -> bool {
        !tokens.is_empty() && self.opens_block(tokens) && self.ends_block(tokens)
    }

    /// Whether `tokens` starts and ends where sentences do.
    pub fn is_sentences(&self, tokens: &Tokens) -> bool {
        self.edge(tokens.start).min(self.edge(tokens.end)) >= Edge::Sentence
    }

    /// `tokens` widened to borders of at least `strength`, by no more than `reach` on either hand.
    pub fn around(&self, tokens: &Tokens, strength: Edge, reach: usize) -> Tokens {
        let earlier = self.edges[..=tokens.start.0].iter().rev().take(reach);
        let before = earlier.take_while(|&&edge| edge < strength).count();
        let later = self.edges[tokens.end.0..].iter().take(reach);
        let after = later.take_while(|&&edge| edge < strength).count();
        (tokens.start - before).to(tokens.end + after)
    }

    /// `tokens` in parts, cut at every border of at least `strength`.
    pub fn cut(&self, tokens: Tokens, strength: Edge) -> impl Iterator<Item = Tokens> + '_ {
        let Tokens { mut start, end: last } = tokens;
        let borders = tokens.map(|token| token + 1);
        let ends = borders.filter(move |&border| border == last || self.edge(border) >= strength);
        ends.map(move |end| std::mem::replace(&mut start, end).to(end))
    }
}
