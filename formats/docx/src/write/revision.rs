//! The elements that record a revision, with ids from one counter.

use std::fmt::Write;

use onediff_compare::{NodeKind, Side};

use super::merge::{Item, Stretch};
use crate::source::Source;
use crate::xml::{Tag, escape};

/// A deletion, an insertion or one end of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Revision {
    /// The version that has the content.
    pub side: Side,
    pub moved: Option<Stretch>,
    pub author: u16,
}

impl Revision {
    pub fn of(item: &Item) -> Option<Revision> {
        item.only().map(|side| Revision { side, moved: item.moved, author: item.author })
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
    /// Each author's attributes, written out.
    authors: Vec<String>,
    is_dated: bool,
}

impl Stamps {
    pub fn new(host: &Source, authors: &[&str], date: Option<&str>) -> Stamps {
        // Ids are 32-bit, and some producers draw them at random, so the highest may leave no room above it.
        const ROOM: u64 = 1 << 24;
        let elements = host.parts.iter().flat_map(|part| part.xml.root().subtree());
        let owners = elements.filter(|found| {
            matches!(found.tag(), Tag::BookmarkStart | Tag::BookmarkEnd | Tag::Comment | Tag::CommentRange)
        });
        let mut ids: Vec<u64> =
            owners.filter_map(|found| u64::try_from(found.number("w:id")?).ok()).collect();
        ids.sort_unstable();
        let next_id =
            ids.into_iter().fold(1, |next, id| if id < next + ROOM { next.max(id + 1) } else { next });
        let is_dated = date.is_some();
        let date = date.map(|date| format!(" w:date=\"{}\"", escape(date))).unwrap_or_default();
        let authors =
            authors.iter().map(|author| format!(" w:author=\"{}\"{date}", escape(author))).collect();
        Stamps { next_id, authors, is_dated }
    }

    pub fn id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Writes the start tag of a revision element as far as its closing bracket, and gives its id.
    pub fn start(&mut self, name: &str, author: u16, out: &mut String) -> u64 {
        let id = self.id();
        let author = if name == "w:tblGridChange" { "" } else { &self.authors[usize::from(author)] };
        _ = write!(out, "<{name} w:id=\"{id}\"{author}");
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
        self.start(name, revision.author, &mut out);
        out + "/>"
    }

    /// The start and end of a range around one tag of a content control that comes or goes.
    pub fn control_range(&mut self, revision: Revision) -> (String, String) {
        let name = if revision.side == Side::Old { "w:customXmlDel" } else { "w:customXmlIns" };
        self.range(name, revision.author, "")
    }

    /// The start and end of the range at one end of a move.
    pub fn move_range(&mut self, revision: Revision, story: usize) -> (String, String) {
        let (index, piece) = revision.moved.unwrap_or_default();
        // The schema demands a date here, and Word writes this one for none.
        let date = if self.is_dated { "" } else { " w:date=\"1900-01-01T00:00:00Z\"" };
        let name = format!("move{story}_{}_{index}_{piece}", revision.author);
        self.range(revision.name(), revision.author, &format!("{date} w:name=\"{name}\""))
    }

    fn range(&mut self, name: &str, author: u16, attributes: &str) -> (String, String) {
        let mut start = String::new();
        let id = self.start(&format!("{name}RangeStart"), author, &mut start);
        (start + attributes + "/>", format!("<{name}RangeEnd w:id=\"{id}\"/>"))
    }
}
