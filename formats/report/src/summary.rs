//! What a reader needs before the text, and the list of changes.

use std::collections::HashMap;

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, OBJECT, Side, single_spaced};

use crate::Audience;
use crate::action::{Action, is_look};
use crate::digest::Digest;
use crate::english::{self, kind_name, place, remark};
use crate::excerpt::Extent;
use crate::note::{Entry, Section};
use crate::quoting::{heading, opening};
use crate::sheet::{Block, Cell, Look, Mark, Row, Ruling, Run, Table};

/// A summary stands before the whole text, so it quotes no more than this.
const SUMMARY_EXTENT: Extent = Extent { around: 50, own: 300 };
/// Nor has it more entries than this for what was added and removed, or for the other clauses.
const MOST_DETAILS: usize = 20;
/// It names the places of the rest in so many characters.
const MORE_PLACES: usize = 200;
/// The words that name a place are cut after so many characters, to fit its narrow column.
pub(crate) const LONGEST_NAME: usize = 40;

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
    named(&place(change), &opening(heading(change), LONGEST_NAME))
}

fn named(place: &str, name: &str) -> Vec<Run> {
    let gap = if place.is_empty() || name.is_empty() { "" } else { " " };
    let runs = [Run::plain(place), Run::new(&format!("{gap}{name}"), Mark::Aside)];
    runs.into_iter().filter(|run| !run.text.is_empty()).collect()
}

fn section(Section { title, mut entries, is_detail }: Section) -> [Block; 2] {
    if is_detail && entries.len() > MOST_DETAILS + 1 {
        let rest = entries.split_off(MOST_DETAILS);
        let mut places: Vec<&str> = rest
            .iter()
            .map(|entry| entry.place.as_str())
            .filter(|place| !place.is_empty())
            .collect();
        places.dedup();
        let text = english::more_entries(rest.len(), &opening(&places.join(", "), MORE_PLACES));
        entries.push(Entry {
            link: rest[0].link,
            place: String::new(),
            name: String::new(),
            text: plain(&text),
        });
    }
    let has_names = entries.iter().any(|entry| !entry.place.is_empty() || !entry.name.is_empty());
    let rows = entries.into_iter().map(|entry| {
        let name = has_names.then(|| named(&entry.place, &entry.name));
        row(entry.link, name.into_iter().chain([entry.text]))
    });
    [Block::heading(1, title), list(if has_names { &[0.22, 0.78] } else { &[1.0] }, &[], rows)]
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
        let counts = [Run::bold(&total)].into_iter().chain(tally(&shown).unwrap_or_default());
        let left_out = english::left_out_sentence(self.comparison.left_out());
        let counts = counts.chain(left_out.map(|text| Run::bold(&format!(" {text}"))));
        let texts = self.legend().into_iter().chain([counts.collect()]).map(Block::text);
        [Block::heading(0, english::REDLINE)].into_iter().chain(texts).collect()
    }

    /// The verdict, the cover note, the pictures, what was left out, and the files.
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
            Block::text(plain(&self.title(Audience::Us, usize::MAX))),
            Block::text(vec![
                Run::bold(&self.counts()),
                Run::plain(&format!(" {}", self.verdict())),
            ]),
        ];
        blocks.extend(tally(&comparison.changes().iter().collect::<Vec<_>>()).map(Block::text));
        if !comparison.warnings().is_empty() {
            let unread =
                comparison.warnings().iter().map(|warning| row(None, [plain(&warning.message)]));
            blocks.extend([Block::heading(1, english::WARNINGS), list(&[1.0], &[], unread)]);
        }
        blocks.extend(self.note(SUMMARY_EXTENT).into_iter().flat_map(section));
        let mut pictures =
            comparison.changes().iter().filter_map(|change| self.pictures(change)).peekable();
        if pictures.peek().is_some() {
            let table = list(&[0.12, 0.34, 0.34, 0.2], &english::PICTURE_COLUMNS, pictures);
            blocks.extend([Block::heading(1, english::PICTURES), table]);
        }
        blocks.extend([
            Block::heading(1, english::FILES),
            list(&[0.08, 0.92], &[], Side::BOTH.map(file).into_iter()),
        ]);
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
                    .map(|(_, object)| {
                        Run::object(object, Look { mark, ..Look::default() }, &self.pictures)
                    })
                    .collect::<Vec<_>>()
            });
        let description = plain(&remark(change).unwrap_or_default());
        (!old.is_empty() || !new.is_empty())
            .then(|| row(Some(change.id), [clause(change), old, new, description]))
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
        let page = |change: &Change| change.new.as_ref().or(change.old.as_ref())?.page;
        // Only a PDF has pages to turn to.
        let has_pages =
            is_folded && self.comparison.changes().iter().any(|change| page(change).is_some());
        let line = |change: &Change| {
            let number = (change.id + 1).to_string();
            let mut runs = self.in_context(change, Extent { around: 24, own: limit });
            let alike = self
                .group_of(change)
                .map(|group| group.changes.len())
                .or(repeats.get(&change.id).copied());
            if let Some(count @ 2..) = alike.filter(|_| is_folded) {
                runs.push(Run::bold(&english::and_more(count - 1)));
            }
            runs.extend(self.byline(&[change]));
            let cells = [plain(&number), clause(change), plain(kind_name(change)), runs];
            let page = has_pages
                .then(|| plain(&page(change).map_or(String::new(), |own| own.to_string())));
            row(Some(change.id), cells.into_iter().chain(page))
        };
        let widths: &[f32] =
            if has_pages { &[0.06, 0.2, 0.13, 0.54, 0.07] } else { &[0.06, 0.2, 0.13, 0.61] };
        list(widths, &english::CHANGE_COLUMNS[..widths.len()], changes.map(line))
    }
}

/// A heading for a PDF's bookmarks, and a title for each change that gets one.
pub fn bookmarks(
    comparison: &Comparison,
    audience: Audience,
) -> (&'static str, Vec<(usize, String)>) {
    const QUOTED: usize = 40;
    let title = |change: &Change| {
        let words = change.new.as_ref().or(change.old.as_ref()).map_or("", |quote| &quote.text);
        let words = opening(words, QUOTED).replace(OBJECT, "");
        let title = match audience {
            Audience::Us => {
                format!("{}. {} {}: {words}", change.id + 1, place(change), kind_name(change))
            }
            Audience::Them => format!("{} {words}", place(change)),
        };
        (change.id, crate::printable(&single_spaced(&title)).into_owned())
    };
    // What is substantive is our own opinion.
    let is_wanted = |change: &&Change| match audience {
        Audience::Us => change.substantive,
        Audience::Them => !is_look(change),
    };
    let changes = comparison.changes().iter().filter(|change| !change.story.is_private());
    (english::CHANGES, changes.filter(is_wanted).map(title).collect())
}
