use onediff_compare::Side;

/// What to do with the tracked changes that an input already has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Revisions {
    /// Reads the file as if they were accepted, with a notice.
    #[default]
    Accept,
    /// Reads the file as if they were rejected, with a notice.
    Reject,
    /// Fails with [`Error::HasRevisions`](crate::Error::HasRevisions).
    Refuse,
}

/// Bounds on what a Word file may make the reader do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes that one part may unpack to.
    pub part_bytes: u64,
    /// The most bytes that all parts together may unpack to.
    pub total_bytes: u64,
    /// How many times its own size a file may unpack to, once that is more than 32 MB.
    pub ratio: u64,
    /// The most XML elements in one part.
    pub elements: usize,
    /// The most parts.
    pub parts: usize,
    /// The deepest nesting of XML elements.
    pub depth: usize,
    /// The most pixels of a picture that is decoded.
    pub pixels: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            part_bytes: 256 << 20,
            total_bytes: 1 << 30,
            ratio: 100,
            elements: 8_000_000,
            parts: 20_000,
            depth: 256,
            pixels: 80_000_000,
        }
    }
}

/// How the tracked changes are written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RedlineOptions {
    /// The name that Word shows on each revision.
    pub author: String,
    /// When the revisions were made, as `2027-03-01T09:00:00Z`. Without it they carry no date.
    pub date: Option<String>,
    /// The file whose package the redline is written into, when both are Word files.
    pub host: Side,
    /// Whether comments, properties, hidden text and the like are removed, the host's too.
    pub clean: bool,
}

impl Default for RedlineOptions {
    fn default() -> Self {
        RedlineOptions { author: "onediff".to_owned(), date: None, host: Side::New, clean: false }
    }
}
