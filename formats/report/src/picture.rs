//! A picture of a document, made small enough to be shown in a report.

use std::sync::{Arc, OnceLock};

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use onediff_model::{Object, PixelSource, Pixels};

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

impl Picture {
    /// None for an object without pixels, or one of which a reader sees only a part.
    pub fn of(object: &Object) -> Option<Arc<Picture>> {
        let source = object.pixels.clone().filter(|_| !object.is_covered)?;
        Some(Arc::new(Picture { source, file: OnceLock::new() }))
    }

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
    PngEncoder::new(&mut bytes)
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
