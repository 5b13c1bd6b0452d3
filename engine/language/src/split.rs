//! Cuts text into words and punctuation. White space is what lies between them.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::fold::is_invisible;
use crate::script::is_unspaced;

/// The fewest dots that are a leader, as in a table of contents, and not an ellipsis.
const LEADER_DOTS: usize = 4;

/// The spans of the tokens of `text`. With `skip_leaders`, a row of dots counts as white space.
pub fn split(text: &str, skip_leaders: bool) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        at += usize::from(bytes.get(at) == Some(&b' '));
        // Most tokens are ASCII words between spaces.
        if bytes.get(at)?.is_ascii_alphanumeric() {
            let start = at;
            at = ascii_word_end(bytes, at);
            let may_go_on = match bytes.get(at) {
                Some(b'.' | b',') => bytes[at - 1].is_ascii_digit(),
                next => next.is_some_and(|next| !next.is_ascii()),
            };
            if may_go_on {
                at = word_end(text, at);
            }
            return Some(start..at);
        }
        // Most others are signs before a space, which is part of a leader only after a dot.
        if let [sign, b' ', ..] = bytes[at..]
            && sign.is_ascii_punctuation()
            && !(skip_leaders && sign == b'.')
        {
            at += 1;
            return Some(at - 1..at);
        }
        loop {
            let (start, first) = (at, text[at..].chars().next()?);
            at += first.len_utf8();
            if first.is_whitespace() || !first.is_ascii() && is_invisible(first) {
                continue;
            }
            if first.is_ascii_alphanumeric() {
                at = word_end(text, at);
            } else if skip_leaders && let Some(length) = leader(&text[start..]) {
                at = start + length;
                continue;
            } else if first.is_alphanumeric() && !is_unspaced(first) {
                at = word_end(text, at);
            } else {
                // A rule of underscores or an ellipsis is one sign.
                at += prefix(&text[at..], |c| c == first && matches!(c, '_' | '.') || is_mark(c));
            }
            return Some(start..at);
        }
    })
}

/// A token cut where digits meet letters, as in `30days` and `1st`.
pub(crate) fn figures_and_letters(mut token: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_figure = token.chars().next()?.is_numeric();
        let is_other = if is_figure { char::is_alphabetic } else { char::is_numeric };
        let other = token.char_indices().skip(1).find(|&(_, character)| is_other(character));
        let (part, rest) = token.split_at(other.map_or(token.len(), |(at, _)| at));
        token = rest;
        Some(part)
    })
}

/// The length of the dot leader that `text` opens with.
pub fn leader(text: &str) -> Option<usize> {
    let is_dot = |c: char| matches!(c, '.' | '·' | '…' | '․' | '‥');
    if !text.starts_with(is_dot) {
        return None;
    }
    let row = text[..prefix(text, |c| is_dot(c) || c == ' ')].trim_end();
    let dots: usize = row.chars().map(|c| if c == '…' { 3 } else { usize::from(c != ' ') }).sum();
    (dots >= LEADER_DOTS).then_some(row.len())
}

fn prefix(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_mark(c: char) -> bool {
    // The voicing marks of half-width kana are letters to Unicode.
    !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{FF9E}' | '\u{FF9F}'))
}

/// Tests sixteen bytes at once, since the end of a word is a branch that cannot be foreseen.
#[inline]
fn ascii_word_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes[at..].first_chunk::<16>() {
        let all = u128::from_le_bytes(*chunk);
        let [low, high] = [all, all >> u64::BITS].map(|half| not_alphanumeric(half as u64));
        let ends = u128::from(low) | u128::from(high) << u64::BITS;
        if ends != 0 {
            return at + (ends.trailing_zeros() / u8::BITS) as usize;
        }
        at += chunk.len();
    }
    at + bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// The top bit of each of eight bytes that is no ASCII letter or digit.
#[inline]
fn not_alphanumeric(bytes: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    const TOP_BITS: u64 = ONES << 7;
    const CASE_BITS: u64 = ONES << 5;
    // The sum carries into the top bit of each byte that is `least` or more.
    let from = |bytes: u64, least: u8| (bytes & !TOP_BITS) + ONES * u64::from(0x80 - least);
    let letters = from(bytes | CASE_BITS, b'a') & !from(bytes | CASE_BITS, b'z' + 1);
    let digits = from(bytes, b'0') & !from(bytes, b'9' + 1);
    (bytes | !(letters | digits)) & TOP_BITS
}

/// A word runs over letters, digits and marks, and over the separators inside `1,250.50`.
fn word_end(text: &str, mut at: usize) -> usize {
    loop {
        at = ascii_word_end(text.as_bytes(), at);
        let mut rest = text[at..].chars();
        let Some(next) = rest.next().filter(|&c| c != ' ') else { return at };
        let continues = if matches!(next, '.' | ',' | '\u{66B}' | '\u{66C}' | '．' | '，') {
            text[..at].ends_with(char::is_numeric) && rest.next().is_some_and(char::is_numeric)
        } else if is_invisible(next) {
            let end = at + prefix(&text[at..], is_invisible);
            if !text[end..].starts_with(|c: char| c.is_alphanumeric() && !is_unspaced(c)) {
                return at;
            }
            at = end;
            continue;
        } else {
            !next.is_ascii()
                && (next.is_alphanumeric() && !is_unspaced(next) && next != 'ʼ' || is_mark(next))
        };
        if !continues {
            return at;
        }
        at += next.len_utf8();
    }
}

#[cfg(test)]
mod tests {
    use super::{ascii_word_end, split};

    #[test]
    fn a_word_ends_at_every_byte_that_is_no_ascii_letter_or_digit() {
        for (byte, at) in (0..=u8::MAX).zip((0..20).cycle()) {
            let mut word = [b'z'; 20];
            word[at] = byte;
            let end = if byte.is_ascii_alphanumeric() { word.len() } else { at };
            assert_eq!(ascii_word_end(&word, 0), end, "{byte}");
        }
    }

    #[test]
    fn numbers_and_words_stay_whole_in_every_script() {
        for (text, tokens) in [
            ("pay $1,250.50, net.", "pay|$|1,250.50|,|net|."),
            ("the Buyer’s con\u{AD}tract", "the|Buyer|’|s|con\u{AD}tract"),
            ("re\u{301}siliation", "re\u{301}siliation"),
            ("甲方は30日サービス", "甲|方|は|30|日|サ|ー|ビ|ス"),
            ("مبلغ ١٢٬٥٠٠ ريال", "مبلغ|١٢٬٥٠٠|ريال"),
            ("Fees . . . . . 7 ____", "Fees|7|____"),
        ] {
            assert_eq!(
                split(text, true).map(|span| &text[span]).collect::<Vec<_>>().join("|"),
                tokens
            );
        }
    }
}
