//! Says which difference each revision stands for, who made it, and which cannot be decided apart.

use std::sync::{Mutex, PoisonError};

use onediff_compare::{Bonds, Cause, Causes, Comparison};
use onediff_model::{NodeKind, Pair, Side, Span};

use super::cell_ends::cell_and_row;
use super::interface::Stories;
use super::merged::{Item, Merged, Version};
use super::restyling::{Restyling, is_same_section, restyling, shared_sides};
use crate::source::{Kind, Token};
use crate::xml::Tag;

pub(crate) struct Attribution<'a> {
    comparison: &'a Comparison,
    causes: &'a Causes,
    /// Whether revisions get the names and dates under which the new file tracks them.
    keeps_authors: bool,
    /// Whether the last mark of a story or cell may come and go. Word cannot track that, but it lets
    /// each of the last paragraphs be decided by itself.
    pub frees_last_marks: bool,
    bonds: Mutex<Bonds>,
}

/// A table, row, cell, field or control whose end has not been reached.
struct Open {
    /// The position of the item that begins it.
    start: usize,
    /// In a table: the cause of the cells that came or went in rows that stay.
    column: Cause,
}

/// One story while its items are given their causes.
struct Pass<'p, 'a> {
    causes: &'a Causes,
    merged: &'p mut Merged<'a>,
    ties: Vec<[Cause; 2]>,
    rows: Vec<Cause>,
}

impl<'a> Attribution<'a> {
    pub fn new(comparison: &'a Comparison, causes: &'a Causes, keeps_authors: bool) -> Self {
        Attribution {
            comparison,
            causes,
            keeps_authors,
            frees_last_marks: false,
            bonds: Mutex::default(),
        }
    }

    /// All but the causes that were written, which only the writer knows.
    pub fn into_bonds(self) -> Bonds {
        self.bonds.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// `is_scripted` says that the script pairs these two stories.
    pub fn attribute(&self, merged: &mut Merged<'a>, stories: Stories, is_scripted: bool) {
        let mut pass = Pass { causes: self.causes, merged, ties: Vec::new(), rows: Vec::new() };
        if is_scripted {
            pass.follow_script();
        } else {
            pass.take_as_one(stories);
        }
        if stories == Stories::BODY {
            pass.merged.ending.cause =
                pass.joined(self.causes.attributes(NodeKind::Body, 0).iter().copied());
        }
        let mut bonds = self.bonds.lock().unwrap_or_else(PoisonError::into_inner);
        bonds.ties.append(&mut pass.ties);
        bonds.rows.append(&mut pass.rows);
        drop(bonds);
        if self.keeps_authors {
            self.sign(merged);
        }
    }

    /// Inserted text is cut where its author changes. All else has the author of its cause.
    fn sign(&self, merged: &mut Merged<'a>) {
        let Some(makers) = self.comparison.makers() else { return };
        let signed = |mut item: Item, maker: Option<usize>| {
            item.credit.maker = maker.map(|position| position as u32);
            item
        };
        let mut items = Vec::with_capacity(merged.items.len());
        for item in &merged.items {
            let usual = makers.of(item.credit.cause, item.only().unwrap_or(Side::New));
            let is_added = item.only() == Some(Side::New) && item.moved.is_none();
            if !is_added || merged.any(item).kind != Kind::Text {
                items.push(signed(*item, usual));
                continue;
            }
            let span = item.span(Side::New);
            let mut from = span.start;
            let mut add = |end: usize, maker: Option<usize>| {
                if from < end {
                    items.push(signed(item.part(from - span.start..end - span.start), maker));
                    from = end;
                }
            };
            for (own, maker) in makers.insertions(span.clone()) {
                add(own.start, usual);
                add(own.end.min(span.end), Some(*maker));
            }
            add(span.end, usual);
        }
        merged.items = items;
    }
}

fn story_span(version: &Version<'_>, story: usize) -> Span {
    version.document.node(version.document.stories()[story].root).span.clone()
}

impl Pass<'_, '_> {
    /// Ties causes to each other, and gives the first.
    fn joined(&mut self, causes: impl Iterator<Item = Cause>) -> Cause {
        let mut causes = causes.filter(|&cause| cause != Cause::OTHER);
        let Some(first) = causes.next() else { return Cause::OTHER };
        self.ties.extend(causes.filter(|&other| other != first).map(|other| [first, other]));
        first
    }

