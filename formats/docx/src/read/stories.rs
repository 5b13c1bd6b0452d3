//! Reads the stories of a package in the model's order: what the pages show, then what they do not.

use std::sync::Arc;

use onediff_model::{Document, NodeKind, WarningKind};

use super::colours::{WHITE, colour};
use super::fields::endless_fields;
use super::page::Page;
use super::reader::{Deferred, Reader, settled};
use crate::error::{Error, Result};
use crate::formatting::{Numbering, Styles};
use crate::options::Revisions;
use crate::package::Package;
use crate::source::{Link, Source, Story};
use crate::xml::{Element, Tag, Xml};

/// What a paragraph's number and its mark usually add to its text.
const LABEL_AND_MARK_BYTES: usize = 8;

pub(crate) fn read_package(package: Package, revisions: Revisions) -> Result<(Document, Source)> {
    read(package, revisions, None)
}

/// Reads a resolved redline for its proof, which needs no private stories, and can
/// reuse the host's styles and lists.
pub(crate) fn read_resolved(package: Package, host: &Source) -> Result<(Document, Source)> {
    read(package, Revisions::Refuse, Some(host))
}

fn read(
    mut package: Package,
    revisions: Revisions,
    host: Option<&Source>,
) -> Result<(Document, Source)> {
    let main = package.main()?;
    let relationships = package.relationships(&main)?;
    // Without its colours, white words would be taken for black ones.
    let theme = relationships.part_of_kind("theme").filter(|_| host.is_none());
    let mut related = |name: Option<String>| match name {
        Some(name) if package.contains(&name) => match settled(&mut package, &name, revisions)? {
            Some((xml, _)) => Ok(Some(xml)),
            None => Err(Error::damaged(format!("{name} is empty"))),
        },
        _ => Ok(None),
    };
    let theme = related(theme)?;
    let definitions = related(relationships.part_of_kind("styles"))?;
    let styles = match host {
        // No redline changes the theme.
        Some(host) if is_same_part(&host.styles.xml, &definitions) => host.styles.clone(),
        Some(host) => host.styles.redefined(definitions),
        None => Styles::new(definitions, theme.as_deref()),
    };
    let lists = related(relationships.part_of_kind("numbering"))?;
    let settings = related(relationships.part_of_kind("settings"))?;
    let numbering = match host {
        Some(host)
            if is_same_part(&host.numbering.xml, &lists)
                && is_same_part(&host.styles.xml, &styles.xml) =>
        {
            host.numbering.clone()
        }
        _ => Arc::new(Numbering::new(lists, &styles)),
    };
    let source = Source {
        package,
        parts: Vec::new(),
        stories: Vec::new(),
        sections: Vec::new(),
        formats: Vec::new(),
        links: vec![Link::default()],
        field_codes: Vec::new(),
        blended_words: Vec::new(),
        unseen_pieces: Default::default(),
        drawings: Default::default(),
        plain_margins: Default::default(),
        hidden_passages: 0,
        beside_text: 0,
        styles,
        numbering,
        has_even_pages: settings
            .as_ref()
            .is_some_and(|xml| xml.root().is_on("w:evenAndOddHeaders")),
        has_revisions: false,
    };
    let mut reader = Reader::new(source, revisions, settings);
    reader.is_for_proof = host.is_some();
    let part = reader.load(&main)?.ok_or_else(|| Error::damaged(format!("{main} is empty")))?;
    let xml = reader.source.parts[part].xml.clone();
    let body = xml.root().child(Tag::Body).ok_or(Error::NotWord)?;
    reader.page = Page::of(body);
    let background = xml.root().named("w:background").and_then(|page| page.attribute("w:color"));
    reader.page_colour = background.and_then(|hex| colour(&hex)).unwrap_or(WHITE);
    reader.defer(NodeKind::Body, part, body.id, None);
    reader.read_deferred()?;
    reader.defer_headers_and_footers()?;
    reader.read_deferred()?;
    if host.is_none() {
        reader.set_body_attributes()?;
        reader.add_embedded_content()?;
        #[cfg(feature = "sheets")]
        reader.add_workbooks()?;
        reader.warn_of_gaps();
        reader.is_past_pages = true;
        reader.defer_comments()?;
        reader.read_deferred()?;
        reader.add_hidden_text();
        reader.read_file_properties();
    }
    if reader.source.has_revisions {
        // Headers that no page shows would carry their revisions into a redline.
        let running =
            relationships.iter().filter(|link| matches!(link.kind(), "header" | "footer"));
        for name in running.filter_map(|link| relationships.part(link)) {
            settled(&mut reader.source.package, &name, revisions)?;
        }
        let verb = if revisions == Revisions::Reject { "rejected" } else { "accepted" };
        reader.warn(
            WarningKind::DocxRevisions,
            format!("the file has tracked changes of its own; it was read with them {verb}"),
        );
    }
    Ok((reader.builder.finish(), reader.source))
}

