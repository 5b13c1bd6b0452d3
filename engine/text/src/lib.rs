//! Minimal differences between sequences.
//!
//! Tokens are turned into integers once, with an [`Interner`]; [`diff`] then sees only integer slices.

mod chain;
mod intern;
mod myers;

use std::ops::Range;

pub use chain::heaviest_chain;
pub use intern::Interner;

/// Tokens of the old sequence that give way to tokens of the new one. One side may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The positions removed.
    pub old: Range<usize>,
    /// The positions added.
    pub new: Range<usize>,
}

/// How a difference is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Myers with a work budget: minimal unless the sequences differ in thousands of places.
    #[default]
    Myers,
    /// Myers with no budget: always minimal, and quadratic at worst.
    Minimal,
}

/// The differences between two sequences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The hunks in order, with at least one shared token between any two.
    pub hunks: Vec<Hunk>,
    /// Whether the work budget ran out, so that a shorter difference may exist.
    pub exhausted: bool,
}

/// Finds the differences between two sequences of interned tokens.
pub fn diff(old: &[u32], new: &[u32], algorithm: Algorithm) -> Diff {
    let (mut removed, mut added) = (vec![false; old.len()], vec![false; new.len()]);
    let exhausted = myers::mark(old, new, &mut removed, &mut added, algorithm == Algorithm::Minimal);
    Diff { hunks: hunks(&removed, &added), exhausted }
}

fn hunks(removed: &[bool], added: &[bool]) -> Vec<Hunk> {
    let past_marked =
        |marks: &[bool], from: usize| from + marks.iter().skip(from).take_while(|&&m| m).count();
    let (mut hunks, mut old, mut new) = (Vec::new(), 0, 0);
    while old < removed.len() || new < added.len() {
        let hunk = Hunk { old: old..past_marked(removed, old), new: new..past_marked(added, new) };
        (old, new) = (hunk.old.end + 1, hunk.new.end + 1);
        if !hunk.old.is_empty() || !hunk.new.is_empty() {
            hunks.push(hunk);
        }
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_common(old: &[u32], new: &[u32]) -> usize {
        let mut row = vec![0; new.len() + 1];
        for a in old {
            let above = row.clone();
            for (j, b) in new.iter().enumerate() {
                row[j + 1] = if a == b { above[j] + 1 } else { row[j].max(above[j + 1]) };
            }
        }
        row[new.len()]
    }

    fn apply(old: &[u32], new: &[u32], hunks: &[Hunk]) -> Vec<u32> {
        let mut result = old.to_vec();
        for hunk in hunks.iter().rev() {
            result.splice(hunk.old.clone(), new[hunk.new.clone()].iter().copied());
        }
        result
    }

    #[test]
    fn myers_is_minimal_on_repetitive_input() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1500 {
            let alphabet = random.u32(1..40);
            let mut sequence =
                || (0..random.usize(0..70)).map(|_| random.u32(0..alphabet)).collect::<Vec<_>>();
            let (old, new) = (sequence(), sequence());
            let hunks = diff(&old, &new, Algorithm::Myers).hunks;
            assert_eq!(apply(&old, &new, &hunks), new);
            let edits: usize = hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum();
            assert_eq!(edits, old.len() + new.len() - 2 * longest_common(&old, &new));
        }
    }

    #[test]
    fn an_exhausted_budget_still_gives_a_complete_diff() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut sequence = |length| (0..length).map(|_| random.u32(0..500)).collect::<Vec<_>>();
        let (old, new) = (sequence(5000), sequence(1500));
        let diff = diff(&old, &new, Algorithm::Myers);
        assert!(diff.exhausted);
        assert_eq!(apply(&old, &new, &diff.hunks), new);
    }
}
