//! Finds where each element of a part starts and ends, and checks that they nest.
//!
//! A redline has five large parts indexed, so this looks at no more bytes than it must: text is
//! passed over, and read when it is asked for.

use memchr::{memchr_iter, memchr2, memmem};
use onediff_model::{Limit, Limits};

use super::grammar::take_start_tag;
use super::names::Names;
use super::repeats::Repeats;
use super::tag::{Tag, Tags};
use crate::error::{Error, Result};

/// In per cent, the tags of a Word part that start an element, at most. It sizes the index.
const START_TAGS: usize = 80;

/// Where an element's tags start and end, in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub tag: Tag,
    pub name_length: u16,
    pub start: u32,
    pub content_start: u32,
    pub content_end: u32,
    pub end: u32,
    /// The first entry after all descendants.
    pub next: u32,
}

impl Entry {
    /// That of a copy which stands so many bytes and elements later. The sums wrap for an earlier
    /// one.
    fn moved(self, bytes: u32, elements: u32) -> Entry {
        Entry {
            start: self.start.wrapping_add(bytes),
            content_start: self.content_start.wrapping_add(bytes),
            content_end: self.content_end.wrapping_add(bytes),
            end: self.end.wrapping_add(bytes),
            next: self.next.wrapping_add(elements),
            ..self
        }
    }
}

#[derive(Debug)]
pub(super) struct Index {
    /// In document order.
    pub entries: Vec<Entry>,
    pub tags: Tags,
    pub declaring: Vec<u32>,
    pub flaw: Option<&'static str>,
}

/// Another part, and the offsets at which a text may have copies of its elements.
#[derive(Default)]
pub(super) struct Copied<'a> {
    pub text: &'a [u8],
    pub entries: &'a [Entry],
    /// Each offset with the position of its element.
    pub places: &'a [(usize, u32)],
}

impl<'a> Copied<'a> {
    /// The position and the entries of the element that `text` has a copy of at `offset`, which
    /// must not fall from call to call.
    #[inline]
    fn take(&mut self, text: &[u8], offset: usize) -> Option<(u32, &'a [Entry])> {
        while let &[(place, id), ref later @ ..] = self.places
            && place <= offset
        {
            self.places = later;
            let Entry { start, end, next, .. } = self.entries[id as usize];
            if place == offset
                && text[offset..].starts_with(&self.text[start as usize..end as usize])
            {
                return Some((id, &self.entries[id as usize..next as usize]));
            }
        }
        None
    }
}

pub(super) fn index<'a>(
    text: &'a str,
    limits: &'a Limits,
    names: Names<'a>,
    mut copied: Copied<'_>,
) -> Result<Index> {
    Limit::Fixed.check(text.len(), u32::MAX as usize, "bytes in a part")?;
    let bytes = text.as_bytes();
    let expected = (memchr_iter(b'<', bytes).count() / 100 + 1) * START_TAGS;
    let mut indexer = Indexer {
        text,
        limits,
        most_elements: limits.elements(),
        entries: Vec::with_capacity(expected.min(limits.elements())),
        tags: Tags::default(),
        declaring: Vec::new(),
        open: Vec::new(),
        repeats: Repeats::new(),
        names,
    };
    let mut at = 0;
    while at < bytes.len() {
        at = match &bytes[at..] {
            [b'<', b'/', ..] => indexer.end_tag(at)?,
            [b'<', b'!' | b'?', ..] => past_aside(text, at)?,
            [b'<', ..] => match copied.take(bytes, at) {
                Some((id, entries)) => indexer.copy(id, entries, at)?,
                None => indexer.start_tag(at)?,
            },
            [b'&', ..] => past_reference(text, at)?,
            rest => at + memchr2(b'<', b'&', rest).unwrap_or(rest.len()),
        };
    }
    if !indexer.open.is_empty() || indexer.entries.is_empty() {
        return Err(ends_early());
    }
    let Indexer { entries, tags, declaring, names, .. } = indexer;
    Ok(Index { entries, tags, declaring, flaw: names.flaw() })
}

struct Indexer<'a> {
    text: &'a str,
    limits: &'a Limits,
    most_elements: usize,
    entries: Vec<Entry>,
    tags: Tags,
    declaring: Vec<u32>,
    /// The entries whose end tags are still to come.
    open: Vec<usize>,
    repeats: Repeats,
    names: Names<'a>,
}

