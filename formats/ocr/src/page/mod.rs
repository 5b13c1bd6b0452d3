//! From the picture of a page to its words: straighten, clean, recognise, pick up what was missed, put in order.

mod blanks;
mod clean;
mod hairlines;
pub(crate) mod ink;
mod notes;
mod phrases;
mod sequence;
mod straighten;
pub(crate) mod strips;
mod struck;

use std::sync::Arc;

use hayro::kurbo::{Affine, Rect};
use onediff_pdf::{Scan, ScannedWord};

use self::ink::Blot;
use self::strips::Strip;
use crate::bitmap::Packed;
use crate::{Bitmap, Error, Recogniser, Segmentation, Word};

/// From this mean confidence a page was the right way up.
const UPRIGHT: f32 = 65.0;
/// The most regions of a page that are read again because no word covers them. More are a drawing.
const MOST_MISSED: usize = 2 * strips::BATCH;

/// What is kept of a page besides its [`Scan`].
#[derive(Clone)]
pub(crate) struct Evidence {
    /// Straightened and cleaned.
    pub picture: Arc<Packed>,
    /// Pixels darker than this are print.
    pub ink: u8,
    /// Pixels to a point.
    pub scale: f64,
    /// For each word, from 0 to 100.
    pub confidences: Vec<f32>,
    /// The positions of the words that a line runs through.
    pub struck: Vec<usize>,
}

struct Reading {
    /// As `picture`, before it was cleaned.
    marked: Bitmap,
    picture: Bitmap,
    to_source: Affine,
    rules: Vec<[usize; 4]>,
    letters: Vec<Blot>,
    words: Vec<Word>,
}

impl Reading {
    /// By letters and not by words, since upside-down text still yields many a sure `a` and `I`.
    fn confidence(&self) -> f32 {
        let (sum, count) = self.words.iter().fold((0.0, 0.0), |(sum, count), word| {
            (sum + word.confidence * word.text.len() as f32, count + word.text.len() as f32)
        });
        sum / count.max(1.0)
    }
}

