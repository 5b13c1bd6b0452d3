//! Fonts in which a character's code stands for a sign, whatever letter it is in others.

use onediff_model::symbol_character;

const FONTS: [&str; 10] = [
    "symbol",
    "wingdings",
    "wingdings 2",
    "wingdings 3",
    "webdings",
    "zapf dingbats",
    "zapfdingbats",
    "monotype sorts",
    "marlett",
    "mt extra",
];

/// Word stores the code of a sign as it is, or in this block for private use.
const PRIVATE_BLOCK: u32 = 0xF000;

/// The Symbol font has these where other fonts do.
const PLAIN_IN_SYMBOL: &str = "!#%&()+,./0123456789:;<=>?[]_{|}";

/// `name` is in small letters.
pub(crate) fn symbol_font(name: &str) -> Option<&'static str> {
    FONTS.into_iter().find(|font| *font == name)
}

/// What a font of signs shows for a character. A sign that Unicode is not known to have keeps its
/// code in the private block.
pub(crate) fn sign(font: &str, c: char) -> char {
    let Ok(code @ b' '..) = u8::try_from(u32::from(c) & !PRIVATE_BLOCK) else { return c };
    let is_private = u32::from(c) & PRIVATE_BLOCK == PRIVATE_BLOCK;
    if !is_private && u32::from(c) != u32::from(code) {
        return c;
    }
    let plain = char::from(code);
    if plain.is_whitespace() || font == "symbol" && PLAIN_IN_SYMBOL.contains(plain) {
        return plain;
    }
    symbol_character(font, PRIVATE_BLOCK | u32::from(code)).unwrap_or(c)
}

/// Whether it means nothing without its font.
pub(crate) fn is_private_sign(c: char) -> bool {
    matches!(c, '\u{F000}'..='\u{F0FF}')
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
