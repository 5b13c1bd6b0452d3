//! A picture of a document, made small enough to be shown in a report.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use onediff_model::{Object, PixelSource, Pixels};
use rustc_hash::FxHashMap;

/// The most pixels to a side: a page's width at 200 dpi, where small print can still be read.
const LONGEST_SIDE: usize = 1400;
/// A PNG file of more bytes is a photograph or a scan, which JPEG packs far better.
const LARGEST_PNG: usize = 150_000;
/// High enough that print stays sharp.
const JPEG_QUALITY: u8 = 85;

/// It is decoded when a page first draws it.
pub(crate) struct Picture {
    source: PixelSource,
    file: OnceLock<Option<PictureFile>>,
}

pub(crate) struct PictureFile {
    pub bytes: Vec<u8>,
    pub is_png: bool,
    pub width: usize,
    pub height: usize,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("picture")
    }
}

/// The pictures of one report. A watermark that is shown for every page is encoded once.
#[derive(Default)]
pub(crate) struct Pictures {
    /// By the address of their source, which each keeps alive.
    known: Mutex<FxHashMap<usize, Arc<Picture>>>,
}

impl Pictures {
    /// None for an object without pixels, or one of which a reader sees only a part.
    pub fn of(&self, object: &Object) -> Option<Arc<Picture>> {
        let source = object.pixels.clone().filter(|_| !object.is_covered)?;
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = known.entry(Arc::as_ptr(&source).addr());
        Some(entry.or_insert_with(|| Arc::new(Picture { source, file: OnceLock::new() })).clone())
    }
}

impl Picture {
    /// None if it cannot be decoded.
    pub fn file(&self) -> Option<&PictureFile> {
        self.file.get_or_init(|| encode(&(self.source)()?.within(LONGEST_SIDE))).as_ref()
    }
}

impl PictureFile {
    /// The whole file as an address (RFC 2397).
    pub fn address(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.bytes);
        format!("data:image/{};base64,{data}", if self.is_png { "png" } else { "jpeg" })
    }
}

fn encode(pixels: &Pixels) -> Option<PictureFile> {
    let (width, height) = (pixels.width(), pixels.height());
    let samples = pixels.colours().as_flattened();
    let mut bytes = Vec::new();
    // Trying every filter on each row takes three times as long, and saves little on drawings.
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up)
        .write_image(samples, width as u32, height as u32, ExtendedColorType::Rgb8)
        .ok()?;
    let is_png = bytes.len() <= LARGEST_PNG;
    if !is_png {
        bytes.clear();
        let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
        encoder.write_image(samples, width as u32, height as u32, ExtendedColorType::Rgb8).ok()?;
    }
    Some(PictureFile { bytes, is_png, width, height })
}
