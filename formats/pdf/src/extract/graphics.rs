//! The operators that paint pictures, gradients and paths (ISO 32000-1, 8.5 to 8.9).

use hayro_syntax::object::{ObjectIdentifier, Stream};
use kurbo::Rect;
use onediff_pages::{Glyph, Picture};

use super::appearance::Role;
use super::canvas::RULE_WIDTH;
use super::interpreter::Interpreter;
use super::paint::{Form, Opacity, Shape, is_pale};
use super::path::Path;
use super::picture;
use super::state::{OPAQUE, State};

/// A picture that covers more of the page than this may be a scan, and the words under it its
/// text layer.
const SCAN_SHARE: f64 = 0.5;
/// A picture that is no more opaque than this is a watermark.
const FAINT_PICTURE: f32 = 0.5;
/// The sine times the cosine of the turn, about 6 degrees, from which a picture is slanted.
const SLANT: f64 = 0.1;
/// Strips that are each too thin to be a picture meet within this many points.
const THIN_SEAM: f64 = 0.5;

impl Interpreter<'_, '_> {
    pub fn image(&mut self, image: &Stream<'_>, id: Option<ObjectIdentifier>) {
        let placed = self.state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        let area = placed.intersect(self.state.clip);
        if self.state.marks & Glyph::HIDDEN != 0
            || area.area() <= 0.0
            || self.file.layers.hide(image.dict().get("OC"))
        {
            return;
        }
        // A slanted or faint picture is a watermark, and no ground against which white text would
        // show.
        let [a, b, c, d, ..] = self.state.transform.as_coeffs();
        let is_square = (a * b).abs() + (c * d).abs() < SLANT * (a * a + b * b + c * c + d * d);
        let is_stencil = ["ImageMask", "IM"].iter().any(|key| image.dict().get(key) == Some(true));
        let mut is_opaque_scan = false;
        if is_square && self.state.alpha > FAINT_PICTURE {
            let is_masked = is_stencil
                || ["SMask", "Mask", "SMaskInData"]
                    .iter()
                    .any(|key| image.dict().contains_key(key));
            let is_opaque = !is_masked && self.state.is_opaque(None, self.state.alpha);
            let is_scan = area.area() >= SCAN_SHARE * self.canvas.bounds().area();
            let opacity = if is_opaque && !is_scan { Opacity::Picture } else { Opacity::Unknown };
            self.canvas.fill(area, None, opacity);
            is_opaque_scan = is_scan && is_opaque && self.canvas.role == Role::Page;
        }
        self.ballots.pictured(area);
        let mut shape = self.canvas.shape(Form::Picture, placed, self.state.clip);
        let last = self.canvas.shapes.last().filter(|last| last.form == Form::Picture);
        let is_last_strip = last.is_some_and(|last| picture::are_strips(last.bounds, area));
        if Picture::is_decoration(area, picture::shorter_side(image)) && !is_last_strip {
            shape.form = self.decoration(area, picture::shorter_side(image));
        } else {
            let mut paint = vec![1.0 - self.state.alpha * self.state.group_alpha];
            paint.extend(self.state.fill.filter(|_| is_stencil).into_iter().flatten());
            paint.push(f32::from(!self.state.clip_is_box));
            let object = picture::object(self.file, image, id, self.state.transform, &paint);
            if is_opaque_scan {
                self.canvas.scanned(area);
            }
            self.canvas.page.pictures.push(Picture::new(area, object));
        }
        self.canvas.shapes.push(shape);
    }

    /// The form of an image that is too small to be a picture, and has so many pixels to its
    /// shorter side.
    fn decoration(&self, area: Rect, pixels: usize) -> Form {
        // Printer drivers cut a picture into strips.
        let is_strip = self.canvas.shapes.last().is_some_and(|last| {
            let seam = (last.bounds.y1 - area.y0).abs().min((last.bounds.y0 - area.y1).abs());
            last.colour.is_none()
                && seam < THIN_SEAM
                && (last.bounds.x0 - area.x0).abs() < THIN_SEAM
        }) && area.width() > 2.0 * RULE_WIDTH;
        match area.width().min(area.height()) <= RULE_WIDTH {
            _ if is_strip => Form::Free,
            true => Form::Rule,
            false if Picture::is_decoration(self.canvas.bounds(), pixels) => Form::Box,
            false => Form::Free,
        }
    }

