use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of the two versions being compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The earlier version.
    Old,
    /// The later version.
    New,
}

impl Side {
    /// Old, then new.
    pub const BOTH: [Side; 2] = [Side::Old, Side::New];

    /// Whether something holds for both versions.
    #[doc(hidden)]
    pub fn all(mut holds: impl FnMut(Side) -> bool) -> bool {
        holds(Side::Old) && holds(Side::New)
    }

    /// Whether something holds for either version.
    #[doc(hidden)]
    pub fn any(mut holds: impl FnMut(Side) -> bool) -> bool {
        holds(Side::Old) || holds(Side::New)
    }

    /// `old` or `new`.
    pub fn name(self) -> &'static str {
        match self {
            Side::Old => "old",
            Side::New => "new",
        }
    }

    /// The opposite version.
    pub fn other(self) -> Side {
        match self {
            Side::Old => Side::New,
            Side::New => Side::Old,
        }
    }
}

/// One value for each version, indexable by [`Side`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pair<T> {
    /// The earlier version's.
    pub old: T,
    /// The later version's.
    pub new: T,
}

impl<T> Pair<T> {
    /// Pairs two values.
    pub const fn new(old: T, new: T) -> Self {
        Pair { old, new }
    }

    /// Makes each side's value with `make`, the old one first.
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Pair { old: make(Side::Old), new: make(Side::New) }
    }

    /// Puts `this` on `side` and `other` opposite it.
    #[doc(hidden)]
    pub fn facing(side: Side, this: T, other: T) -> Self {
        match side {
            Side::Old => Pair::new(this, other),
            Side::New => Pair::new(other, this),
        }
    }

    /// Converts both values.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: convert(self.old), new: convert(self.new) }
    }

    /// Borrows both values.
    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Old => &mut self.old,
            Side::New => &mut self.new,
        }
    }
}
