//! Tells a value or a possessive that was edited from one that was misread.

use super::likeness::plain;

/// The signs that are part of what a figure says.
const VALUE_SIGNS: &str = "-+±<>≤≥=%$€£¥";

/// The figures of a text with their signs, and a space between each two; none if a letter or a
/// stray sign stands among the digits, as only a misreading has.
fn value(text: &str) -> Option<String> {
    let mut parts = Vec::new();
    for word in text.split_whitespace().map(plain) {
        let word =
            word.trim_start_matches(['(', '"']).trim_end_matches(['.', ',', ';', ':', ')', '"']);
        let mut figures =
            word.trim_matches(|c| VALUE_SIGNS.contains(c)).split(['.', ',', '/', '-']);
        let is_sign = word.chars().all(|c| VALUE_SIGNS.contains(c));
        let first = figures.next().unwrap_or_default();
        let is_figure = first.chars().all(char::is_numeric)
            && figures.all(|part| !part.is_empty() && part.chars().all(char::is_numeric));
        if !is_sign && !is_figure {
            return None;
        }
        parts.push(word.to_owned());
    }
    let mut value = String::new();
    for part in parts {
        // Only between two digits does a space say something.
        if value.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            value.push(' ');
        }
        value += &part;
    }
    (!value.is_empty()).then_some(value)
}

/// Whether both are well-formed values, and differ in a digit, a sign, a point or a space.
pub(super) fn is_other_value(seen: &str, expected: &str) -> bool {
    value(seen).zip(value(expected)).is_some_and(|(seen, expected)| seen != expected)
}

/// Whether two [`plain`] words have their apostrophe in different places: `Seller's`, `Sellers'`.
pub(super) fn moves_apostrophe(seen: &str, expected: &str) -> bool {
    let count = |word: &str| word.matches('\'').count();
    seen != expected
        && count(seen) == 1
        && count(expected) == 1
        && seen.replace('\'', "") == expected.replace('\'', "")
}

#[test]
fn an_edited_value_is_told_from_a_misread_one() {
    for (seen, expected) in [
        ("1.5%", "15%"),
        ("-$500", "$500"),
        ("≤", "<"),
        ("11/2%", "1 1/2%"),
        ("(60)", "(30)"),
        (".5", "5"),
    ] {
        assert!(is_other_value(seen, expected), "{seen}");
    }
    for (seen, expected) in
        [("l5%", "15%"), ("15%.", "15%"), ("1..5", "1.5"), ("$ 500", "$500"), ("30", "so")]
    {
        assert!(!is_other_value(seen, expected), "{seen}");
    }
    assert!(moves_apostrophe("Sellers'", "Seller's") && !moves_apostrophe("'Seller", "Seller"));
}
