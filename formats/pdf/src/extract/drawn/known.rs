//! Remembers drawings, so that a watermark or a logo on every page is drawn once.

use std::sync::Mutex;

use kurbo::{BezPath, PathEl, Rect};
use onediff_pages::Picture;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::raster::Selection;
use super::scene::{Brush, Effect, Pen, Scene};

/// The drawings of a file, by a digest of all that paints them.
#[derive(Default)]
pub(in crate::extract) struct Known(Mutex<FxHashMap<u128, Picture>>);

impl Known {
    pub(super) fn get(&self, key: Option<u128>) -> Option<Picture> {
        self.0.lock().ok()?.get(&key?).cloned()
    }

    pub(super) fn add(&self, key: Option<u128>, picture: &Picture) {
        if let (Some(key), Ok(mut known)) = (key, self.0.lock()) {
            known.insert(key, picture.clone());
        }
    }
}

/// A digest of what the `chosen` items paint in `area`; none if they have masks.
pub(super) fn key(
    scene: &Scene,
    area: Rect,
    chosen: Selection<'_>,
    is_member: &[bool],
) -> Option<u128> {
    let mut hasher = Xxh3::new();
    hasher.update(format!("{area:?}").as_bytes());
    for (index, item) in scene.items.iter().enumerate() {
        if !item.bounds.overlaps(area) || !chosen(index, item) {
            continue;
        }
        let paint = match &item.brush {
            Brush::None => return None,
            Brush::Colour(colour) => format!("{colour:?}"),
            Brush::Image { pixels, to_page, repeats } => {
                hasher.update(pixels.data_as_u8_slice());
                format!("{} {to_page:?} {repeats}", pixels.width())
            }
        };
        let pen = match &item.pen {
            Pen::Fill(rule) => format!("{rule:?}"),
            Pen::Stroke(stroke) => format!("{stroke:?}"),
        };
        let manner = (is_member[index], paint, item.transform, item.role, pen);
        hasher.update(format!("{manner:?}").as_bytes());
        add_path(&mut hasher, &item.path);
        for frame in scene.frames_around(item.frame) {
            match &scene.frames[frame].effect {
                Effect::Clip(path, rule) => {
                    hasher.update(&[*rule as u8]);
                    add_path(&mut hasher, path);
                }
                Effect::Group { mask: Some(_), .. } => return None,
                Effect::Group { opacity, mix, .. } => {
                    hasher.update(format!("{opacity} {mix:?}").as_bytes())
                }
            }
        }
    }
    Some(hasher.digest128())
}

fn add_path(hasher: &mut Xxh3, path: &BezPath) {
    for element in path.elements() {
        let (kind, points) = match *element {
            PathEl::MoveTo(end) => (0, [end; 3]),
            PathEl::LineTo(end) => (1, [end; 3]),
            PathEl::QuadTo(control, end) => (2, [control, end, end]),
            PathEl::CurveTo(first, second, end) => (3, [first, second, end]),
            PathEl::ClosePath => (4, Default::default()),
        };
        hasher.update(&[kind]);
        for point in points {
            hasher.update([point.x.to_le_bytes(), point.y.to_le_bytes()].as_flattened());
        }
    }
}
