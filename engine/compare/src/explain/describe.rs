//! Gives one change its type, its values, its clause and its page.

use onediff_language::{Sense, WordKind, WordList};
use onediff_model::{
    Change, ChangeKind, DetailKind, Finding, FindingKind, Pair, Side, Value, ValueType,
};

use super::context::Context;
use crate::entities::Entity;
use crate::tokens::{Class, Token, Tokens};
use crate::wording;

/// A longer change is a rewording, in which a "shall" or a "not" more or less says little.
const OBLIGATION_WORDS: usize = 10;

/// Fills the change in. Gives the entity that each of its sides is, and a finding if the change
/// set a number's words against its figure.
pub(super) fn describe(
    context: &Context,
    change: &mut Change,
) -> (Pair<Option<Entity>>, Option<Finding>) {
    if change.spans != Pair::default() {
        locate(context, change);
    }
    if !change.substantive || change.kind == ChangeKind::Move || change.is_link_address() {
        return Default::default();
    }
    let tokens = context.tokens(change);
    if matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute) {
        // The words are the same on both sides, so only a line through them alters a duty.
        change.obligation = change.detail_kind == Some(DetailKind::LineThrough)
            && context.corpus.words(Side::New, &tokens.new) <= OBLIGATION_WORDS
            && !modals(context, Side::New, &tokens.new).is_empty();
        return Default::default();
    }
    let entities = entities(context, change, &tokens);
    if let Some(kind) = common_kind(change, &entities) {
        change.value_type = Some(kind);
        for side in Side::BOTH {
            if let (Some(quote), Some(entity)) = (change.quote_mut(side), &entities[side]) {
                quote.set_value(entity.value.clone());
            }
        }
    }
    change.obligation = change.value_type.is_none() && alters_obligation(context, &tokens);
    (entities, mismatch(context, change, &tokens))
}

fn locate(context: &Context, change: &mut Change) {
    for side in Side::BOTH {
        let at = change.spans[side].start;
        let Some(quote) = change.quote_mut(side) else { continue };
        let outline = &context.outlines[side];
        let clause = outline.clause_at(at);
        quote.clause = clause.and_then(|clause| clause.cited_as());
        quote.heading = clause.and_then(|clause| outline.heading_text(clause));
        quote.page = context.document(side).page_at(at);
    }
}

/// The entity that each side is, from its first token to its last.
fn entities(context: &Context, change: &Change, tokens: &Pair<Tokens>) -> Pair<Option<Entity>> {
    let mut entities = Pair::from_fn(|side| {
        if tokens[side].is_empty() {
            return None;
        }
        let touching = context.scanner.touching(side, &tokens[side]);
        touching.into_iter().find(|entity| entity.tokens == tokens[side])
    });
    let are_references = Side::all(|side| {
        entities[side].as_ref().is_some_and(|entity| is_bare_reference(context, side, entity))
    });
    for side in Side::BOTH {
        if are_references && let Some(entity) = &mut entities[side] {
            entity.kind = ValueType::Reference;
            entity.value = Some(Value::Name(change.text(side).to_owned()));
        }
    }
    entities
}

/// The type that every side with words has.
fn common_kind(change: &Change, entities: &Pair<Option<Entity>>) -> Option<ValueType> {
    let quoted = Side::BOTH.into_iter().filter(|&side| change.quote(side).is_some());
    let mut kinds = quoted.map(|side| entities[side].as_ref().map(|entity| entity.kind));
    let first = kinds.next()??;
    kinds.all(|kind| kind == Some(first)).then_some(first)
}

/// "as set out in 12.2" cites a clause without saying so.
fn is_bare_reference(context: &Context, side: Side, entity: &Entity) -> bool {
    let version = &context.corpus.versions[side];
    let token = entity.tokens.start;
    let number = version.text(token);
    if entity.kind != ValueType::Number || entity.tokens.len() != 1 || !number.contains('.') {
        return false;
    }
    let follows_link = token > Token::FIRST
        && (context.corpus.class(side, token - 1) == Class::Function
            || version.text(token - 1) == ",");
    follows_link && context.outlines[side].resolve(number, version.start(token)).is_some()
}

fn alters_obligation(context: &Context, tokens: &Pair<Tokens>) -> bool {
    let are_phrases = Side::all(|side| {
        let tokens = &tokens[side];
        context.corpus.words(side, tokens) <= OBLIGATION_WORDS
            && (tokens.is_empty() || !context.corpus.versions[side].is_sentences(tokens))
    });
    are_phrases
        && modals(context, Side::Old, &tokens.old) != modals(context, Side::New, &tokens.new)
}

/// The duties, permissions and negations that `tokens` are, or are a part of, in order.
fn modals(context: &Context, side: Side, tokens: &Tokens) -> Vec<WordKind> {
    use WordKind::{Advice, Duty, Negation, Permission};
    let window = context.scanner.window(side, tokens);
    let mut modals = Vec::new();
    let mut at = 0;
    while at < window.atoms.len() {
        let modal = window.find(at, |sense| match sense {
            Sense::Is(kind @ (Duty | Advice | Permission | Negation)) => Some(kind),
            _ => None,
        });
        let Some((kind, end)) = modal else {
            at += 1;
            continue;
        };
        let is_changed =
            window.atoms[at].token < tokens.end && tokens.start <= window.atoms[end - 1].token;
        if is_changed && !WordList::MonthOrVerb.contains(window.spelled(at)) {
            modals.push(kind);
        }
        at = end;
    }
    modals.dedup();
    modals
}

fn mismatch(context: &Context, change: &Change, tokens: &Pair<Tokens>) -> Option<Finding> {
    let entity = disagreeing(context, change, Side::New, &tokens.new)?;
    if disagreeing(context, change, Side::Old, &tokens.old).is_some() {
        return None;
    }
    let span = context.corpus.versions.new.span(&entity.tokens);
    let text = context.document(Side::New).quote(span.clone());
    let kind = FindingKind::WordsFiguresMismatch;
    Some(
        context.finding(kind, vec![change.id], vec![span], |place| wording::mismatch(&text, place)),
    )
}

/// A number such as "thirty (60)" on one side of a change.
fn disagreeing(context: &Context, change: &Change, side: Side, tokens: &Tokens) -> Option<Entity> {
    if !change.text(side).contains(['(', '（']) {
        return None;
    }
    context.scanner.within(side, tokens).into_iter().find(|entity| entity.disagrees)
}
