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
        let columns = shares(&(0..frame.columns.len()), width);
        let mut values = Vec::with_capacity(width * height);
        let mut levels = vec![0.0; frame.columns.len()];
        for rows in shares(&frame.rows, height) {
            levels.fill(0.0);
            for (y, share) in rows {
                let row = &pixels.colours()[y * pixels.width()..][frame.columns.clone()];
                for (level, &colour) in levels.iter_mut().zip(row) {
                    *level += share * channel(colour);
                }
            }
            if levels.len() == width {
                values.extend_from_slice(&levels);
            } else {
                let mean = |column: &Vec<(usize, f32)>| -> f32 {
                    column.iter().map(|&(x, share)| share * levels[x]).sum()
                };
                values.extend(columns.iter().map(mean));
            }
        }
        Plane { width, height, values }
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    /// Mixes each pixel with its neighbours, 1 : 2 : 1 in both directions.
    pub fn blurred(mut self) -> Plane {
        let mix = |before: f32, own: f32, after: f32| (before + 2.0 * own + after) / 4.0;
        let mut above = self.row(0).to_vec();
        // A row that was mixed downwards, with its ends repeated.
        let mut padded = vec![0.0; self.width + 2];
        for y in 0..self.height {
            let (own, below) = (self.row(y), self.row((y + 1).min(self.height - 1)));
            for (x, value) in padded[1..=self.width].iter_mut().enumerate() {
                *value = mix(above[x], own[x], below[x]);
            }
            padded[0] = padded[1];
            padded[self.width + 1] = padded[self.width];
            above.copy_from_slice(own);
            let row = &mut self.values[y * self.width..][..self.width];
            for (value, near) in row.iter_mut().zip(padded.windows(3)) {
                *value = mix(near[0], near[1], near[2]);
            }
        }
        self
    }
}
