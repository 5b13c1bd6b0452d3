//! What a redline must tell in words, since no revision can stand for it.

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, NodeKind, ObjectKind, Side, Warning, WarningKind};
use rustc_hash::FxHashSet;

/// More would only repeat the list of changes.
const MOST_WARNINGS: usize = 8;

/// A warning for each kind of substantive change that is not tracked. `has_both_files` says that
/// both versions are Word files; the proof then answers for all that the markup holds.
pub(super) fn untracked_warnings(
    comparison: &Comparison,
    has_both_files: bool,
    is_plain: bool,
    tracked: &FxHashSet<usize>,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for change in comparison.changes().iter().filter(|change| change.substantive) {
        let is_untracked = match change.kind {
            _ if change.story == NodeKind::Embedded => !is_plain && !has_both_files,
            ChangeKind::Format if has_both_files => is_of_text_box(comparison, change),
            _ if tracked.contains(&change.id) => false,
            // A label has an edit of its own.
            ChangeKind::Attribute if has_both_files || change.value_type.is_some() => false,
            ChangeKind::Format | ChangeKind::Attribute => true,
            _ => change.is_link_address() && !has_both_files,
        };
        if is_untracked {
            let what = change.detail.as_deref().unwrap_or(change.story.name());
            let message =
                format!("the Word redline cannot track a change ({what}); see the list of changes");
            Warning::add_new(&mut warnings, &[Warning::of(WarningKind::DocxNotCarried, message)]);
        }
        if warnings.len() == MOST_WARNINGS {
            break;
        }
    }
    warnings
}

/// The shape around a text box stays as the host has it.
fn is_of_text_box(comparison: &Comparison, change: &Change) -> bool {
    let objects = comparison.document(Side::New).objects_in(change.spans.new.clone());
    objects.iter().any(|(_, object)| object.kind == ObjectKind::TextBox)
}

/// The lines of the comment that opens a redline, if a version was converted or not read whole.
pub(super) fn opening_notice(comparison: &Comparison) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    if !comparison.verification().complete {
        lines.push(
            "This comparison is incomplete. A part of one version could not be read, so there may be \
             differences that are not marked here."
                .to_owned(),
        );
    }
    if comparison.warnings().iter().any(|warning| warning.kind() == Some(WarningKind::Converted)) {
        lines.push(
            "This redline was made from a file that was converted to Word's format, so its layout may \
             differ from the original's."
                .to_owned(),
        );
    }
    (!lines.is_empty()).then_some(lines)
}
