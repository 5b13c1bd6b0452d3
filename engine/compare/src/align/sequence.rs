//! Pairs two sequences of nodes in order: blocks and tables, rows, or stories.
//!
//! Equal nodes and alike nodes are all proposed as links, and the heaviest chain of links wins. So a stray
//! "Not used." cannot hold the edited clauses around it apart, and boilerplate goes with its neighbours.

use std::ops::Range;
use std::sync::OnceLock;

use onediff_text::{Algorithm, diff, heaviest_chain};
use rayon::prelude::*;

use super::index::{FEW_PAIRS, candidates};
use super::likeness::{Bag, Likeness};
use crate::tokens::{Corpus, Tokens};
use crate::{NodeId, NodeKind, Pair, Side};

/// From this score two nodes are versions of each other.
const ALIKE: f32 = 0.3;
/// From this score they are, if each is all that stands between the same two neighbours.
const ALIKE_IN_PLACE: f32 = 0.2;
/// From this score a node is so like one elsewhere that a much weaker link in place is a coincidence.
const ALIKE_ELSEWHERE: f32 = 0.7;
const MUCH_WEAKER: f32 = 0.25;
/// This much of a block must be found in another for it to be a part of that one.
const PART: f32 = 0.65;
/// A part of this weight is telling by itself, whatever was added around it.
const TELLING_PART: u32 = 70;
/// A long block that lost some sentences as it was merged is still a part from this share.
const LONG_PART: f32 = 0.42;
/// From this share a block in the place of another is that one with text added or taken away.
const CONTAINED: f32 = 0.9;
/// Blocks of at most this many words, such as headings, replace each other in place even if they share none.
const SHORT_WORDS: usize = 6;
/// How far equal neighbours are followed from an alike pair.
const NEIGHBOURS: usize = 8;

/// Positions in the two sequences that stand for each other. One side has several in a split or merge.
pub(crate) type Match = Pair<Range<usize>>;

pub(crate) struct Sequences<'a> {
    corpus: &'a Corpus<'a>,
    nodes: Pair<&'a [NodeId]>,
    bags: Pair<Vec<OnceLock<Bag>>>,
    /// The best score that each node has with any on the other side.
    best: Pair<Vec<f32>>,
}

impl<'a> Sequences<'a> {
    pub fn new(corpus: &'a Corpus<'a>, nodes: Pair<&'a [NodeId]>) -> Self {
        let bags = nodes.map(|nodes| vec![OnceLock::new(); nodes.len()]);
        Sequences { corpus, nodes, bags, best: nodes.map(|nodes| vec![0.0; nodes.len()]) }
    }

    /// The matches in order.
    pub fn pair(mut self) -> Vec<Match> {
        let whole = self.nodes.map(|nodes| 0..nodes.len());
        let mut matches = self.chain(&whole);
        // What lost to the chain, or was too common for the index, gets a second chance between its neighbours.
        matches = self.fill(matches, Self::chain);
        matches = self.join_parts(matches);
        matches = self.fill(matches, |this, gap| this.by_first_cell(gap));
        matches = self.fill(matches, |this, gap| this.in_place(gap));
        matches = self.fill(matches, |this, gap| this.continued(gap));
        self.fill(matches, |this, gap| this.blanks(gap))
    }

    fn fill(&mut self, matches: Vec<Match>, pass: impl Fn(&mut Self, &Match) -> Vec<Match>) -> Vec<Match> {
        let (mut filled, mut from) = (Vec::with_capacity(matches.len()), Pair::new(0, 0));
        let end = self.nodes.map(|nodes| nodes.len()..nodes.len());
        for next in matches.into_iter().chain([end]) {
            let gap = Pair::from_fn(|side| from[side]..next[side].start);
            if !gap.old.is_empty() && !gap.new.is_empty() {
                filled.extend(pass(self, &gap));
            }
            from = next.as_ref().map(|range| range.end);
            filled.push(next);
        }
        filled.pop();
        filled
    }

    fn tokens(&self, side: Side, index: usize) -> Tokens {
        self.corpus.versions[side].tokens_of(self.nodes[side][index])
    }

    fn kind(&self, side: Side, index: usize) -> NodeKind {
        let kind = self.corpus.document(side).node(self.nodes[side][index]).kind;
        if kind.is_block() { NodeKind::Paragraph } else { kind }
    }

    fn content(&self, side: Side, index: usize) -> u32 {
        self.corpus.versions[side].content(self.nodes[side][index])
    }

    fn bag(&self, side: Side, index: usize) -> &Bag {
        self.bags[side][index].get_or_init(|| Bag::new(self.corpus, side, &self.tokens(side, index)))
    }

