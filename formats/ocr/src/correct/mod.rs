//! Corrects the words of a scan that a closer look shows to be the other version's.

mod imprint;
mod likeness;
mod look;
mod overlay;
mod suspects;
mod typecase;

use onediff_compare::Comparison;
use onediff_model::{Side, Span};
use onediff_pdf::{Scan, ScannedWord};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::likeness::{
    core, figures, ink, is_address, is_dusty, is_same_figure, is_weighty, look_alike, numeral,
    plain,
};
use self::suspects::Suspect;
use crate::page::{Evidence, strips};
use crate::{Error, Recogniser};

/// The font size in pixels at each further look, and whether the neighbouring words are shown too.
const LOOKS: [(f64, bool); 4] = [(56.0, true), (33.0, false), (44.0, false), (27.0, true)];
/// The confidence of a word that further looks left in doubt.
const DOUBTED: f32 = 0.0;

/// A word's span in the document, the position of its scan, and its position there.
pub(crate) type Located = (Span, usize, usize);

/// A suspect, and what the looks at it have shown.
struct Case {
    scan: usize,
    /// Positions in the scan, in reading order.
    words: Vec<usize>,
    seen: String,
    /// Whether the other version has `seen` nowhere.
    is_no_word: bool,
    /// Whether a real edit would look just like this, so that nothing is put down to dust or likeness.
    is_delicate: bool,
    expected: String,
    /// How many more looks must agree with the other version.
    needed: usize,
    /// How many looks gave the first reading again.
    upheld: usize,
    /// What the looks without the neighbouring words gave.
    readings: Vec<String>,
}

pub(crate) struct Corrector<'a> {
    pub scans: &'a mut [Scan],
    pub evidence: &'a mut [Evidence],
    pub recogniser: &'a dyn Recogniser,
    pub language: &'a str,
    /// The scan, the first word and the other version's text of each case so far.
    pub heard: &'a mut FxHashSet<(usize, usize, String)>,
}

impl Corrector<'_> {
    /// Corrects the words on `side`, and says how many misreadings there were.
    pub fn correct(
        &mut self,
        comparison: &Comparison,
        side: Side,
        located: &[Located],
    ) -> Result<usize, Error> {
        let spans: Vec<Span> = located.iter().map(|word| word.0.clone()).collect();
        let suspects = suspects::find(comparison, side, &spans);
        let agreed = agreed(located, &suspects);
        let mut cases = cases(comparison, side, located, suspects);
        cases.retain(|case| !case.expected.is_empty() || core(&case.seen).chars().count() <= 1);
        cases.retain(|case| self.heard.insert((case.scan, case.words[0], case.expected.clone())));
        for case in cases.iter_mut().filter(|case| self.is_evident(case)) {
            case.needed = 0;
        }
        for (size, has_context) in LOOKS {
            let mut open: Vec<&mut Case> =
                cases.iter_mut().filter(|case| case.needed > 0).collect();
            open.sort_by_key(|case| case.scan);
            open.par_chunks_mut(strips::BATCH)
                .try_for_each(|batch| self.look(batch, size, has_context))?;
        }
        // In many faces an l is a 1. Every look has then seen the same, and none has seen another figure.
        let is_settled = |case: &&mut Case| {
            case.upheld == LOOKS.len()
                && !case.is_delicate
                && is_same_figure(&case.seen, &plain(&case.expected))
        };
        cases.iter_mut().filter(is_settled).for_each(|case| case.needed = 0);
        let mut open: Vec<&mut Case> = cases
            .iter_mut()
            .filter(|case| case.needed > 0 && !is_address(&case.expected))
            .collect();
        if !open.is_empty() {
            let typecase = self.typecase(&agreed);
            open.sort_by_key(|case| case.scan);
            open.par_chunk_by_mut(|a, b| a.scan == b.scan)
                .for_each(|page| self.overlay(&typecase, page));
        }
        for case in &cases {
            // A figure that is in neither version is taken from the closer looks, if they agree, and stays in doubt.
            if let [first, second] = &case.readings[..]
                && case.needed > 0
                && case.upheld == 0
                && first == second
                && first.starts_with(char::is_numeric)
            {
                self.replace(case, first);
            }
            match case.needed {
                0 => self.replace(case, &case.expected),
                _ if case.upheld == LOOKS.len() && !look_alike(&case.seen, &case.expected) => {}
                _ => case
                    .words
                    .iter()
                    .for_each(|&word| self.evidence[case.scan].confidences[word] = DOUBTED),
            }
        }
        Ok(cases.iter().filter(|case| case.needed == 0).count())
    }

    fn confidence(&self, case: &Case) -> f32 {
        case.words
            .iter()
            .map(|&word| self.evidence[case.scan].confidences[word])
            .fold(100.0, f32::min)
    }

    /// Whether no look is needed: the ink is the same, a speck or a bullet was read, or a plain word became no word.
    fn is_evident(&self, case: &Case) -> bool {
        let (seen, expected) = (&case.seen, &plain(&case.expected));
        let is_speck = expected.is_empty()
            && seen.chars().all(|c| ".,'\"_|~-:;·°*".contains(c))
            && (self.confidence(case) < 85.0 || !seen.contains('-'));
        let is_bullet = seen.chars().count() <= 2
            && !seen.contains(char::is_numeric)
            && expected.chars().count() == 1
            && expected.contains(['•', '●', '◦', '○', '▪', '■']);
        let is_no_word = case.is_no_word && self.confidence(case) < 94.0;
        ink(seen) == ink(expected)
            || !case.is_delicate
                && (is_speck
                    || is_dusty(seen, expected, self.confidence(case) < 90.0)
                    || is_bullet
                    || is_no_word && look_alike(seen, expected) && !is_weighty(expected))
    }

    fn replace(&mut self, case: &Case, text: &str) {
        let (words, confidences) =
            (&mut self.scans[case.scan].words, &mut self.evidence[case.scan].confidences);
        let lines: Vec<&[usize]> =
            case.words.chunk_by(|&a, &b| words[a].baseline == words[b].baseline).collect();
        let mut expected = text.chars().peekable();
        for (index, line) in lines.iter().enumerate() {
            let seen: String =
                line.iter().map(|&word| std::mem::take(&mut words[word].text)).collect();
            let kept = if index + 1 == lines.len() {
                usize::MAX
            } else {
                seen.trim_end_matches('-').chars().count()
            };
            let mut text: String = expected.by_ref().take(kept).collect();
            if index + 1 < lines.len() && seen.ends_with('-') {
                text.push(expected.next_if_eq(&'-').unwrap_or('-'));
            }
            let (left, right) = line.iter().fold((f32::MAX, f32::MIN), |(left, right), &word| {
                (left.min(words[word].left), right.max(words[word].right))
            });
            words[line[0]] = ScannedWord { text, left, right, ..words[line[0]] };
            confidences[line[0]] = 100.0;
        }
    }
}

