//! The text of a page in the order and the colours in which it is painted, with no layout analysis.

use onediff_pages::{Glyph, Stretch};

use super::canvas::{Canvas, Ink};
use super::file::File;
use super::font::Fonts;
use super::geometry::Geometry;
use super::interpreter::Interpreter;
use super::pages::{PageFacts, content};
use super::workers::map_pages;
use crate::Error;

/// A gap of more than this many ems is a space.
const NARROWEST_SPACE: f64 = 0.15;
/// One of more than this is a tab, or the gap between two cells.
const WIDEST_SPACE: f64 = 1.5;

/// Letters of one colour, in a row.
pub(crate) struct Painted {
    pub text: String,
    pub colour: Option<[u8; 3]>,
    pub stretch: Stretch,
    /// Whether the tags call it a header or a footer.
    pub is_running: bool,
}

impl File {
    pub fn painted(&self) -> Result<Vec<(PageFacts, Vec<Painted>)>, Error> {
        let pages = self.pdf.pages();
        self.limits.check_pages(pages.len())?;
        map_pages(pages.len(), Fonts::new, |fonts, index| {
            let page = &pages[index];
            let Geometry { to_display, width, height, .. } = Geometry::of(page);
            let (content, _) = content(page.raw(), &self.limits)?;
            let limit = self.limits.operations_per_page;
            let mut interpreter =
                Interpreter::new(self, fonts, Canvas::new(width, height), to_display, limit);
            let imbalance = interpreter.run(&content, page.resources());
            let painted = gather(&interpreter.canvas, index);
            let lefts = painted
                .iter()
                .filter(|own| !own.is_running)
                .map(|own| own.stretch.foot(0.0).x as f32);
            let text_left = lefts.fold(width, f32::min);
            Ok((PageFacts { id: None, to_display, width, height, text_left, imbalance }, painted))
        })
    }
}

fn gather(canvas: &Canvas, page: usize) -> Vec<Painted> {
    let mut all: Vec<Painted> = Vec::new();
    for showing in &canvas.showings {
        let Ink::Colour(colour) = showing.ink else { continue };
        let colour = colour.map(|own| own.map(|channel| (channel * 255.0).round() as u8));
        let sheet = &canvas.page.sheets[showing.sheet];
        let glyphs = sheet.glyphs.get(showing.glyphs.clone()).unwrap_or_default();
        for glyph in
            glyphs.iter().filter(|glyph| !glyph.has(Glyph::HIDDEN) && glyph.character != ' ')
        {
            let stretch = Stretch {
                page,
                to_page: sheet.to_page,
                left: glyph.left.into(),
                right: glyph.right.into(),
                baseline: glyph.baseline.into(),
                size: glyph.size.into(),
                is_picture: false,
                is_right_to_left: false,
            };
            match all
                .last_mut()
                .filter(|last| last.colour == colour && goes_on(&last.stretch, &stretch))
            {
                Some(last) => {
                    let is_apart =
                        stretch.left - last.stretch.right > NARROWEST_SPACE * stretch.size;
                    last.text.extend(is_apart.then_some(' ').into_iter().chain([glyph.character]));
                    last.stretch.right = last.stretch.right.max(stretch.right);
                }
                None => all.push(Painted {
                    text: glyph.character.into(),
                    colour,
                    stretch,
                    is_running: glyph.has(Glyph::RUNNING),
                }),
            }
        }
    }
    all
}

fn goes_on(line: &Stretch, next: &Stretch) -> bool {
    line.to_page == next.to_page
        && line.baseline == next.baseline
        && (line.left..line.right + WIDEST_SPACE * line.size).contains(&next.left)
}
