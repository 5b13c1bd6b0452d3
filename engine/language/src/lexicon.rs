//! What words mean, gathered from the tables of all languages.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fold::{fold, plain};
use crate::language::Language;
use crate::lists::LIST_HEAD;
use crate::sense::{Sense, WordKind};
use crate::split::{figures_and_letters, split};

/// No single word that the questions at the end of this file ask about has more bytes.
const LONGEST_ASKED_WORD: usize = 24;
/// What a function word counts for its language; a month, unit or number counts one.
const FUNCTION_WORD_VOTES: usize = 2;
/// About how many words open a phrase.
const FIRST_WORDS: usize = 4096;
/// The conjunctions and prepositions that Arabic joins to the front of a word.
const ARABIC_PREFIXES: [&str; 12] =
    ["و", "ف", "ب", "ل", "ك", "لل", "وب", "ول", "ولل", "فب", "فل", "فلل"];
/// Currency codes that are also common words of a clause in capitals.
const CODES_THAT_ARE_WORDS: [&str; 3] = ["ALL", "TOP", "XXX"];

/// One sense of one phrase.
pub struct Entry {
    /// The words of the phrase after its first.
    pub rest: Vec<Cow<'static, str>>,
    /// The table that it is from.
    pub language: &'static Language,
    /// What it means there.
    pub sense: Sense,
}

impl Entry {
    /// The index of its language, and how strongly it speaks for that.
    pub(crate) fn votes(&self) -> Option<(usize, usize)> {
        let votes = match self.sense {
            _ if !self.rest.is_empty() => return None,
            Sense::Is(WordKind::Function) => FUNCTION_WORD_VOTES,
            Sense::Month(_) | Sense::Unit(_) | Sense::Number(_) => 1,
            _ => return None,
        };
        Some((self.language.index, votes))
    }
}

/// By first word; the longest phrases come first.
static LEXICON: LazyLock<FxHashMap<Cow<str>, Vec<Entry>>> = LazyLock::new(|| {
    let mut lexicon: FxHashMap<Cow<str>, Vec<Entry>> = FxHashMap::default();
    lexicon.reserve(FIRST_WORDS);
    for language in Language::all() {
        for (phrase, sense) in phrases(language) {
            let mut words = plain_words(phrase).into_iter();
            if let Some(first) = words.next() {
                let entry = Entry { rest: words.collect(), language, sense };
                lexicon.entry(first).or_default().push(entry);
            }
        }
    }
    for entries in lexicon.values_mut() {
        entries.sort_by_key(|entry| Reverse(entry.rest.len()));
    }
    lexicon
});

fn plain_words(phrase: &'static str) -> Vec<Cow<'static, str>> {
    // Most are plain as they stand, and every run waits for the lexicon.
    if phrase.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ') {
        return phrase.split_ascii_whitespace().map(Cow::Borrowed).collect();
    }
    let folded = fold(phrase);
    let words = split(&folded, false).flat_map(|span| figures_and_letters(&folded[span]));
    words.map(|word| Cow::Owned(without_article(&plain(word)).to_owned())).collect()
}

fn phrases(language: &Language) -> Vec<(&'static str, Sense)> {
    let mut found = Vec::new();
    for (head, phrases) in language.word_lines().filter(|(head, _)| !head.starts_with(LIST_HEAD)) {
        let (name, argument) = head.split_once(' ').unwrap_or((head, ""));
        for (phrase, position) in phrases.split(" | ").zip(0..) {
            let sense = Sense::parse(name, argument, phrase, position);
            if sense.is_counting() {
                found.extend(phrase.split(',').map(|spelling| (spelling, sense)));
            } else {
                found.push((phrase, sense));
            }
        }
    }
    found
}

/// "ألف" (thousand) only looks as if it had the article.
fn without_article(word: &str) -> &str {
    word.strip_prefix("ال").filter(|rest| rest.chars().count() > 2).unwrap_or(word)
}

/// A plain word as it stands, and then without each Arabic prefix that it may have.
pub fn readings(word: &str) -> impl Iterator<Item = &str> {
    let may_have_prefix = !word.is_ascii() && word.starts_with(['و', 'ف', 'ب', 'ل', 'ك']);
    let prefixes = if may_have_prefix { &ARABIC_PREFIXES[..] } else { &[] };
    let stripped = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
    let stripped = stripped.filter(|rest| rest.chars().count() > 1);
    [word].into_iter().chain(stripped).map(without_article)
}

