//! Credits each revision from the first version of a chain to the last to the step that brought it.

use onediff_compare::Chain;
use onediff_model::{Change, OBJECT, Pair, Side, Span};
use rustc_hash::FxHashMap;

use super::comment_anchors::shortened;
use super::credit::{Authors, Credit};
use super::merged::{Item, Merged, Version};
use super::restyling::{Restyling, is_same_section, restyling, shared_sides};
use crate::formatting::{Properties, properties};
use crate::source::{Detail, Kind, Source, Token, WordFile};
use crate::xml::Tag;

pub(crate) struct ChainCredits<'a> {
    pub chain: &'a Chain,
    /// Each version's file, where it is a Word file.
    pub sources: &'a [Option<&'a Source>],
    /// The net changes by where they start in the last version, one for each place.
    by_start: Vec<&'a Change>,
}

/// The first version is nobody's work, so the second is the first author.
fn credit_of(version: usize) -> Credit {
    Credit { authors: Authors::only(version - 1), ..Credit::FIRST }
}

/// What a token of a paragraph is apart from its words, and where its link leads.
#[derive(PartialEq)]
struct NonText<'a> {
    /// Its kind and key, unless it is plain text.
    identity: Option<(Kind, u64)>,
    frame: Option<Detail>,
    address: &'a str,
}

impl<'a> ChainCredits<'a> {
    pub fn new(chain: &'a Chain, sources: &'a [Option<&'a Source>]) -> Self {
        let mut by_start: Vec<&Change> = chain.net().changes().iter().collect();
        by_start.sort_by_key(|change| change.spans.new.start);
        by_start.dedup_by_key(|change| change.spans.new.start);
        ChainCredits { chain, sources, by_start }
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

    /// The story of a version that has the place at `offset` in the last, and the position of the
    /// token there.
    fn place(
        &self,
        version: usize,
        source: &'a Source,
        offset: usize,
    ) -> Option<(Version<'a>, usize)> {
        let document = self.chain.document(version);
        let offset = self.chain.carry(offset, self.last(), version);
        let block = document.block_at(offset)?;
        let story = document.stories().partition_point(|story| story.root <= block) - 1;
        let tokens = &source.stories.get(story)?.tokens;
        let last = tokens.len().checked_sub(1)?;
        let at = tokens.partition_point(|token| token.end.get() <= offset).min(last);
        Some((Version::new(WordFile { document, source }, Some(story)), at))
    }

    /// Who gave a shared run, paragraph, table, row or cell its last look.
    fn restyled_by(&self, last: &Version<'a>, token: &Token, offset: usize) -> Credit {
        self.since(|version, source| {
            let Some((earlier, at)) = self.place(version, source, offset) else { return false };
            let tokens = &earlier.tokens;
            let twin = match token.kind {
                Kind::Mark => {
                    let mark = tokens[at..].iter().find(|other| other.kind == Kind::Mark);
                    mark.filter(|mark| mark.ends_section() == token.ends_section())
                }
                Kind::Enter => tokens[..=at].iter().rfind(|other| {
                    other.kind == Kind::Enter && earlier.tag(other) == last.tag(token)
                }),
                _ => tokens.get(at).filter(|other| other.is_inline && other.kind != Kind::Mark),
            };
            let Some(twin) = twin else { return false };
            restyling(Pair::new((&earlier, twin), (last, token)), is_same_section)
                == Restyling::None
        })
    }

    /// Who last altered the fields, links, objects, controls or hidden text of the paragraph at
    /// `offset`. If nobody did, it is replaced for the sake of a change nearby, and goes with that.
    fn non_text_changed_by(&self, offset: usize) -> Credit {
        let last = self.last_source().and_then(|source| self.non_text(self.last(), source, offset));
        let is_same =
            |version, source| last.is_some() && self.non_text(version, source, offset) == last;
        let mut versions = self.sources.iter().enumerate();
        if versions.all(|(version, source)| source.is_none_or(|source| is_same(version, source)))
            && let Some(change) = self.nearest_change(offset)
        {
            return credit_of(self.chain.version_of(change));
        }
        self.since(is_same)
    }

    /// All but the words of the paragraph that a version has where the last has `offset`.
    fn non_text(
        &self,
        version: usize,
        source: &'a Source,
        offset: usize,
    ) -> Option<Vec<NonText<'a>>> {
        let (story, at) = self.place(version, source, offset)?;
        let previous_mark = story.tokens[..at].iter().rposition(|token| token.kind == Kind::Mark);
        let start = previous_mark.map_or(0, |mark| mark + 1);
        let paragraph = story.tokens[start..].iter().take_while(|token| token.kind != Kind::Mark);
        let mut pieces: Vec<_> = paragraph
            .filter(|token| !matches!(token.kind, Kind::Marker | Kind::Noise))
            .map(|token| NonText {
                identity: (!token.is_plain()).then_some((token.kind, token.key)),
                frame: (token.kind == Kind::Drawing).then_some(token.detail),
                address: story.address(token),
            })
            .collect();
        pieces.dedup();
        Some(pieces)
    }

    fn nearest_change(&self, offset: usize) -> Option<&'a Change> {
        let next = self.by_start.partition_point(|change| change.spans.new.start < offset);
        let around = self.by_start[next.saturating_sub(1)..].iter().take(2).copied();
        around.min_by_key(|change| change.spans.new.start.abs_diff(offset))
    }

