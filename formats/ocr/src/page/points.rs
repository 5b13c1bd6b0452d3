//! Reads the points and commas within a figure from its ink.
//!
//! A recogniser goes by what is usual in its language, and so turns `4.1` into `4,1` and `1,5` into
//! `15`. A comma has a tail below the line, and a point has none.

use kurbo::{Affine, Vec2};
use onediff_pages::Bitmap;

use super::ink::{self, Blot};
use crate::Word;

/// The pixels around a word's box that are looked at.
const MARGIN: usize = 8;
/// A blot with this share of the tallest one's height is a digit.
const DIGIT: f32 = 0.75;
/// In digits' heights: a comma reaches further below the line than the first, and a point ends
/// nearer to it than the second. What lies between is left as it was read.
const COMMA_TAIL: f32 = 0.14;
const POINT_FOOT: f32 = 0.08;
/// A sign begins no higher above the line than this.
const SIGN_TOP: f32 = 0.33;
/// A sign was given room of its own if its digits are so far apart. Dust moves no digit.
const SIGN_ROOM: f32 = 0.38;
/// The pixels before a word's box in which a point is sought.
const ROOM_BEFORE: usize = 30;
/// In digits' heights: the sides of a point, and the widest gap between it and its digit.
const POINT_SIDES: std::ops::Range<f32> = 0.1..0.27;
const POINT_GAP: f32 = 0.33;

/// Corrects the signs between the digits of a word. `level` is that under which a pixel is print.
pub(super) fn restore(word: &mut Word, picture: &Bitmap, level: u8) {
    restore_leading(word, picture, level);
    if word.text.matches(|c: char| c.is_ascii_digit()).count() < 2 {
        return;
    }
    let corner = Vec2::new(word.left() as f64, word.top() as f64) - Vec2::splat(MARGIN as f64);
    let size = word.area().size();
    let [width, height] = [size.width, size.height].map(|side| side as usize + 2 * MARGIN);
    let cut = picture.resampled(width, height, Affine::translate(corner));
    let mut blots = ink::blots(ink::runs(&cut, level));
    // What the edge cuts is part of a neighbour.
    blots
        .retain(|blot| blot.left > 0 && blot.top > 0 && blot.right < width && blot.bottom < height);
    blots.sort_by_key(|blot| blot.left);
    if let Some(text) = respelt(&word.text, &blots) {
        word.text = text;
    }
}

/// Adds the point that opens a figure such as `.50`, which a recogniser mostly leaves out.
fn restore_leading(word: &mut Word, picture: &Bitmap, level: u8) {
    let after_digits = word.text.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_point = after_digits
        .strip_prefix(['.', ','])
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    if after_digits.len() == word.text.len() || has_point {
        return;
    }
    let corner =
        Vec2::new(word.left() as f64 - ROOM_BEFORE as f64, word.top() as f64 - MARGIN as f64);
    let height = word.area().height() as usize + 2 * MARGIN;
    let cut = picture.resampled(3 * ROOM_BEFORE, height, Affine::translate(corner));
    let mut blots = ink::blots(ink::runs(&cut, level));
    blots.retain(|blot| blot.top > 0 && blot.bottom < height);
    blots.sort_by_key(|blot| blot.left);
    let is_digit = |blot: &Blot| {
        2 * blot.height() > height - 2 * MARGIN && blot.right > ROOM_BEFORE + MARGIN / 2
    };
    let Some(first) = blots.iter().position(is_digit) else { return };
    let (before, digit) = (&blots[..first], &blots[first]);
    let Some((point, earlier)) = before.split_last() else { return };
    let share = |pixels: usize| pixels as f32 / digit.height() as f32;
    let is_point = POINT_SIDES.contains(&share(point.width()))
        && POINT_SIDES.contains(&share(point.height()))
        && share(point.bottom.abs_diff(digit.bottom)) <= POINT_FOOT
        && share(digit.left.saturating_sub(point.right)) <= POINT_GAP;
    // A full stop stands as near to the word before it.
    let stands_free =
        earlier.iter().all(|own| share(point.left.saturating_sub(own.right)) > POINT_GAP);
    if is_point && stands_free {
        word.text.insert(0, '.');
        word.bounds[0] = word.left().min((word.left() + point.left).saturating_sub(ROOM_BEFORE));
    }
}

