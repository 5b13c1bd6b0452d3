//! Copies markup into the redline. What comes from another file brings its styles, lists, links and
//! media, and nothing that its pages do not show.

use std::borrow::Cow;

use super::writer::Writer;
use crate::error::Result;
use crate::shown::{
    Display, is_embedded_document, is_hidden_math, is_remark, is_vanished, shown_attribute,
};
use crate::source::Source;
use crate::write::plan::Borrowed;
use crate::xml::{Element, Tag, escape, unescape};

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
/// These must be unique in the host, and Word does without them.
const UNIQUE_ATTRIBUTES: [&str; 5] =
    ["w14:paraId", "w14:textId", "w14:anchorId", "wp14:anchorId", "w16cid:durableId"];

/// Writes an element in its own way, and says whether it did.
pub(super) type Special<'s, 'a> =
    dyn FnMut(&mut Writer<'a>, Element<'a>, &mut String) -> Result<bool> + 's;

impl<'a> Writer<'a> {
    pub fn copy(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        if self.is_verbatim(from.source) {
            out.extend(from.element.map(Element::markup));
            return Ok(());
        }
        self.copy_with(from, &mut |_, _, _| Ok(false), out)
    }

    /// Copies an element, but lets `special` write any element within it instead.
    pub fn copy_with(
        &mut self,
        from: Borrowed<'a>,
        special: &mut Special<'_, 'a>,
        out: &mut String,
    ) -> Result<()> {
        let Some(element) = from.element else { return Ok(()) };
        let is_verbatim = self.is_verbatim(from.source);
        let is_written = special(self, element, out)?;
        if is_written || !is_verbatim && self.is_left_behind(from.source, element) {
            return Ok(());
        }
        let withholds = self.withholds(from.source);
        let outer_display = self.imports.display;
        if withholds {
            let is_partial = outer_display != Display::Whole;
            if is_embedded_document(element) || is_partial && is_original(element) {
                self.warn_of_embedded_documents();
                return Ok(());
            }
            let place = (from.part, element.id);
            if matches!(element.tag(), Tag::MathRun | Tag::Text)
                && from.source.unseen_pieces.contains(&place)
            {
                return Ok(());
            }
            if matches!(element.tag(), Tag::Drawing | Tag::Alternatives) {
                let drawing = from.source.drawings.get(&place);
                self.imports.display = drawing.map_or(outer_display, |own| own.display);
            }
        }
        if is_verbatim {
            out.push_str(element.start_tag());
        } else {
            self.imported_start_tag(from, element, out)?;
        }
        if element.is_leaf() {
            out.push_str(element.inner());
        }
        for child in element.children() {
            if !withholds || !is_unshown(element, child) {
                self.copy_with(from.with(child), special, out)?;
            }
        }
        out.push_str(element.end_tag());
        self.imports.display = outer_display;
        Ok(())
    }

    /// Writes a start tag in the form that needs an end tag.
    pub fn copy_start_tag(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        let Some(element) = from.element else { return Ok(()) };
        if self.is_verbatim(from.source) {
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
            Tag::StyleReference if !self.is_host(source) => {
                source.styles.with_id(&element.attribute("w:val").unwrap_or_default()).is_none()
            }
            _ if self.is_host(source) => element.name() == "w:id",
            _ => LEFT_BEHIND.contains(&element.name()),
        }
    }

    fn imported_start_tag(
        &mut self,
        from: Borrowed<'a>,
        element: Element<'a>,
        out: &mut String,
    ) -> Result<()> {
        let source = from.source;
        let withholds = self.withholds(source);
        let mut attributes: Vec<(Cow<'_, str>, Cow<'_, str>)> = Vec::new();
        for (name, value) in
            element.attributes().filter(|(name, _)| !UNIQUE_ATTRIBUTES.contains(name))
        {
            let value = if withholds { shown_attribute(element, name, value) } else { Some(value) };
            if let Some(value) = value {
                attributes.push((name.into(), self.imported_value(from, element, name, value)?));
            }
        }
        if !self.is_host(source) {
            for (name, uri) in self.namespaces.clashes(source) {
                let is_used =
                    element.start_tag().contains(&format!("{}:", &name["xmlns:".len()..]));
                if is_used && attributes.iter().all(|(written, _)| written != name) {
                    attributes.push((name.clone().into(), uri.clone().into()));
                }
            }
        }
        out.extend(["<", element.name()]);
        for (name, value) in attributes {
            let value =
                if value.contains('"') { value.replace('"', "&quot;").into() } else { value };
            out.extend([" ", &name, "=\"", &value, "\""]);
        }
        out.push_str(if element.end_tag().is_empty() { "/>" } else { ">" });
        Ok(())
    }

    /// An attribute's value, with the id here of any shape, style, list or relationship that it
    /// names.
    fn imported_value(
        &mut self,
        from: Borrowed<'a>,
        element: Element<'a>,
        name: &str,
        value: Cow<'a, str>,
    ) -> Result<Cow<'a, str>> {
        let source = from.source;
        let names_relationship = (name.starts_with("r:") || name == "o:relid") && !value.is_empty();
        let imported = match (element.tag(), name) {
            (_, "id") if element.name() == "wp:docPr" => {
                self.imports.fresh_shape_id(self.source).to_string()
            }
            _ if self.is_host(source) => return Ok(value),
            (Tag::StyleReference, "w:val") => {
                escape(&self.import_style(source, &unescape(value))?).into_owned()
            }
            (Tag::ListId, "w:val") => {
                self.import_list(source, value.trim().parse().unwrap_or(0))?.to_string()
            }
            _ if names_relationship => self.import_relationship(from, &value)?,
            _ => return Ok(value),
        };
        Ok(imported.into())
    }
}

/// Whether the element brings a second, whole copy of a drawing's picture.
fn is_original(element: Element<'_>) -> bool {
    matches!(element.local_name(), "svgBlip" | "OLEObject" | "objectEmbed")
}

/// The reader tells the hidden runs of a story; those in markup that is copied whole are told here.
fn is_unshown(parent: Element<'_>, child: Element<'_>) -> bool {
    let is_hidden =
        child.tag() == Tag::Run && is_vanished(child) && child.child(Tag::FieldCharacter).is_none();
    is_hidden || is_hidden_math(child) || is_remark(parent, child)
}
