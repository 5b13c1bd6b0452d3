//! A labelled pair, as it is stored. Offsets count Unicode scalar values in a node's text.

use onediff_model::{
    Block, Builder, Document, Formatting, Label, NodeKind, Pair, Structure, Style, StyleId,
};
use serde::{Deserialize, Serialize};

/// A node of a document. Its id is its position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// A paragraph, list item, table, row or cell.
    pub kind: NodeKind,
    /// The container around it.
    pub parent: Option<usize>,
    /// Its text, without the label.
    pub text: String,
    /// Its clause number, if it is a list item.
    pub label: String,
    /// Whether it is the title or the heading of an article.
    pub is_heading: bool,
    /// The start and end of each bold stretch.
    pub bold: Vec<[usize; 2]>,
}

impl Node {
    /// The text in stretches, each with whether it is bold.
    pub fn runs(&self) -> Vec<(String, bool)> {
        let is_bold = |at: usize| self.bold.iter().any(|&[start, end]| (start..end).contains(&at));
        let characters: Vec<(usize, char)> = self.text.chars().enumerate().collect();
        let runs = characters.chunk_by(|a, b| is_bold(a.0) == is_bold(b.0));
        runs.map(|run| (run.iter().map(|(_, c)| c).collect(), is_bold(run[0].0))).collect()
    }
}

/// Text of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// The node's id.
    pub node: usize,
    /// The first character.
    pub start: usize,
    /// The character after the last.
    pub end: usize,
}

impl Span {
    /// How many characters the two share.
    pub fn overlap(&self, other: &Span) -> usize {
        if self.node == other.node {
            self.end.min(other.end).saturating_sub(self.start.max(other.start))
        } else {
            0
        }
    }
}

/// Blocks that stand for each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// `match`, `move`, `split` or `merge`.
    pub kind: String,
    /// The ids on each side.
    pub nodes: Pair<Vec<usize>>,
}

/// What a changed value is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    /// `amount`, `date`, `duration`, `percentage`, `term`, `reference`, `number` (a label),
    /// `modal`, `adverb` or `jurisdiction`.
    pub kind: String,
    /// In canonical form.
    pub values: Pair<String>,
}

/// One change, as a person would point it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// An edit type, `renumber` or `cascade-reference`.
    #[serde(rename = "type")]
    pub kind: String,
    /// `rename` or `cascade`.
    pub group: Option<String>,
    /// Its value, if it has one.
    pub typed: Option<Typed>,
    /// Its text on each side. A split, a merge and a renumbering have none.
    pub spans: Pair<Vec<Span>>,
}

/// All that is known of a pair.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// Such as `en-007-m`.
    pub id: String,
    /// The id of the base document, such as `en-007`.
    pub document: String,
    /// The language's code.
    pub language: String,
    /// `mixed`, or the one type of its edits.
    pub edit: String,
    /// The content blocks that both versions have.
    pub links: Vec<Link>,
    /// The others of the old version.
    pub deleted: Vec<usize>,
    /// The others of the new version.
    pub inserted: Vec<usize>,
    /// The changes.
    pub units: Vec<Unit>,
    /// The changed sentences: of the new version, or of the old where they were deleted.
    pub sentences: Pair<Vec<Span>>,
}

/// Both versions and their labels.
#[derive(Clone, Debug, PartialEq)]
pub struct GoldPair {
    /// The nodes of each version, in reading order.
    pub nodes: Pair<Vec<Node>>,
    /// What differs.
    pub labels: Labels,
}

/// The nodes as the engine's model.
pub fn to_document(nodes: &[Node]) -> Document {
    let (mut builder, mut open) = (Builder::new(Structure::Stated, Formatting::Full), Vec::new());
    let mut style = Style::default();
    style.bold = true;
    let bold = builder.style(style);
    for (id, node) in nodes.iter().enumerate() {
        while open.pop_if(|last| Some(*last) != node.parent).is_some() {
            builder.close();
        }
        open.push(id);
        if !node.kind.is_block() {
            builder.open(node.kind, Default::default());
            continue;
        }
        let level = (!node.label.is_empty()).then_some(u8::from(!node.is_heading));
        let heading = node.is_heading.then_some(0);
        builder.open_block(Block {
            label: Label::Generated(&node.label),
            level,
            heading,
            ..Block::default()
        });
        for (text, is_bold) in node.runs() {
            builder.push(&text, if is_bold { bold } else { StyleId::PLAIN });
        }
    }
    builder.finish()
}
