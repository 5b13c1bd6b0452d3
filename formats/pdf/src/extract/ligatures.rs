//! Reads the ligatures for which a producer stated no text, or the wrong one.
//!
//! Calibri joins `ti`, `tt`, `tf` and `ft`, which Unicode has no characters for. macOS leaves them
//! out of its maps, and Windows names them by their glyph numbers, as in `informaƟon`. Such a glyph
//! is compared with the font's own letters, set side by side.

use std::ops::RangeInclusive;

use kurbo::{Affine, BezPath};

use super::letterforms;

const LIGATURES: [&str; 12] =
    ["ti", "tt", "tf", "ft", "fi", "fl", "ff", "tti", "ffi", "ffl", "fft", "ttf"];
/// A ligature's advance, as a share of that of its letters. Joining them saves a little room.
const ADVANCES: RangeInclusive<f64> = 0.88..=1.04;
/// The share of its ink that may lie away from theirs: a dot goes, and a bar is lengthened.
const ALIKE: f32 = 0.12;

/// An outline and its advance, in thousandths of an em.
pub(super) type Type = (BezPath, f64);

/// The letters that a glyph joins. `letter` gives those of its font.
pub(super) fn spelled(glyph: &Type, letter: impl Fn(char) -> Option<Type>) -> Option<&'static str> {
    let (outline, advance) = glyph;
    let distances = LIGATURES.into_iter().filter_map(|text| {
        let (mut joined, mut width) = (BezPath::new(), 0.0);
        for character in text.chars() {
            let (own, advance) = letter(character)?;
            joined.extend(Affine::translate((width, 0.0)) * own);
            width += advance;
        }
        ADVANCES.contains(&(advance / width)).then_some(())?;
        Some((text, letterforms::distance(outline, &joined)?))
    });
    let (nearest, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance < ALIKE).then_some(nearest)
}

#[test]
fn joined_letters_are_read_and_other_shapes_are_not() {
    use kurbo::{Rect, Shape};
    let ink = |boxes: &[[f64; 4]]| -> BezPath {
        boxes
            .iter()
            .flat_map(|&[x0, y0, x1, y1]| Rect::new(x0, y0, x1, y1).path_elements(0.1))
            .collect()
    };
    let (stem, bar) = ([100.0, 0.0, 180.0, 620.0], [20.0, 410.0, 310.0, 480.0]);
    let letter = |character| match character {
        't' => Some((ink(&[stem, bar]), 335.0)),
        'i' => Some((ink(&[[75.0, 0.0, 155.0, 480.0], [75.0, 560.0, 155.0, 640.0]]), 229.0)),
        _ => None,
    };
    let joined = ink(&[
        stem,
        [20.0, 410.0, 480.0, 480.0],
        [400.0, 0.0, 480.0, 480.0],
        [400.0, 560.0, 480.0, 640.0],
    ]);
    assert_eq!(spelled(&(joined, 557.0), letter), Some("ti"));
    let capital = ink(&[[20.0, 0.0, 100.0, 640.0], [20.0, 0.0, 480.0, 70.0]]);
    assert_eq!(spelled(&(capital, 557.0), letter), None);
}
