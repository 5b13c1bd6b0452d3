//! Reads a page's numbered lines as the rows that the other version shows them to be.
//!
//! Without rules, a table with a column of numbers is printed just as a list is.

use std::sync::Arc;

use onediff_model::{Document, Formatting, NodeId, Pair, RowNumbers, Side, Structure, label_shape};
use rustc_hash::FxHashMap;

use crate::row_counts::is_next;
use crate::tree::{body_blocks, row_number, tables};

/// So many letters and digits tell a paragraph from the others, and few edits fall among them.
const OPENING_LETTERS: usize = 32;

/// Where the version that states its structure has a paragraph.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// It opens the cell after a row's number.
    AfterNumber {
        is_last_cell: bool,
    },
    /// It stands later in that cell.
    InRow,
    Elsewhere,
    /// It has none that opens like this, or several in different places.
    Unknown,
}

/// The documents, of which one that was read from pages has the other's numbered rows as rows.
/// The offsets in its text stay the same.
#[doc(hidden)]
pub fn with_printed_rows(mut documents: Pair<Arc<Document>>) -> Pair<Arc<Document>> {
    for side in Side::BOTH {
        let (printed, stated) = (&documents[side], &documents[side.other()]);
        // A scan's cells are not compared.
        let is_typed_page =
            printed.structure() == Structure::Inferred && printed.formatting() != Formatting::None;
        if !is_typed_page || stated.structure() != Structure::Stated {
            continue;
        }
        let Some(places) = places(stated) else { continue };
        let page = Page { document: printed, places };
        let numbers = RowNumbers { cells: page.numbered_cells(), tables: page.listed_tables() };
        if !numbers.cells.is_empty() || !numbers.tables.is_empty() {
            documents[side] = Arc::new(printed.with_number_cells(&numbers));
        }
    }
    documents
}

/// The first letters and digits of a block, up to any tab, which a page shows as a cell's end.
fn opening(document: &Document, block: NodeId) -> String {
    let text = &document.text()[document.node(block).text.clone()];
    let letters = text.chars().take_while(|&c| c != '\t').filter(|c| c.is_alphanumeric());
    letters.take(OPENING_LETTERS).flat_map(char::to_lowercase).collect()
}

/// The place of each block of the body, by its opening. None if no row has a number.
fn places(document: &Document) -> Option<FxHashMap<String, Place>> {
    let mut numbered = FxHashMap::default();
    for row in tables(document).flat_map(|table| document.children(table)) {
        let Some(cell) = row_number(document, row).and(document.children(row).nth(1)) else {
            continue;
        };
        let is_last_cell = document.children(row).nth(2).is_none();
        for (index, block) in document.children(cell).enumerate() {
            let is_first = index == 0;
            let place = if is_first { Place::AfterNumber { is_last_cell } } else { Place::InRow };
            numbered.insert(block, place);
        }
    }
    if numbered.is_empty() {
        return None;
    }
    let mut places = FxHashMap::default();
    for &block in body_blocks(document) {
        let place = numbered.get(&block).copied().unwrap_or(Place::Elsewhere);
        let known = places.entry(opening(document, block)).or_insert(place);
        if *known != place {
            *known = Place::Unknown;
        }
    }
    places.remove("");
    Some(places)
}

struct Page<'a> {
    document: &'a Document,
    places: FxHashMap<String, Place>,
}

