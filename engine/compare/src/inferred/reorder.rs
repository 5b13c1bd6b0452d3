//! Finds text that two layouts only read in a different order: cells, notes, text boxes and running lines.

use rustc_hash::FxHashMap;

use crate::edits::{Draft, Role};
use crate::tokens::{Corpus, Edge, Tokens};
use crate::{NodeId, NodeKind, OBJECT, Pair, Side};

/// How many tokens on each side of a page break may belong to a row that it cut.
const NEAR_BREAK: usize = 150;
/// How many passages apart the two readings of one row may lie.
const NEAR_DRAFTS: usize = 4;

/// The part of a hunk that lies in one block.
struct Part {
    tokens: Tokens,
    draft: usize,
    story: NodeKind,
    is_in_cell: bool,
    is_whole_cell: bool,
    is_whole_block: bool,
    is_by_page_break: bool,
    /// Whether the other side's text runs on, within one cell, across its place.
    interrupts_cell: bool,
}

/// Whether the layout explains why two equal parts stand in different places.
///
/// Values that changed places in a table, and words that went from one cell to another, are changes.
fn is_layout(old: &Part, new: &Part) -> bool {
    let either = |holds: fn(&Part) -> bool| holds(old) || holds(new);
    let is_near = old.draft.abs_diff(new.draft) <= NEAR_DRAFTS;
    let are_cells = old.is_whole_cell && new.is_whole_cell;
    let is_cut_row = either(|part| part.is_by_page_break)
        && (either(|part| part.interrupts_cell) || either(|part| part.is_whole_cell) && !are_cells);
    let is_other_grid = old.is_in_cell != new.is_in_cell || old.is_whole_block != new.is_whole_block;
    old.story != new.story
        || is_near && is_cut_row
        || old.draft == new.draft && either(|part| part.is_in_cell) && is_other_grid && !are_cells
}

/// Equal tokens that one side has deleted and the other inserted, where the layout explains it.
pub(crate) fn reordered(corpus: &Corpus, drafts: &[Draft]) -> Vec<Pair<Tokens>> {
    let mut left = Pair::from_fn(|side| parts(corpus, drafts, side));
    let mut found = pair_off(corpus, &mut left, is_layout);
    Side::BOTH.into_iter().for_each(|side| found.extend(cut_cells(corpus, &mut left, side)));
    // A running line or a text box may be set out with tabs on one side, and read as cells on the other.
    let mut pieces =
        Pair::from_fn(|side| left[side].iter().flat_map(|part| between_tabs(corpus, side, part)).collect());
    found.extend(pair_off(corpus, &mut pieces, |old, new| old.story != new.story));
    found
}

/// Takes the equal parts that `fit` each other out of `parts`.
fn pair_off(
    corpus: &Corpus,
    parts: &mut Pair<Vec<Part>>,
    fit: fn(&Part, &Part) -> bool,
) -> Vec<Pair<Tokens>> {
    let mut waiting: FxHashMap<&[u32], Vec<usize>> = FxHashMap::default();
    for (index, part) in parts.old.iter().enumerate() {
        waiting.entry(corpus.keys(Side::Old, &part.tokens)).or_default().push(index);
    }
    let (mut found, mut is_taken) = (Vec::new(), vec![false; parts.old.len()]);
    parts.new.retain(|new| {
        let Some(copies) = waiting.get_mut(corpus.keys(Side::New, &new.tokens)) else { return true };
        let Some(position) = copies.iter().take(64).position(|&old| fit(&parts.old[old], new)) else {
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

/// Takes out the paragraphs of cells that a page break on `side` cut in two, and that the other side has whole.
fn cut_cells(corpus: &Corpus, parts: &mut Pair<Vec<Part>>, side: Side) -> Vec<Pair<Tokens>> {
    /// The most cells of a row.
    const CELLS: usize = 24;
    let (other, page) = (side.other(), |part: &Part| {
        corpus.document(side).page_at(corpus.versions[side].start(part.tokens.start))
    });
    let cells = parts[other].iter().enumerate().filter(|(_, part)| part.is_in_cell);
    let mut whole: FxHashMap<&[u32], usize> =
        cells.map(|(index, part)| (corpus.keys(other, &part.tokens), index)).collect();
    let halves: Vec<usize> = (0..parts[side].len())
        .filter(|&index| parts[side][index].is_by_page_break && parts[side][index].is_whole_block)
        .collect();
    let (mut found, mut is_taken) = (Vec::new(), parts.as_ref().map(|parts| vec![false; parts.len()]));
    for (position, &first) in halves.iter().enumerate() {
        for &second in halves[position + 1..].iter().take(CELLS) {
            let [head, tail] = [first, second].map(|index| &parts[side][index]);
            if is_taken[side][first]
                || is_taken[side][second]
                || page(head) == page(tail)
                || head.tokens.end + 2 * NEAR_BREAK < tail.tokens.start
            {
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
                Pair::facing(side, head.tokens.clone(), start..cut),
                Pair::facing(side, tail.tokens.clone(), cut..end),
            ]);
            (is_taken[side][first], is_taken[side][second], is_taken[other][index]) = (true, true, true);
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
    let is_tab = |token: &usize| {
        let gap = &version.document.text()[version.end(token - 1)..version.start(*token)];
        gap.contains('\t') || gap.contains("   ")
    };
    let mut start = part.tokens.start;
    let ends = (start + 1..part.tokens.end).filter(is_tab).chain([part.tokens.end]);
    ends.map(|end| Part { tokens: std::mem::replace(&mut start, end)..end, ..*part }).collect()
}

fn cell_of(corpus: &Corpus, side: Side, token: usize) -> Option<NodeId> {
    let (version, document) = (&corpus.versions[side], corpus.document(side));
    let block = (token < version.keys.len()).then(|| version.block_of(token))?;
    document.node(block).parent.filter(|&parent| document.node(parent).kind == NodeKind::Cell)
}

fn parts(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Part> {
    let (version, document) = (&corpus.versions[side], corpus.document(side));
    let page = |token: usize| document.page_at(version.start(token.min(version.keys.len() - 1)));
    let mut parts = Vec::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| !draft.story.is_private()) {
        for hunk in draft.hunks.iter().filter(|hunk| hunk.role == Role::Text) {
            let opposite = &hunk.tokens[side.other()];
            let around = [opposite.start.wrapping_sub(1), opposite.end]
                .map(|token| cell_of(corpus, side.other(), token));
            for mut tokens in version.cut(hunk.tokens[side].clone(), Edge::Block) {
                if version.edge(tokens.start) != Edge::Block && version.edge(tokens.end) != Edge::Block {
                    continue;
                }
                let (cell, is_whole_block) =
                    (cell_of(corpus, side, tokens.start), version.is_whole_blocks(&tokens));
                let is_whole_cell = cell.is_some_and(|cell| version.tokens_of(cell) == tokens);
                // A logo may be in a running line on one side only.
                tokens.start += (tokens.start..tokens.end - 1)
                    .take_while(|&token| version.text(token).starts_with(OBJECT))
                    .count();
                parts.push(Part {
                    draft: index,
                    story: draft.story,
                    is_in_cell: cell.is_some(),
                    is_whole_cell,
                    is_whole_block,
                    is_by_page_break: page(tokens.start.saturating_sub(NEAR_BREAK))
                        != page(tokens.end + NEAR_BREAK),
                    interrupts_cell: around[0].is_some() && around[0] == around[1],
                    tokens,
                });
            }
        }
    }
    parts
}
