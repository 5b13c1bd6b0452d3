//! How alike two stretches of tokens are, and an index that finds alike ones without trying all pairs.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::tokens::{Corpus, Tokens};
use crate::{Pair, Side};

/// The words and pairs of neighbouring words of some text, sorted; each carries its weight in its low byte.
#[derive(Clone, Default)]
pub(crate) struct Bag {
    features: Vec<u64>,
    pub weight: u32,
}

fn weight_of(feature: u64) -> u32 {
    (feature & 0xFF) as u32
}

impl Bag {
    pub fn new(corpus: &Corpus, side: Side, tokens: &Tokens) -> Bag {
        Bag::of_parts(corpus, side, [tokens.clone()])
    }

    pub fn of_parts(corpus: &Corpus, side: Side, parts: impl IntoIterator<Item = Tokens>) -> Bag {
        let mut features = Vec::new();
        for tokens in parts {
            features.reserve(2 * tokens.len());
            let weighed =
                corpus.keys(side, &tokens).iter().map(|&key| (u64::from(key), corpus.vocabulary.weight(key)));
            let mut last = None;
            for (key, weight) in weighed.filter(|(_, weight)| *weight > 0) {
                features.push(key << 8 | u64::from(weight));
                if let Some((before, its_weight)) = last.replace((key, weight)) {
                    features
                        .push((before + 1) << 36 | key << 8 | u64::from((weight + its_weight).div_ceil(2)));
                }
            }
        }
        features.sort_unstable();
        Bag::of_sorted(features)
    }

    fn of_sorted(features: Vec<u64>) -> Bag {
        Bag { weight: features.iter().map(|&feature| weight_of(feature)).sum(), features }
    }

    pub fn likeness(&self, other: &Bag) -> Likeness {
        let (a, b) = (&self.features, &other.features);
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            let (x, y) = (a[i], b[j]);
            shared += if x == y { weight_of(x) } else { 0 };
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
        Likeness { shared, smaller: self.weight.min(other.weight), total: self.weight + other.weight }
    }

    /// What is left of this bag when `other` is taken out.
    pub fn without(&self, other: &Bag) -> Bag {
        let mut taken = other.features.iter().peekable();
        let is_left = |feature: &u64| {
            while taken.next_if(|&other| other < feature).is_some() {}
            taken.next_if_eq(&feature).is_none()
        };
        Bag::of_sorted(self.features.iter().copied().filter(is_left).collect())
    }

    fn distinct(&self) -> impl Iterator<Item = u64> + '_ {
        self.features.chunk_by(u64::eq).map(|copies| copies[0])
    }
}

/// What two bags have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Likeness {
    pub shared: u32,
    pub smaller: u32,
    total: u32,
}

impl Likeness {
    /// From 0 for nothing in common to 1 for the same words (Dice's coefficient).
    pub fn score(self) -> f32 {
        2.0 * self.shared as f32 / self.total.max(1) as f32
    }

    /// How much of the smaller one is in the larger.
    pub fn containment(self) -> f32 {
        self.shared as f32 / self.smaller.max(1) as f32
    }
}

/// Up to this many pairs are simply all tried.
pub(crate) const FEW_PAIRS: usize = 64;
/// A feature votes for at most this many bags, those nearest in position.
const VOTES_PER_FEATURE: usize = 12;
/// Only this many of a bag's features vote, the rarest.
const VOTING_FEATURES: usize = 40;
const CANDIDATES_PER_BAG: usize = 4;

/// The pairs of positions worth a closer look, sorted, each with its likeness.
pub(crate) fn candidates(bags: Pair<&[&Bag]>) -> Vec<(usize, usize, Likeness)> {
    let mut pairs: Vec<(usize, usize)> = if bags.old.len() * bags.new.len() <= FEW_PAIRS {
        (0..bags.old.len()).flat_map(|i| (0..bags.new.len()).map(move |j| (i, j))).collect()
    } else {
        let (forward, backward) = rayon::join(|| vote(bags.old, bags.new), || vote(bags.new, bags.old));
        forward.into_iter().chain(backward.into_iter().map(|(j, i)| (i, j))).collect()
    };
    pairs.sort_unstable();
    pairs.dedup();
    let measured =
        pairs.into_par_iter().with_min_len(256).map(|(i, j)| (i, j, bags.old[i].likeness(bags.new[j])));
    measured.filter(|(_, _, likeness)| likeness.shared > 0).collect()
}

/// For each of `seekers`, the few of `targets` that share most of its rare features.
fn vote(seekers: &[&Bag], targets: &[&Bag]) -> Vec<(usize, usize)> {
    let mut postings: Vec<(u64, u32)> = targets
        .iter()
        .zip(0..)
        .flat_map(|(bag, j)| bag.distinct().map(move |feature| (feature, j)))
        .collect();
    postings.sort_unstable();
    let holders: FxHashMap<u64, &[(u64, u32)]> =
        postings.chunk_by(|a, b| a.0 == b.0).map(|list| (list[0].0, list)).collect();
    let (mut pairs, mut votes, mut voted, mut lists) =
        (Vec::new(), vec![0u32; targets.len()], Vec::new(), Vec::new());
    for (i, bag) in seekers.iter().enumerate() {
        let expected = i * targets.len() / seekers.len();
        lists.clear();
        lists.extend(bag.distinct().filter_map(|feature| holders.get(&feature).copied()));
        if lists.len() > VOTING_FEATURES {
            // Scrambling the ties spreads the voters over the whole text.
            let rank = |list: &&[(u64, u32)]| (list.len(), list[0].0.wrapping_mul(0x9E37_79B9_7F4A_7C15));
            lists.select_nth_unstable_by_key(VOTING_FEATURES, rank);
            lists.truncate(VOTING_FEATURES);
        }
        for list in &lists {
            let centre = list.partition_point(|posting| (posting.1 as usize) < expected);
            let first = centre
                .saturating_sub(VOTES_PER_FEATURE / 2)
                .min(list.len().saturating_sub(VOTES_PER_FEATURE));
            for &(feature, j) in list[first..].iter().take(VOTES_PER_FEATURE) {
                voted.extend((votes[j as usize] == 0).then_some(j as usize));
                votes[j as usize] += weight_of(feature);
            }
        }
        voted.sort_unstable_by_key(|&j| (u32::MAX - votes[j], j.abs_diff(expected), j));
        let enough = voted.first().map_or(0, |&j| votes[j] / 4);
        pairs.extend(voted.iter().take(CANDIDATES_PER_BAG).filter(|&&j| votes[j] >= enough).map(|&j| (i, j)));
        voted.drain(..).for_each(|j| votes[j] = 0);
    }
    pairs
}
