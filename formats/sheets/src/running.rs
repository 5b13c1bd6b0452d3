//! The headers and footers of Excel's sheets.

/// Stands in a running line for the number of the page, or of all pages.
pub(crate) const PAGE_NUMBER: char = '\u{E000}';

/// The words of a line such as `&L&"Arial,Bold"Fees&RPage &P` (ECMA-376-1, 18.3.1.39).
pub(crate) fn without_codes(line: &str) -> String {
    /// `&K` is followed by a colour of so many characters.
    const COLOUR: usize = 6;
    let mut words = String::new();
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        if c != '&' {
            words.push(c);
            continue;
        }
        match rest.next() {
            Some('&') => words.push('&'),
            Some('P' | 'N') => words.push(PAGE_NUMBER),
            Some('L' | 'C' | 'R') => words.push(' '),
            Some('"') => while rest.next().is_some_and(|c| c != '"') {},
            Some('K') => drop(rest.nth(COLOUR - 1)),
            Some('0'..='9') => while rest.next_if(char::is_ascii_digit).is_some() {},
            _ => {}
        }
    }
    words
}
