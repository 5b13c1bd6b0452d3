//! A passage while it is still tokens. `align` makes drafts, `edits` narrows them, and `record`
//! turns them into changes.

use onediff_model::{Category, NodeKind, Pair, Side, Span};

use crate::tokens::{Corpus, Token, Tokens};

/// What a [`Hunk`] amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Text,
    /// One value, reference or name in place of another. It is never joined with its neighbours.
    Entity,
    /// The same words, which this side has in capitals.
    Capitals(Side),
    /// Text that the other side has as the label of a block, which begins there.
    Border,
    /// A cell that only numbers its row.
    RowNumber,
    /// The tokens differ, but what is printed does not.
    Hidden(Category),
    /// As [`Role::Hidden`], when the gaps on either side are counted in.
    HiddenWithGaps(Category),
    /// One end of the [`Relocation`] at this position.
    Moved(usize),
}

/// Old tokens that give way to new ones. Two hunks may touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hunk {
    pub tokens: Pair<Tokens>,
    pub role: Role,
}

/// Where each side starts.
pub(crate) fn starts(tokens: &Pair<Tokens>) -> Pair<Token> {
    Pair::new(tokens.old.start, tokens.new.start)
}

/// Where each side ends.
pub(crate) fn ends(tokens: &Pair<Tokens>) -> Pair<Token> {
    Pair::new(tokens.old.end, tokens.new.end)
}

/// The tokens of each side from one place to another.
pub(crate) fn stretch(from: Pair<Token>, to: Pair<Token>) -> Pair<Tokens> {
    Pair::new(from.old.to(to.old), from.new.to(to.new))
}

impl Hunk {
    pub fn new(tokens: Pair<Tokens>) -> Self {
        Hunk { tokens, role: Role::Text }
    }

    pub fn starts(&self) -> Pair<Token> {
        starts(&self.tokens)
    }

    pub fn ends(&self) -> Pair<Token> {
        ends(&self.tokens)
    }

    /// The side that has tokens, if only one has.
    pub fn only_side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.tokens[side.other()].is_empty())
    }

    pub fn is_reported(&self) -> bool {
        matches!(self.role, Role::Text | Role::Entity)
    }

    /// Takes in shared tokens on both sides.
    pub fn grow(&mut self, before: usize, after: usize) {
        self.tokens =
            self.tokens.as_ref().map(|tokens| (tokens.start - before).to(tokens.end + after));
    }

    /// Takes in `next`, and all that is between them.
    pub fn absorb(&mut self, next: &Hunk) {
        *self = Hunk::new(stretch(self.starts(), next.ends()));
    }
}

/// Text of the old document and the text of the new one that takes its place.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub spans: Pair<Span>,
    pub tokens: Pair<Tokens>,
    /// In order. The tokens between them are the same on both sides.
    pub hunks: Vec<Hunk>,
    pub story: NodeKind,
    pub is_story_paired: bool,
    /// Whether the search for the shortest difference ran out of budget.
    pub exhausted: bool,
}

impl Draft {
    /// A draft in which, if anything differs, everything does.
    pub fn new(corpus: &Corpus, spans: Pair<Span>, story: NodeKind, is_story_paired: bool) -> Self {
        let tokens = Pair::from_fn(|side| corpus.versions[side].tokens_in(spans[side].clone()));
        Draft::of_tokens(corpus, spans, tokens, story, is_story_paired)
    }

    /// The same, where the `tokens` in the `spans` are known.
    pub fn of_tokens(
        corpus: &Corpus,
        spans: Pair<Span>,
        tokens: Pair<Tokens>,
        story: NodeKind,
        is_story_paired: bool,
    ) -> Self {
        let hunks =
            if corpus.are_equal(&tokens) { vec![] } else { vec![Hunk::new(tokens.clone())] };
        Draft { spans, tokens, hunks, story, is_story_paired, exhausted: false }
    }

    /// Whether the hunk at `index` touches no other, so that the gaps around it are its own.
    pub fn stands_alone(&self, index: usize) -> bool {
        let around = &self.hunks[index.saturating_sub(1)..self.hunks.len().min(index + 2)];
        around.windows(2).all(|pair| pair[0].ends() != pair[1].starts())
    }

    /// The token on the other side that `token` is shared with.
    pub fn partner(&self, side: Side, token: Token) -> Option<Token> {
        let passed = self.hunks.partition_point(|hunk| hunk.tokens[side].end <= token);
        let is_changed =
            self.hunks.get(passed).is_some_and(|hunk| hunk.tokens[side].start <= token);
        if is_changed || !self.tokens[side].contains(token) {
            return None;
        }
        let base = self.hunks[..passed].last().map_or(starts(&self.tokens), Hunk::ends);
        Some(base[side.other()] + (token - base[side]))
    }
}

/// Tokens that stand elsewhere in the other document.
pub(crate) struct Relocation {
    /// The two ends as a passage of their own.
    pub draft: Draft,
    /// Whether only the layout put the text in another order.
    pub is_layout: bool,
}
