//! Finds the page numbers of a table of contents or an index, which change whenever the layout does.
//!
//! A price list looks much the same, and its numbers must never be hidden. So entries count only in a run whose
//! numbers could all be pages, under a heading that says what it is or with leaders to titles that recur.

use std::ops::Range;

use super::line::Line;
use super::order::Item;
use super::running::roman;
use crate::page::Glyph;

const CONTENTS: &[&str] = &[
    "contents",
    "inhalt",
    "matières",
    "sommaire",
    "índice",
    "indice",
    "inhoud",
    "目次",
    "目录",
    "目錄",
    "목차",
    "المحتويات",
    "list of",
];
const INDEXES: &[&str] = &["index", "stichwortverzeichnis", "索引"];
/// How many other lines may stand between two entries: a wrapped title, or a part's heading.
const MAX_GAP: usize = 4;
/// The fewest entries of an index.
const INDEX_ENTRIES: usize = 8;

struct Entry {
    item: usize,
    /// What stands between the title and the number; none where the number is a cell of its own.
    leader: Option<Range<usize>>,
    has_dots: bool,
    page: i64,
}

fn line(item: &Item) -> Option<&Line> {
    if let Item::Line(line) = item { Some(line) } else { None }
}

fn page_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| roman(text).map(|_| 0))
}

fn entry(index: usize, item: &Item) -> Option<Entry> {
    if let Item::Row(row) = item {
        let [Item::Line(number)] = &row.cells.last().filter(|_| row.cells.len() <= 3)?.items[..]
        else {
            return None;
        };
        return Some(Entry {
            item: index,
            leader: None,
            has_dots: false,
            page: page_number(&number.text())?,
        });
    }
    let line = line(item)?;
    let length = line
        .glyphs
        .iter()
        .rev()
        .take_while(|glyph| glyph.character.is_ascii_alphanumeric())
        .count();
    let end = line.glyphs.len() - length;
    let is_leader =
        |glyph: &&Glyph| glyph.character.is_whitespace() || ".·…_‥・".contains(glyph.character);
    let leader = end - line.glyphs[..end].iter().rev().take_while(is_leader).count()..end;
    let signs = &line.glyphs[leader.clone()];
    let has_dots = signs.iter().filter(|glyph| !glyph.character.is_whitespace()).count() >= 3;
    if !(1..=5).contains(&length)
        || leader.start == 0
        || !has_dots && signs.iter().all(|glyph| glyph.character != '\t')
    {
        return None;
    }
    Some(Entry {
        item: index,
        leader: Some(leader),
        has_dots,
        page: page_number(&line.slice(end..line.glyphs.len()))?,
    })
}

fn is_heading(line: &Line, words: &[&str]) -> bool {
    line.glyphs.len() < 40 && {
        let text = line.text().to_lowercase();
        words.iter().any(|word| text.contains(word))
    }
}

fn flag(glyphs: &mut [Glyph]) {
    glyphs.iter_mut().for_each(|glyph| glyph.flags |= Glyph::PAGE_NUMBER);
}

/// Flags the page numbers, and makes each leader one tab.
pub(super) fn mark(flow: &mut [Item], pages: usize) {
    let last_page = pages as i64 + 2;
    let entries = flow.iter().enumerate().filter_map(|(index, item)| entry(index, item));
    let entries: Vec<Entry> = entries.filter(|entry| entry.page <= last_page).collect();
    for run in entries.chunk_by(|a, b| b.item - a.item <= MAX_GAP + 1) {
        let is_under = |run: &[Entry], words: &[&str]| {
            flow[..run[0].item]
                .iter()
                .rev()
                .take(MAX_GAP)
                .filter_map(line)
                .any(|line| is_heading(line, words))
        };
        let is_contents = |run: &&[Entry]| {
            let is_dotted = run.iter().filter(|entry| entry.has_dots).count() >= 3;
            run.len() >= 2 && (is_under(run, CONTENTS) || is_under(run, INDEXES))
                || is_dotted && titles_recur(flow, run)
        };
        // Only an index is not in the order of the pages.
        let is_index = run.len() >= INDEX_ENTRIES
            && is_under(run, INDEXES)
            && run.iter().all(|entry| entry.leader.is_some());
        let accepted: Vec<&[Entry]> =
            run.chunk_by(|a, b| is_index || a.page <= b.page).filter(is_contents).collect();
        for entry in accepted.into_iter().flatten() {
            match (&mut flow[entry.item], entry.leader.clone()) {
                (Item::Line(line), Some(leader)) => {
                    flag(&mut line.glyphs[leader.end..]);
                    let (first, last) = (line.glyphs[leader.start], line.glyphs[leader.end - 1]);
                    line.glyphs.splice(
                        leader,
                        [Glyph { character: '\t', right: last.right, flags: 0, ..first }],
                    );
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
    }
    mark_indexes(flow, last_page);
}

/// Whether one of the first entries names a heading that stands elsewhere in the text.
fn titles_recur(flow: &[Item], run: &[Entry]) -> bool {
    fn letters(glyphs: &[Glyph]) -> impl Iterator<Item = char> {
        glyphs
            .iter()
            .map(|glyph| glyph.character)
            .filter(|c| c.is_alphabetic())
            .flat_map(char::to_lowercase)
    }
    let others = || flow[run[run.len() - 1].item + 1..].iter().filter_map(line);
    run.iter().take(4).filter_map(|entry| line(&flow[entry.item]).zip(entry.leader.clone())).any(
        |(line, leader)| {
            let title: Vec<char> = letters(&line.glyphs[..leader.start]).collect();
            !title.is_empty()
                && others()
                    .any(|other| letters(&other.glyphs).take(title.len()).eq(title.iter().copied()))
        },
    )
}

/// Flags the numbers of lines such as `Term, 4, 12` under an index's heading.
fn mark_indexes(flow: &mut [Item], last_page: i64) {
    let locators = |item: &Item| {
        let glyphs = &line(item)?.glyphs;
        let is_locator =
            |glyph: &&Glyph| glyph.character.is_ascii_digit() || ", –-".contains(glyph.character);
        let tail = glyphs.len() - glyphs.iter().rev().take_while(is_locator).count();
        let start = tail
            + glyphs[tail..]
                .windows(2)
                .position(|pair| pair[0].character == ',' && pair[1].character == ' ')?
            + 2;
        let text = line(item)?.slice(start..glyphs.len());
        let mut numbers = text
            .split(|c: char| !c.is_ascii_digit())
            .filter(|number| !number.is_empty())
            .peekable();
        (numbers.peek().is_some()
            && numbers.all(|number| number.parse::<i64>().is_ok_and(|page| page <= last_page)))
        .then_some(start)
    };
    let mut next = 0;
    while let Some(heading) = flow[next..]
        .iter()
        .position(|item| line(item).is_some_and(|line| is_heading(line, INDEXES)))
    {
        next += heading + 1;
        let mut found: Vec<(usize, usize)> = Vec::new();
        for (index, item) in flow.iter().enumerate().skip(next) {
            if index > found.last().map_or(next, |(last, _)| *last) + MAX_GAP {
                break;
            }
            found.extend(locators(item).map(|start| (index, start)));
        }
        for &(index, start) in found.iter().filter(|_| found.len() >= INDEX_ENTRIES) {
            if let Item::Line(line) = &mut flow[index] {
                flag(&mut line.glyphs[start..]);
            }
            next = index;
        }
    }
}
