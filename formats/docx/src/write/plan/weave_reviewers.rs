//! Lays several reviewers' versions of one story into one order.
//!
//! The original's text appears once, deleted by everyone who deleted it. What they inserted at one
//! place stands side by side, and once if it is the same. Each reviewer's items, with the rest
//! rejected, are that reviewer's story.

use std::sync::Arc;

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use super::borrowed::Borrowed;
use super::credit::Credit;
use super::inserted_units::add_insertions;
use super::merged::{Item, Merged, Version};
use super::restyling::{FileSection, Restyling, restyling};
use super::trackable::drop_broken_moves;
use crate::source::{Kind, SLOTS, Section, Source};

/// What sets one version of a section apart from another.
pub(crate) struct Look<'a> {
    pub properties: Borrowed<'a>,
    pub running: [Option<RunningStory<'a>>; SLOTS],
}

/// A header or footer, in a form that compares between reviewers.
#[derive(PartialEq, Eq)]
pub(super) enum RunningStory<'a> {
    /// It stands for the original's story at this position.
    Original(usize),
    /// A reviewer added it, with this text.
    Added(&'a str),
}

/// Gives the look of a section of the original or of a reviewer's version.
pub(crate) type Looks<'l, 'a> = dyn Fn(Option<u16>, &'a Source, &'a Section) -> Look<'a> + 'l;

struct Weaver<'w, 'a> {
    merged: Merged<'a>,
    looks: &'w Looks<'w, 'a>,
    /// Whether the next piece of the original starts a paragraph.
    is_at_start: bool,
}

/// How far a reviewer's story has been woven in.
#[derive(Clone, Copy, Default)]
struct Cursor {
    item: usize,
    /// The bytes of that item that are done.
    used: usize,
}

/// `stories` has the same story of the original as each reviewer changed it.
pub(super) fn weave<'a>(stories: &[Arc<Merged<'a>>], looks: &Looks<'_, 'a>) -> Merged<'a> {
    let mut merged =
        Merged::new(stories[0].versions.clone(), Vec::with_capacity(stories[0].items.len()));
    merged.further = stories[1..].iter().map(|story| story.versions.new.clone()).collect();
    let mut weaver = Weaver { merged, looks, is_at_start: true };
    let mut cursors = vec![Cursor::default(); stories.len()];
    let mut inserted = vec![Vec::new(); stories.len()];
    let mut markers = Vec::new();
    let mut pieces = Vec::new();
    loop {
        // Each reviewer's story is taken up to the next piece of the original.
        for (reviewer, (story, cursor)) in stories.iter().zip(&mut cursors).enumerate() {
            while let Some(&item) = story.items.get(cursor.item) {
                let item = Item { credit: Credit::of(reviewer), ..item };
                let token = weaver.merged.any(&item);
                if item.only() == Some(Side::New) {
                    if token.kind != Kind::Noise {
                        inserted[reviewer].push(item);
                    }
                } else if !token.is_annotation() {
                    break;
                } else if reviewer == 0 {
                    markers.push(item);
                }
                cursor.item += 1;
            }
        }
        // A bookmark at the start of a paragraph stays with it, and one at its end is not drawn on.
        if !weaver.is_at_start {
            weaver.merged.items.append(&mut markers);
        }
        add_insertions(&mut weaver.merged, &mut inserted, weaver.is_at_start);
        weaver.merged.items.append(&mut markers);

        // The piece ends where the first reviewer's edits cut it.
        let rests = stories.iter().zip(&cursors).map(|(story, cursor)| {
            Some(story.items.get(cursor.item)?.length as usize - cursor.used)
        });
        let Some(length) = rests.min().flatten() else { break };
        pieces.clear();
        for (reviewer, (story, cursor)) in stories.iter().zip(&mut cursors).enumerate() {
            let item = &story.items[cursor.item];
            pieces.push(Item {
                credit: Credit::of(reviewer),
                ..item.part(cursor.used..cursor.used + length)
            });
            cursor.used += length;
            if cursor.used == item.length as usize {
                *cursor = Cursor { item: cursor.item + 1, used: 0 };
            }
        }
        weaver.keep_or_delete(&pieces);
    }
    let ending = weaver.last_section_credit();
    let mut merged = weaver.merged;
    merged.ending = ending.unwrap_or(Credit::FIRST);
    credit_comments(&mut merged);
    drop_cut_moves(&mut merged);
    drop_broken_moves(&mut merged);
    merged
}

