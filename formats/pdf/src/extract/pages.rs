//! Runs each page's content, and judges whether it could be read.

use std::sync::atomic::{AtomicUsize, Ordering};

use hayro::vello_cpu::Pixmap;
use hayro_syntax::object::{Dict, MaybeRef, Object, Stream};
use kurbo::{Affine, Point};
use onediff_model::{Limit, Limits, Monitor, Stage};
use onediff_pages::{Glyph, Legibility, Page, PageText, Scan};
use xxhash_rust::xxh3::xxh3_128;

use super::canvas::{Canvas, Ink, Showing};
use super::drawn::{Easel, Supplies};
use super::file::File;
use super::font::Fonts;
use super::geometry::Geometry;
use super::interpreter::{self, Imbalance, Interpreter};
use super::layers::Layers;
use super::objects::items;
use super::print::Print;
use super::workers::map_pages;
use super::{overtyped, picture, plain, unpack, vertical};
use crate::Error;

/// A page with fewer characters than this, and a large picture or many curves, was not set as
/// text. A stamp or a running line may still have been typed onto it.
const FEW_CHARACTERS: usize = 120;
/// Pictures that cover more of such a page than this are a scan.
const SCAN_SHARE: f64 = 0.6;
/// The stamps that courts and archives type onto a scan stand within this share of its edges.
const STAMP_MARGIN: f64 = 0.1;
/// The curves in the outlines of about one sentence.
const CURVES_OF_A_SENTENCE: usize = 400;
/// With more curves than this to each typed character, most of the words are outlines.
const CURVES_TO_A_CHARACTER: usize = 20;
/// How many times the operations that one page may have are allowed to the whole file.
const BUSIEST_PAGES: usize = 40;
/// Finding and unpacking a form takes as long as reading this many operations.
const FORM_COST: usize = 24;

/// What marking must know about a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageFacts {
    pub id: Option<(u32, u16)>,
    /// From the page's own coordinates to the displayed ones.
    pub to_display: Affine,
    pub width: f32,
    pub height: f32,
    /// Where the leftmost upright text begins.
    pub text_left: f32,
    pub imbalance: Imbalance,
}

impl File {
    /// Reads all pages in parallel, with `scans` in place of those pages' own text.
    pub fn pages(
        &self,
        scans: &[Scan],
        monitor: &Monitor,
    ) -> Result<Vec<(PageFacts, PageText)>, Error> {
        let pages = self.pdf.pages();
        let total = pages.len();
        self.limits.check_pages(total)?;
        let done = AtomicUsize::new(0);
        let characters = AtomicUsize::new(0);
        let equip = || (Fonts::new(), Supplies::new());
        map_pages(total, equip, |(fonts, supplies), index| {
            let (layers, limits) = (&*self.layers, &self.limits);
            let easel = Easel { page: &pages[index], layers, limits, monitor, supplies };
            let scan = Scan::of_page(scans, index);
            let is_wordless = scan.is_some_and(|scan| scan.words.is_empty());
            let may_have_layer = !is_wordless;
            let (mut facts, mut content) = self.page(index, easel, fonts, may_have_layer)?;
            let so_far = add(&characters, content.legibility.characters);
            Limit::TextBytes.check(so_far, self.limits.text_bytes, "bytes of text")?;
            if let Some(scan) = scan.filter(|_| !is_wordless) {
                scan.replace(&mut content);
                facts.text_left = scan.text_left();
            }
            // The glyphs are grouped while they are still in the cache.
            let text = PageText::new(index, content);
            monitor.step(Stage::Reading, add(&done, 1), total)?;
            Ok((facts, text))
        })
    }

    fn count_operations(&self, count: usize) -> Result<(), Error> {
        let most = self.limits.operations_per_page.saturating_mul(BUSIEST_PAGES);
        let so_far = add(&self.operations, count);

        Ok(Limit::OperationsPerPage.check(so_far, most, "drawing operations")?)
    }

