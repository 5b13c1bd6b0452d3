//! The ink of a word or a letter, as one column of bits for each pixel from left to right.

use kurbo::{Affine, Rect};
use onediff_pages::{Bitmap, ScannedWord};

use crate::page::ink::{self, Blot, Run};

/// The row of the baseline. The lowest bit is the top row.
pub(super) const BASELINE: usize = 88;
/// The largest font size, in pixels, that a column has room for.
const LARGEST: f64 = 84.0;
/// How many ems above the baseline the accent of a capital reaches.
pub(super) const ACCENT_HEIGHT: f64 = 0.92;
/// How many ems below it the middle of a comma or a cedilla may lie.
const LOWEST_MIDDLE: f64 = 0.2;
/// Where the room of a word begins, and how far past its width it ends, in ems. It has one em of
/// margin, and a tenth of slack.
const ROOM_START: f64 = 0.9;
const ROOM_END: f64 = 1.1;
/// In ems, as between the r and the y of "per year".
const NARROWEST_SPACE: f32 = 0.18;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Imprint(pub Vec<u128>);

/// Moves a column down.
pub(super) fn shifted(column: u128, rows: i32) -> u128 {
    if rows < 0 { column >> -rows } else { column << rows }
}

/// How many pixels of ink the columns have.
pub(super) fn area(columns: &[u128]) -> u32 {
    columns.iter().map(|column| column.count_ones()).sum()
}

impl Imprint {
    /// The blots of a word, without the parts of its neighbours that reach into its room.
    pub fn cut(page: &Bitmap, threshold: u8, word: &ScannedWord, scale: f64) -> Option<Imprint> {
        let [left, right, baseline, size] = [word.left, word.right, word.baseline, word.size]
            .map(|length| f64::from(length) * scale);
        if size > LARGEST {
            return None;
        }
        let row = BASELINE as f64;
        let corner = ((left - size).round(), baseline.round() - row);
        let room = Rect::new(
            ROOM_START * size,
            row - ACCENT_HEIGHT * size,
            right - left + ROOM_END * size,
            row + LOWEST_MIDDLE * size,
        );
        let width = (right - left + 2.0 * size) as usize;
        let picture = page.resampled(width, u128::BITS as usize, Affine::translate(corner));
        let blots = ink::blots(ink::runs(&picture, threshold));
        let own = blots.iter().filter(|blot| room.contains(blot.rectangle().center()));
        let mut columns = vec![0; width];
        for run in own.flat_map(|blot| &blot.runs) {
            for column in &mut columns[run.columns.clone()] {
                *column |= 1 << run.y;
            }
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

    /// Whether one gap between its letters is as wide as a space, and much wider than any other.
    pub fn has_space(&self, size: f32) -> bool {
        let stretches: Vec<&[u128]> = self.0.chunk_by(|a, b| (*a == 0) == (*b == 0)).collect();
        let inner = stretches.get(1..stretches.len().saturating_sub(1)).unwrap_or_default();
        let mut gaps: Vec<usize> =
            inner.iter().filter(|own| own[0] == 0).map(|gap| gap.len()).collect();
        gaps.sort_unstable();
        let [.., usual, widest] = gaps[..] else { return false };
        widest as f32 >= NARROWEST_SPACE * size && 2 * widest >= 3 * usual
    }

    /// Whether two letters are prints of one shape: within a pixel in size and place, and a quarter
    /// in ink.
    pub fn is_like(&self, other: &Imprint) -> bool {
        self.0.len().abs_diff(other.0.len()) <= 1
            && (-1..=1).any(|rows| 4 * self.difference(other, rows) < area(&other.0))
    }

    /// In how many pixels it differs from `other`, once that is moved down.
    fn difference(&self, other: &Imprint, rows: i32) -> u32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(own, &other)| (own ^ shifted(other, rows)).count_ones())
            .sum()
    }

    /// One pixel more all round, which is as exactly as a scanner places an edge.
    pub fn spread(&self) -> Imprint {
        let columns = (0..self.0.len()).map(|x| {
            let near = &self.0[x.saturating_sub(1)..self.0.len().min(x + 2)];
            let column = near.iter().fold(0, |all, own| all | own);
            column | column << 1 | column >> 1
        });
        Imprint(columns.collect())
    }

    /// The ink that is not at or beside any of `other`, which is as wide.
    pub fn beyond(&self, other: &Imprint) -> Imprint {
        Imprint(self.0.iter().zip(other.spread().0).map(|(own, near)| own & !near).collect())
    }

    /// Transposed: a blot's rows are columns here.
    pub fn blots(&self) -> Vec<Blot> {
        let mut runs = Vec::new();
        for (x, &(mut rest)) in self.0.iter().enumerate() {
            while rest != 0 {
                let start = rest.trailing_zeros();
                let end = start + (rest >> start).trailing_ones();
                rest &= u128::MAX.unbounded_shl(end);
                runs.push(Run { y: x, columns: start as usize..end as usize });
            }
        }
        ink::blots(runs)
    }
}
