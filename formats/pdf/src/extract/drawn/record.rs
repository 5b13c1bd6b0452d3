//! Has hayro interpret a page, and keeps what it paints in one region as a [`Scene`].
//!
//! hayro's own renderer draws all of a page or nothing, and has no bounds on its work.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;

use hayro::hayro_interpret::font::{Glyph, GlyphRun, Type3Glyph};
use hayro::hayro_interpret::pattern::{Pattern, TilingPattern};
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, FillRule, Image,
    ImageDrawProps, InterpreterCache, InterpreterSettings, MaskType, Paint, SoftMask, StrokeProps,
    interpret,
};
use hayro::vello_cpu::peniko::{Fill, Mix};
use hayro_syntax::content::TypedIter;
use hayro_syntax::page::{Page, Resources};
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Stroke};
use onediff_model::{Limits, Monitor};

use rustc_hash::FxHashMap;

use super::raster::{Budget, View};
use super::scene::{Brush, Effect, Frame, Item, Kind, Mask, Pen, Scene, Undrawn};
use super::stand_ins;
use super::textless::without_text;
use super::texture::{self, Textures};
use crate::extract::appearance::{self, Look, Role};
use crate::extract::canvas::Canvas;
use crate::extract::geometry::Geometry;
use crate::extract::layers::Layers;
use crate::extract::mapping::string;
use crate::extract::paint;

/// The most clips and groups within each other.
const DEEPEST_FRAMES: usize = 256;
/// The most masks and patterns within each other.
const DEEPEST_SCENES: usize = 8;
/// Each shape, glyph and clip that is kept takes a few hundred bytes, so a scene may have only one
/// for this many of the operations that are allowed.
const OPERATIONS_TO_AN_ITEM: usize = 10;
/// A drawn operation is slower than one that is only read, and counts this many times. That still
/// admits a few thousand pages under a watermark.
const DRAWING_COST: usize = 12;
/// Each form is clipped, and takes as long to draw as this many operations.
const CLIP_COST: usize = 8;
/// So many filled pixels count as one operation that is read.
const PIXELS_TO_AN_OPERATION: f64 = 1000.0;
/// How many operations pass between two looks at the monitor.
const CHECK_EVERY: usize = 1024;
/// A line with more dashes than this is drawn solid.
const MOST_DASHES: f64 = 20_000.0;
/// No page is this many points across, and outlining a stroke that goes further takes very long.
const FARTHEST: f64 = 1e6;

/// No glyph reaches beyond this, in 1/1000 em.
const GLYPH_REACH: Rect = Rect::new(-500.0, -500.0, 1500.0, 1500.0);

/// The longest side of a pattern's tile, in pixels.
const TILE_PIXELS: f64 = 512.0;
/// The pixels to a point at which tiles are drawn.
const TILE_SCALE: f64 = 3.0;

/// What is needed to draw the pages of one file.
#[derive(Clone, Copy)]
pub(in crate::extract) struct Easel<'a, 'w> {
    pub page: &'a Page<'a>,
    pub layers: &'w Layers,
    pub limits: &'w Limits,
    pub monitor: &'w Monitor,
    pub supplies: &'w Supplies<'a>,
}

/// What one thread keeps from page to page.
pub(in crate::extract) struct Supplies<'a> {
    cache: InterpreterCache<'a>,
    textures: Textures,
    /// What was drawn since this was last taken, as the operations that could be read in that time.
    pub work: Cell<usize>,
}

impl Supplies<'_> {
    pub fn new() -> Self {
        Supplies {
            cache: InterpreterCache::new(),
            textures: Textures::default(),
            work: Cell::new(0),
        }
    }

    pub(super) fn count_filled(&self, budget: &Budget) {
        self.work.update(|earlier| earlier + (budget.spent() / PIXELS_TO_AN_OPERATION) as usize);
    }
}

/// What of a page is recorded.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::extract) enum Parts {
    All,
    /// All of a page that has a transfer function, which changes how its images are decoded.
    Transferred,
    /// All but its text, whose fonts and outlines cost the most.
    Graphics,
    /// The annotations without an appearance stream.
    MadeLooks,
}

impl Parts {
    /// The least that shows the graphics of this page as they are.
    pub fn beside_text(canvas: &Canvas) -> Parts {
        if canvas.has_lettering || canvas.has_transfer {
            Parts::all(canvas)
        } else {
            Parts::Graphics
        }
    }

