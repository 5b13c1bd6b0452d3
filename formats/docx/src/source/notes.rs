//! The two kinds of note, which Word stores alike under different names.

use onediff_model::NodeKind;

use crate::xml::{Element, Tag, Xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    Footnote,
    Endnote,
}

impl NoteKind {
    pub const BOTH: [NoteKind; 2] = [NoteKind::Footnote, NoteKind::Endnote];

    /// The kind that a `w:footnoteReference` or `w:endnoteReference` cites.
    pub fn cited_by(reference: Element<'_>) -> NoteKind {
        match reference.name() {
            "w:endnoteReference" => NoteKind::Endnote,
            _ => NoteKind::Footnote,
        }
    }

    /// The local name of a note's element.
    pub fn element(self) -> &'static str {
        match self {
            NoteKind::Footnote => "footnote",
            NoteKind::Endnote => "endnote",
        }
    }

    /// The kind of relationship that leads to the part with these notes.
    pub fn part(self) -> &'static str {
        match self {
            NoteKind::Footnote => "footnotes",
            NoteKind::Endnote => "endnotes",
        }
    }

    pub fn story(self) -> NodeKind {
        match self {
            NoteKind::Footnote => NodeKind::Footnote,
            NoteKind::Endnote => NodeKind::Endnote,
        }
    }

    /// The ids in the references of a part to notes of this kind.
    pub fn ids_cited_in(self, xml: &Xml) -> impl Iterator<Item = Option<i64>> {
        let references = xml.root().subtree().filter(move |&element| {
            element.tag() == Tag::NoteReference && NoteKind::cited_by(element) == self
        });
        references.map(|reference| reference.number("w:id"))
    }
}
