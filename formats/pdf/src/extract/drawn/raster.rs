//! Draws a selection of the items of a scene.

use std::cell::Cell;
use std::ops::Range;

use hayro::vello_cpu::color::AlphaColor;
use hayro::vello_cpu::peniko::{BlendMode, Compose, Extend, Fill, ImageQuality, ImageSampler};
use hayro::vello_cpu::{
    self, Image, ImageSource, Level, Pixmap, RenderContext, RenderSettings, Resources,
};
use kurbo::{Affine, Point, Rect, Stroke};
use onediff_model::{Limits, Monitor};

use super::scene::{Brush, Effect, Item, Mask, Pen, Scene, Undrawn};

/// The most pixels of one view: A3 at three to a point. A larger area is drawn more coarsely.
const MOST_PIXELS: f64 = 9e6;
/// The longest side that the rasteriser takes, with room for its tiles.
const LONGEST_SIDE: f64 = 32_000.0;
/// How many times the pixels of the largest allowed picture may be filled for one page.
const FILLS: f64 = 16.0;
/// Viewers draw no line thinner than this many points.
const HAIRLINE: f64 = 0.35;

/// Chooses items by their position in the scene and by what they are.
pub(super) type Selection<'s> = &'s dyn Fn(usize, &Item) -> bool;

/// How many more pixels may be filled.
pub(super) struct Budget {
    left: Cell<f64>,
    largest: f64,
    monitor: Monitor,
}

impl Budget {
    pub fn new(limits: &Limits, monitor: &Monitor) -> Self {
        let largest = limits.pixels as f64;
        Budget { left: Cell::new(FILLS * largest), largest, monitor: monitor.clone() }
    }

    pub fn spent(&self) -> f64 {
        FILLS * self.largest - self.left.get().max(0.0)
    }

    pub fn spend(&self, pixels: f64) -> Result<(), Undrawn> {
        self.left.set(self.left.get() - pixels);
        if self.left.get() >= 0.0 && self.monitor.check().is_ok() { Ok(()) } else { Err(Undrawn) }
    }
}

/// An area of a page, and the pixels that show it.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub area: Rect,
    pub to_pixels: Affine,
    pub width: usize,
    pub height: usize,
}

impl View {
    /// With `scale` pixels to a point, unless that would be too many.
    pub fn new(area: Rect, scale: f64) -> Self {
        let scale = scale
            .min((MOST_PIXELS / area.area()).sqrt())
            .min(LONGEST_SIDE / area.width().max(area.height()));
        // Rounding errors must not add a row to an area that was only moved.
        let side = |length: f64| (length * scale - 0.01).ceil().max(1.0);
        let (width, height) = (side(area.width()), side(area.height()));
        View::sized(area.with_size((width / scale, height / scale)), width, height)
    }

    pub fn sized(area: Rect, width: f64, height: f64) -> Self {
        let (width, height) = (width.clamp(1.0, LONGEST_SIDE), height.clamp(1.0, LONGEST_SIDE));
        let to_pixels = Affine::scale_non_uniform(width / area.width(), height / area.height())
            * Affine::translate(-area.origin().to_vec2());
        View { area, to_pixels, width: width as usize, height: height as usize }
    }

    /// The columns and rows that show an area.
    pub fn cells(&self, area: Rect) -> (Range<usize>, Range<usize>) {
        let Rect { x0, y0, x1, y1 } = self.to_pixels.transform_rect_bbox(area).expand();
        (x0 as usize..(x1 as usize).min(self.width), y0 as usize..(y1 as usize).min(self.height))
    }

    /// The positions of the pixels that show an area.
    pub fn indices(&self, area: Rect) -> impl Iterator<Item = usize> + Clone + use<> {
        let (columns, rows) = self.cells(area);
        let width = self.width;
        rows.flat_map(move |y| columns.clone().map(move |x| y * width + x))
    }

    /// The position of the pixel at a point, if the view has it.
    pub fn index(&self, point: Point) -> Option<usize> {
        let Point { x, y } = self.to_pixels * point;
        let is_within = Rect::new(0.0, 0.0, self.width as f64, self.height as f64).contains((x, y));
        is_within.then(|| y as usize * self.width + x as usize)
    }

