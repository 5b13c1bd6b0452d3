use serde::{Deserialize, Serialize};

/// Named values in words a user knows, such as `("alignment", "center")`.
pub type Attributes = Vec<(String, String)>;

/// The attribute of an unlabelled paragraph after a list that says what its indent ties it to: `the
/// last item` or `the whole list`. Where both versions tell it, it is compared in any format.
pub const BELONGS_TO: &str = "belongs to";
/// The value of [`BELONGS_TO`] for a paragraph that is indented under the item before it.
pub const LAST_ITEM: &str = "the last item";
/// The value of [`BELONGS_TO`] for a paragraph that is set out further than the items.
pub const WHOLE_LIST: &str = "the whole list";

/// The attribute of a cell that the cell above reaches into.
pub const MERGED: &str = "merged";
/// The value of [`MERGED`] for such a cell.
pub const MERGED_UPWARDS: &str = "with the cell above";

/// The attribute of the body of an e-mail that gives its subject. It is compared with another
/// e-mail's.
pub const MAIL_SUBJECT: &str = "subject of the e-mail";
/// The attribute of the body of an e-mail that gives the name and digest of each attached file. It
/// is compared with another e-mail's.
pub const MAIL_ATTACHMENTS: &str = "files attached to the e-mail";
/// The attribute of the body of an e-mail that gives the digest of the plain text which it has
/// beside a web page. It is compared with another e-mail's.
pub const MAIL_PLAIN_TEXT: &str = "plain-text version of the e-mail";

/// The attribute of a cell or paragraph that has no room for all its words.
pub const CUT_OFF: &str = "cut off";

/// The attribute of a cell with a diagonal line through it.
pub const CROSSED_OUT: &str = "crossed out";
/// The attribute of a table whose first column is at the right.
pub const COLUMNS_REVERSED: &str = "columns from the right";
/// The attribute of a list's item whose label is struck through, faint or unseen.
pub const LABEL_LOOK: &str = "label";
/// The attribute of a paragraph whose figures show in another order than they were typed in.
pub const FIGURE_ORDER: &str = "figures shown as";
/// The attribute of a body whose pages are too dark for black words.
pub const DARK_PAGE: &str = "dark page";

/// A difference in any of these attributes is substantive.
pub const SUBSTANTIVE_ATTRIBUTES: [&str; 8] = [
    BELONGS_TO,
    MERGED,
    CUT_OFF,
    CROSSED_OUT,
    COLUMNS_REVERSED,
    LABEL_LOOK,
    FIGURE_ORDER,
    DARK_PAGE,
];

/// The attribute of a row that says how many columns come before its first cell.
pub const COLUMNS_SKIPPED: &str = "columns skipped";
/// The attribute of a row over which a page prints the heading of its table again. The document has
/// that heading only once.
pub const UNDER_HEADING: &str = "under a repeated heading";
/// The attribute of a printed running line or stamp, and of the block of a picture that pages
/// repeat: the numbers of the pages that have it, as in `1 2 4`.
pub const ON_PAGES: &str = "on pages";
/// The attribute of the same node that says how many pages its file has.
pub const PAGES_IN_ALL: &str = "pages in all";
/// The attribute of a paragraph with tabs that lists its stops, in points: `72 216`.
pub const TAB_STOPS: &str = "tab stops";
/// The attribute of the block that ends a section, or of the body for the last, if the section's
/// first page does not show its usual header and footer.
pub const OWN_FIRST_PAGE: &str = "own first page";
/// The attribute of a body whose even pages do not show the usual header and footer.
pub const OWN_EVEN_PAGES: &str = "own even pages";

/// These attributes tell where words stand. A difference in them counts by the words that it moves.
pub const PLACING_ATTRIBUTES: [&str; 3] = [TAB_STOPS, OWN_FIRST_PAGE, OWN_EVEN_PAGES];

/// The attribute, or detail of a style, that gathers what only moves or rules off the words:
/// widths, margins, kerning. A difference in it is layout.
pub const LAYOUT: &str = "layout";

/// Something about words or an object that no output spells out, such as the code of a field or the
/// place of a shape. A change names it, and a stored list does not keep it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Aspect {
    /// Such as `alternative text`, or [`LAYOUT`].
    pub name: &'static str,
    /// Of what must be equal.
    pub digest: u64,
    /// In points. These need only be nearly equal.
    pub lengths: Vec<i32>,
    /// Whether a difference can alter what the document means.
    pub is_substantive: bool,
}

impl Aspect {
    /// One that is a matter of form.
    pub fn minor(name: &'static str, digest: u64) -> Self {
        Aspect { name, digest, lengths: Vec::new(), is_substantive: false }
    }

    /// One that can alter what the document means.
    pub fn substantive(name: &'static str, digest: u64) -> Self {
        Aspect { is_substantive: true, ..Aspect::minor(name, digest) }
    }
}

/// What a cross-reference points at. Editors rename a bookmark and reword a clause, so it points
/// elsewhere only if both digests differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// Of the bookmark's name.
    pub name: u64,
    /// Of the words that it marks.
    pub words: u64,
    /// A web page makes these digests in another way than a Word file, so the two do not compare.
    pub is_in_web_page: bool,
}

/// A set of node attributes held by a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributesId(pub(super) u32);

impl AttributesId {
    /// The position in [`Document::attribute_sets`](super::Document::attribute_sets).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A style held by a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StyleId(pub(super) u32);

impl StyleId {
    /// The default style, which every document has.
    pub const PLAIN: StyleId = StyleId(0);

    /// The position in [`Document::styles`](super::Document::styles).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a style comes into force.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub start: usize,
    pub style: StyleId,
}

/// How a stretch of text looks to a reader, with all that it inherits resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Style {
    /// Bold.
    #[serde(skip_serializing_if = "is_off")]
    pub bold: bool,
    /// Italic.
    #[serde(skip_serializing_if = "is_off")]
    pub italic: bool,
    /// Underlined in any manner.
    #[serde(skip_serializing_if = "is_off")]
    pub underline: bool,
    /// Struck through.
    #[serde(skip_serializing_if = "is_off")]
    pub strike: bool,
    /// Raised or lowered, as an exponent or an index is.
    #[serde(skip_serializing_if = "Height::is_level")]
    pub height: Height,
    /// Printed in capitals or small capitals, whatever was typed.
    #[serde(skip_serializing_if = "is_off")]
    pub capitals: bool,
    /// The text is a page number or page count, in a running line or a table of contents.
    #[serde(skip_serializing_if = "is_off")]
    pub page_number: bool,
    /// The text is under a black box or a black highlight.
    #[serde(skip_serializing_if = "is_off")]
    pub blacked_out: bool,
    /// The address that the text links to; `#name` for a place in the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The rest, such as font, size and colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Attributes,
    /// What compares without being spelled out.
    #[serde(skip)]
    pub aspects: Vec<Aspect>,
    /// What the text is a cross-reference to.
    #[serde(skip)]
    pub target: Option<Target>,
}

/// Where text stands against its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Height {
    /// On it.
    #[default]
    Level,
    /// Above it.
    Raised,
    /// Below it.
    Lowered,
}

impl Height {
    fn is_level(&self) -> bool {
        *self == Height::Level
    }
}

fn is_off(switch: &bool) -> bool {
    !switch
}
