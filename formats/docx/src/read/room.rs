//! Whether a table is on the page, and how much of its text a cell has room for. Lengths are in
//! points.

use xxhash_rust::xxh3::xxh3_64;

use super::overflow::lines_before_cut;
use super::page::{ACROSS, Page};
use crate::formatting::{Properties, length, properties};
use crate::xml::dialect::TWIPS_PER_POINT;
use crate::xml::{Element, Tag};

/// In points. A row or frame no higher than this shows nothing of a letter.
pub(super) const HAIRLINE: f64 = 2.0;
/// For a cell that states no width.
const USUAL_CELL_WIDTH: f64 = 220.0;
/// Ordinary margins take less than this from a cell, and Word widens a narrower one.
const ORDINARY_MARGINS: f64 = 36.0;

const FLOATING_PLACE: [[&str; 3]; 2] = [
    ["tblpPr.horzAnchor", "tblpPr.tblpX", "tblpPr.tblpXSpec"],
    ["tblpPr.vertAnchor", "tblpPr.tblpY", "tblpPr.tblpYSpec"],
];
const SIDES: [&[&str]; 3] = [&["left", "start"], &["right", "end"], &["top"]];

pub(super) const PAGE_EDGE: &str = "by the edge of the page";

/// What a table leaves to its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub is_off_page: bool,
    indent: f64,
    /// Those of its cells at the left, right and top.
    margins: [f64; 3],
    /// A digest of the last margins that a cell stated, and what they came to. Most cells repeat
    /// them.
    last_cell: (u64, [f64; 3]),
    /// How wide the cells so far of the present row are.
    pub filled: f64,
}

impl Room {
    pub fn of(table: Element<'_>, page: Page) -> Room {
        let settings = properties(table.child(Tag::TableProperties));
        let grid = properties(table.child(Tag::TableGrid));
        let width: f64 = grid.keys().filter_map(|column| length(&grid, column)).sum();
        let width = if width > 0.0 { width } else { page.size[ACROSS] };
        // Word ignores the indent of a table that floats or is not set to the left.
        let is_indented = settings.get("jc.val").is_none_or(|side| side == "left")
            && !settings.keys().any(|name| name.starts_with("tblpPr."));
        let indent = width_of(&settings, "tblInd").filter(|_| is_indented).unwrap_or(0.0);
        Room {
            is_off_page: page.excludes(ACROSS, "text", indent, width)
                || page.excludes_float(&settings, FLOATING_PLACE, width),
            indent,
            margins: margins(&settings, "tblCellMar", [0.0; 3]),
            ..Room::default()
        }
    }

    /// What cuts off the text of the row's next cell, if anything does. `height` is that of a row
    /// that does not grow.
    pub fn cut(&mut self, cell: Element<'_>, height: Option<f64>, page: Page) -> Option<String> {
        let settings = cell.child(Tag::CellProperties);
        let width = settings.and_then(|settings| settings.named("w:tcW"));
        let width = width.filter(|width| width.attribute("w:type").as_deref() == Some("dxa"));
        let width = width.and_then(|width| width.number("w:w")).filter(|&twips| twips > 0);
        let width = width.map(|twips| twips as f64 / TWIPS_PER_POINT);
        let start = self.indent + self.filled;
        self.filled += width.unwrap_or(0.0);
        let [left, right, top] = settings.map_or(self.margins, |own| self.margins_of_cell(own));
        let width = width.unwrap_or(USUAL_CELL_WIDTH);
        if left + right >= width.max(ORDINARY_MARGINS) && cell.contains(Tag::Text) {
            return Some("by its margins".to_owned());
        }
        // Word shrinks a table that is merely too wide.
        let is_pushed = self.indent.abs() > ORDINARY_MARGINS;
        if is_pushed && page.excludes(ACROSS, "text", start, width) && cell.contains(Tag::Text) {
            return Some(PAGE_EDGE.to_owned());
        }
        lines_before_cut(cell, width, height? - top).map(|lines| format!("after line {lines}"))
    }

    fn margins_of_cell(&mut self, settings: Element<'_>) -> [f64; 3] {
        let Some(stated) = settings.named("w:tcMar") else { return self.margins };
        let digest = xxh3_64(stated.markup().as_bytes());
        if self.last_cell.0 != digest {
            self.last_cell = (digest, margins(&properties(Some(settings)), "tcMar", self.margins));
        }
        self.last_cell.1
    }
}

/// None for a share of the table or page.
fn width_of(settings: &Properties, name: &str) -> Option<f64> {
    let is_length = settings.get(&format!("{name}.type")).is_none_or(|kind| kind == "dxa");
    length(settings, &format!("{name}.w")).filter(|_| is_length)
}

fn margins(settings: &Properties, group: &str, inherited: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|side| {
        let mut names = SIDES[side].iter();
        names
            .find_map(|name| width_of(settings, &format!("{group}.{name}")))
            .unwrap_or(inherited[side])
    })
}
