//! The state of one story while it is written.

use onediff_model::{Pair, Side};

use super::writer::Writer;
use crate::source::{FormatId, Token, TokenIndex};
use crate::write::plan::{Borrowed, Credit, Item, Merged, Version};
use crate::write::registry::Revision;
use crate::xml::Element;

pub(super) struct StoryWriter<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub merged: &'w Merged<'a>,
    pub out: &'w mut String,
    pub line: Line<'a>,
    /// The wrappers around the blocks of the present container.
    pub wrappers: Vec<OpenWrapper<'a>>,
    /// The paragraphs and wrappers that wait outside the tables being written.
    pub outer: Vec<(Line<'a>, Vec<OpenWrapper<'a>>)>,
    /// The revision of each table, row and cell being written.
    pub flags: Vec<Option<Revision>>,
    /// Part of the host's present paragraph has been written already.
    pub is_mid_paragraph: bool,
    /// Tells its moves from those of another copy of the story.
    pub number: usize,
}

impl<'w, 'a> StoryWriter<'w, 'a> {
    pub fn new(writer: &'w mut Writer<'a>, merged: &'w Merged<'a>, out: &'w mut String) -> Self {
        writer.story_count += 1;
        StoryWriter {
            number: writer.story_count,
            writer,
            merged,
            out,
            line: Line::default(),
            wrappers: Vec::new(),
            outer: Vec::new(),
            flags: Vec::new(),
            is_mid_paragraph: false,
        }
    }

    /// The side whose markup is written for an item: the host's, where it has it.
    pub fn written(&self, item: &Item) -> (Side, &'w Token) {
        let side = item.only().unwrap_or(self.writer.host);
        (side, self.merged.token(item, side).unwrap_or(self.merged.any(item)))
    }

    pub fn borrow(&self, item: &Item, side: Side, element: Option<Element<'a>>) -> Borrowed<'a> {
        let Version { source, story, .. } = *self.merged.version(item, side);
        Borrowed { source, part: source.stories[story].part, element }
    }

    /// The fresh id of the other file's bookmark or comment, if it is brought over.
    pub fn imported_id(&self, item: &Item) -> Option<u64> {
        let (side, token) = self.written(item);
        let version = self.merged.version(item, side);
        self.writer.annotations.imported_id(version.source, version.element(token)?)
    }
}

/// A content control or similar wrapper whose end has not been written.
pub(super) struct OpenWrapper<'a> {
    pub side: Side,
    pub version: u16,
    pub close_token: TokenIndex,
    pub element: Element<'a>,
    pub revision: Option<Revision>,
    /// Its end has been reached, but one of the host's wrappers inside it is still open.
    pub is_due: bool,
}

/// A link whose end has not been written.
#[derive(Clone, Copy)]
pub(super) enum OpenLink<'a> {
    /// A `w:hyperlink` to this address.
    Element(&'a str),
    /// A field whose code is tracked from the old address to the new.
    Field(Pair<&'a str>),
}

/// The paragraph being written, and what is open in it.
#[derive(Default)]
pub(super) struct Line<'a> {
    pub markup: String,
    pub wrappers: Vec<OpenWrapper<'a>>,
    /// The open move range, which can outlast the paragraph, and the element that ends it.
    pub moving: Option<(Revision, String)>,
    pub has_shared: bool,
    pub link: Option<OpenLink<'a>>,
    pub revision: Option<Revision>,
    /// The formats of the open run.
    pub run: Option<(Pair<Option<FormatId>>, Credit)>,
}

impl Line<'_> {
    pub fn close_run(&mut self) {
        if self.run.take().is_some() {
            self.markup.push_str("</w:r>");
        }
    }

    pub fn close_revision(&mut self) {
        self.close_run();
        if let Some(revision) = self.revision.take() {
            self.markup.extend(["</", revision.name(), ">"]);
        }
    }

    pub fn close_link(&mut self) {
        self.close_revision();
        self.markup.push_str(match self.link.take() {
            Some(OpenLink::Element(_)) => "</w:hyperlink>",
            Some(OpenLink::Field(_)) => "<w:r><w:fldChar w:fldCharType=\"end\"/></w:r>",
            None => "",
        });
    }
}
