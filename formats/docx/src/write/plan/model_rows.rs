//! The rows of the host after which added rows are made.

use onediff_model::Side;

use super::merged::Merged;
use crate::source::{FormatId, Kind, Token};

/// A row with one of these is merged with others, a heading or partly hidden, which a new one is not.
const NO_MODEL: [&str; 4] = ["w:vMerge", "w:tblHeader", "w:hidden", "w:vanish"];
/// Among so many rows above, one is sought whose number is of the same level as a new row's.
const REACH_ROWS: usize = 48;

/// The tokens of a cell of the host.
#[derive(Clone)]
pub(super) struct ModelCell {
    pub enter: Token,
    pub leave: Token,
    /// That of its first words.
    pub run: FormatId,
    pub mark: Token,
}

pub(super) struct ModelRow {
    pub enter: Token,
    pub leave: Token,
    pub cells: Vec<ModelCell>,
}

/// The row that the host's token at `start` opens.
pub(super) fn model_row(merged: &Merged<'_>, host: Side, start: usize) -> Option<ModelRow> {
    let version = &merged.versions[host];
    let row = whole(&version.tokens[start..])?;
    if version.element(&row[0])?.subtree().any(|own| NO_MODEL.contains(&own.name())) {
        return None;
    }
    Some(ModelRow { enter: row[0].clone(), leave: row.last()?.clone(), cells: cells_of(row)? })
}

/// Those of the row that the first of the `tokens` opens.
pub(super) fn cells_of(tokens: &[Token]) -> Option<Vec<ModelCell>> {
    let mut cells = Vec::new();
    let mut rest = &whole(tokens)?[1..];
    while let Some(next) = rest.iter().position(|token| token.kind == Kind::Enter) {
        let cell = whole(&rest[next..])?;
        let mark = cell.iter().find(|token| token.kind == Kind::Mark)?;
        let words = cell.iter().find(|token| token.kind == Kind::Text);
        let run = words.map_or(FormatId::PLAIN, |words| words.format);
        let [enter, leave, mark] = [&cell[0], cell.last()?, mark].map(Token::clone);
        cells.push(ModelCell { enter, leave, run, mark });
        rest = &rest[next + cell.len()..];
    }
    Some(cells)
}

/// The rows above the one that starts at `start`, nearest first, while Word counts them.
pub(super) fn counted_rows_above(merged: &Merged<'_>, host: Side, start: usize) -> Vec<ModelRow> {
    let tokens = &merged.versions[host].tokens;
    let above = |&start: &usize| {
        let end = tokens[..start].last().filter(|token| token.kind == Kind::Leave)?;
        tokens[..start - 1].iter().rposition(|own| own.element == end.element)
    };
    let starts = std::iter::successors(above(&start), above).take(REACH_ROWS);
    let is_counted = |row: &ModelRow| {
        row.cells.first().is_some_and(|cell| has_label(merged, host, cell.mark.start.get()))
    };
    starts.map_while(|at| model_row(merged, host, at).filter(is_counted)).collect()
}

pub(super) fn has_label(merged: &Merged<'_>, side: Side, offset: usize) -> bool {
    let document = merged.versions[side].document;
    document.block_at(offset).is_some_and(|block| !document.node(block).label.is_empty())
}

/// The tokens up to the end of the row or cell that the first one starts.
fn whole(tokens: &[Token]) -> Option<&[Token]> {
    let element = tokens.first()?.element;
    let end = tokens.iter().position(|own| own.kind == Kind::Leave && own.element == element)?;
    Some(&tokens[..=end])
}
