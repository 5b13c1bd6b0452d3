//! Folds a term that was replaced throughout, and warns of terms that lost their definition.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::Context;
use super::terms::{Stems, stem};
use crate::tokens::{Class, Edge, Tokens};
use crate::*;

/// A name that no definition vouches for is taken as a term when it is replaced this often.
const REPEATED: usize = 3;

pub(super) fn renames(context: &Context, changes: &mut [Change]) -> (Vec<Group>, Vec<Finding>) {
    let (scanner, defined) = (context.scanner, &context.scanner.terms.defined);
    let mut swaps: BTreeMap<Pair<Stems>, Vec<usize>> = BTreeMap::new();
    for change in changes.iter().filter(|change| change.kind == ChangeKind::Replace && change.substantive) {
        let tokens = context.tokens(change);
        if matches!(change.value_type, None | Some(ValueType::Term))
            && Side::BOTH.iter().all(|&side| scanner.is_name(side, &tokens[side]))
        {
            swaps
                .entry(Pair::from_fn(|side| scanner.stems(side, &tokens[side])))
                .or_default()
                .push(change.id);
        }
    }
    let (mut groups, mut findings, mut renamed) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (stems, ids) in swaps.into_iter().filter(|(stems, _)| stems.old != stems.new) {
        let was_defined = defined.old.contains_key(&stems.old);
        let is_redefined = was_defined
            && !defined.new.contains_key(&stems.old)
            && defined.new.contains_key(&stems.new)
            && !defined.old.contains_key(&stems.new);
        let is_cased = changes[ids[0]].text(Side::New).starts_with(char::is_uppercase);
        let is_new_name =
            || (is_cased || was_defined) && uses(context, Side::Old, &stems.new).len() < ids.len();
        if !(is_redefined || ids.len() >= REPEATED && is_new_name()) {
            continue;
        }
        let names = Pair::from_fn(|side| match defined[side].get(&stems[side]) {
            Some(tokens) => context.document(side).quote(scanner.corpus.versions[side].span(tokens)),
            None => changes[ids[0]].text(side).to_owned(),
        });
        for &id in &ids {
            let change = &mut changes[id];
            change.value_type = Some(ValueType::Term);
            for quote in [&mut change.old, &mut change.new].into_iter().flatten() {
                quote.value.get_or_insert_with(|| quote.text.clone());
            }
        }
        let left = if was_defined { uses(context, Side::New, &stems.old) } else { Vec::new() };
        if !left.is_empty() && (is_redefined || left.len() < ids.len()) {
            let message = format!(
                "“{}” became “{}”, but “{0}” is still used in {}. Check whether it should change there too.",
                names.old,
                names.new,
                context.places(left)
            );
            findings.push(Finding { kind: FindingKind::IncompleteRename, message, changes: ids.clone() });
        }
        groups.push(Group {
            kind: GroupKind::Rename,
            title: format!("“{}” → “{}”", names.old, names.new),
            changes: ids,
        });
        renamed.insert(stems.old);
    }
    groups.sort_by_key(|group| group.changes[0]);
    let lost = defined
        .old
        .par_iter()
        .filter(|(stems, _)| !defined.new.contains_key(*stems) && !renamed.contains(*stems));
    findings.par_extend(lost.filter_map(|(stems, tokens)| undefined(context, changes, stems, tokens)));
    (groups, findings)
}

fn undefined(context: &Context, changes: &[Change], stems: &Stems, definition: &Tokens) -> Option<Finding> {
    let versions = &context.scanner.corpus.versions;
    let span = versions.old.span(definition);
    let removes = |change: &&Change| {
        change.kind != ChangeKind::Move
            && change.substantive
            && change.spans.old.start <= span.start
            && span.end <= change.spans.old.end
    };
    let cause = changes.iter().find(removes)?;
    // Quotation marks alone may only cite a title or a button.
    let window = context.scanner.window(Side::Old, definition);
    let after = window.atoms.partition_point(|atom| atom.token < definition.end);
    let is_definition = (after..after + 4).any(|at| window.past(at, "defines").is_some())
        || matches!(window.plain(after + 1), ")" | ":");
    let left = is_definition.then(|| uses(context, Side::New, stems))?;
    // A cell or a lead-in that is just the term defines it without quotation marks.
    let is_headword = |&at: &usize| {
        let start = versions.new.tokens_in(at..at + 1).start;
        let end = start + stems.len();
        versions.new.edge(start) == Edge::Block
            && (versions.new.edge(end) == Edge::Block || matches!(versions.new.text(end), ":" | "."))
    };
    (!left.is_empty() && !left.iter().any(is_headword)).then(|| {
        let term = context.document(Side::Old).quote(span);
        let message = format!("The definition of “{term}” was deleted, but the term is still used in {}. Restore it or reword those places.", context.places(left));
        Finding { kind: FindingKind::UndefinedTerm, message, changes: vec![cause.id] }
    })
}

/// The offsets at which a term stands by itself, and not as part of a longer term or name.
fn uses(context: &Context, side: Side, stems: &Stems) -> Vec<usize> {
    let (scanner, corpus) = (context.scanner, context.scanner.corpus);
    let version = &corpus.versions[side];
    let opens: Vec<bool> = (0..corpus.vocabulary.len() as u32)
        .map(|key| corpus.vocabulary.text(key))
        .map(|text| {
            (!text.starts_with(|c: char| c.is_ascii())
                || text.as_bytes().first() == stems[0].as_bytes().first())
                && stem(text) == stems[0]
        })
        .collect();
    let is_name_word =
        |at: usize| corpus.class(side, at) == Class::Word && version.text(at).starts_with(char::is_uppercase);
    let is_use = |tokens: &Tokens| {
        let extends_name = version.edge(tokens.start) == Edge::Space
            && is_name_word(tokens.start - 1)
            && version.edge(tokens.start - 1) < Edge::Sentence
            || version.edge(tokens.end) == Edge::Space && is_name_word(tokens.end);
        let is_german = || scanner.window(side, tokens).latin == Some(super::lexicon::Language::German);
        scanner.stems(side, tokens) == *stems
            && (!extends_name || is_german())
            && scanner.at_borders(side, tokens).next().is_none()
            && corpus.story_at(side, tokens.start) != NodeKind::Comment
    };
    let starts = (0..(version.keys.len() + 1).saturating_sub(stems.len()))
        .filter(|&at| opens[version.keys[at] as usize]);
    starts.map(|at| at..at + stems.len()).filter(is_use).map(|tokens| version.start(tokens.start)).collect()
}
