//! Finds the splits and merges that put words under another clause, where that alters what they
//! govern or what a reference takes in.

use std::cell::LazyCell;
use std::iter::successors;

use onediff_language::WordList;
use onediff_model::{Change, ChangeKind, DetailKind, NodeId, Pair, Side, ValueType};
use rustc_hash::FxHashSet;

use super::context::Context;
use super::outline::{Clause, Reach};
use super::references::own_references;
use crate::wording;

/// Makes such changes substantive.
pub(super) fn mark_new_scopes(context: &Context, changes: &mut [Change]) {
    let cited = LazyCell::new(|| Pair::from_fn(|side| cited_clauses(context, side)));
    for change in changes.iter_mut().filter(|change| !change.substantive) {
        let Some(side) = side_with_border(change) else { continue };
        let Some(before) = clause_before(context, side, change) else { continue };
        let clauses = Pair::from_fn(|side| {
            let clause = context.outlines[side].clause_at(change.spans[side].end);
            clause.filter(|clause| !clause.number.is_empty())
        });
        let (after, Some(joined)) = (clauses[side], clauses[side.other()]) else { continue };
        let alters_scope = match (change.kind, after) {
            (_, Some(after)) if after.block == before.block => false,
            // "…; or (b) lost data ¶ unless caused by its negligence" now governs every limb.
            (ChangeKind::Split | ChangeKind::Merge, _) => {
                after.is_none_or(|after| is_under(context, side, before, after))
                    && goes_on(context, side, change)
            }
            // A label that one version's pages lack is mostly one that their reader missed.
            (_, Some(after)) if !context.corpus.is_inferred => {
                !is_under(context, side, after, before)
                    && cited[side.other()].contains(&joined.block)
                    && cited[side].contains(&before.block)
            }
            _ => false,
        };
        if alters_scope {
            change.substantive = true;
            let numbers = clauses.map(|clause| Some(clause?.number.as_str()));
            change.set_detail(DetailKind::Place, wording::other_parent(numbers));
        }
    }
}

/// The version that alone has the end of a paragraph, or the label, that the change is about.
fn side_with_border(change: &Change) -> Option<Side> {
    match change.kind {
        ChangeKind::Split => Some(Side::New),
        ChangeKind::Merge => Some(Side::Old),
        _ if change.value_type == Some(ValueType::Numbering) => {
            Side::BOTH.into_iter().find(|side| change.quote(side.other()).is_none())
        }
        _ => None,
    }
}

fn clause_before<'c>(context: &'c Context, side: Side, change: &Change) -> Option<&'c Clause> {
    context.outlines[side].clause_at(change.spans[side].start.checked_sub(1)?)
}

fn is_under(context: &Context, side: Side, inner: &Clause, outer: &Clause) -> bool {
    successors(Some(inner), |clause| context.outlines[side].parent(clause))
        .any(|clause| clause.block == outer.block)
}

/// Whether the words after the change go on with a sentence, as a phrase of their own. A line that
/// was broken by hand ends anywhere.
fn goes_on(context: &Context, side: Side, change: &Change) -> bool {
    let (text, span) = (context.document(side).text(), &change.spans[side]);
    let next = text[span.end..].split(' ').next().unwrap_or_default();
    next.starts_with(char::is_lowercase)
        && (!text[..span.start].ends_with(char::is_alphanumeric) || WordList::Denial.contains(next))
}

/// The first block of each clause that a reference names.
fn cited_clauses(context: &Context, side: Side) -> FxHashSet<NodeId> {
    let references = own_references(context, side);
    let clauses = references.iter().filter_map(|reference| {
        let offset = context.corpus.versions[side].start(reference.tokens.start);
        context.outlines[side].resolve(reference.clause_number()?, offset, Reach::Either)
    });
    clauses.map(|clause| clause.block).collect()
}
