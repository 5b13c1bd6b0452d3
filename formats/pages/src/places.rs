//! Where each character of a document's text stands on the pages.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use kurbo::{Affine, Point, Rect};
use onediff_model::Span;

use crate::page::{ASCENT, DESCENT, Glyph, SheetId};
use crate::scan::{Located, Scan};

/// Characters that are closer than this many ems are one stretch, across the space between words.
const WIDEST_SPACE: f64 = 0.6;
/// How far, in ems, a scanned word may stand from the baseline of its line, as a note's number
/// does.
const WORD_RISE: f32 = 0.7;
/// How far below a picture its foot is, in points.
const PICTURE_FOOT: f64 = 2.0;

/// A part of a page as it is displayed. Lengths are in points from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct PageRectangle {
    /// Counted from 1.
    pub page: u32,
    /// The x of its left edge.
    pub left: f64,
    /// The y of its top edge.
    pub top: f64,
    /// The x of its right edge.
    pub right: f64,
    /// The y of its bottom edge.
    pub bottom: f64,
}

#[derive(Clone, Copy, Debug)]
struct Character {
    offset: u32,
    left: f32,
    right: f32,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    first: usize,
    page: u32,
    /// None for a picture, which is given in the page's own coordinates.
    sheet: Option<u32>,
    baseline: f32,
    size: f32,
    is_right_to_left: bool,
}

/// The side table of a document that was read from pages.
#[derive(Debug, Default)]
pub struct Places {
    characters: Vec<Character>,
    lines: Vec<Line>,
    /// For each page, the transform of each sheet.
    sheets: Vec<Vec<Affine>>,
    /// The tops, and the bottoms. They are found when a mark first needs one.
    edges: [OnceLock<Edges>; 2],
}

/// By page number, how far from one edge the nearest line is, and where it starts.
type Edges = BTreeMap<u32, (i64, Stretch)>;

/// A stretch of one line, or a picture.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// Counted from 0.
    pub page: usize,
    /// From the other fields' coordinates, in which the text runs left to right, to the displayed
    /// page.
    pub to_page: Affine,
    /// Its left end.
    pub left: f64,
    /// Its right end.
    pub right: f64,
    /// The y on which it stands.
    pub baseline: f64,
    /// The font size, or the height of a picture.
    pub size: f64,
    /// Whether it is a picture.
    pub is_picture: bool,
    /// Whether its line is read from right to left.
    pub is_right_to_left: bool,
}

impl Stretch {
    /// What it covers, in its own coordinates.
    pub fn area(&self) -> Rect {
        let (above, below) =
            if self.is_picture { (1.0, 0.0) } else { (ASCENT.into(), DESCENT.into()) };
        Rect::new(
            self.left,
            self.baseline - above * self.size,
            self.right,
            self.baseline + below * self.size,
        )
    }

    /// The empty stretch where it begins.
    pub fn start(self) -> Stretch {
        let x = if self.is_right_to_left { self.right } else { self.left };
        Stretch { left: x, right: x, ..self }
    }

    /// The empty stretch where it ends.
    pub fn end(self) -> Stretch {
        let x = if self.is_right_to_left { self.left } else { self.right };
        Stretch { left: x, right: x, ..self }
    }

    /// The displayed point under its left end, `ems` below the baseline.
    pub fn foot(&self, ems: f64) -> Point {
        self.to_page
            * Point::new(
                self.left,
                self.baseline + if self.is_picture { PICTURE_FOOT } else { ems * self.size },
            )
    }
}

impl Places {
    pub(crate) fn new(sheets: Vec<Vec<Affine>>, glyphs: usize) -> Self {
        Places { characters: Vec::with_capacity(glyphs + glyphs / 4), sheets, ..Places::default() }
    }

    pub(crate) fn begin_line(
        &mut self,
        on: SheetId,
        baseline: f32,
        size: f32,
        is_right_to_left: bool,
    ) {
        self.lines.push(Line {
            first: self.characters.len(),
            page: on.page,
            sheet: Some(on.sheet),
            baseline,
            size,
            is_right_to_left,
        });
    }

    pub(crate) fn add_character(&mut self, offset: usize, glyph: &Glyph) {
        self.characters.push(Character {
            offset: offset as u32,
            left: glyph.left,
            right: glyph.right,
        });
    }

    pub(crate) fn add_picture(&mut self, offset: usize, page: u32, area: Rect) {
        let baseline = area.y1 as f32;
        let size = area.height() as f32;
        self.lines.push(Line {
            first: self.characters.len(),
            page,
            sheet: None,
            baseline,
            size,
            is_right_to_left: false,
        });
        self.characters.push(Character {
            offset: offset as u32,
            left: area.x0 as f32,
            right: area.x1 as f32,
        });
    }

    /// From a sheet to the page as it is displayed.
    pub(crate) fn to_page(&self, on: SheetId) -> Affine {
        self.sheets[on.page as usize][on.sheet as usize]
    }

    fn count_before(&self, offset: usize) -> usize {
        self.characters.partition_point(|character| (character.offset as usize) < offset)
    }

