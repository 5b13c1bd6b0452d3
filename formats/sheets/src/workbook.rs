//! A workbook, as all three readers deliver it.

use onediff_model::{Colour, Limit, Limits, Monitor, NodeKind, Object, ObjectKind, UnseenCell};
use rustc_hash::FxHashMap;

use crate::cell::{Cell, Value};
use crate::charts::Chart;
use crate::error::Result;
use crate::place::{Area, Place};
use crate::rules::{Rule, RuleList};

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
    pub hides_zeros: bool,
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
    /// Each with its cell.
    pub comments: Vec<(Place, String)>,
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
    /// The cells that those words are in.
    pub hidden_cells: Vec<UnseenCell>,
    /// If it is hidden, the number and the digest of each of its rows.
    pub row_digests: Vec<(u32, u64)>,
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

/// The positions of the cells in an area. `cells` are in reading order.
pub(crate) fn positions(
    cells: &[Cell],
    area: &Area,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<usize>> {
    let start = cells.partition_point(|cell| cell.place.row < *area.rows.start());
    let end = cells.partition_point(|cell| cell.place.row <= *area.rows.end());
    allowance.visit(end.saturating_sub(start))?;
    Ok((start..end).filter(|&at| area.contains(cells[at].place)).collect())
}
