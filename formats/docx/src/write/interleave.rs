//! Lays several reviewers' versions of one story into one order.
//!
//! The original's text appears once, deleted by everyone who deleted it. What they inserted at one place stands
//! side by side, and once if it is the same. Each reviewer's items, with the rest rejected, are that reviewer's story.

use std::sync::Arc;

use onediff_model::{Pair, Side};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::merge::{Item, Merged, Version};
use super::revision::Credit;
use super::{Borrowed, settle};
use crate::source::{Kind, SLOTS, Section, Source, Token};
use crate::xml::Tag;

/// What sets one version of a section apart from another.
pub(super) struct Look<'a> {
    pub properties: Borrowed<'a>,
    pub running: [Option<Result<usize, &'a str>>; SLOTS],
}

/// Gives the look of a section of the original or of a reviewer's version.
pub(super) type Looks<'l, 'a> = dyn Fn(Option<u16>, &'a Source, &'a Section) -> Look<'a> + 'l;

/// An inserted paragraph, table, row or run of words, which is shared as a whole or not at all.
struct Unit {
    items: Vec<Item>,
    /// None where it cannot be shared.
    digest: Option<u128>,
}

struct Weaver<'w, 'a> {
    merged: Merged<'a>,
    looks: &'w Looks<'w, 'a>,
    is_at_start: bool,
}

pub(super) fn interleave<'a>(stories: &[Arc<Merged<'a>>], looks: &Looks<'_, 'a>) -> Merged<'a> {
    let mut merged =
        Merged::new(stories[0].versions.clone(), Vec::with_capacity(stories[0].items.len()));
    merged.further = stories[1..].iter().map(|story| story.versions.new.clone()).collect();
    let mut weaver = Weaver { merged, looks, is_at_start: true };
    let mut cursors = vec![(0, 0); stories.len()];
    let (mut inserted, mut markers, mut pieces) =
        (vec![Vec::new(); stories.len()], Vec::new(), Vec::new());
    loop {
        for (reviewer, (story, (at, _))) in stories.iter().zip(&mut cursors).enumerate() {
            while let Some(&item) = story.items.get(*at) {
                let item = Item { credit: Credit::of(reviewer), ..item };
                match (item.only(), weaver.merged.any(&item).kind) {
                    (Some(Side::New), Kind::Noise) => {}
                    (Some(Side::New), _) => inserted[reviewer].push(item),
                    (_, kind) if is_annotation(kind) => {
                        markers.extend((reviewer == 0).then_some(item))
                    }
                    _ => break,
                }
                *at += 1;
            }
        }
        // A bookmark at the start of a paragraph stays with it, and one at its end is not drawn on.
        if !weaver.is_at_start {
            weaver.merged.items.append(&mut markers);
        }
        weaver.insert(&mut inserted);
        weaver.merged.items.append(&mut markers);

        let fronts = stories
            .iter()
            .zip(&cursors)
            .map(|(story, &(at, used))| Some(story.items.get(at)?.span(Side::Old).len() - used));
        let Some(length) = fronts.min().flatten() else { break };
        pieces.clear();
        for (reviewer, (story, (at, used))) in stories.iter().zip(&mut cursors).enumerate() {
            let item = &story.items[*at];
            pieces.push(Item { credit: Credit::of(reviewer), ..item.part(*used..*used + length) });
            let is_done = *used + length == item.span(Side::Old).len();
            (*at, *used) = if is_done { (*at + 1, 0) } else { (*at, *used + length) };
        }
        weaver.keep_or_delete(&pieces);
    }
    weaver.finish()
}

fn is_annotation(kind: Kind) -> bool {
    matches!(kind, Kind::Marker | Kind::CommentReference | Kind::Noise)
}

