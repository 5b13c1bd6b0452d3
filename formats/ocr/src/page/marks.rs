//! Finds the ink that is no word and no rule: signatures, handwriting, seals and pen lines.
//!
//! Lengths are in pixels at 300 dpi.

use kurbo::Rect;
use onediff_pages::{Bitmap, Picture};

use super::ink::{self, Blot};
use crate::Word;

/// Below this confidence, a word does not account for the ink in its box.
const READ: f32 = 60.0;
/// A blot that is higher than this reaches over two lines of type.
const TALL: usize = 75;
/// A blot that is wider than this, and nearly flat, is a line. A word's letters seldom touch so
/// far.
const LONG: usize = 200;
/// A line is straight, and so a rule or a fold, if it is at most this thick with its slant.
const STRAIGHT: usize = 14;
/// How far a blot may stand outside the box of the word that accounts for it.
const SLACK: f64 = 14.0;
/// Strokes that are nearer than this are one mark.
const NEAR: f64 = 45.0;
/// Letters that no word accounts for are handwriting if so many stand together.
const FEWEST_LETTERS: usize = 4;
/// The scanner's own shadows, punch holes and staples lie within this share of a side from an edge.
const EDGE: f64 = 0.07;
/// A shadow reaches the edge, so a dark box that keeps this share of a side from it is none.
const CLEAR_OF_EDGE: f64 = 0.025;
/// A cover is nearer than this share of a figure's height to the digits that it leaves. A space is
/// wider.
const COVER_GAP: f64 = 0.3;
/// More pieces than this are a photograph or a dirty page, and make one mark.
const MOST_PIECES: usize = 3000;

/// Strokes that belong together.
pub(super) struct Mark {
    pub area: Rect,
    pieces: usize,
    /// Whether one of its strokes is too large for print.
    is_large: bool,
}

impl Mark {
    /// Whether a word is only what a recogniser made of this mark's strokes.
    pub fn explains(&self, word: &Word) -> bool {
        self.is_large
            && self.area.height() > TALL as f64
            && word.confidence < READ
            && self.area.contains(word.area().center())
    }

    /// Gives a figure a `█` where this mark is a solid cover that it runs into.
    pub fn cut_figure(&self, word: &mut Word, page: &Bitmap) {
        let own = word.area();
        let covers = |x: f64| {
            let is_inked = |y: f64| ink::is_at(page, (x as usize).min(page.width - 1), y as usize);
            let mut heights =
                (own.y0 as usize + 2..(own.y1 as usize).saturating_sub(2)).map(|y| y as f64);
            self.area.contains((x, own.center().y)) && heights.all(is_inked)
        };
        // Two columns, so that the stroke of a pen does not pass for a cover.
        let goes_under = |edge: f64, way: f64| {
            let near = edge + way * COVER_GAP * own.height();
            covers(near) && covers(near + way * own.height() / 2.0)
        };
        let digits = word.text.trim_matches([',', '.']);
        let (opens, ends) =
            (digits.starts_with(char::is_numeric), digits.ends_with(char::is_numeric));
        if ends && goes_under(own.x1, 1.0) {
            word.text.push('█');
        }
        if opens && goes_under(own.x0, -1.0) {
            word.text.insert(0, '█');
        }
    }

    /// `scale` is in pixels to a point.
    pub fn picture(&self, page: &Bitmap, scale: f64) -> Picture {
        // It may have to be compared with the drawing that it is the print of.
        let step = scale / Picture::DRAWING_SCALE;
        let side = |length: f64| ((length / step) as usize).max(1);
        let pixel = |x: usize, y: usize| {
            let (x, y) = (self.area.x0 + step * x as f64, self.area.y0 + step * y as f64);
            let (x, y) = (x as usize, y as usize);
            let level = |x: usize, y: usize| {
                u16::from(page.row(y.min(page.height - 1))[x.min(page.width - 1)])
            };
            [((level(x, y) + level(x + 1, y) + level(x, y + 1) + level(x + 1, y + 1)) / 4) as u8; 3]
        };
        let size = (side(self.area.width()), side(self.area.height()));
        let area = self.area.scale_from_origin(1.0 / scale);
        Picture::drawing(area, "signature or other mark", size, pixel)
    }
}

