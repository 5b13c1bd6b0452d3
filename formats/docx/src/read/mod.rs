//! Reads a package into the compare model, and into the tokens that the writer works on.

mod blocks;
mod fields;
mod floats;
mod numbering;
mod numerals;
mod objects;
mod properties;
mod runs;
mod sections;
mod styles;
mod unseen;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use numbering::Numbering;
use onediff_model::{
    AttributesId, Builder, Document, Formatting, Label, NodeId, NodeKind, Slot, Span, Structure,
    StyleId, Warning, WarningKind,
};
pub(crate) use properties::{default_value, properties};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use sections::{SLOT_PAGES, shown_slot, slot_of};
pub(crate) use styles::{Format, Styles, list_place, name_of};
use xxhash_rust::xxh3::xxh3_64;

use crate::Revisions;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::resolve::settle_part;
use crate::source::{Kind, Link, Part, Source, Story, Token, Visibility};
use crate::xml::{Element, Tag, Xml};

pub(crate) fn read_package(package: Package, revisions: Revisions) -> Result<(Document, Source)> {
    read(package, revisions, None)
}

/// Reads a resolved redline for its proof, which needs no typed labels or private stories, and can reuse the host's lists.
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
    let mut related = |kind: &str| match relationships.part_of_kind(kind) {
        Some(name) => Ok(settled(&mut package, &name, revisions)?.map(|(xml, _)| xml)),
        None => Result::Ok(None),
    };
    let styles = Styles::new(related("styles")?, related("theme").ok().flatten().as_deref());
    let lists = related("numbering")?;
    let is_same = |a: &Option<Arc<Xml>>, b: &Option<Arc<Xml>>| {
        a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
    };
    let numbering = match host.filter(|host| {
        is_same(&host.numbering.xml, &lists) && is_same(&host.styles.xml, &styles.xml)
    }) {
        Some(host) => host.numbering.clone(),
        None => Arc::new(Numbering::new(lists, &styles)),
    };
    let settings = related("settings")?;
    let source = Source {
        package,
        parts: Vec::new(),
        stories: Vec::new(),
        sections: Vec::new(),
        formats: Vec::new(),
        links: vec![Link::default()],
        field_codes: Vec::new(),
        blended_words: Vec::new(),
        hidden_passages: 0,
        styles,
        numbering,
        has_even_pages: settings
            .as_ref()
            .is_some_and(|xml| xml.root().is_on("w:evenAndOddHeaders")),
        has_revisions: false,
    };
    let mut reader = Reader::new(source, revisions, settings);
    reader.typed_label = if host.is_some() { Label::Typed(0) } else { Label::Detected };
    let part = reader.load(&main)?.ok_or_else(|| Error::Damaged(format!("{main} is empty")))?;
    let body = reader.source.parts[part].xml.root().child(Tag::Body).ok_or(Error::NotWord)?.index;
    reader.defer(NodeKind::Body, part, body, None);
    reader.read_deferred()?;
    reader.defer_headers_and_footers()?;
    reader.read_deferred()?;
    if host.is_none() {
        reader.is_past_pages = true;
        reader.defer_comments()?;
        reader.read_deferred()?;
        reader.add_hidden_text();
    }
    reader.read_file_properties();
    if reader.source.has_revisions {
        // Headers that no page shows would carry their revisions into a redline.
        let running =
            relationships.iter().filter(|found| matches!(found.kind(), "header" | "footer"));
        for name in running.filter_map(|found| relationships.part(found)) {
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

/// A part with its tracked changes resolved, and whether a person made any.
fn settled(
    package: &mut Package,
    name: &str,
    revisions: Revisions,
) -> Result<Option<(Arc<Xml>, bool)>> {
    let Some(xml) = package.xml(name)? else { return Ok(None) };
    if !xml.has(Tag::is_revision) {
        return Ok(Some((xml, false)));
    }
    // Google Docs writes a change record into every table grid.
    let is_real = xml
        .root()
        .subtree()
        .any(|found| found.tag().is_revision() && found.name() != "w:tblGridChange");
    Ok(Some((settle_part(package, name, xml, revisions != Revisions::Reject)?, is_real)))
}

/// A story that waits its turn, since the model takes one at a time.
struct Deferred {
    story: usize,
    anchor: Option<usize>,
    slots: Vec<Slot>,
}

struct Reader {
    source: Source,
    revisions: Revisions,
    settings: Option<Arc<Xml>>,
    builder: Builder,
    /// How a paragraph outside any list gets its label.
    typed_label: Label<'static>,
    deferred: VecDeque<Deferred>,
    /// Word counts apart in the body, the text boxes, each kind of note and each header or footer.
    counters: FxHashMap<(NodeKind, usize), numbering::Counters>,
    notes: objects::NoteIndex,
    /// The block that ends each section but the last.
    section_ends: Vec<NodeId>,
    warned: FxHashSet<String>,

    format_ids: FxHashMap<(u64, bool), u32>,
    attribute_ids: FxHashMap<u32, AttributesId>,
    /// By run format, paragraph format, link and page-number flag; none for hidden text.
    style_ids: FxHashMap<(u32, u32, u32, bool), Option<StyleId>>,
    part_digests: FxHashMap<String, objects::Digests>,
    /// By run format and paragraph format.
    inks: FxHashMap<(u32, u32), unseen::Ink>,
    has_backdrop_on_every_page: Option<bool>,
    /// For each part that has been asked about.
    floats: FxHashMap<usize, floats::Floats>,
    /// What the cell or paragraph being read makes of all its words.
    container_visibility: Visibility,
    /// Whether a cell of the table being read has started a vertical merge.
    has_merge_above: bool,
    unseen: Vec<unseen::Passage>,
    /// Whether all that the pages show has been read, and comments are in hand.
    is_past_pages: bool,

    /// The story that is being read, and the state within it.
    story: usize,
    tokens: Vec<Token>,
    within: NodeKind,
    ground: unseen::Ground,
    fields: Vec<fields::OpenField>,
    /// The `w:fldChar` elements that begin a field which never ends.
    endless_fields: FxHashSet<u32>,
    paragraph_format: u32,
    paragraph_start: usize,
    /// The tokens and the code of each of the paragraph's fields that print nothing.
    unprinted: Vec<(Span, String)>,
    link: u32,
}

impl Reader {
    fn new(source: Source, revisions: Revisions, settings: Option<Arc<Xml>>) -> Reader {
        Reader {
            source: Source {
                formats: vec![Format { key: xxh3_64(b""), ..Format::default() }],
                ..source
            },
            revisions,
            settings,
            builder: Builder::new(Structure::Stated, Formatting::Full),
            typed_label: Label::Detected,
            deferred: VecDeque::new(),
            counters: Default::default(),
            notes: Default::default(),
            section_ends: Vec::new(),
            warned: FxHashSet::default(),
            format_ids: FxHashMap::default(),
            attribute_ids: FxHashMap::default(),
            style_ids: FxHashMap::default(),
            part_digests: FxHashMap::default(),
            inks: FxHashMap::default(),
            has_backdrop_on_every_page: None,
            floats: FxHashMap::default(),
            container_visibility: Visibility::Shown,
            has_merge_above: false,
            unseen: Vec::new(),
            is_past_pages: false,
            story: 0,
            tokens: Vec::new(),
            within: NodeKind::Body,
            ground: unseen::Ground::Clear,
            fields: Vec::new(),
            endless_fields: FxHashSet::default(),
            paragraph_format: 0,
            paragraph_start: 0,
            unprinted: Vec::new(),
            link: 0,
        }
    }

    /// The index of a part that holds stories; none if the package lacks it.
    fn load(&mut self, name: &str) -> Result<Option<usize>> {
        if let Some(known) = self.source.parts.iter().position(|part| part.name == name) {
            return Ok(Some(known));
        }
        let Some((xml, has_revisions)) = settled(&mut self.source.package, name, self.revisions)?
        else {
            return Ok(None);
        };
        if has_revisions && self.revisions == Revisions::Refuse {
            return Err(Error::HasRevisions);
        }
        self.source.has_revisions |= has_revisions;
        let relationships = Arc::new(self.source.package.relationships(name)?);
        self.source.parts.push(Part { name: name.to_owned(), xml, relationships });
        Ok(Some(self.source.parts.len() - 1))
    }

    fn load_kind(&mut self, kind: &str) -> Result<Option<usize>> {
        self.source.parts[0]
            .relationships
            .part_of_kind(kind)
            .map_or(Ok(None), |name| self.load(&name))
    }

    fn part_index(&self) -> usize {
        self.source.stories[self.story].part
    }

    fn part(&self) -> &Part {
        &self.source.parts[self.part_index()]
    }

    fn defer(&mut self, kind: NodeKind, part: usize, element: u32, anchor: Option<usize>) -> usize {
        let story = self.source.stories.len();
        self.source.stories.push(Story { kind, part, element, tokens: Vec::new() });
        self.deferred.push_back(Deferred { story, anchor, slots: Vec::new() });
        story
    }

    fn read_deferred(&mut self) -> Result<()> {
        while let Some(Deferred { story, anchor, slots }) = self.deferred.pop_front() {
            self.story = story;
            let Story { kind, element, .. } = self.source.stories[story];
            if kind != NodeKind::Body {
                self.builder.story(kind, anchor, slots);
            }
            let xml = self.part().xml.clone();
            self.ground = if kind == NodeKind::TextBox {
                unseen::Ground::Unknown
            } else {
                unseen::Ground::Clear
            };
            self.endless_fields = fields::endless(xml.element(element));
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
            self.defer(NodeKind::Comment, part, comment.index, None);
        }
        Ok(())
    }

    /// Those that describe the document; the rest change with every save.
    fn read_file_properties(&mut self) {
        let package = &self.source.package;
        let name =
            package.relationships("").ok().and_then(|found| found.part_of_kind("core-properties"));
        let Some(Ok(Some(xml))) = name.map(|name| package.xml(&name)) else { return };
        for property in xml.root().children().filter(|property| !property.inner().trim().is_empty())
        {
            match property.local_name() {
                "creator" => self.builder.property("author", &property.text()),
                name @ ("title" | "subject" | "keywords" | "description") => {
                    self.builder.property(name, &property.text())
                }
                _ => {}
            }
        }
    }

    fn warn(&mut self, kind: WarningKind, message: String) {
        if self.warned.insert(message.clone()) {
            self.builder.warn(Warning::of(kind, message));
        }
    }

    /// The index of a `w:pPr` or `w:rPr`; equal markup shares one.
    fn format(&mut self, element: Option<Element<'_>>, is_paragraph: bool) -> u32 {
        if element.is_none() && !is_paragraph {
            return 0;
        }
        let markup = (xxh3_64(element.map_or("", Element::markup).as_bytes()), is_paragraph);
        if let Some(&known) = self.format_ids.get(&markup) {
            return known;
        }
        let style_id =
            element.and_then(|element| element.child(Tag::StyleReference)?.attribute("w:val"));
        let style = self.source.styles.inherited(&style_id.unwrap_or_default(), is_paragraph);
        let (mut direct, list) = (properties(element), list_place(element));
        if let Some(id) = list.0 {
            let signature = self.source.numbering.level_signature(id, list.1.unwrap_or(0));
            direct.extend(
                signature
                    .or(style.list.0.map(|_| "off".to_owned()))
                    .map(|found| ("list".into(), found)),
            );
        } else if let Some(depth) = list.1.filter(|&depth| depth != style.list.1.unwrap_or(0)) {
            direct.insert("list".into(), depth.to_string());
        }
        let spelled = direct.iter().flat_map(|(name, value)| ["\0", name, "=", value]);
        let key = xxh3_64(
            [style.name.as_str()].into_iter().chain(spelled).collect::<String>().as_bytes(),
        );
        let place = element.map(|element| (self.part().xml.clone(), element.index));
        self.source.formats.push(Format { markup: place, direct, style, list, key });
        *self.format_ids.entry(markup).or_insert(self.source.formats.len() as u32 - 1)
    }

    /// Adds a token that ends at the present offset.
    fn push(&mut self, kind: Kind, start: usize, element: u32) -> &mut Token {
        let mut token = Token::new(kind, start..self.builder.offset(), element);
        (token.link, token.paragraph) = (self.link, self.paragraph_format);
        if let Some(field) = self.fields.last() {
            (token.field, token.is_code) = (field.begin, field.is_in_code);
        }
        self.tokens.push_mut(token)
    }

    /// Adds a token that prints nothing.
    fn push_empty(&mut self, kind: Kind, element: u32) -> &mut Token {
        self.push(kind, self.builder.offset(), element)
    }
}
