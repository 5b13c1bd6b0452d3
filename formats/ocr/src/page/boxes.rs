//! Reads the empty boxes of forms, `[  ]`, `(  )` and `☐`, by their shapes. A recogniser skips them,
//! or makes letters of a column of them.
//!
//! Lengths are in pixels at 300 dpi.

use std::ops::Range;

use onediff_pages::Bitmap;

use super::ink::{self, Blot};
use super::phrases::letters_in;
use crate::Word;
use crate::recogniser::CERTAIN;

/// The heights of brackets, from about 6 points to 16.
const HEIGHTS: Range<usize> = 22..70;
/// A bracket is at most this share of its height wide. A `C` is twice that.
const WIDEST: f32 = 0.4;
/// Its ends reach so far beyond its stem.
const SHORTEST_ARM: usize = 2;
/// The two brackets of a box stand level within this.
const LEVEL: usize = 3;
/// A box is at most this many times as wide as high.
const WIDEST_BOX: usize = 3;
/// Its brackets stand at least this share of their height apart, as a space sets them. The halves
/// of a 0 or an O whose hairlines have faded are nearer.
const NARROWEST_BOX: f32 = 0.3;
/// A box is on the line of a word that is no further away than so many times its height.
const LINE_REACH: usize = 4;
/// The sides of a square differ, and its corners are rounded, by less than one part in so many.
const SQUARENESS: usize = 8;
/// The frame of a square lies within one part in so many of its side. Ink further in is a tick.
const FRAME: usize = 5;
/// The languages that have a square among their letters, as 口 is.
const WITH_SQUARE_LETTERS: [&str; 3] = ["chi", "jpn", "kor"];