/// Whether a blot is too large to be a letter of ordinary type, and is no straight line.
pub(super) fn is_large(blot: &Blot) -> bool {
    blot.width().min(blot.height()) > STRAIGHT && (blot.height() > TALL || blot.width() > LONG)
}

/// Whether a letter or digit was read in an area.
fn has_word(area: Rect, words: &[&Word]) -> bool {
    words.iter().any(|word| {
        word.confidence >= READ
            && area.contains(word.area().center())
            && word.text.contains(char::is_alphanumeric)
    })
}

/// `large` are the blots for which [`is_large`] held, once the rules were gone, and `bands` the dark
/// boxes. `struck` are the words that a line runs through, which accounts for that line.
pub(super) fn find(
    page: &Bitmap,
    large: &[Rect],
    bands: &[Rect],
    letters: &[Blot],
    words: &[&Word],
    struck: &[&Word],
) -> Vec<Mark> {
    let (width, height) = (page.width as f64, page.height as f64);
    let inner = Rect::new(0.0, 0.0, width, height).inflate(-EDGE * width, -EDGE * height);
    let boxes = |least: f32| -> Vec<Rect> {
        words
            .iter()
            .filter(|word| word.confidence >= least)
            .map(|word| word.area().inflate(SLACK, SLACK))
            .collect()
    };
    let (read, any) = (boxes(READ), boxes(0.0));

    let mut marks = Vec::new();
    let clear =
        Rect::new(0.0, 0.0, width, height).inflate(-CLEAR_OF_EDGE * width, -CLEAR_OF_EDGE * height);
    for &area in bands.iter().filter(|&&band| !has_word(band, words)) {
        let is_frame = area.width() > inner.width() || area.height() > inner.height();
        if clear.contains_rect(area) || !is_frame && inner.contains(area.center()) {
            marks.push(Mark { area, pieces: 1, is_large: true });
        }
    }
    for &area in large {
        let is_line = area.height() <= TALL as f64;
        // Letters that touch, or that a line joins, are read as several words.
        let across = read
            .iter()
            .filter(|word| word.overlaps(area) && word.y0 <= area.y0 && area.y1 <= word.y1 + SLACK);
        let is_print =
            across.map(|word| word.intersect(area).width()).sum::<f64>() >= area.width() - SLACK;
        let is_strike = is_line && struck.iter().any(|word| word.area().overlaps(area));
        let is_frame = area.width() > inner.width() || area.height() > inner.height();
        if !is_print && !is_strike && !is_frame && inner.contains(area.center()) {
            marks.push(Mark { area, pieces: 1, is_large: true });
        }
    }
    for area in letters.iter().map(Blot::rectangle).filter(|area| inner.contains(area.center())) {
        if !any.iter().any(|word| word.contains(area.center())) {
            marks.push(Mark { area, pieces: 1, is_large: false });
        }
    }
    let mut marks = join(marks);
    marks.retain(|mark| mark.is_large || mark.pieces >= FEWEST_LETTERS);
    marks
}

fn join(pieces: Vec<Mark>) -> Vec<Mark> {
    let near = if pieces.len() > MOST_PIECES { f64::MAX } else { NEAR };
    let mut marks: Vec<Mark> = Vec::new();
    for mut mark in pieces {
        while let Some(at) =
            marks.iter().position(|other| other.area.inflate(near, near).overlaps(mark.area))
        {
            let other = marks.swap_remove(at);
            mark = Mark {
                area: mark.area.union(other.area),
                pieces: mark.pieces + other.pieces,
                is_large: mark.is_large || other.is_large,
            };
        }
        marks.push(mark);
    }
    marks.sort_by(|a, b| a.area.y0.total_cmp(&b.area.y0).then(a.area.x0.total_cmp(&b.area.x0)));
    marks
}
