use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Gives equal tokens one integer, counting from 0. Equality is confirmed by content, never by hash
/// alone.
#[derive(Clone, Debug)]
pub struct Interner<T>(FxHashMap<T, u32>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner(FxHashMap::default())
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Interner(FxHashMap::with_capacity_and_hasher(capacity, Default::default()))
    }

    /// The integer of `token`.
    pub fn intern(&mut self, token: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(token).or_insert(next)
    }
}
