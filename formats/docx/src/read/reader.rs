//! The state of one reading, and the steps that every kind of markup shares.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use onediff_model::{
    Aspect, AttributesId, Builder, Formatting, NodeId, NodeKind, Object, Slot, Span, Structure,
    StyleId, Target, Warning, WarningKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::colours::{Colour, Ground, Ink, RunContext, WHITE};
use super::field_codes::StoredValues;
use super::floats::Floats;
use super::indents::Indents;
use super::overlaps::Overlaps;
use super::page::Page;
use super::room::Room;
use crate::error::{Error, Result};
use crate::formatting::{
    CellStyle, Counters, Format, Position, TableLook, TableParts, list_place, properties,
};
use crate::options::Revisions;
use crate::package::Package;
use crate::resolve::settle_part;
use crate::source::{FormatId, Kind, LinkId, Part, Source, Story, Token, TokenIndex, Visibility};
use crate::xml::{Element, ElementId, Tag, Xml};

/// A part with its tracked changes resolved, and whether a person made any.
pub(super) fn settled(
    package: &mut Package,
    name: &str,
    revisions: Revisions,
) -> Result<Option<(Arc<Xml>, bool)>> {
    let Some(xml) = package.xml(name)? else { return Ok(None) };
    if let Some(flaw) = xml.flaw {
        return Err(Error::damaged(flaw).in_part(name));
    }
    if !xml.has(Tag::is_revision) {
        return Ok(Some((xml, false)));
    }
    // Google Docs writes a change record into every table grid.
    let is_real = xml
        .root()
        .subtree()
        .any(|element| element.tag().is_revision() && element.name() != "w:tblGridChange");
    Ok(Some((settle_part(package, name, xml, revisions != Revisions::Reject)?, is_real)))
}

/// An object that is a file of its own.
#[cfg_attr(not(feature = "sheets"), expect(dead_code, reason = "only workbooks are opened"))]
pub(super) struct EmbeddedFile {
    pub part: String,
    /// Whether the page has a view of it, and not only an icon.
    pub is_shown: bool,
    pub site: usize,
}

/// A story that waits its turn, since the model takes one at a time.
pub(super) struct Deferred {
    pub story: usize,
    pub anchor: Option<usize>,
    pub slots: Vec<Slot>,
    pub ground: Ground,
    pub visibility: Visibility,
}

pub(super) struct Reader {
    pub source: Source,
    pub revisions: Revisions,
    pub settings: Option<Arc<Xml>>,
    pub builder: Builder,
    /// The proof compares tokens and their formats, so it needs no typed labels, and no looks in a
    /// user's words.
    pub is_for_proof: bool,
    /// The position of each loaded part in the source, by its name.
    part_indexes: FxHashMap<String, usize>,
    pub deferred: VecDeque<Deferred>,
    /// Word counts apart in the body, the text boxes, each kind of note and each header or footer.
    pub counters: FxHashMap<(NodeKind, usize), Counters>,
    pub notes: [NoteIndex; 2],
    /// The block that ends each section but the last.
    pub section_ends: Vec<NodeId>,
    pub warned: FxHashSet<String>,
    /// By the message of its warning, a digest of all that was not read.
    pub gaps: BTreeMap<String, u128>,
    /// The residue that has no place among the words.
    pub embedded: Vec<Object>,
    /// The embedded objects that the pages show, any of which may be a workbook.
    pub embedded_files: Vec<EmbeddedFile>,
    /// The ids of the pictures that serve as bullets.
    pub picture_bullets: FxHashSet<i64>,
    /// Read when the first field needs them.
    pub stored_values: Option<StoredValues>,
    /// A digest of the words of each bookmark, by its name. Read when the first field needs them.
    pub bookmarks: Option<FxHashMap<String, u64>>,
    /// By the digest of a field's code, what the words of its result carry.
    pub field_aspects: FxHashMap<u64, Vec<Aspect>>,

