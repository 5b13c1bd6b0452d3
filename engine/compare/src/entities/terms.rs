//! Finds the terms that a document defines.

use std::collections::{BTreeMap, BTreeSet};

use onediff_language::{Entry, Sense, Word, WordKind, WordList, is_unspaced, stem};
use onediff_model::{Pair, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::Words;
use crate::tokens::{Class, Corpus, Edge, Token, Tokens, Version, Vocabulary, both};

/// The most tokens of a term.
const LONGEST_TERM: usize = 7;
/// The same in a script whose every character is a token.
const LONGEST_HAN_TERM: usize = 18;
/// Verbs of up to this many letters, such as "sind" and "mean", are too common to define a term
/// that has no quotation marks.
const LONGEST_COMMON_VERB: usize = 4;
const QUOTATION_MARKS: [(&str, &str); 3] = [("\"", "\""), ("「", "」"), ("'", "'")];

/// A term's words without their endings, so that its plural is the same term.
pub(crate) type Stems = Vec<String>;

pub(crate) struct Terms {
    /// Where each document first defines each term.
    pub defined: Pair<BTreeMap<Stems, Tokens>>,
    /// The terms of both documents by first stem, and then by length. Each list is sorted.
    by_first: FxHashMap<String, BTreeMap<usize, Vec<Stems>>>,
    /// Every stem of those terms.
    stems: FxHashSet<String>,
    /// A bit for each ASCII character that one of them begins with.
    initials: u128,
}

impl Terms {
    pub(super) fn find(corpus: &Corpus, words: &Words) -> Terms {
        let defined = both(|side| definitions(corpus, words, side));

        let all: BTreeSet<&Stems> = defined.old.keys().chain(defined.new.keys()).collect();
        let mut by_first: FxHashMap<String, BTreeMap<usize, Vec<Stems>>> = FxHashMap::default();
        for &stems in &all {
            let by_length = by_first.entry(stems[0].clone()).or_default();
            by_length.entry(stems.len()).or_default().push(stems.clone());
        }
        let stems = all.into_iter().flatten().cloned().collect();
        let initials = by_first.keys().filter_map(|first| initial(first)).fold(0, |a, b| a | b);
        Terms { defined, by_first, stems, initials }
    }

    /// Whether a word is part of some term.
    pub(super) fn have(&self, word: &str) -> bool {
        self.stems.contains(stem(word))
    }

    /// The tokens of the longest term of either document that stands at `start`.
    pub(super) fn longest_at(
        &self,
        version: &Version,
        vocabulary: &Vocabulary,
        start: Token,
    ) -> Option<Tokens> {
        let first = vocabulary.text(version.key(start));
        if initial(first).is_some_and(|bit| self.initials & bit == 0) {
            return None;
        }
        let by_length = self.by_first.get(stem(first))?;
        let (&length, _) = by_length.iter().rev().find(|&(&length, terms)| {
            let words =
                start.to(start + length).map(|word| stem(vocabulary.text(version.key(word))));
            // The end of the text is the edge of a block too.
            (1..length).all(|word| version.edge(start + word) < Edge::Block)
                && terms
                    .binary_search_by(|term| term.iter().map(String::as_str).cmp(words.clone()))
                    .is_ok()
        })?;
        Some(start.to(start + length))
    }
}

/// The bit for a word's first character, if that is ASCII. Its stem then has the same.
fn initial(word: &str) -> Option<u128> {
    word.bytes().next().filter(u8::is_ascii).map(|byte| 1 << byte)
}

pub(crate) fn stems(corpus: &Corpus, side: Side, tokens: &Tokens) -> Stems {
    let keys = corpus.keys(side, tokens).iter();
    keys.map(|&key| stem(corpus.vocabulary.text(key)).to_owned()).collect()
}

/// Whether `tokens` look like a term: a few words with capitals, or in a script without them.
pub(crate) fn is_name(corpus: &Corpus, side: Side, tokens: &Tokens) -> bool {
    let vocabulary = &corpus.vocabulary;
    let keys = corpus.keys(side, tokens);
    let Some(first) = keys.first().map(|&key| vocabulary.text(key)) else { return false };
    let is_han = first.starts_with(is_unspaced);
    let longest = if is_han { LONGEST_HAN_TERM } else { LONGEST_TERM };
    if keys.len() > longest || !first.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
    {
        return false;
    }
    let has_punctuation = keys.iter().any(|&key| {
        vocabulary.class(key) == Class::Sign
            && !matches!(vocabulary.text(key), "-" | "'" | "&" | "/")
    });
    let has_word = keys.iter().any(|&key| {
        vocabulary.class(key).has_meaning() && (is_han || vocabulary.text(key).len() > 1)
    });
    has_word && !has_punctuation
}

fn definitions(corpus: &Corpus, words: &Words, side: Side) -> BTreeMap<Stems, Tokens> {
    let blocks = corpus.document(side).blocks().iter();
    let headwords = blocks
        .filter_map(|&block| headword(corpus, words, side, corpus.versions[side].tokens_of(block)));
    let mut defined = BTreeMap::new();
    for tokens in quoted(corpus, side).into_iter().chain(headwords) {
        defined.entry(stems(corpus, side, &tokens)).or_insert(tokens);
    }
    defined
}

/// Names in quotation marks.
fn quoted(corpus: &Corpus, side: Side) -> Vec<Tokens> {
    let version = &corpus.versions[side];
    let all = version.all();
    let mut found = Vec::new();
    for (opener, closer) in QUOTATION_MARKS {
        let keys = corpus.vocabulary.find(opener).zip(corpus.vocabulary.find(closer));
        let Some((open, close)) = keys else { continue };
        // A mark that closed one name opens no other.
        let mut first_free = all.start;
        let marks = version.keys(&all).iter().enumerate().filter(|(_, key)| **key == open);
        for mark in marks.map(|(at, _)| all.start + at) {
            let is_apostrophe = opener == "'"
                && mark > all.start
                && version.edge(mark) == Edge::Glued
                && corpus.class(side, mark - 1) != Class::Sign;
            if mark < first_free || is_apostrophe {
                continue;
            }
            let start = mark + 1;
            let mut following = start.to(all.end).take(LONGEST_HAN_TERM + 2);
            let end = following.find(|&token| version.key(token) == close);
            let Some(end) = end.filter(|&end| end > start) else { continue };
            // American usage puts a comma or full stop inside the marks.
            let tokens = start.to(end - usize::from(matches!(version.text(end - 1), "," | ".")));
            if is_name(corpus, side, &tokens) {
                found.push(tokens);
                first_free = end + 1;
            }
        }
    }
    found
}

/// The name that opens a block and is followed by "means", with or without a colon.
fn headword(corpus: &Corpus, words: &Words, side: Side, block: Tokens) -> Option<Tokens> {
    let version = &corpus.versions[side];
    let opening = block.clone().take(LONGEST_TERM);
    let length = opening.take_while(|&token| version.text(token).starts_with(char::is_uppercase));
    let name = block.start.to(block.start + length.count());
    if name.is_empty() || corpus.class(side, name.start) != Class::Word {
        return None;
    }
    let verb = name.end.to(block.end).take(2).find(|&token| version.text(token) != ":")?;
    let key = version.key(verb);
    let may_define = words.phrases_of(key).iter().any(defines);
    (may_define && words.of(key).first().is_some_and(defines_by_itself)).then_some(name)
}

fn defines(phrase: &Entry) -> bool {
    phrase.sense == Sense::Is(WordKind::Defines)
}

fn defines_by_itself(verb: &Word) -> bool {
    let mut entries = verb.entries.iter().filter(|entry| entry.rest.is_empty());
    verb.plain.len() > LONGEST_COMMON_VERB
        && entries.any(defines)
        && !WordList::WeakDefinition.contains(&verb.plain)
}
