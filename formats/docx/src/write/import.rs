//! Copies markup into the redline. What comes from another file brings its styles, lists, links and media,
//! and nothing that its pages do not show.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use onediff_model::WarningKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{OpenPart, put_relationships};
use super::{Borrowed, File, Writer};
use crate::error::Result;
use crate::package::{Relationship, Relationships, key};
use crate::shown::{self, Crop};
use crate::source::{FileId, Source};
use crate::xml::edit::Edit;
use crate::xml::{Element, Tag, escape, unescape};

/// Parts that lead to parts, as a chart leads to its workbook, go no deeper than this.
const MAX_PART_DEPTH: usize = 16;

/// These tie an element to its own package, or must be unique in the host.
const LEFT_BEHIND: [&str; 10] = [
    "w:dataBinding",
    "w15:dataBinding",
    "w:placeholder",
    "w:id",
    "w:divId",
    "w:nsid",
    "w:tmpl",
    "w:styleLink",
    "w:numStyleLink",
    "w:lvlPicBulletId",
];
const UNIQUE_ATTRIBUTES: [&str; 5] =
    ["w14:paraId", "w14:textId", "w14:anchorId", "wp14:anchorId", "w16cid:durableId"];

#[derive(Default)]
pub(super) struct Imports {
    /// The name that each of another file's parts has here.
    parts: FxHashMap<(FileId, String), String>,
    /// The files of which only what the pages show is taken.
    withholding: FxHashSet<FileId>,
    /// That of the picture being copied.
    crop: Option<Crop>,
    content_types: FxHashMap<FileId, BTreeMap<String, String>>,
    clashes: FxHashMap<FileId, BTreeMap<String, String>>,
    last_shape_id: Option<u32>,
    depth: usize,
}

impl Imports {
    pub fn new(others: &[File<'_>], is_clean: bool) -> Imports {
        let withholding =
            others.iter().filter(|file| is_clean || file.document.withheld().hidden_text);
        Imports {
            withholding: withholding.map(|file| file.source.id()).collect(),
            ..Imports::default()
        }
    }
}

/// Writes an element in its own way, and says whether it did.
pub(super) type Special<'s, 'a> =
    dyn FnMut(&mut Writer<'a>, Element<'a>, &mut String) -> Result<bool> + 's;

impl<'a> Writer<'a> {
    pub fn copy(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        if self.is_own(from.source) && !self.part.is_copy {
            out.extend(from.element.map(Element::markup));
            return Ok(());
        }
        self.copy_with(from, &mut |_, _, _| Ok(false), out)
    }

    pub fn copy_with(
        &mut self,
        from: Borrowed<'a>,
        special: &mut Special<'_, 'a>,
        out: &mut String,
    ) -> Result<()> {
        let Some(element) = from.element else { return Ok(()) };
        let is_original = self.is_own(from.source) && !self.part.is_copy;
        if special(self, element, out)? || !is_original && self.is_left_behind(from.source, element)
        {
            return Ok(());
        }
        let withholds = self.withholds(from.source);
        let outer_crop = self.imports.crop;
        if withholds {
            if shown::is_embedded_document(element) {
                self.warn_of_left_out(
                    "the documents behind the other file's charts and embedded objects",
                );
                return Ok(());
            }
            self.imports.crop = Crop::of(element).or(outer_crop);
        }
        if is_original {
            out.push_str(element.start_tag());
        } else {
            self.imported_start_tag(from, element, out)?;
        }
        if element.is_leaf() {
            out.push_str(element.inner());
        }
        let is_chosen = |child: Element<'_>| shown::is_chosen_item(element, child);
        for child in element
            .children()
            .filter(|&child| !withholds || !is_unshown(element, child) || is_chosen(child))
        {
            self.copy_with(from.with(child), special, out)?;
        }
        out.push_str(element.end_tag());
        self.imports.crop = outer_crop;
        Ok(())
    }

    /// Whether only what the pages of this file show is taken from it.
    pub fn withholds(&self, source: &Source) -> bool {
        self.imports.withholding.contains(&source.id())
    }

    fn warn_of_left_out(&mut self, what: &str) {
        let message = format!(
            "the Word redline leaves out {what}, which no page shows, so that they are not sent"
        );
        self.warn(WarningKind::DocxNotCarried, message);
    }

    /// Writes a start tag in the form that needs an end tag.
    pub fn copy_start_tag(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        let Some(element) = from.element else { return Ok(()) };
        if self.is_own(from.source) && !self.part.is_copy {
            element.open(out);
            return Ok(());
        }
        self.imported_start_tag(from, element, out)?;
        if element.end_tag().is_empty() {
            out.replace_range(out.len() - 2.., ">");
        }
        Ok(())
    }

