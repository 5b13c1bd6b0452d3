//! Corrects the words of a scan that a closer look shows to be the other version's.

mod likeness;
mod suspects;

use hayro::kurbo::Rect;
use onediff_compare::{Comparison, Side, Span};
use onediff_pdf::{Scan, ScannedWord};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::likeness::{core, ink, is_dusty, is_same_figure, is_weighty, look_alike, plain};
use crate::page::Evidence;
use crate::page::strips::{self, Strip};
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
        let case = |suspect: suspects::Suspect| {
            let (scan, own) = (located[suspect.words.start].1, &located[suspect.words]);
            let seen: String =
                own.iter().map(|word| plain(&comparison.document(side).text()[word.0.clone()])).collect();
            // One well-formed figure for another is what a changed value looks like.
            let figures = |text: &str| text.replace(|c: char| !c.is_numeric(), "");
            let is_other_figure = figures(&seen) != figures(&suspect.expected)
                && !figures(&seen).is_empty()
                && !look_alike(&seen, &suspect.expected);
            let words = own.iter().map(|word| word.2).collect();
            let case = Case {
                scan,
                words,
                seen,
                expected: suspect.expected,
                needed: 1 + usize::from(is_other_figure),
                upheld: 0,
                readings: Vec::new(),
            };
            own.iter().all(|word| word.1 == scan).then_some(case)
        };
        let mut cases: Vec<Case> =
            suspects::find(comparison, side, &spans).into_iter().filter_map(case).collect();
        let known: FxHashSet<String> = comparison
            .document(side.other())
            .text()
            .split_whitespace()
            .map(|word| core(word).to_lowercase())
            .collect();
        cases.retain(|case| !case.expected.is_empty() || core(&case.seen).chars().count() <= 1);
        cases.retain(|case| self.heard.insert((case.scan, case.words[0], case.expected.clone())));
        for case in cases.iter_mut().filter(|case| self.is_evident(case, &known)) {
            case.needed = 0;
        }
        for (size, has_context) in LOOKS {
            let mut open: Vec<&mut Case> = cases.iter_mut().filter(|case| case.needed > 0).collect();
            open.sort_by_key(|case| case.scan);
            open.par_chunks_mut(strips::BATCH).try_for_each(|batch| self.look(batch, size, has_context))?;
        }
        // In many faces an l is a 1. Every look has then seen the same, and none has seen another figure.
        let is_settled = |case: &&mut Case| {
            case.upheld == LOOKS.len() && is_same_figure(&case.seen, &plain(&case.expected))
        };
        cases.iter_mut().filter(is_settled).for_each(|case| case.needed = 0);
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
                _ => case.words.iter().for_each(|&word| self.evidence[case.scan].confidences[word] = DOUBTED),
            }
        }
        Ok(cases.iter().filter(|case| case.needed == 0).count())
    }

    fn confidence(&self, case: &Case) -> f32 {
        case.words.iter().map(|&word| self.evidence[case.scan].confidences[word]).fold(100.0, f32::min)
    }

    /// Whether no look is needed: the ink is the same, a speck or a bullet was read, or a plain word became no word.
    fn is_evident(&self, case: &Case, known: &FxHashSet<String>) -> bool {
        let (seen, expected) = (&case.seen, &plain(&case.expected));
        let is_speck = expected.is_empty()
            && seen.chars().all(|c| ".,'\"_|~-:;·°*".contains(c))
            && (self.confidence(case) < 85.0 || !seen.contains('-'));
        let is_bullet = seen.chars().count() <= 2
            && !seen.contains(char::is_numeric)
            && expected.chars().count() == 1
            && expected.contains(['•', '●', '◦', '○', '▪', '■']);
        let is_no_word = !known.contains(&core(seen).to_lowercase()) && self.confidence(case) < 94.0;
        ink(seen) == ink(expected)
            || is_speck
            || is_dusty(seen, expected, self.confidence(case) < 90.0)
            || is_bullet
            || is_no_word && look_alike(seen, expected) && !is_weighty(expected)
    }

    /// Reads the regions of `cases` again, with their text `size` pixels high.
    fn look(&self, cases: &mut [&mut Case], size: f64, has_context: bool) -> Result<(), Error> {
        let (mut pieces, mut frames) = (Vec::new(), Vec::new());
        for of_page in cases.chunk_by(|a, b| a.scan == b.scan) {
            let (words, evidence) = (&self.scans[of_page[0].scan].words, &self.evidence[of_page[0].scan]);
            let picture = evidence.picture.unpack();
            for case in of_page {
                // A word that was broken at the end of a line is read in two parts.
                let lines: Vec<&[usize]> =
                    case.words.chunk_by(|&a, &b| words[a].baseline == words[b].baseline).collect();
                let beside = |word: usize, other: usize| {
                    let is_near = |other: &&ScannedWord| {
                        other.baseline == words[word].baseline
                            && (other.left - words[word].right).max(words[word].left - other.right)
                                < 2.0 * other.size
                    };
                    words.get(other).filter(is_near).filter(|_| has_context && lines.len() == 1)
                };
                let (first, last) = case
                    .words
                    .iter()
                    .fold((usize::MAX, 0), |(first, last), &word| (first.min(word), last.max(word)));
                let (before, after) = (beside(first, first.wrapping_sub(1)), beside(last, last + 1));
                for line in &lines {
                    let shown = line.iter().map(|&word| &words[word]).chain(before).chain(after);
                    let area = shown
                        .map(|word| area(word).scale_from_origin(evidence.scale))
                        .reduce(|a, b| a.union(b))
                        .unwrap_or_default();
                    pieces.push(Strip::cut(
                        &picture,
                        area,
                        size / (f64::from(words[line[0]].size) * evidence.scale),
                    ));
                }
                frames.push((
                    lines.len(),
                    before.map(|word| ink(&plain(&word.text))),
                    after.map(|word| ink(&plain(&word.text))),
                ));
            }
        }
        let mut readings = strips::recognise(&pieces, self.recogniser, self.language)?.into_iter();
        for (case, (lines, before, after)) in cases.iter_mut().zip(frames) {
            let parts = readings
                .by_ref()
                .take(lines)
                .map(|words| words.iter().map(|word| plain(&word.text)).collect());
            let parts: Vec<String> = parts.collect();
            case.readings.extend((!has_context && lines == 1).then(|| parts.concat()));
            let parts: Vec<String> = parts.iter().map(|part| ink(part)).collect();
            let unbroken: String = parts
                .iter()
                .map(|part| part.strip_suffix('-').filter(|_| lines > 1).unwrap_or(part))
                .collect();
            let shows = |text: &str| {
                [&parts.concat(), &unbroken].iter().any(|reading| {
                    stands_between(reading, before.as_deref(), &ink(&plain(text)), after.as_deref())
                })
            };
            let is_alone = before.is_none() && after.is_none() && !case.expected.is_empty();
            let agrees =
                shows(&case.expected) || is_alone && is_dusty(&unbroken, &ink(&plain(&case.expected)), false);
            case.needed -= usize::from(agrees && (has_context || !case.expected.is_empty()));
            case.upheld += usize::from(shows(&case.seen));
        }
        Ok(())
    }

    fn replace(&mut self, case: &Case, text: &str) {
        let (words, confidences) =
            (&mut self.scans[case.scan].words, &mut self.evidence[case.scan].confidences);
        let lines: Vec<&[usize]> =
            case.words.chunk_by(|&a, &b| words[a].baseline == words[b].baseline).collect();
        let mut expected = text.chars().peekable();
        for (index, line) in lines.iter().enumerate() {
            let seen: String = line.iter().map(|&word| std::mem::take(&mut words[word].text)).collect();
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

/// The room that a word takes, with its accents and tails and with any sign that the first reading left out.
fn area(word: &ScannedWord) -> Rect {
    let [left, right, baseline, size] = [word.left, word.right, word.baseline, word.size].map(f64::from);
    Rect::new(left - 0.2 * size, baseline - 0.92 * size, right + 0.22 * size, baseline + 0.28 * size)
}

/// Whether `reading` is `text` between its neighbours. Of those only the nearest letters count, as they may be misread too.
fn stands_between(reading: &str, before: Option<&str>, text: &str, after: Option<&str>) -> bool {
    const NEAREST: usize = 3;
    let tail =
        before.map_or("", |word| &word[word.char_indices().nth_back(NEAREST - 1).map_or(0, |(at, _)| at)..]);
    let head =
        after.map_or("", |word| &word[..word.char_indices().nth(NEAREST).map_or(word.len(), |(at, _)| at)]);
    let wanted = [tail, text, head].concat();
    let is_about = |length: usize, word: Option<&str>, shown: &str| {
        word.map_or(length == 0, |word| length.abs_diff(word.len() - shown.len()) <= 1)
    };
    reading
        .match_indices(&wanted)
        .any(|(at, _)| is_about(at, before, tail) && is_about(reading.len() - at - wanted.len(), after, head))
}