    pub format_ids: FxHashMap<(u64, bool), FormatId>,
    /// By the formats of a paragraph and its mark, and what the paragraph belongs to.
    pub attribute_ids: FxHashMap<([FormatId; 2], Option<&'static str>), AttributesId>,
    /// By a digest of the properties of a table, row or cell.
    pub group_attribute_ids: FxHashMap<u64, AttributesId>,
    /// By a digest of the id of the table's style, and the parts that the cell is in.
    pub cell_styles: FxHashMap<(u64, TableParts), Arc<CellStyle>>,
    /// By a digest of the `w:shd` of a table, row or cell.
    pub shadings: FxHashMap<u64, Ground>,
    /// By paragraph format.
    pub indents: FxHashMap<FormatId, Arc<Indents>>,
    /// The tag of the language of each paragraph format that has labelled a list's item.
    pub languages: FxHashMap<FormatId, String>,
    /// By paragraph format.
    pub run_contexts: FxHashMap<FormatId, RunContext>,
    /// By run format, its context, the fields and wrappers around, and the ground; none for
    /// hidden text.
    pub style_ids:
        FxHashMap<(FormatId, RunContext, ResultStyle, Wrapping, Ground), Option<StyleId>>,
    pub part_digests: FxHashMap<String, Arc<Digests>>,
    /// By run format and its context.
    pub inks: FxHashMap<(FormatId, RunContext), Ink>,
    /// Those of labels, by paragraph format.
    pub label_inks: FxHashMap<FormatId, Ink>,
    pub page: Page,
    pub page_colour: Colour,
    /// Whether any format so far runs from right to left.
    pub has_leftward_format: bool,
    pub has_backdrop_on_every_page: Option<bool>,
    /// For each part that has been asked about.
    pub floats: FxHashMap<usize, Floats>,
    pub overlaps: FxHashMap<usize, Overlaps>,
    pub usual_box_types: FxHashMap<usize, bool>,
    /// What the cell or paragraph being read makes of all its words.
    pub container_visibility: Visibility,
    pub table: OpenTable,
    /// The indent of the last paragraph, if that was an indented item of a list.
    pub item_indent: Option<f64>,
    pub unseen: Vec<UnseenPassage>,
    /// Whether all that the pages show has been read, and comments are in hand.
    pub is_past_pages: bool,

    /// The story that is being read, and the state within it.
    pub story: usize,
    pub tokens: Vec<Token>,
    pub within: NodeKind,
    pub ground: Ground,
    pub fields: Vec<OpenField>,
    /// The `w:fldChar` elements that begin a field which never ends.
    pub endless_fields: FxHashSet<ElementId>,
    pub paragraph_format: FormatId,
    /// That of `paragraph_format`.
    pub run_context: RunContext,
    pub paragraph_start: usize,
    pub paragraph_element: ElementId,
    /// The stretches of the paragraph whose format runs from right to left.
    pub leftward: Vec<Span>,
    /// The tokens and the code of each of the paragraph's fields that print nothing.
    pub unprinted: Vec<(Range<usize>, String)>,
    pub wrapping: Wrapping,
    pub link: LinkId,
}

impl Reader {
    pub fn new(source: Source, revisions: Revisions, settings: Option<Arc<Xml>>) -> Reader {
        Reader {
            source: Source {
                formats: vec![Format { key: xxh3_64(b""), ..Format::default() }],
                ..source
            },
            revisions,
            settings,
            builder: Builder::new(Structure::Stated, Formatting::Full),
            is_for_proof: false,
            part_indexes: FxHashMap::default(),
            deferred: VecDeque::new(),
            counters: Default::default(),
            notes: Default::default(),
            section_ends: Vec::new(),
            warned: FxHashSet::default(),
            format_ids: FxHashMap::default(),
            attribute_ids: FxHashMap::default(),
            run_contexts: FxHashMap::default(),
            style_ids: FxHashMap::default(),
            part_digests: FxHashMap::default(),
            inks: FxHashMap::default(),
            label_inks: FxHashMap::default(),
            page: Page::default(),
            page_colour: WHITE,
            has_leftward_format: false,
            overlaps: FxHashMap::default(),
            usual_box_types: FxHashMap::default(),
            bookmarks: None,
            has_backdrop_on_every_page: None,
            floats: FxHashMap::default(),
            container_visibility: Visibility::Shown,
            table: OpenTable::default(),
            item_indent: None,
            gaps: BTreeMap::new(),
            embedded: Vec::new(),
            embedded_files: Vec::new(),
            picture_bullets: FxHashSet::default(),
            stored_values: None,
            field_aspects: FxHashMap::default(),
            group_attribute_ids: FxHashMap::default(),
            cell_styles: FxHashMap::default(),
            shadings: FxHashMap::default(),
            indents: FxHashMap::default(),
            languages: FxHashMap::default(),
            unseen: Vec::new(),
            is_past_pages: false,
            story: 0,
            tokens: Vec::new(),
            within: NodeKind::Body,
            ground: Ground::Clear,
            fields: Vec::new(),
            endless_fields: FxHashSet::default(),
            paragraph_format: FormatId::PLAIN,
            run_context: RunContext::default(),
            paragraph_start: 0,
            paragraph_element: ElementId::NONE,
            leftward: Vec::new(),
            unprinted: Vec::new(),
            wrapping: Wrapping::default(),
            link: LinkId::NONE,
        }
    }

