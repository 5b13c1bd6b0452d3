//! Writes blocks into the document model, and records where each character stands.

use onediff_language::needs_no_space;
use onediff_model::{
    AttributesId, Builder, LINE_END_HYPHEN, Label, NodeKind, OPTIONAL_HYPHEN, Object, ObjectKind,
    Style, StyleId,
};

use super::flow::Block;
use super::hyphens::Spellings;
use super::line::Line;
use crate::page::Glyph;
use crate::places::Places;

const MAX_HEADING_LINES: usize = 3;

pub(super) struct Emitter<'a> {
    pub builder: &'a mut Builder,
    pub places: Places,
    spellings: Spellings,
    styles: [Option<StyleId>; Glyph::STYLE as usize + 1],
    pending: String,
    /// For each page, the printed number of each note, and the offset of its reference once that is written.
    pub notes: Vec<Vec<(String, Option<usize>)>>,
    /// The sizes of headings, largest first; the last is the body's own size, for headings that are only bold.
    pub heading_sizes: Vec<f32>,
}

/// A size to the nearest half point.
fn rounded(size: f32) -> f32 {
    (size * 2.0).round() / 2.0
}

fn could_be_heading(lines: &[Line]) -> bool {
    lines.len() <= MAX_HEADING_LINES
        && lines.last().is_some_and(|last| {
            !".,;".contains(last.last())
                && !last.glyphs[last.glyphs.len() - 1].has(Glyph::PAGE_NUMBER)
        })
}

/// See [`Emitter::heading_sizes`].
pub(super) fn heading_sizes(body: &[Block], body_size: f32) -> Vec<f32> {
    let size = |block: &Block| match block {
        Block::Paragraph(lines) if could_be_heading(lines) && lines[0].size > 1.12 * body_size => {
            Some(rounded(lines[0].size))
        }
        _ => None,
    };
    let mut sizes: Vec<f32> = body.iter().filter_map(size).chain([rounded(body_size)]).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup();
    sizes
}

impl<'a> Emitter<'a> {
    pub fn new(builder: &'a mut Builder, places: Places, spellings: Spellings) -> Self {
        Emitter {
            builder,
            places,
            spellings,
            styles: [None; _],
            pending: String::new(),
            notes: Vec::new(),
            heading_sizes: Vec::new(),
        }
    }

    pub fn blocks(&mut self, blocks: Vec<Block>) {
        for block in blocks {
            match block {
                Block::Paragraph(lines) => self.paragraph(&lines),
                Block::Picture(page, picture) => {
                    self.builder.page(page + 1);
                    self.builder.open_block(onediff_model::Block {
                        label: Label::Typed(0),
                        ..Default::default()
                    });
                    self.places.add_picture(self.builder.offset(), page, picture.area);
                    self.builder.push_object(picture.object, StyleId::PLAIN);
                    self.builder.close();
                }
                Block::Table(rows) => {
                    let heading_sizes = std::mem::take(&mut self.heading_sizes);
                    self.builder.open(NodeKind::Table, AttributesId::default());
                    for cells in rows {
                        self.builder.open(NodeKind::Row, AttributesId::default());
                        for cell in cells {
                            self.builder.open_cell(1, AttributesId::default());
                            self.blocks(cell);
                            self.builder.close();
                        }
                        self.builder.close();
                    }
                    self.builder.close();
                    self.heading_sizes = heading_sizes;
                }
            }
        }
    }

    fn heading(&self, lines: &[Line]) -> Option<u8> {
        let depth = self
            .heading_sizes
            .iter()
            .position(|&size| size - 0.6 <= lines[0].size)
            .filter(|_| could_be_heading(lines))?;
        let is_bold = || {
            lines.len() == 1
                && lines[0]
                    .glyphs
                    .iter()
                    .all(|glyph| glyph.has(Glyph::BOLD) || !glyph.character.is_alphabetic())
        };
        let has_words = lines[0].glyphs.iter().any(|glyph| glyph.character.is_alphabetic());
        (has_words && (depth + 1 < self.heading_sizes.len() || is_bold()))
            .then_some(depth.min(5) as u8)
    }

    fn paragraph(&mut self, lines: &[Line]) {
        let label = lines[0].label().map_or(0, |count| lines[0].slice(0..count).len());
        self.builder.page(lines[0].on.page + 1);
        self.builder.open_block(onediff_model::Block {
            label: Label::Typed(label),
            heading: self.heading(lines),
            ..Default::default()
        });
        for (index, line) in lines.iter().enumerate() {
            let next = lines.get(index + 1);
            let is_attached = line.glyphs.len() > 1
                && !line.glyphs[line.glyphs.len() - 2].character.is_whitespace();
            let hyphen = next.filter(|_| line.last() == '-' && is_attached).map(|next| match self
                .spellings
                .is_optional(line, next)
            {
                true => OPTIONAL_HYPHEN,
                false => LINE_END_HYPHEN,
            });
            self.line(line, hyphen);
            let Some(next) = next else { break };
            let is_joined = hyphen.is_some()
                || is_attached && "/–—".contains(line.last())
                || needs_no_space(line.last())
                || needs_no_space(next.first());
            if !is_joined {
                let style =
                    self.style(line.glyphs[line.glyphs.len() - 1].flags & next.glyphs[0].flags);
                self.builder.push(" ", style);
            }
        }
        self.builder.close();
    }

    /// Writes a line, with `hyphen` in place of its last character.
    fn line(&mut self, line: &Line, hyphen: Option<char>) {
        self.builder.page(line.on.page + 1);
        self.places.begin_line(line.on, line.baseline, line.size, line.is_right_to_left);
        let mut left = line.glyphs.len();
        for run in line.glyphs.chunk_by(|a, b| {
            (a.flags ^ b.flags) & Glyph::STYLE == 0 && !a.has(Glyph::NOTE) && !b.has(Glyph::NOTE)
        }) {
            let (start, style) = (self.builder.offset(), self.style(run[0].flags));
            left -= run.len();
            if run[0].has(Glyph::NOTE) {
                let (printed, anchor) =
                    &mut self.notes[line.on.page as usize][run[0].character as usize];
                let mut reference = Object::new(ObjectKind::NoteReference, 0);
                (reference.printed, *anchor) = (printed.clone(), Some(start));
                self.places.add_character(start, &run[0]);
                self.builder.push_object(reference, style);
                continue;
            }
            self.pending.clear();
            for glyph in run {
                self.places.add_character(start + self.pending.len(), glyph);
                self.pending.push(glyph.character);
            }
            if let Some(hyphen) = hyphen.filter(|_| left == 0) {
                self.pending.pop();
                self.pending.push(hyphen);
            }
            self.builder.push(&self.pending, style);
        }
    }

    fn style(&mut self, flags: u16) -> StyleId {
        *self.styles[usize::from(flags & Glyph::STYLE)].get_or_insert_with(|| {
            let mut style = Style::default();
            style.bold = flags & Glyph::BOLD != 0;
            style.italic = flags & Glyph::ITALIC != 0;
            style.underline = flags & Glyph::UNDERLINE != 0;
            style.strike = flags & Glyph::STRIKE != 0;
            style.page_number = flags & Glyph::PAGE_NUMBER != 0;
            self.builder.style(style)
        })
    }
}
