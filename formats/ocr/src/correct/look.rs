//! Shows the recogniser the words of open cases again, at another size.

use kurbo::Rect;
use onediff_pages::{Scan, ScannedWord};

use super::case::{Case, Look};
use super::imprint::ACCENT_HEIGHT;
use super::likeness::{ink, is_dusty, plain};
use crate::Error;
use crate::page::Evidence;
use crate::page::strips::{self, Strip};
use crate::recogniser::Reader;

/// A word that is nearer than this many ems is a neighbour in the sentence, and not in another
/// cell.
const NEIGHBOUR_GAP: f32 = 2.0;
/// The room, in ems, before and after a word for a sign that the first reading left out.
const ROOM_BEFORE: f64 = 0.2;
const ROOM_AFTER: f64 = 0.22;
/// How many ems the tails of letters reach below the baseline.
const TAIL_DEPTH: f64 = 0.28;
/// How many letters of each neighbour must be read again. The others may be misread too.
const NEAREST: usize = 3;

/// What was shown of a case.
struct Frame {
    lines: usize,
    /// The [`ink`] of the neighbours.
    before: Option<String>,
    after: Option<String>,
}

/// Reads the regions of `cases` again, and notes in each what was seen.
pub(super) fn look(
    cases: &mut [&mut Case],
    look: Look,
    scans: &[Scan],
    evidence: &[Evidence],
    reader: Reader<'_>,
) -> Result<(), Error> {
    let mut pieces = Vec::new();
    let mut frames = Vec::new();
    for of_page in cases.chunk_by(|a, b| a.scan == b.scan) {
        let words = &scans[of_page[0].scan].words;
        let Evidence { picture, scale, .. } = &evidence[of_page[0].scan];
        let picture = picture.unpack();
        for case in of_page {
            let lines = case.lines(words);
            let [before, after] = if look.has_context && lines.len() == 1 {
                neighbours(case, words)
            } else {
                [None; 2]
            };
            for line in &lines {
                let shown = line.iter().map(|&word| &words[word]).chain(before).chain(after);
                let area = shown
                    .map(|word| area(word).scale_from_origin(*scale))
                    .reduce(|a, b| a.union(b));
                let size = f64::from(words[line[0]].size) * scale;
                pieces.push(Strip::cut(&picture, area.unwrap_or_default(), look.size / size));
            }
            let [before, after] =
                [before, after].map(|word| word.map(|word| ink(&plain(&word.text))));
            frames.push(Frame { lines: lines.len(), before, after });
        }
    }
    let mut readings = strips::recognise(&pieces, reader)?.into_iter();
    for (case, frame) in cases.iter_mut().zip(frames) {
        let lines = readings.by_ref().take(frame.lines);
        let parts: Vec<String> =
            lines.map(|words| words.iter().map(|word| plain(&word.text)).collect()).collect();
        weigh(case, look, &frame, &parts);
    }
    Ok(())
}

/// The words just before and just after those of a case.
fn neighbours<'w>(case: &Case, words: &'w [ScannedWord]) -> [Option<&'w ScannedWord>; 2] {
    let first = case.words.iter().copied().fold(usize::MAX, usize::min);
    let last = case.words.iter().copied().fold(0, usize::max);
    [(first, first.wrapping_sub(1)), (last, last + 1)]
        .map(|(own, other)| words.get(other).filter(|other| is_beside(&words[own], other)))
}

fn is_beside(word: &ScannedWord, other: &ScannedWord) -> bool {
    let gap = (other.left - word.right).max(word.left - other.right);
    other.baseline == word.baseline && gap < NEIGHBOUR_GAP * other.size
}

/// Counts a reading, which has one of `parts` for each line, for the other version or for the first
/// reading.
fn weigh(case: &mut Case, look: Look, frame: &Frame, parts: &[String]) {
    if !look.has_context && frame.lines == 1 {
        case.readings.push(parts.concat());
    }
    let parts: Vec<String> = parts.iter().map(|part| ink(part)).collect();
    let as_printed = parts.concat();
    let unbroken = match frame.lines {
        1 => as_printed.clone(),
        _ => parts.iter().map(|part| part.strip_suffix('-').unwrap_or(part)).collect(),
    };
    let readings = [&as_printed, &unbroken];
    let expected = ink(&plain(&case.expected));
    let is_alone = frame.before.is_none() && frame.after.is_none();
    let forgives_dust = is_alone && !case.expected.is_empty() && !case.is_delicate;
    let agrees = readings.iter().any(|reading| frame.shows(reading, &expected))
        || forgives_dust && is_dusty(&unbroken, &expected, false);
    // A recogniser often reads nothing in a lone sign, so that shows nothing.
    if agrees && (look.has_context || !case.expected.is_empty()) {
        case.needed -= 1;
    }
    let seen = ink(&plain(&case.seen));
    if readings.iter().any(|reading| frame.shows(reading, &seen)) {
        case.upheld += 1;
    }
}

/// The room that a word takes, with its accents and tails and with any sign that the first reading
/// left out.
fn area(word: &ScannedWord) -> Rect {
    let [left, right, baseline, size] =
        [word.left, word.right, word.baseline, word.size].map(f64::from);
    Rect::new(
        left - ROOM_BEFORE * size,
        baseline - ACCENT_HEIGHT * size,
        right + ROOM_AFTER * size,
        baseline + TAIL_DEPTH * size,
    )
}

impl Frame {
    /// Whether `reading` is `text` between the neighbours.
    fn shows(&self, reading: &str, text: &str) -> bool {
        let before = self.before.as_deref();
        let after = self.after.as_deref();
        let tail = before.map_or("", |word| {
            &word[word.char_indices().nth_back(NEAREST - 1).map_or(0, |(at, _)| at)..]
        });
        let head = after.map_or("", |word| {
            &word[..word.char_indices().nth(NEAREST).map_or(word.len(), |(at, _)| at)]
        });
        let wanted = [tail, text, head].concat();

        reading.match_indices(&wanted).any(|(at, _)| {
            is_rest_of(at, before, tail)
                && is_rest_of(reading.len() - at - wanted.len(), after, head)
        })
    }
}

/// Whether `length` is, within one byte, what is left of a neighbour without its `nearest` letters.
fn is_rest_of(length: usize, neighbour: Option<&str>, nearest: &str) -> bool {
    neighbour.map_or(length == 0, |word| length.abs_diff(word.len() - nearest.len()) <= 1)
}
