//! Finds the blocks that were split or merged, or that share only a part of what they say.

use std::ops::Range;

use onediff_model::{Pair, Side};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::likeness::{Bag, Likeness, PART, TELLING_PART, gather_parts, is_part};
use super::phrases::Words;
use super::sequence::{ALIKE, ALIKE_ELSEWHERE, Match, Sequences, single};

/// Among how many blocks a phrase is sought: a part of a paragraph may stand after a whole new list.
const PHRASE_REACH: usize = 16;
/// Fewer matches to weigh, most of them of equal blocks, are not worth handing to another thread.
const MATCHES_PER_TASK: usize = 128;

impl Sequences<'_> {
    /// Drops each match of a block that is rather a part of its neighbour's partner: the second half
    /// of a split may be like the next clause too.
    pub(super) fn without_stolen_parts(&self, matches: Vec<Match>) -> Vec<Match> {
        let is_part_of = |index: usize, neighbour: usize| {
            matches.get(neighbour).is_some_and(|neighbour| {
                Side::any(|side| self.is_rather_part(&matches[index], neighbour, side))
            })
        };
        let verdicts: Vec<[bool; 2]> = (0..matches.len())
            .into_par_iter()
            .with_min_len(MATCHES_PER_TASK)
            .map(|index| [index.wrapping_sub(1), index + 1].map(|other| is_part_of(index, other)))
            .collect();
        let mut kept = Vec::with_capacity(matches.len());
        let mut is_last_kept = false;
        for (found, [is_of_last, is_of_next]) in matches.into_iter().zip(verdicts) {
            is_last_kept = !(is_of_last && is_last_kept || is_of_next);
            kept.extend(is_last_kept.then_some(found));
        }
        kept
    }

    fn is_edited_block(&self, found: &Match) -> bool {
        let nodes = Pair::from_fn(|side| self.nodes[side][found[side].start]);
        self.kind(Side::Old, found.old.start).is_block()
            && !self.corpus.have_same_content(nodes)
            && !self.corpus.settings.is_pinned(nodes)
    }

    fn is_rather_part(&self, found: &Match, neighbour: &Match, side: Side) -> bool {
        if found[side].start.abs_diff(neighbour[side].start) != 1
            || !self.is_edited_block(found)
            || !self.is_edited_block(neighbour)
        {
            return false;
        }
        let bag = |own: &Match, side: Side| self.bag(side, own[side].start);
        let part = bag(found, side);
        if part.weight < TELLING_PART {
            return false;
        }
        let rest = bag(neighbour, side.other()).without(bag(neighbour, side));
        let shared = rest.likeness(part).shared;
        shared >= TELLING_PART
            && is_part(shared, part.weight)
            && shared > part.likeness(bag(found, side.other())).shared
    }

    /// Grows matches into splits and merges, and drops those that were only a chance part.
    pub(super) fn join_parts(&self, matches: Vec<Match>) -> Vec<Match> {
        let alone = matches.par_iter().with_min_len(MATCHES_PER_TASK).map(|found| {
            let bag = |side: Side| self.bag(side, found[side].start);
            self.is_edited_block(found).then(|| bag(Side::Old).likeness(bag(Side::New)))
        });
        let alone: Vec<Option<Likeness>> = alone.collect();
        let mut joined: Vec<Match> = Vec::with_capacity(matches.len());
        for (index, found) in matches.iter().enumerate() {
            let Some(alone) = alone[index] else {
                joined.push(found.clone());
                continue;
            };
            let [merged, split] = Side::BOTH.map(|side| {
                let start = joined.last().map_or(0, |last| last[side].end);
                let end =
                    matches.get(index + 1).map_or(self.nodes[side].len(), |next| next[side].start);
                self.grown(found, side, start..end).unwrap_or((found.clone(), alone))
            });
            let (grown, likeness) = if merged.1.shared > split.1.shared { merged } else { split };
            let is_telling_part =
                likeness.containment() >= PART && likeness.smaller >= TELLING_PART;
            if likeness.score() >= ALIKE || is_telling_part {
                joined.push(grown);
            }
        }
        joined
    }

    /// A match with those neighbours on `side`, within `room`, that are parts of its other side; none
    /// if there are none.
    fn grown(&self, seed: &Match, side: Side, room: Range<usize>) -> Option<(Match, Likeness)> {
        let opposite = seed[side.other()].clone();
        let whole = self.bag(side.other(), opposite.start);
        let parts = gather_parts(whole, seed[side].start, room, |index| {
            let pair = Pair::facing(side, index, opposite.start);
            self.may_pair(pair.old, pair.new).then(|| self.bag(side, index))
        });
        if parts.len() == 1 {
            return None;
        }
        let tokens = self.tokens(side, parts.start).cover(&self.tokens(side, parts.end - 1));
        let likeness = whole.likeness(&Bag::new(self.corpus, side, &tokens));
        Some((Pair::facing(side, parts, opposite), likeness))
    }

    /// Pairs the blocks that share a long phrase, whatever became of the rest.
    pub(super) fn by_phrase(&self, gap: &Match) -> Vec<Match> {
        let words =
            |side: Side, index: usize| Words::new(self.corpus, side, &self.tokens(side, index));
        let later: Vec<Words> = gap.new.clone().map(|new| words(Side::New, new)).collect();
        let mut matches = Vec::new();
        let mut free = gap.new.clone();
        for old in gap.old.clone().filter(|&old| self.kind(Side::Old, old).is_block()) {
            let own = words(Side::Old, old);
            let phrases: FxHashSet<_> = own.phrases().collect();
            let fits = |&new: &usize| {
                let other = &later[new - gap.new.start];
                let shares_phrase = || {
                    other.phrases().any(|phrase| phrases.contains(phrase))
                        && !self.belongs_elsewhere(old, new, 0.0)
                };
                self.may_pair(old, new) && (own.opens_like(other) || shares_phrase())
            };
            if let Some(new) = free.clone().take(PHRASE_REACH).find(fits) {
                matches.push(single(old, new));
                free.start = new + 1;
            }
        }
        matches
    }

    /// Widens each match to the unpaired blocks near it that have a phrase of its other side, as
    /// where a paragraph was cut in two and new ones were put between the halves.
    pub(super) fn take_in_far_parts(&self, matches: &mut [Match]) {
        for index in 0..matches.len() {
            let found = matches[index].clone();
            let nodes = Pair::from_fn(|side| self.nodes[side][found[side].start]);
            if !self.kind(Side::Old, found.old.start).is_block()
                || self.corpus.have_same_content(nodes)
            {
                continue;
            }
            for side in Side::BOTH {
                let start = matches[..index].last().map_or(0, |last| last[side].end);
                let end =
                    matches.get(index + 1).map_or(self.nodes[side].len(), |next| next[side].start);
                if (start..end) != found[side] {
                    matches[index][side] = self.with_far_parts(&found, side, start..end);
                }
            }
        }
    }

    fn with_far_parts(&self, found: &Match, side: Side, room: Range<usize>) -> Range<usize> {
        let words = Pair::from_fn(|side| {
            let tokens =
                self.tokens(side, found[side].start).cover(&self.tokens(side, found[side].end - 1));
            Words::new(self.corpus, side, &tokens)
        });
        let unexplained = words[side.other()].phrases_beyond(&words[side]);
        let may_join = |&index: &usize| {
            let pair = Pair::facing(side, index, found[side.other()].start);
            !unexplained.is_empty() && self.may_pair(pair.old, pair.new)
        };
        let is_part = |&index: &usize| {
            let own = Words::new(self.corpus, side, &self.tokens(side, index));
            self.best[side][index] < ALIKE_ELSEWHERE
                && own.phrases().any(|phrase| unexplained.contains(phrase))
        };
        let mut earlier =
            (room.start..found[side].start).rev().take(PHRASE_REACH).take_while(may_join);
        let mut later = (found[side].end..room.end).take(PHRASE_REACH).take_while(may_join);
        let start = earlier.find(is_part).unwrap_or(found[side].start);
        start..later.find(is_part).map_or(found[side].end, |last| last + 1)
    }
}
