//! Puts phrases in the order in which a word processor would have painted them: each column or cell
//! to its end.
//!
//! The layout analysis leans on that order, which a picture does not have. It is found from white
//! space and rules.

use std::ops::Range;

use super::phrases::{Phrase, has_border, share_line};

/// The least white space, in ems, between two rows or paragraphs.
const ROW_GAP: f32 = 0.55;
/// The narrowest gutter, in ems.
const GUTTER: f32 = 0.9;
/// The widest space, in ems, of a justified line in a column.
const WIDEST_SPACE: f32 = 1.3;
/// The fewest long lines on each side of the gutter between columns of running text.
const COLUMN_LINES: usize = 8;

/// How deep columns and cells may stand within each other.
const MAX_DEPTH: usize = 6;
/// A line of running text is longer than this many ems.
const LONG_LINE: f32 = 7.0;
/// Baselines that are this many ems apart, more than in double spacing, end a stretch of columns.
const FAR_APART: f32 = 2.6;
/// The same where columns of running text have begun. Both may have a heading at one height.
const FAR_APART_IN_COLUMNS: f32 = 4.0;
/// A rule parts the columns of a page if it reaches so many ems into both. The frayed end of a
/// table's rule may lie in the gutter.
const RULE_REACH: f32 = 2.0;
/// The share of a row's width that a rule must cover. A faint one is found only in part.
const RULED_SHARE: f32 = 0.6;
/// How many ems a rule between two rows may reach into either.
const RULE_SLACK: f32 = 0.2;
/// A label such as `12.3 (a)` is narrower than this many ems, and has at most [`LABEL_WORDS`]
/// words.
const LABEL_WIDTH: f32 = 3.2;
const LABEL_WORDS: usize = 3;
/// With letters, its first word has no more bytes than this, as in `(a)`.
const LABEL_LETTERS: usize = 3;
/// The most bytes of an article or a preposition, as in "der".
const SMALL_WORD: usize = 3;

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

    for part in parts {
        add(part, rules, 0, &mut ordered);
    }
    ordered
}

fn crosses(phrase: &Phrase, gutter: &Range<f32>) -> bool {
    phrase.left < gutter.start - phrase.size && gutter.end + phrase.size < phrase.right
}

fn is_near(above: &Phrase, below: &Phrase) -> bool {
    below.baseline - above.baseline < FAR_APART * above.size.max(below.size)
}

/// Cuts a page at the lines that cross its gutter or stand far apart, and each stretch of prose
/// into its columns.
fn columns(mut phrases: Vec<Phrase>, rules: &[[usize; 4]], gutter: Range<f32>) -> Vec<Vec<Phrase>> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let middle = (gutter.start + gutter.end) / 2.0;

    let mut parts: Vec<Vec<Phrase>> = vec![Vec::new()];
    // The last line of the columns, while nothing else has followed them.
    let mut foot: Option<&Phrase> = None;
    for band in phrases.chunk_by(|a, b| crosses(a, &gutter) == crosses(b, &gutter) && is_near(a, b))
    {
        let (left, right): (Vec<Phrase>, Vec<Phrase>) =
            band.iter().cloned().partition(|own| own.left + own.right < 2.0 * middle);
        let (first, last) = (&band[0], &band[band.len() - 1]);
        let reach = RULE_REACH * first.size;
        let is_parted = rules.iter().any(|&[from, y, to, _]| {
            (first.baseline..last.top()).contains(&(y as f32))
                && from as f32 + reach < gutter.start
                && gutter.end + reach < to as f32
        });
        let may_be_columns = !crosses(first, &gutter) && !is_parted;
        // A footer is one line.
        let goes_on = !share_line(first, last)
            && foot.is_some_and(|foot| {
                first.baseline - foot.baseline < FAR_APART_IN_COLUMNS * first.size
            });
        foot = Some(last);
        match &mut parts[..] {
            [.., upper_left, upper_right, _] if may_be_columns && goes_on => {
                upper_left.extend(left);
                upper_right.extend(right);
            }
            _ if may_be_columns && is_prose(left.iter()) => parts.extend([left, right, Vec::new()]),
            [.., rest] => {
                rest.extend_from_slice(band);
                foot = None;
            }
            [] => {}
        }
    }
    parts
}

/// Whether many lines are long, and at least a quarter of those go on with a sentence.
fn is_prose<'p>(phrases: impl Iterator<Item = &'p Phrase> + Clone) -> bool {
    let long = phrases.filter(|phrase| is_long(phrase));
    let mid_sentence =
        long.clone().filter(|phrase| opens_lowercase(phrase) || breaks_off(phrase)).count();
    let count = long.count();
    count >= COLUMN_LINES && 4 * mid_sentence >= count
}

