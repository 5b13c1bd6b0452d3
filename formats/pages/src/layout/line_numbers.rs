//! Removes the numbers that count the lines in a margin, as pleadings and drafts of bills have
//! them.

use std::ops::Range;

use super::fragment::{Fragment, strips};
use super::page_text::PageText;
use super::text::Text;

/// The most digits of a line number.
const MAX_DIGITS: usize = 5;
/// Every line is numbered, or every fifth or tenth.
const STEPS: [u32; 3] = [1, 5, 10];
/// Fewer numbers than this say nothing by themselves.
const FEWEST: usize = 4;
/// A page has no more than these where every tenth line is numbered.
const FEWEST_TENS: usize = 3;
/// So many numbers that are painted in one go are no list, whose labels are painted with its items.
const FEWEST_PAINTED_APART: usize = 10;
/// A line of running text is longer than this many ems, and the cell of a numbered row seldom is.
const LONG_LINE: f32 = 8.0;

/// A bare number in a margin.
#[derive(Clone, Copy)]
struct Number {
    /// The position of its fragment.
    index: usize,
    value: u32,
}

pub(super) fn remove(pages: &mut [PageText]) {
    let margins: Vec<Vec<Number>> = pages
        .iter()
        .map(|page| page.texts.first().map(margin_numbers).unwrap_or_default())
        .collect();
    let sure = pages
        .iter()
        .zip(&margins)
        .find(|(page, numbers)| page.texts.first().is_some_and(|text| counts_lines(text, numbers)));
    let Some((page, numbers)) = sure else { return };
    let edge = page.texts[0].fragments[numbers[0].index].right;
    for (page, numbers) in pages.iter_mut().zip(margins).filter(|(_, numbers)| !numbers.is_empty())
    {
        let text = &mut page.texts[0];
        let first = &text.fragments[numbers[0].index];
        // A short page has too few lines to tell, and follows the others.
        let is_like_the_others =
            (first.right - edge).abs() < first.size && step(&numbers).is_some();
        if is_like_the_others || counts_lines(text, &numbers) {
            let mut index = 0;
            text.fragments.retain(|_| {
                index += 1;
                !is_among(&numbers, index - 1)
            });
        }
    }
}

fn is_among(numbers: &[Number], index: usize) -> bool {
    numbers.binary_search_by_key(&index, |number| number.index).is_ok()
}

fn value(fragment: &Fragment) -> Option<u32> {
    if fragment.glyphs.len() > MAX_DIGITS || !fragment.first().is_ascii_digit() {
        return None;
    }
    fragment.text().parse().ok()
}

/// The bare numbers that stand to one side of all the text at their height.
fn margin_numbers(text: &Text) -> Vec<Number> {
    let fragments = &text.fragments;
    let numbers: Vec<Number> = fragments
        .iter()
        .enumerate()
        .filter_map(|(index, fragment)| Some(Number { index, value: value(fragment)? }))
        .collect();
    let (Some(first), Some(last)) = (numbers.first(), numbers.last()) else { return numbers };
    let heights = fragments[first.index].top()..=fragments[last.index].bottom();
    let mut left = f32::MAX;
    let mut right = f32::MIN;
    for fragment in fragments {
        if heights.contains(&fragment.baseline) && value(fragment).is_none() {
            left = left.min(fragment.left);
            right = right.max(fragment.right);
        }
    }
    let on_right = numbers.iter().copied().filter(|number| fragments[number.index].left > right);
    let on_left = numbers.iter().copied().filter(|number| fragments[number.index].right < left);
    std::cmp::max_by_key(on_right.collect(), on_left.collect(), Vec::len)
}

/// By how much the numbers go up, if nine in ten of them do so evenly.
fn step(numbers: &[Number]) -> Option<u32> {
    STEPS.into_iter().find(|step| {
        let even = numbers.windows(2).filter(|pair| pair[1].value == pair[0].value + step).count();
        10 * even >= 9 * (numbers.len() - 1)
    })
}

/// Numbered rows and list items begin something new. Line numbers also stand beside the middle of a
/// sentence.
fn counts_lines(text: &Text, numbers: &[Number]) -> bool {
    if numbers.len() < FEWEST_TENS {
        return false;
    }
    let Some(step) = step(numbers).filter(|&step| step == 10 || numbers.len() >= FEWEST) else {
        return false;
    };
    let strips = strips(&text.fragments);
    if are_first_column(text, numbers, step, &strips) {
        return false;
    }
    let mut numbered = 0;
    let mut mid_sentence = 0;
    for strip in strips.iter().filter(|&strip| strip.clone().any(|index| is_among(numbers, index)))
    {
        let words = strip
            .clone()
            .filter(|&index| !is_among(numbers, index))
            .map(|index| &text.fragments[index]);
        if let Some(first) = words.min_by(|a, b| a.left.total_cmp(&b.left)) {
            numbered += 1;
            mid_sentence += usize::from(first.first().is_lowercase() && first.ems() > LONG_LINE);
        }
    }
    let covers_most_lines = 10 * numbers.len() * step as usize >= 7 * strips.len();
    // If every line opens in small letters, they are the items of a list.
    let reads_as_prose = 4 * mid_sentence >= numbered && mid_sentence < numbered;
    let skips_lines_of_prose = step > 1 && mid_sentence > 0;
    covers_most_lines
        && (reads_as_prose || skips_lines_of_prose || are_painted_apart(text, numbers))
}

/// Whether the numbers open the rows of a table: most have a rule between them, or they go up by
/// far more than the lines between them. Empty lines may be counted too.
fn are_first_column(text: &Text, numbers: &[Number], step: u32, strips: &[Range<usize>]) -> bool {
    let line = |number: &Number| strips.partition_point(|strip| strip.end <= number.index);
    let are_rows = |pair: &&[Number]| {
        let [above, below] = [pair[0], pair[1]].map(|number| &text.fragments[number.index]);
        2 * (line(&pair[1]) - line(&pair[0])) + 1 < step as usize
            || text.rules.lies_across(above.baseline..below.baseline, above.left)
    };
    2 * numbers.windows(2).filter(are_rows).count() >= numbers.len()
}

/// Whether many numbers were painted in one go, with two other fragments among them at most.
fn are_painted_apart(text: &Text, numbers: &[Number]) -> bool {
    let paints = numbers.iter().map(|number| text.fragments[number.index].paint as usize);
    let span = paints.clone().max().unwrap_or(0) - paints.min().unwrap_or(0);
    numbers.len() >= FEWEST_PAINTED_APART && span < numbers.len() + 2
}