    pub fn all(canvas: &Canvas) -> Parts {
        if canvas.has_transfer { Parts::Transferred } else { Parts::All }
    }
}

/// What the recorders of a page, of its masks and of its patterns share.
struct Session<'w> {
    limits: &'w Limits,
    monitor: &'w Monitor,
    budget: &'w Budget,
    parts: Parts,
    textures: &'w Textures,
    operations: Cell<usize>,
    has_failed: Cell<bool>,
    outlines: RefCell<FxHashMap<u128, Rc<BezPath>>>,
    masks: RefCell<FxHashMap<u128, Rc<Mask>>>,
}

struct Recorder<'w> {
    session: &'w Session<'w>,
    scene: Scene,
    region: Rect,
    depth: usize,
    role: Role,
    /// The open frames, each with whether it lies within a clip of glyphs. A group that changes
    /// nothing repeats the entry before it.
    open: Vec<(Option<usize>, bool)>,
    /// Where the outline of the last glyph ends. A clip that ends there is made of glyphs.
    last_glyph_end: Option<Point>,
}

impl<'a> Easel<'a, '_> {
    /// What the page and its annotations paint in `region`.
    pub(super) fn record(
        &self,
        region: Rect,
        budget: &Budget,
        parts: Parts,
    ) -> Result<Scene, Undrawn> {
        let own_textures = Textures::default();
        let session = Session {
            parts,
            textures: match parts {
                Parts::Transferred => &own_textures,
                _ => &self.supplies.textures,
            },
            limits: self.limits,
            monitor: self.monitor,
            budget,
            operations: Cell::new(0),
            has_failed: Cell::new(false),
            outlines: RefCell::default(),
            masks: RefCell::default(),
        };
        let mut recorder = Recorder::new(&session, region, 0);
        let done = catch_unwind(AssertUnwindSafe(|| self.paint(&mut recorder, parts)));
        self.supplies.work.update(|earlier| earlier + DRAWING_COST * session.operations.get());
        if done.is_err() || session.has_failed.get() { Err(Undrawn) } else { Ok(recorder.scene) }
    }

    fn paint(&self, recorder: &mut Recorder<'_>, parts: Parts) {
        let page = self.page;
        let geometry = Geometry::of(page);
        let context = || {
            let settings = InterpreterSettings::default();
            let cache = &self.supplies.cache;
            Context::new(geometry.to_display, geometry.bounds(), cache, page.xref(), settings)
        };
        if parts != Parts::MadeLooks {
            let content = page.page_stream().unwrap_or_default();
            let graphics = (parts == Parts::Graphics).then(|| without_text(content));
            let operations = TypedIter::new(graphics.as_deref().unwrap_or(content));
            interpret(operations, page.resources(), &mut context(), recorder);
        }
        for annotation in appearance::shown(page.raw(), self.layers) {
            let is_wanted = |look: &Look<'_>| parts != Parts::MadeLooks || look.form().is_none();
            let Some(look) = annotation.look().filter(is_wanted) else { continue };
            let Some(content) = look.content() else { continue };
            let own = look.form().and_then(|form| form.dict().get("Resources")).map(Resources::new);
            recorder.open.clear();
            recorder.role = annotation.role;
            let mix = if annotation.is("Highlight") { Mix::Multiply } else { Mix::Normal };
            recorder.open_group(annotation.opacity(&look), None, mix);
            let resources = own.as_ref().unwrap_or(page.resources());
            interpret(TypedIter::new(&content), resources, &mut context(), recorder);
        }
    }
}

impl<'w> Recorder<'w> {
    fn new(session: &'w Session<'w>, region: Rect, depth: usize) -> Self {
        if depth > DEEPEST_SCENES {
            session.has_failed.set(true);
        }
        let (scene, open) = (Scene::default(), Vec::new());
        Recorder { session, scene, region, depth, role: Role::Page, open, last_glyph_end: None }
    }

    /// Counts operations, and says whether to go on.
    fn spend(&self, count: usize) -> bool {
        let Session { operations, limits, monitor, has_failed, .. } = self.session;
        let before = operations.replace(operations.get() + count);
        let is_due = before / CHECK_EVERY != operations.get() / CHECK_EVERY;
        let kept = self.scene.items.len() + self.scene.frames.len();
        let is_over = before.max(kept * OPERATIONS_TO_AN_ITEM) > limits.operations_per_page;
        if is_over || is_due && monitor.check().is_err() {
            has_failed.set(true);
        }
        // A device has no other way to stop the interpreter, which forms within a pattern could
        // keep busy for years. Where a panic ends the program, it is the last resort.
        if has_failed.get() && cfg!(panic = "unwind") || before / 2 > limits.operations_per_page {
            resume_unwind(Box::new(Undrawn));
        }
        !has_failed.get()
    }

