//! The figures of a text as a reader takes them, whatever the spaces between its words.

use onediff_language::{fold, is_invisible};
use onediff_model::{Document, Height, OBJECT, Span};

const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LOWERED_DIGITS: &str = "₀₁₂₃₄₅₆₇₈₉";

/// A digit in its plain form, and the height that its own shape has.
pub(super) fn digit(character: char) -> Option<(char, Height)> {
    if character.is_ascii() {
        return character.is_ascii_digit().then_some((character, Height::Level));
    }
    for (digits, height) in [(RAISED_DIGITS, Height::Raised), (LOWERED_DIGITS, Height::Lowered)] {
        if let Some(value) = digits.chars().position(|digit| digit == character) {
            return Some((char::from(b'0' + value as u8), height));
        }
    }
    character.is_numeric().then_some((character, Height::Level))
}

/// Each figure with its points and commas. `1 1/2` has three and `11/2` two; `10⁶` has two, and so
/// has a year with a note's number after it.
pub(super) fn of(document: &Document, span: Span) -> Vec<String> {
    let mut reader = Reader::default();
    for (run, style) in document.runs_in(span) {
        let style = document.style(style);
        if style.page_number {
            reader.end_figure();
            continue;
        }
        for (at, character) in document.text()[run.clone()].char_indices() {
            match document.object_at(run.start + at).filter(|_| character == OBJECT) {
                Some(object) => {
                    reader.end_figure();
                    reader.read(&object.printed, Height::Raised);
                    reader.end_figure();
                }
                None if is_invisible(character) => {}
                None => reader.read(character.encode_utf8(&mut [0; 4]), style.height),
            }
        }
    }
    reader.end_figure();
    reader.figures
}

#[derive(Default)]
struct Reader {
    figures: Vec<String>,
    open: String,
    height: Height,
}

impl Reader {
    fn read(&mut self, text: &str, height: Height) {
        for character in fold(text).chars() {
            match digit(character) {
                Some((digit, own_height)) => {
                    let height = if own_height == Height::Level { height } else { own_height };
                    if height != self.height {
                        self.end_figure();
                    }
                    self.height = height;
                    self.open.push(digit);
                }
                None if matches!(character, '.' | ',') && self.open.ends_with(char::is_numeric) => {
                    self.open.push(character)
                }
                None => self.end_figure(),
            }
        }
    }

    fn end_figure(&mut self) {
        let figure = self.open.trim_end_matches(['.', ',']);
        if !figure.is_empty() {
            self.figures.push(figure.to_owned());
        }
        self.open.clear();
    }
}
