//! Finds the alike stretches of two lists without trying all pairs.

use std::cmp::Reverse;

use onediff_model::Pair;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::likeness::{Bag, Likeness, weight_of};
use crate::postings::Postings;

/// Up to this many pairs are simply all tried.
pub(crate) const FEW_PAIRS: usize = 64;
/// A feature votes for at most this many bags, those nearest in position.
const VOTES_PER_FEATURE: usize = 12;
/// Only this many of a bag's features vote, the rarest.
const VOTING_FEATURES: usize = 40;
/// A block that was split has a few true partners; more would only be boilerplate.
const CANDIDATES_PER_BAG: usize = 4;
/// A candidate needs one in so many of the best one's votes.
const FAR_BEHIND: u32 = 4;
/// 2⁶⁴ over the golden ratio, which scatters neighbouring numbers evenly.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;
/// Fewer pairs to measure are not worth handing to another thread.
const PAIRS_PER_TASK: usize = 256;

/// The pairs of positions worth a closer look, sorted, each with its likeness.
pub(crate) fn candidates(bags: Pair<&[&Bag]>) -> Vec<(usize, usize, Likeness)> {
    let mut pairs: Vec<(usize, usize)> = if bags.old.len() * bags.new.len() <= FEW_PAIRS {
        (0..bags.old.len()).flat_map(|i| (0..bags.new.len()).map(move |j| (i, j))).collect()
    } else {
        let (forward, backward) = rayon::join(
            || vote(bags.old, &Index::new(bags.new)),
            || vote(bags.new, &Index::new(bags.old)),
        );
        forward.into_iter().chain(backward.into_iter().map(|(j, i)| (i, j))).collect()
    };
    pairs.sort_unstable();
    pairs.dedup();
    let measured = pairs
        .into_par_iter()
        .with_min_len(PAIRS_PER_TASK)
        .map(|(i, j)| (i, j, bags.old[i].likeness(bags.new[j])));
    measured.filter(|(_, _, likeness)| likeness.shared > 0).collect()
}

/// Which bags have each feature.
struct Index<'a> {
    bags: &'a [&'a Bag],
    /// A number for each feature.
    ids: FxHashMap<u64, u32>,
    /// By that number.
    holders: Postings,
}

impl<'a> Index<'a> {
    fn new(bags: &'a [&'a Bag]) -> Self {
        let most = bags.iter().map(|bag| bag.feature_count()).sum();
        // In prose, about every second feature is one that an earlier bag has too.
        let mut ids = FxHashMap::with_capacity_and_hasher(most / 2, Default::default());
        let mut postings = Vec::with_capacity(most);
        for (bag, position) in bags.iter().zip(0..) {
            for feature in bag.distinct() {
                let next = ids.len() as u32;
                postings.push((*ids.entry(feature).or_insert(next), position));
            }
        }
        Index { bags, holders: Postings::new(ids.len(), postings.iter().copied()), ids }
    }

    /// In order; none if no bag has the feature.
    fn holders(&self, feature: u64) -> Option<&[u32]> {
        Some(self.holders.of(*self.ids.get(&feature)?))
    }
}

/// For each of `seekers`, the few of `targets` that share most of its rare features.
fn vote(seekers: &[&Bag], targets: &Index) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    // These are emptied for each seeker.
    let mut votes = vec![0u32; targets.bags.len()];
    let mut voted = Vec::new();
    let mut lists = Vec::new();
    let mut ranked = Vec::new();
    for (i, seeker) in seekers.iter().enumerate() {
        let expected = i * targets.bags.len() / seekers.len();
        lists.clear();
        lists.extend(seeker.distinct().filter_map(|own| Some((targets.holders(own)?, own))));
        if lists.len() > VOTING_FEATURES {
            // Scrambling the ties spreads the voters over the whole text.
            let rank = |(holders, feature): &(&[u32], u64)| {
                (holders.len(), feature.wrapping_mul(SCRAMBLE))
            };
            lists.select_nth_unstable_by_key(VOTING_FEATURES, rank);
            lists.truncate(VOTING_FEATURES);
        }
        for &(mut holders, feature) in &lists {
            if holders.len() > VOTES_PER_FEATURE {
                let centre = holders.partition_point(|&j| (j as usize) < expected);
                let first = centre
                    .saturating_sub(VOTES_PER_FEATURE / 2)
                    .min(holders.len() - VOTES_PER_FEATURE);
                holders = &holders[first..first + VOTES_PER_FEATURE];
            }
            for j in holders.iter().map(|&j| j as usize) {
                if votes[j] == 0 {
                    voted.push(j);
                }
                votes[j] += weight_of(feature);
            }
        }
        let enough = voted.iter().map(|&j| votes[j] / FAR_BEHIND).max().unwrap_or(0);
        for j in voted.drain(..) {
            let count = std::mem::take(&mut votes[j]);
            if count >= enough {
                ranked.push((Reverse(count), j.abs_diff(expected), j));
            }
        }
        if ranked.len() > CANDIDATES_PER_BAG {
            ranked.select_nth_unstable(CANDIDATES_PER_BAG);
        }
        pairs.extend(ranked.drain(..).take(CANDIDATES_PER_BAG).map(|(.., j)| (i, j)));
    }
    pairs
}
