//! Finds text that two layouts only read in a different order: cells, notes, text boxes and running
//! lines.

use std::hash::BuildHasher;

use onediff_model::{Document, NodeId, NodeKind, Pair, Side, Structure};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::draft::{Draft, Hunk, Role};
use crate::tokens::{Corpus, Edge, Key, Token, Tokens};
use crate::tree::cell_of;

/// How many tokens on each side of a page break may belong to a row that it cut.
const NEAR_BREAK: usize = 150;
/// How many passages apart the two readings of one row may lie.
const NEAR_DRAFTS: usize = 4;
/// A part is tried against this many equal ones, so that a column of "Yes" is no all-pairs work.
const COPIES_TRIED: usize = 64;
/// The most cells of a row.
const ROW_CELLS: usize = 24;
/// A row of more paragraphs than this is no block of names and titles.
const ROW_BLOCKS: usize = 64;

/// The part of a hunk that lies in one block.
struct Part {
    tokens: Tokens,
    draft: usize,
    story: NodeKind,
    is_in_cell: bool,
    is_whole_cell: bool,
    is_whole_block: bool,
    is_by_page_break: bool,
    row: Option<NodeId>,
    column: Option<Column>,
    /// The row in which the other side's text runs on, within one cell, across its place.
    interrupted_row: Option<NodeId>,
    /// Whether its side of the passage has other parts, as where a table was read down its columns.
    is_among_many: bool,
    /// A digest of what the other side has in its place, if it is all of its own side there.
    replaced_by: Option<u64>,
    /// Where the other side may have it: not beyond the lines above and below it in its cell.
    room: Tokens,
    is_scanned: bool,
    /// Digests of what stands above and below it in its column.
    neighbours: [Option<u64>; 2],
}

/// Where a cell stands in its row.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    cells_in_row: usize,
}

/// Whether the layout explains why two equal parts stand in different places.
///
/// Values that changed places in a table, and words that went from one cell to another, are
/// changes.
fn is_layout(old: &Part, new: &Part) -> bool {
    if old.story != new.story {
        return true;
    } else if has_passed_neighbour(old, new) || is_swapped(old, new) {
        return false;
    }
    let are_cells = old.is_whole_cell && new.is_whole_cell;
    let is_one_a_cell = old.is_whole_cell != new.is_whole_cell;
    let is_cut_row = old.draft.abs_diff(new.draft) <= NEAR_DRAFTS
        && (old.is_by_page_break || new.is_by_page_break)
        && (old.interrupted_row.or(new.interrupted_row).is_some() || is_one_a_cell);
    let is_other_grid = old.draft == new.draft
        && (old.is_in_cell || new.is_in_cell)
        && (old.is_in_cell != new.is_in_cell || old.is_whole_block != new.is_whole_block);
    let keeps_its_line = old.room.contains(new.tokens.start) && new.room.contains(old.tokens.start);
    is_cut_row
        || is_other_grid
            && !are_cells
            && keeps_its_line
            && !changes_row(old, new)
            && !changes_column(old, new)
        || is_read_amid_its_row(old, new)
        || is_read_amid_its_row(new, old)
}

/// Whether what stood above it in its column now stands below it, or the reverse. No way of reading
/// a table does that.
fn has_passed_neighbour(old: &Part, new: &Part) -> bool {
    [(0, 1), (1, 0)].into_iter().any(|(was, is)| {
        let neighbour = old.neighbours[was];
        neighbour.is_some()
            && neighbour == new.neighbours[is]
            && neighbour != new.neighbours[was]
            && neighbour != old.neighbours[is]
    })
}

/// Whether it changed places with another text, and all between them stayed, as with the names in a
/// signature block.
fn is_swapped(old: &Part, new: &Part) -> bool {
    old.replaced_by.is_some() && old.replaced_by == new.replaced_by
}

/// A scan loses the faint rules of a form, and then a caption that is centred in its row is read
/// between the paragraphs beside it.
fn is_read_amid_its_row(read: &Part, cell: &Part) -> bool {
    read.is_scanned
        && read.is_whole_block
        && cell.is_whole_block
        && cell.row.is_some()
        && read.interrupted_row == cell.row
}

/// A cell that is centred in its row may be read amid the lines of its neighbour. Text that is read
/// amid a cell of another row, or that alone passes whole cells, has changed its row.
fn changes_row(old: &Part, new: &Part) -> bool {
    let rows = [old.interrupted_row.zip(new.row), new.interrupted_row.zip(old.row)];
    let is_alone = [old, new].iter().all(|own| own.interrupted_row.is_none() && !own.is_among_many);
    is_alone || rows.into_iter().flatten().any(|(interrupted, own)| interrupted != own)
}

/// Two rows of as many cells are the same grid, so a name under another heading was put there.
fn changes_column(old: &Part, new: &Part) -> bool {
    let columns = old.column.zip(new.column);
    columns.is_some_and(|(old, new)| old.cells_in_row == new.cells_in_row && old.index != new.index)
}

