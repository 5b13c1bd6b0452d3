//! What a reader needs before the text, and the list of changes.

use std::collections::HashMap;

use onediff_model::{Change, ChangeKind, Finding, Group, Side};

use crate::Audience;
use crate::action::{Action, is_look, keeps_words};
use crate::digest::Digest;
use crate::english::{self, group_line, kind_name, place, remark};
use crate::quoting::{context, heading, opening, quoted};
use crate::sheet::{Block, Cell, Look, Mark, Row, Ruling, Run, Table};
use crate::size::size;

pub(crate) fn list(widths: &[f32], titles: &[&str], rows: impl Iterator<Item = Row>) -> Block {
    let header = row(None, titles.iter().map(|title| vec![Run::bold(title)]));
    let header = (!titles.is_empty()).then_some(Row { is_header: true, ..header });
    Block::Table(Table {
        ruling: Ruling::List,
        widths: widths.to_vec(),
        rows: header.into_iter().chain(rows).collect(),
    })
}

pub(crate) fn row(link: Option<usize>, cells: impl IntoIterator<Item = Vec<Run>>) -> Row {
    Row {
        cells: cells.into_iter().map(|runs| Cell::new(vec![Block::text(runs)])).collect(),
        is_header: false,
        link,
    }
}

pub(crate) fn plain(text: &str) -> Vec<Run> {
    vec![Run::plain(text)]
}

/// The clause, and its heading after it.
pub(crate) fn clause(change: &Change) -> Vec<Run> {
    let place = place(change);
    let heading = Some(heading(change)).filter(|heading| !heading.is_empty());
    let gap = if place.is_empty() { "" } else { " " };
    let aside =
        heading.map(|heading| Run::new(&format!("{gap}{}", opening(heading, 40)), Mark::Aside));
    [Run::plain(&place)].into_iter().chain(aside).collect()
}

/// How many changes there are of each kind, drawn as they are in the text, so that it is the key
/// too.
fn tally(changes: &[&Change]) -> Option<Vec<Run>> {
    let mut runs = Vec::new();
    for (action, mark) in [
        (Action::Deleted, Mark::Deleted),
        (Action::Inserted, Mark::Inserted),
        (Action::Replaced, Mark::Plain),
        (Action::Moved, Mark::MovedTo),
        (Action::Renumbered, Mark::Plain),
        (Action::Split, Mark::Plain),
        (Action::Merged, Mark::Plain),
        (Action::Formatted, Mark::Formatted),
        (Action::Changed, Mark::Plain),
    ] {
        let name = english::action_name(action);
        let count = changes.iter().filter(|change| Action::of(change) == action).count();
        if count > 0 {
            let separator = if runs.is_empty() { "" } else { ", " };
            runs.extend([Run::plain(&format!("{separator}{count} ")), Run::new(name, mark)]);
        }
    }
    (!runs.is_empty()).then_some(runs)
}

