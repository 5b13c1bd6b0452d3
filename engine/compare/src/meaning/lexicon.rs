//! What words mean, read from one table for each language.
//!
//! A line of a table is `sense argument: phrase | phrase`. In the counting senses (`numbers`, `tens`,
//! `hundreds`, `ordinals`, `months`) each phrase is one step on from the last, and commas part its spellings.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::tokens::{fold, split};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    English,
    German,
    French,
    Spanish,
    Chinese,
    Japanese,
    Arabic,
    Common,
}

const TABLES: [(Language, &str); 8] = [
    (Language::English, include_str!("languages/en.txt")),
    (Language::German, include_str!("languages/de.txt")),
    (Language::French, include_str!("languages/fr.txt")),
    (Language::Spanish, include_str!("languages/es.txt")),
    (Language::Chinese, include_str!("languages/zh.txt")),
    (Language::Japanese, include_str!("languages/ja.txt")),
    (Language::Arabic, include_str!("languages/ar.txt")),
    (Language::Common, include_str!("languages/common.txt")),
];

/// What a phrase can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Number(u64),
    Ordinal(u64),
    Scale(u64),
    /// A letter that multiplies only beside a currency, as in `$5m`.
    MoneyScale(u64),
    Fraction(Decimal),
    Month(u64),
    /// The year before an era's first.
    Era(u64),
    Unit(&'static str),
    /// Two of a unit in one word.
    Dual(&'static str),
    /// An ISO code, or `?` where several currencies have the name.
    Currency(&'static str),
    /// A name for money that means this currency unless another is given.
    LocalCurrency(&'static str),
    Thousands(&'static str),
    /// A unit of this many per cent, such as a basis point.
    Rate(Decimal),
    /// The same, where it stands before its number.
    RateBefore(Decimal),
    /// This many make one unit of a currency.
    Minor(u64),
    /// A sense without an argument, by its name in the tables.
    Is(&'static str),
}

pub(super) struct Entry {
    /// The words of the phrase after its first.
    pub rest: Vec<String>,
    pub language: Language,
    pub sense: Sense,
}

/// By first word; the longest phrases come first.
static LEXICON: LazyLock<FxHashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let mut lexicon: FxHashMap<String, Vec<Entry>> = FxHashMap::default();
    for (language, table) in TABLES {
        for (phrase, sense) in table.lines().filter_map(parse_line).flatten() {
            let folded = fold(phrase);
            let words = split(&folded, false).flat_map(|span| parts(&folded[span]));
            let mut words = words.map(|word| without_article(&plain(word)).to_owned());
            if let Some(first) = words.next() {
                lexicon.entry(first).or_default().push(Entry { rest: words.collect(), language, sense });
            }
        }
    }
    lexicon.values_mut().for_each(|entries| entries.sort_by_key(|entry| usize::MAX - entry.rest.len()));
    lexicon
});

/// Whether a word stands in some phrase after its first.
pub(super) fn continues_phrase(word: &str) -> bool {
    static LATER_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        LEXICON.values().flatten().flat_map(|entry| &entry.rest).map(String::as_str).collect()
    });
    LATER_WORDS.contains(word)
}

fn parse_line(line: &'static str) -> Option<impl Iterator<Item = (&'static str, Sense)>> {
    let (head, phrases) = line.split_once(": ").filter(|_| !line.starts_with('#'))?;
    let (name, argument) = head.split_once(' ').unwrap_or((head, ""));
    let number: u64 = argument.parse().unwrap_or(1);
    let sense = move |step: u64| match name {
        "numbers" => Sense::Number(number + step),
        "tens" => Sense::Number(number + 10 * step),
        "hundreds" => Sense::Number(number + 100 * step),
        "ordinals" => Sense::Ordinal(number + step),
        "months" => Sense::Month(number + step),
        "scale" => Sense::Scale(number),
        "money-scale" => Sense::MoneyScale(number),
        "fraction" => Sense::Fraction(argument.parse().unwrap_or_default()),
        "percent" => Sense::Rate(argument.parse().unwrap_or(Decimal::ONE)),
        "percent-before" => Sense::RateBefore(argument.parse().unwrap_or(Decimal::ONE)),
        "era" => Sense::Era(number),
        "unit" => Sense::Unit(argument),
        "dual" => Sense::Dual(argument),
        "currency" => Sense::Currency(argument),
        "local-currency" => Sense::LocalCurrency(argument),
        "thousands" => Sense::Thousands(argument),
        "minor" => Sense::Minor(number),
        _ => Sense::Is(name),
    };
    let is_counting = matches!(sense(0), Sense::Number(_) | Sense::Ordinal(_) | Sense::Month(_));
    let spellings = move |phrase: &'static str| phrase.split(move |c| is_counting && c == ',');
    Some(
        phrases
            .split(" | ")
            .zip(0..)
            .flat_map(move |(phrase, step)| spellings(phrase).map(move |s| (s, sense(step)))),
    )
}

/// A folded token in small letters and ASCII digits, without accents or vowel signs.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return if word.contains(|c: char| c.is_ascii_uppercase()) {
            word.to_ascii_lowercase().into()
        } else {
            word.into()
        };
    }
    let digit = |c: char, zero: char| char::from(b'0' + (c as u32 - zero as u32) as u8);
    let simplify = |c: char| match c {
        '٠'..='٩' => digit(c, '٠'),
        '۰'..='۹' => digit(c, '۰'),
        'ة' => 'ه',
        'ى' => 'ي',
        _ => c,
    };
    // The voicing marks of kana make other words.
    let is_kept = |c: &char| !is_combining_mark(*c) || matches!(c, '\u{3099}' | '\u{309A}');
    word.nfd()
        .filter(is_kept)
        .flat_map(char::to_lowercase)
        .map(simplify)
        .collect::<String>()
        .replace('ß', "ss")
        .into()
}