impl<'a> Weaver<'_, 'a> {
    /// Adds a piece of the original, given what each reviewer has in its place.
    fn keep_or_delete(&mut self, pieces: &[Item]) {
        let deleted = pieces.iter().filter(|piece| piece.only().is_some());
        let joined = deleted.copied().reduce(|first, next| {
            let moved = first.moved.filter(|_| next.moved.is_some());
            Item { moved, credit: first.credit.with(next.credit), ..first }
        });
        let kept = self.most_restyled(pieces.iter().filter(|piece| piece.only().is_none()));
        if let Some((_, restyled)) = kept.filter(|&(distance, _)| distance > 0 && joined.is_some())
        {
            self.merged.restyled.insert(self.merged.items.len(), restyled);
        }
        let item = joined.or(kept.map(|(_, item)| item)).unwrap_or(pieces[0]);
        let token = self.merged.any(&item);
        self.is_at_start = token.kind == Kind::Mark || !token.is_inline;
        self.merged.items.push(item);
    }

    /// Of the pieces that reviewers kept, the one whose look changed most, and by how much. It is credited to all
    /// who agree with it.
    fn most_restyled<'p>(
        &self,
        pieces: impl DoubleEndedIterator<Item = &'p Item> + Clone,
    ) -> Option<(u8, Item)> {
        let own = |item: &Item| {
            (self.merged.version(item, Side::New), self.merged.token(item, Side::New))
        };
        let old = (&self.merged.versions.old, self.merged.token(pieces.clone().next()?, Side::Old));
        let distance = |a: Option<&Item>, b: &Item| {
            let (first, second) = (a.map_or(old, own), own(b));
            let versions = Pair::new(a, Some(b)).map(|item| Some(item?.credit.version));
            first.1.zip(second.1).map_or(0, |(x, y)| {
                distance(Pair::new((first.0, x), (second.0, y)), |own| {
                    self.is_same_section(own, versions)
                })
            })
        };
        let measured = pieces.clone().rev().map(|piece| (distance(None, piece), piece));
        let (most, chosen) = measured.max_by_key(|(most, _)| *most)?;
        let agreeing = pieces.filter(|piece| {
            most > 0 && distance(None, piece) == most && distance(Some(chosen), piece) < most
        });
        let credit = agreeing.fold(chosen.credit, |credit, piece| credit.with(piece.credit));
        Some((most, Item { credit, ..*chosen }))
    }

    fn is_same_section(
        &self,
        sections: Pair<(&'a Source, &'a Section)>,
        versions: Pair<Option<u16>>,
    ) -> bool {
        let looks =
            Pair::from_fn(|side| (self.looks)(versions[side], sections[side].0, sections[side].1));
        looks.old.running == looks.new.running && looks.old.properties.is_like(looks.new.properties)
    }

    /// Adds what each reviewer inserted here. At the start of a paragraph whole blocks come before words, and
    /// further on words come before new paragraphs, so that no words land in another reviewer's paragraph.
    fn insert(&mut self, inserted: &mut [Vec<Item>]) {
        if inserted.iter().all(Vec::is_empty) {
            return;
        }
        let mut phases: [Vec<Unit>; 2] = Default::default();
        for items in inserted {
            let mut units = self.units(std::mem::take(items));
            let has_border =
                |unit: &Unit| unit.items.iter().any(|item| is_border(self.merged.any(item)));
            let cut = match self.is_at_start {
                true => units.iter().rposition(has_border).map_or(0, |last| last + 1),
                false => units.iter().position(has_border).unwrap_or(units.len()),
            };
            let later = units.split_off(cut);
            self.add_units(&mut phases[0], units);
            self.add_units(&mut phases[1], later);
        }
        self.merged.items.extend(phases.into_iter().flatten().flat_map(|unit| unit.items));
    }

    /// Cuts after each block at the start of a paragraph, and otherwise before each mark; never within a table,
    /// field or control.
    fn units(&self, items: Vec<Item>) -> Vec<Unit> {
        let (mut units, mut current, mut depth) = (Vec::new(), Vec::new(), 0usize);
        let ends: FxHashSet<usize> =
            items.iter().filter_map(|item| item.index(Side::New)).collect();
        for item in items {
            let token = self.merged.any(&item);
            let is_paired = ends.contains(&(token.partner as usize));
            if depth == 0 && !self.is_at_start && token.kind == Kind::Mark && !current.is_empty() {
                units.push(self.unit(std::mem::take(&mut current), &ends));
            }
            depth += usize::from(
                matches!(token.kind, Kind::Enter | Kind::FieldBegin)
                    || token.kind == Kind::Open && is_paired,
            );
            let closes = matches!(token.kind, Kind::Leave | Kind::FieldEnd)
                || token.kind == Kind::Close && is_paired;
            depth = depth.saturating_sub(usize::from(closes));
            current.push(item);
            if depth == 0 && self.is_at_start && is_border(token) {
                units.push(self.unit(std::mem::take(&mut current), &ends));
            }
        }
        units.extend((!current.is_empty()).then(|| self.unit(current, &ends)));
        units
    }

    fn unit(&self, items: Vec<Item>, present: &FxHashSet<usize>) -> Unit {
        let (mut digest, mut link, mut is_whole, mut is_empty) = (Xxh3::new(), "", true, true);
        for item in items.iter().filter(|item| !is_annotation(self.merged.any(item).kind)) {
            let (version, token) = (self.merged.version(item, Side::New), self.merged.any(item));
            let (address, document) = (&version.source.link(token).address, version.document);
            if std::mem::replace(&mut link, address) != address {
                digest.update(address.as_bytes());
            }
            if token.kind != Kind::Mark {
                digest.update(document.text()[item.span(Side::New)].as_bytes());
            }
            if !token.is_plain() {
                digest.update(&[&[0xFF, token.kind as u8][..], &token.key.to_le_bytes()].concat());
            }
            for story in token.stories.clone().map(|story| &document.stories()[story as usize]) {
                digest.update(document.text()[document.node(story.root).span.clone()].as_bytes());
            }
            is_whole &= !matches!(token.kind, Kind::Open | Kind::Close | Kind::FieldBegin)
                || present.contains(&(token.partner as usize));
            is_empty = false;
        }
        Unit { digest: (is_whole && !is_empty).then(|| digest.digest128()), items }
    }

    /// Adds one reviewer's units to those of the reviewers before, keeping the order of both.
    fn add_units(&self, all: &mut Vec<Unit>, own: Vec<Unit>) {
        let (mut from, mut waiting) = (0, Vec::new());
        for unit in own {
            let Some(found) = all[from..]
                .iter()
                .position(|known| known.digest.is_some() && known.digest == unit.digest)
            else {
                waiting.push(unit);
                continue;
            };
            let at = from + found;
            self.share_unit(&mut all[at].items, unit.items);
            from = at + waiting.len() + 1;
            all.splice(at..at, waiting.drain(..));
        }
        all.append(&mut waiting);
    }

    /// Credits a unit to one more reviewer, whose comments and bookmarks in it then span all of it.
    fn share_unit(&self, known: &mut Vec<Item>, twin: Vec<Item>) {
        let token = |item: &Item| self.merged.any(item);
        let is_moved = twin.iter().any(|item| item.moved.is_some());
        for item in known.iter_mut().filter(|item| !is_annotation(token(item).kind)) {
            (item.credit, item.moved) =
                (item.credit.with(twin[0].credit), item.moved.filter(|_| is_moved));
        }
        for item in twin.into_iter().filter(|item| is_annotation(token(item).kind)) {
            let element = self.merged.version(&item, Side::New).element(token(&item));
            let is_start = element.is_some_and(|own| {
                own.tag() == Tag::BookmarkStart || own.name().ends_with("Start")
            });
            let last_mark = known
                .iter()
                .rposition(|own| token(own).kind == Kind::Mark)
                .filter(|_| self.is_at_start);
            let at = match (is_start, token(&item).is_inline) {
                (true, true) => known.iter().position(|own| token(own).is_inline).unwrap_or(0),
                (true, false) => 0,
                (false, true) => last_mark.unwrap_or(known.len()),
                (false, false) => known.len(),
            };
            known.insert(at, item);
        }
    }

    fn finish(mut self) -> Merged<'a> {
        // A comment of the original goes, if at all, with whoever deleted its paragraph.
        let mut credit = Credit::of(0);
        for at in (0..self.merged.items.len()).rev() {
            let item = self.merged.items[at];
            match self.merged.any(&item).kind {
                Kind::Mark => credit = item.credit,
                Kind::CommentReference if item.only() == Some(Side::Old) => {
                    self.merged.items[at].credit = credit
                }
                _ => {}
            }
        }
        // A move that another reviewer's deletion cut into no longer has the same words at both ends.
        let mut sizes: FxHashMap<_, Pair<usize>> = FxHashMap::default();
        for item in &self.merged.items {
            if let Some((stretch, side)) = item.moved.zip(item.only()) {
                sizes.entry((item.credit, stretch)).or_default()[side] += item.span(side).len();
            }
        }
        for item in &mut self.merged.items {
            item.moved = item.moved.filter(|&stretch| {
                sizes.get(&(item.credit, stretch)).is_some_and(|size| size.old == size.new)
            });
        }
        settle::check_moves(&mut self.merged);

        let sections =
            |version: &Version<'a>| Some((version.source, version.source.sections.last()?));
        let versions = [&self.merged.versions.new].into_iter().chain(&self.merged.further);
        let ends: Vec<_> = versions
            .filter_map(sections)
            .enumerate()
            .map(|(at, own)| (Credit::of(at), own))
            .collect();
        if let Some(old) =
            sections(&self.merged.versions.old).filter(|_| self.merged.versions.old.story == 0)
        {
            let is_like = |version: Option<u16>, a, (credit, b): (Credit, _)| {
                self.is_same_section(Pair::new(a, b), Pair::new(version, Some(credit.version)))
            };
            if let Some(&(first, section)) = ends.iter().find(|&&end| !is_like(None, old, end)) {
                let agreeing =
                    ends.iter().filter(|&&end| is_like(Some(first.version), section, end));
                self.merged.ending = agreeing.fold(first, |credit, end| credit.with(end.0));
            }
        }
        self.merged
    }
}

