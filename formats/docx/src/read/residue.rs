//! What is not modelled and may show. It compares by content: at its place among the words, or in a
//! story of embedded content if it has no such place.

use onediff_model::{Block, Label, NodeKind, Object, ObjectKind, StyleId, Warning, WarningKind};

use xxhash_rust::xxh3::xxh3_128;

use super::digests::references;
use super::reader::Reader;
use super::unseen::words_within;
use crate::error::Result;
use crate::package::Relationships;
use crate::shown::{is_known_part, is_silent};
use crate::source::{FormatId, Kind, NoteKind, Story};
use crate::xml::{Element, ElementId, Tag};

/// The description must hold none of the file's words.
pub(super) fn residue(description: &str, digest: u128) -> Object {
    let mut object = Object::new(ObjectKind::Residue, digest);
    description.clone_into(&mut object.description);
    object
}

impl Reader {
    fn digest_here(&mut self, element: Element<'_>) -> Result<u128> {
        let relationships = self.part().relationships.clone();
        self.content_digest(element, &relationships)
    }

    /// Adds a child of a run that is not understood.
    pub(super) fn residue_in_run(&mut self, element: Element<'_>, format: FormatId) -> Result<()> {
        let digest = self.digest_here(element)?;
        match self.visible_style(format) {
            Some(style) => {
                let first_story = self.source.stories.len();
                self.push_object(Kind::Drawing, element, residue("", digest), style, first_story);
            }
            None if self.is_hidden(format) => self.push_unseen(element, "", digest as u64),
            None => {
                if let Some(field) = self.fields.last_mut() {
                    field.whole_code += &format!(" {digest:x} ");
                }
                self.push_empty(Kind::Hidden, element.id).key = digest as u64;
            }
        }
        Ok(())
    }

    /// Adds what a content control has beside its settings and its content.
    pub(super) fn residue_in_control(&mut self, control: Element<'_>) -> Result<()> {
        let content = control.child(Tag::ControlContent).map(|content| content.id);
        if content.is_none() || self.is_past_pages {
            return Ok(());
        }
        for child in control.children() {
            if Some(child.id) != content && !child.tag().is_properties() && !is_silent(child) {
                let digest = self.digest_here(child)?;
                self.source.beside_text = self.source.beside_text.wrapping_add(digest);
                self.embedded.push(residue("", digest));
            }
        }
        Ok(())
    }

    /// Adds what stands among runs or blocks and is neither: the end of a range, or residue.
    pub(super) fn marker(&mut self, element: Element<'_>, is_inline: bool) -> Result<()> {
        let is_chunk_end = matches!(element.tag(), Tag::ChunkStart | Tag::ChunkEnd);
        let mut key = 0;
        if is_chunk_end && self.source.package.has_imported_chunks {
            let rest =
                element.attribute("w:rest").and_then(|hex| u128::from_str_radix(&hex, 16).ok());
            key = rest.unwrap_or(0) as u64;
            self.embedded.extend(
                rest.map(|rest| residue("styles or objects of an embedded document", rest)),
            );
        } else if !is_silent(element) {
            let digest = self.digest_here(element)?;
            self.warn_of_unread_text(element, digest);
            if is_inline && self.visible_style(FormatId::PLAIN).is_some() {
                // Like an equation, it is tracked whole and stands in no run.
                let first_story = self.source.stories.len();
                self.push_object(
                    Kind::Equation,
                    element,
                    residue("", digest),
                    StyleId::PLAIN,
                    first_story,
                );
                return Ok(());
            }
            if !self.is_past_pages {
                let is_chunk = element.tag() == Tag::Chunk;
                self.embedded
                    .push(residue(if is_chunk { "embedded document" } else { "" }, digest));
            }
            key = digest as u64;
        }
        let token = self.push_empty(Kind::Marker, element.id);
        token.is_inline = is_inline;
        token.is_code = false;
        token.key = key;
        Ok(())
    }

    fn warn_of_unread_text(&mut self, element: Element<'_>, digest: u128) {
        let message = if element.tag() == Tag::Chunk {
            "a document embedded for Word to import (altChunk) was not read; \
             open the file in Word and save it again"
                .to_owned()
        } else if element.name() == "w:subDoc" {
            // Its words are in another file, so no digest can show them to be the same.
            let message = "a subdocument is a file of its own, and was not read";
            return self.warn(WarningKind::DocxNotRead, message.to_owned());
        } else if element.descendants(Tag::Text).any(|text| !text.inner().trim().is_empty()) {
            format!("text inside a misplaced or unknown <{}> was not read", element.name())
        } else {
            return;
        };
        self.not_read(message, digest);
    }

