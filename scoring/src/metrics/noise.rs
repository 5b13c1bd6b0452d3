//! Counts what recognition added to the changes of a scan, and what it hid.

use onediff_model::{Side, ValueType};

use super::{Judge, overlap};
use crate::prediction::Shown;

impl Judge<'_> {
    pub(super) fn noise(&mut self) {
        let (units, changes) = (&self.gold.labels.units, &self.prediction.changes);
        // A renumbering has no text, so it is known by its labels.
        let renumbered: Vec<usize> = units
            .iter()
            .filter(|unit| unit.kind == "renumber")
            .filter_map(|unit| self.mapped(unit).old)
            .collect();
        // The labels that a split adds and a merge takes away are real, though no unit has them.
        let is_parts_label = |change: &Shown, side: Side| {
            let parts =
                self.gold.labels.links.iter().flat_map(|link| link.nodes[side].iter().skip(1));
            let mut labels =
                parts.map(|&node| self.gold.nodes[side][node].label.trim_end_matches('.'));
            change.value_type == Some(ValueType::Numbering)
                && change.values[side.other()].is_none()
                && labels.any(|label| change.values[side].as_deref() == Some(label))
        };
        let is_real =
            |at: &usize| Side::BOTH.into_iter().any(|side| is_parts_label(&changes[*at], side));
        let renumbered = [renumbered, (0..changes.len()).filter(is_real).collect()].concat();
        let mut noise = 0;
        for (at, change) in changes.iter().enumerate() {
            let touches = |side: Side| {
                units.iter().any(|unit| overlap(&unit.spans[side], &change.spans[side]) > 0)
            };
            let is_noise = !renumbered.contains(&at) && !Side::BOTH.into_iter().any(touches);
            noise += usize::from(is_noise);
            self.rate(
                "ocr.flag",
                "",
                (is_noise && change.is_uncertain).into(),
                change.is_uncertain.into(),
                is_noise.into(),
            );
            self.count("ocr.flag.share", change.is_uncertain.into(), 1);
            if is_noise {
                let kind = if change.is_uncertain { "noise" } else { "unflagged noise" };
                let texts = &change.texts;
                self.tally.faults.push(format!("{kind}: {:?} → {:?}", texts.old, texts.new));
            }
        }
        self.count("noise.changes.share", noise, changes.len());
        let characters = self.gold.nodes.new.iter().map(|node| node.text.chars().count()).sum();
        self.count("noise.changes.per10kchars", 10_000 * noise, characters);

        let is_value = |kind: &str| {
            matches!(kind, "amount" | "date" | "duration" | "percentage" | "reference")
        };
        for unit in units
            .iter()
            .filter(|unit| unit.typed.as_ref().is_some_and(|typed| is_value(&typed.kind)))
        {
            let found = self.mapped(unit);
            let is_missed = found.old.or(found.new).is_none();
            self.count("missed.value", is_missed.into(), 1);
            self.tally
                .missed
                .extend(is_missed.then(|| format!("value: {}", self.quote(&unit.spans))));
        }
    }
}
