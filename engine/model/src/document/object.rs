use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What an [`Object`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// A paragraph of hidden text or of a comment, whose words are not given.
    Withheld,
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
            ObjectKind::Withheld => "words withheld",
            ObjectKind::Other => "object",
        }
    }
}

/// Decodes a picture when its bytes alone do not settle a comparison; `None` if it cannot be
/// decoded.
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
    /// How many characters are withheld.
    pub length: usize,
    /// A picture's pixels.
    pub thumbnail: Option<ThumbnailSource>,
}

impl Object {
    /// An object that prints no characters and has no pixels.
    pub fn new(kind: ObjectKind, digest: u128) -> Self {
        Object { kind, digest, printed: String::new(), length: 0, thumbnail: None }
    }

    /// Decodes a picture; none for another object, or if it cannot be decoded.
    pub fn pixels(&self) -> Option<Thumbnail> {
        self.thumbnail.as_ref().and_then(|decode| decode())
    }

    /// What it is, in running text: `picture`, or `34 characters withheld`.
    pub fn name(&self) -> String {
        match (self.kind, self.length) {
            (ObjectKind::Withheld, 1) => "1 character withheld".to_owned(),
            (ObjectKind::Withheld, length) => format!("{length} characters withheld"),
            (kind, _) => kind.name().to_owned(),
        }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:032x} {:?}", self.kind.name(), self.digest, self.printed)
    }
}

const GRID: usize = 32;

/// At most this many rows and columns of a cell's pixels are looked at.
const SAMPLES: usize = 10;

/// A picture reduced to a small grid of colours, which survives rescaling and re-encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    cells: Vec<[u8; 3]>,
    /// For each cell, the least and the most that each channel is in and around it.
    bounds: Vec<[(u8, u8); 3]>,
    /// The picture's own width and height.
    size: (usize, usize),
}

impl Thumbnail {
    /// Reduces a picture; `pixel` gives the red, green and blue at a column and row, as shown on
    /// white.
    pub fn new(
        width: usize,
        height: usize,
        pixel: impl Fn(usize, usize) -> [u8; 3],
    ) -> Option<Self> {
        let band = |index: usize, size: usize| {
            let start = index * size / GRID;
            let length = ((index + 1) * size / GRID - start).max(1);
            let count = length.min(SAMPLES);
            (0..count).map(move |sample| start + (2 * sample + 1) * length / (2 * count))
        };
        let cell = |index: usize| {
            let (columns, rows) = (band(index % GRID, width), band(index / GRID, height));
            let count = columns.len() * rows.len();
            let mut sum = [0; 3];
            for colour in
                rows.flat_map(|y| columns.clone().map(move |x| (x, y))).map(|(x, y)| pixel(x, y))
            {
                (0..3).for_each(|channel| sum[channel] += usize::from(colour[channel]));
            }
            sum.map(|total| (total / count) as u8)
        };
        let cells: Vec<[u8; 3]> =
            (width > 0 && height > 0).then(|| (0..GRID * GRID).map(cell).collect())?;
        let near = |middle: usize| middle.saturating_sub(1)..GRID.min(middle + 2);
        let bounds = |at: usize| {
            let around = near(at / GRID)
                .flat_map(|row| near(at % GRID).map(move |column| row * GRID + column));
            around.fold([(u8::MAX, 0); 3], |bounds, at| {
                [0, 1, 2].map(|c| (bounds[c].0.min(cells[at][c]), bounds[c].1.max(cells[at][c])))
            })
        };
        Some(Thumbnail {
            bounds: (0..GRID * GRID).map(bounds).collect(),
            cells,
            size: (width, height),
        })
    }

    /// Whether it is black or nearly so all over.
    pub fn is_dark(&self) -> bool {
        const DARK: u8 = 0x30;
        self.cells.iter().flatten().all(|&channel| channel < DARK)
    }

    /// Whether the two differ by no more than another encoding of one picture would.
    pub fn resembles(&self, other: &Thumbnail) -> bool {
        const MEAN_TOLERANCE: usize = 8;
        let apart =
            |(a, b): (&[u8; 3], &[u8; 3])| (0..3).map(|c| a[c].abs_diff(b[c])).fold(0, u8::max);
        let outside = |(cell, bounds): (&[u8; 3], &[(u8, u8); 3])| {
            (0..3)
                .map(|c| {
                    bounds[c].0.saturating_sub(cell[c]).max(cell[c].saturating_sub(bounds[c].1))
                })
                .fold(0, u8::max)
        };
        // Word prints numbers that have text effects as tiny pictures, of which little survives
        // rescaling.
        let is_coarse =
            self.size.1.min(other.size.1) < GRID && self.size.1.max(other.size.1) < 2 * GRID;
        // Rescaling shifts edges by up to a cell.
        let lies_within = |a: &Thumbnail, b: &Thumbnail| {
            are_small(a.cells.iter().zip(&b.bounds).map(outside), MEAN_TOLERANCE / 2)
        };
        are_small(self.cells.iter().zip(&other.cells).map(apart), MEAN_TOLERANCE)
            || self.size != other.size
                && (is_coarse || lies_within(self, other) && lies_within(other, self))
    }
}

fn are_small(mut distances: impl Iterator<Item = u8>, mean: usize) -> bool {
    const CELL_TOLERANCE: u8 = 72;
    let add = |sum: usize, distance: u8| {
        Some(sum + usize::from(distance))
            .filter(|&sum| distance <= CELL_TOLERANCE && sum <= mean * GRID * GRID)
    };
    distances.try_fold(0, add).is_some()
}
