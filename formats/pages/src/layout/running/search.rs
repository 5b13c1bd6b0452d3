//! Collects the lines near an edge of each page, and finds those that repeat.

use std::ops::Range;

use super::candidate::Candidate;
use crate::layout::fragment::{Fragment, strips};
use crate::layout::line::Line;
use crate::layout::numerals::{self, Number};
use crate::layout::page_text::PageText;
use crate::layout::text::Text;
use crate::page::{Glyph, SheetId};

/// The share of the page's height, at each end, in which running lines are looked for.
const ZONE: f32 = 0.2;
/// The share of that zone in which being painted before the body makes a line a footer.
const EARLY_ZONE: f32 = 0.6;
/// The fewest fragments in the middle of a page that show when its body was painted.
const FEWEST_IN_BODY: usize = 3;
/// The most lines of a header or footer, as a letterhead with an address has.
const MAX_LINES: usize = 7;
/// Far more than a line of the smallest print has. Only text that lies on itself comes to this.
const MAX_GLYPHS: usize = 5000;
/// Two lines of so many fragments each are rows of a table, if less than [`ROW_GAP`] ems apart.
const ROW_CELLS: usize = 3;
const ROW_GAP: f32 = 1.5;
/// A line is small print if the next is more than this many times its size.
const SMALL_PRINT: f32 = 1.25;
/// Small print stands apart from the body with so many ems less room.
const SMALL_PRINT_CLEARANCE: f32 = 0.4;
/// How many pages back a line is looked for: left and right pages may have different ones.
const PERIOD: usize = 2;
/// The white space, in ems, that lines need which share nothing but a page number.
const CHANGING_TITLE_CLEARANCE: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    Top,
    Bottom,
}

/// The lines at one edge of the page's upright text, outermost first.
pub(super) fn candidates(page: &PageText, index: usize, edge: Edge) -> Vec<Candidate> {
    let sheet = page.texts.iter().position(Text::is_upright).unwrap_or(0);
    let Some(text) = page.texts.get(sheet) else { return Vec::new() };
    let on = SheetId { page: index as u32, sheet: sheet as u32 };
    let mut strips = strips(&text.fragments);
    if edge == Edge::Bottom {
        strips.reverse();
    }
    let mut found = Vec::new();
    for (position, strip) in strips.iter().take(MAX_LINES).enumerate() {
        let own = &text.fragments[strip.clone()];
        let depth = match edge {
            Edge::Top => own[0].baseline,
            Edge::Bottom => text.height - own[0].baseline,
        };
        let glyphs: usize = own.iter().map(|fragment| fragment.glyphs.len()).sum();
        if depth >= ZONE * text.height || glyphs > MAX_GLYPHS {
            break;
        }
        let line = Line::join(own.to_vec(), on);
        let next = strips.get(position + 1).map(|next| &text.fragments[next.clone()]);
        let is_early_footer = edge == Edge::Bottom
            && depth < EARLY_ZONE * ZONE * text.height
            && is_painted_before_body(text, strip);
        let numbers = numerals::numbers(&line);
        found.push(Candidate {
            fragments: strip.clone(),
            depth,
            clearance: next.map_or(f32::MAX, |next| clearance(&line, &next[0])),
            heads_table: next.is_some_and(|next| heads_table(&line, own, next, text)),
            is_declared: is_early_footer || own.iter().all(|fragment| fragment.has(Glyph::RUNNING)),
            pattern: pattern(&line, &numbers),
            numbers,
            is_scanned: page.skew.is_some(),
            repeats: false,
            stepping: Vec::new(),
            line,
        });
    }
    found
}

/// The white space between a line and the next inwards, in points.
fn gap(line: &Line, next: &Fragment) -> f32 {
    (next.top() - line.bottom()).max(line.top() - next.bottom())
}

fn clearance(line: &Line, next: &Fragment) -> f32 {
    let is_small_print = next.size > SMALL_PRINT * line.size;
    gap(line, next) / line.size + if is_small_print { SMALL_PRINT_CLEARANCE } else { 0.0 }
}

fn heads_table(line: &Line, own: &[Fragment], next: &[Fragment], text: &Text) -> bool {
    let heights = line.baseline.min(next[0].baseline)..line.baseline.max(next[0].baseline);
    let are_rows =
        own.len().min(next.len()) >= ROW_CELLS && gap(line, &next[0]) < ROW_GAP * line.size;
    are_rows || text.rules.stands_in(line.left..line.right, heights)
}

/// Word processors paint the footer before the body.
fn is_painted_before_body(text: &Text, strip: &Range<usize>) -> bool {
    let own = &text.fragments[strip.clone()];
    let mut body = text.fragments[..strip.start]
        .iter()
        .filter(|fragment| (ZONE..1.0 - ZONE).contains(&(fragment.baseline / text.height)));
    body.clone().count() >= FEWEST_IN_BODY
        && body.all(|fragment| own.iter().all(|ours| ours.paint < fragment.paint))
}

fn pattern(line: &Line, numbers: &[Number]) -> String {
    let mut pattern = String::new();
    for (at, glyph) in line.glyphs.iter().enumerate() {
        if !glyph.character.is_whitespace()
            && !numbers.iter().any(|number| number.glyphs.contains(&at))
        {
            pattern.push(glyph.character);
        }
    }
    pattern
}

pub(super) fn find_repeats(all: &mut [Vec<Candidate>]) {
    for later in 1..all.len() {
        let (before, after) = all.split_at_mut(later);
        for (distance, earlier) in (1..).zip(before.iter_mut().rev().take(PERIOD)) {
            for b in &mut after[0] {
                for a in earlier.iter_mut() {
                    if a.is_level_with(b)
                        && let Some(stepping) = repetition(a, b, distance)
                    {
                        a.repeats = true;
                        b.repeats = true;
                        a.stepping.extend(stepping.iter().map(|pair| pair.0));
                        b.stepping.extend(stepping.iter().map(|pair| pair.1));
                    }
                }
            }
        }
    }
}

/// If two lines, `distance` pages apart, are one running line: the positions in each of the numbers
/// that go up with the pages.
fn repetition(a: &Candidate, b: &Candidate, distance: i64) -> Option<Vec<(usize, usize)>> {
    let steps = a.numbers.iter().zip(&b.numbers).map(|(a, b)| b.value - a.value);
    let is_same = a.reads_as(b)
        && a.numbers.len() == b.numbers.len()
        && steps.clone().enumerate().all(|(index, step)| {
            step == 0 || step == distance * a.pages_to_a_sheet() && a.may_count_pages(index)
        });
    if is_same {
        let stepping: Vec<_> = steps
            .enumerate()
            .filter(|&(_, step)| step != 0)
            .map(|(index, _)| (index, index))
            .collect();
        // "Schedule 1" and "Schedule 2" may open two pages in a row.
        let is_heading = stepping.first() == Some(&(0, 0)) && a.opens_with_heading_number();
        return (!is_heading).then_some(stepping);
    }
    // A chapter's title may change beside the page number.
    let pairs = a.numbers_apart().flat_map(|x| b.numbers_apart().map(move |y| (x, y)));
    let stepping: Vec<_> =
        pairs.filter(|&(x, y)| b.numbers[y].value - a.numbers[x].value == distance).collect();
    let is_clear = a.clearance.min(b.clearance) >= CHANGING_TITLE_CLEARANCE;
    (is_clear && !stepping.is_empty()).then_some(stepping)
}