    fn innermost(&self) -> (Option<usize>, bool) {
        self.open.last().copied().unwrap_or_default()
    }

    fn open_frame(&mut self, effect: Effect, is_lettering: bool) {
        let (parent, was_lettering) = self.innermost();
        if self.open.len() > DEEPEST_FRAMES {
            self.session.has_failed.set(true);
        }
        if !self.spend(CLIP_COST) {
            return self.open.push((parent, was_lettering));
        }
        self.open.push((Some(self.scene.frames.len()), is_lettering || was_lettering));
        self.scene.frames.push(Frame { parent, effect });
    }

    /// A group without an effect gets no layer, so that what blends within it meets the page.
    fn open_group(&mut self, opacity: f32, mask: Option<&SoftMask<'_>>, mix: Mix) {
        if opacity >= 1.0 && mask.is_none() && mix == Mix::Normal {
            return self.open.push(self.innermost());
        }
        let mask = mask.map(|mask| self.mask(mask));
        self.open_frame(Effect::Group { opacity, mask, mix }, false);
    }

    fn mask(&self, mask: &SoftMask<'_>) -> Rc<Mask> {
        if let Some(known) = self.session.masks.borrow().get(&mask.cache_key()) {
            return known.clone();
        }
        let mut inner = Recorder::new(self.session, self.region, self.depth + 1);
        if inner.spend(1) {
            mask.interpret(&mut inner);
        }
        let mut transfer: Vec<u8> = (0..=u8::MAX).collect();
        if let Some(function) = mask.transfer_function() {
            function.apply_to(&mut transfer);
        }
        let backdrop = matches!(mask.mask_type(), MaskType::Luminosity)
            .then(|| mask.background_color().to_rgba().to_rgba8());
        let recorded = Rc::new(Mask { scene: inner.scene, backdrop, transfer });
        self.session.masks.borrow_mut().insert(mask.cache_key(), recorded.clone());
        recorded
    }

    fn brush(&self, paint: &Paint<'_>, bounds: Rect, is_stroke: bool) -> Brush {
        let brush = match paint {
            Paint::Color(colour) => Ok(Brush::Colour(colour.to_rgba().to_rgba8())),
            Paint::Pattern(pattern) => match &**pattern {
                Pattern::Shading(shading) => {
                    texture::shading(shading, bounds.intersect(self.region), self.session.budget)
                }
                Pattern::Tiling(tiling) => self.tile(tiling, is_stroke),
            },
        };
        self.or_fail(brush)
    }

    fn or_fail(&self, brush: Result<Brush, Undrawn>) -> Brush {
        brush.unwrap_or_else(|Undrawn| {
            self.session.has_failed.set(true);
            Brush::None
        })
    }

    fn tile(&self, tiling: &TilingPattern<'_>, is_stroke: bool) -> Result<Brush, Undrawn> {
        let steps = (f64::from(tiling.x_step.abs()), f64::from(tiling.y_step.abs()));
        let cell = Rect::from_origin_size(tiling.bbox.abs().origin(), steps);
        let mut inner = Recorder::new(self.session, cell, self.depth + 1);
        if !inner.spend(1) || !cell.area().is_normal() {
            return Err(Undrawn);
        }
        tiling.interpret(&mut inner, Affine::IDENTITY, is_stroke);
        let scale = TILE_SCALE * tiling.matrix.determinant().abs().sqrt();
        let side = |length: f64| (length * scale).ceil().clamp(1.0, TILE_PIXELS);
        let view = View::sized(cell, side(cell.width()), side(cell.height()));
        let pixels = view.draw_on(None, &inner.scene, &|_, _| true, self.session.budget)?;
        let to_page = tiling.matrix * view.to_pixels.inverse();
        Ok(Brush::Image { pixels: Arc::new(pixels), to_page, repeats: true })
    }

