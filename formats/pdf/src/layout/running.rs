//! Takes running headers and footers out of the pages. They are what repeats at the same height on nearby pages.

use std::ops::Range;

use rayon::prelude::*;

use super::PageText;
use super::fragment::{Text, strips};
use super::line::{Line, SheetId};
use crate::page::Glyph;

/// The share of the page's height, at each end, in which running lines are looked for.
const ZONE: f32 = 0.2;
const MAX_LINES: usize = 7;
/// How many pages on each side show what is usual at a height.
const WINDOW: usize = 5;
const SAME_HEIGHT: f32 = 2.5;
/// The same for scanned sheets, which no feeder draws in alike.
const SAME_HEIGHT_SCANNED: f32 = 10.0;
const PAGE_WORDS: &[&str] =
    &["page", "pg", "seite", "página", "pagina", "sida", "side", "strona", "صفحة", "الصفحة", "第"];
const OF_WORDS: &[&str] =
    &["of", "/", "von", "de", "sur", "di", "van", "av", "من", "页共", "页，共", "页/共"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edge {
    Top,
    Bottom,
}

/// A line near an edge of a sheet.
struct Candidate {
    line: Line,
    fragments: Range<usize>,
    /// The distance of its baseline from the edge.
    depth: f32,
    /// The white space between it and the next line inwards, in ems.
    clearance: f32,
    /// Whether it and the next line inwards are rows of one table.
    heads_table: bool,
    /// Whether the file's tags, or the order of painting, put it outside the body.
    is_declared: bool,
    /// Its text without numbers and spaces.
    pattern: String,
    numbers: Vec<(Range<usize>, i64)>,
    is_scanned: bool,
    repeats: bool,
    /// Which of the numbers go up with the pages.
    stepping: Vec<usize>,
}

/// Moves the running lines of all pages to their `header` and `footer`.
pub(super) fn take(pages: &mut [PageText]) {
    for edge in [Edge::Top, Edge::Bottom] {
        let mut all: Vec<Vec<Candidate>> = pages
            .par_iter()
            .enumerate()
            .map(|(index, page)| candidates(page, index, edge))
            .collect();
        find_repeats(&mut all);
        let sure: Vec<usize> =
            (0..all.len()).map(|page| running_lines(&all, page, &pages[page])).collect();
        let counts: Vec<usize> =
            (0..all.len()).map(|page| by_analogy(&all, &sure, page, &pages[page])).collect();
        let offsets: Vec<Vec<i64>> = all
            .iter()
            .enumerate()
            .map(|(page, lines)| {
                lines
                    .iter()
                    .flat_map(|line| {
                        line.stepping.iter().map(move |&index| line.numbers[index].1 - page as i64)
                    })
                    .collect()
            })
            .collect();
        for (index, ((page, mut found), count)) in pages.iter_mut().zip(all).zip(counts).enumerate()
        {
            found.truncate(count);
            let (Some(outer), Some(inner)) = (found.first(), found.last()) else { continue };
            let taken = outer.fragments.start.min(inner.fragments.start)
                ..outer.fragments.end.max(inner.fragments.end);
            page.texts[outer.line.on.sheet as usize].fragments.drain(taken);
            let expected: Vec<i64> = offsets[window(index, offsets.len())]
                .iter()
                .flatten()
                .map(|offset| offset + index as i64)
                .collect();
            let lines = found.into_iter().map(|candidate| candidate.with_page_numbers(&expected));
            match edge {
                Edge::Top => page.header.extend(lines),
                Edge::Bottom => page.footer.extend(lines.rev()),
            }
        }
    }
}

fn window(page: usize, count: usize) -> Range<usize> {
    page.saturating_sub(WINDOW)..(page + WINDOW + 1).min(count)
}

/// The lines at one edge of the page's upright text, outermost first.
fn candidates(page: &PageText, index: usize, edge: Edge) -> Vec<Candidate> {
    let is_upright =
        |text: &Text| text.to_page.as_coeffs()[0] > 0.9 && text.to_page.as_coeffs()[3] > 0.9;
    let sheet = page.texts.iter().position(is_upright).unwrap_or(0);
    let Some(text) = page.texts.get(sheet) else { return Vec::new() };
    let mut strips = strips(&text.fragments);
    if edge == Edge::Bottom {
        strips.reverse();
    }
    let depth = |strip: &Range<usize>| match edge {
        Edge::Top => text.fragments[strip.start].baseline,
        Edge::Bottom => text.height - text.fragments[strip.start].baseline,
    };
    let in_zone =
        strips.iter().take(MAX_LINES).take_while(|strip| depth(strip) < ZONE * text.height);
    let candidate = |(position, strip): (usize, &Range<usize>)| {
        let own = &text.fragments[strip.clone()];
        let line = Line::join(own.to_vec(), SheetId { page: index as u32, sheet: sheet as u32 });
        let next = strips.get(position + 1).map(|next| &text.fragments[next.clone()]);
        let gap = next.map_or(f32::MAX, |next| {
            (next[0].top() - line.bottom()).max(line.top() - next[0].bottom())
        });
        let heads_table = next.is_some_and(|next| {
            let heights = line.baseline.min(next[0].baseline)..line.baseline.max(next[0].baseline);
            text.rules.stands_in(line.left..line.right, heights)
                || own.len() >= 3 && next.len() >= 3 && gap < 1.5 * line.size
        });
        // Word processors paint the footer before the body.
        let body = || {
            text.fragments[..strip.start]
                .iter()
                .filter(|fragment| (ZONE..1.0 - ZONE).contains(&(fragment.baseline / text.height)))
        };
        let is_early = edge == Edge::Bottom
            && body().count() >= 3
            && body().all(|fragment| own.iter().all(|ours| ours.paint < fragment.paint));
        let numbers = numbers(&line);
        let is_kept = |(at, glyph): &(usize, &Glyph)| {
            !glyph.character.is_whitespace()
                && !numbers.iter().any(|(number, _)| number.contains(at))
        };
        Candidate {
            pattern: line
                .glyphs
                .iter()
                .enumerate()
                .filter(is_kept)
                .map(|(_, glyph)| glyph.character)
                .collect(),
            fragments: strip.clone(),
            depth: depth(strip),
            // Small print stands apart from the body with less room than that.
            clearance: gap / line.size
                + if next.is_some_and(|next| next[0].size > 1.25 * line.size) { 0.4 } else { 0.0 },
            heads_table,
            is_declared: own.iter().all(|fragment| fragment.has(Glyph::RUNNING))
                || is_early && depth(strip) < 0.6 * ZONE * text.height,
            numbers,
            is_scanned: page.skew.is_some(),
            repeats: false,
            stepping: Vec::new(),
            line,
        }
    };
    in_zone.enumerate().map(candidate).collect()
}

/// The figures and Roman numerals of a line.
fn numbers(line: &Line) -> Vec<(Range<usize>, i64)> {
    // The parts of a version such as 2.0 are not numbers of their own.
    let is_point = |at: usize, beyond: usize| {
        line.glyphs.get(at).is_some_and(|glyph| glyph.character == '.')
            && line.glyphs.get(beyond).is_some_and(|glyph| glyph.character.is_ascii_digit())
    };
    let is_whole = |range: &Range<usize>| {
        !is_point(range.end, range.end + 1)
            && !is_point(range.start.wrapping_sub(1), range.start.wrapping_sub(2))
    };
    let figures = line
        .stretches(|glyph| digit(glyph.character).is_some())
        .into_iter()
        .filter(|range| range.len() <= 9 && is_whole(range))
        .map(|range| {
            let value = line.glyphs[range.clone()]
                .iter()
                .fold(0, |value, glyph| 10 * value + digit(glyph.character).unwrap_or(0));
            (range, value)
        });
    let numerals = line
        .stretches(|glyph| glyph.character.is_alphabetic())
        .into_iter()
        .filter(|word| word.len() <= 6);
    let mut numbers: Vec<_> = figures
        .chain(numerals.filter_map(|word| Some((word.clone(), roman(&line.slice(word))?))))
        .collect();
    numbers.sort_by_key(|(range, _)| range.start);
    numbers
}

fn digit(character: char) -> Option<i64> {
    let value =
        |zero: char| (character as u32).checked_sub(zero as u32).filter(|&value| value < 10);
    ['0', '٠', '۰', '０'].into_iter().find_map(value).map(i64::from)
}

/// The value of a Roman numeral below 40.
pub(super) fn roman(word: &str) -> Option<i64> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let units = word.trim_start_matches(['x', 'X']);
    let value = 10 * (word.len() - units.len())
        + UNITS.iter().position(|known| known.eq_ignore_ascii_case(units))?;
    (1..40).contains(&value).then_some(value as i64)
}

