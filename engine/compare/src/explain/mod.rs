//! Says what each change is, folds those that are one act, and finds what they broke.
//!
//! This runs last, on changes that are verified, and moves none of them.

mod audit;
mod basis;
mod blanks;
mod borders;
mod cascade;
mod concordance;
mod context;
mod describe;
mod fates;
mod figures;
mod filing;
mod flaws;
mod lost_definitions;
mod outline;
mod parents;
mod ranges;
mod redactions;
mod references;
mod renames;
mod sheets;
mod signals;
mod stray_labels;
mod subjects;
mod totals;
mod undefined_names;
mod uses;

use onediff_model::{Change, Finding, Group, Side};
use rayon::prelude::*;

pub use outline::clause_titles;
pub(crate) use outline::{Outline, clause_around, clauses_named, clauses_of};

use crate::script::Script;
pub(crate) use concordance::Concordance;
pub(crate) use context::Context;
use fates::Fates;

/// Fewer changes to describe are not worth handing to another thread.
const CHANGES_PER_TASK: usize = 16;

pub(crate) fn explain(
    context: &Context,
    script: &Script,
    changes: &mut [Change],
) -> (Vec<Group>, Vec<Finding>) {
    let blacked_out = redactions::blacked_out(context.document(Side::New));
    if changes.is_empty() && blacked_out.is_empty() {
        return Default::default();
    }
    context.scanner.settle_money(context.money);
    let each = changes.par_iter_mut().with_min_len(CHANGES_PER_TASK);
    let entities: Vec<_> = each.map(|change| describe::describe(context, change)).collect();
    basis::mark(context, changes);
    let fates = Fates::new(context, script, changes);
    stray_labels::mark(context, changes);
    borders::mark_new_scopes(context, changes);
    parents::mark_new_parents(context, &fates, changes);
    let (cascade, outdated) = cascade::cascade(context, &fates, &entities, changes);
    let renames = renames::renames(context, changes);

    let mut findings = Vec::from_iter(redactions::failed_redaction(context, blacked_out, changes));
    findings.extend(outdated);
    findings.extend(renames.findings);
    let changes = &*changes;
    let (of_terms, of_values) = rayon::join(
        || {
            let lost = lost_definitions::find(context, changes, &renames.terms);
            [lost, undefined_names::find(context, changes)]
        },
        || [flaws::flaws(context, changes), totals::mismatches(context, &fates, changes)],
    );
    findings.extend(of_terms.into_iter().chain(of_values).flatten());
    (cascade.into_iter().chain(renames.groups).collect(), findings)
}
