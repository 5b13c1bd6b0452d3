//! The raw difference between two stretches of tokens.

use onediff_text::{Algorithm, diff, heaviest_chain};
use rustc_hash::FxHashMap;

use super::Hunk;
use crate::tokens::{Corpus, Edge, Tokens};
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
    let hunks: Vec<Hunk> = found.hunks.into_iter().map(place).map(Hunk::new).collect();
    (level_numbers(corpus, &hunks), found.exhausted)
}

/// "Sections 2, 3 and 4" becomes "3, 4 and 5" most cheaply by keeping the 3 and the 4, but each number has changed.
fn level_numbers(corpus: &Corpus, mut hunks: &[Hunk]) -> Vec<Hunk> {
    let mut levelled = Vec::with_capacity(hunks.len());
    while let Some(first) = hunks.first() {
        let (from, span) = (first.starts(), |last: &Hunk| {
            Pair::from_fn(|side| last.tokens[side].end - first.tokens[side].start)
        });
        let level =
            hunks.iter().map(span).take_while(|span| span.old <= SHORT).position(|span| span.old == span.new);
        let numbers = level
            .filter(|&last| last > 0)
            .and_then(|last| Some((last, differing_numbers(corpus, from, span(&hunks[last]).old)?)));
        let (last, found) = numbers.unwrap_or_else(|| (0, vec![first.clone()]));
        levelled.extend(found);
        hunks = &hunks[last + 1..];
    }
    levelled
}

/// The places where two stretches of one sentence differ, if each has a figure or a single letter at all of them.
fn differing_numbers(corpus: &Corpus, from: Pair<usize>, length: usize) -> Option<Vec<Hunk>> {
    let key = |side: Side, step: usize| corpus.versions[side].keys[from[side] + step];
    let is_number = |key: u32| {
        let text = corpus.vocabulary.text(key);
        text.starts_with(char::is_numeric) || matches!(text.as_bytes(), [b'a'..=b'z'])
    };
    let is_list = (1..length).all(|step| corpus.versions.old.edge(from.old + step) < Edge::Sentence);
    let differing: Vec<usize> =
        (0..length).filter(|&step| key(Side::Old, step) != key(Side::New, step)).collect();
    let are_numbers = differing.iter().all(|&step| Side::BOTH.iter().all(|&side| is_number(key(side, step))));
    let hunk = |run: &[usize]| Hunk::new(from.map(|from| from + run[0]..from + run[0] + run.len()));
    (is_list && are_numbers).then(|| differing.chunk_by(|a, b| a + 1 == *b).map(hunk).collect())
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
