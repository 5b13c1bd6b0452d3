//! Takes footnotes out of the flow that they interrupt, and ties each to its reference.

use std::ops::Range;

use super::fragment::Rules;
use super::line::Line;
use super::order::Item;
use crate::page::Glyph;

/// A footnote as one page prints it.
#[derive(Debug)]
pub(super) struct Footnote {
    /// Its number or sign; empty for the rest of a note that began on an earlier page.
    pub printed: String,
    pub lines: Vec<Line>,
}

fn is_sign(character: char) -> bool {
    matches!(character, '0'..='9' | '*' | '∗' | '†' | '‡' | '§' | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

fn is_raised(glyph: &Glyph, line: &Line) -> bool {
    let is_superscript =
        glyph.size < 0.9 * line.size && glyph.baseline < line.baseline - 0.15 * line.size;
    is_superscript && glyph.character.is_alphanumeric()
        || is_sign(glyph.character)
            && (is_superscript || !glyph.character.is_ascii_digit() && glyph.character != '§')
}

/// The number that a line opens with, and where its text begins.
fn opening(line: &Line) -> Option<(String, usize)> {
    let raised = line.glyphs.iter().take_while(|glyph| is_raised(glyph, line)).count();
    let length = if raised > 0 {
        raised
    } else {
        line.glyphs.iter().take_while(|glyph| is_sign(glyph.character)).count()
    };
    let rest = &line.glyphs[length..];
    let closer = usize::from(
        rest.len() > 1 && ".)".contains(rest[0].character) && rest[1].character.is_whitespace(),
    );
    let start = length
        + closer
        + rest[closer..].iter().take_while(|glyph| glyph.character.is_whitespace()).count();
    ((1..=4).contains(&length) && start < line.glyphs.len()).then(|| (line.slice(0..length), start))
}

fn lines_of<'a>(items: &'a mut [Item], lines: &mut Vec<&'a mut Line>) {
    for item in items {
        match item {
            Item::Line(line) => lines.push(line),
            Item::Row(row) => {
                row.cells.iter_mut().for_each(|cell| lines_of(&mut cell.items, lines))
            }
            Item::Picture(..) => {}
        }
    }
}

/// A possible reference: a few raised characters.
struct Reference {
    printed: String,
    size: f32,
    baseline: f32,
}

fn references(line: &Line) -> Vec<Range<usize>> {
    let mut found = line.stretches(|glyph| is_raised(glyph, line) && !glyph.has(Glyph::NOTE));
    found.retain(|range| range.len() <= 4);
    found
}

/// Removes the notes at the foot of a page's flow, and of its columns. Each reference becomes one [`Glyph::NOTE`].
pub(super) fn take(items: &mut Vec<Item>, rules: &Rules, body_size: f32) -> Vec<Footnote> {
    let mut lines = Vec::new();
    lines_of(items, &mut lines);
    let of_line = |line: &Line| {
        references(line)
            .into_iter()
            .map(|range| Reference {
                printed: line.slice(range),
                size: line.size,
                baseline: line.baseline,
            })
            .collect::<Vec<_>>()
    };
    let known: Vec<Reference> = lines.iter().flat_map(|line| of_line(line)).collect();

    let mut notes = Vec::new();
    for item in items.iter_mut() {
        if let Item::Row(row) = item
            && !row.is_tabular
        {
            row.cells.iter_mut().for_each(|column| {
                take_last(&mut column.items, &known, rules, body_size, &mut notes)
            });
        }
    }
    take_last(items, &known, rules, body_size, &mut notes);

    let mut lines = Vec::new();
    lines_of(items, &mut lines);
    for (index, note) in notes.iter().enumerate().filter(|(_, note)| !note.printed.is_empty()) {
        let find = |line: &Line| {
            references(line).into_iter().find(|range| line.slice(range.clone()) == note.printed)
        };
        if let Some((range, line)) = lines.iter_mut().find_map(|line| Some((find(line)?, line))) {
            let (first, right) = (line.glyphs[range.start], line.glyphs[range.end - 1].right);
            let character = char::from_u32(index as u32).unwrap_or_default();
            line.glyphs.splice(range, [Glyph { character, right, flags: Glyph::NOTE, ..first }]);
        }
    }
    notes
}

fn take_last(
    items: &mut Vec<Item>,
    references: &[Reference],
    rules: &Rules,
    body_size: f32,
    notes: &mut Vec<Footnote>,
) {
    let tail = items
        .iter()
        .rev()
        .map_while(|item| if let Item::Line(line) = item { Some(line) } else { None });
    let mut tail: Vec<&Line> = tail.collect();
    let Some(size) = tail.first().map(|line| line.size) else { return };
    tail.truncate(tail.iter().take_while(|line| (line.size - size).abs() < 0.13 * size).count());
    tail.reverse();

    let reference = |line: &Line| {
        let (printed, _) = opening(line)?;
        references.iter().find(|reference| {
            reference.printed == printed && (reference.baseline - line.baseline).abs() > 1.0
        })
    };
    // The separator is a rule from the left margin, shorter than a line or as long.
    let separator = |line: &Line| {
        let above = rules.horizontal_in(line.top() - 1.6 * line.size..line.top() + 0.2 * line.size);
        above
            .iter()
            .find(|rule| {
                (line.left - 4.0 * line.size..line.left + line.size).contains(&rule.from)
                    && rule.to - rule.from > 3.0 * line.size
            })
            .copied()
    };
    let opens = |line: &&Line| {
        reference(line).is_some_and(|reference| {
            size < 0.95 * reference.size
                || tail
                    .iter()
                    .any(|above| above.baseline <= line.baseline && separator(above).is_some())
        })
    };
    let first = tail.iter().position(opens);
    let is_carried_over = size < 0.95 * body_size
        && tail.len() < items.len()
        && separator(tail[0]).is_some()
        && (first.is_some()
            || !tail[0].first().is_uppercase()
                && opening(tail[0]).is_none()
                && tail[0].first().is_alphabetic());
    let Some(start) = (if is_carried_over { Some(0) } else { first }) else { return };

    let opened: Vec<_> =
        tail[start..].iter().map(|line| reference(line).and_then(|_| opening(line))).collect();
    let from = notes.len();
    for (item, opening) in items.split_off(items.len() - opened.len()).into_iter().zip(opened) {
        let Item::Line(mut line) = item else { continue };
        match opening.filter(|(printed, _)| notes.iter().all(|note| note.printed != *printed)) {
            Some((printed, start)) => {
                line.glyphs.drain(..start);
                notes.push(Footnote { printed, lines: vec![line] });
            }
            None => match notes[from..].last_mut() {
                Some(note) => note.lines.push(line),
                None => notes.push(Footnote { printed: String::new(), lines: vec![line] }),
            },
        }
    }
}