    /// Draws on white paper.
    pub fn draw(
        &self,
        scene: &Scene,
        selection: Selection<'_>,
        budget: &Budget,
    ) -> Result<Pixmap, Undrawn> {
        let mut items = scene.items.iter().enumerate();
        if !items.any(|(index, item)| item.bounds.overlaps(self.area) && selection(index, item)) {
            return self.blank(budget);
        }
        // The paper takes no part in blending (ISO 32000-1, 11.4.7).
        let mut drawn = self.draw_on(None, scene, selection, budget)?;
        for pixel in drawn.data_as_u8_slice_mut().as_chunks_mut::<4>().0 {
            // With its channels as one number, the loop is vectorised.
            let channels = u32::from_le_bytes(*pixel);
            let paper = (!channels >> 24) * 0x0101_0101;
            *pixel = saturating_sum(channels, paper).to_le_bytes();
        }
        Ok(drawn)
    }

    fn blank(&self, budget: &Budget) -> Result<Pixmap, Undrawn> {
        self.spend_on_ground(budget)?;
        let paper = vec![u8::MAX; 4 * self.width * self.height];
        Ok(Pixmap::from_parts(paper, self.width as u16, self.height as u16, Default::default()))
    }

    pub fn draw_on(
        &self,
        ground: Option<[u8; 4]>,
        scene: &Scene,
        selection: Selection<'_>,
        budget: &Budget,
    ) -> Result<Pixmap, Undrawn> {
        let mut context = self.context(budget)?;
        if let Some([red, green, blue, _]) = ground {
            context.set_paint(AlphaColor::from_rgb8(red, green, blue));
            context.fill_rect(&Rect::new(0.0, 0.0, self.width as f64, self.height as f64));
        }
        let mut open: Vec<usize> = Vec::new();
        let mut masks = Vec::new();
        for (index, item) in scene.items.iter().enumerate() {
            let is_painted = !matches!(item.brush, Brush::None);
            if !is_painted || !item.bounds.overlaps(self.area) || !selection(index, item) {
                continue;
            }
            if open.last().copied() != item.frame {
                let wanted = scene.frames_around(item.frame);
                let shared = open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
                close(&mut context, scene, &open[shared..]);
                for &frame in &wanted[shared..] {
                    self.open(&mut context, &scene.frames[frame].effect, &mut masks, budget)?;
                }
                open = wanted;
            }
            self.spend_on_item(item, budget)?;
            set_brush(&mut context, item);
            self.trace(&mut context, item);
        }
        close(&mut context, scene, &open);
        Ok(finish(context))
    }