    fn add(&mut self, kind: Kind, path: Rc<BezPath>, props: &DrawProps<'_>, pen: Pen) {
        let bounds = props.transform.transform_rect_bbox(path.bounding_box());
        let is_stroke = matches!(pen, Pen::Stroke(_));
        let (transform, role) = (props.transform, self.role);
        let mut item =
            Item { kind, path, transform, pen, brush: Brush::None, bounds, frame: None, role };
        item.bounds = bounds.inflate(item.width() / 2.0, item.width() / 2.0);
        if !item.bounds.overlaps(self.region) || !self.spend(item.path.elements().len() / 16 + 1) {
            return;
        }
        let reach = Rect::new(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST);
        if !item.bounds.is_finite() || is_stroke && !reach.contains_rect(item.bounds) {
            return self.session.has_failed.set(true);
        }
        item.brush = self.brush(&props.paint, item.bounds, is_stroke);
        self.push(item, props.soft_mask.as_ref(), props.blend_mode);
    }

    fn push(&mut self, mut item: Item, mask: Option<&SoftMask<'_>>, blend: BlendMode) {
        self.open_group(1.0, mask, mix(blend));
        let (frame, is_lettering) = self.open.pop().unwrap_or_default();
        if is_lettering && !item.is_text() {
            item.kind = Kind::Lettering;
        }
        self.scene.items.push(Item { frame, ..item });
    }

    fn outline<'a>(&self, glyph: &Glyph<'a>, paint: &Paint<'a>) -> Rc<BezPath> {
        let key = match glyph {
            Glyph::Outline(glyph) => glyph.identifier().cache_key(),
            Glyph::Type3(glyph) => glyph.cache_key(),
        };
        let known = self.session.outlines.borrow().get(&key).cloned();
        let outline = known.unwrap_or_else(|| {
            let outline = Rc::new(match glyph {
                Glyph::Outline(glyph) => glyph.outline(),
                Glyph::Type3(glyph) => self.block(glyph, paint).unwrap_or_default(),
            });
            self.session.outlines.borrow_mut().insert(key, outline.clone());
            outline
        });
        if outline.is_empty() {
            return Rc::new(stand_ins::by_text(glyph.as_unicode().map(string)));
        }
        outline
    }

    /// The outline of a Type 3 glyph that is a solid block.
    fn block<'a>(&self, glyph: &Type3Glyph<'a>, paint: &Paint<'a>) -> Option<BezPath> {
        let everywhere = Rect::new(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST);
        let mut inner = Recorder::new(self.session, everywhere, self.depth + 1);
        if inner.spend(1) {
            glyph.interpret(&mut inner, Affine::IDENTITY, Affine::IDENTITY, paint);
        }
        stand_ins::block(&inner.scene, self.session.budget)
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if self.spend(1) {
            for pen in pens(mode, path) {
                self.add(Kind::Path, Rc::new(path.clone()), &props, pen);
            }
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // The glyphs of a mask or a pattern shape the graphics.
        let is_left_out = self.session.parts == Parts::Graphics && self.depth == 0;
        if !self.spend(run.glyphs().len()) || is_left_out {
            return;
        }
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            if !transform.transform_rect_bbox(GLYPH_REACH).overlaps(self.region) {
                continue;
            }
            let outline = self.outline(glyph, &props.paint);
            let Some(end) = last_point(&outline) else { continue };
            self.last_glyph_end = Some(transform * end);
            if is_watermark(&props.paint, transform) {
                continue;
            }
            // A Type 3 font has a scale of its own.
            let is_speck = matches!(&**glyph, Glyph::Outline(_)) && is_tiny(transform);
            let kind = if is_speck { Kind::Speck } else { Kind::Glyph(transform * Point::ZERO) };
            if let DrawMode::Stroke(stroke) = mode {
                let path = glyph.transform() * &*outline;
                let pen = pen(stroke, &path);
                self.add(kind, Rc::new(path), &props, pen);
                continue;
            }
            let count = self.scene.items.len();
            let props = DrawProps { transform, ..props.clone() };
            self.add(kind, outline, &props, Pen::Fill(Fill::NonZero));
            if let (DrawMode::Invisible, Some(item)) = (mode, self.scene.items.get_mut(count)) {
                item.brush = Brush::None;
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let whole = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let bounds = props.transform.transform_rect_bbox(whole);
        if !self.spend(1) || !bounds.overlaps(self.region) || !bounds.is_finite() {
            return;
        }
        let Session { limits, budget, textures, .. } = self.session;
        let brush = textures.brush(&image, props.transform, limits, budget);
        let item = Item {
            kind: Kind::Image,
            path: Rc::new(whole.to_path(0.0)),
            transform: props.transform,
            pen: Pen::Fill(Fill::NonZero),
            brush: self.or_fail(brush),
            bounds,
            frame: None,
            role: self.role,
        };
        self.push(item, props.soft_mask.as_ref(), props.blend_mode);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let ends = last_point(&clip.path).zip(self.last_glyph_end.take());
        let is_lettering = ends.is_some_and(|(own, glyph)| own.distance(glyph) < 0.01);
        self.open_frame(Effect::Clip(clip.path.clone(), fill(clip.fill)), is_lettering);
    }

    fn push_transparency_group(
        &mut self,
        alpha: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        self.open_group(alpha, mask.as_ref(), mix(blend));
    }

    fn pop_clip(&mut self) {
        self.open.pop();
    }

    fn pop_transparency_group(&mut self) {
        self.open.pop();
    }
}

