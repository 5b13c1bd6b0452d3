//! Finds the clauses that stand under another parent, as when `(b) loss of data` becomes `(ii)`, an
//! exception to `(a)`.

use onediff_model::{Change, DetailKind, Pair, Side, ValueType};

use super::context::Context;
use super::fates::Fates;
use super::outline::Clause;
use crate::wording;

/// Makes the change of such a clause's label substantive.
pub(super) fn mark_new_parents(context: &Context, fates: &Fates, changes: &mut [Change]) {
    let is_relabelling = |change: &Change| {
        change.value_type == Some(ValueType::Numbering)
            && change.old.is_some()
            && change.new.is_some()
    };
    for change in changes.iter_mut().filter(|change| is_relabelling(change) && !change.substantive)
    {
        let clauses = Pair::from_fn(|side| {
            let clause = context.outlines[side].clause_at(change.spans[side].start)?;
            (context.document(side).node(clause.block).label == change.spans[side])
                .then_some(clause)
        });
        let Pair { old: Some(old), new: Some(new) } = clauses else { continue };
        let parents = Pair::new(context.outlines.old.parent(old), context.outlines.new.parent(new));
        if has_other_parent(context, fates, Pair::new(old, new), parents) {
            change.substantive = true;
            let numbers = parents.map(|parent| parent.map(|parent| parent.number.as_str()));
            change.set_detail(DetailKind::Place, wording::other_parent(numbers));
        }
    }
}

fn has_other_parent(
    context: &Context,
    fates: &Fates,
    clauses: Pair<&Clause>,
    parents: Pair<Option<&Clause>>,
) -> bool {
    // A clause that moved is a substantive change already, and one that only follows its parent
    // has the same lead-in.
    let is_same_clause = fates.of(clauses.old).is_some_and(|fate| fate.block == clauses.new.block);
    if !is_same_clause || fates.has_moved(clauses.old) {
        return false;
    }
    // On pages, a dotted or bracketed label without a parent has one that was not recognised.
    let is_orphan =
        |side: Side| parents[side].is_none() && clauses[side].number.contains(['.', '(']);
    let has_one_number = clauses.old.number == clauses.new.number;
    if context.corpus.is_inferred && (has_one_number || Side::any(is_orphan)) {
        return false;
    }
    let Some(old) = parents.old else {
        return parents.new.is_some() && depth_differs(context, clauses);
    };
    match fates.of(old) {
        Some(fate) => parents.new.is_none_or(|new| new.block != fate.block),
        // A lead-in that was replaced whole is a change of its own. One that only went leaves its
        // clauses to the one before. On pages, it may only have been misread.
        None => {
            let is_old = |parent: &Clause| {
                fates.has_old_words(context.document(Side::New).node(parent.block).text.clone())
            };
            depth_differs(context, clauses)
                || !context.corpus.is_inferred && parents.new.is_some_and(is_old)
        }
    }
}

fn depth_differs(context: &Context, clauses: Pair<&Clause>) -> bool {
    let depth = |side: Side| {
        std::iter::successors(Some(clauses[side]), |clause| context.outlines[side].parent(clause))
            .count()
    };
    depth(Side::Old) != depth(Side::New)
}
