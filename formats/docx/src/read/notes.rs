//! References to footnotes and endnotes. A note is read as a story of its own, after the one that
//! cites it.

use onediff_model::Object;
use xxhash_rust::xxh3::xxh3_64;

use super::reader::{NoteIndex, Reader};
use super::unseen::words_within;
use crate::error::Result;
use crate::formatting::numeral;
use crate::source::{FormatId, Kind, NoteKind};
use crate::xml::{Element, Tag, is_off};

impl Reader {
    pub(super) fn note(&mut self, reference: Element<'_>, format: FormatId) -> Result<()> {
        let kind = NoteKind::cited_by(reference);
        let first_story = self.source.stories.len();
        if self.notes[kind as usize].unread.is_none() {
            self.notes[kind as usize] = self.index_notes(kind)?;
        }
        let notes = &mut self.notes[kind as usize];
        let id = reference.attribute("w:id").unwrap_or_default();
        let note =
            notes.unread.as_mut().and_then(|(part, unread)| Some((*part, unread.remove(&*id)?)));
        let mut object = Object::note_reference(kind.story());
        if reference.attribute("w:customMarkFollows").is_none_or(|value| is_off(&value)) {
            notes.count += 1;
            object.printed = numeral(notes.count, &notes.format, "");
        }
        if self.is_hidden(format) {
            // A note whose reference is hidden is not printed either.
            let note = note.map(|(part, element)| self.source.parts[part].xml.element(element));
            let words = note.map(words_within).unwrap_or_default();
            self.push_unseen(reference, &words, xxh3_64(words.as_bytes()));
            return Ok(());
        }
        if let Some((part, element)) = note {
            self.defer(kind.story(), part, element, Some(self.builder.offset()));
        }
        let style = self.visible_style(format).unwrap_or_default();
        self.push_object(Kind::Note, reference, object, style, first_story);
        Ok(())
    }

    fn index_notes(&mut self, kind: NoteKind) -> Result<NoteIndex> {
        let part = self.load_kind(kind.part())?;
        let notes = part.into_iter().flat_map(|part| self.source.parts[part].xml.root().children());
        let unread = notes
            .filter_map(|note| Some((note.attribute("w:id")?.into_owned(), note.id)))
            .collect();
        let start =
            self.note_setting(kind, "w:numStart").and_then(|start| start.parse::<i32>().ok());
        let usual_format = if kind == NoteKind::Endnote { "lowerRoman" } else { "decimal" };
        let format = self.note_setting(kind, "w:numFmt").unwrap_or(usual_format.to_owned());
        let first = numeral(start.unwrap_or(1).into(), &format, "");
        Ok(NoteIndex {
            unusual_start: (first != numeral(1, usual_format, "")).then_some(first),
            unread: Some((part.unwrap_or(0), unread)),
            count: start.map_or(0, |start| i64::from(start) - 1),
            format,
        })
    }

    /// How the last section, or else the file's settings, number notes of this kind.
    fn note_setting(&self, kind: NoteKind, setting: &str) -> Option<String> {
        let name = format!("w:{}Pr", kind.element());
        let body = self.source.parts[0].xml.root().child(Tag::Body);
        let section = body.and_then(|body| body.child(Tag::Section));
        let mut places = section.into_iter().chain(self.settings.as_ref().map(|xml| xml.root()));
        places.find_map(|place| Some(place.named(&name)?.value_of(setting)?.into_owned()))
    }
}
