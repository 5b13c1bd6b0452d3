//! Sorts the changes by how soon a reader needs them. Every report leads with the same things.

use std::collections::HashMap;

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, Finding, FindingKind, Group, Side, ValueType};

use crate::Audience;
use crate::wording::{count, is_look, opening};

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
        let (mut values, mut obligations, mut wording, mut minor) =
            (vec![], vec![], vec![], vec![]);
        let (mut looks, mut look_of) = (Vec::<Vec<&Change>>::new(), HashMap::new());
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

    /// A file that was edited with tracking off has as many findings as changes, so only the first are listed.
    pub fn findings(&self) -> (Vec<&'a Finding>, Option<String>) {
        const UNTRACKED: usize = 20;
        let findings = self.comparison.findings().iter();
        let (mut untracked, mut listed): (Vec<_>, Vec<_>) =
            findings.partition(|f| f.kind == FindingKind::UntrackedChange);
        let more = untracked.len().saturating_sub(UNTRACKED);
        untracked.truncate(UNTRACKED);
        listed.extend(untracked);
        (
            listed,
            (more > 0).then(|| {
                format!(
                    "{} not tracked either. The CSV and JSON outputs list them all.",
                    count(more, "more change") + if more == 1 { " was" } else { " were" }
                )
            }),
        )
    }

    /// Such as `old.docx → new.docx`, with at most `limit` characters of each name.
    pub fn title(&self, audience: Audience, limit: usize) -> String {
        let name = |side: Side| opening(self.file_name(side), limit);
        match audience {
            Audience::Us => format!("{} → {}", name(Side::Old), name(Side::New)),
            Audience::Them => "Redline".to_owned(),
        }
    }

    pub fn file_name(&self, side: Side) -> &'a str {
        self.comparison.document(side).origin().map_or(side.name(), |origin| &origin.name)
    }

    /// "23 changes, 12 of them substantive."
    pub fn counts(&self) -> String {
        let changes = self.comparison.changes();
        match (changes.len(), changes.iter().filter(|change| change.substantive).count()) {
            (0, _) if self.comparison.ledger().is_empty() => "No differences.".to_owned(),
            (0, _) => "No changes.".to_owned(),
            (all, 0) => format!("{}, none substantive.", count(all, "change")),
            (1, _) => "1 substantive change.".to_owned(),
            (all, substantive) => format!("{all} changes, {substantive} of them substantive."),
        }
    }

    pub fn verdict(&self) -> &'static str {
        match self.comparison.verification().passed {
            true => "Verified: replaying every difference turns each version into the other.",
            false => "NOT VERIFIED: do not rely on this comparison.",
        }
    }

    /// "hyphenation 12, layout 3", if anything was hidden.
    pub fn hidden(&self) -> Option<String> {
        let lines = self.comparison.ledger().iter();
        let parts: Vec<_> = lines
            .map(|line| format!("{} {}", line.category.name().replace('-', " "), line.count))
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

fn is_key_value(change: &Change) -> bool {
    use ValueType::*;
    matches!(change.value_type, Some(Amount | Date | Duration | Percentage | Party))
        || change.value_type == Some(Number) && change.kind == ChangeKind::Replace
}
