//! Myers' O(ND) difference in linear space: find a point on a shortest path, and solve both halves.

use rustc_hash::FxHashSet;

use crate::hunk::Hunk;
use crate::marks::Marks;

/// Below this many tokens, looking for those that the other side lacks costs more than it saves.
const WORTH_FILTERING: usize = 96;
/// A run of more shared tokens than this is a sign of being on a good path.
const LONG_RUN: isize = 20;

/// How many edits one search explores from each end.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// After this many, it settles for a path that has come far and is on a long run.
    pub hasty: isize,
    /// After this many, it settles for the path that has come furthest.
    pub most: isize,
}

impl Budget {
    pub const DEFAULT: Budget = Budget { hasty: isize::MAX, most: 1024 };
    pub const UNLIMITED: Budget = Budget { hasty: isize::MAX, most: isize::MAX };
}

/// Most runs end at once; the others are compared a block at a time.
#[inline]
pub(crate) fn common_prefix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    if a.first() != b.first() {
        return 0;
    }
    let blocks = 8 * a
        .as_chunks::<8>()
        .0
        .iter()
        .zip(b.as_chunks::<8>().0)
        .take_while(|(x, y)| x == y)
        .count();
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(x, y)| x == y).count()
}

#[inline]
pub(crate) fn common_suffix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    if a.last() != b.last() {
        return 0;
    }
    let blocks = 8 * a
        .as_rchunks::<8>()
        .1
        .iter()
        .rev()
        .zip(b.as_rchunks::<8>().1.iter().rev())
        .take_while(|(x, y)| x == y)
        .count();
    blocks
        + a[..a.len() - blocks]
            .iter()
            .rev()
            .zip(b[..b.len() - blocks].iter().rev())
            .take_while(|(x, y)| x == y)
            .count()
}

/// `part` without the tokens that both sides start and end with.
pub(crate) fn trim<T: PartialEq>(old: &[T], new: &[T], part: Hunk) -> Hunk {
    let Hunk { old: a, new: b } = part;
    let head = common_prefix(&old[a.clone()], &new[b.clone()]);
    let tail = common_suffix(&old[a.start + head..a.end], &new[b.start + head..b.end]);
    Hunk { old: a.start + head..a.end - tail, new: b.start + head..b.end - tail }
}

/// For each of `own`, whether `other` has it.
fn are_shared(own: &[u32], other: &[u32]) -> Vec<bool> {
    let largest = other.iter().copied().max().unwrap_or(0) as usize;
    if largest > 256 * other.len() {
        let present: FxHashSet<u32> = other.iter().copied().collect();
        return own.iter().map(|token| present.contains(token)).collect();
    }
    let mut present = vec![false; largest + 1];
    other.iter().for_each(|&token| present[token as usize] = true);
    own.iter().map(|&token| present.get(token as usize) == Some(&true)).collect()
}

impl Marks<'_> {
    /// Flags what differs within `part`. Returns whether the budget ran out.
    pub(crate) fn myers(&mut self, part: Hunk, budget: Budget) -> bool {
        let part = trim(self.old, self.new, part);
        let (old, new) = (&self.old[part.old.clone()], &self.new[part.new.clone()]);
        if old.len() + new.len() < WORTH_FILTERING || old.is_empty() || new.is_empty() {
            return self.solve(part, budget);
        }
        // A token that the other side lacks is on no common subsequence, so leaving it out keeps
        // the result minimal.
        self.solve_kept(part, [&are_shared(old, new), &are_shared(new, old)], budget)
    }

    /// Flags the tokens of `part` that are not kept, and searches among the others.
    pub(crate) fn solve_kept(&mut self, part: Hunk, kept: [&[bool]; 2], budget: Budget) -> bool {
        if kept.iter().all(|kept| !kept.contains(&false)) {
            return self.solve(part, budget);
        }
        let filter = |tokens: &[u32], kept: &[bool]| {
            let mut filtered = Vec::with_capacity(tokens.len());
            filtered.extend(
                tokens.iter().zip(kept).filter(|(_, is_kept)| **is_kept).map(|(token, _)| *token),
            );
            filtered
        };
        let (old, new) = (
            filter(&self.old[part.old.clone()], kept[0]),
            filter(&self.new[part.new.clone()], kept[1]),
        );
        let mut inner = Marks::new(&old, &new);
        let exhausted = inner.solve(inner.whole(), budget);
        for (flags, kept, found) in [
            (&mut self.removed[part.old], kept[0], inner.removed),
            (&mut self.added[part.new], kept[1], inner.added),
        ] {
            let mut found = found.into_iter();
            flags
                .iter_mut()
                .zip(kept)
                .for_each(|(flag, is_kept)| *flag = !is_kept || found.next() == Some(true));
        }
        exhausted
    }

    fn solve(&mut self, part: Hunk, budget: Budget) -> bool {
        let (mut frontiers, mut exhausted) = (Frontiers::default(), false);
        let mut pending = vec![(part, budget)];
        while let Some((part, own)) = pending.pop() {
            let Hunk { old: a, new: b } = trim(self.old, self.new, part);
            if a.is_empty() || b.is_empty() {
                self.removed[a].fill(true);
                self.added[b].fill(true);
                continue;
            }
            let Split { x, y, is_explored } =
                frontiers.split(&self.old[a.clone()], &self.new[b.clone()], own);
            exhausted |= is_explored != [true; 2];
            // A half that the search crossed has few edits, and needs no budget.
            let [first, second] =
                is_explored.map(|is_explored| if is_explored { Budget::UNLIMITED } else { budget });
            pending.push((Hunk { old: a.start + x..a.end, new: b.start + y..b.end }, second));
            pending.push((Hunk { old: a.start..a.start + x, new: b.start..b.start + y }, first));
        }
        exhausted
    }
}

