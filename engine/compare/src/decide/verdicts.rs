//! Gives one verdict to all the differences that only make sense together.

use onediff_model::{Change, Side, ValueType, Warning, WarningKind};

use super::selection::{Decisions, Wishes};
use crate::cause::Cause;
use crate::causes::Causes;
use crate::comparison::Comparison;
use crate::disjoint_sets::DisjointSets;
use crate::selection_error::SelectionError;

/// A message names at most so many changes.
const MOST_NUMBERS: usize = 12;

/// What a writer found out while it wrote every difference as a revision.
#[derive(Default)]
pub struct Bonds {
    /// Causes that cannot be decided apart, such as the cells of one row.
    pub ties: Vec<[Cause; 2]>,
    /// The causes that have a revision.
    pub written: Vec<Cause>,
    /// A cause of each row or column that comes or goes as a whole.
    pub rows: Vec<Cause>,
}

/// What becomes of each cause: it is accepted, rejected, or with none stays tracked.
pub struct Verdicts {
    by_cause: Vec<Option<bool>>,
    /// By cause: whether it is a listed change, or is tied to one.
    is_listed: Vec<bool>,
    /// What becomes of each listed change, by its id.
    pub by_change: Vec<Option<bool>>,
    /// By the id of a listed change: whether it comes or goes with a whole row or column.
    pub(super) has_row: Vec<bool>,
    /// Where a verdict is not what was asked for.
    pub warnings: Vec<Warning>,
}

/// The causes that are tied to each other, directly or through others.
fn classes(count: usize, ties: impl Iterator<Item = [Cause; 2]>) -> Vec<Vec<usize>> {
    let mut tied = DisjointSets::new(count);
    // What has no entry is all over the document, and must not tie it into one.
    for [one, other] in ties.filter(|tie| !tie.contains(&Cause::OTHER)) {
        tied.join(one.index(), other.index());
    }
    let mut classes = vec![Vec::new(); count];
    for own in 0..count {
        classes[tied.lowest(own)].push(own);
    }
    classes
}

/// "change 4", "changes 4, 7 and 9".
fn numbers(changes: &[&Change]) -> String {
    let mut numbers: Vec<String> =
        changes.iter().map(|change| (change.id + 1).to_string()).collect();
    if numbers.len() > MOST_NUMBERS {
        numbers.splice(MOST_NUMBERS - 1.., [format!("{} more", changes.len() + 1 - MOST_NUMBERS)]);
    }
    match numbers.split_last() {
        Some((last, earlier @ [_, ..])) => format!("changes {} and {last}", earlier.join(", ")),
        _ => format!("change {}", numbers.concat()),
    }
}

/// A renumbering must not carry the move of its clause with it, so substantive changes lead.
fn verdict_of(changes: &[&Change], wishes: &Wishes) -> Result<Option<bool>, SelectionError> {
    let has_substance = changes.iter().any(|change| change.substantive);
    let leading = changes.iter().filter(|change| change.substantive == has_substance);
    let mut named = leading.filter_map(|change| wishes.by_change[change.id]);
    let first = named.next();
    if named.any(|other| Some(other) != first) {
        return Err(SelectionError(format!(
            "{} only make sense together; accept them all or reject them all",
            numbers(changes)
        )));
    }
    Ok(first.or(wishes.rest))
}

