//! A chain as JSON, `onediff.chain/1`.

use onediff_model::{Verification, Warning};
use serde::Serialize;

use super::history::{Reversal, StepChange, Timeline, ValueHistory};
use super::series::Chain;
use crate::stored::several::{Gist, extended, lists};

#[derive(Serialize)]
struct Stored<'a> {
    schema: &'static str,
    verification: Verification,
    versions: &'a [String],
    changes: Vec<StoredChange<'a>>,
    reversals: &'a [Reversal],
    values: &'a [ValueHistory],
    timelines: &'a [Timeline],
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct StoredChange<'a> {
    id: usize,
    #[serde(flatten)]
    gist: Gist<'a>,
    version: usize,
    made_by: &'a [StepChange],
}

impl Chain {
    /// The net changes, reversals, values and timelines as JSON, with the whole change list of each
    /// comparison.
    pub fn to_json(&self) -> Vec<u8> {
        let changes = self.net.changes().iter().map(|change| StoredChange {
            id: change.id,
            gist: Gist::of(change),
            version: self.version_of(change),
            made_by: self.made_by(change),
        });
        let stored = Stored {
            schema: "onediff.chain/1",
            verification: self.verification(),
            versions: &self.names,
            changes: changes.collect(),
            reversals: &self.reversals,
            values: &self.values,
            timelines: &self.timelines,
            warnings: &self.warnings,
        };
        extended(&stored, &[("net", self.net.to_json()), ("steps", lists(self.steps.iter()))])
    }
}
