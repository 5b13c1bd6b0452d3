//! Finds the page numbers of a table of contents or an index, which change whenever the layout
//! does.
//!
//! A price list looks much the same, and its numbers must never be hidden. So entries count only in
//! a run whose numbers could all be pages, under a heading that says what it is or with leaders to
//! titles that recur.

use std::ops::Range;

use onediff_language::WordList;

use super::line::Line;
use super::numerals::roman;
use super::order::{Item, Row};
use crate::page::Glyph;

/// How many other lines may stand between two entries: a wrapped title, or a part's heading.
const MAX_GAP: usize = 4;
/// The fewest entries of an index.
const INDEX_ENTRIES: usize = 8;

/// The fewest entries under the heading of a table of contents.
const HEADED_ENTRIES: usize = 2;
/// The fewest entries with leaders, where there is no such heading.
const DOTTED_ENTRIES: usize = 3;
/// How many of the first titles are looked for in the text.
const TITLES_SOUGHT: usize = 4;
/// The fewest dots of a leader.
const LEADER_DOTS: usize = 3;
/// The most cells of an entry: a label, a title and a page.
const ENTRY_CELLS: usize = 3;
/// The most characters of a page number, as in `xviii`.
const NUMBER_LENGTH: usize = 5;
/// A line of this many glyphs is a sentence that mentions the contents, not their heading.
const HEADING_LENGTH: usize = 40;
/// By how many pages a number may pass the last one, as where the contents were not updated.
const SPARE_PAGES: i64 = 2;

struct Entry {
    item: usize,
    /// What stands between the title and the number; none where the number is a cell of its own.
    leader: Option<Range<usize>>,
    has_dots: bool,
    page: i64,
}

/// The pages before the body have Roman numerals, and all count as page 0.
fn page_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| roman(text).map(|_| 0))
}

fn entry(index: usize, item: &Item) -> Option<Entry> {
    match item {
        Item::Row(row) => row_entry(index, row),
        Item::Line(line) => line_entry(index, line),
        Item::Picture(..) => None,
    }
}

fn row_entry(item: usize, row: &Row) -> Option<Entry> {
    let last = row.cells.last().filter(|_| row.cells.len() <= ENTRY_CELLS)?;
    let [Item::Line(number)] = &last.items[..] else { return None };
    Some(Entry { item, leader: None, has_dots: false, page: page_number(&number.text())? })
}

fn line_entry(item: usize, line: &Line) -> Option<Entry> {
    let end = start_of_tail(&line.glyphs, |c| c.is_ascii_alphanumeric());
    let start = start_of_tail(&line.glyphs[..end], |c| c.is_whitespace() || ".·…_‥・".contains(c));
    let number = end..line.glyphs.len();
    let signs = &line.glyphs[start..end];
    let has_dots =
        signs.iter().filter(|glyph| !glyph.character.is_whitespace()).count() >= LEADER_DOTS;
    let has_leader = has_dots || signs.iter().any(|glyph| glyph.character == '\t');
    // A title that fills its line leaves the next to the leader.
    if start == 0 && !has_dots || !has_leader || !(1..=NUMBER_LENGTH).contains(&number.len()) {
        return None;
    }
    Some(Entry {
        item,
        leader: Some(start..end),
        has_dots,
        page: page_number(&line.slice(number))?,
    })
}

/// Whether a line is a title, a row of dots and a number.
pub(super) fn is_dotted_entry(line: &Line) -> bool {
    line_entry(0, line).is_some_and(|entry| entry.has_dots)
}

/// Where the characters begin that end `glyphs` and all satisfy `belongs`.
fn start_of_tail(glyphs: &[Glyph], belongs: impl Fn(char) -> bool) -> usize {
    glyphs.iter().rposition(|glyph| !belongs(glyph.character)).map_or(0, |at| at + 1)
}

fn is_heading(item: &Item, list: WordList) -> bool {
    let Some(line) = item.line().filter(|line| line.glyphs.len() < HEADING_LENGTH) else {
        return false;
    };
    let text = line.text().to_lowercase();
    list.words().iter().any(|word| text.contains(word))
}

fn is_under(flow: &[Item], run: &[Entry], list: WordList) -> bool {
    flow[..run[0].item].iter().rev().take(MAX_GAP).any(|item| is_heading(item, list))
}

fn is_contents(flow: &[Item], run: &[Entry]) -> bool {
    let is_headed = run.len() >= HEADED_ENTRIES
        && (is_under(flow, run, WordList::Contents) || is_under(flow, run, WordList::Index));
    let is_dotted = run.iter().filter(|entry| entry.has_dots).count() >= DOTTED_ENTRIES;
    is_headed || is_dotted && titles_recur(flow, run)
}

