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
/// With a speck beside it, it may be read as so many letters, though never with this confidence.
const SCRAP_LETTERS: usize = 2;
const SURE_SCRAP: f32 = 60.0;
/// Two readings of one piece of ink share so much of the smaller one's box.
const SHARED_AREA: f64 = 0.8;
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
    words.retain(|word| has_ink(word, picture, level));
    drop_second_readings(words);
    for word in words.iter_mut().filter(|word| is_bullet(word, letters)) {
        word.text = "•".to_owned();
    }
    for word in words {
        signs::restore_bar(word, picture);
        points::restore(word, picture, level);
    }
    Ok(())
}

/// Takes out the words that were read on the ink of a longer one, as "or" on "Performance".
fn drop_second_readings(words: &mut Vec<Word>) {
    let mut by_top: Vec<usize> = (0..words.len()).collect();
    by_top.sort_by_key(|&index| words[index].top());
    let mut is_kept = vec![true; words.len()];
    for (place, &upper) in by_top.iter().enumerate() {
        let level = by_top[place + 1..].iter();
        for &lower in level.take_while(|&&own| words[own].top() < words[upper].bottom()) {
            for (part, whole) in [(upper, lower), (lower, upper)] {
                is_kept[part] &= !(is_kept[whole] && is_part_of(&words[part], &words[whole]));
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    words.retain(|_| is_kept.next().unwrap_or(true));
}

fn is_part_of(part: &Word, whole: &Word) -> bool {
    let shared = part.area().intersect(whole.area()).area();
    part.line != whole.line
        && shared >= SHARED_AREA * part.area().area()
        && whole.text.contains(&part.text)
}

/// Takes out the signs that were read where the border of a cell was not wholly cleaned away.
pub(super) fn drop_scraps_of_borders(words: &mut Vec<Word>, rules: &[[usize; 4]]) {
    words.retain(|word| {
        let columns = word.left().saturating_sub(BORDER_REACH)..word.right() + BORDER_REACH;
        let middle = (word.top() + word.bottom()) / 2;
        let is_on = |&[x, top, _, bottom]: &[usize; 4]| {
            columns.contains(&x) && (top..bottom).contains(&middle)
        };
        let may_be_scrap = word.text.trim_matches(READINGS_OF_A_BORDER).is_empty()
            || word.text.len() <= SCRAP_LETTERS
                && word.confidence < SURE_SCRAP
                && !word.text.contains(char::is_numeric);
        !(may_be_scrap && rules.iter().any(is_on))
    });
}

/// A recogniser makes up signs, such as `_`, for the white before a tab or the next cell.
fn has_ink(word: &Word, picture: &Bitmap, level: u8) -> bool {
    let columns = word.left().min(picture.width)..picture.width.min(word.right() + LAG);
    let mut rows = word.top()..word.bottom().min(picture.height);
    // The ink of an empty box was taken out before.
    word.text.contains(|c: char| c.is_alphanumeric() || "[]()☐".contains(c))
        || rows.any(|y| picture.row(y)[columns.clone()].iter().any(|&own| own < level))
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
fn ink_that_was_read_twice_gives_one_word() {
    let word = |text: &str, bounds, line| Word::new(text.to_owned(), bounds, 90.0, line);
    let whole = word("Performance", [0, 0, 220, 30], 0);
    let mut words = vec![whole.clone(), word("or", [70, 8, 110, 30], 1), Word { line: 2, ..whole }];
    words.push(word("or", [70, 50, 110, 72], 3));
    drop_second_readings(&mut words);
    assert_eq!(words.iter().map(|word| word.line).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn a_sign_needs_ink() {
    let mut picture = Bitmap::white(100, 40);
    picture.row_mut(20)[60..75].fill(0);
    let dash = |left| Word::new("-".to_owned(), [left, 18, left + 20, 23], 90.0, 0);
    assert_eq!([10, 58].map(|left| has_ink(&dash(left), &picture, 128)), [false, true]);
}

#[test]
fn a_bar_on_a_border_is_dropped_and_a_bracket_beside_one_is_not() {
    let word = |text: &str, left| Word::new(text.to_owned(), [left, 60, left + 8, 100], 80.0, 0);
    let mut words = vec![word("|", 98), word("1", 98), word("[", 130)];
    drop_scraps_of_borders(&mut words, &[[100, 0, 101, 200]]);
    assert_eq!(words.iter().map(|word| &*word.text).collect::<Vec<_>>(), ["1", "["]);
}