fn find_repeats(all: &mut [Vec<Candidate>]) {
    for later in 1..all.len() {
        let (before, after) = all.split_at_mut(later);
        for (distance, earlier) in (1..).zip(before.iter_mut().rev().take(2)) {
            for b in &mut after[0] {
                for a in earlier.iter_mut().filter(|a| a.is_level_with(b)).collect::<Vec<_>>() {
                    compare(a, b, distance);
                }
            }
        }
    }
}

/// Notes whether two lines, `distance` pages apart, are the same but for a page number.
fn compare(a: &mut Candidate, b: &mut Candidate, distance: i64) {
    let steps = || a.numbers.iter().zip(&b.numbers).map(|(a, b)| b.1 - a.1);
    let mut stepping: Vec<(usize, usize)> = Vec::new();
    if a.reads_as(b)
        && a.numbers.len() == b.numbers.len()
        && steps().all(|step| step == 0 || step == distance)
    {
        stepping.extend(
            steps().enumerate().filter(|&(_, step)| step != 0).map(|(index, _)| (index, index)),
        );
        // "Schedule 1" and "Schedule 2" may open two pages in a row.
        let is_heading = |line: &Candidate| {
            line.pattern.chars().any(char::is_alphabetic)
                && stepping.iter().any(|&(index, _)| line.is_heading_number(index))
        };
        if is_heading(a) {
            return;
        }
    } else {
        // A chapter's title may change beside the page number.
        let pairs = a.numbers_apart().flat_map(|x| b.numbers_apart().map(move |y| (x, y)));
        stepping.extend(pairs.filter(|&(x, y)| b.numbers[y].1 - a.numbers[x].1 == distance));
        if stepping.is_empty() || a.clearance.min(b.clearance) < 0.8 {
            return;
        }
    }
    (a.repeats, b.repeats) = (true, true);
    a.stepping.extend(stepping.iter().map(|pair| pair.0));
    b.stepping.extend(stepping.iter().map(|pair| pair.1));
}

