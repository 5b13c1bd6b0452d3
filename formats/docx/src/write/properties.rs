//! Writes property elements, with a change record where the versions differ.

use onediff_model::{NodeKind, Pair, Side};

use super::Writer;
use super::merge::Item;
use super::revision::{Credit, Revision};
use super::story::StoryWriter;
use crate::error::Result;
use crate::read::{Format, default_value, name_of, properties};
use crate::source::{NONE, Section, Source};
use crate::xml::{Element, Tag};

/// The property elements of tables, rows and cells.
pub(crate) const TABLE_GROUPS: [&str; 5] =
    ["w:tblPr", "w:tblGrid", "w:tblPrEx", "w:trPr", "w:tcPr"];

/// An element, or its absence, in one of the two files.
#[derive(Clone, Copy)]
pub(crate) struct Borrowed<'a> {
    pub source: &'a Source,
    /// The part whose relationship ids it uses.
    pub part: usize,
    pub element: Option<Element<'a>>,
}

impl<'a> Borrowed<'a> {
    pub fn section(source: &'a Source, section: &Section) -> Self {
        let element =
            (section.element != NONE).then(|| source.parts[0].xml.element(section.element));
        Borrowed { source, part: 0, element }
    }

    pub fn with(self, element: Element<'a>) -> Self {
        Borrowed { element: Some(element), ..self }
    }

    /// Whether two tables, rows, cells or sections have the same properties.
    pub fn is_like(self, other: Borrowed<'_>) -> bool {
        let style = |own: Borrowed<'_>| {
            Some(name_of(own.source.styles.with_id(&own.element?.value_of("w:tblStyle")?)?))
        };
        let settings = |own: Borrowed<'_>| {
            let mut found = properties(own.element);
            found.retain(|name, _| {
                !name.starts_with("tblCaption") && !name.starts_with("tblDescription")
            });
            if own.element.is_some_and(|element| element.tag() == Tag::Section) {
                found.retain(|name, value| {
                    value != default_value(name) && value != "portrait" && value != "nextpage"
                });
            }
            found
        };
        style(self) == style(other)
            && (self.element.map(Element::markup) == other.element.map(Element::markup)
                || settings(self) == settings(other))
    }
}

/// A property element to be written. Its children go in the order of these fields, which is the schema's.
pub(super) struct Group<'g, 'a> {
    pub name: &'g str,
    pub first: &'g str,
    /// Each version's element, for the versions that have the thing described.
    pub own: Pair<Option<Borrowed<'a>>>,
    pub last: &'g str,
    /// The author of the change, if the versions differ.
    pub changed_by: Option<Credit>,
}

impl<'a> Writer<'a> {
    pub fn group(&mut self, group: Group<'_, 'a>, out: &mut String) -> Result<()> {
        let Group { name, first, own, last, changed_by } = group;
        let side = if changed_by.is_some() { Side::New } else { self.host };
        let current = own[side].or(own[side.other()]);
        let start = out.len();
        out.extend(["<", name, ">", first]);
        current.into_iter().try_for_each(|current| self.own_properties(current, out))?;
        out.push_str(last);
        if let Some((author, earlier)) = changed_by.zip(own.old) {
            self.stamps.start(&format!("{name}Change"), author, out);
            out.extend(["><", name, ">"]);
            self.own_properties(earlier, out)?;
            out.extend(["</", name, "></", name, "Change>"]);
        }
        if out.len() == start + name.len() + 2
            && !matches!(name, "w:tblPr" | "w:tblGrid" | "w:sectPr")
        {
            out.truncate(start);
        } else {
            out.extend(["</", name, ">"]);
        }
        Ok(())
    }

    fn own_properties(&mut self, parent: Borrowed<'a>, out: &mut String) -> Result<()> {
        let children = parent.element.into_iter().flat_map(Element::children);
        let mut own = children
            .filter(|c| !matches!(c.tag(), Tag::RunProperties | Tag::Section | Tag::PartReference));
        let withholds = self.withholds(parent.source);
        let is_remark =
            |child| parent.element.is_some_and(|own| crate::shown::is_remark(own, child));
        own.try_for_each(|child| {
            if withholds && is_remark(child) { Ok(()) } else { self.copy(parent.with(child), out) }
        })
    }

    pub fn table_properties(
        &mut self,
        name: &str,
        own: Pair<Option<Borrowed<'a>>>,
        flag: &str,
        author: Credit,
        out: &mut String,
    ) -> Result<()> {
        let differs = own.old.zip(own.new).is_some_and(|(old, new)| !old.is_like(new));
        self.group(
            Group { name, first: "", own, last: flag, changed_by: differs.then_some(author) },
            out,
        )
    }
}

impl<'a> StoryWriter<'_, 'a> {
    /// The format of a run or of a paragraph's mark.
    fn run_format(&self, item: &Item, side: Side) -> Option<&'a Format> {
        let token = self.merged.token(item, side)?;
        Some(self.merged.version(item, side).source.format(token.format))
    }

    fn paragraph_format(&self, item: &Item, side: Side) -> Option<&'a Format> {
        Some(
            self.merged.version(item, side).source.format(self.merged.token(item, side)?.paragraph),
        )
    }

    pub fn is_same_run(&self, item: &Item) -> bool {
        let formats = Pair::from_fn(|side| {
            self.run_format(item, side).zip(self.paragraph_format(item, side))
        });
        let Some(((old, old_paragraph), (new, new_paragraph))) = formats.old.zip(formats.new)
        else {
            return true;
        };
        !self.merged.any(item).shows_format()
            || old.is_same_run(&old_paragraph.style, new, &new_paragraph.style)
    }

    pub fn is_same_paragraph(&self, mark: &Item) -> bool {
        let Some((host, other)) = self
            .paragraph_format(mark, self.writer.host)
            .zip(self.paragraph_format(mark, self.writer.host.other()))
        else {
            return true;
        };
        let source = self.merged.version(mark, self.writer.host.other()).source;
        std::ptr::eq(host, other)
            || host.is_same_paragraph(other) && self.writer.lists.is_same_list(host, source, other)
    }

    pub fn run_properties(&mut self, item: &Item, flag: &str) -> Result<String> {
        let own = Pair::from_fn(|side| {
            self.run_format(item, side).map(|format| self.borrow(item, side, format.element()))
        });
        let changed_by = (!self.is_same_run(item)).then_some(item.credit);
        let mut out = String::new();
        self.writer
            .group(Group { name: "w:rPr", first: flag, own, last: "", changed_by }, &mut out)?;
        Ok(out)
    }

    pub fn paragraph_properties(
        &mut self,
        mark: &Item,
        revision: Option<Revision>,
    ) -> Result<String> {
        let flag = revision.map(|revision| self.writer.stamps.flag(revision, NodeKind::Paragraph));
        let mut last = self.run_properties(mark, &flag.unwrap_or_default())?;
        if self.merged.any(mark).key != 0 {
            self.writer.next_section(true, &mut last)?;
        }
        let own = Pair::from_fn(|side| {
            self.paragraph_format(mark, side)
                .map(|format| self.borrow(mark, side, format.element()))
        });
        let changed_by = (!self.is_same_paragraph(mark)).then_some(mark.credit);
        let mut out = String::new();
        self.writer
            .group(Group { name: "w:pPr", first: "", own, last: &last, changed_by }, &mut out)?;
        Ok(out)
    }
}