/// How much two versions of one token differ in their look. Word records one change of each, so the most wins.
pub(super) fn distance<'a>(
    own: Pair<(&Version<'a>, &Token)>,
    is_same_section: impl Fn(Pair<(&'a Source, &'a Section)>) -> bool,
) -> u8 {
    let paragraphs = own.map(|(version, token)| version.source.format(token.paragraph));
    let runs = own.map(|(version, token)| version.source.format(token.format));
    let token = own.old.1;
    let table_differs = |name: &str| {
        let part = own.map(|(version, token)| Borrowed {
            source: version.source,
            part: 0,
            element: version.element(token).and_then(|own| own.named(name)),
        });
        !part.old.is_like(part.new)
    };
    let section = || {
        own.map(|(version, token)| (version.source, &version.source.sections[token.extra as usize]))
    };
    match token.kind {
        Kind::Enter => {
            u8::from(super::properties::TABLE_GROUPS.iter().any(|name| table_differs(name)))
        }
        Kind::Mark if token.key != 0 && !is_same_section(section()) => 4,
        Kind::Mark if !paragraphs.old.is_same_paragraph(paragraphs.new) => 3,
        _ if token.shows_format()
            && !runs.old.is_same_run(&paragraphs.old.style, runs.new, &paragraphs.new.style) =>
        {
            2
        }
        kind => u8::from(kind == Kind::Mark && paragraphs.old.list != paragraphs.new.list),
    }
}

fn is_border(token: &Token) -> bool {
    token.kind == Kind::Mark || !token.is_inline && token.kind != Kind::Marker
}
