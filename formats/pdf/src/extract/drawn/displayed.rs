//! Draws one picture as the page displays it: clipped, turned, masked and covered.

use kurbo::Rect;
use onediff_model::Pixels;

use super::raster::{Budget, View, colour};
use super::record::{Easel, Parts};
use super::scene::{Brush, Item, Kind, Scene};

/// How far, in points, two interpreters may differ on the bounds of one shape.
const SLACK: f64 = 0.5;

/// Which picture of a page is meant, and what shows of it.
#[derive(Clone, Debug, Default)]
pub(in crate::extract) struct Placement {
    /// Its bounds before any clip.
    pub whole: Rect,
    /// What the clip leaves of them.
    pub area: Rect,
    /// How many earlier images have the same bounds.
    pub earlier: usize,
    /// The bounds, before any clip, of the further strips that it is cut into.
    pub strips: Vec<Rect>,
    /// The bounds of what is painted over it.
    pub covers: Vec<Rect>,
}

impl Placement {
    pub fn is_at(&self, bounds: Rect) -> bool {
        is_same(self.whole, bounds)
    }
}

fn is_same(a: Rect, b: Rect) -> bool {
    a.inflate(SLACK, SLACK).contains_rect(b) && b.inflate(SLACK, SLACK).contains_rect(a)
}

impl Easel<'_, '_> {
    /// Hands over each picture that can be drawn, with its position among the `placements`.
    pub(in crate::extract) fn pictures(
        &self,
        placements: &[&Placement],
        parts: Parts,
        mut take: impl FnMut(usize, Pixels),
    ) {
        let budget = Budget::new(self.limits, self.monitor);
        let areas = placements.iter().map(|placement| placement.area.inflate(-SLACK, -SLACK));
        let Some(region) = areas.reduce(|a, b| a.union(b)) else { return };
        let Ok(scene) = self.record(region, &budget, parts) else { return };
        for (position, placement) in placements.iter().enumerate() {
            if let Some(pixels) = placement.draw(&scene, &budget) {
                take(position, pixels);
            }
        }
    }
}

impl Placement {
    /// At the picture's own resolution.
    fn draw(&self, scene: &Scene, budget: &Budget) -> Option<Pixels> {
        let area = self.area;
        let mut images = scene
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| item.kind == Kind::Image && self.is_at(item.bounds));
        let (own, image) = images.nth(self.earlier)?;
        let Brush::Image { to_page, .. } = image.brush else { return None };

        let [a, b, c, d, ..] = to_page.as_coeffs();
        let (across, down) = (a.hypot(c), b.hypot(d));
        let view =
            View::sized(area, (area.width() / across).round(), (area.height() / down).round());
        let is_cover = |item: &Item| {
            let shown = item.bounds.intersect(area);
            // A cover lies over one strip at a time.
            let matches = |&cover: &Rect| match self.strips.is_empty() {
                true => is_same(shown, cover),
                false => shown.inflate(SLACK, SLACK).contains_rect(cover),
            };
            !item.is_text() && self.covers.iter().any(matches)
        };
        let is_strip = |item: &Item| {
            item.kind == Kind::Image && self.strips.iter().any(|&own| is_same(own, item.bounds))
        };
        let chosen = |index: usize, item: &Item| {
            index == own || index > own && (is_strip(item) || is_cover(item))
        };
        let drawn = view.draw(scene, &chosen, budget).ok()?;
        Pixels::new(view.width, view.height, |x, y| colour(&drawn, y * view.width + x))
    }
}
