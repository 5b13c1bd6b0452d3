//! Pictures as objects: a digest at once, and pixels only when a comparison asks for them.

use std::sync::Arc;

use hayro_syntax::object::stream::{ImageColorSpace, ImageDecodeParams};
use hayro_syntax::object::{Array, Dict, Name, Object as PdfObject, ObjectIdentifier, Stream};
use kurbo::Rect;
use onediff_model::{Limits, Object, ObjectKind, Pixels};
use onediff_pages::Picture;
use xxhash_rust::xxh3::xxh3_128;

use super::file::File;
use super::unpack;

/// Whether an image only draws a line, a dot or a tint.
pub(super) fn is_decoration(image: &Stream<'_>, area: Rect) -> bool {
    let side = |long: &str, short: &str| {
        image.dict().get::<u32>(long).or_else(|| image.dict().get(short)).unwrap_or(0)
    };
    Picture::is_decoration(area, side("Width", "W").min(side("Height", "H")) as usize)
}

/// `id` is none for an inline image, which is compared by its bytes alone.
pub(super) fn object(file: &File, image: &Stream<'_>, id: Option<ObjectIdentifier>) -> Object {
    let digest = || {
        let mask =
            image.dict().get::<Stream<'_>>("SMask").map_or(0, |mask| xxh3_128(&mask.raw_data()));
        xxh3_128(&image.raw_data()) ^ mask.rotate_left(1)
    };
    let Some(id) = id else { return Object::new(ObjectKind::Picture, digest()) };
    let known = file.digests.lock().ok().and_then(|digests| digests.get(&id).copied());
    let mut object = Object::new(ObjectKind::Picture, known.unwrap_or_else(digest));
    if let Ok(mut digests) = file.digests.lock() {
        digests.insert(id, object.digest);
    }
    let (pdf, limits) = (file.pdf.clone(), file.limits);
    object.pixels = Some(Arc::new(move || pixels(&pdf.xref().get::<Stream<'_>>(id)?, &limits)));
    object
}

fn pixels(image: &Stream<'_>, limits: &Limits) -> Option<Pixels> {
    let colours = Samples::decode(image, limits)?;
    let mask =
        image.dict().get::<Stream<'_>>("SMask").and_then(|mask| Samples::decode(&mask, limits));
    Pixels::new(colours.width, colours.height, |x, y| {
        let at = |mask: &Samples| {
            mask.at(x * mask.width / colours.width, y * mask.height / colours.height)[0]
        };
        let alpha = u32::from(mask.as_ref().map_or(255, at));
        colours
            .at(x, y)
            .map(|channel| ((u32::from(channel) * alpha + 255 * (255 - alpha)) / 255) as u8)
    })
}

/// The samples of an image (ISO 32000-1, 8.9.3).
struct Samples {
    data: Vec<u8>,
    width: usize,
    height: usize,
    bits: usize,
    components: usize,
    /// The colour table of an indexed image, and how many components each entry has.
    palette: Option<(Vec<u8>, usize)>,
    is_inverted: bool,
}

/// The number of components of a grey, RGB or CMYK space.
fn components(space: &PdfObject<'_>) -> Option<usize> {
    let by_name = |name: &[u8]| match name {
        b"DeviceGray" | b"CalGray" => Some(1),
        b"DeviceRGB" | b"CalRGB" => Some(3),
        b"DeviceCMYK" => Some(4),
        _ => None,
    };
    match space {
        PdfObject::Name(name) => by_name(name),
        PdfObject::Array(parts) => {
            let mut parts = parts.flex_iter();
            by_name(&parts.next::<Name<'_>>()?)
                .or_else(|| parts.next::<Stream<'_>>()?.dict().get("N"))
        }
        _ => None,
    }
}

fn palette(dict: &Dict<'_>, limits: &Limits) -> Option<(Vec<u8>, usize)> {
    let parts: Vec<PdfObject<'_>> = dict.get::<Array<'_>>("ColorSpace")?.iter().collect();
    match &parts[..] {
        [PdfObject::Name(name), base, _, table] if &**name == b"Indexed" => {
            let table = match table {
                PdfObject::String(table) => table.to_vec(),
                PdfObject::Stream(table) => {
                    unpack::check(table, limits).ok()?;
                    table.decoded_data().ok()?.into_owned()
                }
                _ => return None,
            };
            Some((table, components(base)?))
        }
        _ => None,
    }
}

impl Samples {
    fn decode(image: &Stream<'_>, limits: &Limits) -> Option<Self> {
        let dict = image.dict();
        let (width, height): (u32, u32) = (dict.get("Width")?, dict.get("Height")?);
        unpack::check_picture(image, limits).ok()?;
        let palette = palette(dict, limits);
        let is_stencil = dict.get("ImageMask") == Some(true);
        let stated = if is_stencil || palette.is_some() {
            Some(1)
        } else {
            dict.get("ColorSpace").as_ref().and_then(components)
        };
        let bpc = dict.get::<u8>("BitsPerComponent").or(is_stencil.then_some(1));
        let num_components = stated.map(|count| count as u8);
        let parameters = ImageDecodeParams {
            is_indexed: palette.is_some(),
            bpc,
            num_components,
            target_dimension: None,
            width,
            height,
        };
        let decoded = image.decoded_image(&parameters).ok()?;
        let found = decoded.image_data.as_ref();
        let components = match found.and_then(|found| found.color_space) {
            Some(ImageColorSpace::Gray) => 1,
            Some(ImageColorSpace::Rgb) => 3,
            Some(ImageColorSpace::Cmyk) => 4,
            _ => stated?,
        };
        let (width, height, bits) = found.map_or((width, height, bpc), |found| {
            (found.width, found.height, Some(found.bits_per_component))
        });
        let is_inverted =
            dict.get::<Vec<f32>>("Decode").is_some_and(|ranges| ranges.first() > ranges.get(1));
        let (width, height, bits) = (width as usize, height as usize, usize::from(bits?));
        let is_sound =
            width > 0 && height > 0 && matches!(bits, 1 | 2 | 4 | 8 | 16) && components <= 4;
        is_sound.then(|| Samples {
            data: decoded.data.into_owned(),
            width,
            height,
            bits,
            components,
            palette,
            is_inverted,
        })
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        let row = y * (self.width * self.components * self.bits).div_ceil(8);
        let kept = self.bits.min(8);
        let most = (1 << kept) - 1;
        let sample = |component: usize| {
            let bit = (x * self.components + component) * self.bits;
            let value = usize::from(self.data.get(row + bit / 8).copied().unwrap_or(0))
                >> (8 - kept - bit % 8)
                & most;
            if self.is_inverted { most - value } else { value }
        };
        let level = |component: usize| match &self.palette {
            Some((table, count)) => table.get(sample(0) * count + component).copied().unwrap_or(0),
            None => (sample(component) * 255 / most) as u8,
        };
        match self.palette.as_ref().map_or(self.components, |(_, count)| *count) {
            3 => [0, 1, 2].map(level),
            4 => [0, 1, 2].map(|ink| {
                (usize::from(255 - level(ink)) * usize::from(255 - level(3)) / 255) as u8
            }),
            _ => [level(0); 3],
        }
    }
}
