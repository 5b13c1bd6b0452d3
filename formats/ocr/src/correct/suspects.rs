//! Pairs the words of a scan with the other version's, and picks those that nearly match.

use std::ops::Range;

use onediff_compare::{Comparison, Passage};
use onediff_model::{Document, Side, Span};
use onediff_text::{Algorithm, Interner, diff};

use super::likeness::{distance, is_label, plain};

/// The most pairs of words that are weighed in one stretch of differences.
const MOST_PAIRS: usize = 40_000;
/// What it costs to leave a word unpaired; a pair at the greatest distance costs more than two of these.
const UNPAIRED: f32 = 0.42;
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
    let (script, here, there) =
        (comparison.script(), comparison.document(side), comparison.document(side.other()));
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
    let run = |(run, style): (Span, _)| {
        if document.style(style).capitals { text[run].to_uppercase() } else { text[run].to_owned() }
    };
    let printed: String = document.runs_in(start..end).map(run).collect();
    // Lines to write on and leaders were cleaned off the scan.
    let printed = printed
        .replace(['\u{AD}', '\u{FFFC}'], "")
        .replace("__", "  ")
        .replace(" _", "  ")
        .replace("....", "    ");
    printed.split_whitespace().map(str::to_owned).collect()
}

/// The cheapest pairing of two stretches that differ, without the groups that are equal or have no word of the scan.
fn pair(seen: &[String], expected: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let (rows, columns) = (seen.len() + 1, expected.len() + 1);
    if rows * columns > MOST_PAIRS {
        return Vec::new();
    }
    let mut best = vec![(f32::MAX, (0, 0)); rows * columns];
    best[0].0 = 0.0;
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        for (ours, theirs) in
            GROUPS.into_iter().filter(|&(ours, theirs)| ours <= row && theirs <= column)
        {
            let apart = || {
                distance(
                    &seen[row - ours..row].concat(),
                    &expected[column - theirs..column].concat(),
                )
            };
            let cost = match ours + theirs {
                1 => UNPAIRED,
                // A short label can be misread in every character.
                2 if is_label(&expected[column - 1]) && seen[row - 1].chars().count() <= 5 => {
                    apart().min(0.8)
                }
                2 => apart(),
                // Otherwise a short word that was added would be swallowed by its long neighbour.
                _ => Some(apart())
                    .filter(|&apart| apart < 0.3)
                    .map_or(9.0, |apart| 0.05 + 3.0 * apart),
            };
            let total = best[(row - ours) * columns + column - theirs].0 + cost;
            if total < best[row * columns + column].0 {
                best[row * columns + column] = (total, (ours, theirs));
            }
        }
    }
    let (mut row, mut column, mut groups) = (seen.len(), expected.len(), Vec::new());
    while row + column > 0 {
        let (ours, theirs) = best[row * columns + column].1;
        let group = (row - ours..row, column - theirs..column);
        (row, column) = (group.0.start, group.1.start);
        let is_equal =
            ours >= theirs && seen[group.0.clone()].concat() == expected[group.1.clone()].concat();
        groups.extend((ours > 0 && !is_equal).then_some(group));
    }
    groups
}

#[test]
fn words_that_were_run_together_are_suspect_and_one_that_was_broken_is_not() {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(pair(&words("peryear"), &words("per year")), [(0..1, 0..2)]);
    assert_eq!(pair(&words("migratio n"), &words("migration")), []);
}
