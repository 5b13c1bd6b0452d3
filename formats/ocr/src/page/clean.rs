//! Takes out of a straight page what a recogniser would misread: rules, leaders and dust.
//!
//! Lengths are in pixels at 300 dpi.

use kurbo::Rect;
use onediff_pages::Bitmap;

use super::ink::{self, Blot, INK};
use super::{dashes, hairlines, marks, rules, specks};

/// A page whose paper is darker than this is a photograph, and is brightened no further.
const DARKEST_PAPER: u8 = 96;
/// Paper of this level is white already.
const WHITE_PAPER: u32 = 250;
/// What the level of the paper becomes. It lies past white, so that the paper's grain goes too.
const BLEACHED: u32 = 265;
/// Every so many pixels tell how dark the print is. A prime keeps clear of columns.
const SAMPLE_STEP: usize = 7;
/// Stems up to this level are black.
const BLACK_STEM: u8 = 30;
/// By how many levels at most print may be lighter than [`INK`].
const MOST_BLUR: u8 = 35;
/// A blot that is no longer than this is a dot, an accent or dust.
const SPECK: usize = 10;
/// The shorter side of the largest bullet or ticked box.
const LARGEST_BULLET: usize = 36;

/// Makes the paper white.
pub(super) fn brighten(picture: &mut Bitmap) {
    let paper = u32::from(ink::paper(picture).max(DARKEST_PAPER));
    if paper < WHITE_PAPER {
        let levels: [u8; 256] =
            std::array::from_fn(|level| (level as u32 * BLEACHED / paper).min(255) as u8);
        for level in &mut picture.pixels {
            *level = levels[usize::from(*level)];
        }
    }
}

/// The level under which a pixel is print. Where blur leaves even the stems grey, hairlines are
/// lighter than [`INK`].
pub(super) fn print_level(picture: &Bitmap) -> u8 {
    let mut dark: Vec<u8> =
        picture.pixels.iter().step_by(SAMPLE_STEP).copied().filter(|&level| level < INK).collect();
    dark.sort_unstable();
    // The darkest fifth of the ink is the middle of the stems.
    let stem = dark.get(dark.len() / 5).copied().unwrap_or(0);
    INK + (stem.saturating_sub(BLACK_STEM) / 2).min(MOST_BLUR)
}

/// What cleaning found.
pub(super) struct Cleaned {
    /// The bounds of the rules that the picture had.
    pub rules: Vec<[usize; 4]>,
    /// The letters that it still has.
    pub letters: Vec<Blot>,
    /// The short level strokes that are no letters.
    pub dashes: Vec<Blot>,
    /// The bounds of the blots that are too large for ordinary letters.
    pub large: Vec<Rect>,
}

/// Cleans the picture, whose print is darker than `level`.
pub(super) fn clean(picture: &mut Bitmap, level: u8) -> Cleaned {
    let mut rules = hairlines::remove(picture);
    rules.extend(rules::remove(picture));
    let mut blots = ink::blots(ink::runs(picture, level));
    for scrap in blots.extract_if(.., |blot| rules::is_scrap_of_border(blot, &rules)) {
        scrap.runs.iter().for_each(|run| ink::erase(picture, run));
    }
    let (mut letters, small): (Vec<Blot>, Vec<Blot>) =
        blots.into_iter().partition(|blot| blot.width().max(blot.height()) > SPECK);
    let is_mark = |blot: &&Blot| marks::is_large(blot) || is_block(blot);
    let large = letters.iter().filter(is_mark).map(Blot::rectangle).collect();
    for run in letters.extract_if(.., |blot| is_block(blot)).flat_map(|block| block.runs) {
        ink::erase(picture, &run);
    }
    specks::remove(picture, &letters, small);
    let (letters, mut dashes): (Vec<Blot>, Vec<Blot>) =
        letters.into_iter().partition(Blot::is_letter);
    dashes.retain(dashes::is_dash);
    Cleaned { rules, letters, dashes, large }
}

/// A large blot that fills five sixths of its box is part of a logo, and would be read as letters.
/// A speck that touches it does not count towards that box.
fn is_block(blot: &Blot) -> bool {
    let mut widths: Vec<usize> = blot.runs.iter().map(|run| run.columns.len()).collect();
    widths.retain(|&width| width > LARGEST_BULLET);
    let solid: usize = widths.iter().sum();
    let is_specked = widths.len() > LARGEST_BULLET
        && blot.area - solid <= SPECK * SPECK
        && blot.width() * blot.height() <= solid + SPECK * (blot.width() + blot.height());
    is_specked
        || blot.width().min(blot.height()) > LARGEST_BULLET && 6 * blot.area > 5 * blot.box_area()
}

#[test]
fn the_block_of_a_logo_is_no_letter_even_with_a_speck_on_it() {
    let mut picture = Bitmap::white(200, 200);
    (50..90).for_each(|y| picture.row_mut(y)[50..90].fill(0));
    (90..97).for_each(|y| picture.row_mut(y)[88..95].fill(0));
    let cleaned = clean(&mut picture, INK);
    assert_eq!((cleaned.letters.len(), cleaned.large.len()), (0, 1));
}

#[test]
fn a_faint_point_between_two_digits_stays_and_the_same_speck_elsewhere_goes() {
    for (stem, point) in [(0, 0), (100, 180)] {
        let mut picture = Bitmap::white(400, 100);
        let mut paint = |columns: std::ops::Range<usize>, rows: std::ops::Range<usize>, level| {
            rows.for_each(|y| picture.row_mut(y)[columns.clone()].fill(level))
        };
        (0..6).for_each(|digit| paint(20 + 24 * digit..28 + 24 * digit, 30..60, stem));
        [35, 300].into_iter().for_each(|x| paint(x..x + 3, 57..60, point));
        let level = print_level(&picture);
        clean(&mut picture, level);
        assert_eq!([picture.row(58)[36], picture.row(58)[301]], [point, onediff_pages::WHITE]);
    }
}