impl Page<'_> {
    fn place(&self, node: NodeId) -> Place {
        if !self.document.node(node).kind.is_block() {
            return Place::Elsewhere;
        }
        self.places.get(&opening(self.document, node)).copied().unwrap_or(Place::Unknown)
    }

    fn label(&self, block: NodeId) -> &str {
        &self.document.text()[self.document.node(block).label.clone()]
    }

    fn shape(&self, block: NodeId) -> Vec<char> {
        label_shape(self.label(block))
    }

    /// Those of the `nodes` that open a row: the ones that `is_row` takes for one by their place,
    /// and new or reworded ones with a like label.
    fn row_starts(&self, nodes: &[NodeId], is_row: impl Fn(Place) -> bool) -> Vec<NodeId> {
        let labelled = nodes.iter().copied().filter(|&node| self.document.can_part_label(node));
        let placed: Vec<(NodeId, Place)> = labelled.map(|node| (node, self.place(node))).collect();
        let known = placed.iter().filter(|&&(_, place)| is_row(place));
        let mut shapes: Vec<Vec<char>> = known.map(|&(node, _)| self.shape(node)).collect();
        shapes.sort();
        shapes.dedup();
        let is_start = |&(node, place): &(NodeId, Place)| {
            is_row(place)
                || place == Place::Unknown && shapes.binary_search(&self.shape(node)).is_ok()
        };
        placed.into_iter().filter(is_start).map(|(node, _)| node).collect()
    }

    /// The first cells of rows that hold two: a number, and the words beside it.
    fn numbered_cells(&self) -> Vec<NodeId> {
        let document = self.document;
        let first_child = |node: NodeId| document.children(node).next();
        let mut cells = Vec::new();
        for table in tables(document) {
            let first_cells = document.children(table).filter_map(first_child);
            let blocks: Vec<NodeId> = first_cells.filter_map(first_child).collect();
            let starts = self.row_starts(&blocks, |own| matches!(own, Place::AfterNumber { .. }));
            cells.extend(starts.into_iter().filter_map(|block| document.node(block).parent));
        }
        cells.sort();
        cells
    }

    /// The tables of two columns that were read as lists, each row as its blocks.
    fn listed_tables(&self) -> Vec<Vec<Vec<NodeId>>> {
        let nodes: Vec<NodeId> = self.document.children(NodeId::BODY).collect();
        let mut tables = Vec::new();
        let mut start = 0;
        for run in nodes.split(|&node| self.place(node) == Place::Elsewhere) {
            let end = start + run.len();
            let around = [start.wrapping_sub(1), end].map(|at| nodes.get(at).copied());
            tables.extend(self.listed_table(run, around));
            start = end + 1;
        }
        tables
    }

    /// `around` has the nodes before and after the `run`.
    fn listed_table(
        &self,
        run: &[NodeId],
        around: [Option<NodeId>; 2],
    ) -> Option<Vec<Vec<NodeId>>> {
        let is_row = |place: Place| place == Place::AfterNumber { is_last_cell: true };
        let is_known = |node: &NodeId| is_row(self.place(*node));
        // A number that is centred beside its words was read amid them.
        if run.iter().any(|node| is_known(node) && !self.document.can_part_label(*node)) {
            return None;
        }
        let starts = self.row_starts(run, is_row);
        let is_start = |node: &NodeId| starts.binary_search(node).is_ok();
        let mut first = run.iter().position(is_known)?;
        let mut last_start = run.iter().rposition(is_known)?;
        let mut last = run.iter().rposition(|&own| self.place(own) != Place::Unknown)?;

        // A new paragraph at either end is a row if it goes on with the count, unless the
        // paragraphs beside the table do so too.
        let is_alike = |other: Option<NodeId>, row: NodeId| {
            other.is_some_and(|other| self.shape(other) == self.shape(row))
        };
        let counts_on = |before: NodeId, after: NodeId| {
            [before, after].iter().all(is_start) && is_next(self.label(before), self.label(after))
        };
        while first > 0 && counts_on(run[first - 1], run[first]) && !is_alike(around[0], run[first])
        {
            first -= 1;
        }
        while let Some(&next) = run.get(last + 1)
            && counts_on(run[last_start], next)
            && !is_alike(around[1], next)
        {
            last += 1;
            last_start = last;
        }
        let rows = run[first..=last].chunk_by(|_, next| !is_start(next));
        Some(rows.map(<[NodeId]>::to_vec).collect())
    }
}
