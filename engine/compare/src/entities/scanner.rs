//! Chooses the words to parse, and tries each kind of entity on them.

use std::sync::{Mutex, OnceLock};

use onediff_language::{Entry, Language, MainLanguage, Script, Votes, WordList, continues_phrase};
use onediff_model::{Pair, Side, Value, ValueType};

use rustc_hash::FxHashMap;

use super::entity::Entity;
use super::terms::Terms;
use super::window::{Atom, Money, Window};
use super::words::Words;
use crate::tokens::{Corpus, Edge, Key, Tokens, Version, both};

/// No entity is looked for further than this many tokens from the place asked about.
const REACH: usize = 28;
/// About so many tokens, spread over a document, tell its language.
const LANGUAGE_SAMPLE: usize = 600;
/// The entities of at most so many stretches are kept, which is a few megabytes.
const MOST_KNOWN: usize = 20_000;
/// A word of up to this many letters may be a letter or Roman numeral of a reference.
const LONGEST_COUNTER: usize = 4;

pub(crate) struct Scanner<'a> {
    pub corpus: &'a Corpus<'a>,
    pub words: Words<'a>,
    pub terms: Terms,
    languages: Pair<MainLanguage>,
    /// Whether either document has the character for a year or a month.
    has_han_dates: bool,
    /// Only values depend on it, so it is settled when changes are described.
    pub(super) money: OnceLock<Pair<Money>>,
    /// The entities of the stretches that were asked about. A change is read when
    /// it is widened, when it is described, and when it is checked.
    pub(super) known: Pair<Mutex<FxHashMap<Tokens, Vec<Entity>>>>,
}

