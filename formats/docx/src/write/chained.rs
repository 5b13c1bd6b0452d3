//! Credits each revision from the first version of a chain to the last to the step that brought it.

use std::borrow::Cow;

use onediff_compare::Chain;
use onediff_model::{Change, Pair, Side, Span};
use rustc_hash::FxHashMap;

use super::interleave::distance;
use super::merge::{Item, Merged, Version};
use super::revision::Credit;
use super::{Borrowed, remarks};
use crate::read::properties;
use crate::source::{Kind, Section, Source, Token};
use crate::xml::Tag;

pub(crate) struct Steps<'a> {
    pub chain: &'a Chain,
    /// Each version's file, where it is a Word file.
    pub sources: &'a [Option<&'a Source>],
    /// The net changes by where they start in the last version, one for each place.
    by_start: Vec<&'a Change>,
}

/// The first version is nobody's work, so the second is the first author.
fn credit_of(version: usize) -> Credit {
    Credit { authors: 1 << (version - 1), ..Credit::FIRST }
}

fn is_same_section(sections: Pair<(&Source, &Section)>) -> bool {
    let own = sections.map(|(source, section)| Borrowed::section(source, section));
    own.old.is_like(own.new)
}

impl<'a> Steps<'a> {
    pub fn new(chain: &'a Chain, sources: &'a [Option<&'a Source>]) -> Self {
        let mut by_start: Vec<&Change> = chain.net().changes().iter().collect();
        by_start.sort_by_key(|change| change.spans.new.start);
        by_start.dedup_by_key(|change| change.spans.new.start);
        Steps { chain, sources, by_start }
    }

    fn last(&self) -> usize {
        self.chain.steps().len()
    }

    /// The earliest Word version from which on `holds` does, to the last.
    fn since(&self, holds: impl Fn(usize, &'a Source) -> bool) -> Credit {
        let earlier = (1..self.last())
            .rev()
            .filter_map(|version| Some((version, (*self.sources.get(version)?)?)));
        let same = earlier.take_while(|&(version, source)| holds(version, source));
        credit_of(same.last().map_or(self.last(), |(version, _)| version))
    }

    /// The story of a version that has the place at `offset` in the last, and the position of the token there.
    fn place(
        &self,
        version: usize,
        source: &'a Source,
        offset: usize,
    ) -> Option<(Version<'a>, usize)> {
        let (document, offset) =
            (self.chain.document(version), self.chain.carry(offset, self.last(), version));
        let block = document.block_at(offset)?;
        let story = document.stories().partition_point(|story| story.root <= block) - 1;
        let tokens = &source.stories.get(story)?.tokens;
        let at = tokens
            .partition_point(|token| token.end as usize <= offset)
            .min(tokens.len().checked_sub(1)?);
        Some((Version { document, source, story, tokens: Cow::Borrowed(tokens) }, at))
    }

    /// Who gave a shared run, paragraph, table, row or cell its last look.
    fn restyled_by(&self, last: &Version<'a>, token: &Token, offset: usize) -> Credit {
        self.since(|version, source| {
            let Some((own, at)) = self.place(version, source, offset) else { return false };
            let tag = |version: &Version<'a>, token: &Token| {
                version.element(token).map(|element| element.tag())
            };
            let twin = match token.kind {
                Kind::Mark => own.tokens[at..].iter().find(|other| other.kind == Kind::Mark),
                Kind::Enter => own.tokens[..=at].iter().rfind(|other| {
                    other.kind == Kind::Enter && tag(&own, other) == tag(last, token)
                }),
                _ => own.tokens.get(at).filter(|other| other.is_inline && other.kind != Kind::Mark),
            };
            twin.filter(|twin| token.kind != Kind::Mark || twin.key == token.key).is_some_and(
                |twin| distance(Pair::new((&own, twin), (last, token)), is_same_section) == 0,
            )
        })
    }

    /// Who last altered the fields, links, objects, controls or hidden text of the paragraph at `offset`. If nobody
    /// did, it is replaced for the sake of a change nearby, and goes with that.
    fn rewired_by(&self, offset: usize) -> Credit {
        let wiring = |version: usize, source: &'a Source| {
            let (own, at) = self.place(version, source, offset)?;
            let start = own.tokens[..at]
                .iter()
                .rposition(|token| token.kind == Kind::Mark)
                .map_or(0, |at| at + 1);
            let tokens = own.tokens[start..].iter().take_while(|token| token.kind != Kind::Mark);
            let wired = tokens
                .filter(|token| !matches!(token.kind, Kind::Marker | Kind::Noise))
                .map(|token| {
                    let frame = if token.kind == Kind::Drawing { token.extra } else { 0 };
                    (
                        (!token.is_plain()).then_some((token.kind, token.key, frame)),
                        &source.link(token).address,
                    )
                });
            let mut wired: Vec<_> = wired.collect();
            wired.dedup();
            Some(wired)
        };
        let last =
            self.sources.last().copied().flatten().and_then(|source| wiring(self.last(), source));
        let is_same = |version, source| last.is_some() && wiring(version, source) == last;
        let next = self.by_start.partition_point(|change| change.spans.new.start < offset);
        let changes = self.by_start[next.saturating_sub(1)..].iter().take(2);
        let is_untouched = self
            .sources
            .iter()
            .zip(0..)
            .all(|(source, version)| source.is_none_or(|own| is_same(version, own)));
        let nearest = is_untouched
            .then(|| changes.min_by_key(|change| change.spans.new.start.abs_diff(offset)));
        nearest
            .flatten()
            .map_or_else(|| self.since(is_same), |change| credit_of(self.chain.version_of(change)))
    }

