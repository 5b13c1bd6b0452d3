//! Cuts hunks at the borders of blocks, and notes where each part stands in its table and on its
//! page.

use std::hash::BuildHasher;

use onediff_model::{Document, NodeId, NodeKind, Side, Structure};
use rustc_hash::FxBuildHasher;

use crate::draft::{Draft, Hunk, Role};
use crate::tokens::{Corpus, Edge, Token, Tokens};
use crate::tree::cell_of;

/// How many tokens on each side of a page break may belong to a row that it cut.
pub(super) const NEAR_BREAK: usize = 150;
/// A row of more paragraphs than this is no block of names and titles.
const ROW_BLOCKS: usize = 64;

/// The part of a hunk that lies in one block.
pub(super) struct Part {
    pub tokens: Tokens,
    pub draft: usize,
    pub story: NodeKind,
    pub is_in_cell: bool,
    pub is_whole_cell: bool,
    pub is_whole_block: bool,
    pub is_by_page_break: bool,
    pub row: Option<NodeId>,
    pub column: Option<Column>,
    /// The row in which the other side's text runs on, within one cell, across its place.
    pub interrupted_row: Option<NodeId>,
    /// Whether its side of the passage has other parts, as where a table was read down its columns.
    pub is_among_many: bool,
    /// A digest of what the other side has in its place, if it is all of its own side there.
    pub replaced_by: Option<u64>,
    /// Where the other side may have it: not beyond the lines above and below it in its cell.
    pub room: Tokens,
    pub is_scanned: bool,
    /// Digests of what stands above and below it in its column.
    pub neighbours: [Option<u64>; 2],
}

/// Where a cell stands in its row.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub index: usize,
    pub cells_in_row: usize,
}

fn cell_at(corpus: &Corpus, side: Side, token: Token) -> Option<NodeId> {
    let version = &corpus.versions[side];
    if !version.all().contains(token) {
        return None;
    }
    cell_of(version.document, version.block_of(token))
}

fn column_of(document: &Document, cell: NodeId) -> Option<Column> {
    let row = document.node(cell).parent?;
    let index = document.children(row).position(|own| own == cell)?;
    Some(Column { index, cells_in_row: document.children(row).count() })
}

/// The row of the cell that has the tokens just before and just after `tokens`.
fn row_around(corpus: &Corpus, side: Side, tokens: &Tokens) -> Option<NodeId> {
    let before = cell_at(corpus, side, tokens.start.previous()?)?;
    corpus
        .document(side)
        .node(before)
        .parent
        .filter(|_| Some(before) == cell_at(corpus, side, tokens.end))
}

/// Digests of the rest of a cell before and after `tokens`, or of the cells above and below a whole
/// one.
fn neighbours(corpus: &Corpus, side: Side, cell: NodeId, tokens: &Tokens) -> [Option<u64>; 2] {
    let version = &corpus.versions[side];
    let document = version.document;
    let whole = version.tokens_of(cell);
    let around = if whole != *tokens {
        [Some(whole.start.to(tokens.start)), Some(tokens.end.to(whole.end))]
    } else if let Some(row) = document.node(cell).parent {
        let column = document.children(row).position(|own| own == cell);
        let Tokens { start, end } = version.tokens_of(row);
        [start.previous(), Some(end)].map(|token| {
            let other_row = document.node(cell_at(corpus, side, token?)?).parent?;
            Some(version.tokens_of(document.children(other_row).nth(column?)?))
        })
    } else {
        [None, None]
    };
    around.map(|neighbour| {
        let keys =
            corpus.keys(side, &neighbour.filter(|own| (1..=NEAR_BREAK).contains(&own.len()))?);
        // To pass its like changes nothing.
        (keys != corpus.keys(side, tokens)).then(|| FxBuildHasher.hash_one(keys))
    })
}

/// In whatever order a page is read, the lines of one cell keep theirs. A line that its row has twice
/// may have been matched with the other copy, and tells nothing.
fn room(corpus: &Corpus, side: Side, draft: &Draft, hunk: &Hunk, cell: NodeId) -> Option<Tokens> {
    let version = &corpus.versions[side];
    let document = version.document;
    let blocks = document.blocks_in(document.node(document.node(cell).parent?).span.clone());
    if document.structure() != Structure::Stated || blocks.len() > ROW_BLOCKS {
        return None;
    }
    let partner_in_own_line = |token: Token| {
        let block = (cell_at(corpus, side, token)? == cell).then(|| version.block_of(token))?;
        let copies = blocks.iter().filter(|&&own| version.content(own) == version.content(block));
        let is_kept = version.tokens_of(block).all(|own| draft.partner(side, own).is_some());
        draft.partner(side, token).filter(|_| is_kept && copies.count() == 1)
    };
    let all = corpus.versions[side.other()].all();
    let above = hunk.tokens[side].start.previous().and_then(partner_in_own_line);
    let below = partner_in_own_line(hunk.tokens[side].end);
    Some(above.unwrap_or(all.start).to(below.unwrap_or(all.end)))
}

/// The parts of the hunks that start or end a block.
pub(super) fn parts(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Part> {
    let version = &corpus.versions[side];
    let mut parts = Vec::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| !draft.story.is_private()) {
        let first = parts.len();
        for hunk in draft.hunks.iter().filter(|hunk| hunk.role == Role::Text) {
            let interrupted_row = row_around(corpus, side.other(), &hunk.tokens[side.other()]);
            let facing = corpus.keys(side.other(), &hunk.tokens[side.other()]);
            for mut tokens in version.cut(hunk.tokens[side].clone(), Edge::Block) {
                if version.edge(tokens.start) != Edge::Block
                    && version.edge(tokens.end) != Edge::Block
                {
                    continue;
                }
                let cell = cell_at(corpus, side, tokens.start);
                let is_whole_block = version.is_whole_blocks(&tokens);
                let is_whole_cell = cell.is_some_and(|cell| version.tokens_of(cell) == tokens);
                let neighbours =
                    cell.map_or([None; 2], |cell| neighbours(corpus, side, cell, &tokens));
                let replaced_by = (tokens == hunk.tokens[side] && !facing.is_empty())
                    .then(|| FxBuildHasher.hash_one(facing));
                // A logo may be in a running line on one side only.
                while tokens.len() > 1 && corpus.is_object(side, tokens.start) {
                    tokens.start = tokens.start + 1;
                }
                let earlier = tokens.start.back(NEAR_BREAK);
                let later = (tokens.end + NEAR_BREAK).min(version.all().end - 1);
                parts.push(Part {
                    tokens: tokens.clone(),
                    draft: index,
                    story: corpus.story_at(side, tokens.start),
                    is_in_cell: cell.is_some(),
                    is_whole_cell,
                    is_whole_block,
                    is_by_page_break: version.page(earlier) != version.page(later),
                    row: cell.and_then(|cell| version.document.node(cell).parent),
                    column: cell.and_then(|cell| column_of(version.document, cell)),
                    interrupted_row,
                    is_among_many: false,
                    replaced_by,
                    room: cell
                        .and_then(|cell| room(corpus, side, draft, hunk, cell))
                        .unwrap_or(corpus.versions[side.other()].all()),
                    is_scanned: corpus.is_scan(side),
                    neighbours,
                });
            }
        }
        let is_among_many = parts.len() - first > 1;
        parts[first..].iter_mut().for_each(|part| part.is_among_many = is_among_many);
    }
    parts
}
