//! Collects the glyphs, rules and pictures of each page. Nothing here knows what a line or a paragraph is.

mod annotations;
mod ballots;
mod canvas;
mod covers;
mod font;
mod interpreter;
mod kerned;
mod layers;
mod mapping;
mod paint;
mod path;
mod picture;
mod text;
mod unpack;
mod vertical;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use hayro_font::kurbo::Affine;
use hayro_syntax::Pdf;
use hayro_syntax::object::{
    Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream, String as PdfString,
};
use onediff_model::{Limit, Limits, Monitor, ObjectKind, Stage};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use self::canvas::Canvas;
use self::font::Fonts;
pub(crate) use self::font::plain;
pub(crate) use self::interpreter::Imbalance;
use self::interpreter::Interpreter;
use self::layers::Layers;
pub(crate) use self::unpack::{check as check_stream, check_objects};
use crate::Error;
use crate::page::{Glyph, Page, Picture};
use crate::password::{self, Opening};

/// A page with fewer characters than this, and a large picture or many curves, was not set as text.
const FEW_CHARACTERS: usize = 120;
const CURVES_OF_A_SENTENCE: usize = 400;
/// How many times the operations that one page may have are allowed to the whole file.
const BUSIEST_PAGES: usize = 40;

/// An open PDF.
pub(crate) struct File {
    pub pdf: Arc<Pdf>,
    pub opening: Opening,
    pub is_encrypted: bool,
    pub limits: Limits,
    /// The drawing operations of the pages that were read so far.
    operations: AtomicUsize,
    layers: Layers,
    /// Whether viewers are told to ignore the stored appearances of form fields.
    regenerates_fields: bool,
    digests: Mutex<FxHashMap<ObjectIdentifier, u128>>,
}

/// What must be known about a page besides its content.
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
    pub characters: usize,
    pub unmapped: usize,
    pub has_hidden_text: bool,
    pub has_text_layer: bool,
    /// Whether it shows a scan or outlines in place of text.
    pub is_unreadable: bool,
    pub is_damaged: bool,
    /// Whether its words come from a [`Scan`](crate::Scan).
    pub is_recognised: bool,
}

impl File {
    pub fn open(
        bytes: Arc<Vec<u8>>,
        password: Option<&str>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        unpack::check_bytes(&bytes, limits)?;
        let (pdf, opening) = password::open(bytes.clone(), password, limits)?;
        let is_encrypted = is_encrypted(&bytes);
        if is_encrypted {
            check_objects(&pdf, limits, false)?;
        }
        let catalog: Dict<'_> = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
        let layers = Layers::new(&catalog);
        let regenerates_fields =
            catalog.get::<Dict<'_>>("AcroForm").and_then(|form| form.get("NeedAppearances"))
                == Some(true);
        drop(catalog);
        Ok(File {
            pdf: Arc::new(pdf),
            opening,
            is_encrypted,
            limits: *limits,
            operations: AtomicUsize::new(0),
            layers,
            regenerates_fields,
            digests: Mutex::default(),
        })
    }

    /// How many pages the page tree says it has.
    pub fn stated_pages(&self) -> Option<usize> {
        self.pdf
            .xref()
            .get::<Dict<'_>>(self.pdf.xref().root_id())?
            .get::<Dict<'_>>("Pages")?
            .get("Count")
    }

