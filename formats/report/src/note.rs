//! The cover note: what a partner needs to know of a turn of a draft. Every report draws this one.

use std::collections::HashSet;

use onediff_model::{Change, ChangeKind, Group, GroupKind, Side, ValueType};

use crate::action::is_worded;
use crate::digest::Digest;
use crate::english::{self, group_line, place};
use crate::excerpt::{Extent, aside};
use crate::quoting::{fills_paragraph, heading, opening, whole_side};
use crate::sheet::{Look, Mark, Run};
use crate::units::{Unit, UnitKind, units};

/// More moved rows than this are one entry: their table was sorted anew.
const MOST_MOVED_ROWS: usize = 5;
/// The most characters of a heading or a subject.
const NAME_CHARACTERS: usize = 60;
/// The places of one rewording are named in so many characters.
const PLACES_CHARACTERS: usize = 200;

pub(crate) struct Section {
    pub title: &'static str,
    pub entries: Vec<Entry>,
    /// Whether a report that also has the whole text may cut it short.
    pub is_detail: bool,
}

pub(crate) struct Entry {
    /// The change that it leads to.
    pub link: Option<usize>,
    /// Such as `4.2`.
    pub place: String,
    /// A heading, a term, or a row and a column.
    pub name: String,
    pub text: Vec<Run>,
}

fn is_key_term(change: &Change) -> bool {
    change.value_type.is_some_and(|kind| {
        kind.is_measure()
            || kind == ValueType::Party
            || kind == ValueType::Number && change.kind == ChangeKind::Replace
    })
}

/// Whether a change of a group puts other words, and not just another name: `invoice → acceptance`.
fn is_rewording(change: &Change) -> bool {
    let is_name = |side: Side| change.text(side).contains(|c: char| c.is_uppercase() || c == '[');
    change.value_type.is_none() && !Side::all(is_name)
}

impl<'a> Digest<'a> {
    /// Its sections that have something to say. Each substantive change is in one of them.
    pub fn note(&self, extent: Extent) -> Vec<Section> {
        let comparison = self.comparison;
        // Each section of a document may have its own copy of a header.
        let mut running = HashSet::new();
        let is_first = |change: &&'a Change| {
            !change.story.is_running_line()
                || running.insert((
                    change.story,
                    change.text(Side::Old),
                    change.text(Side::New),
                    &change.detail,
                ))
        };
        let substantive: Vec<&Change> = comparison
            .changes()
            .iter()
            .filter(|change| change.substantive)
            .filter(is_first)
            .collect();
        let single = substantive.iter().copied().filter(|change| self.group_of(change).is_none());
        let (contents, single): (Vec<&Change>, Vec<&Change>) =
            single.partition(|change| change.subject.as_deref() == Some(Change::CONTENTS));
        let (mut units, mut edits) = units(comparison, single.into_iter());
        let is_lone_value = |unit: &mut Unit| {
            unit.kind != UnitKind::Row && unit.changes.len() == 1 && is_key_term(unit.changes[0])
        };
        edits.extend(units.extract_if(.., is_lone_value).flat_map(|unit| unit.changes));
        edits.sort_by_key(|change| change.id);

        let terms: Vec<&Change> = edits.extract_if(.., |change| is_key_term(change)).collect();
        let mut signalled: Vec<&Change> =
            edits.extract_if(.., |change| !change.signals.is_empty()).collect();
        let folded = comparison.groups().iter().filter_map(|group| {
            group
                .changes
                .iter()
                .map(|&id| &comparison.changes()[id])
                .find(|change| !change.signals.is_empty())
        });
        signalled.extend(folded);
        // A clause that is under another parent is renumbered too.
        edits.extend(
            substantive
                .iter()
                .filter(|change| self.group_of(change).is_some() && !is_worded(change)),
        );

