//! Finds the words that a line runs through. A recogniser reads them as if it were not there.

use super::clean::INK;
use crate::Bitmap;

/// The band, in ems above the baseline, that lies within the small letters.
const BAND: (f32, f32) = (0.1, 0.42);

/// Whether unbroken ink runs from a word's first letter to its last, in a picture that still has its lines.
///
/// Lengths are in pixels.
pub(super) fn is_struck(
    picture: &Bitmap,
    text: &str,
    [left, right]: [usize; 2],
    baseline: f32,
    size: f32,
) -> bool {
    let rows = (baseline - BAND.1 * size) as usize
        ..picture.height.min((baseline - BAND.0 * size) as usize);
    let columns = left..right.min(picture.width);
    if text.matches(char::is_alphanumeric).count() < 3
        || (columns.len() as f32) < size
        || rows.len() >= u128::BITS as usize
    {
        return false;
    }
    let ink = |x: usize| {
        rows.clone().fold(0u128, |bits, y| bits << 1 | u128::from(picture.row(y)[x] < INK))
    };
    // A pen may drift by a pixel in four. A path along the curves of letters that touch needs more.
    let step = |reached: u128, x: usize| {
        ink(x) & if x.is_multiple_of(4) { reached | reached << 1 | reached >> 1 } else { reached }
    };
    let is_on_dark = || {
        4 * columns.clone().map(|x| ink(x).count_ones() as usize).sum::<usize>()
            > 3 * columns.len() * rows.len()
    };
    columns.clone().fold(u128::MAX, step) != 0 && !is_on_dark()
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
