//! Finds text that two layouts only read in a different order: cells, notes, text boxes and running
//! lines.

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use super::parts::{NEAR_BREAK, Part, parts};
use crate::draft::Draft;
use crate::tokens::{Corpus, Key, Tokens};

/// How many passages apart the two readings of one row may lie.
const NEAR_DRAFTS: usize = 4;
/// A part is tried against this many equal ones, so that a column of "Yes" is no all-pairs work.
const COPIES_TRIED: usize = 64;
/// The most cells of a row.
const ROW_CELLS: usize = 24;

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
