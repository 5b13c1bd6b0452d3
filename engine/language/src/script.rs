//! Which script a character is of.

/// What closes the number of an article, chapter or paragraph, as `条` does in `第三条`.
pub const HAN_PART_SIGNS: &str = "条條章節节款項项";

/// Whether a character is a letter of a script that puts no spaces between words.
#[inline]
pub fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{E01}'..='\u{EFF}' // Thai and Lao
        | '\u{1000}'..='\u{109F}' // Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{2E80}'..='\u{2FDF}' // Han radicals
        | '\u{3005}'..='\u{3007}' // 々, 〆 and 〇
        | '\u{3041}'..='\u{30FA}' | '\u{30FC}' | '\u{FF66}'..='\u{FF9D}' // kana
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' // Han
    )
}

/// Whether text is set without a space beside this character, even where a line ends: the letters
/// of [`is_unspaced`], and the wide signs, digits and letters that are written among them.
#[inline]
pub fn needs_no_space(character: char) -> bool {
    // It is asked of every glyph, and most stand before Thai in Unicode.
    if character < '\u{E01}' {
        return false;
    }
    is_unspaced(character)
        || matches!(
            character,
            '\u{2FE0}'..='\u{312F}' | '\u{3190}'..='\u{33FF}' | '\u{FF00}'..='\u{FF9F}'
        )
}

/// Whether a character is a Japanese syllable of either kind.
pub fn is_kana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30FA}')
}

/// Whether a character is of the Japanese syllables that spell particles and endings.
pub fn is_hiragana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{309F}')
}

/// Whether a character is of the Japanese syllables that spell foreign words and names.
pub fn is_katakana(character: char) -> bool {
    matches!(character, '\u{30A1}'..='\u{30FC}') && character != '・'
}

/// Whether a character is a Korean syllable.
pub fn is_hangul(character: char) -> bool {
    matches!(character, '가'..='힣')
}

/// Whether a character is of the Arabic script, with its digits, signs and Persian letters.
pub fn is_arabic(character: char) -> bool {
    matches!(character, '\u{600}'..='\u{6FF}')
}

/// Whether a character is a letter of the Arabic alphabet proper.
pub fn is_arabic_letter(character: char) -> bool {
    matches!(character, '\u{620}'..='\u{64A}')
}

#[cfg(test)]
mod tests {
    use super::{is_unspaced, needs_no_space};

    #[test]
    fn wide_signs_need_no_space_but_are_no_letters() {
        for letter in "ก甲あカក".chars() {
            assert!(is_unspaced(letter) && needs_no_space(letter), "{letter}");
        }
        for sign in "。（」３".chars() {
            assert!(!is_unspaced(sign) && needs_no_space(sign), "{sign}");
        }
        assert!(!"a1.가م".contains(needs_no_space));
    }
}
