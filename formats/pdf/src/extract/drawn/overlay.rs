//! Paints the annotations that have no appearance stream onto a page that hayro drew without them.

use hayro::vello_cpu::Pixmap;
use kurbo::Rect;

use super::raster::{Budget, View, times};
use super::record::{Easel, Parts};
use super::scene::Undrawn;
use crate::extract::appearance::Role;

impl Easel<'_, '_> {
    /// `canvas` is the opaque page, with `scale` pixels to a point.
    pub(in crate::extract) fn overlay(
        &self,
        canvas: &mut Pixmap,
        scale: f64,
    ) -> Result<(), Undrawn> {
        let (width, height) = (f64::from(canvas.width()), f64::from(canvas.height()));
        let area = Rect::new(0.0, 0.0, width / scale, height / scale);
        let budget = Budget::new(self.limits, self.monitor);
        let scene = self.record(area, &budget, Parts::MadeLooks)?;
        if scene.items.is_empty() {
            return Ok(());
        }

        let view = View::sized(area, width, height);
        let ink = view.draw_on(None, &scene, &|_, item| item.role != Role::Comment, &budget)?;
        let tint = view.draw(&scene, &|_, item| item.role == Role::Comment, &budget)?;

        for ((pixel, ink), tint) in canvas.data_mut().iter_mut().zip(ink.data()).zip(tint.data()) {
            let mix = |page: u8, own: u8, tint: u8| {
                times(times(page, u8::MAX - ink.a).saturating_add(own), tint)
            };
            pixel.r = mix(pixel.r, ink.r, tint.r);
            pixel.g = mix(pixel.g, ink.g, tint.g);
            pixel.b = mix(pixel.b, ink.b, tint.b);
        }
        Ok(())
    }
}
