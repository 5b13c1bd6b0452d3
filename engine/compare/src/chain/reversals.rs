//! Finds what one step did and a later step undid, which a comparison of the first and last
//! versions cannot show.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use onediff_language::{fold, is_unspaced};
use onediff_model::{Change, ChangeKind, NodeKind, Side};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::history::{Reversal, ReversalKind, StepChange, step_changes};
use super::lineage::{Cause, Lineage};
use super::values::is_key_value;
use crate::comparison::Comparison;

/// Text is known again anywhere by its runs of this many words. Shorter text must come back to its
/// own place.
const RUN_WORDS: usize = 6;
/// Of the removals that share a run, only the latest are looked at.
const CANDIDATES: usize = 8;

/// The words, each as a hash. A character of a script without spaces counts as a word.
fn words(text: &str) -> Vec<u64> {
    let text = fold(text).to_lowercase();
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .flat_map(|word| word.split_inclusive(is_unspaced));
    words.filter(|word| !word.is_empty()).map(|word| FxBuildHasher.hash_one(word)).collect()
}

/// The runs of words that only one side of a change has.
fn runs(change: &Change, side: Side) -> FxHashSet<u64> {
    let of = |side: Side| -> FxHashSet<u64> {
        words(change.text(side)).windows(RUN_WORDS).map(|run| FxBuildHasher.hash_one(run)).collect()
    };
    &of(side) - &of(side.other())
}

fn is_wording(change: &Change) -> bool {
    change.substantive
        && matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace)
        && change.story != NodeKind::Comment
}

/// Whether `words` has all of `sought` in a row.
fn contains_run(words: &[u64], sought: &[u64]) -> bool {
    !sought.is_empty() && words.windows(sought.len()).any(|run| run == sought)
}

/// Words, and the nearest printed byte before or after them.
#[derive(PartialEq, Eq, Hash)]
struct Place {
    words: Vec<u64>,
    /// The id that the byte keeps through all versions.
    neighbour: usize,
    is_neighbour_after: bool,
}

/// A change that removed text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Removal {
    change: StepChange,
    /// How many runs of words it removed.
    runs: usize,
}

struct Finder<'a> {
    lineage: &'a Lineage,
    steps: &'a [Comparison],
    /// The removals so far, by their place.
    by_place: FxHashMap<Place, StepChange>,
    /// The same, by each of their runs of words.
    by_run: FxHashMap<u64, Vec<Removal>>,
}

pub(super) fn find(lineage: &Lineage, steps: &[Comparison]) -> Vec<Reversal> {
    let mut finder =
        Finder { lineage, steps, by_place: FxHashMap::default(), by_run: FxHashMap::default() };
    let worded: Vec<_> = step_changes(steps).filter(|(_, change)| is_wording(change)).collect();
    let mut reversals = Vec::new();
    for step in worded.chunk_by(|a, b| a.0.version == b.0.version) {
        for &(undone, change) in step.iter().filter(|(id, _)| id.version > 1) {
            let restored = finder.restored(undone, change);
            reversals.extend(restored.iter().map(|&done| restoration(steps, done, undone)));
            // "shall" to "may" and back is one act.
            let withdrawn = finder.withdrawn(undone, change).into_iter();
            reversals.extend(withdrawn.filter(|reversal| !restored.contains(&reversal.done)));
        }
        for &(id, change) in step {
            finder.remember(id, change);
        }
    }
    reversals
}

/// Words that came back unaltered among new ones are quoted without those.
fn restoration(steps: &[Comparison], done: StepChange, undone: StepChange) -> Reversal {
    let removed = done.among(steps).text(Side::Old);
    let added = undone.among(steps).text(Side::New);
    let is_altered = !contains_run(&words(added), &words(removed));
    let text = if is_altered || added.len() <= removed.len() { added } else { removed };
    Reversal { kind: ReversalKind::Restored, text: text.to_owned(), is_altered, done, undone }
}

