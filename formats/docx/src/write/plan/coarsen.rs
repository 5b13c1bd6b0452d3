//! Replaces a paragraph or table whole, where finer marks did not resolve to the right words.

use std::ops::Range;

use onediff_model::Side;

use super::merged::{Item, Merged};
use crate::source::Kind;

/// A place in the text of one version.
#[derive(Clone, Copy)]
pub(crate) struct CoarsePlace {
    pub side: Side,
    /// In a combination: the reviewer whose plan it is for, if it is not for all.
    pub reviewer: Option<usize>,
    pub offset: usize,
}

/// Deletes and inserts the paragraphs or the table around a place, if it is in this story.
pub(super) fn coarsen(merged: &mut Merged<'_>, place: CoarsePlace) {
    let Some(range) = items_around(merged, place) else { return };
    let mut halves = Vec::new();
    let mut depth = 0;
    for side in Side::BOTH {
        for item in merged.items[range.clone()].iter().filter(|item| item.index(side).is_some()) {
            let half = item.half(side);
            let kind = merged.any(&half).kind;
            depth += usize::from(kind == Kind::Enter);
            // With a passage for each side, the markers of the two are not paired again.
            halves.push(Item {
                moved: None,
                is_sealed: depth > 0,
                passage: u32::from(side == Side::New),
                ..half
            });
            depth -= usize::from(kind == Kind::Leave);
        }
    }
    merged.items.splice(range, halves);
}

/// Whether anything is deleted or inserted in what [`coarsen`] would replace.
pub(super) fn is_edited_around(merged: &Merged<'_>, place: CoarsePlace) -> bool {
    let items = &merged.items[items_around(merged, place).unwrap_or_default()];
    items.iter().any(|item| item.only().is_some() && !merged.any(item).is_annotation())
}

/// The items between the shared ends of paragraphs or tables that lie before and after a place.
fn items_around(merged: &Merged<'_>, place: CoarsePlace) -> Option<Range<usize>> {
    let CoarsePlace { side, offset, .. } = place;
    if !merged.versions[side].span()?.contains(&offset) {
        return None;
    }
    let mut start = 0;
    let mut depth = 0;
    let mut is_reached = false;
    for (at, item) in merged.items.iter().enumerate() {
        let kind = merged.any(item).kind;
        depth += usize::from(kind == Kind::Enter);
        depth -= usize::from(kind == Kind::Leave);
        is_reached |= item.index(side).is_some() && item.span(side).end > offset;
        if depth == 0 && item.only().is_none() && matches!(kind, Kind::Mark | Kind::Leave) {
            if is_reached {
                return Some(start..at + 1);
            }
            start = at + 1;
        }
    }
    Some(start..merged.items.len())
}
