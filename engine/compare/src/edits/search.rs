//! The raw difference between two stretches of tokens.

use onediff_model::{Pair, Side};
use onediff_text::{Algorithm, diff, heaviest_chain};
use rustc_hash::FxHashMap;

use crate::draft::{Hunk, ends, starts, stretch};
use crate::tokens::{Corpus, Edge, Key, Token, Tokens};

/// A run of this many tokens that each side has once is no coincidence.
const PHRASE: usize = 4;
/// Such a run must weigh this much, which "of the , and" does not.
const PHRASE_WEIGHT: u64 = 8;
/// Below this many tokens a minimal difference is trusted as it is.
const SHORT: usize = 48;
/// So it is if it keeps this much of the shorter side, in per cent.
const MOSTLY_KEPT: usize = 90;

/// The hunks, and whether the work budget ran out.
pub(super) fn hunks(
    corpus: &Corpus,
    tokens: &Pair<Tokens>,
    ignores_case: bool,
) -> (Vec<Hunk>, bool) {
    let (hunks, exhausted) = minimal(corpus, tokens, ignores_case);
    let shorter = tokens.old.len().min(tokens.new.len());
    let kept = tokens.old.len() - hunks.iter().map(|hunk| hunk.tokens.old.len()).sum::<usize>();
    if shorter < SHORT || !exhausted && 100 * kept >= MOSTLY_KEPT * shorter {
        return (hunks, exhausted);
    }

    // Where much differs, the minimal difference gives up a shared phrase for a scatter of "the"
    // and "of".
    let anchors = anchors(corpus, tokens, ignores_case);
    if anchors.is_empty() {
        return (hunks, exhausted);
    }
    let mut hunks = Vec::new();
    let mut exhausted = false;
    let mut from = starts(tokens);
    for to in anchors.into_iter().chain([ends(tokens)]) {
        if from != to {
            let (between, ran_out) = minimal(corpus, &stretch(from, to), ignores_case);
            hunks.extend(between);
            exhausted |= ran_out;
        }
        from = to.map(|anchor| anchor + 1);
    }
    (hunks, exhausted)
}

fn keys(corpus: &Corpus, tokens: &Pair<Tokens>, ignores_case: bool) -> Pair<Vec<u32>> {
    let number = |&key: &Key| if ignores_case { corpus.vocabulary.caseless(key).0 } else { key.0 };
    Pair::from_fn(|side| corpus.keys(side, &tokens[side]).iter().map(number).collect())
}

fn minimal(corpus: &Corpus, tokens: &Pair<Tokens>, ignores_case: bool) -> (Vec<Hunk>, bool) {
    let keys = keys(corpus, tokens, ignores_case);
    let difference = diff(&keys.old, &keys.new, Algorithm::Myers);
    let Pair { old, new } = starts(tokens);
    let hunks = difference.hunks.iter().map(|hunk| {
        let removed = (old + hunk.old.start).to(old + hunk.old.end);
        let added = (new + hunk.new.start).to(new + hunk.new.end);
        Hunk::new(Pair::new(removed, added))
    });
    (level_numbers(corpus, &hunks.collect::<Vec<_>>()), difference.exhausted)
}

/// "Sections 2, 3 and 4" becomes "3, 4 and 5" most cheaply by keeping the 3 and the 4, but each
/// number has changed.
fn level_numbers(corpus: &Corpus, mut hunks: &[Hunk]) -> Vec<Hunk> {
    let mut levelled = Vec::with_capacity(hunks.len());
    while let Some(first) = hunks.first() {
        // The fewest hunks after which both sides are in step again.
        let runs = hunks.iter().map(|last| stretch(first.starts(), last.ends()));
        let mut runs = runs.take_while(|run| run.old.len() <= SHORT).enumerate();
        if let Some((last @ 1.., run)) = runs.find(|(_, run)| run.old.len() == run.new.len())
            && let Some(numbers) = differing_numbers(corpus, &run)
        {
            levelled.extend(numbers);
            hunks = &hunks[last + 1..];
        } else {
            levelled.push(first.clone());
            hunks = &hunks[1..];
        }
    }
    levelled
}

/// The places where two equally long stretches of one sentence differ, if each has a figure or a
/// single letter at all of them.
fn differing_numbers(corpus: &Corpus, run: &Pair<Tokens>) -> Option<Vec<Hunk>> {
    if run.old.clone().skip(1).any(|token| corpus.versions.old.edge(token) >= Edge::Sentence) {
        return None;
    }
    let Pair { old, new } = Pair::from_fn(|side| corpus.keys(side, &run[side]));
    let differing: Vec<usize> = (0..old.len()).filter(|&step| old[step] != new[step]).collect();
    let mut keys = differing.iter().flat_map(|&step| [old[step], new[step]]);
    if !keys.all(|key| is_counter(corpus.vocabulary.text(key))) {
        return None;
    }
    let hunks = differing.chunk_by(|a, b| a + 1 == *b).map(|steps| {
        Hunk::new(starts(run).map(|start| (start + steps[0]).to(start + steps[0] + steps.len())))
    });
    Some(hunks.collect())
}

fn is_counter(text: &str) -> bool {
    text.starts_with(char::is_numeric) || matches!(text.as_bytes(), [b'a'..=b'z'])
}

/// The first tokens of the phrases that both sides have exactly once, as far as they are in one
/// order.
fn anchors(corpus: &Corpus, tokens: &Pair<Tokens>, ignores_case: bool) -> Vec<Pair<Token>> {
    let keys = keys(corpus, tokens, ignores_case);
    // For each phrase, how often each side has it, and where it was seen last.
    let mut seen: FxHashMap<&[u32], (Pair<u32>, usize)> = FxHashMap::default();
    for side in Side::BOTH {
        for (step, phrase) in keys[side].windows(PHRASE).enumerate() {
            let (counts, last) = seen.entry(phrase).or_default();
            counts[side] += 1;
            *last = step;
        }
    }
    let mut links = Vec::new();
    for (old, phrase) in keys.old.windows(PHRASE).enumerate() {
        let (counts, new) = seen[phrase];
        let weight: u64 =
            phrase.iter().map(|&key| u64::from(corpus.vocabulary.weight(Key(key)))).sum();
        if counts == Pair::new(1, 1) && weight >= PHRASE_WEIGHT {
            links.push((old, new, weight));
        }
    }
    let chosen = heaviest_chain(&links).into_iter().map(|link| links[link]);
    chosen.map(|(old, new, _)| Pair::new(tokens.old.start + old, tokens.new.start + new)).collect()
}
