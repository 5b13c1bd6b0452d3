//! The document as every reader delivers it: one text buffer, and a flat pre-order tree of spans
//! into it.
//!
//! Each content block occupies `label`, white space, `text` and one [`MARK`] of the buffer. A
//! position is a byte offset into that buffer, so a span can cross blocks and nothing needs a
//! string of its own.

mod builder;
mod label;
mod node;
mod number_cells;
mod object;
mod pixels;
mod sheet;
mod style;
mod symbol;
mod text;
mod withheld;
mod workbook;

use std::fmt;

use onediff_language::OPTIONAL_HYPHEN;

pub use builder::{Block, Builder, Label};
pub use label::{is_lone_label, label_shape, spelled_label, typed_label};
pub use node::{Node, NodeId, NodeKind, Pages, Slot, Story};
pub use number_cells::RowNumbers;
pub use object::{Object, ObjectKind};
pub use pixels::{Colour, PixelSource, Pixels};
pub use sheet::{
    COLOURS, DefinedName, FORMULA, HEADED_BY, HiddenSheet, LINK, OUT_OF_ORDER, OVER_CELL,
    OVER_SHEET, RULE, RUNNING_LINES, SHEET, SHEET_COLUMN, SHEET_ROW, STORED_DATE, STORED_VALUE,
    UnseenCell, UnseenCells, column_number,
};
pub use style::{
    Aspect, Attributes, AttributesId, BELONGS_TO, COLUMNS_REVERSED, COLUMNS_SKIPPED, CROSSED_OUT,
    CUT_OFF, DARK_PAGE, FIGURE_ORDER, Height, LABEL_LOOK, LAST_ITEM, LAYOUT, MAIL_ATTACHMENTS,
    MAIL_PLAIN_TEXT, MAIL_SUBJECT, MERGED, MERGED_UPWARDS, ON_PAGES, OWN_EVEN_PAGES,
    OWN_FIRST_PAGE, PAGES_IN_ALL, PLACING_ATTRIBUTES, SUBSTANTIVE_ATTRIBUTES, Style, StyleId,
    TAB_STOPS, Target, UNDER_HEADING, WHOLE_LIST,
};
pub use symbol::{is_private_sign, sign, symbol_character, symbol_font};
pub use text::{LINE_END_HYPHEN, MARK, OBJECT, Span};

use style::Run;

use crate::warning::Warning;

/// How far a document's block borders, labels, spaces and line-end hyphens can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Structure {
    /// The file says where they are.
    Stated,
    /// The reader guessed them from the page.
    Inferred,
}

/// How much formatting a document's source can tell. Two documents are compared at the lower level.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Formatting {
    /// Plain text.
    None,
    /// Bold, italic and underline.
    Emphasis,
    /// All of [`Style`], and the attributes of nodes.
    Full,
}

/// The file that a document was read from.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Origin {
    /// Its name, without folders.
    pub name: String,
    /// The SHA-256 of its bytes, in hexadecimal.
    pub sha256: String,
}

impl Origin {
    /// Names a file.
    #[doc(hidden)]
    pub fn new(name: String, sha256: String) -> Self {
        Origin { name, sha256 }
    }
}

/// Which of a document's private parts are withheld.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]

pub struct Withheld {
    /// Comments, with the text boxes in them.
    pub comments: bool,
    /// Words that no reader can see, and the names of bookmarks.
    pub hidden_text: bool,
    /// The file's title, author and the like.
    pub properties: bool,
}

