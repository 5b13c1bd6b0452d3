//! Every distinct token of both documents, folded.

use std::borrow::Cow;

use onediff_language::{Entry, entries, plain};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::objects::Identity;
use super::traits::{Case, Class, Traits, caseless_digest};

/// Fewer keys to look up are not worth handing to another thread.
const KEYS_PER_TASK: usize = 128;

/// An entry of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u32);

impl Key {
    /// The position, for indexing a side table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Word,
    Signed,
    Object { is_anchor: bool },
}

/// Hands out the keys. That is work for one thread, so it looks nothing up.
#[derive(Default)]
pub(super) struct Register<'a> {
    /// By key.
    tokens: Vec<(Cow<'a, str>, Kind)>,
    words: FxHashMap<Cow<'a, str>, Key>,
    /// For the key of a sign or figure, the one that it has as part of a signed figure.
    signed: FxHashMap<Key, Key>,
    objects: FxHashMap<Identity, Key>,
}

impl<'a> Register<'a> {
    /// For the `distinct` tokens of one version, and an eighth more of the other.
    pub fn with_room(distinct: usize) -> Self {
        let room = distinct + distinct / 8;
        let mut register = Register::default();
        register.tokens.reserve(room);
        register.words.reserve(room);
        register
    }

    pub fn word(&mut self, text: Cow<'a, str>) -> Key {
        // Rules for filling in differ in length with the width of the page.
        let text = if text.starts_with("___") { Cow::Borrowed("___") } else { text };
        *self.words.entry(text).or_insert_with_key(|text| {
            self.tokens.push((text.clone(), Kind::Word));
            Key(self.tokens.len() as u32 - 1)
        })
    }

    /// The minus and the digits of `-8` are other tokens than the dash and the digits of `2-8`.
    pub fn signed(&mut self, text: Cow<'a, str>) -> Key {
        let plain = self.word(text);
        *self.signed.entry(plain).or_insert_with(|| {
            self.tokens.push((self.tokens[plain.index()].0.clone(), Kind::Signed));
            Key(self.tokens.len() as u32 - 1)
        })
    }

    pub fn object(&mut self, identity: Identity) -> Key {
        *self.objects.entry(identity).or_insert_with(|| {
            self.tokens.push(("\u{FFFC}".into(), Kind::Object { is_anchor: identity.is_anchor() }));
            Key(self.tokens.len() as u32 - 1)
        })
    }

    pub fn into_vocabulary(self) -> Vocabulary<'a> {
        let Register { tokens, words, .. } = self;
        let ((traits, phrases), caseless) = rayon::join(
            || tokens.par_iter().with_min_len(KEYS_PER_TASK).map(look_up).unzip(),
            || caseless_keys(&tokens),
        );
        Vocabulary { tokens, words, traits, phrases, caseless }
    }
}

fn look_up((text, kind): &(Cow<'_, str>, Kind)) -> (Traits, &'static [Entry]) {
    let phrases = entries(&plain(text));
    let traits = match *kind {
        Kind::Word => Traits::of_text(text, phrases, false),
        Kind::Signed => Traits::of_text(text, phrases, true),
        Kind::Object { is_anchor } => Traits::of_object(is_anchor),
    };
    (traits, phrases)
}

/// For each key, the first that spells the same word, in whatever case.
fn caseless_keys(tokens: &[(Cow<'_, str>, Kind)]) -> Vec<Key> {
    let mut first = FxHashMap::with_capacity_and_hasher(tokens.len(), Default::default());
    let keys = tokens.iter().zip(0..).map(|((text, kind), own)| match kind {
        Kind::Word if Case::of(text) != Case::None => {
            *first.entry(caseless_digest(text)).or_insert(Key(own))
        }
        _ => Key(own),
    });
    keys.collect()
}

/// Each list has one item for each key.
pub(crate) struct Vocabulary<'a> {
    tokens: Vec<(Cow<'a, str>, Kind)>,
    traits: Vec<Traits>,
    phrases: Vec<&'static [Entry]>,
    caseless: Vec<Key>,
    words: FxHashMap<Cow<'a, str>, Key>,
}

impl Vocabulary<'_> {
    /// Every key, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key> {
        (0..self.tokens.len() as u32).map(Key)
    }

    pub fn class(&self, key: Key) -> Class {
        self.traits[key.index()].class
    }

    pub fn weight(&self, key: Key) -> u8 {
        self.traits[key.index()].weight
    }

    pub fn case(&self, key: Key) -> Case {
        self.traits[key.index()].case
    }

    /// Whether it is part of a figure that opens with a minus sign or a point.
    pub fn is_signed(&self, key: Key) -> bool {
        self.traits[key.index()].is_signed
    }

    /// One key for all the ways to spell a word with and without capitals.
    pub fn caseless(&self, key: Key) -> Key {
        self.caseless[key.index()]
    }

    pub fn text(&self, key: Key) -> &str {
        &self.tokens[key.index()].0
    }

    /// The phrases of the lexicon that begin with the whole token.
    pub fn phrases(&self, key: Key) -> &'static [Entry] {
        self.phrases[key.index()]
    }

    /// The key of a folded word, if either document has it.
    pub fn find(&self, word: &str) -> Option<Key> {
        self.words.get(word).copied()
    }
}
