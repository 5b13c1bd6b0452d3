//! An element together with the file that gives its ids their meaning.

use crate::formatting::{Properties, default_value, name_of, properties};
use crate::source::{Section, Source};
use crate::xml::{Element, Tag};

/// The property elements of tables, rows and cells.
pub(crate) const TABLE_GROUPS: [&str; 5] =
    ["w:tblPr", "w:tblGrid", "w:tblPrEx", "w:trPr", "w:tcPr"];

/// An element, or its absence, in one of the two files.
#[derive(Clone, Copy)]
pub(crate) struct Borrowed<'a> {
    pub source: &'a Source,
    /// The part whose relationship ids it uses.
    pub part: usize,
    pub element: Option<Element<'a>>,
}

impl<'a> Borrowed<'a> {
    /// An element that names no relationship, such as a style or a list.
    pub fn unrelated(source: &'a Source, element: Option<Element<'a>>) -> Self {
        Borrowed { source, part: 0, element }
    }

    pub fn section(source: &'a Source, section: &Section) -> Self {
        Borrowed { source, part: 0, element: source.section_properties(section) }
    }

    pub fn with(self, element: Element<'a>) -> Self {
        Borrowed { element: Some(element), ..self }
    }

    /// Whether two tables, rows, cells or sections have the same properties.
    pub fn is_like(self, other: Borrowed<'_>) -> bool {
        let is_same_markup =
            self.element.map(Element::markup) == other.element.map(Element::markup);
        self.table_style() == other.table_style()
            && (is_same_markup || self.settings() == other.settings())
    }

    fn table_style(self) -> Option<String> {
        Some(name_of(self.source.styles.with_id(&self.element?.value_of("w:tblStyle")?)?))
    }

    /// Those that are worth a change record.
    fn settings(self) -> Properties {
        let mut settings = properties(self.element);
        settings.retain(|name, _| {
            !name.starts_with("tblCaption") && !name.starts_with("tblDescription")
        });
        if self.element.is_some_and(|element| element.tag() == Tag::Section) {
            settings.retain(|name, value| {
                value != default_value(name) && value != "portrait" && value != "nextpage"
            });
        }
        settings
    }
}
