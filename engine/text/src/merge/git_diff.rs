//! The difference that git finds. Where it is not the shortest, the shortest would give other
//! conflicts, so none of the numbers here is free to tune.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::myers::{Budget, trim};
use crate::{Hunk, Marks};

/// No search takes a shortcut before it has explored so many edits.
const LEAST_BUDGET: isize = 256;
/// A line that the other side has so many times is common, however long the file is.
const ALWAYS_COMMON: usize = 1024;
/// So many lines on either side of a common line decide whether it is matched.
const NEIGHBOURS: usize = 100;
/// A common line is matched unless more than so many lines around it have no match, for each one
/// that is common.
const UNMATCHED_PER_COMMON: usize = 3;

pub(super) fn changes(old: &[u32], new: &[u32]) -> Vec<Hunk> {
    let mut marks = Marks::new(old, new);
    let part = trim(old, new, marks.whole());
    let old_kept = worth_matching(old, part.old.clone(), new);
    let new_kept = worth_matching(new, part.new.clone(), old);
    let size = old_kept.iter().chain(&new_kept).filter(|&&is_kept| is_kept).count();
    let most = LEAST_BUDGET.max(rough_root(size + 3) as isize);
    marks.solve_kept(part, [&old_kept, &new_kept], Budget { hasty: LEAST_BUDGET, most });
    marks.settle();
    marks.hunks()
}

/// A power of two near the square root.
fn rough_root(number: usize) -> usize {
    1 << (usize::BITS - number.leading_zeros()).div_ceil(2)
}

/// A line that the other side lacks is not worth matching. Nor is a common one, such as a blank
/// line, that stands among many of those.
fn worth_matching(lines: &[u32], part: Range<usize>, other: &[u32]) -> Vec<bool> {
    let common_from = rough_root(lines.len()).min(ALWAYS_COMMON);
    let mut counts = FxHashMap::<u32, usize>::default();
    for &line in other {
        *counts.entry(line).or_default() += 1;
    }
    let copies: Vec<usize> =
        lines[part].iter().map(|line| counts.get(line).copied().unwrap_or(0)).collect();
    (0..copies.len()).map(|at| is_worth_matching(&copies, at, common_from)).collect()
}

/// `copies` says for each line how often the other side has it.
fn is_worth_matching(copies: &[usize], at: usize, common_from: usize) -> bool {
    if copies[at] < common_from {
        return copies[at] > 0;
    }
    let before = Stretch::of(copies[..at].iter().rev(), common_from);
    let after = Stretch::of(copies[at + 1..].iter(), common_from);
    before.unmatched == 0
        || after.unmatched == 0
        || before.unmatched + after.unmatched
            <= UNMATCHED_PER_COMMON * (before.common + after.common)
}

/// A common line and its neighbours on one side, up to the first that is neither unmatched nor
/// common.
struct Stretch {
    unmatched: usize,
    common: usize,
}

impl Stretch {
    fn of<'a>(neighbours: impl Iterator<Item = &'a usize>, common_from: usize) -> Stretch {
        let mut stretch = Stretch { unmatched: 0, common: 1 };
        for &copies in neighbours.take(NEIGHBOURS) {
            match copies {
                0 => stretch.unmatched += 1,
                _ if copies >= common_from => stretch.common += 1,
                _ => break,
            }
        }
        stretch
    }
}