impl Verdicts {
    /// `causes` and `bonds` are of the [`whole`](Comparison::whole) comparison. What was left out
    /// goes with the rest, or else stays as the `host` version has it.
    pub fn new(
        comparison: &Comparison,
        causes: &Causes,
        bonds: &Bonds,
        decisions: &Decisions,
        host: Side,
    ) -> Result<Self, SelectionError> {
        let wishes = decisions.wishes(comparison)?;
        // Nobody who accepts an excerpt means to delete the rest of its agreement.
        let left_out =
            wishes.rest.filter(|_| comparison.excerpted().is_none()).or(Some(host == Side::New));
        let mut is_written = vec![false; causes.count()];
        bonds.written.iter().for_each(|cause| is_written[cause.index()] = true);
        let mut is_row = vec![false; causes.count()];
        bonds.rows.iter().for_each(|cause| is_row[cause.index()] = true);
        let mut verdicts = Verdicts {
            has_row: vec![false; comparison.changes().len()],
            by_cause: vec![None; causes.count()],
            is_listed: vec![false; causes.count()],
            by_change: vec![None; comparison.changes().len()],
            warnings: Vec::new(),
        };
        let mut untracked = Vec::new();
        for class in classes(causes.count(), causes.ties.iter().chain(&bonds.ties).copied()) {
            let changes: Vec<&Change> =
                class.iter().filter_map(|&own| comparison.listed(own)).collect();
            let is_left_out =
                changes.is_empty() && class.iter().any(|&own| comparison.leaves_out(own));
            let verdict = if is_left_out { left_out } else { verdict_of(&changes, &wishes)? };
            for &own in &class {
                verdicts.by_cause[own] = verdict;
                verdicts.is_listed[own] = !changes.is_empty();
            }
            let has_row = class.iter().any(|&own| is_row[own]);
            for change in &changes {
                verdicts.by_change[change.id] = verdict;
                verdicts.has_row[change.id] = has_row;
            }
            if changes.iter().any(|change| wishes.by_change[change.id].or(wishes.rest) != verdict) {
                verdicts.note_together(&changes, verdict);
            }
            // A number that Word counts follows its clause, and a style goes with the rest.
            if !class.iter().any(|&own| is_written[own]) && verdict != wishes.rest {
                untracked.extend(
                    changes.iter().filter(|own| own.value_type != Some(ValueType::Numbering)),
                );
            }
        }
        verdicts.note_untracked(&untracked, wishes.rest);
        verdicts.note_parted_groups(comparison);
        if decisions.goes_by_author() {
            verdicts.note_shared(comparison, &wishes);
        }
        Ok(verdicts)
    }

    /// The verdict on one cause.
    pub fn of(&self, cause: Cause) -> Option<bool> {
        self.by_cause[cause.index()]
    }

    /// Whether a cause is a listed change, or cannot be parted from one.
    pub fn is_listed(&self, cause: Cause) -> bool {
        self.is_listed[cause.index()]
    }

    fn note_together(&mut self, changes: &[&Change], verdict: Option<bool>) {
        let outcome = match verdict {
            Some(true) => "were accepted",
            Some(false) => "were rejected",
            None => "stay tracked",
        };
        let message =
            format!("{} only make sense together, and {outcome} together", numbers(changes));
        self.warnings.push(Warning::of(WarningKind::DecidedTogether, message));
    }

    fn note_untracked(&mut self, changes: &[&Change], rest: Option<bool>) {
        if changes.is_empty() {
            return;
        }
        changes.iter().for_each(|change| self.by_change[change.id] = rest);
        let message = format!(
            "{} cannot be decided alone, since Word has no tracked change for it; a style goes with “rest”",
            numbers(changes)
        );
        self.warnings.push(Warning::of(WarningKind::DecidedNothing, message));
    }

    fn note_shared(&mut self, comparison: &Comparison, wishes: &Wishes) {
        let is_shared = |change: &&Change| {
            wishes.by_change[change.id].is_some() && !change.co_authors.is_empty()
        };
        let shared: Vec<&Change> = comparison.changes().iter().filter(is_shared).collect();
        if !shared.is_empty() {
            let message = format!(
                "several authors made {}, and all their parts were decided together; to decide one \
             author's part, accept or reject that author in the new file alone",
                numbers(&shared)
            );
            self.warnings.push(Warning::of(WarningKind::DecidedTogether, message));
        }
    }

    fn note_parted_groups(&mut self, comparison: &Comparison) {
        for group in comparison.groups() {
            let count = |verdict: bool| {
                group.changes.iter().filter(|&&id| self.by_change[id] == Some(verdict)).count()
            };
            let rejected = count(false);
            if (1..group.changes.len()).contains(&rejected) {
                let (title, all) = (&group.title, group.changes.len());
                let message = format!("{title}: {rejected} of these {all} changes were rejected");
                self.warnings.push(Warning::of(WarningKind::DecidedInPart, message));
            }
        }
    }
}