    fn may_pair(&self, old: usize, new: usize) -> bool {
        let are_stories = self.corpus.document(Side::Old).node(self.nodes.old[old]).parent.is_none();
        (are_stories || self.kind(Side::Old, old) == self.kind(Side::New, new))
            && self.corpus.settings.allows(self.nodes.old[old], self.nodes.new[new])
    }

    fn worded(&self, side: Side, range: &Range<usize>) -> Vec<usize> {
        range.clone().filter(|&index| !self.tokens(side, index).is_empty()).collect()
    }

    fn equal(&self, indices: &Pair<Vec<usize>>) -> (Vec<(usize, usize)>, Vec<Match>) {
        equal_by(indices, |side, index| self.content(side, index))
    }

    fn alike(&self, indices: Pair<&[usize]>) -> Vec<(usize, usize, Likeness)> {
        if indices.old.is_empty() || indices.new.is_empty() {
            return Vec::new();
        }
        let bags: Pair<Vec<&Bag>> = Pair::from_fn(|side| {
            indices[side].par_iter().with_min_len(64).map(|&i| self.bag(side, i)).collect()
        });
        let found = candidates(bags.as_ref().map(Vec::as_slice)).into_iter();
        found.map(|(i, j, likeness)| (indices.old[i], indices.new[j], likeness)).collect()
    }

    fn chain(&mut self, within: &Match) -> Vec<Match> {
        let worded = Pair::from_fn(|side| self.worded(side, &within[side]));
        let (mut equal, gaps) = self.equal(&worded);
        let in_gap = |gap: &Match| Pair::from_fn(|side| &worded[side][gap[side].clone()]);
        let unmatched: Pair<Vec<usize>> =
            Pair::from_fn(|side| gaps.iter().flat_map(|gap| in_gap(gap)[side].iter().copied()).collect());
        let mut alike = self.alike(unmatched.as_ref().map(Vec::as_slice));
        if gaps.len() > 1 && unmatched.old.len() * unmatched.new.len() > FEW_PAIRS {
            alike.extend(gaps.iter().flat_map(|gap| self.alike(in_gap(gap))));
        }
        alike.retain(|&(i, j, likeness)| {
            let is_part = is_part(likeness.shared, likeness.smaller) && likeness.smaller >= 12;
            (likeness.score() >= ALIKE || is_part && self.kind(Side::Old, i).is_block())
                && self.may_pair(i, j)
        });
        for &(i, j, likeness) in &alike {
            self.best.old[i] = self.best.old[i].max(likeness.score());
            self.best.new[j] = self.best.new[j].max(likeness.score());
        }
        // A part of a split block is weak by nature, and is judged again with its fellows.
        alike.retain(|&(i, j, likeness)| {
            !self.belongs_elsewhere(i, j, likeness.score()) || likeness.containment() > CONTAINED
        });
        for &(i, j, _) in &alike {
            for step in [-1, 1] {
                let diagonal = (1..=NEIGHBOURS as isize).map_while(|distance| {
                    let (old, new) =
                        (i.checked_add_signed(step * distance)?, j.checked_add_signed(step * distance)?);
                    let is_inside = within.old.contains(&old) && within.new.contains(&new);
                    (is_inside && self.content(Side::Old, old) == self.content(Side::New, new))
                        .then_some((old, new))
                });
                equal.extend(diagonal.filter(|&(old, _)| !self.tokens(Side::Old, old).is_empty()));
            }
        }
        // Length counts for less than number: of one long clause and three short ones, the long one moved.
        let worth = |score: f32, shared: usize| (100.0 * score * (4.0 + (shared as f32).sqrt())) as u64 + 1;
        let equal = equal.into_iter().filter(|&(i, j)| self.may_pair(i, j));
        let mut links: Vec<(usize, usize, u64)> =
            equal
                .map(|(i, j)| {
                    (i, j, worth(1.0, 2 * self.corpus.weight(Side::Old, &self.tokens(Side::Old, i))) + 1)
                })
                .chain(alike.iter().map(|&(i, j, like)| {
                    (i, j, worth(like.score().max(ALIKE_IN_PLACE), like.shared as usize))
                }))
                .collect();
        for &(old, new) in &self.corpus.settings.pinned {
            if let (Ok(i), Ok(j)) = (self.nodes.old.binary_search(&old), self.nodes.new.binary_search(&new)) {
                links.extend((within.old.contains(&i) && within.new.contains(&j)).then_some((
                    i,
                    j,
                    worth(1.0, 400),
                )));
            }
        }
        links.sort_unstable();
        heaviest_chain(&links).into_iter().map(|link| single(links[link].0, links[link].1)).collect()
    }

