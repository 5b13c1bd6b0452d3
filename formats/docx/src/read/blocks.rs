//! Paragraphs, tables, and the wrappers and markers between them.

use std::mem::replace;

use onediff_model::{Attributes, AttributesId, Block, Label, NodeKind, WarningKind};
use xxhash_rust::xxh3::xxh3_64;

use super::styles::present;
use super::{Reader, properties, sections};
use crate::error::Result;
use crate::source::{Kind, NONE};
use crate::xml::{Element, Tag};

/// Word allows 63 columns; the rest is room for other producers.
const MAX_SPAN: i64 = 1024;

impl Reader {
    /// A story or cell. It ends with a paragraph, whether or not the file has one there.
    pub(super) fn container(&mut self, container: Element<'_>) -> Result<()> {
        let start = self.tokens.len();
        self.blocks(container)?;
        let last = self.tokens[start..]
            .iter()
            .rfind(|token| matches!(token.kind, Kind::Mark | Kind::Leave));
        if last.is_none_or(|token| token.kind == Kind::Leave) {
            self.paragraph(None)?;
        }
        if container.tag() == Tag::Body {
            self.end_section(container.child(Tag::Section));
        }
        Ok(())
    }

    fn blocks(&mut self, parent: Element<'_>) -> Result<()> {
        let holds_blocks = !matches!(self.within, NodeKind::Table | NodeKind::Row);
        for child in parent.children() {
            match child.tag() {
                Tag::Table | Tag::Row if !child.subtree().any(|found| found.tag() == Tag::Cell) => {
                }
                Tag::Paragraph if holds_blocks => self.paragraph(Some(child))?,
                Tag::Table if holds_blocks => self.table_part(child, NodeKind::Table)?,
                Tag::Row if self.within == NodeKind::Table => {
                    self.table_part(child, NodeKind::Row)?
                }
                Tag::Cell if self.within == NodeKind::Row => {
                    self.table_part(child, NodeKind::Cell)?
                }
                Tag::Control | Tag::Wrapper => self.wrapper(child, false, Self::blocks)?,
                Tag::Alternatives => {
                    child.children().take(1).try_for_each(|choice| self.blocks(choice))?
                }
                Tag::Hint => {}
                tag if tag.is_properties() => {}
                _ => self.marker(child, false),
            }
        }
        Ok(())
    }

