//! Finds the glyphs that are raised or lowered against their neighbours, as exponents are.

use onediff_model::Height;

use super::line::Line;
use crate::page::Glyph;

/// The least step up or down, in ems. Rounding, and a change of font, make smaller ones.
const RAISED: f32 = 0.18;
const LOWERED: f32 = 0.1;
/// The widest gap, in ems, between a glyph and its exponent: a space.
const WIDEST_GAP: f32 = 0.5;
/// An index is smaller than this share of its neighbour's size.
const INDEX_SIZE: f32 = 0.9;

/// The height of each glyph of a line; empty if all are level.
pub(super) fn heights(line: &Line) -> Vec<Height> {
    let is_off = |glyph: &Glyph| (glyph.baseline - line.baseline).abs() > LOWERED * line.size;
    if !line.glyphs.iter().any(is_off) {
        return Vec::new();
    }
    let mut heights = Vec::with_capacity(line.glyphs.len());
    // The last level glyph, and where the last glyph of any height ends.
    let mut level: Option<&Glyph> = None;
    let mut right = f32::MIN;
    for glyph in &line.glyphs {
        if glyph.character.is_whitespace() {
            heights.push(Height::Level);
            continue;
        }
        let is_near = (glyph.left - right).abs() < WIDEST_GAP * line.size;
        let is_printed = |own: &Glyph| !own.has(Glyph::FILLED | Glyph::NOTE);
        let base =
            level.filter(|base| is_near && is_off(glyph) && is_printed(base) && is_printed(glyph));
        let height = base.map_or(Height::Level, |base| {
            let rise = (base.baseline - glyph.baseline) / base.size;
            if rise > RAISED {
                Height::Raised
            } else if rise < -RAISED || rise < -LOWERED && glyph.size < INDEX_SIZE * base.size {
                Height::Lowered
            } else {
                Height::Level
            }
        });
        if height == Height::Level {
            level = Some(glyph);
        }
        right = glyph.right;
        heights.push(height);
    }
    heights
}
