//! Runs content streams (ISO 32000-1, 8 and 9), as far as text, rules and pictures need.

use std::rc::Rc;

use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_syntax::page::Resources;
use kurbo::{Affine, Point, Rect, Vec2};
use onediff_model::Limit;
use onediff_pages::{CellId, Glyph};

use super::ballots::Ballots;
use super::canvas::Canvas;
use super::file::File;
use super::font::{Font, Fonts};
use super::objects::{name_is, text_string};
use super::paint::Colour;
use super::path::Path;
use super::state::{ColourSpace, State};
use super::unpack;
use crate::Error;

/// Is put after each content stream. The tokeniser stops without a word at what it cannot parse,
/// and then never comes to this.
pub(super) const END: &[u8] = b"\nend";
/// How many bytes of content count as one operation, whatever they hold.
const BYTES_TO_AN_OPERATION: usize = 32;
/// Among how many of a stream's last fonts a name is sought, before its resources are asked.
const RECENT_FONTS: usize = 64;

/// How many `q` a page's content leaves open, and how many `Q` it has too many.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Imbalance {
    pub open: usize,
    pub excess: usize,
}

/// An ActualText (ISO 32000-1, 14.9.4), and where the glyphs that it replaces begin.
pub(super) struct Replacement {
    pub text: String,
    pub start: Option<(usize, usize)>,
}

impl Replacement {
    pub fn new(text: String) -> Self {
        Replacement { text, start: None }
    }
}

/// Paints one page on a [`Canvas`].
pub(super) struct Interpreter<'a, 'w> {
    pub file: &'w File,
    pub fonts: &'w mut Fonts<'a>,
    pub canvas: Canvas,
    pub ballots: Ballots,
    pub state: State<'a>,
    pub text_matrix: Affine,
    line_matrix: Affine,
    pub replacement: Option<Replacement>,
    pub page: Option<ObjectIdentifier>,
    /// What the tags say that the content in hand belongs to.
    pub cell: Option<CellId>,
    /// Room for the codes of one string.
    pub codes: Vec<u8>,
    /// How many more operations and glyphs are allowed.
    pub budget: usize,
    pub forms_painted: usize,
    /// The limit that ended the budget early.
    pub refusal: Option<Error>,
    /// Whether a stream or font could not be decoded.
    pub is_damaged: bool,
    forms: Vec<ObjectIdentifier>,
}

impl<'a, 'w> Interpreter<'a, 'w> {
    pub fn new(
        file: &'w File,
        fonts: &'w mut Fonts<'a>,
        canvas: Canvas,
        transform: Affine,
        budget: usize,
    ) -> Self {
        Interpreter {
            file,
            fonts,
            state: State::new(transform, canvas.bounds()),
            canvas,
            ballots: Ballots::default(),
            text_matrix: Affine::IDENTITY,
            line_matrix: Affine::IDENTITY,
            replacement: None,
            page: None,
            cell: None,
            codes: Vec::new(),
            budget,
            forms_painted: 0,
            refusal: None,
            is_damaged: false,
            forms: Vec::new(),
        }
    }

