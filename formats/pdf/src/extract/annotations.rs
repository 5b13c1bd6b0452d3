//! Reads what is laid over a page's content: fields, typed-on text, stamps, marks, links and
//! comments.

use hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};
use hayro_syntax::page::Resources;
use kurbo::{Affine, Rect, Vec2};
use onediff_pages::{Glyph, Link, as_typed};

use super::appearance::{self, Annotation, Look, Role};
use super::canvas::{Ink, Showing};
use super::interpreter::{END, Interpreter};
use super::objects::{decode_text, text_string};
use super::state::State;

/// The most links of a page that are read.
const MOST_LINKS: usize = 2000;
const PASSWORD: u32 = 1 << 13;
const COMBO: u32 = 1 << 17;
/// The size at which a value without an appearance is taken to be shown.
const VALUE_SIZE: f64 = 10.0;
/// How many ems below the middle of its line a value's baseline is.
const BELOW_MIDDLE: f64 = 0.3;

impl<'a> Interpreter<'a, '_> {
    pub fn annotations(&mut self, page: &Dict<'a>, transform: Affine, resources: &Resources<'a>) {
        for annotation in appearance::shown(page, &self.file.layers) {
            self.state = State::new(transform, self.canvas.bounds());
            let is_stamp = annotation.is("Stamp") || annotation.is("Watermark");
            self.state.marks =
                if is_stamp || annotation.is_print_only { Glyph::STAMP } else { Glyph::FILLED };
            self.canvas.role = annotation.role;
            let contents = text_string(&annotation.dict, "Contents").unwrap_or_default();
            if annotation.is("Widget") {
                self.field(&annotation, resources);
                continue;
            }
            let is_stored = self.appearance(&annotation, resources);
            if annotation.is("Link") && self.canvas.page.links.len() < MOST_LINKS {
                self.link(&annotation, transform);
            } else if annotation.is("FreeText") && !is_stored {
                self.value(&contents, annotation.area);
            } else if annotation.is("Stamp") && !is_stored {
                let name = annotation.dict.get::<Name<'_>>("Name");
                self.value(name.as_ref().map_or("Draft", |name| name.as_str()), annotation.area);
            } else if !(is_stamp
                || annotation.is("FreeText")
                || annotation.is_ours
                || contents.trim().is_empty())
            {
                self.canvas.page.comments.push(contents);
            }
        }
    }

    fn link(&mut self, link: &Annotation<'a>, transform: Affine) {
        let action: Dict<'_> = link.dict.get("A").unwrap_or_default();
        // An address should be ASCII, and is often UTF-8.
        let uri = action.get::<PdfString<'_>>("URI");
        let uri = uri.and_then(|bytes| String::from_utf8(bytes.to_vec()).ok());
        let file = || text_string(&action.get::<Dict<'_>>("F")?, "F");
        let address = uri
            .or_else(|| text_string(&action, "URI"))
            .or_else(|| text_string(&action, "F"))
            .or_else(file);
        if let Some(address) = address.filter(|address| !address.is_empty()) {
            let area = transform.transform_rect_bbox(link.area);
            self.canvas.page.links.push(Link { area, address });
        }
    }

    fn field(&mut self, widget: &Annotation<'a>, resources: &Resources<'a>) {
        if widget.is_ballot() {
            self.appearance(widget, resources);
            let state = widget.dict.get::<Name<'_>>("AS").or_else(|| widget.holder("V").get("V"));
            let is_ticked = state.is_some_and(|state| &*state != b"Off");
            return self.value(if is_ticked { "☒" } else { "☐" }, widget.area);
        }
        let value = displayed_value(widget);
        // The appearance of a list has all its entries, and only a tint behind the chosen ones.
        let is_list = widget.is_field("Ch") && widget.field_flags() & COMBO == 0;
        let is_made_anew = self.file.regenerates_fields && !widget.is_field("Btn");
        let before = self.canvas.glyph_count();
        if !((is_list || is_made_anew) && value.is_some()) {
            self.appearance(widget, resources);
        }
        if self.canvas.glyph_count() == before {
            self.value(&value.unwrap_or_default(), widget.area);
        }
    }

    /// Paints an annotation, and says whether it has an appearance stream.
    fn appearance(&mut self, annotation: &Annotation<'a>, resources: &Resources<'a>) -> bool {
        let Some(look) = annotation.look() else { return false };
        let outer = self.state.clone();
        let rules = self.canvas.page.rules.len();
        self.state.group_alpha = annotation.opacity(&look);
        if annotation.is("Highlight") {
            self.state.multiply();
        }
        match &look {
            Look::Form(form, fit) => {
                self.state.transform *= *fit;
                self.form(form, resources);
            }
            Look::Made(content) => _ = self.run(&[content.as_bytes(), END].concat(), resources),
        }
        // A reviewer's line is neither the edge of a cell nor the author's underlining.
        if annotation.role != Role::Field {
            self.canvas.page.rules.truncate(rules);
        }
        self.state = outer;
        look.form().is_some()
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
        let marks = self.state.marks | Glyph::SUPPLIED;
        for (row, line) in lines.iter().enumerate() {
            let width = (area.width() / line.len() as f64).min(size / 2.0);
            let baseline = (area.y0 + pitch * (row as f64 + 0.5) + BELOW_MIDDLE * size) as f32;
            glyphs.extend(line.iter().enumerate().map(|(column, &character)| {
                let left = area.x0 + width * column as f64;
                // Joined, so that the value keeps its logical order in any script.
                let flags = marks | if column > 0 { Glyph::JOINED } else { 0 };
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
        self.canvas.shown(Showing::new(sheet, start, Ink::Supplied));
    }
}

/// The text that a viewer shows for a field that has no appearance.
fn displayed_value(widget: &Annotation<'_>) -> Option<String> {
    if widget.is_field("Btn") {
        return text_string(&widget.dict.get::<Dict<'_>>("MK")?, "CA");
    }
    if widget.field_flags() & PASSWORD != 0 {
        return None;
    }
    let options: Array<'_> = widget.holder("Opt").get("Opt").unwrap_or_default();
    let options: Vec<Vec<String>> = options.iter::<Object<'_>>().map(|own| texts(&own)).collect();
    let mut chosen = widget.holder("V").get("V").as_ref().map_or(Vec::new(), texts);
    // An option is one text, or the value that is exported and then the text that is shown.
    for value in &mut chosen {
        let option = options.iter().find(|option| option.first() == Some(value));
        if let Some(shown) = option.and_then(|option| option.last()) {
            value.clone_from(shown);
        }
    }
    if chosen.is_empty() {
        let indices: Vec<usize> = widget.holder("I").get("I").unwrap_or_default();
        chosen.extend(indices.iter().filter_map(|&index| options.get(index)?.last().cloned()));
    }
    (!chosen.is_empty()).then(|| chosen.join("\n"))
}

/// The text of a string or stream, or those of an array of strings.
fn texts(value: &Object<'_>) -> Vec<String> {
    match value {
        Object::String(text) => decode_text(text).into_iter().collect(),
        Object::Stream(text) => {
            text.decoded_data().ok().and_then(|text| decode_text(&text)).into_iter().collect()
        }
        Object::Array(parts) => {
            parts.iter::<PdfString<'_>>().filter_map(|text| decode_text(&text)).collect()
        }
        _ => Vec::new(),
    }
}
