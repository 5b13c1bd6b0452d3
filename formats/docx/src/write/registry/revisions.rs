//! The elements that record a revision, with ids from one counter.

use std::fmt::Write;

use onediff_model::{NodeKind, Side};
use rustc_hash::FxHashMap;

use crate::source::Source;
use crate::write::plan::{Authors, Credit, Item, Stretch};
use crate::xml::{Tag, escape};

/// A deletion, an insertion or one end of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision {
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

/// The markup at both ends of a range.
#[derive(Default)]
pub(crate) struct RangeTags {
    pub start: String,
    pub end: String,
}

/// Gives each revision its id, author and date.
pub(crate) struct Stamps {
    /// Clear of every id of a bookmark or comment in the host.
    next_id: u64,
    names: Vec<String>,
    /// The date attribute, written out; empty without a date.
    date: String,
    /// The authors of each revision, by its id.
    pub authors: FxHashMap<u64, Authors>,
}

impl Stamps {
    pub fn new(host: &Source, names: &[String], date: Option<&str>) -> Stamps {
        let date = date.map(|date| format!(" w:date=\"{}\"", escape(date))).unwrap_or_default();
        let names = names.iter().map(|name| escape(name).into_owned()).collect();
        Stamps { next_id: first_free_id(host), names, date, authors: FxHashMap::default() }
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
                self.names.iter().enumerate().filter(|(at, _)| credit.authors.contains(*at));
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
    pub fn control_range(&mut self, revision: Revision) -> RangeTags {
        let name = if revision.side == Side::Old { "w:customXmlDel" } else { "w:customXmlIns" };
        self.range(name, revision.credit, "")
    }

    /// The start and end of the range at one end of a move.
    pub fn move_range(&mut self, revision: Revision, story: usize) -> RangeTags {
        let Stretch { move_index, piece } = revision.moved.unwrap_or_default();
        // The schema demands a date here, and Word writes this one for none.
        let date = if !self.date.is_empty() { "" } else { " w:date=\"1900-01-01T00:00:00Z\"" };
        let name = format!("move{story}_{}_{move_index}_{piece}", revision.credit.version);
        self.range(revision.name(), revision.credit, &format!("{date} w:name=\"{name}\""))
    }

    fn range(&mut self, name: &str, credit: Credit, attributes: &str) -> RangeTags {
        let mut start = String::new();
        let id = self.start(&format!("{name}RangeStart"), credit, &mut start);
        RangeTags {
            start: start + attributes + "/>",
            end: format!("<{name}RangeEnd w:id=\"{id}\"/>"),
        }
    }
}

/// Ids are 32-bit, and some producers draw them at random, so the highest may leave no room above
/// it.
fn first_free_id(host: &Source) -> u64 {
    /// A run of free ids that no redline uses up.
    const ROOM: u64 = 1 << 24;
    let elements = host.parts.iter().flat_map(|part| part.xml.root().subtree());
    let owners = elements.filter(|element| {
        matches!(
            element.tag(),
            Tag::BookmarkStart | Tag::BookmarkEnd | Tag::Comment | Tag::CommentRange
        )
    });
    let mut ids: Vec<u64> =
        owners.filter_map(|owner| u64::try_from(owner.number("w:id")?).ok()).collect();
    ids.sort_unstable();
    let mut free = 1;
    for id in ids {
        if id >= free + ROOM {
            break;
        }
        free = free.max(id + 1);
    }
    free
}
