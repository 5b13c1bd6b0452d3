//! Reads Word files into the compare model, and writes a comparison back into one as tracked changes.

mod clean;
mod controls;
mod encryption;
mod error;
mod options;
mod package;
mod proof;
mod read;
mod resolve;
mod shown;
mod source;
mod write;
mod xml;

use std::sync::Arc;

pub use clean::Removed;
pub use encryption::{COMPOUND_FILE, decrypt, encrypt, is_encrypted};
pub use error::Error;
use onediff_compare::{Chain, Combination, Comparison};
use onediff_model::{Document, Limits, Pair, Warning};
pub use options::{RedlineOptions, Revisions};
pub use package::FileKind;
use package::Package;
pub use source::Source;

/// Reads a Word file: `.docx`, `.docm` or `.dotx`, Transitional or Strict.
pub fn read(
    bytes: Arc<Vec<u8>>,
    revisions: Revisions,
    limits: &Limits,
) -> Result<(Document, Source), Error> {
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
/// `copies` has each reviewer's source, where that copy is a Word file. The author and host in `options` are not used.
pub fn combined(
    combination: &Combination,
    original: Option<&Source>,
    copies: &[Option<&Source>],
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>), Error> {
    write::combined(combination, original, copies, options)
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

/// A Word file that is being rewritten by itself.
#[derive(Clone)]
pub struct Rewriter(Package);

impl Rewriter {
    /// Opens a file that is not encrypted.
    pub fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Rewriter, Error> {
        Package::open(Arc::new(bytes), limits).map(Rewriter)
    }

    /// Accepts or rejects every tracked change.
    pub fn resolve(&mut self, accept: bool) -> Result<(), Error> {
        resolve::settle_package(&mut self.0, accept)
    }

    /// Accepts every tracked change, and removes what no page shows.
    pub fn clean(&mut self) -> Result<Removed, Error> {
        self.0.make_transitional()?;
        let mut removed =
            Removed { tracked_changes: resolve::count_revisions(&self.0)?, ..Removed::default() };
        self.resolve(true)?;
        let (_, source) = read::read_package(self.0.clone(), Revisions::Accept)?;
        self.0 = clean::without_unseen(&source, &mut removed)?;
        clean::remove_traces(&mut self.0, &mut removed)?;
        Ok(removed)
    }

    /// Makes the file one of this kind. Says whether it lost macros by that.
    pub fn set_kind(&mut self, kind: FileKind) -> Result<bool, Error> {
        self.0.set_kind(kind)
    }

    /// The file's bytes.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        self.0.save()
    }
}
