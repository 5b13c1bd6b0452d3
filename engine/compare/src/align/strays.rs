//! Tells whether cutting a stream into parts would leave the same words in two different ones.

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use crate::tokens::{Corpus, Key, Tokens};

/// From this share, in per cent, the words that a part lacks are those that another has too many.
/// An added row shares less with the others: its number and its unit.
const STRAYED: usize = 80;
/// Of two parts that stand for each other, one must lack so many words of letters. A new number or
/// unit is often another row's.
const FEWEST_STRAYS: usize = 2;

/// The words and figures that each side has more often than the other, with how much more.
#[derive(Default)]
pub(super) struct Tally(Pair<FxHashMap<Key, usize>>);

impl Tally {
    pub fn new(corpus: &Corpus, tokens: &Pair<Tokens>) -> Tally {
        let mut counts: FxHashMap<Key, Pair<usize>> = FxHashMap::default();
        for side in Side::BOTH {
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
}

pub(super) fn has_strays(corpus: &Corpus, parts: &[Pair<Tokens>]) -> bool {
    let tallies: Vec<Tally> = parts.iter().map(|part| Tally::new(corpus, part)).collect();
    let mut all = Tally::default();
    for side in Side::BOTH {
        for (&key, count) in tallies.iter().flat_map(|tally| &tally.0[side]) {
            *all.0[side].entry(key).or_default() += count;
        }
    }
    parts.iter().zip(&tallies).any(|(part, tally)| {
        Side::any(|side| {
            let (mut found, mut lettered) = (0, 0);
            for (&key, &count) in &tally.0[side] {
                let elsewhere = all.0[side.other()].get(&key).map_or(0, |&own| own.min(count));
                found += elsewhere;
                if corpus.vocabulary.text(key).starts_with(char::is_alphabetic) {
                    lettered += elsewhere;
                }
            }
            let is_alone = part[side.other()].is_empty();
            found > 0
                && 100 * found >= STRAYED * tally.len(side)
                && (is_alone || lettered >= FEWEST_STRAYS)
        })
    })
}
