//! Tells where cutting a stream into parts would leave the same words in two different ones.

use std::ops::Range;

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use crate::tokens::{Corpus, Key, Tokens};

/// From this share, in per cent, the words that a part lacks are those that another has too many.
/// An added row shares less with the others: its number and its unit.
const STRAYED: usize = 80;
/// Of two parts that stand for each other, one must lack so many words of letters. A new number or
/// unit is often another row's.
const FEWEST_STRAYS: usize = 2;
/// The other part is sought through so many of the rarest words.
const WORDS_TRIED: usize = 3;

/// The words and figures that each side has more often than the other, with how much more.
pub(super) struct Tally(Pair<FxHashMap<Key, usize>>);

impl Tally {
    pub fn new(corpus: &Corpus, tokens: &Pair<Tokens>) -> Tally {
        let mut counts: FxHashMap<Key, Pair<usize>> = FxHashMap::default();
        for side in Side::BOTH.into_iter().filter(|_| !corpus.are_equal(tokens)) {
            for &key in corpus.keys(side, &tokens[side]) {
                counts.entry(key).or_default()[side] += 1;
            }
        }
        counts.retain(|&key, _| corpus.vocabulary.text(key).contains(char::is_alphanumeric));
        Tally(Pair::from_fn(|side| {
            let more = counts.iter().filter(|(_, own)| own[side] > own[side.other()]);
            more.map(|(&key, own)| (key, own[side] - own[side.other()])).collect()
        }))
    }

    pub fn len(&self, side: Side) -> usize {
        self.0[side].values().sum()
    }

    pub fn is_empty(&self) -> bool {
        Side::all(|side| self.0[side].is_empty())
    }

    /// Whether words gave way to others. Where a border was misread, they only come or go.
    pub fn is_replacement(&self) -> bool {
        Side::all(|side| !self.0[side].is_empty())
    }

    /// Whether its words on `side` are those that `other` has on the other side.
    fn has_strayed(&self, corpus: &Corpus, side: Side, other: &Tally, is_alone: bool) -> bool {
        let (mut found, mut lettered) = (0, 0);
        for (&key, &count) in &self.0[side] {
            let elsewhere = other.0[side.other()].get(&key).map_or(0, |&own| own.min(count));
            found += elsewhere;
            if corpus.vocabulary.text(key).starts_with(char::is_alphabetic) {
                lettered += elsewhere;
            }
        }
        100 * found >= STRAYED * self.len(side) && (is_alone || lettered >= FEWEST_STRAYS)
    }
}

/// The positions from each part that has strays to the part that has their copies. Two parts that
/// `may_swap` their words are left as they are.
pub(super) fn reaches(
    corpus: &Corpus,
    parts: &[Pair<Tokens>],
    may_swap: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let tallies: Vec<Tally> = parts.iter().map(|part| Tally::new(corpus, part)).collect();
    let mut found = Vec::new();
    for side in Side::BOTH {
        let mut holders: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (at, tally) in tallies.iter().enumerate() {
            tally.0[side.other()].keys().for_each(|&key| holders.entry(key).or_default().push(at));
        }
        for (at, tally) in tallies.iter().enumerate() {
            let mut lists: Vec<_> =
                tally.0[side].keys().filter_map(|key| holders.get(key)).collect();
            lists.sort_by_key(|list| (list.len(), list[0]));
            let nearest = lists.into_iter().take(WORDS_TRIED).flat_map(|list| {
                let next = list.partition_point(|&own| own < at);
                list[next.saturating_sub(1)..list.len().min(next + 1)].iter().copied()
            });
            let is_alone = parts[at][side.other()].is_empty();
            let copies = nearest.filter(|&other| {
                tally.has_strayed(corpus, side, &tallies[other], is_alone)
                    && !(may_swap(at) && may_swap(other))
            });
            let other = copies.min_by_key(|other| other.abs_diff(at));
            found.extend(other.map(|other| at.min(other)..at.max(other) + 1));
        }
    }
    found
}