/// A point strictly inside the edit graph.
struct Split {
    x: usize,
    y: usize,
    /// Whether the search came through the part before it, and through the part after it.
    is_explored: [bool; 2],
}

/// For each diagonal `x - y`, the `x` of the best path from the start, and of that from the end.
#[derive(Default)]
struct Frontiers {
    forward: Vec<isize>,
    backward: Vec<isize>,
}

/// The diagonals that one direction has reached: every second one from `low` to `high`.
#[derive(Clone, Copy)]
struct Reach {
    low: isize,
    high: isize,
    origin: isize,
    /// Added to a diagonal for its place in the frontier.
    shift: isize,
}

impl Reach {
    fn slot(&self, diagonal: isize) -> usize {
        (diagonal + self.shift) as usize
    }

    /// Takes in one more diagonal on each hand, or at the graph's corner one fewer.
    fn widen(&mut self, frontier: &mut [isize], lowest: isize, highest: isize, unreached: isize) {
        if self.low > lowest {
            frontier[self.slot(self.low - 2)] = unreached;
        }
        if self.high < highest {
            frontier[self.slot(self.high + 2)] = unreached;
        }
        self.low += if self.low > lowest { -1 } else { 1 };
        self.high += if self.high < highest { 1 } else { -1 };
    }

    fn holds(&self, diagonal: isize) -> bool {
        (self.low..=self.high).contains(&diagonal)
    }

    /// Each diagonal from the highest down, with its `x`.
    fn points<'f>(self, frontier: &'f [isize]) -> impl Iterator<Item = (isize, isize)> + 'f {
        (self.low..=self.high)
            .rev()
            .step_by(2)
            .map(move |diagonal| (diagonal, frontier[self.slot(diagonal)]))
    }
}

