//! Finds the steps behind each change from the first version to the last.

use onediff_model::{Change, ChangeKind, Pair, Side, Span};
use rustc_hash::FxHashMap;

use super::history::{Reversal, ReversalKind, StepChange, step_changes};
use super::lineage::{Lineage, change_of, pieces};
use crate::comparison::Comparison;

/// What a change does to its text. Only changes of one sort can stand for each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Text,
    Move,
    Look,
    Attribute,
}

fn sort(change: &Change) -> Sort {
    match change.kind {
        ChangeKind::Move => Sort::Move,
        ChangeKind::Format => Sort::Look,
        ChangeKind::Attribute if change.value_type.is_none() => Sort::Attribute,
        _ if change.is_link_address() => Sort::Look,
        _ => Sort::Text,
    }
}

/// Spans of byte ids, which may overlap, each with its change.
struct Index {
    entries: Vec<(Span, StepChange)>,
    /// The furthest end so far, at each entry.
    reach: Vec<usize>,
}

impl Index {
    fn new(mut entries: Vec<(Span, StepChange)>) -> Index {
        entries.sort_by_key(|(ids, _)| ids.start);
        let reach = entries.iter().scan(0, |reach, (ids, _)| {
            *reach = ids.end.max(*reach);
            Some(*reach)
        });
        Index { reach: reach.collect(), entries }
    }

    fn meeting(&self, ids: Span) -> impl Iterator<Item = StepChange> + '_ {
        let rest = self.entries[self.reach.partition_point(|&end| end <= ids.start)..].iter();
        let near = rest.take_while(move |(own, _)| own.start < ids.end);
        near.filter(move |(own, _)| own.end > ids.start).map(|(_, change)| *change)
    }
}

/// For a deletion whose words were put back and taken out again, the deletion that did so last.
pub(super) type Repeats = FxHashMap<StepChange, StepChange>;

pub(super) fn repeats(reversals: &[Reversal]) -> Repeats {
    let (mut repeats, mut withdrawn) = (Repeats::default(), FxHashMap::default());
    for Reversal { kind, text, done, undone, .. } in reversals.iter().rev() {
        if *kind == ReversalKind::Withdrawn {
            withdrawn.insert((*done, text), *undone);
        } else if let Some(again) = withdrawn.get(&(*undone, text)) {
            repeats.insert(*done, *repeats.get(again).unwrap_or(again));
        }
    }
    repeats
}

/// For each net change, the changes of the steps that made it, in order.
pub(super) fn makers(
    lineage: &Lineage,
    steps: &[Comparison],
    net: &Comparison,
    repeats: &Repeats,
) -> Vec<Vec<StepChange>> {
    let ids = |version: usize, span: &Span| {
        lineage.strands_in(version, span.clone()).map(|strand| strand.ids())
    };
    let indexes = Pair::from_fn(|side| {
        let entries = step_changes(steps).flat_map(|(own, change)| {
            ids(own.version - usize::from(side == Side::Old), &change.spans[side])
                .map(move |ids| (ids, own))
        });
        Index::new(entries.collect())
    });
    let place = |own: StepChange, change: &Change| {
        lineage.carry(change.spans.new.start, own.version, steps.len())
    };
    let mut places: Vec<_> =
        step_changes(steps).map(|(own, change)| (place(own, change), own)).collect();
    places.sort_unstable();
    let of_file: Vec<_> =
        step_changes(steps).filter(|(_, change)| change.spans == Pair::default()).collect();

    let makers = |change: &Change| {
        let met =
            [(Side::Old, 0), (Side::New, steps.len())].into_iter().flat_map(|(side, version)| {
                let index = &indexes[side];
                ids(version, &change.spans[side]).flat_map(|ids| index.meeting(ids))
            });
        let mut met: Vec<StepChange> = met.collect();
        if change.spans == Pair::default() {
            met.extend(
                of_file.iter().filter(|(_, own)| own.detail == change.detail).map(|(own, _)| *own),
            );
        }
        let is_alike = |own: &StepChange| sort(own.among(steps)) == sort(change);
        if met.iter().any(is_alike) {
            met.retain(is_alike);
        }
        // Where text repeats, the net comparison can mark another copy than the step did.
        if met.is_empty() {
            let at = change.spans.new.start;
            let next = places.partition_point(|(place, _)| *place < at);
            let around = places[next.saturating_sub(1)..].iter().take(2);
            met.extend(around.min_by_key(|(place, _)| place.abs_diff(at)).map(|(_, own)| *own));
        }
        if change.kind == ChangeKind::Delete {
            met.extend(met.clone().iter().filter_map(|own| repeats.get(own)));
        }
        met.sort_unstable();
        met.dedup();
        met
    };
    net.changes().iter().map(makers).collect()
}

/// All text that the net comparison removes, adds or moves, in order, each stretch with the version
/// that did it.
pub(super) fn stretches(
    lineage: &Lineage,
    net: &Comparison,
    repeats: &Repeats,
    version_of: impl Fn(Option<usize>) -> usize,
) -> Pair<Vec<(Span, usize)>> {
    let mut all = Pair::<Vec<(Span, usize)>>::default();
    for (spans, owner) in pieces(net) {
        let Some(change) = owner.map(change_of) else { continue };
        let mut causes = Pair::from_fn(|side| lineage.causes(side, spans[side].clone()));
        for (_, cause) in causes.old.iter_mut().filter(|_| spans.new.is_empty()) {
            let again = cause
                .change
                .and_then(|change| repeats.get(&StepChange { version: cause.version, change }));
            cause.version = again.map_or(cause.version, |again| again.version);
        }
        for side in Side::BOTH {
            // What a step kept, but the net comparison marks with its neighbours, goes with them.
            let first = causes[side].first().or(causes[side.other()].first());
            let mut version = first.map_or_else(|| version_of(change), |(_, cause)| cause.version);
            let mut from = spans[side].start;
            for (span, cause) in &causes[side] {
                if cause.version != version {
                    all[side].push((std::mem::replace(&mut from, span.start)..span.start, version));
                    version = cause.version;
                }
            }
            all[side].extend((from < spans[side].end).then_some((from..spans[side].end, version)));
        }
    }
    for moved in &net.script().moves {
        for (spans, _) in moved.passage.pieces().filter(|(_, owner)| owner.is_none()) {
            Side::BOTH
                .into_iter()
                .for_each(|side| all[side].push((spans[side].clone(), version_of(moved.change))));
        }
    }
    Side::BOTH.into_iter().for_each(|side| all[side].sort_by_key(|(span, _)| span.start));
    all
}
