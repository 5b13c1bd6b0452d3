//! Pairs two sequences of nodes in order: blocks and tables, rows, or stories.
//!
//! Equal nodes and alike nodes are all proposed as links, and the heaviest chain of links wins. So
//! a stray "Not used." cannot hold the edited clauses around it apart, and boilerplate goes with
//! its neighbours.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use onediff_model::{NodeId, NodeKind, Pair, SHEET, Side};
use onediff_text::{Algorithm, diff, heaviest_chain};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::index::{FEW_PAIRS, candidates};
use super::likeness::{Bag, LONG_PART, Likeness, TELLING_PART, is_part};
use super::rows;
use crate::tokens::{Content, Corpus, Tokens};

/// From this score two nodes are versions of each other.
pub(super) const ALIKE: f32 = 0.3;
/// From this score they are, if each is all that stands between the same two neighbours.
const ALIKE_IN_PLACE: f32 = 0.2;
/// From this score a node is so like one elsewhere that a much weaker link in place is a
/// coincidence.
pub(super) const ALIKE_ELSEWHERE: f32 = 0.7;
const MUCH_WEAKER: f32 = 0.25;
/// From this score a partner in place ends the search. Two clauses of one boilerplate with other
/// names and figures score up to about 0.8, and one may have taken the other's place.
const CLOSE: f32 = 0.9;
/// Less weight than this, about two words, is in any block by chance.
const CHANCE_WEIGHT: u32 = 12;
/// A pinned pair counts as an equal one of this weight, which is a long clause's.
const PINNED_WEIGHT: usize = 400;
/// From this share a block in the place of another is that one with text added or taken away.
const CONTAINED: f32 = 0.9;
/// Blocks of at most this many words, such as headings, replace each other in place even if they
/// share none.
const SHORT_WORDS: usize = 6;
/// How far equal neighbours are followed from an alike pair.
const NEIGHBOURS: usize = 8;
/// Fewer bags to fill are not worth handing to another thread.
const BAGS_PER_TASK: usize = 64;
/// Nor are fewer gaps to search.
const GAPS_PER_TASK: usize = 8;

/// Positions in the two sequences that stand for each other. One side has several in a split or
/// merge.
pub(crate) type Match = Pair<Range<usize>>;

