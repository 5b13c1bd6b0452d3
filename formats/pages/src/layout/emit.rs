//! Writes blocks into the document model, and records where each character stands.

use onediff_language::needs_no_space;
use onediff_model::{
    AttributesId, Builder, LINE_END_HYPHEN, Label, NodeKind, OPTIONAL_HYPHEN, Object, ObjectKind,
    Style, StyleId,
};

use super::hyphens::Spellings;
use super::line::Line;
use super::paragraphs::Block;
use crate::page::Glyph;
use crate::places::Places;

/// A paragraph of more lines is text in large type.
const MAX_HEADING_LINES: usize = 3;
/// Type of more than this many times the body's size is a heading's, as 14 points are over 12.
const HEADING_SIZE: f32 = 1.12;
/// How many points a heading may be smaller than its level, whose size is rounded to half a point.
const SIZE_SLACK: f32 = 0.6;
/// The level, counted from 0, that all smaller headings share. HTML has six.
const DEEPEST_HEADING: usize = 5;

/// A footnote, as its reference needs it.
pub(super) struct Note {
    pub printed: String,
    /// The offset of the reference, once that is written.
    pub anchor: Option<usize>,
}

pub(super) struct Emitter<'a> {
    pub builder: &'a mut Builder,
    pub places: Places,
    spellings: Spellings,
    styles: [Option<StyleId>; Glyph::STYLE as usize + 1],
    pending: String,
    /// The notes of each page.
    pub notes: Vec<Vec<Note>>,
    /// The sizes of headings, largest first; the last is the body's own size, for headings that are
    /// only bold.
    pub heading_sizes: Vec<f32>,
}

/// A size to the nearest half point.
fn rounded(size: f32) -> f32 {
    (size * 2.0).round() / 2.0
}

fn could_be_heading(lines: &[Line]) -> bool {
    lines.len() <= MAX_HEADING_LINES
        && lines
            .last()
            .is_some_and(|last| !".,;".contains(last.last()) && !last.ends_with_page_number())
}

/// See [`Emitter::heading_sizes`].
pub(super) fn heading_sizes(body: &[Block], body_size: f32) -> Vec<f32> {
    let mut sizes = vec![rounded(body_size)];
    for block in body {
        if let Block::Paragraph(lines) = block
            && could_be_heading(lines)
            && lines[0].size > HEADING_SIZE * body_size
        {
            sizes.push(rounded(lines[0].size));
        }
    }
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
        let depth =
            self.heading_sizes.iter().position(|&size| size - SIZE_SLACK <= lines[0].size)?;
        if !could_be_heading(lines) {
            return None;
        }
        let mut letters =
            lines[0].glyphs.iter().filter(|glyph| glyph.character.is_alphabetic()).peekable();
        letters.peek()?;
        let is_large = depth + 1 < self.heading_sizes.len();
        let stands_out =
            is_large || lines.len() == 1 && letters.all(|glyph| glyph.has(Glyph::BOLD));
        stands_out.then_some(depth.min(DEEPEST_HEADING) as u8)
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
            let hyphen = match next {
                Some(next) if line.last() == '-' && is_attached => {
                    Some(self.hyphen_between(line, next))
                }
                _ => None,
            };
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

    fn hyphen_between(&self, line: &Line, next: &Line) -> char {
        if self.spellings.is_optional(line, next) { OPTIONAL_HYPHEN } else { LINE_END_HYPHEN }
    }

    /// Writes a line, with `hyphen` in place of its last character.
    fn line(&mut self, line: &Line, hyphen: Option<char>) {
        self.builder.page(line.on.page + 1);
        self.places.begin_line(line.on, line.baseline, line.size, line.is_right_to_left);
        let mut left = line.glyphs.len();
        for run in line.glyphs.chunk_by(|a, b| {
            (a.flags ^ b.flags) & Glyph::STYLE == 0 && !a.has(Glyph::NOTE) && !b.has(Glyph::NOTE)
        }) {
            let start = self.builder.offset();
            let style = self.style(run[0].flags);
            left -= run.len();
            if run[0].has(Glyph::NOTE) {
                let note = &mut self.notes[line.on.page as usize][run[0].character as usize];
                let mut reference = Object::new(ObjectKind::NoteReference, 0);
                reference.printed = note.printed.clone();
                note.anchor = Some(start);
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
