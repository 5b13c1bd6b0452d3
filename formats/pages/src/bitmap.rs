//! Grey pictures, and the few things that are done to them.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use kurbo::{Affine, Point};

/// The level of blank paper.
pub const WHITE: u8 = 255;

/// A picture with one byte for each pixel, from black at 0 to white at 255, row by row from the
/// top.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    #[doc(hidden)]
    pub width: usize,
    #[doc(hidden)]
    pub height: usize,
    #[doc(hidden)]
    pub pixels: Vec<u8>,
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bitmap({} × {})", self.width, self.height)
    }
}

impl Bitmap {
    /// None unless `pixels` are one or more whole rows.
    pub fn new(width: usize, pixels: Vec<u8>) -> Option<Self> {
        let height = pixels
            .len()
            .checked_div(width)
            .filter(|&height| height > 0 && height * width == pixels.len())?;
        Some(Bitmap { width, height, pixels })
    }

    #[doc(hidden)]
    pub fn white(width: usize, height: usize) -> Self {
        Bitmap { width, height, pixels: vec![WHITE; width * height] }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All the rows.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    #[doc(hidden)]
    #[inline]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    #[doc(hidden)]
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    /// A picture of the given size, each point of which shows this one's at `to_source`. Outside it
    /// is white.
    #[doc(hidden)]
    pub fn resampled(&self, width: usize, height: usize, to_source: Affine) -> Bitmap {
        // Positions are fixed-point numbers with 16 bits after the point.
        const ONE: i64 = 1 << 16;
        let fixed = |value: f64| (value * ONE as f64).round() as i64;
        let [step_x, step_y, ..] = to_source.as_coeffs().map(fixed);
        let at = |x: i64, y: i64| match (0..self.width as i64).contains(&x)
            && (0..self.height as i64).contains(&y)
        {
            true => i64::from(self.pixels[y as usize * self.width + x as usize]),
            false => i64::from(WHITE),
        };
        let mut result = Bitmap::white(width, height);
        for row in 0..height {
            let start = to_source * Point::new(0.5, row as f64 + 0.5);
            let (mut x, mut y) = (fixed(start.x - 0.5), fixed(start.y - 0.5));
            for pixel in result.row_mut(row) {
                let (left, top, across, down) = (x >> 16, y >> 16, x & (ONE - 1), y & (ONE - 1));
                let mix = |y: i64| at(left, y) * (ONE - across) + at(left + 1, y) * across;
                *pixel = ((mix(top) * (ONE - down) + mix(top + 1) * down) >> 32) as u8;
                x += step_x;
                y += step_y;
            }
        }
        result
    }

    /// Puts `other` with its top left corner at a column and row; it must fit.
    #[doc(hidden)]
    pub fn paste(&mut self, other: &Bitmap, left: usize, top: usize) {
        for y in 0..other.height {
            self.row_mut(top + y)[left..][..other.width].copy_from_slice(other.row(y));
        }
    }

    #[doc(hidden)]
    pub fn pack(&self) -> Packed {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        let bytes = encoder
            .write_all(&self.pixels)
            .and_then(|()| encoder.finish())
            .expect("writing to memory does not fail");
        Packed { width: self.width, height: self.height, bytes }
    }
}

/// A [`Bitmap`] compressed with zlib, so that many pages can be kept.
pub struct Packed {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// The zlib stream of all the rows.
    pub bytes: Vec<u8>,
}

impl Packed {
    /// The picture again.
    pub fn unpack(&self) -> Bitmap {
        let mut bitmap = Bitmap::white(self.width, self.height);
        self.unpack_into(&mut bitmap.pixels);
        bitmap
    }

    pub(crate) fn unpack_into(&self, pixels: &mut [u8]) {
        ZlibDecoder::new(&self.bytes[..])
            .read_exact(pixels)
            .expect("these bytes were packed from as many pixels");
    }
}

impl std::fmt::Debug for Packed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Packed({} × {})", self.width, self.height)
    }
}

/// The brightness of a colour, with the weights of ITU-R BT.601 in 256ths.
#[inline]
pub fn grey([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
}
