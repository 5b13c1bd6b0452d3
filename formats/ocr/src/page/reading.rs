//! From the picture of a page to its words: straighten, clean, recognise, pick up what was missed,
//! put in order.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect};
use onediff_pages::{Bitmap, Drawing, Packed, Scan, ScannedWord};

use super::ink::{self, Blot, INK};
use super::notes::{self, Mark};
use super::phrases::{self, Phrase};
use super::{
    bands, blanks, boxes, clean, dashes, marks, pale, sequence, straighten, struck, words,
};
use crate::recogniser::Reader;
use crate::{Error, Segmentation, Word};

/// From this mean confidence a page was the right way up.
const UPRIGHT: f32 = 65.0;
/// By how much confidence another way up must beat a likelier one.
const CLEARLY_BETTER: f32 = 10.0;
/// The room, in ems, that is kept for a space before the next word. Boxes often overlap.
const SPACE: f32 = 0.16;
/// The least width of a word, in points.
const NARROWEST: f32 = 0.5;
/// How far a note's number is raised, in ems, and its share of the line's size, as word processors
/// set it.
const NOTE_RISE: f32 = 0.33;
const NOTE_SIZE: f32 = 0.6;

/// A letterhead lies within this share of the page's height from its top or bottom.
const BORDER: f64 = 0.17;

/// The head or foot of a page, straightened but not cleaned.
pub(crate) struct Border {
    /// The row of the page at which it begins.
    pub top: usize,
    pub picture: Packed,
}

impl Border {
    fn both(page: &Bitmap) -> [Border; 2] {
        let height = (BORDER * page.height as f64).ceil() as usize;
        [0, page.height - height].map(|top| {
            let picture = page.resampled(page.width, height, Affine::translate((0.0, top as f64)));
            Border { top, picture: picture.pack() }
        })
    }
}

/// What is kept of a page besides its [`Scan`].
#[derive(Clone)]
pub(crate) struct Evidence {
    /// Straightened and cleaned.
    pub picture: Arc<Packed>,
    pub borders: Arc<[Border; 2]>,
    /// Pixels darker than this are print.
    pub ink: u8,
    /// Pixels to a point.
    pub scale: f64,
    /// For each word, from 0 to 100.
    pub confidences: Vec<f32>,
}

/// A page, turned one way up. Lengths are in pixels.
struct Reading {
    /// As `picture`, before it was cleaned.
    marked: Bitmap,
    /// As `marked`, with dark text on white in its bands.
    unshaded: Bitmap,
    picture: Bitmap,
    /// Pixels darker than this are print.
    ink: u8,
    to_source: Affine,
    rules: Vec<[usize; 4]>,
    letters: Vec<Blot>,
    dashes: Vec<Blot>,
    large: Vec<Rect>,
    bands: Vec<Rect>,
    /// Those of the empty boxes, which `picture` no longer has.
    brackets: Vec<Word>,
    words: Vec<Word>,
}

/// Reads the page with the given index.
pub(crate) fn read(
    index: usize,
    drawing: Drawing,
    reader: Reader<'_>,
) -> Result<(Scan, Evidence), Error> {
    let Drawing { bitmap: mut source, scale } = drawing;
    clean::brighten(&mut source);
    pale::darken(&mut source);
    let ink = clean::print_level(&source);
    let mut page = Reading::upright(&source, ink, reader)?;
    let gutter = phrases::gutter(&page.letters, &page.rules);
    let mut phrases = page.take_phrases(gutter.as_ref(), reader)?;
    let mut marks = notes::find(&page.picture, &phrases, &page.letters, reader)?;
    if !marks.is_empty() {
        // The marks also spoil the words that they touch, so the page is read again without them.
        notes::erase(&marks, &mut page.picture, &mut page.letters);
        page.words = reader.read(&page.picture, Segmentation::Page)?;
        phrases = page.take_phrases(gutter.as_ref(), reader)?;
    }

    let strokes = page.take_strokes(&mut phrases);
    let mut scan = Scan {
        marks: strokes.iter().map(|mark| mark.picture(&page.marked, scale)).collect(),
        is_among_typed_text: false,
        page: index,
        to_page: (Affine::scale(1.0 / scale) * page.to_source * Affine::scale(scale)).as_coeffs(),
        height: page.picture.height as f32 / scale as f32,
        words: Vec::new(),
        rules: page.rules.iter().map(|rule| rule.map(|edge| edge as f32 / scale as f32)).collect(),
    };
    let picture = Arc::new(page.picture.pack());
    let borders = Arc::new(Border::both(&page.marked));
    let mut evidence = Evidence { picture, borders, ink, scale, confidences: Vec::new() };
    for phrase in sequence::order(phrases, &page.rules, gutter) {
        let own = marks.extract_if(.., |mark| mark.is_on(&phrase)).collect();
        page.place(phrase, own, &mut scan, &mut evidence);
    }
    struck::settle(&mut scan.words);
    Ok((scan, evidence))
}

