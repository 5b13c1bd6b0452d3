//! Finds by how much a page is turned. The feet of letters line up more sharply than their tops or sides.

use std::f64::consts::FRAC_PI_2;

use hayro::kurbo::{Affine, Point, Rect, Vec2};

use super::ink::Blot;
use crate::Bitmap;

/// The most skew that is looked for, in degrees.
const MOST_SKEW: f64 = 8.0;
/// Fewer letters than this say nothing about the direction.
const FEWEST: usize = 12;

/// The angles by which the page might be turned to stand upright: one for each quarter, the likeliest first.
pub(super) fn angles(blots: &[Blot]) -> Vec<f64> {
    let is_sized =
        |blot: &&Blot| blot.area >= 24 && (10..100).contains(&blot.width().max(blot.height()));
    let letters: Vec<Rect> = blots
        .iter()
        .filter(is_sized)
        .map(|blot| {
            Rect::new(blot.left as f64, blot.top as f64, blot.right as f64, blot.bottom as f64)
        })
        .collect();
    if letters.len() < FEWEST {
        return vec![0.0];
    }
    let best = |quarter: u8| {
        let turn = f64::from(quarter) * FRAC_PI_2;
        let feet: Vec<Point> = letters
            .iter()
            .map(|&letter| Affine::rotate(turn).transform_rect_bbox(letter))
            .map(|letter| Point::new(letter.center().x, letter.y1))
            .collect();
        let search = |middle: f64, step: f64, steps: i32, band: f64| {
            // Of equally good angles, the one nearest the middle comes last and wins.
            let tried = (0..=steps)
                .rev()
                .flat_map(|count| [count, -count])
                .map(|count| middle + f64::from(count) * step);
            tried
                .map(|skew| (sharpness(&feet, skew.to_radians(), band), skew))
                .max_by_key(|found| found.0)
                .unwrap_or_default()
        };
        let (_, rough) = search(0.0, 0.2, (MOST_SKEW / 0.2) as i32, 6.0);
        let (score, skew) = search(rough, 0.02, 12, 2.0);
        // Most pages are upright, and a page of capitals looks the same upside down.
        (score + if quarter == 0 { score / 5 } else { 0 }, turn + skew.to_radians())
    };
    let mut found: Vec<(u64, f64)> = (0..4).map(best).collect();
    found.sort_by_key(|found| std::cmp::Reverse(found.0));
    found.into_iter().map(|found| found.1).collect()
}

/// How many pairs of `feet` share a band of the given height, once they are turned by `angle`.
fn sharpness(feet: &[Point], angle: f64, band: f64) -> u64 {
    const REACH: f64 = 8000.0;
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