    fn is_left_behind(&self, source: &Source, element: Element<'_>) -> bool {
        match element.tag() {
            Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange | Tag::CommentReference => {
                true
            }
            Tag::NoteReference => true,
            Tag::StyleReference if !self.is_own(source) => {
                source.styles.with_id(&element.attribute("w:val").unwrap_or_default()).is_none()
            }
            _ if self.is_own(source) => element.name() == "w:id",
            _ => LEFT_BEHIND.contains(&element.name()),
        }
    }

    fn imported_start_tag(
        &mut self,
        from: Borrowed<'a>,
        element: Element<'a>,
        out: &mut String,
    ) -> Result<()> {
        let (source, is_foreign) = (from.source, !self.is_own(from.source));
        let withholds = self.withholds(source);
        let mut attributes: Vec<(Cow<'_, str>, Cow<'_, str>)> = Vec::new();
        for (name, value) in
            element.attributes().filter(|(name, _)| !UNIQUE_ATTRIBUTES.contains(name))
        {
            let shown =
                if withholds { shown::shown_attribute(element, name, value) } else { Some(value) };
            let Some(value) = shown else { continue };
            let value = match (element.tag(), name) {
                (_, "id") if element.name() == "wp:docPr" => {
                    self.fresh_shape_id().to_string().into()
                }
                _ if !is_foreign => value,
                (Tag::StyleReference, "w:val") => {
                    escape(&self.import_style(source, &unescape(value))?).into_owned().into()
                }
                (Tag::ListId, "w:val") => {
                    self.import_list(source, value.trim().parse().unwrap_or(0))?.to_string().into()
                }
                _ if (name.starts_with("r:") || name == "o:relid") && !value.is_empty() => {
                    self.import_relationship(from, &value)?.into()
                }
                _ => value,
            };
            attributes.push((name.into(), value));
        }
        if is_foreign {
            let clashes = self.imports.clashes.entry(source.id());
            for (name, uri) in
                &*clashes.or_insert_with(|| self.catalog.clashing_declarations(source))
            {
                let is_used =
                    element.start_tag().contains(&format!("{}:", &name["xmlns:".len()..]));
                if is_used && attributes.iter().all(|(own, _)| own != name) {
                    attributes.push((name.clone().into(), uri.clone().into()));
                }
            }
        }
        out.extend(["<", element.name()]);
        for (name, value) in attributes {
            out.extend([" ", &name, "=\"", &value.replace('"', "&quot;"), "\""]);
        }
        out.push_str(if element.end_tag().is_empty() { "/>" } else { ">" });
        Ok(())
    }

    fn fresh_shape_id(&mut self) -> u32 {
        let last = self.imports.last_shape_id.get_or_insert_with(|| {
            let elements = self.source.parts.iter().flat_map(|part| part.xml.root().subtree());
            let shapes =
                elements.filter(|found| found.tag() == Tag::Other && found.name() == "wp:docPr");
            // Word draws ids at random up to 2³¹, and reads none above that.
            let ids = shapes.filter_map(|shape| u32::try_from(shape.number("id")?).ok());
            ids.filter(|&id| id < 1 << 30).max().unwrap_or(0)
        });
        *last += 1;
        *last
    }

    /// The id that one of the other file's relationships has in the part being written; empty if it is broken.
    fn import_relationship(&mut self, from: Borrowed<'a>, id: &str) -> Result<String> {
        let relationships = &from.source.parts[from.part].relationships;
        let Some(relationship) = relationships.get(id) else { return Ok(String::new()) };
        let Some(name) = relationships.part(relationship) else {
            let mut relationship = relationship.clone();
            if self.withholds(from.source) {
                relationship.target =
                    shown::external_target(relationship.kind(), &relationship.target).to_owned();
            }
            return Ok(self.part.relationships.add(&relationship));
        };
        let is_new = !self.imports.parts.contains_key(&(from.source.id(), name.clone()));
        let Some(name) = self.import_part(from.source, &name)? else { return Ok(String::new()) };
        if is_new && relationship.kind() == "diagramData" {
            self.relink_diagram(from, &name)?;
        }
        let target = self.part.relationships.target_for(&name);
        Ok(self.part.relationships.add(&Relationship { target, ..relationship.clone() }))
    }

