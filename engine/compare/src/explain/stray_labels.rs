//! Finds the changed labels that belong to no count, and so are values or names.

use std::cell::LazyCell;

use onediff_model::{Change, NodeId, Side, ValueType};

use super::context::Context;
use super::outline::counted_blocks;

/// Makes their changes substantive: `12.5 MW → 10.5 MW` renumbers nothing.
pub(super) fn mark(context: &Context, changes: &mut [Change]) {
    let counted = LazyCell::new(|| context.corpus.documents().map(counted_blocks));
    for change in changes.iter_mut().filter(|change| may_be_stray(context, change)) {
        let is_stray = |side: Side| {
            let block = labelled_block(context, side, change);
            block.is_some_and(|block| !counted[side].contains(&block))
        };
        // A reader of pages may have missed the neighbours of `17.1.3`, which became `18.1.3`.
        let is_doubtful = context.corpus.is_inferred && keeps_last_figure(change);
        change.substantive = if is_doubtful { Side::all(is_stray) } else { Side::any(is_stray) };
    }
}

fn may_be_stray(context: &Context, change: &Change) -> bool {
    // Where Word counts the label of one version, it is surely a label in both.
    let is_generated = |side: Side| {
        let block = labelled_block(context, side, change);
        block.is_some_and(|block| context.document(side).node(block).label_is_generated)
    };
    // A label that one version's pages lack is mostly one that their reader missed.
    let is_missed = context.corpus.is_inferred && Side::any(|side| change.quote(side).is_none());
    change.value_type == Some(ValueType::Numbering)
        && !change.substantive
        && !change.story.is_private()
        && !change.story.is_furniture()
        && !is_missed
        && !Side::any(is_generated)
}

fn keeps_last_figure(change: &Change) -> bool {
    let [old, new] =
        Side::BOTH.map(|side| change.text(side).trim_end_matches('.').rsplit_once('.'));
    old.zip(new).is_some_and(|(old, new)| old.1 == new.1)
}

/// The block whose label one side of the change is, unless that is a bullet.
fn labelled_block(context: &Context, side: Side, change: &Change) -> Option<NodeId> {
    change.quote(side)?.value.as_ref()?;
    let (document, span) = (context.document(side), &change.spans[side]);
    document.block_at(span.start).filter(|&block| document.node(block).label == *span)
}
