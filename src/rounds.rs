//! Checks the new file's tracked changes against what really changed.

use std::sync::Arc;

use onediff_compare::Comparison;
use onediff_model::{Document, Limits, Pair};

use crate::{Error, Input};

/// Adds the findings of untracked changes. `against_old` compares the old version with another.
pub(crate) fn audit(
    comparison: &mut Comparison,
    inputs: Pair<&Input>,
    limits: &Limits,
    against_old: impl Fn(Arc<Document>) -> Result<Comparison, Error>,
) -> Result<(), Error> {
    let Pair { old, new } = inputs;
    if new.docx().is_none() || comparison.changes().is_empty() {
        return Ok(());
    }
    if let Some(earlier) = new.before_last_round(old, limits)? {
        comparison.audit(&against_old(earlier)?, None);
        return Ok(());
    }
    let pending = old.rejected(limits)?.map(&against_old).transpose()?;
    match (new.rejected(limits)?, pending) {
        (Some(rejected), pending) => comparison.audit(&against_old(rejected)?, pending.as_ref()),
        // A clean copy owns up to nothing, but only what was pending had to be answered.
        (None, Some(pending)) => comparison.audit(&pending, None),
        (None, None) => {}
    }
    Ok(())
}
