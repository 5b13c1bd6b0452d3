//! Tells a sign that was added from dust, by its ink.
//!
//! A recogniser is never sure of a lone dash, and drops a leading point at the next look. Neither
//! shows that the sign is not there.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::imprint::Imprint;
use super::likeness::plain;
use super::typecase::is_on_baseline;

/// The signs that are larger than a speck and lower than a letter, in their [`plain`] forms.
const SMALL_SIGNS: &str = "-~'\"*,;=%°";
/// Those that are two such blots.
const DOUBLE_SIGNS: &str = "\"=%";
/// Such a sign is lower than this many ems, and a small letter is not.
const SIGN_HEIGHT: f32 = 0.43;
/// The shortest, an apostrophe, is at least so many ems long.
const SIGN_LENGTH: f32 = 0.2;

/// How many blots of that size a text has.
fn small_signs(text: &str) -> usize {
    let text = plain(text);
    let accents = text.nfd().filter(|&c| is_combining_mark(c)).count();
    let count = |signs: &str| text.matches(|c| signs.contains(c)).count();
    accents + count(SMALL_SIGNS) + count(DOUBLE_SIGNS)
}

fn points(text: &str) -> usize {
    text.matches(['.', ',', ':', ';']).count()
}

/// How many points, commas and colons stand just before a digit.
fn decimal_points(text: &str) -> usize {
    text.split(['.', ',', ':']).skip(1).filter(|rest| rest.starts_with(char::is_numeric)).count()
}

/// A comma for a point is no added sign.
fn adds_small_sign(seen: &str, expected: &str) -> bool {
    let commas = |text: &str| text.matches([',', ';']).count();
    let is_point_for_point = points(seen) == points(expected);
    let swapped =
        if is_point_for_point { commas(seen).saturating_sub(commas(expected)) } else { 0 };
    small_signs(seen) > small_signs(expected) + swapped
}

/// A figure such as `4.1` has no use for a second.
fn adds_decimal_point(seen: &str, expected: &str) -> bool {
    decimal_points(seen) > 0 && decimal_points(expected) == 0
}

/// Whether `seen` has a sign that `expected` lacks, and that could mean something.
pub(super) fn adds_sign(seen: &str, expected: &str) -> bool {
    adds_small_sign(seen, expected) || adds_decimal_point(seen, expected)
}

/// Whether `ink`, whose font size is `size`, has that sign.
pub(super) fn has_added_sign(seen: &str, expected: &str, ink: &Imprint, size: f32) -> bool {
    // The blots are transposed, so their width is their height on the page.
    let mut low = ink.blots();
    low.retain(|blot| (blot.width() as f32) < SIGN_HEIGHT * size);
    let large =
        low.iter().filter(|blot| blot.width().max(blot.height()) as f32 >= SIGN_LENGTH * size);
    let on_baseline = low.iter().filter(|blot| is_on_baseline(blot));
    adds_small_sign(seen, expected) && large.count() > small_signs(expected)
        || adds_decimal_point(seen, expected) && on_baseline.count() > points(expected)
}
