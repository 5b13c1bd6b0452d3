//! Makes the reference to a note come or go with the note, where the other version is no Word file.
//! On a page a reference is no word, so the comparison has no edit for it.

use onediff_compare::{Comparison, Owner, Step};
use onediff_model::{NodeId, NodeKind, OBJECT, Pair, Side};

use super::interface::Stories;
use super::text_layer::TextEdit;

/// The edits for the references in the body that none of its sorted `edits` takes already.
pub(super) fn lone_references(
    comparison: &Comparison,
    host: Side,
    stories: &[(Stories, &[Step])],
    edits: &[TextEdit],
) -> Vec<TextEdit> {
    let document = comparison.document(host);
    let lone = stories.iter().filter(|(own, _)| own.indexes[host.other()].is_none());
    let anchors = lone.filter_map(|(own, steps)| {
        let story = &document.stories()[own.indexes[host]?];
        let is_note =
            matches!(document.node(story.root).kind, NodeKind::Footnote | NodeKind::Endnote);
        story.anchor.filter(|_| is_note && is_all_changed(comparison, host, steps))
    });
    let is_free = |anchor: &usize| {
        let earlier = &edits[..edits.partition_point(|edit| edit.spans[host].start <= *anchor)];
        document.node(NodeId::BODY).span.contains(anchor)
            && earlier.last().is_none_or(|edit| edit.spans[host].end <= *anchor)
    };
    let edit = |anchor: usize| TextEdit {
        spans: Pair::facing(host, anchor..anchor + OBJECT.len_utf8(), 0..0),
        pieces: Vec::new(),
    };
    anchors.filter(is_free).map(edit).collect()
}

/// Whether a note has words, and none that the other version only prints in another place.
fn is_all_changed(comparison: &Comparison, host: Side, steps: &[Step]) -> bool {
    let text = comparison.document(host).text();
    let passages = steps.iter().filter_map(|step| match step {
        Step::Passage(passage) => Some(passage),
        Step::Enter(_) | Step::Leave => None,
    });
    let pieces = passages.flat_map(|passage| passage.pieces());
    let mut worded = pieces
        .filter(|(spans, _)| text[spans[host].clone()].contains(char::is_alphabetic))
        .peekable();
    worded.peek().is_some() && worded.all(|(_, owner)| matches!(owner, Some(Owner::Change(_))))
}
