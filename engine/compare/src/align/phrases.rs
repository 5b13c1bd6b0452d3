//! Finds the blocks that belong together by a long phrase, however much else they say.

use onediff_model::Side;
use rustc_hash::FxHashSet;

use crate::tokens::{Class, Corpus, Key, Tokens};

/// So many words in a row are no coincidence between neighbouring blocks.
const PHRASE_WORDS: usize = 7;

/// The words of a text, without its signs.
pub(super) struct Words {
    keys: Vec<Key>,
    /// The tokens of a phrase. Where each character is one, a word has about two.
    phrase_length: usize,
}

impl Words {
    pub fn new(corpus: &Corpus, side: Side, tokens: &Tokens) -> Words {
        let vocabulary = &corpus.vocabulary;
        let keys = corpus.keys(side, tokens).iter().filter(|&&key| vocabulary.weight(key) > 0);
        let keys: Vec<Key> = keys.map(|&key| vocabulary.caseless(key)).collect();
        let unspaced = keys.iter().filter(|&&key| vocabulary.class(key) == Class::Unspaced).count();
        let phrase_length = if 2 * unspaced > keys.len() { 2 * PHRASE_WORDS } else { PHRASE_WORDS };
        Words { keys, phrase_length }
    }

    pub fn phrases(&self) -> impl Iterator<Item = &[Key]> {
        self.keys.windows(self.phrase_length)
    }

    pub fn opens_like(&self, other: &Words) -> bool {
        self.phrases().next().is_some_and(|first| other.keys.starts_with(first))
    }

    /// Its phrases that `other` lacks.
    pub fn phrases_beyond(&self, other: &Words) -> FxHashSet<&[Key]> {
        let known: FxHashSet<&[Key]> = other.phrases().collect();
        self.phrases().filter(|phrase| !known.contains(phrase)).collect()
    }
}
