//! Pages whose words were recognised elsewhere. They go through the same layout as printed glyphs.

use hayro_font::kurbo::{Affine, Point, Rect};

use crate::extract::{PageFacts, plain};
use crate::page::{Glyph, Page, Sheet};

/// The words of one page, as they stand once it is straightened. Lengths are in points, and y grows downwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    /// Counted from 0.
    pub page: usize,
    /// The matrix from these coordinates to the page as it is displayed.
    pub to_page: [f64; 6],
    /// The height of the straightened page.
    pub height: f32,
    /// In the order in which a word processor would paint them: each column or cell to its end.
    pub words: Vec<ScannedWord>,
    /// The left, top, right and bottom of each horizontal or vertical line.
    pub rules: Vec<[f32; 4]>,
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
}

impl Scan {
    /// Puts the words in place of what `page` had, and amends its facts.
    pub(crate) fn replace(&self, page: &mut Page, facts: &mut PageFacts) {
        let mut glyphs = Vec::new();
        let mut last_right = f32::NAN;
        for word in self.words.iter().filter(|word| word.size > 0.0 && word.right > word.left) {
            let text = plain(&word.text);
            let width = (word.right - word.left) / text.len() as f32;
            let space = Glyph {
                character: ' ',
                left: word.left - 0.1,
                right: word.left,
                baseline: word.baseline,
                size: word.size,
                flags: 0,
            };
            glyphs.extend((word.left != last_right).then_some(space));
            last_right = word.right;
            glyphs.extend(text.iter().enumerate().map(|(index, &character)| {
                let left = word.left + width * index as f32;
                Glyph {
                    character,
                    left,
                    right: left + width,
                    flags: if index > 0 { Glyph::JOINED } else { 0 },
                    ..space
                }
            }));
        }
        let to_page = Affine::new(self.to_page);
        let starts = self
            .words
            .iter()
            .map(|word| (to_page * Point::new(word.left.into(), word.baseline.into())).x as f32);
        facts.text_left = starts.fold(f32::MAX, f32::min);
        facts.characters = glyphs.iter().filter(|glyph| glyph.character != ' ').count();
        (facts.unmapped, facts.is_unreadable, facts.has_text_layer, facts.is_recognised) =
            (0, false, false, true);
        let sheet =
            Sheet { to_page: Affine::IDENTITY, height: self.height, slanted: false, glyphs };
        page.sheets = Vec::from_iter((facts.characters > 0).then_some(sheet));
        page.rules = self
            .rules
            .iter()
            .map(|rule| rule.map(f64::from))
            .map(|[x0, y0, x1, y1]| Rect::new(x0, y0, x1, y1))
            .collect();
        page.pictures.clear();
        (page.height, page.skew) = (self.height, Some(to_page));
    }
}
