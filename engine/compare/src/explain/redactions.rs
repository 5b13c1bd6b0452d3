//! Finds words that were blacked out and are still in the file.

use onediff_model::{Change, Document, Finding, FindingKind, NodeKind, Span};

use super::context::Context;
use crate::wording;

/// The blacked-out passages, in order.
pub(super) fn blacked_out(document: &Document) -> Vec<Span> {
    let roots = document.stories().iter().map(|story| document.node(story.root));
    let hidden = roots.filter(|root| root.kind == NodeKind::Hidden);
    let blocks = hidden.flat_map(|root| document.blocks_in(root.span.clone()));
    let spans = blocks.map(|&block| document.node(block).span.clone());
    spans.filter(|span| document.style_at(span.start).blacked_out).collect()
}

/// One finding for all the new version's passages. It never quotes them.
pub(super) fn failed_redaction(
    context: &Context,
    passages: Vec<Span>,
    changes: &[Change],
) -> Option<Finding> {
    if passages.is_empty() {
        return None;
    }
    let covering = changes.iter().filter(|change| {
        let next = passages.partition_point(|passage| passage.start < change.spans.new.start);
        passages.get(next).is_some_and(|passage| change.spans.new.contains(&passage.start))
    });
    let ids = covering.map(|change| change.id).collect();
    Some(context.finding(FindingKind::FailedRedaction, ids, passages, wording::failed_redaction))
}
