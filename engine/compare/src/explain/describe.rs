//! Gives one change its type, its values, its place and its signals.

use onediff_model::{Change, ChangeKind, DetailKind, OVER_SHEET, Pair, Side, Signal, ValueType};

use super::context::Context;
use super::{blanks, figures, filing, sheets, signals, subjects};
use crate::entities::Entity;
use crate::tokens::Tokens;

/// Fills the change in, and gives the entity that each of its sides is.
pub(super) fn describe(context: &Context, change: &mut Change) -> Pair<Option<Entity>> {
    if change.spans != Pair::default() {
        locate(context, change);
    }
    if !change.substantive || change.kind == ChangeKind::Move || change.is_link_address() {
        return Pair::default();
    }
    let tokens = context.tokens(change);
    let mut entities = Pair::default();
    if matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute) {
        // The words are the same on both sides, so only a line through them alters what they say.
        if change.detail_kind == Some(DetailKind::LineThrough) {
            change.signals = signals::of_struck_words(context, &tokens.new);
        }
    } else if change.subject.as_deref() == Some(Change::CONTENTS)
        && change.text(Side::New).parse::<u16>().is_ok()
    {
        // A page's number is no value.
    } else if filing::is_filing_number(context, change) || sheets::is_of_form(context, change) {
        change.substantive = false;
    } else {
        entities = self::entities(context, &tokens);
        let is_filled = entities.old.as_ref().is_none_or(|old| old.value.is_none())
            && blanks::is_filled(context, &tokens);
        set_values(change, &entities, is_filled);
        change.signals = match is_filled {
            true => blanks::signals(context, change, &tokens.new),
            false => signals::of_edit(context, change, &tokens),
        };
    }
    change.obligation =
        change.signals.iter().any(|signal| matches!(signal, Signal::Duty | Signal::Negation));
    entities
}

fn locate(context: &Context, change: &mut Change) {
    for side in Side::BOTH {
        let at = change.spans[side].start;
        let Some(quote) = change.quote_mut(side) else { continue };
        let outline = &context.outlines[side];
        let clause = outline.clause_at(at);
        quote.clause = clause.and_then(|clause| clause.cited_as());
        quote.part = clause.and_then(|clause| outline.part_text(clause));
        quote.heading = clause.and_then(|clause| outline.heading_text(clause));
        quote.page = context.document(side).page_at(at);
    }
    let side = if change.new.is_some() { Side::New } else { Side::Old };
    let at = change.spans[side].start;
    let document = context.document(side);
    let address = document.sheet_cell_at(at).and_then(|cell| document.cell_address(cell));
    let address = address
        .or_else(|| Some(document.attribute(document.block_at(at)?, OVER_SHEET)?.to_owned()));
    let names = subjects::subject(context, side, at).into_iter();
    let names = names.map(|span| context.outlines[side].name(span));
    let names: Vec<String> = address.into_iter().chain(names).collect();
    change.subject = match context.outlines[side].is_in_contents(change.spans[side].start) {
        true => Some(Change::CONTENTS.to_owned()),
        false => Some(names.join(", ")).filter(|subject| !subject.is_empty()),
    };
}

/// The entity that each side is, from its first token to its last.
fn entities(context: &Context, tokens: &Pair<Tokens>) -> Pair<Option<Entity>> {
    let mut entities = Pair::from_fn(|side| {
        if tokens[side].is_empty() {
            return None;
        }
        let touching = context.scanner.touching(side, &tokens[side]);
        touching.into_iter().find(|entity| context.is_all_of(side, entity, &tokens[side]))
    });
    let is_bare =
        |entity: &Option<Entity>| entity.as_ref().is_none_or(|own| own.kind == ValueType::Number);
    if Side::all(|side| is_bare(&entities[side])) {
        if let Some(references) = figures::bare_references(context, tokens) {
            entities = references.map(Some);
        } else if Side::any(|side| {
            entities[side].is_some() && figures::is_identifier(context, side, &tokens[side])
        }) {
            entities = Pair::default();
        }
    }
    entities
}

/// A change has the type that all its sides with words have. A blank that was filled has that of
/// what fills it.
fn set_values(change: &mut Change, entities: &Pair<Option<Entity>>, is_filled: bool) {
    let is_told = |side: &Side| change.quote(*side).is_some() && !(is_filled && *side == Side::Old);
    let mut kinds = Side::BOTH
        .into_iter()
        .filter(is_told)
        .map(|side| entities[side].as_ref().map(|entity| entity.kind));
    let Some(kind) = kinds.next().flatten().filter(|&first| kinds.all(|kind| kind == Some(first)))
    else {
        return;
    };
    change.value_type = Some(kind);
    for side in Side::BOTH {
        if let (Some(quote), Some(entity)) = (change.quote_mut(side), &entities[side]) {
            quote.set_value(entity.value.clone());
        }
    }
}
