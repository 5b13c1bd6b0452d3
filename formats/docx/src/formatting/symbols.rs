//! The bullets that lists take from symbol fonts.

use onediff_model::{is_private_sign, sign};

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
