//! Takes out of a straight page what a recogniser would misread: dark bands, rules, leaders and dust.
//!
//! Lengths are in pixels at 300 dpi.

use rustc_hash::FxHashMap;

use super::ink::{self, Blot, Run};
use crate::Bitmap;
use crate::bitmap::WHITE;

/// Pixels darker than this are ink, once the paper is white.
pub(super) const INK: u8 = 165;
/// No stroke of a letter is this long.
const RULE_LENGTH: usize = 75;
const RULE_WIDTH: usize = 9;
/// The side of the squares in which a speck looks for a letter.
const SQUARE: usize = 32;
/// The widest space between a sign and its word.
const SPACE: usize = 22;

/// Makes the paper white.
pub(super) fn brighten(picture: &mut Bitmap) {
    let paper = u32::from(ink::paper(picture).max(96));
    if paper < 250 {
        let levels: [u8; 256] =
            std::array::from_fn(|level| (level as u32 * 265 / paper).min(255) as u8);
        picture.pixels.iter_mut().for_each(|level| *level = levels[usize::from(*level)]);
    }
}

/// The level under which a pixel is print. Where blur leaves even the stems grey, hairlines are lighter than [`INK`].
pub(super) fn print_level(picture: &Bitmap) -> u8 {
    let mut dark: Vec<u8> =
        picture.pixels.iter().step_by(7).copied().filter(|&level| level < INK).collect();
    dark.sort_unstable();
    INK + dark.get(dark.len() / 5).map_or(0, |stem| stem.saturating_sub(30) / 2).min(35)
}

/// Cleans the picture, whose print is darker than `level`. Gives the bounds of the rules that it had, and the letters that it still has.
pub(super) fn clean(picture: &mut Bitmap, level: u8) -> (Vec<[usize; 4]>, Vec<Blot>) {
    invert_bands(picture);
    let rules = [super::hairlines::remove(picture), remove_rules(picture)].concat();
    let (mut letters, specks): (Vec<Blot>, Vec<Blot>) = ink::blots(ink::runs(picture, level))
        .into_iter()
        .partition(|blot| blot.width().max(blot.height()) > 10);
    // A block of ink that is larger than a bullet or a ticked box is part of a logo, and would be read as letters.
    let is_block = |blot: &mut Blot| {
        blot.width().min(blot.height()) > 36 && 6 * blot.area > 5 * blot.width() * blot.height()
    };
    letters
        .extract_if(.., is_block)
        .flat_map(|block| block.runs)
        .for_each(|run| erase(picture, &run));
    remove_specks(picture, &letters, specks);
    (rules, letters.into_iter().filter(Blot::is_letter).collect())
}

/// Whitens a run, and the grey fringe around it.
pub(super) fn erase(picture: &mut Bitmap, run: &Run) {
    let columns = run.columns.start.saturating_sub(1)..picture.width.min(run.columns.end + 1);
    for y in run.y.saturating_sub(1)..picture.height.min(run.y + 2) {
        let fringe = picture.row_mut(y)[columns.clone()].iter_mut().filter(|level| **level >= INK);
        fringe.for_each(|level| *level = WHITE);
    }
    picture.row_mut(run.y)[run.columns.clone()].fill(WHITE);
}

/// Turns light text on a dark box into dark text on white.
fn invert_bands(picture: &mut Bitmap) {
    let is_band = |blot: &Blot| {
        blot.width() > 2 * RULE_LENGTH
            && blot.height() > 3 * RULE_WIDTH
            && 3 * blot.area > 2 * blot.width() * blot.height()
    };
    for band in ink::blots(ink::runs(picture, INK)).into_iter().filter(is_band) {
        let rows: Vec<Run> = band
            .runs
            .chunk_by(|a, b| a.y == b.y)
            .map(|row| Run {
                y: row[0].y,
                columns: row[0].columns.start..row[row.len() - 1].columns.end,
            })
            .collect();
        let mut levels: Vec<u8> = rows
            .iter()
            .step_by(3)
            .flat_map(|row| &picture.row(row.y)[row.columns.clone()])
            .copied()
            .collect();
        levels.sort_unstable();
        let (dark, ground, light) =
            (levels[levels.len() / 100], levels[levels.len() / 2], levels[levels.len() * 99 / 100]);
        // A shaded cell is as dark as ink, and its text darker still.
        let text = if light - ground > ground - dark { light } else { dark };
        let contrast = i32::from(text) - i32::from(ground);
        let level = |level: u8| {
            if contrast.abs() < 50 {
                WHITE
            } else {
                (255 - (i32::from(level) - i32::from(ground)) * 255 / contrast).clamp(0, 255) as u8
            }
        };
        for row in &rows {
            let is_edge = row.y < band.top + 3 || row.y + 3 >= band.bottom;
            picture.row_mut(row.y)[row.columns.clone()]
                .iter_mut()
                .for_each(|pixel| *pixel = if is_edge { WHITE } else { level(*pixel) });
        }
    }
}

