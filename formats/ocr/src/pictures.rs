//! Makes a PDF of a PNG, JPEG or TIFF file, so that it is read and marked as any other scan is.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};
use lopdf::xref::XrefType;
use lopdf::{Document, Object, Stream, dictionary};
use onediff_pdf::Limits;
use tiff::ColorType;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use crate::bitmap::Packed;
use crate::raster::grey;
use crate::{Bitmap, Error};

/// The short side of a page, in points. Files seldom state their resolution truly.
const PAPER: f64 = 612.0;
/// Points to a pixel for a picture too small to be a page.
const SCREEN: f64 = 72.0 / 110.0;

fn is_tiff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}

/// Whether a file is PNG, JPEG or TIFF.
pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n") || bytes.starts_with(b"\xFF\xD8\xFF") || is_tiff(bytes)
}

fn undecodable(error: impl ToString) -> Error {
    Error::Picture(error.to_string())
}

/// A PDF with a page, in grey, for each picture of the file.
pub fn picture_to_pdf(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
    let pages =
        if is_tiff(bytes) { tiff_pages(bytes, limits)? } else { vec![(single(bytes, limits)?.pack(), 1.0)] };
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
        let content = document
            .add_object(Stream::new(dictionary! {}, format!("{width} 0 0 {height} 0 0 cm /Scan Do").into()));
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
    document
        .set_object(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids });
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
    let orientation = decoder.orientation().map_err(undecodable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_luma_alpha8();
    let pixels = picture.pixels().map(|pixel| on_white(pixel[0], pixel[1])).collect();
    Ok(Bitmap { width: picture.width() as usize, height: picture.height() as usize, pixels })
}

/// Each page, and how much higher than wide its pixels are, as a fax's may be.
fn tiff_pages(bytes: &[u8], limits: &Limits) -> Result<Vec<(Packed, f64)>, Error> {
    let (mut decoder, mut pages) = (Decoder::new(Cursor::new(bytes)).map_err(undecodable)?, Vec::new());
    loop {
        let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match decoder.find_tag(tag) {
            Ok(Some(Value::Rational(count @ 1.., length @ 1..))) => {
                Some(f64::from(count) / f64::from(length))
            }
            _ => None,
        });
        let stretch = across.zip(down).map_or(1.0, |(across, down)| (across / down).clamp(0.25, 4.0));
        let (width, height) = decoder.dimensions().map_err(undecodable)?;
        limits.check_pixels(width, height)?;
        pages.push((tiff_page(&mut decoder)?.pack(), stretch));
        if pages.len() > limits.pages {
            return Err(onediff_pdf::Error::Limit { what: "pages", limit: limits.pages }.into());
        } else if !decoder.more_images() {
            return Ok(pages);
        }
        decoder.next_image().map_err(undecodable)?;
    }
}

fn tiff_page(decoder: &mut Decoder<Cursor<&[u8]>>) -> Result<Bitmap, Error> {
    let (width, height) =
        decoder.dimensions().map(|(width, height)| (width as usize, height as usize)).map_err(undecodable)?;
    let colours = decoder.colortype().map_err(undecodable)?;
    let unsupported = || undecodable(format!("its colours are {colours:?}"));
    let samples = match decoder.read_image().map_err(undecodable)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.into_iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(unsupported()),
    };
    let pixels: Vec<u8> = match colours {
        ColorType::Gray(bits @ (1 | 2 | 4)) => {
            let (bits, most) = (usize::from(bits), (1u8 << bits) - 1);
            let level =
                |row: &[u8], x: usize| (row[x * bits / 8] >> (8 - bits - x * bits % 8) & most) * (255 / most);
            samples
                .chunks_exact((width * bits).div_ceil(8).max(1))
                .flat_map(|row| (0..width).map(move |x| level(row, x)))
                .collect()
        }
        ColorType::Gray(_) => samples,
        ColorType::RGB(_) => samples.as_chunks().0.iter().map(|&pixel| grey(pixel)).collect(),
        ColorType::RGBA(_) => {
            samples.as_chunks().0.iter().map(|&[r, g, b, alpha]| on_white(grey([r, g, b]), alpha)).collect()
        }
        ColorType::YCbCr(_) => samples.into_iter().step_by(3).collect(),
        _ => return Err(unsupported()),
    };
    if pixels.len() != width * height || pixels.is_empty() {
        Err(unsupported())
    } else {
        Ok(Bitmap { width, height, pixels })
    }
}
