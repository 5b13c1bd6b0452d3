//! Pairs the words of a scan with the other version's, and picks those that nearly match.

use std::ops::Range;

use onediff_compare::{Comparison, Passage};
use onediff_model::{Document, Side, Span};
use onediff_text::{Algorithm, Interner, diff};

use super::likeness::{LABEL_LENGTH, distance, is_label, plain};

/// The most pairs of words that are weighed in one stretch of differences.
const MOST_PAIRS: usize = 40_000;
/// What it costs to leave a word unpaired; a pair at the greatest distance costs more than two of
/// these.
const UNPAIRED: f32 = 0.42;
/// The most that a label and a short word cost, which is less than leaving both unpaired.
const MISREAD_LABEL: f32 = 0.8;
/// Words that were run together or broken are paired only below this distance.
const REGROUPED_DISTANCE: f32 = 0.3;
/// They cost so much, and so many times their distance. Otherwise a short word that was added would
/// be swallowed by its long neighbour.
const REGROUPED: f32 = 0.05;
const REGROUPED_WEIGHT: f32 = 3.0;
/// More than leaving any group unpaired costs.
const FORBIDDEN: f32 = 9.0;
/// How many words, on the scan and in the other version, may stand for each other.
const GROUPS: [(usize, usize); 7] = [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (3, 1), (1, 3)];

/// Words of the scan that may be a misreading.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    /// Positions in the list of the scan's words.
    pub words: Range<usize>,
    /// What the other version has in their place; empty if it has nothing.
    pub expected: String,
}

/// `words` are the spans of the words on `side`, in order.
pub(super) fn find(comparison: &Comparison, side: Side, words: &[Span]) -> Vec<Suspect> {
    let script = comparison.script();
    let here = comparison.document(side);
    let there = comparison.document(side.other());
    let passages = script.passages().chain(script.moves.iter().map(|moved| &moved.passage));
    let mut suspects = Vec::new();
    for Passage { spans, .. } in passages.filter(|passage| !passage.edits.is_empty()) {
        let first = words.partition_point(|word| word.end <= spans[side].start);
        let own =
            &words[first..words.partition_point(|word| word.start < spans[side].end).max(first)];
        let seen: Vec<String> = own.iter().map(|word| plain(&here.text()[word.clone()])).collect();
        let printed = printed_words(there, spans[side.other()].clone());
        let expected: Vec<String> = printed.iter().map(|word| plain(word)).collect();
        let mut interner = Interner::default();
        let [a, b] = [&seen, &expected]
            .map(|words| words.iter().map(|word| interner.intern(word)).collect::<Vec<u32>>());
        for hunk in diff(&a, &b, Algorithm::Myers).hunks {
            for (ours, theirs) in pair(&seen[hunk.old.clone()], &expected[hunk.new.clone()]) {
                let start = first + hunk.old.start;
                suspects.push(Suspect {
                    words: start + ours.start..start + ours.end,
                    expected: printed[hunk.new.clone()][theirs].join(" "),
                });
            }
        }
    }
    // Moved words are met twice, and where they came from says more than where they stand.
    suspects.reverse();
    suspects.sort_by_key(|suspect| (suspect.words.start, suspect.expected.is_empty()));
    suspects.dedup_by(|next, last| next.words.start < last.words.end);
    suspects
}

/// The words that `span` touches, as a page would show them.
fn printed_words(document: &Document, span: Span) -> Vec<String> {
    let text = document.text();
    if span.is_empty() {
        return Vec::new();
    }
    let start = text[..span.start].trim_end_matches(|c: char| !c.is_whitespace()).len();
    let end = if text[..span.end].ends_with(char::is_whitespace) {
        span.end
    } else {
        text.len() - text[span.end..].trim_start_matches(|c: char| !c.is_whitespace()).len()
    };
    let mut printed = String::new();
    for (run, style) in document.runs_in(start..end) {
        if document.style(style).capitals {
            printed += &text[run].to_uppercase();
        } else {
            printed += &text[run];
        }
    }
    // Lines to write on and leaders were cleaned off the scan.
    let printed = printed
        .replace(['\u{AD}', '\u{FFFC}'], "")
        .replace("__", "  ")
        .replace(" _", "  ")
        .replace("....", "    ");
    printed.split_whitespace().map(str::to_owned).collect()
}

/// The cheapest pairing of two stretches that differ, without the groups that are equal or have no
/// word of the scan.
fn pair(seen: &[String], expected: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let rows = seen.len() + 1;
    let columns = expected.len() + 1;
    if rows * columns > MOST_PAIRS {
        return Vec::new();
    }
    // For each two beginnings: the least cost, and the size of the last group.
    let mut best = vec![(f32::MAX, (0, 0)); rows * columns];
    best[0].0 = 0.0;
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        for (ours, theirs) in
            GROUPS.into_iter().filter(|&(ours, theirs)| ours <= row && theirs <= column)
        {
            let cost = cost(&seen[row - ours..row], &expected[column - theirs..column]);
            let total = best[(row - ours) * columns + column - theirs].0 + cost;
            if total < best[row * columns + column].0 {
                best[row * columns + column] = (total, (ours, theirs));
            }
        }
    }
    let mut groups = Vec::new();
    let mut row = seen.len();
    let mut column = expected.len();
    while row + column > 0 {
        let (_, (ours, theirs)) = best[row * columns + column];
        let own = row - ours..row;
        let other = column - theirs..column;
        row = own.start;
        column = other.start;
        let is_equal =
            ours >= theirs && seen[own.clone()].concat() == expected[other.clone()].concat();
        if ours > 0 && !is_equal {
            groups.push((own, other));
        }
    }
    groups
}

/// What it costs to take the words `seen` for those `expected`.
fn cost(seen: &[String], expected: &[String]) -> f32 {
    match (seen, expected) {
        ([], _) | (_, []) => UNPAIRED,
        // A short label can be misread in every character.
        ([seen], [label]) if is_label(label) && seen.chars().count() <= LABEL_LENGTH => {
            distance(seen, label).min(MISREAD_LABEL)
        }
        ([seen], [expected]) => distance(seen, expected),
        _ => {
            let apart = distance(&seen.concat(), &expected.concat());
            if apart < REGROUPED_DISTANCE {
                REGROUPED + REGROUPED_WEIGHT * apart
            } else {
                FORBIDDEN
            }
        }
    }
}

#[test]
fn words_that_were_run_together_are_suspect_and_one_that_was_broken_is_not() {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(pair(&words("peryear"), &words("per year")), [(0..1, 0..2)]);
    assert_eq!(pair(&words("migratio n"), &words("migration")), []);
}
