//! Puts phrases in the order in which a word processor would have painted them: each column or cell to its end.
//!
//! The layout analysis leans on that order, which a picture does not have. It is found from white space and rules.

use std::ops::Range;

use super::phrases::{Phrase, share_line};

/// The least white space, in ems, between two rows or paragraphs.
const ROW_GAP: f32 = 0.55;
/// The narrowest gutter, in ems.
const GUTTER: f32 = 0.9;
/// The fewest long lines on each side of the gutter between columns of running text.
const COLUMN_LINES: usize = 8;
const MAX_DEPTH: usize = 6;

/// `rules` are the left, top, right and bottom of the page's lines.
pub(super) fn order(
    phrases: Vec<Phrase>,
    rules: &[[usize; 4]],
    gutter: Option<Range<usize>>,
) -> Vec<Phrase> {
    let mut ordered = Vec::with_capacity(phrases.len());
    let parts = match gutter {
        Some(gutter) => columns(phrases, rules, gutter.start as f32..gutter.end as f32),
        None => vec![phrases],
    };
    parts.into_iter().for_each(|part| add(part, rules, 0, &mut ordered));
    ordered
}

/// Cuts a page at the lines that cross its gutter or stand far apart, and each stretch of prose into its columns.
fn columns(mut phrases: Vec<Phrase>, rules: &[[usize; 4]], gutter: Range<f32>) -> Vec<Vec<Phrase>> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let middle = (gutter.start + gutter.end) / 2.0;
    let crosses =
        |own: &Phrase| own.left < gutter.start - own.size && gutter.end + own.size < own.right;
    let is_near = |a: &Phrase, b: &Phrase| b.baseline - a.baseline < 2.6 * a.size.max(b.size);
    let mut parts = vec![Vec::new()];
    for band in phrases.chunk_by(|a, b| crosses(a) == crosses(b) && is_near(a, b)) {
        let (left, right): (Vec<Phrase>, Vec<Phrase>) =
            band.iter().cloned().partition(|own| own.left + own.right < 2.0 * middle);
        let heights = band[0].baseline..band[band.len() - 1].top();
        if !crosses(&band[0]) && is_prose(left.iter()) && !is_ruled(rules, heights, gutter.clone())
        {
            parts.extend([left, right, Vec::new()]);
        } else if let Some(rest) = parts.last_mut() {
            rest.extend_from_slice(band);
        }
    }
    parts
}

/// Whether many lines are long, and go on with the sentence of the one before.
fn is_prose<'p>(phrases: impl Iterator<Item = &'p Phrase> + Clone) -> bool {
    let long = phrases.filter(|phrase| is_long(phrase));
    let open =
        long.clone().filter(|phrase| phrase.words[0].text.starts_with(char::is_lowercase)).count();
    long.clone().count() >= COLUMN_LINES && 4 * open >= long.count()
}

fn add(mut phrases: Vec<Phrase>, rules: &[[usize; 4]], depth: usize, ordered: &mut Vec<Phrase>) {
    phrases.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let rows = rows(&phrases, rules);
    let mut next = 0;
    while next < rows.len() {
        let through = |last: usize| &phrases[rows[next].start..rows[last].end];
        let mut parted =
            (next..rows.len()).map_while(|last| Some((last, wide_gutter(through(last))?)));
        let columns = parted
            .by_ref()
            .last()
            .filter(|&(last, gutter)| are_columns(through(last), gutter, rules));
        let (last, cuts) = columns.map_or_else(
            || (next, cell_borders(through(next))),
            |(last, gutter)| (last, vec![gutter]),
        );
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
    phrases
        .chunk_by_mut(share_line)
        .for_each(|line| line.sort_by(|a, b| a.left.total_cmp(&b.left)));
    ordered.append(&mut phrases);
}

fn is_ruled(rules: &[[usize; 4]], heights: Range<f32>, width: Range<f32>) -> bool {
    rules.iter().any(|&[left, top, right, _]| {
        // A faint rule is found only in part.
        let covered = width.end.min(right as f32) - width.start.max(left as f32);
        heights.contains(&(top as f32)) && covered >= 0.6 * (width.end - width.start)
    })
}

/// Cuts phrases, sorted by their tops, where white space or a rule runs across all of them.
fn rows(phrases: &[Phrase], rules: &[[usize; 4]]) -> Vec<Range<usize>> {
    let (mut rows, mut bottom) = (Vec::<Range<usize>>::new(), f32::MIN);
    for (index, phrase) in phrases.iter().enumerate() {
        let is_apart = |row: &Range<usize>| {
            let width = phrases[row.start..=index].iter().fold(f32::MAX..f32::MIN, |all, next| {
                all.start.min(next.left)..all.end.max(next.right)
            });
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
    phrase.ems() > 7.0
}

fn wide_gutter(phrases: &[Phrase]) -> Option<f32> {
    gutters(phrases)
        .into_iter()
        .find(|(_, before)| before.iter().any(|phrase| is_long(phrase)))
        .map(|(middle, _)| middle)
}

fn are_columns(phrases: &[Phrase], gutter: f32, rules: &[[usize; 4]]) -> bool {
    [true, false]
        .into_iter()
        .all(|is_left| is_prose(phrases.iter().filter(|own| (own.left < gutter) == is_left)))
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
    let cuts: Vec<f32> = gutters(row)
        .into_iter()
        .filter(|(_, before)| !is_label(before))
        .map(|(middle, _)| middle)
        .collect();
    let Some(&first) = cuts.first() else { return cuts };
    let (left, right): (Vec<&Phrase>, Vec<&Phrase>) =
        row.iter().partition(|phrase| phrase.left < first);
    let opens_row = |phrase: &&&Phrase| {
        !phrase.words[0].text.starts_with(char::is_lowercase)
            && right.iter().any(|other| {
                share_line(phrase, other) && !other.words[0].text.starts_with(char::is_lowercase)
            })
    };
    let is_tight_table =
        left.len() > 2 && 4 * left.iter().filter(opens_row).count() > 3 * left.len();
    if is_tight_table { Vec::new() } else { cuts }
}
