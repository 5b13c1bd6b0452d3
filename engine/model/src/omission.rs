//! What a caller chose to leave out of a comparison.

use serde::{Deserialize, Serialize};

use crate::named::named;

named! {
    /// Differences that are neither listed nor marked, because the caller asked for that.
    Omission {
        /// Bold, fonts, indents and the like, unless they alter the meaning.
        Formatting = "formatting",
        /// The same words in other capitals.
        Case = "case",
        /// More or fewer spaces, tabs and empty paragraphs.
        WhiteSpace = "white-space",
        /// All in headers and footers.
        Headers = "headers",
        /// All in a table of contents.
        Contents = "contents",
        /// All in tables.
        Tables = "tables",
        /// All in footnotes and endnotes.
        Notes = "notes",
        /// Moved text is shown as deleted and inserted.
        Moves = "moves",
        /// Text that matches a pattern in both versions.
        Pattern = "pattern",
        /// All outside the chosen clause or pages.
        Elsewhere = "elsewhere",
    }
}

/// How many differences of one kind were left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LeftOut {
    /// Why.
    pub omission: Omission,
    /// The number of differences.
    pub count: usize,
    /// The part that was compared, such as `clause 14`, if they are [`Omission::Elsewhere`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
}

impl LeftOut {
    /// Makes a line.
    #[doc(hidden)]
    pub fn new(omission: Omission, count: usize, part: Option<String>) -> Self {
        LeftOut { omission, count, part }
    }
}
