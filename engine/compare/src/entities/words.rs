//! What the lexicon says of each token, looked up once and only when asked.

use std::sync::OnceLock;

use onediff_language::{Entry, Word, is_hangul};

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

    /// The phrases that begin with a token. A plain word is not searched for the numbers that it
    /// may be a compound of, which costs ten times as much.
    pub fn phrases_of(&self, key: Key) -> &'static [Entry] {
        let text = self.vocabulary.text(key);
        let is_mixed = || text.contains(char::is_numeric) && text.contains(char::is_alphabetic);
        if text.bytes().all(|byte| byte.is_ascii_alphabetic())
            || !is_mixed() && !text.contains(is_hangul)
        {
            return self.vocabulary.phrases(key);
        }
        self.of(key).first().map_or(&[], |word| word.entries)
    }

    /// The first word of each token.
    pub fn first_of<'w>(
        &'w self,
        keys: impl Iterator<Item = &'w Key> + Clone,
    ) -> impl Iterator<Item = &'w Word> + Clone {
        keys.filter_map(|&key| self.of(key).first())
    }
}
