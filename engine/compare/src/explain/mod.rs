//! Says what each change is, folds those that are one act, and finds what they broke.
//!
//! This runs last, on changes that are verified, and moves none of them.

mod audit;
mod cascade;
mod context;
mod describe;
mod fates;
mod labels;
mod outline;
mod parents;
mod redactions;
mod renames;

use onediff_model::{Change, Finding, Group, Side};
use rayon::prelude::*;

pub(crate) use outline::clauses_of;

use crate::entities::Scanner;
use crate::script::Script;
use context::Context;

pub(crate) fn explain(
    scanner: &Scanner,
    script: &Script,
    changes: &mut [Change],
) -> (Vec<Group>, Vec<Finding>) {
    let blacked_out = redactions::blacked_out(scanner.corpus.document(Side::New));
    if changes.is_empty() && blacked_out.is_empty() {
        return Default::default();
    }
    let context = Context::new(scanner);
    let each = changes.par_iter_mut().with_min_len(16);
    let (entities, mismatches): (Vec<_>, Vec<_>) =
        each.map(|change| describe::describe(&context, change)).unzip();
    parents::mark_new_parents(&context, script, changes);
    let (cascade, outdated) = cascade::cascade(&context, script, &entities, changes);
    let (renames, of_terms) = renames::renames(&context, changes);

    let mut findings = Vec::from_iter(redactions::failed_redaction(&context, blacked_out, changes));
    findings.extend(outdated);
    findings.extend(of_terms);
    findings.extend(mismatches.into_iter().flatten());
    (cascade.into_iter().chain(renames).collect(), findings)
}
