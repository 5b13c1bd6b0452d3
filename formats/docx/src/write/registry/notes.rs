//! Footnotes and endnotes. They are numbered and stored in the order cited, which LibreOffice
//! depends on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{NoteKind, Source};
use crate::write::plan::Stories;
use crate::xml::{Element, ElementId};

#[derive(Default)]
pub(crate) struct Notes<'a> {
    /// The host's separators, and notes cited only from what was not read. They keep their ids.
    pub kept: Vec<Element<'a>>,
    pub kept_ids: FxHashSet<i64>,
    pub cited: Vec<(i64, Stories)>,
    /// The id that each of the host's notes has now.
    host_ids: FxHashMap<i64, i64>,
}

impl<'a> Notes<'a> {
    pub fn new(host: &'a Source, kind: NoteKind) -> Notes<'a> {
        let Some(part) = host.part_of_kind(kind.part()) else { return Notes::default() };
        let stories = host.stories.iter().filter(|story| story.kind == kind.story());
        let read: FxHashSet<ElementId> = stories.map(|story| story.element).collect();
        let cited: FxHashSet<_> =
            host.parts.iter().flat_map(|part| kind.ids_cited_in(&part.xml)).collect();
        let unread = part.xml.root().children().filter(|note| !read.contains(&note.id));
        let kept: Vec<_> = unread
            .filter(|&note| is_separator(note) || cited.contains(&note.number("w:id")))
            .collect();
        let kept_ids = kept.iter().filter_map(|note| note.number("w:id")).collect();
        Notes { kept, kept_ids, ..Notes::default() }
    }

    /// The id for a reference to the note with these stories. `host_id` is the one that it had, if
    /// it is the host's.
    pub fn cite(&mut self, host_id: Option<i64>, stories: Stories) -> i64 {
        if let Some(&known) = host_id.and_then(|id| self.host_ids.get(&id)) {
            return known;
        }
        let last = self.cited.last().map_or(0, |(id, _)| *id);
        let id = (last + 1..).find(|id| !self.kept_ids.contains(id)).unwrap_or_default();
        self.cited.push((id, stories));
        if let Some(host_id) = host_id {
            self.host_ids.insert(host_id, id);
        }
        id
    }
}

/// Whether this is the line above the notes or the like, which `settings.xml` names by its id.
pub(crate) fn is_separator(note: Element<'_>) -> bool {
    note.attribute("w:type").is_some_and(|kind| kind != "normal") || note.number("w:id") <= Some(0)
}
