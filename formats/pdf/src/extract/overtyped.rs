//! Finds the words that are struck as on a typewriter, by a row of underscores or dashes over them.

use kurbo::Rect;
use onediff_pages::Glyph;

use super::canvas::{Canvas, Showing};
use super::print::Print;

/// The characters that make a line, and how many ems above the baseline it runs.
const LINES: [(char, f32); 5] = [('_', -0.1), ('-', 0.27), ('–', 0.27), ('—', 0.27), ('─', 0.3)];
/// Between which heights, in ems above their baseline, a line runs through small letters.
const THROUGH: std::ops::Range<f32> = 0.15..0.5;
/// The share of a row that must lie on letters. The rest is the spaces between the words.
const ON_LETTERS: f32 = 0.6;

/// Makes a rule of each such row, which then strikes the words as any rule does.
pub(super) fn to_rules(canvas: &mut Canvas) {
    if !canvas.showings.iter().any(|showing| line_of(canvas, showing).is_some()) {
        return;
    }
    let print = Print::new(canvas);
    let showings = canvas.showings.iter().enumerate();
    let lines = showings.filter_map(|(index, showing)| Some((index, line_of(canvas, showing)?)));
    let strikes: Vec<(usize, Rect)> = lines
        .filter_map(|(index, line)| Some((index, struck_part(&print, index, line)?)))
        .collect();
    for (index, line) in strikes {
        let showing = &canvas.showings[index];
        for glyph in &mut canvas.page.sheets[showing.sheet].glyphs[showing.glyphs.clone()] {
            glyph.character = ' ';
        }
        canvas.page.rules.push(line);
    }
}

/// The course of a showing that is nothing but one line, on an upright sheet.
fn line_of(canvas: &Canvas, showing: &Showing) -> Option<Rect> {
    let sheet = &canvas.page.sheets[showing.sheet];
    let glyphs = &sheet.glyphs[showing.glyphs.clone()];
    let [first, .., last] = glyphs else { return None };
    let (_, height) = LINES.into_iter().find(|(character, _)| *character == first.character)?;
    let is_line = |glyph: &Glyph| glyph.character == first.character && !glyph.has(Glyph::HIDDEN);
    let y = f64::from(first.baseline - height * first.size);
    (sheet.to_page == kurbo::Affine::IDENTITY
        && showing.squares.is_empty()
        && glyphs.iter().all(is_line))
    .then(|| Rect::new(first.left.into(), y, last.right.into(), y))
}

/// The part of a line that runs through earlier words. A blank is painted before what fills it.
fn struck_part(print: &Print<'_>, index: usize, line: Rect) -> Option<Rect> {
    let earlier = print.showings(line).filter(|&other| other < index);
    let (mut crossed, mut part) = (0.0, None::<Rect>);
    for (glyph, body) in earlier.flat_map(|other| print.glyphs_of(other, line)) {
        let height = (glyph.baseline - line.y0 as f32) / glyph.size;
        if glyph.character.is_alphanumeric() && THROUGH.contains(&height) {
            crossed += glyph.right - glyph.left;
            part = Some(part.map_or(body, |part| part.union(body)));
        }
    }
    let part = part.filter(|_| crossed >= ON_LETTERS * line.width() as f32)?;
    Some(Rect { x0: part.x0, x1: part.x1, ..line })
}
