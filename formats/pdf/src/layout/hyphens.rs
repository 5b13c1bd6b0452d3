//! Tells a hyphen that belongs to a word from one that only ends a line, by how the document spells the word elsewhere.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::flow::Block;
use super::line::Line;
use crate::page::Glyph;

/// How a document spells the words that are broken at its line ends.
#[derive(Debug, Default)]
pub(super) struct Spellings {
    /// By a digest of the word's letters: whether it occurs whole, and whether with a hyphen.
    seen: FxHashMap<u64, (bool, bool)>,
    /// Whether the document is hyphenated at all.
    breaks_words: bool,
}

fn digest<'a>(glyphs: impl Iterator<Item = &'a Glyph>) -> u64 {
    glyphs.fold(0, |digest, glyph| {
        (digest ^ (u64::from(glyph.character) | 0x20)).wrapping_mul(0x0100_0000_01B3)
    })
}

/// The word that a hyphen at the end of `line` breaks, if it stands between letters.
fn broken_word(line: &Line, next: &Line) -> Option<u64> {
    let is_letter = |glyph: &&Glyph| glyph.character.is_alphabetic();
    let (_, before) = line.glyphs.split_last().filter(|(last, _)| last.character == '-')?;
    let head = &before[before.len() - before.iter().rev().take_while(is_letter).count()..];
    (!head.is_empty() && next.first().is_alphabetic())
        .then(|| digest(head.iter().chain(next.glyphs.iter().take_while(is_letter))))
}

/// Visits the digest of each word of a line as whole, and that of each two which a hyphen joins as not whole.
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
                rows.iter().flatten().for_each(|cell| for_each_paragraph(cell, visit))
            }
            Block::Picture(..) => {}
        }
    }
}

impl Spellings {
    pub fn new(body: &[Block]) -> Self {
        let mut seen: FxHashMap<u64, (bool, bool)> = FxHashMap::default();
        for_each_paragraph(body, &mut |lines| {
            seen.extend(
                lines
                    .windows(2)
                    .filter_map(|pair| broken_word(&pair[0], &pair[1]))
                    .map(|word| (word, (false, false))),
            );
        });
        if seen.is_empty() {
            return Spellings::default();
        }
        let uses = |block: &Block| {
            let mut found = Vec::new();
            for_each_paragraph(std::slice::from_ref(block), &mut |lines| {
                lines.iter().for_each(|line| {
                    spell(line, |word, is_whole| {
                        found.extend(seen.contains_key(&word).then_some((word, is_whole)))
                    })
                })
            });
            found
        };
        for (word, is_whole) in
            body.par_iter().with_min_len(64).flat_map_iter(uses).collect::<Vec<_>>()
        {
            let (whole, hyphenated) = seen.entry(word).or_default();
            *whole |= is_whole;
            *hyphenated |= !is_whole;
        }
        let count =
            |spelling: (bool, bool)| seen.values().filter(|&&seen| seen == spelling).count();
        Spellings { breaks_words: count((true, false)) > count((false, true)), seen }
    }

    /// Whether the hyphen that ends `line` is there only because the line ends.
    pub fn is_optional(&self, line: &Line, next: &Line) -> bool {
        broken_word(line, next).is_some_and(|word| match self.seen.get(&word) {
            Some((_, true)) => false,
            Some((true, false)) => true,
            _ => self.breaks_words && next.first().is_lowercase(),
        })
    }
}
