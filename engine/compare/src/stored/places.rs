//! Converts between byte offsets in a document and offsets by node in Unicode scalar values.

use onediff_model::{Document, NodeId, Span};
use serde::{Deserialize, Serialize};

use super::error::{StoredError, malformed};

/// A stretch of text as `[first node, offset, last node, offset]`. Offsets count Unicode scalar
/// values in the node's `text`; one past its length is after the end of the block.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Place(NodeId, usize, NodeId, usize);

pub(super) struct Places<'a> {
    document: &'a Document,
    /// The byte and scalar offsets after each character of several bytes.
    wide: Vec<(usize, usize)>,
}

impl<'a> Places<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut extra = 0;
        let leads = document.text().bytes().enumerate().filter(|(_, byte)| *byte >= 0xC0);
        let wide = leads.map(|(at, byte)| {
            let length = byte.leading_ones() as usize;
            extra += length - 1;
            (at + length, at + length - extra)
        });
        Places { document, wide: wide.collect() }
    }

    pub fn scalar(&self, byte: usize) -> usize {
        let before = &self.wide[..self.wide.partition_point(|(end, _)| *end <= byte)];
        before.last().map_or(byte, |(end, scalar)| scalar + byte - end)
    }

    fn byte(&self, scalar: usize) -> Option<usize> {
        let before = &self.wide[..self.wide.partition_point(|(_, end)| *end <= scalar)];
        before.last().map_or(Some(scalar), |(byte, end)| byte.checked_add(scalar - end))
    }

    pub fn place(&self, span: &Span) -> Place {
        let within = |holder: usize, offset: usize| {
            let node = self.document.block_at(holder).unwrap_or(NodeId::BODY);
            (node, self.scalar(offset) - self.scalar(self.document.node(node).span.start))
        };
        let (first, last) = (
            within(span.start, span.start),
            within(span.end.saturating_sub(1).max(span.start), span.end),
        );
        Place(first.0, first.1, last.0, last.1)
    }

    pub fn span(&self, place: Place) -> Result<Span, StoredError> {
        let byte = |node: NodeId, offset: usize| {
            let span = &self.document.nodes().get(node.index())?.span;
            self.byte(self.scalar(span.start).checked_add(offset)?).filter(|&at| at <= span.end)
        };
        let span =
            byte(place.0, place.1).zip(byte(place.2, place.3)).filter(|(start, end)| start <= end);
        span.map(|(start, end)| start..end).ok_or_else(|| malformed("a span is outside its node"))
    }
}