/// Reads the page with the given index from its picture, which has `scale` pixels to a point.
pub(crate) fn read(
    index: usize,
    mut source: Bitmap,
    scale: f64,
    recogniser: &dyn Recogniser,
    language: &str,
) -> Result<(Scan, Evidence), Error> {
    clean::brighten(&mut source);
    let ink = clean::print_level(&source);
    let attempt = |angle: f64| {
        let (marked, to_source) = straighten::turned(&source, angle);
        let mut picture = marked.clone();
        let (rules, letters) = clean::clean(&mut picture, ink);
        let words = if letters.is_empty() {
            Vec::new()
        } else {
            recogniser.recognise(&picture, language, Segmentation::Page)?
        };
        Ok::<_, Error>(Reading { marked, picture, to_source, rules, letters, words })
    };
    let angles = straighten::angles(&ink::blots(ink::runs(&source, clean::INK)));
    let mut best = attempt(angles[0])?;
    for &angle in &angles[1..] {
        if best.confidence() >= UPRIGHT {
            break;
        }
        let other = attempt(angle)?;
        if other.confidence() > best.confidence() + 10.0 {
            best = other;
        }
    }
    let Reading { marked, mut picture, to_source, rules, mut letters, words } = best;
    let gutter = phrases::gutter(&letters);
    let phrases_of = |mut words: Vec<Word>, picture: &Bitmap, letters: &[Blot]| {
        words.retain(|word| is_print(word, letters));
        add_missed(&mut words, picture, letters, recogniser, language)?;
        words
            .iter_mut()
            .filter(|word| is_bullet(word, letters))
            .for_each(|word| word.text = "•".to_owned());
        Ok::<_, Error>(phrases::join(
            phrases::phrases(&words, letters, gutter.as_ref()),
            &rules,
            |a, b| phrases::are_justified(a, b, &rules) || blanks::lies_between(&marked, a, b),
        ))
    };
    let mut phrases = phrases_of(words, &picture, &letters)?;
    let mut marks = notes::find(&picture, &phrases, &letters, recogniser, language)?;
    if !marks.is_empty() {
        // The marks also spoil the words that they touch, so the page is read again without them.
        notes::erase(&marks, &mut picture, &mut letters);
        phrases = phrases_of(
            recogniser.recognise(&picture, language, Segmentation::Page)?,
            &picture,
            &letters,
        )?;
    }

    let points = |pixels: f32| pixels / scale as f32;
    let (mut placed, mut confidences, mut struck) = (Vec::new(), Vec::new(), Vec::new());
    for phrase in sequence::order(phrases, &rules, gutter) {
        let own = marks.extract_if(.., |mark| mark.is_on(&phrase)).collect();
        let (baseline, size) = (phrase.baseline, phrase.size);
        let words = notes::set_among(own, phrase.words);
        for (index, (word, setting)) in words.iter().enumerate() {
            let (span, left) = ([word.bounds[0], word.bounds[2]], points(word.bounds[0] as f32));
            let right = match words.get(index + 1) {
                Some((next, setting)) if setting.is_attached => next.bounds[0] as f32,
                Some((next, _)) => (next.bounds[0] as f32 - 0.16 * size).min(word.bounds[2] as f32),
                None => word.bounds[2] as f32,
            };
            struck.extend(
                struck::is_struck(&marked, &word.text, span, baseline, size)
                    .then_some(placed.len()),
            );
            let (rise, share) = if setting.is_raised { (0.33, 0.6) } else { (0.0, 1.0) };
            placed.push(ScannedWord {
                left,
                right: points(right).max(left + 0.5),
                baseline: points(baseline - rise * size),
                size: points(share * size),
                text: word.text.clone(),
            });
            confidences.push(word.confidence);
        }
    }
    let scan = Scan {
        page: index,
        to_page: (Affine::scale(1.0 / scale) * to_source * Affine::scale(scale)).as_coeffs(),
        height: points(picture.height as f32),
        words: placed,
        rules: rules.iter().map(|rule| rule.map(|edge| points(edge as f32))).collect(),
    };
    Ok((scan, Evidence { picture: Arc::new(picture.pack()), ink, scale, confidences, struck }))
}

/// Reads the letters that no word covers, by themselves.
fn add_missed(
    words: &mut Vec<Word>,
    picture: &Bitmap,
    letters: &[Blot],
    recogniser: &dyn Recogniser,
    language: &str,
) -> Result<(), Error> {
    for batch in missed(words, letters).chunks(strips::BATCH) {
        let strips: Vec<Strip> = batch
            .iter()
            .map(|&area| Strip::cut(picture, area, (44.0 / area.height()).clamp(0.5, 1.5)))
            .collect();
        let first_line = words.iter().map(|word| word.line + 1).max().unwrap_or(0);
        let found = strips::recognise(&strips, recogniser, language)?.into_iter().flatten();
        let is_new = |word: &Word| {
            word.confidence >= 40.0
                && is_print(word, letters)
                && !words.iter().any(|whole| is_end_of(word, whole))
        };
        let found: Vec<Word> = found.filter(is_new).collect();
        words.extend(found.into_iter().map(|word| Word { line: first_line + word.line, ..word }));
    }
    Ok(())
}

/// Whether a word can be print at all. One with letters must stand on ink of a letter's size.
fn is_print(word: &Word, letters: &[Blot]) -> bool {
    match word.text.contains(char::is_alphanumeric) {
        true => phrases::letters_in(letters, word.bounds).next().is_some(),
        false => word.confidence >= 30.0,
    }
}

