//! Reads clause numbers by their series, since a recogniser does badly on three lone characters.
//!
//! After `4.3`, both `44` and `.4.4:` are `4.4`. So is `gi 4`, if its ink is that of `4.4`.

use std::cell::OnceCell;
use std::ops::Range;

use onediff_pages::{Located, Scan, ScannedWord};

use super::likeness::figures;
use super::overlay;
use super::series::Series;
use crate::page::Evidence;
use crate::recogniser::CERTAIN;

/// A gap of more than this many ems is a tab. A space is half as wide.
pub(super) const LABEL_GAP: f32 = 0.6;
/// A label begins within so many ems before its text.
const HANGING: f32 = 3.6;
/// The baseline of a misread label may be so many ems off.
const LEVEL: f32 = 0.7;
/// What a recogniser makes of a point, or of a speck beside a number.
const SIGNS: &str = ".,:;'‘’·-";
/// From this confidence a word shows what its letters look like.
const SURE_SAMPLE: f32 = 90.0;

/// The words that hang before a line.
struct Slot {
    words: Range<usize>,
    /// Their text, with all the room up to that line.
    whole: ScannedWord,
}

/// What opens a line before the word with this index, if a tab parts it from a sentence in the same
/// cell.
fn slot_before(scan: &Scan, index: usize) -> Option<Slot> {
    let next = &scan.words[index];
    let is_level = |word: &&ScannedWord| (word.baseline - next.baseline).abs() < LEVEL * next.size;
    let first = index - scan.words[..index].iter().rev().take_while(is_level).count();
    let words = &scan.words[first..index];
    let left = words.iter().map(|word| word.left).reduce(f32::min)?;
    let right = words.iter().map(|word| word.right).reduce(f32::max)?;
    let is_in_cell = || {
        scan.rules.iter().any(|&[x, top, _, bottom]| {
            (right..next.left).contains(&x) && (top..bottom).contains(&next.baseline)
        })
    };
    let hangs = next.left - right > LABEL_GAP * next.size
        && next.left - left < HANGING * next.size
        && !next.text.starts_with(char::is_numeric)
        && !is_in_cell();
    hangs.then(|| {
        let text = words.iter().map(|word| &*word.text).collect();
        let right = next.left - LABEL_GAP * next.size;
        Slot { words: first..index, whole: ScannedWord { text, left, right, ..*next } }
    })
}

/// Rewrites each hanging word that has the digits or the ink of the next clause's number.
pub(crate) fn restore_labels(scans: &mut [Scan], evidence: &mut [Evidence]) {
    let typecase = OnceCell::new();
    let sure = sure_words(evidence);
    let found = misread(scans, |scan, whole, expected| {
        let sample = || overlay::typecase(&sure.iter().collect::<Vec<_>>(), scans, evidence);
        overlay::label_shown(typecase.get_or_init(sample), whole, expected, &evidence[scan])
    });
    for (scan, Slot { words, whole }) in found {
        evidence[scan].confidences[words.start] = CERTAIN;
        let words = &mut scans[scan].words[words];
        let right = words.iter().map(|word| word.right).fold(whole.left, f32::max);
        words.iter_mut().for_each(|word| word.text.clear());
        words[0] = ScannedWord { right, ..whole };
    }
}

fn sure_words(evidence: &[Evidence]) -> Vec<Located> {
    let mut sure = Vec::new();
    for (scan, Evidence { confidences, .. }) in evidence.iter().enumerate() {
        let words = (0..confidences.len()).filter(|&word| confidences[word] >= SURE_SAMPLE);
        sure.extend(words.map(|word| Located { span: 0..0, scan, word }));
    }
    sure
}

/// Each slot that was misread, with its scan and its true text. `by_ink` says which of some labels
/// a slot shows.
fn misread(
    scans: &[Scan],
    by_ink: impl Fn(usize, &ScannedWord, &[String]) -> Option<String>,
) -> Vec<(usize, Slot)> {
    let mut found = Vec::new();
    let mut series = Series::default();
    for (index, scan) in scans.iter().enumerate() {
        for mut slot in (0..scan.words.len()).filter_map(|word| slot_before(scan, word)) {
            let seen = &slot.whole.text;
            let expected = if series.goes_on_with(seen) { Vec::new() } else { series.expected() };
            let is_figure = seen.chars().all(|c| c.is_ascii_digit() || SIGNS.contains(c));
            let label = match expected.iter().find(|label| figures(label) == figures(seen)) {
                Some(label) if is_figure => Some(label.clone()),
                _ if expected.is_empty() => None,
                _ => by_ink(index, &slot.whole, &expected),
            };
            series.add(label.as_ref().unwrap_or(seen));
            if let Some(label) = label {
                slot.whole.text = label;
                found.push((index, slot));
            }
        }
    }
    found
}

#[test]
fn a_clause_number_takes_the_form_of_its_series_and_other_digits_only_from_its_ink() {
    let read = ["1.", "1.1", "1.2", "13", ".1.4", "1,5:", "2.", "21", "gi", "2.8", "40", "3.1"];
    let word = |text: &str, left: f32, line: usize| ScannedWord {
        text: text.to_owned(),
        left,
        right: left + 15.0,
        baseline: 20.0 * line as f32,
        size: 10.0,
        is_struck: false,
    };
    let lines = read.iter().enumerate();
    let words = lines.flat_map(|(line, label)| [word(label, 0.0, line), word("The", 30.0, line)]);
    let scan = Scan {
        page: 0,
        to_page: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        height: 800.0,
        words: words.collect(),
        rules: Vec::new(),
        marks: Vec::new(),
        is_among_typed_text: false,
    };
    let found = misread(&[scan], |_, whole, expected| {
        expected.iter().find(|&label| whole.text == "gi" && label == "2.2").cloned()
    });
    let labels: Vec<&str> = found.iter().map(|(_, slot)| &*slot.whole.text).collect();
    assert_eq!(labels, ["1.3", "1.4", "1.5", "2.1", "2.2"]);
}