/// How many of a page's candidates, from the edge inwards, are running lines.
fn running_lines(all: &[Vec<Candidate>], page: usize, text: &PageText) -> usize {
    let is_running = |(position, candidate): &(usize, &Candidate)| {
        let nearby = all[window(page, all.len())].iter().flatten();
        let level: Vec<&Candidate> = nearby
            .filter(|other| {
                (other.depth - candidate.depth).abs() < 0.6 * candidate.line.size
                    || other.is_level_with(candidate) && other.reads_as(candidate)
            })
            .collect();
        let repeating = || level.iter().filter(|other| other.repeats);
        let (count, is_clear) = (repeating().count(), candidate.clearance >= 0.7);
        let is_usual = count >= 2 && 2 * count >= level.len();
        let is_like_the_others = || {
            repeating().any(|other| {
                other.is_level_with(candidate)
                    && (other.line.size - candidate.line.size).abs() < 1.0
            })
        };
        let is_outside_the_body = || {
            let sheet = &text.texts[candidate.line.on.sheet as usize];
            let is_alone = level.iter().all(|other| other.clearance >= 0.7)
                && level.len() <= 2
                && all.len() > level.len();
            is_alone
                && (candidate.depth < 0.068 * sheet.height
                    && candidate.line.size <= sheet.body_size() + 0.1
                    || candidate.depth < 0.052 * sheet.height && candidate.line.size < 12.5)
        };
        candidate.is_declared
            || !candidate.heads_table
                && is_usual
                && candidate.repeats
                && (is_clear
                    || count >= 3 && 5 * count >= 4 * level.len()
                    || !candidate.stepping.is_empty())
            || !candidate.heads_table && is_usual && is_clear && is_like_the_others()
            || candidate.repeats
                && is_clear
                && !candidate.heads_table
                && candidate.line.size
                    < 0.8 * text.texts[candidate.line.on.sheet as usize].body_size()
            || *position == 0
                && is_clear
                && (candidate.names_its_page(page) || is_outside_the_body())
    };
    let lines = &all[page];
    let mut count = 0;
    for (position, candidate) in lines.iter().enumerate().filter(is_running) {
        // A line that varies may stand outside one that repeats, but a heading or a stretch of the body may not.
        let is_next = position == count
            || position == count + 1
                && lines[count].line.size < 1.1 * candidate.line.size
                && (count == 0 || lines[count - 1].clearance < 1.5);
        if is_next || candidate.is_declared && candidate.clearance >= 0.7 {
            count = position + 1;
        }
    }
    count
}

/// How many running lines a page has, given how many each page surely has. A short section's are like its neighbours'.
fn by_analogy(all: &[Vec<Candidate>], sure: &[usize], page: usize, text: &PageText) -> usize {
    let others = || window(page, all.len()).filter(|&other| other != page);
    let running = || others().flat_map(|other| &all[other][..sure[other]]);
    let body_depth = others()
        .filter_map(|other| all[other].get(sure[other]))
        .map(|line| line.depth)
        .fold(f32::MAX, f32::min);
    let lines = &all[page];
    let mut count = sure[page];
    while let Some(candidate) = lines.get(count).filter(|candidate| !candidate.heads_table) {
        let is_level = |other: &&Candidate| {
            other.is_level_with(candidate) && (other.line.size - candidate.line.size).abs() < 1.0
        };
        let is_outside = candidate.depth + 0.5 * candidate.line.size < body_depth;
        if running().filter(is_level).any(|other| {
            other.reads_as(candidate) && candidate.repeats
                || is_outside && candidate.clearance >= 0.7
        }) {
            count += 1;
            continue;
        }
        // A first page may have a running block of its own, in small print, where the others have theirs.
        let size = candidate.line.size;
        let block = lines[count..]
            .iter()
            .take_while(|line| (line.line.size - size).abs() < 0.3)
            .position(|line| line.clearance >= 0.5);
        let is_small = size < 0.93 * text.texts[candidate.line.on.sheet as usize].body_size();
        let is_in_place =
            count == 0 && is_outside && running().any(|other| candidate.depth < other.depth + size);
        return block.filter(|_| is_small && is_in_place).map_or(count, |last| last + 1);
    }
    count
}

