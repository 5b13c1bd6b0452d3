//! Tells the changes that only the layout of a scan may have made.

use onediff_model::{Change, ChangeKind, Side, ValueType};
use rustc_hash::FxHashSet;

/// Words that were read in another order stand among so many changes on either hand.
const NEAR_CHANGES: usize = 6;
/// A change of more words is no scrap of a line or a cell.
const MOST_WORDS: usize = 12;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a change is a label that only one side has, or a few words that the changes beside it
/// give back.
pub fn may_be_misplaced(changes: &[Change], change: &Change) -> bool {
    if change.value_type == Some(ValueType::Numbering) {
        return change.old.is_none() || change.new.is_none();
    }
    let is_worded = |change: &&Change| {
        matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace)
    };
    let near = &changes[change.id.saturating_sub(NEAR_CHANGES)..];
    let near = near.iter().take_while(|other| other.id <= change.id + NEAR_CHANGES);
    let others = near.filter(|other| other.id != change.id).filter(is_worded);
    let is_given_back = |side: Side| {
        let own: Vec<&str> = words(change.text(side)).take(MOST_WORDS + 1).collect();
        let short = others.clone().map(|other| other.text(side.other()));
        let short = short.filter(|text| words(text).nth(MOST_WORDS).is_none());
        let given: FxHashSet<&str> = short.flat_map(words).collect();
        (1..=MOST_WORDS).contains(&own.len()) && own.iter().all(|word| given.contains(word))
    };
    is_worded(&change) && Side::any(is_given_back)
}

#[test]
fn words_that_come_back_beside_their_place_may_be_misplaced() {
    use onediff_model::{NodeKind, Pair, Quote};
    let texts = [("Order Date", ""), ("", "Order"), ("", "Date"), ("", "at once")];
    let changes = texts.iter().enumerate().map(|(id, &(old, new))| {
        let mut change = Change::new(id, ChangeKind::Replace, NodeKind::Body, Pair::default());
        change.old = Some(Quote::new(old));
        change.new = Some(Quote::new(new));
        change
    });
    let changes: Vec<Change> = changes.collect();
    let doubted: Vec<bool> = changes.iter().map(|own| may_be_misplaced(&changes, own)).collect();
    assert_eq!(doubted, [true, true, true, false]);
}
