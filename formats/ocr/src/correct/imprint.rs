//! The ink of a word or a letter, as one column of bits for each pixel from left to right.

use hayro::kurbo::{Affine, Rect};
use onediff_pdf::ScannedWord;

use crate::Bitmap;
use crate::page::ink::{self, Blot, Run};

/// The row of the baseline. The lowest bit is the top row.
pub(super) const BASELINE: usize = 88;
/// The largest font size, in pixels, that a column has room for.
const LARGEST: f64 = 84.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Imprint(pub Vec<u128>);

/// Moves a column down.
pub(super) fn shifted(column: u128, rows: i32) -> u128 {
    if rows < 0 { column >> -rows } else { column << rows }
}

impl Imprint {
    /// The blots of a word, without the parts of its neighbours that reach into its room.
    pub fn cut(page: &Bitmap, threshold: u8, word: &ScannedWord, scale: f64) -> Option<Imprint> {
        let [left, right, baseline, size] = [word.left, word.right, word.baseline, word.size]
            .map(|length| f64::from(length) * scale);
        let row = BASELINE as f64;
        let corner = ((left - size).round(), baseline.round() - row);
        let room =
            Rect::new(0.9 * size, row - 0.92 * size, right - left + 1.1 * size, row + 0.2 * size);
        let width = (size <= LARGEST).then_some((right - left + 2.0 * size) as usize)?;
        let picture = page.resampled(width, u128::BITS as usize, Affine::translate(corner));
        let middle = |blot: &Blot| {
            ((blot.left + blot.right) as f64 / 2.0, (blot.top + blot.bottom) as f64 / 2.0)
        };
        let blots = ink::blots(ink::runs(&picture, threshold));
        let mut columns = vec![0; width];
        for run in
            blots.iter().filter(|blot| room.contains(middle(blot))).flat_map(|blot| &blot.runs)
        {
            columns[run.columns.clone()].iter_mut().for_each(|column| *column |= 1 << run.y);
        }
        Some(Imprint(columns))
    }

    /// The stretches between white columns.
    pub fn letters(&self) -> impl Iterator<Item = Imprint> + '_ {
        self.0
            .split(|&column| column == 0)
            .filter(|letter| !letter.is_empty())
            .map(|letter| Imprint(letter.to_vec()))
    }

    /// Whether two letters are prints of one shape.
    pub fn is_like(&self, other: &Imprint) -> bool {
        let apart = |rows| {
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, &other)| (own ^ shifted(other, rows)).count_ones())
                .sum::<u32>()
        };
        self.0.len().abs_diff(other.0.len()) <= 1
            && (-1..=1).any(|rows| 4 * apart(rows) < other.area())
    }

    /// One pixel more all round, which is as exactly as a scanner places an edge.
    pub fn spread(&self) -> Imprint {
        let near = |x: usize| {
            self.0[x.saturating_sub(1)..self.0.len().min(x + 2)]
                .iter()
                .fold(0, |all, own| all | own)
        };
        Imprint(
            (0..self.0.len()).map(near).map(|column| column | column << 1 | column >> 1).collect(),
        )
    }

    /// The ink that is not at or beside any of `other`, which is as wide.
    pub fn beyond(&self, other: &Imprint) -> Imprint {
        Imprint(self.0.iter().zip(other.spread().0).map(|(own, near)| own & !near).collect())
    }

    pub fn area(&self) -> u32 {
        self.0.iter().map(|column| column.count_ones()).sum()
    }

    /// Transposed: a blot's rows are columns here.
    pub fn blots(&self) -> Vec<Blot> {
        let runs = |(x, &column): (usize, &u128)| {
            let mut rest = column;
            std::iter::from_fn(move || {
                let start = (rest != 0).then(|| rest.trailing_zeros())?;
                let end = start + (rest >> start).trailing_ones();
                rest &= u128::MAX.unbounded_shl(end);
                Some(Run { y: x, columns: start as usize..end as usize })
            })
        };
        ink::blots(self.0.iter().enumerate().flat_map(runs).collect())
    }
}
