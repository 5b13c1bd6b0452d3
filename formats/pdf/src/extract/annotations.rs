//! Reads what is laid over a page's content: filled form fields, typed-on text, stamps and
//! comments.

use hayro_syntax::object::{Array, Dict, Name, Stream};
use hayro_syntax::page::Resources;
use kurbo::{Affine, Rect, Vec2};
use onediff_pages::{Glyph, as_typed};

use super::canvas::Ink;
use super::interpreter::{Interpreter, State};
use super::objects::{items, name_is, text_string};

const HIDDEN: u32 = 1 << 1;
const NO_VIEW: u32 = 1 << 5;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// The size at which a value without an appearance is taken to be shown.
const VALUE_SIZE: f64 = 10.0;
/// How many ems below the middle of its line a value's baseline is.
const BELOW_MIDDLE: f64 = 0.3;

impl<'a> Interpreter<'a, '_> {
    pub fn annotations(&mut self, page: &Dict<'a>, transform: Affine, resources: &Resources<'a>) {
        let list: Array<'a> = page.get("Annots").unwrap_or_default();
        for annotation in items::<Dict<'a>>(&list).flatten() {
            let is_hidden = annotation.get::<u32>("F").unwrap_or(0) & (HIDDEN | NO_VIEW) != 0;
            let is_ours =
                text_string(&annotation, "NM").is_some_and(|name| name.starts_with("onediff-"));
            let (Some(kind), Some([x0, y0, x1, y1])) =
                (annotation.get::<Name<'_>>("Subtype"), annotation.get::<[f64; 4]>("Rect"))
            else {
                continue;
            };
            if is_hidden || self.file.layers.hide(annotation.get("OC")) {
                continue;
            }
            let area = Rect::new(x0, y0, x1, y1).abs();
            self.state = State::new(transform, self.canvas.bounds());
            self.state.marks = Glyph::FILLED;
            if !is_ours {
                self.cover(&annotation, &kind, area, resources);
            }
            match &*kind {
                b"Widget" => self.field(&annotation, area, resources),
                b"FreeText" => {
                    if !self.appearance(&annotation, area, resources) {
                        self.value(&text_string(&annotation, "Contents").unwrap_or_default(), area);
                    }
                }
                b"Stamp" | b"Watermark" => {
                    self.state.marks = Glyph::STAMP;
                    self.appearance(&annotation, area, resources);
                }
                b"Link" | b"Popup" => {}
                _ if is_ours => {}
                _ => self.canvas.page.comments.extend(
                    text_string(&annotation, "Contents").filter(|text| !text.trim().is_empty()),
                ),
            }
        }
    }

    /// A widget takes its type, flags and value from the nearest field above it (ISO 32000-1,
    /// 12.7.3.1).
    fn field(&mut self, widget: &Dict<'a>, area: Rect, resources: &Resources<'a>) {
        let holder = |key: &str| {
            let mut fields =
                std::iter::successors(Some(widget.clone()), |field| field.get("Parent")).take(16);
            fields.find(|field| field.contains_key(key)).unwrap_or_default()
        };
        let flags = holder("Ff").get::<u32>("Ff").unwrap_or(0);
        if name_is(&holder("FT"), "FT", "Btn") {
            let state = widget.get::<Name<'_>>("AS").or_else(|| holder("V").get("V"));
            if flags & PUSH_BUTTON == 0 {
                self.value(
                    if state.is_some_and(|state| &*state != b"Off") { "☒" } else { "☐" },
                    area,
                );
            }
            return;
        }
        let count = |this: &Self| {
            this.canvas.page.sheets.iter().map(|sheet| sheet.glyphs.len()).sum::<usize>()
        };
        let before = count(self);
        let value = text_string(&holder("V"), "V").filter(|_| flags & PASSWORD == 0);
        if !(self.file.regenerates_fields && value.is_some()) {
            self.appearance(widget, area, resources);
        }
        if count(self) == before {
            self.value(&value.unwrap_or_default(), area);
        }
    }

    /// Paints the normal appearance, fitted to the annotation's rectangle (ISO 32000-1, 12.5.5).
    pub fn appearance(
        &mut self,
        annotation: &Dict<'a>,
        area: Rect,
        resources: &Resources<'a>,
    ) -> bool {
        let Some(form) =
            annotation.get::<Dict<'a>>("AP").and_then(|states| states.get::<Stream<'a>>("N"))
        else {
            return false;
        };
        let [x0, y0, x1, y1] = form.dict().get::<[f64; 4]>("BBox").unwrap_or_default();
        let matrix = form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
        let drawn = matrix.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
        if drawn.area() <= 0.0 {
            return false;
        }
        let page = self.state.transform;
        self.state.transform *= Affine::translate(area.origin().to_vec2())
            * Affine::scale_non_uniform(
                area.width() / drawn.width(),
                area.height() / drawn.height(),
            )
            * Affine::translate(-drawn.origin().to_vec2());
        self.form(&form, resources);
        self.state.transform = page;
        true
    }

    /// Sets a value in its rectangle, roughly where a viewer would.
    fn value(&mut self, text: &str, area: Rect) {
        let area = self.state.transform.transform_rect_bbox(area);
        if area.area() <= 0.0 || !area.overlaps(self.canvas.bounds()) {
            return;
        }
        let lines: Vec<_> =
            text.split(['\r', '\n']).map(as_typed).filter(|line| !line.is_empty()).collect();
        let pitch = (area.height() / lines.len().max(1) as f64).min(2.0 * VALUE_SIZE);
        let size = pitch.min(VALUE_SIZE);
        let sheet = self.canvas.sheet_for(Vec2::new(1.0, 0.0), None);
        let glyphs = &mut self.canvas.page.sheets[sheet].glyphs;
        let start = glyphs.len();
        for (row, line) in lines.iter().enumerate() {
            let width = (area.width() / line.len() as f64).min(size / 2.0);
            let baseline = (area.y0 + pitch * (row as f64 + 0.5) + BELOW_MIDDLE * size) as f32;
            glyphs.extend(line.iter().enumerate().map(|(column, &character)| {
                let left = area.x0 + width * column as f64;
                // Joined, so that the value keeps its logical order in any script.
                let flags = Glyph::FILLED | if column > 0 { Glyph::JOINED } else { 0 };
                Glyph {
                    character,
                    left: left as f32,
                    right: (left + width) as f32,
                    baseline,
                    size: size as f32,
                    flags,
                }
            }));
        }
        self.canvas.shown(sheet, start, Ink::Colour(None));
    }
}
