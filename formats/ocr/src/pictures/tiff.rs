//! Reads the pages of a TIFF file.

use std::io::Cursor;

use onediff_model::Limits;
use onediff_pages::{Bitmap, PicturePage, grey};
use tiff::ColorType;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::fax;
use super::single::on_white;
use crate::Error;

/// Each page, in grey.
pub(super) fn pages(bytes: &[u8], limits: &Limits) -> Result<Vec<PicturePage>, Error> {
    let bytes = &palettes_as_grey(bytes)[..];
    let (mut decoder, mut pages) =
        (Decoder::new(Cursor::new(bytes)).map_err(Error::undecodable)?, Vec::new());
    loop {
        let [across, down] =
            [Tag::XResolution, Tag::YResolution].map(|tag| match decoder.find_tag(tag) {
                Ok(Some(Value::Rational(count @ 1.., length @ 1..))) => {
                    Some(f64::from(count) / f64::from(length))
                }
                _ => None,
            });
        let stretch =
            across.zip(down).map_or(1.0, |(across, down)| (across / down).clamp(0.25, 4.0));
        let (width, height) = decoder.dimensions().map_err(Error::undecodable)?;
        limits.check_pixels(width, height)?;
        let mut picture = fax::page(&mut decoder, bytes)?.map_or_else(|| page(&mut decoder), Ok)?;
        if let Some(palette) = palette(&mut decoder) {
            let shade = |level: u8| palette[usize::from(level) * (palette.len() - 1) / 255];
            picture.pixels.iter_mut().for_each(|level| *level = shade(*level));
        }
        pages.push(PicturePage::new(&picture, stretch));
        limits.check_pages(pages.len())?;
        if !decoder.more_images() {
            return Ok(pages);
        }
        decoder.next_image().map_err(Error::undecodable)?;
    }
}

/// The decoder refuses a page with a palette, but reads its indexes if they are declared to be
/// levels of grey.
fn palettes_as_grey(file: &[u8]) -> Vec<u8> {
    // The entry PhotometricInterpretation, as one short with the value 3, and where that 3 is (TIFF
    // 6.0, section 5).
    let (entry, value) = if file.starts_with(b"II") {
        ([6, 1, 3, 0, 1, 0, 0, 0, 3, 0], 8)
    } else {
        ([1, 6, 0, 3, 0, 0, 0, 1, 0, 3], 9)
    };
    let mut copy = file.to_vec();
    memchr::memmem::find_iter(file, &entry).for_each(|at| copy[at + value] = 1);
    copy
}

/// The grey of each index. The file lists all the reds, then the greens, then the blues.
fn palette(decoder: &mut Decoder<Cursor<&[u8]>>) -> Option<Vec<u8>> {
    let map = decoder.get_tag_u16_vec(Tag::ColorMap).ok()?;
    let count = map.len() / 3;
    let shade =
        |index: usize| grey([0, 1, 2].map(|colour| (map[colour * count + index] >> 8) as u8));
    (2..=256).contains(&count).then(|| (0..count).map(shade).collect())
}

fn page(decoder: &mut Decoder<Cursor<&[u8]>>) -> Result<Bitmap, Error> {
    let (width, height) = decoder
        .dimensions()
        .map(|(width, height)| (width as usize, height as usize))
        .map_err(Error::undecodable)?;
    let colours = decoder.colortype().map_err(Error::undecodable)?;
    let unsupported = || Error::Picture(format!("its colours are {colours:?}"));
    let samples = match decoder.read_image().map_err(Error::undecodable)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => {
            samples.into_iter().map(|sample| (sample >> 8) as u8).collect()
        }
        _ => return Err(unsupported()),
    };
    let pixels: Vec<u8> = match colours {
        ColorType::Gray(bits @ (1 | 2 | 4)) => {
            let (bits, most) = (usize::from(bits), (1u8 << bits) - 1);
            let level = |row: &[u8], x: usize| {
                (row[x * bits / 8] >> (8 - bits - x * bits % 8) & most) * (255 / most)
            };
            samples
                .chunks_exact((width * bits).div_ceil(8).max(1))
                .flat_map(|row| (0..width).map(move |x| level(row, x)))
                .collect()
        }
        ColorType::Gray(_) => samples,
        ColorType::Multiband { num_samples: 2, .. } => {
            samples.as_chunks().0.iter().map(|&[level, alpha]| on_white(level, alpha)).collect()
        }
        ColorType::CMYK(_) => samples
            .as_chunks()
            .0
            .iter()
            .map(|&[c, m, y, k]| grey([c, m, y].map(|ink| (255 - ink).saturating_sub(k))))
            .collect(),
        ColorType::RGB(_) => samples.as_chunks().0.iter().map(|&pixel| grey(pixel)).collect(),
        ColorType::RGBA(_) => samples
            .as_chunks()
            .0
            .iter()
            .map(|&[r, g, b, alpha]| on_white(grey([r, g, b]), alpha))
            .collect(),
        ColorType::YCbCr(_) => samples.into_iter().step_by(3).collect(),
        _ => return Err(unsupported()),
    };
    Bitmap::new(width, pixels).filter(|picture| picture.height == height).ok_or_else(unsupported)
}

#[test]
fn black_and_white_are_read_in_every_kind_of_colour() {
    // The kind, the bits and the samples to a pixel, and one row of a black and a white pixel.
    let kinds: [(u16, u16, u16, &[u8]); 6] = [
        (3, 1, 1, &[0x80]),
        (3, 4, 1, &[0x10]),
        (3, 8, 1, &[1, 0]),
        (1, 8, 2, &[0, 255, 0, 0]),
        (2, 8, 3, &[0, 0, 0, 255, 255, 255]),
        (5, 8, 4, &[0, 0, 0, 255, 0, 0, 0, 0]),
    ];
    for (kind, bits, samples, row) in kinds {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
        let mut page = encoder.image_directory().unwrap();
        let start = page.write_data(row).unwrap() as u16;
        let tags = [
            (256, 2),
            (257, 1),
            (258, bits),
            (262, kind),
            (273, start),
            (277, samples),
            (279, row.len() as u16),
        ];
        tags.into_iter()
            .for_each(|(tag, value)| page.write_tag(Tag::from_u16_exhaustive(tag), value).unwrap());
        if kind == 3 {
            let white_first: Vec<u16> =
                (0..1 << bits).map(|index| if index == 0 { u16::MAX } else { 0 }).collect();
            page.write_tag(Tag::ColorMap, &white_first.repeat(3)[..]).unwrap();
        }
        page.finish().unwrap();
        let read = pages(file.get_ref(), &Limits::default()).unwrap();
        assert_eq!(read[0].picture.unpack().pixels, [0, 255], "{kind} {bits}");
    }
}
