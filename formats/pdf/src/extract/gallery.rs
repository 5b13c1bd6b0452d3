//! Draws the pictures of one page when a comparison asks for them.
//!
//! Word prints each clause number that has a text effect as a picture, so a page may have a hundred.
//! The small ones are drawn together, since running the page's content costs more than they do.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use hayro_syntax::Pdf;
use onediff_model::{Limits, Monitor, PixelSource, Pixels};

use super::drawn::{Easel, Parts, Placement, Supplies};
use super::file::File;
use super::layers::Layers;

/// A picture of up to so many square points is small: about two words.
const SMALL_AREA: f64 = 2000.0;
/// The most pixels of pictures that are kept for one file: 24 MB. Further ones are drawn anew.
const MOST_KEPT_PIXELS: usize = 8_000_000;

pub(super) struct Gallery {
    pdf: Arc<Pdf>,
    layers: Arc<Layers>,
    limits: Limits,
    page: usize,
    parts: Parts,
    placements: Vec<Placement>,
    /// For each placement, its pixels if they are kept.
    small: OnceLock<Vec<Option<Pixels>>>,
    /// The same for those that are drawn one by one. A comparison asks for them, and then a report.
    large: Vec<OnceLock<Pixels>>,
    kept_pixels: Arc<AtomicUsize>,
}

fn is_small(placement: &Placement) -> bool {
    placement.area.area() <= SMALL_AREA
}

impl Gallery {
    /// What gives the pixels of each placement on the page with this index.
    pub fn sources(
        file: &File,
        page: usize,
        parts: Parts,
        placements: Vec<Placement>,
    ) -> Vec<PixelSource> {
        let gallery = Arc::new(Gallery {
            pdf: file.pdf.clone(),
            layers: file.layers.clone(),
            limits: file.limits,
            page,
            parts,
            large: vec![OnceLock::new(); placements.len()],
            placements,
            small: OnceLock::new(),
            kept_pixels: file.kept_pixels.clone(),
        });
        let source = |index: usize| -> PixelSource {
            let gallery = gallery.clone();
            Arc::new(move || gallery.pixels(index))
        };
        (0..gallery.placements.len()).map(source).collect()
    }

    fn pixels(&self, index: usize) -> Option<Pixels> {
        let placement = &self.placements[index];
        if is_small(placement)
            && let Some(kept) = &self.small.get_or_init(|| self.draw_small())[index]
        {
            return Some(kept.clone());
        }
        if let Some(kept) = self.large[index].get() {
            return Some(kept.clone());
        }
        let mut drawn = None;
        self.draw(&[placement], |_, pixels| drawn = Some(pixels));
        if let Some(pixels) = drawn.as_ref().filter(|pixels| self.may_keep(pixels)) {
            _ = self.large[index].set(pixels.clone());
        }
        drawn
    }

    fn may_keep(&self, pixels: &Pixels) -> bool {
        let count = pixels.colours().len();
        let with_it = |kept: usize| Some(kept + count).filter(|&all| all <= MOST_KEPT_PIXELS);
        self.kept_pixels.fetch_update(Ordering::Relaxed, Ordering::Relaxed, with_it).is_ok()
    }

    fn draw_small(&self) -> Vec<Option<Pixels>> {
        let all = self.placements.iter().enumerate();
        let (indices, small): (Vec<usize>, Vec<&Placement>) =
            all.filter(|(_, placement)| is_small(placement)).unzip();
        let mut kept = vec![None; self.placements.len()];
        self.draw(&small, |position, pixels| {
            if self.may_keep(&pixels) {
                kept[indices[position]] = Some(pixels);
            }
        });
        kept
    }

    fn draw(&self, placements: &[&Placement], take: impl FnMut(usize, Pixels)) {
        let Some(page) = self.pdf.pages().get(self.page) else { return };
        let (monitor, supplies) = (&Monitor::default(), &Supplies::new());
        Easel { page, layers: &self.layers, limits: &self.limits, monitor, supplies }
            .pictures(placements, self.parts, take);
    }
}
