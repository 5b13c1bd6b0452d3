//! Remembers which crops cut off only a plain margin. A replaced picture is decoded to be compared,
//! and this spares the writer a second decoding, which takes longer than all else in a short contract.

use std::sync::{Arc, Mutex};

use image::DynamicImage;
use rustc_hash::FxHashSet;

use super::pictures::Crop;

/// Those of one file. Clones share what is known.
#[derive(Clone, Default)]
pub(crate) struct PlainMargins(Arc<Mutex<FxHashSet<CroppedPart>>>);

/// The name of a picture's part, and the bits of a crop.
type CroppedPart = (String, [u64; 4]);

impl PlainMargins {
    pub fn note(&self, name: &str, crop: Crop, picture: &DynamicImage) {
        if crop.hides_one_colour(picture)
            && let Ok(mut known) = self.0.lock()
        {
            known.insert(cropped_part(name, crop));
        }
    }

    pub fn contains(&self, name: &str, crop: Crop) -> bool {
        self.0.lock().is_ok_and(|known| known.contains(&cropped_part(name, crop)))
    }
}

fn cropped_part(name: &str, Crop(sides): Crop) -> CroppedPart {
    (name.to_owned(), sides.map(f64::to_bits))
}