    /// Where the line of a character ends, and the stretch of that character alone.
    fn stretch(&self, index: usize) -> (usize, Stretch) {
        let number = self.lines.partition_point(|line| line.first <= index) - 1;
        let (line, character) = (self.lines[number], self.characters[index]);
        let stretch = Stretch {
            page: line.page as usize,
            to_page: line
                .sheet
                .map_or(Affine::IDENTITY, |sheet| self.sheets[line.page as usize][sheet as usize]),
            left: character.left.into(),
            right: character.right.into(),
            baseline: line.baseline.into(),
            size: line.size.into(),
            is_picture: line.sheet.is_none(),
            is_right_to_left: line.is_right_to_left,
        };
        (self.lines.get(number + 1).map_or(self.characters.len(), |next| next.first), stretch)
    }

    /// What `span` covers, in reading order. Text in two directions may need several stretches on
    /// one line.
    pub fn stretches(&self, span: Span) -> Vec<Stretch> {
        let (mut next, end) = (self.count_before(span.start), self.count_before(span.end));
        let mut stretches = Vec::new();
        while next < end {
            let (line_end, first) = self.stretch(next);
            let mut parts: Vec<Stretch> = self.characters[next..line_end.min(end)]
                .iter()
                .map(|character| Stretch {
                    left: character.left.into(),
                    right: character.right.into(),
                    ..first
                })
                .collect();
            parts.sort_by(|a, b| a.left.total_cmp(&b.left));
            parts.dedup_by(|part, last| {
                let adjoins = part.left < last.right + WIDEST_SPACE * last.size;
                if adjoins {
                    last.right = last.right.max(part.right);
                }
                adjoins
            });
            if first.is_right_to_left {
                parts.reverse();
            }
            stretches.append(&mut parts);
            next = line_end;
        }
        stretches
    }

    fn lines_with_characters(&self) -> impl Iterator<Item = (&Line, &[Character])> {
        let ends = self.lines.iter().skip(1).map(|line| line.first).chain([self.characters.len()]);
        self.lines.iter().zip(ends).map(|(line, end)| (line, &self.characters[line.first..end]))
    }

    /// For each line, the span from its first character to just past the start of its last.
    pub fn lines(&self) -> impl Iterator<Item = Span> {
        self.lines_with_characters().filter_map(|(_, characters)| {
            Some(characters.first()?.offset as usize..characters.last()?.offset as usize + 1)
        })
    }

    /// The upright boxes around the [`stretches`](Self::stretches) of `span`.
    pub fn rectangles(&self, span: Span) -> Vec<PageRectangle> {
        let mut rectangles = Vec::new();
        for stretch in self.stretches(span) {
            let Rect { x0, y0, x1, y1 } = stretch.to_page.transform_rect_bbox(stretch.area());
            let page = stretch.page as u32 + 1;
            rectangles.push(PageRectangle { page, left: x0, top: y0, right: x1, bottom: y1 });
        }
        rectangles
    }

    /// Where the words of the `scans` that `text` was laid out with stand in it, in its order.
    pub fn scanned_words(&self, text: &str, scans: &[Scan]) -> Vec<Located> {
        let mut found: Vec<Located> = Vec::new();
        for (line, characters) in self.lines_with_characters() {
            let Ok(scan) = scans.binary_search_by_key(&(line.page as usize), |scan| scan.page)
            else {
                continue;
            };
            let level = scans[scan].words.iter().enumerate().filter(|(_, word)| {
                !word.text.is_empty()
                    && (word.baseline - line.baseline).abs() < WORD_RISE * line.size
            });
            let level: Vec<_> = level.collect();
            for character in characters {
                let middle = (character.left + character.right) / 2.0;
                let Some(&(word, _)) =
                    level.iter().find(|(_, word)| (word.left..word.right).contains(&middle))
                else {
                    continue;
                };
                let span = character.offset as usize
                    ..text.ceil_char_boundary(character.offset as usize + 1);
                match found.last_mut() {
                    Some(last) if last.scan == scan && last.word == word => {
                        last.span.end = span.end
                    }
                    _ => found.push(Located { span, scan, word }),
                }
            }
        }
        found
    }

    /// The start of the highest line of a page, or of the lowest. A page without lines gives way to
    /// an earlier one.
    pub fn edge_of_page(&self, number: u32, is_bottom: bool) -> Option<Stretch> {
        let edges = self.edges[usize::from(is_bottom)].get_or_init(|| self.find_edges(is_bottom));
        let around = [edges.range(..number).next_back(), edges.range(number..).next()];
        let nearest = around.into_iter().flatten();
        let nearest = nearest.min_by_key(|(page, (depth, _))| (page.abs_diff(number), *depth));
        nearest.map(|(_, (_, start))| *start)
    }

    fn find_edges(&self, is_bottom: bool) -> Edges {
        let mut edges = Edges::new();
        for line in self.lines.iter().filter(|line| line.first < self.characters.len()) {
            let start = self.stretch(line.first).1.start();
            let depth = (start.foot(0.0).y * if is_bottom { -1.0 } else { 1.0 }) as i64;
            let known = edges.entry(start.page as u32 + 1).or_insert((depth, start));
            if depth < known.0 {
                *known = (depth, start);
            }
        }
        edges
    }

    /// The point between two characters: after the one before `offset`, or with `leans_forward`
    /// before the next.
    pub fn point(&self, offset: usize, leans_forward: bool) -> Option<Stretch> {
        let next = self.count_before(offset);
        match next < self.characters.len() && (leans_forward || next == 0) {
            true => Some(self.stretch(next).1.start()),
            false => Some(self.stretch(next.checked_sub(1)?).1.end()),
        }
    }
}
