//! Markup that is mostly whole elements of another part, whose index can then be copied too.

use onediff_model::Limits;

use super::index::{Copied, index};
use super::names::Names;
use super::{Element, Xml};
use crate::error::Result;

/// Where elements of `model` were written into a new text.
///
/// These are only hints. The bytes are compared before one is followed, so a writer that moves or
/// takes back what it wrote loses some time and nothing else.
#[derive(Default)]
pub(crate) struct Copies<'a> {
    model: Option<&'a Xml>,
    /// The offset in the new text, and the position of the element that was written there.
    places: Vec<(usize, u32)>,
}

impl<'a> Copies<'a> {
    pub fn of(model: &'a Xml) -> Self {
        Copies { model: Some(model), places: Vec::new() }
    }

    /// Writes an element as it is.
    pub fn write(&mut self, element: Element<'_>, out: &mut String) {
        if self.model.is_some_and(|model| std::ptr::eq(model, element.xml)) && !element.is_leaf() {
            self.places.push((out.len(), element.id.0));
        }
        out.push_str(element.markup());
    }

    /// Follows an insertion of so many bytes before all of them.
    pub fn shift(&mut self, bytes: usize) {
        self.places.iter_mut().for_each(|(offset, _)| *offset += bytes);
    }
}

impl Xml {
    /// For a part that we made of others, whose names need no second check.
    pub fn parse_own(text: String, copies: &Copies, limits: &Limits) -> Result<Xml> {
        let copied = copies.model.map_or_else(Copied::default, |model| Copied {
            text: model.text.as_bytes(),
            entries: &model.entries,
            places: &copies.places,
        });
        let index = index(&text, limits, Names::default(), copied)?;
        Ok(Xml::new(text, index))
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
