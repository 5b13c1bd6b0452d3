//! Reads again, by themselves, the lines of a page that were missed or read badly.
//!
//! A recogniser that lays a page out takes a column of clause labels for a picture or for upright
//! text, and loses short lines. Lengths are in pixels at 300 dpi.

use std::ops::Range;

use kurbo::Rect;
use onediff_pages::Bitmap;

use super::ink::Blot;
use super::phrases::letters_in;
use super::strips::{self, Strip};

use crate::recogniser::Reader;
use crate::{Error, Word};

/// The most lines of a page that are read again. More are a drawing.
const MOST_LINES: usize = 2 * strips::BATCH;
/// No page of print has more lines and cells than this.
const MOST_REGIONS: usize = 1000;
/// Letters that are nearer than this many times their height are one region.
const REGION_GAP: f64 = 1.2;
/// A region that is at most so many times as wide as high may be a label. It is read with the text
/// that follows within so many heights, since a recogniser does badly on three lone characters.
const LABEL_WIDTH: f64 = 3.5;
const LABEL_GAP: f64 = 3.5;
/// The height at which a line is shown: about that of a line of 11 points.
const SHOWN_HEIGHT: f64 = 44.0;
/// How far it may be reduced and enlarged for that.
const LEAST_ZOOM: f64 = 0.5;
const MOST_ZOOM: f64 = 1.25;
/// The white that is shown beside it, and above and below it.
const MARGIN_ACROSS: f64 = 18.0;
const MARGIN_DOWN: f64 = 8.0;
/// How far a word's letters may stand outside its box.
const SLACK: usize = 10;
/// A line is read again if one of its letters is in no word of this confidence.
const SOUND: f32 = 75.0;
/// Below this confidence, what is read there is a scribble.
const LEAST_CONFIDENCE: f32 = 40.0;
/// The second reading must be this much surer to replace the first.
const SURER: f32 = 5.0;
/// A word that is so many times as high as its line was read down a column.
const UPRIGHT_WORD: f64 = 2.5;

/// A space between words of 11 points is wider than this.
const NARROWEST_SPACE: usize = 7;

/// The size of a comma or an apostrophe of 11 points, which hang outside their line.
const COMMA_HEIGHT: usize = 13;
const COMMA_WIDTH: usize = 9;

/// Letters that stand side by side.
struct Line {
    area: Rect,
    /// The middles of its letters, from the left edge of the page.
    middles: Vec<usize>,
}

pub(super) fn weak_lines(
    words: &mut Vec<Word>,
    picture: &Bitmap,
    letters: &[Blot],
    reader: Reader<'_>,
) -> Result<(), Error> {
    let letters: Vec<Blot> = letters.iter().filter(|blot| !is_comma(blot)).cloned().collect();
    let letters = &letters[..];
    let regions = regions(letters.iter().map(Blot::rectangle).collect());
    let lines = with_labels(&regions).into_iter().map(|area| Line::new(area, letters));
    let weak: Vec<Line> = lines.filter(|line| line.is_weak(words)).collect();
    read_again(&weak, words, picture, reader)?;
    // A label that is lost even beside its text is shown alone.
    let alone = regions.into_iter().map(|area| Line::new(area, letters));
    let unread =
        alone.filter(|line| line.is_weak(words) && !words.iter().any(|word| line.has(word)));
    read_again(&unread.collect::<Vec<_>>(), words, picture, reader)
}

fn read_again(
    lines: &[Line],
    words: &mut Vec<Word>,
    picture: &Bitmap,
    reader: Reader<'_>,
) -> Result<(), Error> {
    if lines.len() > MOST_LINES {
        return Ok(());
    }
    let mut next_line = words.iter().map(|word| word.line + 1).max().unwrap_or(0);
    for batch in lines.chunks(strips::BATCH) {
        let strips: Vec<Strip> = batch.iter().map(|line| line.strip(picture)).collect();
        for (line, mut second) in batch.iter().zip(strips::recognise(&strips, reader)?) {
            // The margin may show the end of a neighbour.
            let own = line.area.inflate(SLACK as f64 / 2.0, MARGIN_DOWN);
            second.retain(|word| own.contains(word.area().center()));

            let first: Vec<Word> = words.iter().filter(|word| line.has(word)).cloned().collect();
            let Some(better) = line.better_of(first, second) else { continue };
            words.retain(|word| !line.has(word) && !line.is_crossed_by(word));
            words.extend(better.into_iter().map(|word| Word { line: next_line, ..word }));
            next_line += 1;
        }
    }
    Ok(())
}

