//! Finds the figures that direction marks print in another order, as `10 - 20` that shows as
//! `20 - 10` (Unicode Standard Annex 9).

use onediff_model::{MARK, Span};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

const RIGHT_TO_LEFT_EMBEDDING: char = '\u{202B}';
const END_OF_EMBEDDING: char = '\u{202C}';
/// The engine reports these two itself.
const OVERRIDES: [char; 2] = ['\u{202D}', '\u{202E}'];

fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The figures of a paragraph that are out of their order, as they show from the left. `leftward`
/// are the spans of the text whose format runs from right to left, and `is_leftward` says that the
/// paragraph does.
pub(super) fn displaced_figures(
    text: &str,
    leftward: &[Span],
    is_leftward: bool,
) -> Option<String> {
    // Each mark starts with one of these bytes.
    let mut starts = memchr::memchr2_iter(0xD8, 0xE2, text.as_bytes());
    let is_marked = starts.any(|at| text[at..].starts_with(is_direction_mark));
    if !is_marked && leftward.is_empty() && !is_leftward || !text.contains(char::is_numeric) {
        return None;
    }
    let plain = text.replace(is_direction_mark, "");
    // In Arabic or Hebrew that format is the rule, and only the marks are an exception.
    let has_leftward_letters =
        plain.chars().any(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL));
    if has_leftward_letters && !is_marked {
        return None;
    }
    let mut marked = String::new();
    let mut done = 0;
    for span in leftward.iter().filter(|_| !has_leftward_letters) {
        marked.push_str(&text[done..span.start]);
        marked.push(RIGHT_TO_LEFT_EMBEDDING);
        marked.push_str(&text[span.clone()]);
        marked.push(END_OF_EMBEDDING);
        done = span.end;
    }
    marked.push_str(&text[done..]);
    let shown = displayed(&marked.replace(OVERRIDES, ""), is_leftward);
    let usual = displayed(&plain, is_leftward && has_leftward_letters);
    let [shown, usual] = [&shown, &usual].map(|line| figures(line));
    let front = shown.iter().zip(&usual).take_while(|(a, b)| a == b).count();
    let backwards = shown[front..].iter().rev().zip(usual[front..].iter().rev());
    let back = backwards.take_while(|(a, b)| a == b).count();
    (shown != usual).then(|| shown[front..shown.len() - back].join(" "))
}

/// The text as one line from left to right, without its marks.
fn displayed(text: &str, is_leftward: bool) -> String {
    let text = text.replace(['\n', MARK, '\u{2029}'], " ");
    let level = if is_leftward { Level::rtl() } else { Level::ltr() };
    let line = ParagraphBidiInfo::new(&text, Some(level)).reorder_line(0..text.len());
    line.replace(is_direction_mark, "")
}

fn figures(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_numeric()).filter(|figure| !figure.is_empty()).collect()
}
