//! Finds the values whose two sides cannot be set against each other, since the words that give them
//! their basis changed too. From `$1,000/month` to `$10,000/year` is no rise.

use onediff_model::{Change, ChangeKind, DetailKind, MARK, Side, Signal, Value};

use super::context::Context;
use crate::wording;

/// A rate's period stands within so many bytes of its value, and is no longer itself.
const NEAR_BYTES: usize = 30;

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
    let is_one_word = |side: Side| !other.text(side).contains(' ');
    let is_period = other.signals.contains(&Signal::Bound)
        && between.len() <= NEAR_BYTES
        && !between.contains([MARK, '.', ';', '。']);
    let is_beside = between.chars().all(|c| " /".contains(c)) && Side::all(is_one_word);
    other.kind == ChangeKind::Replace
        && other.substantive
        && other.value_type.is_none()
        && (is_period || is_beside)
}
