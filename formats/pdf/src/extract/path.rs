//! The path under construction, in displayed coordinates.

use std::rc::Rc;

use kurbo::{BezPath, Cap, Point, Rect, Shape, Stroke, StrokeOpts, stroke};

use super::canvas::RULE_WIDTH;
use super::paint::Opacity;

/// A path of more segments than this is a drawing or outlined text, and too costly to test each
/// glyph against.
const MOST_SEGMENTS: usize = 1000;
/// How far the outline of a thick line may stray, in points.
const TOLERANCE: f64 = 0.25;
/// No page is this many points across; beyond it, outlining a curve takes very long.
const FARTHEST: f64 = 20_000.0;
/// A side that drifts by less than this many points is horizontal or vertical.
const DRIFT: f64 = 0.5;

#[derive(Default)]
pub(super) struct Path {
    /// Each subpath's bounds, and whether all its sides are horizontal or vertical.
    pub parts: Vec<(Rect, bool)>,
    /// The horizontal and vertical sides.
    pub sides: Vec<Rect>,
    pub curves: usize,
    pub clips: bool,
    outline: BezPath,
    start: Point,
    current: Point,
}

impl Path {
    pub fn move_to(&mut self, point: Point) {
        (self.start, self.current) = (point, point);
        self.parts.push((Rect::from_points(point, point), true));
        self.outline.move_to(point);
    }

    pub fn line_to(&mut self, point: Point) {
        self.extend(point, true);
        if !self.parts.is_empty() {
            self.outline.line_to(point);
        }
    }

    /// Without a first control point, the curve starts from the current one.
    pub fn curve_to(&mut self, first: Option<Point>, second: Point, end: Point) {
        if !self.parts.is_empty() {
            self.outline.curve_to(first.unwrap_or(self.current), second, end);
        }
        self.extend(end, false);
    }

    pub fn close(&mut self) {
        self.line_to(self.start);
    }

    fn extend(&mut self, point: Point, is_straight: bool) {
        let side = Rect::from_points(self.current, point);
        let is_square = is_straight && side.width().min(side.height()) < DRIFT;
        if let Some((bounds, is_box)) = self.parts.last_mut() {
            (*bounds, *is_box) = (bounds.union_pt(point), *is_box && is_square);
        }
        self.sides.extend(is_square.then_some(side));
        self.curves += usize::from(!is_straight);
        self.current = point;
    }

    pub fn is_box(&self) -> bool {
        let mut parts = self.parts.iter().filter(|(bounds, _)| bounds.area() > 0.0);
        matches!((parts.next(), parts.next()), (Some((_, true)), None)) && self.sides.len() <= 5
    }

    /// What an opaque fill of it hides.
    pub fn filled(&self, is_even_odd: bool) -> Opacity {
        if self.is_box() {
            return Opacity::Everywhere;
        }
        let is_thick =
            |(bounds, _): &(Rect, bool)| bounds.width().min(bounds.height()) > RULE_WIDTH;
        if self.outline.elements().len() > MOST_SEGMENTS || !self.parts.iter().any(is_thick) {
            return Opacity::Unknown;
        }
        // Filling closes each subpath.
        let mut outline = BezPath::new();
        for subpath in
            self.outline.elements().chunk_by(|_, next| !matches!(next, kurbo::PathEl::MoveTo(_)))
        {
            outline.extend(subpath.iter().copied());
            outline.close_path();
        }
        Opacity::Within { outline: Rc::new(outline), is_even_odd }
    }

    /// The bounds of an opaque line of this width along it, and what that hides; none if it is too
    /// thin to hide a word.
    pub fn stroked(&self, width: f64) -> Option<(Rect, Opacity)> {
        if !(RULE_WIDTH..FARTHEST).contains(&width) || self.outline.elements().len() > MOST_SEGMENTS
        {
            return None;
        }
        let reach = Rect::new(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST);
        if !self.outline.is_finite() || !reach.contains_rect(self.outline.control_box()) {
            return None;
        }
        let outline = stroke(
            &self.outline,
            &Stroke::new(width).with_caps(Cap::Butt),
            &StrokeOpts::default(),
            TOLERANCE,
        );
        Some((
            outline.bounding_box(),
            Opacity::Within { outline: Rc::new(outline), is_even_odd: false },
        ))
    }

    pub fn clear(&mut self) {
        self.parts.clear();
        self.sides.clear();
        self.outline.truncate(0);
        (self.curves, self.clips) = (0, false);
    }
}
