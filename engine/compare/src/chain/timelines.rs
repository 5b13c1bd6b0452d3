//! Sorts the changes of all steps by clause, however the clauses were renumbered or moved on the
//! way.

use std::collections::BTreeMap;

use onediff_model::{
    Change, ChangeKind, Document, NodeId, OBJECT, OPTIONAL_HYPHEN, Pair, Side, ValueType,
};
use rustc_hash::FxHashMap;

use super::history::{Reversal, ReversalKind, StepChange, Timeline, document, step_changes};
use super::lineage::{Lineage, clipped};
use crate::comparison::Comparison;
use crate::explain::clauses_of;

/// A paragraph of one version.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Paragraph {
    version: usize,
    block: NodeId,
}

/// The paragraph of the next version that has the most of this one's text.
fn successor(lineage: &Lineage, step: &Comparison, paragraph: Paragraph) -> Option<NodeId> {
    let Paragraph { version, block } = paragraph;
    let documents = Pair::from_fn(|side| step.document(side));
    let text = &documents.old.node(block).text;
    let kept = lineage.kept_of(version + 1, Side::Old, text).iter();
    let longest =
        kept.map(|spans| (clipped(&spans.old, text), spans)).max_by_key(|(span, _)| span.len());
    let middle = longest
        .map(|(span, spans)| span.start.midpoint(span.end) - spans.old.start + spans.new.start);
    // A paragraph that was rewritten whole keeps only its mark.
    let mark = lineage.kept_of(version + 1, Side::Old, &(text.end..text.end + 1)).first();
    documents
        .new
        .block_at(middle.or(mark.map(|spans| text.end - spans.old.start + spans.new.start))?)
}

/// The paragraph in which a change starts: in the version before it if it is a deletion.
fn first_paragraph(steps: &[Comparison], id: StepChange) -> Option<Paragraph> {
    let change = id.among(steps);
    let side = if change.kind == ChangeKind::Delete { Side::Old } else { Side::New };
    let version = id.version - usize::from(side == Side::Old);
    let block = document(steps, version).block_at(change.spans[side].start)?;
    Some(Paragraph { version, block })
}

fn is_renumbering(change: &Change) -> bool {
    !change.substantive
        && matches!(change.value_type, Some(ValueType::Numbering | ValueType::Reference))
}

/// Follows paragraphs from version to version.
struct Tracker<'a> {
    lineage: &'a Lineage,
    steps: &'a [Comparison],
    /// Where each paragraph that was taken out and later put back came back.
    returns: FxHashMap<Paragraph, Paragraph>,
}

impl<'a> Tracker<'a> {
    fn new(lineage: &'a Lineage, steps: &'a [Comparison], reversals: &[Reversal]) -> Self {
        let mut returns = FxHashMap::default();
        for reversal in reversals {
            if reversal.kind == ReversalKind::Restored
                && let Some(removed) = first_paragraph(steps, reversal.done)
                && let Some(restored) = first_paragraph(steps, reversal.undone)
            {
                returns.insert(removed, restored);
            }
        }
        Tracker { lineage, steps, returns }
    }

    fn next(&self, paragraph: Paragraph) -> Option<Paragraph> {
        match successor(self.lineage, self.steps.get(paragraph.version)?, paragraph) {
            Some(block) => Some(Paragraph { version: paragraph.version + 1, block }),
            None => self.returns.get(&paragraph).copied(),
        }
    }

    /// The paragraph in the latest version that has it.
    fn latest(&self, mut paragraph: Paragraph) -> Paragraph {
        while let Some(next) = self.next(paragraph) {
            paragraph = next;
        }
        paragraph
    }

