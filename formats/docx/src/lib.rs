//! Reads Word files into the compare model, and writes a comparison back into one as tracked changes.

mod error;
mod options;
mod package;
mod proof;
mod read;
mod resolve;
mod source;
mod write;
mod xml;

use std::sync::Arc;

pub use error::Error;
use onediff_compare::{Chain, Combination, Comparison, Document, Pair, Warning};
pub use options::{Limits, RedlineOptions, Revisions};
use package::Package;
pub use source::Source;

/// Reads a Word file: `.docx`, `.docm` or `.dotx`, Transitional or Strict.
pub fn read(bytes: Arc<Vec<u8>>, revisions: Revisions, limits: &Limits) -> Result<(Document, Source), Error> {
    let mut package = Package::open(bytes, limits)?;
    package.make_transitional()?;
    read::read_package(package, revisions)
}

/// Writes a comparison as a Word file with tracked changes, and proves it before handing it over.
///
/// Each source must be the one that was read with that side's document. A side without one, such as a PDF,
/// takes the other's formatting; with neither, the text is set in a plain Word file.
pub fn redline(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    write::redline(comparison, sources, options)
}

/// Writes several reviewers' edits into the original as tracked changes, with a comment at each conflict.
///
/// `copies` has each reviewer's source, where that copy is a Word file.
pub fn combined(
    combination: &Combination,
    original: Option<&Source>,
    copies: &[Option<&Source>],
    date: Option<&str>,
) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    write::combined(combination, original, copies, date)
}

/// Writes the net change of a chain as tracked changes, with each step as an author and a comment at each reversal.
///
/// `sources` has each version's source, where that version is a Word file. The author in `options` is not used.
pub fn chained(
    chain: &Chain,
    sources: &[Option<&Source>],
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    write::chained(chain, sources, options)
}

/// Accepts or rejects every tracked change of a Word file.
pub fn resolve(bytes: &[u8], accept: bool, limits: &Limits) -> Result<Vec<u8>, Error> {
    let mut package = Package::open(Arc::new(bytes.to_vec()), limits)?;
    resolve::resolve_package(&mut package, &|_| accept)?;
    package.save()
}
