//! Finds the host's list for each list of another file, and imports those that have none.
//!
//! Lists of one definition share their counters, so definitions pair one to one; then every label comes out
//! the same under the host's ids.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use onediff_model::{Pair, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::Merged;
use super::{Borrowed, Writer};
use crate::error::Result;
use crate::read::Format;
use crate::source::{FileId, Kind, Source};
use crate::xml::Element;

pub(super) struct Lists<'a> {
    host: &'a Source,
    ids: FxHashMap<(FileId, i64), i64>,
    /// The `w:abstractNumId` here of another file's definition.
    definitions: FxHashMap<(FileId, u32), i64>,
    last_id: i64,
    last_definition: i64,
    added_definitions: String,
    added_lists: String,
}

impl<'a> Lists<'a> {
    pub fn new(
        host: &'a Source,
        side: Side,
        others: &[&'a Source],
        stories: &[Arc<Merged<'a>>],
    ) -> Self {
        let highest = |attribute: &str| {
            let children = host.numbering.xml.iter().flat_map(|xml| xml.root().children());
            children
                .filter_map(|child| child.number(attribute))
                .max()
                .unwrap_or(0)
                .clamp(0, i32::MAX.into())
        };
        let (ids, definitions, added_definitions, added_lists) = Default::default();
        let (last_id, last_definition) = (highest("w:numId"), highest("w:abstractNumId"));
        let mut lists = Lists {
            host,
            ids,
            definitions,
            last_id,
            last_definition,
            added_definitions,
            added_lists,
        };
        for &other in others.iter().filter(|other| !other.numbering.lists.is_empty()) {
            lists.pair(other, votes(host, side, other, stories));
        }
        lists
    }

    fn pair(&mut self, other: &Source, votes: BTreeMap<(i64, i64), usize>) {
        let mut depths: FxHashMap<u32, usize> = FxHashMap::default();
        for (id, depth) in other.formats.iter().filter_map(|format| other.numbering.place(format)) {
            let deepest = depths.entry(other.numbering.lists[&id].definition).or_default();
            *deepest = depth.max(*deepest);
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&((theirs, ours), count)| (std::cmp::Reverse(count), theirs != ours));
        let (mut partners, mut taken) =
            (Pair::<FxHashMap<u32, u32>>::default(), FxHashSet::default());
        for ((their_id, our_id), _) in votes {
            let (Some(theirs), Some(ours)) =
                (other.numbering.lists.get(&their_id), self.host.numbering.lists.get(&our_id))
            else {
                continue;
            };
            let deepest = depths.get(&theirs.definition).copied().unwrap_or(0);
            let is_free = !self.ids.contains_key(&(other.id(), their_id))
                && partners
                    .old
                    .get(&theirs.definition)
                    .is_none_or(|&known| known == ours.definition)
                && partners
                    .new
                    .get(&ours.definition)
                    .is_none_or(|&known| known == theirs.definition)
                && !(ours.restarts() && taken.contains(&our_id));
            if is_free && (0..=deepest).all(|depth| theirs.counts_like(ours, depth)) {
                partners.old.insert(theirs.definition, ours.definition);
                partners.new.insert(ours.definition, theirs.definition);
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

    /// Whether two paragraphs stand in the same list. One that comes with the style is the style's affair.
    pub fn is_same_list(&self, ours: &Format, other: &Source, theirs: &Format) -> bool {
        let id = |format: &Format| format.list.0.or(format.style.list.0);
        ours.list.0.or(theirs.list.0).is_none() || self.stands_for(id(ours), other, id(theirs))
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

impl<'a> Writer<'a> {
    /// The id here of another file's list; 0, which is no list, if that file does not define it.
    pub fn import_list(&mut self, source: &'a Source, id: i64) -> Result<i64> {
        if let Some(&known) = self.lists.ids.get(&(source.id(), id)) {
            return Ok(known);
        }
        let Some((list, xml)) = source.numbering.lists.get(&id).zip(source.numbering.xml.as_ref())
        else {
            return Ok(0);
        };
        self.lists.last_id += 1;
        let fresh = self.lists.last_id;
        self.lists.ids.insert((source.id(), id), fresh);
        let copy_children = |this: &mut Self, parent: u32, out: &mut String| {
            let mut children =
                xml.element(parent).children().filter(|child| child.name() != "w:abstractNumId");
            children.try_for_each(|child| {
                this.copy(Borrowed { source, part: 0, element: Some(child) }, out)
            })
        };
        let key = (source.id(), list.definition);
        if !self.lists.definitions.contains_key(&key) {
            self.lists.last_definition += 1;
            self.lists.definitions.insert(key, self.lists.last_definition);
            let mut markup =
                format!("<w:abstractNum w:abstractNumId=\"{}\">", self.lists.last_definition);
            copy_children(self, list.definition, &mut markup)?;
            self.lists.added_definitions.extend([&markup, "</w:abstractNum>"]);
        }
        let mut markup = format!("<w:num w:numId=\"{fresh}\">");
        _ = write!(markup, "<w:abstractNumId w:val=\"{}\"/>", self.lists.definitions[&key]);
        copy_children(self, list.element, &mut markup)?;
        self.lists.added_lists.extend([&markup, "</w:num>"]);
        Ok(fresh)
    }

    pub fn write_lists(&mut self) -> Result<()> {
        if self.lists.added_lists.is_empty() {
            return Ok(());
        }
        self.rewrite_part("numbering", |this, root, out| {
            let rank = |child: &Element<'_>| match child.name() {
                "w:num" => 1,
                "w:numIdMacAtCleanup" => 2,
                _ => 0,
            };
            for (place, added) in
                [&this.lists.added_definitions, &this.lists.added_lists, ""].iter().enumerate()
            {
                let own = root
                    .into_iter()
                    .flat_map(Element::children)
                    .filter(|child| rank(child) == place);
                out.extend(own.map(Element::markup));
                out.push_str(added);
            }
            Ok(())
        })
    }
}
