//! Takes whole blocks and sentences out of a hunk that reaches across them.
//!
//! `[days→weeks. Time is of the essence].` is two acts: a word was replaced, and a sentence was added.

use super::{Hunk, Role};
use crate::tokens::{Corpus, Edge, Tokens};
use crate::{Pair, Side};

/// A hunk is widened by at most this many shared tokens to reach an edge.
const REACH: usize = 3;

pub(super) fn peel(corpus: &Corpus, room: &Pair<Tokens>, mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    for edge in [Edge::Block, Edge::Sentence] {
        let mut peeled: Vec<Hunk> = Vec::with_capacity(hunks.len());
        for (index, hunk) in hunks.iter().enumerate() {
            let before = hunk.tokens.old.start - peeled.last().map_or(room.old.start, |last| last.ends().old);
            let after =
                hunks.get(index + 1).map_or(room.old.end, |next| next.starts().old) - hunk.tokens.old.end;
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
    at: Pair<usize>,
    peeled: &'p mut Vec<Hunk>,
}

impl Peeler<'_, '_> {
    fn is_edge(&self, side: Side, at: usize) -> bool {
        self.corpus.versions[side].edge(at) >= self.edge
    }

    fn are_edges(&self, at: Pair<usize>) -> bool {
        self.is_edge(Side::Old, at.old) && self.is_edge(Side::New, at.new)
    }

    fn parts(&self, side: Side, tokens: Tokens) -> Vec<Tokens> {
        self.corpus.versions[side].cut(tokens, self.edge).collect()
    }

    /// Adds the hunk that reaches to `to`; of a part of a sentence, only what differs.
    fn add(&mut self, to: Pair<usize>) {
        let mut tokens = Pair::from_fn(|side| self.at[side]..to[side]);
        let keys = Pair::from_fn(|side| self.corpus.keys(side, &tokens[side]));
        let is_whole = self.are_edges(self.at) && self.are_edges(to);
        self.at = to;
        if keys.old == keys.new {
            return;
        }
        if !is_whole {
            let front = keys.old.iter().zip(keys.new).take_while(|(a, b)| a == b).count();
            let back = keys.old[front..]
                .iter()
                .rev()
                .zip(keys.new[front..].iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            tokens = tokens.map(|tokens| tokens.start + front..tokens.end - back);
        }
        self.peeled.push(Hunk::new(tokens));
    }

    /// Adds one side's tokens up to `end`, one hunk for each block.
    fn add_alone(&mut self, side: Side, end: usize) {
        for part in self.corpus.versions[side].cut(self.at[side]..end, Edge::Block) {
            self.add(Pair::facing(side, part.end, self.at[side.other()]));
        }
    }

    fn add_both(&mut self, mut hunk: Hunk, before: usize, after: usize) {
        if Side::BOTH.iter().all(|&side| self.parts(side, hunk.tokens[side].clone()).len() == 1) {
            return self.peeled.push(hunk);
        }
        let left = (0..=before.min(REACH)).find(|step| self.are_edges(hunk.starts().map(|at| at - step)));
        let right = (0..=after.min(REACH)).find(|step| self.are_edges(hunk.ends().map(|at| at + step)));
        hunk.grow(left.unwrap_or(0), right.unwrap_or(0));
        self.at = hunk.starts();
        let parts = Pair::from_fn(|side| self.parts(side, hunk.tokens[side].clone()));
        // The parts that share their block or sentence with unchanged text stand for each other.
        let is_open = |at: Pair<usize>| Pair::from_fn(|side| !self.is_edge(side, at[side]));
        let (open_start, open_end) = (is_open(hunk.starts()), is_open(hunk.ends()));
        let is_inner = |side: Side| open_start[side] && open_end[side] && parts[side].len() == 1;
        if self.edge == Edge::Sentence && Side::BOTH.into_iter().any(is_inner) {
            // Words that now join two sentences took the place of all that stood between them.
            return self.add(hunk.ends());
        }
        let head =
            Pair::from_fn(|side| if open_start[side] { parts[side][0].end } else { hunk.starts()[side] });
        let tail = Pair::from_fn(|side| match parts[side].last() {
            Some(last) if open_end[side] => last.start.max(head[side]),
            _ => hunk.ends()[side],
        });
        self.add(head);
        let middle = Pair::from_fn(|side| self.parts(side, head[side]..tail[side]));
        if middle.old.len() == middle.new.len() {
            middle.old.iter().zip(&middle.new).for_each(|(old, new)| self.add(Pair::new(old.end, new.end)));
        } else if self.edge == Edge::Block {
            Side::BOTH.into_iter().for_each(|side| self.add_alone(side, tail[side]));
        } else {
            self.add(tail);
        }
        self.add(hunk.ends());
    }
}
