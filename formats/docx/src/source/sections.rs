//! A section, and the six slots in which it can have a header or footer.

use onediff_model::Pages;

use crate::xml::{Element, ElementId};

/// The `w:type` of slots 0 to 2, which are headers, and again of 3 to 5, which are footers.
const PAGE_TYPES: [(&str, Pages); 3] =
    [("default", Pages::Default), ("first", Pages::First), ("even", Pages::Even)];
const FIRST_FOOTER: usize = PAGE_TYPES.len();
pub(crate) const SLOTS: usize = 2 * PAGE_TYPES.len();

#[derive(Debug)]
pub(crate) struct Section {
    /// Its `w:sectPr` in the main part.
    pub element: ElementId,
    pub has_first_page: bool,
    /// The story that each slot has, its own or inherited, if that story is shown anywhere.
    pub stories: [Option<usize>; SLOTS],
}

impl Section {
    /// The slot whose story is printed on the pages of `slot`: itself, or the default one if it is
    /// switched off.
    pub fn shown_slot(&self, slot: usize, has_even_pages: bool) -> usize {
        let is_on = match slot_pages(slot) {
            Pages::First => self.has_first_page,
            Pages::Even => has_even_pages,
            _ => true,
        };
        if is_on { slot } else { default_slot(slot) }
    }

    /// The story that is printed on the pages of `slot`.
    pub fn shown_story(&self, slot: usize, has_even_pages: bool) -> Option<usize> {
        self.stories[self.shown_slot(slot, has_even_pages)]
    }

    /// Whether it has another header or footer for even pages than for odd ones.
    pub fn differs_on_even_pages(&self) -> bool {
        let mut even = (0..SLOTS).filter(|&slot| slot_pages(slot) == Pages::Even);
        even.any(|slot| self.stories[slot] != self.stories[default_slot(slot)])
    }
}

/// The slot that a `w:headerReference` or `w:footerReference` fills.
pub(crate) fn slot_of(reference: Element<'_>) -> usize {
    let stated = reference.attribute("w:type").unwrap_or_default();
    let pages = PAGE_TYPES.iter().position(|(name, _)| *name == stated).unwrap_or(0);
    if reference.name() == "w:footerReference" { FIRST_FOOTER + pages } else { pages }
}

pub(crate) fn is_footer_slot(slot: usize) -> bool {
    slot >= FIRST_FOOTER
}

/// The `w:type` of a reference that fills the slot.
pub(crate) fn slot_type(slot: usize) -> &'static str {
    PAGE_TYPES[slot % PAGE_TYPES.len()].0
}

pub(crate) fn slot_pages(slot: usize) -> Pages {
    PAGE_TYPES[slot % PAGE_TYPES.len()].1
}

fn default_slot(slot: usize) -> usize {
    if is_footer_slot(slot) { FIRST_FOOTER } else { 0 }
}
