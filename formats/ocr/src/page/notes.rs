//! Finds the raised numbers of footnotes. Within a line of text, a recogniser takes them for `’`,
//! `°` or `®`.

use kurbo::Rect;
use onediff_pages::Bitmap;

use super::ink::Blot;
use super::phrases::{Phrase, SAME_LINE, letters_in};
use super::strips::{self, Strip};
use crate::recogniser::{CERTAIN, Reader};
use crate::{Error, Word};

/// The height of a raised figure, in ems of its line. Quotation marks are shorter.
const HEIGHT: std::ops::Range<f32> = 0.33..0.58;
/// Its foot is more than this many ems above the baseline.
const RISE: f32 = 0.2;
/// The figures of one number are less than this many ems apart.
const FIGURE_GAP: f32 = 0.25;
/// How many ems before its text a note's own number may hang.
const HANGING: f32 = 3.0;
/// A mark with no letter within so many ems before it opens its line.
const CLEAR_BEFORE: f32 = 1.5;
/// Notes are smaller than this share of the text's size.
const NOTE_SIZE: f32 = 0.95;
/// The height, in pixels, at which a mark is shown to the recogniser: that of a figure in the text.
const SHOWN_HEIGHT: f64 = 32.0;
/// The pixels that are shown beside it, and above and below it. More would take in its neighbours.
const MARGIN_ACROSS: f64 = 2.0;
const MARGIN_DOWN: f64 = 3.0;
/// What follows a reference without a space.
const CLOSING: [char; 6] = ['.', ',', ';', ':', ')', ']'];

/// Raised figures side by side.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    /// Positions among the page's letters.
    blots: Vec<usize>,
    number: Option<usize>,
    bounds: [usize; 4],
    /// That of its line.
    baseline: f32,
    /// That of its line.
    size: f32,
    opens_line: bool,
}

impl Mark {
    /// Whether it belongs to the text of `phrase`.
    pub fn is_on(&self, phrase: &Phrase) -> bool {
        (self.baseline - phrase.baseline).abs() < SAME_LINE * phrase.size
            && (phrase.left - HANGING * phrase.size..phrase.right + phrase.size)
                .contains(&(self.bounds[0] as f32))
    }
}

/// How a word stands in its line.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    pub is_raised: bool,
    /// No space comes before it.
    pub is_attached: bool,
}

/// The words of a line from left to right, and its marks among them.
pub(super) fn set_among(marks: Vec<Mark>, words: Vec<Word>) -> Vec<(Word, Setting)> {
    let mut line: Vec<(Word, Setting)> =
        words.into_iter().map(|word| (word, Setting::default())).collect();
    line.sort_by_key(|(word, _)| word.left());
    for Mark { number, bounds, opens_line, .. } in marks {
        let Some(number) = number else { continue };
        let mut at = line.partition_point(|(word, _)| word.left() < bounds[0]);
        // With the mark erased, the punctuation after it may have been read as the end of the word
        // before it.
        if let Some((word, _)) = line[..at].last_mut()
            && word.right() > bounds[2]
            && word.text.ends_with(CLOSING)
        {
            let [_, top, right, bottom] = word.bounds;
            let last = word.text.split_off(word.text.len() - 1);
            let rest = Word::new(last, [bounds[2], top, right, bottom], word.confidence, 0);
            if word.text.is_empty() {
                at -= 1;
                line.remove(at);
            }
            line.insert(at, (rest, Setting::default()));
        }
        if let Some((next, setting)) = line.get_mut(at) {
            setting.is_attached = next.text.starts_with(CLOSING);
        }
        let setting = Setting { is_raised: true, is_attached: !opens_line };
        line.insert(at, (Word::new(number.to_string(), bounds, CERTAIN, 0), setting));
    }
    line
}

/// The numbers that open the footnotes of a page, and those that refer to them.
pub(super) fn find(
    picture: &Bitmap,
    phrases: &[Phrase],
    letters: &[Blot],
    reader: Reader<'_>,
) -> Result<Vec<Mark>, Error> {
    let marks = raised(phrases, letters);

    if marks.iter().all(|mark| mark.opens_line) || marks.len() > strips::BATCH {
        return Ok(Vec::new());
    }
    let strips: Vec<Strip> = marks.iter().map(|mark| strip(picture, mark)).collect();
    let readings = strips::recognise(&strips, reader)?;
    let read = marks.into_iter().zip(readings).map(|(mark, words)| {
        let text: String = words.into_iter().map(|word| word.text).collect();
        // No note is numbered 0, but the upper ring of a percent sign is read so.
        let number = text.parse::<u16>().ok().filter(|&number| number > 0);
        Mark { number: number.map(usize::from), ..mark }
    });
    let (openers, mut references): (Vec<Mark>, Vec<Mark>) = read.partition(|mark| mark.opens_line);
    if openers.is_empty() {
        references.retain(|mark| has_plain_note(mark, phrases));
        return Ok(references);
    }
    Ok(number(openers, references))
}

