//! Patience and histogram: keep rare tokens first, and solve what lies between them.

use rustc_hash::FxHashMap;

use crate::chain::heaviest_chain;
use crate::hunk::Hunk;
use crate::marks::Marks;
use crate::myers::{Budget, common_prefix, common_suffix, trim};

/// A token that a part has more often than this is no anchor for the histogram.
const COMMON: usize = 64;
/// How many times over the tokens may be counted before what is left goes to Myers.
const PASSES: usize = 64;

impl Marks<'_> {
    /// `anchors` gives the shared runs of a part in order, or none if it has no rare token.
    fn divide(&mut self, anchors: impl Fn(&[u32], &[u32]) -> Vec<Hunk>) -> bool {
        let (mut pending, mut exhausted) = (vec![self.whole()], false);
        let mut work = PASSES * (self.old.len() + self.new.len());
        while let Some(part) = pending.pop() {
            let Hunk { old, new } = trim(self.old, self.new, part);
            work = work.saturating_sub(old.len() + new.len());
            let is_open = work > 0 && !old.is_empty() && !new.is_empty();
            let found = if is_open {
                anchors(&self.old[old.clone()], &self.new[new.clone()])
            } else {
                Vec::new()
            };
            if found.is_empty() {
                exhausted |= self.myers(Hunk { old, new }, Budget::DEFAULT);
                continue;
            }
            let mut from = (old.start, new.start);
            for anchor in found {
                pending.push(Hunk {
                    old: from.0..old.start + anchor.old.start,
                    new: from.1..new.start + anchor.new.start,
                });
                pending.pop_if(|part| part.old.is_empty() && part.new.is_empty());
                from = (old.start + anchor.old.end, new.start + anchor.new.end);
            }
            pending.push(Hunk { old: from.0..old.end, new: from.1..new.end });
        }
        exhausted
    }

    pub(crate) fn patience(&mut self) -> bool {
        self.divide(|old, new| {
            let mut seen: FxHashMap<u32, ([u32; 2], usize)> = FxHashMap::default();
            old.iter().for_each(|&token| seen.entry(token).or_default().0[0] += 1);
            for (at, token) in new.iter().enumerate() {
                seen.get_mut(token)
                    .into_iter()
                    .for_each(|(counts, place)| (counts[1], *place) = (counts[1] + 1, at));
            }
            let unique = old
                .iter()
                .enumerate()
                .filter(|&(_, token)| seen[token].0 == [1, 1])
                .map(|(at, token)| (at, seen[token].1, 1));
            let links: Vec<_> = unique.collect();
            heaviest_chain(&links)
                .into_iter()
                .map(|link| links[link])
                .map(|(a, b, _)| Hunk { old: a..a + 1, new: b..b + 1 })
                .collect()
        })
    }

    pub(crate) fn histogram(&mut self) -> bool {
        self.divide(|old, new| {
            // Each token's count and first place, and after each place the next of the same token.
            let (mut seen, mut next) =
                (FxHashMap::<u32, (usize, usize)>::default(), vec![usize::MAX; old.len()]);
            for (at, &token) in old.iter().enumerate().rev() {
                let (count, first) = seen.entry(token).or_insert((0, usize::MAX));
                (next[at], *count) = (std::mem::replace(first, at), *count + 1);
            }
            let (mut best, mut rank, mut at) = (None, (COMMON, usize::MAX), 0);
            while at < new.len() {
                let (count, first) =
                    seen.get(&new[at]).copied().unwrap_or((usize::MAX, usize::MAX));
                let places = std::iter::successors(Some(first), |&place| next.get(place).copied())
                    .take_while(|&place| place < old.len());
                let mut end = at + 1;
                for place in places.take(if count <= rank.0 { count } else { 0 }) {
                    let (before, after) = (
                        common_suffix(&old[..place], &new[..at]),
                        common_prefix(&old[place..], &new[at..]),
                    );
                    let run =
                        Hunk { old: place - before..place + after, new: at - before..at + after };
                    let rarest = old[run.old.clone()]
                        .iter()
                        .map(|token| seen[token].0)
                        .min()
                        .unwrap_or(count);
                    end = end.max(run.new.end);
                    if (rarest, usize::MAX - run.old.len()) < rank {
                        (rank, best) = ((rarest, usize::MAX - run.old.len()), Some(run));
                    }
                }
                at = end;
            }
            Vec::from_iter(best)
        })
    }
}
