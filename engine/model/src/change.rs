//! One difference, as a person would point it out.

use serde::{Deserialize, Serialize};

use crate::document::{NodeKind, Span};
use crate::markup::Comment;
use crate::named::named;
use crate::outcome::Category;
use crate::side::{Pair, Side};
use crate::value::{Value, ValueType};

/// One difference, as a person would point it out.
///
/// It serialises with the members that the change list gives it, and its spans as `bytes`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its position in the list of changes.
    pub id: usize,
    /// Names it in any comparison of the same two files, whatever the preset and the other changes.
    pub key: String,
    /// What was done.
    pub kind: ChangeKind,
    /// What the changed text is, where it is a value, name or number.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ValueType>,
    /// Whether it can alter what the document means.
    pub substantive: bool,
    /// Whether it alters a duty or a permission, as "shall" to "may" or an added "not" does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub obligation: bool,
    /// Why a lawyer should look at it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// What was changed, where a clause's number does not say: the term that a definition defines,
    /// or a cell's row and column, as in `Partner, Hourly rate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Whether it may be a misreading of a scan, and no difference between the versions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
    /// The text that stood in the old document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Quote>,
    /// The text that stands in the new document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Quote>,
    /// What the texts alone do not show, such as `bold added` or `picture`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What the detail tells, for a program to go by.
    #[serde(skip)]
    pub detail_kind: Option<DetailKind>,
    /// The name under which the new file tracks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// When that author made it, as the file spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Any others who made a part of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub co_authors: Vec<String>,
    /// The new file's comments on its words, if comments are reported.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// The kind of story that it is in.
    pub story: NodeKind,
    /// Where it is in each document's text, in bytes. On a side without a quote, this is the empty
    /// span at its place.
    #[serde(rename = "bytes")]
    pub spans: Pair<Span>,
}

impl Change {
    /// The [`subject`](Self::subject) of a change in a table of contents.
    pub const CONTENTS: &str = "Table of contents";
    /// A change that is not substantive and quotes nothing yet.
    #[doc(hidden)]
    pub fn new(id: usize, kind: ChangeKind, story: NodeKind, spans: Pair<Span>) -> Self {
        Change {
            id,
            key: String::new(),
            author: None,
            date: None,
            co_authors: Vec::new(),
            comments: Vec::new(),
            kind,
            value_type: None,
            substantive: false,
            obligation: false,
            signals: Vec::new(),
            subject: None,
            uncertain: false,
            old: None,
            new: None,
            detail: None,
            detail_kind: None,
            story,
            spans,
        }
    }

    /// Gives it a detail.
    #[doc(hidden)]
    pub fn set_detail(&mut self, kind: DetailKind, text: impl Into<String>) {
        self.detail = Some(text.into());
        self.detail_kind = Some(kind);
    }

    /// Its author, and then any others.
    pub fn authors(&self) -> impl Iterator<Item = &str> {
        self.author.iter().chain(&self.co_authors).map(String::as_str)
    }

    /// Whether it is of the formatting of words, a paragraph, a table or a section.
    #[doc(hidden)]
    pub fn is_of_look(&self) -> bool {
        self.kind == ChangeKind::Format
            || matches!(self.detail_kind, Some(DetailKind::Attributes(_)))
    }

    /// Whether a link leads somewhere else. Its quotes are then the two addresses.
    pub fn is_link_address(&self) -> bool {
        self.detail_kind == Some(DetailKind::LinkAddress)
    }

    /// The quote on one side, to fill in.
    #[doc(hidden)]
    pub fn quote_mut(&mut self, side: Side) -> &mut Option<Quote> {
        match side {
            Side::Old => &mut self.old,
            Side::New => &mut self.new,
        }
    }

    /// The value on one side, where it has one.
    pub fn value(&self, side: Side) -> Option<&Value> {
        self.quote(side)?.typed_value.as_ref()
    }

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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Quote {
    /// The words. U+FFFC stands for an object, such as a picture.
    pub text: String,
    /// The canonical value, such as `USD 2500000` or `30 d`; none where the text is ambiguous.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The same value as data, to reckon with.
    #[serde(skip)]
    pub typed_value: Option<Value>,
    /// The number of the clause, such as `4.2(b)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
    /// The schedule or annex that the clause is in, such as `Schedule 2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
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

impl Quote {
    /// Words of which nothing more is known yet.
    #[doc(hidden)]
    pub fn new(text: impl Into<String>) -> Self {
        Quote { text: text.into(), ..Quote::default() }
    }

    /// Gives it a value, in both forms.
    #[doc(hidden)]
    pub fn set_value(&mut self, value: Option<Value>) {
        self.value = value.as_ref().map(Value::to_string);
        self.typed_value = value;
    }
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
    /// What a small edit alters, of the things that disputes turn on.
    Signal {
        /// A duty or a permission: "shall" became "may".
        Duty = "duty",
        /// A "not" came or went.
        Negation = "negation",
        /// How well or how much: "best efforts", "material", "sole discretion".
        Standard = "standard",
        /// A floor, a ceiling or a rate's period: "at least", "the greater of", "per month".
        Bound = "bound",
        /// How far a right or a liability reaches: "exclusive", "jointly", "perpetual".
        Scope = "scope",
        /// One party stands for another.
        Party = "party",
        /// The governing law, or the place of disputes.
        Law = "law",
        /// A blank or a placeholder was filled.
        Blank = "blank",
    }
}

/// What a change's [`detail`](Change::detail) tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DetailKind {
    /// A link leads somewhere else. The quotes are its two addresses, not the linked words.
    LinkAddress,
    /// How the same words look different: `bold added`.
    Formatting,
    /// Which properties of a paragraph, table, row or cell differ: `paragraph alignment: left →
    /// center`.
    Attributes(NodeKind),
    /// Which of the file's own properties it is: `file property title`.
    FileProperty,
    /// The two values neither rise nor fall, since words such as "per month" changed with them.
    OtherBasis,
    /// The same words are struck through on one side only: `line through 12 words`.
    LineThrough,
    /// The same thing stands in another column, under another clause, at other words or on other
    /// pages.
    Place,
    /// The same characters are printed backwards on one side only.
    Direction,
    /// What the objects among the words are, or what became of them: `picture`, `signature added`.
    Objects,
    /// The category of a difference that the settings could have left out: `typography`.
    Minor(Category),
    /// The same words are printed in capitals on one side only.
    Capitals,
    /// A section gained or lost its own copy of another section's header or footer.
    RepeatedRunningLine,
}
