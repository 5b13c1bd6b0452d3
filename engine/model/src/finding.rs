//! What changes amount to together: the acts that they are part of, and what they broke.

use serde::{Deserialize, Serialize};

use crate::document::Span;
use crate::named::named;

/// Changes that are one act.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Group {
    /// What act.
    pub kind: GroupKind,
    /// One line that says it.
    pub title: String,
    /// The ids of its changes.
    pub changes: Vec<usize>,
}

impl Group {
    /// Makes a group.
    #[doc(hidden)]
    pub fn new(kind: GroupKind, title: String, changes: Vec<usize>) -> Self {
        Group { kind, title, changes }
    }
}

named! {
    /// What a [`Group`] is.
    GroupKind {
        /// Renumbered labels, and the references that follow them.
        Cascade = "cascade",
        /// A term, a name or some other words that were replaced throughout.
        Rename = "rename",
    }
}

/// Something that the changes broke.
///
/// Two findings are equal if their kinds, messages and changes are.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// Where it is, and what to check.
    pub message: String,
    /// The ids of the changes that caused it.
    pub changes: Vec<usize>,
    /// The words to fix in the new document, all of them. A stored list does not keep these.
    #[serde(skip)]
    pub places: Vec<FindingPlace>,
}

impl PartialEq for Finding {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.message == other.message && self.changes == other.changes
    }
}

impl Finding {
    /// Makes a finding.
    #[doc(hidden)]
    pub fn new(
        kind: FindingKind,
        message: String,
        changes: Vec<usize>,
        places: Vec<FindingPlace>,
    ) -> Self {
        Finding { kind, message, changes, places }
    }
}

/// Words of the new document that a [`Finding`] points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FindingPlace {
    /// Where they are in its text, in bytes. For words that were deleted, the empty span at their
    /// place.
    #[serde(rename = "bytes")]
    pub span: Span,
    /// The number of their clause.
    pub clause: Option<String>,
    /// Their page, counted from 1.
    pub page: Option<u32>,
}

impl FindingPlace {
    /// Makes a place.
    #[doc(hidden)]
    pub fn new(span: Span, clause: Option<String>, page: Option<u32>) -> Self {
        FindingPlace { span, clause, page }
    }
}

named! {
    /// What a [`Finding`] warns of.
    FindingKind {
        /// A clause has another number, and a reference to it was not updated.
        StaleReference = "stale-reference",
        /// A clause that is still cited was deleted.
        BrokenReference = "broken-reference",
        /// A term was renamed, and its old name is still in use.
        IncompleteRename = "incomplete-rename",
        /// A definition was deleted, and its term is still in use.
        UndefinedTerm = "undefined-term",
        /// A number in words now disagrees with its figure.
        WordsFiguresMismatch = "words-figures-mismatch",
        /// The new file carries tracked changes, and this change is not among them; or it alters a
        /// revision that the old file had pending, without a trace.
        UntrackedChange = "untracked-change",
        /// The new file still holds words under a black box or a black highlight.
        FailedRedaction = "failed-redaction",
        /// New text cites a clause of this document that does not exist.
        MissingTarget = "missing-target",
        /// New text uses a capitalised term that the document does not define.
        NeverDefined = "never-defined",
        /// A new date is in no calendar.
        ImpossibleDate = "impossible-date",
        /// A total that was the sum of its row or column no longer is.
        TotalMismatch = "total-mismatch",
    }
}
