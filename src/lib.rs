//! Compares two versions of a contract, Word or PDF, and writes a verified redline.
//!
//! ```no_run
//! use onediff::{Options, OutputOptions};
//!
//! let redline = onediff::compare_files("old.docx", "new.docx", &Options::default())?;
//! for change in redline.changes().iter().filter(|change| change.substantive) {
//!     println!("{:?} → {:?}", change.old, change.new);
//! }
//! redline.save("redline.docx", &OutputOptions::default())?;
//! # Ok::<(), onediff::Error>(())
//! ```

mod batch;
mod chain;
mod combine;
mod error;
mod files;
mod input;

mod options;
mod output;
mod passwords;
mod pdf;
mod plain;
mod redline;
mod rewrite;
#[cfg_attr(not(feature = "ocr"), path = "scans/absent.rs")]
mod scans;
mod several;

use std::path::Path;

pub use batch::{Batch, BatchEntry, BatchStatus, Tally};
pub use chain::{Chained, chain, chain_files, chain_named_files};
pub use combine::{Combined, combine, combine_files, combine_named_files};
pub use error::{Error, ErrorKind};
pub use files::Files;
pub use input::{Format, Input};
pub use onediff_compare::{
    Chain, Reversal, ReversalKind, StepChange, Timeline, ValueHistory, ValueState,
};
pub use onediff_compare::{Combination, CombinedEdit, Comparison, Conflict, Preset, Variant};
pub use onediff_docx::{Removed, Revisions};
pub use onediff_model::{
    Category, Change, ChangeKind, Document, Finding, FindingKind, Group, GroupKind, LedgerLine,
    Limit, Node, NodeId, NodeKind, Origin, Pair, Progress, Quote, Side, Span, Stage, ValueType,
    Verification, Warning,
};
pub use onediff_model::{Decimal, DetailKind, FindingPlace, Limits, TimeUnit, Value, WarningKind};
pub use onediff_model::{MARK, OBJECT};
pub use onediff_report::Paper;
#[doc(hidden)]
pub use onediff_report::printable;
/// Line, word and character differences, patches and three-way merge.
pub use onediff_text as text;
pub use options::Options;
pub use output::{Form, Output, OutputOptions, View};
pub use redline::{Redline, compare};
pub use rewrite::{Cleaned, Rewrite, Rewritten, accept, clean, reject, rewrite_file};
#[cfg(feature = "ocr")]
pub use {
    onediff_ocr::{Bitmap, Error as OcrError, Recogniser, Segmentation, Tesseract, Word},
    scans::Ocr,
};

/// Reads two files, each Word, PDF, a picture of pages or plain text, and compares them.
pub fn compare_files(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &Options,
) -> Result<Redline, Error> {
    let (old, new) = (old.as_ref(), new.as_ref());
    let (old, new) = rayon::join(|| Input::begin(old, options), || Input::begin(new, options));
    finish_and_compare(old?, new?, options)
}

/// Compares two files that are in memory.
///
/// ```
/// let redline = onediff::compare_bytes(b"Pay within 30 days.", b"Pay within 60 days.", &Default::default())?;
/// let period = redline.changes()[0].new.as_ref().unwrap();
/// assert_eq!(period.value.as_deref(), Some("60 d"));
/// # Ok::<(), onediff::Error>(())
/// ```
pub fn compare_bytes(old: &[u8], new: &[u8], options: &Options) -> Result<Redline, Error> {
    let read = |name: &str, bytes: &[u8]| Input::begin_bytes(name, bytes.to_vec(), options);
    let (old, new) = rayon::join(|| read("old", old), || read("new", new));
    finish_and_compare(old?, new?, options)
}

/// A scan is recognised in the language of the other file.
fn finish_and_compare(old: Input, new: Input, options: &Options) -> Result<Redline, Error> {
    let old = old.finish(new.document().text(), options)?;
    let new = new.finish(old.document().text(), options)?;
    compare(&old, &new, options)
}
