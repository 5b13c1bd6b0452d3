//! Sections, and the headers and footers that their pages show.

use onediff_model::{NodeKind, Pages, Slot, WarningKind};
use rustc_hash::FxHashMap;

use super::styles::points;
use super::{Reader, properties};
use crate::error::Result;
use crate::source::{NONE, SLOTS, Section};
use crate::xml::{Element, Tag};

/// The `w:type` of slots 0 to 2, which are headers, and again of 3 to 5, which are footers.
pub(crate) const SLOT_PAGES: [&str; 3] = ["default", "first", "even"];

/// The slot that a `w:headerReference` or `w:footerReference` fills.
pub(crate) fn slot_of(reference: Element<'_>) -> usize {
    let pages = reference
        .attribute("w:type")
        .and_then(|own| SLOT_PAGES.iter().position(|pages| *pages == own));
    pages.unwrap_or(0) + if reference.name() == "w:footerReference" { 3 } else { 0 }
}

/// The slot whose story is printed on the pages of `slot`: itself, or the default one if it is switched off.
pub(crate) fn shown_slot(slot: usize, section: &Section, has_even_pages: bool) -> usize {
    if [true, section.has_first_page, has_even_pages][slot % 3] { slot } else { slot - slot % 3 }
}

pub(super) fn page_setup(section: Element<'_>) -> String {
    let own = properties(Some(section));
    let side = |name: &str| own.get(name).map(|twips| points(twips, 20.0));
    match (side("pgSz.w"), side("pgSz.h")) {
        (Some(width), Some(height)) => format!("after pages of {width} by {height}"),
        _ => "on".to_owned(),
    }
}

impl Reader {
    pub(super) fn end_section(&mut self, element: Option<Element<'_>>) {
        self.source.sections.push(Section {
            element: element.map_or(NONE, |element| element.index),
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
            let children = (element != NONE)
                .then(|| main.xml.element(element).children())
                .into_iter()
                .flatten();
            for reference in children.filter(|child| child.tag() == Tag::PartReference) {
                let id = reference.attribute("r:id").unwrap_or_default();
                names[slot_of(reference)] = main.relationships.part_with_id(&id);
            }
            for (slot, name) in names.iter().enumerate() {
                let is_shown =
                    shown_slot(slot, &self.source.sections[index], self.source.has_even_pages)
                        == slot;
                let Some(name) = name.as_ref().filter(|_| is_shown) else { continue };
                let Some(part) = self.load(name)? else {
                    self.warn(
                        WarningKind::DocxNotRead,
                        format!("the header or footer {name} is missing from the file"),
                    );
                    continue;
                };
                let kind = if slot < 3 { NodeKind::Header } else { NodeKind::Footer };
                let story = *stories.entry(part).or_insert_with(|| self.defer(kind, part, 0, None));
                self.source.sections[index].stories[slot] = Some(story);
                let pages = [Pages::Default, Pages::First, Pages::Even][slot % 3];
                let section_end = self.section_ends.get(index).copied();
                self.deferred[story - first_story].slots.push(Slot { section_end, pages });
            }
        }
        Ok(())
    }
}
