//! Folds a term that was replaced throughout, and warns of terms that lost their definition.

use std::collections::{BTreeMap, BTreeSet};

use onediff_language::{Habit, WordKind, stem};
use onediff_model::{
    Change, ChangeKind, Finding, FindingKind, Group, GroupKind, NodeKind, Pair, Side, Span, Value,
    ValueType,
};
use rayon::prelude::*;

use super::context::Context;
use crate::entities::{Stems, is_name, stems};
use crate::tokens::{Class, Edge, Token, Tokens};
use crate::wording;

/// A name that no definition vouches for is taken as a term when it is replaced this often.
const REPEATED: usize = 3;
/// "means" starts within this many words after the term that it defines.
const VERB_REACH: usize = 4;

pub(super) fn renames(context: &Context, changes: &mut [Change]) -> (Vec<Group>, Vec<Finding>) {
    let defined = &context.scanner.terms.defined;
    let mut groups = Vec::new();
    let mut findings = Vec::new();
    let mut renamed = BTreeSet::new();
    for (terms, ids) in swaps(context, changes) {
        let was_defined = defined.old.contains_key(&terms.old);
        let is_redefined = Side::all(|side| {
            defined[side].contains_key(&terms[side])
                && !defined[side.other()].contains_key(&terms[side])
        });
        let is_cased = changes[ids[0]].text(Side::New).starts_with(char::is_uppercase);
        let may_be_term = ids.len() >= REPEATED && (is_cased || was_defined);
        let is_rename =
            is_redefined || may_be_term && uses(context, Side::Old, &terms.new).len() < ids.len();
        if !is_rename {
            continue;
        }
        let names = Pair::from_fn(|side| match defined[side].get(&terms[side]) {
            Some(tokens) => {
                context.document(side).quote(context.corpus.versions[side].span(tokens))
            }
            None => changes[ids[0]].text(side).to_owned(),
        });
        for &id in &ids {
            mark_as_term(&mut changes[id]);
        }
        let left = if was_defined { uses(context, Side::New, &terms.old) } else { Vec::new() };
        if !left.is_empty() && (is_redefined || left.len() < ids.len()) {
            let kind = FindingKind::IncompleteRename;
            findings.push(context.finding(kind, ids.clone(), spans(context, &left), |places| {
                wording::incomplete_rename(&names, places)
            }));
        }
        groups.push(Group::new(GroupKind::Rename, wording::rename(&names), ids));
        renamed.insert(terms.old);
    }
    groups.sort_by_key(|group| group.changes[0]);

    let terms = defined.old.par_iter();
    let lost =
        terms.filter(|(term, _)| !defined.new.contains_key(*term) && !renamed.contains(*term));
    findings
        .par_extend(lost.filter_map(|(term, tokens)| undefined(context, changes, term, tokens)));
    (groups, findings)
}

/// The changes that put one name for another, by the two names.
fn swaps(context: &Context, changes: &[Change]) -> BTreeMap<Pair<Stems>, Vec<usize>> {
    let mut swaps: BTreeMap<Pair<Stems>, Vec<usize>> = BTreeMap::new();
    for change in
        changes.iter().filter(|change| change.kind == ChangeKind::Replace && change.substantive)
    {
        let tokens = context.tokens(change);
        if matches!(change.value_type, None | Some(ValueType::Term))
            && Side::all(|side| is_name(context.corpus, side, &tokens[side]))
        {
            let terms = Pair::from_fn(|side| stems(context.corpus, side, &tokens[side]));
            swaps.entry(terms).or_default().push(change.id);
        }
    }
    swaps.retain(|terms, _| terms.old != terms.new);
    swaps
}

fn mark_as_term(change: &mut Change) {
    change.value_type = Some(ValueType::Term);
    for quote in [&mut change.old, &mut change.new].into_iter().flatten() {
        if quote.value.is_none() {
            quote.set_value(Some(Value::Name(quote.text.clone())));
        }
    }
}

fn spans(context: &Context, uses: &[Tokens]) -> Vec<Span> {
    uses.iter().map(|tokens| context.corpus.versions.new.span(tokens)).collect()
}

fn undefined(
    context: &Context,
    changes: &[Change],
    term: &Stems,
    definition: &Tokens,
) -> Option<Finding> {
    let span = context.corpus.versions.old.span(definition);
    let cause = changes.iter().find(|change| {
        let covers = change.spans.old.start <= span.start && span.end <= change.spans.old.end;
        covers && change.substantive && change.kind != ChangeKind::Move
    })?;
    if !is_definition(context, definition) {
        return None;
    }
    let left = uses(context, Side::New, term);
    if left.is_empty() || left.iter().any(|tokens| is_headword(context, tokens)) {
        return None;
    }
    let name = context.document(Side::Old).quote(span);
    Some(context.finding(
        FindingKind::UndefinedTerm,
        vec![cause.id],
        spans(context, &left),
        |places| wording::undefined_term(&name, places),
    ))
}

/// Quotation marks alone may only cite a title or a button.
fn is_definition(context: &Context, old: &Tokens) -> bool {
    let window = context.scanner.window(Side::Old, old);
    let after = window.position(old.end);
    (after..after + VERB_REACH).any(|at| window.is(at, WordKind::Defines))
        || matches!(window.plain(after + 1), ")" | ":")
}

/// A cell or a lead-in that is just the term defines it without quotation marks.
fn is_headword(context: &Context, new: &Tokens) -> bool {
    let version = &context.corpus.versions.new;
    version.edge(new.start) == Edge::Block
        && (version.edge(new.end) == Edge::Block || matches!(version.text(new.end), ":" | "."))
}

/// The places where a term stands by itself, and not as part of a longer term or name.
fn uses(context: &Context, side: Side, term: &Stems) -> Vec<Tokens> {
    let corpus = context.corpus;
    let version = &corpus.versions[side];
    let words = corpus.vocabulary.keys().map(|key| corpus.vocabulary.text(key));
    let opens: Vec<bool> = words.map(|word| has_stem(word, &term[0])).collect();
    let starts = Token::FIRST.to((version.all().end + 1).back(term.len()));
    let openers = starts.filter(|&token| opens[version.key(token).index()]);
    let mut uses: Vec<Tokens> = openers.map(|token| token.to(token + term.len())).collect();
    uses.retain(|tokens| {
        stems(corpus, side, tokens) == *term
            && !is_in_longer_name(context, side, tokens)
            && context.scanner.at_borders(side, tokens).next().is_none()
            && corpus.story_at(side, tokens.start) != NodeKind::Comment
    });
    uses
}

fn has_stem(word: &str, sought: &str) -> bool {
    // Most words are turned away by their first letter, which only an Arabic prefix can change.
    let may_match =
        !word.starts_with(|c: char| c.is_ascii()) || word.bytes().next() == sought.bytes().next();
    may_match && stem(word) == sought
}

/// "Services" is not used in "Support Services".
fn is_in_longer_name(context: &Context, side: Side, tokens: &Tokens) -> bool {
    let version = &context.corpus.versions[side];
    let Tokens { start, end } = *tokens;
    let follows_name = version.edge(start) == Edge::Space
        && is_name_word(context, side, start - 1)
        && version.edge(start - 1) < Edge::Sentence;
    let precedes_name = version.edge(end) == Edge::Space && is_name_word(context, side, end);
    (follows_name || precedes_name)
        && !context.scanner.window(side, tokens).has(Habit::CapitalNouns)
}

fn is_name_word(context: &Context, side: Side, token: Token) -> bool {
    context.corpus.class(side, token) == Class::Word
        && context.corpus.versions[side].text(token).starts_with(char::is_uppercase)
}
