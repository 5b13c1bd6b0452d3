//! What the JSON of a chain and that of a combination share.

use onediff_model::{Change, ChangeKind, NodeKind, Quote, ValueType};
use serde::Serialize;

use crate::comparison::Comparison;

/// What a change does, without its place in any one comparison.
#[derive(Serialize)]
pub(crate) struct Gist<'a> {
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
}

impl<'a> Gist<'a> {
    pub fn of(change: &'a Change) -> Self {
        Gist {
            kind: change.kind,
            value_type: change.value_type,
            substantive: change.substantive,
            old: change.old.as_ref(),
            new: change.new.as_ref(),
            detail: change.detail.as_deref(),
            story: change.story,
        }
    }
}

/// An array of change lists, each as it would be stored alone.
pub(crate) fn lists<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Vec<u8> {
    [&b"["[..], &comparisons.map(Comparison::to_json).collect::<Vec<_>>().join(&b','), b"]"]
        .concat()
}

/// The object `head` with more members, whose values are JSON already.
pub(crate) fn extended(head: &impl Serialize, members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut json = serde_json::to_vec(head).expect("plain data with string keys is valid JSON");
    json.pop();
    for (name, value) in members {
        json.extend(format!(",\"{name}\":").as_bytes().iter().chain(value));
    }
    json.extend(b"}\n");
    json
}
