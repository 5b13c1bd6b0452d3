//! A chain as JSON, `onediff.chain/1`.

use serde::Serialize;

use super::*;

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
    kind: ChangeKind,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    value_type: Option<ValueType>,
    substantive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<&'a Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<&'a Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    story: NodeKind,
    version: usize,
    made_by: &'a [StepChange],
}

impl Chain {
    /// The net changes, reversals, values and timelines as JSON, with the whole change list of each comparison.
    pub fn to_json(&self) -> Vec<u8> {
        let changes = self.net.changes().iter().map(|change| StoredChange {
            id: change.id,
            kind: change.kind,
            value_type: change.value_type,
            substantive: change.substantive,
            old: change.old.as_ref(),
            new: change.new.as_ref(),
            detail: change.detail.as_deref(),
            story: change.story,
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
        let mut json = serde_json::to_vec(&stored).expect("plain data with string keys is valid JSON");
        // The comparisons go in before the closing brace, each as it would be stored alone.
        json.pop();
        let steps: Vec<_> = self.steps.iter().map(Comparison::to_json).collect();
        json.extend(
            [&b",\"net\":"[..], &self.net.to_json(), b",\"steps\":[", &steps.join(&b','), b"]}\n"].concat(),
        );
        json
    }
}
