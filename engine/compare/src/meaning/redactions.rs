//! Finds words that were blacked out and are still in the file.

use super::Context;
use crate::{Change, Document, Finding, FindingKind, NodeKind, Side};

/// Where each blacked-out passage starts.
pub(super) fn blacked_out(document: &Document) -> Vec<usize> {
    let roots = document.stories().iter().map(|story| document.node(story.root));
    let hidden = roots.filter(|root| root.kind == NodeKind::Hidden);
    let blocks = hidden.flat_map(|root| document.blocks_in(root.span.clone()));
    let starts = blocks.map(|&block| document.node(block).span.start);
    starts.filter(|&start| document.style_at(start).blacked_out).collect()
}

/// One finding for all the new version's passages, which start at `offsets`. It never quotes them.
pub(super) fn failed_redaction(
    context: &Context,
    offsets: Vec<usize>,
    changes: &[Change],
) -> Option<Finding> {
    if offsets.is_empty() {
        return None;
    }
    let covers_one = |change: &&Change| {
        let span = &change.spans[Side::New];
        offsets
            .get(offsets.partition_point(|&offset| offset < span.start))
            .is_some_and(|at| span.contains(at))
    };
    let changes = changes.iter().filter(covers_one).map(|change| change.id).collect();
    let message = format!(
        "The new version still holds the words that are blacked out in {}, and anyone can copy them. \
         Remove them before the file is sent.",
        context.places(offsets)
    );
    Some(Finding { kind: FindingKind::FailedRedaction, message, changes })
}
