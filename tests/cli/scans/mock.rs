//! A type whose letters are boxes, each of its own grey, and a recogniser that reads it exactly.

use std::io::Cursor;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use image::{GrayImage, ImageFormat, Luma};
use onediff::{Bitmap, OcrError, Recogniser, Segmentation, Word};

const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,";
pub const TERMS: &str = "The Customer shall pay each invoice within 30 days after it
receives the goods, and may return a modem that does not work
as the order says. Notices go to Mr Clark at the address that
the Supplier has given for them in writing.";
pub const SIZE: (u32, u32) = (640, 300);

/// Where a point of the straight page lies once that is turned about its middle.
pub fn turn((x, y): (f32, f32), degrees: f32) -> (f32, f32) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (x, y) = (x - SIZE.0 as f32 / 2.0, y - SIZE.1 as f32 / 2.0);
    (x * cos - y * sin + SIZE.0 as f32 / 2.0, x * sin + y * cos + SIZE.1 as f32 / 2.0)
}

/// Each letter is 7 by 11 pixels, in a cell of 9 by 18.
pub fn print(text: &str, skew: f32) -> GrayImage {
    let lines: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    let level = |x: u32, y: u32| {
        let (x, y) = turn((x as f32, y as f32), -skew);
        let (x, y) =
            ((x.round() as usize).checked_sub(40)?, (y.round() as usize).checked_sub(110)?);
        let letter = lines.get(y / 18)?.get(x / 9).filter(|_| x % 9 < 7 && y % 18 < 11)?;
        Some(2 * ALPHABET.iter().position(|known| known == letter)? as u8)
    };
    GrayImage::from_fn(SIZE.0, SIZE.1, |x, y| Luma([level(x, y).unwrap_or(255)]))
}

pub fn png(picture: &GrayImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Reads the boxes, with the faults that it is given.
#[derive(Clone, Default)]
pub struct Mock {
    /// Words that it misreads on a whole page, and what it reads for them.
    pub at_first: &'static [(&'static str, &'static str)],
    /// Those that it misreads at every look.
    pub always: &'static [(&'static str, &'static str)],
    /// Those that it misreads at its second look, and no other.
    pub at_second: &'static [(&'static str, &'static str)],
    pub languages: Arc<Mutex<Vec<String>>>,
    pub pages: Arc<AtomicUsize>,
    pub has_only_english: bool,
}

fn stretches(length: usize, is_ink: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let inked: Vec<usize> = (0..length).filter(|&at| is_ink(at)).collect();
    inked
        .chunk_by(|a, b| a + 1 == *b)
        .filter(|run| run.len() > 3)
        .map(|run| (run[0], run[run.len() - 1] + 1))
        .collect()
}

impl Recogniser for Mock {
    fn recognise(
        &self,
        picture: &Bitmap,
        language: &str,
        segmentation: Segmentation,
    ) -> Result<Vec<Word>, OcrError> {
        if self.has_only_english && language != "eng" {
            return Err(OcrError::NoLanguage(language.to_owned()));
        }
        self.languages.lock().unwrap().push(language.to_owned());
        self.pages.fetch_add(usize::from(segmentation == Segmentation::Page), Ordering::Relaxed);
        let at = |x: usize, y: usize| picture.pixels()[y * picture.width() + x];
        let faults = self
            .always
            .iter()
            .chain(self.at_first.iter().filter(|_| segmentation == Segmentation::Page));
        let is_second = self.languages.lock().unwrap().len() == 2;
        let faults = faults.chain(self.at_second.iter().filter(|_| is_second));
        let mut words = Vec::new();
        for (line, (top, bottom)) in
            stretches(picture.height(), |y| (0..picture.width()).any(|x| at(x, y) < 160))
                .into_iter()
                .enumerate()
        {
            let middle = (top + bottom) / 2;
            for boxes in stretches(picture.width(), |x| at(x, middle) < 160)
                .chunk_by(|a, b| 2 * (b.0 - a.1) < bottom - top)
            {
                let letter = |(left, right): &(usize, usize)| {
                    ALPHABET
                        .get(usize::from(at((left + right) / 2, middle)).div_ceil(2))
                        .map_or('?', |&letter| letter.into())
                };
                let text: String = boxes.iter().map(letter).collect();
                // Upside down, the words are spelt backwards.
                let is_backwards =
                    text.len() > 1 && TERMS.contains(&text.chars().rev().collect::<String>());
                let fault = faults.clone().find(|(printed, _)| *printed == text);
                let confidence = if is_backwards {
                    10.0
                } else if fault.is_some() {
                    80.0
                } else if segmentation == Segmentation::Page {
                    95.0
                } else {
                    // No surer than a misreading, so that only a second look mends that.
                    84.0
                };
                let text = fault.map_or(text, |(_, read)| read.to_string());
                words.push(Word::new(
                    text,
                    [boxes[0].0, top, boxes[boxes.len() - 1].1, bottom],
                    confidence,
                    line,
                ));
            }
        }
        Ok(words)
    }
}
