//! Names what was changed where a clause's number does not: a definition, or a cell.

use onediff_model::{Document, HEADED_BY, NodeId, SHEET_COLUMN, Side, Span, ValueType};

use super::context::Context;
use crate::tree::cell_of;

/// The name of a row or column has at most so many words.
const LONGEST_NAME: usize = 10;
/// So many rows show whether the first is a heading.
const TELLING_ROWS: usize = 6;
/// So many of its cells do.
const TELLING_CELLS: usize = 32;
/// Each change looks along its row, so no name is sought beyond so many cells.
const MOST_CELLS: usize = 512;

/// The term whose definition `offset` is in, or the names of its cell's row and column.
pub(super) fn subject(context: &Context, side: Side, offset: usize) -> Vec<Span> {
    let document = context.document(side);
    let cell = document.block_at(offset).and_then(|block| cell_of(document, block));
    let names = cell.map_or(Vec::new(), |cell| {
        [row_name(context, side, cell), column_name(context, side, cell)]
            .into_iter()
            .flatten()
            .collect()
    });
    if names.is_empty() { Vec::from_iter(context.outlines[side].term_at(offset)) } else { names }
}

/// Each cell of a row with the first column of the grid that it covers.
pub(super) fn cells(
    document: &Document,
    row: NodeId,
) -> impl Iterator<Item = (usize, NodeId)> + '_ {
    document.children(row).scan(0, |next, cell| {
        Some((std::mem::replace(next, *next + usize::from(document.node(cell).columns)), cell))
    })
}

/// The first paragraph of a cell, if it is a few words.
fn name(context: &Context, side: Side, cell: NodeId) -> Option<Span> {
    let version = &context.corpus.versions[side];
    let blocks = version.document.blocks_in(version.document.node(cell).span.clone()).iter();
    let mut tokens =
        blocks.map(|&block| version.tokens_of(block)).find(|tokens| !tokens.is_empty())?;
    if tokens.len() > 1 && version.text(tokens.end - 1) == ":" {
        tokens.end = tokens.end - 1;
    }
    let span = version.span(&tokens);
    let is_name = context.corpus.words(side, &tokens) <= LONGEST_NAME
        && version.document.text()[span.clone()].contains(char::is_alphanumeric);
    is_name.then_some(span)
}

/// The first cell with words before this one, or else the one that numbers the row.
fn row_name(context: &Context, side: Side, cell: NodeId) -> Option<Span> {
    let document = context.document(side);
    let earlier = || {
        document
            .children(document.node(cell).parent.unwrap_or(cell))
            .take_while(|&other| other < cell)
            .take(MOST_CELLS)
    };
    let has_words = |other: &NodeId| {
        document.text()[document.node(*other).span.clone()]
            .matches(char::is_alphabetic)
            .nth(1)
            .is_some()
    };
    name(context, side, earlier().find(has_words).or_else(|| earlier().next())?)
}

fn column_name(context: &Context, side: Side, cell: NodeId) -> Option<Span> {
    let document = context.document(side);
    let row = document.node(cell).parent?;
    if let Some(column) = document.attribute(cell, SHEET_COLUMN) {
        let headings = NodeId::at(document.attribute(row, HEADED_BY)?.parse().ok()?);
        let mut headings = document.children(headings).take(MOST_CELLS);
        let heading = headings.find(|&own| document.attribute(own, SHEET_COLUMN) == Some(column));
        return name(context, side, heading?);
    }
    let rows: Vec<NodeId> =
        document.children(document.node(row).parent?).take(TELLING_ROWS).collect();
    let (column, _) = cells(document, row).take(MOST_CELLS).find(|&(_, own)| own == cell)?;
    let in_column = |row: NodeId| {
        cells(document, row)
            .take(MOST_CELLS)
            .find(|&(first, _)| first == column)
            .map(|(_, cell)| cell)
    };
    // A caption may run across the table, over the headings.
    let first = rows.iter().position(|&row| document.children(row).nth(1).is_some())?;
    let heading = name(context, side, in_column(rows[first]).filter(|_| rows[first] < row)?)?;
    let below: Vec<&Span> = rows[first + 1..]
        .iter()
        .filter_map(|&row| Some(&document.node(in_column(row)?).span))
        .collect();

    // In two columns, the first row is as often a name and its value like any other.
    let has_figure = |span: &Span| document.text()[span.clone()].contains(char::is_numeric);
    let is_bold = |span: &Span| document.style_at(span.start).bold;
    let is_set_off = is_bold(&heading) && !below.iter().any(|span| is_bold(span));
    let entities =
        context.scanner.within(side, &context.corpus.versions[side].tokens_in(heading.clone()));
    let is_company = entities.iter().any(|entity| entity.kind == ValueType::Party);
    let tops_figures = !has_figure(&heading)
        && !is_company
        && below.iter().all(|span| has_figure(span))
        && column > 0;
    let is_wide = document.children(rows[first]).nth(2).is_some()
        && document.children(rows[first]).take(TELLING_CELLS).all(|own| {
            context
                .scanner
                .within(side, &context.corpus.versions[side].tokens_of(own).first(LONGEST_NAME))
                .iter()
                .all(|entity| !entity.kind.is_measure() || entity.value.is_none())
        });
    (is_set_off || tops_figures || is_wide).then_some(heading)
}
