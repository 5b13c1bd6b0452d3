//! Which characters differ only in typography.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::OPTIONAL_HYPHEN;

/// Characters that print nothing: joiners, direction marks, variation selectors and the Arabic stretch.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, OPTIONAL_HYPHEN | '\u{61C}' | '\u{640}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// Characters of scripts that put no spaces between words, so that each is a token.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
        || matches!(c, '\u{2E80}'..='\u{2FDF}' | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30FA}' | '\u{30FC}')
        || matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9D}')
        || matches!(c, '\u{20000}'..='\u{3FFFF}')
}

fn plain(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | '′' | '`' | '´' | '‹' | '›' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}

/// One spelling for all that look alike or are set alike: quotes, dashes, ligatures, widths and accents.
///
/// Raised digits and fractions stay as they are, since 10² is not 102.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('`') {
        return Cow::Borrowed(text);
    }
    let is_kept = |c: char| matches!(c, '²' | '³' | '¹' | '¼'..='¾' | '\u{2070}'..='\u{2089}' | '\u{2150}'..='\u{215E}');
    let mut folded = String::with_capacity(text.len());
    for part in text.split_inclusive(is_kept) {
        let foldable = part.trim_end_matches(is_kept);
        folded.extend(foldable.chars().filter(|&c| !is_invisible(c)).map(plain).nfkc().map(plain));
        folded.push_str(&part[foldable.len()..]);
    }
    Cow::Owned(folded)
}