    fn page<'a>(
        &self,
        index: usize,
        easel: Easel<'a, '_>,
        fonts: &mut Fonts<'a>,
        may_have_layer: bool,
    ) -> Result<(PageFacts, Page), Error> {
        let page = easel.page;
        let Geometry { to_display, width, height, .. } = Geometry::of(page);
        let (content, is_whole) = content(page.raw(), &self.limits)?;
        let limit = self.limits.operations_per_page;
        let mut interpreter =
            Interpreter::new(self, fonts, Canvas::new(width, height), to_display, limit);
        interpreter.page = page.raw().obj_id();
        let imbalance = interpreter.run(&content, page.resources());
        interpreter.annotations(page.raw(), to_display, page.resources());
        if interpreter.budget == 0 {
            let too_busy = Limit::OperationsPerPage.exceeded(limit, "drawing operations on a page");
            return Err(interpreter.refusal.unwrap_or(too_busy.into()));
        }
        self.count_operations(limit - interpreter.budget + FORM_COST * interpreter.forms_painted)?;

        let mut canvas = interpreter.canvas;
        canvas.gather_cells();
        let scans = canvas.flag_hidden(may_have_layer && !is_typed_page(&canvas, &easel));
        overtyped::to_rules(&mut canvas);
        let ballots = interpreter.ballots.add_to(&mut canvas);
        let print = Print::new(&canvas);
        let doubts = plain::doubts(&print, &ballots);
        let pictures = picture::as_displayed(self, index, &print, &scans);
        let is_undrawn =
            easel.inspect(&mut canvas, &doubts, &self.drawings).is_err() || canvas.has_unknown_mask;
        self.count_operations(easel.supplies.work.take())?;
        canvas.read_squares_as_blocks();
        canvas.remove_hidden();

        let has_text_layer = scans.contains(&true);
        canvas.page.pictures = pictures;
        vertical::turn_columns(&mut canvas);
        canvas.page.sheets.retain(|sheet| sheet.glyphs.iter().any(|glyph| glyph.character != ' '));
        judge(&mut canvas, &content, has_text_layer, interpreter.is_damaged || !is_whole);
        canvas.page.legibility.is_undrawn = is_undrawn;
        let id = page.raw().obj_id().map(|id| (id.obj_number, id.gen_number as u16));
        let text_left = text_left(&canvas.page);
        Ok((PageFacts { id, to_display, width, height, text_left, imbalance }, canvas.page))
    }
}

/// Adds to the picture of a page the annotations that a viewer draws from their colours and points.
pub(crate) fn overlay(
    page: &hayro_syntax::page::Page<'_>,
    layers: &Layers,
    limits: &Limits,
    canvas: &mut Pixmap,
    scale: f64,
) -> Option<()> {
    let (monitor, supplies) = (&Monitor::default(), &Supplies::new());
    Easel { page, layers, limits, monitor, supplies }.overlay(canvas, scale).ok()
}

/// Whether a page is typed text, and its pictures no more than illustrations or a letterhead.
fn is_typed_page(canvas: &Canvas, easel: &Easel<'_, '_>) -> bool {
    let showings = canvas.showings.iter();
    let painted = showings.filter(|showing| showing.ink != Ink::None && showing.scan.is_none());
    let typed: usize = painted.clone().map(|showing| showing.glyphs.len()).sum();
    let is_most = 2 * typed > canvas.glyph_count();
    if typed >= FEW_CHARACTERS && (is_most || pictured_share(canvas) <= SCAN_SHARE) {
        return true;
    }
    match painted.map(|showing| glyphs_in_body(canvas, showing)).sum() {
        0 => false,
        FEW_CHARACTERS.. => true,
        // A short letter, or a date that was typed onto a scan.
        _ if canvas.page.pictures.is_empty() => false,
        _ => {
            let layer = canvas.possible_layer();
            !layer.is_empty() && easel.is_mostly_blank(canvas, &layer)
        }
    }
}

