//! Lists of numbers by a small key, all in one buffer.

pub(crate) struct Postings {
    /// Where each key's list starts; then how long all are.
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Postings {
    /// `pairs` gives each value after its key, which is less than `keys`. Their order is kept.
    pub fn new(keys: usize, pairs: impl DoubleEndedIterator<Item = (u32, u32)> + Clone) -> Self {
        // A counting sort: each count becomes an end, and moves back as its values are filled in.
        let mut starts = vec![0; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key as usize] += 1);
        let mut total = 0;
        for count in &mut starts {
            total += *count;
            *count = total;
        }
        let mut values = vec![0; total as usize];
        for (key, value) in pairs.rev() {
            starts[key as usize] -= 1;
            values[starts[key as usize] as usize] = value;
        }
        Postings { starts, values }
    }

    pub fn of(&self, key: u32) -> &[u32] {
        let key = key as usize;
        &self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
