//! Recognises many small regions at once, by setting them under each other in one picture.

use kurbo::{Affine, Rect, Vec2};
use onediff_pages::Bitmap;

use crate::recogniser::Reader;
use crate::{Error, Segmentation, Word};

/// The white around each region, in pixels, which keeps it a line of its own.
const BORDER: usize = 24;
/// The largest region, in pixels. Tesseract refuses a picture with a side of more than 32,767.
const WIDEST: f64 = 8000.0;
const HIGHEST: f64 = 400.0;
/// The most regions in one picture.
pub(crate) const BATCH: usize = 48;

/// A region of a page, scaled.
pub(crate) struct Strip {
    picture: Bitmap,
    to_page: Affine,
}

impl Strip {
    pub fn cut(page: &Bitmap, area: Rect, scale: f64) -> Self {
        let width = (area.width() * scale).ceil().clamp(1.0, WIDEST) as usize;
        let height = (area.height() * scale).ceil().clamp(1.0, HIGHEST) as usize;
        let to_page = Affine::translate(area.origin().to_vec2()) * Affine::scale(1.0 / scale);
        Strip { picture: page.resampled(width, height, to_page), to_page }
    }
}

/// The words of each strip, with their bounds on the page and the strip's position as their line.
pub(crate) fn recognise(strips: &[Strip], reader: Reader<'_>) -> Result<Vec<Vec<Word>>, Error> {
    let Some(width) = strips.iter().map(|strip| strip.picture.width).max() else {
        return Ok(Vec::new());
    };
    let mut tops = Vec::with_capacity(strips.len());
    let mut height = BORDER;
    for strip in strips {
        tops.push(height);
        height += strip.picture.height + BORDER;
    }
    let mut sheet = Bitmap::white(width + 2 * BORDER, height);
    for (strip, &top) in strips.iter().zip(&tops) {
        sheet.paste(&strip.picture, BORDER, top);
    }

    let mut words = vec![Vec::new(); strips.len()];
    for word in reader.read(&sheet, Segmentation::Lines)? {
        let [left, top, right, bottom] = word.bounds.map(|edge| edge as f64);
        let line =
            tops.partition_point(|&start| start as f64 <= (top + bottom) / 2.0).saturating_sub(1);
        let within =
            Rect::new(left, top, right, bottom) - Vec2::new(BORDER as f64, tops[line] as f64);
        let area = strips[line].to_page.transform_rect_bbox(within);
        words[line].push(Word {
            bounds: [area.x0, area.y0, area.x1, area.y1].map(|edge| edge.round() as usize),
            line,
            ..word
        });
    }
    Ok(words)
}
