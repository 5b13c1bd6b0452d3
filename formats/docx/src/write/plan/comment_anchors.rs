//! Places the comments that the writer adds itself, at conflicts and reversals.

use std::ops::Range;

use onediff_model::{Document, Side, Span};

use super::merged::{CommentEnd, Merged};
use crate::source::{Kind, Token};

/// A line of a comment is cut here, so that a deleted schedule does not fill the margin.
const MOST_CHARACTERS: usize = 600;

pub(crate) fn shortened(line: String) -> String {
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// Anchors a comment at each of `spans` of the host's text. Word has comments in the body only, so
/// a place elsewhere is noted where its story hangs.
pub(super) fn anchor_comments(
    body: &Merged<'_>,
    host: Side,
    document: &Document,
    spans: Vec<Span>,
) -> Vec<CommentEnd> {
    let anchors: Vec<usize> =
        (0..body.items.len()).filter(|&at| can_anchor(body.token_at(at))).collect();
    if anchors.is_empty() {
        return Vec::new();
    }
    let reaches = reaches_in_host(body, &anchors, host, document);
    let mut ends = Vec::new();
    for (comment, span) in spans.into_iter().enumerate() {
        let span = span_in_body(document, span);
        let first =
            reaches.partition_point(|reach| reach.end < 2 * span.start).min(anchors.len() - 1);
        let mut last =
            reaches.partition_point(|reach| reach.start <= 2 * span.end).max(first + 1) - 1;
        // A range that left its cell would lose one end when that row goes.
        if let Some(edge) =
            (anchors[first]..anchors[last]).find(|&at| body.token_at(at).is_table_edge())
        {
            last = anchors.partition_point(|&at| at < edge) - 1;
        }
        let end = anchors[last] + usize::from(body.token_at(anchors[last]).kind != Kind::Mark);
        ends.push(CommentEnd { before: anchors[first], is_end: false, comment });
        ends.push(CommentEnd { before: end, is_end: true, comment });
    }
    ends.sort_by_key(|end| end.before);
    ends
}

fn can_anchor(token: &Token) -> bool {
    token.is_inline && !token.is_code && !token.is_annotation()
}

/// The stretch of the host's text that each of the `anchors` stands for, in half bytes.
///
/// Text lies half a byte inside its own ends, so a span that only touches it does not take it in.
/// What the host lacks has the gap that it stands in.
fn reaches_in_host(
    body: &Merged<'_>,
    anchors: &[usize],
    host: Side,
    document: &Document,
) -> Vec<Range<usize>> {
    let mut reaches = Vec::with_capacity(anchors.len());
    let mut reached = 0;
    for item in anchors.iter().map(|&at| &body.items[at]) {
        if item.index(host).is_some() {
            let span = item.span(host);
            let inset = usize::from(!span.is_empty());
            reaches.push(2 * span.start + inset..2 * span.end - inset);
            reached = span.end;
        } else {
            let block = document.block_at(reached).map(|block| document.node(block));
            let after_label =
                block.filter(|block| block.label_is_generated).map_or(0, |block| block.text.start);
            reaches.push(2 * reached..2 * reached.max(after_label));
        }
    }
    reaches
}

/// The span itself, or the place in the body where its story hangs.
fn span_in_body(document: &Document, mut span: Span) -> Span {
    while let Some(story) = document.block_at(span.start).map(|block| document.story_of(block))
        && story.root.index() != 0
    {
        span = story.anchor.map_or(0..0, |anchor| anchor..anchor + 1);
    }
    span
}
