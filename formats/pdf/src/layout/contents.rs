//! Finds the page numbers of a table of contents, which change whenever the layout does.
//!
//! A price list looks much the same, and its numbers must never be hidden. So entries count only in a run whose
//! numbers never go down and could all be pages, with leaders or under a heading that says what it is.

use std::ops::Range;

use super::line::Line;
use super::order::Item;
use super::running::roman;
use crate::page::Glyph;

const HEADINGS: &[&str] = &[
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
    "index",
];
/// How many other lines may stand between two entries: a wrapped title, or a part's heading.
const MAX_GAP: usize = 4;

struct Entry {
    item: usize,
    leader: Range<usize>,
    has_dots: bool,
    page: i64,
}

fn entry(item: usize, line: &Line) -> Option<Entry> {
    let length = line.glyphs.iter().rev().take_while(|glyph| glyph.character.is_ascii_alphanumeric()).count();
    let end = line.glyphs.len() - length;
    let is_leader = |glyph: &&Glyph| glyph.character.is_whitespace() || ".·…_‥・".contains(glyph.character);
    let leader = end - line.glyphs[..end].iter().rev().take_while(is_leader).count()..end;
    let signs = &line.glyphs[leader.clone()];
    let has_dots = signs.iter().filter(|glyph| !glyph.character.is_whitespace()).count() >= 3;
    if !(1..=5).contains(&length)
        || leader.start == 0
        || !has_dots && signs.iter().all(|glyph| glyph.character != '\t')
    {
        return None;
    }
    let number = line.slice(end..line.glyphs.len());
    Some(Entry { item, leader, has_dots, page: number.parse().ok().or_else(|| roman(&number).map(|_| 0))? })
}

/// Flags the page numbers, and makes each leader one tab.
pub(super) fn mark(flow: &mut [Item], pages: usize) {
    fn line(item: &Item) -> Option<&Line> {
        if let Item::Line(line) = item { Some(line) } else { None }
    }
    let entries = flow.iter().enumerate().filter_map(|(index, item)| entry(index, line(item)?));
    let entries: Vec<Entry> = entries.filter(|entry| entry.page <= pages as i64 + 2).collect();
    for run in entries.chunk_by(|a, b| b.item - a.item <= MAX_GAP + 1 && a.page <= b.page) {
        let is_heading = |line: &Line| {
            line.glyphs.len() < 40 && HEADINGS.iter().any(|word| line.text().to_lowercase().contains(word))
        };
        let is_headed = flow[..run[0].item].iter().rev().take(MAX_GAP).filter_map(line).any(is_heading);
        let is_dotted = run.iter().filter(|entry| entry.has_dots).count() >= 3;
        if !(is_headed && run.len() >= 2 || is_dotted && titles_recur(flow, run)) {
            continue;
        }
        for entry in run {
            let Item::Line(line) = &mut flow[entry.item] else { continue };
            line.glyphs[entry.leader.end..].iter_mut().for_each(|glyph| glyph.flags |= Glyph::PAGE_NUMBER);
            let (first, last) = (line.glyphs[entry.leader.start], line.glyphs[entry.leader.end - 1]);
            line.glyphs.splice(
                entry.leader.clone(),
                [Glyph { character: '\t', right: last.right, flags: 0, ..first }],
            );
        }
    }
}

/// Whether one of the first entries names a heading that stands elsewhere in the text.
fn titles_recur(flow: &[Item], run: &[Entry]) -> bool {
    fn letters(glyphs: &[Glyph]) -> impl Iterator<Item = char> {
        glyphs.iter().map(|glyph| glyph.character).filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase)
    }
    let others = || {
        flow[run[run.len() - 1].item + 1..]
            .iter()
            .filter_map(|item| if let Item::Line(line) = item { Some(line) } else { None })
    };
    run.iter().take(4).any(|entry| {
        let Item::Line(line) = &flow[entry.item] else { return false };
        let title: Vec<char> = letters(&line.glyphs[..entry.leader.start]).collect();
        !title.is_empty()
            && others().any(|other| letters(&other.glyphs).take(title.len()).eq(title.iter().copied()))
    })
}
