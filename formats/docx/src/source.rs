//! What the reader keeps for the writer: each story as a flat list of tokens that point into the XML.

use std::ops::Range;
use std::sync::Arc;

use onediff_model::{NodeKind, Span};

use crate::package::{Package, Relationships};
use crate::read::{Format, Numbering, Styles};
use crate::xml::{Element, Xml};

/// Stands for "no element" and "no token".
pub(crate) const NONE: u32 = u32::MAX;

/// A Word file's own markup, and where in it each part of its document stands.
pub struct Source {
    pub(crate) package: Package,
    /// The parts that hold stories; the first is the main part.
    pub(crate) parts: Vec<Part>,
    /// In the order of the document's stories.
    pub(crate) stories: Vec<Story>,
    pub(crate) sections: Vec<Section>,
    pub(crate) formats: Vec<Format>,
    /// The first stands for "no link".
    pub(crate) links: Vec<Link>,
    pub(crate) field_codes: Vec<String>,
    /// The words of the tokens that blend into their ground.
    pub(crate) blended_words: Vec<String>,
    /// How many paragraphs have words that no reader can see.
    pub(crate) hidden_passages: usize,
    pub(crate) styles: Styles,
    pub(crate) numbering: Arc<Numbering>,
    pub(crate) has_even_pages: bool,
    pub(crate) has_revisions: bool,
}

/// Leaves out the text, which would end up in logs.
impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source").field("stories", &self.stories.len()).finish_non_exhaustive()
    }
}

/// Tells apart the files that one redline draws on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(usize);

impl Source {
    /// Whether the file had tracked changes of its own.
    pub fn has_revisions(&self) -> bool {
        self.has_revisions
    }

    pub(crate) fn id(&self) -> FileId {
        FileId(std::ptr::from_ref(self).addr())
    }

    /// The parts that markup is copied from.
    pub(crate) fn xml_parts(&self) -> impl Iterator<Item = &Xml> {
        self.parts
            .iter()
            .map(|part| &part.xml)
            .chain(&self.styles.xml)
            .chain(&self.numbering.xml)
            .map(Arc::as_ref)
    }

    pub(crate) fn format(&self, index: u32) -> &Format {
        &self.formats[index as usize]
    }

    pub(crate) fn link(&self, token: &Token) -> &Link {
        &self.links[token.link as usize]
    }

    /// The words of a token that blends into its ground.
    pub(crate) fn blended(&self, token: &Token) -> Option<&str> {
        let position = token.extra.checked_sub(1).filter(|_| token.kind == Kind::Hidden)?;
        Some(&self.blended_words[position as usize])
    }

    pub(crate) fn element(&self, story: usize, index: u32) -> Option<Element<'_>> {
        (index != NONE).then(|| self.parts[self.stories[story].part].xml.element(index))
    }

    /// The part that the main part relates to in this way, if it holds stories.
    pub(crate) fn part_of_kind(&self, kind: &str) -> Option<&Part> {
        let name = self.parts[0].relationships.part_of_kind(kind)?;
        self.parts.iter().find(|part| part.name == name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub xml: Arc<Xml>,
    pub relationships: Arc<Relationships>,
}

#[derive(Debug)]
pub(crate) struct Story {
    pub kind: NodeKind,
    pub part: usize,
    /// The element whose children are the story's blocks.
    pub element: u32,
    pub tokens: Vec<Token>,
}

/// Three headers and three footers: default, first page and even pages.
pub(crate) const SLOTS: usize = 6;

#[derive(Debug)]
pub(crate) struct Section {
    /// Its `w:sectPr` in the main part.
    pub element: u32,
    pub has_first_page: bool,
    /// The story that each slot has, its own or inherited, if that story is shown anywhere.
    pub stories: [Option<usize>; SLOTS],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    /// The target, then `#` and the anchor if there is one.
    pub address: String,
    /// The `w:hyperlink`; none where a field made the link.
    pub element: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Characters of a `w:t`. A `key` is the character that the file has where the model has a stand-in.
    Text,
    /// Other run content that prints characters, such as a tab or a symbol.
    Character,
    /// Run content that prints nothing, such as hidden text. `extra` counts [`Source::blended_words`] from 1.
    Hidden,
    /// A picture, shape or embedded object. `key` covers what the page shows, and `extra` its frame and all the rest.
    Drawing,
    Note,
    Equation,
    /// `partner` is the field's end.
    FieldBegin,
    /// `extra` indexes [`Source::field_codes`].
    FieldCode,
    FieldSeparate,
    FieldEnd,
    CommentReference,
    /// An end of a bookmark or other range, or an element that is carried without being understood.
    Marker,
    /// The start of a content control or similar wrapper. `partner` is its close.
    Open,
    Close,
    /// A paragraph mark. At a section's end, `key` is 1 and `extra` is the section.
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
    pub start: u32,
    pub end: u32,
    pub element: u32,
    /// The format of its run, and of its paragraph.
    pub format: u32,
    pub paragraph: u32,
    pub link: u32,
    /// The token that begins the innermost field around it. For a field's begin, that is the outer field's.
    pub field: u32,
    pub partner: u32,
    pub extra: u32,
    /// Equal in two tokens of one kind that can stand for each other.
    pub key: u64,
    /// The notes or text boxes that hang on it.
    pub stories: Range<u32>,
}

impl Token {
    pub fn new(kind: Kind, span: Span, element: u32) -> Token {
        Token {
            kind,
            visibility: Visibility::Shown,
            is_inline: !matches!(kind, Kind::Enter | Kind::Leave),
            is_code: false,
            start: span.start as u32,
            end: span.end as u32,
            element,
            format: 0,
            paragraph: 0,
            link: 0,
            field: NONE,
            partner: NONE,
            extra: 0,
            key: 0,
            stories: 0..0,
        }
    }

    pub fn span(&self) -> Span {
        self.start as usize..self.end as usize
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
