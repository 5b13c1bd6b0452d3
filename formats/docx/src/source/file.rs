//! A Word file as it was read.

use std::sync::Arc;

use onediff_model::{Document, NodeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::Section;
use super::tokens::{Detail, FormatId, Kind, Token};
use crate::formatting::{Format, Numbering, Styles};
use crate::package::{Package, Relationships};
use crate::shown::{Display, PlainMargins};
use crate::xml::{Element, ElementId, Xml};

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
    /// The runs of equations and the texts of ruby that no reader can see, by part and element.
    pub(crate) unseen_pieces: FxHashSet<(usize, ElementId)>,
    /// By part and element.
    pub(crate) drawings: FxHashMap<(usize, ElementId), Drawing>,
    pub(crate) plain_margins: PlainMargins,
    /// How many paragraphs have words that no reader can see.
    pub(crate) hidden_passages: usize,
    /// A digest of the embedded content that has no token, such as macros.
    pub(crate) beside_text: u128,
    pub(crate) styles: Styles,
    pub(crate) numbering: Arc<Numbering>,
    pub(crate) has_even_pages: bool,
    pub(crate) has_revisions: bool,
}

/// What is known of a drawing that a page shows.
#[derive(Clone, Copy)]
pub(crate) struct Drawing {
    pub display: Display,
    /// A digest of what stays of its markup when it is carried into another file.
    pub markup: u64,
    /// The same of the pictures and charts that it names. They stay only if it shows them whole.
    pub parts: u64,
}

impl Drawing {
    /// A digest of all that stays.
    pub fn key(self) -> u64 {
        if self.display == Display::Whole { self.markup ^ self.parts } else { self.markup }
    }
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

    pub(crate) fn format(&self, id: FormatId) -> &Format {
        &self.formats[id.position()]
    }

    pub(crate) fn link(&self, token: &Token) -> &Link {
        &self.links[token.link.position()]
    }

    /// The words of a token that blends into its ground.
    pub(crate) fn blended(&self, token: &Token) -> Option<&str> {
        let Detail::BlendedWords(position) = token.detail else { return None };
        Some(&self.blended_words[position as usize])
    }

    /// The code that a token of the kind [`Kind::FieldCode`] stands for.
    pub(crate) fn field_code(&self, token: &Token) -> Option<&str> {
        let Detail::FieldCode(position) = token.detail else { return None };
        let is_code = token.kind == Kind::FieldCode;
        is_code.then(|| self.field_codes[position as usize].as_str())
    }

    /// The section that a paragraph mark ends.
    pub(crate) fn section_ended_by(&self, mark: &Token) -> Option<&Section> {
        let Detail::Section(position) = mark.detail else { return None };
        Some(&self.sections[position as usize])
    }

    /// The `w:sectPr` of one of its sections.
    pub(crate) fn section_properties(&self, section: &Section) -> Option<Element<'_>> {
        self.parts[0].xml.get(section.element)
    }

    pub(crate) fn element(&self, story: usize, id: ElementId) -> Option<Element<'_>> {
        self.part_of_story(story).xml.get(id)
    }

    pub(crate) fn part_of_story(&self, story: usize) -> &Part {
        &self.parts[self.stories[story].part]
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
    pub element: ElementId,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    /// The target, then `#` and the anchor if there is one.
    pub address: String,
    /// The `w:hyperlink`; none where a field made the link.
    pub element: Option<ElementId>,
}

/// Most are empty, and comparing two empty strings is slow where memcmp loads from their dangling
/// pointers.
pub(crate) fn is_same_address(first: &str, second: &str) -> bool {
    first.len() == second.len() && (first.is_empty() || first == second)
}

/// A document with the Word file that it was read from.
#[derive(Clone, Copy)]
pub(crate) struct WordFile<'a> {
    pub document: &'a Document,
    pub source: &'a Source,
}