    /// The index of a part that holds stories; none if the package lacks it.
    pub fn load(&mut self, name: &str) -> Result<Option<usize>> {
        if let Some(&known) = self.part_indexes.get(name) {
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
        self.part_indexes.insert(name.to_owned(), self.source.parts.len());
        self.source.parts.push(Part { name: name.to_owned(), xml, relationships });
        Ok(Some(self.source.parts.len() - 1))
    }

    pub fn load_kind(&mut self, kind: &str) -> Result<Option<usize>> {
        self.source.parts[0]
            .relationships
            .part_of_kind(kind)
            .map_or(Ok(None), |name| self.load(&name))
    }

    pub fn part_index(&self) -> usize {
        self.source.stories[self.story].part
    }

    pub fn part(&self) -> &Part {
        &self.source.parts[self.part_index()]
    }

    pub fn defer(
        &mut self,
        kind: NodeKind,
        part: usize,
        element: ElementId,
        anchor: Option<usize>,
    ) -> usize {
        let story = self.source.stories.len();
        self.source.stories.push(Story { kind, part, element, tokens: Vec::new() });
        let ground = if kind == NodeKind::TextBox { Ground::Unknown } else { Ground::Clear };
        let visibility = Visibility::Shown;
        self.deferred.push_back(Deferred { story, anchor, slots: Vec::new(), ground, visibility });
        story
    }

    /// The page, as the place in hand stands on it.
    pub fn page_here(&self) -> Page {
        let is_boxed = self.source.stories[self.story].kind == NodeKind::TextBox;
        if is_boxed || self.within == NodeKind::Cell { self.page.nested() } else { self.page }
    }

    pub fn warn(&mut self, kind: WarningKind, message: String) {
        if self.warned.insert(message.clone()) {
            self.builder.warn(Warning::of(kind, message));
        }
    }

    /// The id of a `w:pPr` or `w:rPr`; equal markup shares one. A paragraph's mark has its own.
    pub fn format(&mut self, element: Option<Element<'_>>, is_paragraph: bool) -> FormatId {
        if element.is_none() && !is_paragraph {
            return FormatId::PLAIN;
        }
        let cell = self.table.cell.as_ref().filter(|_| is_paragraph).map_or(0, |cell| cell.key);
        let mark = element.filter(|_| is_paragraph).and_then(|own| own.child(Tag::RunProperties));
        let digest = match element.zip(mark) {
            Some((element, mark)) => element.markup_around(mark).into_iter().fold(cell, seeded),
            None => seeded(cell, element.map_or("", Element::markup)),
        };
        let digest = (digest, is_paragraph);
        if let Some(&known) = self.format_ids.get(&digest) {
            return known;
        }
        let id = FormatId::new(self.source.formats.len());
        let format = self.new_format(element, is_paragraph);
        self.has_leftward_format |=
            [&format.direct, &format.style.run].iter().any(|layer| layer.contains_key("rtl.val"));
        self.source.formats.push(format);
        self.format_ids.insert(digest, id);
        id
    }

    fn new_format(&mut self, element: Option<Element<'_>>, is_paragraph: bool) -> Format {
        let style_id =
            element.and_then(|element| element.child(Tag::StyleReference)?.attribute("w:val"));
        let cell = self.table.cell.as_deref().filter(|_| is_paragraph);
        let style = self.source.styles.inherited(&style_id.unwrap_or_default(), is_paragraph, cell);
        let mut direct = properties(element);
        let list = list_place(element);
        // Ids differ between files, so a list counts by what its level looks like.
        let list_look = match list.id {
            Some(id) => {
                let signature = self.source.numbering.level_signature(id, list.level.unwrap_or(0));
                signature.or(style.list.id.map(|_| "off".to_owned()))
            }
            None => {
                let level = list.level.filter(|&level| level != style.list.level.unwrap_or(0));
                level.map(|level| level.to_string())
            }
        };
        if let Some(look) = list_look {
            direct.insert("list", &look);
        }
        let mut spelled = String::with_capacity(element.map_or(0, |own| own.markup().len()));
        spelled.push_str(&style.name);
        for (name, value) in direct.iter() {
            spelled.extend(["\0", name, "=", value]);
        }
        let markup = element.map(|element| (self.part().xml.clone(), element.id));
        Format { markup, direct, style, list, key: xxh3_64(spelled.as_bytes()) }
    }

    /// Adds a token that ends at the present offset.
    pub fn push(&mut self, kind: Kind, start: usize, element: ElementId) -> &mut Token {
        let mut token = Token::new(kind, start..self.builder.offset(), element);
        token.link = self.link;
        token.paragraph = self.paragraph_format;
        if let Some(field) = self.fields.last() {
            token.field = field.begin;
            token.is_code = field.is_in_code;
        }
        self.tokens.push_mut(token)
    }

    /// Adds a token that prints nothing.
    pub fn push_empty(&mut self, kind: Kind, element: ElementId) -> &mut Token {
        self.push(kind, self.builder.offset(), element)
    }
}

fn seeded(seed: u64, markup: &str) -> u64 {
    xxh3_64_with_seed(markup.as_bytes(), seed)
}

/// What the wrappers around a place make of the text there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Wrapping {
    /// The key of the innermost one; 0 outside any.
    pub key: u64,
    /// Within a `w:bdo`, whether it sets its letters from right to left.
    pub forced_direction: Option<bool>,
    /// It is within a `w:dir` that runs from right to left.
    pub is_leftward: bool,
    /// It is a check box that is set otherwise than its sign says.
    pub belies_tick: bool,
}

/// The innermost table that is being read.
#[derive(Default)]
pub(super) struct OpenTable {
    /// The id of its style, and which parts of that it uses; none without a style.
    pub style: String,
    pub look: Option<TableLook>,
    pub row: Position,
    pub column: Position,
    /// In points, if the row does not grow with its text.
    pub exact_height: Option<f64>,
    /// The same for the present cell, which may have more room than its row.
    pub cell_height: Option<f64>,
    pub room: Room,
    /// Whether a cell has started a vertical merge.
    pub has_merge_above: bool,
    /// What its style gives the text of the present cell, if anything.
    pub cell: Option<Arc<CellStyle>>,
}

/// Unseen words of one paragraph.
pub(super) struct UnseenPassage {
    /// The offset among the visible words at which it starts, and that at which it last went on.
    pub sites: Span,
    pub paragraph: (usize, usize),
    pub text: String,
    pub is_blacked_out: bool,
}

/// What the fields around a place make of the text there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct ResultStyle {
    /// The key of its aspects; 0 outside any field that can alter the text.
    pub code: u64,
    pub link: LinkId,
    pub target: Option<Target>,
    pub is_page_number: bool,
    /// The field stands in another field's code.
    pub is_hidden: bool,
}