/// The letters that a watermark cuts are read from their words, so it is left out.
fn is_watermark(paint: &Paint<'_>, transform: Affine) -> bool {
    let Paint::Color(colour) = paint else { return false };
    let [red, green, blue, alpha] = colour.to_rgba().components();
    let size = 1000.0 * transform.determinant().abs().sqrt();
    paint::is_watermark(Some([red, green, blue]), alpha, size)
}

/// Whether an em is too low to read, across the line. A glyph's own units are thousandths of it.
fn is_tiny(transform: Affine) -> bool {
    let [along_x, along_y, ..] = transform.as_coeffs();
    let height = 1000.0 * transform.determinant().abs() / along_x.hypot(along_y);
    // The other interpreter must agree, however each of them rounds.
    height < 0.999 * f64::from(paint::LEAST_SIZE)
}

fn last_point(path: &BezPath) -> Option<Point> {
    path.elements().iter().rev().find_map(PathEl::end_point)
}

fn pens(mode: &DrawMode, path: &BezPath) -> Vec<Pen> {
    match mode {
        DrawMode::Fill(rule) => vec![Pen::Fill(fill(*rule))],
        DrawMode::Stroke(stroke) => vec![pen(stroke, path)],
        DrawMode::FillAndStroke(rule, stroke) => vec![Pen::Fill(fill(*rule)), pen(stroke, path)],
        DrawMode::Invisible => Vec::new(),
    }
}

fn pen(props: &StrokeProps, path: &BezPath) -> Pen {
    let stroke = Stroke::new(props.line_width.abs().into())
        .with_caps(props.line_cap)
        .with_join(props.line_join)
        .with_miter_limit(props.miter_limit.into());
    let dashes = props.dash_array.iter().map(|&dash| f64::from(dash.abs()));
    let mean = dashes.clone().sum::<f64>() / props.dash_array.len().max(1) as f64;
    if mean > 0.0 && path.perimeter(1.0) / mean < MOST_DASHES {
        let offset = f64::from(props.dash_offset).rem_euclid(dashes.clone().sum());
        return Pen::Stroke(stroke.with_dashes(offset, dashes));
    }
    Pen::Stroke(stroke)
}

fn fill(rule: FillRule) -> Fill {
    match rule {
        FillRule::NonZero => Fill::NonZero,
        FillRule::EvenOdd => Fill::EvenOdd,
    }
}

fn mix(mode: BlendMode) -> Mix {
    match mode {
        BlendMode::Normal => Mix::Normal,
        BlendMode::Multiply => Mix::Multiply,
        BlendMode::Screen => Mix::Screen,
        BlendMode::Overlay => Mix::Overlay,
        BlendMode::Darken => Mix::Darken,
        BlendMode::Lighten => Mix::Lighten,
        BlendMode::ColorDodge => Mix::ColorDodge,
        BlendMode::ColorBurn => Mix::ColorBurn,
        BlendMode::HardLight => Mix::HardLight,
        BlendMode::SoftLight => Mix::SoftLight,
        BlendMode::Difference => Mix::Difference,
        BlendMode::Exclusion => Mix::Exclusion,
        BlendMode::Hue => Mix::Hue,
        BlendMode::Saturation => Mix::Saturation,
        BlendMode::Color => Mix::Color,
        BlendMode::Luminosity => Mix::Luminosity,
    }
}
