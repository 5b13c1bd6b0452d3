//! What a comparison finds: changes for people, and a script for writers.

use std::sync::Arc;

use onediff_model::{
    Category, Change, Document, Finding, Group, LedgerLine, Pair, Side, Verdict, Verification,
    Warning,
};

use crate::script::Script;

/// The verified differences between two documents.
#[derive(Clone)]
pub struct Comparison {
    pub(crate) documents: Pair<Arc<Document>>,
    pub(crate) script: Script,
    pub(crate) changes: Vec<Change>,
    pub(crate) groups: Vec<Group>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) ledger: Vec<LedgerLine>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) verification: Verification,
}

/// Leaves out the text, which would end up in logs.
impl std::fmt::Debug for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Comparison")
            .field("documents", &self.documents)
            .field("changes", &self.changes.len())
            .field("findings", &self.findings.len())
            .field("warnings", &self.warnings.len())
            .field("verification", &self.verification)
            .finish_non_exhaustive()
    }
}

impl Comparison {
    /// One of the two documents, without the comments, hidden text and properties that the settings
    /// withhold.
    pub fn document(&self, side: Side) -> &Document {
        &self.documents[side]
    }

    /// Every difference in place, reported or not.
    #[doc(hidden)]
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The reported changes in reading order, the body first. A change's id is its position here.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The changes that are one act: a cascade of renumbering, or a rename.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// What the changes broke.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many differences of each category were not reported.
    pub fn ledger(&self) -> &[LedgerLine] {
        &self.ledger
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

    /// Records how many misreadings of a scan were corrected beforehand, and which changes may be
    /// others.
    #[doc(hidden)]
    pub fn note_recognition(&mut self, corrected: usize, is_uncertain: impl Fn(&Change) -> bool) {
        match self.ledger.last_mut() {
            Some(line) if line.category == Category::Recognition => line.count += corrected,
            _ if corrected > 0 => {
                self.ledger.push(LedgerLine::new(Category::Recognition, corrected))
            }
            _ => {}
        }
        for change in &mut self.changes {
            change.uncertain |= is_uncertain(change);
        }
    }

    /// Whether the versions differ, are the same, or could not be compared in full.
    pub fn verdict(&self) -> Verdict {
        if !self.changes.is_empty() {
            Verdict::Different
        } else if self.verification.complete {
            Verdict::Same
        } else {
            Verdict::Incomplete
        }
    }

    /// The outcome of replaying the changes in both directions.
    pub fn verification(&self) -> Verification {
        self.verification
    }
}
