//! Writes run content that has text of its own inside: text boxes, equations and ruby.

use super::writer::Writer;
use crate::error::Result;
use crate::write::plan::{Borrowed, Stories};
use crate::xml::{Element, ElementId, Tag};

impl<'a> Writer<'a> {
    /// A shape with the revisions of its text boxes inside it, in the copy for older readers as
    /// well.
    pub fn shape(
        &mut self,
        shape: Borrowed<'a>,
        boxes: &[Stories],
        out: &mut String,
    ) -> Result<()> {
        let Some(element) = shape.element else { return Ok(()) };
        let branches = match element.tag() {
            Tag::Alternatives => element.children().collect(),
            _ => vec![element],
        };
        // A copy with another number of boxes cannot be matched to the first, and stays as it is.
        let matched =
            branches.into_iter().filter(|&branch| text_boxes(branch).count() == boxes.len());
        let places: Vec<ElementId> =
            matched.flat_map(text_boxes).map(|text_box| text_box.id).collect();
        let mut is_untouched = vec![false; boxes.len()];
        let mut write_box = |writer: &mut Writer<'a>, text_box: Element<'a>, out: &mut String| {
            let Ok(place) = places.binary_search(&text_box.id) else { return Ok(false) };
            let index = place % boxes.len();
            // Where the first copy came out as it was, the later ones stay as they are.
            if is_untouched[index] {
                return Ok(false);
            }
            let was_copy = writer.part.is_copy;
            writer.part.is_copy |= place >= boxes.len();
            text_box.open(out);
            let start = out.len();
            writer.story(boxes[index], out)?;
            is_untouched[index] = writer.is_host(shape.source) && out[start..] == *text_box.inner();
            text_box.close(out);
            writer.part.is_copy = was_copy;
            Ok(true)
        };
        self.copy_with(shape, &mut write_box, out)
    }

    /// Copies an element that stands inside `w:del`, where its own runs must hold `w:delText`.
    pub fn copy_deleted(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        let mut rename = |writer: &mut Writer<'a>, element: Element<'a>, out: &mut String| {
            match element.tag() {
                Tag::Text => element.write_as("w:delText", out),
                Tag::Instruction => element.write_as("w:delInstrText", out),
                Tag::TextBox => writer.copy(from.with(element), out)?,
                _ => return Ok(false),
            }
            Ok(true)
        };
        self.copy_with(from, &mut rename, out)
    }
}

/// The outermost text boxes within an element.
fn text_boxes(shape: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    shape.outermost(Tag::TextBox)
}
