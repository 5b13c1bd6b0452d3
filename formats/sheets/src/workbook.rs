//! A workbook, as all three readers deliver it.

use std::ops::RangeInclusive;

use onediff_model::{Colour, Limit, Limits, Monitor, NodeKind, Object, ObjectKind, column_number};
use rustc_hash::FxHashMap;

use crate::charts::Chart;
use crate::error::Result;
use crate::look::{Font, Look};
use crate::rules::{Rule, RuleList};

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
    pub(crate) names: Vec<Name>,
    pub(crate) counts_from_1904: bool,
    /// Whether a rule that stops later ones stops those of other ranges too.
    pub(crate) has_one_list_of_rules: bool,
}

/// A defined name, such as `Rate`.
#[derive(Default)]
pub(crate) struct Name {
    pub name: String,
    /// The position of its sheet, unless it holds for all.
    pub sheet: Option<usize>,
    pub is_hidden: bool,
    /// With its `=`.
    pub formula: String,
    /// What outputs quote of it, if they may not quote it all.
    pub masked_formula: Option<String>,
}

#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub is_protected: bool,
    /// Those that hold something.
    pub cells: Vec<Cell>,
    /// Those that show nothing, and have a value that a rule may test: a space, or an unshown zero.
    pub unprinted: Vec<Cell>,
    /// Empty cells that have a colour.
    pub shading: Vec<(Area, Colour)>,
    /// Hidden rows and columns.
    pub hidden: Vec<Area>,
    pub merges: Vec<Area>,
    pub links: Vec<(Area, String)>,
    /// Where a table's style or a picture may colour the ground, so that white words may show.
    pub backdrops: Vec<Area>,
    pub rules: Vec<RuleList>,
    /// The ranges that formulas know by a name and by their headings, as in `Fees[Rate]`.
    pub tables: Vec<(String, Area)>,
    pub comments: Vec<String>,
    /// Headers and footers, with the signs of `running`.
    pub running: Vec<(NodeKind, String)>,
    /// The paragraphs of shapes and text boxes.
    pub captions: Vec<String>,
    /// Pictures, charts, and what is not understood.
    pub objects: Vec<Object>,
    /// By the position of an object, and of a caption, the cell under its top left corner.
    pub object_places: FxHashMap<usize, Place>,
    pub caption_places: FxHashMap<usize, Place>,
    /// What those objects that are charts draw.
    pub charts: Vec<Chart>,
    /// What no reader sees, a row to a line.
    pub unseen: Vec<String>,
    /// If it is hidden, the number and the digest of each of its rows.
    pub row_digests: Vec<(u32, u64)>,
}

pub(crate) type Run = (String, Font);

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub place: Place,
    /// What it shows.
    pub runs: Vec<Run>,
    pub stored: Stored,
    pub value: Value,
    /// With its `=`.
    pub formula: Option<String>,
    /// What outputs quote of it, if they may not quote it all.
    pub masked_formula: Option<String>,
    pub look: Look,
    pub link: Option<String>,
    pub merged: Option<Area>,
    /// Whether a rule may strike, hide or reformat what it says.
    pub is_ruled: bool,
}

/// What a formula finds in a cell.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Blank,
    Number(f64),
    Text(String),
    Truth(bool),
    /// Such as `#N/A`.
    Error,
    /// The file does not say.
    Unknown,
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
    /// Text in whose place its format shows other words, as `;;;"on request"` does.
    Replaced(String),
    /// The result of a formula that was never worked out.
    Missing,
    /// The digest of words that a rule may hide, where that rule cannot be worked out.
    Doubtful(u128),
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

impl Workbook {
    /// Whether a name is hidden, or belongs to a hidden sheet.
    pub(crate) fn is_private(&self, name: &Name) -> bool {
        name.is_hidden || self.sheet_of(name).is_some_and(|sheet| sheet.is_hidden)
    }

    pub(crate) fn sheet_of(&self, name: &Name) -> Option<&Sheet> {
        self.sheets.get(name.sheet?)
    }
}

impl Sheet {
    /// How many objects and captions it has.
    pub fn floats(&self) -> [usize; 2] {
        [self.objects.len(), self.captions.len()]
    }

