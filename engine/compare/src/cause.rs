//! What a revision stands for.

/// A change, a difference that is only counted, or a story that comes or goes as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cause(pub(crate) u32);

impl Cause {
    /// All that the comparison has no entry for, such as the definition of a style.
    pub const OTHER: Cause = Cause(0);

    pub(crate) fn of_change(id: usize) -> Cause {
        Cause(id as u32 + 1)
    }

    /// Its position in a list that has something for each.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
