//! Footnotes and endnotes. They are numbered and stored in the order cited, which LibreOffice depends on.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::plan::Stories;
use crate::error::Result;
use crate::source::Source;
use crate::xml::{Element, Tag};

const KINDS: [&str; 2] = ["footnote", "endnote"];

#[derive(Default)]
pub(super) struct Notes<'a> {
    /// The host's separators, and notes cited only from what was not read. They keep their ids.
    kept: Vec<Element<'a>>,
    kept_ids: FxHashSet<i64>,
    cited: Vec<(i64, Stories)>,
    /// The id that each of the host's notes has now.
    own_ids: FxHashMap<i64, i64>,
}

impl<'a> Notes<'a> {
    pub fn of(host: &'a Source) -> [Notes<'a>; 2] {
        KINDS.map(|kind| {
            let Some(part) = host.part_of_kind(&format!("{kind}s")) else {
                return Notes::default();
            };
            let stories = host.stories.iter().filter(|story| story.kind.name() == kind);
            let read: FxHashSet<u32> = stories.map(|story| story.element).collect();
            let elements = host.parts.iter().flat_map(|part| part.xml.root().subtree());
            let references = elements.filter(|found| found.tag() == Tag::NoteReference);
            let cited: FxHashSet<_> = references
                .filter(|found| found.name().contains(kind))
                .map(|found| found.number("w:id"))
                .collect();
            let is_kept = |note: &Element<'_>| {
                let is_separator = note.attribute("w:type").is_some_and(|own| own != "normal");
                let id = note.number("w:id");
                !read.contains(&note.index)
                    && (is_separator || id <= Some(0) || cited.contains(&id))
            };
            let kept: Vec<_> = part.xml.root().children().filter(is_kept).collect();
            let kept_ids = kept.iter().filter_map(|note| note.number("w:id")).collect();
            Notes { kept, kept_ids, ..Notes::default() }
        })
    }
}

impl<'a> Writer<'a> {
    /// The id for a note's reference. The note itself is written later.
    pub fn cite(&mut self, reference: Element<'a>, is_own: bool, stories: Stories) -> i64 {
        let which = usize::from(reference.name() == "w:endnoteReference");
        if self.notes[which].cited.is_empty() && self.notes[which].kept.is_empty() {
            self.keep_ids_of_unread_part(which);
        }
        let notes = &mut self.notes[which];
        let own_id = reference.number("w:id").filter(|_| is_own);
        if let Some(&known) = own_id.and_then(|id| notes.own_ids.get(&id)) {
            return known;
        }
        let last = notes.cited.last().map_or(0, |(id, _)| *id);
        let id = (last + 1..).find(|id| !notes.kept_ids.contains(id)).unwrap_or_default();
        notes.cited.push((id, stories));
        notes.own_ids.extend(own_id.map(|own| (own, id)));
        id
    }

    /// A host that cites no note can still have the part, for its separators.
    fn keep_ids_of_unread_part(&mut self, which: usize) {
        let kind = format!("{}s", KINDS[which]);
        let name = self.source.parts[0].relationships.part_of_kind(&kind);
        if self.source.part_of_kind(&kind).is_none()
            && let Some(Ok(Some(xml))) = name.map(|name| self.package.xml(&name))
        {
            self.notes[which]
                .kept_ids
                .extend(separators(xml.root()).filter_map(|note| note.number("w:id")));
        }
    }

    pub fn write_notes(&mut self) -> Result<()> {
        for (which, kind) in KINDS.into_iter().enumerate() {
            if self.notes[which].cited.is_empty() {
                continue;
            }
            let is_read = self.source.part_of_kind(&format!("{kind}s")).is_some();
            self.rewrite_part(&format!("{kind}s"), |this, root, out| {
                match root {
                    Some(_) if is_read => {
                        out.extend(this.notes[which].kept.iter().map(|note| note.markup()))
                    }
                    Some(root) => out.extend(separators(root).map(Element::markup)),
                    None => {
                        for (id, line) in [(-1, "separator"), (0, "continuationSeparator")] {
                            _ = write!(out, "<w:{kind} w:type=\"{line}\" w:id=\"{id}\">");
                            _ = write!(out, "<w:p><w:r><w:{line}/></w:r></w:p></w:{kind}>");
                        }
                    }
                }
                let mut next = 0;
                while let Some(&(id, stories)) = this.notes[which].cited.get(next) {
                    _ = write!(out, "<w:{kind} w:id=\"{id}\">");
                    let start = out.len();
                    this.story(stories, out)?;
                    _ = write!(
                        out,
                        "{}</w:{kind}>",
                        if out.len() == start { "<w:p/>" } else { "" }
                    );
                    next += 1;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn separators(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.children().filter(|note| {
        note.attribute("w:type").is_some_and(|own| own != "normal")
            || note.number("w:id") <= Some(0)
    })
}
