//! Writes property elements, with a change record where the versions differ.

use onediff_model::{NodeKind, Pair, Side};
use xxhash_rust::xxh3::xxh3_128;

use super::story_writer::StoryWriter;
use super::writer::Writer;
use crate::error::Result;
use crate::formatting::Format;
use crate::shown::is_remark;
use crate::write::plan::{Borrowed, Credit, Item};
use crate::write::registry::Revision;
use crate::xml::Element;

/// Room for the properties of most runs and paragraphs, with a change record.
const USUAL_BYTES: usize = 512;

/// A property element to be written. Its children go in the order of these fields, which is the
/// schema's.
pub(super) struct Group<'g, 'a> {
    pub name: &'g str,
    pub first: &'g str,
    /// Each version's element, for the versions that have the thing described.
    pub sides: Pair<Option<Borrowed<'a>>>,
    pub last: &'g str,
    /// The author of the change, if the versions differ.
    pub changed_by: Option<Credit>,
}

impl<'g, 'a> Group<'g, 'a> {
    pub fn new(
        name: &'g str,
        sides: Pair<Option<Borrowed<'a>>>,
        changed_by: Option<Credit>,
    ) -> Self {
        Group { name, first: "", sides, last: "", changed_by }
    }
}

impl<'a> Writer<'a> {
    pub fn group(&mut self, group: Group<'_, 'a>, out: &mut String) -> Result<()> {
        let Group { name, first, sides, last, changed_by } = group;
        let side = if changed_by.is_some() { Side::New } else { self.host };
        let current = sides[side].or(sides[side.other()]);
        let start = out.len();
        out.extend(["<", name, ">", first]);
        if let Some(current) = current {
            self.copy_tracked_children(current, out)?;
        }
        out.push_str(last);
        if let Some((author, earlier)) = changed_by.zip(sides.old) {
            self.stamps.start(&format!("{name}Change"), author, out);
            out.extend(["><", name, ">"]);
            self.copy_tracked_children(earlier, out)?;
            out.extend(["</", name, "></", name, "Change>"]);
        }
        let is_empty = out.len() == start + name.len() + "<>".len();
        let is_required = matches!(name, "w:tblPr" | "w:tblGrid" | "w:sectPr");
        if is_empty && !is_required {
            out.truncate(start);
        } else {
            out.extend(["</", name, ">"]);
        }
        Ok(())
    }

    /// Copies the children that a change record covers.
    pub fn copy_tracked_children(&mut self, parent: Borrowed<'a>, out: &mut String) -> Result<()> {
        let Some(element) = parent.element else { return Ok(()) };
        if self.is_host(parent.source) {
            return self.copy_each_tracked_child(parent, element, out);
        }
        // Importing is slow, and a file states the same few properties again and again.
        let key = (parent.source.id(), parent.part, xxh3_128(element.markup().as_bytes()));
        if let Some(known) = self.part.imported_properties.get(&key) {
            out.push_str(known);
            return Ok(());
        }
        let start = out.len();
        self.copy_each_tracked_child(parent, element, out)?;
        self.part.imported_properties.insert(key, out[start..].to_owned());
        Ok(())
    }

    fn copy_each_tracked_child(
        &mut self,
        parent: Borrowed<'a>,
        element: Element<'a>,
        out: &mut String,
    ) -> Result<()> {
        let withholds = self.withholds(parent.source);
        for child in element.children().filter(|child| !child.tag().is_outside_change_record()) {
            if !withholds || !is_remark(element, child) {
                self.copy(parent.with(child), out)?;
            }
        }
        Ok(())
    }

    pub fn table_properties(
        &mut self,
        name: &str,
        sides: Pair<Option<Borrowed<'a>>>,
        flag: &str,
        author: Credit,
        out: &mut String,
    ) -> Result<()> {
        let differs = sides.old.zip(sides.new).is_some_and(|(old, new)| !old.is_like(new));
        self.group(
            Group { name, first: "", sides, last: flag, changed_by: differs.then_some(author) },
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
        let sides = Pair::from_fn(|side| {
            self.run_format(item, side).map(|format| self.borrow(item, side, format.element()))
        });
        let changed_by = (!self.is_same_run(item)).then_some(item.credit);
        let mut out = String::with_capacity(USUAL_BYTES);
        self.writer
            .group(Group { name: "w:rPr", first: flag, sides, last: "", changed_by }, &mut out)?;
        Ok(out)
    }

    pub fn paragraph_properties(
        &mut self,
        mark: &Item,
        revision: Option<Revision>,
    ) -> Result<String> {
        let flag = revision.map(|revision| self.writer.stamps.flag(revision, NodeKind::Paragraph));
        let mut last = self.run_properties(mark, &flag.unwrap_or_default())?;
        if self.merged.any(mark).ends_section() {
            self.writer.next_section(true, &mut last)?;
        }
        let sides = Pair::from_fn(|side| {
            self.paragraph_format(mark, side)
                .map(|format| self.borrow(mark, side, format.element()))
        });
        let changed_by = (!self.is_same_paragraph(mark)).then_some(mark.credit);
        let mut out = String::with_capacity(USUAL_BYTES);
        self.writer
            .group(Group { name: "w:pPr", first: "", sides, last: &last, changed_by }, &mut out)?;
        Ok(out)
    }
}
