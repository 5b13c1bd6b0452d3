//! A series of versions, with all that is found of it.

use onediff_model::{Change, Document, Pair, Side, Span, Verification, Warning};

use super::history::document;
use super::history::{Reversal, ReversalKind, StepChange, Timeline, ValueHistory};
use super::lineage::{Lineage, clipped, overlapping};
use super::{credits, reversals, timelines, values};
use crate::comparison::Comparison;

/// A series of versions of one document. A version is a position in the series, from 0.
///
/// # Panics
///
/// Its methods panic as a slice does on a version, a net change or a step's change that is not its
/// own.
#[derive(Clone)]
pub struct Chain {
    pub(super) names: Vec<String>,
    pub(super) steps: Vec<Comparison>,
    pub(super) net: Comparison,
    lineage: Lineage,
    makers: Vec<Vec<StepChange>>,
    stretches: Pair<Vec<(Span, usize)>>,
    pub(super) reversals: Vec<Reversal>,
    pub(super) values: Vec<ValueHistory>,
    pub(super) timelines: Vec<Timeline>,
    pub(super) warnings: Vec<Warning>,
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

/// Links the comparisons of each version with the next, and `net`, which is that of the first with
/// the last.
///
/// None unless each step starts where the one before it ended, and there is a name for each
/// version.
pub fn chain(names: Vec<String>, steps: Vec<Comparison>, net: Comparison) -> Option<Chain> {
    let starts = steps.iter().map(|step| step.document(Side::Old)).chain([net.document(Side::New)]);
    let ends = [net.document(Side::Old)]
        .into_iter()
        .chain(steps.iter().map(|step| step.document(Side::New)));
    if steps.is_empty()
        || names.len() != steps.len() + 1
        || starts.zip(ends).any(|(a, b)| a.text() != b.text())
    {
        return None;
    }
    let lineage = Lineage::new(net.document(Side::Old), &steps);
    let reversals = reversals::find(&lineage, &steps);
    let values = values::histories(&lineage, &steps);
    let repeats = credits::repeats(&reversals);
    let makers = credits::makers(&lineage, &steps, &net, &repeats);
    let stretches = credits::stretches(&lineage, &net, &repeats, |change| {
        change.and_then(|id| makers[id].last()).map_or(steps.len(), |maker| maker.version)
    });
    let timelines = timelines::timelines(&lineage, &steps, &reversals);
    let warnings = warnings(&names, &steps, &net);
    Some(Chain {
        names,
        steps,
        net,
        lineage,
        makers,
        stretches,
        reversals,
        values,
        timelines,
        warnings,
    })
}

/// Each reader's warnings once, and then those of the comparisons.
fn warnings(names: &[String], steps: &[Comparison], net: &Comparison) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (version, name) in names.iter().enumerate() {
        warnings
            .extend(document(steps, version).warnings().iter().map(|warning| warning.about(name)));
    }
    let whole = (steps.len() > 1).then_some((net, 0, steps.len()));
    for (comparison, from, to) in
        steps.iter().zip(0..).map(|(step, from)| (step, from, from + 1)).chain(whole)
    {
        let read: usize =
            Side::BOTH.iter().map(|&side| comparison.document(side).warnings().len()).sum();
        let name = format!("{} → {}", names[from], names[to]);
        warnings
            .extend(comparison.warnings().iter().skip(read).map(|warning| warning.about(&name)));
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

    /// The parts of `span` that the net comparison removes from the first version, or adds to the
    /// last, each with the version that did so.
    #[doc(hidden)]
    pub fn edited_by(&self, side: Side, span: Span) -> impl Iterator<Item = (Span, usize)> + '_ {
        let stretches = overlapping(&self.stretches[side], &span, |(span, _)| span).iter();
        stretches.map(move |(own, version)| (clipped(own, &span), *version))
    }

    /// Where an offset in one version is in another. In text that the other lacks, it is where that
    /// text stood.
    #[doc(hidden)]
    pub fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        self.lineage.carry(offset, from, to)
    }

    /// What was put in and later taken out, or taken out and later put back, in the order in which
    /// it was undone.
    pub fn reversals(&self) -> &[Reversal] {
        &self.reversals
    }

    /// Such as `put in by v2, taken out by v4`.
    pub fn course(&self, reversal: &Reversal) -> String {
        let [done, undone] =
            [reversal.done, reversal.undone].map(|change| &self.names[change.version]);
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
        self.steps.iter().map(Comparison::verification).fold(self.net.verification(), |a, b| {
            let mut both = Verification::new(a.passed && b.passed, a.fallback.max(b.fallback));
            both.complete = a.complete && b.complete;
            both
        })
    }
}
