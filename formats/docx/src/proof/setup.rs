//! How a table, row, cell or section is set up, in a form that compares across files.
//!
//! The writer has its own rule for when these need a change record. The two are kept apart so that
//! one checks the other.

use crate::formatting::{Properties, default_value, name_of, properties};
use crate::source::Source;
use crate::xml::{Element, Tag};

/// The children of a table, row or cell that describe it.
pub(super) const TABLE_SETUP: [Tag; 5] = [
    Tag::TableProperties,
    Tag::TableGrid,
    Tag::TableExceptions,
    Tag::RowProperties,
    Tag::CellProperties,
];

/// A property element of a file, or its absence.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub source: &'a Source,
    pub element: Option<Element<'a>>,
}

impl Setup<'_> {
    pub fn differs_from(self, other: Setup<'_>) -> bool {
        if self.style_name() != other.style_name() {
            return true;
        }
        // Most are copied as they were, and need not be taken apart.
        self.element.map(Element::markup) != other.element.map(Element::markup)
            && self.visible_settings() != other.visible_settings()
    }

    fn style_name(self) -> Option<String> {
        let id = self.element?.value_of("w:tblStyle")?;
        self.source.styles.with_id(&id).map(name_of)
    }

    /// All but a table's alternative text, and what a section would have without stating it.
    fn visible_settings(self) -> Properties {
        let is_section = self.element.is_some_and(|element| element.tag() == Tag::Section);
        let mut settings = properties(self.element);
        settings.retain(|name, value| {
            let is_alternative_text =
                name.starts_with("tblCaption") || name.starts_with("tblDescription");
            let is_implied =
                is_section && [default_value(name), "portrait", "nextpage"].contains(&value);
            !is_alternative_text && !is_implied
        });
        settings
    }
}
