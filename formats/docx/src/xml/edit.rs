//! Writes a part again with some of its elements or attributes left out or replaced.

use super::{DECLARATION, Element, Xml, escape};

/// What becomes of one element.
pub(crate) enum Edit {
    /// It stays, and its children are asked about in turn.
    Keep,
    Drop,
    /// This markup takes the place of the whole element.
    Replace(String),
    /// This markup takes the place of its start tag.
    Retag(String),
    /// Its tags go, and its children are asked about in turn.
    Unwrap,
}

/// The text of the part after `edit`; none if nothing changed.
pub(crate) fn edited<'a>(
    xml: &'a Xml,
    mut edit: impl FnMut(Element<'a>) -> Edit,
) -> Option<String> {
    let mut out = String::with_capacity(xml.text().len());
    out.push_str(DECLARATION);
    write(xml.root(), &mut edit, &mut out).then_some(out)
}

/// Says whether anything was changed.
fn write<'a>(
    element: Element<'a>,
    edit: &mut impl FnMut(Element<'a>) -> Edit,
    out: &mut String,
) -> bool {
    let mut is_changed = true;
    match edit(element) {
        Edit::Drop => return true,
        Edit::Replace(markup) => {
            out.push_str(&markup);
            return true;
        }
        Edit::Unwrap => {
            for child in element.children() {
                write(child, edit, out);
            }
            return true;
        }
        Edit::Retag(tag) => out.push_str(&tag),
        Edit::Keep => {
            out.push_str(element.start_tag());
            is_changed = false;
        }
    }
    if element.is_leaf() {
        out.push_str(element.inner());
    }
    for child in element.children() {
        is_changed |= write(child, edit, out);
    }
    out.push_str(element.end_tag());
    is_changed
}

impl Element<'_> {
    /// The start tag without the attributes for whose names `goes` holds.
    pub fn tag_without(self, goes: impl Fn(&str) -> bool) -> String {
        let mut tag = String::new();
        self.write_start_tag(&mut tag, |name, value| (!goes(name)).then_some(value));
        tag
    }

    /// The start tag with one attribute set. `value` is escaped already.
    pub fn tag_with(self, name: &str, value: &str) -> String {
        let mut tag = self.tag_without(|other| other == name);
        tag.insert_str(1 + self.name().len(), &format!(" {name}=\"{value}\""));
        tag
    }

    /// The element with other character data in it.
    pub fn with_text(self, text: &str) -> String {
        format!("{}>{}</{}>", self.unclosed_tag(), escape(text), self.name())
    }
}
