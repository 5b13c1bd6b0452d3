//! What the lexicon says of each token, looked up once and only when asked.

use std::sync::OnceLock;

use onediff_language::Word;

use crate::tokens::{Key, Vocabulary};

pub(crate) struct Words<'a> {
    vocabulary: &'a Vocabulary<'a>,
    /// For each entry of the vocabulary.
    known: Vec<OnceLock<Box<[Word]>>>,
}

impl<'a> Words<'a> {
    pub fn new(vocabulary: &'a Vocabulary<'a>) -> Self {
        Words { vocabulary, known: vocabulary.keys().map(|_| OnceLock::new()).collect() }
    }

    /// Most tokens are one word; `30days` is two.
    pub fn of(&self, key: Key) -> &[Word] {
        self.known[key.index()].get_or_init(|| Word::all_in(self.vocabulary.text(key)))
    }

    /// The first word of each token.
    pub fn first_of<'w>(
        &'w self,
        keys: impl Iterator<Item = &'w Key> + Clone,
    ) -> impl Iterator<Item = &'w Word> + Clone {
        keys.filter_map(|&key| self.of(key).first())
    }
}
