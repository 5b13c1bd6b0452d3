//! Makes rows of the paragraphs that another format's table adds to the host's, after the model of
//! the row beside them.

use onediff_model::{Document, NodeId, Side, Span};

use super::added_cells::with_other_columns;
use super::cell_ends::cell_and_row;
use super::label_shapes::is_counted;
use super::merged::{Item, Merged};
use super::model_rows::{ModelCell, ModelRow, counted_rows_above, has_label, model_row};
use super::other_columns::Recut;
use crate::source::{Detail, Kind, Token};
use crate::xml::{ElementId, Tag};

/// Where a row goes.
struct Place {
    /// The position of the item that it stands before.
    before: usize,
    /// The positions of the host's tokens that start the rows after and before it.
    neighbours: [Option<usize>; 2],
}

/// What some added paragraphs become.
enum Shape<'m> {
    /// The other version's row, in the cells of a model.
    Cells(NodeId, &'m ModelRow),
    /// One cell as wide as the table, such as the title of a section.
    Across(&'m ModelRow),
}

pub(super) fn make_rows(merged: &mut Merged<'_>, host: Side, recuts: &[Recut]) {
    let items = std::mem::take(&mut merged.items);
    let is_added = |item: &Item| item.only() == Some(host.other());
    // Each item with a position, and whether it stands at that or before it.
    let mut placed: Vec<(usize, bool, Item)> = Vec::with_capacity(items.len());
    let mut start = 0;
    for mut run in items.chunk_by(|a, b| is_added(a) && is_added(b)) {
        let end = start + run.len();
        if is_added(&run[0])
            && let Some(place) = place(merged, host, &items, start, end)
        {
            let rows =
                take_rows(merged, host.other(), &mut run, &place, place.before > start, recuts);
            placed.extend(rows.into_iter().map(|item| (place.before, false, item)));
        }
        placed.extend(run.iter().map(|&item| (start, true, item)));
        start = end;
    }
    placed.sort_by_key(|&(position, is_in_place, _)| (position, is_in_place));
    merged.items = placed.into_iter().map(|(.., item)| item).collect();
}

/// Takes the rows off the end of `run` that faces the table, so that no words change their order.
fn take_rows(
    merged: &mut Merged<'_>,
    side: Side,
    run: &mut &[Item],
    place: &Place,
    is_before_table: bool,
    recuts: &[Recut],
) -> Vec<Item> {
    let (document, all) = (merged.versions[side].document, *run);
    let neighbours = place.neighbours.into_iter().flatten();
    let models = neighbours.filter_map(|at| model_row(merged, side.other(), at));
    let models = Vec::from_iter(models.map(|row| with_other_columns(row, side.other(), recuts)));
    let earlier = place.neighbours[1]
        .map(|at| counted_rows_above(merged, side.other(), at))
        .unwrap_or_default();
    let is_within_table = place.neighbours.iter().all(Option::is_some);
    let row_of = |item: &Item| {
        let block = document.block_at(item.span(side).start).filter(|_| item.length > 0)?;
        cell_and_row(document, block).map(|(_, row)| row)
    };
    let shape = |own: &[Item]| {
        let Some(row) = row_of(&own[0]) else {
            let span = own[0].span(side).start..own[own.len() - 1].span(side).end;
            let is_line = is_within_table && stands_between_rows(document, span);
            return models.first().filter(|_| is_line).map(Shape::Across);
        };
        // A table that is new as a whole is no part of the one beside it.
        let is_new_table = has_all_words(document, side, all, document.node(row).parent?);
        if !has_all_words(document, side, own, row) || is_new_table && !is_within_table {
            return None;
        }
        let cells = document.children(row).count();
        let fits = |model: &&ModelRow| model.cells.len() == cells;
        let is_of_level = |model: &&ModelRow| {
            let firsts = document.children(row).next().zip(model.cells.first());
            firsts.is_some_and(|(cell, model)| is_counted_in(merged, side, cell, model))
        };
        let of_level = models.iter().chain(&earlier).filter(fits).find(is_of_level);
        match of_level.or_else(|| models.iter().find(fits)) {
            Some(model) => Some(Shape::Cells(row, model)),
            None => models.first().filter(|_| cells == 1).map(Shape::Across),
        }
    };
    let rows = all.chunk_by(|a, b| row_of(a) == row_of(b)).map(|own| Some((own, shape(own)?)));
    let mut rows: Vec<_> = match is_before_table {
        true => rows.rev().map_while(|row| row).collect(),
        false => rows.map_while(|row| row).collect(),
    };
    if is_before_table {
        rows.reverse();
    }
    let taken: usize = rows.iter().map(|(own, _)| own.len()).sum();
    *run = if is_before_table { &all[..all.len() - taken] } else { &all[taken..] };
    let made = rows.into_iter().flat_map(|(own, shape)| match shape {
        Shape::Cells(row, model) => as_row(merged, side, own, row, model),
        Shape::Across(model) => as_row_across(merged, side, own, model),
    });
    made.map(|item| Item { is_sealed: true, ..item }).collect()
}

/// Whether `span` is whole paragraphs, of which a page has a table's rows above and below.
fn stands_between_rows(document: &Document, span: Span) -> bool {
    let row_at = |offset: usize| {
        let (_, row) = cell_and_row(document, document.block_at(offset)?)?;
        Some(&document.node(row).span)
    };
    span.start.checked_sub(1).and_then(row_at).is_some_and(|above| above.end == span.start)
        && row_at(span.end).is_some_and(|below| below.start == span.end)
}

/// For added items that were laid at the start of a row, or next to a table.
fn place(
    merged: &Merged<'_>,
    host: Side,
    items: &[Item],
    start: usize,
    end: usize,
) -> Option<Place> {
    let version = &merged.versions[host];
    let position = |at: Option<usize>, kind: Kind, tag: Tag| {
        let position = items.get(at?)?.index(host)?;
        let token = &version.tokens[position];
        (token.kind == kind && version.tag(token) == Some(tag)).then_some(position)
    };
    let is = |at: Option<usize>, kind: Kind, tag: Tag| position(at, kind, tag).is_some();
    let row_starting = |at: Option<usize>| position(at, Kind::Enter, Tag::Row);
    let row_ending = |at: Option<usize>| {
        let end = position(at, Kind::Leave, Tag::Row)?;
        version.tokens[..end].iter().rposition(|own| own.element == version.tokens[end].element)
    };
    // A page does not show the empty paragraphs around a table.
    let is_mark = |item: &&Item| merged.any(item).kind == Kind::Mark;
    let table_end = start - items[..start].iter().rev().take_while(is_mark).count();
    let table_start = end + items[end..].iter().take_while(is_mark).count();
    let [last, second_last, third_last] = [1, 2, 3].map(|back| start.checked_sub(back));
    let (before, neighbours) = if is(last, Kind::Enter, Tag::Cell) {
        (second_last?, [Some(row_starting(second_last)?), row_ending(third_last)])
    } else if is(table_end.checked_sub(1), Kind::Leave, Tag::Table)
        && let Some(row) = row_ending(table_end.checked_sub(2))
    {
        (table_end - 1, [None, Some(row)])
    } else if is(Some(table_start), Kind::Enter, Tag::Table) {
        (table_start + 1, [row_starting(Some(table_start + 1)), None])
    } else {
        return None;
    };
    Some(Place { before, neighbours })
}

/// Sets the `items` of `row` into the cells of the model.
fn as_row(
    merged: &mut Merged<'_>,
    side: Side,
    items: &[Item],
    row: NodeId,
    model: &ModelRow,
) -> Vec<Item> {
    let document = merged.versions[side].document;
    let mut made = vec![merged.add_unprinted(side, &model.enter)];
    let mut rest = items;
    for (cell, model) in document.children(row).zip(&model.cells) {
        let end = document.node(cell).span.end;
        let (mut own, later) =
            rest.split_at(rest.partition_point(|item| item.span(side).start < end));
        if is_counted_in(merged, side, cell, model) {
            own = &[];
        }
        made.push(merged.add_unprinted(side, &model.enter));
        own.iter().for_each(|item| take_look(merged, side, item, model));
        // Word moves no row, but deletes one and inserts another.
        made.extend(own.iter().map(|&item| Item { moved: None, ..item }));
        if own.last().is_none_or(|last| merged.any(last).kind != Kind::Mark) {
            let Token { format, paragraph, .. } = model.mark;
            let mark = Token { format, paragraph, ..Token::new(Kind::Mark, 0..0, ElementId::NONE) };
            made.push(merged.add_unprinted(side, &mark));
        }
        made.push(merged.add_unprinted(side, &model.leave));
        rest = later;
    }
    made.push(merged.add_unprinted(side, &model.leave));
    made
}

/// Whether Word counts in the model what the other version's `cell` prints.
fn is_counted_in(merged: &Merged<'_>, side: Side, cell: NodeId, model: &ModelCell) -> bool {
    let (document, host) = (merged.versions[side].document, merged.versions[side.other()].document);
    let printed = &document.text()[document.node(cell).span.clone()];
    let block = host.block_at(model.mark.start.get());
    block.is_some_and(|block| is_counted(host, host.node(block), printed))
}

/// Sets the `items` into one cell that covers all those of the model.
fn as_row_across(
    merged: &mut Merged<'_>,
    side: Side,
    items: &[Item],
    model: &ModelRow,
) -> Vec<Item> {
    let Some(cell) = model.cells.first() else { return items.to_vec() };
    let host = &merged.versions[side.other()];
    let columns = model.cells.iter().map(|cell| {
        let span = host.element(&cell.enter)?.named("w:tcPr")?.named("w:gridSpan")?;
        u16::try_from(span.number("w:val")?).ok()
    });
    let detail = Detail::Across(columns.map(|own| u32::from(own.unwrap_or(1))).sum());
    let enter = Token { detail, ..cell.enter.clone() };
    let mut made =
        vec![merged.add_unprinted(side, &model.enter), merged.add_unprinted(side, &enter)];
    // It must not be counted among the rows.
    if let Some(plain) =
        model.cells.iter().find(|own| !has_label(merged, side.other(), own.mark.start.get()))
    {
        items.iter().for_each(|item| take_look(merged, side, item, plain));
    }
    made.extend(items.iter().map(|&item| Item { moved: None, ..item }));
    if items.last().is_none_or(|last| merged.any(last).kind != Kind::Mark) {
        made.push(merged.add_unprinted(side, &Token::new(Kind::Mark, 0..0, ElementId::NONE)));
    }
    made.extend([
        merged.add_unprinted(side, &cell.leave),
        merged.add_unprinted(side, &model.leave),
    ]);
    made
}

fn has_all_words(document: &Document, side: Side, items: &[Item], node: NodeId) -> bool {
    let blocks = document.blocks_in(document.node(node).span.clone()).iter();
    let mut texts = blocks.map(|&block| &document.node(block).text).filter(|text| !text.is_empty());
    let (start, end) = (items[0].span(side).start, items[items.len() - 1].span(side).end);
    let outermost = [texts.next(), texts.next_back()];
    outermost.into_iter().flatten().all(|text| start <= text.start && text.end <= end)
}

/// A paragraph with a label keeps the look of the list that it was given.
fn take_look(merged: &mut Merged<'_>, side: Side, item: &Item, model: &ModelCell) {
    let is_labelled = has_label(merged, side, item.span(side).start);
    if is_labelled || has_label(merged, side.other(), model.mark.start.get()) {
        return;
    }
    let token = &mut merged.versions[side].tokens.to_mut()[item.tokens[side].position()];
    token.format = if token.kind == Kind::Mark { model.mark.format } else { model.run };
    token.paragraph = model.mark.paragraph;
}
