//! Tells the tracked changes of the last round from those that an earlier draft had pending.

use rustc_hash::FxHashSet;

use super::package::settle_by;
use crate::error::Result;
use crate::package::Package;
use crate::xml::{Element, Tag};

/// The author and the date of a revision.
type Stamp = (String, String);

fn stamp(revision: Element<'_>) -> Stamp {
    let attribute = |name| revision.attribute(name).unwrap_or_default().into_owned();
    (attribute("w:author"), attribute("w:date"))
}

/// The date and the words of a revision, which stay when its author's name is scrubbed.
fn dated_words(revision: Element<'_>) -> Stamp {
    let leaves = revision.subtree().filter(|element| element.subtree().nth(1).is_none());
    (stamp(revision).1, leaves.map(Element::text).collect())
}

fn stamps(package: &Package, stamp: fn(Element<'_>) -> Stamp) -> Result<FxHashSet<Stamp>> {
    let mut stamps = FxHashSet::default();
    for name in package.text_parts()? {
        if let Some(xml) = package.xml(&name)? {
            let revisions = xml
                .root()
                .subtree()
                .filter(|element| matches!(element.tag(), Tag::Added | Tag::Removed));
            stamps.extend(revisions.map(stamp));
        }
    }
    Ok(stamps)
}

/// Accepts the revisions that `earlier` has too, and rejects the rest. False, with nothing done, if
/// names or dates were scrubbed, so that the rounds cannot be told apart.
pub(crate) fn undo_last_round(package: &mut Package, earlier: &Package) -> Result<bool> {
    let (pending, all) = (stamps(earlier, stamp)?, stamps(package, stamp)?);
    let is_dated = pending.iter().chain(&all).all(|(_, date)| !date.is_empty());
    let has_other_authors =
        all.iter().any(|(author, _)| pending.iter().all(|(known, _)| known != author));
    let is_renamed = pending.is_disjoint(&all)
        && !stamps(earlier, dated_words)?.is_disjoint(&stamps(package, dated_words)?);
    // One name with one date may be a tool's, on every round that it writes.
    let is_one_stamp = !has_other_authors && all.len() == 1 && pending == all;
    let is_told_by_name = has_other_authors && !pending.is_disjoint(&all);
    if is_renamed || is_one_stamp || !is_dated && !is_told_by_name {
        return Ok(false);
    }
    settle_by(package, &|revision| Some(pending.contains(&stamp(revision))), true)?;
    Ok(true)
}
