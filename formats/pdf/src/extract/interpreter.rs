//! Runs content streams (ISO 32000-1, 8 and 9), as far as text, rules and pictures need.

use std::rc::Rc;

use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_syntax::page::Resources;
use kurbo::{Affine, Point, Rect, Vec2};
use onediff_model::Limit;
use onediff_pages::{CellId, Glyph, Picture};

use super::appearance::Role;
use super::ballots::Ballots;
use super::canvas::{Canvas, RULE_WIDTH};
use super::file::File;
use super::font::{Font, Fonts};
use super::objects::{name_is, text_string};
use super::paint::{Colour, Form, Opacity, Shape, is_pale};
use super::path::Path;
use super::{picture, unpack};
use crate::Error;

/// Is put after each content stream. The tokeniser stops without a word at what it cannot parse,
/// and then never comes to this.
pub(super) const END: &[u8] = b"\nend";
/// How many bytes of content count as one operation, whatever they hold.
const BYTES_TO_AN_OPERATION: usize = 32;

/// Through anything more opaque than this, no word can be read.
const OPAQUE: f32 = 0.98;
/// A picture that covers more of the page than this is a scan, and the words under it are its text
/// layer.
const SCAN_SHARE: f64 = 0.5;
/// A picture that is no more opaque than this is a watermark.
const FAINT_PICTURE: f32 = 0.5;
/// The sine times the cosine of the turn, about 6 degrees, from which a picture is slanted.
const SLANT: f64 = 0.1;

/// The graphics state.
#[derive(Clone)]
pub(super) struct State<'a> {
    /// To the page as it is displayed.
    pub transform: Affine,
    pub clip: Rect,
    /// Whether the clip is all of its bounds.
    pub clip_is_box: bool,
    pub fill: Colour,
    pub stroke: Colour,
    /// Whether the components of the fill and of the stroke are grey, RGB or CMYK values.
    is_direct: [bool; 2],
    /// Whether the fill and the stroke are patterns, which may let anything show through.
    is_pattern: [bool; 2],
    pub alpha: f32,
    stroke_alpha: f32,
    pub line_width: f64,
    is_dashed: bool,
    /// The alpha of the transparency groups around this stream.
    pub group_alpha: f32,
    /// Whether the blend mode is other than normal.
    mixes: bool,
    is_masked: bool,
    /// Whether colours are changed in some other way, or by a group around this stream.
    is_altered: bool,
    /// Whether it blends in a way that only ever darkens, as a highlighter does.
    darkens: bool,
    pub font: Option<Rc<Font<'a>>>,
    pub size: f64,
    pub character_spacing: f64,
    pub word_spacing: f64,
    pub stretch: f64,
    leading: f64,
    pub rise: f64,
    pub render_mode: i64,
    /// What the marked content around says: [`Glyph::RUNNING`], [`Glyph::STAMP`] or
    /// [`Glyph::HIDDEN`].
    pub marks: u16,
}

