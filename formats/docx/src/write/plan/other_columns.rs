//! Finds the host's tables to which another format's version adds columns, or from which it takes
//! some. The comparison has only the edits of their words.

use std::collections::BTreeMap;

use onediff_compare::{Comparison, Step};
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

/// The cells that share words, by the host's table.
type Witnesses = BTreeMap<NodeId, Vec<Pair<NodeId>>>;

/// Gives the tables in their order, and takes the words of those columns out of the sorted `edits`.
pub(super) fn take_columns(
    comparison: &Comparison,
    (host, source): (Side, &Source),
    steps: &[Step],
    edits: &mut Vec<TextEdit>,
) -> Vec<Recut> {
    let documents = Pair::from_fn(|side| comparison.document(side));
    let mut recuts = Vec::new();
    let mut taken: Vec<usize> = Vec::new();
    for (table, cells) in witnesses(documents, host, steps) {
        let Some(recut) = recut(documents, (host, source), table, &cells) else { continue };
        if let Some(own) = edits_of_columns(documents, host, table, &recut, edits) {
            taken.extend(own);
            recuts.push(recut);
        }
    }
    taken.sort_unstable();
    let mut positions = 0..;
    edits.retain(|_| positions.next().is_some_and(|at| taken.binary_search(&at).is_err()));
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
    let narrow = Side::BOTH.into_iter().find(|&side| counts[side] < counts[side.other()])?;
    // The grid would have to be the host's, and LibreOffice shows no cell beyond its grid.
    if narrow == host && host == Side::New {
        return None;
    }

    let mut partners: Vec<Option<usize>> = vec![None; counts[narrow]];
    let mut rows: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for cell in cells {
        let row = Pair::new(parent(documents.old, cell.old)?, parent(documents.new, cell.new)?);
        let column =
            |side: Side| documents[side].children(row[side]).position(|own| own == cell[side]);
        let wide = column(narrow.other())?;
        let fits = parent(other, row[host.other()]) == Some(tables[host.other()])
            && *partners.get_mut(column(narrow)?)?.get_or_insert(wide) == wide
            && *rows.entry(row[host]).or_insert(row[host.other()]) == row[host.other()];
        fits.then_some(())?;
    }
    let partners: Vec<usize> = partners.into_iter().collect::<Option<_>>()?;
    let rows = Vec::from_iter(documents[host].children(table).map(|row| rows.get(&row).copied()));
    let are_in_order =
        partners.is_sorted_by(|a, b| a < b) && rows.iter().flatten().is_sorted_by(|a, b| a < b);
    are_in_order.then_some(())?;

    let columns = (0..counts[narrow.other()])
        .map(|wide| Pair::facing(narrow, partners.binary_search(&wide).ok(), Some(wide)));
    let columns = Vec::from_iter(columns);
    let span = documents[host].node(table).span.clone();
    let grid = grid(source, span.start, (rows.len(), counts[host]))?;
    let widths = (narrow == host).then(|| widths(&grid, &columns));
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
    let wanted = columns.iter().map(|column| column.old.map_or(usual, |at| grid[at]));
    let sum = wanted.clone().sum::<u32>().max(1);
    let room = total.max(NARROWEST_TEXT).min(sum);
    wanted.map(|own| (u64::from(own) * u64::from(room) / u64::from(sum)) as u32).collect()
}

/// The positions of the edits within the cells that come or go. None if one reaches beyond its cell,
/// or if they leave some of its words out.
fn edits_of_columns(
    documents: Pair<&Document>,
    host: Side,
    table: NodeId,
    recut: &Recut,
    edits: &[TextEdit],
) -> Option<Vec<usize>> {
    let wide =
        Side::BOTH.into_iter().find(|&side| recut.columns.iter().all(|own| own[side].is_some()))?;
    let document = documents[wide];
    let first = edits.partition_point(|edit| edit.spans[host].end < recut.span.start);
    let near = first..edits.partition_point(|edit| edit.spans[host].start <= recut.span.end);
    let mut near = Vec::from_iter(near.filter(|&at| !edits[at].spans[wide].is_empty()));
    near.sort_by_key(|&at| edits[at].spans[wide].start);

    let mut taken = Vec::new();
    for (own, other) in documents[host].children(table).zip(&recut.rows) {
        let Some(other) = *other else { continue };
        let cells = document.children(Pair::facing(host, own, other)[wide]).zip(&recut.columns);
        for (cell, _) in cells.filter(|(_, column)| column[wide.other()].is_none()) {
            let span = &document.node(cell).span;
            let later =
                &near[near.partition_point(|&at| edits[at].spans[wide].end <= span.start)..];
            let mut unedited = letters(document, span);
            for &at in later.iter().take_while(|&&at| edits[at].spans[wide].start < span.end) {
                let spans = &edits[at].spans;
                let is_within = span.start <= spans[wide].start && spans[wide].end <= span.end;
                (is_within && spans[wide.other()].is_empty()).then_some(())?;
                unedited = unedited.saturating_sub(letters(document, &spans[wide]));
                taken.push(at);
            }
            (unedited == 0).then_some(())?;
        }
    }
    Some(taken).filter(|taken| !taken.is_empty())
}

fn letters(document: &Document, span: &Span) -> usize {
    document.text()[span.clone()].matches(char::is_alphanumeric).count()
}