pub(crate) struct Sequences<'a> {
    pub(super) corpus: &'a Corpus<'a>,
    pub(super) nodes: Pair<&'a [NodeId]>,
    bags: Pair<Vec<OnceLock<Bag>>>,
    /// The best score that each node has with any on the other side.
    pub(super) best: Pair<Vec<f32>>,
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
        // What lost to the chain, or was too common for the index, gets a second chance between its
        // neighbours.
        matches = self.fill(matches, Self::chain);
        matches = self.join_parts(self.without_stolen_parts(matches));
        matches = self.fill(matches, |this, gap| this.by_first_cell(gap));
        matches = self.fill(matches, |this, gap| this.by_sheet_name(gap));
        matches = self.fill(matches, |this, gap| this.in_place(gap));
        matches = self.fill(matches, |this, gap| this.continued(gap));
        if !self.corpus.is_inferred {
            matches = self.fill(matches, |this, gap| this.by_phrase(gap));
            self.take_in_far_parts(&mut matches);
        }
        self.fill(matches, |this, gap| this.blanks(gap))
    }

    fn fill(
        &mut self,
        matches: Vec<Match>,
        pass: impl Fn(&mut Self, &Match) -> Vec<Match>,
    ) -> Vec<Match> {
        let mut filled = Vec::with_capacity(matches.len());
        let mut from = Pair::new(0, 0);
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

    pub(super) fn tokens(&self, side: Side, index: usize) -> Tokens {
        self.corpus.versions[side].tokens_of(self.nodes[side][index])
    }

    pub(super) fn kind(&self, side: Side, index: usize) -> NodeKind {
        let kind = self.corpus.document(side).node(self.nodes[side][index]).kind;
        if kind.is_block() { NodeKind::Paragraph } else { kind }
    }

    fn content(&self, side: Side, index: usize) -> Content {
        self.corpus.versions[side].content(self.nodes[side][index])
    }

    pub(super) fn bag(&self, side: Side, index: usize) -> &Bag {
        self.bags[side][index]
            .get_or_init(|| Bag::new(self.corpus, side, &self.tokens(side, index)))
    }

    pub(super) fn may_pair(&self, old: usize, new: usize) -> bool {
        let are_stories =
            self.corpus.document(Side::Old).node(self.nodes.old[old]).parent.is_none();
        (are_stories || self.kind(Side::Old, old) == self.kind(Side::New, new))
            && self.corpus.settings.allows(self.nodes.old[old], self.nodes.new[new])
            && !self.are_unrelated_rows(Pair::new(old, new))
    }

    fn are_unrelated_rows(&self, at: Pair<usize>) -> bool {
        let nodes = Pair::from_fn(|side| self.nodes[side][at[side]]);
        self.kind(Side::Old, at.old) == NodeKind::Row
            && !self.corpus.have_same_content(nodes)
            && rows::are_unrelated(
                self.corpus,
                nodes,
                Pair::from_fn(|side| self.bag(side, at[side])),
            )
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
            indices[side]
                .par_iter()
                .with_min_len(BAGS_PER_TASK)
                .map(|&i| self.bag(side, i))
                .collect()
        });
        let found = candidates(bags.as_ref().map(Vec::as_slice)).into_iter();
        found.map(|(i, j, likeness)| (indices.old[i], indices.new[j], likeness)).collect()
    }

    /// Searches each gap between equal nodes, and then all of them together for what has no close
    /// partner in its own.
    fn alike_in_gaps(
        &self,
        worded: &Pair<Vec<usize>>,
        gaps: &[Match],
    ) -> Vec<(usize, usize, Likeness)> {
        let in_gap = |gap: &Match| Pair::from_fn(|side| &worded[side][gap[side].clone()]);
        let mut unmatched: Pair<Vec<usize>> = Pair::from_fn(|side| {
            gaps.iter().flat_map(|gap| in_gap(gap)[side].iter().copied()).collect()
        });
        let mut alike = Vec::new();
        if gaps.len() > 1 && unmatched.old.len() * unmatched.new.len() > FEW_PAIRS {
            let gaps = gaps.par_iter().with_min_len(GAPS_PER_TASK);
            alike.par_extend(gaps.flat_map_iter(|gap| self.alike(in_gap(gap))));
            let close = alike.iter().filter(|(.., likeness)| likeness.score() >= CLOSE);
            let (old, new): (FxHashSet<_>, FxHashSet<_>) = close.map(|&(i, j, _)| (i, j)).unzip();
            unmatched.old.retain(|index| !old.contains(index));
            unmatched.new.retain(|index| !new.contains(index));
        }
        alike.extend(self.alike(unmatched.as_ref().map(Vec::as_slice)));
        alike
    }

    fn chain(&mut self, within: &Match) -> Vec<Match> {
        let worded = Pair::from_fn(|side| self.worded(side, &within[side]));
        let (mut equal, gaps) = self.equal(&worded);
        let unequal_rows = Pair::from_fn(|side| {
            let worded = &worded[side];
            let unequal = gaps.iter().flat_map(move |gap| &worded[gap[side].clone()]).copied();
            unequal.filter(|&at| self.kind(side, at) == NodeKind::Row).collect::<Vec<_>>()
        });
        equal.extend(rows::namesakes(self.corpus, self.nodes, unequal_rows));
        let mut alike = self.alike_in_gaps(&worded, &gaps);
        alike.retain(|&(i, j, likeness)| {
            let may_be_part = self.kind(Side::Old, i).is_block()
                && likeness.smaller >= CHANCE_WEIGHT
                && is_part(likeness.shared, likeness.smaller);
            (likeness.score() >= ALIKE || may_be_part) && self.may_pair(i, j)
        });
        for &(i, j, likeness) in &alike {
            self.best.old[i] = self.best.old[i].max(likeness.score());
            self.best.new[j] = self.best.new[j].max(likeness.score());
        }
        // Half of a split block scores low against the whole, so it stays if it is all in there.
        alike.retain(|&(i, j, likeness)| {
            !self.belongs_elsewhere(i, j, likeness.score()) || likeness.containment() > CONTAINED
        });
        for &(i, j, _) in &alike {
            equal.extend(self.equal_neighbours(i, j, within));
        }

        let mut links = Vec::with_capacity(equal.len() + alike.len());
        for (i, j) in equal.into_iter().filter(|&(i, j)| self.may_pair(i, j)) {
            // A bag weighs each word twice: alone, and with its neighbour.
            let weight = 2 * self.corpus.weight(Side::Old, &self.tokens(Side::Old, i));
            links.push((i, j, worth(1.0, weight) + 1));
        }
        for (i, j, likeness) in alike {
            links.push((
                i,
                j,
                worth(likeness.score().max(ALIKE_IN_PLACE), likeness.shared as usize),
            ));
        }
        for (old, new) in &self.corpus.settings.pinned {
            if let Ok(i) = self.nodes.old.binary_search(old)
                && let Ok(j) = self.nodes.new.binary_search(new)
                && within.old.contains(&i)
                && within.new.contains(&j)
            {
                links.push((i, j, worth(1.0, PINNED_WEIGHT)));
            }
        }
        links.sort_unstable();
        heaviest_chain(&links)
            .into_iter()
            .map(|link| single(links[link].0, links[link].1))
            .collect()
    }

    /// The equal nodes with words that stand in step with a pair, before and after it.
    fn equal_neighbours(&self, old: usize, new: usize, within: &Match) -> Vec<(usize, usize)> {
        let earlier = (within.old.start..old).rev().zip((within.new.start..new).rev());
        let later = (old + 1..within.old.end).zip(new + 1..within.new.end);
        let is_equal = |&(old, new): &(usize, usize)| {
            self.content(Side::Old, old) == self.content(Side::New, new)
        };
        let equal = earlier
            .take(NEIGHBOURS)
            .take_while(is_equal)
            .chain(later.take(NEIGHBOURS).take_while(is_equal));
        equal.filter(|&(old, _)| !self.tokens(Side::Old, old).is_empty()).collect()
    }

    pub(super) fn belongs_elsewhere(&self, old: usize, new: usize, score: f32) -> bool {
        let at = Pair::new(old, new);
        Side::any(|side| {
            self.best[side][at[side]] >= ALIKE_ELSEWHERE.max(score + MUCH_WEAKER)
                && self.bag(side, at[side]).weight >= TELLING_PART
        })
    }

    /// What a row's first cell holds, if that is words.
    fn row_name(&self, side: Side, row: usize) -> Option<Content> {
        let version = &self.corpus.versions[side];
        let cell = version.document.children(self.nodes[side][row]).next()?;
        (self.corpus.words(side, &version.tokens_of(cell)) > 0).then(|| version.content(cell))
    }

    /// A row is named by its first cell, however much the others were filled in or rewritten.
    fn by_first_cell(&self, gap: &Match) -> Vec<Match> {
        if self.kind(Side::Old, gap.old.start) != NodeKind::Row {
            return Vec::new();
        }
        let named = Pair::from_fn(|side| {
            gap[side].clone().filter(|&row| self.row_name(side, row).is_some()).collect()
        });
        let (equal, _) = equal_by(&named, |side, row| self.row_name(side, row).unwrap_or_default());
        self.allowed(equal)
    }

    /// Two sheets of one name stand for each other, however much one has grown.
    fn by_sheet_name(&self, gap: &Match) -> Vec<Match> {
        let Pair { old, new } = Pair::from_fn(|side| {
            let tables = gap[side].clone().filter(|&at| self.kind(side, at) == NodeKind::Table);
            let document = self.corpus.document(side);
            let named = tables
                .filter_map(|at| Some((document.attribute(self.nodes[side][at], SHEET)?, at)));
            named.collect::<BTreeMap<_, _>>()
        });
        let mut links: Vec<_> =
            old.iter().filter_map(|(name, &at)| Some((at, *new.get(name)?, 1))).collect();
        links.sort_unstable();
        self.allowed(heaviest_chain(&links).into_iter().map(|link| (links[link].0, links[link].1)))
    }

    /// Those of `pairs` that may be paired, as matches.
    fn allowed(&self, pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<Match> {
        let allowed = pairs.into_iter().filter(|&(old, new)| self.may_pair(old, new));
        allowed.map(|(old, new)| single(old, new)).collect()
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
        let pairs = indices.old.into_iter().zip(indices.new);
        self.allowed(pairs.filter(|&(old, new)| self.are_alone() || self.fits_in_place(old, new)))
    }

    /// Whether each side is all that a cell, note or running line holds.
    fn are_alone(&self) -> bool {
        Side::all(|side| {
            let document = self.corpus.document(side);
            let parent = document.node(self.nodes[side][0]).parent;
            self.nodes[side].len() == 1
                && parent.is_some_and(|parent| document.node(parent).kind != NodeKind::Body)
        })
    }

    fn fits_in_place(&self, old: usize, new: usize) -> bool {
        let kind = self.kind(Side::Old, old);
        let sheets = Pair::new(old, new);
        let sheets = Pair::from_fn(|side| {
            self.corpus.document(side).attribute(self.nodes[side][sheets[side]], SHEET)
        });
        if sheets.old.is_some() && sheets.old == sheets.new {
            return true;
        }
        let likeness = self.bag(Side::Old, old).likeness(self.bag(Side::New, new));
        let needed = if kind == NodeKind::Table { LONG_PART } else { CONTAINED };
        let is_contained = likeness.containment() >= needed && likeness.shared >= CHANCE_WEIGHT;

        let tokens = Pair::new(self.tokens(Side::Old, old), self.tokens(Side::New, new));
        let words = Pair::from_fn(|side| self.corpus.words(side, &tokens[side]));
        let fewer = words.old.min(words.new);
        let more = words.old.max(words.new);
        // A short line or row of a form keeps its caption when it is filled in.
        let keeps_caption =
            likeness.shared > 0 || self.corpus.are_equal(&tokens.map(|tokens| tokens.first(1)));
        let is_filled_in = keeps_caption && fewer <= SHORT_WORDS && more <= 2 * SHORT_WORDS;
        let is_short_line = match kind {
            NodeKind::Row => fewer > 0 && more <= SHORT_WORDS,
            _ => kind.is_block() && (fewer == 0 || more <= SHORT_WORDS),
        };
        let is_alike =
            likeness.score() >= ALIKE_IN_PLACE || is_contained || is_filled_in || is_short_line;
        is_alike && !self.belongs_elsewhere(old, new, likeness.score())
    }

    /// Pairs a block, too short to be alike anything, with one that goes on after it, at either end
    /// of a gap.
    fn continued(&self, gap: &Match) -> Vec<Match> {
        let ends = [(gap.old.start, gap.new.start), (gap.old.end - 1, gap.new.end - 1)];
        let mut matches =
            self.allowed(ends.into_iter().filter(|&(old, new)| self.is_continued(old, new)));
        matches.dedup_by(|last, first| last.old == first.old || last.new == first.new);
        matches
    }

    fn is_continued(&self, old: usize, new: usize) -> bool {
        let tokens = Pair::new(self.tokens(Side::Old, old), self.tokens(Side::New, new));
        let shorter = if tokens.old.len() < tokens.new.len() { Side::Old } else { Side::New };
        let keys = Pair::from_fn(|side| self.corpus.keys(side, &tokens[side]));
        // Its closing sign shows that it is whole, and not by chance the other's first words.
        let is_whole =
            keys[shorter].last().is_some_and(|&last| self.corpus.vocabulary.weight(last) == 0)
                && self.corpus.words(shorter, &tokens[shorter]) > 0;
        is_whole
            && keys[shorter.other()].starts_with(keys[shorter])
            && self.kind(Side::Old, old).is_block()
            && !self.belongs_elsewhere(old, new, 0.0)
    }

    /// Pairs empty paragraphs and rows, which say nothing about where anything else belongs.
    fn blanks(&self, gap: &Match) -> Vec<Match> {
        let (equal, _) = self.equal(&gap.clone().map(Vec::from_iter));
        self.allowed(equal)
    }
}

/// What a link adds to a chain. Length counts for less than number: of one long clause and three
/// short ones, it is the long one that moved.
fn worth(score: f32, shared: usize) -> u64 {
    /// Any link is worth as much as the root of a weight of 16.
    const BASE: f32 = 4.0;
    (100.0 * score * (BASE + (shared as f32).sqrt())) as u64 + 1
}

/// The longest run of equal keys among `indices`, and the gaps that it leaves.
fn equal_by(
    indices: &Pair<Vec<usize>>,
    key: impl Fn(Side, usize) -> u32,
) -> (Vec<(usize, usize)>, Vec<Match>) {
    let contents =
        Pair::from_fn(|side| indices[side].iter().map(|&i| key(side, i)).collect::<Vec<_>>());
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

pub(super) fn single(old: usize, new: usize) -> Match {
    Pair::new(old..old + 1, new..new + 1)
}
