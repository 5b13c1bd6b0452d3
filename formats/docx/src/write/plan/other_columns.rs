//! Finds the host's tables to which another format's version adds columns, or from which it takes
//! some. The comparison has only the edits of their words.

use std::collections::BTreeMap;

use onediff_compare::{Comparison, Step, merged_columns};
use onediff_model::{Document, NodeId, Pair, Side, Span};
use rustc_hash::FxHashMap;

use super::cell_ends::cell_and_row;
use super::text_layer::TextEdit;
use crate::source::{Kind, Source};
use crate::xml::{Element, Tag};

/// Word's tables have no more columns.
const MOST_COLUMNS: usize = 63;
/// In twentieths of a point, the six inches that even wide margins leave.
const NARROWEST_TEXT: u32 = 8640;

/// A table that has other columns in the two versions.
pub(super) struct Recut {
    /// The host's text.
    pub span: Span,
    /// All of them in their order, each with its position in the versions that have it.
    pub columns: Vec<Pair<Option<usize>>>,
    /// For each of the host's rows, the other version's.
    pub rows: Vec<Option<NodeId>>,
    /// Of the other version's columns, in twentieths of a point. None if it only lacks some.
    pub widths: Option<Vec<u32>>,
}

/// What becomes of the edits of such tables.
#[derive(Default)]
struct Rewrite {
    /// The positions of those that go.
    taken: Vec<usize>,
    added: Vec<TextEdit>,
}

/// The cells that share words, by the host's table.
type Witnesses = BTreeMap<NodeId, Vec<Pair<NodeId>>>;

/// Gives the tables in their order, and takes the words of those columns out of the sorted `edits`,
/// which must then be sorted anew.
pub(super) fn take_columns(
    comparison: &Comparison,
    (host, source): (Side, &Source),
    steps: &[Step],
    edits: &mut Vec<TextEdit>,
) -> Vec<Recut> {
    let documents = Pair::from_fn(|side| comparison.document(side));
    let mut recuts = Vec::new();
    let mut all = Rewrite::default();
    for (table, cells) in witnesses(documents, host, steps) {
        let Some(recut) = recut(documents, (host, source), table, &cells) else { continue };
        if let Some(own) = rewrite(documents, host, table, &recut, edits) {
            all.taken.extend(own.taken);
            all.added.extend(own.added);
            recuts.push(recut);
        }
    }
    all.taken.sort_unstable();
    let mut positions = 0..;
    edits.retain(|_| positions.next().is_some_and(|at| all.taken.binary_search(&at).is_err()));
    edits.extend(all.added);
    recuts
}

fn parent(document: &Document, node: NodeId) -> Option<NodeId> {
    document.node(node).parent
}

fn witnesses(documents: Pair<&Document>, host: Side, steps: &[Step]) -> Witnesses {
    let mut witnesses = Witnesses::new();
    let passages = steps.iter().filter_map(|step| match step {
        Step::Passage(passage) => Some(passage),
        Step::Enter(_) | Step::Leave => None,
    });
    for (spans, _) in passages.flat_map(|own| own.pieces()).filter(|(_, owner)| owner.is_none()) {
        for &block in documents[host].blocks_in(spans[host].clone()) {
            let Some((cell, row)) = cell_and_row(documents[host], block) else { continue };
            let own = &documents[host].node(block).text;
            let shared = own.start.max(spans[host].start)..own.end.min(spans[host].end);
            let text = documents[host].text().get(shared.clone()).unwrap_or_default();
            let Some(letter) = text.find(char::is_alphanumeric) else { continue };
            let offset = spans[host.other()].start + (shared.start + letter - spans[host].start);
            let other = documents[host.other()];
            let partner = other.block_at(offset).and_then(|block| cell_and_row(other, block));
            if let Some(((partner, _), table)) = partner.zip(parent(documents[host], row)) {
                witnesses.entry(table).or_default().push(Pair::facing(host, cell, partner));
            }
        }
    }
    witnesses
}

