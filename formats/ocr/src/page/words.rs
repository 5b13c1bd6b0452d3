//! Checks a recogniser's words against the ink: drops what is no print, and adds what it missed.
//!
//! Lengths are in pixels at 300 dpi.

use kurbo::Rect;
use onediff_pages::Bitmap;

use super::ink::Blot;
use super::phrases::letters_in;
use super::signs;
use super::strips::{self, Strip};
use crate::recogniser::Reader;
use crate::{Error, Word};

/// The most regions of a page that are read again because no word covers them. More are a drawing.
const MOST_MISSED: usize = 2 * strips::BATCH;
/// No page of print has more lines and cells than this.
const MOST_REGIONS: usize = 1000;
/// The height at which such a region is shown: about that of a line of 11 points.
const SHOWN_HEIGHT: f64 = 44.0;
/// How far it may be reduced and enlarged for that.
const LEAST_ZOOM: f64 = 0.5;
const MOST_ZOOM: f64 = 1.5;
/// The white that is shown beside it, and above and below it.
const MARGIN_ACROSS: f64 = 12.0;
const MARGIN_DOWN: f64 = 7.0;
/// Below this confidence, what is read there is a scribble.
const LEAST_CONFIDENCE: f32 = 40.0;
/// Below this confidence, a sign without letters is dirt.
const LEAST_CONFIDENCE_OF_SIGN: f32 = 30.0;
/// How far a word's letters may stand outside its box: to its sides, and above and below it.
const SLACK_ACROSS: usize = 10;
const SLACK_DOWN: usize = 6;
/// Letters that are nearer than this many times their height are one region.
const REGION_GAP: f64 = 1.2;
/// The percentage of its box that a bullet fills at the least. A true disc fills 78.
const DISC_FILL: usize = 72;
/// What recognisers give for the bullet, which they do not know.
const READINGS_OF_A_BULLET: [char; 10] = ['¢', '©', '®', '*', '°', '«', '»', '+', '@', 'e'];

pub(super) fn amend(
    words: &mut Vec<Word>,
    picture: &Bitmap,
    letters: &[Blot],
    reader: Reader<'_>,
) -> Result<(), Error> {
    words.retain(|word| is_print(word, letters));
    add_missed(words, picture, letters, reader)?;
    for word in words.iter_mut().filter(|word| is_bullet(word, letters)) {
        word.text = "•".to_owned();
    }
    for word in words {
        signs::restore_bar(word, picture);
    }
    Ok(())
}

/// Reads the letters that no word covers, by themselves.
fn add_missed(
    words: &mut Vec<Word>,
    picture: &Bitmap,
    letters: &[Blot],
    reader: Reader<'_>,
) -> Result<(), Error> {
    for batch in missed(words, letters).chunks(strips::BATCH) {
        let strips: Vec<Strip> = batch
            .iter()
            .map(|&area| {
                Strip::cut(
                    picture,
                    area,
                    (SHOWN_HEIGHT / area.height()).clamp(LEAST_ZOOM, MOST_ZOOM),
                )
            })
            .collect();
        let first_line = words.iter().map(|word| word.line + 1).max().unwrap_or(0);
        let known = words.len();
        for word in strips::recognise(&strips, reader)?.into_iter().flatten() {
            let is_new = !words[..known].iter().any(|whole| is_end_of(&word, whole));
            if is_new && word.confidence >= LEAST_CONFIDENCE && is_print(&word, letters) {
                words.push(Word { line: first_line + word.line, ..word });
            }
        }
    }
    Ok(())
}

/// Whether a word can be print at all. One with letters must stand on ink of a letter's size.
fn is_print(word: &Word, letters: &[Blot]) -> bool {
    if word.text.contains(char::is_alphanumeric) {
        letters_in(letters, word.bounds).next().is_some()
    } else {
        word.confidence >= LEAST_CONFIDENCE_OF_SIGN
    }
}

