//! The comments that the writer adds itself.

use onediff_model::{Document, Side, Span};

use super::merge::{Item, Merged, Remark};
use crate::source::Kind;

/// A line of a comment has at most this many characters.
const QUOTED: usize = 600;

pub(super) fn shortened(line: String) -> String {
    match line.char_indices().nth(QUOTED) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// Anchors a comment at each of `spans` of the host's text. Word has comments in the body only, so a place
/// elsewhere is noted where its story hangs.
pub(super) fn anchor(
    body: &Merged<'_>,
    host: Side,
    document: &Document,
    spans: Vec<Span>,
) -> Vec<Remark> {
    let anchors: Vec<usize> = (0..body.items.len())
        .filter(|&at| body.any(&body.items[at]).is_inline && !body.any(&body.items[at]).is_code)
        .filter(|&at| {
            !matches!(
                body.any(&body.items[at]).kind,
                Kind::Marker | Kind::Noise | Kind::CommentReference
            )
        })
        .collect();
    // Each item's stretch of the host, in half bytes; what the host lacks has the gap that it stands in.
    let mut reached = 0;
    let mut reach = |item: &Item| match item.index(host).map(|_| item.span(host)) {
        Some(span) => {
            reached = span.end;
            (
                2 * span.start + usize::from(!span.is_empty()),
                2 * span.end - usize::from(!span.is_empty()),
            )
        }
        None => {
            let block = document.block_at(reached).map(|block| document.node(block));
            let text =
                block.filter(|block| block.label_is_generated).map_or(0, |block| block.text.start);
            (2 * reached, 2 * reached.max(text))
        }
    };
    let reaches: Vec<(usize, usize)> = anchors.iter().map(|&at| reach(&body.items[at])).collect();
    let mut remarks = Vec::new();
    for (comment, mut span) in spans.into_iter().enumerate().filter(|_| !anchors.is_empty()) {
        while let Some(story) = document.block_at(span.start).map(|block| document.story_of(block))
            && story.root.index() != 0
        {
            span = story.anchor.map_or(0..0, |anchor| anchor..anchor + 1);
        }
        let first =
            reaches.partition_point(|reach| reach.1 < 2 * span.start).min(anchors.len() - 1);
        let last = reaches.partition_point(|reach| reach.0 <= 2 * span.end).max(first + 1) - 1;
        // A range that left its cell would lose one end when that row goes.
        let is_border = |item: &Item| matches!(body.any(item).kind, Kind::Enter | Kind::Leave);
        let border = body.items[anchors[first]..anchors[last]].iter().position(is_border);
        let last = border
            .map_or(last, |border| anchors.partition_point(|&at| at < anchors[first] + border) - 1);
        let end =
            anchors[last] + usize::from(body.any(&body.items[anchors[last]]).kind != Kind::Mark);
        remarks.extend([(anchors[first], false), (end, true)].map(|(before, is_end)| Remark {
            before,
            is_end,
            comment,
        }));
    }
    remarks.sort_by_key(|remark| remark.before);
    remarks
}
