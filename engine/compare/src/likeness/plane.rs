//! One channel of a picture, as numbers from 0 to 255.

use std::ops::Range;

use onediff_model::{Colour, Pixels};

/// A rectangle of pixels.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Frame {
    pub fn whole(pixels: &Pixels) -> Frame {
        Frame { columns: 0..pixels.width(), rows: 0..pixels.height() }
    }
}

/// Brightness, with the weights that JPEG uses (ITU-T T.871).
pub(super) fn luma([red, green, blue]: Colour) -> f32 {
    0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
}

pub(super) fn blueness(colour: Colour) -> f32 {
    0.564 * (f32::from(colour[2]) - luma(colour))
}

pub(super) fn redness(colour: Colour) -> f32 {
    0.713 * (f32::from(colour[0]) - luma(colour))
}

pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    values: Vec<f32>,
}

/// For each of `count` equal parts of `range`, the pixels that it overlaps and their shares of it.
fn shares(range: &Range<usize>, count: usize) -> Vec<Vec<(usize, f32)>> {
    let step = range.len() as f64 / count as f64;
    let parts = (0..count).map(|index| {
        let (from, to) = (index as f64 * step, (index + 1) as f64 * step);
        let overlapped = from as usize..range.len().min(to.ceil() as usize);
        let weighted = overlapped.map(|at| {
            let overlap = to.min(at as f64 + 1.0) - from.max(at as f64);
            (range.start + at, (overlap / step) as f32)
        });
        weighted.collect()
    });
    parts.collect()
}

impl Plane {
    /// A channel of a frame at another size. Each new pixel is the mean of the area that it covers.
    pub fn of(
        pixels: &Pixels,
        frame: &Frame,
        (width, height): (usize, usize),
        channel: impl Fn(Colour) -> f32,
    ) -> Plane {
        let columns = shares(&frame.columns, width);
        let mut values = vec![0.0; width * height];
        let mut levels = Vec::new();
        for (line, rows) in values.chunks_mut(width).zip(shares(&frame.rows, height)) {
            for (y, row_share) in rows {
                levels.clear();
                levels.extend(
                    pixels.colours()[y * pixels.width()..][..pixels.width()]
                        .iter()
                        .map(|&own| channel(own)),
                );
                for (value, column) in line.iter_mut().zip(&columns) {
                    for &(x, column_share) in column {
                        *value += row_share * column_share * levels[x];
                    }
                }
            }
        }
        Plane { width, height, values }
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    /// The value between pixels. Outside the plane it is that of the nearest edge.
    pub fn between(&self, x: f32, y: f32) -> f32 {
        let x = x.clamp(0.0, (self.width - 1) as f32);
        let y = y.clamp(0.0, (self.height - 1) as f32);
        let (left, top) = (x as usize, y as usize);
        let right = (left + 1).min(self.width - 1);
        let bottom = (top + 1).min(self.height - 1);
        let along =
            |row| self.at(left, row) + x.fract() * (self.at(right, row) - self.at(left, row));
        along(top) + y.fract() * (along(bottom) - along(top))
    }

    /// Mixes each pixel with its neighbours, 1 : 2 : 1 in both directions.
    pub fn blurred(self) -> Plane {
        let (last_column, last_row) = (self.width - 1, self.height - 1);
        let across = self.mixed(|x, y| [(x.saturating_sub(1), y), (last_column.min(x + 1), y)]);
        across.mixed(|x, y| [(x, y.saturating_sub(1)), (x, last_row.min(y + 1))])
    }

    fn mixed(&self, neighbours: impl Fn(usize, usize) -> [(usize, usize); 2]) -> Plane {
        let mut values = Vec::with_capacity(self.values.len());
        for y in 0..self.height {
            for x in 0..self.width {
                let [before, after] = neighbours(x, y).map(|(x, y)| self.at(x, y));
                values.push((before + 2.0 * self.at(x, y) + after) / 4.0);
            }
        }
        Plane { values, ..*self }
    }
}
