//! The elements that record a revision, with ids from one counter.

use std::fmt::Write;

use onediff_model::{NodeKind, Side, Tracked};
use rustc_hash::FxHashMap;

use crate::source::Source;
use crate::write::plan::{Credit, Item, Stretch};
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

/// That of each revision, by its id.
pub(crate) type Credits = FxHashMap<u64, Credit>;

/// Gives each revision its id, author and date.
pub(crate) struct Stamps {
    /// Clear of every id of a bookmark or comment in the host.
    next_id: u64,
    names: Vec<String>,
    /// The date attribute, written out; empty without a date.
    date: String,
    /// The author and date attributes of each tracked change of the new file that has an author.
    tracked: Vec<Option<(String, String)>>,
    pub credits: Credits,
}

impl Stamps {
    pub fn new(host: &Source, names: &[String], date: Option<&str>, tracked: &[Tracked]) -> Stamps {
        let attribute = |date: Option<&str>| {
            date.map(|date| format!(" w:date=\"{}\"", escape(date))).unwrap_or_default()
        };
        let date = attribute(date);
        let tracked = tracked.iter().map(|own| {
            (!own.author.is_empty())
                .then(|| (escape(&own.author).into_owned(), attribute(own.date.as_deref())))
        });
        let names = names.iter().map(|name| escape(name).into_owned()).collect();
        Stamps {
            next_id: first_free_id(host),
            names,
            date,
            tracked: tracked.collect(),
            credits: FxHashMap::default(),
        }
    }

    fn maker(&self, credit: Credit) -> Option<&(String, String)> {
        self.tracked.get(credit.maker? as usize)?.as_ref()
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
        self.credits.insert(id, credit);
        _ = write!(out, "<{name} w:id=\"{id}\"");
        if name == "w:tblGridChange" {
            return id;
        }
        if let Some((author, date)) = self.maker(credit) {
            out.extend([" w:author=\"", author, "\"", date]);
        } else {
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
        let own = self.maker(revision.credit).map_or(&self.date, |(_, date)| date);
        let date = if !own.is_empty() { "" } else { " w:date=\"1900-01-01T00:00:00Z\"" };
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