/// About how much a story holds. Growing the lists for it would copy megabytes.
#[derive(Default)]
struct Size {
    tokens: usize,
    nodes: usize,
    bytes: usize,
}

impl Size {
    fn of(story: Element<'_>) -> Size {
        let mut size = Size::default();
        for element in story.subtree() {
            let (tokens, nodes, bytes) = match element.tag() {
                Tag::Text => (1, 0, element.inner().len()),
                Tag::Paragraph => (1, 1, LABEL_AND_MARK_BYTES),
                Tag::Table | Tag::Row | Tag::Cell => (2, 1, 0),
                Tag::Control => (2, 0, 0),
                Tag::Tab | Tag::Break | Tag::FieldCharacter | Tag::Instruction => (1, 0, 0),
                Tag::BookmarkStart | Tag::BookmarkEnd => (1, 0, 0),
                _ => continue,
            };
            size.tokens += tokens;
            size.nodes += nodes;
            size.bytes += bytes;
        }
        // Other elements, and the stories that follow, add a little.
        let padded = |count: usize| count + count / 8;
        Size { tokens: padded(size.tokens), nodes: padded(size.nodes), bytes: padded(size.bytes) }
    }
}

fn is_same_part(first: &Option<Arc<Xml>>, second: &Option<Arc<Xml>>) -> bool {
    first.as_ref().map(Arc::as_ptr) == second.as_ref().map(Arc::as_ptr)
}

impl Reader {
    fn read_deferred(&mut self) -> Result<()> {
        while let Some(Deferred { story, anchor, slots, ground, visibility }) =
            self.deferred.pop_front()
        {
            self.story = story;
            self.item_indent = None;
            let Story { kind, element, .. } = self.source.stories[story];
            if kind != NodeKind::Body {
                self.builder.story(kind, anchor, slots);
            }
            let xml = self.part().xml.clone();
            self.ground = ground;
            self.container_visibility = visibility;
            self.endless_fields = endless_fields(xml.element(element));
            let size = Size::of(xml.element(element));
            self.tokens.reserve(size.tokens);
            self.builder.reserve(size.bytes, size.nodes);
            self.container(xml.element(element))?;
            self.abandon_open_fields();
            self.source.stories[story].tokens = std::mem::take(&mut self.tokens);
        }
        Ok(())
    }

    fn defer_comments(&mut self) -> Result<()> {
        let Some(part) = self.load_kind("comments")? else { return Ok(()) };
        let xml = self.source.parts[part].xml.clone();
        for comment in xml.root().children() {
            self.defer(NodeKind::Comment, part, comment.id, None);
        }
        Ok(())
    }

    /// Reads the properties that describe the document; the rest change with every save.
    fn read_file_properties(&mut self) {
        let package = &self.source.package;
        let Ok(relationships) = package.relationships("") else { return };
        let Some(name) = relationships.part_of_kind("core-properties") else { return };
        let Ok(Some(xml)) = package.xml(&name) else { return };
        for property in xml.root().children().filter(|child| !child.inner().trim().is_empty()) {
            match property.local_name() {
                "creator" => self.builder.property("author", &property.text()),
                name @ ("title" | "subject" | "keywords" | "description") => {
                    self.builder.property(name, &property.text())
                }
                _ => {}
            }
        }
    }
}
