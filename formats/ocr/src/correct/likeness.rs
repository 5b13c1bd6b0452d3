//! Judges a word that was read differently from the other version's, by its letters alone.

use onediff_language::WordList;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The most bytes of a clause's label, as in `12.10`.
pub(super) const LABEL_LENGTH: usize = 5;
/// Up to so many letters and digits, a word may be a label or a Roman numeral such as `II`.
const NUMERAL_LENGTH: usize = 2;
/// The longest number that is known by its ending, in bytes, as `seventeen` is.
const NUMBER_LENGTH: usize = 9;
/// Words count as so many letters longer, so that one wrong letter in two is still a misreading.
const PADDING: usize = 2;
/// An edit that is no confusion of shapes counts so many times more.
const UNLIKE_WEIGHT: usize = 2;
/// The fewest bytes of a domain's name and of its ending, so that `e.g` and `no.5` are none.
const DOMAIN_NAME: usize = 3;
const DOMAIN_ENDING: usize = 2;
/// The fewest bytes of a word with `@` that is no price, as in `@10`.
const SHORTEST_ADDRESS: usize = 4;
/// Shapes that a recogniser takes for each other, and the one that stands for them all.
const CONFUSIONS: &[(&str, &str)] = &[("r", "t"), ("c", "e"), ("f", "t"), ("h", "b")];
/// Two letters that it takes for one.
const MERGERS: &[(&str, &str)] = &[("rn", "m"), ("rl", "n"), ("vv", "w"), ("cl", "d"), ("ll", "u")];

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
            blank if blank.is_whitespace() => {}
            other => plain.push(other),
        }
    }
    plain.replace("''", "\"")
}

/// A [`plain`] text with one letter for those that have the same ink in most sans-serif type.
pub(super) fn ink(text: &str) -> String {
    text.replace(['I', '|'], "l").replace('"', "'")
}

/// Whether `seen` is `expected` with a letter for the digit 1, and too long to be a label or a
/// Roman numeral.
pub(super) fn is_same_figure(seen: &str, expected: &str) -> bool {
    core(expected).chars().count() > NUMERAL_LENGTH
        && expected.contains('1')
        && ink(seen).replace('l', "1") == expected.replace('l', "1")
}

/// What is left of a word if signs, case, accents and confusable shapes are ignored.
pub(super) fn skeleton(text: &str) -> String {
    skeleton_with(MERGERS, text)
}

/// In how many letters the skeletons differ. The "ri" of "Materials" may be read as "n" or as "ti".
fn unlike_letters(seen: &str, expected: &str) -> usize {
    let count = |mergers| {
        strsim::levenshtein(&skeleton_with(mergers, seen), &skeleton_with(mergers, expected))
    };
    count(MERGERS).min(count(&[]))
}

fn skeleton_with(mergers: &[(&str, &str)], text: &str) -> String {
    let mut letters = String::new();
    for character in text.to_lowercase().nfd() {
        match character {
            'i' | '1' | '|' | '!' | 'j' => letters.push('l'),
            '0' => letters.push('o'),
            '5' => letters.push('s'),
            letter if letter.is_alphanumeric() => letters.push(letter),
            _ => {}
        }
    }
    mergers.iter().chain(CONFUSIONS).fold(letters, |letters, (from, to)| letters.replace(from, to))
}

/// From 0 for the same text to 1 for one that is no misreading of the other.
pub(super) fn distance(seen: &str, expected: &str) -> f32 {
    let seen_length = seen.chars().count();
    let expected_length = expected.chars().count();
    let length = seen_length.max(expected_length) + PADDING;
    if seen == expected {
        return 0.0;
    } else if 2 * seen_length.abs_diff(expected_length) > length {
        return 1.0;
    }
    let unlike = unlike_letters(seen, expected);
    let edits = (strsim::levenshtein(seen, expected) + UNLIKE_WEIGHT * unlike) as f32
        / (1 + UNLIKE_WEIGHT) as f32;
    // A word of which half is wrong is another word.
    (2.0 * edits / length as f32).min(1.0)
}

pub(super) fn has_one_other_letter(seen: &str, expected: &str) -> bool {
    figures(expected).is_empty() && strsim::hamming(&core(seen), &core(expected)) == Ok(1)
}

pub(super) fn look_alike(seen: &str, expected: &str) -> bool {
    [MERGERS, &[]].iter().any(|own| skeleton_with(own, seen) == skeleton_with(own, expected))
}

