//! Keeps the lines that the host sets with tabs. A page shows them as the rows of a table, so each
//! cell that it adds would be a paragraph.

use onediff_model::{Document, NodeId, Side};

use super::cell_ends::cell_and_row;
use super::merged::{Item, Merged};
use crate::source::{Kind, Token};
use crate::xml::ElementId;

/// Puts a tab in place of the mark between two cells of one row.
pub(super) fn join_tabbed_cells(merged: &mut Merged<'_>, host: Side) {
    let items = std::mem::take(&mut merged.items);
    let is_added = |item: &Item| item.only() == Some(host.other()) && !item.is_sealed;
    let mut made: Vec<Item> = Vec::with_capacity(items.len());
    let mut end = 0;
    for run in items.chunk_by(|a, b| is_added(a) && is_added(b)) {
        end += run.len();
        let is_own = |item: &&Item| item.index(host).is_some();
        let is_among_tabs = || {
            let neighbours = [made.iter().rfind(is_own), items[end..].iter().find(is_own)];
            neighbours.into_iter().flatten().any(|item| is_in_tabbed_line(merged, host, item))
        };
        if is_added(&run[0]) && is_among_tabs() {
            add_line(merged, host, run, &mut made);
        } else {
            made.extend(run);
        }
    }
    merged.items = made;
}

fn is_in_tabbed_line(merged: &Merged<'_>, host: Side, item: &Item) -> bool {
    let document = merged.versions[host].document;
    document.block_at(item.span(host).start).is_some_and(|block| {
        cell_and_row(document, block).is_none()
            && document.text()[document.node(block).text.clone()].contains('\t')
    })
}

/// The cell and the row of an added item.
fn place(document: &Document, side: Side, item: &Item) -> Option<(NodeId, NodeId)> {
    cell_and_row(document, document.block_at(item.span(side).start).filter(|_| item.length > 0)?)
}

fn add_line(merged: &mut Merged<'_>, host: Side, mut run: &[Item], made: &mut Vec<Item>) {
    let (side, document) = (host.other(), merged.versions[host.other()].document);
    let is_mark = |merged: &Merged<'_>, item: &Item| merged.any(item).kind == Kind::Mark;
    // A value that fills a blank goes before the mark of the host's line.
    if let Some((cell, row)) = place(document, side, &run[0])
        && let [words, mark, rest @ ..] = run
        && is_mark(merged, mark)
        && words.span(side).start == document.node(cell).span.start
        && document.node(row).span.start < document.node(cell).span.start
        && rest.first().and_then(|next| place(document, side, next)).is_none_or(|own| own.1 != row)
        && let Some(end) = made.pop_if(|last| last.only().is_none() && is_mark(merged, last))
    {
        let before = &merged.versions[host].document.text()[..end.span(host).start];
        if !before.ends_with('\t') {
            made.push(tab(merged, side, words));
        }
        made.extend([*words, end]);
        run = rest;
    }
    for (at, item) in run.iter().enumerate() {
        let next = run.get(at + 1).and_then(|next| place(document, side, next));
        let cells = place(document, side, item).zip(next);
        let parts_cells = cells.is_some_and(|(own, next)| own.0 != next.0 && own.1 == next.1);
        made.push(if parts_cells && is_mark(merged, item) {
            tab(merged, side, item)
        } else {
            *item
        });
    }
}

/// One that looks as the item `like` does.
fn tab(merged: &mut Merged<'_>, side: Side, like: &Item) -> Item {
    let Token { format, paragraph, .. } = *merged.any(like);
    merged.add(
        side,
        Token { format, paragraph, ..Token::new(Kind::Character, 0..0, ElementId::NONE) },
    )
}
