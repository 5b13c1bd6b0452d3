//! Takes whole blocks and sentences out of a hunk that reaches across them.
//!
//! `[days→weeks. Time is of the essence].` is two acts: a word was replaced, and a sentence was
//! added.

use onediff_model::{Pair, Side};

use crate::draft::{Hunk, Role, stretch};
use crate::tokens::{Corpus, Edge, Token, Tokens};

/// A hunk is widened by at most this many shared tokens to reach an edge.
const REACH: usize = 3;

pub(super) fn peel(corpus: &Corpus, room: &Pair<Tokens>, mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    for edge in [Edge::Block, Edge::Sentence] {
        let mut peeled: Vec<Hunk> = Vec::with_capacity(hunks.len());
        for (index, hunk) in hunks.iter().enumerate() {
            let before = hunk.tokens.old.start
                - peeled.last().map_or(room.old.start, |last| last.ends().old);
            let after = hunks.get(index + 1).map_or(room.old.end, |next| next.starts().old)
                - hunk.tokens.old.end;
            let mut peeler = Peeler { corpus, edge, at: hunk.starts(), peeled: &mut peeled };
            match hunk.only_side() {
                _ if hunk.role != Role::Text => peeler.peeled.push(hunk.clone()),
                Some(side) => peeler.add_alone(side, hunk.tokens[side].end),
                None => peeler.add_both(hunk.clone(), before, after),
            }
        }
        hunks = peeled;
    }
    hunks
}

struct Peeler<'p, 'a> {
    corpus: &'a Corpus<'a>,
    edge: Edge,
    at: Pair<Token>,
    peeled: &'p mut Vec<Hunk>,
}

impl Peeler<'_, '_> {
    fn is_edge(&self, side: Side, at: Token) -> bool {
        self.corpus.versions[side].edge(at) >= self.edge
    }

    fn are_edges(&self, at: Pair<Token>) -> bool {
        self.is_edge(Side::Old, at.old) && self.is_edge(Side::New, at.new)
    }

    fn parts(&self, side: Side, tokens: Tokens) -> Vec<Tokens> {
        self.corpus.versions[side].cut(tokens, self.edge).collect()
    }

    /// Adds the hunk that reaches to `to`; of a part of a sentence, only what differs.
    fn add(&mut self, to: Pair<Token>) {
        let mut tokens = stretch(self.at, to);
        let is_whole = self.are_edges(self.at) && self.are_edges(to);
        self.at = to;
        if self.corpus.are_equal(&tokens) {
            return;
        }
        if !is_whole {
            let (front, back) = self.corpus.shared_ends(&tokens);
            tokens = tokens.map(|tokens| (tokens.start + front).to(tokens.end - back));
        }
        self.peeled.push(Hunk::new(tokens));
    }

    /// Adds one side's tokens up to `end`, one hunk for each block.
    fn add_alone(&mut self, side: Side, end: Token) {
        for part in self.corpus.versions[side].cut(self.at[side].to(end), Edge::Block) {
            self.add(Pair::facing(side, part.end, self.at[side.other()]));
        }
    }

    fn add_both(&mut self, mut hunk: Hunk, before: usize, after: usize) {
        if Side::all(|side| self.parts(side, hunk.tokens[side].clone()).len() == 1) {
            return self.peeled.push(hunk);
        }
        let left =
            (0..=before.min(REACH)).find(|&step| self.are_edges(hunk.starts().map(|at| at - step)));
        let right =
            (0..=after.min(REACH)).find(|&step| self.are_edges(hunk.ends().map(|at| at + step)));
        hunk.grow(left.unwrap_or(0), right.unwrap_or(0));
        self.at = hunk.starts();
        let parts = Pair::from_fn(|side| self.parts(side, hunk.tokens[side].clone()));
        // The parts that share their block or sentence with unchanged text stand for each other.
        let open_start = Pair::from_fn(|side| !self.is_edge(side, hunk.tokens[side].start));
        let open_end = Pair::from_fn(|side| !self.is_edge(side, hunk.tokens[side].end));
        let is_inner =
            Side::any(|side| open_start[side] && open_end[side] && parts[side].len() == 1);
        if self.edge == Edge::Sentence && is_inner {
            // Words that now join two sentences took the place of all that stood between them.
            return self.add(hunk.ends());
        }
        let head =
            Pair::from_fn(
                |side| if open_start[side] { parts[side][0].end } else { hunk.starts()[side] },
            );
        let tail = Pair::from_fn(|side| match parts[side].last() {
            Some(last) if open_end[side] => last.start.max(head[side]),
            _ => hunk.ends()[side],
        });
        self.add(head);
        let middle = Pair::from_fn(|side| self.parts(side, head[side].to(tail[side])));
        if middle.old.len() == middle.new.len() {
            for (old, new) in middle.old.iter().zip(&middle.new) {
                self.add(Pair::new(old.end, new.end));
            }
        } else if self.edge == Edge::Block {
            self.add_alone(Side::Old, tail.old);
            self.add_alone(Side::New, tail.new);
        } else {
            self.add(tail);
        }
        self.add(hunk.ends());
    }
}