impl Line {
    fn new(area: Rect, letters: &[Blot]) -> Self {
        let bounds = [area.x0, area.y0, area.x1, area.y1].map(|edge| edge as usize);
        let own = letters_in(letters, bounds).map(|index| &letters[index]);
        Line { area, middles: own.map(|letter| (letter.left + letter.right) / 2).collect() }
    }
    fn strip(&self, picture: &Bitmap) -> Strip {
        let zoom = (SHOWN_HEIGHT / self.area.height()).clamp(LEAST_ZOOM, MOST_ZOOM);
        Strip::cut(picture, self.area.inflate(MARGIN_ACROSS, MARGIN_DOWN), zoom)
    }

    /// Whether a letter is in no sure word, there are more letters than were read, or the line is
    /// torn.
    fn is_weak(&self, words: &[Word]) -> bool {
        let own: Vec<&Word> = words.iter().filter(|word| self.has(word)).collect();
        // The tail of a letter that broke off is a line of its own, within the box of its word.
        let is_scrap = own.is_empty()
            && words.iter().any(|word| {
                let around = word.area().inflate(SLACK as f64, SLACK as f64);
                !self.is_upright(word) && around.contains_rect(self.area)
            });
        let is_unsure = |&x: &usize| self.confidence_at(x, own.iter().copied()) < SOUND;
        !is_scrap
            && (self.middles.iter().any(is_unsure)
                || characters(own.iter().copied()) < self.middles.len()
                || is_torn(&own))
    }

    fn has(&self, word: &Word) -> bool {
        self.area.inflate(MARGIN_ACROSS, 0.0).contains(word.area().center())
    }

    fn is_upright(&self, word: &Word) -> bool {
        word.area().height() > UPRIGHT_WORD * self.area.height() && word.confidence < SOUND
    }

    fn is_crossed_by(&self, word: &Word) -> bool {
        self.is_upright(word) && self.area.overlaps(word.area())
    }

    /// How sure `words` are of the letter whose middle is `x`; 0 if none has it.
    fn confidence_at<'w>(&self, x: usize, words: impl Iterator<Item = &'w Word>) -> f32 {
        let covering = words.filter(|word| {
            word.left() <= x + SLACK && x <= word.right() + SLACK && !self.is_upright(word)
        });
        covering.map(|word| word.confidence).fold(0.0, f32::max)
    }

    /// Takes the surer reading of each stretch between spaces that both readings have. There is
    /// none if that is always the first.
    fn better_of(&self, first: Vec<Word>, second: Vec<Word>) -> Option<Vec<Word>> {
        let first = first.into_iter().map(|word| (word, false));
        let mut all: Vec<_> = first.chain(second.into_iter().map(|word| (word, true))).collect();
        all.sort_by_key(|(word, _)| word.left());
        let mut stretches: Vec<(usize, [Vec<Word>; 2])> = Vec::new();
        for (word, is_second) in all {
            if stretches.last().is_none_or(|(right, _)| *right <= word.left()) {
                stretches.push(Default::default());
            }
            let (right, readings) = stretches.last_mut()?;
            *right = word.right().max(*right);
            readings[usize::from(is_second)].push(word);
        }

        let mut better = Vec::new();
        let mut is_amended = false;
        for (right, [first, second]) in stretches {
            let left = first.iter().chain(&second).map(Word::left).min()?;
            let is_surer = self.prefers(&second, &first, left..right);
            is_amended |= is_surer;
            better.extend(if is_surer { second } else { first });
        }
        is_amended.then_some(better)
    }

    /// Whether the `second` reading of some columns is better than the `first`.
    fn prefers(&self, second: &[Word], first: &[Word], columns: Range<usize>) -> bool {
        // The box of a short word often lies beside its ink.
        let reach = if first.is_empty() { SLACK } else { 0 };
        let columns = columns.start.saturating_sub(reach)..=columns.end + reach;
        let middles: Vec<usize> =
            self.middles.iter().copied().filter(|x| columns.contains(x)).collect();
        if middles.is_empty() {
            return false;
        }
        let is_legible = second.iter().any(|word| word.confidence >= LEAST_CONFIDENCE);
        if is_legible && is_torn(&first.iter().collect::<Vec<_>>()) {
            return true;
        }
        let count = middles.len() as f32;
        let confidence = |words: &[Word]| {
            let sum: f32 = middles.iter().map(|&x| self.confidence_at(x, words.iter())).sum();
            sum / count * (characters(words.iter()) as f32 / count).min(1.0)
        };
        if !first.is_empty() {
            return confidence(second) > confidence(first) + SURER;
        }
        // The gap after a label, and any lone sign, cost confidence however clear they are.
        let is_short_print = |word: &Word| {
            is_label(&word.text) || word.text.chars().all(|sign| "«»„“”".contains(sign))
        };
        second.iter().all(|word| word.confidence >= LEAST_CONFIDENCE || is_short_print(word))
    }
}

