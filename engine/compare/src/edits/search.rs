//! The raw difference between two stretches of tokens.

use onediff_text::{Algorithm, diff, heaviest_chain};
use rustc_hash::FxHashMap;

use super::Hunk;
use crate::tokens::{Corpus, Tokens};
use crate::{Pair, Side};

/// A run of this many tokens that each side has once is no coincidence.
const PHRASE: usize = 4;
/// Below this length a minimal difference is trusted as it is.
const SHORT: usize = 48;

/// The hunks, and whether the work budget ran out.
pub(super) fn hunks(corpus: &Corpus, tokens: &Pair<Tokens>) -> (Vec<Hunk>, bool) {
    let (hunks, exhausted) = minimal(corpus, tokens);
    let shorter = tokens.old.len().min(tokens.new.len());
    let kept = tokens.old.len() - hunks.iter().map(|hunk| hunk.tokens.old.len()).sum::<usize>();
    if shorter < SHORT || !exhausted && 10 * kept >= 9 * shorter {
        return (hunks, exhausted);
    }
    // Where much differs, the minimal difference gives up a shared phrase for a scatter of "the" and "of".
    let (mut hunks, mut exhausted) = (Vec::new(), false);
    let mut from = tokens.as_ref().map(|tokens| tokens.start);
    for to in anchors(corpus, tokens).into_iter().chain([tokens.as_ref().map(|tokens| tokens.end)]) {
        if from != to {
            let (found, ran_out) = minimal(corpus, &Pair::from_fn(|side| from[side]..to[side]));
            hunks.extend(found);
            exhausted |= ran_out;
        }
        from = to.map(|at| at + 1);
    }
    (hunks, exhausted)
}

fn minimal(corpus: &Corpus, tokens: &Pair<Tokens>) -> (Vec<Hunk>, bool) {
    let found =
        diff(corpus.keys(Side::Old, &tokens.old), corpus.keys(Side::New, &tokens.new), Algorithm::Myers);
    let shift = |range: Tokens, by: usize| range.start + by..range.end + by;
    let place = |hunk: onediff_text::Hunk| {
        Pair::new(shift(hunk.old, tokens.old.start), shift(hunk.new, tokens.new.start))
    };
    (found.hunks.into_iter().map(place).map(Hunk::new).collect(), found.exhausted)
}

/// The first tokens of the phrases that both sides have exactly once, as far as they are in one order.
fn anchors(corpus: &Corpus, tokens: &Pair<Tokens>) -> Vec<Pair<usize>> {
    let phrases = |side: Side| corpus.keys(side, &tokens[side]).windows(PHRASE).zip(tokens[side].clone());
    let mut seen: FxHashMap<&[u32], (Pair<u32>, usize)> = FxHashMap::default();
    for side in Side::BOTH {
        for (phrase, at) in phrases(side) {
            let (counts, last) = seen.entry(phrase).or_default();
            (counts[side], *last) = (counts[side] + 1, at);
        }
    }
    let link = |(phrase, old): (&[u32], usize)| {
        let (counts, new) = seen[phrase];
        let weight = corpus.weight(Side::Old, &(old..old + PHRASE)) as u64;
        (counts == Pair::new(1, 1) && weight >= 2 * PHRASE as u64).then_some((old, new, weight))
    };
    let links: Vec<_> = phrases(Side::Old).filter_map(link).collect();
    heaviest_chain(&links).into_iter().map(|link| Pair::new(links[link].0, links[link].1)).collect()
}
