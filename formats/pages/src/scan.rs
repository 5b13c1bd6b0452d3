//! Pages whose words were recognised elsewhere. They go through the same layout as printed glyphs.

use kurbo::{Affine, Point, Rect};
use onediff_model::{ObjectKind, Span};

use crate::page::{Glyph, Page, Picture, Sheet};
use crate::typed::as_typed;

/// The words of one page, as they stand once it is straightened. Lengths are in points, and y grows
/// downwards.
#[derive(Clone, Debug)]
pub struct Scan {
    /// Counted from 0.
    pub page: usize,
    /// The matrix from these coordinates to the page as it is displayed.
    pub to_page: [f64; 6],
    /// The height of the straightened page.
    pub height: f32,
    /// In the order in which a word processor would paint them: each column or cell to its end. A
    /// scan without any says that its page's text layer stands for nothing.
    pub words: Vec<ScannedWord>,
    /// The left, top, right and bottom of each horizontal or vertical line.
    pub rules: Vec<[f32; 4]>,
    /// The ink that is no word and no rule.
    pub marks: Vec<Picture>,
    /// Whether only the page's pictures were read, so that its own text stays.
    pub is_among_typed_text: bool,
}

/// A word of a [`Scan`].
#[derive(Clone, Debug, PartialEq)]
pub struct ScannedWord {
    /// Its characters in logical order. An empty word is left out.
    pub text: String,
    /// Where its ink begins. A space comes before it, unless the last word ends exactly here.
    pub left: f32,
    /// Where its ink ends.
    pub right: f32,
    /// The baseline of its line.
    pub baseline: f32,
    /// The font size of its line.
    pub size: f32,
    /// Whether a line runs through it.
    pub is_struck: bool,
}

/// Where a word of a [`Scan`] stands in the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// Its text.
    pub span: Span,
    /// The position of its scan.
    pub scan: usize,
    /// Its position in that scan.
    pub word: usize,
}

/// The width, in points, of the space that is put before a word. It only has to begin before it.
const SPACE_WIDTH: f32 = 0.1;

/// A picture that covers more of its page than this is the page itself, and its words and marks
/// stand for it. A smaller one may show more than words, and is still compared.
const PAGE_SHARE: f64 = 0.5;

impl Scan {
    /// The one of `scans`, which are in the order of their pages, for the page with this index.
    pub fn of_page(scans: &[Scan], index: usize) -> Option<&Scan> {
        scans.binary_search_by_key(&index, |scan| scan.page).ok().map(|found| &scans[found])
    }

    /// Where the leftmost word begins on the displayed page.
    pub fn text_left(&self) -> f32 {
        let to_page = Affine::new(self.to_page);
        let starts =
            self.words.iter().map(|word| Point::new(word.left.into(), word.baseline.into()));
        starts.map(|start| (to_page * start).x as f32).fold(f32::MAX, f32::min)
    }

    /// Adds the words of a page's pictures to its own.
    fn add_to(&self, page: &mut Page) {
        let glyphs = self.glyphs();
        page.legibility.characters += glyphs.iter().filter(|glyph| glyph.character != ' ').count();
        page.legibility.has_recognised_picture = true;
        match page.sheets.iter_mut().find(|sheet| sheet.to_page == Affine::IDENTITY) {
            Some(sheet) => sheet.glyphs.extend(glyphs),
            None => page.sheets.push(Sheet {
                to_page: Affine::IDENTITY,
                height: page.height,
                slanted: false,
                glyphs,
            }),
        }
        page.rules.extend(self.rule_areas());
        let least = PAGE_SHARE * f64::from(page.width * page.height);
        let count = page.pictures.len();
        page.pictures.retain(|picture| {
            picture.object.kind != ObjectKind::Picture || picture.area.area() <= least
        });
        if page.pictures.len() < count {
            page.pictures.extend(self.marks.iter().cloned());
        }
    }

    fn rule_areas(&self) -> impl Iterator<Item = Rect> {
        self.rules
            .iter()
            .map(|rule| rule.map(f64::from))
            .map(|[x0, y0, x1, y1]| Rect::new(x0, y0, x1, y1))
    }

    /// Puts the words in place of what `page` had, or of its pictures.
    pub fn replace(&self, page: &mut Page) {
        if self.is_among_typed_text {
            return self.add_to(page);
        }
        let mut glyphs = self.glyphs();
        glyphs.extend(self.supplied(page));
        let legibility = &mut page.legibility;
        legibility.characters = glyphs.iter().filter(|glyph| glyph.character != ' ').count();
        legibility.unmapped = 0;
        legibility.is_unreadable = false;
        legibility.has_unused_layer = std::mem::take(&mut legibility.has_text_layer);
        legibility.is_recognised = true;
        page.sheets.clear();
        page.cells.clear();
        page.marks.clear();
        if legibility.characters > 0 {
            page.sheets.push(Sheet {
                to_page: Affine::IDENTITY,
                height: self.height,
                slanted: false,
                glyphs,
            });
        }
        page.rules = self.rule_areas().collect();
        page.pictures.clone_from(&self.marks);
        page.height = self.height;
        page.skew = Some(Affine::new(self.to_page));
    }

    /// What was typed onto the scan and is not in its picture, moved to the straightened page.
    fn supplied(&self, page: &Page) -> Vec<Glyph> {
        let to_scan = Affine::new(self.to_page).inverse();
        let all = page.sheets.iter().flat_map(|sheet| &sheet.glyphs);
        let mut supplied: Vec<Glyph> =
            all.filter(|own| own.has(Glyph::SUPPLIED)).copied().collect();
        for line in supplied.chunk_by_mut(|_, next| next.has(Glyph::JOINED)) {
            let start = Point::new(line[0].left.into(), line[0].baseline.into());
            let shift = to_scan * start - start;
            for glyph in line {
                glyph.left += shift.x as f32;
                glyph.right += shift.x as f32;
                glyph.baseline += shift.y as f32;
            }
        }
        supplied
    }

    /// Each word as one shape, whose width its characters share evenly.
    fn glyphs(&self) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        let mut last_right = None;
        for word in self.words.iter().filter(|word| word.size > 0.0 && word.right > word.left) {
            let space = Glyph {
                character: ' ',
                left: word.left - SPACE_WIDTH,
                right: word.left,
                baseline: word.baseline,
                size: word.size,
                flags: 0,
            };
            let strike = if word.is_struck { Glyph::STRIKE } else { 0 };
            if last_right != Some(word.left) {
                glyphs.push(space);
            }
            last_right = Some(word.right);
            let text = as_typed(&word.text);
            let width = (word.right - word.left) / text.len() as f32;
            for (index, &character) in text.iter().enumerate() {
                let left = word.left + width * index as f32;
                let flags = strike | if index > 0 { Glyph::JOINED } else { 0 };
                glyphs.push(Glyph { character, left, right: left + width, flags, ..space });
            }
        }
        glyphs
    }
}
