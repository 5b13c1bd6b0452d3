//! Puts paragraphs and tables in their places on one long strip, of which each page is a slice.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use onediff_model::{Cancelled, HouseStyle, MarkKind, Monitor};
use rayon::prelude::*;

use super::fonts::Face;
use super::lines::{Lines, Setting, Word};
use super::shape::Shaper;
use super::tags::{Role, Tagged};
use crate::picture::Picture;
use crate::sheet::{Block, Look, Mark, Paragraph, Row, Ruling, Run, Table};

/// Around every page, in points.
pub(super) const MARGIN: f32 = 56.0;
/// The height of a line, in ems.
const LEADING: f32 = 1.42;
/// Between pictures, in points.
pub(super) const FIGURE_GAP: f32 = 8.0;
/// Pictures are set at 144 dpi, unless that makes them too wide, or higher than this many points.
const POINTS_TO_A_PIXEL: f32 = 0.5;
const HIGHEST_FIGURE: f32 = 300.0;
const LEVEL_INDENT: f32 = 24.0;
const LABEL_WIDTH: f32 = 36.0;
const BAR_DISTANCE: f32 = 9.0;
const RULE: [u8; 3] = [0xB9, 0xBE, 0xC6];
const BAR: [u8; 3] = [0x1B, 0x1D, 0x21];

/// A ground on which a colour can still be read.
fn tint(colour: [u8; 3]) -> [u8; 3] {
    colour.map(|channel| u8::MAX - (u8::MAX - channel) / 11)
}

/// A stretch across the page, and a stretch down the strip.
pub(super) struct Area {
    pub x: Range<f32>,
    pub y: Range<f64>,
}

pub(super) struct Line {
    pub top: f64,
    pub baseline: f32,
    pub words: Vec<Word>,
    pub figures: Vec<Figure>,
}

/// A picture in its place on a line.
pub(super) struct Figure {
    pub picture: Arc<Picture>,
    pub look: Look,
    pub x: f32,
    pub size: (f32, f32),
}

#[derive(Default)]
pub(super) struct Galley {
    pub page_height: f64,
    pub style: HouseStyle,
    pub lines: Vec<Line>,
    pub fills: Vec<(Area, [u8; 3])>,
    pub links: Vec<(Area, usize)>,
    /// Where each change is shown.
    pub changes: BTreeMap<usize, f64>,
    /// The depth, text and place of each heading.
    pub headings: Vec<(u8, String, f64)>,
    pub tags: Vec<Tagged>,
    pub missing: BTreeSet<char>,
    pub end: f64,
}

/// Where blocks are set, and in what type.
#[derive(Clone)]
pub(super) struct Column {
    pub x: Range<f32>,
    pub face: Face,
    pub size: f32,
    /// Where change bars go, if the column has any.
    pub bar: Option<f32>,
}

/// A cell's left and right edge, the column within them, and its blocks.
type SetCell<'a> = (Range<f32>, Column, Vec<Set<'a>>);

/// A block whose lines are broken. That is the slow part, and is done in parallel.
enum Set<'a> {
    Paragraph { paragraph: &'a Paragraph, size: f32, lines: Lines },
    Table { table: &'a Table, rows: Vec<Vec<SetCell<'a>>> },
}

/// A thread takes at least this many blocks or rows, since it needs a shaper of its own.
const BATCH: usize = 32;

fn set_all<'a>(
    blocks: &'a [Block],
    column: &Column,
    locale: &str,
    monitor: &Monitor,
) -> Result<Vec<Set<'a>>, Cancelled> {
    let set_one = |shaper: &mut Shaper, block: &'a Block| {
        monitor.check()?;
        match block {
            Block::Table(table) if table.rows.len() > BATCH / 2 => {
                let rows = table.rows.par_iter().with_min_len(BATCH).map_init(
                    || Shaper::new(locale),
                    |shaper, row| monitor.check().map(|()| set_row(shaper, table, row, column)),
                );
                Ok(Set::Table { table, rows: rows.collect::<Result<_, _>>()? })
            }
            _ => Ok(set(shaper, block, column)),
        }
    };
    blocks.par_iter().with_min_len(BATCH).map_init(|| Shaper::new(locale), set_one).collect()
}

