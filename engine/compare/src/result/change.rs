use serde::{Deserialize, Serialize};

use crate::{NodeKind, Pair, Side, Span};

/// Declares an enum whose variants have the names that the change list gives them.
macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            /// Every variant.
            pub const ALL: &[$enum] = &[$($enum::$variant),*];

            /// The name in the JSON change list.
            pub fn name(self) -> &'static str {
                match self {
                    $($enum::$variant => $name,)*
                }
            }
        }
    };
}

/// One difference, as a person would point it out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Its position in the list of changes.
    pub id: usize,
    /// What was done.
    pub kind: ChangeKind,
    /// What the changed text is, where it is a value, name or number.
    pub value_type: Option<ValueType>,
    /// Whether it can alter what the document means.
    pub substantive: bool,
    /// Whether it alters a duty or a permission, as "shall" to "may" or an added "not" does.
    pub obligation: bool,
    /// Whether it may be a misreading of a scan, and no difference between the versions.
    pub uncertain: bool,
    /// The text that stood in the old document.
    pub old: Option<Quote>,
    /// The text that stands in the new document.
    pub new: Option<Quote>,
    /// What the texts alone do not show, such as `bold added` or `picture`.
    pub detail: Option<String>,
    /// The kind of story that it is in.
    pub story: NodeKind,
    /// Where it is in each document's text, in bytes. On a side without a quote, this is the empty span at its place.
    pub spans: Pair<Span>,
}

impl Change {
    /// The quote on one side.
    pub fn quote(&self, side: Side) -> Option<&Quote> {
        match side {
            Side::Old => self.old.as_ref(),
            Side::New => self.new.as_ref(),
        }
    }

    /// The quoted text on one side; empty where there is none.
    pub fn text(&self, side: Side) -> &str {
        self.quote(side).map_or("", |quote| &quote.text)
    }
}

/// One side of a [`Change`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Quote {
    /// The words. U+FFFC stands for an object, such as a picture.
    pub text: String,
    /// The canonical value, such as `USD 2500000` or `30 d`; none where the text is ambiguous.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The number of the clause, such as `4.2(b)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
    /// The heading of the clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The page, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// How many characters of hidden text it stands for, where the words themselves are withheld.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<usize>,
}

named! {
    /// What a [`Change`] did.
    ChangeKind {
        /// Text was added.
        Insert = "insert",
        /// Text was removed.
        Delete = "delete",
        /// Text, or a link's address, gave way to other text.
        Replace = "replace",
        /// Text went elsewhere. Edits within it are changes of their own.
        Move = "move",
        /// A paragraph became two.
        Split = "split",
        /// Two paragraphs became one.
        Merge = "merge",
        /// The same text looks different.
        Format = "format",
        /// A label, or a property of a paragraph, table or file, is different.
        Attribute = "attribute",
    }
}

named! {
    /// What the text of a [`Change`] is.
    ValueType {
        /// Money: `USD 2500000`.
        Amount = "amount",
        /// A day: `2027-03-01`.
        Date = "date",
        /// A period: `30 d`.
        Duration = "duration",
        /// A rate: `12.5%`.
        Percentage = "percentage",
        /// A bare number.
        Number = "number",
        /// A company's name.
        Party = "party",
        /// A defined term.
        Term = "term",
        /// A reference to a clause: `8.4(b)`.
        Reference = "reference",
        /// A list label.
        Numbering = "numbering",
    }
}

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
        /// Pictures stored differently that look the same, or that cannot be judged.
        Pictures = "pictures",
        /// Words that no reader can see. Unless this is reported, a change to them has only its place and length.
        HiddenText = "hidden-text",
        /// Words of a scan that were misread, and that a closer look found to be the other version's.
        Recognition = "recognition",
    }
}

/// How many differences of one category were not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LedgerLine {
    /// The category.
    pub category: Category,
    /// The number of differences.
    pub count: usize,
}

/// Changes that are one act.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Group {
    /// What act.
    pub kind: GroupKind,
    /// One line that says it.
    pub title: String,
    /// The ids of its changes.
    pub changes: Vec<usize>,
}

named! {
    /// What a [`Group`] is.
    GroupKind {
        /// Renumbered labels, and the references that follow them.
        Cascade = "cascade",
        /// A defined term replaced by another.
        Rename = "rename",
    }
}

/// Something that the changes broke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// Where it is, and what to check.
    pub message: String,
    /// The ids of the changes that caused it.
    pub changes: Vec<usize>,
}

named! {
    /// What a [`Finding`] warns of.
    FindingKind {
        /// A clause has another number, and a reference to it was not updated.
        StaleReference = "stale-reference",
        /// A clause that is still cited was deleted.
        BrokenReference = "broken-reference",
        /// A term was renamed, and its old name is still in use.
        IncompleteRename = "incomplete-rename",
        /// A definition was deleted, and its term is still in use.
        UndefinedTerm = "undefined-term",
        /// A number in words now disagrees with its figure.
        WordsFiguresMismatch = "words-figures-mismatch",
        /// The new file carries tracked changes, and this change is not among them.
        UntrackedChange = "untracked-change",
        /// The new file still holds words under a black box or a black highlight.
        FailedRedaction = "failed-redaction",
    }
}

/// Something that could not be read, compared or carried into an output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Warning {
    /// A stable name, such as `docx.not-carried`.
    pub code: String,
    /// What happened and where, and what to try.
    pub message: String,
}

impl Warning {
    /// Makes a warning.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Warning { code: code.to_owned(), message: message.into() }
    }

    pub(crate) fn add_new(known: &mut Vec<Warning>, warnings: &[Warning]) {
        for warning in warnings {
            if !known.contains(warning) {
                known.push(warning.clone());
            }
        }
    }
}

/// The outcome of replaying the changes over each document to get the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verification {
    /// Whether both replays gave the other document.
    pub passed: bool,
    /// 0 for the usual word-level changes; 1 and up where coarser ones had to be used.
    pub fallback: u8,
}
