//! How strong the border before each token is.

use super::{Class, Version, Vocabulary};
use crate::{NodeId, meaning};

/// The border between two tokens, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edge {
    /// Nothing stands between them.
    Glued,
    Space,
    /// After a comma, colon or semicolon.
    Clause,
    Sentence,
    Block,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    Pause,
    Stop,
    /// A quotation mark or bracket that can stand after a full stop.
    Closer,
}

pub(super) fn find(version: &Version, vocabulary: &Vocabulary, is_inferred: bool) -> Vec<Edge> {
    let role = |token: usize| {
        let key = version.keys[token];
        match vocabulary.class(key) {
            Class::Anchor => Role::Closer,
            Class::Sign => match vocabulary.text(key) {
                "." | "!" | "?" | "。" | "؟" | "।" => Role::Stop,
                "," | ";" | ":" | "、" | "،" | "؛" => Role::Pause,
                "\"" | "'" | ")" | "]" | "」" | "』" => Role::Closer,
                _ => Role::Other,
            },
            _ => Role::Other,
        }
    };
    let opens_small = |token: usize| version.text(token).starts_with(char::is_lowercase);
    let mut edges = vec![Edge::Block; version.keys.len() + 1];
    let (mut last, mut last_block) = (Role::Stop, None::<NodeId>);
    for &block in version.document.blocks() {
        let tokens = version.tokens_of(block);
        let node = version.document.node(block);
        for token in tokens.clone() {
            let own = role(token);
            let is_spaced = token == 0 || version.end(token - 1) < version.start(token);
            let is_wide = || !version.text(token - 1).is_ascii() && role(token - 1) != Role::Closer;
            edges[token] = if token == tokens.start {
                // A guessed border in mid-sentence, as at a page break, is no border.
                let is_sibling =
                    last_block.is_some_and(|last| version.document.node(last).parent == node.parent);
                let runs_on =
                    last == Role::Other && node.label.is_empty() && is_sibling && opens_small(token);
                if is_inferred && runs_on { Edge::Space } else { Edge::Block }
            } else if last == Role::Stop
                && (is_spaced && !opens_small(token) || own != Role::Closer && is_wide())
            {
                Edge::Sentence
            } else if last == Role::Pause && (is_spaced || is_wide()) {
                Edge::Clause
            } else if is_spaced || vocabulary.class(version.keys[token]) == Class::Unspaced {
                Edge::Space
            } else {
                Edge::Glued
            };
            last = match own {
                Role::Closer if !is_spaced => last,
                Role::Closer => Role::Other,
                Role::Stop
                    if token > tokens.start && token + 1 < tokens.end && abbreviates(version, token) =>
                {
                    Role::Other
                }
                _ => own,
            };
            last_block = Some(block);
        }
    }
    edges
}

/// Whether the full stop at `token` ends an initial or a word such as "No.", and so not a sentence.
fn abbreviates(version: &Version, token: usize) -> bool {
    let word = version.text(token - 1);
    let is_ordinal = word.len() <= 2
        && word.bytes().all(|b| b.is_ascii_digit())
        && meaning::is_month(version.text(token + 1));
    version.text(token) == "."
        && (word.len() == 1 && word.starts_with(char::is_alphabetic) && !follows_name(version, token - 1)
            || is_ordinal
            || meaning::is_abbreviation(word))
}

/// "Schedule A." ends a sentence, where "U.S." and "J. Smith" do not.
fn follows_name(version: &Version, token: usize) -> bool {
    token > 0 && meaning::is_part_word(version.text(token - 1))
}
