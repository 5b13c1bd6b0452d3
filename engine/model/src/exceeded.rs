//! The refusal that every reader gives a file which is too large.

/// A bound that a file can pass. Each but the last has the name of the method of `Limits` that sets
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The size of the file.
    FileBytes,
    /// The size to which the file, or a part of it, unpacks.
    UnpackedBytes,
    /// How deep XML elements or PDF forms nest.
    Depth,
    /// The number of pages.
    Pages,
    /// The number of paragraphs, rows and cells, or of XML elements.
    Nodes,
    /// The length of the text.
    TextBytes,
    /// The size of a picture.
    Pixels,
    /// The drawing operations of a PDF.
    OperationsPerPage,
    /// A bound that cannot be raised.
    Fixed,
}

impl Limit {
    /// The refusal of a file that has more than `most` of `what`.
    #[doc(hidden)]
    pub fn exceeded(self, most: impl TryInto<u64>, what: &'static str) -> Exceeded {
        Exceeded { limit: self, most: most.try_into().unwrap_or(u64::MAX), what }
    }

    /// Refuses a `count` above `most`.
    #[doc(hidden)]
    pub fn check<N>(self, count: N, most: N, what: &'static str) -> Result<(), Exceeded>
    where
        N: Ord + TryInto<u64>,
    {
        if count > most { Err(self.exceeded(most, what)) } else { Ok(()) }
    }
}

/// A file passed a [`Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the file passes the limit of {most} {what}; make it smaller{}",
    if *limit == Limit::Fixed { "" } else { ", or raise the limit" }
)]
pub struct Exceeded {
    /// Which one.
    pub limit: Limit,
    most: u64,
    what: &'static str,
}
