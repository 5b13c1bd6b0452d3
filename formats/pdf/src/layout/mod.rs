//! From glyphs on pages to a document: lines, reading order, furniture, notes, paragraphs and tables.
//!
//! The input is a [`Page`], whatever made it. Nothing here knows the PDF format.

mod contents;
mod emit;
mod flow;
mod footnotes;
mod fragment;
mod hyphens;
mod line;
mod order;
mod overlay;
mod running;

use std::cmp::Reverse;

use hayro_font::kurbo::Affine;
use onediff_model::{Builder, NodeKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::emit::Emitter;
use self::footnotes::Footnote;
use self::fragment::Text;
use self::hyphens::Spellings;
use self::line::Line;
pub(crate) use self::line::SheetId;
use self::order::Item;
use crate::page::{Glyph, HiddenText, Page, Picture};
use crate::places::Places;

/// A page's fragments, and what has been taken out of its body so far.
#[derive(Debug, Default)]
pub(crate) struct PageText {
    height: f32,
    /// One for each direction of writing, the body's first.
    texts: Vec<Text>,
    pictures: Vec<Picture>,
    header: Vec<Line>,
    footer: Vec<Line>,
    header_pictures: Vec<Item>,
    footer_pictures: Vec<Item>,
    stamps: Vec<Item>,
    comments: Vec<String>,
    hidden: Vec<HiddenText>,
    /// See [`Page::skew`].
    skew: Option<Affine>,
}

impl PageText {
    /// Does the part of the analysis that needs no other page.
    pub fn new(index: usize, page: Page) -> Self {
        let mut texts: Vec<Text> =
            page.sheets.into_iter().map(|sheet| Text::new(sheet, &page.rules)).collect();
        texts.sort_by_key(|text| (text.slanted, Reverse(text.glyph_count())));
        let mut page = PageText {
            height: page.height,
            texts,
            pictures: page.pictures,
            comments: page.comments,
            hidden: page.hidden,
            skew: page.skew,
            ..PageText::default()
        };
        overlay::take_stamps(&mut page, index);
        page
    }

    /// The body in reading order, and the footnotes.
    fn arrange(&mut self, index: usize, body_size: f32) -> (Vec<Item>, Vec<Footnote>) {
        let (mut items, mut notes) = (Vec::new(), Vec::new());
        for (sheet, text) in self.texts.iter_mut().enumerate() {
            let on = SheetId { page: index as u32, sheet: sheet as u32 };
            items.extend(order::arrange(std::mem::take(&mut text.fragments), &text.rules, on));
            if sheet == 0 {
                notes = footnotes::take(&mut items, &text.rules, body_size);
            }
        }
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
                all.push(Item::Picture(index as u32, picture));
            }
            all.push(item);
        }
        all.extend(pictures.map(|picture| Item::Picture(index as u32, picture)));
        (order::without_columns(all), notes)
    }
}

/// Fills `builder`, whose body is open, with the text of the pages.
pub(crate) fn build(mut pages: Vec<PageText>, builder: &mut Builder) -> Places {
    running::take(&mut pages);
    overlay::remove_line_numbers(&mut pages);
    overlay::take_pictures(&mut pages);
    let body_size = body_size(&pages);
    let characters = pages.iter().flat_map(|page| &page.texts).map(Text::glyph_count).sum();
    let arranged: Vec<_> = pages
        .par_iter_mut()
        .enumerate()
        .map(|(index, page)| page.arrange(index, body_size))
        .collect();

    let (mut body, mut notes) = (Vec::new(), Vec::new());
    for (items, footnotes) in arranged {
        flow::append_page(&mut body, items);
        notes.push(footnotes);
    }
    contents::mark(&mut body, pages.len());
    let leading = flow::usual_leading(&body);
    let body = flow::blocks(body, leading);

    let sheets = pages
        .iter()
        .map(|page| {
            page.texts.iter().map(|text| page.skew.unwrap_or_default() * text.to_page).collect()
        })
        .collect();
    let mut emitter = Emitter::new(builder, Places::new(sheets, characters), Spellings::new(&body));
    emitter.notes = notes
        .iter()
        .map(|page| page.iter().map(|note| (note.printed.clone(), None)).collect())
        .collect();
    emitter.heading_sizes = emit::heading_sizes(&body, body_size);
    emitter.blocks(body);
    emitter.heading_sizes.clear();
    emit_footnotes(&mut emitter, notes, leading);
    emit_furniture(&mut emitter, &mut pages);
    for (number, page) in (1..).zip(&pages) {
        for comment in &page.comments {
            emitter.builder.story(NodeKind::Comment, None, Vec::new());
            emitter.builder.page(number);
            emitter.builder.paragraph(comment);
        }
    }
    let mut hidden = (1..).zip(&pages).filter(|(_, page)| !page.hidden.is_empty()).peekable();
    if hidden.peek().is_some() {
        emitter.builder.story(NodeKind::Hidden, None, Vec::new());
    }
    for (number, page) in hidden {
        emitter.builder.page(number);
        for passage in &page.hidden {
            emitter.builder.hidden_paragraph(&passage.text, passage.is_blacked_out);
        }
    }
    emitter.places
}

