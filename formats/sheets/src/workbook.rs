//! A workbook, as all three readers deliver it.

use std::ops::RangeInclusive;

use onediff_model::{Colour, Limit, Limits, Monitor, NodeKind, Object, ObjectKind, column_number};

use crate::error::Result;
use crate::look::{Font, Look};

/// The size of a sheet in Excel 2007 and later.
pub(crate) const LAST_ROW: u32 = 1 << 20;
pub(crate) const LAST_COLUMN: u32 = 1 << 14;
/// How many times ranges may cover each cell that is allowed.
const VISITS_TO_A_NODE: usize = 50;

/// The sheets of one file.
#[derive(Default)]
pub struct Workbook {
    pub(crate) sheets: Vec<Sheet>,
    /// What belongs to no sheet, and is not understood.
    pub(crate) residue: Vec<Object>,
    pub(crate) properties: Vec<(&'static str, String)>,
    /// The position of the sheet that it opens on.
    pub(crate) active_sheet: usize,
    /// What a page shows of that sheet, if the workbook is embedded there.
    pub(crate) window: Option<Area>,
}

#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub is_protected: bool,
    /// Those that hold something.
    pub cells: Vec<Cell>,
    /// Empty cells that have a colour.
    pub shading: Vec<(Area, Colour)>,
    /// Hidden rows and columns.
    pub hidden: Vec<Area>,
    pub merges: Vec<Area>,
    pub links: Vec<(Area, String)>,
    /// Where a table's style or a rule may colour the ground, so that white words may show.
    pub backdrops: Vec<Area>,
    /// Where a rule may strike, hide or reformat what a cell says.
    pub ruled: Vec<Area>,
    pub comments: Vec<String>,
    /// Headers and footers.
    pub running: Vec<(NodeKind, String)>,
    /// The paragraphs of shapes and text boxes.
    pub captions: Vec<String>,
    /// Pictures, charts, and what is not understood.
    pub objects: Vec<Object>,
    /// What no reader sees, a row to a line.
    pub unseen: Vec<String>,
}

pub(crate) type Run = (String, Font);

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub place: Place,
    /// What it shows.
    pub runs: Vec<Run>,
    pub stored: Stored,
    /// With its `=`.
    pub formula: Option<String>,
    pub look: Look,
    pub link: Option<String>,
    pub merged: Option<Area>,
    pub is_ruled: bool,
}

/// What a cell holds behind what it shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Stored {
    #[default]
    Text,
    /// A number that is shown in full.
    Number,
    /// A number that is shown rounded.
    Rounded(String),
    /// As `2027-03-01`, with its time if it has one.
    Date(String),
    /// A value that its format does not show at all.
    Unshown(String),
    /// The result of a formula that was never worked out.
    Missing,
}

/// Both count from 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone)]
pub(crate) struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

impl Cell {
    pub fn text(&self) -> String {
        self.runs.iter().map(|(text, _)| text.as_str()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.formula.is_none()
            && !matches!(self.stored, Stored::Unshown(_))
            && self.runs.iter().all(|(text, _)| text.trim().is_empty())
    }
}

impl Place {
    /// From `B7`.
    pub fn parse(address: &str) -> Option<Place> {
        let (letters, digits) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
        let column = column_number(letters.trim_matches('$'))?;
        Some(Place { row: digits.parse().ok()?, column })
    }
}

impl Area {
    pub fn new(first: Place, last: Place) -> Area {
        Area { rows: first.row..=last.row, columns: first.column..=last.column }
    }

    pub fn of_rows(rows: RangeInclusive<u32>) -> Area {
        Area { rows, columns: 1..=LAST_COLUMN }
    }

    pub fn of_columns(columns: RangeInclusive<u32>) -> Area {
        Area { rows: 1..=LAST_ROW, columns }
    }

    /// From `B7` or `B7:D9`.
    pub fn parse(address: &str) -> Option<Area> {
        let (first, last) = address.split_once(':').unwrap_or((address, address));
        Some(Area::new(Place::parse(first)?, Place::parse(last)?))
    }

    pub fn first(&self) -> Place {
        Place { row: *self.rows.start(), column: *self.columns.start() }
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows.contains(&place.row) && self.columns.contains(&place.column)
    }
}

/// The description must hold none of the file's words.
pub(crate) fn residue(description: &str, digest: u128) -> Object {
    let mut object = Object::new(ObjectKind::Residue, digest);
    description.clone_into(&mut object.description);
    object
}

/// Stands for a conditional format that strikes words or makes them white.
pub(crate) fn hiding_rule(digest: u128) -> Object {
    residue("rule that strikes, hides or reformats cells", digest)
}

/// Counts what a file makes of few bytes: one shared string, or one repeated cell, may fill a sheet.
pub(crate) struct Allowance<'a> {
    pub limits: &'a Limits,
    monitor: &'a Monitor,
    cells: usize,
    bytes: usize,
    visits: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(limits: &'a Limits, monitor: &'a Monitor) -> Self {
        Allowance { limits, monitor, cells: 0, bytes: 0, visits: 0 }
    }

    pub fn add(&mut self, cell: Cell, sheet: &mut Sheet) -> Result<()> {
        if cell.is_empty() {
            sheet
                .shading
                .extend(cell.look.fill.map(|fill| (Area::new(cell.place, cell.place), fill)));
            return Ok(());
        }
        self.cells += 1;
        self.limits.check_nodes(self.cells)?;
        let shown: usize = cell.runs.iter().map(|(text, _)| text.len()).sum();
        let behind = [&cell.formula, &cell.link].into_iter().flatten().map(String::len);
        self.write(shown + behind.sum::<usize>())?;
        sheet.cells.push(cell);
        Ok(self.monitor.check()?)
    }

    pub fn write(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        Ok(self.limits.check_text_bytes(self.bytes)?)
    }

    pub fn visit(&mut self, cells: usize) -> Result<()> {
        self.visits += cells;
        let most = self.limits.nodes.saturating_mul(VISITS_TO_A_NODE);
        Ok(Limit::Nodes.check(self.visits, most, "cells in merged, hidden and linked ranges")?)
    }
}
