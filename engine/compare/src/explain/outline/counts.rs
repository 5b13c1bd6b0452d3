//! Tells the labels that are part of a count from words that only look like one, as `12.5` does in
//! `12.5 MW` and `J.` in `J. Smith`.

use std::iter::empty;

use onediff_model::{Document, NodeId};
use rustc_hash::FxHashSet;

use super::labels::Label;

/// Among so many earlier labels of its shape, a label's predecessor is sought. The others are strays,
/// or the items of an inner list.
const LOOK_BACK: usize = 12;
/// A list of limbs or sub-clauses may go up by so many at once, as from `3.1` to `3.4`.
const LONGEST_STEP: u64 = 3;
/// A list that leaves room goes up by so many.
const ROOM: u64 = 5;

/// The blocks whose labels open a list, or follow or precede another of theirs.
pub(crate) fn counted_blocks(document: &Document) -> FxHashSet<NodeId> {
    let mut counted = FxHashSet::default();
    // The last labels of each shape.
    let mut lists: Vec<Vec<(NodeId, Label)>> = Vec::new();
    for &block in document.blocks() {
        let text = &document.text()[document.node(block).label.clone()];
        for label in readings(text) {
            let last_labels = lists.iter().filter_map(|list| list.last()).map(|(_, last)| last);
            if label.opens_list(last_labels) || is_second_limb(&label, text) {
                counted.insert(block);
            }
            let known = lists.iter().position(|list| list[0].1.shape == label.shape);
            let list = match known {
                Some(at) => &mut lists[at],
                None => lists.push_mut(Vec::new()),
            };
            let before = list.iter().rfind(|(_, last)| label.follows(last));
            let skipped =
                || list.last().filter(|(_, last)| skips_from(last, &label, document, block));
            if let Some((before, _)) = before.or_else(skipped) {
                counted.extend([*before, block]);
            }
            if list.len() == LOOK_BACK {
                list.remove(0);
            }
            list.push((block, label));
        }
    }
    counted
}

/// The first limb may be run in after a heading, and in Japanese it has no number.
fn is_second_limb(label: &Label, text: &str) -> bool {
    label.position() == Some(2) && (text.ends_with(')') || !text.is_ascii())
}

/// Whether the `label` of `block` goes on from `last` past numbers that were taken out or left free.
/// A bare `20` after `10` is a quantity.
fn skips_from(last: &Label, label: &Label, document: &Document, block: NodeId) -> bool {
    let node = document.node(block);
    let text = &document.text()[node.label.clone()];
    let is_whole_number = label.counter.chars().all(char::is_numeric);
    let most = match is_whole_number {
        true if text.chars().all(char::is_numeric) || node.text.is_empty() => 0,
        // `Section 201` follows `Section 101`, and `9.` follows `5.`.
        true if !text.ends_with(')') => u64::MAX,
        // `2.05` and `2.10` leave room for later clauses.
        _ if [last, label].iter().all(|own| own.position().is_some_and(|at| at % ROOM == 0)) => {
            ROOM
        }
        _ => LONGEST_STEP,
    };
    label.steps_from(last).is_some_and(|steps| (1..=most).contains(&steps))
}

/// `(i)` may be a letter or a Roman figure. Signs around a counter are left aside, so that there are
/// few shapes.
fn readings(text: &str) -> Vec<Label> {
    let Some(label) = Label::read(text, None, empty()) else { return Vec::new() };
    let letter = label.as_letter();
    [label].into_iter().chain(letter).map(Label::bare).collect()
}