impl<'a> Weaver<'_, 'a> {
    /// Adds a piece of the original, given what each reviewer has in its place.
    fn keep_or_delete(&mut self, pieces: &[Item]) {
        let deletions = pieces.iter().filter(|piece| piece.only().is_some());
        let deleted = deletions.copied().reduce(|first, next| {
            let moved = first.moved.filter(|_| next.moved.is_some());
            Item { moved, credit: first.credit.with(next.credit), ..first }
        });
        let kept = self.most_restyled(pieces.iter().filter(|piece| piece.only().is_none()));
        if let Some((extent, restyled)) = kept
            && extent != Restyling::None
            && deleted.is_some()
        {
            self.merged.restyled.insert(self.merged.items.len(), restyled);
        }
        let item = deleted.or(kept.map(|(_, item)| item)).unwrap_or(pieces[0]);
        let token = self.merged.any(&item);
        self.is_at_start = token.kind == Kind::Mark || !token.is_inline;
        self.merged.items.push(item);
    }

    /// Of the pieces that reviewers kept, the first whose look changed most, and by how much. It is
    /// credited to all who agree with it.
    fn most_restyled<'p>(
        &self,
        pieces: impl DoubleEndedIterator<Item = &'p Item> + Clone,
    ) -> Option<(Restyling, Item)> {
        let measured = pieces.clone().rev().map(|piece| (self.restyling_from(None, piece), piece));
        let (most, chosen) = measured.max_by_key(|(extent, _)| *extent)?;
        if most == Restyling::None {
            return Some((most, *chosen));
        }
        let mut credit = chosen.credit;
        for piece in pieces {
            if self.restyling_from(None, piece) == most
                && self.restyling_from(Some(chosen), piece) < most
            {
                credit = credit.with(piece.credit);
            }
        }
        Some((most, Item { credit, ..*chosen }))
    }

    /// How a reviewer's piece differs from that of another reviewer, or else from the original.
    fn restyling_from(&self, other: Option<&Item>, piece: &Item) -> Restyling {
        let items = Pair::new(
            other.map_or((piece, Side::Old), |other| (other, Side::New)),
            (piece, Side::New),
        );
        let sides = items.map(|(item, side)| {
            Some((self.merged.version(item, side), self.merged.token(item, side)?))
        });
        let Some((old, new)) = sides.old.zip(sides.new) else { return Restyling::None };
        let versions = Pair::new(other, Some(piece)).map(|item| Some(item?.credit.version));
        restyling(Pair::new(old, new), |sections| self.is_same_section(sections, versions))
    }

    /// `versions` has the reviewer of each section; none for the original's.
    fn is_same_section(
        &self,
        sections: Pair<FileSection<'a>>,
        versions: Pair<Option<u16>>,
    ) -> bool {
        let looks = Pair::from_fn(|side| {
            let (source, section) = sections[side];
            (self.looks)(versions[side], source, section)
        });
        looks.old.running == looks.new.running && looks.old.properties.is_like(looks.new.properties)
    }

    /// In the body: the first reviewer who changed the last section, with all who agree.
    fn last_section_credit(&self) -> Option<Credit> {
        let original = Some(&self.merged.versions.old)
            .filter(|version| version.story == 0)
            .and_then(last_section)?;
        let copies = [&self.merged.versions.new].into_iter().chain(&self.merged.further);
        let ends: Vec<_> = copies.filter_map(last_section).zip((0..).map(Credit::of)).collect();
        let &(changed, first) = ends.iter().find(|&&(section, credit)| {
            !self.is_same_section(
                Pair::new(original, section),
                Pair::new(None, Some(credit.version)),
            )
        })?;
        let mut agreeing = first;
        for (section, credit) in ends {
            if self.is_same_section(
                Pair::new(changed, section),
                Pair::new(first.version, credit.version).map(Some),
            ) {
                agreeing = agreeing.with(credit);
            }
        }
        Some(agreeing)
    }
}

fn last_section<'a>(version: &Version<'a>) -> Option<FileSection<'a>> {
    Some((version.source, version.source.sections.last()?))
}

/// A comment of the original goes, if at all, with whoever deleted its paragraph.
fn credit_comments(merged: &mut Merged<'_>) {
    let mut credit = Credit::FIRST;
    for at in (0..merged.items.len()).rev() {
        let item = merged.items[at];
        match merged.any(&item).kind {
            Kind::Mark => credit = item.credit,
            Kind::CommentReference if item.only() == Some(Side::Old) => {
                merged.items[at].credit = credit
            }
            _ => {}
        }
    }
}

/// A move that another reviewer's deletion cut into no longer has the same words at both ends.
fn drop_cut_moves(merged: &mut Merged<'_>) {
    let mut sizes: FxHashMap<_, Pair<usize>> = FxHashMap::default();
    for item in &merged.items {
        if let Some((stretch, side)) = item.moved.zip(item.only()) {
            sizes.entry((item.credit, stretch)).or_default()[side] += item.span(side).len();
        }
    }
    for item in &mut merged.items {
        item.moved = item.moved.filter(|&stretch| {
            sizes.get(&(item.credit, stretch)).is_some_and(|size| size.old == size.new)
        });
    }
}
