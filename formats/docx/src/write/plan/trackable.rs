//! Adjusts a merged story to what Word can track, and to what may be sent.

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use super::credit::Credit;
use super::merged::{Merged, Stretch};
use crate::source::{Kind, Token};

/// Drops what only `side` has and no page shows.
pub(super) fn leave_out_private(merged: &mut Merged<'_>, side: Side) {
    let mut items = std::mem::take(&mut merged.items);
    items.retain(|item| item.only() != Some(side) || !merged.any(item).is_private());
    merged.items = items;
}

/// The last marks of the two versions of a story or cell, where they are not one item.
struct LastMarks {
    /// The position of the very last mark, which only one side has.
    last: usize,
    /// The other side, and the position of its last mark.
    other: Side,
    earlier: usize,
}

/// Word cannot remove the last mark of a story or cell, so the two last marks become one and the
/// mark before the added or removed paragraphs is tracked in its place.
pub(super) fn share_last_marks(merged: &mut Merged<'_>) {
    let count = merged.items.len();
    let ends = (0..count)
        .filter(|&at| merged.token_at(at).kind == Kind::Leave && merged.items[at].only().is_none());
    let containers: Vec<_> =
        ends.chain([count]).filter_map(|end| last_marks(merged, end)).collect();
    let mut is_gone = vec![false; count];
    let items = &mut merged.items;
    for LastMarks { last, other, earlier } in containers {
        items[last] = items[last].joined(other, &items[earlier]);
        is_gone[earlier] = items[earlier].only().is_some();
        items[earlier] = items[earlier].half(other.other());
    }
    let mut is_gone = is_gone.into_iter();
    items.retain(|_| is_gone.next() != Some(true));
}

/// Those of the container that ends before `end`. None if a table or a block control lies between
/// them, since text cannot be joined across those.
fn last_marks(merged: &Merged<'_>, end: usize) -> Option<LastMarks> {
    let last =
        (0..end).rfind(|&at| !matches!(merged.token_at(at).kind, Kind::Marker | Kind::Close))?;
    let mark = merged.token_at(last);
    let other = merged.items[last].only().filter(|_| mark.kind == Kind::Mark)?.other();
    for earlier in (0..last).rev() {
        let token = merged.token_at(earlier);
        if !token.is_inline && token.kind != Kind::Marker {
            break;
        }
        if merged.token(&merged.items[earlier], other).is_some_and(|token| token.kind == Kind::Mark)
        {
            let is_alike = token.ends_section() == mark.ends_section();
            return is_alike.then_some(LastMarks { last, other, earlier });
        }
    }
    None
}

/// A move needs one unbroken range at each end; anything else is a deletion and an insertion.
pub(super) fn drop_broken_moves(merged: &mut Merged<'_>) {
    let mut ranges: FxHashMap<(Credit, Stretch), Pair<usize>> = FxHashMap::default();
    let mut previous = None;
    for item in merged.items.iter().filter(|item| !is_passive(merged.any(item))) {
        let current = item.moved.map(|stretch| (item.credit, stretch)).zip(item.only());
        if current != previous
            && let Some((stretch, side)) = current
        {
            // A range that opens with an equation counts as broken.
            let opens_with_equation = merged.any(item).kind == Kind::Equation;
            ranges.entry(stretch).or_default()[side] += 1 + usize::from(opens_with_equation);
        }
        previous = current;
    }
    for item in &mut merged.items {
        item.moved = item
            .moved
            .filter(|&stretch| ranges.get(&(item.credit, stretch)) == Some(&Pair::new(1, 1)));
    }
}

/// Whether the token is written, if at all, without opening or ending a move's range.
pub(crate) fn is_passive(token: &Token) -> bool {
    token.is_annotation() || token.is_wrapper()
}
