//! A clause of a contract, in both versions.

use onediff_model::{Change, Document, NodeId, Pair, Side, Span};

use crate::comparison::Comparison;
use crate::explain::{clause_around, clauses_named};
use crate::selection_error::SelectionError;

/// Some stretches of the two bodies.
pub(crate) struct Region(pub Pair<Vec<Span>>);

/// A note or text box is where it hangs.
fn in_body(document: &Document, span: &Span) -> Option<Span> {
    let body = &document.node(NodeId::BODY).span;
    if span.start < body.end || *span == (body.end..body.end) {
        return Some(span.clone());
    }
    let block = document.block_at(span.start)?;
    let anchor = document.site_of(block).or(document.story_of(block).anchor)?;
    body.contains(&anchor).then_some(anchor..anchor + 1)
}

impl Region {
    /// `name` is the new version's number or heading. After `old `, or if the new version has no such
    /// clause, it is the old one's.
    pub fn of_clause(comparison: &Comparison, name: &str) -> Result<Region, SelectionError> {
        let (sides, own) = match name.strip_prefix("old ") {
            Some(own) => (&[Side::Old][..], own),
            None => (&[Side::New, Side::Old][..], name),
        };
        for &side in sides {
            let spans = clauses_named(comparison.document(side), own);
            if !spans.is_empty() {
                let others = spans.iter().filter_map(|span| counterpart(comparison, side, span));
                return Ok(Region(Pair::facing(side, spans.clone(), others.collect())));
            }
        }
        Err(SelectionError(format!(
            "neither version has a clause “{name}”; give its number or heading as reports print it"
        )))
    }

    pub fn has_change(&self, comparison: &Comparison, change: &Change) -> bool {
        Side::any(|side| {
            // A deleted note has no place in the other version's body.
            let is_placed =
                change.quote(side).is_some() || change.story == onediff_model::NodeKind::Body;
            is_placed && self.has(comparison, side, &change.spans[side])
        })
    }

    /// An empty span at its border may belong to the clause before or after, and does not count.
    pub fn has(&self, comparison: &Comparison, side: Side, span: &Span) -> bool {
        in_body(comparison.document(side), span).is_some_and(|span| {
            self.0[side].iter().any(|own| own.start < span.end && span.start < own.end)
        })
    }
}

/// The clause of the other version whose first paragraph shares words with that of `clause`.
fn counterpart(comparison: &Comparison, side: Side, clause: &Span) -> Option<Span> {
    let document = comparison.document(side);
    let first = &document.node(document.block_at(clause.start)?).text;
    let pieces = comparison.script.all_passages().flat_map(|passage| passage.pieces());
    let mut shared = pieces.filter(|(_, owner)| owner.is_none()).map(|(spans, _)| spans);
    let spans =
        shared.find(|spans| spans[side].start < first.end && first.start < spans[side].end)?;
    let offset = spans[side.other()].start + first.start.saturating_sub(spans[side].start);
    clause_around(comparison.document(side.other()), offset)
}
