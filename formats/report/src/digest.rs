//! Sorts the changes by how soon a reader needs them. Every report leads with the same things.

use std::collections::HashMap;

use onediff_compare::Comparison;
use onediff_model::{
    Change, ChangeKind, Finding, FindingKind, Formatting, Group, Side, Structure, ValueType,
    Verdict,
};

use crate::action::is_look;
use crate::quoting::opening;
use crate::{Audience, english};

/// Each change is in exactly one of the lists, or in one of the comparison's groups.
pub(crate) struct Digest<'a> {
    pub comparison: &'a Comparison,
    /// Changed amounts, dates, periods, rates, numbers and parties.
    pub values: Vec<&'a Change>,
    pub obligations: Vec<&'a Change>,
    /// The other substantive changes.
    pub wording: Vec<&'a Change>,
    /// The changes that are not substantive, but for those of `looks`.
    pub minor: Vec<&'a Change>,
    /// Changes of formatting, together where the same was done.
    pub looks: Vec<Vec<&'a Change>>,
    groups: Vec<Option<&'a Group>>,
}

impl<'a> Digest<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        let mut groups = vec![None; comparison.changes().len()];
        for group in comparison.groups() {
            group.changes.iter().for_each(|&id| groups[id] = Some(group));
        }
        let mut values = Vec::new();
        let mut obligations = Vec::new();
        let mut wording = Vec::new();
        let mut minor = Vec::new();
        let mut looks: Vec<Vec<&Change>> = Vec::new();
        let mut look_of = HashMap::new();
        for change in comparison.changes().iter().filter(|change| groups[change.id].is_none()) {
            let list = match change {
                _ if is_look(change) => {
                    let index = *look_of.entry(&change.detail).or_insert(looks.len());
                    looks.resize_with(looks.len().max(index + 1), Vec::new);
                    &mut looks[index]
                }
                _ if !change.substantive => &mut minor,
                _ if is_key_value(change) => &mut values,
                _ if change.obligation => &mut obligations,
                _ => &mut wording,
            };
            list.push(change);
        }
        Digest { comparison, values, obligations, wording, minor, looks, groups }
    }

    pub fn group_of(&self, change: &Change) -> Option<&'a Group> {
        self.groups[change.id]
    }

    /// A file that was edited with tracking off has as many findings as changes, so only the first
    /// are listed.
    pub fn findings(&self) -> (Vec<&'a Finding>, Option<String>) {
        const UNTRACKED: usize = 20;
        let findings = self.comparison.findings().iter();
        let (mut untracked, mut listed): (Vec<_>, Vec<_>) =
            findings.partition(|f| f.kind == FindingKind::UntrackedChange);
        let more = untracked.len().saturating_sub(UNTRACKED);
        untracked.truncate(UNTRACKED);
        listed.extend(untracked);
        (listed, (more > 0).then(|| english::more_untracked(more)))
    }

    /// Such as `old.docx → new.docx`, with at most `limit` characters of each name.
    pub fn title(&self, audience: Audience, limit: usize) -> String {
        let name = |side: Side| opening(self.file_name(side), limit);
        match audience {
            Audience::Us => format!("{} → {}", name(Side::Old), name(Side::New)),
            Audience::Them => english::REDLINE.to_owned(),
        }
    }

    pub fn file_name(&self, side: Side) -> &'a str {
        self.comparison.document(side).origin().map_or(side.name(), |origin| &origin.name)
    }

    /// "23 changes, 12 of them substantive."
    pub fn counts(&self) -> String {
        let changes = self.comparison.changes();
        let substantive = changes.iter().filter(|change| change.substantive).count();
        match self.comparison.verdict() {
            Verdict::Incomplete => english::INCOMPLETE.to_owned(),
            Verdict::Same => english::no_changes(!self.comparison.ledger().is_empty()).to_owned(),
            Verdict::Different => {
                english::counts(changes.len(), substantive, self.comparison.verification().complete)
            }
        }
    }

    /// What the proof covers, and where nothing differs, what was checked.
    pub fn verdict(&self) -> String {
        let proof = english::proof(self.comparison.verification());
        if self.comparison.verdict() != Verdict::Same {
            return proof.to_owned();
        }
        let documents = Side::BOTH.map(|side| self.comparison.document(side));
        let level = documents[0].formatting().min(documents[1].formatting());
        let has_text_file = documents.iter().any(|document| {
            document.formatting() == Formatting::None && document.structure() == Structure::Stated
        });
        format!("{} {proof}", english::checked(level, has_text_file))
    }
}

fn is_key_value(change: &Change) -> bool {
    use ValueType::{Amount, Date, Duration, Number, Party, Percentage};
    matches!(change.value_type, Some(Amount | Date | Duration | Percentage | Party))
        || change.value_type == Some(Number) && change.kind == ChangeKind::Replace
}
