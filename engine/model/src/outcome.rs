//! What a comparison says beside its changes: what it only counted, and whether it was verified.

use serde::{Deserialize, Serialize};

use crate::named::named;

named! {
    /// A kind of difference that can be left out of the changes and only counted.
    Category {
        /// Quotation marks, dashes, ligatures and white space.
        Typography = "typography",
        /// Hyphens at line ends, and optional hyphens.
        Hyphenation = "hyphenation",
        /// Empty paragraphs, breaks, and whatever depends on how the pages were set.
        Layout = "layout",
        /// Page numbers, in running lines and in tables of contents.
        PageNumbers = "page-numbers",
        /// Bold, italic, fonts, indents and the like.
        Formatting = "formatting",
        /// Reviewers' comments.
        Comments = "comments",
        /// The file's own properties, such as its title.
        Properties = "properties",
        /// Pictures stored differently that look the same.
        Pictures = "pictures",
        /// Words that no reader can see. Unless this is reported, a change to them has only its
        /// place and length.
        HiddenText = "hidden-text",
        /// Words of a scan that were misread, and that a closer look found to be the other
        /// version's.
        Recognition = "recognition",
    }
}

/// How many differences of one category were not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LedgerLine {
    /// The category.
    pub category: Category,
    /// The number of differences.
    pub count: usize,
}

impl LedgerLine {
    /// Makes a line.
    #[doc(hidden)]
    pub fn new(category: Category, count: usize) -> Self {
        LedgerLine { category, count }
    }
}

/// The outcome of replaying the changes over each document to get the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verification {
    /// Whether both replays gave the other document.
    pub passed: bool,
    /// 0 for the usual word-level changes; 1 and up where coarser ones had to be used.
    pub fallback: u8,
    /// Whether all of both files was read, or what was not is the same bytes in both.
    #[serde(default = "yes")]
    pub complete: bool,
}

impl Verification {
    /// Records an outcome.
    #[doc(hidden)]
    pub fn new(passed: bool, fallback: u8) -> Self {
        Verification { passed, fallback, complete: true }
    }
}

fn yes() -> bool {
    true
}

/// What a comparison comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// All was compared, and there is no change.
    Same,
    /// There are changes. [`Verification::complete`] says whether there could be more.
    Different,
    /// No change was found, but something could not be read. The warnings say what.
    Incomplete,
}
