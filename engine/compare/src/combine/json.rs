//! A combination as JSON, `onediff.combination/1`.

use serde::Serialize;

use crate::*;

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
            let (change, (reviewers, changes)) = (self.change(edit), edit.made_by.iter().copied().unzip());
            StoredEdit {
                id: edit.id,
                kind: change.kind,
                value_type: change.value_type,
                substantive: change.substantive,
                old: change.old.as_ref(),
                new: change.new.as_ref(),
                detail: change.detail.as_deref(),
                story: change.story,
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
                .map(|own| StoredConflict { id: own.id, original: &own.original, variants: &own.variants })
                .collect(),
            edits: edits.collect(),
            warnings: &self.warnings,
        };
        let mut json = serde_json::to_vec(&stored).expect("plain data with string keys is valid JSON");
        // The comparisons go in before the closing brace, each as it would be stored alone.
        json.pop();
        let comparisons: Vec<_> = self.comparisons.iter().map(|comparison| comparison.to_json()).collect();
        json.extend([&b",\"comparisons\":["[..], &comparisons.join(&b','), b"]}\n"].concat());
        json
    }
}
