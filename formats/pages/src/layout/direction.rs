//! Turns the order in which right-to-left text is shown into the order in which it is read.

use onediff_language::needs_no_space;
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::char::is_combining_mark;

use crate::page::Glyph;

/// Stands for the signs that must take the direction of their surroundings.
const NEUTRAL: char = '!';
/// Within how many characters a Latin word claims the number beside it, as in `ISO 9001`.
const WORD_REACH: usize = 3;
/// The tatweel, which only lengthens the stroke between two Arabic letters.
const STRETCH: char = '\u{640}';

/// Whether a character is of a script that is written from right to left.
pub fn is_right_to_left(character: char) -> bool {
    match character {
        // The commonest cases spare the search of Unicode's table: all before Hebrew, and Arabic
        // letters.
        ..'\u{590}' => false,
        '\u{621}'..='\u{64A}' => true,
        _ => {
            !needs_no_space(character)
                && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
        }
    }
}

/// Whether a line as a whole runs from right to left. A third of its letters is enough, as Latin
/// names are long.
pub(super) fn is_reversed(glyphs: &[Glyph]) -> bool {
    let characters = glyphs.iter().map(|glyph| glyph.character);
    let right_to_left = characters.clone().filter(|&c| is_right_to_left(c)).count();
    2 * right_to_left >= characters.filter(|&c| bidi_class(c) == BidiClass::L).count()
}

/// Turns visual order into logical order.
///
/// The bidirectional algorithm is very nearly its own inverse, so it is run over the shapes as they
/// stand.
pub(super) fn reorder(glyphs: &[Glyph], is_reversed: bool) -> Vec<Glyph> {
    let mut shapes: Vec<&[Glyph]> = glyphs
        .chunk_by(|_, next| next.has(Glyph::JOINED) || is_combining_mark(next.character))
        .collect();
    // Numbers are classed by the letter before them, which for a right-to-left line is the one on
    // their right.
    if is_reversed {
        shapes.reverse();
    }
    let directions = directions(&shapes, is_reversed);
    let mut logical: Vec<(Glyph, bool)> = Vec::with_capacity(glyphs.len());
    let mut start = 0;
    for run in directions.chunk_by(|a, b| a == b) {
        let part = &mut shapes[start..start + run.len()];
        if run[0] != is_reversed {
            part.reverse();
        }
        logical.extend(part.iter().copied().flatten().map(|&glyph| (glyph, run[0])));
        start += run.len();
    }
    if logical.iter().any(|(glyph, _)| glyph.character != STRETCH) {
        logical.retain(|(glyph, _)| glyph.character != STRETCH);
    }
    // Some producers name a mirrored bracket by its shape, and others by its meaning.
    let mut brackets = logical
        .iter()
        .filter(|(glyph, is_rtl)| *is_rtl && "()".contains(glyph.character))
        .map(|(glyph, _)| glyph.character);
    let by_shape = brackets.next() == Some(')') && brackets.next_back() == Some('(');
    logical
        .into_iter()
        .map(|(glyph, is_rtl)| if by_shape && is_rtl { mirrored(glyph) } else { glyph })
        .collect()
}

/// For each shape, whether it runs from right to left.
fn directions(shapes: &[&[Glyph]], is_reversed: bool) -> Vec<bool> {
    let mut text: Vec<char> = shapes.iter().map(|shape| stand_in(shape[0].character)).collect();
    if is_reversed {
        // Arabic shows `5%` with the sign on the left, where it is read after the number.
        for index in 1..text.len() {
            if matches!(text[index], '%' | '٪') && text[index - 1].is_numeric() {
                text[index] = NEUTRAL;
            }
        }
        // Read backwards, a number no longer follows the Latin word that it belongs to.
        for index in (1..text.len()).rev() {
            let after = text[index..]
                .iter()
                .take(WORD_REACH)
                .find(|c| c.is_alphanumeric() || **c == NEUTRAL);
            if text[index - 1].is_ascii_digit() && after.is_some_and(char::is_ascii_alphabetic) {
                text[index - 1] = 'a';
            }
        }
        // After an Arabic letter a hyphen joins no numbers, so `10-15` has its 10 on the right
        // (Unicode Standard Annex 9, W2 and W4).
        let mut is_after_arabic = false;
        for (own, shape) in text.iter_mut().zip(shapes) {
            if own.is_alphabetic() {
                is_after_arabic = *own == 'א' && bidi_class(shape[0].character) == BidiClass::AL;
            } else if *own == '-' && is_after_arabic {
                *own = NEUTRAL;
            }
        }
    }
    let text: String = text.into_iter().collect();
    let info = BidiInfo::new(&text, Some(if is_reversed { Level::rtl() } else { Level::ltr() }));
    text.char_indices().map(|(at, _)| info.levels[at].is_rtl()).collect()
}

fn stand_in(character: char) -> char {
    match character {
        letter if is_right_to_left(letter) => 'א',
        '(' | ')' | '[' | ']' | '\t' => NEUTRAL,
        other => other,
    }
}

fn mirrored(glyph: Glyph) -> Glyph {
    match glyph.character {
        '(' => Glyph { character: ')', ..glyph },
        ')' => Glyph { character: '(', ..glyph },
        _ => glyph,
    }
}
