//! Paragraphs, and the wrappers and markers between them.

use std::mem::replace;

use onediff_model::{Block, CUT_OFF, FIGURE_ORDER, LABEL_LOOK, Label, NodeId, NodeKind};
use xxhash_rust::xxh3::xxh3_64;

use super::colours::RunContext;
use super::direction::displaced_figures;
use super::indents::Fit;
use super::reader::{Reader, Wrapping};
use super::room::PAGE_EDGE;
use crate::controls::{belies_its_tick, control_state};
use crate::error::Result;
use crate::shown::{is_vanished, shown_branch};
use crate::source::{Detail, FormatId, Kind, TokenIndex, Visibility};
use crate::xml::{Element, ElementId, Tag};

impl Reader {
    /// A story or cell. It ends with a paragraph, whether or not the file has one there.
    pub(super) fn container(&mut self, container: Element<'_>) -> Result<()> {
        let start = self.tokens.len();
        self.item_indent = None;
        self.blocks(container)?;
        self.item_indent = None;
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

    pub(super) fn blocks(&mut self, parent: Element<'_>) -> Result<()> {
        let holds_blocks = !matches!(self.within, NodeKind::Table | NodeKind::Row);
        for child in parent.children() {
            match child.tag() {
                Tag::Table | Tag::Row
                    if !child.contains(Tag::Cell) && !child.contains(Tag::Text) => {}
                Tag::Table | Tag::Row if !child.contains(Tag::Cell) => self.marker(child, false)?,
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
                    if let Some(choice) = shown_branch(child) {
                        self.blocks(choice)?;
                    }
                }
                Tag::Hint => {}
                tag if tag.is_properties() => {}
                _ => self.marker(child, false)?,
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
        self.residue_in_control(wrapper)?;
        let open = self.tokens.len();
        let key = xxh3_64(wrapper.name().as_bytes()) ^ control_state(wrapper);
        self.push_empty(Kind::Open, wrapper.id);
        let direction = wrapper.attribute("w:val").filter(|_| wrapper.name() == "w:bdo");
        let wrapping = Wrapping {
            key,
            forced_direction: direction.map(|way| way == "rtl").or(self.wrapping.forced_direction),
            is_leftward: match wrapper.name() {
                "w:dir" => wrapper.attribute("w:val").as_deref() == Some("rtl"),
                _ => self.wrapping.is_leftward,
            },
            belies_tick: belies_its_tick(wrapper),
        };
        let outer = replace(&mut self.wrapping, wrapping);
        read(self, wrapper.child(Tag::ControlContent).unwrap_or(wrapper))?;
        self.wrapping = outer;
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

    fn paragraph(&mut self, paragraph: Option<Element<'_>>) -> Result<()> {
        let settings = paragraph.and_then(|paragraph| paragraph.child(Tag::ParagraphProperties));
        let section =
            settings.and_then(|settings| settings.child(Tag::Section)).filter(|_| self.story == 0);
        let format = self.format(settings, true);
        let mark_format =
            self.format(settings.and_then(|settings| settings.child(Tag::RunProperties)), false);
        let attributes = self.paragraph_attributes([format, mark_format], None);
        let look = self.source.format(format);
        let numbering = &self.source.numbering;
        // A paragraph that is hidden whole prints no label and uses up no number.
        let is_hidden = self.source.format(mark_format).is_hidden(&look.style)
            && paragraph.is_some_and(|paragraph| paragraph.children().all(has_only_hidden_runs));
        // Nor does one that holds nothing but a section break.
        let is_break = section.is_some()
            && paragraph.is_some_and(|paragraph| paragraph.children().count() == 1);
        let place = numbering.place(look).filter(|_| !is_hidden && !is_break);
        let heading = look.heading();
        self.run_context = *self.run_contexts.entry(format).or_insert_with(|| RunContext::of(look));
        self.paragraph_format = format;
        self.paragraph_start = self.tokens.len();
        self.paragraph_element = paragraph.map_or(ElementId::NONE, |paragraph| paragraph.id);
        let fit = paragraph.map_or(Fit::All, |own| self.fit(own, format));
        let visibility = match paragraph {
            Some(_) if fit == Fit::Nothing => Visibility::Unseen,
            Some(paragraph) => self.visibility_of_paragraph(paragraph),
            None => self.container_visibility,
        };
        let outer_visibility = replace(&mut self.container_visibility, visibility);
        let mut label = place.and_then(|place| self.next_label(settings, format, place));
        let mut label_look = None;
        if let (Some(paragraph), Some(place), Some(label)) = (paragraph, place, &mut label) {
            match self.look_of_label(paragraph, mark_format, place) {
                _ if label.is_empty() => {}
                (Visibility::Shown, is_faint) => label_look = is_faint.then_some("faint"),
                _ => {
                    label.clear();
                    label_look = (visibility == Visibility::Shown).then_some("unseen");
                }
            }
        }
        let typed_label = if self.is_for_proof { Label::Typed(0) } else { Label::Detected };
        let node = self.builder.open_block(Block {
            label: label.as_deref().map_or(typed_label, Label::Generated),
            level: place.map(|(_, depth)| depth as u8),
            heading,
            attributes,
        });
        let text_start = self.builder.offset();
        if let Some(paragraph) = paragraph {
            self.inline(paragraph)?;
        }
        self.container_visibility = outer_visibility;
        self.settle_unprinted_fields(text_start);
        if !self.is_for_proof {
            let has_label = label.is_some_and(|label| !label.is_empty());
            self.tie_to_list(node, [format, mark_format], text_start, has_label);
        }
        if let Some(look) = label_look {
            self.builder.add_attribute(node, LABEL_LOOK, look);
        }
        if fit == Fit::Part {
            self.builder.add_attribute(node, CUT_OFF, PAGE_EDGE);
        }
        self.note_order_of_figures(node, text_start);
        self.note_tab_stops(node, text_start);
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

    fn fit(&mut self, paragraph: Element<'_>, format: FormatId) -> Fit {
        let indents = self.indents(format);
        // A cell, note or text box may show a frame's paragraph as any other.
        let kind = self.source.stories[self.story].kind;
        let has_frames =
            self.within != NodeKind::Cell && (kind == NodeKind::Body || kind.is_running_line());
        if has_frames && indents.has_flat_frame() {
            Fit::Nothing
        } else {
            indents.fit(paragraph, self.page_here())
        }
    }

    fn note_order_of_figures(&mut self, node: NodeId, start: usize) {
        let leftward: Vec<_> =
            self.leftward.drain(..).map(|span| span.start - start..span.end - start).collect();
        let is_leftward =
            self.source.format(self.paragraph_format).paragraph_value("bidi.val").is_some();
        if let Some(figures) =
            displaced_figures(&self.builder.text()[start..], &leftward, is_leftward)
        {
            self.builder.add_attribute(node, FIGURE_ORDER, &figures);
        }
    }
}

fn has_only_hidden_runs(child: Element<'_>) -> bool {
    child.descendants(Tag::Run).all(is_vanished)
}
