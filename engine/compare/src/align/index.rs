//! Finds the alike stretches of two lists without trying all pairs.

use std::cmp::Reverse;

use onediff_model::Pair;
use rayon::prelude::*;

use super::likeness::{Bag, Likeness, weight_of};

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

/// The pairs of positions worth a closer look, sorted, each with its likeness.
pub(crate) fn candidates(bags: Pair<&[&Bag]>) -> Vec<(usize, usize, Likeness)> {
    let mut pairs: Vec<(usize, usize)> = if bags.old.len() * bags.new.len() <= FEW_PAIRS {
        (0..bags.old.len()).flat_map(|i| (0..bags.new.len()).map(move |j| (i, j))).collect()
    } else {
        let (old, new) = rayon::join(|| Index::new(bags.old), || Index::new(bags.new));
        let (forward, backward) = rayon::join(|| vote(&old, &new), || vote(&new, &old));
        forward.into_iter().chain(backward.into_iter().map(|(j, i)| (i, j))).collect()
    };
    pairs.sort_unstable();
    pairs.dedup();
    let measured = pairs
        .into_par_iter()
        .with_min_len(256)
        .map(|(i, j)| (i, j, bags.old[i].likeness(bags.new[j])));
    measured.filter(|(_, _, likeness)| likeness.shared > 0).collect()
}

/// Which bags have each feature.
struct Index {
    /// Sorted, each with where its holders end.
    features: Vec<(u64, u32)>,
    holders: Vec<u32>,
    /// For each bag, how many features those before it have; then how many all have.
    starts: Vec<usize>,
}

impl Index {
    fn new(bags: &[&Bag]) -> Index {
        let mut postings: Vec<(u64, u32)> = Vec::new();
        let mut starts = vec![0];
        for (bag, position) in bags.iter().zip(0..) {
            postings.extend(bag.distinct().map(|feature| (feature, position)));
            starts.push(postings.len());
        }
        // Each bag is a sorted run already, which a stable sort makes use of.
        postings.sort_by_key(|posting| posting.0);
        let mut end = 0;
        let feature = |list: &[(u64, u32)]| {
            end += list.len() as u32;
            (list[0].0, end)
        };
        let features = postings.chunk_by(|a, b| a.0 == b.0).map(feature).collect();
        Index { features, holders: postings.iter().map(|posting| posting.1).collect(), starts }
    }

    fn bags(&self) -> usize {
        self.starts.len() - 1
    }

    fn holders(&self, feature: usize) -> &[u32] {
        let start = feature.checked_sub(1).map_or(0, |before| self.features[before].1);
        &self.holders[start as usize..self.features[feature].1 as usize]
    }
}

/// For each of `seekers`, the few of `targets` that share most of its rare features.
fn vote(seekers: &Index, targets: &Index) -> Vec<(usize, usize)> {
    // Each seeker's stretch of `shared` gets the features that some target has too, by their place
    // among the targets'.
    let mut shared = vec![0u32; seekers.holders.len()];
    let mut ends = seekers.starts.clone();
    let mut theirs = 0;
    for (own, &(feature, _)) in seekers.features.iter().enumerate() {
        theirs += targets.features[theirs..].iter().take_while(|other| other.0 < feature).count();
        if targets.features.get(theirs).is_some_and(|other| other.0 == feature) {
            for &i in seekers.holders(own) {
                shared[ends[i as usize]] = theirs as u32;
                ends[i as usize] += 1;
            }
        }
    }
    let mut pairs = Vec::new();
    // These are emptied for each seeker.
    let mut votes = vec![0u32; targets.bags()];
    let mut voted = Vec::new();
    let mut lists = Vec::new();
    let mut ranked = Vec::new();
    for i in 0..seekers.bags() {
        let expected = i * targets.bags() / seekers.bags();
        let list = |&at: &u32| (targets.holders(at as usize), targets.features[at as usize].0);
        lists.clear();
        lists.extend(shared[seekers.starts[i]..ends[i]].iter().map(list));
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
