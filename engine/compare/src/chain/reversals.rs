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
const RUN: usize = 6;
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
        words(change.text(side)).windows(RUN).map(|run| FxBuildHasher.hash_one(run)).collect()
    };
    &of(side) - &of(side.other())
}

fn is_wording(change: &Change) -> bool {
    change.substantive
        && matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace)
        && change.story != NodeKind::Comment
}

struct Finder<'a> {
    lineage: &'a Lineage,
    steps: &'a [Comparison],
    /// The removals so far: by their words and a neighbouring byte, and by each run of words with
    /// their count.
    by_place: FxHashMap<(Vec<u64>, bool, usize), StepChange>,
    by_run: FxHashMap<u64, Vec<(StepChange, usize)>>,
}

pub(super) fn find(lineage: &Lineage, steps: &[Comparison]) -> Vec<Reversal> {
    let mut finder =
        Finder { lineage, steps, by_place: FxHashMap::default(), by_run: FxHashMap::default() };
    let worded: Vec<_> = step_changes(steps).filter(|(_, change)| is_wording(change)).collect();
    let mut reversals = Vec::new();
    for step in worded.chunk_by(|a, b| a.0.version == b.0.version) {
        for &(undone, change) in step.iter().filter(|(own, _)| own.version > 1) {
            let restored = finder.restored(undone, change);
            reversals.extend(restored.iter().map(|&done| {
                let (now, before) = (change.text(Side::New), done.among(steps).text(Side::Old));
                let (all, sought) = (words(now), words(before));
                let is_altered = !all.windows(sought.len().max(1)).any(|run| run == sought);
                let text =
                    if is_altered || now.len() <= before.len() { now } else { before }.to_owned();
                Reversal { kind: ReversalKind::Restored, text, is_altered, done, undone }
            }));
            // "shall" to "may" and back is one act.
            reversals.extend(
                finder.withdrawn(undone, change).filter(|own| !restored.contains(&own.done)),
            );
        }
        step.iter().for_each(|&(own, change)| finder.remember(own, change));
    }
    reversals
}

impl Finder<'_> {
    /// One side's words, with the id of the nearest printed byte before them, and again with the
    /// one after.
    fn places(&self, own: StepChange, change: &Change, side: Side) -> Vec<(Vec<u64>, bool, usize)> {
        let (document, span) = (self.steps[own.version - 1].document(side), &change.spans[side]);
        let (text, words) = (document.text(), words(change.text(side)));
        let block = |at: usize| document.block_at(at).map(|block| document.node(block));
        // Labels are passed over, since they change with the numbering.
        let start =
            block(span.start).filter(|own| own.text.start == span.start).map(|own| own.span.start);
        let before = text[..start.unwrap_or(span.start)].trim_end().len().checked_sub(1);
        let after = text.len() - text[span.end..].trim_start().len();
        let after = block(after).map(|own| own.text.start.max(after));
        let version = own.version - usize::from(side == Side::Old);
        let place = |(is_after, at): (bool, Option<usize>)| {
            let strand = self
                .lineage
                .strands_in(version, at?..at? + 1)
                .next()
                .filter(|_| !words.is_empty())?;
            Some((words.clone(), is_after, strand.ids().start))
        };
        [(false, before), (true, after)].into_iter().filter_map(place).collect()
    }

    fn remember(&mut self, own: StepChange, change: &Change) {
        self.by_place
            .extend(self.places(own, change, Side::Old).into_iter().map(|place| (place, own)));
        let runs = runs(change, Side::Old);
        runs.iter().for_each(|&run| self.by_run.entry(run).or_default().push((own, runs.len())));
    }

    /// The earlier removals whose text this change brings back, in whole or for the most part.
    fn restored(&self, own: StepChange, change: &Change) -> Vec<StepChange> {
        if let Some(&done) =
            self.places(own, change, Side::New).iter().find_map(|own| self.by_place.get(own))
        {
            return vec![done];
        }
        let (runs, mut shared) =
            (runs(change, Side::New), BTreeMap::<(StepChange, usize), usize>::new());
        for removals in runs.iter().filter_map(|run| self.by_run.get(run)) {
            removals
                .iter()
                .rev()
                .take(CANDIDATES)
                .for_each(|&removal| *shared.entry(removal).or_default() += 1);
        }
        let mut likely: Vec<_> = shared
            .into_iter()
            .filter(|&((_, size), count)| 2 * count > size.min(runs.len()))
            .collect();
        likely.sort_by_key(|&((done, _), count)| std::cmp::Reverse((count, done)));
        // Words that were removed in several places come back only once.
        let mut left = runs.len();
        let mut restored = Vec::new();
        for ((done, _), count) in likely {
            if count <= left {
                left -= count;
                restored.push(done);
            }
        }
        restored
    }

    /// The words that this change removes and that earlier steps brought.
    fn withdrawn(&self, undone: StepChange, change: &Change) -> impl Iterator<Item = Reversal> {
        let (document, steps) = (self.steps[undone.version - 1].document(Side::Old), self.steps);
        let mut texts: BTreeMap<StepChange, String> = BTreeMap::new();
        // A value that gives way to another has a history of its own.
        let is_removal = !is_key_value(change) && !change.is_link_address();
        for strand in self
            .lineage
            .strands_in(undone.version - 1, change.spans.old.clone())
            .filter(|_| is_removal)
        {
            let Some(Cause { version, change: Some(change) }) = strand.cause else { continue };
            let text = texts.entry(StepChange { version, change }).or_default();
            text.extend([
                if text.is_empty() { "" } else { " … " },
                document.quote(strand.span).trim(),
            ]);
        }
        let kept = words(change.text(Side::New));
        texts.into_iter().filter_map(move |(done, text)| {
            // A rewritten sentence is replaced whole, with the words that stay.
            let (own, earlier) = (words(&text), words(done.among(steps).text(Side::Old)));
            let is_among = |others: &[u64]| others.windows(own.len()).any(|run| run == own);
            (is_wording(done.among(steps))
                && !own.is_empty()
                && !is_among(&earlier)
                && !is_among(&kept))
            .then_some(Reversal {
                kind: ReversalKind::Withdrawn,
                text,
                is_altered: false,
                done,
                undone,
            })
        })
    }
}