/// A token cut where digits meet letters, as in `30days` and `1st`.
pub(super) fn parts(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_figure = word.chars().next()?.is_numeric();
        let end = word
            .char_indices()
            .skip(1)
            .find(|&(_, c)| if is_figure { c.is_alphabetic() } else { c.is_numeric() });
        let part;
        (part, word) = word.split_at(end.map_or(word.len(), |(at, _)| at));
        Some(part)
    })
}

/// "ألف" (thousand) only looks as if it had the article.
fn without_article(word: &str) -> &str {
    word.strip_prefix("ال").filter(|rest| rest.chars().count() > 2).unwrap_or(word)
}

/// A plain word as it stands, and then without each Arabic prefix that it may have.
pub(super) fn readings(word: &str) -> impl Iterator<Item = &str> {
    const PREFIXES: [&str; 12] = ["و", "ف", "ب", "ل", "ك", "لل", "وب", "ول", "ولل", "فب", "فل", "فلل"];
    let prefixes = if word.starts_with(['و', 'ف', 'ب', 'ل', 'ك']) { &PREFIXES[..] } else { &[] };
    let stripped = prefixes
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix))
        .filter(|rest| rest.chars().count() > 1);
    [word].into_iter().chain(stripped).map(without_article)
}

/// The phrases that begin with a plain word.
pub(super) fn entries(word: &str) -> &'static [Entry] {
    readings(word).find_map(|reading| LEXICON.get(reading)).map_or(&[], Vec::as_slice)
}

/// The words of a German compound such as `zweihundertfünfzig` or `dreimonatigen`.
pub(super) fn compound(word: &str) -> Option<Vec<&str>> {
    fn cut<'w>(word: &'w str, found: &mut Vec<&'w str>) -> bool {
        word.is_empty()
            || (3..=word.len().min(14)).rev().filter_map(|end| word.split_at_checked(end)).any(
                |(head, tail)| {
                    let fits = |entry: &Entry| match entry.sense {
                        _ if entry.language != Language::German || !entry.rest.is_empty() => false,
                        Sense::Number(_) | Sense::Scale(_) | Sense::Fraction(_) => true,
                        Sense::Is("link") => !found.is_empty(),
                        Sense::Unit(_) => tail.is_empty(),
                        _ => false,
                    };
                    LEXICON.get(head).is_some_and(|entries| entries.iter().any(fits)) && {
                        found.push(head);
                        cut(tail, found) || found.pop().is_none()
                    }
                },
            )
    }
    let mut found = Vec::new();
    ((7..=80).contains(&word.len()) && cut(word, &mut found)).then_some(found)
}

fn is(word: &str, fits: impl Fn(Sense) -> bool) -> bool {
    word.len() <= 24 && entries(&plain(word)).iter().any(|entry| entry.rest.is_empty() && fits(entry.sense))
}

pub(crate) fn is_function_word(word: &str) -> bool {
    is(word, |sense| sense == Sense::Is("function"))
}

pub(crate) fn is_month(word: &str) -> bool {
    is(word, |sense| matches!(sense, Sense::Month(_)))
}

pub(crate) fn is_abbreviation(word: &str) -> bool {
    is(word, |sense| sense == Sense::Is("abbreviation"))
}

/// Whether a word names a part of a contract, as "Section" and "Schedule" do.
pub(crate) fn is_part_word(word: &str) -> bool {
    is(word, |sense| matches!(sense, Sense::Is("part" | "annex")))
}

/// Whether a number before this word is a value, as before "Million", "EUR" or "%".
pub(crate) fn is_measure(word: &str) -> bool {
    is_currency_code(word)
        || is(word, |sense| matches!(sense, Sense::Scale(1000..) | Sense::Currency(_) | Sense::Rate(_)))
}

pub(super) fn is_currency_code(word: &str) -> bool {
    // These codes are also common words of a clause in capitals.
    word.len() == 3
        && !matches!(word, "ALL" | "TOP" | "XXX")
        && iso_currency::Currency::from_code(word).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_tables_has_a_known_sense() {
        const PLAIN: &str = "function telling link point day-suffix date-link year-suffix lunar-month filler \
            spelled money-mark part part-after sub-part annex and range of own contract statute company company-before \
            name-stop defines duty advice permission negation abbreviation";
        for line in TABLES.iter().flat_map(|(_, table)| table.lines()).filter(|line| !line.starts_with('#')) {
            for (_, sense) in parse_line(line).unwrap_or_else(|| panic!("{line}")) {
                assert!(
                    !matches!(sense, Sense::Is(name) if !PLAIN.split(' ').any(|known| known == name)),
                    "{line}"
                );
            }
        }
    }
}