/// The phrases that begin with a [`plain`] word.
pub fn entries(word: &str) -> &'static [Entry] {
    readings(word).find_map(|reading| LEXICON.get(reading)).map_or(&[], Vec::as_slice)
}

/// Whether a plain word stands in some phrase after its first.
pub fn continues_phrase(word: &str) -> bool {
    static LATER_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        LEXICON.values().flatten().flat_map(|entry| &entry.rest).map(|word| &**word).collect()
    });
    LATER_WORDS.contains(word)
}

/// How many of the first `words` are the longest phrase of `kind`, in any language.
pub fn phrase_length<'w>(
    kind: WordKind,
    mut words: impl Iterator<Item = &'w str> + Clone,
) -> Option<usize> {
    let entries = entries(&plain(words.next()?)).iter();
    let mut fitting = entries.filter(|entry| entry.sense == Sense::Is(kind));
    let found = fitting.find(|entry| {
        words.clone().take(entry.rest.len()).map(plain).eq(entry.rest.iter().map(|word| &**word))
    })?;
    Some(1 + found.rest.len())
}

/// The number that one or two words are as an ordinal: "segunda", "décima primeira", `الحادي عشر`.
pub fn ordinal(text: &str) -> Option<u64> {
    let value = |first: &str, rest: Option<&str>| {
        let rest = rest.map(|word| without_article(&plain(word)).to_owned());
        entries(&plain(first)).iter().find_map(|entry| match entry.sense {
            Sense::Ordinal(value) if entry.rest.iter().eq(&rest) => Some(value),
            _ => None,
        })
    };
    let Some((first, second)) = text.split_once([' ', '-']) else { return value(text, None) };
    // The tens of "twenty-first" are no ordinal.
    let cardinal = || {
        entries(&plain(first)).iter().find_map(|entry| match entry.sense {
            Sense::Number(value) if entry.rest.is_empty() && value >= 20 => Some(value),
            _ => None,
        })
    };
    value(first, Some(second)).or_else(|| {
        let (tens, units) = (value(first, None).or_else(cardinal)?, value(second, None)?);
        (tens % 10 == 0 && units < 10).then_some(tens + units)
    })
}

/// Whether a word by itself has, in some language, a sense that `fits`.
fn can_mean(word: &str, fits: impl Fn(Sense) -> bool) -> bool {
    word.len() <= LONGEST_ASKED_WORD
        && entries(&plain(word)).iter().any(|entry| entry.rest.is_empty() && fits(entry.sense))
}

/// Whether a word is one that any two sentences share, such as "the".
pub fn is_function_word(word: &str) -> bool {
    can_mean(word, |sense| sense == Sense::Is(WordKind::Function))
}

/// Whether a word names a month.
pub fn is_month(word: &str) -> bool {
    can_mean(word, |sense| matches!(sense, Sense::Month(_)))
}

/// Whether a full stop after this word ends no sentence.
pub fn is_abbreviation(word: &str) -> bool {
    can_mean(word, |sense| sense == Sense::Is(WordKind::Abbreviation))
}

/// Whether a word names a part of a contract, as "Section" and "Schedule" do.
pub fn is_part_word(word: &str) -> bool {
    can_mean(word, |sense| matches!(sense, Sense::Is(WordKind::Part | WordKind::Annex)))
}

/// Whether a number before this word is a value, as before "Million", "EUR" or "%".
pub fn is_measure(word: &str) -> bool {
    is_currency_code(word)
        || can_mean(word, |sense| {
            matches!(sense, Sense::Scale(1000..) | Sense::Currency(_) | Sense::Rate(_))
        })
}

/// Whether a word is an ISO 4217 code, in capitals.
pub fn is_currency_code(word: &str) -> bool {
    word.len() == 3
        && !CODES_THAT_ARE_WORDS.contains(&word)
        && iso_currency::Currency::from_code(word).is_some()
}

#[cfg(test)]
mod tests {
    use super::{Language, phrases};
    use crate::lists::WordList;

    #[test]
    fn every_line_of_every_table_is_understood() {
        for language in Language::all() {
            let has_empty_phrase = phrases(language).iter().any(|(text, _)| text.is_empty());
            assert!(!has_empty_phrase, "{} has a line without a phrase", language.code);
        }
        assert!(WordList::Contents.contains("sommaire") && WordList::Page.contains("strona"));
    }
}
