//! Tells dust and leaders from accents and punctuation, by the letters around them.
//!
//! Lengths are in pixels at 300 dpi, where type of 11 points has 46 to the em.

use std::ops::Range;

use onediff_pages::Bitmap;
use rustc_hash::FxHashMap;

use super::ink::{Blot, erase};

/// The side of the squares in which a speck looks for a letter.
const SQUARE: usize = 32;
/// The heights of what a sign may belong to, from a small letter to a title's.
const LETTER_HEIGHTS: Range<usize> = 8..300;
/// The widest space between a sign and its word.
const SPACE: usize = 22;
/// How far a part of a letter may stand from it: to its left, to its right, above its top and below
/// that.
const PART_LEFT: usize = 2;
const PART_RIGHT: usize = 4;
const PART_ABOVE: usize = 9;
const PART_BELOW: usize = 6;
/// How far a sign may stand above a letter, as a quotation mark does.
const SIGN_ABOVE: usize = 10;
/// How far it may stand straight under one, as the dot of a question mark does.
const SIGN_UNDER: usize = 12;
/// By how much the feet of the letters and signs of one line differ.
const FEET: usize = 2;
/// A decimal point has more pixels than this.
const POINT_AREA: usize = 3;
/// The gaps between a decimal point and its digits.
const POINT_GAPS: Range<usize> = 1..10;
/// The bounds on the area up to which a speck is too small for a sign, and that area on a page
/// without letters.
const LEAST_DUST: usize = 3;
const MOST_DUST: usize = 12;
const USUAL_DUST: usize = 6;
/// So many dots in a row are a leader. An ellipsis and a full stop are four.
const LEADER_DOTS: usize = 6;
/// They are less than this far apart, and differ in height by less than [`LEADER_DRIFT`].
const LEADER_GAP: usize = 26;
const LEADER_DRIFT: usize = 3;

/// The letters that reach into each square of the page.
struct Letters<'a>(FxHashMap<(usize, usize), Vec<&'a Blot>>);

/// The squares within `reach` of a blot.
fn squares(blot: &Blot, reach: usize) -> impl Iterator<Item = (usize, usize)> {
    let columns = blot.left.saturating_sub(reach) / SQUARE..=(blot.right + reach) / SQUARE;
    let rows = blot.top.saturating_sub(reach) / SQUARE..=(blot.bottom + reach) / SQUARE;
    rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

impl<'a> Letters<'a> {
    fn new(letters: &'a [Blot]) -> Self {
        let mut inked: FxHashMap<_, Vec<&Blot>> = FxHashMap::default();
        for letter in letters.iter().filter(|blot| LETTER_HEIGHTS.contains(&blot.height())) {
            for square in squares(letter, 0) {
                inked.entry(square).or_default().push(letter);
            }
        }
        Letters(inked)
    }

    fn near(&self, speck: &Blot) -> impl Iterator<Item = &Blot> {
        squares(speck, SPACE).filter_map(|square| self.0.get(&square)).flatten().copied()
    }

    /// An accent, or a stroke that faded off its letter as the ear of an r does.
    fn have_as_part(&self, speck: &Blot) -> bool {
        self.near(speck).any(|letter| {
            let is_over =
                letter.left <= speck.right + PART_LEFT && speck.left <= letter.right + PART_RIGHT;
            is_over && letter.top < speck.bottom + PART_ABOVE && speck.top < letter.top + PART_BELOW
        })
    }

    /// A sign stands level with a letter, or under one.
    fn have_as_sign(&self, speck: &Blot) -> bool {
        self.near(speck).any(|letter| {
            let gap = speck
                .left
                .saturating_sub(letter.right)
                .max(letter.left.saturating_sub(speck.right));
            let below = if gap == 0 { SIGN_UNDER } else { FEET };
            gap <= SPACE
                && letter.top <= speck.bottom + SIGN_ABOVE
                && speck.top <= letter.bottom + below
        })
    }

    /// However faint, what lies at the feet of two close letters may be a decimal point.
    fn have_as_point(&self, speck: &Blot) -> bool {
        speck.area > POINT_AREA
            && self
                .level_with(speck)
                .any(|letter| POINT_GAPS.contains(&speck.left.saturating_sub(letter.right)))
            && self
                .level_with(speck)
                .any(|letter| POINT_GAPS.contains(&letter.left.saturating_sub(speck.right)))
    }

    fn level_with(&self, speck: &Blot) -> impl Iterator<Item = &Blot> {
        self.near(speck).filter(|letter| letter.bottom.abs_diff(speck.bottom) <= FEET)
    }
}

/// Removes the specks that are too small for a full stop, that stand by no letter, or that form a
/// row of dots.
pub(super) fn remove(picture: &mut Bitmap, letters: &[Blot], mut specks: Vec<Blot>) {
    let dust_area = dust_area(letters);
    let letters = Letters::new(letters);
    specks.sort_by_key(Blot::middle);
    for level in specks.chunk_by_mut(|a, b| b.top + b.bottom <= a.top + a.bottom + LEADER_DRIFT) {
        level.sort_by_key(|speck| speck.left);
        for row in level
            .chunk_by(|a, b| b.left < a.right + LEADER_GAP && a.top.abs_diff(b.top) < LEADER_DRIFT)
        {
            for speck in row {
                let may_be_sign = row.len() < LEADER_DOTS && speck.area > dust_area;
                let is_print = letters.have_as_part(speck)
                    || letters.have_as_point(speck)
                    || may_be_sign && letters.have_as_sign(speck);
                if !is_print {
                    for run in &speck.runs {
                        erase(picture, run);
                    }
                }
            }
        }
    }
}

/// Two thirds of the dot of an i, which is about as wide as the strokes of the thinnest sixth of
/// the letters.
fn dust_area(letters: &[Blot]) -> usize {
    let letters = letters.iter().filter(|blot| blot.is_letter());
    let mut strokes: Vec<usize> =
        letters.map(|blot| blot.runs[blot.runs.len() / 2].columns.len()).collect();
    strokes.sort_unstable();
    let thin = strokes.get(strokes.len() / 6);
    thin.map_or(USUAL_DUST, |stroke| (stroke * stroke * 2 / 3).clamp(LEAST_DUST, MOST_DUST))
}
