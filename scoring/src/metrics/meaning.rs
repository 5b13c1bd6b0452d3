//! Counts what the changes are said to be: their substance, signals, types, values and groups.

use onediff_goldsets::Unit;
use onediff_model::{GroupKind, Pair, Side, ValueType};

use super::Judge;
use crate::prediction::Shown;

/// The change that stands for a unit on each side.
type Mapped = Pair<Option<usize>>;

fn engine_type(kind: &str) -> Option<ValueType> {
    match kind {
        "number" => Some(ValueType::Numbering),
        _ => ValueType::ALL.iter().copied().find(|known| known.name() == kind),
    }
}

impl Judge<'_> {
    pub(super) fn meaning(&mut self, groups: &[(GroupKind, Vec<usize>)]) {
        let units = &self.gold.labels.units;
        let changes = &self.prediction.changes;
        let mapped: Vec<Mapped> = units.iter().map(|unit| self.mapped(unit)).collect();
        for (unit, ids) in units.iter().zip(&mapped) {
            if matches!(unit.kind.as_str(), "split" | "merge") {
                continue;
            }
            let shown: Vec<&Shown> =
                ids.old.iter().chain(&ids.new).map(|&id| &changes[id]).collect();
            // All three are counted, and the first that is wrong is listed.
            let checks = [
                ("substance", self.substance(unit, &shown)),
                ("signal", self.signal(unit, &shown)),
                ("type or value", self.type_and_value(unit, &shown, ids)),
            ];
            if let Some((fault, _)) = checks.into_iter().find(|(_, is_right)| !is_right) {
                let quote = self.quote(&unit.spans);
                let values = unit.typed.as_ref().map(|typed| &typed.values);
                self.tally.faults.push(format!("{fault} of {}: {quote} {values:?}", unit.kind));
            }
        }
        for kind in ["cascade", "rename"] {
            self.groups(kind, groups, &mapped);
        }
    }

    fn substance(&mut self, unit: &Unit, shown: &[&Shown]) -> bool {
        let is_gold = !matches!(unit.kind.as_str(), "renumber" | "cascade-reference" | "format");
        let is_predicted = shown.iter().any(|change| change.is_substantive);
        let is_both = is_gold && is_predicted;
        self.rate("substantive", "", is_both.into(), is_predicted.into(), is_gold.into());
        is_gold == is_predicted
    }

    /// A unit without a signal, or without a change, is no fault here.
    fn signal(&mut self, unit: &Unit, shown: &[&Shown]) -> bool {
        let Some(wanted) = unit.kind.strip_prefix("signal-") else { return true };
        if shown.is_empty() {
            return true;
        }
        let mut signals = shown.iter().flat_map(|change| &change.signals);
        let has_signal = signals.any(|signal| signal.name() == wanted);
        self.count("signal.acc", has_signal.into(), 1);
        has_signal
    }

    /// A unit without a type that the engine knows is no fault here.
    fn type_and_value(&mut self, unit: &Unit, shown: &[&Shown], ids: &Mapped) -> bool {
        let Some(typed) = &unit.typed else { return true };
        let Some(wanted) = engine_type(&typed.kind) else { return true };
        self.count("type.coverage", (!shown.is_empty()).into(), 1);
        if shown.is_empty() {
            return false;
        }
        let changes = &self.prediction.changes;
        let has_type = shown.iter().all(|change| change.value_type == Some(wanted));
        let has_value = Side::BOTH.iter().all(|&side| {
            ids[side]
                .is_some_and(|id| changes[id].values[side].as_ref() == Some(&typed.values[side]))
        });
        for kind in [typed.kind.as_str(), "all"] {
            self.count(&format!("type.acc.{kind}"), has_type.into(), 1);
            self.count(&format!("value.acc.{kind}"), has_value.into(), 1);
        }
        has_type && has_value
    }

    /// A pair has at most one gold group of a kind. A predicted group is right if its changes stand
    /// for exactly that group's units.
    fn groups(&mut self, kind: &str, groups: &[(GroupKind, Vec<usize>)], mapped: &[Mapped]) {
        let units = &self.gold.labels.units;
        let gold: Vec<usize> =
            (0..units.len()).filter(|&at| units[at].group.as_deref() == Some(kind)).collect();
        let mut predicted = 0;
        let mut right = 0;
        for (_, members) in groups.iter().filter(|group| group.0.name() == kind) {
            let covered = (0..units.len()).filter(|&at| {
                mapped[at].old.iter().chain(&mapped[at].new).any(|id| members.contains(id))
            });
            predicted += 1;
            right += usize::from(!gold.is_empty() && covered.eq(gold.iter().copied()));
        }
        let wanted = usize::from(!gold.is_empty());
        self.rate(kind, "", right, predicted, wanted);
        if 2 * right != predicted + wanted {
            self.tally.faults.push(format!("{kind}: {right} found of {predicted} groups"));
        }
    }
}
