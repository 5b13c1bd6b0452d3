//! Sections, and the headers and footers that their pages show.

use onediff_model::{NodeKind, Slot};
use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::error::Result;
use crate::formatting::{points, properties};
use crate::source::{SLOTS, Section, is_footer_slot, slot_of, slot_pages};
use crate::xml::dialect::TWIPS_PER_POINT;
use crate::xml::{Element, ElementId, Tag};

pub(super) fn page_setup(section: Element<'_>) -> String {
    let settings = properties(Some(section));
    let side = |name: &str| settings.get(name).map(|twips| points(twips, TWIPS_PER_POINT));
    match (side("pgSz.w"), side("pgSz.h")) {
        (Some(width), Some(height)) => format!("after pages of {width} by {height}"),
        _ => "on".to_owned(),
    }
}

impl Reader {
    pub(super) fn end_section(&mut self, element: Option<Element<'_>>) {
        self.source.sections.push(Section {
            element: element.map_or(ElementId::NONE, |element| element.id),
            has_first_page: element.is_some_and(|element| element.is_on("w:titlePg")),
            stories: [None; SLOTS],
        });
    }

    /// A section without a reference of its own inherits the one before (ECMA-376 Part 1, 17.10.5).
    pub(super) fn defer_headers_and_footers(&mut self) -> Result<()> {
        let main = self.source.parts[0].clone();
        let mut names: [Option<String>; SLOTS] = Default::default();
        let mut stories = FxHashMap::default();
        let first_story = self.source.stories.len();
        for index in 0..self.source.sections.len() {
            let element = self.source.sections[index].element;
            let children = main.xml.get(element).into_iter().flat_map(Element::children);
            for reference in children.filter(|child| child.tag() == Tag::PartReference) {
                let id = reference.attribute("r:id").unwrap_or_default();
                names[slot_of(reference)] = main.relationships.part_with_id(&id);
            }
            for (slot, name) in names.iter().enumerate() {
                let is_shown = self.source.sections[index]
                    .shown_slot(slot, self.source.has_even_pages)
                    == slot;
                let Some(name) = name.as_ref().filter(|_| is_shown) else { continue };
                let Some(part) = self.load(name)? else {
                    self.not_read(
                        format!("the header or footer {name} is missing from the file"),
                        0,
                    );
                    continue;
                };
                let kind = if is_footer_slot(slot) { NodeKind::Footer } else { NodeKind::Header };
                let story = *stories
                    .entry(part)
                    .or_insert_with(|| self.defer(kind, part, ElementId::ROOT, None));
                self.source.sections[index].stories[slot] = Some(story);
                let pages = slot_pages(slot);
                let section_end = self.section_ends.get(index).copied();
                self.deferred[story - first_story].slots.push(Slot { section_end, pages });
            }
        }
        Ok(())
    }
}
