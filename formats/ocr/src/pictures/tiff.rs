//! Reads the pages of a TIFF file.

use std::io::Cursor;

use onediff_pdf::Limits;
use tiff::ColorType;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::{fax, on_white, undecodable};
use crate::bitmap::Packed;
use crate::raster::grey;
use crate::{Bitmap, Error};

/// Each page, and how much higher than wide its pixels are, as a fax's may be.
pub(super) fn pages(bytes: &[u8], limits: &Limits) -> Result<Vec<(Packed, f64)>, Error> {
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
        let picture = fax::page(&mut decoder, bytes)?.map_or_else(|| page(&mut decoder), Ok)?;
        pages.push((picture.pack(), stretch));
        if pages.len() > limits.pages {
            return Err(onediff_pdf::Error::Limit { what: "pages", limit: limits.pages }.into());
        } else if !decoder.more_images() {
            return Ok(pages);
        }
        decoder.next_image().map_err(undecodable)?;
    }
}

fn page(decoder: &mut Decoder<Cursor<&[u8]>>) -> Result<Bitmap, Error> {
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
    Bitmap::new(width, pixels).filter(|picture| picture.height == height).ok_or_else(unsupported)
}
