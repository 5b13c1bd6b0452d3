use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::style::Run;
use super::{
    Attributes, AttributesId, DefinedName, Document, Formatting, HiddenSheet, MARK, Node, NodeId,
    NodeKind, OBJECT, Object, Slot, Span, Story, Structure, Style, StyleId, UnseenCells, Withheld,
    typed_label,
};
use crate::warning::Warning;

/// Where a block's label comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Label<'a> {
    /// The text is searched for one, with [`typed_label`].
    #[default]
    Detected,
    /// The reader computed it. It is written to the buffer, with a tab, when the block starts.
    Generated(&'a str),
    /// It is this many bytes at the start of the text; 0 for none.
    Typed(usize),
}

/// What is known of a content block before its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block<'a> {
    /// See [`Label`].
    pub label: Label<'a>,
    /// See [`Node::level`].
    pub level: Option<u8>,
    /// See [`Node::heading`].
    pub heading: Option<u8>,
    /// From [`Builder::attributes`].
    pub attributes: AttributesId,
}

/// Fills a [`Document`] in reading order: the body, which is open from the start, then each other
/// story.
///
/// Comments and hidden text must come after all that the pages show.
#[derive(Debug)]
pub struct Builder {
    document: Document,
    open: Vec<NodeId>,
    typed_label: Option<usize>,
    style_ids: FxHashMap<Style, u32>,
    attribute_ids: FxHashMap<Attributes, u32>,
}

impl Document {
    /// Records an attribute of the e-mail whose body this is, such as its subject.
    #[doc(hidden)]
    pub fn with_mail_attribute(self, name: &str, value: &str) -> Self {
        let mut builder = Builder::resume(self);
        builder.add_attribute(NodeId::BODY, name, value);
        builder.finish()
    }
}

impl Builder {
    /// Starts a document with its body open.
    pub fn new(structure: Structure, formatting: Formatting) -> Self {
        let document = Document {
            origin: None,
            structure,
            formatting,
            text: String::new(),
            nodes: Vec::new(),
            blocks: Vec::new(),
            block_ends: Vec::new(),
            stories: Vec::new(),
            runs: Vec::new(),
            styles: Vec::new(),
            attributes: Vec::new(),
            objects: Vec::new(),
            pages: Vec::new(),
            sites: Vec::new(),
            column_heads: Vec::new(),
            private_attributes: Vec::new(),
            defined_names: None,
            hidden_sheets: Vec::new(),
            unseen_cells: Vec::new(),
            properties: Vec::new(),
            warnings: Vec::new(),
            withheld: Withheld::default(),
        };
        let mut builder = Builder::resume(document);
        builder.style(Style::default());
        builder.attributes(Attributes::new());
        builder.story(NodeKind::Body, None, Vec::new());
        builder
    }

    /// Goes on with a finished document, to add stories to it.
    pub(super) fn resume(document: Document) -> Self {
        Builder {
            style_ids: positions(&document.styles),
            attribute_ids: positions(&document.attributes),
            document,
            open: Vec::new(),
            typed_label: None,
        }
    }

    /// Makes room for so many more bytes of text, and nodes.
    pub fn reserve(&mut self, bytes: usize, nodes: usize) {
        self.document.text.reserve(bytes);
        self.document.nodes.reserve(nodes);
    }

