//! The headers and footers of sheets.

use onediff_model::{NodeKind, single_spaced};

use crate::cell::Run;
use crate::look::{Font, MINUTE_SIZE, WHITE, hex_colour};
use crate::workbook::Sheet;

/// Stands in a running line for the number of the page, or of all pages.
pub(crate) const PAGE_NUMBER: char = '\u{E000}';
/// Stands in a running line before and after words that are struck through.
pub(crate) const STRIKE: char = '\u{E001}';

/// Gives a sheet the words of a line that show on white paper, and the rest as hidden text.
pub(crate) fn add(kind: NodeKind, runs: Vec<Run>, sheet: &mut Sheet) {
    let mut line = String::new();
    let mut unseen = String::new();
    let mut is_struck = false;
    for (text, font) in runs {
        if text.trim().is_empty() {
            line += &text;
        } else if font.is_minute || font.blends_into(WHITE) {
            unseen += &text;
        } else {
            line.extend((font.is_struck != is_struck).then_some(STRIKE));
            line += &text;
            is_struck = font.is_struck;
        }
    }
    let line = single_spaced(&line);
    sheet.running.extend((!line.is_empty()).then_some((kind, line)));
    sheet.unseen.extend((!unseen.is_empty()).then_some(unseen));
}

/// A sheet's headers and footers, one to a line.
pub(crate) fn quoted(sheet: &Sheet) -> String {
    let lines = sheet.running.iter().map(|(_, line)| line.as_str());
    lines.collect::<Vec<_>>().join("\n").replace(PAGE_NUMBER, "1").replace(STRIKE, "")
}

/// The words of a line such as `&L&"Arial,Bold"Fees&RPage &P` (ECMA-376-1, 18.3.1.39).
pub(crate) fn from_codes(line: &str) -> Vec<Run> {
    /// `&K` is followed by a colour of so many characters.
    const COLOUR: usize = 6;
    /// The first colour of a theme, untinted.
    const THEME_WHITE: &str = "00+000";
    let mut runs = Vec::new();
    let mut words = String::new();
    let mut font = Font::default();
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        if c != '&' {
            words.push(c);
            continue;
        }
        runs.push((std::mem::take(&mut words), font));
        match rest.next() {
            Some('&') => words.push('&'),
            Some('P' | 'N') => words.push(PAGE_NUMBER),
            Some('L' | 'C' | 'R') => {
                font = Font::default();
                words.push(' ');
            }
            Some('S') => font.is_struck = !font.is_struck,
            Some('"') => while rest.next().is_some_and(|c| c != '"') {},
            Some('K') => {
                let code: String = rest.by_ref().take(COLOUR).collect();
                font.ink = if code == THEME_WHITE { Some(WHITE) } else { hex_colour(&code) };
            }
            Some(first @ '0'..='9') => {
                let mut size = String::from(first);
                size.extend(std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)));
                font.is_minute = size.parse().is_ok_and(|size: f64| size <= MINUTE_SIZE);
            }
            _ => {}
        }
    }
    runs.push((words, font));
    runs
}
