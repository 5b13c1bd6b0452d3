//! Brings over the pictures, charts and other parts that another file's markup names.

use onediff_model::WarningKind;

use super::writer::{OpenPart, Writer};
use crate::error::Result;
use crate::package::{Relationship, is_xml};
use crate::shown::{Display, external_target, is_embedded_document, stand_in, without_metadata};
use crate::source::Source;
use crate::write::plan::Borrowed;
use crate::xml::edit::Edit;

/// Parts that lead to parts, as a chart leads to its workbook, go no deeper than this.
const MAX_PART_DEPTH: usize = 16;

impl<'a> Writer<'a> {
    /// The id that one of the other file's relationships has in the part being written; empty if it
    /// is broken.
    pub fn import_relationship(&mut self, from: Borrowed<'a>, id: &str) -> Result<String> {
        let relationships = &from.source.parts[from.part].relationships;
        let Some(relationship) = relationships.get(id) else { return Ok(String::new()) };
        let Some(name) = relationships.part(relationship) else {
            let mut relationship = relationship.clone();
            if self.withholds(from.source) {
                relationship.target =
                    external_target(relationship.kind(), &relationship.target).to_owned();
            }
            return Ok(self.part.relationships.add(&relationship));
        };
        let is_new = !self.imports.parts.contains_key(&(from.source.id(), name.clone()));
        let is_partial = relationship.kind() == "image" && self.withholds(from.source);
        let display = if is_partial { self.imports.display } else { Display::Whole };
        let Some(name) = self.import_part(from.source, &name, display)? else {
            return Ok(String::new());
        };
        if is_new && relationship.kind() == "diagramData" {
            self.relink_diagram(from, &name)?;
        }
        let target = self.part.relationships.target_for(&name);
        Ok(self.part.relationships.add(&Relationship { target, ..relationship.clone() }))
    }

    /// A diagram's data names its drawing by an id of the part that shows the diagram
    /// ([MS-ODRAWXML] 2.10.1.1).
    fn relink_diagram(&mut self, from: Borrowed<'a>, name: &str) -> Result<()> {
        let Some(xml) = self.package.xml(name)? else { return Ok(()) };
        let link = xml.root().subtree().find(|element| element.local_name() == "dataModelExt");
        let Some(link) = link else { return Ok(()) };
        let id = self.import_relationship(from, &link.attribute("relId").unwrap_or_default())?;
        let mut tag = String::new();
        link.write_start_tag(&mut tag, |name, value| {
            Some(if name == "relId" { id.clone().into() } else { value })
        });
        self.package.put_bytes(name, xml.text().replacen(link.start_tag(), &tag, 1).into_bytes());
        Ok(())
    }

    /// Copies a part, and those that it leads to, under a free name. Of a picture it takes what
    /// `display` shows.
    fn import_part(
        &mut self,
        source: &Source,
        name: &str,
        display: Display,
    ) -> Result<Option<String>> {
        // Each crop of a picture hides other parts of it.
        let known_as = match display {
            Display::Whole => (source.id(), name.to_owned()),
            _ => (source.id(), format!("{name} {display:?}")),
        };
        if let Some(known) = self.imports.parts.get(&known_as) {
            return Ok(Some(known.clone()));
        }
        let Some(bytes) = source.package.bytes(name)? else { return Ok(None) };
        if self.imports.depth >= MAX_PART_DEPTH {
            return Ok(None);
        }
        let display = match display {
            Display::Cropped(crop) if source.plain_margins.contains(name, crop) => Display::Whole,
            _ => display,
        };
        let Some(bytes) = self.as_displayed(bytes, display) else {
            let own_name = self.reserve_part("word/media/withheld.png", "image/png");
            self.package.put_bytes(&own_name, stand_in());
            self.imports.parts.insert(known_as, own_name.clone());
            return Ok(Some(own_name));
        };
        let content_type = self.imports.content_type(source, name)?;
        // A part's name is a URI, and this spares it any escaping.
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"/._-".contains(c), "_");
        let mut part = OpenPart::new(self.reserve_part(&plain, &content_type));
        self.package.put_bytes(&part.name, bytes);
        let left_out =
            if self.withholds(source) { self.keep_what_shows(&part.name)? } else { Vec::new() };
        self.imports.parts.insert(known_as, part.name.clone());

        let relationships = source.package.relationships(name)?;
        self.imports.depth += 1;
        for relationship in relationships.iter().filter(|link| !left_out.contains(&link.id)) {
            let mut relationship = relationship.clone();
            if let Some(next) = relationships.part(&relationship) {
                let Some(next) = self.import_part(source, &next, Display::Whole)? else { continue };
                relationship.target = part.relationships.target_for(&next);
            }
            part.relationships.push(relationship);
            part.relationships.is_edited = true;
        }
        self.imports.depth -= 1;
        part.store_relationships(&mut self.package);
        Ok(Some(part.name))
    }

    /// A picture's file without the pixels that its page does not show; none if they cannot be told
    /// from the rest.
    fn as_displayed(&mut self, bytes: Vec<u8>, display: Display) -> Option<Vec<u8>> {
        let shown = match display {
            Display::Whole => return Some(bytes),
            Display::Cropped(crop) => crop.blank_outside(&bytes, self.package.limits.pixels),
            Display::Unknown => None,
        };
        match &shown {
            Some(shown) if *shown == bytes => {}
            Some(_) => self.warn_of_left_out("the cropped parts of the other file's pictures"),
            None => self.warn(
                WarningKind::DocxNotCarried,
                "the Word redline has a grey box for each picture of the other file that its page \
                 may show only in part, so that the rest is not sent",
            ),
        }
        shown
    }

    /// Takes out of an imported picture or chart what the page does not show. Gives the ids that it
    /// no longer uses.
    fn keep_what_shows(&mut self, name: &str) -> Result<Vec<String>> {
        let mut left_out = Vec::new();
        if is_xml(name) && self.package.xml(name).is_ok() {
            self.package.edit(name, |element| {
                if !is_embedded_document(element) {
                    return Edit::Keep;
                }
                left_out.extend(element.attribute("r:id").map(String::from));
                Edit::Drop
            })?;
            if !left_out.is_empty() {
                self.warn_of_embedded_documents();
            }
            return Ok(left_out);
        }
        let bytes = self.package.bytes(name)?.unwrap_or_default();
        if let Some(bare) = without_metadata(&bytes) {
            self.warn_of_left_out("the authors and captions stored in the other file's pictures");
            self.package.put_bytes(name, bare);
        }
        Ok(left_out)
    }

    pub fn warn_of_embedded_documents(&mut self) {
        self.warn_of_left_out("the documents behind the other file's charts and embedded objects");
    }

    fn warn_of_left_out(&mut self, what: &str) {
        let message = format!(
            "the Word redline leaves out {what}, which no page shows, so that they are not sent"
        );
        self.warn(WarningKind::DocxNotCarried, message);
    }
}
