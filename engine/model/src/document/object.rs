use std::fmt;

use serde::{Deserialize, Serialize};

use super::node::NodeKind;
use super::pixels::{PixelSource, Pixels};

/// What an [`Object`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// A picture.
    Picture,
    /// An equation.
    Equation,
    /// A chart or diagram.
    Chart,
    /// The reference to a footnote or endnote, whose story is anchored here.
    NoteReference,
    /// The shape around a text box, whose story is anchored here.
    TextBox,
    /// A paragraph of hidden text or of a comment, whose words are not given.
    Withheld,
    /// Ink on a page that is no text, table rule, underline or shading: a plan, a ring, a
    /// signature.
    Drawing,
    /// A file that the document carries.
    Attachment,
    /// Content that no reader models, and that may show. It compares by its markup.
    Residue,
    /// Any other shape or embedded thing.
    Other,
}

impl ObjectKind {
    /// The kind's name in running text.
    pub fn name(self) -> &'static str {
        match self {
            ObjectKind::Picture => "picture",
            ObjectKind::Equation => "equation",
            ObjectKind::Chart => "chart",
            ObjectKind::NoteReference => "note reference",
            ObjectKind::TextBox => "text box",
            ObjectKind::Withheld => "words withheld",
            ObjectKind::Drawing => "drawing",
            ObjectKind::Attachment => "attachment",
            ObjectKind::Residue => "other content",
            ObjectKind::Other => "object",
        }
    }
}

/// Something in the text that is not text. It is one token, and compares by content.
#[derive(Clone)]
#[non_exhaustive]
pub struct Object {
    /// What it is.
    pub kind: ObjectKind,
    /// A digest of its content, leaving out ids and any story anchored at it.
    pub digest: u128,
    /// The characters that it puts on the page, such as a note's number or an equation's symbols.
    pub printed: String,
    /// How many characters are withheld.
    pub length: usize,
    /// What a person would call it, such as `signature`; empty where its kind says it. Outputs
    /// print this, so it holds no word that the pages do not show.
    pub description: String,
    /// What it looks like, as it is displayed: cropped and turned.
    pub pixels: Option<PixelSource>,
    /// Whether something hides a part of its pixels from a reader, so that no output may show them.
    pub is_covered: bool,
    /// Whether its pixels only stand in for lines and curves, which a printer is given instead.
    #[doc(hidden)]
    pub is_vector: bool,
}

impl Object {
    /// An object that prints no characters and has no pixels.
    pub fn new(kind: ObjectKind, digest: u128) -> Self {
        Object {
            kind,
            digest,
            printed: String::new(),
            length: 0,
            description: String::new(),
            pixels: None,
            is_covered: false,
            is_vector: false,
        }
    }

    /// The reference to a note of this kind. All such are equal, whatever numbers they print.
    pub fn note_reference(note: NodeKind) -> Self {
        Object::new(ObjectKind::NoteReference, 1 + u128::from(note == NodeKind::Endnote))
    }

    /// Decodes a picture; none for another object, or if it cannot be decoded.
    pub fn pixels(&self) -> Option<Pixels> {
        self.pixels.as_ref().and_then(|decode| decode())
    }

    /// What it is, in running text: `picture`, or `34 characters withheld`.
    pub fn name(&self) -> String {
        match (self.kind, self.length) {
            (ObjectKind::Withheld, 1) => "1 character withheld".to_owned(),
            (ObjectKind::Withheld, length) => format!("{length} characters withheld"),
            (kind, _) if self.description.is_empty() => kind.name().to_owned(),
            _ => self.description.clone(),
        }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:032x} {:?}", self.kind.name(), self.digest, self.printed)
    }
}
