//! Recognises many small regions at once, by setting them under each other in one picture.

use hayro::kurbo::{Affine, Rect, Vec2};

use crate::{Bitmap, Error, Recogniser, Segmentation, Word};

const BORDER: usize = 24;
/// The most regions in one picture.
pub(crate) const BATCH: usize = 48;

/// A region of a page, scaled.
pub(crate) struct Strip {
    picture: Bitmap,
    to_page: Affine,
}

impl Strip {
    pub fn cut(page: &Bitmap, area: Rect, scale: f64) -> Self {
        let side = |length: f64, most: f64| (length * scale).ceil().clamp(1.0, most) as usize;
        let to_page = Affine::translate(area.origin().to_vec2()) * Affine::scale(1.0 / scale);
        Strip {
            picture: page.resampled(
                side(area.width(), 8000.0),
                side(area.height(), 400.0),
                to_page,
            ),
            to_page,
        }
    }
}

/// The words of each strip, with their bounds on the page and the strip's position as their line.
pub(crate) fn recognise(
    strips: &[Strip],
    recogniser: &dyn Recogniser,
    language: &str,
) -> Result<Vec<Vec<Word>>, Error> {
    let Some(width) = strips.iter().map(|strip| strip.picture.width).max() else {
        return Ok(Vec::new());
    };
    let (mut tops, mut height) = (Vec::with_capacity(strips.len()), BORDER);
    for strip in strips {
        tops.push(height);
        height += strip.picture.height + BORDER;
    }
    let mut sheet = Bitmap::white(width + 2 * BORDER, height);
    strips.iter().zip(&tops).for_each(|(strip, &top)| sheet.paste(&strip.picture, BORDER, top));

    let mut words = vec![Vec::new(); strips.len()];
    for word in recogniser.recognise(&sheet, language, Segmentation::Lines)? {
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
