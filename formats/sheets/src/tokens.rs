//! Cuts a formula, as Excel writes it, into its tokens.

use onediff_model::{FormulaPiece, formula_pieces, quoted_length};

/// The words, numbers, strings, quoted sheet names, bracketed groups, spaces and signs of a
/// formula. Joined, they are the formula again.
pub(crate) fn tokens(formula: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = formula;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => quoted_length(rest, first),
            '[' => bracketed_length(rest),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ if ["<=", ">=", "<>"].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// A name may hold any character beyond ASCII, such as a combining accent.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$\\?".contains(c) || !c.is_ascii() && !c.is_whitespace()
}

/// Brackets nest, as in `Fees[[#All],[Rate]]`, and an apostrophe escapes the next character.
fn bracketed_length(text: &str) -> usize {
    let mut depth = 0;
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\'' => drop(characters.next()),
            '[' => depth += 1,
            ']' if depth == 1 => return at + 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// What a string or a quoted sheet name says. Any other token stays as it is.
pub(crate) fn unquoted(token: &str) -> String {
    for mark in ["\"", "'"] {
        if let Some(inner) = token.strip_prefix(mark) {
            return inner.strip_suffix(mark).unwrap_or(inner).replace(&mark.repeat(2), mark);
        }
    }
    token.to_owned()
}

/// Text as a formula's string.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A formula without the places of its cells, which every new row or column would alter.
pub(crate) fn unshifting(formula: &str) -> String {
    let pieces = formula_pieces(formula).into_iter().map(|piece| match piece {
        FormulaPiece::Other(text) => text,
        FormulaPiece::Sheet(_) => String::new(),
        FormulaPiece::Reference { .. } => "cell".to_owned(),
    });
    pieces.collect()
}
