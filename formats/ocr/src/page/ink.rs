//! Finds the connected blots of ink in a picture: letters, lines and dust.

use std::ops::Range;

use crate::Bitmap;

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

    /// Whether it has the size of a letter, or of a few that touch, at 300 dpi.
    pub fn is_letter(&self) -> bool {
        (11..160).contains(&self.height()) && self.width() < 6 * self.height() && self.area >= 24
    }
}

/// The level of the paper: that of all but the brightest tenth of the pixels.
pub(crate) fn paper(picture: &Bitmap) -> u8 {
    let mut sample: Vec<u8> = picture.pixels.iter().step_by(97).copied().collect();
    sample.sort_unstable();
    sample.get(sample.len() * 9 / 10).copied().unwrap_or(u8::MAX)
}

/// The runs of the pixels that are darker than `threshold`, row by row.
pub(crate) fn runs(picture: &Bitmap, threshold: u8) -> Vec<Run> {
    let mut runs = Vec::new();
    for y in 0..picture.height {
        let (row, mut from) = (picture.row(y), 0);
        while let Some(start) =
            row[from..].iter().position(|&level| level < threshold).map(|at| from + at)
        {
            from = start + row[start..].iter().take_while(|&&level| level < threshold).count();
            runs.push(Run { y, columns: start..from });
        }
    }
    runs
}

/// Joins `runs`, which are in the order of rows and columns, where they touch at a side or a corner.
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
            let (a, b) = (root(&mut parents, other), root(&mut parents, index));
            parents[a.max(b)] = a.min(b);
        }
    }
    let (mut blots, mut numbers) = (Vec::<Blot>::new(), vec![0; runs.len()]);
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
        (blot.left, blot.right, blot.bottom) =
            (blot.left.min(run.columns.start), blot.right.max(run.columns.end), run.y + 1);
        blot.area += run.columns.len();
        blot.runs.push(run);
    }
    blots
}
