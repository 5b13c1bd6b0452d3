//! A picture in a few numbers, by which most pairs can be told apart without a closer look.

use onediff_model::Pixels;

use super::judge::content_frame;
use super::plane::{Plane, luma};

/// How many cells it has to a side.
const CELLS: usize = 8;
/// Two copies of one picture differ by less than this in the mean brightness of their cells. Thin
/// lines that rescaling drops move a cell by about half as much.
const MEAN_APART: f32 = 24.0;

pub(crate) struct Sketch(Plane);

impl Sketch {
    pub fn of(pixels: &Pixels) -> Sketch {
        Sketch(Plane::of(pixels, &content_frame(pixels), (CELLS, CELLS), luma))
    }

    pub fn may_be(&self, other: &Sketch) -> bool {
        let apart = self.0.values().iter().zip(other.0.values()).map(|(a, b)| (a - b).abs());
        apart.sum::<f32>() < MEAN_APART * (CELLS * CELLS) as f32
    }
}
