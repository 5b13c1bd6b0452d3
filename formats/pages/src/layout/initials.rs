//! Puts a dropped capital on the line that it opens. Its foot stands on a later one.

use super::fragment::Fragment;
use crate::page::{ASCENT, Glyph};

/// A capital that spans two lines is at least so many times the size of their text.
pub(super) const LEAST_SIZE: f32 = 2.0;
/// A letter may have a quotation mark before it. More glyphs than that are a dropped word.
const LETTER_GLYPHS: usize = 2;
const LONGEST_WORD: usize = 20;
/// In ems of the lines beside it: how far they may begin within it, and after a word or a letter.
/// A letter may stand in a cell of its own.
const OVERLAP: f32 = 0.5;
const GAP_AFTER_WORD: f32 = 0.5;
const GAP_AFTER_LETTER: f32 = 4.0;
/// A letter that is nearer than so many ems is the first of the word after it.
const GAP_WITHIN_WORD: f32 = 1.2;
/// The same before a capital, which may as well open a heading.
const GAP_WITHIN_CAPITALS: f32 = 0.5;
/// Its foot is no more than this many ems above the baseline of the last line beside it.
const FOOT_SLACK: f32 = 0.5;
/// The width in ems that is left for a space.
const SPACE: f32 = 0.25;
/// So many fragments are searched each way: Word's deepest drop of ten lines, in four columns.
const MOST_NEIGHBOURS: usize = 40;

/// `fragments` are from top to bottom, and stay so.
pub(super) fn raise(fragments: &mut [Fragment]) {
    let mut has_moved = false;
    for index in 0..fragments.len() {
        let Some(line) = line_opened_by(index, fragments) else { continue };
        let line = &fragments[line];
        let Fragment { baseline, size, .. } = *line;
        let mut right = end_beside(&fragments[index], line);
        let capital = &mut fragments[index];
        *capital = Fragment { baseline, size, right, ..capital.clone() };
        // Kerning is no space at the smaller size either.
        for glyph in capital.glyphs.iter_mut().rev() {
            *glyph = Glyph { baseline, size, right, ..*glyph };
            right =
                if glyph.has(Glyph::AFTER_SPACE) { glyph.left - SPACE * size } else { glyph.left };
        }
        has_moved = true;
    }
    if has_moved {
        fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    }
}

/// The first of the lines beside the fragment at `index`, if that drops below it.
fn line_opened_by(index: usize, fragments: &[Fragment]) -> Option<usize> {
    let capital = &fragments[index];
    let mut characters = capital.glyphs.iter().map(|glyph| glyph.character);
    if capital.glyphs.len() > LONGEST_WORD || !characters.any(char::is_alphanumeric) {
        return None;
    }
    let widest =
        if capital.glyphs.len() <= LETTER_GLYPHS { GAP_AFTER_LETTER } else { GAP_AFTER_WORD };
    let is_beside = |&at: &usize| {
        let line = &fragments[at];
        let highest = ASCENT * (line.size / 2.0 - capital.size);
        capital.size >= LEAST_SIZE * line.size
            && (-OVERLAP..widest).contains(&((line.left - capital.right) / line.size))
            && (highest..FOOT_SLACK * line.size).contains(&(line.baseline - capital.baseline))
    };
    let near = index.saturating_sub(MOST_NEIGHBOURS)..fragments.len().min(index + MOST_NEIGHBOURS);
    let first = near.into_iter().find(is_beside)?;
    let line = &fragments[first];
    (capital.baseline - line.baseline > FOOT_SLACK * line.size).then_some(first)
}

/// Where the capital ends once it is on the line, so that a space follows it only where one is meant.
fn end_beside(capital: &Fragment, line: &Fragment) -> f32 {
    if opens_word(capital, line) {
        line.left
    } else if line.first().is_alphanumeric() {
        // However close they stand, `$49` and `99` are not `$4999`.
        capital.right.min(line.left - SPACE * line.size)
    } else {
        capital.right
    }
}

/// Not so in "A party", or where the letter of an annex stands beside its title.
fn opens_word(capital: &Fragment, line: &Fragment) -> bool {
    let mut letters = line.glyphs.iter().map(|glyph| glyph.character);
    let is_title = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase);
    let widest = if line.first().is_uppercase() { GAP_WITHIN_CAPITALS } else { GAP_WITHIN_WORD };
    capital.glyphs.len() <= LETTER_GLYPHS
        && (is_one_letter(capital) || !line.first().is_alphanumeric())
        && line.left - capital.right < widest * line.size
        && !line.has(Glyph::AFTER_SPACE)
        && !is_title
}

/// As `E`, `“E` and `L’` are, but not a number, a label such as `A.`, or a firm's initials.
fn is_one_letter(capital: &Fragment) -> bool {
    match capital.glyphs.as_slice() {
        [only] => only.character.is_alphabetic(),
        [first, last] if first.character.is_alphabetic() => matches!(last.character, '\'' | '’'),
        [first, last] => !first.character.is_alphanumeric() && last.character.is_alphabetic(),
        _ => false,
    }
}