fn cases(
    comparison: &Comparison,
    side: Side,
    located: &[Located],
    suspects: Vec<Suspect>,
) -> Vec<Case> {
    let other = comparison.document(side.other()).text();
    let known: FxHashSet<String> =
        other.split_whitespace().map(|word| core(word).to_lowercase()).collect();
    // A full stop that came or went, where the next word changed its case, is a sentence that was joined or parted.
    let is_recased = |suspect: &&Suspect| {
        let seen = &comparison.document(side).text()[located[suspect.words.start].0.clone()];
        seen != suspect.expected && seen.to_lowercase() == suspect.expected.to_lowercase()
    };
    let recased: FxHashSet<usize> =
        suspects.iter().filter(is_recased).map(|suspect| suspect.words.start).collect();
    let case = |suspect: Suspect| {
        let (scan, own) = (located[suspect.words.start].1, &located[suspect.words.clone()]);
        let seen: String = own
            .iter()
            .map(|word| plain(&comparison.document(side).text()[word.0.clone()]))
            .collect();
        let is_no_word = !known.contains(&core(&seen).to_lowercase());
        // One well-formed figure for another is what a changed value looks like.
        let is_other_figure = figures(&seen) != figures(&suspect.expected)
            && !figures(&seen).is_empty()
            && !look_alike(&seen, &suspect.expected);
        // A recogniser miscounts the strokes of a numeral at one look or another.
        let is_other_numeral =
            numeral(&seen).zip(numeral(&suspect.expected)).is_some_and(|(own, other)| own != other);
        let moves_stop = seen.ends_with('.') != suspect.expected.ends_with('.')
            && recased.contains(&suspect.words.end);
        let is_forgeable = is_other_numeral || is_address(&suspect.expected);
        let words = own.iter().map(|word| word.2).collect();
        let case = Case {
            scan,
            words,
            seen,
            is_no_word,
            is_delicate: is_forgeable || moves_stop,
            expected: suspect.expected,
            needed: if is_forgeable { LOOKS.len() } else { 1 + usize::from(is_other_figure) },
            upheld: 0,
            readings: Vec::new(),
        };
        own.iter().all(|word| word.1 == scan).then_some(case)
    };
    suspects.into_iter().filter_map(case).collect()
}

/// The scan and the position of each word that is under no suspicion, in that order.
fn agreed(located: &[Located], suspects: &[Suspect]) -> Vec<(usize, usize)> {
    let mut is_agreed = vec![true; located.len()];
    suspects.iter().for_each(|suspect| is_agreed[suspect.words.clone()].fill(false));
    let mut agreed: Vec<_> = located
        .iter()
        .zip(is_agreed)
        .filter(|word| word.1)
        .map(|(word, _)| (word.1, word.2))
        .collect();
    agreed.sort_unstable();
    agreed
}
