//! Finds what is wrong with the values and references that changes brought.

use onediff_model::{Change, ChangeKind, Finding, FindingKind, Side, ValueType};
use rayon::prelude::*;

use super::context::Context;
use super::figures::is_named;
use super::references::missing_targets;
use crate::entities::{Entity, Flaw};
use crate::wording;

/// Fewer changes to read are not worth handing to another thread.
const CHANGES_PER_TASK: usize = 16;

pub(super) fn flaws(context: &Context, changes: &[Change]) -> Vec<Finding> {
    let brought = changes.par_iter().with_min_len(CHANGES_PER_TASK).flat_map_iter(|change| {
        entities(context, change, Side::New).into_iter().map(|entity| (change.id, entity))
    });
    let brought: Vec<(usize, Entity)> = brought
        .filter(|(_, entity)| entity.flaw.is_some() || entity.kind == ValueType::Reference)
        .collect();
    let mut findings: Vec<Finding> =
        brought.iter().filter_map(|(id, entity)| flaw(context, &changes[*id], entity)).collect();
    let references = brought.into_iter().filter(|(_, entity)| entity.kind == ValueType::Reference);
    findings.extend(missing_targets(context, references.collect()));
    findings
}

fn entities(context: &Context, change: &Change, side: Side) -> Vec<Entity> {
    let is_worded = matches!(change.kind, ChangeKind::Insert | ChangeKind::Replace)
        && !change.is_link_address();
    let may_have_some = change.value_type.is_some()
        || change.text(side).contains(|c: char| c.is_numeric() || "(（".contains(c));
    if !change.substantive || !is_worded || !may_have_some || change.story.is_private() {
        return Vec::new();
    }
    context.scanner.within(side, &context.tokens(change)[side])
}

fn flaw(context: &Context, change: &Change, entity: &Entity) -> Option<Finding> {
    let flaw = entity.flaw?;
    let span = context.corpus.versions.new.span(&entity.tokens);
    let text = context.document(Side::New).quote(span.clone());
    let is_inherited = context.document(Side::Old).text().contains(&text)
        || flaw == Flaw::Disagrees
            && entities(context, change, Side::Old).iter().any(|old| old.flaw == entity.flaw);
    if is_inherited || flaw == Flaw::NoSuchDay && is_named(context, Side::New, &entity.tokens) {
        return None;
    }
    let (kind, message): (_, fn(&str, &str) -> String) = match flaw {
        Flaw::Disagrees => (FindingKind::WordsFiguresMismatch, wording::mismatch),
        Flaw::NoSuchDay => (FindingKind::ImpossibleDate, wording::impossible_date),
    };
    Some(context.finding(kind, vec![change.id], vec![span], |place| message(&text, place)))
}
