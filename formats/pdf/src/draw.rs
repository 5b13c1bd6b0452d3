//! Draws a page as a picture.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use onediff_pages::Drawing;

use crate::{Error, Source, extract};

impl Source {
    /// Refuses a file whose pages cannot be drawn within the limits that it was read with.
    pub fn check_drawable(&self) -> Result<(), Error> {
        extract::check_objects(&self.pdf, &self.limits, true)
    }

    /// Draws the page with this index, if there is one and it can be drawn.
    ///
    /// The renderer has no bounds of its own, so ask [`check_drawable`](Self::check_drawable)
    /// first.
    pub fn draw(&self, index: usize) -> Option<Drawing> {
        let facts = self.pages.get(index)?;
        let scale = Drawing::scale_for(facts.width, facts.height);
        Some(Drawing::of_canvas(&self.canvas(index, scale)?, scale))
    }

    /// The page at so many pixels to a point.
    pub(crate) fn canvas(&self, index: usize, scale: f32) -> Option<Pixmap> {
        let page = self.pdf.pages().get(index)?;
        let unit = extract::Geometry::of(page).unit;
        let size = PixmapSettings { x_scale: scale * unit, y_scale: scale * unit, bg_color: WHITE };
        let smooth =
            RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
        let settings = InterpreterSettings::default();
        let mut canvas = hayro::render(page, &RenderCache::new(), &settings, &smooth, &size);
        extract::overlay(page, &self.layers, &self.limits, &mut canvas, scale.into())?;
        Some(canvas)
    }
}
