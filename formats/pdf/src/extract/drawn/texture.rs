//! Turns images and gradients into brushes.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use hayro::hayro_interpret::pattern::ShadingPattern;
use hayro::hayro_interpret::{CacheKey, Image, ImageData, LumaData, Paint};
use hayro::vello_cpu::{PixelMetadata, Pixmap};
use hayro_syntax::object::{Name, Stream};
use kurbo::{Affine, Rect};
use onediff_model::Limits;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::raster::{Budget, times};
use super::scene::{Brush, Undrawn};
use crate::extract::unpack;

/// The pixels to a point at which a gradient is sampled.
const GRADIENT_SCALE: f32 = 1.0;
/// Decoding a pixel costs about as much as filling so many.
const DECODING_COST: f64 = 4.0;
/// Stands for a pattern that is painted through a stencil.
const GREY: [u8; 4] = [0x60, 0x60, 0x60, u8::MAX];
/// The most pixels of decoded images that a thread keeps: 8 MB, or a few logos and watermarks.
const MOST_KEPT_PIXELS: u64 = 2_000_000;

/// The images that were decoded, since many stand on every page.
#[derive(Default)]
pub(super) struct Textures {
    known: RefCell<FxHashMap<u128, Arc<Pixmap>>>,
    kept_pixels: Cell<u64>,
}

impl Textures {
    /// `to_page` is from the pixels that the image states.
    pub fn brush(
        &self,
        image: &Image<'_, '_>,
        to_page: Affine,
        limits: &Limits,
        budget: &Budget,
    ) -> Result<Brush, Undrawn> {
        let (stated_width, stated_height) = (f64::from(image.width()), f64::from(image.height()));
        // It is spent even on a known image, so that no page depends on the thread that it got.
        budget.spend(DECODING_COST * stated_width * stated_height)?;
        let pixels = match image {
            Image::Raster(raster) if !names_a_resource(raster.stream()) => {
                self.kept_or_decoded(image, digest(raster.stream()), limits)?
            }
            // A stencil takes the colour of the moment, and a resource is that of the page.
            _ => decoded(image, limits)?.into(),
        };
        let to_stated = Affine::scale_non_uniform(
            stated_width / f64::from(pixels.width()),
            stated_height / f64::from(pixels.height()),
        );
        Ok(Brush::Image { pixels, to_page: to_page * to_stated, repeats: false })
    }

    fn kept_or_decoded(
        &self,
        image: &Image<'_, '_>,
        key: u128,
        limits: &Limits,
    ) -> Result<Arc<Pixmap>, Undrawn> {
        if let Some(known) = self.known.borrow().get(&key) {
            return Ok(known.clone());
        }
        let pixels = Arc::new(decoded(image, limits)?);
        let total = self.kept_pixels.get() + pixels.data().len() as u64;
        if total <= MOST_KEPT_PIXELS {
            self.kept_pixels.set(total);
            self.known.borrow_mut().insert(key, pixels.clone());
        }
        Ok(pixels)
    }
}

/// Whether its colour space is a name in the page's resources, as an inline image's may be.
fn names_a_resource(image: &Stream<'_>) -> bool {
    let dict = image.dict();
    let name = dict.get::<Name<'_>>("ColorSpace").or_else(|| dict.get("CS"));
    name.is_some_and(|name| !name.starts_with(b"Device"))
}

/// Of an image and its soft mask. Some producers store a watermark anew for every page.
fn digest(image: &Stream<'_>) -> u128 {
    let mut hasher = Xxh3::new();
    let mask = image.dict().get::<Stream<'_>>("SMask");
    for stream in [image].into_iter().chain(&mask) {
        for (name, value) in stream.dict().entries() {
            if !matches!(&*name, b"Length" | b"SMask") {
                hasher.update(&(name, value).cache_key().to_le_bytes());
            }
        }
        hasher.update(&xxh3_128(&stream.raw_data()).to_le_bytes());
    }
    hasher.digest128()
}