/// Whether `part` is the beginning or the end of a word that was read, but whose box is too short.
fn is_end_of(part: &Word, whole: &Word) -> bool {
    let is_level = (whole.top()..whole.bottom()).contains(&((part.top() + part.bottom()) / 2));
    // One letter may be a word of its own, and a figure may be repeated.
    let is_syllable =
        (2..whole.text.len()).contains(&part.text.len()) && !part.text.contains(char::is_numeric);
    let near = whole.bottom().abs_diff(whole.top()) / 2;
    let begins = part.right().abs_diff(whole.left()) < near && whole.text.starts_with(&part.text);
    let ends = part.left().abs_diff(whole.right()) < near && whole.text.ends_with(&part.text);
    is_level && is_syllable && (begins || ends)
}

/// No letter is a solid disc.
fn is_bullet(word: &Word, letters: &[Blot]) -> bool {
    if word.text.chars().count() != 1 || !word.text.contains(READINGS_OF_A_BULLET) {
        return false;
    }
    let mut blots = letters_in(letters, word.bounds);
    blots.next().is_some_and(|blot| is_disc(&letters[blot])) && blots.next().is_none()
}

/// Whether a blot is as wide as high, within a fifth, and solid.
fn is_disc(blot: &Blot) -> bool {
    5 * blot.width().abs_diff(blot.height()) <= blot.height()
        && 100 * blot.area >= DISC_FILL * blot.box_area()
}

/// The areas of the letters that no word covers, joined along their lines.
fn missed(words: &[Word], letters: &[Blot]) -> Vec<Rect> {
    let mut is_read = vec![false; letters.len()];
    for word in words {
        let [left, top, right, bottom] = word.bounds;
        let around = [
            left.saturating_sub(SLACK_ACROSS),
            top.saturating_sub(SLACK_DOWN),
            right + SLACK_ACROSS,
            bottom + SLACK_DOWN,
        ];
        for index in letters_in(letters, around) {
            is_read[index] = true;
        }
    }
    let unread = letters.iter().zip(is_read).filter(|(_, is_read)| !is_read);
    let areas = regions(unread.map(|(blot, _)| blot.rectangle()).collect());
    if areas.len() > MOST_MISSED {
        return Vec::new();
    }
    areas.into_iter().map(|area| area.inflate(MARGIN_ACROSS, MARGIN_DOWN)).collect()
}

/// The areas of letters, joined along their lines. Past [`MOST_REGIONS`], the rest is left out.
pub(super) fn regions(mut letters: Vec<Rect>) -> Vec<Rect> {
    letters.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let mut areas: Vec<Rect> = Vec::new();
    for letter in letters {
        let has_room = areas.len() < MOST_REGIONS;
        match areas.iter_mut().rfind(|area| goes_on_with(area, &letter)) {
            Some(area) => *area = area.union(letter),
            None if has_room => areas.push(letter),
            None => break,
        }
    }
    areas
}

fn goes_on_with(area: &Rect, letter: &Rect) -> bool {
    let is_level = (area.y0..area.y1).contains(&letter.center().y)
        || (letter.y0..letter.y1).contains(&area.center().y);
    is_level && letter.x0 - area.x1 < REGION_GAP * area.height().max(letter.height())
}

#[test]
fn a_solid_disc_is_a_bullet_and_a_ring_is_not() {
    use super::ink;
    for (hole, expected) in [(0.0, true), (7.0, false)] {
        let radius = |at: usize| ((at % 40) as f32 - 20.0).hypot((at / 40) as f32 - 20.0);
        let pixels =
            (0..1600).map(|at| if (hole..10.0).contains(&radius(at)) { 0 } else { 255 }).collect();
        let letters = ink::blots(ink::runs(&Bitmap { width: 40, height: 40, pixels }, ink::INK));
        let word =
            Word { text: "©".to_owned(), bounds: [9, 9, 31, 31], confidence: 80.0, line: 0 };
        assert_eq!(is_bullet(&word, &letters), expected);
    }
}

#[test]
fn letters_outside_the_box_of_their_word_are_not_read_twice() {
    let word = |text: &str, left, right| Word {
        text: text.to_owned(),
        bounds: [left, 0, right, 30],
        confidence: 90.0,
        line: 0,
    };
    let whole = word("NOTICE", 150, 200);
    assert!(is_end_of(&word("NO", 100, 146), &whole) && is_end_of(&word("CE", 204, 250), &whole));
    assert!(!is_end_of(&word("NO", 60, 110), &whole) && !is_end_of(&word("IF", 100, 146), &whole));
}