    /// Ties the causes of some items and `more`, and gives one to those of the items that have none.
    fn join_items(&mut self, positions: &[usize], more: &[Cause]) -> Cause {
        let own: Vec<Cause> =
            positions.iter().map(|&at| self.merged.items[at].credit.cause).collect();
        let cause = self.joined(own.into_iter().chain(more.iter().copied()));
        for &at in positions {
            let own = &mut self.merged.items[at].credit.cause;
            *own = if *own == Cause::OTHER { cause } else { *own };
        }
        cause
    }

    /// All the differences in a story of one side, and then the story itself.
    fn causes_of_story(&self, side: Side, story: usize) -> Vec<Cause> {
        let span = story_span(&self.merged.versions[side], story);
        let mut causes: Vec<Cause> =
            self.causes.stretches(side, &span).iter().map(|own| own.1).collect();
        if side == Side::New {
            causes.extend(self.causes.looks(&span));
        }
        causes.push(self.causes.of_story(side, story));
        causes
    }

    /// A note that comes or goes, or a header that faces another than its own, is decided whole.
    fn take_as_one(&mut self, stories: Stories) {
        let sides = Side::BOTH.into_iter().filter_map(|side| Some((side, stories.indexes[side]?)));
        let all: Vec<Cause> =
            sides.flat_map(|(side, story)| self.causes_of_story(side, story)).collect();
        let cause = self.joined(all.into_iter());
        self.merged.items.iter_mut().for_each(|item| item.credit.cause = cause);
    }

    fn follow_script(&mut self) {
        self.look_up_text();
        let items = self.merged.items.clone();
        let mut start = 0;
        for run in items.chunk_by(Item::is_in_gap_with) {
            if run[0].only().is_some() {
                self.join_retyped(start..start + run.len());
            } else {
                self.look_up_look(start);
            }
            start += run.len();
        }
        self.join_constructs();
        self.adopt_neighbours();
        self.join_hanging_stories();
    }

    /// Gives deleted and inserted text the cause of its edit, and cuts it where that changes.
    fn look_up_text(&mut self) {
        let mut items = Vec::with_capacity(self.merged.items.len());
        for &item in &self.merged.items {
            let Some(side) = item.only().filter(|_| item.length > 0) else {
                items.push(item);
                continue;
            };
            let span = item.span(side);
            let stretches = self.causes.stretches(side, &span);
            let with = |mut part: Item, cause: Cause| {
                part.credit.cause = cause;
                part
            };
            if self.merged.any(&item).kind != Kind::Text {
                items.push(with(item, stretches.first().map_or(Cause::OTHER, |own| own.1)));
                continue;
            }
            let mut from = 0;
            let parts = stretches
                .iter()
                .flat_map(|(own, cause)| [(own.start, Cause::OTHER), (own.end, *cause)]);
            for (end, cause) in parts.chain([(span.end, Cause::OTHER)]) {
                let end = end.clamp(span.start, span.end) - span.start;
                if from < end {
                    items.push(with(item.part(from..end), cause));
                    from = end;
                }
            }
        }
        self.merged.items = items;
    }

    /// Words that are the same in both versions may be deleted and inserted all the same, as a field
    /// with another code is. Both copies must then have one verdict, with all that is between them.
    /// New text that only looks different has that look in its own markup, too.
    fn join_retyped(&mut self, gap: Span) {
        let mut looks = Vec::new();
        let mut retyped = Vec::new();
        for at in gap.clone() {
            let item = self.merged.items[at];
            let is_mark = self.merged.any(&item).kind == Kind::Mark;
            if item.only() == Some(Side::New) && item.length > 0 {
                let mut own: Vec<Cause> = self.causes.looks(&item.span(Side::New)).collect();
                own.extend(if is_mark { self.paragraph_attributes(&item) } else { &[] });
                self.join_items(&[at], &own);
                looks.append(&mut own);
            }
            if item.credit.cause == Cause::OTHER && item.length > 0 {
                retyped.push(at);
            }
        }
        // A mark that stands in for the last of its story has no second copy.
        let has_copies =
            Side::all(|side| retyped.iter().any(|&at| self.merged.items[at].only() == Some(side)));
        if let ([first, .., last], true) = (&retyped[..], has_copies) {
            self.join_items(&Vec::from_iter(*first..=*last), &[]);
        }
    }