fn set<'a>(shaper: &mut Shaper, block: &'a Block, column: &Column) -> Set<'a> {
    match block {
        Block::Paragraph(paragraph) => set_paragraph(shaper, paragraph, column),
        Block::Table(table) => Set::Table {
            table,
            rows: table.rows.iter().map(|row| set_row(shaper, table, row, column)).collect(),
        },
    }
}

fn set_row<'a>(
    shaper: &mut Shaper,
    table: &Table,
    row: &'a Row,
    outer: &Column,
) -> Vec<(Range<f32>, Column, Vec<Set<'a>>)> {
    let (mut widths, mut left) = (table.widths.iter(), outer.x.start);
    let mut cells = Vec::with_capacity(row.cells.len());
    for (index, cell) in row.cells.iter().enumerate() {
        let is_last = index + 1 == row.cells.len();
        let share: f32 = widths.by_ref().take(cell.columns).sum();
        let x =
            left..if is_last { outer.x.end } else { left + share * (outer.x.end - outer.x.start) };
        left = x.end;
        let mut column = outer.clone();
        match table.ruling {
            Ruling::Grid => {
                (column.x, column.size) = (x.start + 4.0..x.end - 4.0, (0.92 * outer.size).max(7.0))
            }
            Ruling::List => column.x = x.start..x.end - if is_last { 0.0 } else { 6.0 },
            Ruling::Columns => {
                column.x = if is_last { x.start + 18.0..x.end } else { x.start..x.end - 18.0 };
                column.bar = Some(column.x.start - BAR_DISTANCE);
            }
        }
        let blocks = cell.blocks.iter().map(|block| set(shaper, block, &column)).collect();
        cells.push((x, column, blocks));
    }
    cells
}

fn set_paragraph<'a>(shaper: &mut Shaper, paragraph: &'a Paragraph, column: &Column) -> Set<'a> {
    let size = column.size
        * paragraph.heading.map_or(1.0, |depth| [1.8, 1.2, 1.05, 1.0][usize::from(depth).min(3)]);
    let width = column.x.end - column.x.start;
    let base =
        Setting { is_bold: paragraph.heading.is_some(), ..Setting::new(column.face, size, width) };
    let label = shaper.shape(&paragraph.label, base);
    let indent = (f32::from(paragraph.level) * LEVEL_INDENT).min(width / 4.0);
    let hang = if label.lines.is_empty() { 0.0 } else { LABEL_WIDTH.min(width / 4.0) };
    let is_beside = label.lines.len() == 1 && label.width < (width - indent) / 2.0;
    let first_indent = if is_beside { (label.width + 0.5 * size - hang).max(0.0) } else { 0.0 };
    let setting = Setting {
        width: width - indent - hang,
        first_indent,
        is_centred: paragraph.is_centred && hang == 0.0,
        ..base
    };
    // Pictures are set under the words.
    let mut runs = Cow::from(&paragraph.runs);
    if runs.iter().any(|run| run.picture.is_some()) {
        runs.to_mut().retain(|run| run.picture_file().is_none());
    }
    let mut lines = shaper.shape(&runs, setting);
    let is_mirrored = lines.is_right_to_left;
    let shift = column.x.start + if is_mirrored { 0.0 } else { indent + hang };
    lines.lines.iter_mut().flatten().for_each(|word| word.x += shift);
    let mut label_lines = label.lines;
    for words in &mut label_lines {
        let left =
            if is_mirrored { column.x.end - indent - label.width } else { column.x.start + indent };
        let shift = left - words.first().map_or(0.0, |word| word.x);
        words.iter_mut().for_each(|word| word.x += shift);
    }
    if is_beside && !lines.lines.is_empty() {
        label_lines[0].append(&mut lines.lines.remove(0));
    }
    lines.lines.splice(..0, label_lines);
    lines.lines.shrink_to_fit();
    lines.missing.extend(label.missing);
    Set::Paragraph { paragraph, size, lines }
}

