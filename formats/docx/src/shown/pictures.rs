//! What a picture's file holds beyond what the page shows: cropped parts and metadata.

use std::io::Cursor;
use std::ops::Range;

use image::DynamicImage;

use crate::xml::Element;

/// Pixels whose channels are all this close show nothing against each other.
const ALIKE: u8 = 6;

/// A crop of less than this share of each side only trims a border.
const LEAST_CROP: f64 = 0.005;

/// The grey of the picture that stands for one that is left out.
const STAND_IN_GREY: u8 = 0xD9;

/// High enough that a picture of text stays sharp.
const JPEG_QUALITY: u8 = 92;

/// DrawingML states a share in these parts of the whole.
const PARTS: f64 = 100_000.0;

/// Red, green, blue and alpha.
const BYTES_PER_PIXEL: u64 = 4;

/// The share of a picture that is cut off at its left, top, right and bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crop(pub [f64; 4]);

impl Crop {
    /// The crop that a `pic:blipFill` or a `v:imagedata` states, if it cuts anything off.
    pub fn stated(element: Element<'_>) -> Option<Crop> {
        let sides = match element.local_name() {
            "blipFill" => {
                let insets = |rectangle: Option<Element<'_>>| {
                    ["l", "t", "r", "b"]
                        .map(|side| rectangle.and_then(|own| share(own, side)).unwrap_or(0.0))
                };
                let source = insets(element.named("a:srcRect"));
                let fill =
                    insets(element.named("a:stretch").and_then(|way| way.named("a:fillRect")));
                // What is stretched beyond the shape is cut off too.
                std::array::from_fn(|side| {
                    let length = |insets: [f64; 4]| 1.0 - insets[side % 2] - insets[side % 2 + 2];
                    source[side]
                        + (-fill[side]).max(0.0) * length(source) / length(fill).max(f64::EPSILON)
                })
            }
            "imagedata" => ["cropleft", "croptop", "cropright", "cropbottom"].map(|side| {
                element.attribute(side).and_then(|share| vml_fraction(&share)).unwrap_or(0.0)
            }),
            _ => return None,
        };
        sides.iter().any(|&side| side > 0.0).then_some(Crop(sides))
    }

    /// The picture at its own size, white where it is cut off, or as it is if that part is all of
    /// one colour. None if it is no bitmap that can be decoded.
    pub fn blank_outside(self, bytes: &[u8], most_pixels: u64) -> Option<Vec<u8>> {
        if self.0.iter().all(|&side| side < LEAST_CROP) {
            return Some(bytes.to_vec());
        }
        let format = image::guess_format(bytes).ok()?;
        let picture = decode_picture(bytes, most_pixels)?;
        let width = picture.width() as usize;
        let height = picture.height() as usize;
        if self.hides_one_colour(&picture) {
            return Some(bytes.to_vec());
        }
        let mut pixels = picture.into_rgba8();
        let channels = BYTES_PER_PIXEL as usize;
        for hidden in self.hidden(width, height) {
            (*pixels)[hidden.start * channels..hidden.end * channels].fill(u8::MAX);
        }
        let mut out = Cursor::new(Vec::new());
        if format == image::ImageFormat::Jpeg {
            let encoder =
                image::codecs::jpeg::JpegEncoder::new_with_quality(&mut out, JPEG_QUALITY);
            DynamicImage::from(pixels).into_rgb8().write_with_encoder(encoder).ok()?;
        } else {
            pixels.write_to(&mut out, format).ok()?;
        }
        Some(out.into_inner())
    }

    /// The stretches of pixels that are cut off, counted row by row from the top left.
    fn hidden(self, width: usize, height: usize) -> impl Iterator<Item = Range<usize>> {
        let shown = |before: f64, after: f64, length: usize| {
            let start = ((before * length as f64).floor() as usize).min(length);
            start..(((1.0 - after) * length as f64).ceil() as usize).clamp(start, length)
        };
        let Crop([left, top, right, bottom]) = self;
        let columns = shown(left, right, width);
        let rows = shown(top, bottom, height);
        (0..height).flat_map(move |row| {
            let shown = if rows.contains(&row) { columns.clone() } else { 0..0 };
            let start = row * width;
            [start..start + shown.start, start + shown.end..start + width]
        })
    }

    pub(super) fn hides_one_colour(self, picture: &DynamicImage) -> bool {
        let channels = usize::from(picture.color().channel_count());
        let hidden = self.hidden(picture.width() as usize, picture.height() as usize);
        let mut stretches = hidden
            .filter(|pixels| !pixels.is_empty())
            .map(|pixels| &picture.as_bytes()[pixels.start * channels..pixels.end * channels])
            .peekable();
        let Some(first) = stretches.peek() else { return true };
        let plain_row = first[..channels].repeat(picture.width() as usize);
        stretches.all(|stretch| {
            let differences = stretch.iter().zip(&plain_row).map(|(a, b)| a.abs_diff(*b));
            differences.fold(0, u8::max) <= ALIKE
        })
    }
}

/// A PNG file of one grey pixel.
pub(crate) fn stand_in() -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    let pixel = image::GrayImage::from_pixel(1, 1, image::Luma([STAND_IN_GREY]));
    // Writing to memory does not fail.
    _ = pixel.write_to(&mut out, image::ImageFormat::Png);
    out.into_inner()
}

