//! The words of the other version, by which a misreading is known wherever it stands.

use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{core, skeleton};

/// A shorter word looks like too many others.
const FEWEST_LETTERS: usize = 5;

pub(super) struct Vocabulary<'a> {
    /// In small letters, and without signs.
    known: FxHashSet<String>,
    /// The words of each [`skeleton`].
    spellings: FxHashMap<String, Vec<&'a str>>,
}

fn without_signs(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

impl<'a> Vocabulary<'a> {
    pub fn of(text: &'a str) -> Self {
        let words: FxHashSet<&str> = text.split_whitespace().map(without_signs).collect();
        let mut spellings: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for word in words.iter().filter(|word| word.chars().all(char::is_alphabetic)) {
            spellings.entry(skeleton(word)).or_default().push(word);
        }
        let known = words.iter().map(|word| core(word).to_lowercase()).collect();
        Vocabulary { known, spellings }
    }

    pub fn has(&self, word: &str) -> bool {
        self.known.contains(&core(word).to_lowercase())
    }

    /// `seen` with a space, if it is unknown and two known words in just one way: "peryear".
    pub fn parted(&self, seen: &str) -> Option<String> {
        let is_word = |part: &str| part.chars().count() > 1 && self.has(part);
        let cuts = seen.char_indices().map(|(at, _)| seen.split_at(at));
        let mut cuts = cuts.filter(|(first, second)| is_word(first) && is_word(second));
        let (first, second) = cuts.next().filter(|_| cuts.next().is_none())?;
        let is_plain = !self.has(seen) && without_signs(seen).chars().all(char::is_alphabetic);
        is_plain.then(|| format!("{first} {second}"))
    }

    /// `seen` with the one known word that it looks like, if it is none itself: "Fäcturation:" may
    /// be "Facturation:".
    pub fn misread_as(&self, seen: &str) -> Option<String> {
        let letters = without_signs(seen);
        // A speck before or after a word is read as a quotation mark.
        if letters.len() < seen.len() && seen.trim_matches('\'') == letters && self.has(seen) {
            return Some(letters.to_owned()).filter(|word| word.contains(char::is_alphabetic));
        }
        if self.has(seen) || letters.matches(char::is_alphabetic).count() < FEWEST_LETTERS {
            return None;
        }
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        let alike = self.spellings.get(&skeleton(letters))?;
        // An m has the ink of an r and an n that touch, so "comer" is never taken for "corner".
        let mut alike = alike.iter().filter(|word| {
            is_capital(word) == is_capital(letters)
                && word.chars().count() == letters.chars().count()
        });
        let only = alike.next().filter(|_| alike.next().is_none())?;
        Some(seen.replacen(letters, only, 1))
    }
}

#[test]
fn a_word_is_guessed_only_if_it_is_unknown_and_looks_like_just_one() {
    let vocabulary = Vocabulary::of("Facturation, facturation: modern côtes cotés (fee).");
    assert_eq!(vocabulary.misread_as("(Fäcturation:").as_deref(), Some("(Facturation:"));

    assert_eq!(vocabulary.misread_as("modern'").as_deref(), Some("modern"));
    assert_eq!(vocabulary.parted("modernfee,").as_deref(), Some("modern fee,"));
    assert_eq!([vocabulary.parted("modern-fee"), vocabulary.parted("modernity")], [None, None]);
    for seen in ["Facturation", "cotes", "fée", "Fracturation", "modem"] {
        assert_eq!(vocabulary.misread_as(seen), None, "{seen}");
    }
}
