//! Reads Word files into the compare model, and writes a comparison back into one as tracked changes.

mod error;
mod options;

use std::sync::Arc;

use onediff_compare::{Comparison, Document, Pair, Warning};

pub use error::Error;
pub use options::{Limits, RedlineOptions, Revisions};

/// A Word file's own markup, and where in it each part of its [`Document`] stands.
#[derive(Debug)]
pub struct Source {
    has_revisions: bool,
}

impl Source {
    /// Whether the file had tracked changes of its own.
    pub fn has_revisions(&self) -> bool {
        self.has_revisions
    }
}

/// Reads a Word file.
pub fn read(
    _bytes: Arc<Vec<u8>>,
    _revisions: Revisions,
    _limits: &Limits,
) -> Result<(Document, Source), Error> {
    Err(Error::NotWord)
}

/// Writes a comparison as a Word file with tracked changes.
pub fn redline(
    _comparison: &Comparison,
    _sources: Pair<Option<&Source>>,
    _options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    Err(Error::NotWord)
}

/// Accepts or rejects every tracked change of a Word file.
pub fn resolve(_bytes: &[u8], _accept: bool, _limits: &Limits) -> Result<Vec<u8>, Error> {
    Err(Error::NotWord)
}