impl Frontiers {
    /// The order in which diagonals are tried settles ties, and `merge` depends on it.
    fn split(&mut self, old: &[u32], new: &[u32], budget: Budget) -> Split {
        let (n, m) = (old.len() as isize, new.len() as isize);
        let (delta, is_odd) = (n - m, (n - m) & 1 == 1);
        let at = |x: isize, diagonal: isize, is_explored| Split {
            x: x as usize,
            y: (x - diagonal) as usize,
            is_explored,
        };
        let (mut ahead, mut behind) = (
            Reach { low: 0, high: 0, origin: 0, shift: 0 },
            Reach { low: delta, high: delta, origin: delta, shift: 0 },
        );
        self.make_room(&mut ahead, &mut behind, 0);
        self.forward[ahead.slot(0)] = 0;
        self.backward[behind.slot(delta)] = n;
        for cost in 1.. {
            if cost + 2 > ahead.shift {
                self.make_room(&mut ahead, &mut behind, cost);
            }
            let (forward, backward, mut longest) =
                (&mut self.forward[..], &mut self.backward[..], 0);
            ahead.widen(forward, -m, n, -1);
            let mut diagonal = ahead.high;
            while diagonal >= ahead.low {
                let slot = ahead.slot(diagonal);
                let mut x = (forward[slot - 1] + 1).max(forward[slot + 1]);
                let y = x - diagonal;
                if let (Some(a), Some(b)) = (old.get(x as usize), new.get(y as usize))
                    && a == b
                {
                    let run = common_prefix(&old[x as usize..], &new[y as usize..]) as isize;
                    (x, longest) = (x + run, longest.max(run));
                }
                forward[slot] = x;
                if is_odd && behind.holds(diagonal) && backward[behind.slot(diagonal)] <= x {
                    return at(x, diagonal, [true; 2]);
                }
                diagonal -= 2;
            }
            behind.widen(backward, -m, n, isize::MAX);
            let mut diagonal = behind.high;
            while diagonal >= behind.low {
                let slot = behind.slot(diagonal);
                let mut x = backward[slot - 1].min(backward[slot + 1] - 1);
                let y = x - diagonal;
                if let (Some(a), Some(b)) = (old.get((x - 1) as usize), new.get((y - 1) as usize))
                    && a == b
                {
                    let run = common_suffix(&old[..x as usize], &new[..y as usize]) as isize;
                    (x, longest) = (x - run, longest.max(run));
                }
                backward[slot] = x;
                if !is_odd && ahead.holds(diagonal) && x <= forward[ahead.slot(diagonal)] {
                    return at(x, diagonal, [true; 2]);
                }
                diagonal -= 2;
            }
            if longest > LONG_RUN && cost > budget.hasty {
                let is_run = |x: isize, diagonal: isize| {
                    let (a, b) = (x as usize, (x - diagonal) as usize);
                    x >= 0
                        && x >= diagonal
                        && old
                            .get(a..a + LONG_RUN as usize)
                            .is_some_and(|run| Some(run) == new.get(b..b + run.len()))
                };
                let is_inside = |&(diagonal, x): &(isize, isize)| {
                    0 < x && x < n && diagonal < x && x - diagonal < m
                };
                let on_run = ahead
                    .points(forward)
                    .filter(is_inside)
                    .filter(|&(diagonal, x)| is_run(x - LONG_RUN, diagonal));
                let found = first_best(on_run, |(diagonal, x)| 2 * x - diagonal - diagonal.abs())
                    .filter(|best| best.0 > 4 * cost);
                if let Some((_, (diagonal, x))) = found {
                    return at(x, diagonal, [true, false]);
                }
                let on_run = behind
                    .points(backward)
                    .filter(is_inside)
                    .filter(|&(diagonal, x)| is_run(x, diagonal));
                let found = first_best(on_run, |(diagonal, x)| {
                    n + m - (2 * x - diagonal) - (diagonal - delta).abs()
                });
                if let Some((_, (diagonal, x))) = found.filter(|best| best.0 > 4 * cost) {
                    return at(x, diagonal, [false, true]);
                }
            }
            if cost >= budget.most {
                break;
            }
        }
        let inside = |(diagonal, x): (isize, isize)| {
            (diagonal, x.clamp(diagonal.max(0), n.min(m + diagonal)))
        };
        let first =
            first_best(ahead.points(&self.forward).map(inside), |(diagonal, x)| 2 * x - diagonal)
                .unwrap_or_default();
        let last = first_best(behind.points(&self.backward).map(inside), |(diagonal, x)| {
            n + m - (2 * x - diagonal)
        })
        .unwrap_or_default();
        let (diagonal, x) = if first.0 > last.0 { first.1 } else { last.1 };
        at(x, diagonal, [first.0 > last.0, first.0 <= last.0])
    }

    /// Centres each frontier on its origin, with room for more than `cost` diagonals on either
    /// hand.
    fn make_room(&mut self, ahead: &mut Reach, behind: &mut Reach, cost: isize) {
        for (frontier, reach) in [(&mut self.forward, ahead), (&mut self.backward, behind)] {
            if cost + 2 > frontier.len() as isize / 2 {
                let more = std::iter::repeat_n(0, frontier.len().max(32));
                *frontier = more.clone().chain(frontier.iter().copied()).chain(more).collect();
            }
            reach.shift = frontier.len() as isize / 2 - reach.origin;
        }
    }
}

/// The first of the points with the highest score, and that score.
fn first_best<T: Copy>(
    points: impl Iterator<Item = T>,
    score: impl Fn(T) -> isize,
) -> Option<(isize, T)> {
    points.map(|point| (score(point), point)).min_by_key(|(score, _)| -score)
}
