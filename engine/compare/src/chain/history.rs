//! What a chain tells of its steps: reversals, the histories of values, and timelines.

use onediff_model::{Change, Document, NodeKind, Side, ValueType};
use serde::Serialize;

use crate::comparison::Comparison;

/// One change of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct StepChange {
    /// The version that made it, from 1.
    pub version: usize,
    /// Its id in the step to that version.
    pub change: usize,
}

impl StepChange {
    pub(super) fn among(self, steps: &[Comparison]) -> &Change {
        &steps[self.version - 1].changes()[self.change]
    }
}

pub(super) fn step_changes(steps: &[Comparison]) -> impl Iterator<Item = (StepChange, &Change)> {
    steps.iter().zip(1..).flat_map(|(step, version)| {
        step.changes().iter().map(move |change| (StepChange { version, change: change.id }, change))
    })
}

pub(super) fn document(steps: &[Comparison], version: usize) -> &Document {
    version
        .checked_sub(1)
        .map_or(steps[0].document(Side::Old), |step| steps[step].document(Side::New))
}

/// Something that one step did and a later step undid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reversal {
    /// Which way round.
    pub kind: ReversalKind,
    /// The words; for a restoration, as they came back.
    pub text: String,
    /// Whether they came back only in part, or reworded.
    #[serde(rename = "altered")]
    pub is_altered: bool,
    /// The earlier change.
    pub done: StepChange,
    /// The later one.
    pub undone: StepChange,
}

/// What happened to the words of a [`Reversal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReversalKind {
    /// They were put in, and later taken out.
    Withdrawn,
    /// They were taken out, and later put back.
    Restored,
}

/// What one amount, date, period, rate, number or party was in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueHistory {
    /// What it is.
    #[serde(rename = "type")]
    pub value_type: ValueType,
    /// Two or more, in order.
    pub states: Vec<ValueState>,
}

impl ValueHistory {
    /// The change that gave it its last state.
    pub fn last_change(&self) -> StepChange {
        let last = &self.states[self.states.len() - 1];
        StepChange { version: last.version, change: last.change.unwrap_or_default() }
    }
}

/// Such as `30 d → 60 d → 45 d`.
impl std::fmt::Display for ValueHistory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let states = self
            .states
            .iter()
            .map(|own| own.value.as_deref().or(own.text.as_deref()).unwrap_or("removed"));
        f.write_str(&states.collect::<Vec<_>>().join(" → "))
    }
}

/// One entry of a [`ValueHistory`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueState {
    /// The first version that has it.
    pub version: usize,
    /// The change that brought it, in the step to that version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<usize>,
    /// As it was written; none once it was deleted, or reworded with the text around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// In canonical form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// All that happened to one clause, or to one paragraph outside any clause. Renumbering is left
/// out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Timeline {
    /// Its number in the last version that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
    /// Its heading there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// Its first words.
    pub opening: String,
    /// The kind of story that it is in.
    pub story: NodeKind,
    /// The last version that has it.
    pub version: usize,
    /// In order.
    pub changes: Vec<StepChange>,
}
