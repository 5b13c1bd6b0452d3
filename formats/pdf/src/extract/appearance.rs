//! The annotations that a page shows, and what each looks like (ISO 32000-1, 12.5).

use std::fmt::Write;

use hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use kurbo::{Affine, Ellipse, PathEl, Rect, Shape};

use super::layers::Layers;
use super::objects::{items, name_is, text_string};

const HIDDEN: u32 = 1 << 1;
const PRINT: u32 = 1 << 2;
const NO_VIEW: u32 = 1 << 5;
const PUSH_BUTTON: u32 = 1 << 16;
/// The longest side, in points, of the icon of a note or an attachment.
const ICON: f64 = 36.0;
/// How many fields a widget may inherit from.
const DEEPEST_FIELD: usize = 16;

/// What ink is painted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The page's own content.
    Page,
    /// A field or typed-on text, whose boxes are a frame as on a page.
    Field,
    /// A signature field.
    Signature,
    /// A stamp.
    Stamp,
    /// Any other annotation, all of whose ink is a mark.
    Mark,
    /// A line through text.
    Strike,
    /// A highlight or the like. It may hide words, and is otherwise a reviewer's aid.
    Comment,
}

pub(super) struct Annotation<'a> {
    pub dict: Dict<'a>,
    /// In the page's own coordinates.
    pub area: Rect,
    pub role: Role,
    /// Whether it is a mark of a comparison.
    pub is_ours: bool,
    /// Whether it shows only on paper.
    pub is_print_only: bool,
}

/// What paints an annotation, in the page's own coordinates.
pub(super) enum Look<'a> {
    /// Its appearance stream, and the transform that fits that to its rectangle.
    Form(Stream<'a>, Affine),
    /// The operators that a viewer would make from its colours and points.
    Made(String),
}

/// The annotations that show on a screen or on paper.
pub(super) fn shown<'a>(page: &Dict<'a>, layers: &Layers) -> Vec<Annotation<'a>> {
    let list: Array<'a> = page.get("Annots").unwrap_or_default();
    let all = items::<Dict<'a>>(&list).flatten().filter(|dict| !layers.hide(dict.get("OC")));
    all.filter_map(Annotation::new).collect()
}

