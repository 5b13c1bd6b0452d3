//! Checks that the pages on which a text was laid out have every word and every mark of it.

use onediff_language::needs_no_space;
use onediff_model::{Document, MarkKind, NodeKind, Palette, Span, Style, hex_colour};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::extract::Painted;

/// Letters and digits, as they are whatever their case and shape.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let spaced = text.split(|c: char| !c.is_alphanumeric());
    spaced.flat_map(|word| word.split_inclusive(needs_no_space))
}

/// The same for a word's letters in any order, since Arabic and Hebrew are painted from the end.
fn key(word: &str) -> u64 {
    let mixed = |c: char| xxhash_rust::xxh3::xxh3_64(&u32::from(c).to_le_bytes());
    match word.is_ascii() {
        true => word.chars().map(|c| mixed(c.to_ascii_uppercase())).fold(0, u64::wrapping_add),
        false => letters(word).map(mixed).fold(0, u64::wrapping_add),
    }
}

/// The text that pages must show, each piece with the position of its mark. Page numbers come out
/// differently, and a header may be for a kind of page that there is none of.
fn expected<'d>(document: &'d Document, palette: &Palette) -> Vec<(&'d str, Option<usize>)> {
    let mark_of = |style: &Style| {
        let (_, colour) = style.details.iter().find(|(name, _)| name == "colour")?;
        palette.position(hex_colour(colour.strip_prefix('#')?)?)
    };
    let mut pieces = Vec::new();
    for &block in document.blocks() {
        let (node, story) = (document.node(block), document.story_of(block));
        let kind = document.printed_kind(block);
        if document.is_private(story) || kind.is_furniture() || kind == NodeKind::Embedded {
            continue;
        }
        let text = |span: Span| &document.text()[span];
        pieces.push((text(node.label.clone()), None));
        for (span, style) in document.runs_in(node.text.clone()) {
            let style = document.style(style);
            if !style.page_number {
                pieces.push((text(span), mark_of(style)));
            }
        }
    }
    pieces
}

/// The first word of `document` that the pages lack, or that they have without its mark.
pub(super) fn missing<'p>(
    document: &Document,
    palette: &Palette,
    painted: impl Iterator<Item = &'p Painted>,
) -> Option<String> {
    let mut shown: FxHashMap<u64, (&str, usize)> = FxHashMap::default();
    let mut marked = vec![0usize; palette.marks.len()];
    for own in painted {
        let mark = own.colour.and_then(|colour| palette.position(colour));
        if let Some(mark) = mark {
            marked[mark] += letters(&own.text).count();
        }
        // A header is on every page, and its copies must not stand in for a word of the text.
        for word in words(&own.text).filter(|_| !own.is_running) {
            shown.entry(key(word)).or_insert((word, 0)).1 += 1;
        }
    }

    let mut unmatched = Vec::new();
    for (text, mark) in expected(document, palette) {
        // The lines of a table of contents keep their own colour, and so lose a mark of formatting.
        if let Some(mark) = mark.filter(|&mark| palette.marks[mark].kind != MarkKind::Formatted) {
            let Some(left) = marked[mark].checked_sub(letters(text).count()) else {
                return words(text).next().map(str::to_owned);
            };
            marked[mark] = left;
        }
        for word in words(text) {
            match shown.get_mut(&key(word)) {
                Some((_, count @ 1..)) => *count -= 1,
                _ => unmatched.push(word),
            }
        }
    }
    // A word may be cut differently, at the end of a line or where its font changes.
    let mut spare: FxHashMap<char, usize> = FxHashMap::default();
    for (word, count) in shown.into_values().filter(|(_, count)| *count > 0) {
        letters(word).for_each(|letter| *spare.entry(letter).or_default() += count);
    }
    let mut takes = |letter: char| match spare.get_mut(&letter) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    };
    unmatched.into_iter().find(|word| !letters(word).all(&mut takes)).map(str::to_owned)
}
