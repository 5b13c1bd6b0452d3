//! What words mean, gathered from the tables of all languages.

use std::cmp::Reverse;
use std::sync::{LazyLock, OnceLock};

use crate::fold::{plain, without_article};
use crate::language::Language;
use crate::sense::{Sense, WordKind};
use crate::table::{EMPTY_SLOT, PART, PHRASE, SLOT_COUNT, slots_for};

/// Each word of any phrase, a description of the phrases that it opens, and whether it continues one.
static WORDS: &[(&str, &str, bool)] = include!(concat!(env!("OUT_DIR"), "/words.rs"));
/// A hash table of their positions.
static SLOTS: [u16; SLOT_COUNT] = include!(concat!(env!("OUT_DIR"), "/slots.rs"));

/// No single word that the questions at the end of this file ask about has more bytes.
const LONGEST_ASKED_WORD: usize = 24;
/// What a function word counts for its language; a month, unit or number counts one.
const FUNCTION_WORD_VOTES: usize = 2;
/// The conjunctions and prepositions that Arabic joins to the front of a word.
const ARABIC_PREFIXES: [&str; 12] =
    ["و", "ف", "ب", "ل", "ك", "لل", "وب", "ول", "ولل", "فب", "فل", "فلل"];
/// Currency codes that are also common words of a clause in capitals.
const CODES_THAT_ARE_WORDS: [&str; 3] = ["ALL", "TOP", "XXX"];

/// One sense of one phrase.
pub struct Entry {
    /// The words of the phrase after its first.
    pub rest: Vec<&'static str>,
    /// The table that it is from.
    pub language: &'static Language,
    /// What it means there.
    pub sense: Sense,
}

impl Entry {
    fn parse(described: &'static str) -> Option<Entry> {
        let mut parts = described.split([PART]);
        let language = Language::tagged(parts.next()?)?;
        let (name, argument) = (parts.next()?, parts.next()?);
        let position = parts.next()?.parse().ok()?;
        let sense = Sense::parse(name, argument, parts.next()?, position);
        Some(Entry { rest: parts.collect(), language, sense })
    }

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

fn position_of(word: &str) -> Option<usize> {
    let filled = slots_for(word).map(|slot| SLOTS[slot]).take_while(|&held| held != EMPTY_SLOT);
    filled.map(usize::from).find(|&position| WORDS[position].0 == word)
}

/// The phrases that begin with one of [`WORDS`], the longest first. A document has few of the words,
/// so each is parsed when it is first met.
fn parsed(position: usize) -> &'static [Entry] {
    static PARSED: LazyLock<Vec<OnceLock<Box<[Entry]>>>> =
        LazyLock::new(|| WORDS.iter().map(|_| OnceLock::new()).collect());
    PARSED[position].get_or_init(|| {
        let (_, described, _) = WORDS[position];
        let mut all: Box<[_]> = described.split(PHRASE).filter_map(Entry::parse).collect();
        all.sort_by_key(|entry| (Reverse(entry.rest.len()), entry.language.index));
        all
    })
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
    if word.is_ascii() {
        return position_of(word).map_or(&[], parsed);
    }
    let mut found = readings(word).filter_map(position_of).map(parsed);
    found.find(|phrases| !phrases.is_empty()).unwrap_or_default()
}

/// Whether a plain word stands in some phrase after its first.
pub fn continues_phrase(word: &str) -> bool {
    position_of(word).is_some_and(|position| WORDS[position].2)
}

/// How many of the first `words` are the longest phrase of `kind`, in any language.
pub fn phrase_length<'w>(
    kind: WordKind,
    mut words: impl Iterator<Item = &'w str> + Clone,
) -> Option<usize> {
    let entries = entries(&plain(words.next()?)).iter();
    let mut fitting = entries.filter(|entry| entry.sense == Sense::Is(kind));
    let found = fitting.find(|entry| {
        words.clone().take(entry.rest.len()).map(plain).eq(entry.rest.iter().copied())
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

/// Whether the `cells` of a row are a charge, which is no heading: one of them is a price. Several
/// prices may head their columns.
pub fn is_charge(cells: impl Iterator<Item = impl AsRef<str>>) -> bool {
    cells.filter(|text| is_lone_amount(text.as_ref())).count() == 1
}

/// Whether a text is a figure and the sign of a currency. `£'000` is a unit.
fn is_lone_amount(text: &str) -> bool {
    text.contains(|digit: char| digit.is_numeric() && digit != '0')
        && !text.contains(char::is_alphabetic)
        && text.chars().any(|sign| {
            can_mean(sign.encode_utf8(&mut [0; 4]), |sense| matches!(sense, Sense::Currency(_)))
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
    use super::{PHRASE, WORDS, continues_phrase, parsed, position_of};
    use crate::lists::WordList;

    #[test]
    fn every_line_of_every_table_is_understood() {
        for (position, &(word, described, is_later)) in WORDS.iter().enumerate() {
            assert_eq!((position_of(word), continues_phrase(word)), (Some(position), is_later));
            let count = described.split_terminator(PHRASE).count();
            assert_eq!(parsed(position).len(), count, "{word}");
        }
        assert!(WordList::Contents.contains("sommaire") && WordList::Page.contains("strona"));
    }
}
