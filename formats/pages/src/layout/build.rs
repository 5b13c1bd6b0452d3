//! Runs the steps of the analysis in their order.

use std::cmp::Reverse;

use onediff_model::{Builder, Formatting, Object, Structure};
use rayon::prelude::*;

use super::emit::{self, Emitter, Note};
use super::footnotes::{self, Footnote};
use super::hyphens::Spellings;
use super::order::{self, Item};
use super::page_text::PageText;
use super::text::Text;
use super::{
    anchors, columns, contents, endnotes, flow, furniture, line_numbers, paragraphs, running,
    stamps, stories,
};
use crate::legibility::{self, Legibility, UnreadPage};
use crate::page::{Page, SheetId};
use crate::places::Places;

/// What could be read of each page of a document, and where its text stands.
#[derive(Debug)]
pub struct Layout {
    /// The place of each character.
    pub places: Places,
    pages: Vec<Legibility>,
}

impl Layout {
    /// How many pages there are.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// Whether any page has text that could be read.
    pub fn has_text(&self) -> bool {
        self.pages.iter().any(Legibility::has_text)
    }

    /// Whether any page has a text layer in its file, even if it was recognised since.
    pub fn has_text_layer(&self) -> bool {
        self.pages.iter().any(|page| page.has_text_layer || page.has_unused_layer)
    }

    /// Whether every page that needs recognition has a text layer to be read meanwhile.
    pub fn lacks_only_checking(&self) -> bool {
        self.pages.iter().all(|page| page.has_text_layer || !page.needs_recognition())
    }

    /// The pages that show words which could not be read.
    pub fn unread_pages(&self) -> Vec<UnreadPage> {
        let unread = self.pages.iter().enumerate().filter(|(_, page)| page.needs_recognition());
        unread
            .map(|(index, page)| UnreadPage {
                index,
                characters: if page.has_text_layer { 0 } else { page.characters - page.unmapped },
                has_text_layer: page.has_text_layer,
            })
            .collect()
    }
}

impl PageText {
    /// Does the part of the analysis that needs no other page. `index` is counted from 0.
    pub fn new(index: usize, page: Page) -> Self {
        let mut texts: Vec<Text> = page
            .sheets
            .into_iter()
            .map(|sheet| Text::new(sheet, &page.rules, &page.cells))
            .collect();
        texts.sort_by_key(|text| (text.slanted, Reverse(text.glyph_count())));
        let mut page = PageText {
            legibility: page.legibility,
            height: page.height,
            texts,
            pictures: page.pictures.into_iter().chain(page.marks).collect(),
            links: page.links,
            comments: page.comments,
            hidden: page.hidden,
            skew: page.skew,
            ..PageText::default()
        };
        stamps::take(&mut page, index);
        page
    }

    /// The body in reading order, and the footnotes.
    fn arrange(&mut self, index: u32, body_size: f32) -> (Vec<Item>, Vec<Footnote>) {
        let mut items = Vec::new();
        let mut notes = Vec::new();
        for (sheet, text) in (0..).zip(&mut self.texts) {
            let on = SheetId { page: index, sheet };
            items.extend(order::arrange(
                std::mem::take(&mut text.fragments),
                &text.rules,
                &text.rows,
                on,
            ));
            if sheet == 0 {
                notes = footnotes::take(&mut items, &text.rules, body_size);
            }
        }
        (order::without_columns(self.among_pictures(items, index)), notes)
    }

    /// Puts each picture before the first item that begins below its middle.
    fn among_pictures(&mut self, items: Vec<Item>, index: u32) -> Vec<Item> {
        self.pictures
            .sort_by(|a, b| a.area.y1.total_cmp(&b.area.y1).then(a.area.x0.total_cmp(&b.area.x0)));
        let mut pictures = self.pictures.drain(..).peekable();
        let mut all = Vec::with_capacity(items.len());
        for item in items {
            let top = match &item {
                Item::Line(line) => line.top(),
                Item::Row(row) => row.top,
                Item::Picture(..) => f32::MIN,
            };
            while let Some(picture) =
                pictures.next_if(|picture| picture.area.center().y < top.into())
            {
                all.push(Item::Picture(index, picture));
            }
            all.push(item);
        }
        all.extend(pictures.map(|picture| Item::Picture(index, picture)));
        all
    }
}

/// Makes a document of the pages, with warnings for what could not be read of them.
///
/// `embedded` is what the file holds beside its pages. The caller may add properties and warnings
/// of its own before it finishes the builder.
pub fn lay_out(pages: Vec<PageText>, embedded: Vec<Object>) -> (Builder, Layout) {
    let legibility: Vec<Legibility> = pages.iter().map(|page| page.legibility).collect();
    // A recogniser does not tell bold or italic type.
    let recognised = legibility.iter().filter(|page| page.is_recognised).count();
    let worded = legibility.iter().filter(|page| page.characters > 0).count();
    let formatting = if 2 * recognised > worded { Formatting::None } else { Formatting::Emphasis };
    let mut builder = Builder::new(Structure::Inferred, formatting);
    let places = build(pages, embedded, &mut builder);
    for warning in legibility::warnings(&legibility) {
        builder.warn(warning);
    }
    (builder, Layout { places, pages: legibility })
}

fn build(mut pages: Vec<PageText>, embedded: Vec<Object>, builder: &mut Builder) -> Places {
    running::take(&mut pages);
    line_numbers::remove(&mut pages);
    stamps::take_pictures(&mut pages);
    let anchored =
        (0..).zip(&mut pages).flat_map(|(index, page)| anchors::take(page, index)).collect();
    let body_size = body_size(&pages);
    let characters = pages.iter().flat_map(|page| &page.texts).map(Text::glyph_count).sum();
    let arranged: Vec<_> = pages
        .par_iter_mut()
        .enumerate()
        .map(|(index, page)| page.arrange(index as u32, body_size))
        .collect();

    let mut body = Vec::new();
    let mut notes = Vec::new();
    for (items, footnotes) in arranged {
        flow::append_page(&mut body, items);
        notes.push(footnotes);
    }
    contents::mark(&mut body, pages.len());
    endnotes::mark(&mut body);
    let leading = paragraphs::usual_leading(&body);
    let body = paragraphs::blocks(columns::fill(body), leading);

    let places = Places::new(pages.iter().map(PageText::transforms).collect(), characters);
    let mut emitter = Emitter::new(builder, places, Spellings::new(&body));
    for page in &notes {
        emitter.notes.push(
            page.iter().map(|note| Note { printed: note.printed.clone(), anchor: None }).collect(),
        );
    }
    emitter.heading_sizes = emit::heading_sizes(&body, body_size);
    emitter.links = pages.iter_mut().map(|page| std::mem::take(&mut page.links)).collect();
    emitter.anchored = anchored;
    emitter.blocks(body);
    emitter.tie_marks();
    emitter.heading_sizes.clear();
    stories::emit_footnotes(&mut emitter, notes, leading);
    furniture::emit(&mut emitter, &mut pages);
    stories::emit_embedded(emitter.builder, embedded);
    stories::emit_comments(emitter.builder, &pages);
    stories::emit_hidden_text(emitter.builder, &pages);
    emitter.places
}

/// The median of the pages' own sizes.
fn body_size(pages: &[PageText]) -> f32 {
    let mut sizes: Vec<f32> =
        pages.iter().filter_map(|page| page.texts.first()).map(Text::body_size).collect();
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)
}
