use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What an [`Object`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// A picture.
    Picture,
    /// An equation.
    Equation,
    /// A chart or diagram.
    Chart,
    /// The reference to a footnote or endnote, whose story is anchored here.
    NoteReference,
    /// The shape around a text box, whose story is anchored here.
    TextBox,
    /// Any other shape or embedded thing.
    Other,
}

impl ObjectKind {
    /// The kind's name in running text.
    pub fn name(self) -> &'static str {
        match self {
            ObjectKind::Picture => "picture",
            ObjectKind::Equation => "equation",
            ObjectKind::Chart => "chart",
            ObjectKind::NoteReference => "note reference",
            ObjectKind::TextBox => "text box",
            ObjectKind::Other => "object",
        }
    }
}

/// Decodes a picture when its bytes alone do not settle a comparison; `None` if it cannot be decoded.
pub type ThumbnailSource = Arc<dyn Fn() -> Option<Thumbnail> + Send + Sync>;

/// Something in the text that is not text. It is one token, and compares by content.
#[derive(Clone)]
#[non_exhaustive]
pub struct Object {
    /// What it is.
    pub kind: ObjectKind,
    /// A digest of its content, leaving out ids and any story anchored at it.
    pub digest: u128,
    /// The characters that it puts on the page, such as a note's number or an equation's symbols.
    pub printed: String,
    /// A picture's pixels.
    pub thumbnail: Option<ThumbnailSource>,
}

impl Object {
    /// An object that prints no characters and has no pixels.
    pub fn new(kind: ObjectKind, digest: u128) -> Self {
        Object { kind, digest, printed: String::new(), thumbnail: None }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:032x} {:?}", self.kind.name(), self.digest, self.printed)
    }
}

const GRID: usize = 32;

/// A picture reduced to a small grid of colours, which survives rescaling and re-encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    cells: Vec<[u8; 3]>,
    /// The picture's own width and height.
    size: (usize, usize),
}

impl Thumbnail {
    /// Reduces a picture; `pixel` gives the red, green and blue at a column and row, as shown on white.
    pub fn new(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 3]) -> Option<Self> {
        let band = |index: usize, size: usize| {
            let start = index * size / GRID;
            start..((index + 1) * size / GRID).max(start + 1)
        };
        let cell = |index: usize| {
            let (columns, rows) = (band(index % GRID, width), band(index / GRID, height));
            let count = (columns.len() * rows.len()) as u64;
            let mut sum = [0u64; 3];
            for colour in rows.flat_map(|y| columns.clone().map(move |x| (x, y))).map(|(x, y)| pixel(x, y)) {
                (0..3).for_each(|channel| sum[channel] += u64::from(colour[channel]));
            }
            sum.map(|total| (total / count) as u8)
        };
        (width > 0 && height > 0)
            .then(|| Thumbnail { cells: (0..GRID * GRID).map(cell).collect(), size: (width, height) })
    }

    /// Whether the two differ by no more than another encoding of one picture would.
    pub fn resembles(&self, other: &Thumbnail) -> bool {
        const MEAN_TOLERANCE: usize = 8;
        const CELL_TOLERANCE: u8 = 72;
        let is_within = |reach: usize| {
            let mut distances = (0..GRID * GRID)
                .map(|at| self.distance(other, at, reach).max(other.distance(self, at, reach)));
            let add = |sum: usize, distance: u8| {
                Some(sum + usize::from(distance)).filter(|&sum| {
                    distance <= CELL_TOLERANCE && sum <= (MEAN_TOLERANCE >> reach) * GRID * GRID
                })
            };
            distances.try_fold(0, add).is_some()
        };
        // Rescaling shifts edges by up to a cell.
        is_within(0) || self.size != other.size && is_within(1)
    }

    /// How far a cell's colour lies outside those that `other` has within `reach` cells of it.
    fn distance(&self, other: &Thumbnail, at: usize, reach: usize) -> u8 {
        let near = |middle: usize| middle.saturating_sub(reach)..GRID.min(middle + reach + 1);
        let channel = |channel: usize| {
            let around = near(at / GRID)
                .flat_map(|row| near(at % GRID).map(move |column| other.cells[row * GRID + column][channel]));
            let (least, most) =
                around.fold((u8::MAX, 0), |(least, most), level| (level.min(least), level.max(most)));
            let own = self.cells[at][channel];
            least.saturating_sub(own).max(own.saturating_sub(most))
        };
        (0..3).map(channel).fold(0, u8::max)
    }
}