impl<'a> Annotation<'a> {
    fn new(dict: Dict<'a>) -> Option<Self> {
        let flags = dict.get::<u32>("F").unwrap_or(0);
        if flags & HIDDEN != 0 || flags & (NO_VIEW | PRINT) == NO_VIEW {
            return None;
        }
        let [x0, y0, x1, y1] = dict.get::<[f64; 4]>("Rect")?;
        let area = Rect::new(x0, y0, x1, y1).abs();
        let is_named = text_string(&dict, "NM").is_some_and(|name| name.starts_with("onediff-"));
        let is_print_only = flags & NO_VIEW != 0;
        let mut own = Annotation { dict, area, role: Role::Mark, is_ours: false, is_print_only };
        own.is_ours = is_named
            && ["Underline", "StrikeOut", "Caret", "Squiggly", "Square"].iter().any(|k| own.is(k));
        own.role = match &*own.dict.get::<Name<'_>>("Subtype").map_or(Vec::new(), |k| k.to_vec()) {
            b"Popup" => return None,
            b"Caret" if own.is_ours => Role::Comment,
            b"Highlight" | b"Underline" | b"Squiggly" => Role::Comment,
            b"StrikeOut" => Role::Strike,
            b"Widget" if own.is_field("Sig") => Role::Signature,
            b"Widget" | b"FreeText" | b"Link" | b"Watermark" => Role::Field,
            b"Stamp" => Role::Stamp,
            _ => Role::Mark,
        };
        Some(own)
    }

    pub fn is(&self, kind: &str) -> bool {
        name_is(&self.dict, "Subtype", kind)
    }

    /// A widget takes its type, flags and value from the nearest field above it that has them (ISO
    /// 32000-1, 12.7.3.1).
    pub fn holder(&self, key: &str) -> Dict<'a> {
        let fields = std::iter::successors(Some(self.dict.clone()), |field| field.get("Parent"));
        fields.take(DEEPEST_FIELD).find(|field| field.contains_key(key)).unwrap_or_default()
    }

    pub fn is_field(&self, kind: &str) -> bool {
        name_is(&self.holder("FT"), "FT", kind)
    }

    pub fn field_flags(&self) -> u32 {
        self.holder("Ff").get("Ff").unwrap_or(0)
    }

    /// Whether it is a box to tick or a radio button, which is read by its state.
    pub fn is_ballot(&self) -> bool {
        self.is("Widget") && self.is_field("Btn") && self.field_flags() & PUSH_BUTTON == 0
    }

    /// An appearance stream has the opacity in it already.
    pub fn opacity(&self, look: &Look<'_>) -> f32 {
        match look {
            Look::Form(..) => 1.0,
            Look::Made(_) => self.dict.get("CA").unwrap_or(1.0),
        }
    }

    pub fn look(&self) -> Option<Look<'a>> {
        let has_icon = ["Text", "Caret", "FileAttachment", "Sound"].iter().any(|k| self.is(k));
        if (has_icon || self.is_ballot()) && self.area.width().max(self.area.height()) <= ICON {
            return None;
        }
        self.stored().or_else(|| self.made().map(Look::Made))
    }

    /// The normal appearance (ISO 32000-1, 12.5.5).
    fn stored(&self) -> Option<Look<'a>> {
        let form = match self.dict.get::<Dict<'a>>("AP")?.get::<Object<'a>>("N")? {
            Object::Stream(form) => form,
            Object::Dict(states) => states.get(self.dict.get::<Name<'_>>("AS")?)?,
            _ => return None,
        };
        let (matrix, bounds) = placing(&form);
        let drawn = Some(matrix.transform_rect_bbox(bounds)).filter(|drawn| drawn.area() > 0.0)?;
        let fit = Affine::translate(self.area.origin().to_vec2())
            * Affine::scale_non_uniform(
                self.area.width() / drawn.width(),
                self.area.height() / drawn.height(),
            )
            * Affine::translate(-drawn.origin().to_vec2());
        Some(Look::Form(form, fit))
    }

    fn made(&self) -> Option<String> {
        let numbers = |key: &str| self.dict.get::<Vec<f64>>(key).unwrap_or_default();
        let stated = self.dict.get::<Dict<'_>>("BS").and_then(|border| border.get("W"));
        let width: f64 = stated.or(numbers("Border").get(2).copied()).unwrap_or(1.0);
        let own = if self.dict.contains_key("C") { numbers("C") } else { vec![0.0] };
        let Rect { x0, y0, x1, y1 } = self.area;
        let mut quadrilaterals = numbers("QuadPoints").as_chunks::<8>().0.to_vec();
        if quadrilaterals.is_empty() {
            quadrilaterals.push([x0, y1, x1, y1, x0, y0, x1, y0]);
        }
        let whole = line(&[x0, y0, x1, y0, x1, y1, x0, y1]) + "h ";
        let background = || self.dict.get::<Dict<'_>>("MK")?.get::<Vec<f64>>("BG");
        let (path, fill, stroke) = match &*self.dict.get::<Name<'_>>("Subtype")? {
            b"Square" => (whole, numbers("IC"), own),
            b"Circle" => (ellipse(self.area), numbers("IC"), own),
            b"Polygon" => (line(&numbers("Vertices")) + "h ", numbers("IC"), own),
            b"PolyLine" => (line(&numbers("Vertices")), Vec::new(), own),
            b"Line" => (line(&numbers("L")), Vec::new(), own),
            b"Ink" => {
                let strokes = self.dict.get::<Array<'_>>("InkList").unwrap_or_default();
                (strokes.iter::<Vec<f64>>().map(|points| line(&points)).collect(), Vec::new(), own)
            }
            // The corners go in a Z.
            b"Highlight" => {
                let around = |q: &[f64; 8]| line(&[q[0], q[1], q[2], q[3], q[6], q[7], q[4], q[5]]);
                (quadrilaterals.iter().map(around).collect(), numbers("C"), Vec::new())
            }
            b"StrikeOut" => (quadrilaterals.iter().map(through).collect(), Vec::new(), own),
            b"FreeText" => (whole, numbers("C"), Vec::new()),
            b"Widget" => (whole, background()?, Vec::new()),
            _ => return None,
        };
        let fill = colour(&fill, ["g", "rg", "k"]);
        let stroke =
            colour(&stroke, ["G", "RG", "K"]).filter(|_| width > 0.0 || self.is("StrikeOut"));
        let operator = match (&fill, &stroke) {
            (Some(_), Some(_)) => "B",
            (Some(_), None) => "f",
            (None, Some(_)) => "S",
            (None, None) => return None,
        };
        let colours = fill.unwrap_or_default() + &stroke.unwrap_or_default();
        Some(format!("{colours}{width} w {path}{operator}\n"))
    }
}