/// Whether two short texts differ only in signs, accents and confusable shapes, or one is a stray
/// figure or sign where the other has nothing.
pub(crate) fn may_be_misread(seen: &str, expected: &str) -> bool {
    let is_stray =
        |text: &str| text.len() <= LABEL_LENGTH && text.matches(char::is_alphabetic).count() <= 1;
    match (seen.trim(), expected.trim()) {
        ("", "") => false,
        ("", only) | (only, "") => is_stray(only),
        (seen, expected) => seen != expected && look_alike(seen, expected),
    }
}

/// Whether `seen` is `expected` but for marks that dust makes or hides, and that are no part of a
/// number.
///
/// A comma, hyphen or quotation mark can alter a meaning, so within or after a word it counts only
/// if `is_unsure`.
pub(super) fn is_dusty(seen: &str, expected: &str, is_unsure: bool) -> bool {
    let lacks_sign = seen.chars().count() < expected.chars().count() && !expected.ends_with('.');
    !lacks_sign
        && without_dust(seen, expected, is_unsure) == without_dust(expected, expected, is_unsure)
}

fn without_dust(text: &str, expected: &str, is_unsure: bool) -> String {
    let text: Vec<char> = text.chars().collect();
    (0..text.len())
        .filter(|&at| !is_dust(&text, at, expected, is_unsure))
        .map(|at| text[at])
        .collect()
}

fn is_dust(text: &[char], at: usize, expected: &str, is_unsure: bool) -> bool {
    let [follows_digit, precedes_digit] =
        [at.wrapping_sub(1), at + 1].map(|at| text.get(at).is_some_and(|c| c.is_numeric()));
    // No label opens with a point or a minus.
    let opens_label = at == 0 && expected.contains('.') && expected.starts_with(char::is_numeric);
    match text[at] {
        '.' | ',' | ':' | '-' | '\'' if precedes_digit && !opens_label => {
            text[at] == '\'' && at == 0
        }
        '°' if follows_digit => is_unsure,
        '.' | ':' | '°' | '·' | '|' | '_' | '~' | '\\' => true,
        ',' | ';' | '-' | '"' | '\'' | '*' => {
            is_unsure || at == 0 && !expected.starts_with(text[at])
        }
        _ => false,
    }
}

pub(super) fn is_label(word: &str) -> bool {
    word.len() <= LABEL_LENGTH && word.starts_with(char::is_numeric) && word.contains('.')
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
    if word.contains('@') && word.len() >= SHORTEST_ADDRESS {
        return true;
    }
    let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let Some((name, ending)) = word.rsplit_once('.') else { return false };
    name.len() >= DOMAIN_NAME
        && ending.len() >= DOMAIN_ENDING
        && ending.starts_with(char::is_lowercase)
}

/// How many accents and signs a text has that are as small as a speck.
pub(super) fn dots(text: &str) -> usize {
    let diaereses = text.nfd().filter(|&c| c == '\u{308}').count();
    text.nfd().filter(|&c| is_combining_mark(c) || ".:;·!".contains(c)).count() + diaereses
}

/// The letters and digits of a word.
pub(super) fn core(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether a word may be part of a number, a date, a name or a negation.
pub(super) fn is_weighty(word: &str) -> bool {
    let core = core(word);
    let is_figure_or_name =
        word.contains(|c: char| c.is_numeric() || c.is_uppercase() || "%$€£¥".contains(c));
    // Without capitals, a name looks like any other word.
    let is_caseless = !word.contains(char::is_lowercase) && !core.is_empty();
    let is_denial = WordList::DenialEnding.words().iter().any(|ending| word.contains(ending))
        || WordList::Denial.contains(&core);
    let ends_as_number = core.len() <= NUMBER_LENGTH
        && WordList::NumberEnding.words().iter().any(|ending| core.ends_with(ending));
    is_figure_or_name
        || is_caseless
        || is_denial
        || ends_as_number
        || WordList::ShortValue.contains(&core)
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

#[test]
fn a_change_of_signs_or_a_stray_figure_may_be_a_misreading() {
    for (seen, expected) in [
        ("75,000", "75.000"),
        ("Equipe", "Équipe"),
        ("Matetials", "Materials"),
        ("Matenals", "Materials"),
        ("S.", "5."),
        ("43", ""),
        ("", "["),
    ] {
        assert!(may_be_misread(seen, expected), "{seen}");
    }
    for (seen, expected) in [("60 days", "30 days"), ("not", ""), ("", "no")] {
        assert!(!may_be_misread(seen, expected), "{seen}");
    }
}
