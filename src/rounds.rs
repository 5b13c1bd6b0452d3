//! Holds the new file's own tracked changes against what really changed.

use std::sync::Arc;

use onediff_compare::Comparison;
use onediff_model::{Category, Document, Limits, NodeKind, Pair};

use crate::{Error, Input, Options};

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

/// Gives the changes the authors under which the new file tracks them, and its comments on them.
pub(crate) fn credit(
    comparison: &mut Comparison,
    new: &Input,
    options: &Options,
) -> Result<(), Error> {
    let is_wanted = !options.is_anonymous && !comparison.changes().is_empty();
    let Some(source) = new.docx().filter(|_| is_wanted) else {
        return Ok(());
    };
    let document = new.document();
    let has_comments = !options.settings.hides(Category::Comments)
        && document
            .stories()
            .iter()
            .any(|story| document.node(story.root).kind == NodeKind::Comment);
    if source.has_revisions() || has_comments {
        let bytes = new.bytes.clone();
        comparison.credit(onediff_docx::read_markup(
            bytes,
            document,
            has_comments,
            &options.limits,
        )?);
    }
    Ok(())
}
