//! The tracked changes and comments that a file has of its own.

use serde::{Deserialize, Serialize};

use crate::document::Span;

/// A comment of the new file, at the words of a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Comment {
    /// Who wrote it.
    pub author: String,
    /// Its words.
    pub text: String,
}

impl Comment {
    /// Makes a comment.
    #[doc(hidden)]
    pub fn new(author: String, text: String) -> Self {
        Comment { author, text }
    }
}

/// What a [`Tracked`] change did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackedKind {
    /// It added text, or is where text moved to.
    Insertion,
    /// It removed text, or is where text moved from.
    Deletion,
    /// It changed formatting.
    Look,
}

/// One tracked change of a file.
#[derive(Clone, Debug)]
pub struct Tracked {
    /// What it did.
    pub kind: TrackedKind,
    /// Its place in the text once all are accepted. A deleted row leaves none.
    pub span: Option<Span>,
    /// The words that it removed.
    pub removed: String,
    /// Empty if it names nobody.
    pub author: String,
    /// As the file spells it.
    pub date: Option<String>,
}

/// Each list is in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    /// The tracked changes.
    pub tracked: Vec<Tracked>,
    /// The comments, each with the text that it is about. Replies follow what they answer.
    pub comments: Vec<(Span, Comment)>,
}
