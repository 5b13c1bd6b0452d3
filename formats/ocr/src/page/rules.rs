//! Finds and removes solid rules.
//!
//! Lengths are in pixels at 300 dpi.

use onediff_pages::Bitmap;

use super::ink::{self, Blot, INK, Run, erase};

/// No stroke of a letter is this long, which is a quarter of an inch.
const RULE_LENGTH: usize = 75;
/// The thickest rule: a little over two points.
const RULE_WIDTH: usize = 9;
/// Rules that come so near each other meet.
const CORNER: usize = 3;

/// What is left of an upright rule is no wider than this, with a speck that touches it.
const SCRAP_WIDTH: usize = 14;
/// It is higher than a bracket, or no wider than this.
const BARE_SCRAP_WIDTH: usize = 3;
const BRACKET_HEIGHT: usize = 46;

/// Whether a blot is a piece of one of the upright `rules`. Dust beside a piece saves it from being
/// cleaned away, and a recogniser would make a sign of it.
pub(super) fn is_scrap_of_border(blot: &Blot, rules: &[[usize; 4]]) -> bool {
    let is_thin = blot.width() <= BARE_SCRAP_WIDTH
        || blot.width() <= SCRAP_WIDTH && blot.height() > BRACKET_HEIGHT;
    let columns = blot.left.saturating_sub(CORNER)..blot.right + CORNER;
    is_thin
        && rules.iter().any(|&[x, top, _, bottom]| {
            bottom > top + 1 && columns.contains(&x) && (top..bottom).contains(&blot.middle())
        })
}

/// Gives the left, top, right and bottom of each rule that was removed.
pub(super) fn remove(picture: &mut Bitmap) -> Vec<[usize; 4]> {
    let mut long = ink::runs(picture, INK);
    long.retain(|run| run.columns.len() >= RULE_LENGTH);
    let mut rules = ink::blots(long);
    rules.retain(is_thin);
    let mut uprights = ink::blots(long_vertical_runs(picture));
    uprights.retain(is_thin);
    // The stem of a large letter is as long as a cell's border, but meets no rule.
    uprights.retain(|upright| {
        upright.width() > 2 * RULE_LENGTH || rules.iter().any(|rule| meets(upright, rule))
    });

    for rule in &rules {
        erase_rule(picture, rule);
    }
    for run in uprights.iter().flat_map(|upright| &upright.runs) {
        let columns = run.y.saturating_sub(1)..picture.width.min(run.y + 2);
        for y in run.columns.clone() {
            erase(picture, &Run { y, columns: columns.clone() });
        }
    }
    let across = rules.iter().map(|rule| [rule.left, rule.middle(), rule.right, rule.middle() + 1]);
    let down =
        uprights.iter().map(|rule| [rule.middle(), rule.left, rule.middle() + 1, rule.right]);
    across.chain(down).collect()
}

fn is_thin(rule: &Blot) -> bool {
    rule.area <= RULE_WIDTH * rule.width()
}

/// They are given as rows of the transposed picture.
fn long_vertical_runs(picture: &Bitmap) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut lengths = vec![0; picture.width];
    for y in 0..=picture.height {
        for (x, length) in lengths.iter_mut().enumerate() {
            if y < picture.height && picture.pixels[y * picture.width + x] < INK {
                *length += 1;
            } else if *length > 0 {
                if *length >= RULE_LENGTH {
                    runs.push(Run { y: x, columns: y - *length..y });
                }
                *length = 0;
            }
        }
    }
    runs.sort_by_key(|run| (run.y, run.columns.start));
    runs
}

/// `upright` is transposed.
fn meets(upright: &Blot, rule: &Blot) -> bool {
    let across = rule.left <= upright.bottom + CORNER && upright.top <= rule.right + CORNER;
    let down = rule.top <= upright.right + CORNER && upright.left <= rule.bottom + CORNER;
    across && down
}

/// Where the tail of a letter crosses an underline, it stays.
fn erase_rule(picture: &mut Bitmap, rule: &Blot) {
    for run in &rule.runs {
        let free: Vec<usize> =
            run.columns.clone().filter(|&x| !is_crossed(picture, rule, x)).collect();
        for part in free.chunk_by(|a, b| a + 1 == *b) {
            erase(picture, &Run { y: run.y, columns: part[0]..part[0] + part.len() });
        }
    }
}

/// Whether there is ink on both sides of a level rule, beyond its grey fringe.
fn is_crossed(picture: &Bitmap, rule: &Blot, x: usize) -> bool {
    rule.height() < 2 * RULE_WIDTH
        && ink::is_at(picture, x, rule.top.wrapping_sub(2))
        && ink::is_at(picture, x, rule.bottom + 1)
}