impl<'a> Look<'a> {
    pub fn form(&self) -> Option<&Stream<'a>> {
        if let Look::Form(form, _) = self { Some(form) } else { None }
    }

    /// Its operators, with those that place and clip it.
    pub fn content(&self) -> Option<Vec<u8>> {
        let (form, fit) = match self {
            Look::Form(form, fit) => (form, fit),
            Look::Made(content) => return Some(content.clone().into_bytes()),
        };
        let (matrix, bounds) = placing(form);
        let [a, b, c, d, e, f] = (*fit * matrix).as_coeffs();
        let Rect { x0, y0, .. } = bounds;
        let (width, height) = (bounds.width(), bounds.height());
        let start = format!("{a} {b} {c} {d} {e} {f} cm {x0} {y0} {width} {height} re W n\n");
        Some([start.as_bytes(), &form.decoded_data().ok()?].concat())
    }
}

/// A form's matrix and bounds.
fn placing(form: &Stream<'_>) -> (Affine, Rect) {
    let [x0, y0, x1, y1] = form.dict().get::<[f64; 4]>("BBox").unwrap_or_default();
    let matrix = form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
    (matrix, Rect::new(x0, y0, x1, y1).abs())
}

fn colour(components: &[f64], [grey, rgb, cmyk]: [&str; 3]) -> Option<String> {
    let operator = match components.len() {
        1 => grey,
        3 => rgb,
        4 => cmyk,
        _ => return None,
    };
    Some(components.iter().map(|part| format!("{part} ")).collect::<String>() + operator + " ")
}

fn line(coordinates: &[f64]) -> String {
    let mut path = String::new();
    for (index, [x, y]) in coordinates.as_chunks().0.iter().enumerate() {
        let _ = write!(path, "{x} {y} {} ", if index == 0 { 'm' } else { 'l' });
    }
    path
}

/// The line through the small letters of a marked stretch of text.
fn through(corners: &[f64; 8]) -> String {
    /// The share of the stretch's height, from its top, at which viewers draw it.
    const DEPTH: f64 = 0.55;
    let mix = |top: usize| corners[top] + DEPTH * (corners[top + 4] - corners[top]);
    // The specification goes round the corners, and Acrobat goes in a Z.
    let along = |at: usize| [corners[at + 2] - corners[at], corners[at + 3] - corners[at + 1]];
    let ([x0, y0], [x1, y1]) = (along(0), along(4));
    if x0 * x1 + y0 * y1 < 0.0 {
        let q = corners;
        return through(&[q[6], q[7], q[4], q[5], q[0], q[1], q[2], q[3]]);
    }
    line(&[mix(0), mix(1), mix(2), mix(3)])
}

fn ellipse(area: Rect) -> String {
    let tolerance = area.width().max(area.height()).max(1.0) / 1000.0;
    let parts = Ellipse::from_rect(area).path_elements(tolerance).map(|element| match element {
        PathEl::MoveTo(start) => format!("{} {} m ", start.x, start.y),
        PathEl::CurveTo(a, b, c) => format!("{} {} {} {} {} {} c ", a.x, a.y, b.x, b.y, c.x, c.y),
        _ => String::new(),
    });
    parts.collect::<String>() + "h "
}