/// The pictures among `runs`, in rows that fit the column. An old and a new one share a row.
fn figure_rows(runs: &[Run], column: &Column) -> Vec<Vec<Figure>> {
    let pictures: Vec<_> = runs
        .iter()
        .filter_map(|run| Some((run, run.picture.clone()?, run.picture_file()?)))
        .collect();
    let room = (column.x.end - column.x.start) / pictures.len().clamp(1, 2) as f32 - FIGURE_GAP;
    let mut rows: Vec<Vec<Figure>> = Vec::new();
    let mut x = f32::INFINITY;
    for (run, picture, file) in pictures {
        let (width, height) = (file.width as f32, file.height as f32);
        let scale =
            POINTS_TO_A_PIXEL.min(room.max(FIGURE_GAP) / width).min(HIGHEST_FIGURE / height);
        if x + scale * width > column.x.end {
            rows.push(Vec::new());
            x = column.x.start;
        }
        if let Some(row) = rows.last_mut() {
            row.push(Figure { picture, look: run.look, x, size: (scale * width, scale * height) });
        }
        x += scale * width + FIGURE_GAP;
    }
    rows
}

impl Galley {
    /// Adds blocks, starting on a page of their own.
    pub fn add_part(
        &mut self,
        blocks: &[Block],
        column: &Column,
        locale: &str,
        monitor: &Monitor,
    ) -> Result<(), Cancelled> {
        let mut y = (self.end / self.page_height).ceil() * self.page_height;
        let tags = self.place_all(set_all(blocks, column, locale, monitor)?, column, &mut y, true);
        self.tags.push(Tagged::Group(Role::Section, tags));
        self.end = self.end.max(y);
        Ok(())
    }

    /// `y`, or the top of the next page if `height` does not fit below it.
    fn with_room(&self, y: f64, height: f32) -> f64 {
        let next = ((y / self.page_height).floor() + 1.0) * self.page_height;
        if y + f64::from(height) > next { next } else { y }
    }

    fn place_all(
        &mut self,
        blocks: Vec<Set>,
        column: &Column,
        y: &mut f64,
        is_outer: bool,
    ) -> Vec<Tagged> {
        let count = blocks.len();
        let place = |(index, block): (usize, Set)| {
            let tagged = match block {
                Set::Paragraph { paragraph, size, lines } => {
                    self.place_paragraph(paragraph, size, lines, column, y)
                }
                Set::Table { table, rows } => self.place_table(table, rows, column, y),
            };
            if index + 1 < count {
                *y += f64::from(column.size) * if is_outer { 0.65 } else { 0.3 };
            }
            tagged
        };
        blocks.into_iter().enumerate().map(place).collect()
    }

    fn place_paragraph(
        &mut self,
        paragraph: &Paragraph,
        size: f32,
        lines: Lines,
        column: &Column,
        y: &mut f64,
    ) -> Tagged {
        let (leading, first_line) = (LEADING * size, self.lines.len());
        let mut role = Role::Paragraph;
        if let Some(depth) = paragraph.heading {
            let is_at_top = *y % self.page_height < 1.0;
            *y = self
                .with_room(*y + if is_at_top { 0.0 } else { 0.6 * f64::from(size) }, 4.0 * leading);
            let is_current = |run: &&crate::sheet::Run| {
                !matches!(run.look.mark, Mark::Deleted | Mark::MovedFrom | Mark::MoveNote)
            };
            let current = |runs: &[crate::sheet::Run]| {
                runs.iter().filter(is_current).map(|run| run.text.as_str()).collect::<String>()
            };
            let title = format!("{} {}", current(&paragraph.label), current(&paragraph.runs));
            let title = crate::quoting::opening(title.trim(), 80).into_owned();
            role = Role::Heading(depth, title.as_str().into());
            self.headings.extend((!title.is_empty()).then_some((depth, title, *y)));
        } else if lines.lines.len() > 1 {
            *y = self.with_room(*y, 2.0 * leading);
        }
        paragraph.anchors.iter().for_each(|&id| _ = self.changes.entry(id).or_insert(*y));
        self.missing.extend(lines.missing);
        for words in lines.lines {
            let top = self.with_room(*y, leading);
            *y = top + f64::from(leading);
            for (id, mark) in
                words.iter().filter_map(|word| Some((word.look.change?, word.look.mark)))
            {
                // A move is found where it arrives.
                if !matches!(mark, Mark::MovedFrom | Mark::MoveNote) {
                    self.changes.entry(id).or_insert(top);
                }
            }
            if let Some(bar) = column.bar.filter(|_| {
                self.style.change_bars && words.iter().any(|word| word.look.mark.is_edit())
            }) {
                self.fills.push((Area { x: bar..bar + 1.2, y: top..*y }, BAR));
            }
            self.lines.push(Line { top, baseline: 1.02 * size, words, figures: Vec::new() });
        }
        for figures in figure_rows(&paragraph.runs, column) {
            let height =
                figures.iter().map(|figure| figure.size.1).fold(0.0, f32::max) + FIGURE_GAP;
            let top = self.with_room(*y, height);
            *y = top + f64::from(height);
            for id in figures.iter().filter_map(|figure| figure.look.change) {
                self.changes.entry(id).or_insert(top);
            }
            if let Some(bar) = column.bar.filter(|_| {
                self.style.change_bars && figures.iter().any(|figure| figure.look.mark.is_edit())
            }) {
                self.fills.push((Area { x: bar..bar + 1.2, y: top..*y }, BAR));
            }
            self.lines.push(Line { top, baseline: 0.0, words: Vec::new(), figures });
        }
        Tagged::Lines(role, first_line..self.lines.len())
    }

