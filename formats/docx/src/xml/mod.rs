//! An XML part as its own text plus a flat index of byte ranges, so that any element can be copied
//! as it is.

pub(crate) mod copies;
pub(crate) mod dialect;
pub(crate) mod edit;
mod grammar;
mod index;
mod names;
mod repeats;
mod tag;
pub(crate) mod text;

use std::borrow::Cow;

use onediff_model::Limits;

use crate::error::Result;
use grammar::take_attribute;
use index::{Copied, Entry, Index, index};
use names::Names;
use tag::Tags;

pub(crate) use grammar::is_allowed;
pub(crate) use tag::Tag;

pub(crate) const DECLARATION: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// An element's position among those of its part, in document order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ElementId(u32);

impl ElementId {
    pub const ROOT: ElementId = ElementId(0);
    /// Stands where the file has no element, as for the parts of a `w:fldSimple`. An `Option` would
    /// make each token larger.
    pub const NONE: ElementId = ElementId(u32::MAX);

    /// The element that starts `count` elements later.
    pub fn plus(self, count: u32) -> ElementId {
        ElementId(self.0 + count)
    }

    /// This element, and those that start before `end`.
    pub fn until(self, end: ElementId) -> impl Iterator<Item = ElementId> {
        (self.0..end.0).map(ElementId)
    }
}

/// A well-formed part.
#[derive(Debug)]
pub(crate) struct Xml {
    text: String,
    entries: Vec<Entry>,
    tags: Tags,
    /// Elements that declare namespaces: the first of those with the same bytes, and none in a part
    /// that we wrote.
    declaring: Vec<u32>,
    /// What is wrong with its names.
    pub flaw: Option<&'static str>,
}

impl Xml {
    pub fn parse(text: String, limits: &Limits) -> Result<Xml> {
        let index = index(&text, limits, Names::checked(), Copied::default())?;
        Ok(Xml::new(text, index))
    }

    fn new(text: String, Index { entries, tags, declaring, flaw }: Index) -> Xml {
        Xml { text, entries, tags, declaring, flaw }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Element<'_> {
        self.element(ElementId::ROOT)
    }

    pub fn element(&self, id: ElementId) -> Element<'_> {
        Element { xml: self, id }
    }

    /// The element, unless `id` is [`ElementId::NONE`].
    pub fn get(&self, id: ElementId) -> Option<Element<'_>> {
        (id != ElementId::NONE).then(|| self.element(id))
    }

    pub fn has(&self, test: impl Fn(Tag) -> bool) -> bool {
        Tag::ALL.iter().any(|&tag| test(tag) && self.tags.contain(tag))
    }
}

/// One element of an [`Xml`].
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    xml: &'a Xml,
    pub id: ElementId,
}

