//! Finds the values that tabs set under one heading, and that the other version's page has under
//! another. A page shows a list with tabs as a table.

use onediff_model::{NodeId, Pair, Side, Span, Structure};

use super::displacement::Displacement;
use super::partners::Partners;
use super::tabs::{Stop, place};
use crate::tokens::{Corpus, Token};
use crate::tree::cell_of;
use crate::wording;

/// A word that opens a cell in one version, and stands at a stated stop in the other.
struct Entry {
    spans: Pair<Span>,
    stop: Stop,
    row: NodeId,
    column: usize,
    /// How many cells its row has.
    width: usize,
}

pub(super) fn shifted_values(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let is_printed = |side: &Side| corpus.document(*side).structure() == Structure::Inferred;
    let Some(printed) = Side::BOTH.into_iter().find(is_printed) else { return Vec::new() };
    if is_printed(&printed.other()) || corpus.has_scan() {
        return Vec::new();
    }
    let version = &corpus.versions.old;
    let openers = version.tokens_of(NodeId::BODY).filter(|&token| match printed {
        Side::Old => version.opens_block(&token.alone()),
        Side::New => token != Token::FIRST && version.gap_before(token).contains('\t'),
    });
    let entries =
        openers.filter_map(|old| entry(corpus, printed, Pair::new(old, partners.of(old)?)));
    let entries = Vec::from_iter(entries);

    let table = |entry: &Entry| corpus.document(printed).node(entry.row).parent;
    let mut found = Vec::new();
    for own in entries.chunk_by(|a, b| table(a) == table(b)) {
        let (headings, values) = own.split_at(own.partition_point(|entry| entry.row == own[0].row));
        let moved = values.iter().filter(|value| has_other_heading(value, headings));
        found.extend(moved.map(|value| Displacement {
            spans: value.spans.clone(),
            story: corpus.document(printed).story_kind(value.row),
            detail: wording::OTHER_TAB_COLUMN.to_owned(),
        }));
    }
    found
}

fn entry(corpus: &Corpus, printed: Side, tokens: Pair<Token>) -> Option<Entry> {
    let (_, words, stop) = place(corpus, printed.other(), tokens[printed.other()])?;
    let version = &corpus.versions[printed];
    let cell = cell_of(version.document, version.block_of(tokens[printed]))?;
    let row = version.document.node(cell).parent?;
    let own = version.tokens_of(cell);
    (stop.is_stated && own.start == tokens[printed]).then_some(())?;
    Some(Entry {
        spans: Pair::facing(printed, version.span(&own), words),
        stop,
        row,
        column: version.document.children(row).position(|own| own == cell)?,
        width: version.document.children(row).count(),
    })
}

fn has_other_heading(value: &Entry, headings: &[Entry]) -> bool {
    let by_stop = headings.iter().position(|heading| heading.stop.meets(value.stop));
    let by_cell = headings
        .iter()
        .position(|heading| (heading.column, heading.width) == (value.column, value.width));
    by_stop.zip(by_cell).is_some_and(|(by_stop, by_cell)| by_stop != by_cell)
}
