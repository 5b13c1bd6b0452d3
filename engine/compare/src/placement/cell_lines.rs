//! Finds the values that stand beside another line of the cell before theirs, since empty lines
//! were added or removed above them. Many a table is one row, with a list in each cell.

use onediff_model::{Document, MARK, NodeId, Pair, Side, Span};

use super::columns::holder;
use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::Corpus;
use crate::tree::tables;
use crate::wording;

/// A longer line, in bytes, may wrap, so that the lines after it cannot be counted.
const LONGEST_LINE: usize = 60;

pub(super) fn shifted_values(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let document = corpus.document(Side::Old);
    let mut found = Vec::new();
    for table in tables(document).filter(|_| !corpus.is_inferred) {
        for row in document.children(table) {
            let Some(first) = document.children(row).next() else { continue };
            if lines(document, first).nth(1).is_none() || document.story_kind(row).is_private() {
                continue;
            }
            let mut new_row = Vec::new();
            let mut followed = document
                .children(row)
                .map(|old| Some(Pair::new(old, holder(corpus, partners, old, &mut new_row)?.cell)));
            let Some(names) = followed.next().flatten().and_then(|cells| names(corpus, cells))
            else {
                continue;
            };
            for cells in followed.flatten() {
                found.extend(shifted(corpus, cells, &names));
            }
        }
    }
    found
}

fn lines(document: &Document, cell: NodeId) -> impl Iterator<Item = Span> {
    let span = document.node(cell).span.clone();
    let mut start = span.start;
    document.text()[span].split_inclusive([MARK, '\n']).map(move |line| {
        let own = start..start + line.trim_end_matches([MARK, '\n']).trim_end().len();
        start += line.len();
        own
    })
}

/// The lines of a row's first cell, if they are short and have not changed.
fn names<'a>(corpus: &Corpus<'a>, cells: Pair<NodeId>) -> Option<Vec<&'a str>> {
    let Pair { old, new } = Pair::from_fn(|side| {
        let document = corpus.document(side);
        Vec::from_iter(lines(document, cells[side]).map(|line| &document.text()[line]))
    });
    (old == new && old.iter().all(|name| name.len() <= LONGEST_LINE)).then_some(old)
}

/// The first value of a cell that went from beside one name to beside another.
fn shifted(corpus: &Corpus, cells: Pair<NodeId>, names: &[&str]) -> Option<Displacement> {
    let Pair { old, new } = Pair::from_fn(|side| {
        lines(corpus.document(side), cells[side]).enumerate().filter(|(_, line)| !line.is_empty())
    });
    let values = old.zip(new).map(|(old, new)| (Pair::new(old.0, new.0), Pair::new(old.1, new.1)));
    let (heights, spans) = values
        .take_while(|(_, spans)| {
            let texts = corpus.texts(spans);
            texts.old == texts.new && texts.old.len() <= LONGEST_LINE
        })
        .find(|(heights, _)| heights.old != heights.new)?;
    let beside = Pair::new(*names.get(heights.old)?, *names.get(heights.new)?);
    let words = corpus.texts(&spans).new;
    let is_value = words.contains(char::is_numeric) || !words.contains(' ');
    let are_other_names = beside.old != beside.new && Side::all(|side| !beside[side].is_empty());
    (is_value && are_other_names).then(|| Displacement {
        spans,
        story: corpus.document(Side::New).story_kind(cells.new),
        detail: wording::other_line(beside),
    })
}
