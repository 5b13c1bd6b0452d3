//! The change list without the documents, for a service to pass on.

use onediff_model::{
    Change, Finding, FindingPlace, Group, LedgerLine, LeftOut, Side, Verification, Warning,
};
use serde::Serialize;

use super::list::{BRIEF_SCHEMA, json_line};
use crate::comparison::Comparison;

#[derive(Serialize)]
struct Brief<'a> {
    schema: &'static str,
    verification: Verification,
    changes: &'a [Change],
    groups: &'a [Group],
    findings: Vec<PlacedFinding<'a>>,
    ledger: &'a [LedgerLine],
    warnings: Vec<PlacedWarning<'a>>,
    #[serde(skip_serializing_if = "<[LeftOut]>::is_empty")]
    left_out: &'a [LeftOut],
}

#[derive(Serialize)]
struct PlacedFinding<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    places: &'a [FindingPlace],
}

#[derive(Serialize)]
struct PlacedWarning<'a> {
    #[serde(flatten)]
    warning: &'a Warning,
    side: Option<Side>,
    pages: &'a [u32],
    hint: Option<&'static str>,
}

impl Comparison {
    /// The changes, groups, findings, ledger and warnings as JSON, without the two documents.
    ///
    /// It is far smaller than [`to_json`](Self::to_json), and holds no unchanged text. It cannot be
    /// read back or verified again.
    pub fn to_json_without_documents(&self) -> Vec<u8> {
        let findings =
            self.findings.iter().map(|finding| PlacedFinding { finding, places: &finding.places });
        let warnings = self.warnings.iter().map(|warning| PlacedWarning {
            warning,
            side: warning.side,
            pages: &warning.pages,
            hint: warning.hint(),
        });
        json_line(&Brief {
            schema: BRIEF_SCHEMA,
            verification: self.verification,
            changes: &self.changes,
            groups: &self.groups,
            findings: findings.collect(),
            ledger: &self.ledger,
            warnings: warnings.collect(),
            left_out: &self.left_out,
        })
    }
}
