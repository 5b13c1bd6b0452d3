//! Differences between texts, by line, word, character or grapheme.

use unicode_segmentation::UnicodeSegmentation;

use crate::myers::trim;
use crate::{Algorithm, Diff, Hunk, Interner, diff, diff_items, diff_settled};

/// A short text has a token that it has not had before about this often.
const BYTES_TO_A_NEW_TOKEN: usize = 12;

/// What a text is cut into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Up to and with each `\n`.
    Line,
    /// A run of letters, digits and underscores, a run of spaces and tabs, or any other grapheme.
    /// Each Chinese or Japanese character is a word.
    Word,
    /// A Unicode scalar value.
    Character,
    /// What a reader sees as one character, with its accents and joiners.
    Grapheme,
}

impl Unit {
    /// The tokens of `text`. Together they are all of it.
    pub fn split(self, mut text: &str) -> impl Iterator<Item = &str> {
        std::iter::from_fn(move || {
            let length = match self {
                _ if text.is_empty() => return None,
                Unit::Line => text.find('\n').map_or(text.len(), |at| at + 1),
                Unit::Word => word(text),
                Unit::Character => text.ceil_char_boundary(1),
                Unit::Grapheme => grapheme(text),
            };
            let token;
            (token, text) = text.split_at(length);
            Some(token)
        })
    }
}

fn grapheme(text: &str) -> usize {
    match text.as_bytes() {
        [first, second, ..] if first.is_ascii() && second.is_ascii() && *first != b'\r' => 1,
        _ => text.graphemes(true).next().map_or(0, str::len),
    }
}

#[inline]
fn word(text: &str) -> usize {
    let bytes = text.as_bytes();
    if matches!(bytes[0], b' ' | b'\t') {
        return bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    }
    let is_letter = |c: char| {
        c == '_' || c.is_alphanumeric() && !matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{20000}'..)
    };
    let mut end = 0;
    loop {
        let plain = bytes[end..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        if bytes.get(end + plain).is_none_or(u8::is_ascii) {
            return if end + plain == 0 { grapheme(text) } else { end + plain };
        }
        // The last plain letter may carry an accent.
        end += plain.saturating_sub(1);
        if !text[end..].starts_with(is_letter) {
            return if end == 0 { grapheme(text) } else { end };
        }
        end += grapheme(&text[end..]);
    }
}

/// The lines of any bytes, each with its `\n` if it has one.
pub fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', bytes)
        .map(|at| at + 1)
        .chain(bytes.last().filter(|&&last| last != b'\n').map(|_| bytes.len()));
    ends.map(|end| &bytes[std::mem::replace(&mut start, end)..end]).collect()
}

/// Finds the lines that differ between any bytes. The hunks count lines, from 0.
pub fn diff_lines(old: &[u8], new: &[u8], algorithm: Algorithm) -> Diff {
    let part = changed_lines(old, new);
    let skipped = memchr::memchr_iter(b'\n', &old[..part.old.start]).count();
    let mut found = diff_items(lines(&old[part.old]), lines(&new[part.new]), algorithm);
    for Hunk { old, new } in &mut found.hunks {
        (*old, *new) =
            (old.start + skipped..old.end + skipped, new.start + skipped..new.end + skipped);
    }
    found
}

/// The bytes without the lines that both texts start and end with. No token reaches over a line's
/// end.
fn changed_lines(old: &[u8], new: &[u8]) -> Hunk {
    let part = trim(old, new, Hunk { old: 0..old.len(), new: 0..new.len() });
    let start = memchr::memrchr(b'\n', &old[..part.old.start]).map_or(0, |at| at + 1);
    let rest =
        memchr::memchr(b'\n', &old[part.old.end..]).map_or(old.len() - part.old.end, |at| at + 1);
    Hunk { old: start..part.old.end + rest, new: start..part.new.end + rest }
}

/// Finds the tokens that differ between two texts. The hunks count bytes.
pub fn diff_text(old: &str, new: &str, unit: Unit, algorithm: Algorithm) -> Diff {
    let part = changed_lines(old.as_bytes(), new.as_bytes());
    let (old_part, new_part) = (&old[part.old.clone()], &new[part.new.clone()]);
    if unit == Unit::Character {
        let codes = |text: &str| {
            let mut codes = Vec::with_capacity(text.len());
            if text.is_ascii() {
                codes.extend(text.bytes().map(u32::from))
            } else {
                codes.extend(text.chars().map(u32::from))
            }
            codes
        };
        let (old, new) = (codes(old_part), codes(new_part));
        let length = |&code: &u32| {
            1 + usize::from(code > 0x7F) + usize::from(code > 0x7FF) + usize::from(code > 0xFFFF)
        };
        return in_bytes(diff(&old, &new, algorithm), [&old, &new], part, length);
    }
    let mut interner =
        Interner::with_capacity((old_part.len() / BYTES_TO_A_NEW_TOKEN).min(1 << 14));
    let (old, old_lengths) = numbered(old_part, unit, &mut interner);
    let (new, new_lengths) = numbered(new_part, unit, &mut interner);
    in_bytes(diff_settled(&old, &new, algorithm), [&old_lengths, &new_lengths], part, |&length| {
        length
    })
}

/// The number and the length of each token. Half of all words are one space or sign, which is its
/// own number.
fn numbered<'t>(
    text: &'t str,
    unit: Unit,
    interner: &mut Interner<&'t str>,
) -> (Vec<u32>, Vec<usize>) {
    const ASCII: u32 = 128;
    let expected = if unit == Unit::Line { 0 } else { text.len() / 2 };
    let mut numbers = Vec::with_capacity(expected);
    let mut lengths = Vec::with_capacity(expected);
    for token in unit.split(text) {
        numbers.push(match token.as_bytes() {
            &[byte] => byte.into(),
            _ => ASCII + interner.intern(token),
        });
        lengths.push(token.len());
    }
    (numbers, lengths)
}

fn in_bytes<T>(
    mut found: Diff,
    tokens: [&[T]; 2],
    part: Hunk,
    length: impl Fn(&T) -> usize,
) -> Diff {
    let bytes = |tokens: &[T]| tokens.iter().map(&length).sum::<usize>();
    let (mut passed, mut old, mut new) = (0, part.old.start, part.new.start);
    for hunk in &mut found.hunks {
        let shared = bytes(&tokens[0][passed..hunk.old.start]);
        let (removed, added) =
            (bytes(&tokens[0][hunk.old.clone()]), bytes(&tokens[1][hunk.new.clone()]));
        (passed, old, new) = (hunk.old.end, old + shared + removed, new + shared + added);
        *hunk = Hunk { old: old - removed..old, new: new - added..new };
    }
    found
}
