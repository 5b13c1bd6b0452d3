//! Follows a document through a series of drafts: what changed in the end, who brought it, and what came and went.

mod credits;
mod json;
mod lineage;
mod reversals;
mod timelines;
mod values;

use serde::Serialize;

use crate::*;
use lineage::{Lineage, clipped, overlapping};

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
    fn among(self, steps: &[Comparison]) -> &Change {
        &steps[self.version - 1].changes()[self.change]
    }
}

fn step_changes(steps: &[Comparison]) -> impl Iterator<Item = (StepChange, &Change)> {
    steps.iter().zip(1..).flat_map(|(step, version)| {
        step.changes().iter().map(move |change| (StepChange { version, change: change.id }, change))
    })
}

fn document(steps: &[Comparison], version: usize) -> &Document {
    version.checked_sub(1).map_or(steps[0].document(Side::Old), |step| steps[step].document(Side::New))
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
        let states =
            self.states.iter().map(|own| own.value.as_deref().or(own.text.as_deref()).unwrap_or("removed"));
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

/// All that happened to one clause, or to one paragraph outside any clause. Renumbering is left out.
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

/// A series of versions of one document. A version is a position in the series, from 0.
///
/// # Panics
///
/// Its methods panic as a slice does on a version, a net change or a step's change that is not its own.
#[derive(Clone)]
pub struct Chain {
    names: Vec<String>,
    steps: Vec<Comparison>,
    net: Comparison,
    lineage: Lineage,
    makers: Vec<Vec<StepChange>>,
    stretches: Pair<Vec<(Span, usize)>>,
    reversals: Vec<Reversal>,
    values: Vec<ValueHistory>,
    timelines: Vec<Timeline>,
    warnings: Vec<Warning>,
}

/// Leaves out the text, which would end up in logs.
impl std::fmt::Debug for Chain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Chain")
            .field("versions", &self.names)
            .field("net", &self.net)
            .field("reversals", &self.reversals.len())
            .finish_non_exhaustive()
    }
}

/// Links the comparisons of each version with the next, and `net`, which is that of the first with the last.
///
/// None unless each step starts where the one before it ended, and there is a name for each version.
pub fn chain(names: Vec<String>, steps: Vec<Comparison>, net: Comparison) -> Option<Chain> {
    let starts = steps.iter().map(|step| step.document(Side::Old)).chain([net.document(Side::New)]);
    let ends = [net.document(Side::Old)].into_iter().chain(steps.iter().map(|step| step.document(Side::New)));
    if steps.is_empty()
        || names.len() != steps.len() + 1
        || starts.zip(ends).any(|(a, b)| a.text() != b.text())
    {
        return None;
    }
    let lineage = Lineage::new(net.document(Side::Old), &steps);
    let (reversals, values) = (reversals::find(&lineage, &steps), values::histories(&lineage, &steps));
    let repeats = credits::repeats(&reversals);
    let makers = credits::makers(&lineage, &steps, &net, &repeats);
    let stretches = credits::stretches(&lineage, &net, &repeats, |change| {
        change.and_then(|id| makers[id].last()).map_or(steps.len(), |maker| maker.version)
    });
    let timelines = timelines::timelines(&lineage, &steps, &reversals);
    let warnings = warnings(&names, &steps, &net);
    Some(Chain { names, steps, net, lineage, makers, stretches, reversals, values, timelines, warnings })
}

/// Each reader's warnings once, and then those of the comparisons.
fn warnings(names: &[String], steps: &[Comparison], net: &Comparison) -> Vec<Warning> {
    let named =
        |name: &str, warning: &Warning| Warning::new(&warning.code, format!("{name}: {}", warning.message));
    let mut warnings = Vec::new();
    for (version, name) in names.iter().enumerate() {
        warnings.extend(document(steps, version).warnings().iter().map(|warning| named(name, warning)));
    }
    let whole = (steps.len() > 1).then_some((net, 0, steps.len()));
    for (comparison, from, to) in
        steps.iter().zip(0..).map(|(step, from)| (step, from, from + 1)).chain(whole)
    {
        let read: usize = Side::BOTH.iter().map(|&side| comparison.document(side).warnings().len()).sum();
        let name = format!("{} → {}", names[from], names[to]);
        warnings.extend(comparison.warnings().iter().skip(read).map(|warning| named(&name, warning)));
    }
    warnings
}

impl Chain {
    /// The name of each version.
    pub fn versions(&self) -> &[String] {
        &self.names
    }

    /// One version, as it was read.
    pub fn document(&self, version: usize) -> &Document {
        document(&self.steps, version)
    }

    /// Each version against the next. The step to version `n` is at `n - 1`.
    pub fn steps(&self) -> &[Comparison] {
        &self.steps
    }

    /// What a step's change does.
    pub fn change(&self, change: StepChange) -> &Change {
        change.among(&self.steps)
    }

    /// The first version against the last.
    pub fn net(&self) -> &Comparison {
        &self.net
    }

    /// The changes of the steps that add up to a net change, in order.
    pub fn made_by(&self, net_change: &Change) -> &[StepChange] {
        &self.makers[net_change.id]
    }

    /// The version that gave a net change its final form.
    pub fn version_of(&self, net_change: &Change) -> usize {
        self.made_by(net_change).last().map_or(self.steps.len(), |maker| maker.version)
    }

    /// The parts of `span` that the net comparison removes from the first version, or adds to the last, each with
    /// the version that did so.
    #[doc(hidden)]
    pub fn edited_by(&self, side: Side, span: Span) -> impl Iterator<Item = (Span, usize)> + '_ {
        let stretches = overlapping(&self.stretches[side], &span, |(span, _)| span).iter();
        stretches.map(move |(own, version)| (clipped(own, &span), *version))
    }

    /// Where an offset in one version is in another. In text that the other lacks, it is where that text stood.
    #[doc(hidden)]
    pub fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        self.lineage.carry(offset, from, to)
    }

    /// What was put in and later taken out, or taken out and later put back, in the order in which it was undone.
    pub fn reversals(&self) -> &[Reversal] {
        &self.reversals
    }

    /// Such as `put in by v2, taken out by v4`.
    pub fn course(&self, reversal: &Reversal) -> String {
        let [done, undone] = [reversal.done, reversal.undone].map(|change| &self.names[change.version]);
        match reversal.kind {
            ReversalKind::Withdrawn => format!("put in by {done}, taken out by {undone}"),
            ReversalKind::Restored if reversal.is_altered => {
                format!("taken out by {done}, put back with changes by {undone}")
            }
            ReversalKind::Restored => format!("taken out by {done}, put back by {undone}"),
        }
    }

    /// Each key value that a step changed, in the order of the last version.
    pub fn values(&self) -> &[ValueHistory] {
        &self.values
    }

    /// Each clause that a step changed, in the order of the last version.
    pub fn timelines(&self) -> &[Timeline] {
        &self.timelines
    }

    /// What could not be read, compared or carried.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Adds a writer's warnings.
    #[doc(hidden)]
    pub fn warn(&mut self, warnings: &[Warning]) {
        Warning::add_new(&mut self.warnings, warnings);
    }

    /// Whether every step and the net comparison verified, and the coarsest fallback among them.
    pub fn verification(&self) -> Verification {
        self.steps.iter().map(Comparison::verification).fold(self.net.verification(), |a, b| Verification {
            passed: a.passed && b.passed,
            fallback: a.fallback.max(b.fallback),
        })
    }
}
