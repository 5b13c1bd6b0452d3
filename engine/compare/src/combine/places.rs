//! Where in the original each change of one comparison falls.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use onediff_model::{
    Change, ChangeKind, Document, Group, GroupKind, MARK, NodeId, Pair, Side, Span, ValueType,
};
use rustc_hash::FxBuildHasher;

use crate::comparison::Comparison;
use crate::script::{Owner, Step};
use crate::tree::{cell_of, row_number};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub span: Span,
    /// Where a move ends.
    pub destination: Option<usize>,
    /// Whether whole paragraphs come or go.
    pub is_whole: bool,
    /// Whether characters are added or removed, and not only their look.
    pub is_in_text: bool,
    /// Whether it only follows from a renumbering.
    pub follows: bool,
    /// What it takes with it: a paragraph's label and mark, or the rest of a row or table.
    extent: Span,
    /// For paragraphs that are removed and those put in their place, a hash of the latter. A
    /// reviewer who rewrites a clause from scratch does not agree with one who deletes it.
    successor: Option<u64>,
}

impl Place {
    /// Four steps to a byte: between paragraphs, a paragraph's start, between characters, and the
    /// character. Two edits overlap if their reaches meet.
    pub fn reach(&self) -> RangeInclusive<usize> {
        let (start, end) = (4 * self.extent.start, 4 * self.extent.end);
        match (self.extent.is_empty(), self.is_whole) {
            (true, true) => start..=start,
            (true, false) => start + 2..=start + 2,
            (false, true) if self.span.is_empty() && self.successor.is_some() => start + 1..=end,
            (false, true) => start + 1..=end - 1,
            (false, false) => start + 3..=end + 1,
        }
    }
}

/// The place of each change, by its id.
pub(super) fn of(comparison: &Comparison) -> Vec<Place> {
    let is_cascade = |group: &&Group| group.kind == GroupKind::Cascade;
    let mut places: Vec<Place> = comparison.changes().iter().map(bare_place).collect();
    for &id in comparison.groups().iter().filter(is_cascade).flat_map(|group| &group.changes) {
        places[id].follows |= !comparison.changes()[id].substantive;
    }
    // Two reviewers' numbers in one cell would read as a single one, such as `5.3.`.
    for place in places.iter_mut().filter(|place| place.follows) {
        place.follows = !is_typed_row_number(comparison.document(Side::Old), &place.span);
    }
    place_edits(comparison, &mut places);
    place_one_sided_nodes(comparison, &mut places);
    tie_rewrites(comparison, &mut places);
    places
}

fn is_typed_row_number(document: &Document, span: &Span) -> bool {
    let [block] = *document.blocks_in(span.clone()) else { return false };
    let row = cell_of(document, block).and_then(|cell| document.node(cell).parent);
    row.and_then(|row| row_number(document, row)) == Some(block)
        && !document.node(block).label_is_generated
}

/// Takes from the script where each move ends, and which changes are of whole paragraphs.
fn place_edits(comparison: &Comparison, places: &mut [Place]) {
    let script = comparison.script();
    let mut extents: Vec<Option<Pair<Span>>> = vec![None; places.len()];
    for edit in script.all_passages().flat_map(|passage| &passage.edits) {
        match edit.owner {
            Owner::Change(id) | Owner::Frame(id)
                if comparison.changes()[id].kind != ChangeKind::Move =>
            {
                let extent = extents[id].get_or_insert(edit.spans.clone());
                extent.old.end = edit.spans.old.end;
                extent.new.end = edit.spans.new.end;
            }
            Owner::Move(index) => match script.moves[index].change {
                Some(id) if edit.spans.old.is_empty() => {
                    places[id].destination = Some(edit.spans.old.start)
                }
                Some(id) => extents[id] = Some(edit.spans.clone()),
                None => {}
            },
            _ => {}
        }
    }
    for (place, extent) in places.iter_mut().zip(extents) {
        let Some(extent) = extent else { continue };
        place.is_in_text = true;
        place.is_whole = Side::any(|side| {
            extent[side.other()].is_empty()
                && is_whole_blocks(comparison.document(side), &extent[side])
        });
        if place.is_whole {
            place.extent = extent.old;
        }
    }
}

