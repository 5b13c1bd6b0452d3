//! Paragraphs and tables of marked text: what the web page, the typeset PDF and Markdown are all
//! drawn from.

use std::sync::Arc;

use onediff_model::{Height, Object};

use crate::picture::{Picture, PictureFile, Pictures};
use crate::quoting::object_name;

/// What a stretch of text is shown as. Each has a line style of its own, so that colour tells
/// nothing alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mark {
    #[default]
    Plain,
    Deleted,
    Inserted,
    MovedFrom,
    MovedTo,
    /// The same words with another look or link.
    Formatted,
    /// Where a move's other end is.
    MoveNote,
    /// The version that brought what stands before it.
    Credit,
    Aside,
}

impl Mark {
    pub fn is_edit(self) -> bool {
        matches!(self, Mark::Deleted | Mark::Inserted | Mark::MovedFrom | Mark::MovedTo)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub mark: Mark,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    /// Whether the document itself has a line through it.
    pub strike: bool,
    pub height: Height,
    pub change: Option<usize>,
    /// The position of the finding that is about these words.
    pub finding: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// Its only control character is `\n`.
    pub text: String,
    pub look: Look,
    /// What is drawn in place of the text, where an output can.
    pub picture: Option<Arc<Picture>>,
}

impl Run {
    pub fn new(text: &str, mark: Mark) -> Run {
        Run {
            text: crate::printable(text).into_owned(),
            look: Look { mark, ..Look::default() },
            picture: None,
        }
    }

    /// An object's picture, or else its name.
    pub fn object(object: &Object, look: Look, pictures: &Pictures) -> Run {
        Run { look, picture: pictures.of(object), ..Run::plain(&object_name(object)) }
    }

    pub fn picture_file(&self) -> Option<&PictureFile> {
        self.picture.as_ref()?.file()
    }

    pub fn plain(text: &str) -> Run {
        Run::new(text, Mark::Plain)
    }

    pub fn bold(text: &str) -> Run {
        Run { look: Look { bold: true, ..Look::default() }, ..Run::plain(text) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Paragraph {
    pub label: Vec<Run>,
    pub runs: Vec<Run>,
    pub heading: Option<u8>,
    pub level: u8,
    pub is_centred: bool,
    /// The changes that are here and have no run of their own.
    pub anchors: Vec<usize>,
}

impl Paragraph {
    pub fn is_changed(&self) -> bool {
        self.label.iter().chain(&self.runs).any(|run| run.look.mark.is_edit())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Paragraph(Paragraph),
    Table(Table),
}

impl Block {
    pub fn text(runs: Vec<Run>) -> Block {
        Block::Paragraph(Paragraph { runs, ..Paragraph::default() })
    }

    pub fn heading(depth: u8, text: &str) -> Block {
        Block::Paragraph(Paragraph {
            runs: vec![Run::bold(text)],
            heading: Some(depth),
            ..Paragraph::default()
        })
    }

    /// How many characters it has.
    pub fn length(&self) -> usize {
        match self {
            Block::Paragraph(found) => {
                found.label.iter().chain(&found.runs).map(|run| run.text.chars().count()).sum()
            }
            Block::Table(table) => {
                table.rows.iter().flat_map(|row| &row.cells).map(Cell::length).sum()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// A table of the document.
    Grid,
    /// A list in the summary, ruled between its rows.
    List,
    /// The two versions beside each other.
    Columns,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub ruling: Ruling,
    /// Each column's share of the width.
    pub widths: Vec<f32>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub cells: Vec<Cell>,
    pub is_header: bool,
    /// The change that a click on the row leads to.
    pub link: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub columns: usize,
    /// Whether the cell itself was deleted or inserted.
    pub mark: Mark,
    pub blocks: Vec<Block>,
}

impl Cell {
    pub fn new(blocks: Vec<Block>) -> Cell {
        Cell { columns: 1, mark: Mark::Plain, blocks }
    }

    pub fn length(&self) -> usize {
        self.blocks.iter().map(Block::length).sum()
    }
}
