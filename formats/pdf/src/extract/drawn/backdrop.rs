//! Clears the text that stands on a watermark or a letterhead, without drawing that text.
//!
//! Such a backdrop is on every page. Where all of it differs well from the text's colour, the text is
//! as legible as on plain paper.

use kurbo::Rect;
use onediff_pages::grey;

use super::raster::{Budget, View, colour};
use super::scene::{Item, Scene, Undrawn};
use super::strikes;
use crate::extract::paint::LEGIBLE;
use crate::extract::plain::{Backed, THICKEST_LINE};

/// Pixels to a point. Lines are left out, and nothing finer than them hides a letter.
const SCALE: f64 = 1.0;
/// The share of a text's height by which its letters reach beyond their bodies.
const REACH: f64 = 0.25;

/// The bounds of the texts that their backdrop may hide or strike.
pub(super) fn unclear(
    scene: &Scene,
    texts: &[Backed],
    page: Rect,
    budget: &Budget,
) -> Result<Vec<Rect>, Undrawn> {
    let reach = |text: &Backed| {
        let margin = REACH * text.bounds.size().min_side();
        text.bounds.inflate(margin, margin)
    };
    let area = texts.iter().map(reach).reduce(|a, b| a.union(b)).map(|all| all.intersect(page));
    let Some(area) = area.filter(|area| area.area() > 0.0) else { return Ok(Vec::new()) };

    let is_broad = |item: &Item| !item.is_text() && item.bounds.size().min_side() > THICKEST_LINE;
    let broad = scene.items.iter().filter(|item| is_broad(item));
    let pens: Vec<Rect> =
        broad.filter(|item| strikes::may_strike(item)).map(|item| item.bounds).collect();
    budget.spend((pens.len() * texts.len()) as f64)?;
    let view = View::new(area, SCALE);
    let ground = view.draw(scene, &|_, item| is_broad(item), budget)?;

    let mut unclear = Vec::new();
    for text in texts {
        let (columns, rows) = view.cells(reach(text));
        budget.spend((columns.len() * rows.len()) as f64)?;
        let ink = grey(text.colour.map(|channel| (255.0 * channel) as u8));
        let cells = view.indices(reach(text));
        let contrast = cells.map(|cell| grey(colour(&ground, cell)).abs_diff(ink)).min();
        let stands_out = contrast.is_some_and(|least| f32::from(least) >= 255.0 * LEGIBLE);
        if !stands_out || pens.iter().any(|pen| pen.overlaps(text.bounds)) {
            unclear.push(text.bounds);
        }
    }
    Ok(unclear)
}