impl Finder<'_> {
    /// One side's words with the byte before them, and again with the one after.
    fn places(&self, id: StepChange, change: &Change, side: Side) -> Vec<Place> {
        let words = words(change.text(side));
        if words.is_empty() {
            return Vec::new();
        }
        let document = self.steps[id.version - 1].document(side);
        let text = document.text();
        let span = &change.spans[side];
        // Labels are passed over, since they change with the numbering.
        let start = match document.block_at(span.start).map(|block| document.node(block)) {
            Some(block) if block.text.start == span.start => block.span.start,
            _ => span.start,
        };
        let before = text[..start].trim_end().len().checked_sub(1);
        let next = text.len() - text[span.end..].trim_start().len();
        let after = document.block_at(next).map(|block| document.node(block).text.start.max(next));

        let version = id.version - usize::from(side == Side::Old);
        let mut places = Vec::new();
        for (offset, is_neighbour_after) in [(before, false), (after, true)] {
            if let Some(at) = offset
                && let Some(strand) = self.lineage.strands_in(version, at..at + 1).next()
            {
                let neighbour = strand.ids().start;
                places.push(Place { words: words.clone(), neighbour, is_neighbour_after });
            }
        }
        places
    }

    fn remember(&mut self, id: StepChange, change: &Change) {
        for place in self.places(id, change, Side::Old) {
            self.by_place.insert(place, id);
        }
        let runs = runs(change, Side::Old);
        let removal = Removal { change: id, runs: runs.len() };
        for run in runs {
            self.by_run.entry(run).or_default().push(removal);
        }
    }

    /// The earlier removals whose text this change brings back, in whole or for the most part.
    fn restored(&self, id: StepChange, change: &Change) -> Vec<StepChange> {
        let places = self.places(id, change, Side::New);
        if let Some(&done) = places.iter().find_map(|place| self.by_place.get(place)) {
            return vec![done];
        }
        let runs = runs(change, Side::New);
        let mut shared_runs = BTreeMap::<Removal, usize>::new();
        for removals in runs.iter().filter_map(|run| self.by_run.get(run)) {
            for &removal in removals.iter().rev().take(CANDIDATES) {
                *shared_runs.entry(removal).or_default() += 1;
            }
        }
        let mut likely = Vec::from_iter(shared_runs);
        likely.retain(|&(removal, shared)| 2 * shared > removal.runs.min(runs.len()));
        likely.sort_by_key(|&(removal, shared)| std::cmp::Reverse((shared, removal.change)));
        // Words that were removed in several places come back only once.
        let mut left = runs.len();
        let mut restored = Vec::new();
        for (removal, shared) in likely {
            if shared <= left {
                left -= shared;
                restored.push(removal.change);
            }
        }
        restored
    }

    /// The words that this change removes and that earlier steps brought.
    fn withdrawn(&self, undone: StepChange, change: &Change) -> Vec<Reversal> {
        // A value that gives way to another has a history of its own.
        if is_key_value(change) || change.is_link_address() {
            return Vec::new();
        }
        let document = self.steps[undone.version - 1].document(Side::Old);
        let mut texts: BTreeMap<StepChange, String> = BTreeMap::new();
        for strand in self.lineage.strands_in(undone.version - 1, change.spans.old.clone()) {
            let Some(Cause { version, change: Some(change) }) = strand.cause else { continue };
            let text = texts.entry(StepChange { version, change }).or_default();
            if !text.is_empty() {
                text.push_str(" … ");
            }
            text.push_str(document.quote(strand.span).trim());
        }
        let kept = words(change.text(Side::New));
        let mut reversals = Vec::new();
        for (done, text) in texts {
            let earlier = done.among(self.steps);
            let removed = words(&text);
            // A rewritten sentence is replaced whole, with the words that stay.
            if is_wording(earlier)
                && !removed.is_empty()
                && !contains_run(&words(earlier.text(Side::Old)), &removed)
                && !contains_run(&kept, &removed)
            {
                let kind = ReversalKind::Withdrawn;
                reversals.push(Reversal { kind, text, is_altered: false, done, undone });
            }
        }
        reversals
    }
}
