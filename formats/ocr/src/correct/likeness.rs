//! Judges a word that was read differently from the other version's, by its letters alone.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const NEGATIONS: &[&str] = &[
    "no", "not", "nor", "non", "none", "never", "neither", "cannot", "without", "unless", "except",
    "nicht", "kein", "keine", "keinen", "nie", "ohne", "ne", "pas", "ni", "sans", "aucun",
    "aucune", "sin", "nunca", "não", "sem", "niet", "geen", "не", "нет", "без",
];
/// Numbers and months that are a letter or two from another word.
const VALUES: &[&str] = &[
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "mai", "mars",
    "juin",
];
const NUMBER_ENDINGS: &[&str] = &["teen", "ty", "th"];
/// Shapes that a recogniser takes for each other, and the one that stands for them all.
const CONFUSIONS: &[(&str, &str)] = &[
    ("rn", "m"),
    ("rl", "n"),
    ("r", "t"),
    ("vv", "w"),
    ("cl", "d"),
    ("ll", "u"),
    ("c", "e"),
    ("f", "t"),
    ("h", "b"),
];

/// A text without white space, and with one form for all quotation marks, dashes and ligatures.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.nfkc() {
        match character {
            '‘' | '’' | '‚' | '`' | '′' => plain.push('\''),
            '“' | '”' | '„' | '«' | '»' => plain.push('"'),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => plain.push('-'),
            'ı' => plain.push('i'),
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FFFC}' => {}
            _ => plain.extend((!character.is_whitespace()).then_some(character)),
        }
    }
    plain.replace("''", "\"")
}

/// A [`plain`] text with one letter for those that have the same ink in most sans-serif type.
pub(super) fn ink(text: &str) -> String {
    text.replace(['I', '|'], "l").replace('"', "'")
}

/// Whether `seen` is `expected` with a letter for the digit 1, and too long to be a label or a Roman numeral.
pub(super) fn is_same_figure(seen: &str, expected: &str) -> bool {
    core(expected).chars().count() > 2
        && expected.contains('1')
        && ink(seen).replace('l', "1") == expected.replace('l', "1")
}

/// What is left of a word if signs, case, accents and confusable shapes are ignored.
fn skeleton(text: &str) -> String {
    let letter = |c: char| match c {
        'i' | '1' | '|' | '!' | 'j' => Some('l'),
        '0' => Some('o'),
        '5' => Some('s'),
        _ => c.is_alphanumeric().then_some(c),
    };
    let letters: String = text.to_lowercase().nfd().filter_map(letter).collect();
    CONFUSIONS.iter().fold(letters, |letters, (from, to)| letters.replace(from, to))
}

/// From 0 for the same text to 1 for one that is no misreading of the other.
pub(super) fn distance(seen: &str, expected: &str) -> f32 {
    let longer = seen.chars().count().max(expected.chars().count());
    if seen == expected {
        return 0.0;
    } else if 2 * seen.chars().count().abs_diff(expected.chars().count()) > longer + 2 {
        return 1.0;
    }
    let edits = (strsim::levenshtein(seen, expected)
        + 2 * strsim::levenshtein(&skeleton(seen), &skeleton(expected))) as f32
        / 3.0;
    (2.0 * edits / (longer + 2) as f32).min(1.0)
}

pub(super) fn look_alike(seen: &str, expected: &str) -> bool {
    skeleton(seen) == skeleton(expected)
}

/// Whether `seen` is `expected` but for marks that dust makes or hides, and that are no part of a number.
///
/// A comma, hyphen or quotation mark can alter a meaning, so within or after a word it counts only if `is_unsure`.
pub(super) fn is_dusty(seen: &str, expected: &str, is_unsure: bool) -> bool {
    let without_dust = |text: &str| {
        let text: Vec<char> = text.chars().collect();
        let is_dust = |at: usize| {
            let is_digit = |at: usize| text.get(at).is_some_and(|c| c.is_numeric());
            let is_label =
                || at == 0 && expected.contains('.') && expected.starts_with(char::is_numeric);
            match text[at] {
                '.' | ',' | ':' | '-' | '\'' if is_digit(at + 1) && !is_label() => {
                    text[at] == '\'' && at == 0
                }
                '°' if is_digit(at.wrapping_sub(1)) => is_unsure,
                '.' | ':' | '°' | '·' | '|' | '_' | '~' | '\\' => true,
                ',' | ';' | '-' | '"' | '\'' | '*' => {
                    is_unsure || at == 0 && !expected.starts_with(text[at])
                }
                _ => false,
            }
        };
        (0..text.len()).filter(|&at| !is_dust(at)).map(|at| text[at]).collect::<String>()
    };
    let lacks_sign = seen.chars().count() < expected.chars().count() && !expected.ends_with('.');
    !lacks_sign && without_dust(seen) == without_dust(expected)
}

pub(super) fn is_label(word: &str) -> bool {
    word.len() <= 5 && word.starts_with(char::is_numeric) && word.contains('.')
}

pub(super) fn figures(text: &str) -> String {
    text.replace(|c: char| !c.is_numeric(), "")
}

/// The Roman numeral that a word is, in capitals and with `I` for all that look like one.
pub(super) fn numeral(word: &str) -> Option<String> {
    let letters = core(&word.replace(['l', '1', '|'], "I")).to_uppercase();
    (!letters.is_empty() && letters.chars().all(|c| "IVX".contains(c))).then_some(letters)
}

/// Whether a word is an e-mail or web address, in which one letter for a like one is a known fraud.
pub(super) fn is_address(word: &str) -> bool {
    let is_domain = |(name, ending): (&str, &str)| {
        name.len() > 2 && ending.len() > 1 && ending.starts_with(char::is_lowercase)
    };
    word.contains('@') && word.len() > 3
        || word
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .rsplit_once('.')
            .is_some_and(is_domain)
}

/// How many accents and signs a text has that are as small as a speck.
pub(super) fn dots(text: &str) -> usize {
    text.nfd().filter(|&c| is_combining_mark(c) || ".:;·!".contains(c)).count()
}

/// The letters and digits of a word.
pub(super) fn core(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether a word may be part of a number, a date, a name or a negation.
pub(super) fn is_weighty(word: &str) -> bool {
    let core = core(word);
    word.contains(|c: char| c.is_numeric() || c.is_uppercase() || "%$€£¥".contains(c))
        || !word.contains(char::is_lowercase) && !core.is_empty()
        || word.contains("n't")
        || NEGATIONS.contains(&&*core)
        || VALUES.contains(&&*core)
        || NUMBER_ENDINGS.iter().any(|ending| core.ends_with(ending) && core.len() < 10)
}

#[test]
fn dust_is_told_from_signs_that_mean_something() {
    for (seen, expected) in [
        ("-In", "In"),
        ("de.lay", "delay"),
        (".3.2:", "3.2"),
        ("'thousand", "thousand"),
        ("end", "end."),
    ] {
        assert!(is_dusty(seen, expected, false), "{seen}");
    }
    for (seen, expected) in [
        ("1.50", "150"),
        ("-5", "5"),
        (".5", "5"),
        ("41", "4.1"),
        ("fees", "fees,"),
        ("now", "not"),
    ] {
        assert!(!is_dusty(seen, expected, true), "{seen}");
    }
    assert!(!is_dusty("fees,", "fees", false) && !is_dusty("re-sign", "resign", false));
}
