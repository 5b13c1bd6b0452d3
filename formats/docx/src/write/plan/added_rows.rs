//! Makes rows of the paragraphs that another format's table adds to the host's, after the model of
//! the row beside them.

use onediff_model::{Document, NodeId, NodeKind, Side};

use super::label_shapes::is_counted;
use super::merged::{Item, Merged};
use crate::source::{FormatId, Kind, Offset, Token};
use crate::xml::{ElementId, Tag};

/// A row with one of these is merged with others, a heading or partly hidden, which a new one is not.
const NO_MODEL: [&str; 4] = ["w:vMerge", "w:tblHeader", "w:hidden", "w:vanish"];

/// The tokens of a cell of the host.
struct ModelCell {
    enter: Token,
    leave: Token,
    /// That of its first words.
    run: FormatId,
    mark: Token,
}

struct ModelRow {
    enter: Token,
    leave: Token,
    cells: Vec<ModelCell>,
}

/// Where a row goes.
struct Place {
    /// The position of the item that it stands before.
    before: usize,
    /// The position of the host's token that starts its model.
    model: usize,
}

pub(super) fn make_rows(merged: &mut Merged<'_>, host: Side) {
    let items = std::mem::take(&mut merged.items);
    let is_added = |item: &Item| item.only() == Some(host.other());
    // Each item with a position, and whether it stands at that or before it.
    let mut placed: Vec<(usize, bool, Item)> = Vec::with_capacity(items.len());
    let mut start = 0;
    for mut run in items.chunk_by(|a, b| is_added(a) && is_added(b)) {
        let end = start + run.len();
        if is_added(&run[0])
            && let Some(place) = place(merged, host, &items, start, end)
            && let Some(model) = model_row(merged, host, place.model)
        {
            let rows = take_rows(merged, host.other(), &mut run, &model, place.before > start);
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
    model: &ModelRow,
    is_before_table: bool,
) -> Vec<Item> {
    let (document, all) = (merged.versions[side].document, *run);
    let row_of = |item: &Item| {
        let block = document.block_at(item.span(side).start).filter(|_| item.length > 0)?;
        let row = document.node(document.node(block).parent?).parent?;
        (document.node(row).kind == NodeKind::Row).then_some(row)
    };
    let fitting = |own: &'_ [Item]| {
        let row = row_of(&own[0])?;
        // A table that is new as a whole is no part of the one beside it.
        let fits = document.children(row).count() == model.cells.len()
            && has_all_words(document, side, own, row)
            && !has_all_words(document, side, all, document.node(row).parent?);
        fits.then_some(row)
    };
    let rows = all.chunk_by(|a, b| row_of(a) == row_of(b)).map(|own| Some((own, fitting(own)?)));
    let mut rows: Vec<_> = match is_before_table {
        true => rows.rev().map_while(|row| row).collect(),
        false => rows.map_while(|row| row).collect(),
    };
    rows.sort_by_key(|&(_, row)| row);
    let taken: usize = rows.iter().map(|(own, _)| own.len()).sum();
    *run = if is_before_table { &all[..all.len() - taken] } else { &all[taken..] };
    rows.into_iter().flat_map(|(own, row)| as_row(merged, side, own, row, model)).collect()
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
    let is = |at: Option<usize>, kind: Kind, tag: Tag| {
        let token = at.and_then(|at| merged.token(items.get(at)?, host));
        token.is_some_and(|token| token.kind == kind && version.tag(token) == Some(tag))
    };
    let [second_last, last] = [2, 1].map(|back| start.checked_sub(back));
    if is(second_last, Kind::Enter, Tag::Row) && is(last, Kind::Enter, Tag::Cell) {
        Some(Place { before: start - 2, model: items[start - 2].index(host)? })
    } else if is(second_last, Kind::Leave, Tag::Row) && is(last, Kind::Leave, Tag::Table) {
        let earlier = &version.tokens[..items[start - 2].index(host)?];
        let row = merged.token(&items[start - 2], host)?.element;
        Some(Place {
            before: start - 1,
            model: earlier.iter().rposition(|own| own.element == row)?,
        })
    } else if is(Some(end), Kind::Enter, Tag::Table) && is(Some(end + 1), Kind::Enter, Tag::Row) {
        Some(Place { before: end + 1, model: items[end + 1].index(host)? })
    } else {
        None
    }
}

fn model_row(merged: &Merged<'_>, host: Side, start: usize) -> Option<ModelRow> {
    let version = &merged.versions[host];
    let row = whole(&version.tokens[start..])?;
    if version.element(&row[0])?.subtree().any(|own| NO_MODEL.contains(&own.name())) {
        return None;
    }
    let mut cells = Vec::new();
    let mut rest = &row[1..];
    while let Some(next) = rest.iter().position(|token| token.kind == Kind::Enter) {
        let cell = whole(&rest[next..])?;
        let mark = cell.iter().find(|token| token.kind == Kind::Mark)?;
        let words = cell.iter().find(|token| token.kind == Kind::Text);
        let run = words.map_or(FormatId::PLAIN, |words| words.format);
        let [enter, leave, mark] = [&cell[0], cell.last()?, mark].map(Token::clone);
        cells.push(ModelCell { enter, leave, run, mark });
        rest = &rest[next + cell.len()..];
    }
    Some(ModelRow { enter: row[0].clone(), leave: row.last()?.clone(), cells })
}

/// The tokens up to the end of the row or cell that the first one starts.
fn whole(tokens: &[Token]) -> Option<&[Token]> {
    let element = tokens.first()?.element;
    let end = tokens.iter().position(|own| own.kind == Kind::Leave && own.element == element)?;
    Some(&tokens[..=end])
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
    let mut made = vec![add(merged, side, &model.enter)];
    let mut rest = items;
    for (cell, model) in document.children(row).zip(&model.cells) {
        let end = document.node(cell).span.end;
        let (mut own, later) =
            rest.split_at(rest.partition_point(|item| item.span(side).start < end));
        let host = merged.versions[side.other()].document;
        let printed = &document.text()[document.node(cell).span.clone()];
        let model_block = host.block_at(model.mark.start.get());
        if model_block.is_some_and(|block| is_counted(host, host.node(block), printed)) {
            own = &[];
        }
        made.push(add(merged, side, &model.enter));
        own.iter().for_each(|item| take_look(merged, side, item, model));
        // Word moves no row, but deletes one and inserts another.
        made.extend(own.iter().map(|&item| Item { moved: None, ..item }));
        if own.last().is_none_or(|last| merged.any(last).kind != Kind::Mark) {
            let Token { format, paragraph, .. } = model.mark;
            let mark = Token { format, paragraph, ..Token::new(Kind::Mark, 0..0, ElementId::NONE) };
            made.push(add(merged, side, &mark));
        }
        made.push(add(merged, side, &model.leave));
        rest = later;
    }
    made.push(add(merged, side, &model.leave));
    made.into_iter().map(|item| Item { is_sealed: true, ..item }).collect()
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
    let has_label = |side: Side, offset: usize| {
        let document = merged.versions[side].document;
        document.block_at(offset).is_some_and(|block| !document.node(block).label.is_empty())
    };
    if has_label(side, item.span(side).start) || has_label(side.other(), model.mark.start.get()) {
        return;
    }
    let token = &mut merged.versions[side].tokens.to_mut()[item.tokens[side].position()];
    token.format = if token.kind == Kind::Mark { model.mark.format } else { model.run };
    token.paragraph = model.mark.paragraph;
}

/// Gives `side` a copy of a token that prints nothing.
fn add(merged: &mut Merged<'_>, side: Side, token: &Token) -> Item {
    let tokens = merged.versions[side].tokens.to_mut();
    tokens.push(Token { start: Offset::new(0), end: Offset::new(0), ..token.clone() });
    Item::new(side, tokens.len() - 1, 0..0)
}