fn body_size(pages: &[PageText]) -> f32 {
    let mut sizes: Vec<f32> =
        pages.iter().filter_map(|page| page.texts.first()).map(Text::body_size).collect();
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)
}

fn emit_footnotes(emitter: &mut Emitter<'_>, notes: Vec<Vec<Footnote>>, leading: f32) {
    let mut stories: Vec<(Option<usize>, Vec<Item>)> = Vec::new();
    for (notes, anchors) in notes.into_iter().zip(&emitter.notes) {
        for (note, (_, anchor)) in notes.into_iter().zip(anchors) {
            let lines = note.lines.into_iter().map(Item::Line);
            match stories.last_mut() {
                Some((_, begun)) if note.printed.is_empty() => begun.extend(lines),
                _ => stories.push((*anchor, lines.collect())),
            }
        }
    }
    for (anchor, lines) in stories {
        emitter.builder.story(NodeKind::Footnote, anchor, Vec::new());
        emitter.blocks(flow::blocks(lines, leading));
    }
}

/// Writes each distinct header, footer and stamp once, from the first page that has it.
fn emit_furniture(emitter: &mut Emitter<'_>, pages: &mut [PageText]) {
    let (mut seen, has_scans) =
        (FxHashSet::default(), pages.iter().any(|page| page.skew.is_some()));
    // On a scan, dust can make the "1 / 3" after the words of a running line unrecognisable as a page number.
    let words = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    let is_paged = |line: &&Line| {
        line.glyphs.iter().any(|glyph| glyph.has(Glyph::PAGE_NUMBER))
            && line
                .glyphs
                .iter()
                .all(|glyph| glyph.has(Glyph::PAGE_NUMBER) || !glyph.character.is_numeric())
    };
    let lines =
        pages.iter().filter(|_| has_scans).flat_map(|page| page.header.iter().chain(&page.footer));
    let paged: FxHashSet<String> = lines.filter(is_paged).map(|line| words(&line.text())).collect();
    let mut story = |kind: NodeKind, items: Vec<Item>| {
        let letters: String = items.iter().map(flow::letters).collect();
        let figures = |text: &str| text.replace(|c: char| !c.is_numeric(), "");
        let is_misread = |(other, known): &(NodeKind, String)| {
            *other == kind
                && (running::are_readings_of_one(known, &letters)
                    || words(known) == words(&letters))
                && figures(known) == figures(&letters)
        };
        let is_garbled =
            (1..5).contains(&figures(&letters).len()) && paged.contains(&words(&letters));
        if !(items.is_empty() || is_garbled || has_scans && seen.iter().any(is_misread))
            && seen.insert((kind, letters))
        {
            emitter.builder.story(kind, None, Vec::new());
            emitter.blocks(flow::blocks(items, 1.2));
        }
    };
    let running = |pictures: &mut Vec<Item>, lines: &mut Vec<Line>| {
        let right = lines.iter().map(|line| line.right).fold(0.0, f32::max);
        // Only a long line can have wrapped.
        let room = |line: &Line| {
            if line.right - line.left > 30.0 * line.size { right - line.right } else { f32::MAX }
        };
        pictures
            .drain(..)
            .chain(lines.drain(..).map(|line| Item::Line(Line { room: room(&line), ..line })))
            .collect()
    };
    pages.iter_mut().for_each(|page| {
        story(NodeKind::Header, running(&mut page.header_pictures, &mut page.header))
    });
    pages.iter_mut().for_each(|page| {
        story(NodeKind::Footer, running(&mut page.footer_pictures, &mut page.footer))
    });
    pages
        .iter_mut()
        .flat_map(|page| page.stamps.drain(..))
        .for_each(|stamp| story(NodeKind::Stamp, vec![stamp]));
}