/// Whether two texts are alike enough to be one text, recognised twice.
pub(super) fn are_readings_of_one(a: &str, b: &str) -> bool {
    let length = a.len().max(b.len());
    6 * a.len().abs_diff(b.len()) <= length && 6 * strsim::levenshtein(a, b) <= length
}

impl Candidate {
    fn is_level_with(&self, other: &Candidate) -> bool {
        (self.depth - other.depth).abs()
            < if self.is_scanned || other.is_scanned { SAME_HEIGHT_SCANNED } else { SAME_HEIGHT }
    }

    fn reads_as(&self, other: &Candidate) -> bool {
        self.pattern == other.pattern
            || (self.is_scanned || other.is_scanned)
                && are_readings_of_one(&self.pattern, &other.pattern)
    }

    /// The letters or signs just before a number, back to the previous number, in lower case and without spaces.
    fn before(&self, index: usize) -> String {
        let start = index.checked_sub(1).map_or(0, |previous| self.numbers[previous].0.end);
        self.line
            .slice(start..self.numbers[index].0.start)
            .to_lowercase()
            .split_whitespace()
            .collect()
    }

    fn follows_page_word(&self, index: usize) -> bool {
        let before = self.before(index);
        PAGE_WORDS.iter().any(|word| before.trim_end_matches(['.', ':', '|']).ends_with(word))
    }

    fn is_heading_number(&self, index: usize) -> bool {
        const PARTS: &[&str] = &[
            "schedule",
            "exhibit",
            "annex",
            "appendix",
            "article",
            "section",
            "part",
            "chapter",
            "attachment",
            "anlage",
            "annexe",
        ];
        let before = self.before(index);
        index == 0 && PARTS.contains(&&*before)
    }

    /// The numbers that stand at an end of the line, with a wide gap between them and the rest.
    fn numbers_apart(&self) -> impl Iterator<Item = usize> + '_ {
        let glyphs = &self.line.glyphs;
        let is_tab = |at: usize| {
            glyphs.get(at).is_some_and(|glyph| {
                glyph.character == '\t' && glyph.right - glyph.left > 4.0 * glyph.size
            })
        };
        (0..self.numbers.len()).filter(move |&index| {
            let range = &self.numbers[index].0;
            range.start == 0 && (range.end == glyphs.len() || is_tab(range.end))
                || range.end == glyphs.len()
                    && (is_tab(range.start - 1) || self.follows_page_word(index))
        })
    }

    /// Whether the line is no more than a page number, or is short and has one after the word "page".
    fn names_its_page(&self, page: usize) -> bool {
        let is_bare =
            self.numbers.len() <= 2 && self.pattern.chars().all(|c| "-–—[]/|".contains(c));
        let is_named = |index: usize| {
            self.follows_page_word(index)
                && self.numbers[index].1 <= page as i64 + 1
                && !self.line.ends_sentence()
        };
        self.numbers.first().is_some_and(|(_, value)| is_bare && *value <= page as i64 + 1)
            || (0..self.numbers.len()).any(is_named)
    }

    /// The line, with its page number and page count flagged. Nearby pages suggest that its number is in `expected`.
    fn with_page_numbers(mut self, expected: &[i64]) -> Line {
        let is_bare = !self.pattern.contains(char::is_alphabetic)
            && self.numbers.len() == 1
            && self.numbers[0].1 < 1000;
        let mut follows_page_number = false;
        for index in 0..self.numbers.len() {
            let is_count = follows_page_number && OF_WORDS.contains(&&*self.before(index));
            let is_expected = self.stepping.is_empty()
                && expected.contains(&self.numbers[index].1)
                && self.numbers_apart().any(|apart| apart == index);
            follows_page_number = is_bare
                || is_expected
                || self.stepping.contains(&index)
                || self.follows_page_word(index);
            if follows_page_number || is_count {
                self.line.glyphs[self.numbers[index].0.clone()]
                    .iter_mut()
                    .for_each(|glyph| glyph.flags |= Glyph::PAGE_NUMBER);
            }
        }
        self.line
    }
}
