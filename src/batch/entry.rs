//! What a batch says of each pair.

use std::path::PathBuf;

use onediff_model::{Pair, Side, Warning};
use onediff_report::IndexLine;
use serde::{Deserialize, Serialize};

use crate::Error;

/// One line of a batch's index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchEntry {
    /// The file's path within its folder.
    pub name: String,
    /// The two files, or the one that has no partner.
    pub files: Pair<Option<PathBuf>>,
    /// How it went.
    pub status: BatchStatus,
}

/// How one entry of a batch went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BatchStatus {
    /// The pair has its redlines.
    #[non_exhaustive]
    Compared {
        /// What the comparison found.
        tally: Tally,
        /// The redlines' paths within the output folder.
        outputs: Vec<String>,
        /// Whether an earlier run had finished it.
        was_skipped: bool,
    },
    /// Only this side has the file.
    Unpaired(Side),
    /// The pair has no redlines.
    Failed(Error),
}

/// The size of one comparison of a batch.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many changes there are.
    pub changes: usize,
    /// How many of them are substantive.
    pub substantive: usize,
    /// How many findings there are.
    pub findings: usize,
    /// Whether something could not be read, so that changes may be missing.
    #[serde(default)]
    pub is_incomplete: bool,
    /// Whether the file differs from its template in filled blanks, and in nothing substantive.
    #[serde(default)]
    pub conforms: bool,
    /// What could not be read, compared or carried.
    pub warnings: Vec<Warning>,
}

/// Leaves out the warnings' messages, which may quote the text.
impl std::fmt::Debug for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tally")
            .field("changes", &self.changes)
            .field("substantive", &self.substantive)
            .field("findings", &self.findings)
            .field("is_incomplete", &self.is_incomplete)
            .field("conforms", &self.conforms)
            .field(
                "warnings",
                &self.warnings.iter().map(|warning| &warning.code).collect::<Vec<_>>(),
            )
            .finish()
    }
}

impl BatchStatus {
    /// The index's word for it: `changed`, `conforms`, `same`, `incomplete`, `only old`,
    /// `only new` or `failed`.
    pub fn name(&self) -> &'static str {
        match self {
            BatchStatus::Compared {
                tally: Tally { changes: 0, is_incomplete: true, .. }, ..
            } => "incomplete",
            BatchStatus::Compared { tally: Tally { changes: 0, .. }, .. } => "same",
            BatchStatus::Compared { tally: Tally { conforms: true, .. }, .. } => "conforms",
            BatchStatus::Compared { .. } => "changed",
            BatchStatus::Unpaired(Side::Old) => "only old",
            BatchStatus::Unpaired(Side::New) => "only new",
            BatchStatus::Failed(_) => "failed",
        }
    }
}

impl BatchEntry {
    /// Such as `12 changed, 3 same, 1 failed.`
    #[doc(hidden)]
    pub fn totals(entries: &[BatchEntry]) -> String {
        let total = |name: &str| {
            let count = entries.iter().filter(|entry| entry.status.name() == name).count();
            (count > 0).then(|| format!("{count} {name}"))
        };
        let totals =
            ["changed", "conforms", "same", "incomplete", "only old", "only new", "failed"]
                .into_iter()
                .filter_map(total);
        totals.collect::<Vec<_>>().join(", ") + "."
    }

    pub(super) fn line(&self) -> IndexLine {
        let shown = |side: Side| self.files[side].as_ref().map(|path| path.display().to_string());
        let (name, files) =
            (self.name.clone(), Side::BOTH.map(|side| shown(side).unwrap_or_default()));
        let line = IndexLine { name, files, status: self.status.name(), ..IndexLine::default() };
        match &self.status {
            BatchStatus::Compared { tally, outputs, .. } => IndexLine {
                counts: Some([tally.changes, tally.substantive, tally.findings]),
                outputs: outputs.clone(),
                notes: tally.warnings.iter().map(|warning| warning.message.clone()).collect(),
                ..line
            },
            BatchStatus::Unpaired(_) => line,
            BatchStatus::Failed(error) => IndexLine { notes: vec![error.to_string()], ..line },
        }
    }
}
