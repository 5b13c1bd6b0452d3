//! Finds the values, references, names and terms near a place in a document.

use std::sync::OnceLock;

use super::lexicon::{self, Entry, Language, Sense};
use super::marks::{Evidence, MainLanguage};
use super::references::Citation;
use super::terms::Terms;
use crate::tokens::{Corpus, Edge, Tokens, Version};
use crate::{Pair, Side, ValueType};

/// No entity is looked for further than this many tokens from the place asked about.
const REACH: usize = 28;

/// Tokens that are read as one thing.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub tokens: Tokens,
    pub kind: ValueType,
    /// The canonical value, unless the text is ambiguous.
    pub value: Option<String>,
    /// Whether it has a number both in words and in figures, and the two differ.
    pub disagrees: bool,
    pub(super) citation: Option<Citation>,
}

/// A token, or a part of one, as the lexicon sees it.
pub(super) struct Word {
    pub plain: Box<str>,
    pub entries: &'static [Entry],
    /// Whether a number can start with it. Most words are turned away by this alone.
    pub may_count: bool,
}

pub(crate) struct Scanner<'a> {
    pub corpus: &'a Corpus<'a>,
    /// For each entry of the vocabulary.
    words: Vec<OnceLock<Box<[Word]>>>,
    languages: Pair<MainLanguage>,
    pub(super) terms: Terms,
    /// Whether either document has the character for a year or a month.
    pub(super) has_han_dates: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Self {
        let words = std::iter::repeat_with(OnceLock::new).take(corpus.vocabulary.len()).collect();
        let has_han_dates = ["年", "月"].iter().any(|unit| corpus.vocabulary.find(unit).is_some());
        let mut scanner =
            Scanner { corpus, words, has_han_dates, languages: Pair::default(), terms: Terms::default() };
        scanner.languages = corpus.versions.as_ref().map(|version| {
            let sample = version.keys.iter().step_by(version.keys.len() / 600 + 1);
            let votes = scanner.votes(sample.clone());
            let likeliest = votes.latin(None);
            let words = sample.filter_map(|&key| scanner.words(key).first());
            MainLanguage::new(likeliest, Evidence::new(words, likeliest), votes.kana > 0)
        });
        scanner.terms = Terms::find(&scanner);
        scanner
    }

    pub(super) fn words(&self, key: u32) -> &[Word] {
        self.words[key as usize].get_or_init(|| {
            let plain = lexicon::plain(self.corpus.vocabulary.text(key));
            let word = |plain: &str| {
                let entries = lexicon::entries(plain);
                let counts = |entry: &Entry| {
                    matches!(entry.sense, Sense::Number(_) | Sense::Scale(_) | Sense::Fraction(_))
                };
                let is_figure =
                    plain.starts_with(|c: char| c.is_ascii_digit()) || matches!(plain, "." | "零");
                Word { plain: plain.into(), entries, may_count: is_figure || entries.iter().any(counts) }
            };
            let parts = lexicon::parts(&plain).flat_map(|part| {
                let is_unknown = lexicon::entries(part).is_empty();
                is_unknown.then(|| lexicon::compound(part)).flatten().unwrap_or_else(|| vec![part])
            });
            parts.map(word).collect()
        })
    }

    fn votes<'k>(&self, keys: impl Iterator<Item = &'k u32>) -> Votes {
        let mut votes = Votes::default();
        for word in keys.filter_map(|&key| self.words(key).first()) {
            votes.kana += usize::from(word.plain.starts_with(|c| matches!(c, '\u{3041}'..='\u{30FA}')));
            for entry in word.entries.iter().filter(|entry| entry.rest.is_empty()) {
                let weight = match entry.sense {
                    Sense::Is("function") => 2,
                    Sense::Month(_) | Sense::Unit(_) | Sense::Number(_) => 1,
                    _ => 0,
                };
                votes.latin.get_mut(entry.language as usize).into_iter().for_each(|count| *count += weight);
            }
        }
        votes
    }

    /// The words around `tokens`, within their block.
    pub(super) fn window(&self, side: Side, tokens: &Tokens) -> Window<'_> {
        let version = &self.corpus.versions[side];
        let tokens = version.around(tokens, Edge::Block, REACH);
        let mut atoms = Vec::with_capacity(tokens.len() + 4);
        for token in tokens.clone() {
            atoms.extend(self.words(version.keys[token]).iter().map(|word| Atom { word, token }));
        }
        let votes = self.votes(version.keys[tokens].iter());
        let main = self.languages[side];
        let han = if main.is_japanese || votes.kana > 0 { Language::Japanese } else { Language::Chinese };
        Window { scanner: self, version, atoms, latin: votes.latin(main.likeliest), han, main }
    }

    /// Every entity that overlaps `tokens`; for none, the one that their place is inside of.
    pub fn within(&self, side: Side, tokens: &Tokens) -> Vec<Entity> {
        let mut found = self.window(side, tokens).entities(tokens);
        found.retain(|entity| entity.tokens.start < tokens.end && tokens.start < entity.tokens.end);
        found
    }

    /// As [`within`](Self::within), but of a long stretch only the first and last token count.
    pub fn touching(&self, side: Side, tokens: &Tokens) -> Vec<Entity> {
        if tokens.len() <= 2 * REACH {
            return self.within(side, tokens);
        }
        [tokens.start, tokens.end - 1].iter().flat_map(|&at| self.within(side, &(at..at + 1))).collect()
    }

    /// The entities that reach out of `tokens`.
    pub fn at_borders(&self, side: Side, tokens: &Tokens) -> impl Iterator<Item = Entity> {
        let reaches_out =
            |entity: &Entity| entity.tokens.start < tokens.start || tokens.end < entity.tokens.end;
        self.touching(side, tokens).into_iter().filter(reaches_out)
    }
}