impl Digest<'_> {
    /// What stands before the text.
    pub fn front(&self, audience: Audience) -> Vec<Block> {
        if audience == Audience::Us {
            return self.summary();
        }
        let shown: Vec<&Change> =
            self.comparison.changes().iter().filter(|change| !change.story.is_private()).collect();
        let total = if shown.is_empty() {
            english::NO_CHANGES.to_owned()
        } else {
            english::change_count(shown.len())
        };
        let is_complete = self.comparison.verification().complete;
        let total = match is_complete {
            true => format!("{total}. "),
            false if shown.is_empty() => english::PARTLY_READ.to_owned(),
            false => format!("{} {total}. ", english::PARTLY_READ),
        };
        let marks =
            [Mark::Deleted, Mark::Inserted, Mark::MovedFrom, Mark::MovedTo, Mark::Formatted];
        let legend = english::LEGEND_NAMES
            .into_iter()
            .zip(marks)
            .flat_map(|(name, mark)| [Run::plain(" \u{2003}"), Run::new(name, mark)]);
        let counts = [Run::bold(&total)].into_iter().chain(tally(&shown).unwrap_or_default());
        vec![
            Block::heading(0, english::REDLINE),
            Block::text([Run::bold(english::LEGEND)].into_iter().chain(legend).collect()),
            Block::text(counts.collect()),
        ]
    }

    /// The files, the verdict, the findings, the key terms, the groups and what was left out.
    pub fn summary(&self) -> Vec<Block> {
        let comparison = self.comparison;
        let file = |side: Side| {
            let title = english::side_title(side);
            let mut row = row(None, [vec![Run::bold(title)], plain(self.file_name(side))]);
            let hash = comparison
                .document(side)
                .origin()
                .map(|origin| format!("SHA-256 {}", origin.sha256));
            row.cells[1]
                .blocks
                .extend(hash.map(|hash| Block::text(vec![Run::new(&hash, Mark::Aside)])));
            row
        };
        let mut blocks = vec![
            Block::heading(0, english::SUMMARY),
            list(&[0.08, 0.92], &[], Side::BOTH.map(file).into_iter()),
            Block::text(vec![
                Run::bold(&self.counts()),
                Run::plain(&format!(" {}", self.verdict())),
            ]),
        ];
        blocks.extend(tally(&comparison.changes().iter().collect::<Vec<_>>()).map(Block::text));
        let mut section = |title: &str, widths: &[f32], titles: &[&str], rows: Vec<Row>| {
            if !rows.is_empty() {
                blocks.extend([Block::heading(1, title), list(widths, titles, rows.into_iter())]);
            }
        };
        let unread =
            comparison.warnings().iter().map(|warning| row(None, [plain(&warning.message)]));
        section(english::WARNINGS, &[1.0], &[], unread.collect());
        let finding = |finding: &Finding| {
            let kind = english::finding_name(finding.kind);
            row(finding.changes.first().copied(), [vec![Run::bold(&kind)], plain(&finding.message)])
        };
        let (findings, more) = self.findings();
        let more = more.map(|more| row(None, [vec![Run::bold(english::AND_MORE)], plain(&more)]));
        section(
            english::TO_CHECK,
            &[0.2, 0.8],
            &[],
            findings.into_iter().map(finding).chain(more).collect(),
        );
        let term = |change: &&Change| {
            let text =
                |side: Side, mark: Mark| vec![Run::new(&quoted(comparison, change, side), mark)];
            let size = size(change).map(|size| english::size(&size)).unwrap_or_default();
            row(
                Some(change.id),
                [
                    clause(change),
                    text(Side::Old, Mark::Deleted),
                    text(Side::New, Mark::Inserted),
                    plain(&size),
                ],
            )
        };

        section(
            english::KEY_TERMS,
            &[0.25, 0.25, 0.25, 0.25],
            &english::KEY_TERM_COLUMNS,
            self.values.iter().map(term).collect(),
        );
        let duty = |change: &&Change| {
            row(Some(change.id), [clause(change), self.in_context(change, 60, usize::MAX)])
        };
        section(
            english::OBLIGATIONS,
            &[0.25, 0.75],
            &[],
            self.obligations.iter().map(duty).collect(),
        );
        let pictures = comparison.changes().iter().filter_map(|change| self.pictures(change));
        section(
            english::PICTURES,
            &[0.12, 0.34, 0.34, 0.2],
            &english::KEY_TERM_COLUMNS,
            pictures.collect(),
        );
        let group =
            |group: &Group| row(group.changes.first().copied(), [plain(&group_line(group))]);
        section(english::GROUPS, &[1.0], &[], comparison.groups().iter().map(group).collect());
        if !comparison.ledger().is_empty() {
            let text = english::ledger_sentence(comparison.ledger());
            blocks.push(Block::text(vec![Run::new(&text, Mark::Aside)]));
        }
        blocks
    }

    /// The old and the new pictures of a change beside each other, if it has any.
    fn pictures(&self, change: &Change) -> Option<Row> {
        if is_look(change) || change.kind == ChangeKind::Move || change.story.is_private() {
            return None;
        }
        let [old, new] =
            [(Side::Old, Mark::Deleted), (Side::New, Mark::Inserted)].map(|(side, mark)| {
                let objects =
                    self.comparison.document(side).objects_in(change.spans[side].clone()).iter();
                let pictures = objects.filter(|(_, object)| object.pixels.is_some());
                pictures
                    .map(|(_, object)| Run::object(object, Look { mark, ..Look::default() }))
                    .collect::<Vec<_>>()
            });
        let description = plain(&remark(change).unwrap_or_default());
        (!old.is_empty() || !new.is_empty())
            .then(|| row(Some(change.id), [clause(change), old, new, description]))
    }

    /// A change between `around` characters of its paragraph, with at most `limit` of each side.
    pub fn in_context(&self, change: &Change, around: usize, limit: usize) -> Vec<Run> {
        let text = |side: Side, limit: usize, mark: Mark| {
            Run::new(&opening(&quoted(self.comparison, change, side), limit), mark)
        };
        let mut runs = match change.kind {
            ChangeKind::Move => vec![text(Side::New, limit, Mark::MovedTo)],
            _ if keeps_words(change) => vec![text(Side::New, limit.min(60), Mark::Formatted)],
            _ => {
                let (before, after) = context(self.comparison, change, around);
                let (old, new) =
                    (text(Side::Old, limit, Mark::Deleted), text(Side::New, limit, Mark::Inserted));
                let gap =
                    Run::plain(if old.text.is_empty() || new.text.is_empty() { "" } else { " " });
                vec![Run::new(&before, Mark::Aside), old, gap, new, Run::new(&after, Mark::Aside)]
            }
        };
        runs.extend(remark(change).map(|remark| Run::new(&format!(" ({remark})"), Mark::Aside)));
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    /// A row for each of `changes`, with at most `limit` characters of each side. If `is_folded`, a
    /// row stands for all the changes of its group or look.
    pub fn change_list<'c>(
        &self,
        changes: impl Iterator<Item = &'c Change>,
        limit: usize,
        is_folded: bool,
    ) -> Block {
        let repeats: HashMap<usize, usize> =
            self.looks.iter().map(|looks| (looks[0].id, looks.len())).collect();
        let line = |change: &Change| {
            let number = (change.id + 1).to_string();
            let mut runs = self.in_context(change, 24, limit);
            let alike = self
                .group_of(change)
                .map(|group| group.changes.len())
                .or(repeats.get(&change.id).copied());
            if let Some(count @ 2..) = alike.filter(|_| is_folded) {
                runs.push(Run::bold(&english::and_more(count - 1)));
            }
            row(Some(change.id), [plain(&number), clause(change), plain(kind_name(change)), runs])
        };
        list(&[0.06, 0.2, 0.13, 0.61], &english::CHANGE_COLUMNS, changes.map(line))
    }
}
