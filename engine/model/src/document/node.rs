use serde::{Deserialize, Serialize};

use super::{AttributesId, Span};

/// A node's position in its document's pre-order list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The root of the body, which every document has.
    pub const BODY: NodeId = NodeId(0);

    /// The node at a position of the list.
    #[doc(hidden)]
    pub fn at(index: usize) -> Self {
        NodeId(index as u32)
    }

    /// The position, for indexing a side table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node is. Stories are the roots; they and cells hold blocks and tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NodeKind {
    /// The main story.
    Body,
    /// A story printed at the top of pages.
    Header,
    /// A story printed at the foot of pages.
    Footer,
    /// A footnote's story.
    Footnote,
    /// An endnote's story.
    Endnote,
    /// A text box's story.
    TextBox,
    /// A comment's story.
    Comment,
    /// A watermark, signing stamp or other text laid over pages.
    Stamp,
    /// What the file holds beside its pages, and a reader can open or is affected by: attachments,
    /// form data, and parts that are not understood.
    Embedded,
    /// Text that is on the pages, but that no reader can see.
    Hidden,
    /// Holds rows.
    Table,
    /// Holds cells.
    Row,
    /// Holds blocks and tables.
    Cell,
    /// A content block without a label.
    Paragraph,
    /// A content block with a label.
    ListItem,
}

impl NodeKind {
    /// Whether nodes of this kind hold text and no other nodes.
    pub fn is_block(self) -> bool {
        matches!(self, NodeKind::Paragraph | NodeKind::ListItem)
    }

    /// Whether this is a story that belongs to the pages and not to the text.
    pub fn is_furniture(self) -> bool {
        matches!(self, NodeKind::Header | NodeKind::Footer | NodeKind::Stamp | NodeKind::Hidden)
    }

    /// Whether this is a header or a footer.
    #[doc(hidden)]
    pub fn is_running_line(self) -> bool {
        matches!(self, NodeKind::Header | NodeKind::Footer)
    }

    /// Whether this is a story that no page shows.
    #[doc(hidden)]
    pub fn is_private(self) -> bool {
        matches!(self, NodeKind::Comment | NodeKind::Hidden)
    }

    /// The kind's name in running text.
    pub fn name(self) -> &'static str {
        match self {
            NodeKind::Body => "body",
            NodeKind::Header => "header",
            NodeKind::Footer => "footer",
            NodeKind::Footnote => "footnote",
            NodeKind::Endnote => "endnote",
            NodeKind::TextBox => "text box",
            NodeKind::Comment => "comment",
            NodeKind::Stamp => "stamp",
            NodeKind::Embedded => "embedded content",
            NodeKind::Hidden => "hidden text",
            NodeKind::Table => "table",
            NodeKind::Row => "row",
            NodeKind::Cell => "cell",
            NodeKind::Paragraph => "paragraph",
            NodeKind::ListItem => "list item",
        }
    }
}

/// A container or a content block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// The container around it; a story has none.
    pub parent: Option<NodeId>,
    /// The first node after all its descendants.
    pub end: NodeId,
    /// All its text, with labels and marks.
    pub span: Span,
    /// A block's label, at the start of its span; otherwise empty.
    pub label: Span,
    /// A block's text, between the white space after its label and its mark; otherwise empty.
    pub text: Span,
    /// Whether the label and the tab after it were computed, and so are not characters of the
    /// source.
    pub label_is_generated: bool,
    /// A list item's depth from 0, where the source tells it.
    pub level: Option<u8>,
    /// A heading's depth from 0.
    pub heading: Option<u8>,
    /// How many grid columns a cell covers; otherwise 1.
    pub columns: u16,
    /// Its properties, such as its alignment.
    #[doc(hidden)]
    pub attributes: AttributesId,
}

impl Node {
    /// One that has no text yet, at the offset `at`. Its `end` is set when it is closed.
    pub(super) fn empty(kind: NodeKind, at: usize, parent: Option<NodeId>) -> Node {
        Node {
            kind,
            parent,
            end: NodeId::BODY,
            span: at..at,
            label: at..at,
            text: at..at,
            label_is_generated: false,
            level: None,
            heading: None,
            columns: 1,
            attributes: AttributesId::default(),
        }
    }

    /// The part of a block that the source spells out: its text, and its label if that was typed.
    pub fn written(&self) -> Span {
        let start = if self.label_is_generated { self.text.start } else { self.span.start };
        start..self.text.end
    }
}

/// A root of the tree, and what ties it to the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Story {
    /// Its node.
    pub root: NodeId,
    /// The offset of the object that refers to this note or holds this text box, where that is
    /// known.
    pub anchor: Option<usize>,
    /// The places where this header or footer is shown, where the source tells them.
    pub slots: Vec<Slot>,
}

/// A place for a header or footer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Slot {
    /// The body block whose mark ends the section; none for the last section.
    pub section_end: Option<NodeId>,
    /// Which of the section's pages.
    pub pages: Pages,
}

/// The pages of a section that can have a header or footer of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Pages {
    /// Those that have no other.
    Default,
    /// The first.
    First,
    /// The even ones.
    Even,
}
