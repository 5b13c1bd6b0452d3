//! Shows the recogniser the words of open cases again, at another size.

use hayro::kurbo::Rect;
use onediff_pdf::ScannedWord;

use super::likeness::{ink, is_dusty, plain};
use super::{Case, Corrector};
use crate::Error;
use crate::page::strips::{self, Strip};

impl Corrector<'_> {
    /// Reads the regions of `cases` again, with their text `size` pixels high.
    pub(super) fn look(
        &self,
        cases: &mut [&mut Case],
        size: f64,
        has_context: bool,
    ) -> Result<(), Error> {
        let (mut pieces, mut frames) = (Vec::new(), Vec::new());
        for of_page in cases.chunk_by(|a, b| a.scan == b.scan) {
            let (words, evidence) =
                (&self.scans[of_page[0].scan].words, &self.evidence[of_page[0].scan]);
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
                let (first, last) =
                    case.words.iter().fold((usize::MAX, 0), |(first, last), &word| {
                        (first.min(word), last.max(word))
                    });
                let (before, after) =
                    (beside(first, first.wrapping_sub(1)), beside(last, last + 1));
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
            let is_alone = before.is_none()
                && after.is_none()
                && !case.expected.is_empty()
                && !case.is_delicate;
            let agrees = shows(&case.expected)
                || is_alone && is_dusty(&unbroken, &ink(&plain(&case.expected)), false);
            case.needed -= usize::from(agrees && (has_context || !case.expected.is_empty()));
            case.upheld += usize::from(shows(&case.seen));
        }
        Ok(())
    }
}

/// The room that a word takes, with its accents and tails and with any sign that the first reading left out.
fn area(word: &ScannedWord) -> Rect {
    let [left, right, baseline, size] =
        [word.left, word.right, word.baseline, word.size].map(f64::from);
    Rect::new(
        left - 0.2 * size,
        baseline - 0.92 * size,
        right + 0.22 * size,
        baseline + 0.28 * size,
    )
}

/// Whether `reading` is `text` between its neighbours. Of those only the nearest letters count, as they may be misread too.
fn stands_between(reading: &str, before: Option<&str>, text: &str, after: Option<&str>) -> bool {
    const NEAREST: usize = 3;
    let tail = before.map_or("", |word| {
        &word[word.char_indices().nth_back(NEAREST - 1).map_or(0, |(at, _)| at)..]
    });
    let head = after.map_or("", |word| {
        &word[..word.char_indices().nth(NEAREST).map_or(word.len(), |(at, _)| at)]
    });
    let wanted = [tail, text, head].concat();
    let is_about = |length: usize, word: Option<&str>, shown: &str| {
        word.map_or(length == 0, |word| length.abs_diff(word.len() - shown.len()) <= 1)
    };
    reading.match_indices(&wanted).any(|(at, _)| {
        is_about(at, before, tail) && is_about(reading.len() - at - wanted.len(), after, head)
    })
}