    /// The changes of all steps, by the latest form of their paragraph.
    fn changes_by_paragraph(&self) -> BTreeMap<Paragraph, Vec<StepChange>> {
        let mut changes: BTreeMap<Paragraph, Vec<StepChange>> = BTreeMap::new();
        let mut followed: FxHashMap<Paragraph, Paragraph> = FxHashMap::default();
        for (id, _) in step_changes(self.steps).filter(|(_, change)| !is_renumbering(change)) {
            let Some(first) = first_paragraph(self.steps, id) else { continue };
            let latest = *followed.entry(first).or_insert_with(|| self.latest(first));
            changes.entry(latest).or_default().push(id);
        }
        changes
    }
}

/// A timeline, and where its clause stands or would stand in the last version.
struct Placed {
    offset: usize,
    timeline: Timeline,
}

pub(super) fn timelines(
    lineage: &Lineage,
    steps: &[Comparison],
    reversals: &[Reversal],
) -> Vec<Timeline> {
    let tracker = Tracker::new(lineage, steps, reversals);
    let paragraphs = Vec::from_iter(tracker.changes_by_paragraph());
    // A clause is known by the latest form of its first paragraph.
    let mut by_clause: BTreeMap<Paragraph, Placed> = BTreeMap::new();
    for of_version in paragraphs.chunk_by(|a, b| a.0.version == b.0.version) {
        let version = of_version[0].0.version;
        let document = document(steps, version);
        let clauses = clauses_of(document, of_version.iter().map(|(paragraph, _)| paragraph.block));
        for ((paragraph, changes), clause) in of_version.iter().zip(clauses) {
            let (first, clause, heading) = clause.unwrap_or((paragraph.block, None, None));
            // A paragraph that went from a clause that stayed is part of that clause's timeline.
            let latest = tracker.latest(Paragraph { version, block: first });
            let mut all_changes =
                by_clause.remove(&latest).map_or_else(Vec::new, |earlier| earlier.timeline.changes);
            all_changes.extend(changes);
            let timeline = Timeline {
                clause,
                heading,
                opening: opening(document, first),
                story: document.node(document.story_of(first).root).kind,
                version,
                changes: all_changes,
            };
            let offset = lineage.carry(document.node(first).text.start, version, steps.len());
            by_clause.insert(latest, Placed { offset, timeline });
        }
    }
    name_as_latest(steps, &mut by_clause);
    let mut placed: Vec<Placed> = by_clause.into_values().collect();
    placed.sort_by_key(|placed| placed.offset);
    let mut timelines: Vec<Timeline> = placed.into_iter().map(|placed| placed.timeline).collect();
    for timeline in &mut timelines {
        timeline.changes.sort_unstable();
    }
    timelines
}

/// A clause that outlived its changed paragraphs may have been renumbered since.
fn name_as_latest(steps: &[Comparison], by_clause: &mut BTreeMap<Paragraph, Placed>) {
    let mut outdated: Vec<_> = by_clause
        .iter_mut()
        .filter(|(latest, placed)| latest.version != placed.timeline.version)
        .collect();
    for of_version in outdated.chunk_by_mut(|a, b| a.0.version == b.0.version) {
        let version = of_version[0].0.version;
        let blocks = of_version.iter().map(|(latest, _)| latest.block);
        let clauses = clauses_of(document(steps, version), blocks);
        for ((_, Placed { timeline, .. }), clause) in of_version.iter_mut().zip(clauses) {
            (timeline.clause, timeline.heading) =
                clause.map_or((None, None), |(_, number, heading)| (number, heading));
            timeline.version = version;
        }
    }
}

fn opening(document: &Document, block: NodeId) -> String {
    const CHARACTERS: usize = 60;
    let text = &document.text()[document.node(block).text.clone()];
    let is_shown = |c: &char| ![OBJECT, OPTIONAL_HYPHEN].contains(c);
    let words: String = text.chars().filter(is_shown).take(CHARACTERS + 1).collect();
    match words.char_indices().nth(CHARACTERS) {
        Some((cut, _)) => {
            format!("{}…", words[..cut].rsplit_once(' ').map_or(&words[..cut], |(kept, _)| kept))
        }
        None => words,
    }
}
