//! One reading of symbol fonts for all formats, so that a ticked box is the same character in each.

/// In these, a character's code stands for a sign, whatever letter it is in others.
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
#[doc(hidden)]
pub fn symbol_font(name: &str) -> Option<&'static str> {
    FONTS.into_iter().find(|font| *font == name)
}

/// What a font of signs shows for a character. A sign that Unicode is not known to have keeps its
/// code in the private block.
#[doc(hidden)]
pub fn sign(font: &str, c: char) -> char {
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
#[doc(hidden)]
pub fn is_private_sign(c: char) -> bool {
    matches!(c, '\u{F000}'..='\u{F0FF}')
}

/// The Unicode character for the signs that contracts take from symbol fonts; any other keeps its
/// code.
///
/// `font` is the family in lower case, such as `wingdings 2`.
pub fn symbol_character(font: &str, code: u32) -> Option<char> {
    const GREEK: &str = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
    let known = match (font, code & !0xF000) {
        ("symbol", letter @ 0x41..=0x7A) => return GREEK.chars().nth(letter as usize - 0x41),
        ("symbol", 0x2D) => '−',
        ("symbol", 0xA3) => '≤',
        ("symbol", 0xB0) => '°',
        ("symbol", 0xB1) => '±',
        ("symbol", 0xB3) => '≥',
        ("symbol", 0xB4) => '×',
        ("symbol", 0xB7) => '•',
        ("symbol", 0xB8) => '÷',
        ("symbol", 0xB9) => '≠',
        ("symbol", 0xD2 | 0xE2) => '®',
        ("symbol", 0xD3 | 0xE3) => '©',
        ("symbol", 0xD4 | 0xE4) => '™',
        ("wingdings", 0x6F | 0x71 | 0xA8) | ("wingdings 2", 0xA3) => '☐',
        ("wingdings", 0x78 | 0xFD) | ("wingdings 2", 0x53 | 0x54) => '☒',
        ("wingdings", 0xFE) | ("wingdings 2", 0x52) => '☑',
        ("wingdings", 0xFC) => '✓',
        ("wingdings", 0xFB) => '✗',
        _ => return char::from_u32(code).filter(|c| !c.is_control()),
    };
    Some(known)
}
