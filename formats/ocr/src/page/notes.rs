//! Finds the raised numbers of footnotes. Within a line of text, a recogniser takes them for `’`, `°` or `®`.

use hayro::kurbo::Rect;

use super::ink::Blot;
use super::phrases::{Phrase, letters_in};
use super::strips::{self, Strip};
use crate::{Bitmap, Error, Recogniser, Word};

/// The height of a raised figure, in ems of its line. Quotation marks are shorter.
const HEIGHT: std::ops::Range<f32> = 0.33..0.58;
/// What follows a reference without a space.
const CLOSING: [char; 6] = ['.', ',', ';', ':', ')', ']'];

/// Raised figures side by side.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    /// Positions among the page's letters.
    blots: Vec<usize>,
    number: Option<usize>,
    bounds: [usize; 4],
    /// The baseline and the size of its line.
    line: (f32, f32),
    opens_line: bool,
}

impl Mark {
    /// Whether it belongs to the text of `phrase`.
    pub fn is_on(&self, phrase: &Phrase) -> bool {
        (self.line.0 - phrase.baseline).abs() < 0.35 * phrase.size
            && (phrase.left - 3.0 * phrase.size..phrase.right + phrase.size)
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
    line.sort_by_key(|(word, _)| word.bounds[0]);
    for Mark { number, bounds, opens_line, .. } in marks {
        let Some(number) = number else { continue };
        let mut at = line.partition_point(|(word, _)| word.bounds[0] < bounds[0]);
        // With the mark erased, the punctuation after it may have been read as the end of the word before it.
        if let Some((word, _)) = line[..at].last_mut()
            && word.bounds[2] > bounds[2]
            && word.text.ends_with(CLOSING)
        {
            let ([_, top, right, bottom], last) =
                (word.bounds, word.text.split_off(word.text.len() - 1));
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
        line.insert(at, (Word::new(number.to_string(), bounds, 100.0, 0), setting));
    }
    line
}

/// The numbers that open the footnotes of a page, and those that refer to them.
pub(super) fn find(
    picture: &Bitmap,
    phrases: &[Phrase],
    letters: &[Blot],
    recogniser: &dyn Recogniser,
    language: &str,
) -> Result<Vec<Mark>, Error> {
    let marks = raised(phrases, letters);
    // Some programs set a note's own number on the baseline.
    let is_plain = |number: usize, mark: &Mark| {
        let is_note =
            |phrase: &&Phrase| phrase.baseline > mark.line.0 && phrase.size < 0.95 * mark.line.1;
        phrases.iter().filter(is_note).any(|phrase| phrase.words[0].text.parse() == Ok(number))
    };
    if marks.iter().all(|mark| mark.opens_line) || marks.len() > strips::BATCH {
        return Ok(Vec::new());
    }
    let strips: Vec<Strip> = marks.iter().map(|mark| strip(picture, mark)).collect();
    let readings = strips::recognise(&strips, recogniser, language)?;
    let read = marks.into_iter().zip(readings).map(|(mark, words)| {
        let text: String = words.into_iter().map(|word| word.text).collect();
        Mark { number: text.parse::<u16>().ok().map(usize::from), ..mark }
    });
    let (openers, mut references): (Vec<Mark>, Vec<Mark>) = read.partition(|mark| mark.opens_line);
    if openers.is_empty() {
        references.retain(|mark| mark.number.is_some_and(|number| is_plain(number, mark)));
        return Ok(references);
    }
    Ok(number(openers, references))
}

/// Takes the marks out of the picture and out of its letters.
pub(super) fn erase(marks: &[Mark], picture: &mut Bitmap, letters: &mut Vec<Blot>) {
    for &index in marks.iter().flat_map(|mark| &mark.blots) {
        letters[index].runs.drain(..).for_each(|run| super::clean::erase(picture, &run));
    }
    letters.retain(|letter| !letter.runs.is_empty());
}

/// From the top of the page to its foot.
fn raised(phrases: &[Phrase], letters: &[Blot]) -> Vec<Mark> {
    let (mut marks, mut is_taken) = (Vec::new(), vec![false; letters.len()]);
    for &Phrase { left, right, baseline, size, .. } in phrases {
        let line = |from: f32, to: f32| {
            letters_in(letters, [from, baseline - size, to, baseline].map(|edge| edge as usize))
        };
        let is_raised = |&index: &usize| {
            let blot = &letters[index];
            (blot.bottom as f32) < baseline - 0.2 * size
                && HEIGHT.contains(&(blot.height() as f32 / size))
        };
        let mut own: Vec<usize> = line(left - 3.0 * size, right + size).filter(is_raised).collect();
        own.retain(|&index| !std::mem::replace(&mut is_taken[index], true));
        own.sort_by_key(|&index| letters[index].left);
        for blots in
            own.chunk_by(|&a, &b| (letters[b].left as f32) < letters[a].right as f32 + 0.25 * size)
        {
            let (first, last) = (&letters[blots[0]], &letters[blots[blots.len() - 1]]);
            marks.push(Mark {
                blots: blots.to_vec(),
                number: None,
                bounds: [
                    first.left,
                    first.top.min(last.top),
                    last.right,
                    first.bottom.max(last.bottom),
                ],
                line: (baseline, size),
                opens_line: line(first.left as f32 - 1.5 * size, first.left as f32)
                    .next()
                    .is_none(),
            });
        }
    }
    marks.sort_by(|a, b| a.line.0.total_cmp(&b.line.0));
    marks
}

fn strip(picture: &Bitmap, mark: &Mark) -> Strip {
    let [left, top, right, bottom] = mark.bounds.map(|edge| edge as f64);
    let area = Rect::new(left, top, right, bottom);
    Strip::cut(picture, area.inflate(2.0, 3.0), 32.0 / area.height())
}

/// Notes are numbered in a row, so the figures that were read give the others.
fn number(mut openers: Vec<Mark>, mut references: Vec<Mark>) -> Vec<Mark> {
    let is_matched = openers.len() == references.len();
    let counted =
        openers.iter().enumerate().chain(references.iter().enumerate().filter(|_| is_matched));
    let firsts: Vec<usize> =
        counted.filter_map(|(index, mark)| mark.number?.checked_sub(index)).collect();
    let votes = |first: &&usize| firsts.iter().filter(|other| other == first).count();
    let Some(&first) = firsts.iter().max_by_key(votes) else { return Vec::new() };
    let count = |marks: &mut [Mark]| {
        (first..).zip(marks).for_each(|(number, mark)| mark.number = Some(number))
    };
    count(&mut openers);
    if is_matched {
        count(&mut references);
    }
    // A note stands lower on the page than what refers to it.
    references.retain(|mark| {
        openers.iter().any(|note| note.number == mark.number && note.line.0 > mark.line.0)
    });
    if references.is_empty() { Vec::new() } else { [openers, references].concat() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Marks on one line. A reading of 0 stands for figures that were not read.
    fn marks(readings: &[usize], baseline: f32) -> Vec<Mark> {
        let mark = |&read: &usize| Mark {
            blots: Vec::new(),
            number: (read > 0).then_some(read),
            bounds: [0; 4],
            line: (baseline, 40.0),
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
