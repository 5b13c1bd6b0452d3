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
