//! The parts that hold footnotes and endnotes.

use std::fmt::Write;

use super::writer::Writer;
use crate::error::Result;
use crate::source::NoteKind;
use crate::write::plan::Stories;
use crate::write::registry::is_separator;
use crate::xml::Element;

impl<'a> Writer<'a> {
    /// The id for a note's reference. The note itself is written later.
    pub fn cite(&mut self, reference: Element<'a>, is_hosts: bool, stories: Stories) -> i64 {
        let kind = NoteKind::cited_by(reference);
        let notes = &self.notes[kind as usize];
        if notes.cited.is_empty() && notes.kept.is_empty() {
            self.keep_ids_of_unread_part(kind);
        }
        self.notes[kind as usize].cite(reference.number("w:id").filter(|_| is_hosts), stories)
    }

    /// A host that cites no note can still have the part, for its separators.
    fn keep_ids_of_unread_part(&mut self, kind: NoteKind) {
        if self.source.part_of_kind(kind.part()).is_none()
            && let Some(name) = self.source.parts[0].relationships.part_of_kind(kind.part())
            && let Ok(Some(xml)) = self.package.xml(&name)
        {
            let ids = separators(xml.root()).filter_map(|note| note.number("w:id"));
            self.notes[kind as usize].kept_ids.extend(ids);
        }
    }

    pub fn write_notes(&mut self) -> Result<()> {
        for kind in NoteKind::BOTH {
            if !self.notes[kind as usize].cited.is_empty() {
                self.rewrite_part(kind.part(), |this, root, out| {
                    this.write_kept_notes(kind, root, out);
                    this.write_cited_notes(kind, out)
                })?;
            }
        }
        Ok(())
    }

    /// `root` is that of the host's part. A new part needs separators of its own.
    fn write_kept_notes(&self, kind: NoteKind, root: Option<Element<'_>>, out: &mut String) {
        let is_read = self.source.part_of_kind(kind.part()).is_some();
        match root {
            Some(_) if is_read => {
                out.extend(self.notes[kind as usize].kept.iter().map(|note| note.markup()))
            }
            Some(root) => out.extend(separators(root).map(Element::markup)),
            None => {
                let name = kind.element();
                for (id, line) in [(-1, "separator"), (0, "continuationSeparator")] {
                    _ = write!(out, "<w:{name} w:type=\"{line}\" w:id=\"{id}\">");
                    _ = write!(out, "<w:p><w:r><w:{line}/></w:r></w:p></w:{name}>");
                }
            }
        }
    }

    fn write_cited_notes(&mut self, kind: NoteKind, out: &mut String) -> Result<()> {
        let name = kind.element();
        // The list grows if a note cites another.
        let mut next = 0;
        while let Some(&(id, stories)) = self.notes[kind as usize].cited.get(next) {
            _ = write!(out, "<w:{name} w:id=\"{id}\">");
            let start = out.len();
            self.story(stories, out)?;
            if out.len() == start {
                out.push_str("<w:p/>");
            }
            _ = write!(out, "</w:{name}>");
            next += 1;
        }
        Ok(())
    }
}

fn separators(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.children().filter(|&note| is_separator(note))
}
