//! Finds the words that a line runs through. A recogniser reads them as if it were not there.

use onediff_pages::{Bitmap, ScannedWord};

use super::ink::INK;

/// The band, in ems above the baseline, that lies within the small letters.
const BAND: std::ops::Range<f32> = 0.1..0.42;
/// Fewer letters than this may touch each other all the way.
const FEWEST_LETTERS: usize = 3;
/// A line through so few must also reach this many ems past them on both sides.
const OVERHANG: f32 = 0.12;
/// A pen may drift by a pixel in so many. A path along the curves of letters that touch needs more.
const DRIFT_STEP: usize = 4;

/// Whether unbroken ink runs from a word's first letter to its last, in a picture that still has
/// its lines.
///
/// Lengths are in pixels.
pub(super) fn is_struck(
    picture: &Bitmap,
    text: &str,
    [left, right]: [usize; 2],
    baseline: f32,
    size: f32,
) -> bool {
    let rows = (baseline - BAND.end * size) as usize
        ..picture.height.min((baseline - BAND.start * size) as usize);
    let is_short = text.matches(char::is_alphanumeric).count() < FEWEST_LETTERS
        || (right.saturating_sub(left) as f32) < size;
    let overhang = if is_short { (OVERHANG * size) as usize } else { 0 };
    let columns = left.saturating_sub(overhang)..picture.width.min(right + overhang);
    // A dash is nothing but such a line.
    if !text.contains(char::is_alphanumeric)
        || columns.is_empty()
        || rows.len() >= u128::BITS as usize
    {
        return false;
    }
    // The rows in which ink has come unbroken from the left, a bit for each.
    let mut reached = u128::MAX;
    let mut inked = 0;
    for x in columns.clone() {
        let ink =
            rows.clone().fold(0u128, |bits, y| bits << 1 | u128::from(picture.row(y)[x] < INK));
        if x.is_multiple_of(DRIFT_STEP) {
            reached |= reached << 1 | reached >> 1;
        }
        reached &= ink;
        inked += ink.count_ones() as usize;
    }
    let is_on_dark = 4 * inked > 3 * columns.len() * rows.len();
    reached != 0 && !is_on_dark
}

/// Takes the line on over the signs and short words between struck ones.
pub(super) fn settle(words: &mut [ScannedWord]) {
    for at in 1..words.len().saturating_sub(1) {
        let is_between = words[at - 1].is_struck && words[at + 1].is_struck;
        words[at].is_struck |= is_between && words[at].text.chars().count() < FEWEST_LETTERS;
    }
}

#[test]
fn a_slanted_line_through_letters_is_found_and_an_underline_is_not() {
    for (line, expected) in [(Some(46), true), (Some(63), false), (None, false)] {
        let mut picture = Bitmap::white(120, 80);
        (38..60)
            .for_each(|y| (10..110).filter(|x| x % 12 < 4).for_each(|x| picture.row_mut(y)[x] = 0));
        line.into_iter()
            .flat_map(|y| y..y + 2)
            .for_each(|y| (5..115).for_each(|x| picture.row_mut(y + x / 20)[x] = 0));
        assert_eq!(is_struck(&picture, "not", [10, 110], 60.0, 44.0), expected, "{line:?}");
    }
}
