//! Tells a hyphen that belongs to a word from one that only ends a line, by how the document spells
//! the word elsewhere.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::line::Line;
use super::paragraphs::Block;
use crate::page::Glyph;

/// The multiplier of the 64-bit FNV hash.
const FNV_PRIME: u64 = 0x0100_0000_01B3;
/// The bit that tells a small Latin letter from its capital.
const CASE_BIT: u64 = 0x20;
/// The fewest blocks that are worth a thread.
const BLOCKS_TO_A_THREAD: usize = 64;

/// How a word is written within lines.
#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    whole: bool,
    hyphenated: bool,
}

/// How a document spells the words that are broken at its line ends.
#[derive(Debug, Default)]
pub(super) struct Spellings {
    /// By a digest of the word's letters.
    seen: FxHashMap<u64, Uses>,
    /// Whether the document is hyphenated at all.
    breaks_words: bool,
}

fn digest<'a>(glyphs: impl Iterator<Item = &'a Glyph>) -> u64 {
    glyphs.fold(0, |digest, glyph| {
        (digest ^ (u64::from(glyph.character) | CASE_BIT)).wrapping_mul(FNV_PRIME)
    })
}

fn is_letter(glyph: &&Glyph) -> bool {
    glyph.character.is_alphabetic()
}

/// The word that a hyphen at the end of `line` breaks, if it stands between letters.
fn broken_word(line: &Line, next: &Line) -> Option<u64> {
    let (_, before) = line.glyphs.split_last().filter(|(last, _)| last.character == '-')?;
    let head = &before[before.len() - before.iter().rev().take_while(is_letter).count()..];
    (!head.is_empty() && next.first().is_alphabetic())
        .then(|| digest(head.iter().chain(next.glyphs.iter().take_while(is_letter))))
}

/// Visits the digest of each word of a line as whole, and that of each two which a hyphen joins as
/// not whole.
fn spell(line: &Line, mut visit: impl FnMut(u64, bool)) {
    for compound in
        line.glyphs.split(|glyph| !glyph.character.is_alphabetic() && glyph.character != '-')
    {
        let mut previous: &[Glyph] = &[];
        for part in compound.split(|glyph| glyph.character == '-') {
            visit(digest(part.iter()), true);
            if !previous.is_empty() && !part.is_empty() {
                visit(digest(previous.iter().chain(part)), false);
            }
            previous = part;
        }
    }
}

fn for_each_paragraph(blocks: &[Block], visit: &mut impl FnMut(&[Line])) {
    for block in blocks {
        match block {
            Block::Paragraph(lines) => visit(lines),
            Block::Table(rows) => {
                for cell in rows.iter().flat_map(|row| &row.cells) {
                    for_each_paragraph(cell, visit);
                }
            }
            Block::Picture(..) => {}
        }
    }
}

/// Each use in `block` of one of the `sought` words, and whether it is whole there.
fn uses_in(block: &Block, sought: &FxHashMap<u64, Uses>) -> Vec<(u64, bool)> {
    let mut found = Vec::new();
    for_each_paragraph(std::slice::from_ref(block), &mut |lines| {
        for line in lines {
            spell(line, |word, is_whole| {
                if sought.contains_key(&word) {
                    found.push((word, is_whole));
                }
            });
        }
    });
    found
}

impl Spellings {
    pub fn new(body: &[Block]) -> Self {
        let mut seen: FxHashMap<u64, Uses> = FxHashMap::default();
        for_each_paragraph(body, &mut |lines| {
            for word in lines.windows(2).filter_map(|pair| broken_word(&pair[0], &pair[1])) {
                seen.insert(word, Uses::default());
            }
        });
        if seen.is_empty() {
            return Spellings::default();
        }
        let blocks = body.par_iter().with_min_len(BLOCKS_TO_A_THREAD);
        let found: Vec<_> = blocks.flat_map_iter(|block| uses_in(block, &seen)).collect();
        for (word, is_whole) in found {
            let uses = seen.entry(word).or_default();
            uses.whole |= is_whole;
            uses.hyphenated |= !is_whole;
        }
        let only_whole = seen.values().filter(|uses| uses.whole && !uses.hyphenated).count();
        let only_hyphenated = seen.values().filter(|uses| uses.hyphenated && !uses.whole).count();
        Spellings { breaks_words: only_whole > only_hyphenated, seen }
    }

    /// Whether the hyphen that ends `line` is there only because the line ends.
    pub fn is_optional(&self, line: &Line, next: &Line) -> bool {
        broken_word(line, next).is_some_and(|word| match self.seen.get(&word) {
            Some(Uses { hyphenated: true, .. }) => false,
            Some(Uses { whole: true, .. }) => true,
            _ => self.breaks_words && next.first().is_lowercase(),
        })
    }
}
