//! Gives one spelling to characters that differ only in how they are set.

use unicode_normalization::UnicodeNormalization;

/// Text as it would be typed: ligatures and presentation forms spelt out, and nothing that has no
/// ink.
pub fn as_typed(text: &str) -> Box<[char]> {
    let mut characters = Vec::with_capacity(1);
    for character in text.chars() {
        match character {
            '\0'..='\u{8}'
            | '\u{200B}'
            | '\u{200E}'
            | '\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}' => {}
            '\u{2066}'..='\u{2069}'
            | '\u{FEFF}'
            | '\u{FFFC}'
            | '\u{FE00}'..='\u{FE0F}'
            | '\u{E0100}'..='\u{E01EF}' => {}
            blank if blank.is_whitespace() => characters.push(' '),
            '\u{AD}' | '\u{2010}' | '\u{2011}' => characters.push('-'),
            // Word's bullets, in the private codes of Symbol and Wingdings.
            '\u{F0B7}' => characters.push('•'),
            '\u{F0A7}' => characters.push('▪'),
            // The forms that punctuation takes in vertical writing.
            '\u{FE10}'..='\u{FE19}' | '\u{FE30}'..='\u{FE48}' => {
                characters.extend(std::iter::once(character).nfkc())
            }
            // Han radicals, compatibility ideographs, ligatures and the joined forms of Arabic.
            '\u{2E80}'..='\u{2FDF}' | '\u{F900}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => {
                characters.extend(std::iter::once(character).nfkc());
            }
            other => characters.push(other),
        }
    }
    characters.into()
}
