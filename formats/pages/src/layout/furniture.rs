//! Writes each distinct header, footer and stamp once, from the first page that has it.

use std::ops::RangeInclusive;

use onediff_model::NodeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::Emitter;
use super::line::Line;
use super::order::Item;
use super::page_text::PageText;
use super::paragraphs::{self, SINGLE_SPACING};
use super::running::are_readings_of_one;
use crate::page::Glyph;

/// A running line that is shorter than this many ems did not end for lack of room.
const WRAPPED_LINE: f32 = 30.0;
/// How many figures a page number and a count of pages have together, as in `12 / 30`.
const PAGE_FIGURES: RangeInclusive<usize> = 1..=4;

/// The stories that were written so far.
struct Written {
    /// By the kind and the letters of each, its position among those of its kind.
    seen: FxHashMap<(NodeKind, String), usize>,
    has_scans: bool,
    /// In a file with scans, the words of the running lines whose only figures are page numbers.
    paged: FxHashSet<String>,
}

pub(super) fn emit(emitter: &mut Emitter<'_>, pages: &mut [PageText]) {
    let has_scans = pages.iter().any(|page| page.skew.is_some());
    let mut written =
        Written { seen: FxHashMap::default(), has_scans, paged: FxHashSet::default() };
    if has_scans {
        let lines = pages.iter().flat_map(|page| page.header.iter().chain(&page.footer));
        written.paged.extend(lines.filter(|line| is_paged(line)).map(|line| words(&line.text())));
    }
    let headers =
        pages.iter_mut().map(|page| take_items(&mut page.header_pictures, &mut page.header));
    written.add(emitter, NodeKind::Header, headers.enumerate());
    let footers =
        pages.iter_mut().map(|page| take_items(&mut page.footer_pictures, &mut page.footer));
    written.add(emitter, NodeKind::Footer, footers.enumerate());
    let stamps = pages
        .iter_mut()
        .enumerate()
        .flat_map(|(index, page)| page.stamps.drain(..).map(move |stamp| (index, vec![stamp])));
    written.add(emitter, NodeKind::Stamp, stamps);
}

impl Written {
    /// `copies` has the stories of one kind, each with the index of its page.
    fn add(
        &mut self,
        emitter: &mut Emitter<'_>,
        kind: NodeKind,
        copies: impl Iterator<Item = (usize, Vec<Item>)>,
    ) {
        let mut stories: Vec<(Vec<Item>, Vec<usize>)> = Vec::new();
        for (page, items) in copies {
            let letters: String = items.iter().map(Item::letters).collect();
            if items.is_empty() || self.has_scans && self.is_misreading(kind, &letters) {
                continue;
            }
            let at = *self.seen.entry((kind, letters)).or_insert(stories.len());
            match stories.get_mut(at) {
                Some((_, pages)) if pages.last() == Some(&page) => {}
                Some((_, pages)) => pages.push(page),
                None => stories.push((items, vec![page])),
            }
        }
        for (items, pages) in stories {
            let attributes = emitter.on_pages(&pages);
            emitter.builder.printed_story(kind, attributes);
            emitter.blocks(paragraphs::blocks(items, SINGLE_SPACING));
        }
    }

    /// Whether it is only the recogniser that makes `letters` differ from another page's.
    fn is_misreading(&self, kind: NodeKind, letters: &str) -> bool {
        let own_words = words(letters);
        let own_figures = figures(letters);
        // Dust can make the "1 / 3" after the words of a running line unrecognisable as a page
        // number.
        if PAGE_FIGURES.contains(&own_figures.len()) && self.paged.contains(&own_words) {
            return true;
        }
        self.seen.keys().filter(|(other, _)| *other == kind).any(|(_, known)| {
            let is_alike = are_readings_of_one(known, letters) || words(known) == own_words;
            is_alike && figures(known) == own_figures
        })
    }
}

fn words(text: &str) -> String {
    text.replace(|c: char| !c.is_alphabetic(), "")
}

fn figures(text: &str) -> String {
    text.replace(|c: char| !c.is_numeric(), "")
}

/// Whether a line has a page number, and no other figure.
fn is_paged(line: &Line) -> bool {
    line.glyphs.iter().any(|glyph| glyph.has(Glyph::PAGE_NUMBER))
        && line
            .glyphs
            .iter()
            .all(|glyph| glyph.has(Glyph::PAGE_NUMBER) || !glyph.character.is_numeric())
}

/// The pictures and then the lines of one header or footer.
fn take_items(pictures: &mut Vec<Item>, lines: &mut Vec<Line>) -> Vec<Item> {
    let right = lines.iter().map(|line| line.right).fold(0.0, f32::max);
    let mut items = std::mem::take(pictures);
    for line in lines.drain(..) {
        let may_have_wrapped = line.width() > WRAPPED_LINE * line.size;
        let room = if may_have_wrapped { right - line.right } else { f32::MAX };
        items.push(Item::Line(Line { room, ..line }));
    }
    items
}