        let findings = comparison.findings().iter().enumerate().map(|(position, finding)| Entry {
            link: finding.changes.first().copied(),
            place: String::new(),
            name: english::finding_name(finding.kind),
            text: vec![Run {
                look: Look { finding: Some(position), ..Look::default() },
                ..Run::plain(&finding.message)
            }],
        });
        let (reworded, groups): (Vec<&Group>, Vec<&Group>) =
            comparison.groups().iter().partition(|group| {
                group.kind == GroupKind::Rename
                    && group
                        .changes
                        .first()
                        .is_some_and(|&id| is_rewording(&comparison.changes()[id]))
            });
        let groups = groups.into_iter().map(|group| Entry {
            link: group.changes.first().copied(),
            place: String::new(),
            name: String::new(),
            text: vec![Run::plain(&group_line(group))],
        });
        let sentences = terms.chunk_by(|a, b| self.are_neighbours(a, b));
        let sections = [
            (english::TO_CHECK, findings.collect(), false),
            (
                english::KEY_TERMS,
                sentences.map(|changes| self.key_term(changes, extent)).collect(),
                false,
            ),
            (
                english::SIGNALS,
                signalled.iter().map(|change| self.signal(change, extent)).collect(),
                false,
            ),
            (
                english::REWORDED,
                reworded.iter().map(|group| self.rewording(group, extent)).collect(),
                false,
            ),
            (english::UNITS, self.units(&units, extent.own), true),
            (english::GROUPS, groups.collect(), false),
            (
                english::OTHER_CLAUSES,
                self.clauses(&edits, extent)
                    .into_iter()
                    .chain(self.contents(&contents, extent.own))
                    .collect(),
                true,
            ),
        ];
        let sections = sections.into_iter().map(|(title, entries, is_detail)| Section {
            title,
            entries,
            is_detail,
        });
        sections.filter(|section| !section.entries.is_empty()).collect()
    }

    /// It has the place of the first of `changes`.
    fn entry(&self, changes: &[&Change], mut text: Vec<Run>) -> Entry {
        let change = changes[0];
        text.extend(self.byline(changes));
        let place = self.place(change);
        let name = change.subject.as_deref().unwrap_or(heading(change));
        // The subject of a workbook's cell opens with its place.
        let own = name.strip_prefix(&place).filter(|_| place.contains('!'));
        let name = opening(own.map_or(name, |own| own.trim_start_matches(", ")), NAME_CHARACTERS)
            .into_owned();
        Entry { link: Some(change.id), place, name, text }
    }

    /// A cell's row and column say what its value is. Elsewhere the words around it do.
    fn key_term(&self, changes: &[&Change], extent: Extent) -> Entry {
        let change = changes[0];
        if change.kind != ChangeKind::Replace
            || !fills_paragraph(self.comparison.document(Side::New), &change.spans.new)
        {
            return self.entry(changes, self.amid_neighbours(changes, extent));
        }
        let mut text = self.sides(change, extent.own, english::BECAME);
        text.extend(aside(change));
        self.entry(&[change], text)
    }

    fn signal(&self, change: &Change, extent: Extent) -> Entry {
        let mut text = self.amid_neighbours(&[change], extent);
        text.push(Run::bold(&english::signals(&change.signals)));
        self.entry(&[change], text)
    }

    /// Its first place in full, and the names of all.
    fn rewording(&self, group: &Group, extent: Extent) -> Entry {
        let changes =
            Vec::from_iter(group.changes.iter().map(|&id| &self.comparison.changes()[id]));
        let mut places = Vec::from_iter(changes.iter().map(|change| self.place(change)));
        places.retain(|place| !place.is_empty());
        places.dedup();
        let places =
            english::in_places(changes.len(), &opening(&places.join("; "), PLACES_CHARACTERS));
        let mut text = self.amid_neighbours(&changes[..1], extent);
        text.push(Run::bold(&places));
        self.entry(&changes, text)
    }

    /// A clause that gave way to another of its number is one entry.
    fn units(&self, units: &[Unit], limit: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut rest = units.iter().peekable();
        while let Some(unit) = rest.next() {
            let mut removed = self.unit(unit, limit);
            let moved_rows =
                [unit].into_iter().chain(rest.clone()).take_while(|own| own.is_moved_row()).count();
            if moved_rows > MOST_MOVED_ROWS {
                removed.text.splice(..1, [Run::bold(&english::rows_moved(moved_rows))]);
                rest.nth(moved_rows - 2);
                entries.push(removed);
                continue;
            }
            let Some(next) = rest.next_if(|next| unit.gives_way_to(next)) else {
                entries.push(removed);
                continue;
            };
            let mut added = self.unit(next, limit);
            let old = removed.text.into_iter().skip(1);
            added.text.splice(..1, [Run::bold(english::CLAUSE_REPLACED)].into_iter().chain(old));
            entries.push(Entry { link: removed.link, ..added });
        }
        entries
    }

    fn unit(&self, unit: &Unit, limit: usize) -> Entry {
        let first = unit.changes[0];
        let mark = match first.kind {
            ChangeKind::Move => Mark::MovedTo,
            ChangeKind::Insert => Mark::Inserted,
            _ => Mark::Deleted,
        };
        let document = self.comparison.document(unit.side);
        let part = |change: &&Change| {
            let block =
                document.block_at(change.spans[unit.side].start).filter(|_| change.id != first.id);
            let label =
                block.map_or("", |block| &document.text()[document.node(block).label.clone()]);
            format!("{label} {}", self.side(change, unit.side, limit, mark).text).trim().to_owned()
        };
        let parts: Vec<String> = unit.changes.iter().map(part).collect();
        let mut words = parts.join(if unit.kind == UnitKind::Row { " | " } else { " ¶ " });
        // A workbook's row moves as one change, in which each cell is a paragraph.
        if unit.is_moved_row() && parts.len() == 1 {
            words = words.replace(" ¶ ", " | ");
        }
        // Words that only moved are known already.
        let limit =
            if first.kind == ChangeKind::Move { limit.min(2 * NAME_CHARACTERS) } else { limit };
        let mut text = vec![
            Run::bold(&english::unit(unit.kind, first)),
            Run::plain(" "),
            Run::new(&opening(&words, limit), mark),
        ];
        text.extend(unit.changes.iter().find_map(|change| aside(change)));
        let mut entry = self.entry(&unit.changes, text);
        if unit.kind == UnitKind::Row {
            let is_of_sheet = document.sheet_cell_at(first.spans[unit.side].start).is_some();
            entry.name = opening(if is_of_sheet { "" } else { heading(first) }, NAME_CHARACTERS)
                .into_owned();
        }
        entry
    }

    /// The contents only follow the headings, so all their changes are one entry.
    fn contents(&self, changes: &[&Change], limit: usize) -> Option<Entry> {
        let mut text: Vec<Run> = Vec::new();
        let mut length = 0;
        for change in changes {
            if length > limit {
                text.push(Run::plain("…"));
                break;
            }
            let runs = self.in_context(change, Extent { around: 0, own: limit });
            length += runs.iter().map(|run| run.text.len()).sum::<usize>();
            text.extend((!text.is_empty()).then(|| Run::plain("; ")).into_iter().chain(runs));
        }
        Some(Entry { place: String::new(), ..self.entry(changes.get(..1)?, text) })
    }

    /// One entry for each clause that `edits` are in, with all that changed between them.
    fn clauses(&self, edits: &[&Change], extent: Extent) -> Vec<Entry> {
        let entry = |run: &[&Change]| {
            if !is_worded(run[0]) {
                return self.entry(run, self.in_context(run[0], extent));
            }
            let (mut first, mut last) = (self.position(run[0]), self.position(run[run.len() - 1]));
            while first > 0 && self.share_paragraph(self.worded[first - 1], self.worded[first]) {
                first -= 1;
            }
            while self
                .worded
                .get(last + 1)
                .is_some_and(|next| self.share_paragraph(self.worded[last], next))
            {
                last += 1;
            }
            let mut shown = run.iter().chain(&self.worded[first..=last]);
            let named = shown.find(|change| change.new.is_some()).unwrap_or(&run[0]);
            Entry {
                link: Some(run[0].id),
                ..self.entry(
                    &[&[*named], &self.worded[first..=last]].concat(),
                    self.excerpt(first..last + 1, &[], extent),
                )
            }
        };
        let (mut worded, others): (Vec<&Change>, Vec<&Change>) =
            edits.iter().partition(|change| is_worded(change));
        worded.sort_by_key(|change| self.position(change));
        let runs = worded.chunk_by(|a, b| self.share_paragraph(a, b) || self.share_clause(a, b));
        let mut entries: Vec<Entry> = runs.chain(others.chunks(1)).map(entry).collect();
        entries.sort_by_key(|entry| entry.link);
        entries
    }

    /// Whether two changes are in one numbered clause, with no whole paragraph added or removed
    /// between them.
    fn share_clause(&self, first: &Change, second: &Change) -> bool {
        let is_numbered = |change: &Change| {
            change.new.iter().chain(&change.old).next().is_some_and(|quote| quote.clause.is_some())
        };
        is_numbered(first)
            && place(first) == place(second)
            && first.subject == second.subject
            && self.worded[self.position(first)..self.position(second)]
                .iter()
                .all(|change| whole_side(self.comparison, change).is_none())
    }
}
