//! Turns light text on a dark box, as in the heading row of a table, into dark text on white.
//!
//! Lengths are in pixels at 300 dpi.

use std::ops::Range;

use kurbo::Rect;
use onediff_pages::{Bitmap, WHITE};

use super::ink::{self, Blot, INK, Run};

/// A band is wider than this, which is half an inch.
const LEAST_WIDTH: usize = 150;
/// It is higher than this, to hold a line of small print.
const LEAST_HEIGHT: usize = 27;
/// Every so many rows tell the levels of its ground and its text.
const ROW_STEP: usize = 3;
/// One short word has more pixels than this in those rows.
const TEXT_SAMPLES: usize = 100;
/// If no pixels differ from the ground by so many levels, it has no text.
const LEAST_CONTRAST: i32 = 50;
/// A band without text is shading, unless it is darker than this.
const BAR_LEVEL: i32 = 140;
/// So many pixels at each of its edges are blurred. They would pass for text, and turn into rules.
const EDGE: usize = 3;

/// Shading of these levels is so near to [`INK`] that the grain of a scan breaks it into specks.
const MIDDLE_GREYS: Range<i32> = 150..195;
/// Pixels darker than this may be such shading.
const SHADED: u8 = 210;

/// Makes the ground of middle-grey bands white, and leaves their dark text and their rules.
pub(super) fn lighten(picture: &mut Bitmap) {
    for band in ink::blots(ink::runs(picture, SHADED)).into_iter().flat_map(bands_of) {
        let rows = whole_rows(&band);
        let (ground, text) = levels(picture, &rows);
        // A line of blurred print has more gaps than shading has.
        let is_solid = 10 * band.area > 9 * band.box_area();
        if !is_solid || !MIDDLE_GREYS.contains(&ground) || text - ground >= LEAST_CONTRAST {
            continue;
        }
        for row in rows {
            for pixel in &mut picture.row_mut(row.y)[row.columns] {
                *pixel = (i32::from(*pixel) * 255 / ground).min(255) as u8;
            }
        }
    }
}

/// Each row of a band from its first pixel to its last.
fn whole_rows(band: &Blot) -> Vec<Run> {
    let rows = band.runs.chunk_by(|a, b| a.y == b.y);
    rows.map(|row| Run {
        y: row[0].y,
        columns: row[0].columns.start..row[row.len() - 1].columns.end,
    })
    .collect()
}

/// Gives the bounds of the dark bands. Those in which no word is read are bars, blackings-out and
/// pictures.
pub(super) fn invert(picture: &mut Bitmap) -> Vec<Rect> {
    let mut bars = Vec::new();
    for band in ink::blots(ink::runs(picture, INK)).into_iter().flat_map(bands_of) {
        let rows = whole_rows(&band);
        let (ground, text) = levels(picture, &rows);
        let contrast = text - ground;
        if ground < BAR_LEVEL {
            bars.push(band.rectangle());
        }
        for row in rows {
            let pixels = &mut picture.row_mut(row.y)[row.columns];
            let is_edge = row.y < band.top + EDGE || row.y + EDGE >= band.bottom;
            if is_edge || contrast.abs() < LEAST_CONTRAST {
                pixels.fill(WHITE);
                continue;
            }
            for pixel in pixels {
                *pixel = (255 - (i32::from(*pixel) - ground) * 255 / contrast).clamp(0, 255) as u8;
            }
        }
    }
    bars
}

/// The blot, if it is a band, or else its dark rows. A heading row is one blot with its table's rules.
fn bands_of(blot: Blot) -> Vec<Blot> {
    if is_band(&blot) {
        return vec![blot];
    } else if blot.width() <= LEAST_WIDTH || blot.height() <= LEAST_HEIGHT {
        return Vec::new();
    }
    let is_dark =
        |row: &&[Run]| 2 * row.iter().map(|run| run.columns.len()).sum::<usize>() > blot.width();
    let dark_rows = blot.runs.chunk_by(|a, b| a.y == b.y).filter(is_dark);
    let mut bands = ink::blots(dark_rows.flatten().cloned().collect());
    bands.retain(is_band);
    bands
}

/// Whether a blot is large, and fills more than two thirds of its box.
fn is_band(blot: &Blot) -> bool {
    blot.width() > LEAST_WIDTH
        && blot.height() > LEAST_HEIGHT
        && 3 * blot.area > 2 * blot.box_area()
}

/// The level of a band's ground, which is the median, and of its text, which is the outermost
/// hundredth, or less in a long band.
fn levels(picture: &Bitmap, rows: &[Run]) -> (i32, i32) {
    let sample = inner(rows).iter().step_by(ROW_STEP);
    let sample = sample.flat_map(|row| inner(&picture.row(row.y)[row.columns.clone()]));
    let mut levels: Vec<u8> = sample.copied().collect();
    levels.sort_unstable();
    let text = (levels.len() / 100).min(TEXT_SAMPLES);
    let [dark, ground, light] =
        [text, levels.len() / 2, levels.len() - 1 - text].map(|at| i32::from(levels[at]));
    // A shaded cell is as dark as ink, and its text darker still.
    (ground, if light - ground > ground - dark { light } else { dark })
}

/// Without both blurred edges, if anything is left then.
fn inner<T>(all: &[T]) -> &[T] {
    if all.len() > 2 * EDGE { &all[EDGE..all.len() - EDGE] } else { all }
}

#[test]
fn a_bar_with_blurred_edges_has_no_text() {
    let mut picture = Bitmap::white(600, 200);
    for (inset, level) in [(0, 150), (1, 80), (2, 10)] {
        (50 + inset..150 - inset)
            .for_each(|y| picture.row_mut(y)[50 + inset..550 - inset].fill(level));
    }
    assert_eq!(invert(&mut picture), [Rect::new(50.0, 50.0, 550.0, 150.0)]);
    assert!(picture.pixels.iter().all(|&level| level == WHITE));
}

#[test]
fn a_long_heading_row_with_one_word_is_inverted_though_it_touches_its_table() {
    let mut picture = Bitmap::white(2000, 400);
    (20..80).for_each(|y| picture.row_mut(y)[10..1990].fill(0));
    (80..390).for_each(|y| picture.row_mut(y)[10..13].fill(0));
    (35..65).for_each(|y| picture.row_mut(y)[1000..1020].fill(WHITE));
    assert_eq!(invert(&mut picture), [Rect::new(10.0, 20.0, 1990.0, 80.0)]);
    assert_eq!([picture.row(50)[1010], picture.row(50)[500], picture.row(200)[11]], [0, WHITE, 0]);
}