impl<'a> Scanner<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Self {
        let words = Words::new(&corpus.vocabulary);
        let language_of = |version: &Version| {
            let keys = version.keys(&version.all());
            MainLanguage::of(words.first_of(keys.iter().step_by(keys.len() / LANGUAGE_SAMPLE + 1)))
        };
        let (languages, terms) = rayon::join(
            || both(|side| language_of(&corpus.versions[side])),
            || Terms::find(corpus, &words),
        );
        let texts = corpus.vocabulary.keys().map(|key| corpus.vocabulary.text(key));
        let has_han_dates = texts
            .filter(|text| !text.is_ascii())
            .any(|text| WordList::DateSign.words().iter().any(|sign| text.contains(sign)));
        let known = Pair::default();
        Scanner { corpus, words, terms, languages, has_han_dates, money: OnceLock::new(), known }
    }

    /// Whether a document is in the language that is taken when nothing tells.
    pub(super) fn is_mainly_usual(&self, side: Side) -> bool {
        self.languages[side].likeliest == Some(Language::usual())
    }

    /// Says of each key of the vocabulary whether it and the phrases that it opens `fit`.
    pub fn keys_where(&self, fit: impl Fn(Key, &[Entry]) -> bool) -> Vec<bool> {
        self.corpus.vocabulary.keys().map(|key| fit(key, self.words.phrases_of(key))).collect()
    }

    /// The words around `tokens`, within their block.
    pub fn window(&self, side: Side, tokens: &Tokens) -> Window<'_> {
        let version = &self.corpus.versions[side];
        let tokens = version.around(tokens, Edge::Block, REACH);
        let mut atoms = Vec::with_capacity(tokens.len() + 4);
        for token in tokens.clone() {
            let words = self.words.of(version.key(token)).iter();
            atoms.extend(
                words
                    .filter(|word| !matches!(&*word.plain, "[" | "]"))
                    .map(|word| Atom { word, token }),
            );
        }
        let votes = Votes::count(self.words.first_of(version.keys(&tokens).iter()));
        let main = self.languages[side];
        Window {
            version,
            vocabulary: &self.corpus.vocabulary,
            atoms,
            latin: votes.latin(main.likeliest),
            han: if main.has_kana || votes.has_kana { Script::Kana } else { Script::Han },
            main,
            has_han_dates: self.has_han_dates,
            money: self.money.get().map_or_else(Money::default, |money| money[side]),
            last_number: Default::default(),
        }
    }

    /// Every entity that overlaps `tokens`; for none, the one that their place is inside of.
    pub fn within(&self, side: Side, tokens: &Tokens) -> Vec<Entity> {
        if let Some(found) = self.known[side].lock().ok().and_then(|all| all.get(tokens).cloned()) {
            return found;
        }
        let mut found = self.entities(&self.window(side, tokens), tokens);
        found.retain(|entity| entity.tokens.start < tokens.end && tokens.start < entity.tokens.end);
        if let Ok(mut known) = self.known[side].lock() {
            if known.len() >= MOST_KNOWN {
                known.clear();
            }
            known.insert(tokens.clone(), found.clone());
        }
        found
    }

    /// As [`within`](Self::within), but of a long stretch only the first and last token count.
    pub fn touching(&self, side: Side, tokens: &Tokens) -> Vec<Entity> {
        if tokens.len() <= 2 * REACH {
            return self.within(side, tokens);
        }
        let ends = [tokens.start, tokens.end - 1];
        ends.iter().flat_map(|&token| self.within(side, &token.alone())).collect()
    }

    /// The entities that reach out of `tokens`.
    pub fn at_borders(&self, side: Side, tokens: &Tokens) -> impl Iterator<Item = Entity> {
        let entities = self.touching(side, tokens).into_iter();
        entities
            .filter(|entity| entity.tokens.start < tokens.start || tokens.end < entity.tokens.end)
    }

    /// At least those that overlap `tokens`.
    fn entities(&self, window: &Window, tokens: &Tokens) -> Vec<Entity> {
        let first = window.position(tokens.start);
        let mut at = (0..first).rfind(|&at| self.is_barrier(window, at)).unwrap_or(0);
        let mut found = Vec::new();
        while window.atoms.get(at).is_some_and(|atom| atom.token < tokens.end) {
            let count = found.len();
            self.read_at(window, at, &mut found);
            let end = match found[count..].last() {
                Some(entity) => entity.tokens.end,
                None => window.atoms[at].token + 1,
            };
            at += window.atoms[at..].iter().take_while(|atom| atom.token < end).count();
        }
        found.retain(|entity| !is_cut_off(window.version, &entity.tokens));
        found
    }

    /// Adds the entity that opens at `at`, or each member of a list of references.
    fn read_at(&self, window: &Window, at: usize, found: &mut Vec<Entity>) {
        // Most words in small letters can open nothing but a term.
        if window.atoms[at].word.is_glue && is_small_letters(window.spelled(at)) {
            return found.extend(self.term(window, at));
        }
        if let Some(date) = window.date(at) {
            return found.push(date);
        }
        let count = found.len();
        window.references(at, found);
        if found.len() == count {
            let entity = window.party(at).or_else(|| window.ratio(at)).or_else(|| window.time(at));
            let entity = entity.or_else(|| window.quantity(at));
            found.extend(entity.or_else(|| self.term(window, at)));
        }
    }

    /// The longest term of either document that stands at `at`.
    fn term(&self, window: &Window, at: usize) -> Option<Entity> {
        let start = window.atoms[at].token;
        let tokens = self.terms.longest_at(window.version, window.vocabulary, start)?;
        let value = Some(Value::Name(window.words_of(&tokens)));
        Some(Entity::new(tokens, ValueType::Term, value))
    }

    /// Whether the word at `at` is in no entity, whatever stands around it, so that parsing can
    /// start there.
    fn is_barrier(&self, window: &Window, at: usize) -> bool {
        let Atom { word, token } = window.atoms[at];
        let spelled = window.spelled(at);
        let is_unknown = word.entries.is_empty()
            && spelled.len() > LONGEST_COUNTER
            && spelled.len() == word.plain.len()
            && is_small_letters(spelled);
        is_unknown
            && window.version.edge(token) == Edge::Space
            && window.version.edge(token + 1) == Edge::Space
            && !continues_phrase(spelled)
            && !self.terms.have(spelled)
    }
}

/// Whether a figure goes on under a block, as in `$12,█` and `█,500`, so that its value is unknown.
fn is_cut_off(version: &Version, tokens: &Tokens) -> bool {
    const BLOCK: char = '█';
    const SEPARATORS: [char; 4] = [',', '.', '\'', '’'];
    let (text, span) = (version.document.text(), version.span(tokens));
    let (before, own, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let before = before.strip_suffix(SEPARATORS).unwrap_or(before);
    let after = after.strip_prefix(SEPARATORS).unwrap_or(after);
    before.ends_with(BLOCK) && own.starts_with(char::is_numeric)
        || after.starts_with(BLOCK) && own.ends_with(char::is_numeric)
}

fn is_small_letters(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase())
}