    /// A diagram's data names its drawing by an id of the part that shows the diagram ([MS-ODRAWXML] 2.10.1.1).
    fn relink_diagram(&mut self, from: Borrowed<'a>, name: &str) -> Result<()> {
        let Some(xml) = self.package.xml(name)? else { return Ok(()) };
        let Some(link) = xml.root().subtree().find(|found| found.local_name() == "dataModelExt")
        else {
            return Ok(());
        };
        let id = self.import_relationship(from, &link.attribute("relId").unwrap_or_default())?;
        let mut tag = String::new();
        link.write_start_tag(&mut tag, |name, value| {
            Some(if name == "relId" { id.clone().into() } else { value })
        });
        self.package.put_bytes(name, xml.text().replacen(link.start_tag(), &tag, 1).into_bytes());
        Ok(())
    }

    /// Copies a part, and those that it leads to, under a free name.
    fn import_part(&mut self, source: &Source, name: &str) -> Result<Option<String>> {
        // Each crop of a picture hides other parts of it.
        let known_as = (
            source.id(),
            self.imports.crop.map_or(name.to_owned(), |crop| format!("{name} {crop:?}")),
        );
        if let Some(known) = self.imports.parts.get(&known_as) {
            return Ok(Some(known.clone()));
        }
        let Some(bytes) =
            source.package.bytes(name)?.filter(|_| self.imports.depth < MAX_PART_DEPTH)
        else {
            return Ok(None);
        };
        let types = match self.imports.content_types.entry(source.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(source.package.content_types()?),
        };
        let extension = name.rsplit('.').next().unwrap_or_default();
        let content_type =
            types.get(&key(&format!("/{name}"))).or_else(|| types.get(&key(extension)));
        let content_type =
            content_type.map_or("application/octet-stream", String::as_str).to_owned();
        // A part's name is a URI, and this spares it any escaping.
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"/._-".contains(c), "_");
        let mut part = OpenPart::new(self.reserve_part(&plain, &content_type));
        self.package.put_bytes(&part.name, bytes);
        let left_out =
            if self.withholds(source) { self.keep_what_shows(&part.name)? } else { Vec::new() };
        self.imports.parts.insert(known_as, part.name.clone());

        let own: Relationships = source.package.relationships(name)?;
        self.imports.depth += 1;
        for relationship in own.iter().filter(|found| !left_out.contains(&found.id)) {
            let target = match own.part(relationship) {
                Some(next) => self
                    .import_part(source, &next)?
                    .map(|next| part.relationships.target_for(&next)),
                None => Some(relationship.target.clone()),
            };
            if let Some(target) = target {
                part.relationships.push(Relationship { target, ..relationship.clone() });
                part.relationships.is_edited = true;
            }
        }
        self.imports.depth -= 1;
        put_relationships(&mut self.package, &part);
        Ok(Some(part.name))
    }

    /// Takes out of an imported picture or chart what the page does not show. Gives the ids that it no longer uses.
    fn keep_what_shows(&mut self, name: &str) -> Result<Vec<String>> {
        let mut left_out = Vec::new();
        if crate::package::is_xml(name) && self.package.xml(name).is_ok() {
            self.package.edit(name, |element| {
                if !shown::is_embedded_document(element) {
                    return Edit::Keep;
                }
                left_out.extend(element.attribute("r:id").map(String::from));
                Edit::Drop
            })?;
            if !left_out.is_empty() {
                self.warn_of_left_out(
                    "the documents behind the other file's charts and embedded objects",
                );
            }
            return Ok(left_out);
        }
        let bytes = self.package.bytes(name)?.unwrap_or_default();
        if let Some(bare) = self
            .imports
            .crop
            .and_then(|crop| crop.blank_outside(&bytes, self.package.limits.pixels))
        {
            self.warn_of_left_out("the cropped parts of the other file's pictures");
            self.package.put_bytes(name, bare);
        } else if let Some(bare) = shown::without_metadata(&bytes) {
            self.warn_of_left_out("the authors and captions stored in the other file's pictures");
            self.package.put_bytes(name, bare);
        }
        Ok(left_out)
    }
}

/// The reader tells the hidden runs of a story; those in markup that is copied whole are told here.
fn is_unshown(parent: Element<'_>, child: Element<'_>) -> bool {
    let is_hidden = matches!(child.tag(), Tag::Run)
        && child.child(Tag::RunProperties).is_some_and(|own| own.is_on("w:vanish"))
        && child.child(Tag::FieldCharacter).is_none();
    is_hidden || shown::is_hidden_math(child) || shown::is_remark(parent, child)
}
