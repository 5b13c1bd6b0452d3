//! A page as a grey picture, at the size that a recogniser reads best.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use pic_scale::{ImageSize, ImageStore, ImageStoreMut, ResamplingFunction, Scaler};
use vello_cpu::color::palette::css::WHITE;
use vello_cpu::peniko::{BlendMode, ImageQuality, ImageSampler};
use vello_cpu::{
    Image, ImageSource, PixelMetadata, Pixmap, RasterizerSettings, RenderContext, Resources,
    TargetInit,
};

use crate::bitmap::{Bitmap, grey};

/// Pixels to a point at 300 dpi.
const SCALE: f32 = 300.0 / 72.0;
/// The longest side, in pixels: that of A3. Some scanners make a point of each pixel.
const LONGEST: f32 = 5000.0;

/// A page as it is displayed.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// What it shows.
    pub bitmap: Bitmap,
    /// Pixels to a point.
    pub scale: f64,
}

impl Drawing {
    /// The pixels to a point at which a page of this size, in points, is drawn.
    pub fn scale_for(width: f32, height: f32) -> f32 {
        SCALE.min(LONGEST / width.max(height))
    }

    /// The grey of an opaque canvas that has `scale` pixels to a point.
    pub fn of_canvas(canvas: &Pixmap, scale: f32) -> Self {
        let pixels = canvas.data().iter().map(|pixel| grey([pixel.r, pixel.g, pixel.b])).collect();
        let bitmap =
            Bitmap { width: canvas.width().into(), height: canvas.height().into(), pixels };
        Drawing { bitmap, scale: scale.into() }
    }

    /// A page of this size, in points, that `picture` fills.
    ///
    /// It is sampled as a picture within a PDF is, so that a scan reads alike in either kind of
    /// file.
    pub(crate) fn of_picture(mut picture: Bitmap, width: f32, height: f32) -> Option<Self> {
        let scale = Drawing::scale_for(width, height);
        let mut to_canvas = Affine::scale_non_uniform(
            f64::from(scale) * f64::from(width) * (1.0 / picture.width as f64),
            f64::from(scale) * f64::from(height) * (1.0 / picture.height as f64),
        );
        let [across, _, _, down, ..] = to_canvas.as_coeffs().map(|factor| factor as f32);
        // Sampling between four neighbours would miss the hairlines of a finer picture.
        if across < 1.0 || down < 1.0 {
            let smaller = resized(&picture, across, down)?;
            to_canvas *= Affine::scale_non_uniform(
                picture.width as f64 / smaller.width as f64,
                picture.height as f64 / smaller.height as f64,
            );
            picture = smaller;
        }
        let mut context = RenderContext::new((width * scale) as u16, (height * scale) as u16);
        // A PDF's pictures are drawn in a layer. Without one, rows are filled in other pieces, and
        // the positions of the samples round differently.
        context.push_layer(None, Some(BlendMode::default()), Some(1.0), None, None);
        context.set_aliasing_threshold(Some(1));
        context.set_transform(to_canvas);
        context.set_paint(as_paint(&picture));
        context.fill_rect(&Rect::new(0.0, 0.0, picture.width as f64, picture.height as f64));
        context.pop_layer();
        context.flush();
        let mut canvas = Pixmap::new(context.width(), context.height());
        let on_paper = RasterizerSettings {
            target_init: TargetInit::Clear(WHITE),
            ..RasterizerSettings::default()
        };
        context.render_with(&mut canvas, &mut Resources::default(), on_paper);
        Some(Drawing::of_canvas(&canvas, scale))
    }
}

fn resized(picture: &Bitmap, across: f32, down: f32) -> Option<Bitmap> {
    let width = (picture.width as f32 * across).ceil().max(1.0) as usize;
    let height = (picture.height as f32 * down).ceil().max(1.0) as usize;
    let mut result = Bitmap::white(width, height);
    let plan = Scaler::new(ResamplingFunction::Hermite).plan_planar_resampling(
        ImageSize::new(picture.width, picture.height),
        ImageSize::new(width, height),
    );
    let from =
        ImageStore::<u8, 1>::from_slice(&picture.pixels, picture.width, picture.height).ok()?;
    let mut to = ImageStoreMut::<u8, 1>::from_slice(&mut result.pixels, width, height).ok()?;
    plan.ok()?.resample(&from, &mut to).ok()?;
    Some(result)
}

fn as_paint(picture: &Bitmap) -> Image {
    let colours = picture.pixels.iter().flat_map(|&level| [level, level, level, u8::MAX]).collect();
    let opaque = PixelMetadata { may_have_transparency: false, ..PixelMetadata::default() };
    let pixmap = Pixmap::from_parts(colours, picture.width as u16, picture.height as u16, opaque);
    let sampler = ImageSampler { quality: ImageQuality::Medium, ..ImageSampler::default() };
    Image { image: ImageSource::Pixmap(Arc::new(pixmap)), sampler }
}