    /// Notes a gap. Those with one message share a warning, whose digest covers them all.
    pub(super) fn not_read(&mut self, message: String, digest: u128) {
        let all = self.gaps.entry(message).or_default();
        *all = all.rotate_left(1) ^ digest;
    }

    pub(super) fn warn_of_gaps(&mut self) {
        for (message, digest) in std::mem::take(&mut self.gaps) {
            self.builder.warn(Warning::of(WarningKind::DocxNotRead, message).of_content(digest));
        }
    }

    /// Adds the story of what has no place among the words, if there is any such thing.
    pub(super) fn add_embedded_content(&mut self) -> Result<()> {
        let main = self.source.parts[0].clone();
        let body = self.source.stories[0].element;
        let first_without_token = self.embedded.len();
        for child in main.xml.root().children() {
            let is_plain_background = child.name() == "w:background" && child.is_leaf();
            if child.id != body && !is_plain_background {
                let digest = self.background_or_residue(child, &main.relationships)?;
                self.embedded.extend(digest.map(|digest| residue("", digest)));
            }
        }
        self.add_separators();
        self.add_picture_bullets()?;
        let first_part = self.embedded.len();
        self.add_unknown_parts(&self.source.package.relationships("")?)?;
        for part in self.source.parts.clone() {
            self.add_unknown_parts(&part.relationships)?;
        }
        self.embedded[first_part..].sort_by_key(|object| object.digest);
        let digests = self.embedded[first_without_token..].iter().map(|object| object.digest);
        self.source.beside_text = digests.fold(self.source.beside_text, u128::wrapping_add);
        if !self.embedded.is_empty() {
            self.open_embedded_story();
        }
        for object in std::mem::take(&mut self.embedded) {
            self.builder.open_block(Block { label: Label::Typed(0), ..Block::default() });
            self.builder.push_object(object, StyleId::PLAIN);
            self.builder.close();
        }
        Ok(())
    }

    /// Unless it is open already.
    pub(super) fn open_embedded_story(&mut self) {
        let kind = NodeKind::Embedded;
        if self.source.stories.last().is_none_or(|story| story.kind != kind) {
            self.source.stories.push(Story {
                kind,
                part: 0,
                element: ElementId::ROOT,
                tokens: Vec::new(),
            });
            self.builder.story(kind, None, Vec::new());
        }
    }

    /// A background that is only a colour or a gradient is told among the body's attributes.
    fn background_or_residue(
        &mut self,
        element: Element<'_>,
        relationships: &Relationships,
    ) -> Result<Option<u128>> {
        if element.name() == "w:background" && !element.inner().contains("r:id") {
            return Ok(None);
        }
        self.content_digest(element, relationships).map(Some)
    }

    /// The lines that part notes from the text, and say that a note goes on, may have words.
    fn add_separators(&mut self) {
        for kind in NoteKind::BOTH {
            let Some(part) = self.source.part_of_kind(kind.part()) else { continue };
            let separators = part
                .xml
                .root()
                .children()
                .filter(|note| note.attribute("w:type").is_some_and(|kind| kind != "normal"));
            let words: String = separators.map(words_within).collect();
            let letters: String = words.split_whitespace().collect();
            if letters.contains(char::is_alphanumeric) {
                self.embedded.push(residue("words above the notes", xxh3_128(letters.as_bytes())));
            }
        }
    }

    fn add_picture_bullets(&mut self) -> Result<()> {
        let numbering = self.source.numbering.clone();
        let name = self.source.parts[0].relationships.part_of_kind("numbering");
        let Some((xml, name)) =
            numbering.xml.as_ref().zip(name).filter(|_| !self.picture_bullets.is_empty())
        else {
            return Ok(());
        };
        let relationships = self.source.package.relationships(&name)?;
        for bullet in xml.root().children() {
            if bullet
                .number("w:numPicBulletId")
                .is_some_and(|id| self.picture_bullets.contains(&id))
                && let Some(id) = bullet.subtree().flat_map(references).next()
            {
                let digest = self.related_digests(&relationships, &id)?.shown;
                self.embedded.push(residue("picture bullet", digest));
            }
        }
        Ok(())
    }

    fn add_unknown_parts(&mut self, relationships: &Relationships) -> Result<()> {
        for link in relationships.iter().filter(|link| !is_known_part(link.kind())) {
            let digest = self.related_digests(relationships, &link.id)?.whole;
            let description =
                if link.kind() == "vbaProject" { "macros" } else { "part of the file" };
            self.embedded.push(residue(description, digest));
        }
        Ok(())
    }
}
