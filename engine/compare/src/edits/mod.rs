//! Finds the tokens that differ within each passage, and shapes them into what a person would mark.

mod moves;
mod peel;
mod search;
mod tidy;

pub(crate) use moves::{Relocation, find_moves};

use crate::meaning::Scanner;
use crate::tokens::{Corpus, Tokens};
use crate::{Category, NodeKind, Pair, Side, Span, inferred};

/// What a [`Hunk`] amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Text,
    /// One value, reference or name in place of another. It is never joined with its neighbours.
    Entity,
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

impl Hunk {
    pub fn new(tokens: Pair<Tokens>) -> Self {
        Hunk { tokens, role: Role::Text }
    }

    pub fn starts(&self) -> Pair<usize> {
        self.tokens.as_ref().map(|tokens| tokens.start)
    }

    pub fn ends(&self) -> Pair<usize> {
        self.tokens.as_ref().map(|tokens| tokens.end)
    }

    /// The side that has tokens, if only one has.
    pub fn only_side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.tokens[side.other()].is_empty())
    }

    pub fn is_reported(&self) -> bool {
        matches!(self.role, Role::Text | Role::Entity)
    }

    /// Takes in shared tokens on both sides.
    fn grow(&mut self, before: usize, after: usize) {
        self.tokens = self.tokens.as_ref().map(|tokens| tokens.start - before..tokens.end + after);
    }

    /// Takes in `next`, and all that is between them.
    fn absorb(&mut self, next: &Hunk) {
        *self = Hunk::new(Pair::from_fn(|side| self.tokens[side].start..next.tokens[side].end));
    }
}

/// A passage while it is still tokens.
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
        let differs = corpus.keys(Side::Old, &tokens.old) != corpus.keys(Side::New, &tokens.new);
        let hunks = Vec::from_iter(differs.then(|| Hunk::new(tokens.clone())));
        Draft { spans, tokens, hunks, story, is_story_paired, exhausted: false }
    }

    /// Narrows the difference to readable hunks.
    pub fn refine(&mut self, scanner: &Scanner) {
        if self.hunks.is_empty() {
            return;
        }
        let corpus = scanner.corpus;
        let mut found;
        (found, self.exhausted) = search::hunks(corpus, &self.tokens);
        if corpus.is_inferred {
            found = inferred::quieten(corpus, self, found);
        }
        // Tidying moves borders across shared tokens, so it works between the hidden hunks.
        self.hunks.clear();
        let mut from = self.tokens.as_ref().map(|tokens| tokens.start);
        for run in found.split_inclusive(|hunk| !hunk.is_reported()) {
            let hidden = run.last().filter(|hunk| !hunk.is_reported());
            let to = hidden.map_or(self.tokens.as_ref().map(|tokens| tokens.end), Hunk::starts);
            let reported = run[..run.len() - usize::from(hidden.is_some())].to_vec();
            self.hunks.extend(tidy::tidy(scanner, Pair::from_fn(|side| from[side]..to[side]), reported));
            self.hunks.extend(hidden.cloned());
            from = hidden.map_or(to, Hunk::ends);
        }
    }

    /// The token on the other side that `token` is shared with.
    pub fn partner(&self, side: Side, token: usize) -> Option<usize> {
        let passed = self.hunks.partition_point(|hunk| hunk.tokens[side].end <= token);
        let is_changed = self.hunks.get(passed).is_some_and(|hunk| hunk.tokens[side].start <= token);
        let base = self.hunks[..passed].last().map_or(self.tokens.as_ref().map(|t| t.start), Hunk::ends);
        (!is_changed && self.tokens[side].contains(&token)).then(|| base[side.other()] + token - base[side])
    }
}