impl Reading {
    /// Tries the ways up, the likeliest first, until one reads well.
    fn upright(source: &Bitmap, ink: u8, reader: Reader<'_>) -> Result<Self, Error> {
        let angles = straighten::angles(&ink::blots(ink::runs(source, INK)));
        let mut best = Reading::turned(source, angles[0], ink, reader)?;
        for &angle in &angles[1..] {
            if best.confidence() >= UPRIGHT {
                break;
            }
            let other = Reading::turned(source, angle, ink, reader)?;
            if other.confidence() > best.confidence() + CLEARLY_BETTER {
                best = other;
            }
        }
        Ok(best)
    }

    fn turned(source: &Bitmap, angle: f64, ink: u8, reader: Reader<'_>) -> Result<Self, Error> {
        let (marked, to_source) = straighten::turned(source, angle);
        let mut unshaded = marked.clone();
        bands::lighten(&mut unshaded);
        let bands = bands::invert(&mut unshaded);
        let mut picture = unshaded.clone();
        let clean::Cleaned { rules, letters, dashes, large } = clean::clean(&mut picture, ink);
        let mut brackets = boxes::take(&mut picture, &letters);
        brackets.extend(boxes::take_squares(&mut picture, &letters, reader.language));
        let words = if letters.is_empty() {
            Vec::new()
        } else {
            reader.read(&picture, Segmentation::Page)?
        };
        Ok(Reading {
            marked,
            unshaded,
            picture,
            ink,
            to_source,
            rules,
            letters,
            dashes,
            large,
            bands,
            brackets,
            words,
        })
    }

    /// By letters and not by words, since upside-down text still yields many a sure `a` and `I`.
    fn confidence(&self) -> f32 {
        let sum: f32 = self.words.iter().map(|word| word.confidence * word.text.len() as f32).sum();
        let count: usize = self.words.iter().map(|word| word.text.len()).sum();
        sum / count.max(1) as f32
    }

    /// Makes phrases of the words, and of those that the recogniser missed.
    fn take_phrases(
        &mut self,
        gutter: Option<&Range<usize>>,
        reader: Reader<'_>,
    ) -> Result<Vec<Phrase>, Error> {
        let mut found = std::mem::take(&mut self.words);
        boxes::set_among(&self.brackets, &mut found);
        words::amend(&mut found, &self.picture, self.ink, &self.letters, reader)?;
        words::drop_scraps_of_borders(&mut found, &self.rules);
        let mut parts = phrases::phrases(&found, &self.letters, &self.rules, gutter);
        parts.extend(dashes::lone(&self.dashes, &self.letters, &self.rules, &parts));
        Ok(phrases::join(parts, &self.rules, |a, b| {
            phrases::are_justified(a, b, &self.rules, gutter)
                || blanks::lies_between(&self.marked, a, b)
        }))
    }

    /// Finds the ink that is no word, and takes out the words that were only made of it.
    fn take_strokes(&self, phrases: &mut Vec<Phrase>) -> Vec<marks::Mark> {
        let mut words = Vec::new();
        let mut struck = Vec::new();
        for phrase in phrases.iter() {
            words.extend(&phrase.words);
            struck.extend(
                phrase
                    .words
                    .iter()
                    .filter(|word| self.is_struck(word, phrase.baseline, phrase.size)),
            );
        }
        let found =
            marks::find(&self.marked, &self.large, &self.bands, &self.letters, &words, &struck);
        for phrase in phrases.iter_mut() {
            phrase.words.retain(|word| !found.iter().any(|mark| mark.explains(word)));
            for word in &mut phrase.words {
                found.iter().for_each(|mark| mark.cut_figure(word, &self.marked));
            }
        }
        phrases.retain(|phrase| !phrase.words.is_empty());
        found
    }

    fn is_struck(&self, word: &Word, baseline: f32, size: f32) -> bool {
        struck::is_struck(&self.unshaded, &word.text, [word.left(), word.right()], baseline, size)
    }

    /// Adds the words of a phrase, and the marks among them, to the scan.
    fn place(&self, phrase: Phrase, marks: Vec<Mark>, scan: &mut Scan, evidence: &mut Evidence) {
        let Phrase { words, baseline, size, .. } = phrase;
        let scale = evidence.scale as f32;
        let words = notes::set_among(marks, words);
        for (index, (word, setting)) in words.iter().enumerate() {
            let left = word.left() as f32 / scale;
            let right = match words.get(index + 1) {
                Some((next, setting)) if setting.is_attached => next.left() as f32,
                Some((next, _)) => (next.left() as f32 - SPACE * size).min(word.right() as f32),
                None => word.right() as f32,
            };
            let (rise, share) = if setting.is_raised { (NOTE_RISE, NOTE_SIZE) } else { (0.0, 1.0) };
            scan.words.push(ScannedWord {
                left,
                right: (right / scale).max(left + NARROWEST),
                baseline: (baseline - rise * size) / scale,
                size: share * size / scale,
                text: word.text.clone(),
                is_struck: self.is_struck(word, baseline, size),
            });
            evidence.confidences.push(word.confidence);
        }
    }
}
