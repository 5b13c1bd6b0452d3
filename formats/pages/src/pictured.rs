//! A file that is nothing but pictures of pages, such as a photograph or a fax.

use std::sync::Arc;

use kurbo::Rect;
use onediff_model::{Cancelled, Document, Monitor, Object, ObjectKind, Pixels, Stage};
use xxhash_rust::xxh3::xxh3_128;

use crate::bitmap::{Bitmap, Packed};
use crate::drawing::Drawing;
use crate::layout::{Layout, PageText, lay_out};
use crate::page::{Page, Picture};
use crate::scan::Scan;

/// The short side of a page, in points: that of US Letter. Files seldom state their resolution
/// truly.
const PAPER: f64 = 612.0;
/// Points to a pixel for a picture too small to be a page, which is mostly cut from a screen.
const SCREEN: f64 = 72.0 / 110.0;

/// A page that one grey picture fills.
#[derive(Clone, Debug)]
pub struct PicturePage {
    /// What it shows.
    pub picture: Arc<Packed>,
    /// In whole points.
    pub width: f32,
    /// In whole points.
    pub height: f32,
}

impl PicturePage {
    /// Makes a page of a picture whose pixels are `stretch` times as high as wide, as a fax's may
    /// be.
    pub fn new(picture: &Bitmap, stretch: f64) -> Self {
        let width = picture.width as f64;
        let height = picture.height as f64 * stretch;
        let scale = (PAPER / width.min(height)).min(SCREEN);
        PicturePage {
            picture: Arc::new(picture.pack()),
            width: (width * scale).ceil() as f32,
            height: (height * scale).ceil() as f32,
        }
    }

    /// The page before any of its words are recognised.
    fn unread(&self) -> Page {
        let mut page = Page { width: self.width, height: self.height, ..Page::default() };
        let area = Rect::new(0.0, 0.0, self.width.into(), self.height.into());
        if !Picture::is_decoration(area, self.picture.width.min(self.picture.height)) {
            let mut object = Object::new(ObjectKind::Picture, xxh3_128(&self.picture.bytes));
            let packed = self.picture.clone();
            object.pixels = Some(Arc::new(move || {
                let bitmap = packed.unpack();
                Pixels::new(bitmap.width, bitmap.height, |x, y| [bitmap.row(y)[x]; 3])
            }));
            page.pictures.push(Picture::new(area, object));
            page.legibility.unread = Some(page.make_opaque(0));
            page.legibility.is_unreadable = true;
        }
        page
    }
}

/// A file of pictures that was read.
#[derive(Debug)]
pub struct Pictures {
    /// Its pages.
    pub pages: Vec<PicturePage>,
    /// The words that were recognised on them.
    pub scans: Vec<Scan>,
    /// Where on the pages each piece of the text stands.
    pub layout: Layout,
}

impl Pictures {
    /// Lays out `pages` with the words of `scans`, which are in the order of their pages.
    pub fn read(
        pages: Vec<PicturePage>,
        scans: &[Scan],
        monitor: &Monitor,
    ) -> Result<(Document, Pictures), Cancelled> {
        let mut texts = Vec::with_capacity(pages.len());
        for (index, picture) in pages.iter().enumerate() {
            let mut page = picture.unread();
            if let Some(scan) = Scan::of_page(scans, index) {
                scan.replace(&mut page);
            }
            texts.push(PageText::new(index, page));
            monitor.step(Stage::Reading, index + 1, pages.len())?;
        }
        let (builder, layout) = lay_out(texts, Vec::new());
        Ok((builder.finish(), Pictures { pages, scans: scans.to_vec(), layout }))
    }

    /// Draws the page with this index, if there is one.
    pub fn draw(&self, index: usize) -> Option<Drawing> {
        let page = self.pages.get(index)?;
        Drawing::of_picture(page.picture.unpack(), page.width, page.height)
    }
}
