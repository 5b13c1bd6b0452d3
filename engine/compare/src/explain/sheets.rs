//! Tells the changes that come only of how a workbook is displayed or printed.

use onediff_model::{Change, ChangeKind, Pair, SHEET, STORED_DATE, Side};

use super::context::Context;

pub(super) fn is_of_form(context: &Context, change: &Change) -> bool {
    is_same_date(context, change) || Side::any(|side| is_unprinted_name(context, change, side))
}

/// Two cells hold one date, and no reader could take them for two, as with 01/03 and 03/01.
fn is_same_date(context: &Context, change: &Change) -> bool {
    let dates = Pair::from_fn(|side| {
        let document = context.document(side);
        document.attribute(document.sheet_cell_at(change.spans[side].start)?, STORED_DATE)
    });
    let is_plain = |side: Side| {
        let text = change.text(side);
        text.contains(char::is_alphabetic) || dates[side] == Some(text)
    };
    change.kind == ChangeKind::Replace
        && dates.old.is_some()
        && dates.old == dates.new
        && Side::any(is_plain)
}

/// A sheet's name is on its tab, so a version that is no workbook lacks it.
fn is_unprinted_name(context: &Context, change: &Change, side: Side) -> bool {
    let document = context.document(side);
    let name = document
        .block_at(change.spans[side].start)
        .and_then(|block| document.attribute(block, SHEET));
    let mut others = context.document(side.other()).attribute_sets().iter().flatten();
    name == Some(change.text(side).trim())
        && change.quote(side.other()).is_none()
        && others.all(|(attribute, _)| attribute != SHEET)
}