    /// Who gave the style of this name its last definition.
    pub fn redefined_by(&self, name: &str) -> Credit {
        let definition = |source: &Source| {
            let style = source.styles.with_name(name)?;
            Some(
                [Tag::ParagraphProperties, Tag::RunProperties]
                    .map(|tag| properties(style.child(tag))),
            )
        };
        let last = self.sources.last().copied().flatten().and_then(definition);
        self.since(|_, source| definition(source) == last)
    }

    pub fn credit(&self, merged: &mut Merged<'a>) {
        let (mut items, mut offset) = (Vec::with_capacity(merged.items.len()), 0);
        for run in merged.items.chunk_by(|a, b| a.only().is_some() && b.only().is_some()) {
            let Some(_) = run[0].only() else {
                let own = Pair::from_fn(|side| {
                    (merged.version(&run[0], side), merged.token(&run[0], side))
                });
                let (span, mut item) = (run[0].span(Side::New), run[0]);
                if let (Some(old), Some(new)) = (own.old.1, own.new.1)
                    && distance(Pair::new((own.old.0, old), (own.new.0, new)), is_same_section) > 0
                {
                    item.credit = self.restyled_by(own.new.0, new, span.start);
                }
                offset = span.end;
                items.push(item);
                continue;
            };
            let added = run.iter().find(|item| item.only() == Some(Side::New));
            self.credit_gap(
                merged,
                run,
                added.map_or(offset, |item| item.span(Side::New).start),
                &mut items,
            );
        }
        merged.items = items;
        keep_together(merged);
        let last_section = |source: &'a Source| Some((source, source.sections.last()?));
        if let Some(last) = last_section(merged.versions.new.source) {
            merged.ending = self.since(|_, source| {
                last_section(source).is_some_and(|own| is_same_section(Pair::new(own, last)))
            });
        }
    }

    /// Cuts a run of deleted and inserted items where their authors change. What prints nothing goes with the
    /// text after it, or else before it.
    fn credit_gap(&self, merged: &Merged<'a>, gap: &[Item], offset: usize, out: &mut Vec<Item>) {
        let mut pieces: Vec<(Item, Option<Credit>)> = Vec::with_capacity(gap.len());
        for item in gap {
            let side = item.only().unwrap_or(Side::New);
            let (span, mut from, mut credit) = (item.span(side), 0, None);
            let is_text = merged.any(item).kind == Kind::Text;
            for (part, version) in self.chain.edited_by(side, span.clone()) {
                let (cut, own) = (part.start - span.start, Some(credit_of(version)));
                if credit.is_some() && credit != own && is_text {
                    pieces.push((item.part(std::mem::replace(&mut from, cut)..cut), credit));
                }
                credit = own;
            }
            pieces.push((item.part(from..span.len()), credit));
        }
        let last = pieces
            .iter()
            .rev()
            .find_map(|(_, credit)| *credit)
            .unwrap_or_else(|| self.rewired_by(offset));
        let mut next = Pair::from_fn(|side| {
            let own = pieces.iter().rev().filter(|(item, _)| item.only() == Some(side));
            own.filter_map(|(_, credit)| *credit).next().unwrap_or(last)
        });
        for (item, credit) in pieces.iter_mut().rev() {
            let next = &mut next[item.only().unwrap_or(Side::New)];
            *next = credit.unwrap_or(*next);
            item.credit = *next;
        }
        out.extend(pieces.into_iter().map(|(item, _)| item));
    }

    /// The place in the host's text of each reversal.
    pub fn remarked(&self, host: Side) -> Vec<Span> {
        let version = if host == Side::New { self.last() } else { 0 };
        let text = self.chain.document(version).text();
        let spans = self.chain.reversals().iter().map(|reversal| {
            let span = &self.chain.change(reversal.undone).spans.new;
            let carried = |offset: usize| {
                self.chain.carry(offset, reversal.undone.version, version).min(text.len())
            };
            let start = carried(span.start);
            start..carried(span.end).clamp(start, start + span.len())
        });
        spans.collect()
    }

    /// The lines of each reversal's comment.
    pub fn comments(&self) -> Vec<Vec<String>> {
        let comments = self.chain.reversals().iter().map(|reversal| {
            let words =
                reversal.text.replace('\n', " ¶ ").replace(onediff_model::OBJECT, "[object]");
            vec![
                format!("This was {}:", self.chain.course(reversal)),
                remarks::shortened(format!("“{words}”")),
            ]
        });
        comments.collect()
    }
}

/// Gives one author to what must be accepted or rejected together: both ends of a move, the parts of a field or
/// control, and a row with its cells.
fn keep_together(merged: &mut Merged<'_>) {
    let (mut moves, mut openers) = (FxHashMap::default(), FxHashMap::default());
    let mut entered: Vec<Option<Credit>> = Vec::new();
    for at in 0..merged.items.len() {
        let item = merged.items[at];
        let (token, mut credit) = (merged.any(&item), item.credit);
        if let Some(side) = item.only() {
            let opener = match token.kind {
                Kind::FieldBegin | Kind::Open => Some(item.tokens[side]),
                Kind::Close => Some(token.partner),
                _ => token.is_field_part().then_some(token.field),
            };
            credit =
                opener.map_or(credit, |opener| *openers.entry((side, opener)).or_insert(credit));
            credit = item.moved.map_or(credit, |stretch| *moves.entry(stretch).or_insert(credit));
            let is_cell = || {
                merged.version(&item, side).element(token).is_some_and(|own| own.tag() == Tag::Cell)
            };
            if token.kind == Kind::Enter && is_cell() {
                credit = entered.last().copied().flatten().unwrap_or(credit);
            }
        }
        match token.kind {
            Kind::Enter => entered.push(item.only().map(|_| credit)),
            Kind::Leave => drop(entered.pop()),
            _ => {}
        }
        merged.items[at].credit = credit;
    }
}