    /// `content` ends with [`END`].
    pub fn run(&mut self, content: &[u8], resources: &Resources<'a>) -> Imbalance {
        self.budget = self.budget.saturating_sub(content.len() / BYTES_TO_AN_OPERATION);
        let mut instructions = UntypedIter::new(content);
        // The states that `q` has saved, and what each `BMC` or `BDC` found before it.
        let mut saved = Vec::new();
        let mut marked = Vec::new();
        let mut path = Path::default();
        let mut fonts: Vec<(Vec<u8>, Option<Rc<Font<'a>>>)> = Vec::new();
        let mut excess = 0;
        let mut is_whole = false;
        while let Some(instruction) = instructions.next().filter(|_| self.budget > 0) {
            self.budget -= 1;
            // `n` holds the first `count` numbers. Of other operands, the first and last stay.
            let (mut n, mut count, mut first, mut last) = ([0.0; 6], 0, None, None);
            for operand in instruction.operands() {
                match (operand, n.get_mut(count)) {
                    (Object::Number(number), Some(slot)) => {
                        (*slot, count) = (number.as_f64(), count + 1)
                    }
                    _ => (first, last) = (first.or(Some(operand)), Some(operand)),
                }
            }
            let point = |index: usize| self.state.transform * Point::new(n[index], n[index + 1]);
            match (&**instruction.operator, first) {
                (operator @ b"end", _) => {
                    is_whole = operator.as_ptr_range().end == content.as_ptr_range().end
                }
                (b"q", _) => saved.push(self.state.clone()),
                (b"Q", _) => match saved.pop() {
                    Some(state) => self.state = State { marks: self.state.marks, ..state },
                    None => excess += 1,
                },
                (b"cm", _) if count == 6 => self.state.transform *= Affine::new(n),
                (b"gs", Some(Object::Name(name))) => {
                    self.set_parameters(&resources.get_ext_g_state(name).unwrap_or_default())
                }
                (b"g" | b"rg" | b"k", _) => {
                    self.state.fill = colour(&n[..count]);
                    self.state.fill_space = ColourSpace::DEVICE;
                }
                (b"G" | b"RG" | b"K", _) => {
                    self.state.stroke = colour(&n[..count]);
                    self.state.stroke_space = ColourSpace::DEVICE;
                }
                (b"cs", Some(Object::Name(name))) => {
                    self.state.fill = None;
                    self.state.fill_space.is_direct = is_direct(name, resources);
                }
                (b"CS", Some(Object::Name(name))) => {
                    self.state.stroke = None;
                    self.state.stroke_space.is_direct = is_direct(name, resources);
                }
                (b"sc" | b"scn", pattern) => {
                    self.state.fill =
                        colour(&n[..count]).filter(|_| self.state.fill_space.is_direct);
                    self.state.fill_space.is_pattern = pattern.is_some();
                }
                (b"SC" | b"SCN", pattern) => {
                    self.state.stroke =
                        colour(&n[..count]).filter(|_| self.state.stroke_space.is_direct);
                    self.state.stroke_space.is_pattern = pattern.is_some();
                }
                (b"w", _) => self.state.line_width = n[0],
                (b"d", Some(Object::Array(dashes))) => {
                    self.state.is_dashed = dashes.raw_iter().next().is_some()
                }
                (b"m", _) => path.move_to(point(0)),
                (b"l", _) => path.line_to(point(0)),
                (b"c", _) => path.curve_to(Some(point(0)), point(2), point(4)),
                (b"v", _) => path.curve_to(None, point(0), point(2)),
                (b"y", _) => path.curve_to(Some(point(0)), point(2), point(2)),
                (b"h", _) => path.close(),
                (b"re", _) => {
                    path.move_to(point(0));
                    for (x, y) in [(n[2], 0.0), (n[2], n[3]), (0.0, n[3]), (0.0, 0.0)] {
                        path.line_to(self.state.transform * Point::new(n[0] + x, n[1] + y));
                    }
                }
                (b"W" | b"W*", _) => path.clips = true,
                (
                    operator @ (b"n" | b"f" | b"F" | b"f*" | b"S" | b"s" | b"B" | b"B*" | b"b"
                    | b"b*"),
                    _,
                ) => self.paint(&mut path, operator),
                (b"sh", _) => self.gradient(),
                (b"BI", Some(Object::Stream(image))) => self.image(image, None),
                (b"Do", Some(Object::Name(name))) => match resources.get_x_object(name) {
                    Some(image) if name_is(image.dict(), "Subtype", "Image") => {
                        self.image(&image, Some(image.obj_id()))
                    }
                    Some(form) => self.form(&form, resources),
                    None => self.is_damaged = true,
                },

                (b"BT", _) => self.set_line(Affine::IDENTITY),
                (b"Tm", _) if count == 6 => self.set_line(Affine::new(n)),
                (b"Td", _) => self.next_line(n[0], n[1]),
                (b"TD", _) => {
                    self.state.leading = -n[1];
                    self.next_line(n[0], n[1]);
                }
                (b"T*", _) => self.next_line(0.0, -self.state.leading),
                (b"Tc", _) => self.state.character_spacing = n[0],
                (b"Tw", _) => self.state.word_spacing = n[0],
                (b"Tz", _) => self.state.stretch = n[0] / 100.0,
                (b"TL", _) => self.state.leading = n[0],
                (b"Ts", _) => self.state.rise = n[0],
                (b"Tr", _) => self.state.render_mode = n[0] as i64,
                (b"Tf", Some(Object::Name(name))) => {
                    let known = fonts
                        .iter()
                        .rev()
                        .take(RECENT_FONTS)
                        .find(|(known, _)| **known == **name)
                        .map(|(_, font)| font.clone());
                    self.state.size = n[0];
                    self.state.font = known.unwrap_or_else(|| {
                        let font = self.font(resources.get_font(name).unwrap_or_default());
                        fonts.push((name.to_vec(), font.clone()));
                        font
                    });
                }
                (b"Tj" | b"TJ", Some(text)) => self.show(text),
                (b"'" | b"\"", Some(text)) => {
                    if count == 2 {
                        (self.state.word_spacing, self.state.character_spacing) = (n[0], n[1]);
                    }
                    self.next_line(0.0, -self.state.leading);
                    self.show(text);
                }

                (b"BMC" | b"BDC", Some(Object::Name(tag))) => {
                    marked.push((self.state.marks, self.cell, self.replacement.is_some()));
                    match last {
                        Some(Object::Dict(properties)) => self.begin_marked(tag, properties),
                        Some(Object::Name(name)) => self.begin_marked(
                            tag,
                            &resources.properties.get(&**name).unwrap_or_default(),
                        ),
                        _ => {}
                    }
                }
                (b"EMC", _) => {
                    if let Some((marks, cell, was_replacing)) = marked.pop() {
                        self.cell = cell;
                        self.state.marks = marks;
                        if !was_replacing {
                            self.end_replacement();
                        }
                    }
                }
                // The ends and joins of lines, rendering hints, and marks without content.
                (b"ET" | b"J" | b"j" | b"M" | b"ri" | b"i" | b"MP" | b"DP" | b"BX" | b"EX", _) => {}
                _ => self.canvas.has_unknown_operator = true,
            }
        }
        self.is_damaged |= !is_whole;
        Imbalance { open: saved.len(), excess }
    }

    /// Paints a form XObject (ISO 32000-1, 8.10).
    pub fn form(&mut self, form: &Stream<'a>, inherited: &Resources<'a>) {
        let dict = form.dict();
        if self.budget == 0 || self.forms.contains(&form.obj_id()) {
            self.is_damaged = true;
            return;
        }
        self.forms_painted += 1;
        let limits = &self.file.limits;
        let depth = Limit::Depth.check(
            self.forms.len() + 1,
            limits.form_depth(),
            "forms within each other",
        );
        self.refusal = unpack::check(form, limits).and(depth.map_err(Error::from)).err();
        if self.refusal.is_some() {
            self.budget = 0;
            return;
        }
        let Ok(content) = form.decoded_data().map(|content| [&content[..], END].concat()) else {
            self.is_damaged = true;
            return;
        };
        let outer = (self.state.clone(), self.text_matrix, self.line_matrix);
        self.state.transform *=
            dict.get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
        if let Some([x0, y0, x1, y1]) = dict.get::<[f64; 4]>("BBox") {
            let [a, b, c, d, ..] = self.state.transform.as_coeffs();
            self.state.clip_is_box &= a * b == 0.0 && c * d == 0.0;
            self.state.clip = self
                .state
                .clip
                .intersect(self.state.transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1)));
        }
        if dict.contains_key("Group") {
            self.state.is_altered |= self.state.blends();
            self.state.group_alpha *= std::mem::replace(&mut self.state.alpha, 1.0);
        }
        self.state.marks |= self.file.layers.flags(dict.get("OC"));
        self.forms.push(form.obj_id());
        self.run(&content, dict.get("Resources").map(Resources::new).as_ref().unwrap_or(inherited));
        self.forms.pop();
        (self.state, self.text_matrix, self.line_matrix) = outer;
    }

    fn set_parameters(&mut self, parameters: &Dict<'a>) {
        self.state.alpha = parameters.get("ca").unwrap_or(self.state.alpha);
        self.state.stroke_alpha = parameters.get("CA").unwrap_or(self.state.stroke_alpha);
        self.state.line_width = parameters.get("LW").unwrap_or(self.state.line_width);
        if let Some(mode) = parameters.get::<Name<'_>>("BM") {
            self.state.darkens = matches!(&*mode, b"Multiply" | b"Darken");
            self.state.mixes = !matches!(&*mode, b"Normal" | b"Compatible");
        }
        if parameters.contains_key("SMask") {
            self.state.is_masked = parameters.get::<Dict<'_>>("SMask").is_some();
        }
        if let Some(mask) = parameters.get::<Dict<'_>>("SMask") {
            let group = mask.get::<Stream<'_>>("G").and_then(|own| own.dict().get("Group"));
            let has_space = group.is_some_and(|group: Dict<'_>| group.contains_key("CS"));
            self.canvas.has_unknown_mask |= !has_space && !name_is(&mask, "S", "Alpha");
        }
        // A transfer function may make any colour of any other.
        let has_transfer = ["TR", "TR2"]
            .iter()
            .any(|&key| parameters.contains_key(key) && parameters.get::<Name<'_>>(key).is_none());
        self.state.is_altered |= has_transfer;
        self.canvas.has_transfer |= has_transfer;
        self.state.is_altered |= parameters.get::<Array<'_>>("BM").is_some();
        self.state.is_dashed |= parameters.contains_key("D");
        if let Some((font, size)) = parameters.get::<(Dict<'a>, f64)>("Font") {
            (self.state.font, self.state.size) = (self.font(font), size);
        }
    }

    fn font(&mut self, dict: Dict<'a>) -> Option<Rc<Font<'a>>> {
        self.fonts.get(dict, &self.file.limits).unwrap_or_else(|refusal| {
            (self.refusal, self.budget) = (Some(refusal), 0);
            None
        })
    }

    fn begin_marked(&mut self, tag: &[u8], properties: &Dict<'_>) {
        let is = |subtype: &str| name_is(properties, "Subtype", subtype);
        self.state.marks |= match tag {
            b"OC" => self.file.layers.flags(Some(properties.clone())),
            b"Artifact" if is("Watermark") => Glyph::STAMP,
            b"Artifact" if is("Header") || is("Footer") => Glyph::RUNNING,
            _ => 0,
        };
        if let Some(page) =
            self.page.filter(|_| self.forms.is_empty() && !self.file.cells.is_empty())
            && let Some(id) = properties.get("MCID")
        {
            self.cell = self.file.cells.get(&(page, id)).copied();
        }
        if self.replacement.is_none() {
            self.replacement = text_string(properties, "ActualText").map(Replacement::new);
        }
    }

    pub fn set_line(&mut self, matrix: Affine) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
    }

    fn next_line(&mut self, x: f64, y: f64) {
        self.set_line(self.line_matrix * Affine::translate(Vec2::new(x, y)));
    }
}

fn colour(components: &[f64]) -> Colour {
    let rgb = match *components {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => {
            [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black))
        }
        _ => return None,
    };
    Some(rgb.map(|channel| channel as f32))
}

fn is_direct(space: &Name<'_>, resources: &Resources<'_>) -> bool {
    let family = match resources.get_color_space(space) {
        Some(Object::Array(parts)) => parts.iter::<Name<'_>>().next().map(|name| name.to_vec()),
        Some(Object::Name(name)) => Some(name.to_vec()),
        _ => Some(space.to_vec()),
    };
    matches!(
        family.as_deref(),
        Some(b"DeviceGray" | b"DeviceRGB" | b"DeviceCMYK" | b"CalGray" | b"CalRGB" | b"ICCBased")
    )
}
