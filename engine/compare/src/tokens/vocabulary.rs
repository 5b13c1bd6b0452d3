use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::is_unspaced;
use super::objects::Identity;
use crate::meaning;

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

struct Entry<'a> {
    text: Cow<'a, str>,
    class: Class,
    weight: u8,
}

/// Every distinct token of both documents, folded.
#[derive(Default)]
pub(crate) struct Vocabulary<'a> {
    entries: Vec<Entry<'a>>,
    words: FxHashMap<Cow<'a, str>, u32>,
    objects: FxHashMap<Identity, u32>,
}

impl<'a> Vocabulary<'a> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn class(&self, key: u32) -> Class {
        self.entries[key as usize].class
    }

    pub fn weight(&self, key: u32) -> u8 {
        self.entries[key as usize].weight
    }

    pub fn text(&self, key: u32) -> &str {
        &self.entries[key as usize].text
    }

    /// The key of a folded word, if either document has it.
    pub fn find(&self, word: &str) -> Option<u32> {
        self.words.get(word).copied()
    }

    pub(super) fn word(&mut self, text: Cow<'a, str>) -> u32 {
        // Rules for filling in differ in length with the width of the page.
        let text = if text.starts_with("___") { Cow::Borrowed("___") } else { text };
        *self.words.entry(text).or_insert_with_key(|text| {
            let length = text.chars().count();
            let (class, weight) = match text.chars().next() {
                Some('\u{3041}'..='\u{309F}') => (Class::Unspaced, 1),
                Some('\u{30A1}'..='\u{30FC}') if length < 3 && text != "・" => (Class::Unspaced, 2),
                Some(first) if is_unspaced(first) && length < 3 => (Class::Unspaced, 3),
                Some(first) if first.is_numeric() => (Class::Word, length.clamp(3, 8)),
                Some(_) if meaning::is_function_word(text) => (Class::Function, 1),
                Some(first) if first.is_alphanumeric() => (Class::Word, length.min(8)),
                _ => (Class::Sign, 0),
            };
            self.entries.push(Entry { text: text.clone(), class, weight: weight as u8 });
            self.entries.len() as u32 - 1
        })
    }

    pub(super) fn object(&mut self, identity: Identity) -> u32 {
        *self.objects.entry(identity).or_insert_with(|| {
            let class = if identity.is_anchor() { Class::Anchor } else { Class::Object };
            self.entries.push(Entry { text: Cow::Borrowed("\u{FFFC}"), class, weight: 8 });
            self.entries.len() as u32 - 1
        })
    }
}