/// One version, as it was read.
///
/// # Panics
///
/// Its methods take only its own [`NodeId`]s and [`Span`]s, and panic as a slice does on one that
/// is out of range.
#[derive(Clone)]
pub struct Document {
    origin: Option<Origin>,
    structure: Structure,
    formatting: Formatting,
    text: String,
    nodes: Vec<Node>,
    blocks: Vec<NodeId>,
    /// Where the span of each of the `blocks` ends. They are searched often, and nodes are large.
    block_ends: Vec<usize>,
    stories: Vec<Story>,
    runs: Vec<Run>,
    styles: Vec<Style>,
    attributes: Vec<Attributes>,
    objects: Vec<(usize, Object)>,
    pages: Vec<(usize, u32)>,
    /// For each block of hidden text, and of an object that is drawn on words, the offset among the
    /// visible words at which it stands.
    sites: Vec<(NodeId, usize)>,
    /// For each block of an object in a column, such as a tick, the offset of the words over it.
    column_heads: Vec<(NodeId, usize)>,
    /// For each cell whose formula or link has hidden text, the name and whole value of that
    /// attribute.
    private_attributes: Vec<(NodeId, &'static str, String)>,
    defined_names: Option<Vec<DefinedName>>,
    hidden_sheets: Vec<HiddenSheet>,
    unseen_cells: Vec<UnseenCells>,
    properties: Attributes,
    warnings: Vec<Warning>,
    withheld: Withheld,
}

/// Leaves out the text, which would end up in logs.
impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("origin", &self.origin)
            .field("nodes", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

impl Document {
    /// Records the file that this was read from.
    #[doc(hidden)]
    pub fn with_origin(self, origin: Origin) -> Self {
        Document { origin: Some(origin), ..self }
    }

    /// The file that this was read from, if it came from one.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Whether the block borders were stated or guessed.
    #[doc(hidden)]
    pub fn structure(&self) -> Structure {
        self.structure
    }

    /// How much formatting the source tells.
    #[doc(hidden)]
    pub fn formatting(&self) -> Formatting {
        self.formatting
    }

    /// The whole buffer: every story, with labels and marks.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of `span` as a person would quote it: marks become line ends, optional hyphens go,
    /// and a chart gives its labels and values.
    pub fn quote(&self, span: Span) -> String {
        let text = &self.text[span.clone()];
        if !text.contains([MARK, OPTIONAL_HYPHEN, OBJECT]) {
            return text.to_owned();
        }
        let mut quote = String::with_capacity(text.len());
        for (at, c) in text.char_indices() {
            match c {
                OPTIONAL_HYPHEN => {}
                MARK => quote.push('\n'),
                OBJECT => match self.object_at(span.start + at) {
                    Some(chart) if chart.kind == ObjectKind::Chart && !chart.printed.is_empty() => {
                        quote.push_str(&chart.printed)
                    }
                    _ => quote.push(c),
                },
                _ => quote.push(c),
            }
        }
        quote
    }

    /// Every node in pre-order; a [`NodeId`] is a position in this list.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// One node.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The direct children of a container.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let end = self.node(parent).end;
        let within = move |id: NodeId| (id < end).then_some(id);
        std::iter::successors(within(NodeId(parent.0 + 1)), move |&id| within(self.node(id).end))
    }

    /// The containers around a node, innermost first.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.node(id).parent, |&id| self.node(id).parent)
    }

    /// Every content block in order. Together they cover the text.
    pub fn blocks(&self) -> &[NodeId] {
        &self.blocks
    }

    /// The content blocks that `span` overlaps; none for an empty span.
    pub fn blocks_in(&self, span: Span) -> &[NodeId] {
        if span.is_empty() {
            return &[];
        }
        let first = self.block_ends.partition_point(|&end| end <= span.start);
        let rest = &self.blocks[first..];
        let is_begun = |&id: &NodeId| self.node(id).span.start < span.end;
        // Most spans lie in one block, which saves a second search of them all.
        let searched =
            if rest.get(1).is_some_and(is_begun) { rest } else { &rest[..rest.len().min(1)] };
        &rest[..searched.partition_point(is_begun)]
    }

    /// The content block that holds `offset`, or the last one at the end of the text.
    pub fn block_at(&self, offset: usize) -> Option<NodeId> {
        let index = self.block_ends.partition_point(|&end| end <= offset);
        self.blocks.get(index).or(self.blocks.last()).copied()
    }

    /// The roots of the tree. The first is the body.
    #[doc(hidden)]
    pub fn stories(&self) -> &[Story] {
        &self.stories
    }

    /// The story that holds a node.
    #[doc(hidden)]
    pub fn story_of(&self, id: NodeId) -> &Story {
        &self.stories[self.stories.partition_point(|story| story.root <= id) - 1]
    }

    /// The kind of the story that holds a node.
    #[doc(hidden)]
    pub fn story_kind(&self, id: NodeId) -> NodeKind {
        self.node(self.story_of(id).root).kind
    }

    /// The kind of a node's story as a page shows it: a text box in a footer is part of that
    /// footer.
    pub fn printed_kind(&self, node: NodeId) -> NodeKind {
        let own = self.story_kind(node);
        let anchor = self.story_of(node).anchor.filter(|_| own == NodeKind::TextBox);
        let holder =
            anchor.and_then(|anchor| self.block_at(anchor)).map(|block| self.story_kind(block));
        holder.filter(|kind| kind.is_running_line()).unwrap_or(own)
    }

