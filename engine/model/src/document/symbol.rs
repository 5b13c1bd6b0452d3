//! One reading of symbol fonts for all formats, so that a ticked box is the same character in each.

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
