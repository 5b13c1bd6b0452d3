//! Reads a PNG or JPEG file.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};
use onediff_model::Limits;
use onediff_pages::Bitmap;

use crate::Error;

pub(super) const JPEG: &[u8] = b"\xFF\xD8\xFF";

/// The grey of a translucent pixel on paper.
pub(super) fn on_white(level: u8, alpha: u8) -> u8 {
    255 - (u32::from(255 - level) * u32::from(alpha) / 255) as u8
}

pub(super) fn picture(bytes: &[u8], limits: &Limits) -> Result<Bitmap, Error> {
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Error::undecodable)?;
    let mut decoder = reader.into_decoder().map_err(Error::undecodable)?;
    let (width, height) = decoder.dimensions();
    limits.check_pixels(width, height)?;
    if bytes.starts_with(JPEG) && !has_end(bytes) {
        return Err(Error::cut_short());
    }
    let orientation = decoder.orientation().map_err(Error::undecodable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(Error::undecodable)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_luma_alpha8();
    let pixels = picture.pixels().map(|pixel| on_white(pixel[0], pixel[1])).collect();
    Ok(Bitmap { width: picture.width() as usize, height: picture.height() as usize, pixels })
}

/// The decoder paints what a cut JPEG file lacks grey. A thumbnail has an end of its own, within a
/// segment (T.81, B.1.1).
fn has_end(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xFF, 0xE0..=0xFE, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == b"\xFF\xD9")
}
