//! Chains overlapping edits into conflicts, and spells out each variant.

use std::collections::BTreeMap;

use onediff_model::{ChangeKind, DetailKind, MARK, NodeKind, OBJECT, Side, Span};

use super::combination::Combination;
use super::edits::{Conflict, Variant};
use super::places::Place;
use crate::disjoint_sets::DisjointSets;

pub(super) fn find(combination: &mut Combination, places: &[Place]) {
    let edits = &combination.edits;
    let can_conflict = |&id: &usize| {
        !edits[id].follows && combination.change(&edits[id]).story != NodeKind::Comment
    };
    let mut order: Vec<usize> = (0..edits.len()).filter(can_conflict).collect();
    order.sort_by_key(|&id| *places[id].reach().start());
    let mut tied = DisjointSets::new(edits.len());
    let mut open: Vec<usize> = Vec::new();
    for id in order {
        open.retain(|&earlier| places[earlier].reach().end() >= places[id].reach().start());
        for &earlier in open.iter().filter(|&&earlier| clash(combination, places, [earlier, id])) {
            tied.join(earlier, id);
        }
        open.push(id);
    }
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for id in 0..edits.len() {
        members.entry(tied.lowest(id)).or_default().push(id);
    }
    for ids in members.into_values().filter(|ids| ids.len() > 1) {
        let conflict = describe(combination, places, &ids);
        for id in ids {
            combination.edits[id].conflict = Some(conflict.id);
        }
        combination.conflicts.push(conflict);
    }
}

/// Whether two edits whose reaches meet cannot both stand.
fn clash(combination: &Combination, places: &[Place], ids: [usize; 2]) -> bool {
    let [a, b] = ids.map(|id| &combination.edits[id]);
    // Whoever made both has shown that they go together.
    if a.reviewers().any(|own| b.reviewers().any(|other| own == other)) {
        return false;
    }
    let swallows = |text: &Place, look: &Place| {
        text.reach().contains(look.reach().start())
            && text.reach().contains(look.reach().end())
            && !text.span.is_empty()
    };
    // A paragraph and its row have attributes apart, and so has each property of the file.
    let subjects = [a, b].map(|edit| {
        let change = combination.change(edit);
        let property =
            change.detail.as_ref().filter(|_| change.detail_kind == Some(DetailKind::FileProperty));
        (change.kind, change.detail_kind.filter(|_| change.kind == ChangeKind::Attribute), property)
    });
    match ids.map(|id| &places[id]) {
        [a, b] if a.is_in_text && b.is_in_text => true,
        [text, look] | [look, text] if text.is_in_text => swallows(text, look),
        _ => subjects[0] == subjects[1],
    }
}

fn describe(combination: &Combination, places: &[Place], ids: &[usize]) -> Conflict {
    let edits = || ids.iter().map(|&id| &combination.edits[id]);
    let span = edits()
        .map(|edit| edit.span.clone())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0);
    let mut variants: Vec<Variant> = Vec::new();
    for reviewer in 0..combination.names.len() {
        let own: Vec<usize> = edits()
            .filter(|edit| edit.reviewers().any(|own| own == reviewer))
            .map(|edit| edit.id)
            .collect();
        match variants.iter_mut().find(|variant| variant.edits == own) {
            Some(variant) => variant.reviewers.push(reviewer),
            None if own.is_empty() => {}
            None => variants.push(variant(combination, places, &span, reviewer, own)),
        }
    }
    let covered = &combination.original().text()[span.clone()];
    let is_mark = covered.contains(MARK) && covered.trim().is_empty();
    Conflict {
        id: combination.conflicts.len(),
        original: if is_mark {
            "¶".to_owned()
        } else {
            named(combination.original().quote(span.clone()).trim().to_owned())
        },
        span,
        variants,
    }
}

fn variant(
    combination: &Combination,
    places: &[Place],
    span: &Span,
    reviewer: usize,
    edits: Vec<usize>,
) -> Variant {
    let original = combination.original();
    let mut pieces: Vec<(Option<Side>, String)> = Vec::new();
    let mut notes = Vec::new();
    let mut from = span.start;
    for edit in edits.iter().map(|&id| &combination.edits[id]) {
        let change = combination.change(edit);
        let clause = change.new.as_ref().and_then(|quote| quote.clause.as_ref());
        match (change.kind, change.detail.as_deref()) {
            (ChangeKind::Move, _) => {
                notes.push(clause.map_or("moved".to_owned(), |clause| format!("moved to {clause}")))
            }
            (ChangeKind::Merge, _) => notes.push("paragraphs joined".to_owned()),
            (_, Some(detail)) if !places[edit.id].is_in_text => notes.push(detail.to_owned()),
            (_, Some(detail)) if change.is_link_address() => {
                notes.push(format!("{detail} {}", change.text(Side::New)))
            }
            _ => {
                pieces.push((None, original.quote(from..edit.span.start.max(from))));
                pieces.push((Some(Side::Old), change.text(Side::Old).to_owned()));
                from = from.max(edit.span.end);
                // An insertion is quoted without the space or mark that came with it.
                let before = pieces
                    .iter()
                    .rev()
                    .filter(|(side, _)| *side != Some(Side::Old))
                    .find_map(|(_, piece)| piece.chars().next_back());
                let joins = [
                    before.is_some_and(|c| !c.is_whitespace()),
                    original.text()[from..span.end].starts_with(char::is_alphanumeric),
                ];
                let [lead, trail] = joins.map(|joins| match joins && change.old.is_none() {
                    true if edit.is_whole => "\n",
                    true => " ",
                    false => "",
                });
                pieces.push((Some(Side::New), [lead, change.text(Side::New), trail].concat()));
            }
        }
    }
    pieces.push((None, original.quote(from..span.end)));
    let pieces: Vec<_> = pieces
        .into_iter()
        .filter(|(_, piece)| !piece.is_empty())
        .map(|(side, piece)| (side, named(piece)))
        .collect();
    let text = pieces
        .iter()
        .filter(|(side, _)| *side != Some(Side::Old))
        .map(|(_, piece)| piece.as_str())
        .collect();
    Variant { reviewers: vec![reviewer], edits, text, pieces, notes }
}

fn named(text: String) -> String {
    text.replace(OBJECT, "[object]")
}