/// Whether a line ends as no cell does: on a comma, a hyphen, or a word such as "of". In German,
/// many lines of a sentence open with a capital.
fn breaks_off(phrase: &Phrase) -> bool {
    let last = &phrase.words[phrase.words.len() - 1].text;
    last.ends_with([',', '-']) || last.len() <= SMALL_WORD && last.chars().all(char::is_lowercase)
}

fn opens_lowercase(phrase: &Phrase) -> bool {
    phrase.words[0].text.starts_with(char::is_lowercase)
}

fn add(mut phrases: Vec<Phrase>, rules: &[[usize; 4]], depth: usize, ordered: &mut Vec<Phrase>) {
    phrases.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let rows = rows(&phrases, rules);
    let mut next = 0;
    while next < rows.len() {
        let start = rows[next].start;
        // As many rows as one gutter runs through may be columns of running text.
        let parted = (next..rows.len())
            .map_while(|last| Some((last, wide_gutter(&phrases[start..rows[last].end])?)));
        let (last, cuts) = match parted.last() {
            Some((last, gutter)) if are_columns(&phrases[start..rows[last].end], gutter, rules) => {
                (last, vec![gutter])
            }
            _ => (next, cell_borders(&phrases[rows[next].clone()], rules)),
        };
        let taken = &phrases[start..rows[last].end];
        if cuts.is_empty() || depth == MAX_DEPTH {
            add_lines(taken.to_vec(), ordered);
        } else {
            let mut parts = vec![Vec::new(); cuts.len() + 1];
            for phrase in taken {
                parts[cuts.partition_point(|&cut| cut < phrase.left)].push(phrase.clone());
            }
            for part in parts {
                add(part, rules, depth + 1, ordered);
            }
        }
        next = last + 1;
    }
}

