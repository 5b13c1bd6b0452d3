//! Follows each clause of the old version into the new one.

use onediff_model::{Change, Pair, Side, Span, ValueType};

use super::context::Context;
use super::outline::Clause;
use crate::script::{Owner, Passage, Script};

pub(super) struct Fates<'c, 'a> {
    context: &'c Context<'a>,
    /// Where the text that both versions share stands in each, sorted by the old span. A label that
    /// was renumbered counts as shared.
    shared: Vec<Pair<Span>>,
    /// The old spans of the moves that are reported, in order.
    moved: Vec<Span>,
}

impl<'c, 'a> Fates<'c, 'a> {
    pub fn new(context: &'c Context<'a>, script: &Script, changes: &[Change]) -> Self {
        let mut shared = Vec::new();
        for (spans, owner) in script.all_passages().flat_map(Passage::pieces) {
            let is_kept = match owner {
                Some(Owner::Change(id)) => changes[id].value_type == Some(ValueType::Numbering),
                Some(Owner::Frame(_) | Owner::Move(_) | Owner::LeftOut) => false,
                Some(Owner::Ledger(_)) | None => true,
            };
            if is_kept && !spans.old.is_empty() && !spans.new.is_empty() {
                shared.push(spans);
            }
        }
        shared.sort_by_key(|spans| spans.old.start);
        let reported = script.moves.iter().filter(|moved| moved.change.is_some());
        let mut moved: Vec<Span> = reported.map(|moved| moved.passage.spans.old.clone()).collect();
        moved.sort_by_key(|span| span.start);
        Fates { context, shared, moved }
    }

    /// Whether some word of a span of the new version is from the old one.
    pub fn has_old_words(&self, span: Span) -> bool {
        let text = self.context.document(Side::New).text();
        self.shared.iter().any(|piece| {
            let (start, end) = (piece.new.start.max(span.start), piece.new.end.min(span.end));
            start < end && text[start..end].contains(char::is_alphabetic)
        })
    }

    /// Whether an old clause's first words are part of a move.
    pub fn has_moved(&self, clause: &Clause) -> bool {
        let start = self.context.document(Side::Old).node(clause.block).text.start;
        let next = self.moved.partition_point(|span| span.end <= start);
        self.moved.get(next).is_some_and(|span| span.contains(&start))
    }

    /// The shared parts of an old span, each with the new offset of its start.
    fn parts(&self, span: Span) -> impl Iterator<Item = (Span, usize)> + '_ {
        let later =
            &self.shared[self.shared.partition_point(|piece| piece.old.end <= span.start)..];
        later.iter().take_while(move |piece| piece.old.start < span.end).map(move |piece| {
            let start = piece.old.start.max(span.start);
            let new_start = (piece.new.start + start - piece.old.start).min(piece.new.end - 1);
            (start..piece.old.end.min(span.end), new_start)
        })
    }

    /// The new offset of the first byte of an old span that was kept.
    pub fn kept_at(&self, span: Span) -> Option<usize> {
        self.parts(span).next().map(|(_, at)| at)
    }

    /// The new offset of its first letter or digit that was kept.
    pub fn word_kept_at(&self, span: Span) -> Option<usize> {
        let text = self.context.document(Side::Old).text();
        self.parts(span).find_map(|(part, at)| Some(at + text[part].find(char::is_alphanumeric)?))
    }

    /// The clause that an old one became; none if it was deleted.
    pub fn of(&self, clause: &Clause) -> Option<&'c Clause> {
        let outlines = &self.context.outlines;
        let node = self.context.document(Side::Old).node(clause.block);
        // A label may stand alone, over the paragraphs of its clause.
        let words = match node.text.is_empty() {
            true => node.span.end..outlines.old.end_of(clause),
            false => node.text.clone(),
        };
        outlines
            .new
            .clause_at(self.word_kept_at(words).or_else(|| self.kept_at(node.label.clone()))?)
    }
}
