//! Turns a minimal difference into a readable one.
//!
//! `within [thirty→sixty] ([30→60]) days` becomes `within [thirty (30) days→sixty (60) days]`, and
//! a rewritten sentence stops being confetti around the "the" and "of" that it shares with the old
//! one by chance.

use onediff_model::{Pair, Side};

use super::cover::cover_entities;
use super::peel::peel;
use super::rewrite::join_rewritten_sentences;
use crate::draft::{Hunk, Role, stretch};
use crate::entities::Scanner;
use crate::tokens::{Class, Corpus, Edge, Token, Tokens};

// What shared tokens do to hold two hunks apart is counted in halves of a changed word.
const FUNCTION_STRENGTH: usize = 2;
const UNSPACED_STRENGTH: usize = 2;
const WORD_STRENGTH: usize = 5;
/// Shared text of this strength, such as three words or a picture, holds any two hunks apart.
const UNBRIDGEABLE_STRENGTH: usize = 12;
/// So many shared tokens hold two hunks apart even if most are signs.
const UNBRIDGEABLE_TOKENS: usize = 24;
/// A hunk of this size, four words, is a rewording. It reaches over one more shared word, as
/// people's own tracked changes mostly do.
const REWORDING: usize = 8;

const ENCLOSURES: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("\"", "\"")];
/// Brackets that are put around at most this many words are one change with them.
const ENCLOSED_WORDS: usize = 4;

/// `hunks` lie within `room`, and all other tokens of it are shared.
pub(super) fn tidy(scanner: &Scanner, room: Pair<Tokens>, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let corpus = scanner.corpus;
    if hunks.is_empty() {
        return hunks;
    }
    if room.old.is_empty() || room.new.is_empty() {
        return peel(corpus, &room, hunks);
    }
    let hunks = slide_together(corpus, hunks);
    let hunks = slide_to_edges(corpus, &room, hunks);
    let hunks = cover_entities(scanner, &room, hunks);
    let hunks = bridge_weak_text(corpus, hunks);
    let hunks = join_rewritten_sentences(corpus, &room, hunks);
    let hunks = peel(corpus, &room, hunks);
    let hunks = slide_to_edges(corpus, &room, hunks);
    cover_entities(scanner, &room, hunks)
}

/// How many tokens earlier a pure insertion or deletion could stand, up to `most`.
fn slack_before(corpus: &Corpus, hunk: &Hunk, most: usize) -> usize {
    let Some(side) = hunk.only_side() else { return 0 };
    let version = &corpus.versions[side];
    let Tokens { start, end } = hunk.tokens[side];
    (1..=most).take_while(|&step| version.key(start - step) == version.key(end - step)).count()
}

/// How many tokens later it could stand, up to `most`.
fn slack_after(corpus: &Corpus, hunk: &Hunk, most: usize) -> usize {
    let Some(side) = hunk.only_side() else { return 0 };
    let version = &corpus.versions[side];
    let Tokens { start, end } = hunk.tokens[side];
    (0..most).take_while(|&step| version.key(start + step) == version.key(end + step)).count()
}

fn is_lone_sentences(corpus: &Corpus, hunk: &Hunk) -> bool {
    hunk.only_side().is_some_and(|side| corpus.versions[side].is_sentences(&hunk.tokens[side]))
}

/// Joins the pieces of one insertion that was matched with its neighbour's words.
fn slide_together(corpus: &Corpus, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let mut joined: Vec<Hunk> = Vec::with_capacity(hunks.len());
    for mut hunk in hunks {
        while let Some(last) = joined.last() {
            let between = hunk.tokens.old.start - last.tokens.old.end;
            let back = slack_before(corpus, &hunk, between);
            let can_meet = back + slack_after(corpus, last, between) >= between
                && last.only_side() == hunk.only_side();
            if !can_meet || is_lone_sentences(corpus, last) && is_lone_sentences(corpus, &hunk) {
                break;
            }
            let from = last.starts().map(|start| start + (between - back));
            hunk = Hunk::new(stretch(from, hunk.ends().map(|end| end - back)));
            joined.pop();
        }
        joined.push(hunk);
    }
    joined
}