impl<'a> Element<'a> {
    fn entry(self) -> &'a Entry {
        &self.xml.entries[self.id.0 as usize]
    }

    fn slice(self, start: u32, end: u32) -> &'a str {
        &self.xml.text[start as usize..end as usize]
    }

    pub fn tag(self) -> Tag {
        self.entry().tag
    }

    /// The name with its prefix.
    pub fn name(self) -> &'a str {
        let start = self.entry().start + 1;
        self.slice(start, start + u32::from(self.entry().name_length))
    }

    pub fn local_name(self) -> &'a str {
        local(self.name())
    }

    /// The element as it is written, tags and all.
    pub fn markup(self) -> &'a str {
        self.slice(self.entry().start, self.entry().end)
    }

    /// Its markup before and after an element within it.
    pub fn markup_around(self, inner: Element<'_>) -> [&'a str; 2] {
        let (own, inner) = (self.entry(), inner.entry());
        [self.slice(own.start, inner.start), self.slice(inner.end, own.end)]
    }

    pub fn inner(self) -> &'a str {
        self.slice(self.entry().content_start, self.entry().content_end)
    }

    /// The start tag, or the whole of an empty-element tag.
    pub fn start_tag(self) -> &'a str {
        self.slice(self.entry().start, self.entry().content_start)
    }

    /// The end tag; empty for an empty-element tag.
    pub fn end_tag(self) -> &'a str {
        self.slice(self.entry().content_end, self.entry().end)
    }

    /// The start tag without its closing `>` or `/>`.
    pub fn unclosed_tag(self) -> &'a str {
        let tag = self.start_tag();
        &tag[..tag.len() - if self.end_tag().is_empty() { 2 } else { 1 }]
    }

    /// Writes the start tag in the form that needs an end tag.
    pub fn open(self, out: &mut String) {
        out.extend([self.unclosed_tag(), ">"]);
    }

    pub fn close(self, out: &mut String) {
        out.extend(["</", self.name(), ">"]);
    }

    /// Writes the element under another name.
    pub fn write_as(self, name: &str, out: &mut String) {
        let attributes = &self.unclosed_tag()[1 + self.name().len()..];
        out.extend(["<", name, attributes, ">", self.inner(), "</", name, ">"]);
    }

    pub fn is_leaf(self) -> bool {
        self.entry().next == self.id.0 + 1
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> + Clone {
        let end = self.entry().next;
        let within = move |index: u32| (index < end).then_some(self.xml.element(ElementId(index)));
        std::iter::successors(within(self.id.0 + 1), move |child| within(child.entry().next))
    }

    /// This element and all inside it, in document order.
    pub fn subtree(self) -> impl Iterator<Item = Element<'a>> {
        (self.id.0..self.entry().next).map(move |index| self.xml.element(ElementId(index)))
    }

    /// The elements of its part that start after it does.
    pub fn following(self) -> impl Iterator<Item = Element<'a>> {
        (self.id.0 + 1..self.root().entry().next)
            .map(move |index| self.xml.element(ElementId(index)))
    }

    /// The elements of the [`subtree`](Self::subtree) that have this tag.
    pub fn descendants(self, tag: Tag) -> impl Iterator<Item = Element<'a>> {
        let end = if self.part_has(tag) { self.entry().next } else { self.id.0 };
        let all = (self.id.0..end).map(move |index| self.xml.element(ElementId(index)));
        all.filter(move |element| element.tag() == tag)
    }

    /// Whether any element of its part has this tag.
    pub fn part_has(self, tag: Tag) -> bool {
        self.xml.tags.contain(tag)
    }

    /// Whether the [`subtree`](Self::subtree) has an element with this tag.
    pub fn contains(self, tag: Tag) -> bool {
        self.descendants(tag).next().is_some()
    }

    /// Like [`subtree`](Self::subtree), but does not go into the elements for which `is_closed`
    /// holds.
    pub fn outline(
        self,
        is_closed: impl Fn(Element<'a>) -> bool,
    ) -> impl Iterator<Item = Element<'a>> {
        std::iter::successors(Some(self), move |&element| {
            let next = if is_closed(element) { element.entry().next } else { element.id.0 + 1 };
            (next < self.entry().next).then_some(self.xml.element(ElementId(next)))
        })
    }

    /// The [`descendants`](Self::descendants) with this tag that are within no other such, as the
    /// rows of a table are without those of the tables in its cells.
    pub fn outermost(self, tag: Tag) -> impl Iterator<Item = Element<'a>> {
        let has_tag = move |element: Element<'_>| element.tag() == tag;
        self.outline(has_tag).filter(move |&element| has_tag(element))
    }

    pub fn child(self, tag: Tag) -> Option<Element<'a>> {
        self.children().find(|child| child.tag() == tag)
    }

    pub fn named(self, name: &str) -> Option<Element<'a>> {
        self.children().find(|child| {
            usize::from(child.entry().name_length) == name.len() && child.name() == name
        })
    }

    /// Each attribute's name and its value, still escaped.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let mut rest = &self.unclosed_tag()[1 + self.name().len()..];
        std::iter::from_fn(move || take_attribute(&mut rest))
            .map(|(name, value)| (name, value.into()))
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| unescape(value))
    }

    /// The root of its part.
    pub fn root(self) -> Element<'a> {
        self.xml.root()
    }

    /// What stands before, between and after its children, still escaped.
    pub fn texts_between_children(self) -> impl Iterator<Item = &'a str> {
        let starts = [self.entry().content_start]
            .into_iter()
            .chain(self.children().map(|child| child.entry().end));
        let ends =
            self.children().map(|child| child.entry().start).chain([self.entry().content_end]);
        starts.zip(ends).map(move |(start, end)| self.slice(start, end))
    }

    pub fn number(self, attribute: &str) -> Option<i64> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    /// The `w:val` of the child called `name`.
    pub fn value_of(self, name: &str) -> Option<Cow<'a, str>> {
        self.named(name)?.attribute("w:val")
    }

    /// Whether the switch called `name` is among the children, and on.
    pub fn is_on(self, name: &str) -> bool {
        self.named(name)
            .is_some_and(|switch| !switch.attribute("w:val").is_some_and(|value| is_off(&value)))
    }

    /// Whether the element has this attribute, and it is on.
    pub fn has_flag(self, attribute: &str) -> bool {
        self.attribute(attribute).is_some_and(|value| !is_off(&value))
    }

    /// The character data of an element without children.
    pub fn text(self) -> Cow<'a, str> {
        let is_special = |byte| (byte == b'<') | (byte == b'&') | may_be_forbidden(byte);
        if !has_byte(self.inner(), is_special) {
            return Cow::Borrowed(self.inner());
        }
        // Characters that XML forbids are read as they would be written.
        self.raw_text().replace(|c| !is_allowed(c), "\u{FFFD}").into()
    }

    fn raw_text(self) -> String {
        let mut rest = self.inner();
        let mut text = String::new();
        while let Some((before, markup)) = rest.split_once('<') {
            text.push_str(&unescape(before.into()));
            let data = markup.strip_prefix("![CDATA[").and_then(|data| data.split_once("]]>"));
            let closer = match markup.as_bytes() {
                [b'!', b'-', b'-', ..] => "-->",
                [b'?', ..] => "?>",
                _ => ">",
            };
            text.push_str(data.map_or("", |(data, _)| data));
            rest = data.or_else(|| markup.split_once(closer)).map_or("", |(_, after)| after);
        }
        text + &unescape(rest.into())
    }

    /// Writes the start tag as it was closed, with the attributes that `edit` gives back. Values
    /// are escaped.
    pub fn write_start_tag(
        self,
        out: &mut String,
        mut edit: impl FnMut(&str, Cow<'a, str>) -> Option<Cow<'a, str>>,
    ) {
        out.extend(["<", self.name()]);
        for (name, value) in self.attributes() {
            if let Some(value) = edit(name, value) {
                out.extend([" ", name, "=\"", &value.replace('"', "&quot;"), "\""]);
            }
        }
        out.push_str(if self.end_tag().is_empty() { "/>" } else { ">" });
    }
}

