//! What a comparison finds: changes for people, and a script for writers.

use std::sync::Arc;

use onediff_model::{
    Category, Change, Document, Finding, Group, LedgerLine, LeftOut, Pair, Side, Verdict,
    Verification, Warning,
};

use crate::excerpt::Excerpt;
use crate::makers::Makers;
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
    pub(crate) left_out: Vec<LeftOut>,
    /// A stored list keeps none of the following.
    pub(crate) whole: Option<Arc<Whole>>,
    pub(crate) makers: Option<Arc<Makers>>,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) decided: Option<[usize; 2]>,
}

/// A comparison before it was narrowed. A Word redline is written and proved from this one.
pub(crate) struct Whole {
    pub comparison: Comparison,
    /// By cause.
    pub is_left_out: Vec<bool>,
    /// The id that each of its changes has after narrowing.
    pub ids: Vec<Option<usize>>,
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

    /// How many differences the caller chose to leave out, by the reason.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The version that is the whole agreement, if the other was taken for an excerpt of it.
    #[doc(hidden)]
    pub fn excerpted(&self) -> Option<Side> {
        self.excerpt.as_ref().map(|excerpt| excerpt.side)
    }

    /// How many changes were accepted and rejected, if these are the ones that were left undecided.
    #[doc(hidden)]
    pub fn decided(&self) -> Option<[usize; 2]> {
        self.decided
    }

    /// Takes its changes for those that a round left undecided. `findings` are those of the result.
    #[doc(hidden)]
    pub fn follow_round(&mut self, decided: [usize; 2], findings: &[Finding], round: &Comparison) {
        self.decided = Some(decided);
        self.findings = findings.to_vec();
        self.findings.iter_mut().for_each(|finding| finding.changes.clear());
        self.left_out = round.left_out.clone();
        self.warnings = round.warnings.clone();
        self.verification.complete &= round.verification.complete;
    }

    /// What could not be read, compared or carried.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Gives each change the page on which an output has it, counted from 1.
    #[doc(hidden)]
    pub fn set_pages(&mut self, page_of: impl Fn(usize) -> Option<u32>) {
        for change in &mut self.changes {
            let page = page_of(change.id);
            change.old.iter_mut().chain(&mut change.new).for_each(|quote| quote.page = page);
        }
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