    fn place_table(
        &mut self,
        table: &Table,
        rows: Vec<Vec<SetCell>>,
        outer: &Column,
        y: &mut f64,
    ) -> Tagged {
        const THIN: f32 = 0.5;
        let is_tabular = table.ruling != Ruling::Columns;
        let role = |tabular: Role| if is_tabular { tabular } else { Role::Division };
        let mut row_tags = Vec::with_capacity(rows.len());
        for (row, cells) in table.rows.iter().zip(rows) {
            let is_nested =
                cells.iter().any(|(.., blocks)| matches!(blocks.first(), Some(Set::Table { .. })));
            let padding = if is_nested && !is_tabular { 0.0 } else { 3.0 };
            // A row starts where its first picture fits, so that old and new stay beside each
            // other.
            let first_figures =
                cells.iter().filter_map(|(_, column, blocks)| match blocks.first()? {
                    Set::Paragraph { paragraph, .. } => {
                        figure_rows(&paragraph.runs, column).into_iter().next()
                    }
                    Set::Table { .. } => None,
                });
            let first_height = first_figures
                .flatten()
                .map(|figure| figure.size.1 + FIGURE_GAP)
                .fold(2.0 * LEADING * outer.size, f32::max);
            let top = self.with_room(*y, first_height + 8.0);
            let (mut bottom, mut cell_tags, mut edges) =
                (top + 2.0 * padding, Vec::with_capacity(cells.len()), Vec::new());
            for (x, column, blocks) in cells {
                let mut inner = top + padding;
                let kind = role(if row.is_header { Role::HeaderCell } else { Role::Cell });
                let blocks = self.place_all(blocks, &column, &mut inner, false);
                cell_tags.push(Tagged::cell(kind, blocks));
                let page_end = (inner / self.page_height).ceil() * self.page_height;
                bottom = bottom.max((inner + padding).min(page_end.max(top + 2.0 * padding)));
                edges.push(x);
            }
            let across = |y: f64| (Area { x: outer.x.clone(), y: y..y + f64::from(THIN) }, RULE);
            let down = |x: f32| (Area { x: x - THIN / 2.0..x + THIN / 2.0, y: top..bottom }, RULE);
            for (cell, x) in row.cells.iter().zip(&edges) {
                let tint = match cell.mark {
                    Mark::Deleted => tint(self.style.mark(MarkKind::Deleted).colour),
                    Mark::Inserted => tint(self.style.mark(MarkKind::Inserted).colour),
                    _ => continue,
                };
                self.fills.push((Area { x: x.clone(), y: top..bottom }, tint));
            }
            self.fills.extend(
                edges
                    .iter()
                    .skip(1)
                    .filter(|_| table.ruling != Ruling::List)
                    .map(|x| down(x.start)),
            );
            if table.ruling == Ruling::Grid {
                self.fills.extend([down(outer.x.start), down(outer.x.end), across(top)]);
            }
            self.fills
                .extend((is_tabular || row.is_header).then(|| across(bottom - f64::from(THIN))));
            self.links.extend(row.link.map(|id| (Area { x: outer.x.clone(), y: top..bottom }, id)));
            row_tags.push(Tagged::Group(role(Role::Row), cell_tags));
            *y = bottom;
        }
        Tagged::Group(role(Role::Table), row_tags)
    }
}
