//! Finds the cells that stand under other headings because they, or the headings, span other
//! columns, as when a `colspan` passes from one cell to the next.

use std::ops::Range;

use onediff_model::{NodeId, Pair, SHEET, Side, Structure};

use super::columns::{holder, row_places};
use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::Corpus;
use crate::tree::tables;
use crate::wording;

/// A table's headings take at most so many rows, as with "Fees" over "Net" and "Gross".
const HEADING_ROWS: usize = 2;

/// A cell that both versions have.
#[derive(Clone)]
struct Cell {
    nodes: Pair<NodeId>,
    new_table: NodeId,
    columns: Pair<Range<usize>>,
    /// How many cells its row has.
    in_row: Pair<usize>,
}

/// One row of them, in the order of each version.
type Headings = Pair<Vec<Cell>>;

impl Cell {
    fn is_wide(&self) -> bool {
        Side::any(|side| self.columns[side].len() > 1)
    }
}

/// Two workbooks tell such a change by the attributes of their cells, and a reader of pages only
/// guesses how far a cell reaches.
pub(super) fn under_other_headings(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let documents = corpus.documents();
    let mut found = Vec::new();
    if Side::any(|side| documents[side].structure() != Structure::Stated)
        || Side::all(|side| documents[side].defined_names().is_some())
        || Side::all(|side| documents[side].nodes().iter().all(|node| node.columns == 1))
    {
        return found;
    }
    for table in tables(documents.old) {
        // A sheet may hold several tables, so its first rows need not head the others.
        if documents.old.attribute(table, SHEET).is_some() {
            continue;
        }
        let mut headings: Vec<Headings> = Vec::new();
        for row in documents.old.children(table) {
            let cells = shared_cells(corpus, partners, table, row);
            if cells.len() < 2 {
                continue;
            }
            for cell in &cells {
                found.extend(headings.iter().find_map(|above| displacement(corpus, cell, above)));
            }
            let divides = |above: &Headings| {
                Side::any(|side| cells[0].in_row[side] > above.old[0].in_row[side])
            };
            if headings.len() < HEADING_ROWS && headings.last().is_none_or(divides) {
                let mut new = cells.clone();
                new.sort_by_key(|cell| cell.columns.new.start);
                headings.push(Pair::new(cells, new));
            }
        }
    }
    found
}

fn shared_cells(corpus: &Corpus, partners: &Partners, table: NodeId, row: NodeId) -> Vec<Cell> {
    let documents = corpus.documents();
    let mut new_row = Vec::new();
    let mut cells = Vec::new();
    let old_row = row_places(documents.old, table, row);
    for &old in &old_row {
        let Some(new) = holder(corpus, partners, old.cell, &mut new_row) else { continue };
        let places = Pair::new(old, new);
        let columns = Pair::from_fn(|side| {
            let width = usize::from(documents[side].node(places[side].cell).columns);
            places[side].column..places[side].column + width
        });
        let in_row = Pair::new(old_row.len(), new_row.len());
        let nodes = places.map(|place| place.cell);
        cells.push(Cell { nodes, new_table: new.table, columns, in_row });
    }
    cells
}

/// The first and the last of the headings over a cell.
fn over<'h>(cell: &Cell, headings: &'h Headings, side: Side) -> Option<[&'h Cell; 2]> {
    let own = &cell.columns[side];
    let start = headings[side].partition_point(|heading| heading.columns[side].end <= own.start);
    let end = headings[side].partition_point(|heading| heading.columns[side].start < own.end);
    let over = headings[side].get(start..end)?;
    Some([over.first()?, over.last()?]).filter(|_| over[0].new_table == cell.new_table)
}

fn displacement(corpus: &Corpus, cell: &Cell, headings: &Headings) -> Option<Displacement> {
    // The first cell names its row, as "Total" does, however far it reaches.
    let is_caption = Side::all(|side| cell.columns[side].start == 0);
    // With a cell for each heading, spans only make up for borders that are a little out of line.
    if is_caption || cell.in_row == headings.old[0].in_row {
        return None;
    }
    let above = Pair::from_fn(|side| over(cell, headings, side));
    let nodes = above.map(|ends| ends.map(|ends| ends.map(|heading| heading.nodes.old)));
    let mut involved = [above.old, above.new].into_iter().flatten().flatten().chain([cell]);
    // A row that is no heading may have lost or changed the cell above this one.
    let is_told = Side::all(|side| above[side].is_some())
        || cell.columns.old != cell.columns.new && above.old.is_some();
    if nodes.old == nodes.new || !is_told || !involved.any(Cell::is_wide) {
        return None;
    }
    let words = |side: Side, cell: &Cell| {
        let version = &corpus.versions[side];
        version.span(&version.tokens_of(cell.nodes[side]))
    };
    let names = Pair::from_fn(|side| {
        let ends = above[side].into_iter().flatten();
        let mut names: Vec<String> =
            ends.map(|heading| corpus.document(side).quote(words(side, heading))).collect();
        names.dedup();
        let joined = names.join(" – ");
        wording::column(
            cell.columns[side].start,
            Some(joined.as_str()).filter(|own| !own.is_empty()),
        )
    });
    (names.old != names.new).then(|| Displacement {
        spans: Pair::from_fn(|side| words(side, cell)),
        story: corpus.document(Side::New).story_kind(cell.nodes.new),
        detail: wording::other_column(&names),
    })
}
