//! A token as the lexicon sees it.

use std::sync::LazyLock;

use crate::fold::plain;
use crate::language::Habit;
use crate::lexicon::{Entry, entries, readings};
use crate::lists::WordList;
use crate::script::{is_arabic, is_hangul};
use crate::sense::{Sense, WordKind};
use crate::split::figures_and_letters;
use crate::syllables::cut_syllables;

/// The fractions that are one character, each with its numerator and denominator.
pub const VULGAR_FRACTIONS: [(char, u64, u64); 10] = [
    ('¼', 1, 4),
    ('½', 1, 2),
    ('¾', 3, 4),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('⅕', 1, 5),
    ('⅛', 1, 8),
    ('⅜', 3, 8),
    ('⅝', 5, 8),
    ('⅞', 7, 8),
];

/// The bytes of a word that may be a compound: "elftägig" has 9, and none is longer than a line.
const COMPOUND_BYTES: std::ops::RangeInclusive<usize> = 7..=80;
/// The bytes of one word in a compound, from "en" to "kalenderwochen".
const MEMBER_BYTES: std::ops::RangeInclusive<usize> = 2..=14;

/// Fewer bytes than this are no stem: "fee" keeps its ending.
const SHORTEST_STEM: usize = 3;

/// The endings of plurals and cases, by their last byte.
static ENDINGS: LazyLock<[Vec<&str>; 256]> = LazyLock::new(|| {
    let mut endings = [const { Vec::new() }; 256];
    for &ending in WordList::Ending.words() {
        endings[usize::from(ending.as_bytes()[ending.len() - 1])].push(ending);
    }
    endings
});

/// A token, or a part of one, with all that it can mean.
pub struct Word {
    /// Its [`plain`] form.
    pub plain: Box<str>,
    /// The phrases that begin with it.
    pub entries: &'static [Entry],
    /// Whether a number can start with it. Most words are turned away by this alone.
    pub may_count: bool,
    /// Whether all its senses, if it has any, only tie other words together.
    pub is_glue: bool,
    /// A bit for each [`WordKind`] that some phrase which begins with it has.
    kinds: u128,
    /// The index of each language that it speaks for, and how strongly.
    pub(crate) votes: Box<[(usize, usize)]>,
}

impl Word {
    /// The words of a folded token: one for "days", two for "30days", three for "einundzwanzig".
    pub fn all_in(token: &str) -> Box<[Word]> {
        let mut words = Vec::new();
        for part in figures_and_letters(&plain(token)) {
            let mut members = Vec::new();
            let may_be_compound = COMPOUND_BYTES.contains(&part.len()) && entries(part).is_empty();
            let is_cut = match part.starts_with(is_hangul) {
                true => cut_syllables(part, !words.is_empty(), &mut members),
                false => may_be_compound && cut_compound(part, &mut members),
            };
            if is_cut {
                words.extend(members.into_iter().map(Word::new));
            } else {
                words.push(Word::new(part));
            }
        }
        words.into()
    }

    fn new(plain: &str) -> Word {
        let entries = entries(plain);
        // `.50` and `零点五` open with no digit.
        let is_figure = plain.starts_with(|first: char| first.is_ascii_digit())
            || matches!(plain, "." | "," | "零")
            || plain.starts_with(VULGAR_FRACTIONS.map(|(sign, ..)| sign));
        let may_count = is_figure || entries.iter().any(|entry| entry.sense.is_numeral());
        let kinds = entries.iter().fold(0, |kinds, entry| match entry.sense {
            Sense::Is(kind) => kinds | 1 << kind as u8,
            _ => kinds,
        });
        let votes = entries.iter().filter_map(Entry::votes).collect();
        let is_glue = entries.iter().all(|entry| {
            use WordKind::{And, DateLink, Determiner, Function, Link, Range};
            matches!(entry.sense, Sense::Is(And | DateLink | Determiner | Function | Link | Range))
        });
        Word { plain: plain.into(), entries, may_count, is_glue, kinds, votes }
    }

    /// Whether some phrase that begins with it is of `kind`.
    pub fn can_open(&self, kind: WordKind) -> bool {
        self.kinds >> kind as u8 & 1 == 1
    }
}

/// Adds the words that `rest` is made of to `members`, trying the longest first. False, with
/// `members` as it was, if it is not made of numbers and at most a closing unit.
fn cut_compound<'w>(rest: &'w str, members: &mut Vec<&'w str>) -> bool {
    if rest.is_empty() {
        return true;
    }
    for (head, tail) in MEMBER_BYTES.rev().filter_map(|length| rest.split_at_checked(length)) {
        let is_member = entries(head).iter().any(|entry| match entry.sense {
            _ if !entry.language.has(Habit::Compounds) || !entry.rest.is_empty() => false,
            Sense::Is(WordKind::Link) => !members.is_empty(),
            Sense::Unit(_) | Sense::Is(WordKind::Multiple) => tail.is_empty() && head.len() > 2,
            sense => sense.is_numeral(),
        });
        if is_member {
            members.push(head);
            if cut_compound(tail, members) {
                return true;
            }
            members.pop();
        }
    }
    false
}

/// A word without the endings of the plural and the cases, or without its Arabic prefixes.
pub fn stem(word: &str) -> &str {
    if word.starts_with(is_arabic) {
        // Only with the article are the letters before it sure to be prefixes.
        let after_article = readings(word).filter(|rest| {
            let prefix = &word[..word.len() - rest.len()];
            prefix.ends_with("ال") || prefix.ends_with("لل")
        });
        return after_article.last().unwrap_or(word);
    }
    let Some(last) = word.bytes().last() else { return word };
    let stems = ENDINGS[usize::from(last)].iter().filter_map(|ending| word.strip_suffix(ending));
    match stems.min_by_key(|bare| bare.len()) {
        Some(bare) if bare.len() >= SHORTEST_STEM => bare.trim_end_matches('s'),
        _ => word,
    }
}
