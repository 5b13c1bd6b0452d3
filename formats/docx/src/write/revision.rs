//! The elements that record a revision, with ids from one counter.

use std::fmt::Write;

use onediff_model::{NodeKind, Side};
use rustc_hash::FxHashMap;

use super::merge::{Item, Stretch};
use crate::source::Source;
use crate::xml::{Tag, escape};

/// Who answers for a piece of the redline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Credit {
    /// The author whose new version holds the markup.
    pub version: u16,
    /// A bit for each author who made the same edit.
    pub authors: u32,
}

impl Credit {
    pub const FIRST: Credit = Credit::of(0);

    pub const fn of(author: usize) -> Credit {
        Credit { version: author as u16, authors: 1 << author }
    }

    pub fn with(self, other: Credit) -> Credit {
        Credit { authors: self.authors | other.authors, ..self }
    }
}

/// A deletion, an insertion or one end of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Revision {
    /// The version that has the content.
    pub side: Side,
    pub moved: Option<Stretch>,
    pub credit: Credit,
}

impl Revision {
    pub fn of(item: &Item) -> Option<Revision> {
        item.only().map(|side| Revision { side, moved: item.moved, credit: item.credit })
    }

    pub fn name(self) -> &'static str {
        match (self.side, self.moved) {
            (Side::Old, None) => "w:del",
            (Side::New, None) => "w:ins",
            (Side::Old, Some(_)) => "w:moveFrom",
            (Side::New, Some(_)) => "w:moveTo",
        }
    }

    /// Only inside `w:del` does text become `w:delText`; inside `w:moveFrom` Word refuses it.
    pub fn is_deletion(self) -> bool {
        self.side == Side::Old && self.moved.is_none()
    }
}

pub(super) struct Stamps {
    /// Clear of every id of a bookmark or comment in the host.
    next_id: u64,
    names: Vec<String>,
    /// The date attribute, written out; empty without a date.
    date: String,
    /// The authors of each revision, by its id.
    pub authors: FxHashMap<u64, u32>,
}

impl Stamps {
    pub fn new(host: &Source, names: &[String], date: Option<&str>) -> Stamps {
        // Ids are 32-bit, and some producers draw them at random, so the highest may leave no room above it.
        const ROOM: u64 = 1 << 24;
        let elements = host.parts.iter().flat_map(|part| part.xml.root().subtree());
        let owners = elements.filter(|found| {
            matches!(
                found.tag(),
                Tag::BookmarkStart | Tag::BookmarkEnd | Tag::Comment | Tag::CommentRange
            )
        });
        let mut ids: Vec<u64> =
            owners.filter_map(|found| u64::try_from(found.number("w:id")?).ok()).collect();
        ids.sort_unstable();
        let next_id = ids
            .into_iter()
            .fold(1, |next, id| if id < next + ROOM { next.max(id + 1) } else { next });
        let date = date.map(|date| format!(" w:date=\"{}\"", escape(date))).unwrap_or_default();
        let names = names.iter().map(|name| escape(name).into_owned()).collect();
        Stamps { next_id, names, date, authors: FxHashMap::default() }
    }

    pub fn date(&self) -> &str {
        &self.date
    }

    pub fn id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Writes the start tag of a revision element as far as its closing bracket, and gives its id.
    pub fn start(&mut self, name: &str, credit: Credit, out: &mut String) -> u64 {
        let id = self.id();
        self.authors.insert(id, credit.authors);
        _ = write!(out, "<{name} w:id=\"{id}\"");
        if name != "w:tblGridChange" {
            // A revision has one author, so those who share it are named together.
            let names =
                self.names.iter().enumerate().filter(|(at, _)| credit.authors >> at & 1 == 1);
            let names: Vec<&str> = names.map(|(_, name)| name.as_str()).collect();
            out.extend([" w:author=\"", &names.join(", "), "\"", &self.date]);
        }
        id
    }

    /// The empty element that marks a paragraph mark, a row or a cell.
    pub fn flag(&mut self, revision: Revision, kind: NodeKind) -> String {
        let name = match (kind, revision.side) {
            (NodeKind::Cell, Side::Old) => "w:cellDel",
            (NodeKind::Cell, Side::New) => "w:cellIns",
            _ => revision.name(),
        };
        let mut out = String::new();
        self.start(name, revision.credit, &mut out);
        out + "/>"
    }

    /// The start and end of a range around one tag of a content control that comes or goes.
    pub fn control_range(&mut self, revision: Revision) -> (String, String) {
        let name = if revision.side == Side::Old { "w:customXmlDel" } else { "w:customXmlIns" };
        self.range(name, revision.credit, "")
    }

    /// The start and end of the range at one end of a move.
    pub fn move_range(&mut self, revision: Revision, story: usize) -> (String, String) {
        let (index, piece) = revision.moved.unwrap_or_default();
        // The schema demands a date here, and Word writes this one for none.
        let date = if !self.date.is_empty() { "" } else { " w:date=\"1900-01-01T00:00:00Z\"" };
        let name = format!("move{story}_{}_{index}_{piece}", revision.credit.version);
        self.range(revision.name(), revision.credit, &format!("{date} w:name=\"{name}\""))
    }

    fn range(&mut self, name: &str, credit: Credit, attributes: &str) -> (String, String) {
        let mut start = String::new();
        let id = self.start(&format!("{name}RangeStart"), credit, &mut start);
        (start + attributes + "/>", format!("<{name}RangeEnd w:id=\"{id}\"/>"))
    }
}
