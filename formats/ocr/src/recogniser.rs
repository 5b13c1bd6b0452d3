//! What finds the words in a picture.

use onediff_model::Monitor;
use onediff_pages::Bitmap;

use crate::Error;

/// The highest confidence.
pub(crate) const CERTAIN: f32 = 100.0;

/// Finds the words in a picture. It is called from several threads at once.
pub trait Recogniser: Send + Sync {
    /// The words of upright, dark text on white, line by line and in reading order within a line.
    ///
    /// `language` is one of tesseract's codes, such as `eng`, or several joined by `+`.
    fn recognise(
        &self,
        picture: &Bitmap,
        language: &str,
        segmentation: Segmentation,
    ) -> Result<Vec<Word>, Error>;
}

/// A recogniser at work on one file.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub recogniser: &'a dyn Recogniser,
    pub language: &'a str,
    pub monitor: &'a Monitor,
}

impl Reader<'_> {
    /// Recognition is where the time goes, so each picture is a place to stop.
    pub fn read(self, picture: &Bitmap, segmentation: Segmentation) -> Result<Vec<Word>, Error> {
        self.monitor.check()?;
        self.recogniser.recognise(picture, self.language, segmentation)
    }
}

/// What a picture for a [`Recogniser`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Segmentation {
    /// A page at about 300 dpi, with any layout.
    Page,
    /// Unrelated lines under each other.
    Lines,
}

/// A word as a [`Recogniser`] read it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// Its characters, with the punctuation that touches them.
    pub text: String,
    /// The left, top, right and bottom of its ink, in pixels.
    pub bounds: [usize; 4],
    /// From 0 to 100.
    pub confidence: f32,
    /// A number that it shares with the other words of its line.
    pub line: usize,
}

impl Word {
    /// Makes a word from its fields.
    pub fn new(text: String, bounds: [usize; 4], confidence: f32, line: usize) -> Self {
        Word { text, bounds, confidence, line }
    }

    pub(crate) fn area(&self) -> kurbo::Rect {
        let [left, top, right, bottom] = self.bounds.map(|edge| edge as f64);
        kurbo::Rect::new(left, top, right, bottom)
    }

    pub(crate) fn left(&self) -> usize {
        self.bounds[0]
    }

    pub(crate) fn top(&self) -> usize {
        self.bounds[1]
    }

    pub(crate) fn right(&self) -> usize {
        self.bounds[2]
    }

    pub(crate) fn bottom(&self) -> usize {
        self.bounds[3]
    }
}