    /// The stretches of one style that make up `span`.
    #[doc(hidden)]
    pub fn runs_in(&self, span: Span) -> impl Iterator<Item = (Span, StyleId)> + '_ {
        let first = self.runs.partition_point(|run| run.start <= span.start).saturating_sub(1);
        let ends = self.runs.iter().skip(first + 1).map(|run| run.start).chain([self.text.len()]);
        self.runs[first..]
            .iter()
            .zip(ends)
            .map(move |(run, end)| (run.start.max(span.start)..end.min(span.end), run.style))
            .take_while(|(part, _)| !part.is_empty())
    }

    /// The style in force at `offset`.
    #[doc(hidden)]
    pub fn style_at(&self, offset: usize) -> &Style {
        let before = &self.runs[..self.runs.partition_point(|run| run.start <= offset)];
        self.style(before.last().map_or(StyleId::PLAIN, |run| run.style))
    }

    /// Every distinct style; a [`StyleId`] is a position in this list.
    #[doc(hidden)]
    pub fn styles(&self) -> &[Style] {
        &self.styles
    }

    /// One style.
    #[doc(hidden)]
    pub fn style(&self, id: StyleId) -> &Style {
        &self.styles[id.index()]
    }

    /// A node's attributes, sorted by name.
    #[doc(hidden)]
    pub fn attributes(&self, id: NodeId) -> &Attributes {
        &self.attributes[self.node(id).attributes.index()]
    }

    /// The value of one of a node's attributes.
    #[doc(hidden)]
    pub fn attribute(&self, id: NodeId, name: &str) -> Option<&str> {
        self.attributes(id).iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Every distinct set of node attributes.
    #[doc(hidden)]
    pub fn attribute_sets(&self) -> &[Attributes] {
        &self.attributes
    }

    /// Where each page starts within `span`.
    #[doc(hidden)]
    pub fn pages_in(&self, span: Span) -> &[(usize, u32)] {
        let before = |limit: usize| self.pages.partition_point(|(at, _)| *at < limit);
        &self.pages[before(span.start)..before(span.end)]
    }

    /// Every object, each with the offset of its [`OBJECT`] character.
    #[doc(hidden)]
    pub fn objects(&self) -> &[(usize, Object)] {
        &self.objects
    }

    /// The objects in `span`, each with the offset of its [`OBJECT`] character.
    #[doc(hidden)]
    pub fn objects_in(&self, span: Span) -> &[(usize, Object)] {
        let before = |limit: usize| self.objects.partition_point(|(at, _)| *at < limit);
        &self.objects[before(span.start)..before(span.end.max(span.start))]
    }

    /// The object whose character is at `offset`.
    #[doc(hidden)]
    pub fn object_at(&self, offset: usize) -> Option<&Object> {
        self.objects_in(offset..offset + 1).first().map(|(_, object)| object)
    }

    /// The page, counted from 1, on which `offset` is printed, if the source has pages.
    pub fn page_at(&self, offset: usize) -> Option<u32> {
        self.pages[..self.pages.partition_point(|(at, _)| *at <= offset)]
            .last()
            .map(|(_, page)| *page)
    }

    /// The offset among the visible words at which a block of hidden text or an object stands, if
    /// the source tells it.
    #[doc(hidden)]
    pub fn site_of(&self, block: NodeId) -> Option<usize> {
        let found = self.sites.binary_search_by_key(&block, |(block, _)| *block).ok()?;
        Some(self.sites[found].1)
    }

    /// The offset of the words at the head of the column in which a block's object stands.
    #[doc(hidden)]
    pub fn column_head_of(&self, block: NodeId) -> Option<usize> {
        let found = self.column_heads.binary_search_by_key(&block, |(block, _)| *block).ok()?;
        Some(self.column_heads[found].1)
    }

    /// The file's own properties, such as its title, sorted by name.
    #[doc(hidden)]
    pub fn properties(&self) -> &Attributes {
        &self.properties
    }

    /// Adds a warning.
    #[doc(hidden)]
    pub fn with_warning(mut self, warning: Warning) -> Self {
        self.warnings.push(warning);
        self
    }

    /// What the reader could not read, or wants known.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
