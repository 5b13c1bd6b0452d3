//! Signs that a file states by their codes, and the bullets that lists take from symbol fonts.

use onediff_model::{is_private_sign, sign};

/// The character with a code such as `2612` or `F0B7`.
pub(crate) fn hex_character(code: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}

/// A bullet whose sign is not known is read as the usual one.
pub(super) fn bullet(font: Option<&str>, c: char) -> char {
    match (font, font.map_or(c, |font| sign(font, c))) {
        (_, '\u{F0A7}' | '\u{F06E}') => '▪',
        (_, '\u{F0D8}') => '➢',
        (_, '\u{F0FC}') => '✓',
        (_, '\u{F02D}') | (Some("symbol"), '−') => '-',
        (_, shown) if is_private_sign(shown) => '•',
        (_, shown) => shown,
    }
}
