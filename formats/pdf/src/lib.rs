//! Reads the text of PDF files, and marks changes on their pages.

mod error;
mod options;

use std::sync::Arc;

pub use error::Error;
use onediff_compare::{Comparison, Document, Side, Warning};
pub use options::{Limits, MarkOptions, NoteText, Typesetter};

/// A file that was read, and where on its pages each piece of the text stands.
#[derive(Debug)]
pub struct Source {}

/// Reads a PDF. The [`Source`] is what [`mark`] needs of it later.
pub fn read(
    _bytes: Arc<Vec<u8>>,
    _password: Option<&str>,
    _limits: &Limits,
) -> Result<(Document, Source), Error> {
    Err(Error::NoText)
}

/// Marks the changes on the pages of the version on `side`, which was read as `source`.
pub fn mark(_: &Comparison, _: Side, _: &Source, _: &MarkOptions) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    Err(Error::NoText)
}