fn is_whole_blocks(document: &Document, span: &Span) -> bool {
    document.block_at(span.start).is_some_and(|id| document.node(id).span.start == span.start)
        && document.text()[span.clone()].ends_with(MARK)
}

/// A new note stands where its reference was inserted, and a removed row takes its empty cells
/// along.
fn place_one_sided_nodes(comparison: &Comparison, places: &mut [Place]) {
    let original = comparison.document(Side::Old);
    let mut depth = 0;
    // The depth of the outermost such node that is open, and its span in the original.
    let mut one_sided: Option<(usize, Span)> = None;
    for step in &comparison.script().steps {
        match step {
            Step::Enter(nodes) => {
                depth += 1;
                let span = match (nodes.old, nodes.new) {
                    (Some(old), None) if depth > 1 => Some(original.node(old).span.clone()),
                    (None, Some(new)) if depth == 1 => {
                        anchor_in_original(comparison, new).map(|at| at..at)
                    }
                    _ => None,
                };
                one_sided = one_sided.or(span.map(|span| (depth, span)));
            }
            Step::Leave => {
                one_sided = one_sided.filter(|(opened_at, _)| *opened_at < depth);
                depth -= 1;
            }
            Step::Passage(passage) => {
                let Some((_, span)) = &one_sided else { continue };
                for edit in &passage.edits {
                    let Owner::Change(id) = edit.owner else { continue };
                    places[id].extent = span.clone();
                    if span.is_empty() {
                        places[id].span = span.clone();
                        places[id].is_whole = false;
                    }
                }
            }
        }
    }
}

/// Makes whole insertions cover the whole deletions that they directly follow.
fn tie_rewrites(comparison: &Comparison, places: &mut [Place]) {
    let is_whole = |change: &&Change| {
        places[change.id].is_whole && matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete)
    };
    let whole: Vec<(&Change, Span)> = comparison
        .changes()
        .iter()
        .filter(is_whole)
        .map(|own| (own, places[own.id].extent.clone()))
        .collect();
    for run in whole
        .chunk_by(|a, b| a.0.story == b.0.story && b.1.start <= a.1.end && a.1.start <= b.1.start)
    {
        let added = run.iter().filter(|(change, _)| change.kind == ChangeKind::Insert);
        let added: Vec<&str> = added.map(|(change, _)| change.text(Side::New)).collect();
        if added.is_empty() || added.len() == run.len() {
            continue;
        }
        let covered = run[0].1.start..run[run.len() - 1].1.end;
        for (change, _) in run {
            places[change.id].successor = Some(FxBuildHasher.hash_one(&added));
            if change.kind == ChangeKind::Insert {
                places[change.id].extent = covered.clone();
            }
        }
    }
}

fn bare_place(change: &Change) -> Place {
    let is_number = matches!(change.value_type, Some(ValueType::Numbering | ValueType::Reference));
    Place {
        span: change.spans.old.clone(),
        destination: None,
        is_whole: false,
        is_in_text: change.kind == ChangeKind::Replace,
        follows: is_number && !change.substantive,
        extent: change.spans.old.clone(),
        successor: None,
    }
}

/// Where the reference to a story of the copy was put into the original.
fn anchor_in_original(comparison: &Comparison, root: NodeId) -> Option<usize> {
    let copy = comparison.document(Side::New);
    let anchor = copy.story_of(root).anchor?;
    let block = copy.block_at(anchor)?;
    if copy.story_of(block).anchor.is_some() {
        return anchor_in_original(comparison, copy.story_of(block).root);
    }
    let passage =
        comparison.script().passages().find(|passage| passage.spans.new.contains(&anchor))?;
    passage
        .pieces()
        .find(|(spans, _)| spans.new.contains(&anchor))
        .map(|(spans, _)| spans.old.start)
}
