//! A picture as it is displayed.

use std::fmt;
use std::sync::Arc;

/// A larger picture is reduced to this many pixels: A4 at 400 dpi, where the smallest print is
/// sharp.
const MOST_PIXELS: usize = 16_000_000;
/// A channel below this counts as black.
const DARK: u8 = 0x30;
const WHITE: Colour = [u8::MAX; 3];

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Decodes or draws a picture when it is needed; `None` if that cannot be done.
pub type PixelSource = Arc<dyn Fn() -> Option<Pixels> + Send + Sync>;

/// The pixels of a picture, as shown on white. It is never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    width: usize,
    height: usize,
    /// Copies share them.
    colours: Arc<Vec<Colour>>,
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {} pixels", self.width, self.height)
    }
}

impl Pixels {
    /// `pixel` gives the colour at a column and row. None for a picture without pixels.
    pub fn new(
        width: usize,
        height: usize,
        pixel: impl Fn(usize, usize) -> Colour,
    ) -> Option<Self> {
        if width == 0 || height == 0 {
            return None;
        }
        let step = (width as f64 * height as f64 / MOST_PIXELS as f64).sqrt().ceil() as usize;
        if step == 1 {
            return Some(Pixels::from_fn(width, height, pixel));
        }
        Some(Pixels::from_fn(width.div_ceil(step), height.div_ceil(step), |x, y| {
            mean(x * step..width.min((x + 1) * step), y * step..height.min((y + 1) * step), &pixel)
        }))
    }

    /// As [`new`](Self::new), of whole rows from the top.
    pub fn of_rows(width: usize, colours: Vec<Colour>) -> Option<Self> {
        let height = colours.len().checked_div(width)?;
        if (1..=MOST_PIXELS).contains(&colours.len()) && colours.len() == width * height {
            return Some(Pixels { width, height, colours: colours.into() });
        }
        Pixels::new(width, height, |x, y| colours[y * width + x])
    }

    fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Colour) -> Self {
        let mut colours = Vec::with_capacity(width * height);
        for y in 0..height {
            colours.extend((0..width).map(|x| pixel(x, y)));
        }
        Pixels { width, height, colours: colours.into() }
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many rows it has.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Every pixel, row by row from the top.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// The pixel at a column and row.
    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.colours[y * self.width + x]
    }

    /// Whether it is black or nearly so all over.
    pub fn is_dark(&self) -> bool {
        self.colours.as_flattened().iter().all(|&channel| channel < DARK)
    }

    /// Without these shares of it, from 0 to 1, at its left, top, right and bottom.
    pub fn cropped(&self, [left, top, right, bottom]: [f64; 4]) -> Option<Pixels> {
        let part =
            |share: f64, length: usize| (share.clamp(0.0, 1.0) * length as f64).round() as usize;
        let (left, top) = (part(left, self.width), part(top, self.height));
        let width = self.width.saturating_sub(left + part(right, self.width));
        let height = self.height.saturating_sub(top + part(bottom, self.height));
        let rows = self.colours.chunks(self.width).skip(top).take(height);
        let rows: Vec<_> = rows.map(|row| &row[left..left + width]).collect();
        Pixels::of_rows(width, rows.concat())
    }

    /// With left and right exchanged, or top and bottom, or both.
    pub fn flipped(&self, is_across: bool, is_upside_down: bool) -> Pixels {
        Pixels::from_fn(self.width, self.height, |x, y| {
            let x = if is_across { self.width - 1 - x } else { x };
            let y = if is_upside_down { self.height - 1 - y } else { y };
            self.at(x, y)
        })
    }

    /// Turned clockwise, on a white ground that just holds it.
    pub fn turned(&self, degrees: f64) -> Option<Pixels> {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (own_width, own_height) = (self.width as f64, self.height as f64);
        let width = (own_width * cos.abs() + own_height * sin.abs()).round();
        let height = (own_width * sin.abs() + own_height * cos.abs()).round();
        // A long strip that is turned would ask for the square of its length.
        let step = (width * height / MOST_PIXELS as f64).sqrt().max(1.0);
        Pixels::new((width / step) as usize, (height / step) as usize, |x, y| {
            let x = (x as f64 + 0.5) * step - width / 2.0;
            let y = (y as f64 + 0.5) * step - height / 2.0;
            let column = x * cos + y * sin + own_width / 2.0;
            let row = y * cos - x * sin + own_height / 2.0;
            let is_within = (0.0..own_width).contains(&column) && (0.0..own_height).contains(&row);
            if is_within { self.at(column as usize, row as usize) } else { WHITE }
        })
    }

    /// Reduced, if need be, until neither side has more than `longest` pixels.
    pub fn within(&self, longest: usize) -> Pixels {
        let own = self.width.max(self.height);
        if own <= longest {
            return self.clone();
        }
        let width = (self.width * longest / own).max(1);
        let height = (self.height * longest / own).max(1);
        Pixels::from_fn(width, height, |x, y| {
            let columns = x * self.width / width..(x + 1) * self.width / width;
            let rows = y * self.height / height..(y + 1) * self.height / height;
            mean(columns, rows, |x, y| self.at(x, y))
        })
    }
}

fn mean(
    columns: std::ops::Range<usize>,
    rows: std::ops::Range<usize>,
    pixel: impl Fn(usize, usize) -> Colour,
) -> Colour {
    let count = columns.len() * rows.len();
    let mut sums = [0; 3];
    for y in rows {
        for x in columns.clone() {
            for (sum, channel) in sums.iter_mut().zip(pixel(x, y)) {
                *sum += usize::from(channel);
            }
        }
    }
    sums.map(|sum| (sum / count) as u8)
}

#[cfg(test)]
mod tests {
    use super::Pixels;

    fn greys(pixels: &Pixels) -> Vec<u8> {
        pixels.colours().iter().map(|colour| colour[0]).collect()
    }

    #[test]
    fn a_picture_is_cropped_flipped_turned_and_reduced() {
        let pixels = Pixels::new(4, 2, |x, y| [(40 * y + 10 * x) as u8; 3]).unwrap();
        assert_eq!(greys(&pixels.cropped([0.25, 0.0, 0.25, 0.5]).unwrap()), [10, 20]);
        assert_eq!(pixels.cropped([0.5, 0.0, 0.5, 0.0]), None);
        assert_eq!(greys(&pixels.flipped(true, false)), [30, 20, 10, 0, 70, 60, 50, 40]);
        assert_eq!(greys(&pixels.turned(90.0).unwrap()), [40, 0, 50, 10, 60, 20, 70, 30]);
        assert_eq!(pixels.turned(180.0).unwrap(), pixels.flipped(true, true));
        assert_eq!(greys(&pixels.within(2)), [25, 45]);
    }
}