    /// Paints a shading wherever the clip allows.
    pub fn gradient(&mut self) {
        let State { clip, clip_is_box, marks, .. } = self.state;
        if marks & Glyph::HIDDEN == 0 && clip.area() > 0.0 {
            self.canvas.fill(clip, None, Opacity::Unknown);
            let form = if clip_is_box { Form::Box } else { Form::Free };
            self.canvas.shapes.push(self.canvas.shape(form, clip, clip));
        }
    }

    /// Records the subpaths of a fill, or of a stroke of this width.
    fn add_shapes(&mut self, path: &Path, width: Option<f64>) {
        let state = &self.state;
        let (colour, alpha) = match width {
            Some(_) => (state.stroke, state.stroke_alpha),
            None => (state.fill, state.alpha),
        };
        let opacity = alpha * state.group_alpha;
        let half = width.unwrap_or(0.0) / 2.0;
        let all = Shape {
            // Its colour on white paper.
            colour: colour
                .filter(|_| state.keeps_colour())
                .map(|own| own.map(|channel| 1.0 - opacity * (1.0 - channel))),
            is_opaque: opacity >= OPAQUE
                && state.clip_is_box
                && !state.blends()
                && width.is_none()
                && path.parts.len() == 1,
            ..self.canvas.shape(Form::Free, path.bounds().inflate(half, half), state.clip)
        };
        let shapes = &mut self.canvas.shapes;
        path.forms(width, |form, bounds, edge| {
            let bounds = Some(bounds).filter(|own| own.overlaps(state.clip) && own.is_finite());
            if let Some(bounds) = bounds.map(|own| own.intersect(state.clip)) {
                // A rectangle takes the form of its clip. Browsers shade with round corners so.
                let is_cut = form == Form::Box && !state.clip_is_box && !is_pale(all.colour);
                shapes.push(Shape {
                    form: if is_cut { Form::Free } else { form },
                    bounds,
                    edge,
                    ..all
                });
            }
        });
    }

    /// Ends a path with one of the painting operators (ISO 32000-1, 8.5.3).
    pub fn paint(&mut self, path: &mut Path, operator: &[u8]) {
        let fills = matches!(operator[0], b'f' | b'F' | b'b' | b'B');
        let strokes = matches!(operator[0], b's' | b'S' | b'b' | b'B');
        let is_shown = self.state.marks & Glyph::HIDDEN == 0;
        if fills && is_shown && self.state.alpha > 0.0 {
            self.add_shapes(path, None);
            if !is_pale(self.state.fill) {
                path.parts.iter().for_each(|part| self.ballots.filled(part.0));
            }
        }
        if strokes && is_shown && self.state.stroke_alpha > 0.0 {
            self.add_shapes(path, Some(self.state.stroke_width()));
        }
        let state = &mut self.state;
        if fills && is_shown && state.alpha > 0.0 {
            let is_opaque =
                state.is_opaque(state.fill, state.alpha) && !state.fill_space.is_pattern;
            let opacity =
                if is_opaque { path.filled(operator.ends_with(b"*")) } else { Opacity::Unknown };
            for (bounds, _) in &path.parts {
                self.canvas.fill(bounds.intersect(state.clip), state.fill, opacity.clone());
            }
            self.canvas.curves += path.curves;
        }
        if strokes && is_shown {
            path.parts.iter().for_each(|&(bounds, is_box)| self.ballots.stroked(bounds, is_box));
            path.sides.iter().for_each(|&side| self.canvas.rule(side, state.stroke));
            let width = state.stroke_width();
            let is_solid = !state.is_dashed
                && !state.stroke_space.is_pattern
                && state.is_opaque(state.stroke, state.stroke_alpha);
            if let Some((bounds, opacity)) = is_solid.then(|| path.stroked(width)).flatten() {
                self.canvas.fill(bounds.intersect(state.clip), state.stroke, opacity);
            }
        }
        if path.clips {
            state.clip = state.clip.intersect(path.bounds());
            state.clip_is_box &= path.is_box();
        }
        path.clear();
    }
}
