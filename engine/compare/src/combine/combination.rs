//! The edits that several reviewers made to one original.

use std::sync::Arc;

use onediff_model::{Change, Document, Side, Verification, Warning, WarningKind};

use super::edits::{CombinedEdit, Conflict};
use crate::comparison::Comparison;
use crate::script::{Edit, Owner};

/// The edits that several reviewers made to one original.
///
/// # Panics
///
/// Its methods panic as a slice does on a reviewer or an edit that is not its own.
#[derive(Clone)]
pub struct Combination {
    pub(super) names: Vec<String>,
    pub(super) comparisons: Vec<Arc<Comparison>>,
    pub(super) edits: Vec<CombinedEdit>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) warnings: Vec<Warning>,
    pub(super) verification: Verification,
}

/// Leaves out the text, which would end up in logs.
impl std::fmt::Debug for Combination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Combination")
            .field("reviewers", &self.names)
            .field("edits", &self.edits.len())
            .field("conflicts", &self.conflicts.len())
            .field("verification", &self.verification)
            .finish_non_exhaustive()
    }
}

impl Combination {
    /// The document that every reviewer started from.
    pub fn original(&self) -> &Document {
        self.comparisons[0].document(Side::Old)
    }

    /// The reviewers' names; a reviewer is a position in this list.
    pub fn reviewers(&self) -> &[String] {
        &self.names
    }

    /// The names of some reviewers, as `Legal, Sales`.
    pub fn credit(&self, reviewers: impl IntoIterator<Item = usize>) -> String {
        reviewers
            .into_iter()
            .map(|reviewer| self.names[reviewer].as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// One reviewer's copy against the original.
    pub fn comparison(&self, reviewer: usize) -> &Comparison {
        &self.comparisons[reviewer]
    }

    /// Every edit once, in the order of the original.
    pub fn edits(&self) -> &[CombinedEdit] {
        &self.edits
    }

    /// What an edit does, as its first reviewer's comparison has it.
    pub fn change(&self, edit: &CombinedEdit) -> &Change {
        let (reviewer, change) = edit.made_by[0];
        &self.comparisons[reviewer].changes()[change]
    }

    /// The places where reviewers disagree, in the order of the original.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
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

    /// Whether, for every reviewer, the original with that reviewer's edits is that reviewer's
    /// copy.
    pub fn verification(&self) -> Verification {
        self.verification
    }

    /// Replays the reviewer's script, with the place and text of each change taken from the
    /// combined edit.
    pub(super) fn gives_copy(&self, reviewer: usize) -> bool {
        let comparison = &self.comparisons[reviewer];
        let mut credited = vec![None; comparison.changes().len()];
        for edit in &self.edits {
            for &(_, id) in edit.made_by.iter().filter(|(own, _)| *own == reviewer) {
                credited[id] = Some(self.change(edit));
            }
        }
        let original = self.original();
        let copy = comparison.document(Side::New);
        let holds = |edit: &Edit| {
            let Owner::Change(id) = edit.owner else { return true };
            credited[id].is_some_and(|change| {
                change.text(Side::Old) == original.quote(edit.spans.old.clone())
                    && change.text(Side::New) == copy.quote(edit.spans.new.clone())
            })
        };
        let script = comparison.script();
        let mut passages = script.all_passages();
        comparison.verification().passed
            && credited.iter().all(Option::is_some)
            && passages.all(|passage| passage.edits.iter().all(holds))
    }

    /// Each reviewer's typed numbers are right for that reviewer's clauses alone.
    pub(super) fn numbering_warning(&self) -> Option<Warning> {
        let is_typed = |edit: &&CombinedEdit| {
            let block =
                self.original().block_at(edit.span.start).map(|block| self.original().node(block));
            edit.follows
                && block.is_some_and(|block| {
                    !block.label_is_generated || edit.span.start >= block.text.start
                })
        };
        let mut renumbering: Vec<usize> =
            self.edits.iter().filter(is_typed).flat_map(CombinedEdit::reviewers).collect();
        renumbering.sort_unstable();
        renumbering.dedup();
        let is_unshared = |edit: &CombinedEdit| {
            (1..renumbering.len())
                .contains(&edit.reviewers().filter(|own| renumbering.contains(own)).count())
        };
        let message = crate::wording::renumbered_apart(&self.credit(renumbering.iter().copied()));
        self.edits
            .iter()
            .any(|edit| edit.is_whole && is_unshared(edit))
            .then(|| Warning::of(WarningKind::CombinedNumbering, message))
    }
}