    fn last_source(&self) -> Option<&'a Source> {
        self.sources.last().copied().flatten()
    }

    /// Who gave the style of this name its last definition.
    pub fn redefined_by(&self, name: &str) -> Credit {
        let last = self.last_source().and_then(|source| style_definition(source, name));
        self.since(|_, source| style_definition(source, name) == last)
    }

    /// Gives each item of a story, and its last section, to the step that changed it.
    pub fn credit(&self, merged: &mut Merged<'a>) {
        let mut items = Vec::with_capacity(merged.items.len());
        // How far the shared items reach in the last version.
        let mut reached = 0;
        for run in merged.items.chunk_by(Item::is_in_gap_with) {
            if run[0].only().is_none() {
                items.push(self.credit_shared(merged, run[0]));
                reached = run[0].span(Side::New).end;
            } else {
                let added = run.iter().find(|item| item.only() == Some(Side::New));
                let offset = added.map_or(reached, |item| item.span(Side::New).start);
                self.credit_gap(merged, run, offset, &mut items);
            }
        }
        merged.items = items;
        keep_together(merged);
        let last_source = merged.versions.new.source;
        if let Some(last) = last_source.sections.last() {
            merged.ending = self.since(|_, source| {
                let section = source.sections.last();
                section.is_some_and(|section| {
                    is_same_section(Pair::new((source, section), (last_source, last)))
                })
            });
        }
    }

    fn credit_shared(&self, merged: &Merged<'a>, mut item: Item) -> Item {
        let sides = shared_sides(merged, &item);
        if restyling(sides, is_same_section) != Restyling::None {
            let (last, token) = sides.new;
            item.credit = self.restyled_by(last, token, item.span(Side::New).start);
        }
        item
    }

    /// Cuts a run of deleted and inserted items where their authors change. What prints nothing
    /// goes with the text after it, or else before it.
    fn credit_gap(&self, merged: &Merged<'a>, gap: &[Item], offset: usize, out: &mut Vec<Item>) {
        let mut pieces: Vec<(Item, Option<Credit>)> = Vec::with_capacity(gap.len());
        for item in gap {
            let side = item.only().unwrap_or(Side::New);
            let span = item.span(side);
            let is_text = merged.any(item).kind == Kind::Text;
            let mut from = 0;
            let mut credit = None;
            for (part, version) in self.chain.edited_by(side, span.clone()) {
                let next = Some(credit_of(version));
                if is_text && credit.is_some() && credit != next {
                    let cut = part.start - span.start;
                    pieces.push((item.part(from..cut), credit));
                    from = cut;
                }
                credit = next;
            }
            pieces.push((item.part(from..span.len()), credit));
        }
        let last = pieces
            .iter()
            .rev()
            .find_map(|(_, credit)| *credit)
            .unwrap_or_else(|| self.non_text_changed_by(offset));
        let mut next = Pair::from_fn(|side| {
            let of_side = pieces.iter().rev().filter(|(item, _)| item.only() == Some(side));
            of_side.filter_map(|(_, credit)| *credit).next().unwrap_or(last)
        });
        for (item, credit) in pieces.iter_mut().rev() {
            let next = &mut next[item.only().unwrap_or(Side::New)];
            *next = credit.unwrap_or(*next);
            item.credit = *next;
        }
        out.extend(pieces.into_iter().map(|(item, _)| item));
    }

    /// The place in the host's text of each reversal.
    pub fn reversal_spans(&self, host: Side) -> Vec<Span> {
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
            let words = reversal.text.replace('\n', " ¶ ").replace(OBJECT, "[object]");
            vec![
                format!("This was {}:", self.chain.course(reversal)),
                shortened(format!("“{words}”")),
            ]
        });
        comments.collect()
    }
}

/// Gives one author to what must be accepted or rejected together: both ends of a move, the parts
/// of a field or control, and a row with its cells.
fn keep_together(merged: &mut Merged<'_>) {
    let mut moves = FxHashMap::default();
    let mut openers = FxHashMap::default();
    // For each open table, row and cell: its author, if only one side has it.
    let mut entered: Vec<Option<Credit>> = Vec::new();
    for at in 0..merged.items.len() {
        let item = merged.items[at];
        let token = merged.any(&item);
        let mut credit = item.credit;
        if let Some(side) = item.only() {
            let opener = match token.kind {
                Kind::FieldBegin | Kind::Open => Some(item.tokens[side]),
                Kind::Close => Some(token.partner()),
                _ => token.is_field_part().then_some(token.field),
            };
            if let Some(opener) = opener {
                credit = *openers.entry((side, opener)).or_insert(credit);
            }
            if let Some(stretch) = item.moved {
                credit = *moves.entry(stretch).or_insert(credit);
            }
            if token.kind == Kind::Enter
                && merged.version(&item, side).tag(token) == Some(Tag::Cell)
            {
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

/// The paragraph and run properties of the style with this name.
fn style_definition(source: &Source, name: &str) -> Option<[Properties; 2]> {
    let style = source.styles.with_name(name)?;
    Some([Tag::ParagraphProperties, Tag::RunProperties].map(|tag| properties(style.child(tag))))
}
