//! Gathers numbers that are tied to each other, directly or through others.

/// Each number points towards the lowest of its set.
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// The numbers below `count`, each by itself.
    pub fn new(count: usize) -> Self {
        DisjointSets((0..count).collect())
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.lowest(one), self.lowest(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// The lowest number of the set that has `member`. Asking shortens the way there.
    pub fn lowest(&mut self, mut member: usize) -> usize {
        let links = &mut self.0;
        while links[member] != member {
            links[member] = links[links[member]];
            member = links[member];
        }
        member
    }
}
