//! Fragments: stretches of one line that have no wide gap.

use std::ops::Range;

use super::direction::is_right_to_left;
use crate::page::{ASCENT, DESCENT, Glyph};

/// Baselines that are closer than this many ems are one line's: a superscript rises by less, and
/// the next line lies further off.
const SAME_LINE: f32 = 0.48;
/// For that, large type counts as no more than this many times its neighbour's size, so that a
/// dropped capital does not join the lines beside it.
const LARGEST_NEIGHBOUR: f32 = 1.7;
/// A note's mark rises further in some East Asian fonts, by up to so many ems.
const MARK_RISE: f32 = 0.62;
/// Such a mark has no more glyphs than this, and is smaller than this share of its line's size.
const MARK_LENGTH: usize = 3;
const MARK_SIZE: f32 = 0.9;

/// Glyphs on one baseline, from left to right and without spaces.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    pub glyphs: Vec<Glyph>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Its position in the order of painting.
    pub paint: u32,
}

impl Fragment {
    pub fn new(mut glyphs: Vec<Glyph>, paint: u32) -> Self {
        sort_shapes(&mut glyphs);
        // The middle glyph may be a superscript, but not all three of these are.
        let samples = [1, 2, 3].map(|quarter| glyphs[glyphs.len() * quarter / 4]);
        let typical =
            samples.into_iter().max_by(|a, b| a.size.total_cmp(&b.size)).unwrap_or(glyphs[0]);
        let right = glyphs.iter().map(|glyph| glyph.right).fold(f32::MIN, f32::max);
        Fragment {
            left: glyphs[0].left,
            right,
            baseline: typical.baseline,
            size: typical.size,
            paint,
            glyphs,
        }
    }

    pub fn top(&self) -> f32 {
        self.baseline - ASCENT * self.size
    }

    pub fn bottom(&self) -> f32 {
        self.baseline + DESCENT * self.size
    }

    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }

    pub fn text(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.character).collect()
    }

    pub fn has(&self, flag: u32) -> bool {
        self.glyphs[0].has(flag)
    }

    /// Its leftmost character.
    pub fn first(&self) -> char {
        self.glyphs[0].character
    }

    /// Whether `lower`, whose baseline is not above its own, is on its line.
    fn shares_line(&self, lower: &Fragment) -> bool {
        let size = self.size.max(lower.size).min(LARGEST_NEIGHBOUR * self.size.min(lower.size));
        let is_mark = self.glyphs.len() <= MARK_LENGTH
            && self.size < MARK_SIZE * lower.size
            && (self.right <= lower.left + self.size || lower.right <= self.left + self.size);
        lower.baseline - self.baseline < if is_mark { MARK_RISE } else { SAME_LINE } * size
    }
}

/// Splits fragments, sorted from top to bottom, into those that share a line.
pub(super) fn strips(fragments: &[Fragment]) -> Vec<Range<usize>> {
    let mut strips: Vec<Range<usize>> = Vec::new();
    for (index, fragment) in fragments.iter().enumerate() {
        match strips.last_mut() {
            Some(strip) if fragments[strip.start].shares_line(fragment) => strip.end = index + 1,
            _ => strips.push(index..index + 1),
        }
    }
    strips
}

/// Puts glyphs in order from left to right. The parts of a ligature, and marks after their letter,
/// stay as they are.
fn sort_shapes(glyphs: &mut Vec<Glyph>) {
    if glyphs.is_sorted_by(|a, b| a.left <= b.left) {
        return;
    }
    let mut shapes: Vec<&[Glyph]> = glyphs.chunk_by(|_, next| next.has(Glyph::JOINED)).collect();
    // A note's mark may be tucked in over the last letter of its word.
    let largest = glyphs.iter().map(|glyph| glyph.size).fold(0.0, f32::max);
    let place = |own: &Glyph| {
        let is_mark = own.character.is_ascii_digit() && own.size < MARK_SIZE * largest;
        // The tail of an Arabic reh is kerned back under the whole of an alef.
        if is_mark || is_right_to_left(own.character) { own.middle() } else { own.left }
    };
    shapes.sort_by(|a, b| place(&a[0]).total_cmp(&place(&b[0])));
    *glyphs = shapes.concat();
}

#[test]
fn a_letter_that_is_kerned_under_its_neighbour_keeps_its_place() {
    let glyph = |character, left, right| Glyph {
        character,
        left,
        right,
        baseline: 0.0,
        size: 10.0,
        flags: 0,
    };
    let mut glyphs = vec![glyph('ا', 2.1, 4.2), glyph('ر', 1.8, 6.7), glyph('ج', 6.7, 12.0)];
    sort_shapes(&mut glyphs);
    assert_eq!(glyphs.iter().map(|own| own.character).collect::<String>(), "ارج");
}
