//! Estimates how much of its text a box or row of a fixed height has room for.

use crate::xml::dialect::{HALF_POINTS_PER_POINT, TWIPS_PER_POINT};
use crate::xml::{Element, Tag};

/// In points, where the text states no size itself.
const USUAL_SIZE: f64 = 11.0;
/// The height of a line and the width of an average letter, in sizes of the type.
const LINE_HEIGHT: f64 = 1.15;
const LETTER_WIDTH: f64 = 0.48;

/// The estimate may be a line too high for every so many.
const LINES_PER_DOUBT: u64 = 4;

/// How many lines show, if the paragraphs of `container` need more. Lengths are in points.
pub(super) fn lines_before_cut(container: Element<'_>, width: f64, height: f64) -> Option<u64> {
    let size = container.subtree().find(|element| element.name() == "w:sz");
    let size = size.and_then(|size| size.number("w:val")).filter(|&size| size > 0);
    let size = size.map_or(USUAL_SIZE, |size| size as f64 / HALF_POINTS_PER_POINT);
    let letters_to_a_line = (width / (size * LETTER_WIDTH)).max(1.0) as u64;
    let mut lines = 0;
    let mut letters = 0;
    let mut needed = 0;
    // The space before the paragraphs so far, and before those up to the last that has words.
    let mut spacing = 0.0;
    let mut taken = 0.0;
    for element in
        container.outline(|element| element.tag() == Tag::Drawing || element.tag().is_properties())
    {
        match element.tag() {
            Tag::Paragraph | Tag::Break => {
                lines = needed.max(lines) + 1;
                letters = 0;
                let settings = element.child(Tag::ParagraphProperties);
                let before = settings.and_then(|own| own.named("w:spacing")?.number("w:before"));
                spacing += before.unwrap_or(0).max(0) as f64 / TWIPS_PER_POINT;
            }
            Tag::Text if !element.inner().trim().is_empty() => {
                letters += element.inner().chars().count() as u64;
                needed = lines + (letters - 1) / letters_to_a_line;
                taken = spacing;
            }
            _ => {}
        }
    }
    // A line of which half shows can still be read.
    let shown = ((height - taken) / (size * LINE_HEIGHT)).round().max(0.0) as u64;
    (shown.saturating_add(shown / LINES_PER_DOUBT) < needed).then_some(shown)
}