#[derive(Default)]
struct Votes {
    latin: [usize; 4],
    kana: usize,
}

impl Votes {
    /// The language of the whole document has a head start.
    fn latin(&self, main: Option<Language>) -> Option<Language> {
        let score =
            |language: &Language| self.latin[*language as usize] + 3 * usize::from(main == Some(*language));
        [Language::Spanish, Language::French, Language::German, Language::English]
            .into_iter()
            .max_by_key(score)
            .filter(|best| score(best) > 0)
    }
}

pub(super) struct Atom<'s> {
    pub word: &'s Word,
    pub token: usize,
}

/// A stretch of words to parse. Each parser takes a position, and gives what it read and the position after it.
pub(super) struct Window<'s> {
    pub scanner: &'s Scanner<'s>,
    pub version: &'s Version<'s>,
    pub atoms: Vec<Atom<'s>>,
    pub latin: Option<Language>,
    pub han: Language,
    pub main: MainLanguage,
}

impl<'s> Window<'s> {
    /// Whether the word at `at` is in no entity, whatever stands around it. Short words may be letters or numerals
    /// of a reference.
    fn is_barrier(&self, at: usize) -> bool {
        let (Atom { word, token }, spelled) = (&self.atoms[at], self.spelled(at));
        word.entries.is_empty()
            && spelled.len() > 4
            && spelled.len() == word.plain.len()
            && spelled.bytes().all(|byte| byte.is_ascii_lowercase())
            && self.version.edge(*token) == Edge::Space
            && self.version.edge(token + 1) == Edge::Space
            && !lexicon::continues_phrase(spelled)
            && !self.scanner.terms.have(spelled)
    }