/// The bracket that a blot is.
fn bracket(blot: &Blot) -> Option<char> {
    let height = blot.height();
    if !HEIGHTS.contains(&height) || blot.width() as f32 > WIDEST * height as f32 {
        return None;
    }
    let columns = |rows: Range<usize>| {
        let runs = blot.runs.iter().filter(|run| rows.contains(&(run.y - blot.top)));
        runs.map(|run| run.columns.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    };
    let end_rows = height / 10;
    let ends = [columns(0..end_rows)?, columns(height - end_rows..height)?];
    let stem = columns(height / 3..2 * height / 3)?;
    let reach_left = ends.iter().all(|end| end.start + SHORTEST_ARM <= stem.start);
    let reach_right = ends.iter().all(|end| end.end >= stem.end + SHORTEST_ARM);
    // The ends of a round bracket also leave the back of its stem.
    let leave_left = ends.iter().all(|end| end.start >= stem.start + SHORTEST_ARM);
    let leave_right = ends.iter().all(|end| end.end + SHORTEST_ARM <= stem.end);
    match (reach_left, reach_right) {
        (false, true) => Some(if leave_left { '(' } else { '[' }),
        (true, false) => Some(if leave_right { ')' } else { ']' }),
        _ => None,
    }
}

/// The bracket that closes the one at `opener`, if nothing stands between them.
fn closer(letters: &[Blot], opener: &Blot, wanted: char) -> Option<usize> {
    let room =
        [opener.right, opener.top, opener.right + WIDEST_BOX * opener.height(), opener.bottom];
    let next = letters_in(letters, room).min_by_key(|&index| letters[index].left)?;
    let blot = &letters[next];
    let is_level =
        blot.top.abs_diff(opener.top) <= LEVEL && blot.bottom.abs_diff(opener.bottom) <= LEVEL;
    let has_room =
        blot.left.saturating_sub(opener.right) as f32 >= NARROWEST_BOX * opener.height() as f32;
    (is_level && has_room && bracket(blot) == Some(wanted)).then_some(next)
}

/// Erases a blot, and gives the word that stands for it.
fn take_as(sign: char, blot: &Blot, picture: &mut Bitmap) -> Word {
    for run in &blot.runs {
        ink::erase(picture, run);
    }
    Word::new(sign.to_string(), blot.bounds(), CERTAIN, 0)
}

/// Takes the empty boxes out of the picture, and gives a word for each of their brackets.
pub(super) fn take(picture: &mut Bitmap, letters: &[Blot]) -> Vec<Word> {
    let mut words = Vec::new();
    for opener in letters {
        let signs = match bracket(opener) {
            Some('[') => ['[', ']'],
            Some('(') => ['(', ')'],
            _ => continue,
        };
        let Some(closer) = closer(letters, opener, signs[1]) else { continue };
        for (blot, sign) in [opener, &letters[closer]].into_iter().zip(signs) {
            words.push(take_as(sign, blot, picture));
        }
    }
    words
}

/// Whether a blot is a square frame with nothing in it. A D has two corners, and an O none.
fn is_empty_square(blot: &Blot, picture: &Bitmap) -> bool {
    let side = blot.height();
    let slack = side / SQUARENESS;
    if !HEIGHTS.contains(&side) || blot.width().abs_diff(side) > slack {
        return false;
    }
    let right = blot.right - 1;
    let bottom = blot.bottom - 1;
    let corners = [[blot.left, blot.top], [right, blot.top], [blot.left, bottom], [right, bottom]];
    // Two upright sides put two runs in most rows.
    let has_two_sides = blot.runs.len() > 3 * side / 2;
    // A bold n has four corners too, but no foot.
    corners.into_iter().all(|corner| has_corner(blot, corner, slack))
        && has_bar(blot, blot.top, slack)
        && has_bar(blot, bottom, slack)
        && has_two_sides
        && is_hollow(blot, picture)
}

/// Whether one of its runs starts or ends within `slack` of a point.
fn has_corner(blot: &Blot, [x, y]: [usize; 2], slack: usize) -> bool {
    blot.runs.iter().any(|run| {
        let across = run.columns.start.abs_diff(x).min((run.columns.end - 1).abs_diff(x));
        run.y.abs_diff(y) + across <= slack
    })
}

/// Whether a run within `slack` of row `y` crosses its middle, and is longer than half a side.
fn has_bar(blot: &Blot, y: usize, slack: usize) -> bool {
    let middle = (blot.left + blot.right) / 2;
    blot.runs.iter().any(|run| {
        run.y.abs_diff(y) <= slack
            && run.columns.contains(&middle)
            && 2 * run.columns.len() > blot.height()
    })
}

/// Whether there is no ink within its frame.
fn is_hollow(blot: &Blot, picture: &Bitmap) -> bool {
    let frame = blot.height() / FRAME;
    let columns = blot.left + frame..blot.right - frame;
    let mut rows = blot.top + frame..blot.bottom - frame;
    !rows.any(|y| columns.clone().any(|x| ink::is_at(picture, x, y)))
}

/// Takes the empty squares out of the picture, and gives a word for each.
pub(super) fn take_squares(picture: &mut Bitmap, letters: &[Blot], language: &str) -> Vec<Word> {
    let mut words = Vec::new();
    if WITH_SQUARE_LETTERS.iter().any(|code| language.contains(code)) {
        return words;
    }
    for blot in letters {
        if is_empty_square(blot, picture) {
            words.push(take_as('☐', blot, picture));
        }
    }
    words
}

/// Sets each bracket on the line of the words beside it, or else on a line of its own.
pub(super) fn set_among(brackets: &[Word], words: &mut Vec<Word>) {
    for bracket in brackets {
        let middle = (bracket.top() + bracket.bottom()) / 2;
        let reach = LINE_REACH * (bracket.bottom() - bracket.top());
        let gap = |word: &Word| {
            let before = word.left().saturating_sub(bracket.right());
            before.max(bracket.left().saturating_sub(word.right()))
        };
        let level = words.iter().filter(|word| (word.top()..word.bottom()).contains(&middle));
        let nearest = level.filter(|word| gap(word) <= reach).min_by_key(|word| gap(word));
        let own_line = || words.iter().map(|word| word.line + 1).max().unwrap_or(0);
        let line = nearest.map_or_else(own_line, |word| word.line);
        let later = words.iter().position(|word| word.line == line && word.left() > bracket.left());
        let end = words.iter().rposition(|word| word.line == line).map(|last| last + 1);
        words.insert(later.or(end).unwrap_or(words.len()), Word { line, ..bracket.clone() });
    }
}

#[test]
fn a_square_is_a_box_if_it_has_corners_and_no_tick() {
    let count = |rounding: usize, is_ticked: bool, language: &str| {
        let mut picture = Bitmap::white(80, 80);
        for (x, y) in (0..32usize).flat_map(|x| (0..32usize).map(move |y| (x, y))) {
            let (across, down) = (x.min(31 - x), y.min(31 - y));
            let is_frame = across.min(down) < 3 || across + down < rounding + 3;
            if is_frame && across + down >= rounding || is_ticked && across.min(down) > 12 {
                picture.row_mut(20 + y)[20 + x] = 0;
            }
        }
        let letters = ink::blots(ink::runs(&picture, ink::INK));
        take_squares(&mut picture, &letters, language).len()
    };
    assert_eq!(count(0, false, "eng"), 1);
    assert_eq!([count(8, false, "eng"), count(0, true, "eng"), count(0, false, "jpn")], [0; 3]);
}

#[test]
fn brackets_without_room_between_them_are_the_halves_of_a_letter() {
    let mut picture = Bitmap::white(120, 80);
    for (stem, arms) in [(20..24, 20..30), (39..43, 33..43)] {
        for y in 20..60 {
            let is_arm = !(23..57).contains(&y);
            picture.row_mut(y)[if is_arm { arms.clone() } else { stem.clone() }].fill(0);
        }
    }
    let letters = ink::blots(ink::runs(&picture, ink::INK));
    assert!(take(&mut picture, &letters).is_empty());
}

#[test]
fn an_empty_box_is_read_by_its_shape_and_a_filled_one_is_left() {
    for (is_filled, expected) in [(false, "[]"), (true, "")] {
        let mut picture = Bitmap::white(120, 80);
        let mut paint = |columns: Range<usize>, rows: Range<usize>| {
            rows.for_each(|y| picture.row_mut(y)[columns.clone()].fill(0))
        };
        for (stem, arms) in [(20..24, 20..30), (76..80, 70..80)] {
            paint(stem, 20..60);
            paint(arms.clone(), 20..23);
            paint(arms, 57..60);
        }
        if is_filled {
            paint(40..58, 32..52);
        }
        let letters = ink::blots(ink::runs(&picture, ink::INK));
        let read: String = take(&mut picture, &letters).into_iter().map(|word| word.text).collect();
        assert_eq!((read.as_str(), ink::is_at(&picture, 21, 40)), (expected, is_filled));
    }
}
