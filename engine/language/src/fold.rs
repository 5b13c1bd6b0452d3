//! Which characters differ only in typography.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::script::is_hangul;

/// A hyphen that is probably there only because a line ended, or a Word optional hyphen.
pub const OPTIONAL_HYPHEN: char = '\u{AD}';

/// Whether a character prints nothing.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        OPTIONAL_HYPHEN
        | '\u{640}' // the stroke that stretches an Arabic word
        | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' // direction marks
        | '\u{2060}'..='\u{2069}' | '\u{FEFF}' // joiners and isolates
        | '\u{FE00}'..='\u{FE0F}' // variation selectors
    )
}

fn straighten(character: char) -> char {
    match character {
        '‘' | '’' | '‚' | '‛' | '′' | '`' | '´' | '‹' | '›' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => character,
    }
}

fn is_raised_digit_or_fraction(character: char) -> bool {
    matches!(
        character,
        '²' | '³' | '¹' | '¼'..='¾' | '\u{2070}'..='\u{2089}' | '\u{2150}'..='\u{215E}'
    )
}

/// One spelling for all that look alike or are set alike: quotes, dashes, ligatures, widths and
/// accents.
///
/// Raised digits and fractions stay as they are, since 10² is not 102.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('`') {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    for part in text.split_inclusive(is_raised_digit_or_fraction) {
        let foldable = part.trim_end_matches(is_raised_digit_or_fraction);
        let visible = foldable.chars().filter(|&character| !is_invisible(character));
        folded.extend(visible.map(straighten).nfkc().map(straighten));
        folded.push_str(&part[foldable.len()..]);
    }
    Cow::Owned(folded)
}

/// A folded word in small letters and ASCII digits, without accents or vowel signs. The lexicon is
/// searched in this form.
pub fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        let has_capital = word.contains(|character: char| character.is_ascii_uppercase());
        return if has_capital { word.to_ascii_lowercase().into() } else { word.into() };
    }
    // A Korean syllable would come apart into its letters.
    if word.contains(is_hangul) {
        return word.to_lowercase().into();
    }
    let letters = word.nfd().filter(|&character| !is_accent(character));
    let plain: String = letters.flat_map(char::to_lowercase).map(simplify).collect();
    plain.replace('ß', "ss").into()
}

/// An Arabic word without its article. "ألف" (thousand) only looks as if it had one.
pub(crate) fn without_article(word: &str) -> &str {
    word.strip_prefix("ال").filter(|rest| rest.chars().count() > 2).unwrap_or(word)
}

/// The voicing marks of kana are no accents: they make other words.
fn is_accent(character: char) -> bool {
    is_combining_mark(character) && !matches!(character, '\u{3099}' | '\u{309A}')
}

/// Arabic has digits of its own, and two final letters that writers exchange freely.
fn simplify(character: char) -> char {
    match character {
        '٠'..='٩' => char::from(b'0' + (character as u32 - '٠' as u32) as u8),
        '۰'..='۹' => char::from(b'0' + (character as u32 - '۰' as u32) as u8),
        'ة' => 'ه',
        'ى' => 'ي',
        _ => character,
    }
}
