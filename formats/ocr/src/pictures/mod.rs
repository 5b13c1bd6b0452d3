//! Makes a PDF of a PNG, JPEG or TIFF file, so that it is read and marked as any other scan is.

mod fax;
mod tiff;

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};
use lopdf::xref::XrefType;
use lopdf::{Document, Object, Stream, dictionary};
use onediff_model::Limits;

use crate::bitmap::Packed;
use crate::{Bitmap, Error};

/// The short side of a page, in points. Files seldom state their resolution truly.
const PAPER: f64 = 612.0;
/// Points to a pixel for a picture too small to be a page.
const SCREEN: f64 = 72.0 / 110.0;

const JPEG: &[u8] = b"\xFF\xD8\xFF";

fn is_tiff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}

/// Whether a file is PNG, JPEG or TIFF.
pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n") || bytes.starts_with(JPEG) || is_tiff(bytes)
}

fn undecodable(error: impl ToString) -> Error {
    Error::Picture(error.to_string())
}

/// A PDF with a page, in grey, for each picture of the file.
pub fn picture_to_pdf(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
    let pages = if is_tiff(bytes) {
        tiff::pages(bytes, limits)?
    } else {
        vec![(single(bytes, limits)?.pack(), 1.0)]
    };
    let mut document = Document::with_version("1.7");
    document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let tree = document.new_object_id();
    let add = |(picture, stretch): (Packed, f64)| {
        let (width, height) = (picture.width as f64, picture.height as f64 * stretch);
        let scale = (PAPER / width.min(height)).min(SCREEN);
        let (width, height) = ((width * scale).ceil(), (height * scale).ceil());
        let entries = dictionary! {
            "Subtype" => "Image",
            "Width" => picture.width as i64,
            "Height" => picture.height as i64,
            "ColorSpace" => "DeviceGray",
            "BitsPerComponent" => 8,
            "Filter" => "FlateDecode",
        };
        let image = document.add_object(Stream::new(entries, picture.bytes));
        let content = document.add_object(Stream::new(
            dictionary! {},
            format!("{width} 0 0 {height} 0 0 cm /Scan Do").into(),
        ));
        let page = dictionary! {
            "Type" => "Page",
            "Parent" => tree,
            "MediaBox" => [0.0, 0.0, width, height].map(Object::Real).to_vec(),
            "Resources" => dictionary! { "XObject" => dictionary! { "Scan" => image } },
            "Contents" => content,
        };
        document.add_object(page).into()
    };
    let kids: Vec<Object> = pages.into_iter().map(add).collect();
    document.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids },
    );
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut pdf = Vec::new();
    document.save_to(&mut pdf).map_err(undecodable)?;
    Ok(pdf)
}

fn on_white(level: u8, alpha: u8) -> u8 {
    255 - (u32::from(255 - level) * u32::from(alpha) / 255) as u8
}

fn single(bytes: &[u8], limits: &Limits) -> Result<Bitmap, Error> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(undecodable)?;
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    limits.check_pixels(width, height)?;
    if bytes.starts_with(JPEG) && !has_end(bytes) {
        return Err(undecodable("it ends too early"));
    }
    let orientation = decoder.orientation().map_err(undecodable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_luma_alpha8();
    let pixels = picture.pixels().map(|pixel| on_white(pixel[0], pixel[1])).collect();
    Ok(Bitmap { width: picture.width() as usize, height: picture.height() as usize, pixels })
}

/// The decoder paints what a cut JPEG file lacks grey. A thumbnail has an end of its own, within a segment (T.81, B.1.1).
fn has_end(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xFF, 0xE0..=0xFE, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == b"\xFF\xD9")
}
