//! Reads a TIFF page in one of the fax codings (TIFF 6.0, sections 10 and 11).
//!
//! The tiff crate has neither Group 3 nor the reversed bits that fax modems write.

use std::io::Cursor;

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use onediff_pages::{Bitmap, WHITE};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::Error;

const T4_OPTIONS: Tag = Tag::Unknown(292);

struct Rows {
    width: usize,
    /// The levels of the code's white and black.
    levels: [u8; 2],
    pixels: Vec<u8>,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.pixels.len();
        let ends = changes.iter().map(|&x| x as usize).chain([self.width]);
        ends.zip(self.levels.into_iter().cycle())
            .for_each(|(end, level)| self.pixels.resize(start + end, level));
    }
}

/// None if the current page of `file` has another coding.
pub(super) fn page(
    decoder: &mut Decoder<Cursor<&[u8]>>,
    file: &[u8],
) -> Result<Option<Bitmap>, Error> {
    let (width, height) = decoder.dimensions().map_err(Error::undecodable)?;
    let mut number = |tag| decoder.find_tag_unsigned::<u32>(tag).ok().flatten();
    let compression = number(Tag::Compression);
    let encoding = match compression {
        Some(3) if number(T4_OPTIONS).unwrap_or(0) & 1 == 1 => EncodingMode::Group3_2D,
        Some(2 | 3) => EncodingMode::Group3_1D,
        Some(4) if number(Tag::TileWidth).is_none() => EncodingMode::Group4,
        _ => return Ok(None),
    };
    let levels =
        if number(Tag::PhotometricInterpretation) == Some(1) { [0, WHITE] } else { [WHITE, 0] };
    let (is_reversed, strip_rows) =
        (number(Tag::FillOrder) == Some(2), number(Tag::RowsPerStrip).unwrap_or(height));
    let [offsets, lengths] = [Tag::StripOffsets, Tag::StripByteCounts]
        .map(|tag| decoder.get_tag_u32_vec(tag).map_err(Error::undecodable));
    let strips =
        offsets?.into_iter().zip(lengths?).zip((0..height).step_by(strip_rows.max(1) as usize));
    let mut rows = Rows { width: width as usize, levels, pixels: Vec::new() };
    for ((offset, length), top) in strips {
        let strip = file
            .get(offset as usize..)
            .and_then(|rest| rest.get(..length as usize))
            .ok_or_else(Error::cut_short)?;
        let strip: Vec<u8> = strip
            .iter()
            .map(|&byte| if is_reversed { byte.reverse_bits() } else { byte })
            .collect();
        let settings = DecodeSettings {
            columns: width,
            rows: strip_rows.clamp(1, height - top),
            end_of_block: true,
            end_of_line: false,
            rows_are_byte_aligned: compression == Some(2),
            encoding,
            strict: false,
        };
        hayro_ccitt::decode(&strip, &mut rows, &mut DecoderContext::new(settings))
            .map_err(Error::undecodable)?;
    }
    let picture =
        Bitmap::new(rows.width, rows.pixels).filter(|picture| picture.height == height as usize);
    picture.map(Some).ok_or_else(Error::cut_short)
}

#[test]
fn every_fax_coding_is_read_in_both_orders_of_bits() {
    // One row of two white, three black and three white pixels.
    let (eol, runs) = ("000000000001", "0111101000");
    let codes = [
        (2, 0, runs.to_owned()),
        (3, 0, format!("{eol}{runs}")),
        (3, 1, format!("{eol}1{runs}")),
        (4, 0, "0010111101".to_owned()),
    ];
    for ((compression, options, code), order) in
        codes.iter().flat_map(|coding| [(coding, 1), (coding, 2)])
    {
        let bits = u32::from_str_radix(&format!("{code:0<32}"), 2).unwrap();
        let strip =
            bits.to_be_bytes().map(|byte| if order == 2 { byte.reverse_bits() } else { byte });
        let tags = [
            (256, 8),
            (257, 1),
            (259, *compression),
            (262, 0),
            (266, order),
            (273, 8),
            (279, 4),
            (292, *options),
        ];
        let entries =
            tags.map(|(tag, value): (u32, u32)| [tag | 4 << 16, 1, value].map(u32::to_le_bytes));
        let file = [
            b"II*\0\x0C\0\0\0",
            &strip[..],
            &[8, 0],
            entries.as_flattened().as_flattened(),
            &[0; 4],
        ]
        .concat();
        let picture =
            page(&mut Decoder::new(Cursor::new(&file[..])).unwrap(), &file).unwrap().unwrap();
        assert_eq!(
            picture.pixels,
            [255, 255, 0, 0, 0, 255, 255, 255],
            "{compression} {options} {order}"
        );
    }
}
