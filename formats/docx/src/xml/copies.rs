//! Markup that is mostly whole elements of another part, whose index can then be copied too.

use super::{Element, ElementId, Xml};

/// Where elements of `model` were written into a new text.
///
/// These are only hints. The bytes are compared before one is followed, so a writer that moves or
/// takes back what it wrote loses some time and nothing else.
#[derive(Default)]
pub(crate) struct Copies<'a> {
    model: Option<&'a Xml>,
    /// The offset in the new text, and the element that was written there.
    places: Vec<(usize, ElementId)>,
}

impl<'a> Copies<'a> {
    pub fn of(model: &'a Xml) -> Self {
        Copies { model: Some(model), places: Vec::new() }
    }

    /// Writes an element as it is.
    pub fn write(&mut self, element: Element<'_>, out: &mut String) {
        if self.model.is_some_and(|model| std::ptr::eq(model, element.xml)) && !element.is_leaf() {
            self.places.push((out.len(), element.id));
        }
        out.push_str(element.markup());
    }

    /// Follows an insertion of so many bytes before all of them.
    pub fn shift(&mut self, bytes: usize) {
        self.places.iter_mut().for_each(|(offset, _)| *offset += bytes);
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { model: self.model, rest: &self.places }
    }
}

/// Goes through the copies as their text is read.
pub(super) struct Cursor<'a> {
    model: Option<&'a Xml>,
    rest: &'a [(usize, ElementId)],
}

impl<'a> Cursor<'a> {
    /// The element that `text` has a copy of at `offset`, which must not fall from call to call.
    #[inline]
    pub fn copied_at(&mut self, text: &[u8], offset: usize) -> Option<Element<'a>> {
        while let [(place, id), later @ ..] = self.rest
            && *place <= offset
        {
            self.rest = later;
            let element = self.model?.element(*id);
            if *place == offset && text[offset..].starts_with(element.markup().as_bytes()) {
                return Some(element);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use onediff_model::Limits;

    use super::Copies;
    use crate::xml::{Tag, Xml};

    #[test]
    fn right_and_stale_hints_give_the_index_that_parsing_does() {
        let model = "<a><w:p><w:r><w:t>1</w:t></w:r></w:p><w:p><w:tab/><b>2</b></w:p></a>";
        let model = Xml::parse(model.to_owned(), &Limits::default()).unwrap();
        let elements: Vec<_> = model.root().subtree().collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let mut copies = Copies::of(&model);
            let mut text = String::new();
            for _ in 0..random.usize(..8) {
                let start = text.len();
                copies.write(elements[random.usize(..elements.len())], &mut text);
                match random.usize(..4) {
                    0 => text.truncate(start),
                    1 => text.insert_str(start, "<c/>"),
                    _ => {}
                }
            }
            copies.shift("<d>".len());
            let text = format!("<d>{text}</d>");

            let spliced = Xml::parse_own(text.clone(), &copies, &Limits::default()).unwrap();
            let parsed = Xml::parse(text, &Limits::default()).unwrap();
            assert_eq!(format!("{:?}", spliced.entries), format!("{:?}", parsed.entries));
            assert_eq!(spliced.root().part_has(Tag::Tab), parsed.root().part_has(Tag::Tab));
        }
    }
}
