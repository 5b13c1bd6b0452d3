//! Writes blocks into the document model, and records where each character stands.

use std::ops::{Range, RangeInclusive};

use kurbo::Point;
use onediff_language::needs_no_space;
use onediff_model::{
    AttributesId, BELONGS_TO, Builder, Height, LINE_END_HYPHEN, Label, NodeId, NodeKind, ON_PAGES,
    OPTIONAL_HYPHEN, Object, ObjectKind, PAGES_IN_ALL, Style, StyleId, UNDER_HEADING,
    is_lone_label,
};
use rustc_hash::FxHashSet;

use super::anchors::Anchored;
use super::heights::heights;
use super::hyphens::Spellings;
use super::line::Line;
use super::paragraphs::{Block, TableRow, belongs_to};
use crate::page::{Glyph, Link, Picture};
use crate::places::Places;

/// A paragraph of more lines is text in large type.
const MAX_HEADING_LINES: usize = 3;
/// Type of more than this many times the body's size is a heading's, as 14 points are over 12.
const HEADING_SIZE: f32 = 1.12;
/// How many points a heading may be smaller than its level, whose size is rounded to half a point.
const SIZE_SLACK: f32 = 0.6;
/// The level, counted from 0, that all smaller headings share. HTML has six.
const DEEPEST_HEADING: usize = 5;

/// The height of the middle of small letters, in ems.
const MID_LETTER: f32 = 0.3;

/// What decides the style of a glyph.
#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    flags: u32,
    height: Height,
    /// The page, and the position among its links.
    link: Option<(usize, usize)>,
}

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
    /// The digests of the repeated pictures that were written.
    repeated: FxHashSet<u128>,
    /// The links of each page.
    pub links: Vec<Vec<Link>>,
    /// The drawings and pictures that belong to words, in the order of pages.
    pub anchored: Vec<Anchored>,
    /// The drawings among them that were written, each with its block.
    tied: Vec<(NodeId, Anchored)>,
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