/// An attribute of DrawingML such as `50000`, or in Strict `50%`, as 0.5.
pub(crate) fn share(element: Element<'_>, attribute: &str) -> Option<f64> {
    let text = element.attribute(attribute)?;
    let (number, whole) =
        text.trim().strip_suffix('%').map_or((text.trim(), PARTS), |own| (own, 100.0));
    Some(number.parse::<f64>().ok()? / whole).filter(|share| share.is_finite())
}

/// `0.25`, `25%`, or the same in 65,536ths: `16384f`.
pub(crate) fn vml_fraction(text: &str) -> Option<f64> {
    if let Some(percentage) = text.strip_suffix('%') {
        return Some(percentage.parse::<f64>().ok()? / 100.0);
    }
    match text.strip_suffix('f') {
        Some(parts) => Some(parts.parse::<f64>().ok()? / 65_536.0),
        None => text.parse().ok(),
    }
}

/// The picture with one byte to each channel.
pub(crate) fn decode_picture(bytes: &[u8], most_pixels: u64) -> Option<DynamicImage> {
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    // Other crates may turn on more of the library's formats, which must not alter a result.
    reader
        .format()
        .filter(|format| matches!(format, image::ImageFormat::Png | image::ImageFormat::Jpeg))?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(most_pixels.saturating_mul(BYTES_PER_PIXEL));
    reader.limits(limits);
    let picture = reader.decode().ok()?;
    let is_deep = picture.color().bytes_per_pixel() > picture.color().channel_count();
    Some(if is_deep { picture.into_rgba8().into() } else { picture })
}

/// The colours of a [decoded](decode_picture) picture on white paper, row by row.
pub(crate) fn on_white(picture: DynamicImage) -> Vec<[u8; 3]> {
    if !picture.color().has_alpha() {
        return picture.into_rgb8().as_chunks().0.to_vec();
    }
    let blended = |&[red, green, blue, alpha]: &[u8; 4]| {
        let darkened = |channel: u8| (u16::from(!channel) * u16::from(alpha)).div_ceil(255) as u8;
        match alpha {
            0 => [u8::MAX; 3],
            u8::MAX => [red, green, blue],
            _ => [!darkened(red), !darkened(green), !darkened(blue)],
        }
    };
    picture.into_rgba8().as_chunks().0.iter().map(blended).collect()
}

/// A PNG or JPEG file without its author, place and captions; none if it has no such thing. The
/// pixels stay.
pub(crate) fn without_metadata(bytes: &[u8]) -> Option<Vec<u8>> {
    let kept = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png_without_text(bytes)?,
        [0xFF, 0xD8, ..] => jpeg_without_tags(bytes)?,
        _ => return None,
    };
    (kept.len() < bytes.len()).then_some(kept)
}

/// Whether Exif data gives no more than size, resolution and orientation, as that of a screenshot
/// does.
fn is_bare_exif(data: &[u8]) -> bool {
    /// Room for ten tags, and none for a thumbnail.
    const MOST_BYTES: usize = 200;
    /// The tag that leads to a position, in either byte order.
    const GPS: [[u8; 2]; 2] = [[0x88, 0x25], [0x25, 0x88]];
    /// In bytes. Fewer letters in a row also turn up in numbers.
    const SHORTEST_WORD: usize = 4;
    let has_words = data
        .windows(SHORTEST_WORD)
        .any(|run| run.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()));
    data.len() <= MOST_BYTES
        && !has_words
        && !data.windows(2).any(|pair| GPS.iter().any(|tag| tag == pair))
}

/// A chunk is its length, its name, its data and a checksum (ISO 15948, 5.3).
fn png_without_text(bytes: &[u8]) -> Option<Vec<u8>> {
    /// Length, name and checksum take four bytes each.
    const FRAME_BYTES: usize = 12;
    let (signature, mut rest) = bytes.split_at_checked(8)?;
    let mut kept = signature.to_vec();
    while let Some(length) = rest.first_chunk().map(|length| u32::from_be_bytes(*length) as usize) {
        let (chunk, after) =
            rest.split_at_checked(length.saturating_add(FRAME_BYTES)).unwrap_or((rest, &[]));
        let is_telling = match chunk.get(4..8) {
            Some(b"tEXt" | b"zTXt" | b"iTXt") => !chunk[8..].starts_with(b"Software\0"),
            Some(b"eXIf") => !is_bare_exif(&chunk[8..chunk.len().saturating_sub(4).max(8)]),
            _ => false,
        };
        if !is_telling {
            kept.extend(chunk);
        }
        rest = after;
    }
    Some(kept)
}

/// Up to the pixels, each segment is a marker and its length (ITU-T T.81, B.1.1.4).
fn jpeg_without_tags(bytes: &[u8]) -> Option<Vec<u8>> {
    const START_OF_SCAN: u8 = 0xDA;
    /// Exif and XMP, IPTC, and comments.
    const TAGS: [u8; 3] = [0xE1, 0xED, 0xFE];
    let (start, mut rest) = bytes.split_at(2);
    let mut kept = start.to_vec();
    while let [0xFF, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let (segment, after) =
            rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
        let exif = segment.get(4..).and_then(|data| data.strip_prefix(b"Exif\0\0"));
        if !TAGS.contains(&marker) || exif.is_some_and(is_bare_exif) {
            kept.extend(segment);
        }
        rest = after;
    }
    kept.extend(rest);
    Some(kept)
}
