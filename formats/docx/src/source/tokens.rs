//! The pieces of a story. The reader makes millions of them, so their numbers take four bytes each.

use std::ops::Range;

use onediff_model::Span;

use crate::xml::ElementId;

/// A byte offset in a document's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset(u32);

impl Offset {
    pub fn new(offset: usize) -> Offset {
        Offset(offset as u32)
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// Declares a type for the positions in one kind of list.
macro_rules! position_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub const fn new(position: usize) -> $name {
                $name(position as u32)
            }

            pub fn position(self) -> usize {
                self.0 as usize
            }
        }
    };
}

position_type! {
    /// A token's position in its story.
    TokenIndex
}
position_type! {
    /// A position in [`Source::formats`](super::Source::formats).
    FormatId
}
position_type! {
    /// A position in [`Source::links`](super::Source::links).
    LinkId
}

impl TokenIndex {
    /// Stands for no token. Its position is past the end of every story.
    pub const NONE: TokenIndex = TokenIndex(u32::MAX);
}

impl FormatId {
    /// That of a run without a `w:rPr`.
    pub const PLAIN: FormatId = FormatId::new(0);
}

impl LinkId {
    /// That of text outside any link. Its address is empty.
    pub const NONE: LinkId = LinkId::new(0);
}

/// What only tokens of some kinds have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// The end of a field that begins here, or the other end of a wrapper.
    Partner(TokenIndex),
    /// The position in [`Source::blended_words`](super::Source::blended_words) of words that have
    /// the colour of their ground.
    BlendedWords(u32),
    /// The position of a field's code in [`Source::field_codes`](super::Source::field_codes).
    FieldCode(u32),
    /// A digest of a drawing's size, place and crop, and of what it holds beyond what it shows.
    Frame(u32),
    /// The position in [`Source::sections`](super::Source::sections) of the section that a
    /// paragraph mark ends.
    Section(u32),
    /// How many columns of the grid a cell covers that the writer adds across a table.
    Across(u32),
    /// In twentieths of a point, the width of a cell in a version that has other columns.
    Width(u32),
    /// The position of that version's grid for a table, among those of its merged story.
    Grid(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Characters of a `w:t`. A `key` is the character that the file has where the model has a
    /// stand-in.
    Text,
    /// Other run content that prints characters, such as a tab or a symbol.
    Character,
    /// Run content that prints nothing, such as hidden text.
    Hidden,
    /// A picture, shape or embedded object. `key` covers what the page shows.
    Drawing,
    Note,
    Equation,
    FieldBegin,
    FieldCode,
    FieldSeparate,
    FieldEnd,
    CommentReference,
    /// An end of a bookmark or other range, or an element that is carried without being understood.
    Marker,
    /// The start of a content control or similar wrapper.
    Open,
    Close,
    /// A paragraph mark. At a section's end, `key` is 1.
    Mark,
    /// The start of a table, row or cell.
    Enter,
    Leave,
    /// Markup that a rewritten paragraph does without.
    Noise,
}

/// Whether a page shows a token, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// It shows, or is the markup around what does.
    Shown,
    /// It is part of a field that prints nothing by nature, such as an index entry.
    Unprinted,
    /// It is hidden, or the colour of its ground.
    Unseen,
    /// It is black on black.
    BlackedOut,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub visibility: Visibility,
    /// Whether it stands inside a paragraph.
    pub is_inline: bool,
    /// Whether it is part of a field's machinery and not of its result.
    pub is_code: bool,
    /// Its place in the document's text, which is empty for what prints nothing.
    pub start: Offset,
    pub end: Offset,
    pub element: ElementId,
    /// The format of its run, and of its paragraph.
    pub format: FormatId,
    pub paragraph: FormatId,
    pub link: LinkId,
    /// The token that begins the innermost field around it. For a field's begin, that is the outer
    /// field's.
    pub field: TokenIndex,
    pub detail: Detail,
    /// Equal in two tokens of one kind that can stand for each other.
    pub key: u64,
    /// The notes or text boxes that hang on it.
    pub stories: Range<u32>,
}

impl Token {
    pub fn new(kind: Kind, span: Span, element: ElementId) -> Token {
        Token {
            kind,
            visibility: Visibility::Shown,
            is_inline: !matches!(kind, Kind::Enter | Kind::Leave),
            is_code: false,
            start: Offset::new(span.start),
            end: Offset::new(span.end),
            element,
            format: FormatId::PLAIN,
            paragraph: FormatId::PLAIN,
            link: LinkId::NONE,
            field: TokenIndex::NONE,
            detail: Detail::None,
            key: 0,
            stories: 0..0,
        }
    }

    pub fn span(&self) -> Span {
        self.start.get()..self.end.get()
    }

    /// The end of the field that it begins, or the other end of its wrapper.
    pub fn partner(&self) -> TokenIndex {
        match self.detail {
            Detail::Partner(partner) => partner,
            _ => TokenIndex::NONE,
        }
    }

    /// The positions of the notes or text boxes that hang on it.
    pub fn stories(&self) -> Range<usize> {
        self.stories.start as usize..self.stories.end as usize
    }

    /// Whether it is a paragraph mark that carries a section break.
    pub fn ends_section(&self) -> bool {
        matches!(self.detail, Detail::Section(_))
    }

    /// Whether it is the start or end of a table, row or cell.
    pub fn is_table_edge(&self) -> bool {
        matches!(self.kind, Kind::Enter | Kind::Leave)
    }

    /// Whether it is the start or end of a content control or similar wrapper.
    pub fn is_wrapper(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::Close)
    }

    /// Whether it is a bookmark, a comment's anchor or the like, which says nothing itself.
    pub fn is_annotation(&self) -> bool {
        matches!(self.kind, Kind::Marker | Kind::CommentReference | Kind::Noise)
    }

    /// Whether it is plain characters, however they are spelled in the markup.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Character) && self.key == 0
    }

    /// Whether it is content that no page shows.
    pub fn is_private(&self) -> bool {
        self.visibility != Visibility::Shown
    }

    /// Whether a reader can see its run format.
    pub fn shows_format(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Character | Kind::Hidden | Kind::Note | Kind::Mark)
    }

    pub fn is_field_part(&self) -> bool {
        matches!(
            self.kind,
            Kind::FieldBegin | Kind::FieldCode | Kind::FieldSeparate | Kind::FieldEnd
        )
    }
}

const _: () = assert!(size_of::<Token>() <= 56, "a larger token slows every read");
