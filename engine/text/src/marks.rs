//! What the algorithms work on.

use crate::hunk::Hunk;

/// Two sequences, with a flag on each token that is not shared. The algorithms only set flags.
pub(crate) struct Marks<'a> {
    pub old: &'a [u32],
    pub new: &'a [u32],
    pub removed: Vec<bool>,
    pub added: Vec<bool>,
}

impl<'a> Marks<'a> {
    pub fn new(old: &'a [u32], new: &'a [u32]) -> Self {
        Marks { old, new, removed: vec![false; old.len()], added: vec![false; new.len()] }
    }

    pub fn whole(&self) -> Hunk {
        Hunk { old: 0..self.old.len(), new: 0..self.new.len() }
    }

    pub fn hunks(&self) -> Vec<Hunk> {
        let run = |marks: &[bool], from: usize, of: bool| {
            marks[from..].iter().position(|&mark| mark != of).unwrap_or(marks.len() - from)
        };
        let (mut hunks, mut old, mut new) = (Vec::new(), 0, 0);
        let (mut next_old, mut next_new) =
            (run(&self.removed, 0, false), run(&self.added, 0, false));
        loop {
            let shared = (next_old - old).min(next_new - new);
            (old, new) = (old + shared, new + shared);
            let hunk = Hunk {
                old: old..old + run(&self.removed, old, true),
                new: new..new + run(&self.added, new, true),
            };
            if hunk.old.is_empty() && hunk.new.is_empty() {
                return hunks;
            }
            (old, new) = (hunk.old.end, hunk.new.end);
            if next_old < old {
                next_old = old + run(&self.removed, old, false);
            }
            if next_new < new {
                next_new = new + run(&self.added, new, false);
            }
            hunks.push(hunk);
        }
    }
}
