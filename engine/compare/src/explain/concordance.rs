//! Where each word of both versions stands, so that a term is found without a pass over the text.

use onediff_language::stem;
use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::postings::Postings;
use crate::tokens::{Corpus, Token, both};

pub(crate) struct Concordance {
    /// A number for each stem, by its digest.
    ids: FxHashMap<u64, u32>,
    tokens: Pair<Postings>,
}

impl Concordance {
    pub fn new(corpus: &Corpus) -> Self {
        let mut ids = FxHashMap::default();
        let mut id_of_key = Vec::new();
        for key in corpus.vocabulary.keys() {
            let next = ids.len() as u32;
            let digest = xxh3_64(stem(corpus.vocabulary.text(key)).as_bytes());
            id_of_key.push(*ids.entry(digest).or_insert(next));
        }
        let tokens = both(|side| {
            let version = &corpus.versions[side];
            let keys = version.keys(&version.all()).iter().enumerate();
            Postings::new(ids.len(), keys.map(|(at, key)| (id_of_key[key.index()], at as u32)))
        });
        Concordance { ids, tokens }
    }

    /// The tokens that have this stem, in order.
    pub fn tokens(&self, side: Side, stem: &str) -> impl ExactSizeIterator<Item = Token> {
        let id = self.ids.get(&xxh3_64(stem.as_bytes()));
        let places = id.map_or(&[][..], |&id| self.tokens[side].of(id));
        places.iter().map(|&at| Token::FIRST + at as usize)
    }
}