/// Equal tokens that one side has deleted and the other inserted, where the layout explains it.
pub(crate) fn reordered(corpus: &Corpus, drafts: &[Draft]) -> Vec<Pair<Tokens>> {
    let mut left = Pair::from_fn(|side| parts(corpus, drafts, side));
    let mut found = pair_off(corpus, &mut left, is_layout);
    for side in Side::BOTH {
        found.extend(cut_cells(corpus, &mut left, side));
    }
    // A running line or a text box may be set out with tabs on one side, and read as cells on the
    // other.
    let mut pieces = Pair::from_fn(|side| {
        left[side].iter().flat_map(|part| between_tabs(corpus, side, part)).collect()
    });
    found.extend(pair_off(corpus, &mut pieces, |old, new| old.story != new.story));
    found
}

/// Takes the equal parts that `fit` each other out of `parts`.
fn pair_off(
    corpus: &Corpus,
    parts: &mut Pair<Vec<Part>>,
    fit: fn(&Part, &Part) -> bool,
) -> Vec<Pair<Tokens>> {
    let mut waiting: FxHashMap<&[Key], Vec<usize>> = FxHashMap::default();
    for (index, part) in parts.old.iter().enumerate() {
        waiting.entry(corpus.keys(Side::Old, &part.tokens)).or_default().push(index);
    }
    let mut found = Vec::new();
    let mut is_taken = vec![false; parts.old.len()];
    parts.new.retain(|new| {
        let Some(copies) = waiting.get_mut(corpus.keys(Side::New, &new.tokens)) else {
            return true;
        };
        let Some(position) =
            copies.iter().take(COPIES_TRIED).position(|&old| fit(&parts.old[old], new))
        else {
            return true;
        };
        let old = copies.remove(position);
        is_taken[old] = true;
        found.push(Pair::new(parts.old[old].tokens.clone(), new.tokens.clone()));
        false
    });
    remove_taken(&mut parts.old, is_taken);
    found
}

/// Takes out the paragraphs of cells that a page break on `side` cut in two, and that the other
/// side has whole.
fn cut_cells(corpus: &Corpus, parts: &mut Pair<Vec<Part>>, side: Side) -> Vec<Pair<Tokens>> {
    let other = side.other();
    let version = &corpus.versions[side];
    let cells = parts[other].iter().enumerate().filter(|(_, part)| part.is_in_cell);
    let mut whole: FxHashMap<&[Key], usize> =
        cells.map(|(index, part)| (corpus.keys(other, &part.tokens), index)).collect();
    let halves: Vec<usize> = (0..parts[side].len())
        .filter(|&index| parts[side][index].is_by_page_break && parts[side][index].is_whole_block)
        .collect();
    let mut found = Vec::new();
    let mut is_taken = parts.as_ref().map(|parts| vec![false; parts.len()]);
    for (position, &first) in halves.iter().enumerate() {
        for &second in halves[position + 1..].iter().take(ROW_CELLS) {
            let [head, tail] = [first, second].map(|index| &parts[side][index]);
            let are_across_break = version.page(head.tokens.start)
                != version.page(tail.tokens.start)
                && tail.tokens.start <= head.tokens.end + 2 * NEAR_BREAK;
            if is_taken[side][first] || is_taken[side][second] || !are_across_break {
                continue;
            }
            let Some(index) =
                whole.remove(&*[head, tail].map(|half| corpus.keys(side, &half.tokens)).concat())
            else {
                continue;
            };
            let Tokens { start, end } = parts[other][index].tokens;
            let cut = start + head.tokens.len();
            found.extend([
                Pair::facing(side, head.tokens.clone(), start.to(cut)),
                Pair::facing(side, tail.tokens.clone(), cut.to(end)),
            ]);
            is_taken[side][first] = true;
            is_taken[side][second] = true;
            is_taken[other][index] = true;
        }
    }
    remove_taken(&mut parts.old, is_taken.old);
    remove_taken(&mut parts.new, is_taken.new);
    found
}

fn remove_taken(parts: &mut Vec<Part>, is_taken: Vec<bool>) {
    let mut is_taken = is_taken.into_iter();
    parts.retain(|_| is_taken.next() == Some(false));
}

fn between_tabs(corpus: &Corpus, side: Side, part: &Part) -> Vec<Part> {
    let version = &corpus.versions[side];
    let mut start = part.tokens.start;
    let after_tabs = part.tokens.clone().skip(1).filter(|&token| {
        let gap = version.gap_before(token);
        gap.contains('\t') || gap.contains("   ")
    });
    let ends = after_tabs.chain([part.tokens.end]);
    let pieces = ends.map(|end| std::mem::replace(&mut start, end).to(end));
    pieces.map(|tokens| Part { tokens, room: part.room.clone(), ..*part }).collect()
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
fn parts(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Part> {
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