fn remove_rules(picture: &mut Bitmap) -> Vec<[usize; 4]> {
    let mut across = ink::runs(picture, INK);
    across.retain(|run| run.columns.len() >= RULE_LENGTH);
    let mut rules = ink::blots(across);
    rules.retain(|rule| rule.area <= RULE_WIDTH * rule.width());
    // Vertical runs are kept as rows of the transposed picture.
    let (mut down, mut lengths) = (Vec::new(), vec![0; picture.width]);
    for y in 0..=picture.height {
        for (x, length) in lengths.iter_mut().enumerate() {
            if y < picture.height && picture.pixels[y * picture.width + x] < INK {
                *length += 1;
            } else if *length > 0 {
                down.extend(
                    (*length >= RULE_LENGTH).then(|| Run { y: x, columns: y - *length..y }),
                );
                *length = 0;
            }
        }
    }
    down.sort_by_key(|run| (run.y, run.columns.start));
    let mut uprights = ink::blots(down);
    // The stem of a large letter is as long as a cell's border, but thicker, and meets no rule.
    let meets = |upright: &Blot, rule: &Blot| {
        rule.left <= upright.bottom + 3
            && upright.top <= rule.right + 3
            && rule.top <= upright.right + 3
            && upright.left <= rule.bottom + 3
    };
    uprights.retain(|upright| {
        upright.area <= RULE_WIDTH * upright.width()
            && (upright.width() > 2 * RULE_LENGTH || rules.iter().any(|rule| meets(upright, rule)))
    });

    for rule in &rules {
        for run in &rule.runs {
            // Where the tail of a letter crosses an underline, it stays.
            let is_ink = |x: usize, y: usize| y < picture.height && picture.row(y)[x] < INK;
            let is_crossed = |x: &usize| {
                rule.height() < 2 * RULE_WIDTH
                    && is_ink(*x, rule.top.wrapping_sub(2))
                    && is_ink(*x, rule.bottom + 1)
            };
            let free: Vec<usize> = run.columns.clone().filter(|x| !is_crossed(x)).collect();
            free.chunk_by(|a, b| a + 1 == *b).for_each(|part| {
                erase(picture, &Run { y: run.y, columns: part[0]..part[part.len() - 1] + 1 })
            });
        }
    }
    for run in uprights.iter().flat_map(|upright| &upright.runs) {
        run.columns.clone().for_each(|y| {
            erase(
                picture,
                &Run { y, columns: run.y.saturating_sub(1)..picture.width.min(run.y + 2) },
            )
        });
    }
    let middle = |rule: &Blot| (rule.top + rule.bottom) / 2;
    let across = rules.iter().map(|rule| [rule.left, middle(rule), rule.right, middle(rule) + 1]);
    across
        .chain(uprights.iter().map(|rule| [middle(rule), rule.left, middle(rule) + 1, rule.right]))
        .collect()
}

/// Removes the specks that are too small for a full stop, that stand by no letter, or that form a row of dots.
fn remove_specks(picture: &mut Bitmap, letters: &[Blot], mut specks: Vec<Blot>) {
    let squares = |blot: &Blot, reach: usize| {
        let span =
            |from: usize, to: usize| from.saturating_sub(reach) / SQUARE..=(to + reach) / SQUARE;
        let columns = span(blot.left, blot.right);
        span(blot.top, blot.bottom).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    };
    let mut inked: FxHashMap<(usize, usize), Vec<&Blot>> = FxHashMap::default();
    for letter in letters.iter().filter(|blot| (8..300).contains(&blot.height())) {
        squares(letter, 0).for_each(|square| inked.entry(square).or_default().push(letter));
    }
    let near =
        |speck: &Blot| squares(speck, SPACE).filter_map(|square| inked.get(&square)).flatten();
    // An accent, or a stroke that faded off its letter as the ear of an r does.
    let is_part = |speck: &Blot| {
        near(speck).any(|letter| {
            letter.left <= speck.right + 2
                && speck.left <= letter.right + 4
                && letter.top < speck.bottom + 9
                && speck.top < letter.top + 6
        })
    };
    // A sign stands level with a letter, or under one as the dot of a question mark does.
    let is_sign = |speck: &Blot| {
        near(speck).any(|letter| {
            let gap = speck
                .left
                .saturating_sub(letter.right)
                .max(letter.left.saturating_sub(speck.right));
            let below = if gap == 0 { 12 } else { 2 };
            gap <= SPACE && letter.top <= speck.bottom + 10 && speck.top <= letter.bottom + below
        })
    };
    // However faint, what lies at the feet of two close letters may be a decimal point.
    let is_point = |speck: &Blot| {
        let feet = || near(speck).filter(|letter| letter.bottom.abs_diff(speck.bottom) <= 2);
        speck.area > 3
            && feet().any(|letter| (letter.right + 1..letter.right + 10).contains(&speck.left))
            && feet().any(|letter| (speck.right + 1..speck.right + 10).contains(&letter.left))
    };
    // The dot of an i is about as wide as the strokes of the thinnest text.
    let mut strokes: Vec<usize> = letters
        .iter()
        .filter(|blot| blot.is_letter())
        .map(|blot| {
            blot.runs.iter().map(|run| run.columns.len()).nth(blot.runs.len() / 2).unwrap_or(0)
        })
        .collect();
    strokes.sort_unstable();
    let least =
        strokes.get(strokes.len() / 6).map_or(6, |stroke| (stroke * stroke * 2 / 3).clamp(3, 12));

    specks.sort_by_key(|speck| (speck.top + speck.bottom) / 2);
    for level in specks.chunk_by_mut(|a, b| b.top + b.bottom <= a.top + a.bottom + 3) {
        level.sort_by_key(|speck| speck.left);
        for row in level.chunk_by(|a, b| b.left < a.right + 26 && a.top.abs_diff(b.top) < 3) {
            let is_dust = |speck: &&Blot| {
                !is_part(speck)
                    && !is_point(speck)
                    && (row.len() >= 6 || speck.area <= least || !is_sign(speck))
            };
            row.iter()
                .filter(is_dust)
                .flat_map(|speck| &speck.runs)
                .for_each(|run| erase(picture, run));
        }
    }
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
        assert_eq!([picture.row(58)[36], picture.row(58)[301]], [point, WHITE]);
    }
}
