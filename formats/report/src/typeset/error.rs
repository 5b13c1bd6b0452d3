//! Why typesetting ended without a PDF.

use onediff_model::Cancelled;

/// A PDF could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The PDF writer refused something. Its error is no `std::error::Error`, so only its text is
    /// kept.
    #[error(
        "the PDF cannot be typeset ({0}); write a Word or HTML redline instead, and report this"
    )]
    Failed(String),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
