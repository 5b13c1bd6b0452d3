//! Cuts a Korean word into the numerals, units and particles that are written as one.

use crate::lexicon::{continues_phrase, entries};
use crate::sense::{Sense, WordKind};

/// The bytes of a syllable.
const SYLLABLE: usize = 3;
/// No word of the table has more syllables, and no number with its unit and particles more members.
const LONGEST_MEMBER: usize = 6;
const MOST_MEMBERS: usize = 12;

fn senses(word: &str) -> impl Iterator<Item = Sense> {
    entries(word).iter().filter(|entry| entry.rest.is_empty()).map(|entry| entry.sense)
}

fn is_numeral(word: &str) -> bool {
    senses(word).any(Sense::is_numeral)
}

/// Gives `members` the parts of `word`, as `오천만원을` has five. False if it is not made of known
/// words.
pub(crate) fn cut_syllables<'w>(
    word: &'w str,
    follows_figure: bool,
    members: &mut Vec<&'w str>,
) -> bool {
    if senses(word).next().is_some() || continues_phrase(word) {
        return false;
    }
    let mut rest = word;
    while !rest.is_empty() && members.len() < MOST_MEMBERS {
        let mut cuts =
            (1..=LONGEST_MEMBER).rev().filter_map(|count| rest.split_at_checked(count * SYLLABLE));
        let Some((head, tail)) = cuts.find(|(head, _)| senses(head).next().is_some()) else {
            return false;
        };
        members.push(head);
        rest = tail;
    }
    let is_particle = |word: &str| senses(word).all(|sense| sense == Sense::Is(WordKind::Particle));
    rest.is_empty()
        && (follows_figure
            || !is_numeral(members[0]) && !is_particle(members[0])
            || is_spelled_number(members))
}

/// Many ordinary words are spelled as numbers: `사원` (staff) as four won, `만일` (if) as ten thousand
/// days. A real one has a digit before a magnitude, or a magnitude before a currency.
fn is_spelled_number(members: &[&str]) -> bool {
    let has = |word: &str, fits: fn(Sense) -> bool| senses(word).any(fits);
    let is_scale = |word: &str| has(word, |sense| matches!(sense, Sense::Scale(_)));
    let [first, second, ..] = members else { return false };
    is_scale(second)
        || is_scale(first) && has(second, |sense| matches!(sense, Sense::Currency(_)))
        || *first == "십" && is_numeral(second)
}

#[test]
fn a_number_comes_apart_and_a_word_that_is_spelled_like_one_does_not() {
    for (word, parts) in
        [("오천만원을", 5), ("달러를", 2), ("사원", 0), ("만일", 0), ("계산서를", 0)]
    {
        let mut members = Vec::new();
        let is_cut = cut_syllables(word, false, &mut members);
        assert_eq!(if is_cut { members.len() } else { 0 }, parts, "{word}");
    }
}