    /// Says where the pictures and shapes stand that were added since it had so many `floats`.
    pub fn place_floats(&mut self, [objects, captions]: [usize; 2], place: Place) {
        let added = objects..self.objects.len();
        let added = added.filter(|&at| self.objects[at].kind != ObjectKind::Chart);
        self.object_places.extend(added.map(|at| (at, place)));
        self.caption_places.extend((captions..self.captions.len()).map(|at| (at, place)));
    }

    /// `digest` is of what the chart stores itself.
    pub fn add_chart(&mut self, chart: Chart, digest: u128) {
        self.charts.push(Chart { position: self.objects.len(), ..chart });
        self.objects.push(Object::new(ObjectKind::Chart, digest));
    }
}

impl Name {
    /// Programs keep print areas, filters and newer functions as names too.
    pub fn is_defined_by_user(&self) -> bool {
        const PREFIXES: [&str; 4] =
            ["_xl", "Excel_BuiltIn_", "__Anonymous_Sheet_DB__", "_FilterDatabase"];
        !PREFIXES.iter().any(|prefix| self.name.starts_with(prefix))
    }
}

impl Cell {
    pub fn text(&self) -> String {
        self.runs.iter().map(|(text, _)| text.as_str()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.formula.is_none()
            && !matches!(self.stored, Stored::Unshown(_) | Stored::Doubtful(_))
            && self.runs.iter().all(|(text, _)| text.trim().is_empty())
    }
}

impl Value {
    /// In bytes, if it is text.
    fn length(&self) -> usize {
        if let Value::Text(text) = self { text.len() } else { 0 }
    }
}

impl Place {
    /// From `B7`.
    pub fn parse(address: &str) -> Option<Place> {
        let (letters, digits) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
        let column = column_number(letters.trim_matches('$'))?;
        Some(Place { row: digits.parse().ok()?, column })
    }

    pub fn address(self) -> String {
        format!("{}{}", letters(self.column), self.row)
    }
}

/// The name of a column. After `Z` comes `AA`.
pub(crate) fn letters(column: u32) -> String {
    let Some(before) = column.checked_sub(1) else { return String::new() };
    format!("{}{}", letters(before / 26), char::from(b'A' + (before % 26) as u8))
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

    /// The top left corner of the rectangle around `areas`.
    pub fn corner_of(areas: &[Area]) -> Place {
        Place {
            row: areas.iter().map(|area| *area.rows.start()).min().unwrap_or(1),
            column: areas.iter().map(|area| *area.columns.start()).min().unwrap_or(1),
        }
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

/// Counts what a file makes of few bytes: one shared string, or one repeated cell, may fill a
/// sheet.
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
            return self.add_unprinted(cell, sheet);
        }
        self.cells += 1;
        self.limits.check_nodes(self.cells)?;
        let shown: usize = cell.runs.iter().map(|(text, _)| text.len()).sum();
        let behind = [&cell.formula, &cell.link].into_iter().flatten().map(String::len);
        self.write(shown.max(cell.value.length()) + behind.sum::<usize>())?;
        sheet.cells.push(cell);
        Ok(self.monitor.check()?)
    }

    /// Keeps the value of a cell that shows nothing, if it has one.
    fn add_unprinted(&mut self, cell: Cell, sheet: &mut Sheet) -> Result<()> {
        if cell.value != Value::Blank {
            self.cells += 1;
            self.limits.check_nodes(self.cells)?;
            self.write(cell.value.length())?;
            sheet.unprinted.push(Cell { place: cell.place, value: cell.value, ..Cell::default() });
        }
        Ok(())
    }

    pub fn add_rules(&mut self, list: RuleList, sheet: &mut Sheet) -> Result<()> {
        self.write(list.rules.iter().map(Rule::length).sum())?;
        sheet.rules.push(list);
        Ok(self.monitor.check()?)
    }

    pub fn write(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        Ok(self.limits.check_text_bytes(self.bytes)?)
    }

    pub fn visit(&mut self, cells: usize) -> Result<()> {
        self.visits = self.visits.saturating_add(cells);
        let most = self.limits.nodes.saturating_mul(VISITS_TO_A_NODE);
        Ok(Limit::Nodes.check(self.visits, most, "cells in merged, hidden and linked ranges")?)
    }
}
