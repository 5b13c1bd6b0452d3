//! Finds the passages that were put into capitals, or taken out of them, so that a word which
//! changed within one stands out.

use onediff_model::{Pair, Side};
use rustc_hash::FxHashSet;

use crate::draft::{Draft, Hunk, Role, ends, starts, stretch};
use crate::tokens::{Case, Corpus, Edge, Token, Tokens};

/// One word in capitals may be a name of its own, as "IT" is. So many in a row are a way of writing.
const FEWEST_WORDS: usize = 2;

/// Whether one side has words in capitals, in a row, that the other has in small letters.
pub(super) fn differ(corpus: &Corpus, tokens: &Pair<Tokens>) -> bool {
    let vocabulary = &corpus.vocabulary;
    let phrases = |side: Side, in_capitals: bool| {
        let phrases = corpus.keys(side, &tokens[side]).array_windows::<FEWEST_WORDS>();
        let fitting = phrases.filter(move |keys| match in_capitals {
            true => keys.iter().all(|&key| vocabulary.case(key) == Case::Capitals),
            false => keys.iter().any(|&key| vocabulary.case(key) == Case::Small),
        });
        fitting.map(|keys| keys.map(|key| vocabulary.caseless(key)))
    };
    Side::any(|side| {
        let in_capitals: FxHashSet<_> = phrases(side, true).collect();
        !in_capitals.is_empty()
            && phrases(side.other(), false).any(|own| in_capitals.contains(&own))
    })
}

/// Adds a hunk wherever the tokens between a draft's hunks are the same only but for their case.
pub(super) fn add_hunks(corpus: &Corpus, draft: &mut Draft) {
    let mut from = starts(&draft.tokens);
    for hunk in std::mem::take(&mut draft.hunks) {
        add_between(corpus, stretch(from, hunk.starts()), &mut draft.hunks);
        from = hunk.ends();
        draft.hunks.push(hunk);
    }
    add_between(corpus, stretch(from, ends(&draft.tokens)), &mut draft.hunks);
}

fn add_between(corpus: &Corpus, shared: Pair<Tokens>, hunks: &mut Vec<Hunk>) {
    let first = hunks.len();
    for (old, new) in shared.old.zip(shared.new) {
        let at = Pair::new(old, new);
        if corpus.versions.old.key(old) == corpus.versions.new.key(new) {
            continue;
        }
        let tokens = at.map(Token::alone);
        let side = Side::BOTH.into_iter().find(|&side| is_among_capitals(corpus, side, at[side]));
        let role = side.map_or(Role::Text, Role::Capitals);
        match hunks[first..].last_mut().filter(|last| goes_on(corpus, last, role, at)) {
            Some(last) => last.tokens = stretch(last.starts(), ends(&tokens)),
            None => hunks.push(Hunk { tokens, role }),
        }
    }
}

/// Capitals go on over signs and figures to the end of their block.
fn goes_on(corpus: &Corpus, last: &Hunk, role: Role, at: Pair<Token>) -> bool {
    let between = stretch(last.ends(), at);
    let is_one_block = Side::all(|side| {
        let version = &corpus.versions[side];
        between[side].clone().chain([at[side]]).all(|token| version.edge(token) < Edge::Block)
    });
    let is_unbroken = match role {
        Role::Capitals(side) => between[side].clone().all(|token| {
            case(corpus, side, token) != Case::Small && !corpus.is_object(side, token)
        }),
        _ => between.old.is_empty(),
    };
    last.role == role && is_one_block && is_unbroken
}

fn case(corpus: &Corpus, side: Side, token: Token) -> Case {
    corpus.vocabulary.case(corpus.versions[side].key(token))
}

/// Whether a word is in capitals, and so is the word before or after it in its sentence.
fn is_among_capitals(corpus: &Corpus, side: Side, token: Token) -> bool {
    /// How many signs and figures may stand between the two, as in `THIRTY (30) DAYS`.
    const REACH: usize = 8;
    let near = corpus.versions[side].around(&token.alone(), Edge::Sentence, REACH);
    let cases: Vec<Case> = near.clone().map(|own| case(corpus, side, own)).collect();
    let (before, rest) = cases.split_at(token - near.start);
    let is_word = |case: &&Case| **case != Case::None;
    let neighbours = [before.iter().rfind(is_word), rest[1..].iter().find(is_word)];
    rest[0] == Case::Capitals && neighbours.contains(&Some(&Case::Capitals))
}
