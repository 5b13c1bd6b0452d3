//! Reads a dash that stands alone in a ruled cell, by its shape. A recogniser mostly skips it.
//!
//! Lengths are in pixels at 300 dpi.

use std::ops::Range;

use super::ink::Blot;
use super::phrases::{Phrase, letters_in};
use crate::Word;
use crate::recogniser::CERTAIN;

/// From a hyphen of 10 points to a long dash of 14.
const LENGTHS: Range<usize> = 11..60;
const THICKEST: usize = 6;
/// Nothing else is so near to it. The pieces of a broken rule or a signature are.
const CLEARANCE: usize = 30;
/// What is as near as this to a level rule is a scrap of that.
const RULE_CLEARANCE: usize = 10;
/// How many ems above the baseline it lies.
const HEIGHT: f32 = 0.27;

pub(super) fn is_dash(blot: &Blot) -> bool {
    LENGTHS.contains(&blot.width())
        && blot.height() <= THICKEST
        && blot.width() >= 2 * blot.height()
}

/// A phrase for each of the `dashes` that is alone in a cell, and in none of the `phrases`.
pub(super) fn lone(
    dashes: &[Blot],
    letters: &[Blot],
    rules: &[[usize; 4]],
    phrases: &[Phrase],
) -> Vec<Phrase> {
    let as_phrase = |dash: &Blot| {
        let (left, right, middle) = (dash.left as f32, dash.right as f32, dash.middle() as f32);
        let off_line = |own: &Phrase| (own.baseline - HEIGHT * own.size - middle).abs();
        let level = phrases.iter().filter(|own| off_line(own) < own.size / 2.0);
        if level.clone().any(|own| own.left < right && left < own.right) {
            return None;
        }
        // The rest of its row gives it a size and a line.
        let &Phrase { baseline, size, .. } = level.max_by_key(|own| own.words.len())?;
        let words = vec![Word::new("–".to_owned(), dash.bounds(), CERTAIN, 0)];
        Some(Phrase { words, left, right, baseline, size })
    };
    let alone =
        dashes.iter().filter(|dash| is_in_cell(dash, rules) && is_alone(dash, dashes, letters));
    alone.filter_map(as_phrase).collect()
}

fn is_in_cell(dash: &Blot, rules: &[[usize; 4]]) -> bool {
    let y = dash.middle();
    let mut borders = rules.iter().filter(|&&[_, top, _, bottom]| (top..bottom).contains(&y));
    let is_scrap =
        |&[_, top, _, bottom]: &[usize; 4]| bottom == top + 1 && top.abs_diff(y) <= RULE_CLEARANCE;
    borders.clone().any(|&[x, ..]| x < dash.left)
        && borders.any(|&[x, ..]| x > dash.right)
        && !rules.iter().any(is_scrap)
}

fn is_alone(dash: &Blot, dashes: &[Blot], letters: &[Blot]) -> bool {
    let around = [
        dash.left.saturating_sub(CLEARANCE),
        dash.top.saturating_sub(CLEARANCE / 2),
        dash.right + CLEARANCE,
        dash.bottom + CLEARANCE / 2,
    ];
    letters_in(letters, around).next().is_none() && letters_in(dashes, around).count() == 1
}

#[test]
fn a_dash_is_read_in_a_cell_and_not_outside_one_or_along_a_rule() {
    use super::ink;
    let mut picture = onediff_pages::Bitmap::white(600, 200);
    (88..91).for_each(|y| picture.row_mut(y)[320..342].fill(0));
    let mut dashes = ink::blots(ink::runs(&picture, ink::INK));
    dashes.retain(is_dash);
    let name = Phrase { words: Vec::new(), left: 20.0, right: 200.0, baseline: 100.0, size: 42.0 };
    let read = |rules: &[[usize; 4]]| lone(&dashes, &[], rules, std::slice::from_ref(&name)).len();
    let (left, right) = ([300, 50, 301, 120], [500, 50, 501, 120]);
    assert_eq!(
        [read(&[left, right]), read(&[left]), read(&[left, right, [0, 90, 300, 91]])],
        [1, 0, 0]
    );
}
