//! Makes rows of the paragraphs that another format's table adds to the host's, after the model of
//! the row beside them.

use onediff_model::{Document, NodeId, NodeKind, Side};

use super::merged::{Item, Merged};
use crate::source::{Kind, Offset, Token};
use crate::xml::{ElementId, Tag};

/// The tokens of a cell of the host.
struct ModelCell {
    enter: Token,
    leave: Token,
    /// Its first words, or else its first mark.
    run: Token,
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
    let other = host.other();
    let document = merged.versions[other].document;
    let row_of = |item: &Item| {
        let block = document.block_at(item.span(other).start).filter(|_| item.length > 0)?;
        let row = document.node(document.node(block).parent?).parent?;
        (document.node(row).kind == NodeKind::Row).then_some(row)
    };
    // Each item with a position, and whether it stands at that or before it.
    let mut placed: Vec<(usize, bool, Item)> = Vec::with_capacity(items.len());
    let mut start = 0;
    for run in items.chunk_by(|a, b| a.only() == Some(other) && b.only() == Some(other)) {
        let is_added = run[0].only() == Some(other);
        let place =
            is_added.then(|| place(merged, host, &items, start, start + run.len())).flatten();
        let model = place.as_ref().and_then(|place| model_row(merged, host, place.model));
        for own in run.chunk_by(|a, b| row_of(a) == row_of(b)) {
            let row = model
                .as_ref()
                .and_then(|model| as_row(merged, other, own, row_of(&own[0])?, model));
            match row.zip(place.as_ref()) {
                Some((row, place)) => {
                    placed.extend(row.into_iter().map(|item| (place.before, false, item)))
                }
                None => placed.extend(own.iter().map(|&item| (start, true, item))),
            }
        }
        start += run.len();
    }
    placed.sort_by_key(|&(position, is_in_place, _)| (position, is_in_place));
    merged.items = placed.into_iter().map(|(.., item)| item).collect();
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

/// None if its cells are merged with those of other rows.
fn model_row(merged: &Merged<'_>, host: Side, start: usize) -> Option<ModelRow> {
    let version = &merged.versions[host];
    let row = whole(&version.tokens[start..])?;
    if version.element(&row[0])?.subtree().any(|own| own.name() == "w:vMerge") {
        return None;
    }
    let mut cells = Vec::new();
    let mut rest = &row[1..];
    while let Some(next) = rest.iter().position(|token| token.kind == Kind::Enter) {
        let cell = whole(&rest[next..])?;
        let mark = cell.iter().find(|token| token.kind == Kind::Mark)?;
        let run = cell.iter().find(|token| token.kind == Kind::Text).unwrap_or(mark);
        let [enter, leave, run, mark] = [&cell[0], cell.last()?, run, mark].map(Token::clone);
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

/// None unless the `items` are all the words of `row`, and it has as many cells as the model.
fn as_row(
    merged: &mut Merged<'_>,
    side: Side,
    items: &[Item],
    row: NodeId,
    model: &ModelRow,
) -> Option<Vec<Item>> {
    let document = merged.versions[side].document;
    let cells: Vec<NodeId> = document.children(row).collect();
    if cells.len() != model.cells.len() || !has_all_words(document, side, items, row) {
        return None;
    }
    let mut made = vec![add(merged, side, &model.enter)];
    let mut rest = items;
    for (&cell, model) in cells.iter().zip(&model.cells) {
        let end = document.node(cell).span.end;
        let (own, later) = rest.split_at(rest.partition_point(|item| item.span(side).start < end));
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
    Some(made.into_iter().map(|item| Item { is_sealed: true, ..item }).collect())
}

fn has_all_words(document: &Document, side: Side, items: &[Item], row: NodeId) -> bool {
    let blocks = document.blocks_in(document.node(row).span.clone()).iter();
    let mut texts = blocks.map(|&block| &document.node(block).text).filter(|text| !text.is_empty());
    let (start, end) = (items[0].span(side).start, items[items.len() - 1].span(side).end);
    texts.all(|text| start <= text.start && text.end <= end)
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
    let like = if token.kind == Kind::Mark { &model.mark } else { &model.run };
    (token.format, token.paragraph) = (like.format, model.mark.paragraph);
}

/// Gives `side` a copy of a token that prints nothing.
fn add(merged: &mut Merged<'_>, side: Side, token: &Token) -> Item {
    let tokens = merged.versions[side].tokens.to_mut();
    tokens.push(Token { start: Offset::new(0), end: Offset::new(0), ..token.clone() });
    Item::new(side, tokens.len() - 1, 0..0)
}