    /// Draws only the shapes of some items, free of their paint and clips, in the alpha channel.
    pub fn draw_shapes<'i>(
        &self,
        items: impl Iterator<Item = &'i Item>,
        budget: &Budget,
    ) -> Result<Pixmap, Undrawn> {
        let mut context = self.context(budget)?;
        context.set_paint(AlphaColor::from_rgb8(0, 0, 0));
        for item in items {
            self.spend_on_item(item, budget)?;
            self.trace(&mut context, item);
        }
        Ok(finish(context))
    }

    fn spend_on_item(&self, item: &Item, budget: &Budget) -> Result<(), Undrawn> {
        budget.spend(self.to_pixels.transform_rect_bbox(item.bounds.intersect(self.area)).area())
    }

    fn spend_on_ground(&self, budget: &Budget) -> Result<(), Undrawn> {
        let pixels = (self.width * self.height) as f64;
        if pixels > budget.largest || !self.to_pixels.is_finite() {
            return Err(Undrawn);
        }
        budget.spend(pixels)
    }

    fn context(&self, budget: &Budget) -> Result<RenderContext, Undrawn> {
        self.spend_on_ground(budget)?;
        // Newer vector instructions round otherwise, and a drawing's digest is that of its pixels.
        let settings = RenderSettings { level: Level::baseline(), num_threads: 0 };
        Ok(RenderContext::new_with(self.width as u16, self.height as u16, settings))
    }

    fn open(
        &self,
        context: &mut RenderContext,
        effect: &Effect,
        masks: &mut Vec<(*const Mask, vello_cpu::Mask)>,
        budget: &Budget,
    ) -> Result<(), Undrawn> {
        match effect {
            Effect::Clip(path, rule) => {
                budget.spend((path.elements().len() * (self.width + self.height) / 16) as f64)?;
                context.set_transform(self.to_pixels);
                context.set_fill_rule(*rule);
                context.push_clip_path(path);
            }
            Effect::Group { opacity, mask, mix } => {
                let mut drawn = None;
                if let Some(mask) = mask {
                    let key = std::rc::Rc::as_ptr(mask);
                    drawn = masks.iter().find(|known| known.0 == key).map(|known| known.1.clone());
                    if drawn.is_none() {
                        let new = self.mask(mask, budget)?;
                        masks.push((key, new.clone()));
                        drawn = Some(new);
                    }
                }
                let blend = BlendMode::new(*mix, Compose::SrcOver);
                context.push_layer(None, Some(blend), Some(*opacity), drawn, None);
            }
        }
        Ok(())
    }

    fn mask(&self, mask: &Mask, budget: &Budget) -> Result<vello_cpu::Mask, Undrawn> {
        let drawn = self.draw_on(mask.backdrop, &mask.scene, &|_, _| true, budget)?;
        let levels = drawn.data().iter().map(|pixel| match mask.backdrop {
            Some(_) => onediff_pages::grey([pixel.r, pixel.g, pixel.b]),
            None => pixel.a,
        });
        let levels = levels.map(|level| mask.transfer[usize::from(level)]).collect();
        Ok(vello_cpu::Mask::from_parts(levels, drawn.width(), drawn.height()))
    }

    fn trace(&self, context: &mut RenderContext, item: &Item) {
        context.set_transform(self.to_pixels * item.transform);
        match &item.pen {
            Pen::Fill(rule) => {
                context.set_fill_rule(*rule);
                context.fill_path(&item.path);
            }
            Pen::Stroke(stroke) => {
                let least = HAIRLINE / item.transform.determinant().abs().sqrt();
                if least.is_finite() {
                    context.set_fill_rule(Fill::NonZero);
                    context.set_stroke(Stroke { width: stroke.width.max(least), ..stroke.clone() });
                    context.stroke_path(&item.path);
                }
            }
        }
    }
}

/// Adds byte to byte, and stops each at 255.
fn saturating_sum(a: u32, b: u32) -> u32 {
    const TOP_BITS: u32 = 0x8080_8080;
    let low = (a & !TOP_BITS) + (b & !TOP_BITS);
    let carries = (a & b | (a | b) & low) & TOP_BITS;
    (low ^ (a ^ b) & TOP_BITS) | ((carries >> 7) * 0xFF)
}

fn set_brush(context: &mut RenderContext, item: &Item) {
    match &item.brush {
        Brush::None => {}
        &Brush::Colour([red, green, blue, alpha]) => {
            context.set_paint(AlphaColor::from_rgba8(red, green, blue, alpha))
        }
        Brush::Image { pixels, to_page, repeats } => {
            let extend = if *repeats { Extend::Repeat } else { Extend::Pad };
            let quality = ImageQuality::Medium;
            let sampler = ImageSampler { x_extend: extend, y_extend: extend, quality, alpha: 1.0 };
            context.set_paint_transform(item.transform.inverse() * *to_page);
            context.set_paint(Image { image: ImageSource::Pixmap(pixels.clone()), sampler });
        }
    }
}

fn close(context: &mut RenderContext, scene: &Scene, frames: &[usize]) {
    for &frame in frames.iter().rev() {
        match scene.frames[frame].effect {
            Effect::Clip(..) => context.pop_clip(),
            Effect::Group { .. } => context.pop_layer(),
        }
    }
}

fn finish(mut context: RenderContext) -> Pixmap {
    context.flush();
    let mut pixmap = Pixmap::new(context.width(), context.height());
    context.render(&mut pixmap, &mut Resources::default());
    pixmap
}

/// The colour of a pixel that was drawn on paper.
pub(super) fn colour(picture: &Pixmap, index: usize) -> [u8; 3] {
    let pixel = picture.data()[index];
    [pixel.r, pixel.g, pixel.b]
}

/// A channel's level at an opacity, both of 255.
pub(super) fn times(level: u8, alpha: u8) -> u8 {
    (u16::from(level) * u16::from(alpha) / 255) as u8
}

/// The greatest difference in any channel.
pub(super) fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}
