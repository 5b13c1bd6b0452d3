//! Puts phrases in the order in which a word processor would have painted them: each column or cell to its end.
//!
//! The layout analysis leans on that order, which a picture does not have. It is found from white space and rules.

use std::ops::Range;

use super::phrases::Phrase;

/// The least white space, in ems, between two rows or paragraphs.
const ROW_GAP: f32 = 0.55;
/// The narrowest gutter, in ems.
const GUTTER: f32 = 0.9;
/// The fewest long lines on each side of the gutter between columns of running text.
const COLUMN_LINES: usize = 8;
const MAX_DEPTH: usize = 6;

/// `rules` are the left, top, right and bottom of the page's lines.
pub(super) fn order(phrases: Vec<Phrase>, rules: &[[usize; 4]]) -> Vec<Phrase> {
    let mut ordered = Vec::with_capacity(phrases.len());
    add(phrases, rules, 0, &mut ordered);
    ordered
}

fn add(mut phrases: Vec<Phrase>, rules: &[[usize; 4]], depth: usize, ordered: &mut Vec<Phrase>) {
    phrases.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let rows = rows(&phrases, rules);
    let mut next = 0;
    while next < rows.len() {
        let through = |last: usize| &phrases[rows[next].start..rows[last].end];
        let mut parted = (next..rows.len()).map_while(|last| Some((last, wide_gutter(through(last))?)));
        let columns =
            parted.by_ref().last().filter(|&(last, gutter)| are_columns(through(last), gutter, rules));
        let (last, cuts) = columns
            .map_or_else(|| (next, cell_borders(through(next))), |(last, gutter)| (last, vec![gutter]));
        if cuts.is_empty() || depth == MAX_DEPTH {
            add_lines(through(last).to_vec(), ordered);
        } else {
            let mut parts = vec![Vec::new(); cuts.len() + 1];
            through(last).iter().for_each(|phrase| {
                parts[cuts.partition_point(|&cut| cut < phrase.left)].push(phrase.clone())
            });
            parts.into_iter().for_each(|part| add(part, rules, depth + 1, ordered));
        }
        next = last + 1;
    }
}

fn add_lines(mut phrases: Vec<Phrase>, ordered: &mut Vec<Phrase>) {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    phrases.chunk_by_mut(share_line).for_each(|line| line.sort_by(|a, b| a.left.total_cmp(&b.left)));
    ordered.append(&mut phrases);
}

fn share_line(a: &Phrase, b: &Phrase) -> bool {
    (a.baseline - b.baseline).abs() < 0.35 * a.size.min(b.size)
}

fn is_ruled(rules: &[[usize; 4]], heights: Range<f32>, width: Range<f32>) -> bool {
    rules.iter().any(|&[left, top, right, _]| {
        heights.contains(&(top as f32)) && left as f32 <= width.start + 9.0 && width.end <= right as f32 + 9.0
    })
}

/// Cuts phrases, sorted by their tops, where white space or a rule runs across all of them.
fn rows(phrases: &[Phrase], rules: &[[usize; 4]]) -> Vec<Range<usize>> {
    let (mut rows, mut bottom) = (Vec::<Range<usize>>::new(), f32::MIN);
    for (index, phrase) in phrases.iter().enumerate() {
        let is_apart = |row: &Range<usize>| {
            let width = phrases[row.start..=index]
                .iter()
                .fold(f32::MAX..f32::MIN, |all, next| all.start.min(next.left)..all.end.max(next.right));
            // Within one box of a grid, a gap is only that between two paragraphs.
            let is_boxed = rules.iter().any(|&[x, top, _, end]| {
                width.contains(&(x as f32))
                    && (top as f32) < bottom - phrase.size / 2.0
                    && phrase.baseline < end as f32
            });
            is_ruled(rules, bottom - 0.2 * phrase.size..phrase.top() + 0.2 * phrase.size, width)
                || !is_boxed && phrase.top() - bottom > ROW_GAP * phrase.size
        };
        match rows.last_mut() {
            Some(row) if !is_apart(row) => row.end = index + 1,
            _ => rows.push(index..index + 1),
        }
        bottom = bottom.max(phrase.bottom());
    }
    rows
}

/// The middles of the gaps that run from the top of all `phrases` to their bottom, each with the phrases before it.
fn gutters(phrases: &[Phrase]) -> Vec<(f32, Vec<&Phrase>)> {
    let mut sorted: Vec<&Phrase> = phrases.iter().collect();
    sorted.sort_by(|a, b| a.left.total_cmp(&b.left));
    let (mut found, mut before, mut right) = (Vec::new(), Vec::new(), f32::MAX);
    for phrase in sorted {
        if phrase.left - right > GUTTER * phrase.size {
            found.push(((right + phrase.left) / 2.0, std::mem::take(&mut before)));
        }
        right = if before.is_empty() { phrase.right } else { right.max(phrase.right) };
        before.push(phrase);
    }
    found
}

fn is_long(phrase: &Phrase) -> bool {
    phrase.ems() > 11.0
}

fn wide_gutter(phrases: &[Phrase]) -> Option<f32> {
    gutters(phrases)
        .into_iter()
        .find(|(_, before)| before.iter().any(|phrase| is_long(phrase)))
        .map(|(middle, _)| middle)
}

fn are_columns(phrases: &[Phrase], gutter: f32, rules: &[[usize; 4]]) -> bool {
    let is_prose = |is_left: bool| {
        let side = || phrases.iter().filter(move |phrase| (phrase.left < gutter) == is_left);
        let open = side()
            .filter(|phrase| is_long(phrase) && !phrase.words[0].text.starts_with(char::is_uppercase))
            .count();
        side().filter(|phrase| is_long(phrase)).count() >= COLUMN_LINES && 5 * open >= 2 * side().count()
    };
    is_prose(true)
        && is_prose(false)
        && !is_ruled(rules, phrases[0].baseline..phrases[phrases.len() - 1].top(), gutter..gutter)
}

/// Where one row is cut into cells. Lines that all have the same cells are rows themselves, and are read across.
fn cell_borders(row: &[Phrase]) -> Vec<f32> {
    let is_label = |phrases: &[&Phrase]| {
        phrases.iter().all(|phrase| {
            phrase.ems() < 3.2
                && phrase.words.len() <= 3
                && !phrase.words[0]
                    .text
                    .trim_end_matches(['.', ')'])
                    .contains(|c: char| c.is_alphabetic() && phrase.words[0].text.len() > 3)
        })
    };
    let cuts: Vec<f32> =
        gutters(row).into_iter().filter(|(_, before)| !is_label(before)).map(|(middle, _)| middle).collect();
    let Some(&first) = cuts.first() else { return cuts };
    let (left, right): (Vec<&Phrase>, Vec<&Phrase>) = row.iter().partition(|phrase| phrase.left < first);
    let opens_row = |phrase: &&&Phrase| {
        !phrase.words[0].text.starts_with(char::is_lowercase)
            && right.iter().any(|other| {
                share_line(phrase, other) && !other.words[0].text.starts_with(char::is_lowercase)
            })
    };
    let is_tight_table = left.len() > 2 && 4 * left.iter().filter(opens_row).count() > 3 * left.len();
    if is_tight_table { Vec::new() } else { cuts }
}
