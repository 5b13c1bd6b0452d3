//! Puts words on one line, for a quotation, a name or a digest.

/// The words of `text` with one space between them, and none at either end.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
