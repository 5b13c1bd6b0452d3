//! What a table's style gives each cell, by where the cell stands (ECMA-376 Part 1, 17.7.6).

use xxhash_rust::xxh3::xxh3_64;

use super::properties::properties;
use super::property_map::Properties;
use crate::xml::{Element, Tag};

/// The parts of a table that a style can format. A later one overrules an earlier one.
const PARTS: [&str; 13] = [
    "wholeTable",
    "band1Vert",
    "band2Vert",
    "band1Horz",
    "band2Horz",
    "firstCol",
    "lastCol",
    "firstRow",
    "lastRow",
    "nwCell",
    "neCell",
    "swCell",
    "seCell",
];

/// The switches of `w:tblLook`. As the bits of its `w:val`, they count up from 0x20.
const SWITCHES: [&str; 6] =
    ["w:firstRow", "w:lastRow", "w:firstColumn", "w:lastColumn", "w:noHBand", "w:noVBand"];
const FIRST_SWITCH: u32 = 0x20;
/// What Word takes for a table that states none: a first row and column, and bands of rows.
const USUAL_LOOK: u32 = 0x04A0;

/// For each of [`PARTS`], whether a cell is in it.
pub(crate) type TableParts = [bool; PARTS.len()];

/// A row's or column's position from 0, and how many there are.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub index: usize,
    pub count: usize,
}

/// How a table treats its rows, or its columns.
#[derive(Clone, Copy)]
struct Axis {
    has_first: bool,
    has_last: bool,
    /// How many make a band; 0 without bands.
    band: usize,
}

impl Axis {
    /// Whether it is the first, the last, in an odd band and in an even one.
    fn parts(self, position: Position) -> [bool; 4] {
        let is_first = self.has_first && position.index == 0;
        let is_last = self.has_last && position.index + 1 == position.count;
        let band = position.index.saturating_sub(self.has_first.into()).checked_div(self.band);
        let parity = band.filter(|_| !is_first && !is_last).map(|band| band % 2);
        [is_first, is_last, parity == Some(0), parity == Some(1)]
    }
}

/// Which parts of its style a table uses.
#[derive(Clone, Copy)]
pub(crate) struct TableLook {
    rows: Axis,
    columns: Axis,
}

impl TableLook {
    /// `lineage` is the table's style and its ancestors.
    pub fn new(table: Option<Element<'_>>, lineage: &[Element<'_>]) -> TableLook {
        let look = table.and_then(|table| table.named("w:tblLook"));
        let bits = look.map_or(USUAL_LOOK, |look| {
            look.attribute("w:val").and_then(|hex| u32::from_str_radix(&hex, 16).ok()).unwrap_or(0)
        });
        let [first_row, last_row, first_column, last_column, no_row_bands, no_column_bands] =
            std::array::from_fn(|at| {
                match look.filter(|look| look.attribute(SWITCHES[at]).is_some()) {
                    Some(look) => look.has_flag(SWITCHES[at]),
                    None => bits & (FIRST_SWITCH << at) != 0,
                }
            });
        let band = |name: &str, is_off: bool| {
            let styles = lineage.iter().filter_map(|style| style.child(Tag::TableProperties));
            let size = table.into_iter().chain(styles).find_map(|layer| layer.value_of(name));
            if is_off { 0 } else { size.and_then(|size| size.parse().ok()).unwrap_or(1) }
        };
        TableLook {
            rows: Axis {
                has_first: first_row,
                has_last: last_row,
                band: band("w:tblStyleRowBandSize", no_row_bands),
            },
            columns: Axis {
                has_first: first_column,
                has_last: last_column,
                band: band("w:tblStyleColBandSize", no_column_bands),
            },
        }
    }

    pub fn parts(self, row: Position, column: Position) -> TableParts {
        let [top, bottom, odd_row, even_row] = self.rows.parts(row);
        let [left, right, odd_column, even_column] = self.columns.parts(column);
        [
            true,
            odd_column,
            even_column,
            odd_row,
            even_row,
            left,
            right,
            top,
            bottom,
            top && left,
            top && right,
            bottom && left,
            bottom && right,
        ]
    }
}

/// What a table's style gives one cell.
#[derive(Debug, Default)]
pub(crate) struct CellStyle {
    pub run: Properties,
    /// Only those that can show or hide words: the shading, and an exact height of the lines.
    pub paragraph: Properties,
    /// Of `run` and `paragraph`; 0 if they are empty.
    pub key: u64,
    pub shading: Properties,
}

impl CellStyle {
    pub fn new(lineage: &[Element<'_>], parts: TableParts) -> CellStyle {
        let mut layers: Vec<Element<'_>> = lineage.iter().rev().copied().collect();
        for (part, _) in PARTS.into_iter().zip(parts).filter(|(_, is_in)| *is_in) {
            let children = lineage.iter().rev().flat_map(|style| style.children());
            layers.extend(children.filter(|child| {
                child.name() == "w:tblStylePr" && child.attribute("w:type").as_deref() == Some(part)
            }));
        }
        let mut style = CellStyle::default();
        for layer in layers {
            style.run.extend(properties(layer.child(Tag::RunProperties)).iter());
            let paragraph = properties(layer.child(Tag::ParagraphProperties));
            style.paragraph.extend(paragraph.iter());
            let groups = [Tag::TableProperties, Tag::CellProperties].map(|tag| layer.child(tag));
            for group in groups.into_iter().flatten().filter(|group| group.named("w:shd").is_some())
            {
                style.shading = properties(Some(group));
            }
        }
        let is_exact = style.paragraph.get("spacing.lineRule") == Some("exact");
        style.paragraph.retain(|name, _| {
            name.starts_with("shd.") || is_exact && name.starts_with("spacing.line")
        });
        if !style.run.is_empty() || !style.paragraph.is_empty() {
            style.key = xxh3_64(format!("{:?}{:?}", style.run, style.paragraph).as_bytes());
        }
        style
    }
}
