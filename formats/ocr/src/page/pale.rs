//! Darkens lines of pale print, which would otherwise be taken for paper.
//!
//! Lengths are in pixels at 300 dpi.

use kurbo::Rect;
use onediff_pages::{Bitmap, WHITE};

use super::ink::{self, Blot, INK};
use super::reread::regions;

/// Pixels darker than this may be pale print, once the paper is white.
const PALE: u8 = 232;
/// A pale letter has a pixel at least this dark. Print that shows through from the back has none.
const PALEST_LETTER: u8 = 215;
/// Print that is only just ink breaks into specks, so it is darkened too.
const DARKEST_LETTER: u8 = INK - 25;
/// The highest pale letter. A watermark's are higher, and run across other words.
const HIGHEST_LETTER: usize = 70;
/// So many letters in a row are print, and no stain.
const FEWEST_LETTERS: usize = 4;
/// The room around such a row for its points, accents and short words.
const MARGIN_ACROSS: f64 = 60.0;
const MARGIN_DOWN: f64 = 12.0;
/// The level that its darkest pixels get.
const DARKENED: u32 = 30;

fn darkest(picture: &Bitmap, blot: &Blot) -> u8 {
    let levels = blot.runs.iter().flat_map(|run| &picture.row(run.y)[run.columns.clone()]);
    levels.copied().min().unwrap_or(WHITE)
}

pub(super) fn darken(picture: &mut Bitmap) {
    let blots = ink::blots(ink::runs(picture, PALE)).into_iter();
    let letters = blots.filter(|blot| blot.is_letter() && blot.height() <= HIGHEST_LETTER);
    let letters = letters.map(|blot| (blot.rectangle(), darkest(picture, &blot)));
    let pale: Vec<(Rect, u8)> =
        letters.filter(|(_, level)| (DARKEST_LETTER..=PALEST_LETTER).contains(level)).collect();
    let source = picture.clone();
    for region in regions(pale.iter().map(|(area, _)| *area).collect()) {
        let within = pale.iter().filter(|(area, _)| region.contains(area.center()));
        let mut levels: Vec<u8> = within.map(|(_, level)| *level).collect();
        if levels.len() >= FEWEST_LETTERS {
            levels.sort_unstable();
            stretch(
                &source,
                picture,
                region.inflate(MARGIN_ACROSS, MARGIN_DOWN),
                levels[levels.len() / 2],
            );
        }
    }
}

/// Makes `level` dark within `area`, and keeps white as it is.
fn stretch(source: &Bitmap, picture: &mut Bitmap, area: Rect, level: u8) {
    let white = u32::from(WHITE);
    for y in area.y0 as usize..picture.height.min(area.y1 as usize) {
        for x in area.x0 as usize..picture.width.min(area.x1 as usize) {
            let depth = (white - u32::from(source.row(y)[x])) * (white - DARKENED)
                / (white - u32::from(level));
            picture.row_mut(y)[x] = white.saturating_sub(depth) as u8;
        }
    }
}

#[test]
fn a_row_of_pale_letters_is_darkened_and_a_pale_stain_is_not() {
    let mut picture = Bitmap::white(600, 200);
    for (letters, rows) in [(6, 30..60), (1, 130..160)] {
        for y in rows {
            (0..letters).for_each(|letter| picture.row_mut(y)[20 + 24 * letter..][..8].fill(200));
        }
    }
    darken(&mut picture);
    assert!(picture.row(40)[22] < INK);
    assert_eq!([picture.row(40)[30], picture.row(140)[22]], [WHITE, 200]);
}
