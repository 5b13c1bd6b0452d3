//! Finds the marks that open endnotes, which are labels and no part of what the notes say.

use super::footnotes::references;
use super::line::Line;
use super::order::Item;

/// Marks the lines after the last raised reference that open with those references, in their order.
pub(super) fn mark(flow: &mut [Item]) {
    let mut cited: Vec<String> = Vec::new();
    let mut after = 0;
    for (index, line) in flow.iter().enumerate().filter_map(|(at, item)| Some((at, item.line()?))) {
        for reference in references(line).into_iter().filter(|own| own.start > 0) {
            let printed = line.slice(reference);
            if follows(&cited, &printed) {
                cited.push(printed);
                after = index + 1;
            }
        }
    }
    let mut openings = Vec::new();
    for (index, item) in flow.iter().enumerate().skip(after) {
        let next = cited.get(openings.len());
        if item.line().zip(next).is_some_and(|(line, mark)| opens_with(line, mark)) {
            openings.push(index);
        }
    }
    // One figure may be an exponent, and a line that opens with it a quantity.
    if openings.len() < cited.len() || cited == ["1"] {
        return;
    }
    for (index, mark) in openings.into_iter().zip(cited) {
        if let Item::Line(line) = &mut flow[index] {
            line.note_mark = Some(mark.len());
        }
    }
}

/// Whether `printed` is the next mark of a series that counts `1`, `2` or `i`, `ii`.
fn follows(cited: &[String], printed: &str) -> bool {
    let number = printed.parse().ok().or_else(|| super::numerals::roman(printed));
    number == Some(cited.len() as i64 + 1)
}

fn opens_with(line: &Line, mark: &str) -> bool {
    let gap = line.glyphs.get(mark.len()).filter(|_| line.glyphs.len() > mark.len() + 1);
    gap.is_some_and(|gap| gap.character.is_whitespace()) && line.slice(0..mark.len()) == mark
}