fn flag(glyphs: &mut [Glyph]) {
    for glyph in glyphs {
        glyph.flags |= Glyph::PAGE_NUMBER;
    }
}

/// Flags the page numbers, and makes each leader one tab.
pub(super) fn mark(flow: &mut [Item], pages: usize) {
    let last_page = pages as i64 + SPARE_PAGES;
    let entries = flow.iter().enumerate().filter_map(|(index, item)| entry(index, item));
    let entries: Vec<Entry> = entries.filter(|entry| entry.page <= last_page).collect();
    for run in entries.chunk_by(|a, b| b.item - a.item <= MAX_GAP + 1) {
        // Only an index is not in the order of the pages.
        let is_index = run.len() >= INDEX_ENTRIES
            && is_under(flow, run, WordList::Index)
            && run.iter().all(|entry| entry.leader.is_some());
        let in_order = run.chunk_by(|a, b| is_index || a.page <= b.page);
        let accepted: Vec<&[Entry]> = in_order.filter(|run| is_contents(flow, run)).collect();
        for entry in accepted.into_iter().flatten() {
            mark_entry(&mut flow[entry.item], entry.leader.clone());
        }
    }
    mark_indexes(flow, last_page);
}

fn mark_entry(item: &mut Item, leader: Option<Range<usize>>) {
    match (item, leader) {
        (Item::Line(line), Some(leader)) => {
            flag(&mut line.glyphs[leader.end..]);
            let right = line.glyphs[leader.end - 1].right;
            let tab = Glyph { character: '\t', right, flags: 0, ..line.glyphs[leader.start] };
            line.glyphs.splice(leader, [tab]);
        }
        (Item::Row(row), _) => {
            if let Some(Item::Line(number)) =
                row.cells.last_mut().and_then(|cell| cell.items.last_mut())
            {
                flag(&mut number.glyphs);
            }
        }
        _ => {}
    }
}

fn letters(glyphs: &[Glyph]) -> impl Iterator<Item = char> {
    glyphs
        .iter()
        .map(|glyph| glyph.character)
        .filter(|c| c.is_alphabetic())
        .flat_map(char::to_lowercase)
}

/// Whether one of the first entries names a heading that stands later in the text.
fn titles_recur(flow: &[Item], run: &[Entry]) -> bool {
    let later = flow[run[run.len() - 1].item + 1..].iter().filter_map(Item::line);
    run.iter().take(TITLES_SOUGHT).any(|entry| {
        let Some((line, leader)) = flow[entry.item].line().zip(entry.leader.as_ref()) else {
            return false;
        };
        let title: Vec<char> = letters(&line.glyphs[..leader.start]).collect();
        !title.is_empty()
            && later
                .clone()
                .any(|other| letters(&other.glyphs).take(title.len()).eq(title.iter().copied()))
    })
}

/// Where the page numbers of a line such as `Term, 4, 12` begin.
fn locators(line: &Line, last_page: i64) -> Option<usize> {
    let tail = start_of_tail(&line.glyphs, |c| c.is_ascii_digit() || ", –-".contains(c));
    let comma = line.glyphs[tail..]
        .windows(2)
        .position(|pair| pair[0].character == ',' && pair[1].character == ' ')?;
    let start = tail + comma + ", ".len();
    let text = line.slice(start..line.glyphs.len());
    let mut numbers =
        text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).peekable();
    numbers.peek()?;
    numbers.all(|number| number.parse::<i64>().is_ok_and(|page| page <= last_page)).then_some(start)
}

/// Flags the [`locators`] of the lines under an index's heading.
fn mark_indexes(flow: &mut [Item], last_page: i64) {
    let mut next = 0;
    while let Some(heading) = flow[next..].iter().position(|item| is_heading(item, WordList::Index))
    {
        next += heading + 1;
        let mut found: Vec<(usize, usize)> = Vec::new();
        for (index, item) in flow.iter().enumerate().skip(next) {
            if index > found.last().map_or(next, |(last, _)| *last) + MAX_GAP {
                break;
            }

            if let Some(start) = item.line().and_then(|line| locators(line, last_page)) {
                found.push((index, start));
            }
        }
        if found.len() < INDEX_ENTRIES {
            continue;
        }
        for (index, start) in found {
            if let Item::Line(line) = &mut flow[index] {
                flag(&mut line.glyphs[start..]);
            }
            next = index;
        }
    }
}
