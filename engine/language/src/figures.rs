//! Signs whose meaning depends on the spaces around them.

use crate::script::needs_no_space;

/// An em dash is never a minus sign.
const MINUS_SIGNS: [char; 7] =
    ['-', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2212}', '－'];
const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// If a minus sign or a decimal point at `at` opens a figure, the offset of that figure's first
/// digit.
///
/// One does in `2 -8`, `−$500` and `at .5%`, and none in `2-8` or `adjustment – 500`.
#[inline]
pub fn signed_figure(text: &str, at: usize) -> Option<usize> {
    match text.as_bytes()[at..] {
        [b'.', b' ', ..] => None,
        [b'-' | b'.' | 0x80.., ..] => first_digit(text, at),
        _ => None,
    }
}

fn first_digit(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..]
        .strip_prefix(MINUS_SIGNS)
        .map(|rest| rest.strip_prefix(CURRENCY_SIGNS).unwrap_or(rest));
    let rest = rest.or_else(|| text[at..].strip_prefix('.'))?;
    let opens = text[..at].chars().next_back().is_none_or(|before| {
        before.is_whitespace()
            || "([".contains(before)
            || CURRENCY_SIGNS.contains(&before)
            || needs_no_space(before)
    });
    (opens && rest.starts_with(char::is_numeric)).then_some(text.len() - rest.len())
}

/// How many characters of `text` force what follows them to be printed backwards, so that `19`
/// shows as `91` (Unicode Standard Annex 9, 2.2).
pub fn reversals(text: &str, span: std::ops::Range<usize>) -> usize {
    let runs_leftwards = |c: char| c.is_alphabetic() && ('\u{590}'..='\u{8FF}').contains(&c);
    let mut count = 0;
    // The offset of the next letter, digit or paragraph mark. Many overrides may share it.
    let mut next = 0;
    for (at, sign) in text[span.clone()].match_indices(['\u{202D}', '\u{202E}']) {
        next = next.max(span.start + at);
        let rest = &text[next..];
        next += rest.find(|c: char| c == '\r' || c.is_alphanumeric()).unwrap_or(rest.len());
        let letter = text[next..].chars().next().filter(|&c| c != '\r');
        count += usize::from(letter.is_some_and(|c| runs_leftwards(c) == (sign == "\u{202D}")));
    }
    count
}
