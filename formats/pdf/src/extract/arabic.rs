//! Checks the Arabic letter that a map states against the font program's own table.
//!
//! Word makes its map from the first word in which it meets a glyph, and miscounts after a
//! ligature. One medial jeem is then `ى`, or a final one a space, throughout the file.

use unicode_normalization::UnicodeNormalization;

/// Letters that share a joined form, as the Arabic and the Persian yeh do.
const SHARED_FORMS: [&str; 6] = ["يیىې", "كکڪ", "هھہەة", "نں", "فڧ", "قڨ"];

/// The letter that the program's table has for a glyph, if the `stated` text cannot be it.
pub(super) fn belied(stated: &str, named: char) -> Option<char> {
    if is_sign(named) && stated == " " {
        return Some(named);
    }
    let mut letters = std::iter::once(named).nfkc();
    let letter = letters.next().filter(|&letter| is_letter(letter) && letters.next().is_none())?;
    // A vowel sign may be stated with its letter.
    let mut own = stated.nfkc().filter(|&c| !is_sign(c));
    let is_same = |other: char| {
        other == letter
            || SHARED_FORMS.iter().any(|forms| forms.contains(other) && forms.contains(letter))
    };
    let first = own.next()?;
    let is_alone = own.next().is_none();
    // Fonts build a letter with dots or a hamza, such as `أ` or `گ`, on the glyph of a plain one.
    let is_built_on_it = is_alone && (first > 'ي' || first.nfd().next() == Some(letter));
    let may_be_it = is_built_on_it || is_alone && is_same(first);
    (!may_be_it).then_some(letter)
}

/// A vowel sign or a hamza, which stands over or under a letter.
fn is_sign(character: char) -> bool {
    matches!(character, '\u{64B}'..='\u{65F}')
}

fn is_letter(character: char) -> bool {
    matches!(character, 'ء'..='غ' | 'ف'..='ي')
}

#[test]
fn the_program_overrules_a_wrong_letter_and_not_a_kindred_one() {
    // Medial jeem, final alef maksura, isolated heh.
    for (stated, named, shown) in
        [("ى", '\u{FEA0}', 'ج'), (" ", '\u{FEF0}', 'ى'), ("ه،", '\u{FEE9}', 'ه')]
    {
        assert_eq!(belied(stated, named), Some(shown));
    }
    // The same letter, a Persian yeh, an alef under a hamza of its own, a ligature, a Latin letter.
    for (stated, named) in
        [("ج", '\u{FEA0}'), ("ی", '\u{FEF4}'), ("أ", 'ا'), ("لا", '\u{FEFB}'), ("a", 'b')]
    {
        assert_eq!(belied(stated, named), None, "{stated}");
    }
}
