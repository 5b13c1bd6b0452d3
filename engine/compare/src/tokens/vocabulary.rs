//! Every distinct token of both documents, folded.

use std::borrow::Cow;

use onediff_language::{is_function_word, is_hiragana, is_katakana, is_unspaced};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::objects::Identity;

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

/// An entry of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u32);

impl Key {
    /// The position, for indexing a side table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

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
    fn of(text: &str) -> Case {
        if text.chars().any(char::is_lowercase) {
            Case::Small
        } else if text.chars().any(char::is_uppercase) {
            Case::Capitals
        } else {
            Case::None
        }
    }
}

#[derive(Clone)]
struct Entry<'a> {
    case: Case,
    /// The first key that spells the same word, in whatever case.
    caseless: Key,
    is_signed: bool,
    text: Cow<'a, str>,
    class: Class,
    weight: u8,
}

#[derive(Default)]
pub(crate) struct Vocabulary<'a> {
    entries: Vec<Entry<'a>>,
    words: FxHashMap<Cow<'a, str>, Key>,
    /// By a [`caseless_digest`].
    caseless: FxHashMap<u128, Key>,
    /// For the key of a sign or figure, the one that it has as part of a signed figure.
    signed: FxHashMap<Key, Key>,
    objects: FxHashMap<Identity, Key>,
}

impl<'a> Vocabulary<'a> {
    /// For the `distinct` tokens of one version, and an eighth more of the other.
    pub(super) fn with_room(distinct: usize) -> Self {
        let room = distinct + distinct / 8;
        let mut vocabulary = Vocabulary::default();
        vocabulary.entries.reserve(room);
        vocabulary.words.reserve(room);
        vocabulary.caseless.reserve(room);
        vocabulary
    }

    /// Every key, in order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (0..self.entries.len() as u32).map(Key)
    }

    pub fn class(&self, key: Key) -> Class {
        self.entries[key.index()].class
    }

    pub fn weight(&self, key: Key) -> u8 {
        self.entries[key.index()].weight
    }

    pub fn case(&self, key: Key) -> Case {
        self.entries[key.index()].case
    }

    /// One key for all the ways to spell a word with and without capitals.
    pub fn caseless(&self, key: Key) -> Key {
        self.entries[key.index()].caseless
    }

    pub fn text(&self, key: Key) -> &str {
        &self.entries[key.index()].text
    }

    /// The key of a folded word, if either document has it.
    pub fn find(&self, word: &str) -> Option<Key> {
        self.words.get(word).copied()
    }

    pub(super) fn word(&mut self, text: Cow<'a, str>) -> Key {
        // Rules for filling in differ in length with the width of the page.
        let text = if text.starts_with("___") { Cow::Borrowed("___") } else { text };
        *self.words.entry(text).or_insert_with_key(|text| {
            let (class, weight) = classify(text);
            let own = Key(self.entries.len() as u32);
            let case = Case::of(text);
            let caseless = match case {
                Case::None => own,
                _ => *self.caseless.entry(caseless_digest(text)).or_insert(own),
            };
            self.entries.push(Entry {
                case,
                caseless,
                is_signed: false,
                text: text.clone(),
                class,
                weight: weight as u8,
            });
            own
        })
    }

    /// The minus and the digits of `-8` are other tokens than the dash and the digits of `2-8`.
    pub(super) fn signed(&mut self, text: Cow<'a, str>) -> Key {
        let plain = self.word(text);
        *self.signed.entry(plain).or_insert_with(|| {
            let caseless = Key(self.entries.len() as u32);
            self.entries.push(Entry {
                is_signed: true,
                caseless,
                ..self.entries[plain.index()].clone()
            });
            caseless
        })
    }

    /// Whether it is part of a figure that opens with a minus sign or a point.
    pub fn is_signed(&self, key: Key) -> bool {
        self.entries[key.index()].is_signed
    }

    pub(super) fn object(&mut self, identity: Identity) -> Key {
        *self.objects.entry(identity).or_insert_with(|| {
            let class = if identity.is_anchor() { Class::Anchor } else { Class::Object };
            self.entries.push(Entry {
                case: Case::None,
                caseless: Key(self.entries.len() as u32),
                is_signed: false,
                text: "\u{FFFC}".into(),
                class,
                weight: HEAVIEST as u8,
            });
            Key(self.entries.len() as u32 - 1)
        })
    }
}

/// Of the word in capitals, in which `ß` and `ss` are the same.
fn caseless_digest(word: &str) -> u128 {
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

fn classify(text: &str) -> (Class, usize) {
    let length = text.chars().count();
    let is_one_character = length <= LONGEST_UNSPACED;
    match text.chars().next() {
        Some(first) if is_hiragana(first) => (Class::Unspaced, FUNCTION_WEIGHT),
        Some(first) if is_katakana(first) && is_one_character => (Class::Unspaced, SYLLABLE_WEIGHT),
        Some(first) if is_unspaced(first) && is_one_character => {
            (Class::Unspaced, CHARACTER_WEIGHT)
        }
        Some(first) if first.is_numeric() => (Class::Word, length.clamp(LIGHTEST_FIGURE, HEAVIEST)),
        Some(_) if is_function_word(text) => (Class::Function, FUNCTION_WEIGHT),
        Some(first) if first.is_alphanumeric() => (Class::Word, length.min(HEAVIEST)),
        _ => (Class::Sign, 0),
    }
}
