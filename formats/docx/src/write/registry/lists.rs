//! Finds the host's list for each list of another file.
//!
//! Lists of one definition share their counters, so definitions pair one to one; then every label
//! comes out the same under the host's ids.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use onediff_model::Side;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formatting::Format;
use crate::source::{FileId, Kind, Source};
use crate::write::plan::Merged;
use crate::xml::ElementId;

pub(crate) struct Lists<'a> {
    host: &'a Source,
    /// The `w:numId` here of another file's list.
    pub ids: FxHashMap<(FileId, i64), i64>,
    /// The `w:abstractNumId` here of another file's definition.
    pub definitions: FxHashMap<(FileId, ElementId), i64>,
    pub last_id: i64,
    pub last_definition: i64,
    pub added_definitions: String,
    pub added_lists: String,
}

impl<'a> Lists<'a> {
    pub fn new(
        host: &'a Source,
        side: Side,
        others: &[&'a Source],
        stories: &[Arc<Merged<'a>>],
    ) -> Self {
        let mut lists = Lists {
            host,
            ids: FxHashMap::default(),
            definitions: FxHashMap::default(),
            last_id: highest_id(host, "w:numId"),
            last_definition: highest_id(host, "w:abstractNumId"),
            added_definitions: String::new(),
            added_lists: String::new(),
        };
        for &other in others.iter().filter(|other| !other.numbering.lists.is_empty()) {
            lists.pair(other, votes(host, side, other, stories));
        }
        lists
    }

    /// Pairs the lists that share the most paragraphs first, and of equals those with the same id.
    fn pair(&mut self, other: &Source, votes: BTreeMap<(i64, i64), usize>) {
        let mut deepest_used: FxHashMap<ElementId, usize> = FxHashMap::default();
        for (id, depth) in other.formats.iter().filter_map(|format| other.numbering.place(format)) {
            let deepest = deepest_used.entry(other.numbering.lists[&id].definition).or_default();
            *deepest = depth.max(*deepest);
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&((theirs, ours), count)| (Reverse(count), theirs != ours));
        let mut our_definitions = FxHashMap::default();
        let mut their_definitions = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for ((their_id, our_id), _) in votes {
            let Some(theirs) = other.numbering.lists.get(&their_id) else { continue };
            let Some(ours) = self.host.numbering.lists.get(&our_id) else { continue };
            let is_paired = self.ids.contains_key(&(other.id(), their_id));
            let crosses_definitions = our_definitions
                .get(&theirs.definition)
                .is_some_and(|&known| known != ours.definition)
                || their_definitions
                    .get(&ours.definition)
                    .is_some_and(|&known| known != theirs.definition);
            // A list restarts only on its first use, so it cannot stand for two.
            let is_used_up = ours.restarts() && taken.contains(&our_id);
            if is_paired || crosses_definitions || is_used_up {
                continue;
            }
            let deepest = deepest_used.get(&theirs.definition).copied().unwrap_or(0);
            if (0..=deepest).all(|depth| theirs.counts_like(ours, depth)) {
                our_definitions.insert(theirs.definition, ours.definition);
                their_definitions.insert(ours.definition, theirs.definition);
                taken.insert(our_id);
                self.ids.insert((other.id(), their_id), our_id);
                let definition =
                    self.host.numbering.xml.as_ref().map(|xml| xml.element(ours.definition));
                let number = definition.and_then(|definition| definition.number("w:abstractNumId"));
                self.definitions.insert((other.id(), theirs.definition), number.unwrap_or(0));
            }
        }
    }

    /// Whether a list of the host counts on with the list of `other` that has the id `theirs`.
    pub fn stands_for(&self, ours: Option<i64>, other: &Source, theirs: Option<i64>) -> bool {
        let lists = &self.host.numbering.lists;
        let theirs = theirs.filter(|id| other.numbering.lists.contains_key(id));
        let (Some(ours), Some(theirs)) = (ours.and_then(|id| lists.get(&id)), theirs) else {
            return ours.is_none_or(|id| !lists.contains_key(&id)) && theirs.is_none();
        };
        let partner = self.ids.get(&(other.id(), theirs)).and_then(|id| lists.get(id));
        partner.is_some_and(|partner| partner.element == ours.element || partner.is_twin_of(ours))
    }

    /// Whether two paragraphs stand in the same list. One that comes with the style is the style's
    /// affair.
    pub fn is_same_list(&self, ours: &Format, other: &Source, theirs: &Format) -> bool {
        ours.list.id.or(theirs.list.id).is_none()
            || self.stands_for(ours.list_id(), other, theirs.list_id())
    }
}

/// How many shared paragraphs each pair of lists has, by the other file's id and the host's.
fn votes(
    host: &Source,
    side: Side,
    other: &Source,
    stories: &[Arc<Merged<'_>>],
) -> BTreeMap<(i64, i64), usize> {
    let mut votes: BTreeMap<_, _> = other.numbering.lists.keys().map(|&id| ((id, id), 0)).collect();
    for merged in
        stories.iter().filter(|merged| merged.versions[side.other()].source.id() == other.id())
    {
        for item in merged.items.iter().filter(|item| merged.any(item).kind == Kind::Mark) {
            let list = |source: &Source, side: Side| {
                Some(source.numbering.place(source.format(merged.token(item, side)?.paragraph))?.0)
            };
            if let Some(pair) = list(other, side.other()).zip(list(host, side)) {
                *votes.entry(pair).or_default() += 1;
            }
        }
    }
    votes
}

fn highest_id(host: &Source, attribute: &str) -> i64 {
    let children = host.numbering.xml.iter().flat_map(|xml| xml.root().children());
    let highest = children.filter_map(|child| child.number(attribute)).max().unwrap_or(0);
    highest.clamp(0, i32::MAX.into())
}