    /// The title, author, subject and keywords.
    pub fn properties(&self) -> impl Iterator<Item = (&'static str, String)> {
        let stated = self.pdf.metadata();
        [
            ("title", &stated.title),
            ("author", &stated.author),
            ("subject", &stated.subject),
            ("keywords", &stated.keywords),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name, decode_text(value.as_ref()?)?)))
        .filter(|(_, value)| !value.is_empty())
    }

    /// Reads all pages in parallel, and hands each to `digest` while it is still in the cache.
    pub fn pages<T: Send>(
        &self,
        monitor: &Monitor,
        digest: impl Fn(usize, Page, &mut PageFacts) -> T + Sync,
    ) -> Result<Vec<(PageFacts, T)>, Error> {
        let (pages, limits) = (self.pdf.pages(), &self.limits);
        limits.check_pages(pages.len())?;
        // Fonts cannot be shared between threads, so each run of pages loads its own.
        let run = pages.len().div_ceil(2 * rayon::current_num_threads()).max(8);
        let (total, done, characters) = (pages.len(), AtomicUsize::new(0), AtomicUsize::new(0));
        let pages = pages.par_iter().enumerate().with_min_len(run);
        pages
            .map_init(Fonts::new, |fonts, (index, page)| {
                let (mut facts, content) = self.page(page, fonts)?;
                Limit::TextBytes.check(
                    add(&characters, facts.characters),
                    limits.text_bytes,
                    "bytes of text",
                )?;
                let digested = digest(index, content, &mut facts);
                monitor.step(Stage::Reading, done.fetch_add(1, Ordering::Relaxed) + 1, total)?;
                Ok((facts, digested))
            })
            .collect()
    }

    fn page<'a>(
        &self,
        page: &hayro_syntax::page::Page<'a>,
        fonts: &mut Fonts<'a>,
    ) -> Result<(PageFacts, Page), Error> {
        let (width, height) = page.render_dimensions();
        let to_display = Affine::new(page.initial_transform(true).as_coeffs());
        let (content, is_whole) = content(page.raw(), &self.limits)?;
        let limit = self.limits.operations_per_page;
        let mut interpreter =
            Interpreter::new(self, fonts, Canvas::new(width, height), to_display, limit);
        let imbalance = interpreter.run(&content, page.resources());
        interpreter.annotations(page.raw(), to_display, page.resources());
        if interpreter.budget == 0 {
            let too_busy = Limit::OperationsPerPage.exceeded(limit, "drawing operations on a page");
            return Err(interpreter.refusal.unwrap_or(too_busy.into()));
        }
        Limit::OperationsPerPage.check(
            add(&self.operations, limit - interpreter.budget),
            limit.saturating_mul(BUSIEST_PAGES),
            "drawing operations",
        )?;

        let mut canvas = interpreter.canvas;
        let has_text_layer = canvas.remove_hidden();
        interpreter.ballots.add_to(&mut canvas);
        vertical::turn_columns(&mut canvas);
        canvas.page.sheets.retain(|sheet| sheet.glyphs.iter().any(|glyph| glyph.character != ' '));
        let glyphs = || canvas.page.sheets.iter().flat_map(|sheet| &sheet.glyphs);
        let characters = glyphs().filter(|glyph| glyph.character != ' ').count();
        let unmapped = glyphs().filter(|glyph| glyph.has(Glyph::UNMAPPED)).count();
        let upright = canvas.page.sheets.iter().filter(|sheet| sheet.to_page == Affine::IDENTITY);
        let text_left = upright
            .flat_map(|sheet| &sheet.glyphs)
            .map(|glyph| glyph.left)
            .fold(f32::MAX, f32::min);
        let pictured: f64 = canvas.page.pictures.iter().map(|picture| picture.area.area()).sum();
        let is_scan = pictured > 0.6 * canvas.bounds().area() && characters < FEW_CHARACTERS;
        let is_outlined = canvas.curves > CURVES_OF_A_SENTENCE
            && characters < FEW_CHARACTERS
            && canvas.curves > 20 * characters;
        let is_damaged = interpreter.is_damaged || !is_whole;
        let is_unreadable = (is_scan || is_outlined) && !has_text_layer;
        if is_unreadable || is_damaged && characters == 0 {
            // Thumbnails cannot tell two pages of print apart, so such a page equals only its exact copy.
            let drawn = if is_scan { 0 } else { xxh3_128(&content) ^ canvas.curves as u128 };
            let pictures = std::mem::take(&mut canvas.page.pictures);
            let digest = pictures
                .iter()
                .fold(drawn, |digest, picture| digest.rotate_left(1) ^ picture.object.digest);
            let mut object = onediff_model::Object::new(ObjectKind::Other, digest);
            let largest =
                pictures.into_iter().max_by(|a, b| a.area.area().total_cmp(&b.area.area()));
            object.thumbnail = largest.and_then(|picture| picture.object.thumbnail);
            canvas.page.pictures.push(Picture { area: canvas.bounds().inset(-12.0), object });
        }
        let facts = PageFacts {
            id: page.raw().obj_id().map(|id| (id.obj_number, id.gen_number as u16)),
            to_display,
            width,
            height,
            text_left,
            imbalance,
            characters,
            unmapped,
            has_hidden_text: !canvas.page.hidden.is_empty(),
            has_text_layer,
            is_unreadable,
            is_damaged,
            is_recognised: false,
        };
        Ok((facts, canvas.page))
    }
}

/// Whether a trailer refers to an encryption dictionary.
fn is_encrypted(bytes: &[u8]) -> bool {
    let follows = |at: usize| {
        bytes.get(at + "/Encrypt".len()).is_some_and(|next| !next.is_ascii_alphabetic())
    };
    memchr::memmem::find_iter(bytes, "/Encrypt").any(follows)
}

/// Adds to a count that all pages share, and gives the sum.
fn add(total: &AtomicUsize, more: usize) -> usize {
    total.fetch_add(more, Ordering::Relaxed) + more
}

/// The items of an array that are of the wanted type; a missing object does not end the list.
fn items<'a, T: TryFrom<Object<'a>>>(
    array: &Array<'a>,
) -> impl Iterator<Item = Option<T>> + use<'a, T> {
    let mut resolved = array.flex_iter();
    array
        .raw_iter()
        .map(move |_| resolved.next::<Object<'a>>().and_then(|item| T::try_from(item).ok()))
}

/// A page's content streams as one, and whether all of them could be decoded.
fn content(page: &Dict<'_>, limits: &Limits) -> Result<(Vec<u8>, bool), Error> {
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

fn name_is(dict: &Dict<'_>, key: &str, value: &str) -> bool {
    dict.get::<Name<'_>>(key).is_some_and(|name| &*name == value.as_bytes())
}

fn text_string(dict: &Dict<'_>, key: &str) -> Option<String> {
    decode_text(&dict.get::<PdfString<'_>>(key)?)
}

fn decode_text(bytes: &[u8]) -> Option<String> {
    match bytes.is_ascii() {
        true => String::from_utf8(bytes.to_vec()).ok(),
        false => lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).ok(),
    }
}
