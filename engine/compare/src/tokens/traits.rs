//! What alignment needs to know of one token.

use onediff_language::{Entry, Sense, WordKind, is_hiragana, is_katakana, is_unspaced};
use xxhash_rust::xxh3::xxh3_128;

// A token's weight is about how many letters of meaning it carries.
/// A word longer than this says no more, and neither does a picture.
const HEAVIEST: usize = 8;
/// Even one digit says as much as a short word.
const LIGHTEST_FIGURE: usize = 3;
/// Function words, and the hiragana that spell their Japanese counterparts.
const FUNCTION_WEIGHT: usize = 1;
/// One katakana is a syllable.
const SYLLABLE_WEIGHT: usize = 2;
/// One Han character is about half a word.
const CHARACTER_WEIGHT: usize = 3;
/// A token of an unspaced script is one character and at most one mark.
const LONGEST_UNSPACED: usize = 2;

/// What a token is, as far as alignment cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Punctuation or a symbol.
    Sign,
    /// A word such as "the" or "of", which any two sentences share.
    Function,
    Word,
    /// One character of a script without spaces.
    Unspaced,
    Object,
    /// The object that a note or text box hangs on.
    Anchor,
}

impl Class {
    /// Whether it is a word, or a part of one, that says what its sentence is about.
    pub fn has_meaning(self) -> bool {
        matches!(self, Class::Word | Class::Unspaced)
    }
}

/// Which letters a token has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    /// None that has two forms: it is a sign, a figure, or of a script without capitals.
    None,
    /// At least one small letter.
    Small,
    Capitals,
}

impl Case {
    pub(super) fn of(text: &str) -> Case {
        if text.chars().any(char::is_lowercase) {
            Case::Small
        } else if text.chars().any(char::is_uppercase) {
            Case::Capitals
        } else {
            Case::None
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub class: Class,
    pub weight: u8,
    pub case: Case,
    pub is_signed: bool,
}

impl Traits {
    /// `phrases` are those that begin with the `text`.
    pub fn of_text(text: &str, phrases: &[Entry], is_signed: bool) -> Traits {
        let (class, weight) = classify(text, phrases);
        Traits { class, weight: weight as u8, case: Case::of(text), is_signed }
    }

    pub fn of_object(is_anchor: bool) -> Traits {
        let class = if is_anchor { Class::Anchor } else { Class::Object };
        Traits { class, weight: HEAVIEST as u8, case: Case::None, is_signed: false }
    }
}

/// Of the word in capitals, in which `ß` and `ss` are the same.
pub(super) fn caseless_digest(word: &str) -> u128 {
    let mut room = [0; 32];
    match room.get_mut(..word.len()).filter(|_| word.is_ascii()) {
        Some(capitals) => {
            capitals.copy_from_slice(word.as_bytes());
            capitals.make_ascii_uppercase();
            xxh3_128(capitals)
        }
        None => xxh3_128(word.to_uppercase().as_bytes()),
    }
}

fn classify(text: &str, phrases: &[Entry]) -> (Class, usize) {
    let length = text.chars().count();
    let is_one_character = length <= LONGEST_UNSPACED;
    match text.chars().next() {
        Some(first) if is_hiragana(first) => (Class::Unspaced, FUNCTION_WEIGHT),
        Some(first) if is_katakana(first) && is_one_character => (Class::Unspaced, SYLLABLE_WEIGHT),
        Some(first) if is_unspaced(first) && is_one_character => {
            (Class::Unspaced, CHARACTER_WEIGHT)
        }
        Some(first) if first.is_numeric() => (Class::Word, length.clamp(LIGHTEST_FIGURE, HEAVIEST)),
        Some(_) if phrases.iter().any(is_function_word) => (Class::Function, FUNCTION_WEIGHT),
        Some(first) if first.is_alphanumeric() => (Class::Word, length.min(HEAVIEST)),
        _ => (Class::Sign, 0),
    }
}

fn is_function_word(phrase: &Entry) -> bool {
    phrase.rest.is_empty() && phrase.sense == Sense::Is(WordKind::Function)
}
