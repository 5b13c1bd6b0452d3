//! How strong the border before each token is.

use onediff_language::{is_abbreviation, is_month, is_part_word};
use onediff_model::{NodeId, Pair};

use super::position::Token;
use super::traits::Class;
use super::version::{Edge, Version};
use super::vocabulary::{Key, Vocabulary};

#[derive(Clone, Copy, PartialEq)]
enum Punctuation {
    None,
    Pause,
    Stop,
    /// A quotation mark, bracket or note reference, which can stand after a full stop.
    Closer,
}

impl Punctuation {
    fn of(vocabulary: &Vocabulary, key: Key) -> Punctuation {
        match vocabulary.class(key) {
            Class::Anchor => Punctuation::Closer,
            Class::Sign => match vocabulary.text(key) {
                "." | "!" | "?" | "。" | "؟" | "।" => Punctuation::Stop,
                "," | ";" | ":" | "、" | "،" | "؛" => Punctuation::Pause,
                "\"" | "'" | ")" | "]" | "」" | "』" => Punctuation::Closer,
                _ => Punctuation::None,
            },
            _ => Punctuation::None,
        }
    }
}

struct Finder<'f> {
    version: &'f Version<'f>,
    vocabulary: &'f Vocabulary<'f>,
    /// By key.
    signs: &'f [Punctuation],
    /// What the tokens so far end in. A closer does not hide the sign before it.
    last: Punctuation,
    last_block: Option<NodeId>,
}

pub(super) fn find(
    versions: &Pair<Version>,
    vocabulary: &Vocabulary,
    is_inferred: bool,
) -> Pair<Vec<Edge>> {
    let signs: Vec<_> = vocabulary.keys().map(|key| Punctuation::of(vocabulary, key)).collect();
    let find = |version| {
        let last = Punctuation::Stop;
        edges(Finder { version, vocabulary, signs: &signs, last, last_block: None }, is_inferred)
    };
    let (old, new) = rayon::join(|| find(&versions.old), || find(&versions.new));
    Pair::new(old, new)
}

fn edges(mut finder: Finder, is_inferred: bool) -> Vec<Edge> {
    let version = finder.version;
    let mut edges = vec![Edge::Block; version.all().len() + 1];
    for &block in version.document.blocks() {
        let tokens = version.tokens_of(block);
        for token in tokens.clone() {
            let punctuation = finder.punctuation(token);
            let is_spaced = token == Token::FIRST || version.end(token - 1) < version.start(token);
            // Most tokens are words after words.
            let is_in_phrase = punctuation == Punctuation::None && finder.last == Punctuation::None;
            if is_in_phrase && is_spaced && token > tokens.start {
                edges[token.0] = Edge::Space;
                continue;
            }
            if token > tokens.start {
                edges[token.0] = finder.inner_edge(token, punctuation, is_spaced);
            } else if is_inferred && finder.runs_on(block, token) {
                edges[token.0] = Edge::Space;
            }
            let is_inner = token > tokens.start && token + 1 < tokens.end;
            finder.last = match punctuation {
                Punctuation::Closer if !is_spaced => finder.last,
                Punctuation::Closer => Punctuation::None,
                Punctuation::Stop if is_inner && abbreviates(version, token) => Punctuation::None,
                _ => punctuation,
            };
            finder.last_block = Some(block);
        }
    }
    edges
}

impl Finder<'_> {
    fn punctuation(&self, token: Token) -> Punctuation {
        self.signs[self.version.key(token).index()]
    }

    fn opens_small(&self, token: Token) -> bool {
        self.version.text(token).starts_with(char::is_lowercase)
    }

    /// A guessed border in mid-sentence, as at a page break, is no border.
    fn runs_on(&self, block: NodeId, first: Token) -> bool {
        let document = self.version.document;
        let node = document.node(block);
        let follows_sibling =
            self.last_block.is_some_and(|last| document.node(last).parent == node.parent);
        self.last == Punctuation::None
            && node.label.is_empty()
            && follows_sibling
            && self.opens_small(first)
    }

    /// Signs such as `。` have their space built in.
    fn follows_wide_sign(&self, token: Token) -> bool {
        !self.version.text(token - 1).is_ascii()
            && self.punctuation(token - 1) != Punctuation::Closer
    }

    fn inner_edge(&self, token: Token, punctuation: Punctuation, is_spaced: bool) -> Edge {
        let is_closer = punctuation == Punctuation::Closer;
        match self.last {
            Punctuation::Stop if is_spaced && !self.opens_small(token) => Edge::Sentence,
            Punctuation::Stop if !is_closer && self.follows_wide_sign(token) => Edge::Sentence,
            Punctuation::Pause if is_spaced || self.follows_wide_sign(token) => Edge::Clause,
            _ if is_spaced => Edge::Space,
            _ if self.vocabulary.class(self.version.key(token)) == Class::Unspaced => Edge::Space,
            _ => Edge::Glued,
        }
    }
}

/// Whether the full stop at `stop` ends an initial, a day or a word such as "No.", and so not a
/// sentence.
fn abbreviates(version: &Version, stop: Token) -> bool {
    if version.text(stop) != "." {
        return false;
    }
    let word = version.text(stop - 1);
    let is_day = word.len() <= 2
        && word.bytes().all(|byte| byte.is_ascii_digit())
        && is_month(version.text(stop + 1));
    is_initial(version, stop - 1) || is_day || is_abbreviation(word)
}

/// "Schedule A." ends a sentence, where "U.S." and "J. Smith" do not.
fn is_initial(version: &Version, token: Token) -> bool {
    let word = version.text(token);
    word.len() == 1
        && word.starts_with(char::is_alphabetic)
        && !token.previous().is_some_and(|before| is_part_word(version.text(before)))
}
