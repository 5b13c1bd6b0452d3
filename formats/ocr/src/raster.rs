//! Draws a PDF page as a grey picture.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use crate::Bitmap;

/// Pixels to a point at 300 dpi.
const SCALE: f32 = 300.0 / 72.0;
/// The longest side, in pixels: that of A3. Some scanners make a point of each pixel.
const LONGEST: f32 = 5000.0;

/// The page as it is displayed, and how many pixels it has to a point.
pub(crate) fn draw(page: &Page<'_>) -> (Bitmap, f64) {
    let (width, height) = page.render_dimensions();
    let scale = SCALE.min(LONGEST / width.max(height));
    let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let smooth = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
    let colours = hayro::render(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &smooth,
        &settings,
    );
    let pixels = colours.data().iter().map(|pixel| grey([pixel.r, pixel.g, pixel.b])).collect();
    (
        Bitmap { width: colours.width().into(), height: colours.height().into(), pixels },
        scale.into(),
    )
}

pub(crate) fn grey([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
}
