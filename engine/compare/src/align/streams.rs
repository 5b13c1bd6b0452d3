//! Aligns blocks whose borders were only guessed from pages.
//!
//! A page break may cut a paragraph anywhere, so only the sure blocks are paired, and the text
//! between them is compared as one stream, but for the rows of tables.

use onediff_model::{NodeId, Pair, Side};
use rustc_hash::FxHashSet;

use super::grids::Grids;
use super::sequence::{Match, Sequences};
use super::sorted_tables::{SortedTable, precedes, sorted_tables};
use crate::tokens::{Content, Corpus};
use crate::tree::is_in_cell;

/// An equal block of this many words is at its true place; a shorter one, unless a numbered
/// heading, may be a stray line.
const SURE_WORDS: usize = 8;

/// Cuts two lists of blocks into sure anchors and the streams between them. Together they cover
/// both.
pub(super) fn streams(corpus: &Corpus, blocks: Pair<&[NodeId]>) -> Vec<Match> {
    let mut anchors = Sequences::new(corpus, blocks).pair();
    let repeated = repeated_in_cells(corpus, blocks);
    anchors.retain(|anchor| {
        is_sure(corpus, Pair::from_fn(|side| blocks[side][anchor[side].start]), &repeated)
    });
    let mut anchors = with_rows(anchors, sorted_tables(corpus, blocks));
    anchors.push(blocks.map(|blocks| blocks.len()..blocks.len()));

    let grids = Grids { corpus, blocks };
    let mut streams = Vec::new();
    let mut from = Pair::new(0, 0);
    for anchor in anchors {
        streams.extend(grids.cut(Pair::from_fn(|side| from[side]..anchor[side].start)));
        from = anchor.as_ref().map(|range| range.end);
        streams.extend(grids.cut(anchor));
    }
    streams.retain(|stream| !stream.old.is_empty() || !stream.new.is_empty());
    streams
}

/// Puts the rows of each table in place of the anchors within it. A table that has passed other
/// text is left to the search for moves.
fn with_rows(anchors: Vec<Match>, tables: Vec<SortedTable>) -> Vec<Match> {
    let mut all = Vec::with_capacity(anchors.len());
    let mut rest = &anchors[..];
    for SortedTable { blocks, streams } in tables {
        let first = rest.partition_point(|anchor| precedes(anchor, &blocks));
        let end = rest.partition_point(|anchor| !precedes(&blocks, anchor));
        let is_within =
            |anchor: &Match| Side::any(|side| blocks[side].contains(&anchor[side].start));
        if rest[first..end].iter().all(is_within) {
            all.extend_from_slice(&rest[..first]);
            all.extend(streams);
            rest = &rest[end..];
        }
    }
    all.extend_from_slice(rest);
    all
}

/// What stands in several cells. A reader of pages may have run one copy into the line before it,
/// and the copy in the next cell must not take its place.
fn repeated_in_cells(corpus: &Corpus, blocks: Pair<&[NodeId]>) -> FxHashSet<Content> {
    let mut repeated = FxHashSet::default();
    for side in Side::BOTH {
        let version = &corpus.versions[side];
        let mut seen = FxHashSet::default();
        let in_cells = blocks[side].iter().filter(|&&block| is_in_cell(version.document, block));
        let contents = in_cells.map(|&block| version.content(block));
        repeated.extend(contents.filter(|&content| !seen.insert(content)));
    }
    repeated
}

fn is_sure(corpus: &Corpus, blocks: Pair<NodeId>, repeated: &FxHashSet<Content>) -> bool {
    let nodes = Pair::from_fn(|side| corpus.document(side).node(blocks[side]));
    let is_numbered_heading = Side::all(|side| !nodes[side].label.is_empty())
        && Side::any(|side| nodes[side].heading.is_some());
    let words = corpus.words(Side::Old, &corpus.versions.old.tokens_of(blocks.old));
    let needed = if is_numbered_heading { 1 } else { SURE_WORDS };
    // The label that one lacks may stand before it, where its reader took it for text.
    let are_labelled_alike = nodes.old.label.is_empty() == nodes.new.label.is_empty();
    let is_alone = !repeated.contains(&corpus.versions.old.content(blocks.old));
    corpus.have_same_content(blocks) && words >= needed && are_labelled_alike && is_alone
        || corpus.settings.is_pinned(blocks)
}