fn respelt(text: &str, blots: &[Blot]) -> Option<String> {
    let tallest = blots.iter().map(Blot::height).max()? as f32;
    let (tall, small): (Vec<&Blot>, Vec<&Blot>) = blots
        .iter()
        .partition(|blot| blot.height() as f32 >= DIGIT * tallest.min(median_height(blots)));
    let is_sign = |c: char| ".,;:".contains(c);
    let characters: Vec<(usize, char)> =
        text.char_indices().filter(|&(_, c)| !is_sign(c)).collect();
    // A percent sign may be three blots, so characters are counted off from the left.
    let known = characters.iter().take_while(|(_, c)| c.is_ascii_digit() || "($€£".contains(*c));
    let known = known.count();
    if tall.len() < known || known == characters.len() && tall.len() > known {
        return None;
    }
    let mut respelt = text.to_owned();
    for index in (1..known).rev() {
        let [(before, left), (after, right)] = [characters[index - 1], characters[index]];
        if !left.is_ascii_digit() || !right.is_ascii_digit() {
            continue;
        }
        let read = &text[before + 1..after];
        let Some((sign, has_room)) = sign_between(tall[index - 1], tall[index], &small) else {
            continue;
        };
        if has_room && read != ":" {
            respelt.replace_range(before + 1..after, sign);
        }
    }
    Some(respelt)
}

/// That of the blots that are no signs.
fn median_height(blots: &[Blot]) -> f32 {
    let tallest = blots.iter().map(Blot::height).max().unwrap_or(0);
    let mut heights: Vec<usize> =
        blots.iter().map(Blot::height).filter(|height| 2 * height > tallest).collect();
    heights.sort_unstable();
    heights.get(heights.len() / 2).map_or(0.0, |&height| height as f32)
}

/// The one sign between two digits, and whether it has room of its own.
fn sign_between(left: &Blot, right: &Blot, small: &[&Blot]) -> Option<(&'static str, bool)> {
    let height = left.height().min(right.height()) as f32;
    let line = left.bottom.min(right.bottom) as f32;
    let mut between = small.iter().filter(|blot| {
        (2 * left.right..=2 * right.left).contains(&(blot.left + blot.right))
            && blot.top as f32 >= line - SIGN_TOP * height
    });
    let sign = between.next().filter(|_| between.next().is_none())?;
    let below = (sign.bottom as f32 - line) / height;
    let has_room = right.left.saturating_sub(left.right) as f32 >= SIGN_ROOM * height;
    if below >= COMMA_TAIL {
        Some((",", has_room))
    } else {
        (below.abs() <= POINT_FOOT).then_some((".", has_room))
    }
}

#[test]
fn a_point_before_a_figure_is_read_if_it_is_on_the_line_and_ends_no_word() {
    // A digit stands on row 50 from column 60, and perhaps a letter ends at column 46.
    for (foot, has_letter, expected) in [(50, false, ".5"), (40, false, "5"), (50, true, "5")] {
        let mut picture = Bitmap::white(140, 80);
        for y in 20..50 {
            picture.row_mut(y)[60..76].fill(0);
            picture.row_mut(y)[30..46].fill(if has_letter { 0 } else { 255 });
        }
        (foot - 5..foot).for_each(|y| picture.row_mut(y)[50..55].fill(0));
        let mut word = Word::new("5".to_owned(), [60, 20, 76, 50], 95.0, 0);
        restore(&mut word, &picture, ink::INK);
        assert_eq!(word.text, expected);
    }
}

#[test]
fn a_sign_in_a_figure_is_what_its_ink_shows() {
    // Two digits that stand on row 50, so far apart, and a sign that ends on a row.
    let cases = [
        ("4,1", 16, 50, "4.1"),
        ("15", 16, 56, "1,5"),
        ("1.5", 16, 56, "1,5"),
        ("15", 7, 50, "15"),
    ];
    for (read, gap, foot, expected) in cases {
        let mut picture = Bitmap::white(120, 80);
        for y in 20..50 {
            picture.row_mut(y)[20..36].fill(0);
            picture.row_mut(y)[36 + gap..52 + gap].fill(0);
        }
        (46..foot).for_each(|y| picture.row_mut(y)[35 + gap / 2..39 + gap / 2].fill(0));
        let mut word = Word::new(read.to_owned(), [20, 20, 52 + gap, foot], 95.0, 0);
        restore(&mut word, &picture, ink::INK);
        assert_eq!(word.text, expected);
    }
}
