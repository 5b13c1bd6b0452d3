//! Takes footnotes out of the flow that they interrupt, and ties each to its reference.

use std::ops::Range;

use super::contents::is_dotted_entry;
use super::line::Line;
use super::order::Item;
use super::rules::Rules;
use crate::page::Glyph;

/// A superscript is smaller than this share of its line's size.
const SUPERSCRIPT_SIZE: f32 = 0.9;
/// It stands more than this many ems above the baseline.
const SUPERSCRIPT_RISE: f32 = 0.15;
/// The most characters of a note's number or sign.
const SIGN_LENGTH: usize = 4;
/// Notes are smaller than this share of the text's size, even 10 points under 11.
const NOTE_SIZE: f32 = 0.95;
/// The lines of a page's notes differ in size by less than this share.
const SAME_SIZE: f32 = 0.13;
/// Baselines that are within this many points of each other are one line's.
const SAME_LINE: f32 = 1.0;
/// How many ems above the top of the first note its separator may run, and how many below.
const SEPARATOR_ABOVE: f32 = 1.6;
const SEPARATOR_BELOW: f32 = 0.2;
/// How many ems a note may be indented from the start of its separator.
const NOTE_INDENT: f32 = 4.0;
/// A separator is longer than this many ems. Word's is two inches long.
const SEPARATOR_LENGTH: f32 = 3.0;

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

#[inline]
fn is_raised(glyph: &Glyph, line: &Line) -> bool {
    let character = glyph.character;
    let is_superscript = glyph.size < SUPERSCRIPT_SIZE * line.size
        && glyph.baseline < line.baseline - SUPERSCRIPT_RISE * line.size;
    if is_superscript {
        return character.is_alphanumeric() || is_sign(character);
    }
    // A star, a dagger or `²` is raised by its own shape.
    (character == '*' || !character.is_ascii()) && is_sign(character) && character != '§'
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

    // `3.1` is a clause's number.
    let goes_on = raised == 0
        && start == length
        && rest.first().is_some_and(|next| ".,".contains(next.character));
    if !(1..=SIGN_LENGTH).contains(&length)
        || start >= line.glyphs.len()
        || goes_on
        || is_dotted_entry(line)
    {
        return None;
    }
    Some((line.slice(0..length), start))
}

