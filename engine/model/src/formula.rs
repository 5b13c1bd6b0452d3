//! Tells the references in a workbook's formula from the rest of it.

use crate::document::column_number;

/// A part of a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormulaPiece {
    /// A name in capitals, a number, a sign or a string.
    Other(String),
    /// The sheet of the references that follow it.
    Sheet(String),
    /// A cell, or one end of a range of whole columns or rows.
    Reference {
        /// From 1.
        column: Option<u32>,
        /// From 1.
        row: Option<u32>,
    },
}

/// The pieces of a formula, without the spaces, and the `$` signs, that do not alter its result.
pub fn formula_pieces(formula: &str) -> Vec<FormulaPiece> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.$".contains(c);
    let mut pieces = Vec::new();
    let mut rest = formula.trim_start();
    let mut follows_colon = false;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => quoted_length(rest, first),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (word, mut after) = rest.split_at(length);
        if let Some(reference) = after.strip_prefix('!') {
            pieces.push(FormulaPiece::Sheet(word.trim_matches('\'').replace("''", "'")));
            after = reference;
        } else if first == '"' {
            pieces.push(FormulaPiece::Other(word.to_owned()));
        } else {
            let is_in_range = follows_colon || after.starts_with(':');
            let found = reference(word, is_in_range).filter(|_| !after.starts_with(['(', '[']));
            pieces.push(found.unwrap_or_else(|| FormulaPiece::Other(word.to_uppercase())));
            // LibreOffice writes these two as functions.
            if matches!(word, "TRUE" | "FALSE") {
                after = after.strip_prefix("()").unwrap_or(after);
            }
        }
        follows_colon = first == ':';
        rest = after.trim_start();
    }
    pieces
}

/// The length of the string or sheet name that `text` opens with. Within it, `mark` is doubled.
pub fn quoted_length(text: &str, mark: char) -> usize {
    let mut end = 1;
    while let Some(next) = text[end..].find(mark) {
        end += next + 1;
        if !text[end..].starts_with(mark) {
            return end;
        }
        end += 1;
    }
    text.len()
}

fn reference(word: &str, is_in_range: bool) -> Option<FormulaPiece> {
    let word = word.replace('$', "");
    let (letters, digits) =
        word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    let column = column_number(letters);
    let row = digits.parse().ok();
    let is_whole = letters.is_empty() && row.is_some() || digits.is_empty() && column.is_some();
    let is_reference = column.is_some() && row.is_some() || is_in_range && is_whole;
    is_reference.then_some(FormulaPiece::Reference { column, row })
}