fn add_lines(mut phrases: Vec<Phrase>, ordered: &mut Vec<Phrase>) {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    for line in phrases.chunk_by_mut(share_line) {
        line.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    ordered.append(&mut phrases);
}

fn is_ruled(rules: &[[usize; 4]], heights: Range<f32>, width: Range<f32>) -> bool {
    rules.iter().any(|&[left, top, right, _]| {
        let covered = width.end.min(right as f32) - width.start.max(left as f32);
        heights.contains(&(top as f32)) && covered >= RULED_SHARE * (width.end - width.start)
    })
}

/// Cuts phrases, sorted by their tops, where white space or a rule runs across all of them.
fn rows(phrases: &[Phrase], rules: &[[usize; 4]]) -> Vec<Range<usize>> {
    let mut rows: Vec<Range<usize>> = Vec::new();
    let mut bottom = f32::MIN;
    for (index, phrase) in phrases.iter().enumerate() {
        match rows.last_mut() {
            Some(row) if !opens_row(phrase, &phrases[row.clone()], bottom, rules) => {
                row.end = index + 1
            }
            _ => rows.push(index..index + 1),
        }
        bottom = bottom.max(phrase.bottom());
    }
    rows
}

/// Whether a phrase is parted from the `row` so far, which ends at `bottom`.
fn opens_row(phrase: &Phrase, row: &[Phrase], bottom: f32, rules: &[[usize; 4]]) -> bool {
    let width = row.iter().fold(phrase.left..phrase.right, |all, next| {
        all.start.min(next.left)..all.end.max(next.right)
    });
    // Within one box of a grid, a gap is only that between two paragraphs.
    let is_boxed = rules.iter().any(|&[x, top, _, end]| {
        let runs_past_gap =
            (top as f32) < bottom - phrase.size / 2.0 && phrase.baseline < end as f32;
        width.contains(&(x as f32)) && runs_past_gap
    });
    let is_spaced = !is_boxed && phrase.top() - bottom > ROW_GAP * phrase.size;
    let slack = RULE_SLACK * phrase.size;
    is_spaced || is_ruled(rules, bottom - slack..phrase.top() + slack, width)
}

/// The middles of the gaps that run from the top of all `phrases` to their bottom, each with the
/// phrases before it.
fn gutters(phrases: &[Phrase]) -> Vec<(f32, Vec<&Phrase>)> {
    let mut sorted: Vec<&Phrase> = phrases.iter().collect();
    sorted.sort_by(|a, b| a.left.total_cmp(&b.left));

    let mut found = Vec::new();
    let mut before = Vec::new();
    let mut right = f32::MAX;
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
    phrase.ems() > LONG_LINE
}

fn wide_gutter(phrases: &[Phrase]) -> Option<f32> {
    gutters(phrases)
        .into_iter()
        .find(|(_, before)| before.iter().any(|phrase| is_long(phrase)))
        .map(|(middle, _)| middle)
}

fn are_columns(phrases: &[Phrase], gutter: f32, rules: &[[usize; 4]]) -> bool {
    let heights = phrases[0].baseline..phrases[phrases.len() - 1].top();
    is_prose(phrases.iter().filter(|own| own.left < gutter))
        && is_prose(phrases.iter().filter(|own| own.left >= gutter))
        && !is_ruled(rules, heights, gutter..gutter)
}

fn is_label(phrase: &Phrase) -> bool {
    let first = &phrase.words[0].text;
    let is_word = first.len() > LABEL_LETTERS && first.contains(char::is_alphabetic);
    phrase.ems() < LABEL_WIDTH && phrase.words.len() <= LABEL_WORDS && !is_word
}

/// Whether the gap at `x` is a space of a justified line, under which a short last line ends.
fn is_stretched_space(row: &[Phrase], x: f32, rules: &[[usize; 4]]) -> bool {
    let (before, after): (Vec<&Phrase>, Vec<&Phrase>) = row.iter().partition(|own| own.left < x);
    let Some(next) = after.iter().min_by(|a, b| a.left.total_cmp(&b.left)) else { return false };
    let is_just_before = |last: &&Phrase| {
        share_line(last, next)
            && next.left - last.right < WIDEST_SPACE * next.size
            && !has_border(rules, last.right..next.left, next)
    };
    opens_lowercase(next)
        && after.iter().all(|other| share_line(next, other))
        && before.iter().any(is_just_before)
}

/// Where one row is cut into cells. Lines that all have the same cells are rows themselves, and are
/// read across.
fn cell_borders(row: &[Phrase], rules: &[[usize; 4]]) -> Vec<f32> {
    let borders = gutters(row).into_iter().filter(|(middle, before)| {
        !before.iter().all(|phrase| is_label(phrase)) && !is_stretched_space(row, *middle, rules)
    });
    let cuts: Vec<f32> = borders.map(|(middle, _)| middle).collect();
    let Some(&first) = cuts.first() else { return cuts };
    let (left, right): (Vec<&Phrase>, Vec<&Phrase>) =
        row.iter().partition(|phrase| phrase.left < first);

    // A line opens a row if a text begins on both sides of the first border.
    let beginnings = left.iter().filter(|phrase| !opens_lowercase(phrase));
    let openers = beginnings.filter(|phrase| {
        right.iter().any(|other| share_line(phrase, other) && !opens_lowercase(other))
    });
    let is_tight_table = left.len() > 2 && 4 * openers.count() > 3 * left.len();
    if is_tight_table { Vec::new() } else { cuts }
}

#[cfg(test)]
mod tests {
    use super::{Phrase, order};
    use crate::Word;

    /// Whether two columns of such lines, with a gap of 3.5 ems after the tenth, are read in turn.
    fn are_read_down(first_word: &str, last_word: &str, rules: &[[usize; 4]]) -> bool {
        let words = [first_word, last_word].map(|text| Word::new(text.to_owned(), [0; 4], 90.0, 0));
        let baselines =
            (1..=13).map(|line| 50.0 * line as f32 + if line > 10 { 90.0 } else { 0.0 });
        let phrases = baselines.flat_map(|baseline| {
            [100.0, 1000.0].map(|left| Phrase {
                words: words.to_vec(),
                left,
                right: left + 800.0,
                baseline,
                size: 40.0,
            })
        });
        order(phrases.collect(), rules, Some(900..1000)).is_sorted_by_key(|own| own.left)
    }

    #[test]
    fn columns_go_on_past_a_gap_in_both_and_past_the_frayed_end_of_a_rule() {
        assert!(are_read_down("pays", "Supplier", &[]));
        assert!(are_read_down("pays", "Supplier", &[[100, 260, 990, 261]]));
        assert!(!are_read_down("pays", "Supplier", &[[100, 260, 1800, 261]]));
    }

    #[test]
    fn the_wide_space_of_a_first_line_is_no_gutter_unless_a_rule_stands_in_it() {
        let phrase = |text: &str, left: f32, baseline: f32| Phrase {
            words: vec![Word::new(text.to_owned(), [0; 4], 90.0, 0)],
            left,
            right: left + 200.0,
            baseline,
            size: 40.0,
        };
        let row = [
            phrase("payable", 0.0, 100.0),
            phrase("before", 245.0, 100.0),
            phrase("March", 0.0, 148.0),
        ];
        let second =
            |rules: &[[usize; 4]]| order(row.to_vec(), rules, None)[1].words[0].text.clone();
        assert_eq!([second(&[]), second(&[[220, 50, 221, 200]])], ["before", "March"]);
    }

    #[test]
    fn lines_that_open_with_capitals_are_prose_if_they_break_off() {
        assert!(are_read_down("Vertrag", "der", &[]) && are_read_down("Vertrag", "Leis-", &[]));
        assert!(!are_read_down("Annual", "licence", &[]));
    }
}
