//! The path under construction, in displayed coordinates.

use std::rc::Rc;

use kurbo::{
    BezPath, Cap, ParamCurve, PathEl, PathSeg, Point, Rect, Shape, Stroke, StrokeOpts, stroke,
};

use super::canvas::RULE_WIDTH;
use super::paint::{Form, Opacity};

/// A path of more segments than this is a drawing or outlined text, and too costly to test each
/// glyph against.
const MOST_SEGMENTS: usize = 1000;
/// How far the outline of a thick line may stray, in points.
const TOLERANCE: f64 = 0.25;
/// No page is this many points across; beyond it, outlining a curve takes very long.
const FARTHEST: f64 = 20_000.0;
/// A side that drifts by less than this many points is horizontal or vertical.
const DRIFT: f64 = 0.5;

/// A rectangle with round corners has straight sides along at least this share of its length.
const STRAIGHT_SHARE: f64 = 0.5;
/// The largest radius of such a corner, in points.
const CORNER: f64 = 12.0;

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

    /// Around its curves too.
    pub fn bounds(&self) -> Rect {
        let corners = self.parts.iter().map(|part| part.0).reduce(|a, b| a.union(b));
        if self.curves > 0 { self.outline.bounding_box() } else { corners.unwrap_or_default() }
    }

    /// Calls `visit` with the form and bounds of each subpath, and with how far the ink of a frame
    /// reaches into them. `width` is that of the stroke; none for a fill.
    pub fn forms(&self, width: Option<f64>, mut visit: impl FnMut(Form, Rect, f64)) {
        let half = width.unwrap_or(0.0) / 2.0;
        let subpaths =
            self.outline.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        // A rectangle within another, in one fill, makes a border of it.
        if let (None, [(outer, _), (inner, _)]) = (width, &self.parts[..])
            && subpaths.clone().all(|subpath| corner_of(subpath).is_some())
        {
            let (all, hole) = (outer.union(*inner), outer.intersect(*inner));
            let edge = (all.width() - hole.width()).max(all.height() - hole.height());
            if edge > 0.0 && edge <= 2.0 * RULE_WIDTH && hole.area() > all.area() / 2.0 {
                return visit(Form::Frame, all, edge);
            }
        }
        for (subpath, &(corners, is_square)) in subpaths.zip(&self.parts) {
            let is_curved =
                !is_square && subpath.iter().any(|own| matches!(own, PathEl::CurveTo(..)));
            let bounds = if is_curved { subpath.bounding_box() } else { corners };
            let thickness = bounds.width().min(bounds.height());
            if subpath.len() < 2 || width.is_none() && subpath.len() < 3 {
                continue;
            }
            let inked = bounds.inflate(half, half);
            let is_thin = thickness + 2.0 * half <= RULE_WIDTH;
            // The thin letters of outlined text, such as `l`, are short.
            let is_straight = is_square || bounds.width().max(bounds.height()) > CORNER;
            match corner_of(subpath) {
                _ if is_thin && is_straight => visit(Form::Rule, inked, 0.0),
                // The ends of a line are not sure to be painted.
                _ if is_square && thickness < DRIFT && bounds.width() > bounds.height() => {
                    visit(Form::Box, bounds.inflate(0.0, half), 0.0)
                }
                _ if is_square && thickness < DRIFT => {
                    visit(Form::Box, bounds.inflate(half, 0.0), 0.0)
                }
                Some(corner) if width.is_some() => {
                    visit(Form::Frame, inked, 2.0 * half + corner / 3.0)
                }
                Some(_) => visit(Form::Box, inked, 0.0),
                None => visit(Form::Free, inked, 0.0),
            }
        }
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
            self.outline.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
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

/// The radius of the corners of a subpath that keeps to the edges of its bounds; none if it is no
/// rectangle, nor some sides of one.
fn corner_of(subpath: &[PathEl]) -> Option<f64> {
    let bounds = subpath.bounding_box();
    let (mut straight, mut radius) = (0.0, 0.0f64);
    for segment in kurbo::segments(subpath.iter().copied()) {
        let reach = Rect::from_points(segment.start(), segment.end());
        let is_at = |at: f64, edges: [f64; 2]| edges.iter().any(|edge| (at - edge).abs() < DRIFT);
        let is_along = reach.height() < DRIFT && is_at(reach.y0, [bounds.y0, bounds.y1])
            || reach.width() < DRIFT && is_at(reach.x0, [bounds.x0, bounds.x1]);
        match segment {
            PathSeg::Line(line) if is_along => straight += line.length(),
            PathSeg::Line(_) => return None,
            _ => radius = radius.max(reach.width()).max(reach.height()),
        }
    }
    let longer = bounds.width().max(bounds.height());
    (radius <= CORNER && straight >= 2.0 * STRAIGHT_SHARE * longer).then_some(radius)
}