/// Some programs set a note's own number on the baseline.
fn has_plain_note(mark: &Mark, phrases: &[Phrase]) -> bool {
    let Some(number) = mark.number else { return false };
    let mut notes = phrases
        .iter()
        .filter(|phrase| phrase.baseline > mark.baseline && phrase.size < NOTE_SIZE * mark.size);
    notes.any(|phrase| phrase.words[0].text.parse() == Ok(number))
}

/// Takes the marks out of the picture and out of its letters.
pub(super) fn erase(marks: &[Mark], picture: &mut Bitmap, letters: &mut Vec<Blot>) {
    for &index in marks.iter().flat_map(|mark| &mark.blots) {
        for run in letters[index].runs.drain(..) {
            super::ink::erase(picture, &run);
        }
    }
    letters.retain(|letter| !letter.runs.is_empty());
}

/// From the top of the page to its foot.
fn raised(phrases: &[Phrase], letters: &[Blot]) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut is_taken = vec![false; letters.len()];
    for &Phrase { left, right, baseline, size, .. } in phrases {
        let line = |from: f32, to: f32| {
            letters_in(letters, [from, baseline - size, to, baseline].map(|edge| edge as usize))
        };
        let mut own = Vec::new();
        for index in line(left - HANGING * size, right + size) {
            let blot = &letters[index];
            let is_raised = (blot.bottom as f32) < baseline - RISE * size
                && HEIGHT.contains(&(blot.height() as f32 / size));
            if is_raised && !is_taken[index] {
                is_taken[index] = true;
                own.push(index);
            }
        }
        own.sort_by_key(|&index| letters[index].left);
        for blots in own.chunk_by(|&a, &b| {
            (letters[b].left as f32) < letters[a].right as f32 + FIGURE_GAP * size
        }) {
            let first = &letters[blots[0]];
            let last = &letters[blots[blots.len() - 1]];
            marks.push(Mark {
                blots: blots.to_vec(),
                number: None,
                bounds: [
                    first.left,
                    first.top.min(last.top),
                    last.right,
                    first.bottom.max(last.bottom),
                ],
                baseline,
                size,
                opens_line: line(first.left as f32 - CLEAR_BEFORE * size, first.left as f32)
                    .next()
                    .is_none(),
            });
        }
    }
    marks.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    marks
}

fn strip(picture: &Bitmap, mark: &Mark) -> Strip {
    let [left, top, right, bottom] = mark.bounds.map(|edge| edge as f64);
    let area = Rect::new(left, top, right, bottom);
    Strip::cut(picture, area.inflate(MARGIN_ACROSS, MARGIN_DOWN), SHOWN_HEIGHT / area.height())
}

/// Notes are numbered in a row, so the figures that were read give the others.
fn number(mut openers: Vec<Mark>, mut references: Vec<Mark>) -> Vec<Mark> {
    let is_matched = openers.len() == references.len();
    let counted =
        openers.iter().enumerate().chain(references.iter().enumerate().filter(|_| is_matched));
    let firsts: Vec<usize> =
        counted.filter_map(|(index, mark)| mark.number?.checked_sub(index)).collect();
    let commonest =
        firsts.iter().max_by_key(|&first| firsts.iter().filter(|&other| other == first).count());
    let Some(&first) = commonest else { return Vec::new() };
    count_from(first, &mut openers);
    if is_matched {
        count_from(first, &mut references);
    }
    // A note stands lower on the page than what refers to it.
    references.retain(|mark| {
        openers.iter().any(|note| note.number == mark.number && note.baseline > mark.baseline)
    });
    if references.is_empty() { Vec::new() } else { [openers, references].concat() }
}

fn count_from(first: usize, marks: &mut [Mark]) {
    for (number, mark) in (first..).zip(marks) {
        mark.number = Some(number);
    }
}

#[cfg(test)]
mod tests {
    use super::{Mark, number};

    /// Marks on one line. A reading of 0 stands for figures that were not read.
    fn marks(readings: &[usize], baseline: f32) -> Vec<Mark> {
        let mark = |&read: &usize| Mark {
            blots: Vec::new(),
            number: (read > 0).then_some(read),
            bounds: [0; 4],
            baseline,
            size: 40.0,
            opens_line: false,
        };
        readings.iter().map(mark).collect()
    }

    #[test]
    fn misread_numbers_follow_from_the_others_and_a_stray_mark_is_left_out() {
        let numbers = |openers: &[usize], references: &[usize]| {
            let marks = number(marks(openers, 900.0), marks(references, 100.0));
            marks.iter().filter_map(|mark| mark.number).collect::<Vec<_>>()
        };
        assert_eq!(numbers(&[7, 3, 0], &[0, 8, 9]), [7, 8, 9, 7, 8, 9]);
        assert_eq!(numbers(&[7, 8], &[7, 2, 0, 8]), [7, 8, 7, 8]);
        assert!(numbers(&[0], &[0]).is_empty() && numbers(&[1, 2], &[5]).is_empty());
    }

    #[test]
    fn a_mark_beside_or_under_its_note_is_no_reference() {
        for (baseline, count) in [(100.0, 2), (500.0, 0), (900.0, 0)] {
            assert_eq!(
                number(marks(&[5], 500.0), marks(&[5], baseline)).len(),
                count,
                "{baseline}"
            );
        }
    }
}
