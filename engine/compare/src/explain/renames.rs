//! Folds a term, a name or some other words that were replaced throughout.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use onediff_language::{is_hangul, stem};
use onediff_model::{
    Change, ChangeKind, Finding, FindingKind, Group, GroupKind, Pair, Side, Signal, Value,
    ValueType,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::uses::{is_definition, is_former_name, new_spans, occurrences, sure_uses, uses};
use crate::entities::{Stems, is_name, stems};
use crate::tokens::{Class, Edge, Tokens};
use crate::wording;

/// Words that no definition vouches for are folded when they are replaced this often.
const REPEATED: usize = 3;
/// They are at most so many.
const MOST_WORDS: usize = 8;
/// With their signs, or in Han characters, they are at most so many tokens.
const MOST_TOKENS: usize = 4 * MOST_WORDS;
/// A definition still means the same if it keeps this share of its words, in per cent.
const KEPT_MEANING: usize = 75;
/// What a term in brackets stands for is within so many tokens before it.
const MEANING_REACH: usize = 30;

#[derive(Default)]
pub(super) struct Renames {
    pub groups: Vec<Group>,
    pub findings: Vec<Finding>,
    /// The old names.
    pub terms: BTreeSet<Stems>,
}

/// The changes that put the same words for the same words.
struct Swap {
    words: Pair<Stems>,
    /// Those of the first change.
    tokens: Pair<Tokens>,
    ids: Vec<usize>,
}

pub(super) fn renames(context: &Context, changes: &mut [Change]) -> Renames {
    let defined = &context.scanner.terms.defined;
    let mut swaps: Vec<Swap> =
        swaps(context, changes).into_par_iter().filter(|swap| is_rename(context, swap)).collect();
    drop_rivals(context, &mut swaps);
    swaps.sort_by_key(|swap| swap.ids[0]);
    let mut renames = Renames::default();
    for Swap { words, tokens, ids } in swaps {
        let definitions = Pair::from_fn(|side| defined[side].get(&words[side]));
        let names = Pair::from_fn(|side| {
            let version = &context.corpus.versions[side];
            let is_bare = names_something(context, side, &tokens[side]);
            let span = definitions[side]
                .or(is_bare.then_some(&tokens[side]))
                .map(|tokens| version.span(tokens));
            context.outlines[side].name(span.unwrap_or(changes[ids[0]].spans[side].clone()))
        });
        for &id in &ids {
            changes[id].signals.retain(|signal| *signal != Signal::Party);
            if Side::any(|side| definitions[side].is_some()) {
                mark_as_term(&mut changes[id], &names);
            }
        }
        let left = if definitions.old.is_some() {
            sure_uses(context, uses(context, Side::New, &words.old))
        } else {
            Vec::new()
        };
        if !left.is_empty() && !defined.new.contains_key(&words.old) {
            let spans = new_spans(context, &left);
            let message = |places: &str| wording::incomplete_rename(&names, places);
            renames.findings.push(context.finding(
                FindingKind::IncompleteRename,
                ids.clone(),
                spans,
                message,
            ));
        }
        renames.groups.push(Group::new(GroupKind::Rename, wording::rename(&names), ids));
        renames.terms.insert(words.old);
    }
    renames
}

fn swaps(context: &Context, changes: &[Change]) -> Vec<Swap> {
    let mut swaps: BTreeMap<Pair<Stems>, Swap> = BTreeMap::new();
    for change in changes.iter().filter(|change| may_be_folded(change)) {
        let tokens = context.tokens(change);
        let Pair { old: Some(old), new: Some(new) } =
            Pair::from_fn(|side| core(context, side, tokens[side].clone()))
        else {
            continue;
        };
        let tokens = Pair::new(old, new);
        let words = Pair::from_fn(|side| stems(context.corpus, side, &tokens[side]));
        if words.old != words.new {
            swaps
                .entry(words.clone())
                .or_insert(Swap { words, tokens, ids: Vec::new() })
                .ids
                .push(change.id);
        }
    }
    swaps.into_values().collect()
}

/// A term has one new name, and a new name one term. Where both parties are renamed, "Supplier" to
/// "Client" in one clause is no third rename: that clause was turned round.
fn drop_rivals(context: &Context, swaps: &mut Vec<Swap>) {
    let defined = &context.scanner.terms.defined;
    let mut taken: Pair<FxHashSet<Stems>> = Pair::default();
    swaps.sort_by_key(|swap| Reverse(swap.ids.len()));
    swaps.retain(|Swap { words, .. }| {
        if !Side::all(|side| defined[side].contains_key(&words[side])) {
            return true;
        }
        let is_free = Side::all(|side| !taken[side].contains(&words[side]));
        for side in Side::BOTH.into_iter().filter(|_| is_free) {
            taken[side].insert(words[side].clone());
        }
        is_free
    });
}

/// A value, or a "shall" that became "may", is a decision of its own in each place.
fn may_be_folded(change: &Change) -> bool {
    change.kind == ChangeKind::Replace
        && change.substantive
        && change.detail.is_none()
        && matches!(change.value_type, None | Some(ValueType::Term | ValueType::Party))
        && change
            .signals
            .iter()
            .all(|signal| matches!(signal, Signal::Party | Signal::Law | Signal::Blank))
}

/// `tokens` without an article, quotation marks and the ending of a possessive, if they are a few
/// words.
fn core(context: &Context, side: Side, mut tokens: Tokens) -> Option<Tokens> {
    let corpus = context.corpus;
    let is_term = |tokens: &Tokens| {
        context.scanner.terms.defined[side].contains_key(&stems(corpus, side, tokens))
    };
    if tokens.len() > MOST_TOKENS || corpus.words(side, &tokens) > MOST_WORDS {
        return None;
    }
    while tokens.len() > 1 && !is_term(&tokens) {
        let last = corpus.folded(side, tokens.end - 1);
        if corpus.class(side, tokens.start) == Class::Function
            || matches!(corpus.folded(side, tokens.start), "\"" | "'" | "(")
        {
            tokens.start = tokens.start + 1;
        } else if last == ")" && !tokens.clone().any(|token| corpus.folded(side, token) == "(")
            || matches!(last, "\"" | "'" | "," | ":")
            || last == "s" && corpus.folded(side, tokens.end - 2) == "'"
        {
            tokens.end = tokens.end - 1;
        } else {
            break;
        }
    }
    let is_word = |token| {
        corpus.class(side, token).has_meaning()
            && corpus.folded(side, token).starts_with(char::is_alphabetic)
    };
    tokens.clone().any(is_word).then_some(tokens)
}

fn is_rename(context: &Context, swap: &Swap) -> bool {
    let Swap { words, tokens, ids } = swap;
    let defined = &context.scanner.terms.defined;
    // Two terms that both versions define are two things.
    if Side::all(|side| defined[side.other()].contains_key(&words[side])) {
        return false;
    }
    // "Customer Group" is more than the "Customer" that is still defined beside it, and "the
    // Customer's cost" is not "its own cost".
    let is_defined = |side: Side, words: &Stems| {
        defined[side].get(words).is_some_and(|tokens| {
            is_definition(context, side, tokens) && !is_former_name(context, side, tokens)
        })
    };
    let are_names = Side::all(|side| names_something(context, side, &tokens[side]));
    let keeps_old_term = is_defined(Side::New, &words.old) && is_defined(Side::New, &words.new);
    let is_in_capitals = words.old.len() == words.new.len()
        && words.old.iter().zip(&words.new).all(|(old, new)| *old == new.to_lowercase());
    if keeps_old_term || is_defined(Side::Old, &words.new) && !are_names && !is_in_capitals {
        return false;
    }
    // The definition of each word, where only its own version has one.
    let own = Pair::from_fn(|side| {
        defined[side]
            .get(&words[side])
            .filter(|_| !defined[side.other()].contains_key(&words[side]))
    });
    if let Pair { old: Some(old), new: Some(new) } = own {
        let are_definitions =
            is_definition(context, Side::Old, old) && is_definition(context, Side::New, new);
        return (are_definitions || ids.len() > 1)
            && have_one_meaning(context, Pair::new(old, new));
    }
    let is_new_term = own.new.is_some_and(|new| is_definition(context, Side::New, new))
        && !defined.old.contains_key(&words.old);
    if ids.len() < REPEATED - usize::from(is_new_term) {
        return false;
    }
    // A name that only gains or loses its brackets is in use on both sides.
    let holds = |side: Side| {
        words[side].windows(words[side.other()].len()).any(|part| *part == words[side.other()])
    };
    if are_names && Side::any(holds) {
        return true;
    }
    match is_new_term || defined.old.contains_key(&words.old) || are_names {
        // One party that takes over from the other was named before.
        true => {
            uses(context, Side::Old, &words.new).len() < ids.len()
                && (own.old.is_some()
                    || is_new_term
                    || uses(context, Side::New, &words.old).len() < ids.len())
        }
        false => occurrences(context, Side::New, &words.old).len() <= ids.len() / REPEATED / 2,
    }
}

/// Whether `tokens` are a name with capitals, or a placeholder for one.
fn names_something(context: &Context, side: Side, tokens: &Tokens) -> bool {
    let first = context.corpus.folded(side, tokens.start);
    first == "[" || first.starts_with(char::is_uppercase) && is_name(context.corpus, side, tokens)
}

/// Whether the definitions of two terms say much the same.
fn have_one_meaning(context: &Context, terms: Pair<&Tokens>) -> bool {
    let Pair { old, new } = Pair::from_fn(|side| {
        let meaning =
            meaning(context, side, terms[side]).filter(|&token| !terms[side].contains(token));
        let telling = meaning.filter(|&token| context.corpus.class(side, token).has_meaning());
        let words = telling.map(|token| stem(context.corpus.folded(side, token)));
        let own = stems(context.corpus, side, terms[side]);
        words.filter(|word| !own.iter().any(|part| part == word)).collect::<FxHashSet<&str>>()
    });
    100 * old.intersection(&new).count() >= KEPT_MEANING * old.len().max(new.len())
}

/// The words that say what a term means: those after its verb, or those before its bracket.
fn meaning(context: &Context, side: Side, term: &Tokens) -> Tokens {
    let (version, outline) = (&context.corpus.versions[side], &context.outlines[side]);
    let offset = version.start(term.start);
    let is_headword = outline.term_at(offset).is_some_and(|span| span.contains(&offset));
    match outline.end_of_definition(offset).filter(|_| is_headword) {
        Some(end) => {
            let rest = term.end.to(version.token_from(end));
            let verb = rest.clone().find(|&token| context.corpus.class(side, token) != Class::Sign);
            verb.map_or(rest.start, |verb| verb + 1).to(rest.end)
        }
        None => version.around(term, Edge::Sentence, MEANING_REACH),
    }
}

fn mark_as_term(change: &mut Change, names: &Pair<String>) {
    change.value_type = Some(ValueType::Term);
    for side in Side::BOTH {
        let Some(quote) = change.quote_mut(side) else { continue };
        // A Korean word has its particle on it.
        if quote.text.starts_with(is_hangul) {
            quote.set_value(Some(Value::Name(names[side].clone())));
        } else if quote.value.is_none() {
            quote.set_value(Some(Value::Name(quote.text.clone())));
        }
    }
}