fn decoded(image: &Image<'_, '_>, limits: &Limits) -> Result<Pixmap, Undrawn> {
    limits.check_pixels(image.width(), image.height()).map_err(|_| Undrawn)?;
    let mut pixels = Err(Undrawn);
    match image {
        Image::Stencil(stencil) => {
            unpack::check_picture(stencil.stream(), limits).map_err(|_| Undrawn)?;
            stencil.with_stencil(|mask, paint| pixels = stencilled(&mask, paint), None);
        }
        Image::Raster(raster) => {
            let dict = raster.stream().dict();
            let masks = ["SMask", "Mask"].into_iter().filter_map(|key| dict.get(key));
            for stream in masks.chain([raster.stream().clone()]) {
                unpack::check_picture(&stream, limits).map_err(|_| Undrawn)?;
            }
            raster.with_rgba(|colours, mask| pixels = masked(&colours, mask.as_ref()), None);
        }
    }
    pixels
}

fn stencilled(mask: &LumaData, paint: &Paint<'_>) -> Result<Pixmap, Undrawn> {
    let [red, green, blue, alpha] = match paint {
        Paint::Color(colour) => colour.to_rgba().to_rgba8(),
        Paint::Pattern(_) => GREY,
    };
    pixmap(mask.width, mask.height, |x, y| {
        let level = mask.data.get(y * mask.width as usize + x).copied().unwrap_or(0);
        [red, green, blue, times(level, alpha)]
    })
}

/// At the resolution of the colours or of the mask, whichever is finer.
fn masked(colours: &ImageData, mask: Option<&LumaData>) -> Result<Pixmap, Undrawn> {
    let own = (colours.width(), colours.height());
    let area = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
    let finer = mask.map(|mask| (mask.width, mask.height)).filter(|&size| area(size) > area(own));
    let size = finer.unwrap_or(own);
    let index = |of: (u32, u32), x: usize, y: usize| match of == size {
        true => y * of.0 as usize + x,
        false => {
            y * of.1 as usize / size.1 as usize * of.0 as usize
                + x * of.0 as usize / size.0 as usize
        }
    };
    let sample = |data: &[u8], at: usize| data.get(at).copied().unwrap_or(u8::MAX);
    pixmap(size.0, size.1, |x, y| {
        let at = index(own, x, y);
        let [red, green, blue] = match colours {
            ImageData::Rgb(rgb) => [0, 1, 2].map(|channel| sample(&rgb.data, 3 * at + channel)),
            ImageData::Luma(grey) => [sample(&grey.data, at); 3],
        };
        let alpha =
            mask.map_or(u8::MAX, |mask| sample(&mask.data, index((mask.width, mask.height), x, y)));
        [red, green, blue, alpha]
    })
}

/// The part of a gradient that lies in `area`.
pub(super) fn shading(
    shading: &ShadingPattern,
    area: Rect,
    budget: &Budget,
) -> Result<Brush, Undrawn> {
    budget.spend(DECODING_COST * (area.width() + 1.0) * (area.height() + 1.0))?;
    let mut samples = Vec::new();
    let (width, height, to_page) =
        shading.encode().sample_texture(area, GRADIENT_SCALE, |sample| {
            samples.push(sample.map(|channel| (channel * 255.0).round() as u8))
        });
    let sample = |x, y| samples.get(y * width as usize + x).copied().unwrap_or_default();
    Ok(Brush::Image { pixels: Arc::new(pixmap(width, height, sample)?), to_page, repeats: false })
}

fn pixmap(
    width: u32,
    height: u32,
    pixel: impl Fn(usize, usize) -> [u8; 4],
) -> Result<Pixmap, Undrawn> {
    let (Ok(width @ 1..), Ok(height @ 1..)) = (u16::try_from(width), u16::try_from(height)) else {
        return Err(Undrawn);
    };
    let mut data = vec![0; 4 * usize::from(width) * usize::from(height)];
    let mut may_have_transparency = false;
    for (y, row) in data.as_chunks_mut().0.chunks_mut(width.into()).enumerate() {
        for (x, own) in row.iter_mut().enumerate() {
            let [red, green, blue, alpha] = pixel(x, y);
            may_have_transparency |= alpha < u8::MAX;
            *own = match alpha {
                u8::MAX => [red, green, blue, alpha],
                _ => [times(red, alpha), times(green, alpha), times(blue, alpha), alpha],
            };
        }
    }
    let metadata = PixelMetadata { may_have_transparency, ..PixelMetadata::default() };
    Ok(Pixmap::from_parts(data, width, height, metadata))
}
