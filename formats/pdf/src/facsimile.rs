//! Makes a picture of each page, with only what a reader of the page can see.

use hayro::vello_cpu::Pixmap;
use image::codecs::jpeg::JpegEncoder;
use onediff_model::{Document, Monitor, OBJECT, OPTIONAL_HYPHEN, Stage};
use onediff_pages::{Encoding, Facsimile, PagePicture};
use rayon::prelude::*;

use crate::{Error, Source};

/// Pixels to a point: 126 dpi, at which small print can be read on half of a screen.
const SCALE: f32 = 1.75;
/// The longest side of a picture, in pixels.
const LONGEST_SIDE: f32 = 2400.0;
/// Channels that differ by no more than this are a grey.
const GREY_SPREAD: u8 = 24;
/// A page that takes more bytes than this as a PNG is a scan or a photograph.
const LARGEST_PNG: usize = 250_000;
const JPEG_QUALITY: u8 = 55;

impl Source {
    /// Every page, without highlights. `document` was read with this source.
    pub fn facsimiles(
        &self,
        document: &Document,
        monitor: &Monitor,
    ) -> Result<Vec<Facsimile>, Error> {
        self.check_drawable()?;
        let pages = self.pages.par_iter().enumerate().map(|(index, facts)| {
            monitor.step(Stage::Writing, index, self.pages.len())?;
            let scale = SCALE.min(LONGEST_SIDE / facts.width.max(facts.height));
            let picture = self.canvas(index, scale).and_then(|canvas| encode(&canvas));
            Ok(Facsimile {
                width: facts.width.into(),
                height: facts.height.into(),
                picture,
                lines: Vec::new(),
                highlights: Vec::new(),
            })
        });
        let mut pages: Vec<Facsimile> = pages.collect::<Result<_, Error>>()?;
        for span in self.layout.places.lines() {
            let span = span.start..document.text().ceil_char_boundary(span.end);
            let is_private = document
                .block_at(span.start)
                .is_none_or(|block| document.is_private(document.story_of(block)));
            let stretches = self.layout.places.stretches(span.clone());
            let areas = stretches.iter().map(|own| own.to_page.transform_rect_bbox(own.area()));
            let text = document.text()[span]
                .replace([OBJECT, OPTIONAL_HYPHEN], "")
                .replace(char::is_control, " ");
            if let Some(area) = areas
                .reduce(|all, area| all.union(area))
                .filter(|_| !is_private && !text.trim().is_empty())
            {
                pages[stretches[0].page].lines.push((text, area));
            }
        }
        Ok(pages)
    }

    /// The height of the page with this index, in points.
    pub fn page_height(&self, index: usize) -> f64 {
        self.pages.get(index).map_or(1.0, |facts| facts.height.into())
    }
}

fn encode(canvas: &Pixmap) -> Option<PagePicture> {
    let size = (u32::from(canvas.width()), u32::from(canvas.height()));
    let pixels = canvas.data();
    let is_grey = pixels
        .iter()
        .all(|own| own.r.max(own.g).max(own.b) - own.r.min(own.g).min(own.b) <= GREY_SPREAD);
    let colours = || pixels.iter().flat_map(|own| [own.r, own.g, own.b]);
    // Sixteen levels are enough for the edges of letters, and halve the file.
    let (encoding, samples): (_, Vec<u8>) = if is_grey {
        let pairs = pixels.chunks(size.0.max(1) as usize).flat_map(|row| row.chunks(2));
        (Encoding::Grey, pairs.map(|pair| pair[0].g & 0xF0 | pair[pair.len() - 1].g >> 4).collect())
    } else {
        (Encoding::Colour, colours().map(|level| (level >> 4) * 17).collect())
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
    encoder.set_depth(if is_grey { png::BitDepth::Four } else { png::BitDepth::Eight });
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().ok()?.write_image_data(&samples).ok()?;
    if bytes.len() <= LARGEST_PNG {
        return Some(PagePicture { size, encoding, bytes });
    }
    bytes.clear();
    let samples: Vec<u8> = colours().collect();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
        .encode(&samples, size.0, size.1, image::ExtendedColorType::Rgb8)
        .ok()?;
    Some(PagePicture { size, encoding: Encoding::Photograph, bytes })
}
