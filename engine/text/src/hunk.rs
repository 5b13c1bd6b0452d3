//! One place where two sequences differ.

use std::ops::Range;

/// Tokens of the old sequence that give way to tokens of the new one. One side may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The positions removed.
    pub old: Range<usize>,
    /// The positions added.
    pub new: Range<usize>,
}
