//! Finds the values whose two sides cannot be set against each other, since the words that give them
//! their basis changed too. From `$1,000/month` to `$10,000/year` is no rise.

use onediff_language::WordKind;
use onediff_model::{Change, ChangeKind, DetailKind, MARK, Side, Signal, Value, ValueType};

use super::context::Context;
use crate::wording;

/// A rate's period stands within so many bytes of its value, as in "monthly rent is $500".
const NEAR_BYTES: usize = 12;
/// It has at most so many words.
const PERIOD_WORDS: usize = 2;

/// `changes` are in the order of the text.
pub(super) fn mark(context: &Context, changes: &mut [Change]) {
    for at in 0..changes.len() {
        let own = &changes[at];
        let has_values = own.kind == ChangeKind::Replace
            && own.detail.is_none()
            && Side::all(|side| {
                own.value(side)
                    .is_some_and(|value| !matches!(value, Value::Name(_) | Value::Date(_)))
            });
        let mut neighbours =
            [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| changes.get(at));
        if has_values && neighbours.any(|other| alters_basis(context, own, other)) {
            changes[at].set_detail(DetailKind::OtherBasis, wording::OTHER_BASIS);
        }
    }
}

/// Words such as "per month" do so from a little way off. Any other word must take another's place
/// right beside the value, as in `5 p.m. EST` and `SOFR plus 1%`.
fn alters_basis(context: &Context, value: &Change, other: &Change) -> bool {
    let (own, words) = (&value.spans.new, &other.spans.new);
    let between = own.end.min(words.end)..own.start.max(words.start);
    let Some(between) = context.document(Side::New).text().get(between) else { return false };
    let words = |side: Side| other.text(side).split(' ').count();
    let is_period = other.signals.contains(&Signal::Bound)
        && between.len() <= NEAR_BYTES
        && !between.contains([MARK, '.', ';', '。'])
        && Side::all(|side| words(side) <= PERIOD_WORDS);
    let is_weighty_word = |side: Side| {
        let tokens = &context.tokens(other)[side];
        let window = context.scanner.window(side, tokens);
        !window.is(window.position(tokens.start), WordKind::Function)
    };
    // The word after a period only says from when it runs.
    let is_beside = || {
        between.chars().all(|c| " /".contains(c))
            && value.value_type != Some(ValueType::Duration)
            && Side::all(|side| words(side) == 1 && is_weighty_word(side))
    };
    other.kind == ChangeKind::Replace
        && other.substantive
        && other.value_type.is_none()
        && (is_period || is_beside())
}
