//! Gathers whole paragraphs that came or went into the clauses, definitions and rows that they are.

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, Document, NodeId, Quote, Side};

use crate::quoting::{row_of, whole_side};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UnitKind {
    Clause,
    Definition,
    Row,
    Schedule,
    Paragraph,
    /// Words that moved, and are less than a paragraph.
    Words,
}

/// Something that was added, removed or moved as a whole.
pub(crate) struct Unit<'a> {
    pub kind: UnitKind,
    /// The version that it is quoted from.
    pub side: Side,
    pub changes: Vec<&'a Change>,
}

impl Unit<'_> {
    pub fn is_moved_row(&self) -> bool {
        self.kind == UnitKind::Row && self.changes[0].kind == ChangeKind::Move
    }

    /// Whether it is a deleted clause, and `next` an inserted one of the same number.
    pub fn gives_way_to(&self, next: &Unit) -> bool {
        let (removed, added) = (self.changes[0], next.changes[0]);
        let Some((old, new)) = removed.old.as_ref().zip(added.new.as_ref()) else { return false };
        [self.kind, next.kind] == [UnitKind::Clause; 2]
            && [removed.kind, added.kind] == [ChangeKind::Delete, ChangeKind::Insert]
            && old.clause.is_some()
            && (&old.clause, &old.part) == (&new.clause, &new.part)
    }
}

/// The units among `changes`, and the changes that are in none.
pub(crate) fn units<'a>(
    comparison: &Comparison,
    changes: impl Iterator<Item = &'a Change>,
) -> (Vec<Unit<'a>>, Vec<&'a Change>) {
    let mut units: Vec<Unit> = Vec::new();
    let mut rest = Vec::new();
    for change in changes {
        let moved = (change.kind == ChangeKind::Move).then_some(Side::New);
        let Some(side) =
            whole_side(comparison, change).or(moved).filter(|_| change.detail.is_none())
        else {
            rest.push(change);
            continue;
        };
        // A deleted row and an inserted one may take turns, cell by cell.
        let last = units
            .iter_mut()
            .rev()
            .take(2)
            .find(|unit| unit.side == side && unit.changes[0].kind == change.kind);
        match last.filter(|unit| goes_on(comparison.document(side), unit, change)) {
            Some(unit) => unit.changes.push(change),
            None => units.push(Unit { kind: UnitKind::Paragraph, side, changes: vec![change] }),
        }
    }
    let mut whole = Vec::new();
    for unit in units {
        let Unit { side, ref changes, .. } = unit;
        let document = comparison.document(side);
        let kind = kind(document, &unit);
        // Cells that were filled in a row that stays have a subject each.
        if kind != UnitKind::Row && row_of(document, changes[0].spans[side].start).is_some() {
            whole.extend(changes.chunk_by(|a, b| a.subject == b.subject).map(|own| Unit {
                kind,
                side,
                changes: own.to_vec(),
            }));
        } else {
            whole.push(Unit { kind, ..unit });
        }
    }
    (whole, rest)
}

fn opens_schedule(quote: &Quote) -> bool {
    quote.part.as_ref().is_some_and(|part| {
        quote.clause.is_none() && quote.text.trim_start().starts_with(part.as_str())
    })
}

fn goes_on(document: &Document, unit: &Unit, next: &Change) -> bool {
    let side = unit.side;
    let (first, last) = (unit.changes[0], unit.changes[unit.changes.len() - 1]);
    let (end, start) = (last.spans[side].end, next.spans[side].start);
    let has_words = |&block: &NodeId| {
        let text = &document.node(block).text;
        let between = text.start.max(end)..text.end.min(start);
        !between.is_empty() && !document.text()[between].trim().is_empty()
    };
    if start < end
        || first.story != next.story
        || document.blocks_in(end..start).iter().any(has_words)
    {
        return false;
    }
    let Some((own, other)) = first.quote(side).zip(next.quote(side)) else { return false };
    if opens_schedule(own) {
        return own.part == other.part;
    }
    let rows = [first, next].map(|change| row_of(document, change.spans[side].start));
    if rows != [None; 2] {
        return rows[0] == rows[1];
    }
    // A title may have several lines, each a heading.
    let is_title = |change: &&Change| {
        change.quote(side).is_some_and(|quote| quote.heading.as_deref() == Some(quote.text.trim()))
    };
    let is_within = match (&own.clause, &other.clause) {
        (Some(own), Some(other)) => other
            .strip_prefix(own)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '('])),
        _ => {
            own.clause == other.clause
                && (own.heading == other.heading
                    || is_title(&last)
                    || next.quote(side).map(|quote| &quote.heading)
                        == last.quote(side).map(|quote| &quote.heading))
        }
    };
    is_within && own.part == other.part && first.subject == next.subject
}

fn kind(document: &Document, unit: &Unit) -> UnitKind {
    let first = unit.changes[0];
    let span =
        first.spans[unit.side].start..unit.changes[unit.changes.len() - 1].spans[unit.side].end;
    let Some(block) = document.block_at(span.start).map(|block| document.node(block)) else {
        return UnitKind::Words;
    };
    let is_outside = |node: NodeId| {
        let blocks = document
            .blocks_in(document.node(node).span.clone())
            .iter()
            .map(|&own| &document.node(own).text);
        blocks
            .filter(|text| text.end <= span.start || span.end <= text.start)
            .any(|text| !document.text()[text.clone()].trim().is_empty())
    };
    let row = row_of(document, span.start);
    let opening =
        document.text()[block.text.clone()].trim_start_matches(|c: char| !c.is_alphanumeric());
    if !document.text()[block.text.start.min(span.start)..span.start].trim().is_empty()
        || span.end < block.text.end && !document.text()[span.end..block.text.end].trim().is_empty()
    {
        UnitKind::Words
    } else if unit.changes.len() > 1 && first.quote(unit.side).is_some_and(opens_schedule) {
        UnitKind::Schedule
    } else if row.is_some_and(|row| !is_outside(row)) {
        UnitKind::Row
    } else if row.is_none()
        && first.subject.as_ref().is_some_and(|term| opening.starts_with(term.as_str()))
    {
        UnitKind::Definition
    } else if document.text()[block.label.clone()].contains(char::is_alphanumeric)
        || block.heading.is_some() && unit.changes.len() > 1
    {
        UnitKind::Clause
    } else {
        UnitKind::Paragraph
    }
}