/// How many glyphs a label has that is a line of its own, beside the middle of its paragraph.
fn centred_label(lines: &[Line]) -> Option<usize> {
    let [label, first, ..] = lines else { return None };
    let is_beside = label.on == first.on && first.baseline < label.baseline;
    (is_beside && is_lone_label(&label.text())).then_some(label.glyphs.len())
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
            repeated: FxHashSet::default(),
            links: Vec::new(),
            anchored: Vec::new(),
            tied: Vec::new(),
            notes: Vec::new(),
            heading_sizes: Vec::new(),
        }
    }

    pub fn blocks(&mut self, blocks: Vec<Block>) {
        let mut before = Vec::new();
        for block in blocks {
            let item = std::mem::take(&mut before);
            match block {
                Block::Paragraph(lines) => {
                    self.paragraph(&lines, belongs_to(&item, &lines));
                    let pages = lines[0].on.page..=lines[lines.len() - 1].on.page;
                    self.marks(self.marks_of(pages), |mark| mark.word.offset.is_some());
                    before = lines;
                }
                Block::Picture(page, picture) => self.picture_in_flow(page, picture),
                Block::Table(rows) => self.table(rows),
            }
        }
    }

    fn table(&mut self, rows: Vec<TableRow>) {
        // Large or bold type in a cell makes no heading.
        let heading_sizes = std::mem::take(&mut self.heading_sizes);
        self.builder.open(NodeKind::Table, AttributesId::default());
        for row in rows {
            let repeat = row.follows_heading.then(|| (UNDER_HEADING.to_owned(), "on".to_owned()));
            let attributes = self.builder.attributes(repeat.into_iter().collect());
            self.builder.open(NodeKind::Row, attributes);
            for cell in row.cells {
                self.builder.open_cell(1, AttributesId::default());
                self.blocks(cell);
                self.builder.close();
            }
            self.builder.close();
        }
        self.builder.close();
        self.heading_sizes = heading_sizes;
    }

    /// Writes those of the anchored drawings at these positions that are due.
    fn marks(&mut self, positions: Range<usize>, is_due: impl Fn(&Anchored) -> bool) {
        let is_due = |mark: &mut Anchored| !mark.keeps_place && is_due(mark);
        let due: Vec<Anchored> = self.anchored.extract_if(positions, is_due).collect();
        for mark in due {
            let block = self.picture(mark.on.page, mark.picture.clone());
            self.tied.push((block, mark));
        }
    }

    /// Ties each drawing and picture of the body to its words, once all are written.
    pub fn tie_marks(&mut self) {
        self.marks(0..self.anchored.len(), |_| true);
        let placed = self.anchored.drain(..).filter_map(|mark| Some((mark.block?, mark)));
        self.tied.extend(placed);
        self.tied.sort_by_key(|(block, _)| *block);
        for (block, mark) in self.tied.drain(..) {
            self.builder.tie(block, mark.word.offset, mark.head.and_then(|head| head.offset));
        }
    }

    /// The positions of the anchored drawings of some pages.
    fn marks_of(&self, pages: RangeInclusive<u32>) -> Range<usize> {
        let start = self.anchored.partition_point(|mark| mark.on.page < *pages.start());
        start..start + self.anchored[start..].partition_point(|mark| mark.on.page <= *pages.end())
    }

    fn picture_in_flow(&mut self, page: u32, picture: Picture) {
        let (area, marks) = (picture.area, self.marks_of(page..=page));
        let block = self.picture(page, picture);
        let is_it = |mark: &&mut Anchored| {
            mark.keeps_place && mark.block.is_none() && mark.picture.area == area
        };
        if let Some(mark) = self.anchored[marks].iter_mut().find(is_it) {
            mark.block = Some(block);
        }
    }

    /// The attributes of what is written once for the pages with these indexes.
    pub fn on_pages(&mut self, indexes: &[usize]) -> AttributesId {
        let numbers = Vec::from_iter(indexes.iter().map(|index| (index + 1).to_string()));
        self.builder.attributes(vec![
            (ON_PAGES.to_owned(), numbers.join(" ")),
            (PAGES_IN_ALL.to_owned(), self.links.len().to_string()),
        ])
    }

    fn picture(&mut self, page: u32, picture: Picture) -> NodeId {
        self.builder.page(page + 1);
        // Only the first copy that is written says where the others are.
        let pages = picture.repeats.filter(|_| self.repeated.insert(picture.object.digest));
        let attributes = pages.map_or(AttributesId::default(), |pages| self.on_pages(&pages));
        let block =
            onediff_model::Block { label: Label::Typed(0), attributes, ..Default::default() };
        let block = self.builder.open_block(block);
        self.places.add_picture(self.builder.offset(), page, picture.area);
        let link = self.link_at(page as usize, picture.area.center());
        let style = self.style(Look { link, ..Look::default() });
        self.builder.push_object(picture.object, style);
        self.builder.close();
        block
    }

    fn link_at(&self, page: usize, point: Point) -> Option<(usize, usize)> {
        Some((page, self.links.get(page)?.iter().rposition(|link| link.area.contains(point))?))
    }

    fn looks(&self, line: &Line) -> Vec<Look> {
        let page = line.on.page as usize;
        let heights = heights(line);
        let to_page = self.places.to_page(line.on);
        let has_links = self.links.get(page).is_some_and(|links| !links.is_empty());
        let look = |(index, glyph): (usize, &Glyph)| {
            let y = glyph.baseline - MID_LETTER * glyph.size;
            let link = || self.link_at(page, to_page * Point::new(glyph.middle().into(), y.into()));
            Look {
                flags: glyph.flags & Glyph::STYLE,
                height: heights.get(index).copied().unwrap_or_default(),
                link: if has_links { link() } else { None },
            }
        };
        let mut looks: Vec<Look> = line.glyphs.iter().enumerate().map(look).collect();
        // A space may be all that is left of a link whose words no reader can see.
        for index in (1..looks.len()).filter(|_| has_links) {
            if line.glyphs[index].character == ' ' && looks[index].link != looks[index - 1].link {
                looks[index].link = None;
            }
        }
        looks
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

    fn paragraph(&mut self, lines: &[Line], owner: Option<&str>) {
        let attributes = owner.map_or(AttributesId::default(), |owner| {
            self.builder.attributes(vec![(BELONGS_TO.to_owned(), owner.to_owned())])
        });
        let label = lines[0].label().or_else(|| centred_label(lines));
        let label = label.map_or(0, |count| lines[0].slice(0..count).len());
        self.builder.page(lines[0].on.page + 1);
        self.builder.open_block(onediff_model::Block {
            label: Label::Typed(label),
            heading: self.heading(lines),
            attributes,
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
            let last = self.line(line, hyphen);
            let Some(next) = next else { break };
            let is_joined = hyphen.is_some()
                || is_attached && "/–—".contains(line.last())
                || needs_no_space(line.last())
                || needs_no_space(next.first());
            if !is_joined {
                let address = |link: Option<(usize, usize)>| {
                    link.map(|(page, at)| &self.links[page][at].address)
                };
                let goes_on = |_: &_| address(last.link) == address(self.looks(next)[0].link);
                let link = last.link.filter(goes_on);
                let flags = last.flags & next.glyphs[0].flags;
                let style = self.style(Look { flags, link, height: Height::Level });
                self.builder.push(" ", style);
            }
        }
        self.builder.close();
    }

    fn hyphen_between(&self, line: &Line, next: &Line) -> char {
        if self.spellings.is_optional(line, next) { OPTIONAL_HYPHEN } else { LINE_END_HYPHEN }
    }

    /// Writes a line, with `hyphen` in place of its last character, and gives the look of that.
    fn line(&mut self, line: &Line, hyphen: Option<char>) -> Look {
        self.builder.page(line.on.page + 1);
        self.places.begin_line(line.on, line.baseline, line.size, line.is_right_to_left);
        let looks = self.looks(line);
        let marks = self.marks_of(line.on.page..=line.on.page);
        let mut next = 0;
        while let Some(first) = line.glyphs.get(next) {
            let rest = line.glyphs[next + 1..].iter().zip(&looks[next + 1..]);
            let alike = rest.take_while(|(glyph, look)| {
                **look == looks[next] && !glyph.has(Glyph::NOTE) && !first.has(Glyph::NOTE)
            });
            let run = &line.glyphs[next..next + 1 + alike.count()];
            let start = self.builder.offset();
            let style = self.style(looks[next]);
            next += run.len();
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
                for mark in &mut self.anchored[marks.clone()] {
                    mark.written(line.on, glyph, start + self.pending.len());
                }
                self.pending.push(glyph.character);
            }
            if let Some(hyphen) = hyphen.filter(|_| next == line.glyphs.len()) {
                self.pending.pop();
                self.pending.push(hyphen);
            }
            self.builder.push(&self.pending, style);
        }
        looks[looks.len() - 1]
    }

    fn style(&mut self, Look { flags, height, link }: Look) -> StyleId {
        let is_common = height == Height::Level && link.is_none();
        if let Some(known) = self.styles[flags as usize].filter(|_| is_common) {
            return known;
        }
        let mut style = Style::default();
        style.bold = flags & Glyph::BOLD != 0;
        style.italic = flags & Glyph::ITALIC != 0;
        style.underline = flags & Glyph::UNDERLINE != 0;
        style.strike = flags & Glyph::STRIKE != 0;
        style.page_number = flags & Glyph::PAGE_NUMBER != 0;
        style.height = height;
        style.link = link.map(|(page, index)| self.links[page][index].address.clone());
        let id = self.builder.style(style);
        if is_common {
            self.styles[flags as usize] = Some(id);
        }
        id
    }
}
