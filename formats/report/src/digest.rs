//! Sorts the changes by how soon a reader needs them. Every report leads with the same things.

use std::collections::{HashMap, HashSet};

use onediff_compare::Comparison;
use onediff_model::{Change, Formatting, Group, HouseStyle, Side, Structure, Verdict};

use crate::action::{Action, is_look, is_worded};
use crate::picture::Pictures;
use crate::quoting::opening;
use crate::{Audience, english};

pub(crate) struct Digest<'a> {
    pub comparison: &'a Comparison,
    /// The changes in no group that are not substantive, but for those of `looks`.
    pub minor: Vec<&'a Change>,
    /// Changes of formatting, together where the same was done.
    pub looks: Vec<Vec<&'a Change>>,
    /// The changes of words, in the order of their places in the new version.
    pub worded: Vec<&'a Change>,
    /// The places that clauses had before they were renumbered, and have since.
    pub renumbered: HashSet<String>,
    /// Whether the new file tracks some of the changes.
    pub has_authors: bool,
    pub style: HouseStyle,
    pub pictures: Pictures,
    groups: Vec<Option<&'a Group>>,
}

/// What whoever saves a redline must hear: what was decided, and what was left out.
pub fn caveats(comparison: &Comparison) -> Vec<String> {
    let decided =
        comparison.decided().map(|counts| english::decided(counts, comparison.changes().len()));
    decided.into_iter().chain(english::left_out_sentence(comparison.left_out())).collect()
}

impl<'a> Digest<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        Digest::styled(comparison, &HouseStyle::default())
    }

    pub fn styled(comparison: &'a Comparison, style: &HouseStyle) -> Self {
        let style = style.clone();
        let mut groups = vec![None; comparison.changes().len()];
        for group in comparison.groups() {
            group.changes.iter().for_each(|&id| groups[id] = Some(group));
        }
        let mut minor = Vec::new();
        let mut looks: Vec<Vec<&Change>> = Vec::new();
        let mut look_of = HashMap::new();
        for change in comparison.changes().iter().filter(|change| groups[change.id].is_none()) {
            if is_look(change) {
                let index = *look_of.entry(&change.detail).or_insert(looks.len());
                looks.resize_with(looks.len().max(index + 1), Vec::new);
                looks[index].push(change);
            } else if !change.substantive {
                minor.push(change);
            }
        }
        let mut worded: Vec<&Change> =
            comparison.changes().iter().filter(|change| is_worded(change)).collect();
        worded.sort_by_key(|change| order(change));
        let labels =
            comparison.changes().iter().filter(|change| Action::of(change) == Action::Renumbered);
        let places = labels.flat_map(|change| {
            change.old.iter().chain(&change.new).map(|quote| english::place_of(change, quote))
        });
        let renumbered = places.filter(|place| !place.is_empty()).collect();
        let has_authors = comparison.changes().iter().any(|change| change.author.is_some());
        let pictures = Pictures::default();
        Digest {
            style,
            comparison,
            minor,
            looks,
            worded,
            renumbered,
            has_authors,
            pictures,
            groups,
        }
    }

    pub fn group_of(&self, change: &Change) -> Option<&'a Group> {
        self.groups[change.id]
    }

    /// Where a change is. Deleted words say so if their number now names another clause.
    pub fn place(&self, change: &Change) -> String {
        let side = if change.new.is_some() { Side::New } else { Side::Old };
        let document = self.comparison.document(side);
        let cell =
            document.sheet_cell_at(change.spans[side].start).filter(|_| change.subject.is_some());
        if let Some(address) = cell.and_then(|cell| document.cell_address(cell)) {
            return address;
        }
        let place = english::place(change);
        if change.new.is_none() && !change.story.is_furniture() && self.renumbered.contains(&place)
        {
            english::old_place(&place)
        } else {
            place
        }
    }

    /// Where a change of words is in `worded`.
    pub fn position(&self, change: &Change) -> usize {
        self.worded.partition_point(|other| order(other) < order(change))
    }

    /// Such as `old.docx → new.docx`, with at most `limit` characters of each name.
    pub fn title(&self, audience: Audience, limit: usize) -> String {
        let name = |side: Side| opening(self.file_name(side), limit);
        match audience {
            Audience::Us => format!("{} → {}", name(Side::Old), name(Side::New)),
            Audience::Them => english::REDLINE.to_owned(),
        }
    }

    pub fn file_name(&self, side: Side) -> &'a str {
        self.comparison.document(side).origin().map_or(side.name(), |origin| &origin.name)
    }

    /// "23 changes, 12 of them substantive.", and what that leaves out.
    pub fn counts(&self) -> String {
        let own = self.comparison.decided().is_none() || !self.comparison.verification().complete;
        let lines = own.then(|| self.change_counts()).into_iter().chain(caveats(self.comparison));
        lines.collect::<Vec<_>>().join(" ")
    }

    fn change_counts(&self) -> String {
        let has_more =
            !self.comparison.ledger().is_empty() || !self.comparison.left_out().is_empty();
        let changes = self.comparison.changes();
        let substantive = changes.iter().filter(|change| change.substantive).count();
        match self.comparison.verdict() {
            Verdict::Incomplete => english::INCOMPLETE.to_owned(),
            Verdict::Same => english::no_changes(has_more).to_owned(),
            Verdict::Different => {
                english::counts(changes.len(), substantive, self.comparison.verification().complete)
            }
        }
    }

    /// What the proof covers, and where nothing differs, what was checked.
    pub fn verdict(&self) -> String {
        let proof = english::proof(self.comparison.verification());
        if self.comparison.decided().is_some() && self.comparison.verification().complete {
            return english::RESULT_VERIFIED.to_owned();
        }
        if self.comparison.verdict() != Verdict::Same || !self.comparison.left_out().is_empty() {
            return proof.to_owned();
        }
        let documents = Side::BOTH.map(|side| self.comparison.document(side));
        let level = documents[0].formatting().min(documents[1].formatting());
        let has_text_file = documents.iter().any(|document| {
            document.formatting() == Formatting::None && document.structure() == Structure::Stated
        });
        format!("{} {proof}", english::checked(level, has_text_file))
    }
}

fn order(change: &Change) -> (usize, usize, usize) {
    (change.spans.new.start, change.spans.new.end, change.id)
}