/// Whether `part` is the beginning or the end of a word that was read, but whose box is too short.
fn is_end_of(part: &Word, whole: &Word) -> bool {
    let ([left, top, right, bottom], near) =
        (part.bounds, (whole.bounds[3].abs_diff(whole.bounds[1])) / 2);
    (whole.bounds[1]..whole.bounds[3]).contains(&((top + bottom) / 2))
        && (2..whole.text.len()).contains(&part.text.len())
        && !part.text.contains(char::is_numeric)
        && (right.abs_diff(whole.bounds[0]) < near && whole.text.starts_with(&part.text)
            || left.abs_diff(whole.bounds[2]) < near && whole.text.ends_with(&part.text))
}

/// Recognisers do not know the bullet, and give `¢`, `©` or `e` for it. No letter is a solid disc.
fn is_bullet(word: &Word, letters: &[Blot]) -> bool {
    let is_disc = |blot: &Blot| {
        let (width, height) = (blot.width(), blot.height());
        5 * width.abs_diff(height) <= height && 100 * blot.area >= 72 * width * height
    };
    let mut blots = phrases::letters_in(letters, word.bounds);
    word.text.chars().count() == 1
        && word.text.contains(['¢', '©', '®', '*', '°', '«', '»', '+', '@', 'e'])
        && blots.next().is_some_and(|blot| is_disc(&letters[blot]))
        && blots.next().is_none()
}

/// The areas of the letters that no word covers, joined along their lines.
fn missed(words: &[Word], letters: &[Blot]) -> Vec<Rect> {
    let mut is_read = vec![false; letters.len()];
    for word in words {
        let [left, top, right, bottom] = word.bounds;
        phrases::letters_in(
            letters,
            [left.saturating_sub(10), top.saturating_sub(6), right + 10, bottom + 6],
        )
        .for_each(|index| is_read[index] = true);
    }
    let unread = letters.iter().zip(is_read).filter(|(_, is_read)| !is_read);
    let mut unread: Vec<Rect> = unread
        .map(|(blot, _)| {
            Rect::new(blot.left as f64, blot.top as f64, blot.right as f64, blot.bottom as f64)
        })
        .collect();
    unread.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let mut areas: Vec<Rect> = Vec::new();
    for letter in unread {
        let is_before = |area: &&mut Rect| {
            letter.x0 - area.x1 < 1.2 * area.height().max(letter.height())
                && (area.y0..area.y1).contains(&letter.center().y)
                    | (letter.y0..letter.y1).contains(&area.center().y)
        };
        match areas.iter_mut().rfind(is_before) {
            Some(area) => *area = area.union(letter),
            None => areas.push(letter),
        }
        if areas.len() > MOST_MISSED {
            return Vec::new();
        }
    }
    areas.into_iter().map(|area| area.inflate(12.0, 7.0)).collect()
}

#[test]
fn a_solid_disc_is_a_bullet_and_a_ring_is_not() {
    for (hole, expected) in [(0.0, true), (7.0, false)] {
        let radius = |at: usize| ((at % 40) as f32 - 20.0).hypot((at / 40) as f32 - 20.0);
        let pixels =
            (0..1600).map(|at| if (hole..10.0).contains(&radius(at)) { 0 } else { 255 }).collect();
        let letters = ink::blots(ink::runs(&Bitmap { width: 40, height: 40, pixels }, clean::INK));
        let word =
            Word { text: "©".to_owned(), bounds: [9, 9, 31, 31], confidence: 80.0, line: 0 };
        assert_eq!(is_bullet(&word, &letters), expected);
    }
}

#[test]
fn letters_outside_the_box_of_their_word_are_not_read_twice() {
    let word = |text: &str, left, right| Word {
        text: text.to_owned(),
        bounds: [left, 0, right, 30],
        confidence: 90.0,
        line: 0,
    };
    let whole = word("NOTICE", 150, 200);
    assert!(is_end_of(&word("NO", 100, 146), &whole) && is_end_of(&word("CE", 204, 250), &whole));
    assert!(!is_end_of(&word("NO", 60, 110), &whole) && !is_end_of(&word("IF", 100, 146), &whole));
}
