//! Warns of terms that lost their definition, and are still used.

use std::collections::BTreeSet;

use onediff_language::{WordKind, WordList};
use onediff_model::{Change, ChangeKind, Finding, FindingKind, Pair, Side};
use rayon::prelude::*;

use super::context::Context;
use super::uses::{borrows_terms, is_definition, is_named, new_spans, sure_uses, uses};
use crate::entities::Stems;
use crate::tokens::{Edge, Tokens};
use crate::wording;

/// So many words after a term tell one definition from another.
const SEQUEL_WORDS: usize = 4;

/// `renamed` are the terms that have another name now.
pub(super) fn find(
    context: &Context,
    changes: &[Change],
    renamed: &BTreeSet<Stems>,
) -> Vec<Finding> {
    if borrows_terms(context, Side::New) && !borrows_terms(context, Side::Old) {
        return Vec::new();
    }
    let defined = &context.scanner.terms.defined;
    let terms = defined.old.par_iter();
    let lost =
        terms.filter(|(term, _)| !defined.new.contains_key(*term) && !renamed.contains(*term));
    let mut removals: Vec<&Change> = changes
        .iter()
        .filter(|change| change.substantive && change.kind != ChangeKind::Move)
        .filter(|change| !change.spans.old.is_empty())
        .collect();
    // One that lies within an earlier one is the cause of nothing, so the ends are in order too.
    removals.sort_by_key(|change| change.spans.old.start);
    removals.dedup_by(|next, last| next.spans.old.end <= last.spans.old.end);
    lost.filter_map(|(term, tokens)| undefined(context, &removals, term, tokens)).collect()
}

fn undefined(
    context: &Context,
    removals: &[&Change],
    term: &Stems,
    definition: &Tokens,
) -> Option<Finding> {
    let span = context.corpus.versions.old.span(definition);
    let first = removals.partition_point(|change| change.spans.old.end < span.end);
    let cause = removals.get(first).filter(|change| change.spans.old.start <= span.start)?;
    if !is_definition(context, Side::Old, definition) {
        return None;
    }

    let still_defines = |tokens: &Tokens| {
        is_headword(context, tokens)
            || have_one_sequel(context, Pair::new(definition, tokens))
            || is_restated(context, cause, tokens)
    };
    let all = uses(context, Side::New, term);
    // The title in `clause 9 (Confidential Information)` is in both versions.
    let named = |side: Side, uses: &[Tokens]| {
        uses.iter().filter(|tokens| is_named(context, side, tokens)).count()
    };
    let is_named_anew = named(Side::New, &all) > named(Side::Old, &uses(context, Side::Old, term));
    if is_named_anew || all.iter().any(still_defines) {
        return None;
    }
    let left = sure_uses(context, all);
    if left.is_empty() {
        return None;
    }
    let name = context.document(Side::Old).quote(span);
    let message = |places: &str| wording::undefined_term(&name, places);
    Some(context.finding(
        FindingKind::UndefinedTerm,
        vec![cause.id],
        new_spans(context, &left),
        message,
    ))
}

/// Whether the same words follow both, as where a definition only lost its quotation marks.
fn have_one_sequel(context: &Context, terms: Pair<&Tokens>) -> bool {
    let corpus = context.corpus;
    let Pair { old, new } = Pair::from_fn(|side| {
        let later = terms[side].end.to(corpus.versions[side].all().end);
        corpus
            .keys(side, &later)
            .iter()
            .filter(|&&key| corpus.vocabulary.weight(key) > 0)
            .take(SEQUEL_WORDS)
    });
    old.eq(new)
}

/// Whether the words that replace a definition define its term again: "An Affiliate is…".
fn is_restated(context: &Context, cause: &Change, new: &Tokens) -> bool {
    let window = context.scanner.window(Side::New, new);
    let next = window.position(new.end);
    cause.spans.new.contains(&context.corpus.versions.new.start(new.start))
        && (window.is(next, WordKind::Defines)
            || WordList::WeakDefinition.contains(window.plain(next)))
}

/// A cell or a lead-in that is just the term defines it without quotation marks.
fn is_headword(context: &Context, new: &Tokens) -> bool {
    let version = &context.corpus.versions.new;
    version.edge(new.start) == Edge::Block
        && (version.edge(new.end) == Edge::Block || matches!(version.text(new.end), ":" | "."))
}