/// None unless both tables are plain grids, and every word that they share keeps its row and column.
fn recut(
    documents: Pair<&Document>,
    (host, source): (Side, &Source),
    table: NodeId,
    cells: &[Pair<NodeId>],
) -> Option<Recut> {
    let other = documents[host.other()];
    let tables = Pair::facing(host, table, parent(other, parent(other, cells[0][host.other()])?)?);
    let counts = Pair::new(width(documents.old, tables.old)?, width(documents.new, tables.new)?);
    let mut partners: BTreeMap<usize, usize> = BTreeMap::new();
    let mut rows: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for cell in cells {
        let row = Pair::new(parent(documents.old, cell.old)?, parent(documents.new, cell.new)?);
        let column =
            |side: Side| documents[side].children(row[side]).position(|own| own == cell[side]);
        let new = column(Side::New)?;
        let fits = parent(other, row[host.other()]) == Some(tables[host.other()])
            && *partners.entry(column(Side::Old)?).or_insert(new) == new
            && *rows.entry(row[host]).or_insert(row[host.other()]) == row[host.other()];
        fits.then_some(())?;
    }
    let rows = Vec::from_iter(documents[host].children(table).map(|row| rows.get(&row).copied()));
    let are_in_order = partners.values().is_sorted_by(|a, b| a < b)
        && rows.iter().flatten().is_sorted_by(|a, b| a < b);
    let has_own = |side: Side| partners.len() < counts[side];
    // Between two tables of one width, a column that shares no word may only have been rewritten.
    let is_recut = counts.old != counts.new || partners.iter().any(|(old, new)| old != new);
    // The grid would have to be the host's, and LibreOffice shows no cell beyond its grid.
    if !are_in_order || !is_recut || host == Side::New && has_own(Side::Old) {
        return None;
    }

    let columns = merged_columns(partners.iter().map(|(&old, &new)| Pair::new(old, new)), counts);
    let span = documents[host].node(table).span.clone();
    let grid = grid(source, span.start, (rows.len(), counts[host]))?;
    let widths = has_own(host.other()).then(|| widths(&grid, &columns));
    Some(Recut { span, widths, columns, rows })
}

/// How many cells each row has, in a table of the body without merged cells or inner tables.
fn width(document: &Document, table: NodeId) -> Option<usize> {
    let is_plain = |cell: NodeId| {
        document.node(cell).columns == 1
            && document.children(cell).all(|own| document.node(own).kind.is_block())
    };
    let count = document.children(document.children(table).next()?).count();
    let is_full = |row: NodeId| {
        document.children(row).count() == count && document.children(row).all(is_plain)
    };
    let is_grid = count <= MOST_COLUMNS && document.children(table).all(is_full);
    (is_grid && parent(document, table) == Some(NodeId::BODY)).then_some(count)
}

/// The widths of the columns of the host's table at `offset`, if its markup has just these rows and
/// cells.
fn grid(source: &Source, offset: usize, (rows, columns): (usize, usize)) -> Option<Vec<u32>> {
    let tokens = &source.stories[0].tokens;
    let later = tokens[tokens.partition_point(|token| token.start.get() < offset)..].iter();
    let mut starts = later.take_while(|token| token.start.get() == offset);
    let table = source.element(0, starts.find(|token| token.kind == Kind::Enter)?.element)?;
    let cells = |row: Element<'_>| row.children().filter(|own| own.tag() == Tag::Cell).count();
    let full_rows = table.children().filter(|row| row.tag() == Tag::Row && cells(*row) == columns);
    let widths = table.child(Tag::TableGrid)?.children().filter(|own| own.name() == "w:gridCol");
    let widths = widths.map(|own| u16::try_from(own.number("w:w")?).ok().map(u32::from));
    let widths: Vec<u32> = widths.collect::<Option<_>>()?;
    (full_rows.count() == rows && widths.len() == columns).then_some(widths)
}

/// An added column is as wide as the old ones are on average. Where there is no room, all give way
/// alike.
fn widths(grid: &[u32], columns: &[Pair<Option<usize>>]) -> Vec<u32> {
    let total: u32 = grid.iter().sum();
    let usual = total / grid.len() as u32;
    let kept = columns.iter().filter(|column| column.new.is_some());
    let wanted = kept.map(|column| column.old.map_or(usual, |at| grid[at]));
    let sum = wanted.clone().sum::<u32>().max(1);
    let room = total.max(NARROWEST_TEXT).min(sum);
    wanted.map(|own| (u64::from(own) * u64::from(room) / u64::from(sum)) as u32).collect()
}

