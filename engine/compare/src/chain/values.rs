//! Follows each amount, date, period, rate, number and party that a step changed through all the
//! versions.

use onediff_model::{Change, ChangeKind, Quote, ValueType};
use rustc_hash::FxHashMap;

use super::history::{StepChange, ValueHistory, ValueState, step_changes};
use super::lineage::{Cause, Lineage, Strand};
use crate::comparison::Comparison;

pub(super) fn is_key_value(change: &Change) -> bool {
    use ValueType::{Number, Party};
    change.kind == ChangeKind::Replace
        && change.value_type.is_some_and(|kind| kind.is_measure() || matches!(kind, Number | Party))
}

pub(super) fn histories(lineage: &Lineage, steps: &[Comparison]) -> Vec<ValueHistory> {
    let mut histories: Vec<ValueHistory> = Vec::new();
    // The history that each change is the latest of.
    let mut latest: FxHashMap<StepChange, usize> = FxHashMap::default();
    let state = |version: usize, change: Option<usize>, quote: Option<&Quote>| ValueState {
        version,
        change,
        text: quote.map(|quote| quote.text.clone()),
        value: quote.and_then(|quote| quote.value.clone()),
    };
    let replaces =
        |change: &Change| matches!(change.kind, ChangeKind::Replace | ChangeKind::Delete);
    for (own, change) in step_changes(steps).filter(|(_, change)| replaces(change)) {
        let strands: Vec<Strand> =
            lineage.strands_in(own.version - 1, change.spans.old.clone()).collect();
        let maker = |strand: &Strand| {
            let Cause { version, change } = strand.cause?;
            Some(StepChange { version, change: change? })
        };
        let mut ended: Vec<usize> =
            strands.iter().filter_map(|strand| latest.remove(&maker(strand)?)).collect();
        if let Some(value_type) = change.value_type.filter(|_| is_key_value(change)) {
            let history = ended.pop().unwrap_or_else(|| {
                let since = strands.iter().filter_map(maker).max();
                let first = state(
                    since.map_or(0, |own| own.version),
                    since.map(|own| own.change),
                    change.old.as_ref(),
                );
                histories.push(ValueHistory { value_type, states: vec![first] });
                histories.len() - 1
            });
            histories[history].states.push(state(
                own.version,
                Some(own.change),
                change.new.as_ref(),
            ));
            latest.insert(own, history);
        }
        ended.into_iter().for_each(|history| {
            histories[history].states.push(state(own.version, Some(own.change), None))
        });
    }
    histories.sort_by_cached_key(|history| {
        let own = history.last_change();
        lineage.carry(own.among(steps).spans.new.start, own.version, steps.len())
    });
    histories
}
