//! Reads the numbers of a line that may be page numbers.

use std::ops::Range;

use super::line::Line;

/// The zero of each set of digits: European, Arabic, Persian and full-width.
const ZEROS: [char; 4] = ['0', '٠', '۰', '０'];
/// The most digits of a number that counts pages, a Bates number included.
const MAX_DIGITS: usize = 9;
/// The most letters of a Roman numeral that counts pages, as in `xxviii`.
const MAX_LETTERS: usize = 6;

/// A figure or a Roman numeral.
#[derive(Debug)]
pub(super) struct Number {
    /// Positions in its line.
    pub glyphs: Range<usize>,
    pub value: i64,
}

/// The numbers of a line, in order.
pub(super) fn numbers(line: &Line) -> Vec<Number> {
    let mut numbers = Vec::new();
    for glyphs in line.stretches(|glyph| digit(glyph.character).is_some()) {
        if glyphs.len() <= MAX_DIGITS && !is_part_of_version(line, &glyphs) {
            let digits =
                line.glyphs[glyphs.clone()].iter().filter_map(|glyph| digit(glyph.character));
            numbers
                .push(Number { glyphs, value: digits.fold(0, |value, digit| 10 * value + digit) });
        }
    }
    for glyphs in line.stretches(|glyph| glyph.character.is_alphabetic()) {
        if glyphs.len() <= MAX_LETTERS
            && let Some(value) = roman(&line.slice(glyphs.clone()))
        {
            numbers.push(Number { glyphs, value });
        }
    }
    numbers.sort_by_key(|number| number.glyphs.start);
    numbers
}

/// The parts of a version such as 2.0 are not numbers of their own.
fn is_part_of_version(line: &Line, figure: &Range<usize>) -> bool {
    let after = (figure.end, figure.end + 1);
    let before = (figure.start.wrapping_sub(1), figure.start.wrapping_sub(2));
    [after, before].into_iter().any(|(point, beyond)| {
        line.glyphs.get(point).is_some_and(|glyph| glyph.character == '.')
            && line.glyphs.get(beyond).is_some_and(|glyph| glyph.character.is_ascii_digit())
    })
}

fn digit(character: char) -> Option<i64> {
    let mut values =
        ZEROS.into_iter().filter_map(|zero| (character as u32).checked_sub(zero as u32));
    values.find(|&value| value < 10).map(i64::from)
}

/// The value of a Roman numeral below 40.
pub(super) fn roman(word: &str) -> Option<i64> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let units = word.trim_start_matches(['x', 'X']);
    let value = 10 * (word.len() - units.len())
        + UNITS.iter().position(|known| known.eq_ignore_ascii_case(units))?;
    (1..40).contains(&value).then_some(value as i64)
}
