//! Annotations that hide the words under them: boxes, black highlights and thick pen lines.

use hayro_syntax::object::{Array, Dict};
use hayro_syntax::page::Resources;
use kurbo::{Point, Rect};

use super::canvas::Canvas;
use super::interpreter::{Interpreter, colour};
use super::paint::is_dark;
use super::path::Path;

/// The annotations that draw shapes of their own (ISO 32000-1, 12.5.6).
const DRAWN: [&[u8]; 8] =
    [b"Square", b"Circle", b"Polygon", b"PolyLine", b"Line", b"Ink", b"Highlight", b"Redact"];

impl<'a> Interpreter<'a, '_> {
    /// Records what an annotation hides. Nothing else of its appearance is part of the page.
    pub fn cover(
        &mut self,
        annotation: &Dict<'a>,
        kind: &[u8],
        area: Rect,
        resources: &Resources<'a>,
    ) {
        if !DRAWN.contains(&kind) {
            return;
        }
        let scratch = Canvas::new(self.canvas.page.width, self.canvas.page.height);
        let page = std::mem::replace(&mut self.canvas, scratch);
        let (ballots, state) = (std::mem::take(&mut self.ballots), self.state.clone());
        self.state.group_alpha = annotation.get("CA").unwrap_or(1.0);
        if !self.appearance(annotation, area, resources) {
            self.paint_without_appearance(annotation, kind, area);
        }
        let drawn = std::mem::replace(&mut self.canvas, page);
        self.canvas.take_covers(drawn);
        (self.ballots, self.state) = (ballots, state);
    }

    /// Paints it from its colours and points, as a viewer does.
    fn paint_without_appearance(&mut self, annotation: &Dict<'a>, kind: &[u8], area: Rect) {
        let numbers = |key: &str| annotation.get::<Vec<f64>>(key).unwrap_or_default();
        let (own, interior) = (colour(&numbers("C")), colour(&numbers("IC")));
        let corners = |area: Rect| {
            vec![area.x0, area.y0, area.x1, area.y0, area.x1, area.y1, area.x0, area.y1]
        };
        let (lines, fill): (Vec<Vec<f64>>, _) = match kind {
            b"Square" => (vec![corners(area)], interior),
            b"Polygon" => (vec![numbers("Vertices")], interior),
            // A highlight only darkens, and its corners go in a Z.
            b"Highlight" if is_dark(own) => {
                let quadrilaterals = numbers("QuadPoints");
                let around = |q: &[f64; 8]| vec![q[0], q[1], q[2], q[3], q[6], q[7], q[4], q[5]];
                (quadrilaterals.as_chunks().0.iter().map(around).collect(), own)
            }
            b"Ink" => {
                (annotation.get::<Array<'_>>("InkList").unwrap_or_default().iter().collect(), None)
            }
            b"Line" => (vec![numbers("L")], None),
            b"PolyLine" => (vec![numbers("Vertices")], None),
            _ => return,
        };
        let mut path = Path::default();
        for line in &lines {
            let mut points =
                line.as_chunks().0.iter().map(|&[x, y]| self.state.transform * Point::new(x, y));
            points.next().into_iter().for_each(|start| path.move_to(start));
            points.for_each(|point| path.line_to(point));
        }
        let width = annotation.get::<Dict<'_>>("BS").and_then(|border| border.get("W"));
        (self.state.fill, self.state.stroke, self.state.line_width) =
            (fill, own, width.unwrap_or(1.0));
        match (fill, own) {
            (Some(_), _) => self.paint(&mut path, b"f"),
            (None, Some(_)) => self.paint(&mut path, b"S"),
            (None, None) => {}
        }
    }
}
