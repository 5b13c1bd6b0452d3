//! Sets Latin text letter by letter, without kerning.
//!
//! A summary is thousands of short cells, and shaping each takes longer than comparing the files.

use std::sync::Arc;

use krilla::text::GlyphId;
use onediff_model::Height;
use parley::FontData;

use super::lines::{Glyph, Lines, Setting, Word};
use crate::sheet::{Look, Mark, Run};

/// The signs beyond the Latin letters that need no shaping.
const SIGNS: &str = "‘’“”„…→–—€";

/// A character in one font.
#[derive(Clone)]
pub(super) struct Letter {
    pub font: FontData,
    pub glyph: GlyphId,
    /// In ems.
    pub advance: f32,
}

/// A letter at its place in the text.
struct Placed {
    letter: Letter,
    run: usize,
    start: usize,
    character: char,
}

fn is_plain(run: &Run) -> bool {
    let is_latin = |c: char| matches!(c, ' '..='~' | '¡'..='¬' | '®'..='ſ') || SIGNS.contains(c);
    run.look.height == Height::Level
        && !matches!(run.look.mark, Mark::MoveNote | Mark::Credit)
        && run.text.chars().all(is_latin)
}

/// None if the text needs shaping, or has a word that is longer than a line. `text` is that of all
/// the `runs`.
pub(super) fn set(
    runs: &[Run],
    text: &Arc<str>,
    setting: Setting,
    mut letter: impl FnMut(char, Look) -> Option<Letter>,
) -> Option<Lines> {
    if setting.is_centred || setting.first_indent != 0.0 || !runs.iter().all(is_plain) {
        return None;
    }
    let mut letters = Vec::with_capacity(text.len());
    let mut start = 0;
    for (run, Run { text, look, .. }) in runs.iter().enumerate() {
        for character in text.chars() {
            letters.push(Placed { letter: letter(character, *look)?, run, start, character });
            start += character.len_utf8();
        }
    }
    let width = |letters: &[Placed]| -> f32 {
        letters.iter().map(|placed| placed.letter.advance * setting.size).sum()
    };
    let mut lines = Lines::default();
    let mut line = 0..0;
    let mut filled = 0.0;
    for word in letters.split_inclusive(|placed| placed.character == ' ') {
        // The space at the end of a line takes no room.
        let inked = width(word.split(|placed| placed.character == ' ').next()?);
        if inked > setting.width {
            return None;
        } else if filled + inked > setting.width {
            lines.lines.push(words(&letters[line.clone()], runs, text, setting.size));
            line.start = line.end;
            filled = 0.0;
        }
        lines.width = lines.width.max(filled + inked);
        filled += width(word);
        line.end += word.len();
    }
    lines.lines.push(words(&letters[line], runs, text, setting.size));
    Some(lines)
}

fn words(line: &[Placed], runs: &[Run], text: &Arc<str>, size: f32) -> Vec<Word> {
    let mut words = Vec::with_capacity(1);
    let mut x = 0.0;
    for letters in line.chunk_by(|a, b| a.run == b.run && a.letter.font == b.letter.font) {
        let glyphs = letters.iter().map(|Placed { letter, start, character, .. }| {
            let bytes = [*start as u32, (start + character.len_utf8()) as u32];
            Glyph { id: letter.glyph, advance: letter.advance, offset: [0.0; 2], bytes }
        });
        let width: f32 = letters.iter().map(|placed| placed.letter.advance * size).sum();
        let look = runs[letters[0].run].look;
        let font = letters[0].letter.font.clone();
        words.push(Word {
            x,
            width,
            size,
            look,
            font,
            glyphs: glyphs.collect(),
            text: text.clone(),
        });
        x += width;
    }
    words
}
