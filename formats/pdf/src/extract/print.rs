//! Finds the glyphs of a page that stand in an area.

use kurbo::{Affine, Rect};
use onediff_pages::Glyph;

use super::canvas::Canvas;

/// The height, in points, of the bands by which text is looked up.
const BAND: f64 = 16.0;
/// The most bands. On a taller page the last one takes the rest.
const MOST_BANDS: usize = 256;
/// From where to where a letter is read, in ems above the baseline. Underlines run lower, and the
/// rule above a row higher.
const BODY: (f32, f32) = (0.06, 0.62);
/// The share of its width, at each side, in which a glyph has no ink that matters.
const BEARING: f32 = 0.1;

/// The showings of a canvas by their height on the page.
pub(super) struct Print<'c> {
    pub canvas: &'c Canvas,
    /// Around the [`body`] of the glyphs of each showing; none if it has only spaces.
    pub bounds: Vec<Option<Rect>>,
    bands: Vec<Vec<usize>>,
}

/// The part of a glyph's box that makes it legible, on its sheet.
fn body(glyph: &Glyph) -> Rect {
    let bearing = BEARING * (glyph.right - glyph.left);
    let height = |ems: f32| f64::from(glyph.baseline - ems * glyph.size);
    let (left, right) = (glyph.left + bearing, glyph.right - bearing);
    Rect::new(left.into(), height(BODY.1), right.into(), height(BODY.0))
}

fn on_page(to_page: Affine, area: Rect) -> Rect {
    if to_page == Affine::IDENTITY { area } else { to_page.transform_rect_bbox(area) }
}

fn band(y: f64) -> usize {
    ((y / BAND) as usize).min(MOST_BANDS - 1)
}

impl<'c> Print<'c> {
    pub fn new(canvas: &'c Canvas) -> Self {
        let mut bands = vec![Vec::new(); MOST_BANDS];
        let mut bounds = Vec::with_capacity(canvas.showings.len());
        for (index, showing) in canvas.showings.iter().enumerate() {
            let sheet = &canvas.page.sheets[showing.sheet];
            let glyphs = sheet.glyphs[showing.glyphs.clone()].iter();
            let all = glyphs.filter(|glyph| glyph.character != ' ').map(body);
            let all = all.reduce(|a, b| a.union(b)).map(|all| on_page(sheet.to_page, all));
            if let Some(all) = all {
                bands[band(all.y0)..=band(all.y1)].iter_mut().for_each(|band| band.push(index));
            }
            bounds.push(all);
        }
        Print { canvas, bounds, bands }
    }

    /// The showings whose bounds overlap `area`, each once.
    pub fn showings(&self, area: Rect) -> impl Iterator<Item = usize> + '_ {
        let first = band(area.y0);
        (first..=band(area.y1)).flat_map(move |number| {
            self.bands[number].iter().copied().filter(move |&index| {
                self.bounds[index]
                    .is_some_and(|own| own.overlaps(area) && band(own.y0).max(first) == number)
            })
        })
    }

    /// The glyphs of a showing that overlap `area`, each with its body on the page.
    pub fn glyphs_of(&self, index: usize, area: Rect) -> impl Iterator<Item = (&Glyph, Rect)> {
        let showing = &self.canvas.showings[index];
        let sheet = &self.canvas.page.sheets[showing.sheet];
        let glyphs = sheet.glyphs[showing.glyphs.clone()].iter();
        glyphs
            .filter(|glyph| glyph.character != ' ')
            .map(|glyph| (glyph, on_page(sheet.to_page, body(glyph))))
            .filter(move |(_, body)| body.overlaps(area))
    }

    /// The glyphs that overlap `area`.
    pub fn glyphs(&self, area: Rect) -> impl Iterator<Item = (&Glyph, Rect)> {
        self.showings(area).flat_map(move |index| self.glyphs_of(index, area))
    }

    /// The bodies of the glyphs whose middles are in `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.glyphs(area).map(|(_, body)| body).filter(move |body| area.contains(body.center()))
    }
}