    fn belongs_elsewhere(&self, old: usize, new: usize, score: f32) -> bool {
        let is_drawn_away = |side: Side, index: usize| {
            self.best[side][index] >= ALIKE_ELSEWHERE.max(score + MUCH_WEAKER)
                && self.bag(side, index).weight >= TELLING_PART
        };
        is_drawn_away(Side::Old, old) || is_drawn_away(Side::New, new)
    }

    /// Grows matches into splits and merges, and drops those that were only a chance part.
    fn join_parts(&self, matches: Vec<Match>) -> Vec<Match> {
        let mut joined: Vec<Match> = Vec::with_capacity(matches.len());
        for (index, found) in matches.iter().enumerate() {
            let (old, new) = (found.old.start, found.new.start);
            if self.content(Side::Old, old) == self.content(Side::New, new)
                || !self.kind(Side::Old, old).is_block()
                || self.corpus.settings.pinned.contains(&(self.nodes.old[old], self.nodes.new[new]))
            {
                joined.push(found.clone());
                continue;
            }
            let grown = Side::BOTH.map(|side| {
                let low = joined.last().map_or(0, |last| last[side].end);
                let high = matches.get(index + 1).map_or(self.nodes[side].len(), |next| next[side].start);
                let whole = self.bag(side.other(), found[side.other()].start);
                let part = |index| {
                    let pair = Pair::facing(side, index, found[side.other()].start);
                    self.may_pair(pair.old, pair.new).then(|| self.bag(side, index))
                };
                let parts = gather_parts(whole, found[side].start, low..high, part);
                let tokens = self.tokens(side, parts.start).start..self.tokens(side, parts.end - 1).end;
                let likeness = match parts.len() {
                    1 => whole.likeness(self.bag(side, parts.start)),
                    _ => whole.likeness(&Bag::new(self.corpus, side, &tokens)),
                };
                (Pair::facing(side, parts, found[side.other()].clone()), likeness)
            });
            let [merged, split] = grown;
            let (grown, likeness) = if merged.1.shared > split.1.shared { merged } else { split };
            if likeness.score() >= ALIKE || likeness.containment() >= PART && likeness.smaller >= TELLING_PART
            {
                joined.push(grown);
            }
        }
        joined
    }

    /// A row is named by its first cell, however much the others were filled in or rewritten.
    fn by_first_cell(&self, gap: &Match) -> Vec<Match> {
        if self.kind(Side::Old, gap.old.start) != NodeKind::Row {
            return Vec::new();
        }
        let name = |side: Side, index: usize| {
            let version = &self.corpus.versions[side];
            let cell = version.document.children(self.nodes[side][index]).next()?;
            (self.corpus.words(side, &version.tokens_of(cell)) > 0).then(|| version.content(cell))
        };
        let named =
            Pair::from_fn(|side| gap[side].clone().filter(|&row| name(side, row).is_some()).collect());
        let equal = equal_by(&named, |side, row| name(side, row).unwrap_or_default()).0.into_iter();
        let stays = |&(old, new): &(usize, usize)| self.may_pair(old, new);
        equal.filter(stays).map(|(old, new)| single(old, new)).collect()
    }

    /// Pairs what stands at the same place in equal number, where little likeness can be expected.
    fn in_place(&self, gap: &Match) -> Vec<Match> {
        let mut indices = Pair::from_fn(|side| self.worded(side, &gap[side]));
        if indices.old.len() != indices.new.len() && gap.old.len() == 1 && gap.new.len() == 1 {
            indices = gap.clone().map(Vec::from_iter);
        }
        if indices.old.len() != indices.new.len() {
            return Vec::new();
        }
        let is_alone = |side: Side| {
            let document = self.corpus.document(side);
            let parent = document.node(self.nodes[side][0]).parent;
            self.nodes[side].len() == 1
                && parent.is_some_and(|parent| document.node(parent).kind != NodeKind::Body)
        };
        let fits = |&(old, new): &(usize, usize)| {
            let likeness = self.bag(Side::Old, old).likeness(self.bag(Side::New, new));
            let needed = if self.kind(Side::Old, old) == NodeKind::Table { LONG_PART } else { CONTAINED };
            let (score, is_contained) =
                (likeness.score(), likeness.containment() >= needed && likeness.shared >= 12);
            let words =
                Pair::from_fn(|side| self.corpus.words(side, &self.tokens(side, Pair::new(old, new)[side])));
            // A short line or row of a form keeps its caption when it is filled in.
            let first = |side: Side, index: usize| self.corpus.keys(side, &self.tokens(side, index)).first();
            let is_filled_in = words.old.min(words.new) <= SHORT_WORDS
                && words.old.max(words.new) <= 2 * SHORT_WORDS
                && (likeness.shared > 0 || first(Side::Old, old) == first(Side::New, new));
            let is_small = words.old.max(words.new) <= SHORT_WORDS || words.old.min(words.new) == 0;
            let is_line = self.kind(Side::Old, old).is_block()
                || self.kind(Side::Old, old) == NodeKind::Row && words.old.min(words.new) > 0;
            self.may_pair(old, new)
                && (is_alone(Side::Old) && is_alone(Side::New)
                    || (score >= ALIKE_IN_PLACE || is_contained || is_filled_in || is_line && is_small)
                        && !self.belongs_elsewhere(old, new, score))
        };
        indices.old.into_iter().zip(indices.new).filter(fits).map(|(old, new)| single(old, new)).collect()
    }

