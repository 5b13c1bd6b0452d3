//! Myers' O(ND) difference in linear space: find a point on a shortest path, and solve both halves.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// The most edits that one budgeted search explores from each end.
const COST_LIMIT: usize = 1024;
/// Below this many tokens, looking for those that the other side lacks costs more than it saves.
const WORTH_FILTERING: usize = 96;

/// Sets the flags of the tokens that are not shared. Returns whether the budget ran out.
pub(crate) fn mark(
    old: &[u32],
    new: &[u32],
    removed: &mut [bool],
    added: &mut [bool],
    minimal: bool,
) -> bool {
    let (old_part, new_part) = trim(old, new, 0..old.len(), 0..new.len());
    let (old, removed) = (&old[old_part.clone()], &mut removed[old_part]);
    let (new, added) = (&new[new_part.clone()], &mut added[new_part]);
    let limit = if minimal { usize::MAX } else { COST_LIMIT };
    if old.len() + new.len() < WORTH_FILTERING || old.is_empty() || new.is_empty() {
        return solve(old, new, removed, added, limit);
    }
    // A token that the other side lacks is on no common subsequence, so leaving it out keeps the result minimal.
    let shared = |own: &[u32], other: &[u32]| -> (Vec<usize>, Vec<u32>) {
        let present: FxHashSet<u32> = other.iter().copied().collect();
        own.iter().copied().enumerate().filter(|(_, token)| present.contains(token)).unzip()
    };
    let ((old_places, old_kept), (new_places, new_kept)) = (shared(old, new), shared(new, old));
    let (mut old_marks, mut new_marks) = (vec![false; old_kept.len()], vec![false; new_kept.len()]);
    let exhausted = solve(&old_kept, &new_kept, &mut old_marks, &mut new_marks, limit);
    for (flags, places, marks) in [(removed, old_places, old_marks), (added, new_places, new_marks)] {
        flags.fill(true);
        places.into_iter().zip(marks).for_each(|(place, mark)| flags[place] = mark);
    }
    exhausted
}

fn common_prefix(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(x, y)| x == y).count()
}

fn common_suffix(a: &[u32], b: &[u32]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count()
}

fn trim(old: &[u32], new: &[u32], a: Range<usize>, b: Range<usize>) -> (Range<usize>, Range<usize>) {
    let head = common_prefix(&old[a.clone()], &new[b.clone()]);
    let tail = common_suffix(&old[a.start + head..a.end], &new[b.start + head..b.end]);
    (a.start + head..a.end - tail, b.start + head..b.end - tail)
}

fn solve(old: &[u32], new: &[u32], removed: &mut [bool], added: &mut [bool], limit: usize) -> bool {
    let (mut frontiers, mut exhausted) = (Frontiers::default(), false);
    let mut pending = vec![(0..old.len(), 0..new.len())];
    while let Some((a, b)) = pending.pop() {
        let (a, b) = trim(old, new, a, b);
        if a.is_empty() || b.is_empty() {
            removed[a].fill(true);
            added[b].fill(true);
            continue;
        }
        let (x, y, is_optimal) = frontiers.split(&old[a.clone()], &new[b.clone()], limit);
        exhausted |= !is_optimal;
        pending.push((a.start + x..a.end, b.start + y..b.end));
        pending.push((a.start..a.start + x, b.start..b.start + y));
    }
    exhausted
}

/// How many old tokens the best path on each diagonal has passed, from the start and from the end.
#[derive(Default)]
struct Frontiers {
    forward: Vec<isize>,
    backward: Vec<isize>,
}

const UNREACHED: isize = isize::MIN / 2;

impl Frontiers {
    /// A point strictly inside the edit graph, and whether a shortest path runs through it.
    fn split(&mut self, old: &[u32], new: &[u32], limit: usize) -> (usize, usize, bool) {
        let (n, m) = (old.len() as isize, new.len() as isize);
        let most = ((old.len() + new.len()).div_ceil(2)).min(limit) as isize;
        let (middle, delta) = (most + 1, n - m);
        for frontier in [&mut self.forward, &mut self.backward] {
            frontier.clear();
            frontier.resize(2 * middle as usize + 1, UNREACHED);
            frontier[middle as usize] = 0;
        }
        let slot = |diagonal: isize| (middle + diagonal) as usize;
        // One more edit on `diagonal`, from whichever neighbour gets furthest without leaving the graph.
        let step = |frontier: &[isize], diagonal: isize| {
            let (right, down) = (frontier[slot(diagonal - 1)] + 1, frontier[slot(diagonal + 1)]);
            let right = if right <= n { right } else { UNREACHED };
            if down - diagonal <= m { right.max(down) } else { right }
        };
        let diagonals = |cost: isize| {
            let (low, high) = ((-cost).max(cost - 2 * m), cost.min(2 * n - cost));
            (0..=(high - low) / 2).map(move |index| high - 2 * index)
        };
        for cost in 1..=most {
            for diagonal in diagonals(cost) {
                let mut x = step(&self.forward, diagonal);
                if x >= 0 {
                    x += common_prefix(&old[x as usize..], &new[(x - diagonal) as usize..]) as isize;
                    let facing = delta - diagonal;
                    if delta & 1 == 1 && facing.abs() < cost && x + self.backward[slot(facing)] >= n {
                        return (x as usize, (x - diagonal) as usize, true);
                    }
                    self.forward[slot(diagonal)] = x;
                }
            }
            for diagonal in diagonals(cost) {
                let mut x = step(&self.backward, diagonal);
                if x >= 0 {
                    x +=
                        common_suffix(&old[..(n - x) as usize], &new[..(m - x + diagonal) as usize]) as isize;
                    let facing = delta - diagonal;
                    if delta & 1 == 0 && facing.abs() <= cost && x + self.forward[slot(facing)] >= n {
                        return ((n - x) as usize, (m - x + diagonal) as usize, true);
                    }
                    self.backward[slot(diagonal)] = x;
                }
            }
        }
        // Out of budget: go on from the point that got furthest, the one nearest the straight line on a tie.
        let reached = (-most..=most).map(|diagonal| (self.forward[slot(diagonal)], diagonal));
        let furthest = reached.filter(|(x, _)| *x >= 0).max_by_key(|(x, k)| (2 * x - k, -(k - delta).abs()));
        let (x, diagonal) = furthest.unwrap_or((1, 1));
        (x as usize, (x - diagonal) as usize, false)
    }
}