/// Whether words that touch were given to two lines. Beside another column, a recogniser may cut a
/// word in two or read it twice.
fn is_torn(words: &[&Word]) -> bool {
    let mut words = words.to_vec();
    words.sort_by_key(|word| word.left());
    words.windows(2).any(|pair| {
        let (a, b) = (pair[0], pair[1]);
        let is_level = (a.top()..a.bottom()).contains(&((b.top() + b.bottom()) / 2));
        a.line != b.line && is_level && b.left() < a.right() + NARROWEST_SPACE
    })
}

/// How many of the characters are as large as letters.
fn characters<'w>(words: impl Iterator<Item = &'w Word>) -> usize {
    words.flat_map(|word| word.text.chars()).filter(|&c| !".,:;-'’".contains(c)).count()
}

fn is_comma(blot: &Blot) -> bool {
    blot.height() <= COMMA_HEIGHT && blot.width() <= COMMA_WIDTH
}

fn is_label(text: &str) -> bool {
    text.starts_with(char::is_numeric)
        && text.contains('.')
        && text.chars().all(|c| c.is_numeric() || c == '.')
}

/// Joins each region that may be a label to the one after it.
fn with_labels(regions: &[Rect]) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for &region in regions {
        let is_its_label = |label: &&mut Rect| {
            label.width() <= LABEL_WIDTH * label.height()
                && is_followed_by(label, &region, LABEL_GAP)
        };
        match areas.iter_mut().rfind(is_its_label) {
            Some(label) => *label = label.union(region),
            None => areas.push(region),
        }
    }
    areas
}

/// The areas of letters, joined along their lines. Past [`MOST_REGIONS`], the rest is left out.
pub(super) fn regions(mut letters: Vec<Rect>) -> Vec<Rect> {
    letters.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let mut areas: Vec<Rect> = Vec::new();
    for letter in letters {
        let has_room = areas.len() < MOST_REGIONS;
        match areas.iter_mut().rfind(|area| is_followed_by(area, &letter, REGION_GAP)) {
            Some(area) => *area = area.union(letter),
            None if has_room => areas.push(letter),
            None => break,
        }
    }
    areas
}

/// Whether `next` is on the line of `area`, and less than `gap` times their height after it.
fn is_followed_by(area: &Rect, next: &Rect, gap: f64) -> bool {
    let is_level = (area.y0..area.y1).contains(&next.center().y)
        || (next.y0..next.y1).contains(&area.center().y);
    is_level && next.x0 - area.x1 < gap * area.height().max(next.height())
}

#[test]
fn a_word_that_was_given_to_two_lines_is_torn() {
    let word =
        |left, top, line| Word::new("ata".to_owned(), [left, top, left + 60, top + 30], 96.0, line);
    let first = word(0, 0, 0);
    assert!(is_torn(&[&first, &word(20, 0, 1)]) && is_torn(&[&first, &word(63, 0, 1)]));
    for other in [word(63, 0, 0), word(75, 0, 1), word(20, 40, 1)] {
        assert!(!is_torn(&[&first, &other]));
    }
}

#[test]
fn each_stretch_of_a_line_takes_its_surer_reading() {
    let word = |text: &str, left, right, confidence| {
        Word::new(text.to_owned(), [left, 0, right, 30], confidence, 0)
    };
    let line =
        Line { area: Rect::new(0.0, 0.0, 400.0, 30.0), middles: (10..400).step_by(20).collect() };
    let first = vec![word("NOTICE", 150, 200, 90.0), word("Days", 300, 400, 96.0)];
    let second =
        [word("5.2", 0, 50, 91.0), word("NOTICE", 100, 250, 93.0), word("Dys", 300, 400, 60.0)];
    let better = line.better_of(first.clone(), second.to_vec()).unwrap();
    assert_eq!(better.iter().map(|own| &*own.text).collect::<Vec<_>>(), ["5.2", "NOTICE", "Days"]);
    assert!(line.better_of(first.clone(), first).is_none());
}
