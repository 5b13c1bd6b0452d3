//! Finds the terms that a document defines, and reads their uses.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon;
use super::scanner::{Entity, Scanner, Window};
use crate::tokens::{Class, Edge, Tokens, is_unspaced};
use crate::{Pair, Side, ValueType};

const LONGEST_TERM: usize = 7;
const LONGEST_HAN_TERM: usize = 18;

/// A term's words without their endings, so that its plural is the same term.
pub(super) type Stems = Vec<String>;

#[derive(Default)]
pub(super) struct Terms {
    /// Where each document first defines each term.
    pub defined: Pair<BTreeMap<Stems, Tokens>>,
    /// The terms of both documents by first stem, longest first.
    by_first: FxHashMap<String, Vec<Stems>>,
    /// Every stem of those terms.
    stems: FxHashSet<String>,
}

/// A word without the endings of the plural and the cases, or without its Arabic prefixes.
pub(super) fn stem(word: &str) -> &str {
    if word.starts_with(|c| ('\u{600}'..='\u{6FF}').contains(&c)) {
        let has_article = |rest: &str| {
            word[..word.len() - rest.len()].ends_with("ال") || word[..word.len() - rest.len()].ends_with("لل")
        };
        return lexicon::readings(word).filter(|rest| has_article(rest)).last().unwrap_or(word);
    }
    let bare = ["ies", "es", "en", "s", "x", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    bare.filter(|bare| bare.len() >= 3).map_or(word, |bare| bare.trim_end_matches('s'))
}

impl Terms {
    pub fn find(scanner: &Scanner) -> Terms {
        let find = |side| {
            let mut defined = BTreeMap::new();
            for tokens in quoted(scanner, side).into_iter().chain(headwords(scanner, side)) {
                defined.entry(scanner.stems(side, &tokens)).or_insert(tokens);
            }
            defined
        };
        let (old, new) = rayon::join(|| find(Side::Old), || find(Side::New));
        let defined = Pair::new(old, new);
        let mut by_first: FxHashMap<String, Vec<Stems>> = FxHashMap::default();
        for stems in
            defined.old.keys().chain(defined.new.keys().filter(|stems| !defined.old.contains_key(*stems)))
        {
            by_first.entry(stems[0].clone()).or_default().push(stems.clone());
        }
        by_first.values_mut().for_each(|terms| terms.sort_by_key(|stems| usize::MAX - stems.len()));
        let stems = by_first.values().flatten().flatten().cloned().collect();
        Terms { defined, by_first, stems }
    }

    /// Whether a word is part of some term.
    pub fn have(&self, word: &str) -> bool {
        self.stems.contains(stem(word))
    }
}

impl Scanner<'_> {
    pub(super) fn stems(&self, side: Side, tokens: &Tokens) -> Stems {
        self.corpus
            .keys(side, tokens)
            .iter()
            .map(|&key| stem(self.corpus.vocabulary.text(key)).to_owned())
            .collect()
    }

    /// Whether `tokens` look like a term: a few words with capitals, or in a script without them.
    pub(super) fn is_name(&self, side: Side, tokens: &Tokens) -> bool {
        let (keys, vocabulary) = (self.corpus.keys(side, tokens), &self.corpus.vocabulary);
        let opens_name =
            |key: &u32| vocabulary.text(*key).starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
        let is_inner = |&key: &u32| {
            vocabulary.class(key) != Class::Sign || matches!(vocabulary.text(key), "-" | "'" | "&" | "/")
        };
        let is_han = keys.first().is_some_and(|&key| vocabulary.text(key).starts_with(is_unspaced));
        keys.len() <= if is_han { LONGEST_HAN_TERM } else { LONGEST_TERM }
            && keys.first().is_some_and(opens_name)
            && keys.iter().all(is_inner)
            && keys.iter().any(|&key| {
                matches!(vocabulary.class(key), Class::Word | Class::Unspaced)
                    && (is_han || vocabulary.text(key).len() > 1)
            })
    }
}

/// Names in quotation marks.
fn quoted(scanner: &Scanner, side: Side) -> Vec<Tokens> {
    let (version, vocabulary) = (&scanner.corpus.versions[side], &scanner.corpus.vocabulary);
    let mut found = Vec::new();
    for (open, close) in [("\"", "\""), ("「", "」"), ("'", "'")] {
        let (Some(open), Some(close)) = (vocabulary.find(open), vocabulary.find(close)) else { continue };
        let mut closed = 0;
        for start in (1..version.keys.len()).filter(|at| version.keys[at - 1] == open) {
            let is_apostrophe = start > 1
                && version.edge(start - 1) == Edge::Glued
                && scanner.corpus.class(side, start - 2) != Class::Sign;
            let length =
                version.keys[start..].iter().take(LONGEST_HAN_TERM + 2).position(|&key| key == close);
            let Some(end) = length.map(|length| start + length).filter(|&end| end > start && start > closed)
            else {
                continue;
            };
            // American usage puts a comma or full stop inside the marks.
            let tokens = start..end - usize::from(matches!(version.text(end - 1), "," | "."));
            if !(is_apostrophe && vocabulary.text(open) == "'") && scanner.is_name(side, &tokens) {
                found.push(tokens);
                closed = end + 1;
            }
        }
    }
    found
}

/// Names that open a block and are followed by "means", with or without a colon.
fn headwords(scanner: &Scanner, side: Side) -> Vec<Tokens> {
    let version = &scanner.corpus.versions[side];
    let headword = |tokens: Tokens| {
        let is_capital = |at: &usize| version.text(*at).starts_with(char::is_uppercase);
        let end = tokens.start + tokens.clone().take(LONGEST_TERM).take_while(is_capital).count();
        let verb =
            (end..tokens.end).take(2).find(|&at| version.text(at) != ":").filter(|_| end > tokens.start)?;
        let defines =
            |entry: &lexicon::Entry| entry.sense == lexicon::Sense::Is("defines") && entry.rest.is_empty();
        let is_verb = scanner.words(version.keys[verb]).first().is_some_and(|word| {
            word.plain.len() > 4 && word.plain.as_ref() != "includes" && word.entries.iter().any(defines)
        });
        (is_verb && scanner.corpus.class(side, tokens.start) == Class::Word).then_some(tokens.start..end)
    };
    version.document.blocks().iter().filter_map(|&block| headword(version.tokens_of(block))).collect()
}

impl Window<'_> {
    /// The longest term of either document that stands at `at`.
    pub fn term(&self, at: usize) -> Option<Entity> {
        let (start, vocabulary) = (self.atoms[at].token, &self.scanner.corpus.vocabulary);
        let stem_at = |token: usize| self.version.keys.get(token).map(|&key| stem(vocabulary.text(key)));
        let is_here =
            |stems: &&Stems| {
                stems.iter().zip(start..).skip(1).all(|(stem, token)| {
                    stem_at(token) == Some(stem) && self.version.edge(token) < Edge::Block
                })
            };
        let stems = self.scanner.terms.by_first.get(stem_at(start)?)?.iter().find(is_here)?;
        let entity =
            Entity { tokens: start..start + stems.len(), ..self.entity(at..at + 1, ValueType::Term, None) };
        Some(Entity { value: Some(self.words_of(&entity)), ..entity })
    }
}
