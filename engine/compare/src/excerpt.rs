//! Finds the place in an agreement where a short text, such as a clause from an e-mail, belongs.

use std::iter::successors;

use onediff_model::{NodeId, Side, Span};
use rustc_hash::FxHashSet;

use crate::explain::Outline;
use crate::tokens::{Corpus, Key};
use crate::tree::body_blocks;

/// So many tokens in a row are seldom the same by chance.
const RUN: usize = 3;
/// An excerpt has at most this many tokens, which is some three pages.
const LONGEST: usize = 2000;
/// The agreement is at least so many times as long as the excerpt.
const SHORTER: usize = 3;
/// An agreement of fewer tokens is read whole at a glance.
const SHORTEST_AGREEMENT: usize = 150;
/// A run that the excerpt has counts so many times more for a place than one that it lacks counts
/// against it.
const FOUND_WEIGHT: isize = 4;
/// The share of the excerpt's runs, in per cent, that its place must have. The rest may be edits,
/// a greeting and a signature.
const FOUND_SHARE: usize = 30;
/// The same for the words of a heading just before that place.
const HEADING_SHARE: usize = 70;

/// Where an excerpt belongs.
#[derive(Clone)]
pub(crate) struct Excerpt {
    /// The version that is the whole agreement.
    pub side: Side,
    pub span: Span,
    /// What reports call that place.
    pub name: String,
}

/// `short` is the version that may be an excerpt.
pub(crate) fn find(corpus: &Corpus, short: Side) -> Option<Excerpt> {
    let side = short.other();
    let (version, document) = (&corpus.versions[side], corpus.document(side));
    let keys = corpus.keys(short, &corpus.versions[short].all());
    let length = version.tokens_of(NodeId::BODY).len();
    if keys.len() > LONGEST || length < SHORTEST_AGREEMENT.max(SHORTER * keys.len()) {
        return None;
    }
    let runs: FxHashSet<&[Key]> = keys.windows(RUN).collect();
    let blocks = body_blocks(document);
    let keys_of = |index: usize| version.keys(&version.tokens_of(blocks[index]));
    let scores = (0..blocks.len()).map(|index| {
        let each = keys_of(index)
            .windows(RUN)
            .map(|run| if runs.contains(run) { FOUND_WEIGHT } else { -1 });
        each.sum()
    });
    let mut place = best_stretch(scores)?;
    let own = place.clone().flat_map(|index| keys_of(index).windows(RUN));
    let found: FxHashSet<&[Key]> = own.filter(|run| runs.contains(run)).collect();
    if 100 * found.len() < FOUND_SHARE * runs.len() {
        return None;
    }
    if let Some(before) = (0..place.start).rfind(|&index| !keys_of(index).is_empty()) {
        let known = keys_of(before).iter().filter(|key| keys.contains(key)).count();
        if keys_of(before).len() < 2 * RUN && 100 * known >= HEADING_SHARE * keys_of(before).len() {
            place.start = before;
        }
    }
    // A heading that was pasted takes in all its parts, of which the first may have been dropped.
    let own_blocks = corpus.document(short).blocks().iter();
    let pasted: FxHashSet<&[Key]> = own_blocks
        .map(|&block| corpus.keys(short, &corpus.versions[short].tokens_of(block)))
        .collect();
    let outline = Outline::new(version);
    let above =
        successors(outline.clause_at(document.node(blocks[place.start]).span.start), |clause| {
            outline.parent(clause)
        });
    for index in above.filter_map(|clause| blocks.binary_search(&clause.block).ok()) {
        if !keys_of(index).is_empty() && pasted.contains(keys_of(index)) {
            place.start = place.start.min(index);
        }
    }
    // What opens as the agreement does is that agreement cut short, and the cut is a change.
    (0..place.start).find(|&index| !keys_of(index).is_empty())?;

    let span = document.node(blocks[place.start]).span.start
        ..document.node(blocks[place.end - 1]).span.end;
    let span = outline.whole_clauses(span);
    let name = match [span.start, span.end - 1].map(|at| outline.clause_at(at)?.cited_as()) {
        [Some(first), Some(last)] if first != last => {
            format!("the place of the excerpt, clauses {first} to {last}")
        }
        [Some(number), _] => format!("the place of the excerpt, at clause {number}"),
        [None, _] => "the place of the excerpt".to_owned(),
    };
    Some(Excerpt { side, span, name })
}

/// The positions in a row with the greatest sum, if that is above zero.
fn best_stretch(scores: impl Iterator<Item = isize>) -> Option<Span> {
    let mut best = None;
    let (mut best_sum, mut sum, mut start) = (0, 0, 0);
    for (index, score) in scores.enumerate() {
        if sum <= 0 {
            (sum, start) = (0, index);
        }
        sum += score;
        if sum > best_sum {
            best_sum = sum;
            best = Some(start..index + 1);
        }
    }
    best
}
