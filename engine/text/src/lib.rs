//! Minimal differences between sequences and texts, patches, and three-way merge.
//!
//! ```
//! use onediff_text::{Algorithm, Unit, diff_text};
//!
//! let (old, new) = ("the quick fox", "the slow fox");
//! let hunks = diff_text(old, new, Unit::Word, Algorithm::Myers).hunks;
//! assert_eq!((&old[hunks[0].old.clone()], &new[hunks[0].new.clone()]), ("quick", "slow"));
//! ```

mod anchored;
mod chain;
mod cleanup;
pub mod fuzzy;
mod hunk;
mod intern;
mod marks;
pub mod merge;
mod myers;
mod settle;
mod tokens;
pub mod unified;

use std::hash::Hash;

#[doc(hidden)]
pub use chain::heaviest_chain;
pub use cleanup::{clean_for_efficiency, clean_for_reading};
pub use hunk::Hunk;
pub use intern::Interner;
use marks::Marks;
use myers::Budget;
pub use tokens::{Unit, diff_lines, diff_text, lines};

/// How a difference is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Myers with a work budget: minimal unless the sequences differ in thousands of places.
    #[default]
    Myers,
    /// Myers with no budget: always minimal, and quadratic at worst.
    Minimal,
    /// Keeps first the tokens that each side has once. Not minimal, but often easier to read in
    /// source code.
    Patience,
    /// Keeps first the longest run around the rarest shared token. Not minimal either.
    Histogram,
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

/// Finds the differences between two sequences of integers, such as those of an [`Interner`].
pub fn diff(old: &[u32], new: &[u32], algorithm: Algorithm) -> Diff {
    let mut marks = Marks::new(old, new);
    let exhausted = marks.search(algorithm);
    Diff { hunks: marks.hunks(), exhausted }
}

/// Finds the differences between two sequences of anything.
///
/// A hunk that could stand in several places stands last, unless an earlier place joins it to
/// another hunk.
pub fn diff_items<T: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    algorithm: Algorithm,
) -> Diff {
    let old = old.into_iter();
    let mut interner = Interner::with_capacity(old.size_hint().0.min(1 << 14));
    let old: Vec<u32> = old.map(|item| interner.intern(item)).collect();
    let new: Vec<u32> = new.into_iter().map(|item| interner.intern(item)).collect();
    diff_settled(&old, &new, algorithm)
}

fn diff_settled(old: &[u32], new: &[u32], algorithm: Algorithm) -> Diff {
    let mut marks = Marks::new(old, new);
    let exhausted = marks.search(algorithm);
    marks.settle();
    Diff { hunks: marks.hunks(), exhausted }
}

impl Marks<'_> {
    /// Returns whether the budget ran out.
    fn search(&mut self, algorithm: Algorithm) -> bool {
        match algorithm {
            Algorithm::Myers => self.myers(self.whole(), Budget::DEFAULT),
            Algorithm::Minimal => self.myers(self.whole(), Budget::UNLIMITED),
            Algorithm::Patience => self.patience(),
            Algorithm::Histogram => self.histogram(),
        }
    }
}
