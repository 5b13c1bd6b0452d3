//! Compares two versions of a contract, Word or PDF, and writes a verified redline.
//!
//! ```no_run
//! use onediff::{Options, OutputOptions};
//!
//! let redline = onediff::compare_files("old.docx", "new.docx", &Options::default())?;
//! redline.save("redline.docx", &OutputOptions::default())?;
//! # Ok::<(), onediff::Error>(())
//! ```
//!
//! # Reading and comparing
//!
//! [`compare_files`] and [`compare_bytes`] do both at once. To compare one file with many, read it
//! once as an [`Input`] and call [`compare`]. A file is known by its content, whatever its name.
//! [`Options`] say what is reported, and hold passwords and [`Limits`].
//!
//! # What changed
//!
//! A [`Redline`] dereferences to a [`Comparison`], which has five lists:
//!
//! | List | Holds |
//! | --- | --- |
//! | [`changes`](Comparison::changes) | Each difference, with its words, clause and page on both sides |
//! | [`groups`](Comparison::groups) | Changes that are one act: a renumbering, a rename |
//! | [`findings`](Comparison::findings) | What the changes broke, and the places to fix |
//! | [`ledger`](Comparison::ledger) | How many differences were only counted, such as hyphenation |
//! | [`warnings`](Comparison::warnings) | What could not be read or carried |
//!
//! Its [`verdict`](Comparison::verdict) has three values. An empty list of changes means
//! [`Verdict::Same`] only if all of both files could be read, and otherwise
//! [`Verdict::Incomplete`].
//!
//! Amounts, dates and periods are [`Value`]s, to reckon with:
//!
//! ```
//! use onediff::{Decimal, Side, Value};
//!
//! let redline = onediff::compare_bytes(
//!     b"The fee is $1,200 a year.",
//!     b"The fee is $1.5 million a year.",
//!     &Default::default(),
//! )?;
//! let change = &redline.changes()[0];
//! assert_eq!(change.text(Side::Old), "$1,200");
//! let Some(Value::Amount { currency, amount }) = change.value(Side::New) else { panic!() };
//! assert_eq!((currency.as_str(), *amount), ("USD", Decimal::from(1_500_000)));
//! # Ok::<(), onediff::Error>(())
//! ```
//!
//! A [`Change`] serialises with serde, and [`Redline::rectangles`] says where it is on a PDF's
//! pages.
//!
//! # Writing
//!
//! [`Redline::save`] writes the [`Form`] that a file name asks for, and [`Redline::render`] makes
//! it in memory. [`OutputOptions`] choose the view, the author and the copy for the other side.
//!
//! ```
//! # let redline = onediff::compare_bytes(b"A fee.", b"A price.", &Default::default())?;
//! let form: onediff::Form = "html".parse()?;
//! let page = redline.render(form, &onediff::OutputOptions::default().clean(true))?;
//! println!("Content-Type: {}, {} bytes", form.mime_type(), page.bytes.len());
//! # Ok::<(), onediff::Error>(())
//! ```
//!
//! [`Form::Json`] holds both documents, so that [`Redline::from_json`] can verify it again and draw
//! it. [`Comparison::to_json_without_documents`] gives the five lists alone.
//!
//! # Deciding
//!
//! [`Redline::decide`] accepts and rejects the changes that a [`Selection`] names, and leaves the
//! others tracked. [`Options::ignore`] and [`Options::clause`] leave differences out.
//!
//! # Errors
//!
//! An [`Error`] prints as the file, the cause and what to try. A program goes by its
//! [`kind`](Error::kind), and by its [`remedy`](Error::remedy) where a setting would help:
//!
//! ```no_run
//! use onediff::Remedy;
//!
//! match onediff::compare_files("old.pdf", "new.pdf", &Default::default()) {
//!     Ok(redline) => println!("{} changes", redline.changes().len()),
//!     Err(error) if error.remedy() == Some(Remedy::GivePassword) => println!("Password?"),
//!     Err(error) => println!("{error}"),
//! }
//! ```
//!
//! # More than two files
//!
//! [`combine`] merges reviewers' copies of one original, [`chain`] follows a series of drafts, and
//! a [`Batch`] compares folders. [`accept`], [`reject`] and [`clean`] work on one Word file.

mod batch;
mod chain;
mod combine;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;
mod convert;
mod decide;
mod drawing;
mod error;
mod error_kinds;
mod files;
mod input;
mod laid_out;
mod open;
mod options;
mod output;
mod paged;
mod passwords;
mod plain;
mod probe;
mod readers;
mod redline;
mod rewrite;
mod rounds;
#[cfg_attr(not(feature = "ocr"), path = "scans/absent.rs")]
mod scans;
mod several;
#[cfg(feature = "web")]
mod web;
mod word;

pub use batch::{Batch, BatchEntry, BatchStatus, Tally};
pub use chain::{Chained, chain, chain_files, chain_named_files};
pub use combine::{Choice, Combined, combine, combine_files, combine_named_files};
pub use decide::Decided;
pub use error::{Error, ErrorKind, Remedy};
pub use files::Files;
pub use input::{Format, Input};
/// The day of a [`Value::Date`].
pub use jiff::civil::Date;
pub use onediff_compare::{
    Chain, Combination, CombinedEdit, Comparison, Conflict, Decisions, Preset, Reversal,
    ReversalKind, Selection, SelectionError, StepChange, Timeline, ValueHistory, ValueState,
    Variant,
};
pub use onediff_convert::{ConvertError, Converter, LegacyFormat, LibreOffice};
pub use onediff_docx::{Removed, Revisions};
pub use onediff_model::{
    Category, Change, ChangeKind, Comment, Cover, Decimal, DetailKind, Document, Finding,
    FindingKind, FindingPlace, Group, GroupKind, HouseStyle, LedgerLine, LeftOut, Limit, Limits,
    MARK, MarkKind, MarkLine, MarkStyle, Node, NodeId, NodeKind, OBJECT, Omission, Origin, Pair,
    Progress, Quote, Side, Signal, Span, Stage, StyleError, TimeUnit, Value, ValueType, Verdict,
    Verification, Warning, WarningKind,
};
pub use onediff_pages::PageRectangle;
pub use onediff_report::Paper;
#[doc(hidden)]
pub use onediff_report::{caveats, printable};
/// Line, word and character differences, patches and three-way merge.
pub use onediff_text as text;
pub use options::Options;
pub use output::{Form, Output, OutputOptions, View};
pub use redline::{Redline, compare, compare_bytes, compare_files, compare_named_bytes};
pub use rewrite::{
    Cleaned, Rewrite, Rewritten, accept, clean, reject, resolve, resolve_file, rewrite_file,
    tracked_changes,
};
pub use word::TrackedFile;
#[cfg(feature = "ocr")]
pub use {
    onediff_ocr::{Bitmap, Error as OcrError, Recogniser, Segmentation, Tesseract, Word},
    scans::Ocr,
};
