//! Finds by how much a page is turned. The feet of letters line up more sharply than their tops or
//! sides.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use kurbo::{Affine, Point, Rect, Vec2};
use onediff_pages::Bitmap;

use super::ink::{Blot, LETTER_AREA};

/// The most skew that is looked for, in degrees.
const MOST_SKEW: f64 = 8.0;
/// Fewer letters than this say nothing about the direction.
const FEWEST: usize = 12;
/// Fewer than this cannot even be tried each way up, since a 6 is a 9 upside down.
const FEWEST_TO_TRY: usize = 4;

/// The longer sides, in pixels, of the blots that are taken for letters whichever way they lie.
const LETTER_SIDES: Range<usize> = 10..100;
/// Half the greatest extent of a page, in pixels, with room to spare however it is turned.
const REACH: f64 = 8000.0;

/// A search through evenly spaced angles.
struct Sweep {
    /// In degrees.
    step: f64,
    /// To each side.
    steps: i32,
    /// The height, in pixels, within which feet are on one line.
    band: f64,
}

/// Half a step moves the end of a line by about four pixels, so the band is higher than that.
const ROUGH: Sweep = Sweep { step: 0.2, steps: (MOST_SKEW / 0.2) as i32, band: 6.0 };
/// It covers a little more than one rough step to each side.
const FINE: Sweep = Sweep { step: 0.02, steps: 12, band: 2.0 };

impl Sweep {
    /// The best [`sharpness`] around `middle`, and its angle in degrees.
    fn best(&self, feet: &[Point], middle: f64) -> (u64, f64) {
        // Of equally good angles, the one nearest the middle comes last and wins.
        let counts = (0..=self.steps).rev().flat_map(|count| [count, -count]);
        let tried = counts.map(|count| middle + f64::from(count) * self.step);
        let scored = tried.map(|skew| (sharpness(feet, skew.to_radians(), self.band), skew));
        scored.max_by_key(|&(score, _)| score).unwrap_or_default()
    }
}

/// The angles by which the page might be turned to stand upright: one for each quarter, the
/// likeliest first.
pub(super) fn angles(blots: &[Blot]) -> Vec<f64> {
    let sized = blots.iter().filter(|blot| {
        blot.area >= LETTER_AREA && LETTER_SIDES.contains(&blot.width().max(blot.height()))
    });
    let letters: Vec<Rect> = sized.map(Blot::rectangle).collect();
    if letters.len() < FEWEST_TO_TRY {
        return vec![0.0];
    } else if letters.len() < FEWEST {
        return (0..4).map(|quarter| f64::from(quarter) * FRAC_PI_2).collect();
    }
    let mut found = Vec::new();
    for quarter in 0..4 {
        let turn = f64::from(quarter) * FRAC_PI_2;
        let turned = letters.iter().map(|&letter| Affine::rotate(turn).transform_rect_bbox(letter));
        let feet: Vec<Point> =
            turned.map(|letter| Point::new(letter.center().x, letter.y1)).collect();
        let (_, rough) = ROUGH.best(&feet, 0.0);
        let (score, skew) = FINE.best(&feet, rough);
        // Most pages are upright, and a page of capitals looks the same upside down.
        let head_start = if quarter == 0 { score / 5 } else { 0 };
        found.push((score + head_start, turn + skew.to_radians()));
    }
    found.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    found.into_iter().map(|(_, angle)| angle).collect()
}

/// How many pairs of `feet` share a band of the given height, once they are turned by `angle`.
fn sharpness(feet: &[Point], angle: f64, band: f64) -> u64 {
    // Half bands are counted, so that a line on the border of two bands is not missed.
    let (sin, cos) = angle.sin_cos();
    let mut counts = vec![0u64; (4.0 * REACH / band) as usize + 1];
    for foot in feet {
        counts[(2.0 * (foot.x * sin + foot.y * cos + REACH).clamp(0.0, 2.0 * REACH - 1.0) / band)
            as usize] += 1;
    }
    counts.windows(2).map(|halves| (halves[0] + halves[1]).pow(2)).sum()
}

/// The picture turned about its middle, and the transform back to it.
pub(super) fn turned(picture: &Bitmap, angle: f64) -> (Bitmap, Affine) {
    let is_sideways = angle.sin().abs() > angle.cos().abs();
    let (width, height) =
        if is_sideways { (picture.height, picture.width) } else { (picture.width, picture.height) };
    let middle = |width: usize, height: usize| Vec2::new(width as f64, height as f64) / 2.0;
    let back = Affine::translate(middle(picture.width, picture.height))
        * Affine::rotate(-angle)
        * Affine::translate(-middle(width, height));
    (picture.resampled(width, height, back), back)
}
