//! Makes one list of the changes of several comparisons.

use std::sync::Arc;

use onediff_model::{ChangeKind, Side, Verification, Warning};
use rustc_hash::FxHashMap;

use super::combination::Combination;
use super::edits::CombinedEdit;
use super::places::Place;
use super::{conflicts, places};
use crate::comparison::Comparison;

/// Combines each reviewer's name and comparison; none unless there are some and all have the same
/// old document.
pub fn combine(reviews: Vec<(String, Arc<Comparison>)>) -> Option<Combination> {
    let (names, comparisons): (Vec<_>, Vec<_>) = reviews.into_iter().unzip();
    let original = comparisons.first()?.document(Side::Old);
    if comparisons.iter().any(|other| other.document(Side::Old).text() != original.text()) {
        return None;
    }
    let (edits, places) = gather(&comparisons).into_iter().unzip::<_, _, Vec<_>, Vec<_>>();
    let of_original: Vec<Warning> = crate::pipeline::reader_warnings(original, Side::Old);
    let mut warnings = of_original.clone();
    for (name, comparison) in names.iter().zip(&comparisons) {
        let own = comparison.warnings().iter().filter(|warning| !of_original.contains(warning));
        warnings.extend(own.map(|warning| warning.about(name)));
    }
    let fallback = comparisons.iter().map(|comparison| comparison.verification().fallback).max()?;
    let mut verification = Verification::new(false, fallback);
    verification.complete = comparisons.iter().all(|comparison| comparison.verification().complete);
    let mut this =
        Combination { names, comparisons, edits, conflicts: Vec::new(), warnings, verification };
    conflicts::find(&mut this, &places);
    this.warnings.extend(this.numbering_warning());
    this.verification.passed = (0..this.names.len()).all(|reviewer| this.gives_copy(reviewer));
    Some(this)
}

/// Every distinct change in the order of the original.
fn gather(comparisons: &[Arc<Comparison>]) -> Vec<(CombinedEdit, Place)> {
    let mut edits: Vec<(CombinedEdit, Place)> = Vec::new();
    let mut known: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (reviewer, comparison) in comparisons.iter().enumerate() {
        let copy = comparison.document(Side::New);
        let mut seen = FxHashMap::<_, usize>::default();
        for (change, place) in comparison.changes().iter().zip(places::of(comparison)) {
            // A move is the same move whatever was edited on the way, and formatting whatever the
            // words.
            let has_text = !matches!(change.kind, ChangeKind::Move | ChangeKind::Format);
            let has_text = has_text
                && (change.kind != ChangeKind::Attribute
                    || place.is_in_text
                    || change.spans.old.is_empty());
            let objects =
                copy.objects_in(change.spans.new.clone()).iter().map(|(_, object)| object.digest);
            let added = has_text.then(|| (change.text(Side::New), objects.collect::<Vec<_>>()));
            let key = (change.kind, change.story, place.clone(), added, change.detail.as_deref());
            // One reviewer can add the same paragraph twice at one place.
            let copies = known.entry(key.clone()).or_default();
            let nth = seen.entry(key).and_modify(|count| *count += 1).or_default();
            match copies.get(*nth) {
                Some(&id) => edits[id].0.made_by.push((reviewer, change.id)),
                None => {
                    copies.push(edits.len());
                    let Place { is_whole, follows, .. } = place;
                    let made_by = vec![(reviewer, change.id)];
                    let span = place.span.clone();
                    edits.push((
                        CombinedEdit { id: 0, made_by, span, is_whole, follows, conflict: None },
                        place,
                    ));
                }
            }
        }
    }
    edits.sort_by_key(|(edit, _)| (edit.span.start, !edit.is_whole, edit.span.end));
    for (id, (edit, _)) in edits.iter_mut().enumerate() {
        edit.id = id;
    }
    edits
}
