//! Finds the clause that a place is in, and the one that a reference names.

use std::iter::successors;

use onediff_model::{Document, NodeId, NodeKind, OBJECT, Span, single_spaced};
use rustc_hash::FxHashMap;

use super::clause::{Clause, Stretch};
use super::labels::key;
use super::reader::Reader;
use crate::tokens::Version;
use crate::tree::story_kind_at;
use crate::wording::Address;

pub(crate) struct Outline<'a> {
    version: &'a Version<'a>,
    /// In reading order.
    pub clauses: Vec<Clause>,
    stretches: Vec<Stretch>,
    /// Positions in `clauses`, by the key of their number.
    by_number: FxHashMap<String, Vec<usize>>,
}

/// Whose clauses a reference in a schedule means, as far as its word tells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Schedule,
    Contract,
    Either,
}

/// `4.2` for `4.2(b)`.
fn outer(number: &str) -> Option<&str> {
    number.rfind('(').map(|bracket| &number[..bracket])
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Outline<'a> {
    pub fn new(version: &'a Version<'a>) -> Self {
        let Reader { clauses, stretches, .. } = Reader::run(version);
        let mut by_number: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, clause) in
            clauses.iter().enumerate().filter(|(_, clause)| !clause.number.is_empty())
        {
            by_number.entry(key(&clause.number)).or_default().push(position);
        }
        Outline { version, clauses, stretches, by_number }
    }

    pub fn document(&self) -> &'a Document {
        self.version.document
    }

    /// A note or text box is in the clause that it hangs on, and hidden text in the one where it
    /// stands.
    fn stretch_at(&self, offset: usize) -> Option<&Stretch> {
        let document = self.version.document;
        let mut block = document.block_at(offset)?;
        if let Some(site) = document.site_of(block) {
            block = document.block_at(site)?;
        }
        if document.story_of(block).root != NodeId::BODY {
            block = document.block_at(document.story_of(block).anchor?)?;
        }
        let earlier =
            &self.stretches[..self.stretches.partition_point(|stretch| stretch.first <= block)];
        earlier.last().filter(|_| document.story_of(block).root == NodeId::BODY)
    }

    /// The clause that `offset` is in.
    pub fn clause_at(&self, offset: usize) -> Option<&Clause> {
        Some(&self.clauses[self.stretch_at(offset)?.clause?])
    }

    pub fn is_in_contents(&self, offset: usize) -> bool {
        self.stretch_at(offset).is_some_and(|stretch| stretch.are_entries)
    }

    /// The term whose definition `offset` is in.
    pub fn term_at(&self, offset: usize) -> Option<Span> {
        self.stretch_at(offset)?.term.clone()
    }

    /// Where the definition that `offset` is in ends.
    pub fn end_of_definition(&self, offset: usize) -> Option<usize> {
        let document = self.version.document;
        let (term, block) = (self.term_at(offset)?, document.block_at(offset)?);
        let mut later = self.stretches
            [self.stretches.partition_point(|stretch| stretch.first <= block)..]
            .iter();
        let next = later.find(|stretch| stretch.term.as_ref() != Some(&term));
        Some(next.map_or(document.node(NodeId::BODY).span.end, |next| {
            document.node(next.first).span.start
        }))
    }

    /// The clauses of exactly this number, in any series.
    pub fn numbered(&self, number: &str) -> impl Iterator<Item = &Clause> + Clone + use<'_> {
        self.by_number.get(&key(number)).into_iter().flatten().map(|&twin| &self.clauses[twin])
    }

    /// The one clause of this number that a reference in `here` can mean.
    fn exactly(&self, number: &str, here: Option<&Clause>, reach: Reach) -> Option<&Clause> {
        let twins = self.by_number.get(&key(number))?;
        let in_series = |series: usize| {
            let later = &twins[twins.partition_point(|&twin| self.clauses[twin].series < series)..];
            later
                .iter()
                .map(|&twin| &self.clauses[twin])
                .take_while(move |twin| twin.series == series)
        };
        let series = here.map_or(0, |here| here.series);
        let is_in_schedule = here.is_some_and(|here| here.part.is_some());
        let mut in_contract =
            twins.iter().map(|&twin| &self.clauses[twin]).take_while(|twin| twin.part.is_none());
        let has_own = in_series(series).next().is_some();
        match reach {
            Reach::Schedule if is_in_schedule => only(in_series(series)),
            Reach::Contract if is_in_schedule && in_contract.clone().next().is_some() => {
                only(in_contract)
            }
            Reach::Either if is_in_schedule && has_own && in_contract.next().is_some() => None,
            _ if has_own => only(in_series(series)),
            _ => only(
                twins
                    .iter()
                    .map(|&twin| &self.clauses[twin])
                    .take_while(|twin| twin.part.is_none()),
            ),
        }
    }

    /// The clause that a bare `(b)` names: an item of the list of `here`, of one above it, or of
    /// its own limbs.
    fn relative(&self, number: &str, here: &Clause) -> Option<&Clause> {
        successors(Some(here), |clause| self.parent(clause)).find_map(|near| {
            let sibling = format!("{}{number}", outer(&near.number).unwrap_or_default());
            let mut siblings = self.near(&sibling, near).filter(|twin| twin.list == near.list);
            let limb = format!("{}{number}", near.number);
            let is_limb =
                |twin: &&Clause| self.parent(twin).is_some_and(|parent| parent.block == near.block);
            siblings.next().or_else(|| only(self.near(&limb, near).filter(is_limb)))
        })
    }

    /// The few clauses of a number that stand nearest to `clause`.
    fn near(&self, number: &str, clause: &Clause) -> impl Iterator<Item = &Clause> + use<'_> {
        let twins = self.by_number.get(&key(number)).map_or(&[][..], Vec::as_slice);
        let next = twins.partition_point(|&twin| self.clauses[twin].block <= clause.block);
        twins[next.saturating_sub(1)..].iter().take(3).map(|&twin| &self.clauses[twin])
    }

    /// The clause that a reference at `offset` to `number` names; for a part that has no label, the
    /// clause around it. None if there is none, or more than one.
    pub fn resolve(&self, number: &str, offset: usize, reach: Reach) -> Option<&Clause> {
        let here = self.clause_at(offset);
        if number.starts_with('(') {
            return self.relative(number, here?);
        }
        let known = successors(Some(number), |number| outer(number))
            .find(|number| self.numbered(number).next().is_some())?;
        self.exactly(known, here, reach)
    }

    pub fn parent(&self, clause: &Clause) -> Option<&Clause> {
        Some(&self.clauses[clause.parent?])
    }

    /// Where the next clause starts.
    pub fn end_of(&self, clause: &Clause) -> usize {
        let document = self.version.document;
        match self.clauses.get(self.clauses.partition_point(|other| other.block <= clause.block)) {
            Some(next) => document.node(next.block).span.start,
            None => document.node(NodeId::BODY).span.end,
        }
    }

    /// The words of `span` on one line.
    pub fn name(&self, span: Span) -> String {
        let text = self.version.document.quote(span).replace(OBJECT, "");
        single_spaced(&text)
    }

    pub fn heading_text(&self, clause: &Clause) -> Option<String> {
        Some(self.name(clause.heading.clone()?))
    }

    pub fn part_text(&self, clause: &Clause) -> Option<String> {
        Some(self.name(clause.part.clone()?))
    }

    /// How a message points at `offset`.
    pub fn address(&self, offset: usize) -> Address<'_> {
        let document = self.version.document;
        let offset =
            document.block_at(offset).and_then(|block| document.site_of(block)).unwrap_or(offset);
        if let Some(term) = self.term_at(offset) {
            return Address::Definition(self.name(term));
        }
        match (self.clause_at(offset), document.page_at(offset)) {
            (Some(clause), _) if !clause.number.is_empty() => {
                Address::Clause(&clause.number, self.part_text(clause))
            }
            (_, Some(page)) => Address::Page(page),
            (Some(clause), None) => Address::Heading(
                self.part_text(clause).or(self.heading_text(clause)).unwrap_or_default(),
            ),
            (None, None) => {
                Address::Story(story_kind_at(document, offset).unwrap_or(NodeKind::Body))
            }
        }
    }
}
