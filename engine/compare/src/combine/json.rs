//! A combination as JSON, `onediff.combination/1`.

use onediff_model::{Verification, Warning};
use serde::Serialize;

use super::combination::Combination;
use super::edits::Variant;
use crate::stored::several::{Gist, extended, lists};

#[derive(Serialize)]
struct Stored<'a> {
    schema: &'static str,
    verification: Verification,
    reviewers: &'a [String],
    conflicts: Vec<StoredConflict<'a>>,
    edits: Vec<StoredEdit<'a>>,
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct StoredConflict<'a> {
    id: usize,
    original: &'a str,
    variants: &'a [Variant],
}

#[derive(Serialize)]
struct StoredEdit<'a> {
    id: usize,
    #[serde(flatten)]
    gist: Gist<'a>,
    reviewers: Vec<usize>,
    /// Its id in each of those reviewers' comparisons.
    changes: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflict: Option<usize>,
}

impl Combination {
    /// The conflicts and edits as JSON, with each reviewer's whole change list.
    pub fn to_json(&self) -> Vec<u8> {
        let edits = self.edits.iter().map(|edit| {
            let (change, (reviewers, changes)) =
                (self.change(edit), edit.made_by.iter().copied().unzip());
            StoredEdit {
                id: edit.id,
                gist: Gist::of(change),
                reviewers,
                changes,
                conflict: edit.conflict,
            }
        });
        let conflicts = self.conflicts.iter();
        let stored = Stored {
            schema: "onediff.combination/1",
            verification: self.verification,
            reviewers: &self.names,
            conflicts: conflicts
                .map(|own| StoredConflict {
                    id: own.id,
                    original: &own.original,
                    variants: &own.variants,
                })
                .collect(),
            edits: edits.collect(),
            warnings: &self.warnings,
        };
        extended(&stored, &[("comparisons", lists(self.comparisons.iter().map(|own| &**own)))])
    }
}