    /// The offset at which the next text will stand.
    pub fn offset(&self) -> usize {
        self.document.text.len()
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// The id of a style; equal styles share one.
    pub fn style(&mut self, mut style: Style) -> StyleId {
        style.details.sort();
        StyleId(intern(style, &mut self.style_ids, &mut self.document.styles))
    }

    /// The id of a set of node attributes; equal sets share one.
    pub fn attributes(&mut self, mut attributes: Attributes) -> AttributesId {
        attributes.sort();
        AttributesId(intern(attributes, &mut self.attribute_ids, &mut self.document.attributes))
    }

    /// Closes the story so far and opens another. See [`Story`] for `anchor` and `slots`.
    pub fn story(&mut self, kind: NodeKind, anchor: Option<usize>, slots: Vec<Slot>) -> NodeId {
        self.close_all();
        let root = self.open(kind, AttributesId::default());
        self.document.stories.push(Story { root, anchor, slots });
        root
    }

    /// As [`story`](Self::story), for a running line or stamp that was read from pages.
    pub fn printed_story(&mut self, kind: NodeKind, attributes: AttributesId) {
        let root = self.story(kind, None, Vec::new());
        self.document.nodes[root.index()].attributes = attributes;
    }

    /// Opens a table, row or cell, until [`close`](Self::close).
    pub fn open(&mut self, kind: NodeKind, attributes: AttributesId) -> NodeId {
        let (id, at) = (NodeId(self.document.nodes.len() as u32), self.offset());
        let node = Node::empty(kind, at, self.open.last().copied());
        self.document.nodes.push(Node { end: id, attributes, ..node });
        self.open.push(id);
        id
    }

    /// Opens a cell that covers `columns` grid columns, until [`close`](Self::close).
    pub fn open_cell(&mut self, columns: u16, attributes: AttributesId) -> NodeId {
        let id = self.open(NodeKind::Cell, attributes);
        self.document.nodes[id.index()].columns = columns.max(1);
        id
    }

    /// Opens a content block, until [`close`](Self::close).
    pub fn open_block(&mut self, block: Block<'_>) -> NodeId {
        let id = self.open(NodeKind::Paragraph, block.attributes);
        self.document.blocks.push(id);
        self.typed_label = match block.label {
            Label::Detected | Label::Generated("") => None,
            Label::Typed(length) => Some(length),
            Label::Generated(label) => {
                let span = self.push(label, StyleId::PLAIN);
                let after = self.push("\t", StyleId::PLAIN).end;
                let node = &mut self.document.nodes[id.index()];
                (node.label, node.text, node.label_is_generated) = (span, after..after, true);
                None
            }
        };
        let node = &mut self.document.nodes[id.index()];
        (node.level, node.heading) = (block.level, block.heading);
        id
    }

    /// Replaces a node's attributes, for a source that tells them late.
    pub fn set_attributes(&mut self, node: NodeId, attributes: AttributesId) {
        self.document.nodes[node.index()].attributes = attributes;
    }

    /// Gives a node one more attribute, in place of any of that name.
    pub fn add_attribute(&mut self, node: NodeId, name: &str, value: &str) {
        let mut attributes = self.document.attributes(node).clone();
        attributes.retain(|(known, _)| known != name);
        attributes.push((name.to_owned(), value.to_owned()));
        let attributes = self.attributes(attributes);
        self.set_attributes(node, attributes);
    }

    /// Adds text to the open block. A stray [`MARK`] or [`OBJECT`] is replaced by a character of
    /// equal length.
    pub fn push(&mut self, text: &str, style: StyleId) -> Span {
        let start = self.offset();
        if memchr::memchr2(b'\r', 0xEF, text.as_bytes()).is_some() {
            self.append(&text.replace(MARK, "\n").replace(OBJECT, "\u{FFFD}"), style);
        } else if !text.is_empty() {
            self.append(text, style);
        }
        start..self.offset()
    }

    /// Adds an object to the open block.
    pub fn push_object(&mut self, object: Object, style: StyleId) -> Span {
        let start = self.offset();
        self.document.objects.push((start, object));
        self.append(OBJECT.encode_utf8(&mut [0; 4]), style);
        start..self.offset()
    }

    /// Adds a whole block of plain text.
    pub fn paragraph(&mut self, text: &str) -> NodeId {
        let id = self.open_block(Block::default());
        self.push(text, StyleId::PLAIN);
        self.close();
        id
    }

    /// Says that what follows is printed on `page`, counted from 1.
    pub fn page(&mut self, page: u32) {
        if self.document.pages.last().is_none_or(|(_, last)| *last != page) {
            self.document.pages.push((self.offset(), page));
        }
    }

    /// Says that the next block stands at `offset` among the visible words. It is hidden text, or
    /// one object that belongs to the word there, as a ring or a signature does.
    pub fn site(&mut self, offset: usize) {
        self.document.sites.push((NodeId(self.document.nodes.len() as u32), offset));
    }

    /// Says that a block is one object that belongs to the word at `site`, and stands in the column
    /// of the words at `head`. Blocks must be named in their order.
    pub fn tie(&mut self, block: NodeId, site: Option<usize>, head: Option<usize>) {
        self.document.sites.extend(site.map(|site| (block, site)));
        self.document.column_heads.extend(head.map(|head| (block, head)));
    }

    /// Adds a whole block of hidden text.
    pub fn hidden_paragraph(&mut self, text: &str, blacked_out: bool) {
        let style = self.style(Style { blacked_out, ..Style::default() });
        self.open_block(Block { label: Label::Typed(0), ..Block::default() });
        self.push(text, style);
        self.close();
    }

    /// Records the whole formula or link of the cell that was opened last, if its attribute has
    /// only a part.
    #[doc(hidden)]
    pub fn private_attribute(&mut self, cell: NodeId, name: &'static str, whole: &str) {
        self.document.private_attributes.push((cell, name, whole.to_owned()));
    }

    /// Records where a sheet has its hidden cells and its comments.
    #[doc(hidden)]
    pub fn unseen_cells(&mut self, cells: UnseenCells) {
        self.document.unseen_cells.push(cells);
    }

    /// Records a sheet that the workbook hides.
    #[doc(hidden)]
    pub fn hidden_sheet(&mut self, sheet: HiddenSheet) {
        self.document.hidden_sheets.push(sheet);
    }

    /// Says that this is a workbook, which defines these names.
    #[doc(hidden)]
    pub fn defined_names(&mut self, names: Vec<DefinedName>) {
        self.document.defined_names = Some(names);
    }

    /// Records one of the file's own properties.
    pub fn property(&mut self, name: &str, value: &str) {
        self.document.properties.push((name.to_owned(), value.to_owned()));
    }

    /// Records something that could not be read, or should be known.
    pub fn warn(&mut self, warning: Warning) {
        self.document.warnings.push(warning);
    }

    /// Closes the innermost open node; a block gets its [`MARK`].
    pub fn close(&mut self) {
        let Some(id) = self.open.pop() else { return };
        if self.document.node(id).kind.is_block() {
            self.end_block(id);
        }
        let (end, at) = (NodeId(self.document.nodes.len() as u32), self.offset());
        let node = &mut self.document.nodes[id.index()];
        (node.end, node.span.end) = (end, at);
    }

    /// Closes whatever is open and hands over the document.
    pub fn finish(mut self) -> Document {
        self.close_all();
        self.document.properties.sort();
        let Document { nodes, blocks, block_ends, .. } = &mut self.document;
        *block_ends = blocks.iter().map(|block| nodes[block.index()].span.end).collect();
        self.document
    }

    fn close_all(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
    }

    fn append(&mut self, text: &str, style: StyleId) {
        if self.document.runs.last().is_none_or(|run| run.style != style) {
            self.document.runs.push(Run { start: self.offset(), style });
        }
        self.document.text.push_str(text);
    }

    fn end_block(&mut self, id: NodeId) {
        let Document { nodes, text, runs, .. } = &mut self.document;
        let node = &mut nodes[id.index()];
        node.text.end = text.len();
        if !node.label_is_generated {
            let written = &text[node.text.clone()];
            let length = self.typed_label.or_else(|| typed_label(written)).unwrap_or(0);
            if let Some((label, rest)) = written.split_at_checked(length)
                && !label.is_empty()
                && !label.contains(OBJECT)
            {
                node.label.end += length;
                node.text.start = node.text.end - rest.trim_start().len();
            }
        }
        if !node.label.is_empty() {
            node.kind = NodeKind::ListItem;
        }
        if runs.is_empty() {
            runs.push(Run { start: 0, style: StyleId::PLAIN });
        }
        text.push(MARK);
    }
}

/// The first position of each value.
fn positions<T: Clone + Eq + Hash>(values: &[T]) -> FxHashMap<T, u32> {
    values
        .iter()
        .enumerate()
        .rev()
        .map(|(position, value)| (value.clone(), position as u32))
        .collect()
}

fn intern<T: Clone + Eq + Hash>(value: T, ids: &mut FxHashMap<T, u32>, values: &mut Vec<T>) -> u32 {
    *ids.entry(value).or_insert_with_key(|value| {
        values.push(value.clone());
        values.len() as u32 - 1
    })
}
