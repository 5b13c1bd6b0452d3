//! Reads Word files into onediff's model, and writes a comparison back into one as tracked changes.
//!
//! From the bottom up: `xml` and `package` open a file, `formatting` works out styles and lists,
//! and `resolve` accepts or rejects its tracked changes. `opening` does what Word does as it opens
//! a file, and `read` makes a document and a `source`, which says where each word stands in the
//! markup. `write` splices revisions into that markup, and `proof` checks them by resolving the
//! result and reading it again.

mod clean;
mod controls;
mod encryption;
mod error;
mod flat;
mod formatting;
mod opening;
mod options;
mod own_markup;
mod package;
mod proof;
mod read;
mod resolve;
mod rewriter;
mod shown;
mod source;
mod write;
mod xml;

use std::sync::Arc;

use onediff_model::{Document, Limits, Markup};

use error::Result;
use opening::{import_chunks, open_package, refresh_bound_controls};
use package::Package;
use read::read_package;
use resolve::undo_last_round;

pub use clean::Removed;
pub use encryption::{COMPOUND_FILE, decrypt, encrypt, is_encrypted};
pub use error::Error;
pub use flat::{ForLayout, Tracking};
pub use opening::is_flat;
pub use options::{RedlineOptions, Revisions};
pub use package::FileKind;
pub use rewriter::Rewriter;
pub use source::Source;
pub use write::{Attributed, attributed, chained, combined, redline, with_notice};

/// Reads a Word file: `.docx`, `.docm`, `.dotx` or "Word XML", Transitional or Strict.
pub fn read(
    bytes: Arc<Vec<u8>>,
    revisions: Revisions,
    limits: &Limits,
) -> Result<(Document, Source)> {
    read_package(opened(bytes, revisions, limits)?, revisions)
}

/// The package as it is once Word has opened it.
fn opened(bytes: Arc<Vec<u8>>, revisions: Revisions, limits: &Limits) -> Result<Package> {
    let mut package = open_package(bytes, limits)?;
    package.make_transitional()?;
    refresh_bound_controls(&mut package)?;
    import_chunks(&mut package, revisions)?;
    Ok(package)
}

/// A file's own tracked changes and, if asked for, its comments. `document` was read from it with
/// those changes accepted.
pub fn read_markup(
    bytes: Arc<Vec<u8>>,
    document: &Document,
    has_comments: bool,
    limits: &Limits,
) -> Result<Markup> {
    own_markup::read(opened(bytes, Revisions::Accept, limits)?, document.text(), has_comments)
}

/// Reads a file as it was before its last round: the revisions that the `earlier` draft had pending
/// are accepted, and the rest rejected. None if the two cannot be told apart.
pub fn read_before_last_round(
    bytes: Arc<Vec<u8>>,
    earlier: Arc<Vec<u8>>,
    limits: &Limits,
) -> Result<Option<Document>> {
    let mut package = opened(bytes, Revisions::Accept, limits)?;
    let mut earlier = open_package(earlier, limits)?;
    earlier.make_transitional()?;
    if !undo_last_round(&mut package, &earlier)? {
        return Ok(None);
    }
    Ok(Some(read_package(package, Revisions::Accept)?.0))
}