    fn paragraph_attributes(&self, mark: &Item) -> &[Cause] {
        let document = self.merged.versions.new.document;
        let block = document.block_at(mark.span(Side::New).start).map(|block| document.node(block));
        block.map_or(&[], |block| self.causes.attributes(NodeKind::Paragraph, block.text.start))
    }

    /// Gives a shared item the cause of its other look, if it has one.
    fn look_up_look(&mut self, at: usize) {
        let item = self.merged.items[at];
        let sides = shared_sides(self.merged, &item);
        let (version, token) = sides.new;
        let is_redirected = sides.old.0.address(sides.old.1) != version.address(token);
        let restyling = restyling(sides, is_same_section);
        if restyling == Restyling::None && !is_redirected {
            return;
        }
        let span = item.span(Side::New);
        let mut causes: Vec<Cause> = match token.kind {
            Kind::Enter => self.causes.attributes(kind_of(version, token), span.start).to_vec(),
            Kind::Mark if restyling != Restyling::Run => self.causes_of_mark(at),
            _ => self.causes.looks(&span).collect(),
        };
        // A change of look does not quote the spaces at its ends.
        if causes.is_empty() && token.kind != Kind::Enter {
            causes.extend(self.causes.looks(&(span.start.saturating_sub(1)..span.end + 1)).take(1));
        }
        self.join_items(&[at], &causes);
    }

    /// A mark holds its paragraph's list, and takes other properties when a paragraph is split or
    /// joined.
    fn causes_of_mark(&self, at: usize) -> Vec<Cause> {
        let mark = self.merged.items[at];
        let mut causes = self.paragraph_attributes(&mark).to_vec();
        for side in Side::BOTH {
            let document = self.merged.versions[side].document;
            let block = document.block_at(mark.span(side).start).map(|block| document.node(block));
            let label = block.filter(|block| block.label_is_generated).map(|block| &block.label);
            causes.extend(
                label
                    .into_iter()
                    .flat_map(|label| self.causes.stretches(side, label))
                    .map(|own| own.1),
            );
        }
        let passage = self.merged.items[..at].iter().rev().take_while(|item| {
            item.passage == mark.passage
                && (item.only().is_some() || self.merged.any(item).kind != Kind::Mark)
        });
        let borders = passage.filter(|item| self.merged.any(item).kind == Kind::Mark);
        causes.extend(borders.map(|item| item.credit.cause));
        causes
    }

    /// A row, a column, a field or a control that only one side has goes with all that is in it.
    fn join_constructs(&mut self) {
        let mut tables: Vec<Open> = Vec::new();
        let mut starts = rustc_hash::FxHashMap::default();
        for at in 0..self.merged.items.len() {
            let item = self.merged.items[at];
            let token = self.merged.any(&item);
            match (token.kind, item.only()) {
                (Kind::Enter, _) => tables.push(Open { start: at, column: Cause::OTHER }),
                (Kind::Leave, _) => self.leave(&mut tables, at),
                (Kind::FieldBegin | Kind::Open, Some(side)) => {
                    _ = starts.insert((side, token.partner()), at)
                }
                (Kind::FieldEnd | Kind::Close, Some(side)) => {
                    if let Some(start) = starts.remove(&(side, item.tokens[side])) {
                        self.join_within(side, start, at);
                    }
                }
                _ => {}
            }
        }
    }