fn lines_of<'a>(items: &'a mut [Item], lines: &mut Vec<&'a mut Line>) {
    for item in items {
        match item {
            Item::Line(line) => lines.push(line),
            Item::Row(row) => {
                for cell in &mut row.cells {
                    lines_of(&mut cell.items, lines);
                }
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

pub(super) fn references(line: &Line) -> Vec<Range<usize>> {
    let mut found = line.stretches(|glyph| is_raised(glyph, line) && !glyph.has(Glyph::NOTE));

    found.retain(|range| range.len() <= SIGN_LENGTH);
    found
}

/// Removes the notes at the foot of a page's flow, and of its columns. Each reference becomes one
/// [`Glyph::NOTE`].
pub(super) fn take(items: &mut Vec<Item>, rules: &Rules, body_size: f32) -> Vec<Footnote> {
    let mut search = Search { references: Vec::new(), rules, body_size, notes: Vec::new() };
    let mut lines = Vec::new();
    lines_of(items, &mut lines);
    for line in lines {
        let Line { size, baseline, .. } = *line;
        for range in references(line) {
            search.references.push(Reference { printed: line.slice(range), size, baseline });
        }
    }
    for item in items.iter_mut() {
        if let Item::Row(row) = item
            && !row.is_tabular
        {
            for column in &mut row.cells {
                search.take_last(&mut column.items);
            }
        }
    }
    search.take_last(items);
    tie_references(items, &search.notes);
    search.notes
}

/// Replaces the first reference to each note by a glyph that stands for it.
fn tie_references(items: &mut [Item], notes: &[Footnote]) {
    let mut lines = Vec::new();
    lines_of(items, &mut lines);
    for (index, note) in (0..).zip(notes).filter(|(_, note)| !note.printed.is_empty()) {
        for line in &mut lines {
            let found = references(line)
                .into_iter()
                .find(|range| line.slice(range.clone()) == note.printed);
            let Some(range) = found else { continue };
            let character = char::from_u32(index).unwrap_or_default();
            let right = line.glyphs[range.end - 1].right;
            let reference =
                Glyph { character, right, flags: Glyph::NOTE, ..line.glyphs[range.start] };
            line.glyphs.splice(range, [reference]);
            break;
        }
    }
}

/// The search for the notes of one page.
struct Search<'a> {
    references: Vec<Reference>,
    rules: &'a Rules,
    body_size: f32,
    notes: Vec<Footnote>,
}

impl Search<'_> {
    /// What refers, from another line, to the number that `line` opens with.
    fn reference_to(&self, line: &Line) -> Option<&Reference> {
        let (printed, _) = opening(line)?;
        self.references.iter().find(|reference| {
            reference.printed == printed && (reference.baseline - line.baseline).abs() > SAME_LINE
        })
    }

    /// The separator is a rule from the left margin, shorter than a line or as long.
    fn is_under_separator(&self, line: &Line) -> bool {
        let heights =
            line.top() - SEPARATOR_ABOVE * line.size..line.top() + SEPARATOR_BELOW * line.size;
        let starts = line.left - NOTE_INDENT * line.size..line.left + line.size;
        self.rules.horizontal_in(heights).iter().any(|rule| {
            starts.contains(&rule.from) && rule.to - rule.from > SEPARATOR_LENGTH * line.size
        })
    }

    /// Whether a line of `tail`, whose type has `size`, opens a note.
    fn opens_note(&self, line: &Line, tail: &[&Line], size: f32) -> bool {
        let Some(reference) = self.reference_to(line) else { return false };
        let may_be_note = is_raised(&line.glyphs[0], line) || size < NOTE_SIZE * self.body_size;
        size < NOTE_SIZE * reference.size
            || may_be_note
                && tail
                    .iter()
                    .any(|above| above.baseline <= line.baseline && self.is_under_separator(above))
    }

    /// The lines that end `items` and are notes.
    fn note_lines<'i>(&self, items: &'i [Item]) -> Vec<&'i Line> {
        let Some(Item::Line(Line { size, .. })) = items.last() else { return Vec::new() };
        let lines = items.iter().rev().map_while(Item::line);
        let mut tail: Vec<&Line> =
            lines.take_while(|line| (line.size - size).abs() < SAME_SIZE * size).collect();
        tail.reverse();
        // A numbered list in the same type may stand over the separator.
        let is_first_note =
            |line: &&Line| self.is_under_separator(line) && self.reference_to(line).is_some();
        if let Some(at) =
            tail.iter().position(is_first_note).filter(|_| !self.is_under_separator(tail[0]))
        {
            tail.drain(..at);
        }
        let first = tail.iter().position(|line| self.opens_note(line, &tail, *size));
        let is_set_apart = *size < NOTE_SIZE * self.body_size
            && tail.len() < items.len()
            && self.is_under_separator(tail[0]);
        let is_carried_over = is_set_apart && (first.is_some() || opens_mid_sentence(tail[0]));
        if !is_carried_over {
            tail.drain(..first.unwrap_or(tail.len()));
        }
        tail
    }

    /// Takes the notes at the end of one flow.
    fn take_last(&mut self, items: &mut Vec<Item>) {
        let lines = self.note_lines(items).into_iter();
        let openings: Vec<_> =
            lines.map(|line| self.reference_to(line).and_then(|_| opening(line))).collect();
        let notes = &mut self.notes;
        let from = notes.len();
        for (item, opening) in
            items.split_off(items.len() - openings.len()).into_iter().zip(openings)
        {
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
}

fn opens_mid_sentence(line: &Line) -> bool {
    line.first().is_alphabetic() && !line.first().is_uppercase() && opening(line).is_none()
}
