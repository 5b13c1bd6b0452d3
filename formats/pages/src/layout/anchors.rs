//! Ties a drawing to the word that it marks: a ring, a tick, or a signature on its line.

use kurbo::Rect;
use onediff_model::ObjectKind;

use super::page_text::PageText;
use crate::page::{Glyph, Picture, SheetId};

/// A drawing that is no taller than this many points may belong to the words beside it.
const TALLEST: f64 = 72.0;
/// How far beside it, in points, those words may stand.
const REACH: f64 = 72.0;
/// A point above or below a drawing's middle counts as so many beside it.
const HEIGHT_WEIGHT: f64 = 3.0;

/// A drawing, and the glyph that it belongs to.
#[derive(Debug)]
pub(super) struct Anchored {
    pub picture: Picture,
    pub on: SheetId,
    pub glyph: Glyph,
    /// The offset of that glyph, once it is written.
    pub site: Option<usize>,
}

/// Takes out the drawings of a page that lie on words, or beside them on their line.
pub(super) fn take(page: &mut PageText, index: u32) -> Vec<Anchored> {
    let mut anchored = Vec::new();
    for picture in std::mem::take(&mut page.pictures) {
        let is_drawing = picture.object.kind == ObjectKind::Drawing;
        match is_drawing.then(|| marked_glyph(page, picture.area)).flatten() {
            Some(glyph) => {
                let on = SheetId { page: index, sheet: 0 };
                anchored.push(Anchored { picture, on, glyph, site: None });
            }
            None => page.pictures.push(picture),
        }
    }
    anchored
}

fn marked_glyph(page: &PageText, area: Rect) -> Option<Glyph> {
    let text = page.texts.first()?;
    let to_sheet = (page.skew.unwrap_or_default() * text.to_page).inverse();
    let area = to_sheet.transform_rect_bbox(area);
    let reach = if area.height() <= TALLEST { REACH } else { 0.0 };
    let level = text
        .fragments
        .iter()
        .filter(|own| f64::from(own.top()) < area.y1 && area.y0 < f64::from(own.baseline));
    // The line to sign on leads to its prompt, however long it is.
    let near = level.filter(|own| {
        f64::from(own.left) < area.x1 + reach && area.x0 - reach < f64::from(own.right)
    });
    let distance = |glyph: &&Glyph| {
        let across = (f64::from(glyph.middle()) - area.center().x).abs();
        let height = f64::from(glyph.baseline - glyph.size / 3.0) - area.center().y;
        (across + HEIGHT_WEIGHT * height.abs()) as u32
    };
    let letters = near.flat_map(|own| &own.glyphs).filter(|own| own.character.is_alphanumeric());
    letters.min_by_key(distance).copied()
}