/// Takes out the edits of the cells that come or go. None if one reaches beyond its cell, or if such
/// a column lacks a heading or values: a page leaves out spacers, and may run two tables together.
fn rewrite(
    documents: Pair<&Document>,
    host: Side,
    table: NodeId,
    recut: &Recut,
    edits: &[TextEdit],
) -> Option<Rewrite> {
    let first = edits.partition_point(|edit| edit.spans[host].end < recut.span.start);
    let near = first..edits.partition_point(|edit| edit.spans[host].start <= recut.span.end);
    let sorted = Pair::from_fn(|side| {
        let mut own = Vec::from_iter(near.clone().filter(|&at| !edits[at].spans[side].is_empty()));
        own.sort_by_key(|&at| edits[at].spans[side].start);
        own
    });
    let of_cell = |side: Side, cell: NodeId| {
        let span = &documents[side].node(cell).span;
        edits_of_cell(documents[side], (side, span), &sorted[side], edits)
    };

    let mut rewrite = Rewrite::default();
    let mut worded_rows = vec![0; recut.columns.len()];
    let rows = documents[host].children(table).zip(&recut.rows);
    for (index, row) in
        rows.filter_map(|(own, other)| Some(Pair::facing(host, own, (*other)?))).enumerate()
    {
        let cells = Pair::from_fn(|side| Vec::from_iter(documents[side].children(row[side])));
        for (column, worded) in recut.columns.iter().zip(&mut worded_rows) {
            let cell = Pair::from_fn(|side| column[side].map(|at| cells[side][at]));
            let words = |side: Side| cell[side].map(|own| words_of(documents[side], own));
            let has_words = Side::any(|side| words(side).is_some_and(|own| !own.is_empty()));
            *worded += usize::from(has_words && (index == 0 || *worded > 0));
            match (cell[host], cell[host.other()]) {
                (Some(own), None) => rewrite.taken.extend(of_cell(host, own)?),
                (None, Some(other)) => rewrite.taken.extend(of_cell(host.other(), other)?),
                // Words for an empty cell are placed here, where its column is known.
                (Some(_), Some(other)) if has_words && words(host)?.is_empty() => {
                    rewrite.taken.extend(of_cell(host.other(), other)?);
                    let spans = Pair::facing(host, words(host)?, words(host.other())?);
                    rewrite.added.push(TextEdit { spans, pieces: Vec::new() });
                }
                _ => {}
            }
        }
    }
    let mut columns = recut.columns.iter().zip(worded_rows);
    columns.all(|(own, worded)| own.old.and(own.new).is_some() || worded > 1).then_some(rewrite)
}

/// The text of a cell without its last mark.
fn words_of(document: &Document, cell: NodeId) -> Span {
    let span = &document.node(cell).span;
    let text = &document.text()[span.clone()];
    span.start..span.start + text.trim_end().len()
}

/// The positions of the edits that make up the cell which only `side` has words in. `sorted` has
/// those of all edits with text on that side, in its order.
fn edits_of_cell(
    document: &Document,
    (side, cell): (Side, &Span),
    sorted: &[usize],
    edits: &[TextEdit],
) -> Option<Vec<usize>> {
    let later = &sorted[sorted.partition_point(|&at| edits[at].spans[side].end <= cell.start)..];
    let own = &later[..later.partition_point(|&at| edits[at].spans[side].start < cell.end)];
    let spans = own.iter().map(|&at| &edits[at].spans);
    let is_within = |spans: &Pair<Span>| {
        cell.start <= spans[side].start
            && spans[side].end <= cell.end
            && spans[side.other()].is_empty()
    };
    let edited: usize = spans.clone().map(|spans| letters(document, &spans[side])).sum();
    (spans.clone().all(is_within) && edited == letters(document, cell)).then(|| own.to_vec())
}

fn letters(document: &Document, span: &Span) -> usize {
    document.text()[span.clone()].matches(char::is_alphanumeric).count()
}