/// Each method takes the offset of a tag, and gives the one after it.
impl Indexer<'_> {
    fn start_tag(&mut self, start: usize) -> Result<usize> {
        let bytes = self.text.as_bytes();
        let Some((name, after)) = take_start_tag(&bytes[start + 1..], &mut self.names) else {
            return Err(Error::damaged(format!("the tag at byte {start} is not well formed")));
        };
        let name_length =
            name.len().try_into().map_err(|_| Error::damaged("a name is too long"))?;
        let end = bytes.len() - after.len();
        let tag = Tag::of(name);
        if self.names.is_declaring {
            self.declaring.push(self.entries.len() as u32);
        }
        if bytes[end - 2] != b'/' {
            if let Some(end) = self.repeat(tag, start) {
                return Ok(end);
            }
            self.open.push(self.entries.len());
            Limit::Depth.check(self.open.len(), self.limits.depth, "elements within each other")?;
        }
        let count = self.entries.len() + 1;
        Limit::Nodes.check(count, self.most_elements, "elements in a part")?;
        self.tags.add(tag);
        self.entries.push(Entry {
            tag,
            name_length,
            start: start as u32,
            content_start: end as u32,
            content_end: end as u32,
            end: end as u32,
            next: count as u32,
        });
        Ok(end)
    }

    /// Takes a whole element, if an earlier one has the very same bytes, by copying its entries.
    #[inline]
    fn repeat(&mut self, tag: Tag, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let position = self.entries.len();
        let (markup, earlier) = self.repeats.guess(tag, position as u32, &bytes[start..])?;
        let model = *self.entries.get(earlier as usize)?;
        let copied = earlier as usize..model.next as usize;
        // Near a limit, each element is counted by itself.
        let has_room = self.open.len() + copied.len() <= self.limits.depth
            && position + copied.len() <= self.most_elements;
        if !has_room || bytes[model.start as usize..model.end as usize] != *markup {
            return None;
        }
        self.entries.extend_from_within(copied);
        for entry in &mut self.entries[position..] {
            *entry = entry.moved(start as u32 - model.start, position as u32 - earlier);
        }
        Some(start + markup.len())
    }

    /// Takes a whole element that is known to have the bytes of one in another part.
    fn copy(&mut self, id: u32, copied: &[Entry], start: usize) -> Result<usize> {
        let (position, own) = (self.entries.len() as u32, copied[0]);
        let count = self.entries.len() + copied.len();
        Limit::Nodes.check(count, self.most_elements, "elements in a part")?;
        let bytes = (start as u32).wrapping_sub(own.start);
        let elements = position.wrapping_sub(id);
        self.entries.extend(copied.iter().map(|entry| entry.moved(bytes, elements)));
        copied.iter().for_each(|entry| self.tags.add(entry.tag));
        Ok(start + (own.end - own.start) as usize)
    }

    fn end_tag(&mut self, start: usize) -> Result<usize> {
        let bytes = self.text.as_bytes();
        let next = self.entries.len() as u32;
        let index = self.open.pop().ok_or_else(|| Error::damaged("an end tag has no start"))?;
        let entry = &mut self.entries[index];
        let name = &bytes[entry.start as usize + 1..][..usize::from(entry.name_length)];
        let rest = bytes[start + "</".len()..].strip_prefix(name).map(<[u8]>::trim_ascii_start);
        let Some([b'>', after @ ..]) = rest else {
            return Err(Error::damaged(format!("the end tag at byte {start} fits no start tag")));
        };
        let end = bytes.len() - after.len();
        entry.content_end = start as u32;
        entry.end = end as u32;
        entry.next = next;
        Ok(end)
    }
}

/// The offset after a comment, a CDATA section or a processing instruction.
fn past_aside(text: &str, start: usize) -> Result<usize> {
    const ASIDES: [(&str, &str); 3] = [("<?", "?>"), ("<!--", "-->"), ("<![CDATA[", "]]>")];
    let rest = &text[start..];
    let Some((opener, closer)) = ASIDES.into_iter().find(|(opener, _)| rest.starts_with(opener))
    else {
        // ECMA-376 Part 2 forbids a DTD, and with it goes entity expansion.
        return Err(Error::damaged("it declares a DTD, which Word files may not"));
    };
    let length = memmem::find(&rest.as_bytes()[opener.len()..], closer.as_bytes());
    Ok(start + opener.len() + length.ok_or_else(ends_early)? + closer.len())
}

/// The offset after a reference such as `&amp;`.
fn past_reference(text: &str, start: usize) -> Result<usize> {
    let rest = &text[start..];
    let length = memchr2(b';', b'<', rest.as_bytes()).map_or(rest.len(), |last| last + 1);
    quick_xml::escape::unescape(&rest[..length]).map_err(Error::damaged_by)?;
    Ok(start + length)
}

fn ends_early() -> Error {
    Error::damaged("the XML ends too early")
}