    /// If it holds shared text, only its two ends are one.
    fn join_within(&mut self, side: Side, start: usize, end: usize) -> Cause {
        let items = &self.merged.items;
        let holds_shared =
            items[start..end].iter().any(|item| item.only().is_none() && item.length > 0);
        if holds_shared {
            return Cause::OTHER;
        }
        let own: Vec<usize> = (start..=end).filter(|&at| items[at].only() == Some(side)).collect();
        self.join_items(&own, &[])
    }

    /// A number that a page prints and Word counts has no item, but goes with its row too.
    fn join_row(&mut self, side: Side, start: usize, end: usize) {
        let cause = self.join_within(side, start, end);
        let document = self.merged.versions[side].document;
        let words = self.merged.items[start..end].iter().find(|item| item.length > 0);
        let block = words.and_then(|item| document.block_at(item.span(side).start));
        let Some((_, row)) = block.and_then(|block| cell_and_row(document, block)) else { return };
        if cause != Cause::OTHER {
            let stretches = self.causes.stretches(side, &document.node(row).span);
            self.ties.extend(stretches.iter().map(|own| [cause, own.1]));
            self.rows.push(cause);
        }
    }

    fn leave(&mut self, open: &mut Vec<Open>, end: usize) {
        let Some(Open { start, column }) = open.pop() else { return };
        let item = self.merged.items[start];
        let side = item.only().unwrap_or(Side::New);
        match (kind_of(self.merged.version(&item, side), self.merged.any(&item)), item.only()) {
            (NodeKind::Row, Some(side)) => self.join_row(side, start, end),
            (NodeKind::Cell, Some(side)) => {
                let cell = self.join_within(side, start, end);
                if let [.., table, row] = &mut open[..]
                    && self.merged.items[row.start].only().is_none()
                {
                    table.column = self.joined([table.column, cell].into_iter());
                    self.rows.extend(Some(cell).filter(|&own| own != Cause::OTHER));
                }
            }
            // The grid and the widths of the other cells change with a column.
            (NodeKind::Table, None) if column != Cause::OTHER => {
                let is_edge = |&at: &usize| {
                    self.merged.items[at].only().is_none()
                        && self.merged.token_at(at).kind == Kind::Enter
                };
                let edges = (start..end).filter(is_edge);
                let unnamed = edges.filter(|&at| {
                    at == start || self.merged.items[at].credit.cause == Cause::OTHER
                });
                self.join_items(&unnamed.collect::<Vec<_>>(), &[column]);
            }
            _ => {}
        }
    }

    /// What prints nothing, such as hidden text or a comment's anchor, goes with the text after it
    /// or else before it. The tags of a control around shared text go with neither.
    fn adopt_neighbours(&mut self) {
        let count = self.merged.items.len();
        for positions in [Vec::from_iter((0..count).rev()), Vec::from_iter(0..count)] {
            let mut near = Pair::new(Cause::OTHER, Cause::OTHER);
            for at in positions {
                let item = self.merged.items[at];
                let token = self.merged.any(&item);
                let stays_apart = token.is_wrapper()
                    || token.is_field_part()
                    || item.length > 0 && token.kind != Kind::Mark;
                match item.only() {
                    None => near = Pair::default(),
                    Some(side) if item.credit.cause != Cause::OTHER => {
                        near[side] = item.credit.cause
                    }
                    Some(side) if !stays_apart => self.merged.items[at].credit.cause = near[side],
                    Some(_) => {}
                }
            }
        }
    }

    /// A note or text box goes with the mark or shape that it hangs on.
    fn join_hanging_stories(&mut self) {
        for at in 0..self.merged.items.len() {
            let item = self.merged.items[at];
            let Some(side) = item.only() else { continue };
            for story in self.merged.any(&item).stories() {
                let within = self.causes_of_story(side, story);
                // A mark that has no cause must keep that of its second copy.
                self.joined([item.credit.cause].into_iter().chain(within));
            }
        }
    }
}

fn kind_of(version: &Version<'_>, edge: &Token) -> NodeKind {
    match version.tag(edge) {
        Some(Tag::Table) => NodeKind::Table,
        Some(Tag::Row) => NodeKind::Row,
        _ => NodeKind::Cell,
    }
}
