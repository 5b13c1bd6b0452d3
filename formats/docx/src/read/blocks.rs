//! Paragraphs, tables, and the wrappers and markers between them.

use std::mem::replace;

use onediff_model::{Attributes, AttributesId, Block, Label, NodeKind, WarningKind};
use xxhash_rust::xxh3::xxh3_64;

use super::reader::Reader;
use super::sections::page_setup;
use crate::controls::control_state;
use crate::error::Result;
use crate::formatting::{Styles, name_of, present, properties};
use crate::shown::is_vanished;
use crate::source::{Detail, FormatId, Kind, TokenIndex};
use crate::xml::{Element, ElementId, Tag};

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
                Tag::Table | Tag::Row if !child.contains(Tag::Cell) => {}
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
                    if let Some(choice) = child.children().next() {
                        self.blocks(choice)?;
                    }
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
        let key = xxh3_64(wrapper.name().as_bytes()) ^ control_state(wrapper);
        self.push_empty(Kind::Open, wrapper.id);
        read(self, wrapper.child(Tag::ControlContent).unwrap_or(wrapper))?;
        let close = self.tokens.len();
        self.push_empty(Kind::Close, wrapper.id);
        for (index, partner) in [(open, close), (close, open)] {
            let token = &mut self.tokens[index];
            token.is_inline = is_inline;
            token.is_code = false;
            token.key = key;
            token.detail = Detail::Partner(TokenIndex::new(partner));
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
            .any(|inner| inner.tag() == Tag::Text && !inner.inner().trim().is_empty())
        {
            self.warn(
                WarningKind::DocxNotRead,
                format!("text inside a misplaced or unknown <{}> was not read", element.name()),
            );
            key = xxh3_64(element.markup().as_bytes());
        }
        let token = self.push_empty(Kind::Marker, element.id);
        token.is_inline = is_inline;
        token.is_code = false;
        token.key = key;
    }

    fn table_part(&mut self, element: Element<'_>, kind: NodeKind) -> Result<()> {
        self.push_empty(Kind::Enter, element.id);
        let ground = self.ground_in(element);
        let outer_ground = replace(&mut self.ground, ground);
        let outer_kind = replace(&mut self.within, kind);
        if kind == NodeKind::Cell {
            self.cell(element)?;
        } else {
            self.has_merge_above &= kind == NodeKind::Row;
            let attributes =
                self.builder.attributes(table_attributes(element, &self.source.styles));
            self.builder.open(kind, attributes);
            self.blocks(element)?;
        }
        self.builder.close();
        self.within = outer_kind;
        self.ground = outer_ground;
        self.push_empty(Kind::Leave, element.id);
        Ok(())
    }

    fn cell(&mut self, cell: Element<'_>) -> Result<()> {
        let settings = cell.child(Tag::CellProperties);
        let span = settings.and_then(|settings| settings.named("w:gridSpan")?.number("w:val"));
        let attributes = self.builder.attributes(settings.map(cell_attributes).unwrap_or_default());
        self.builder.open_cell(span.unwrap_or(1).clamp(1, MAX_SPAN) as u16, attributes);
        let visibility = self.visibility_of_cell(settings);
        let outer_visibility = replace(&mut self.container_visibility, visibility);
        // A table within the cell has merges of its own.
        let has_merge_above = self.has_merge_above;
        self.container(cell)?;
        self.container_visibility = outer_visibility;
        self.has_merge_above = has_merge_above;
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Option<Element<'_>>) -> Result<()> {
        let settings = paragraph.and_then(|paragraph| paragraph.child(Tag::ParagraphProperties));
        let section =
            settings.and_then(|settings| settings.child(Tag::Section)).filter(|_| self.story == 0);
        let format = self.format(settings, true);
        let mark_format =
            self.format(settings.and_then(|settings| settings.child(Tag::RunProperties)), false);
        let attributes = self.paragraph_attributes(format, section);
        let look = self.source.format(format);
        let numbering = &self.source.numbering;
        // A paragraph that is hidden whole prints no label and uses up no number.
        let is_hidden = self.source.format(mark_format).is_hidden(&look.style)
            && paragraph.is_some_and(|paragraph| paragraph.children().all(has_only_hidden_runs));
        // Nor does one that holds nothing but a section break.
        let is_break = section.is_some()
            && paragraph.is_some_and(|paragraph| paragraph.children().count() == 1);
        let place = numbering.place(look).filter(|_| !is_hidden && !is_break);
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
            heading: look.heading(),
            attributes,
        });
        self.paragraph_format = format;
        self.paragraph_start = self.tokens.len();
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
        let mark = self.push(
            Kind::Mark,
            start,
            paragraph.map_or(ElementId::NONE, |paragraph| paragraph.id),
        );
        mark.format = mark_format;
        mark.is_code = false;
        if section.is_some() {
            mark.key = 1;
            mark.detail = Detail::Section(section_index);
            self.section_ends.push(node);
            self.end_section(section);
        }
        Ok(())
    }

    fn paragraph_attributes(
        &mut self,
        format: FormatId,
        section: Option<Element<'_>>,
    ) -> AttributesId {
        *self.attribute_ids.entry(format).or_insert_with(|| {
            let mut attributes = self.source.formats[format.position()].paragraph_attributes();
            attributes
                .extend(section.map(|section| ("section break".to_owned(), page_setup(section))));
            self.builder.attributes(attributes)
        })
    }
}

/// Those of a table or a row.
fn table_attributes(element: Element<'_>, styles: &Styles) -> Attributes {
    let style = element.child(Tag::TableProperties).and_then(|table| table.value_of("w:tblStyle"));
    let style = style.and_then(|id| styles.with_id(&id)).map(name_of);
    let is_header = element.child(Tag::RowProperties).is_some_and(|row| row.is_on("w:tblHeader"));
    present([("style", style), ("header row", is_header.then(|| "on".to_owned()))])
}

fn cell_attributes(settings: Element<'_>) -> Attributes {
    let merge = settings.named("w:vMerge");
    let is_merged =
        merge.is_some_and(|merge| merge.attribute("w:val").as_deref() != Some("restart"));
    let fill = settings.named("w:shd").and_then(|_| properties(Some(settings)).remove("shd.fill"));
    let fill = fill.filter(|fill| fill != "0" && fill != "ffffff");
    present([
        ("merged", is_merged.then(|| "with the cell above".to_owned())),
        ("shading", fill.map(|fill| format!("#{fill}"))),
    ])
}

fn has_only_hidden_runs(child: Element<'_>) -> bool {
    child.descendants(Tag::Run).all(is_vanished)
}