pub(crate) fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

pub(crate) fn is_off(value: &str) -> bool {
    matches!(value, "0" | "false" | "off" | "none")
}

pub(crate) fn unescape(value: Cow<'_, str>) -> Cow<'_, str> {
    if !has_byte(&value, |byte| byte == b'&') {
        return value;
    }
    match quick_xml::escape::unescape(&value) {
        Ok(Cow::Owned(text)) => Cow::Owned(text),
        _ => value,
    }
}

/// U+FFFE and U+FFFF start with 0xEF.
fn may_be_forbidden(byte: u8) -> bool {
    (byte < b' ') | (byte == 0xEF)
}

/// A fold without branches is vectorised, and `any` is not.
fn has_byte(text: &str, fits: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |seen, byte| seen | fits(byte))
}

/// Makes text safe as an attribute value or as character data.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    let is_special = |byte| matches!(byte, b'<' | b'>' | b'&' | b'"' | b'\'');
    if !has_byte(text, |byte| is_special(byte) | may_be_forbidden(byte)) {
        return text.into();
    }
    if !has_byte(text, may_be_forbidden) || text.chars().all(is_allowed) {
        return quick_xml::escape::escape(text);
    }
    Cow::Owned(quick_xml::escape::escape(text.replace(|c| !is_allowed(c), "\u{FFFD}")).into_owned())
}