/// Puts each hunk that could stand in several places where its borders are strongest.
fn slide_to_edges(corpus: &Corpus, room: &Pair<Tokens>, mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    for index in 0..hunks.len() {
        let hunk = &hunks[index];
        let earliest = hunks[..index].last().map_or(room.old.start, |last| last.tokens.old.end);
        let latest = hunks.get(index + 1).map_or(room.old.end, |next| next.tokens.old.start);
        let back = slack_before(corpus, hunk, hunk.tokens.old.start - earliest);
        let forth = slack_after(corpus, hunk, latest - hunk.tokens.old.end);
        let places = (0..=back + forth).map(|step| {
            hunk.tokens
                .as_ref()
                .map(|tokens| (tokens.start + step - back).to(tokens.end + step - back))
        });
        if let Some(best) = places.max_by_key(|tokens| border_strength(corpus, tokens)) {
            hunks[index].tokens = best;
        }
    }
    hunks
}

fn border_strength(corpus: &Corpus, tokens: &Pair<Tokens>) -> usize {
    let mut strength = 0;
    for side in Side::BOTH {
        let version = &corpus.versions[side];
        strength +=
            version.edge(tokens[side].start) as usize + version.edge(tokens[side].end) as usize;
    }
    strength
}

/// Joins two hunks of one sentence when less is shared between them than either changes.
fn bridge_weak_text(corpus: &Corpus, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let mut joined: Vec<Hunk> = Vec::with_capacity(hunks.len());
    for mut hunk in hunks {
        while let Some(mut last) = joined.pop_if(|last| is_weak_between(corpus, last, &hunk)) {
            last.absorb(&hunk);
            hunk = last;
        }
        joined.push(hunk);
    }
    joined
}

fn is_weak_between(corpus: &Corpus, first: &Hunk, second: &Hunk) -> bool {
    let between = stretch(first.ends(), second.starts());
    if first.role != Role::Text
        || second.role != Role::Text
        || between.old.len() >= UNBRIDGEABLE_TOKENS
    {
        return false;
    }
    let sizes = [first, second].map(|hunk| size(corpus, hunk));
    let is_rewording = sizes.iter().any(|&size| size >= REWORDING);
    let needed = sizes[0].min(sizes[1]) + if is_rewording { WORD_STRENGTH } else { 0 };
    let needed = needed.min(UNBRIDGEABLE_STRENGTH);
    let shared: usize = between.old.clone().map(|token| strength(corpus, token)).sum();
    let ends_sentence = (0..=between.old.len()).any(|step| {
        Side::all(|side| corpus.versions[side].edge(between[side].start + step) >= Edge::Sentence)
    });
    (shared < needed || enclose(corpus, first, second)) && !ends_sentence
}

/// What a shared token of the old side does to hold two hunks apart.
fn strength(corpus: &Corpus, token: Token) -> usize {
    match corpus.class(Side::Old, token) {
        Class::Sign => 0,
        Class::Function => FUNCTION_STRENGTH,
        Class::Unspaced => UNSPACED_STRENGTH,
        Class::Word => WORD_STRENGTH,
        Class::Object | Class::Anchor => UNBRIDGEABLE_STRENGTH,
    }
}

/// How much a hunk changes, in halves of a word, as far as that can matter.
fn size(corpus: &Corpus, hunk: &Hunk) -> usize {
    let words =
        Pair::from_fn(|side| corpus.words(side, &hunk.tokens[side].first(UNBRIDGEABLE_TOKENS)));
    2 * words.old.max(words.new).max(1)
}

/// Whether two hunks put brackets or quotation marks around a few words, or take them away.
fn enclose(corpus: &Corpus, first: &Hunk, second: &Hunk) -> bool {
    Side::any(|side| {
        let before = &first.tokens[side];
        let after = &second.tokens[side];
        if before.is_empty() || after.is_empty() {
            return false;
        }
        let signs = (corpus.folded(side, before.end - 1), corpus.folded(side, after.start));
        // `[name of bank]` is filled whole, though "bank" stays.
        let is_bracket = |token: &Token| matches!(corpus.folded(side, *token), "[" | "]");
        let last_bracket = before.clone().rev().take(2 * ENCLOSED_WORDS).find(is_bracket);
        let is_placeholder =
            signs.1 == "]" && last_bracket.is_some_and(|token| corpus.folded(side, token) == "[");
        (ENCLOSURES.contains(&signs) || is_placeholder)
            && corpus.words(side, &before.end.to(after.start)) <= ENCLOSED_WORDS
    })
}
