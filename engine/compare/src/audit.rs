//! Finds the changes that the new file's own tracked changes do not own up to.

use rustc_hash::FxHashSet;

use crate::*;

impl Comparison {
    /// Adds an [`FindingKind::UntrackedChange`] for each substantive change that was not tracked.
    ///
    /// `rejected` compares the same old document with the new file after its tracked changes were rejected: what
    /// still differs there was never tracked. When the old file has tracked changes too, `inherited` compares it
    /// with itself rejected, since the new file may simply have kept those.
    #[doc(hidden)]
    pub fn audit(&mut self, rejected: &Comparison, inherited: Option<&Comparison>) {
        fn identity(change: &Change) -> (&Span, &str) {
            (&change.spans.old, change.text(Side::New))
        }
        let excused: FxHashSet<_> =
            inherited.iter().flat_map(|found| found.changes()).map(identity).collect();
        let mut silent: Vec<&Change> =
            rejected.changes.iter().filter(|c| c.substantive && !excused.contains(&identity(c))).collect();
        silent.sort_by_key(|change| change.spans.old.start);
        let reach: Vec<usize> = silent
            .iter()
            .scan(0, |end, change| {
                *end = change.spans.old.end.max(*end);
                Some(*end)
            })
            .collect();
        let is_untracked = |change: &&Change| {
            let span = &change.spans.old;
            let near = silent[reach.partition_point(|&end| end < span.start)..].iter();
            change.substantive
                && near
                    .take_while(|other| other.spans.old.start <= span.end)
                    .any(|other| accounts_for(other, change))
        };
        let findings = self.changes.iter().filter(is_untracked).map(|change| Finding {
            kind: FindingKind::UntrackedChange,
            message: describe(change),
            changes: vec![change.id],
        });
        self.findings.extend(findings);
    }
}

fn accounts_for(silent: &Change, change: &Change) -> bool {
    let (a, b) = (&silent.spans.old, &change.spans.old);
    if (silent.kind == ChangeKind::Move) != (change.kind == ChangeKind::Move)
        && !a.is_empty()
        && !b.is_empty()
    {
        // An edit within a moved clause is not the move, unless the one is all of the other.
        return a == b;
    }
    if a.start < b.end && b.start < a.end && !a.is_empty() && !b.is_empty() {
        return true;
    }
    // Several insertions can share a place, so there it is the words that tell.
    let words = |change: &'_ Change| change.text(Side::New).split_whitespace().map(str::to_owned).collect();
    let (ours, theirs): (FxHashSet<String>, FxHashSet<String>) = (words(change), words(silent));
    let shared = ours.intersection(&theirs).count();
    a.end >= b.start
        && (3 * shared > 2 * ours.len().min(theirs.len())
            || change.text(Side::New).contains(silent.text(Side::New)) && a.is_empty())
}

fn describe(change: &Change) -> String {
    const QUOTED: usize = 60;
    let quote = |side: Side| {
        let text = change
            .text(side)
            .trim()
            .replace(OBJECT, &format!("[{}]", change.detail.as_deref().unwrap_or("object")));
        match text.char_indices().nth(QUOTED) {
            Some((cut, _)) => format!("“{}…”", text[..cut].trim_end()),
            None => format!("“{text}”"),
        }
    };
    let what = match (change.kind, &change.old, &change.new) {
        (ChangeKind::Move, ..) => format!("{} was moved", quote(Side::New)),
        (_, Some(_), Some(_)) => format!("{} became {}", quote(Side::Old), quote(Side::New)),
        (_, Some(_), None) => format!("{} was deleted", quote(Side::Old)),
        _ => format!("{} was inserted", quote(Side::New)),
    };
    let clause = change.new.iter().chain(&change.old).find_map(|quote| quote.clause.as_deref());
    let place = clause
        .map_or_else(|| format!("In the {}", change.story.name()), |clause| format!("In clause {clause}"));
    format!("{place}, {what} without being tracked. Ask the sender whether it was meant.")
}