/// How many of the glyphs are upright, and clear of the margins.
fn glyphs_in_body(canvas: &Canvas, showing: &Showing) -> usize {
    let sheet = &canvas.page.sheets[showing.sheet];
    if sheet.to_page != Affine::IDENTITY {
        return 0;
    }
    let page = canvas.bounds();
    let body = page.inflate(-STAMP_MARGIN * page.width(), -STAMP_MARGIN * page.height());
    let glyphs = sheet.glyphs[showing.glyphs.clone()].iter();
    glyphs
        .filter(|glyph| body.contains(Point::new(glyph.left.into(), glyph.baseline.into())))
        .count()
}

fn pictured_share(canvas: &Canvas) -> f64 {
    let pictured: f64 = canvas.page.pictures.iter().map(|picture| picture.area.area()).sum();
    pictured / canvas.bounds().area()
}

fn text_left(page: &Page) -> f32 {
    let upright = page.sheets.iter().filter(|sheet| sheet.to_page == Affine::IDENTITY);
    upright.flat_map(|sheet| &sheet.glyphs).map(|glyph| glyph.left).fold(f32::MAX, f32::min)
}

/// Notes how legible the page is, and makes one object of a page that is not.
fn judge(canvas: &mut Canvas, content: &[u8], has_text_layer: bool, is_damaged: bool) {
    let glyphs = canvas.page.sheets.iter().flat_map(|sheet| &sheet.glyphs);
    let characters = glyphs.clone().filter(|glyph| glyph.character != ' ').count();
    let unmapped = glyphs.filter(|glyph| glyph.has(Glyph::UNMAPPED)).count();
    let hidden: usize = canvas.page.hidden.iter().map(|passage| passage.text.len()).sum();
    // Typed text of which a part is hidden is still typed text.
    let typed = if characters > hidden { characters + hidden } else { characters };
    let is_scan = typed < FEW_CHARACTERS && pictured_share(canvas) > SCAN_SHARE;
    let is_outlined = characters < FEW_CHARACTERS
        && canvas.curves > CURVES_OF_A_SENTENCE.max(CURVES_TO_A_CHARACTER * characters);
    let is_unreadable = (is_scan || is_outlined) && !has_text_layer;
    let mut unread = None;
    if is_unreadable || is_damaged && characters == 0 {
        let drawn = if is_scan { 0 } else { xxh3_128(content) ^ canvas.curves as u128 };
        if !is_scan {
            canvas.page.pictures.append(&mut canvas.page.marks);
        }
        unread = Some(canvas.page.make_opaque(drawn));
    }
    canvas.page.legibility = Legibility {
        characters,
        unmapped,
        has_hidden_text: !canvas.page.hidden.is_empty(),
        has_text_layer,
        is_unreadable,
        is_damaged,
        unread,
        ..Legibility::default()
    };
}

/// Adds to a count that all pages share, and gives the sum.
fn add(total: &AtomicUsize, more: usize) -> usize {
    total.fetch_add(more, Ordering::Relaxed) + more
}

/// A page's content streams as one, and whether all of them could be decoded.
pub(super) fn content(page: &Dict<'_>, limits: &Limits) -> Result<(Vec<u8>, bool), Error> {
    let streams: Vec<Option<Stream<'_>>> = match page.get::<Object<'_>>("Contents") {
        Some(Object::Array(streams)) => items(&streams).collect(),
        Some(Object::Stream(stream)) => vec![Some(stream)],
        _ if matches!(page.get_raw::<Object<'_>>("Contents"), Some(MaybeRef::Ref(_))) => vec![None],
        _ => Vec::new(),
    };
    let (mut content, mut is_whole) = (Vec::new(), true);
    for stream in &streams {
        stream.iter().try_for_each(|stream| unpack::check(stream, limits))?;
        match stream.as_ref().and_then(|stream| stream.decoded_data().ok()) {
            Some(part) if content.len() + part.len() > limits.stream_bytes() => {
                return Err(limits.oversized_stream().into());
            }
            Some(part) => {
                [&part[..], b"\n"].iter().for_each(|bytes| content.extend_from_slice(bytes))
            }
            None => is_whole = false,
        }
    }
    content.extend(interpreter::END);
    Ok((content, is_whole))
}
