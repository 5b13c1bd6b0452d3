//! Keeps a clause's number when a version that is no Word file joins the next paragraph to it. Word
//! takes a paragraph's list from its mark, and of two marks the second stays.

use onediff_model::Side;

use super::merged::{Item, Merged};
use crate::source::{Kind, Token};

/// Gives the mark that stays the formatting of the paragraph whose words now open the line.
pub(super) fn keep_first_numbers(merged: &mut Merged<'_>, host: Side) {
    let mut has_kept_words = false;
    let mut first_mark: Option<Item> = None;
    for at in 0..merged.items.len() {
        let item = merged.items[at];
        match (merged.any(&item).kind, item.only()) {
            (Kind::Text, None) => has_kept_words = true,
            (Kind::Mark, Some(side)) if side == host => {
                first_mark = first_mark.or(has_kept_words.then_some(item));
            }
            (Kind::Mark, only) => {
                if let Some(first) = first_mark.take().filter(|_| only.is_none()) {
                    merged.items[at] = formatted_like(merged, host, item, first);
                }
                has_kept_words = false;
            }
            _ => {}
        }
    }
}

/// The shared `mark`, which is left as it is unless Word numbers one of the two paragraphs.
fn formatted_like(merged: &mut Merged<'_>, host: Side, mark: Item, first: Item) -> Item {
    let document = merged.versions[host].document;
    let is_numbered = |item: &Item| {
        let block = document.block_at(item.span(host).start);
        block.is_some_and(|block| document.node(block).label_is_generated)
    };
    if !is_numbered(&first) && !is_numbered(&mark) {
        return mark;
    }
    let token = Token { paragraph: merged.any(&first).paragraph, ..merged.any(&mark).clone() };
    mark.joined(host.other(), &merged.add(host.other(), token))
}