pub(super) struct OpenField {
    pub begin: TokenIndex,
    pub is_in_code: bool,
    pub result: ResultStyle,
    pub code: String,
    /// The code with all text that stands in it, and the codes of the fields within it.
    pub whole_code: String,
    /// Its own code tokens and separator.
    pub parts: Vec<usize>,
    /// It is a link and nothing more, so a `w:hyperlink` says the same.
    pub is_plain_link: bool,
    /// Word does not update it.
    pub is_locked: bool,
    /// Its begin is hidden text.
    pub is_unseen: bool,
}

/// Those of a part that the text refers to.
#[derive(Default)]
pub(super) struct Digests {
    pub whole: u128,
    /// Without a picture's metadata.
    pub shown: u128,
    /// The other two have only what a chart or diagram says; this has how it looks.
    pub look: u64,
    /// The labels and values of a chart or diagram.
    pub words: String,
}

/// The footnotes, or the endnotes.
#[derive(Default)]
pub(super) struct NoteIndex {
    /// The part, and by id the notes in it that no reference has claimed yet.
    pub unread: Option<(usize, FxHashMap<String, ElementId>)>,
    /// The number of the last reference.
    pub count: i64,
    pub format: String,
    /// The first note's number as printed, if the file sets another start or format than the usual.
    pub unusual_start: Option<String>,
}