impl State<'_> {
    pub fn new(transform: Affine, clip: Rect) -> Self {
        State {
            transform,
            clip,
            clip_is_box: true,
            fill: Some([0.0; 3]),
            stroke: Some([0.0; 3]),
            is_direct: [true; 2],
            is_pattern: [false; 2],
            alpha: 1.0,
            stroke_alpha: 1.0,
            line_width: 1.0,
            is_dashed: false,
            group_alpha: 1.0,
            mixes: false,
            is_masked: false,
            is_altered: false,
            darkens: false,
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            render_mode: 0,
            marks: 0,
        }
    }

    /// Paints from now on as a highlighter does.
    pub fn multiply(&mut self) {
        (self.mixes, self.darkens) = (true, true);
    }

    /// Whether paint does anything but replace what is under it, as far as its alpha goes.
    fn blends(&self) -> bool {
        self.mixes || self.is_masked || self.is_altered
    }

    /// Whether paint has its own colour on white paper.
    fn keeps_colour(&self) -> bool {
        (!self.mixes || self.darkens) && !self.is_masked && !self.is_altered
    }

    /// Whether text replaces what is under it with its own colour, wherever the clip's bounds
    /// allow.
    pub fn is_simple(&self) -> bool {
        let is_thick = self.render_mode == 2 && self.stroke_width() > RULE_WIDTH / 2.0;
        self.alpha * self.group_alpha >= OPAQUE && self.clip_is_box && !self.blends() && !is_thick
    }

    fn stroke_width(&self) -> f64 {
        self.line_width.abs() * self.transform.determinant().abs().sqrt()
    }

    /// Whether paint of this colour and alpha hides what is under it.
    fn is_opaque(&self, colour: Colour, alpha: f32) -> bool {
        alpha * self.group_alpha >= OPAQUE
            && self.clip_is_box
            && (!self.blends() || self.keeps_colour() && super::paint::is_dark(colour))
    }
}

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
            refusal: None,
            is_damaged: false,
            forms: Vec::new(),
        }
    }

    /// `content` ends with [`END`].
    pub fn run(&mut self, content: &[u8], resources: &Resources<'a>) -> Imbalance {
        self.budget = self.budget.saturating_sub(content.len() / BYTES_TO_AN_OPERATION);
        let mut instructions = UntypedIter::new(content);
        let (mut saved, mut marked, mut path) = (Vec::new(), Vec::new(), Path::default());
        let mut fonts: Vec<(Vec<u8>, Option<Rc<Font<'a>>>)> = Vec::new();
        let (mut excess, mut is_whole) = (0, false);
        while let Some(instruction) = instructions.next().filter(|_| self.budget > 0) {
            self.budget -= 1;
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
                    (self.state.is_direct[0], self.state.is_pattern[0]) = (true, false);
                }
                (b"G" | b"RG" | b"K", _) => {
                    self.state.stroke = colour(&n[..count]);
                    (self.state.is_direct[1], self.state.is_pattern[1]) = (true, false);
                }
                (b"cs", Some(Object::Name(name))) => {
                    (self.state.fill, self.state.is_direct[0]) = (None, is_direct(name, resources))
                }
                (b"CS", Some(Object::Name(name))) => {
                    (self.state.stroke, self.state.is_direct[1]) =
                        (None, is_direct(name, resources))
                }
                (b"sc" | b"scn", pattern) => {
                    self.state.fill = colour(&n[..count]).filter(|_| self.state.is_direct[0]);
                    self.state.is_pattern[0] = pattern.is_some();
                }
                (b"SC" | b"SCN", pattern) => {
                    self.state.stroke = colour(&n[..count]).filter(|_| self.state.is_direct[1]);
                    self.state.is_pattern[1] = pattern.is_some();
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
                        .take(64)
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

    fn image(&mut self, image: &Stream<'_>, id: Option<ObjectIdentifier>) {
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
        if is_square && self.state.alpha > FAINT_PICTURE {
            let is_masked = is_stencil
                || ["SMask", "Mask", "SMaskInData"]
                    .iter()
                    .any(|key| image.dict().contains_key(key));
            let is_opaque = !is_masked && self.state.is_opaque(None, self.state.alpha);
            let is_scan = area.area() >= SCAN_SHARE * self.canvas.bounds().area();
            let opacity = if is_opaque && !is_scan { Opacity::Picture } else { Opacity::Unknown };
            self.canvas.fill(area, None, opacity);
            if is_scan && is_opaque && self.canvas.role == Role::Page {
                self.canvas.scanned(area);
            }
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
            self.canvas.page.pictures.push(Picture { area, object });
        }
        self.canvas.shapes.push(shape);
    }

    /// The form of an image that is too small to be a picture, and has so many pixels to its
    /// shorter side.
    fn decoration(&self, area: Rect, pixels: usize) -> Form {
        // Printer drivers cut a picture into strips.
        let is_strip = self.canvas.shapes.last().is_some_and(|last| {
            let seam = (last.bounds.y1 - area.y0).abs().min((last.bounds.y0 - area.y1).abs());
            last.colour.is_none() && seam < 0.5 && (last.bounds.x0 - area.x0).abs() < 0.5
        }) && area.width() > 2.0 * RULE_WIDTH;
        match area.width().min(area.height()) <= RULE_WIDTH {
            _ if is_strip => Form::Free,
            true => Form::Rule,
            false if Picture::is_decoration(self.canvas.bounds(), pixels) => Form::Box,
            false => Form::Free,
        }
    }

    /// Paints a shading wherever the clip allows.
    fn gradient(&mut self) {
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
            let is_opaque = state.is_opaque(state.fill, state.alpha) && !state.is_pattern[0];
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
                && !state.is_pattern[1]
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

    fn set_parameters(&mut self, parameters: &Dict<'a>) {
        self.state.alpha = parameters.get("ca").unwrap_or(self.state.alpha);
        self.state.stroke_alpha = parameters.get("CA").unwrap_or(self.state.stroke_alpha);
        self.state.line_width = parameters.get("LW").unwrap_or(self.state.line_width);
        let mode = parameters.get::<Name<'_>>("BM");
        if let Some(mode) = &mode {
            self.state.darkens = matches!(&**mode, b"Multiply" | b"Darken");
        }

        if let Some(mode) = mode {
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
        self.state.is_altered |= ["TR", "TR2"]
            .iter()
            .any(|&key| parameters.contains_key(key) && parameters.get::<Name<'_>>(key).is_none());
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