    /// Pairs a block, too short to be alike anything, with one that goes on after it, at either end of a gap.
    fn continued(&self, gap: &Match) -> Vec<Match> {
        let is_continued = |&(old, new): &(usize, usize)| {
            let tokens = Pair::new(self.tokens(Side::Old, old), self.tokens(Side::New, new));
            let shorter = if tokens.old.len() < tokens.new.len() { Side::Old } else { Side::New };
            let keys = Pair::from_fn(|side| self.corpus.keys(side, &tokens[side]));
            // Its closing sign shows that it is whole, and not by chance the other's first words.
            keys[shorter].last().is_some_and(|&last| self.corpus.vocabulary.weight(last) == 0)
                && self.corpus.words(shorter, &tokens[shorter]) > 0
                && keys[shorter.other()].starts_with(keys[shorter])
                && self.kind(Side::Old, old).is_block()
                && self.may_pair(old, new)
                && !self.belongs_elsewhere(old, new, 0.0)
        };
        let ends = [(gap.old.start, gap.new.start), (gap.old.end - 1, gap.new.end - 1)];
        let mut found: Vec<_> = ends.into_iter().filter(is_continued).collect();
        found.dedup_by(|a, b| a.0 == b.0 || a.1 == b.1);
        found.into_iter().map(|(old, new)| single(old, new)).collect()
    }

    /// Pairs empty paragraphs and rows, which say nothing about where anything else belongs.
    fn blanks(&self, gap: &Match) -> Vec<Match> {
        let equal = self.equal(&gap.clone().map(Vec::from_iter)).0.into_iter();
        equal.filter(|&(old, new)| self.may_pair(old, new)).map(|(old, new)| single(old, new)).collect()
    }
}

/// The longest run of equal keys among `indices`, and the gaps that it leaves.
fn equal_by(
    indices: &Pair<Vec<usize>>,
    key: impl Fn(Side, usize) -> u32,
) -> (Vec<(usize, usize)>, Vec<Match>) {
    let contents = Pair::from_fn(|side| indices[side].iter().map(|&i| key(side, i)).collect::<Vec<_>>());
    let gaps: Vec<Match> = diff(&contents.old, &contents.new, Algorithm::Myers)
        .hunks
        .into_iter()
        .map(|h| Pair::new(h.old, h.new))
        .collect();
    let kept = |side: Side| {
        let starts = [0].into_iter().chain(gaps.iter().map(move |gap| gap[side].end));
        let ends = gaps.iter().map(move |gap| gap[side].start).chain([indices[side].len()]);
        starts.zip(ends).flat_map(move |(start, end)| indices[side][start..end].iter().copied())
    };
    (kept(Side::Old).zip(kept(Side::New)).collect(), gaps)
}

/// Whether a block of `weight`, of which `shared` is found in another, is a part of that one.
fn is_part(shared: u32, weight: u32) -> bool {
    shared as f32 >= weight as f32 * if shared >= 2 * TELLING_PART { LONG_PART } else { PART }
}

fn single(old: usize, new: usize) -> Match {
    Pair::new(old..old + 1, new..new + 1)
}

/// The neighbours of `seed`, within `room`, that together make up `whole`.
pub(crate) fn gather_parts<'b>(
    whole: &Bag,
    seed: usize,
    room: Range<usize>,
    bag: impl Fn(usize) -> Option<&'b Bag>,
) -> Range<usize> {
    let mut parts = seed..seed + 1;
    let Some(first) = bag(seed).filter(|_| room.len() > 1) else { return parts };
    let mut rest = whole.without(first);
    let mut absorb = |indices: &mut dyn Iterator<Item = usize>| {
        for index in indices {
            let Some(part) = bag(index) else { break };
            if part.weight == 0 {
                continue;
            }
            if !is_part(rest.likeness(part).shared, part.weight) {
                break;
            }
            rest = rest.without(part);
            parts = parts.start.min(index)..parts.end.max(index + 1);
        }
    };
    absorb(&mut (seed + 1..room.end));
    absorb(&mut (room.start..seed).rev());
    parts
}
