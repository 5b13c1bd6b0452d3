//! Checks a recogniser's words against the ink: drops what is no print, and adds what it missed.

use onediff_pages::Bitmap;

use super::ink::Blot;
use super::phrases::letters_in;
use super::{points, reread, signs};
use crate::recogniser::Reader;
use crate::{Error, Word};

/// Below this confidence, a sign without letters is dirt.
const LEAST_CONFIDENCE_OF_SIGN: f32 = 30.0;
/// The signs that are as large as a letter, and belong to a figure. A speck near one can cost it
/// all confidence.
const VALUE_SIGNS: [char; 5] = ['%', '$', '€', '£', '§'];
/// What a recogniser makes of the scrap of an upright rule, and how many pixels it may lie beside
/// that rule.
const READINGS_OF_A_BORDER: [char; 6] = ['|', '{', '}', '[', ']', '!'];
const BORDER_REACH: usize = 6;
/// The box of a word of one letter may end so many pixels before the middle of its ink.
const LAG: usize = 10;
/// The percentage of its box that a bullet fills at the least. A true disc fills 78.
const DISC_FILL: usize = 72;
/// What recognisers give for the bullet, which they do not know.
const READINGS_OF_A_BULLET: [char; 10] = ['¢', '©', '®', '*', '°', '«', '»', '+', '@', 'e'];

pub(super) fn amend(
    words: &mut Vec<Word>,
    picture: &Bitmap,
    level: u8,
    letters: &[Blot],
    reader: Reader<'_>,
) -> Result<(), Error> {
    words.retain(|word| is_print(word, letters));
    reread::weak_lines(words, picture, letters, reader)?;
    for word in words.iter_mut().filter(|word| is_bullet(word, letters)) {
        word.text = "•".to_owned();
    }
    for word in words {
        signs::restore_bar(word, picture);
        points::restore(word, picture, level);
    }
    Ok(())
}

/// Takes out the signs that were read where the border of a cell was not wholly cleaned away.
pub(super) fn drop_scraps_of_borders(words: &mut Vec<Word>, rules: &[[usize; 4]]) {
    words.retain(|word| {
        let columns = word.left().saturating_sub(BORDER_REACH)..word.right() + BORDER_REACH;
        let middle = (word.top() + word.bottom()) / 2;
        let is_on = |&[x, top, _, bottom]: &[usize; 4]| {
            columns.contains(&x) && (top..bottom).contains(&middle)
        };
        !(word.text.trim_matches(READINGS_OF_A_BORDER).is_empty() && rules.iter().any(is_on))
    });
}

/// Whether a word can be print at all. One with letters must stand on ink of a letter's size.
fn is_print(word: &Word, letters: &[Blot]) -> bool {
    if word.text.contains(char::is_alphanumeric) || word.text.contains(VALUE_SIGNS) {
        let [left, top, right, bottom] = word.bounds;
        letters_in(letters, [left, top, right + LAG, bottom]).next().is_some()
    } else {
        word.confidence >= LEAST_CONFIDENCE_OF_SIGN
    }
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
fn a_bar_on_a_border_is_dropped_and_a_bracket_beside_one_is_not() {
    let word = |text: &str, left| Word::new(text.to_owned(), [left, 60, left + 8, 100], 80.0, 0);
    let mut words = vec![word("|", 98), word("1", 98), word("[", 130)];
    drop_scraps_of_borders(&mut words, &[[100, 0, 101, 200]]);
    assert_eq!(words.iter().map(|word| &*word.text).collect::<Vec<_>>(), ["1", "["]);
}
