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
            if bytes.get(at) != Some(&b' ') {
                at = word_end(text, at);
            }
            return Some(start..at);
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
        let ends = chunk.map(|byte| u8::from(!byte.is_ascii_alphanumeric()));
        let length = (u128::from_le_bytes(ends).trailing_zeros() / u8::BITS) as usize;
        at += length;
        if length < chunk.len() {
            return at;
        }
    }
    at + bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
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
    use super::split;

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
