//! Sorts the changes of all steps by clause, however the clauses were renumbered or moved on the
//! way.

use std::collections::BTreeMap;

use onediff_model::{
    Change, ChangeKind, Document, NodeId, OBJECT, OPTIONAL_HYPHEN, Pair, Side, ValueType,
};
use rustc_hash::FxHashMap;

use super::history::{Reversal, ReversalKind, StepChange, Timeline, step_changes};
use super::lineage::{Lineage, clipped};
use crate::comparison::Comparison;

/// A paragraph in the latest version that has it.
type Latest = (usize, NodeId);

/// The paragraph of the next version that has the most of this one's text.
fn successor(lineage: &Lineage, step: &Comparison, (version, block): Latest) -> Option<NodeId> {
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

pub(super) fn timelines(
    lineage: &Lineage,
    steps: &[Comparison],
    reversals: &[Reversal],
) -> Vec<Timeline> {
    let document = |version: usize| super::history::document(steps, version);
    let start = |own: StepChange| {
        let change = own.among(steps);
        let side = if change.kind == ChangeKind::Delete { Side::Old } else { Side::New };
        let version = own.version - usize::from(side == Side::Old);
        Some((version, document(version).block_at(change.spans[side].start)?))
    };
    let returns = reversals.iter().filter(|reversal| reversal.kind == ReversalKind::Restored);
    let returns: FxHashMap<Latest, Latest> =
        returns.filter_map(|reversal| start(reversal.done).zip(start(reversal.undone))).collect();
    let next = |&(version, block): &Latest| {
        let kept = successor(lineage, steps.get(version)?, (version, block))
            .map(|block| (version + 1, block));
        kept.or_else(|| returns.get(&(version, block)).copied())
    };
    let follows = |change: &Change| {
        !change.substantive
            && matches!(change.value_type, Some(ValueType::Numbering | ValueType::Reference))
    };
    let mut paragraphs: BTreeMap<Latest, Vec<StepChange>> = BTreeMap::new();
    let mut known: FxHashMap<Latest, Latest> = FxHashMap::default();
    for (own, _) in step_changes(steps).filter(|(_, change)| !follows(change)) {
        let Some(first) = start(own) else { continue };
        let follow = || std::iter::successors(Some(first), next).last().unwrap_or(first);
        paragraphs.entry(*known.entry(first).or_insert_with(follow)).or_default().push(own);
    }

    let mut timelines: BTreeMap<Latest, (usize, Timeline)> = BTreeMap::new();
    let paragraphs: Vec<_> = paragraphs.into_iter().collect();
    for of_version in paragraphs.chunk_by(|a, b| a.0.0 == b.0.0) {
        let version = of_version[0].0.0;
        let (document, blocks) =
            (document(version), of_version.iter().map(|((_, block), _)| *block));
        for (((_, block), changes), clause) in
            of_version.iter().zip(crate::explain::clauses_of(document, blocks))
        {
            let (first, clause, heading) = clause.unwrap_or((*block, None, None));
            let story = document.story_of(first).root;
            let timeline = Timeline {
                clause,
                heading,
                opening: opening(document, first),
                story: document.node(story).kind,
                version,
                changes: Vec::new(),
            };
            let place = lineage.carry(document.node(first).text.start, version, steps.len());
            // A paragraph that went from a clause that stayed is part of that clause's story.
            let home = std::iter::successors(Some((version, first)), next)
                .last()
                .unwrap_or((version, first));
            let (known_place, known) = timelines.entry(home).or_insert((place, timeline.clone()));
            let earlier = std::mem::take(&mut known.changes);
            (*known_place, *known) =
                (place, Timeline { changes: [earlier, changes.clone()].concat(), ..timeline });
        }
    }
    // Such a clause may have been renumbered since.
    let homes: Vec<Latest> = timelines
        .iter()
        .filter(|(home, own)| home.0 != own.1.version)
        .map(|(home, _)| *home)
        .collect();
    for of_version in homes.chunk_by(|a, b| a.0 == b.0) {
        let clauses = crate::explain::clauses_of(
            document(of_version[0].0),
            of_version.iter().map(|home| home.1),
        );
        for (home, clause) in of_version.iter().zip(clauses) {
            let Some((_, timeline)) = timelines.get_mut(home) else { continue };
            (timeline.clause, timeline.heading) =
                clause.map_or((None, None), |(_, number, heading)| (number, heading));
            timeline.version = home.0;
        }
    }
    let mut timelines: Vec<_> = timelines.into_values().collect();
    timelines.sort_by_key(|(place, _)| *place);
    timelines.iter_mut().for_each(|(_, timeline)| timeline.changes.sort_unstable());
    timelines.into_iter().map(|(_, timeline)| timeline).collect()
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
