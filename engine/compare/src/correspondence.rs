//! Finds where the old version's text stands in the new.

use onediff_model::{Pair, Span};

use crate::comparison::Comparison;
use crate::script::{Owner, Passage};

/// The stretches of two versions that stand for each other, whether or not they were edited.
pub struct Correspondence {
    /// By their old spans, which are not empty.
    pieces: Vec<Pair<Span>>,
}

impl Correspondence {
    /// Gathers them from a comparison's script.
    pub fn new(comparison: &Comparison) -> Self {
        let all = comparison.script.all_passages().flat_map(Passage::pieces);
        let own = all.filter(|(spans, owner)| {
            !spans.old.is_empty() && !matches!(owner, Some(Owner::Move(_)))
        });
        let mut pieces: Vec<Pair<Span>> = own.map(|(spans, _)| spans).collect();
        pieces.sort_by_key(|spans| spans.old.start);
        Correspondence { pieces }
    }

    /// The new text that stands for `old`, in its order.
    pub fn spans(&self, old: &Span) -> Vec<Span> {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.old.end <= old.start)..];
        let mut spans: Vec<Span> = Vec::new();
        for piece in later.iter().take_while(|piece| piece.old.start < old.end) {
            let span = within(piece, old.start)..if old.end < piece.old.end {
                within(piece, old.end)
            } else {
                piece.new.end
            };
            match spans.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => spans.push(span),
            }
        }
        spans
    }

    /// The new offset that stands for an old one.
    pub fn offset(&self, old: usize) -> Option<usize> {
        let next = self.pieces.partition_point(|piece| piece.old.end <= old);
        Some(within(self.pieces.get(next).or(self.pieces.last())?, old))
    }
}

fn within(piece: &Pair<Span>, old: usize) -> usize {
    (piece.new.start + old.saturating_sub(piece.old.start)).min(piece.new.end)
}
