//! Writes run content that has text of its own inside: text boxes, equations and ruby.

use super::plan::Stories;
use super::{Borrowed, Writer};
use crate::error::Result;
use crate::xml::{Element, Tag};

impl<'a> Writer<'a> {
    /// A shape with the revisions of its text boxes inside it, in the copy for older readers as well.
    pub fn shape(
        &mut self,
        shape: Borrowed<'a>,
        boxes: &[Stories],
        out: &mut String,
    ) -> Result<()> {
        let is_box = |found: Element<'_>| found.tag() == Tag::TextBox;
        let boxes_in =
            |branch: Element<'a>| branch.outline(is_box).filter(move |&found| is_box(found));
        let Some(element) = shape.element else { return Ok(()) };
        let branches: Vec<_> = if element.tag() == Tag::Alternatives {
            element.children().collect()
        } else {
            vec![element]
        };
        // A copy with another number of boxes cannot be matched to the first, and stays as it is.
        let matched = branches.iter().filter(|&&branch| boxes_in(branch).count() == boxes.len());
        let places: Vec<u32> =
            matched.flat_map(|&branch| boxes_in(branch)).map(|found| found.index).collect();
        let mut is_untouched = vec![false; boxes.len()];
        let mut write_box = |writer: &mut Writer<'a>, found: Element<'a>, out: &mut String| {
            let Ok(place) = places.binary_search(&found.index) else { return Ok(false) };
            let index = place % boxes.len();
            if is_untouched[index] {
                return Ok(false);
            }
            let was_copy = writer.part.is_copy;
            writer.part.is_copy |= place >= boxes.len();
            found.open(out);
            let start = out.len();
            writer.story(boxes[index], out)?;
            is_untouched[index] = writer.is_own(shape.source) && out[start..] == *found.inner();
            found.close(out);
            writer.part.is_copy = was_copy;
            Ok(true)
        };
        self.copy_with(shape, &mut write_box, out)
    }

    /// Copies an element that stands inside `w:del`, where its own runs must hold `w:delText`.
    pub fn copy_deleted(&mut self, from: Borrowed<'a>, out: &mut String) -> Result<()> {
        let mut rename = |writer: &mut Writer<'a>, found: Element<'a>, out: &mut String| {
            match found.tag() {
                Tag::Text => found.write_as("w:delText", out),
                Tag::Instruction => found.write_as("w:delInstrText", out),
                Tag::TextBox => writer.copy(from.with(found), out)?,
                _ => return Ok(false),
            }
            Ok(true)
        };
        self.copy_with(from, &mut rename, out)
    }
}