#[cfg(test)]
mod tests {
    use onediff_model::Limits;

    use crate::xml::Xml;

    fn parsed(text: &str) -> Option<Xml> {
        Xml::parse(text.to_owned(), &Limits::default()).ok()
    }

    #[test]
    fn every_legal_spelling_gives_the_same_elements() {
        for text in [
            r#"<a><b x="1&gt;2" y="'">3&gt;</b><c/></a>"#,
            r#"<a><b x="1>2" y="'">3></b><c></c></a>"#,
            "<a\n><b\tx = '1>2'\r\ny='&apos;' >3<![CDATA[>]]></b\n><c /></a >\n",
            r#"<?xml version="1.0"?><!-- <d> & --><a><?p <d>?><b x="1>2" y="'">&#51;></b><c/></a>"#,
        ] {
            let xml = parsed(text).expect(text);
            let names: Vec<_> = xml.root().subtree().map(|element| element.name()).collect();
            assert_eq!(names, ["a", "b", "c"], "{text}");
            let b = xml.root().named("b").unwrap();
            let values = ["x", "y"].map(|name| b.attribute(name).unwrap());
            assert_eq!((values, b.text()), (["1>2".into(), "'".into()], "3>".into()), "{text}");
        }
    }

    #[test]
    fn repeated_properties_give_the_same_elements_as_their_first_copy() {
        let outline = |text: &str| {
            let xml = parsed(text).expect(text);
            let described = xml.root().subtree().skip(1).map(|element| {
                let pieces = [element.start_tag(), element.inner(), element.end_tag()];
                (pieces.map(str::to_owned), element.subtree().count())
            });
            described.collect::<Vec<_>>()
        };
        let sets = [
            "<w:rPr><w:b/></w:rPr>",
            "<w:rPr><w:i/></w:rPr>",
            "<w:rPr><w:i/></w:rPr >",
            "<w:rPr><w:b/><w:rPrChange><w:rPr><w:b/></w:rPr></w:rPrChange></w:rPr>",
            "<w:rPr><!-- </w:rPr> --><w:b/></w:rPr>",
            "<w:pPr><w:tabs><w:tab w:pos='1'/></w:tabs><w:rPr><w:b/></w:rPr></w:pPr>",
            "<w:tcPr></w:tcPr>",
        ];
        let alone = sets.map(|set| outline(&format!("<a>{set}</a>"))).concat();
        let thrice = outline(&format!("<a>{}</a>", sets.join("text").repeat(3)));
        assert_eq!(thrice, [&alone[..]; 3].concat());
    }

    #[test]
    fn repeated_properties_count_against_the_limits() {
        let set = "<w:rPr><b><c></c></b></w:rPr>";
        let mut limits = Limits::default();
        limits.depth = 4;
        assert!(Xml::parse(format!("<a>{set}{set}</a>"), &limits).is_ok());
        assert!(Xml::parse(format!("<a>{set}<d>{set}</d></a>"), &limits).is_err());

        let mut limits = Limits::default();
        limits.nodes = 10;
        let fitting = (limits.elements() - 1) / 3;
        let part = |count: usize| format!("<a>{}</a>", set.repeat(count));
        assert!(Xml::parse(part(fitting), &limits).is_ok());
        assert!(Xml::parse(part(fitting + 1), &limits).is_err());
    }

    #[test]
    fn what_is_not_well_formed_is_refused() {
        for text in [
            "",
            "words",
            "<a",
            "<a>",
            "<a x=\">",
            "<a x=\"1\"2\"><b/></a>",
            "<a x='1><b/></a>",
            "<a x/>",
            "<a x=1/>",
            "<a =\"1\"/>",
            "<a x=\"1\"y=\"2\"/>",
            "<a x=\"<\"/>",
            "<a x=\"&\"/>",
            "<a x=\"\u{1}\"/>",
            "<a x=\"a long value \u{B}\" y=\"more\"/>",
            "<a x='&#1;'/>",
            "<a x=\"1\"/ >",
            "<a><></a>",
            "<a><b&c/></a>",
            "<a><w:/></a>",
            "<a><b x=\">\"/><b x=\"></a>",
            "<a></",
            "<a></b>",
            "<a></ab>",
            "<ab></a>",
            "<a/></a>",
            "<a><b></a></b>",
            "<a>&</a>",
            "<a>&amp</a>",
            "<a>&own;</a>",
            "<a><!-- </a>",
            "<a><![CDATA[</a>",
            "<!DOCTYPE a><a/>",
        ] {
            assert!(parsed(text).is_none(), "{text}");
        }
    }
}
