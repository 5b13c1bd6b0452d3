//! Finds the connected blots of ink in a picture: letters, lines and dust.

use std::ops::Range;

use kurbo::Rect;
use onediff_pages::{Bitmap, WHITE};

/// Pixels darker than this are ink, once the paper is white.
pub(crate) const INK: u8 = 165;
/// The heights of letters, in pixels at 300 dpi: from an x of 5 points to a capital of about 50.
const LETTER_HEIGHTS: Range<usize> = 11..160;
/// Letters that touch are less than so many times as wide as high. A wider blot is a line.
const WIDEST_LETTERS: usize = 6;
/// The fewest pixels of a letter.
pub(super) const LETTER_AREA: usize = 24;
/// Every so many pixels tell the level of the paper. A prime keeps clear of columns.
const PAPER_STEP: usize = 97;

/// Dark pixels side by side.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub y: usize,
    pub columns: Range<usize>,
}

/// Dark pixels that touch.
#[derive(Clone, Debug)]
pub(crate) struct Blot {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
    pub area: usize,
    pub runs: Vec<Run>,
}

impl Blot {
    pub fn width(&self) -> usize {
        self.right - self.left
    }

    pub fn height(&self) -> usize {
        self.bottom - self.top
    }

    /// The row of its middle.
    pub fn middle(&self) -> usize {
        (self.top + self.bottom) / 2
    }

    /// The pixels within its bounds.
    pub fn box_area(&self) -> usize {
        self.width() * self.height()
    }

    /// Its left, top, right and bottom.
    pub fn bounds(&self) -> [usize; 4] {
        [self.left, self.top, self.right, self.bottom]
    }

    pub fn rectangle(&self) -> Rect {
        Rect::new(self.left as f64, self.top as f64, self.right as f64, self.bottom as f64)
    }

    /// Whether it has the size of a letter, or of a few that touch, at 300 dpi.
    pub fn is_letter(&self) -> bool {
        LETTER_HEIGHTS.contains(&self.height())
            && self.width() < WIDEST_LETTERS * self.height()
            && self.area >= LETTER_AREA
    }
}

/// The level of the paper: that of all but the brightest tenth of the pixels.
pub(crate) fn paper(picture: &Bitmap) -> u8 {
    let mut sample: Vec<u8> = picture.pixels.iter().step_by(PAPER_STEP).copied().collect();
    sample.sort_unstable();
    sample.get(sample.len() * 9 / 10).copied().unwrap_or(u8::MAX)
}

/// Whether there is ink in a column and row. The row may lie outside the picture.
#[inline]
pub(super) fn is_at(picture: &Bitmap, x: usize, y: usize) -> bool {
    y < picture.height && picture.row(y)[x] < INK
}

/// Whitens a run, and the grey fringe around it.
pub(super) fn erase(picture: &mut Bitmap, run: &Run) {
    let columns = run.columns.start.saturating_sub(1)..picture.width.min(run.columns.end + 1);
    for y in run.y.saturating_sub(1)..picture.height.min(run.y + 2) {
        for level in &mut picture.row_mut(y)[columns.clone()] {
            if *level >= INK {
                *level = WHITE;
            }
        }
    }
    picture.row_mut(run.y)[run.columns.clone()].fill(WHITE);
}

/// The runs of the pixels that are darker than `threshold`, row by row.
pub(crate) fn runs(picture: &Bitmap, threshold: u8) -> Vec<Run> {
    let mut runs = Vec::new();
    for y in 0..picture.height {
        let row = picture.row(y);
        let mut from = 0;
        while let Some(start) =
            row[from..].iter().position(|&level| level < threshold).map(|at| from + at)
        {
            from = start + row[start..].iter().take_while(|&&level| level < threshold).count();
            runs.push(Run { y, columns: start..from });
        }
    }
    runs
}

/// Joins `runs`, which are in the order of rows and columns, where they touch at a side or a
/// corner.
pub(crate) fn blots(runs: Vec<Run>) -> Vec<Blot> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].y + 1, runs[above].columns.end) < (run.y, run.columns.start) {
            above += 1;
        }
        for other in (above..index).take_while(|&other| {
            runs[other].y + 1 == run.y && runs[other].columns.start <= run.columns.end
        }) {
            let a = root(&mut parents, other);
            let b = root(&mut parents, index);
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut blots: Vec<Blot> = Vec::new();
    let mut numbers = vec![0; runs.len()];
    for (index, run) in runs.into_iter().enumerate() {
        let first = root(&mut parents, index);
        if first == index {
            numbers[index] = blots.len();
            blots.push(Blot {
                left: run.columns.start,
                top: run.y,
                right: 0,
                bottom: 0,
                area: 0,
                runs: Vec::new(),
            });
        }
        let blot = &mut blots[numbers[first]];
        blot.left = blot.left.min(run.columns.start);
        blot.right = blot.right.max(run.columns.end);
        blot.bottom = run.y + 1;
        blot.area += run.columns.len();
        blot.runs.push(run);
    }
    blots
}
