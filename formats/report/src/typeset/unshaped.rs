//! Sets Latin text letter by letter, without kerning.
//!
//! A summary is thousands of short cells, and shaping each takes longer than comparing the files.

use std::sync::{Arc, OnceLock};

use krilla::text::GlyphId;
use onediff_model::Height;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use super::fonts;
use super::lines::{Glyph, Lines, Setting, Word};
use crate::sheet::{Mark, Run};

/// The signs beyond the Latin letters that need no shaping.
const SIGNS: &str = "‘’“”„…→–—€•−™";
/// Those of the embedded fonts.
const UNITS_TO_AN_EM: f32 = 2048.0;

/// A character of the sans face.
#[derive(Clone, Copy)]
struct Letter {
    glyph: GlyphId,
    /// In ems.
    advance: f32,
}

impl Letter {
    /// None if the face lacks it.
    fn of(character: char, is_bold: bool) -> Option<Letter> {
        static ASCII: [OnceLock<[Option<Letter>; 128]>; 2] = [const { OnceLock::new() }; 2];
        let ascii = ASCII[usize::from(is_bold)].get_or_init(|| {
            let letter = Letter::looked_up(is_bold);
            std::array::from_fn(|code| letter(char::from(code as u8)))
        });
        match ascii.get(character as usize) {
            Some(&known) => known,
            None => Letter::looked_up(is_bold)(character),
        }
    }

    fn looked_up(is_bold: bool) -> impl Fn(char) -> Option<Letter> {
        let tables = FontRef::new(fonts::sans(is_bold).data.data()).ok().map(|font| {
            (font.charmap(), font.glyph_metrics(Size::unscaled(), LocationRef::default()))
        });
        move |character| {
            let (characters, metrics) = tables.as_ref()?;
            let glyph = characters.map(character)?;
            let advance = metrics.advance_width(glyph)? / UNITS_TO_AN_EM;
            Some(Letter { glyph: GlyphId::new(glyph.to_u32()), advance })
        }
    }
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
pub(super) fn set(runs: &[Run], text: &Arc<str>, setting: Setting) -> Option<Lines> {
    if setting.first_indent != 0.0 || !runs.iter().all(is_plain) {
        return None;
    }
    let mut letters = Vec::with_capacity(text.len());
    let mut start = 0;
    for (run, Run { text, look, .. }) in runs.iter().enumerate() {
        for character in text.chars() {
            let letter = Letter::of(character, look.bold || setting.is_bold)?;
            letters.push(Placed { letter, run, start, character });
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
            lines.lines.push(words(&letters[line.clone()], runs, text, setting));
            line.start = line.end;
            filled = 0.0;
        }
        lines.width = lines.width.max(filled + inked);
        filled += width(word);
        line.end += word.len();
    }
    lines.lines.push(words(&letters[line], runs, text, setting));
    Some(lines)
}

fn words(line: &[Placed], runs: &[Run], text: &Arc<str>, setting: Setting) -> Vec<Word> {
    let size = setting.size;
    let mut words = Vec::with_capacity(1);
    let mut x = 0.0;
    if setting.is_centred {
        let inked = line.iter().rev().skip_while(|placed| placed.character == ' ');
        x = (setting.width - inked.map(|placed| placed.letter.advance * size).sum::<f32>()) / 2.0;
    }
    for letters in line.chunk_by(|a, b| a.run == b.run) {
        let glyphs = letters.iter().map(|Placed { letter, start, character, .. }| {
            let bytes = [*start as u32, (start + character.len_utf8()) as u32];
            Glyph { id: letter.glyph, advance: letter.advance, offset: [0.0; 2], bytes }
        });
        let width: f32 = letters.iter().map(|placed| placed.letter.advance * size).sum();
        let look = runs[letters[0].run].look;
        let font = fonts::sans(look.bold || setting.is_bold).clone();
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
