//! Finds the changes that the new file's own tracked changes do not own up to.

use onediff_model::{Change, ChangeKind, Finding, FindingKind, FindingPlace, Side, Span};
use rustc_hash::FxHashSet;

use crate::comparison::Comparison;
use crate::wording;

/// More untracked changes than this show that tracking was off, which is one finding.
const MOST_LISTED: usize = 20;

impl Comparison {
    /// Adds an [`FindingKind::UntrackedChange`] for each substantive change that was not tracked.
    ///
    /// `rejected` compares the same old document with the new file after the tracked changes of its
    /// last round were rejected: what still differs there was never tracked. Where the rounds cannot
    /// be told apart and all were rejected, `inherited` compares the old file with itself rejected,
    /// since the new file may simply have kept those.
    #[doc(hidden)]
    pub fn audit(&mut self, rejected: &Comparison, inherited: Option<&Comparison>) {
        let excused: FxHashSet<_> =
            inherited.iter().flat_map(|kept| kept.changes()).map(identity).collect();
        let mut silent: Vec<&Change> = rejected.changes.iter().collect();
        silent.retain(|change| change.substantive && !excused.contains(&identity(change)));
        silent.sort_by_key(|change| change.spans.old.start);
        // The furthest end so far, at each silent change.
        let mut reach: Vec<usize> = Vec::with_capacity(silent.len());
        for change in &silent {
            reach.push(change.spans.old.end.max(reach.last().copied().unwrap_or(0)));
        }

        let mut untracked = Vec::new();
        for change in self.changes.iter().filter(|change| change.substantive) {
            let span = &change.spans.old;
            let later = silent[reach.partition_point(|&end| end < span.start)..].iter();
            let mut near = later.take_while(|other| other.spans.old.start <= span.end);
            if near.any(|other| accounts_for(other, change)) {
                untracked.push(change);
            }
        }
        if untracked.len() > MOST_LISTED {
            let substantive = self.changes.iter().filter(|change| change.substantive).count();
            self.findings
                .push(finding(&untracked, wording::mostly_untracked(untracked.len(), substantive)));
        } else {
            self.findings.extend(
                untracked.iter().map(|&change| finding(&[change], wording::untracked(change))),
            );
        }
    }
}

fn identity(change: &Change) -> (&Span, &str) {
    (&change.spans.old, change.text(Side::New))
}

fn finding(changes: &[&Change], message: String) -> Finding {
    let places = changes.iter().map(|change| {
        let clause = change.new.as_ref().and_then(|quote| quote.clause.clone());
        let page = change.new.as_ref().and_then(|quote| quote.page);
        FindingPlace::new(change.spans.new.clone(), clause, page)
    });
    let ids = changes.iter().map(|change| change.id).collect();
    Finding::new(FindingKind::UntrackedChange, message, ids, places.collect())
}

fn accounts_for(silent: &Change, change: &Change) -> bool {
    let silent_span = &silent.spans.old;
    let span = &change.spans.old;
    if !silent_span.is_empty() && !span.is_empty() {
        // An edit within a moved clause is not the move, unless the one is all of the other.
        if (silent.kind == ChangeKind::Move) != (change.kind == ChangeKind::Move) {
            return silent_span == span;
        }
        if silent_span.start < span.end && span.start < silent_span.end {
            return true;
        }
    }
    // Several insertions can share a place, so there it is the words that tell.
    let added = change.text(Side::New);
    let silently_added = silent.text(Side::New);
    let is_part = silent_span.is_empty() && added.contains(silently_added);
    silent_span.end >= span.start && (is_part || share_most_words(added, silently_added))
}

/// Whether over two thirds of the words of the shorter text are in the other.
fn share_most_words(one: &str, other: &str) -> bool {
    let one: FxHashSet<&str> = one.split_whitespace().collect();
    let other: FxHashSet<&str> = other.split_whitespace().collect();
    3 * one.intersection(&other).count() > 2 * one.len().min(other.len())
}