    pub(super) fn wrapper(
        &mut self,
        wrapper: Element<'_>,
        is_inline: bool,
        read: fn(&mut Self, Element<'_>) -> Result<()>,
    ) -> Result<()> {
        let open = self.tokens.len();
        let key = xxh3_64(wrapper.name().as_bytes()) ^ crate::controls::state(wrapper);
        self.push_empty(Kind::Open, wrapper.index);
        read(self, wrapper.child(Tag::ControlContent).unwrap_or(wrapper))?;
        let close = self.tokens.len();
        self.push_empty(Kind::Close, wrapper.index);
        for (own, partner) in [(open, close), (close, open)] {
            let token = &mut self.tokens[own];
            (token.is_inline, token.is_code, token.key, token.partner) =
                (is_inline, false, key, partner as u32);
        }
        Ok(())
    }

    pub(super) fn marker(&mut self, element: Element<'_>, is_inline: bool) {
        let mut key = 0;
        if element.tag() == Tag::Chunk {
            let message = "a document embedded for Word to import (altChunk) was not read; \
                open the file in Word and save it again";
            self.warn(WarningKind::DocxNotRead, message.to_owned());
            key = self
                .related_digest(&element.attribute("r:id").unwrap_or_default())
                .map_or(1, |digests| digests.whole as u64);
        } else if element
            .subtree()
            .any(|found| found.tag() == Tag::Text && !found.inner().trim().is_empty())
        {
            self.warn(
                WarningKind::DocxNotRead,
                format!("text inside a misplaced or unknown <{}> was not read", element.name()),
            );
            key = xxh3_64(element.markup().as_bytes());
        }
        let token = self.push_empty(Kind::Marker, element.index);
        (token.is_inline, token.is_code, token.key) = (is_inline, false, key);
    }

    fn table_part(&mut self, element: Element<'_>, kind: NodeKind) -> Result<()> {
        self.push_empty(Kind::Enter, element.index);
        let outer = (self.within, self.ground);
        (self.within, self.ground) = (kind, self.ground_in(element));
        if kind == NodeKind::Cell {
            let own = element.child(Tag::CellProperties);
            let span = own.and_then(|own| own.named("w:gridSpan")?.number("w:val")).unwrap_or(1);
            let attributes = self.builder.attributes(cell_attributes(own));
            self.builder.open_cell(span.clamp(1, MAX_SPAN) as u16, attributes);
            let visibility = self.visibility_of_cell(own);
            let outer = (replace(&mut self.container_visibility, visibility), self.has_merge_above);
            self.container(element)?;
            (self.container_visibility, self.has_merge_above) = outer;
        } else {
            self.has_merge_above &= kind == NodeKind::Row;
            let style =
                element.child(Tag::TableProperties).and_then(|own| own.value_of("w:tblStyle"));
            let style = style.and_then(|id| self.source.styles.with_id(&id)).map(super::name_of);
            let is_header =
                element.child(Tag::RowProperties).is_some_and(|own| own.is_on("w:tblHeader"));
            let attributes =
                present([("style", style), ("header row", is_header.then(|| "on".to_owned()))]);
            let attributes = self.builder.attributes(attributes);
            self.builder.open(kind, attributes);
            self.blocks(element)?;
        }
        self.builder.close();
        (self.within, self.ground) = outer;
        self.push_empty(Kind::Leave, element.index);
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Option<Element<'_>>) -> Result<()> {
        let own = paragraph.and_then(|paragraph| paragraph.child(Tag::ParagraphProperties));
        let section = own.and_then(|own| own.child(Tag::Section)).filter(|_| self.story == 0);
        let format = self.format(own, true);
        let mark_format = self.format(own.and_then(|own| own.child(Tag::RunProperties)), false);
        let attributes = self.paragraph_attributes(format, section);
        let (own_format, numbering) = (self.source.format(format), &self.source.numbering);
        // A paragraph that is hidden whole prints no label and uses up no number.
        let is_hidden = self.source.format(mark_format).is_hidden(&own_format.style)
            && paragraph.is_some_and(|paragraph| paragraph.children().all(has_only_hidden_runs));
        // Nor does one that holds nothing but a section break.
        let is_break = section.is_some()
            && paragraph.is_some_and(|paragraph| paragraph.children().count() == 1);
        let place = numbering.place(own_format).filter(|_| !is_hidden && !is_break);
        let story = &self.source.stories[self.story];
        let label = place.and_then(|(id, depth)| {
            self.counters
                .entry((story.kind, story.part))
                .or_default()
                .next_label(numbering, id, depth)
        });
        let node = self.builder.open_block(Block {
            label: label.as_deref().map_or(self.typed_label, Label::Generated),
            level: place.map(|(_, depth)| depth as u8),
            heading: own_format.heading(),
            attributes,
        });
        (self.paragraph_format, self.paragraph_start) = (format, self.tokens.len());
        let text_start = self.builder.offset();
        if let Some(paragraph) = paragraph {
            let visibility = self.visibility_of_paragraph(paragraph);
            let outer = replace(&mut self.container_visibility, visibility);
            self.inline(paragraph)?;
            self.container_visibility = outer;
        }
        self.settle_unprinted_fields(text_start);
        let start = self.builder.offset();
        self.builder.close();
        let section_index = self.source.sections.len() as u32;
        let mark =
            self.push(Kind::Mark, start, paragraph.map_or(NONE, |paragraph| paragraph.index));
        (mark.format, mark.key) = (mark_format, section.is_some().into());
        (mark.is_code, mark.extra) = (false, section_index);
        if section.is_some() {
            self.section_ends.push(node);
            self.end_section(section);
        }
        Ok(())
    }

    fn paragraph_attributes(&mut self, format: u32, section: Option<Element<'_>>) -> AttributesId {
        *self.attribute_ids.entry(format).or_insert_with(|| {
            let mut attributes = self.source.formats[format as usize].paragraph_attributes();
            attributes.extend(
                section.map(|section| ("section break".to_owned(), sections::page_setup(section))),
            );
            self.builder.attributes(attributes)
        })
    }
}

fn cell_attributes(own: Option<Element<'_>>) -> Attributes {
    let is_merged = |merge: Element<'_>| merge.attribute("w:val").as_deref() != Some("restart");
    let fill = own
        .filter(|own| own.named("w:shd").is_some())
        .and_then(|own| properties(Some(own)).remove("shd.fill"));
    present([
        (
            "merged",
            own.and_then(|own| own.named("w:vMerge"))
                .filter(|&m| is_merged(m))
                .map(|_| "with the cell above".into()),
        ),
        (
            "shading",
            fill.filter(|fill| fill != "0" && fill != "ffffff").map(|fill| format!("#{fill}")),
        ),
    ])
}

fn has_only_hidden_runs(child: Element<'_>) -> bool {
    let is_hidden =
        |run: Element<'_>| run.child(Tag::RunProperties).is_some_and(|own| own.is_on("w:vanish"));
    child.subtree().filter(|found| found.tag() == Tag::Run).all(is_hidden)
}