    /// At least those that overlap `tokens`.
    fn entities(&self, tokens: &Tokens) -> Vec<Entity> {
        let first = self.atoms.partition_point(|atom| atom.token < tokens.start);
        let (mut found, mut at) = (Vec::new(), (0..first).rfind(|&at| self.is_barrier(at)).unwrap_or(0));
        while self.atoms.get(at).is_some_and(|atom| atom.token < tokens.end) {
            let count = found.len();
            // A word in small letters that no table knows can open nothing but a term.
            if self.atoms[at].word.entries.is_empty()
                && self.spelled(at).bytes().all(|byte| byte.is_ascii_lowercase())
            {
                found.extend(self.term(at));
            } else {
                match self.date(at) {
                    Some(date) => found.push(date),
                    None => self.references(at, &mut found),
                }
                if found.len() == count {
                    found.extend(self.party(at).or_else(|| self.quantity(at)).or_else(|| self.term(at)));
                }
            }
            let end = found[count..].last().map_or(self.atoms[at].token + 1, |entity| entity.tokens.end);
            at += self.atoms[at..].iter().take_while(|atom| atom.token < end).count();
        }
        found
    }

    pub fn entity(&self, atoms: Tokens, kind: ValueType, value: Option<String>) -> Entity {
        let tokens = self.atoms[atoms.start].token..self.atoms[atoms.end - 1].token + 1;
        Entity { tokens, kind, value, disagrees: false, citation: None }
    }

    /// The plain word at `at`; empty past the end.
    pub fn plain(&self, at: usize) -> &'s str {
        self.atoms.get(at).map_or("", |atom| &atom.word.plain)
    }

    /// The whole token at `at` as it is spelled, but folded.
    pub fn spelled(&self, at: usize) -> &'s str {
        self.atoms
            .get(at)
            .map_or("", |atom| self.scanner.corpus.vocabulary.text(self.version.keys[atom.token]))
    }

    /// The white space before `at`.
    pub fn space_before(&self, at: usize) -> &'s str {
        match (at.checked_sub(1).map(|before| &self.atoms[before]), self.atoms.get(at)) {
            (Some(before), Some(atom)) if before.token == atom.token => "",
            (Some(before), Some(atom)) => {
                &self.version.document.text()[self.version.end(before.token)..self.version.start(atom.token)]
            }
            _ => "\n",
        }
    }

    pub fn is_glued(&self, at: usize) -> bool {
        self.space_before(at).is_empty()
    }

    /// The position after `word`, if it stands at `at`.
    pub fn after(&self, at: usize, word: &str) -> Option<usize> {
        (self.plain(at) == word).then_some(at + 1)
    }

    /// The longest phrase at `at`, in the window's languages, of which `pick` makes something.
    pub fn find<T>(&self, at: usize, pick: impl Fn(Sense) -> Option<T>) -> Option<(T, usize)> {
        let is_spoken = |language: Language| {
            [self.latin.unwrap_or(Language::English), self.han, Language::Arabic, Language::Common]
                .contains(&language)
        };
        let entries = Some(self.atoms.get(at)?.word.entries).filter(|entries| !entries.is_empty())?.iter();
        let is_here = |entry: &&Entry| {
            entry
                .rest
                .iter()
                .zip(at + 1..)
                .all(|(word, at)| lexicon::readings(self.plain(at)).any(|reading| reading == word))
        };
        // A script's own table knows better than the others what a shared sign such as "¥" means.
        let found = entries
            .filter_map(|entry| Some((pick(entry.sense)?, entry)))
            .filter(|(_, entry)| is_spoken(entry.language) && is_here(entry));
        let is_han = || self.atoms.iter().any(|atom| atom.word.plain.starts_with(crate::tokens::is_unspaced));
        let rank = |entry: &Entry| {
            (
                usize::MAX - entry.rest.len(),
                entry.language != self.han || !is_han(),
                entry.language == Language::Common,
            )
        };
        found.min_by_key(|(_, entry)| rank(entry)).map(|(picked, entry)| (picked, at + 1 + entry.rest.len()))
    }

    /// The position after a phrase of the sense `name` at `at`.
    pub fn past(&self, at: usize, name: &'static str) -> Option<usize> {
        self.find(at, |sense| (sense == Sense::Is(name)).then_some(())).map(|(_, end)| end)
    }

    /// The position after up to three phrases of the sense `name`.
    pub fn skip(&self, at: usize, name: &'static str) -> usize {
        (0..3).fold(at, |at, _| self.past(at, name).unwrap_or(at))
    }
}
