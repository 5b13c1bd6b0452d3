//! What a flow of text is made of.

use std::ops::Range;

use crate::layout::line::Line;
use crate::page::{Glyph, Picture};

/// One thing in a flow of text.
#[derive(Debug)]
pub(in crate::layout) enum Item {
    Line(Line),
    Picture(u32, Picture),
    Row(Row),
}

/// Flows that stand side by side, in reading order.
#[derive(Debug)]
pub(in crate::layout) struct Row {
    pub cells: Vec<Cell>,
    pub top: f32,
    /// Whether it belongs to a table, as opposed to being columns of running text.
    pub is_tabular: bool,
    /// The file's own number for it, if its tags state it.
    pub tag: Option<u32>,
    /// Whether the table's heading was printed again over it, and was left out.
    pub follows_heading: bool,
    /// Where the upright rules of its grid stand, from left to right.
    pub borders: Vec<f32>,
}

#[derive(Debug)]
pub(in crate::layout) struct Cell {
    /// From the text of the cell on its left to that of the cell on its right.
    pub room: Range<f32>,
    pub left: f32,
    pub items: Vec<Item>,
}

impl Item {
    pub fn line(&self) -> Option<&Line> {
        if let Item::Line(line) = self { Some(line) } else { None }
    }

    pub fn table_row(&self) -> Option<&Row> {
        if let Item::Row(row) = self { row.is_tabular.then_some(row) } else { None }
    }

    /// Its text without white space, with page numbers left out and pictures by their digests.
    pub fn letters(&self) -> String {
        match self {
            Item::Line(line) => {
                let kept = line.glyphs.iter().filter(|glyph| {
                    !glyph.character.is_whitespace() && !glyph.has(Glyph::PAGE_NUMBER)
                });
                kept.map(|glyph| glyph.character).collect()
            }
            Item::Picture(_, picture) => picture.object.digest.to_string(),
            Item::Row(row) => {
                row.cells.iter().flat_map(|cell| &cell.items).map(Item::letters).collect()
            }
        }
    }
}
