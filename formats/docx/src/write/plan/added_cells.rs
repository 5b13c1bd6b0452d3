//! Gives the rows of a table the cells of the columns that another format's version adds, and marks
//! those of the columns that it lacks.

use onediff_model::{NodeId, Side, Span};

use super::merged::{Item, Merged};
use super::model_rows::{ModelCell, ModelRow, cells_of};
use super::other_columns::Recut;
use crate::source::{Detail, Kind, Token};
use crate::xml::{ElementId, Tag};

/// `recuts` are in the order of the story.
pub(super) fn make_cells(merged: &mut Merged<'_>, host: Side, mut recuts: &[Recut]) {
    let items = std::mem::take(&mut merged.items);
    let mut made = Vec::with_capacity(items.len());
    let mut rest = &items[..];
    while let [first, ..] = rest {
        let opens = |recut: &&Recut| {
            let start = merged.token(first, host).map(|token| token.start.get());
            opens(merged, first, Tag::Table) && start == Some(recut.span.start)
        };
        let Some(recut) = recuts.first().filter(opens) else {
            made.push(*first);
            rest = &rest[1..];
            continue;
        };
        let table;
        (table, rest) = rest.split_at(length(merged, rest));
        recut_table(merged, host, table, recut, &mut made);
        recuts = &recuts[1..];
    }
    merged.items = made;
}

/// The model for a row that the other version adds to a table, with that version's columns.
pub(super) fn with_other_columns(mut row: ModelRow, host: Side, recuts: &[Recut]) -> ModelRow {
    let start = row.enter.start.get();
    let recut = recuts.get(recuts.partition_point(|own| own.span.end <= start));
    if let Some(recut) = recut.filter(|own| own.span.contains(&start)) {
        let cells =
            (0..recut.columns.len()).filter_map(|at| model_cell(&row.cells, host, recut, at));
        row.cells = cells.collect();
    }
    row
}

/// The other version's cell in one of the `recut`'s columns. An added one looks as the one before
/// it, but the first of a row seldom looks as the others.
fn model_cell(cells: &[ModelCell], host: Side, recut: &Recut, column: usize) -> Option<ModelCell> {
    let position = recut.columns[column][host.other()]?;
    let before = recut.columns[..column].iter().rev().find_map(|own| own[host]);
    let like = before.map_or(0, |at| at.max(1).min(cells.len().saturating_sub(1)));
    let mut cell = cells.get(recut.columns[column][host].unwrap_or(like))?.clone();
    if let Some(widths) = &recut.widths {
        cell.enter.detail = Detail::Width(widths[position]);
    }
    Some(cell)
}

fn opens(merged: &Merged<'_>, item: &Item, tag: Tag) -> bool {
    let token = merged.any(item);
    token.kind == Kind::Enter && merged.versions.new.tag(token) == Some(tag)
}

/// How many items the table, row or cell has that the first one opens.
fn length(merged: &Merged<'_>, items: &[Item]) -> usize {
    let mut depth = 0;
    let is_last = |item: &Item| {
        let kind = merged.any(item).kind;
        depth += isize::from(kind == Kind::Enter) - isize::from(kind == Kind::Leave);
        depth == 0
    };
    items.iter().position(is_last).map_or(items.len(), |last| last + 1)
}

fn set_detail(merged: &mut Merged<'_>, side: Side, item: &Item, detail: Detail) {
    if let Some(at) = item.index(side) {
        merged.versions[side].tokens.to_mut()[at].detail = detail;
    }
}

fn recut_table(
    merged: &mut Merged<'_>,
    host: Side,
    table: &[Item],
    recut: &Recut,
    made: &mut Vec<Item>,
) {
    if let Some(widths) = &recut.widths {
        set_detail(merged, host.other(), &table[0], Detail::Grid(merged.grids.len() as u32));
        merged.grids.push(widths.clone());
    }
    let mut partners = recut.rows.iter();
    let mut rest = table;
    while let [first, ..] = rest {
        let is_row = opens(merged, first, Tag::Row);
        let row;
        (row, rest) = rest.split_at(if is_row { length(merged, rest) } else { 1 });
        let partner = if is_row && first.index(host).is_some() { partners.next() } else { None };
        match partner.filter(|_| first.only().is_none()) {
            Some(&partner) => recut_row(merged, host, row, (recut, partner), made),
            None => made.extend(row),
        }
    }
}

fn recut_row(
    merged: &mut Merged<'_>,
    host: Side,
    row: &[Item],
    (recut, partner): (&Recut, Option<NodeId>),
    made: &mut Vec<Item>,
) {
    let other = host.other();
    let tokens = &merged.versions[host].tokens[row[0].tokens[host].position()..];
    let models = cells_of(tokens).unwrap_or_default();
    let document = merged.versions[other].document;
    let partners = Vec::from_iter(partner.into_iter().flat_map(|row| document.children(row)));
    made.push(row[0]);
    let mut rest = &row[1..];
    for (at, column) in recut.columns.iter().enumerate() {
        let model = model_cell(&models, host, recut, at);
        if column[host].is_none() {
            let span =
                column[other].and_then(|at| partners.get(at)).map(|&own| &document.node(own).span);
            let cell = model
                .map(|model| added_cell(merged, other, &model, span.cloned().unwrap_or_default()));
            made.extend(cell.into_iter().flatten());
            continue;
        }
        let Some(start) = rest.iter().position(|item| opens(merged, item, Tag::Cell)) else {
            break;
        };
        let end = start + length(merged, &rest[start..]);
        let cell = &rest[start..end];
        made.extend(&rest[..start]);
        if let Some(model) = model {
            set_detail(merged, other, &cell[0], model.enter.detail);
            made.extend(cell);
        } else if cell.iter().all(|item| item.index(host).is_some()) {
            made.extend(cell.iter().map(|item| Item {
                is_sealed: true,
                moved: None,
                ..item.half(host)
            }));
        } else {
            made.extend(cell);
        }
        rest = &rest[end..];
    }
    made.extend(rest);
}

/// A cell with the paragraphs that `side` has in `span`.
fn added_cell(merged: &mut Merged<'_>, side: Side, model: &ModelCell, span: Span) -> Vec<Item> {
    let document = merged.versions[side].document;
    // The words of a new cell are not counted as those of the model's list are.
    let is_listed = merged.versions[side].source.format(model.mark.paragraph).list_id().is_some();
    let paragraph = if is_listed { Default::default() } else { model.mark.paragraph };
    let token = |kind: Kind, span: Span| {
        let format = if kind == Kind::Text { model.run } else { model.mark.format };
        Token { format, paragraph, ..Token::new(kind, span, ElementId::NONE) }
    };
    let mut content = Vec::new();
    for block in document.blocks_in(span).iter().map(|&block| document.node(block)) {
        let words = block.span.start..block.text.end;
        content.extend((!words.is_empty()).then(|| token(Kind::Text, words)));
        content.push(token(Kind::Mark, block.text.end..block.span.end));
    }
    if content.is_empty() {
        content.push(token(Kind::Mark, 0..0));
    }
    let mut items = vec![merged.add_unprinted(side, &model.enter)];
    items.extend(content.into_iter().map(|token| merged.add(side, token)));
    items.push(merged.add_unprinted(side, &model.leave));
    items.into_iter().map(|item| Item { is_sealed: true, ..item }).collect()
}
