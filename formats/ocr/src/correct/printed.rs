//! Tells a sign that was added from dust, by its ink.
//!
//! A recogniser is never sure of a lone dash, and drops a leading point at the next look. Neither
//! shows that the sign is not there.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::imprint::Imprint;
use super::likeness::plain;
use super::typecase::{is_on_baseline, longest_speck};

/// The signs that are larger than a speck and lower than a letter, in their [`plain`] forms.
const SMALL_SIGNS: &str = "-~'\"*,;=%°";
/// Those that are two such blots.
const DOUBLE_SIGNS: &str = "\"=%";
/// Such a sign is lower than this many ems, and a small letter is not.
const SIGN_HEIGHT: f32 = 0.43;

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

/// How many points and commas stand just before a digit.
fn decimal_points(text: &str) -> usize {
    text.split(['.', ',']).skip(1).filter(|rest| rest.starts_with(char::is_numeric)).count()
}

/// Whether `seen` has a sign that `expected` lacks, and that could mean something.
pub(super) fn adds_sign(seen: &str, expected: &str) -> bool {
    small_signs(seen) > small_signs(expected) || decimal_points(seen) > decimal_points(expected)
}

/// Whether `ink`, whose font size is `size`, has that sign.
pub(super) fn has_added_sign(seen: &str, expected: &str, ink: &Imprint, size: f32) -> bool {
    // The blots are transposed, so their width is their height on the page.
    let mut low = ink.blots();
    low.retain(|blot| (blot.width() as f32) < SIGN_HEIGHT * size);
    let large =
        low.iter().filter(|blot| blot.width().max(blot.height()) as f32 > longest_speck(size));
    let on_baseline = low.iter().filter(|blot| is_on_baseline(blot));
    small_signs(seen) > small_signs(expected) && large.count() > small_signs(expected)
        || decimal_points(seen) > decimal_points(expected) && on_baseline.count() > points(expected)
}
