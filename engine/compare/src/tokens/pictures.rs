//! Which objects can be compared when one side is a printed page.
//!
//! A page shows a picture near its anchor, not at it, so pictures are matched apart from the text.
//! Other objects are no tokens at all: a page has only their printed characters and strokes.

use onediff_model::{Document, Formatting, Object, ObjectKind, Pair, Side, Structure, Thumbnail};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A picture is tried against this many of the other document's on either hand of its own place.
const REACH: usize = 16;

struct Picture<'d> {
    offset: usize,
    object: &'d Object,
    /// Whether it stands for a whole page that could not be read.
    is_page: bool,
    pixels: Option<Thumbnail>,
    has_partner: bool,
}

/// The offsets of the pictures that only one side has, and how many were passed as alike or
/// unjudgeable.
pub(super) fn without_partner(documents: Pair<&Document>) -> (Pair<FxHashSet<usize>>, usize) {
    // A scan shows its pictures as part of the page, and plain text has none.
    let only_pages = Side::any(|side| documents[side].formatting() == Formatting::None);
    let mut pictures = documents.map(|document| pictures_of(document, only_pages));
    remove_identical(&mut pictures);
    if !pictures.old.is_empty() && !pictures.new.is_empty() {
        for side in Side::BOTH {
            pictures[side]
                .par_iter_mut()
                .for_each(|picture| picture.pixels = picture.object.pixels());
        }
        pair_off(&mut pictures, look_alike);
        pair_off(&mut pictures, cannot_be_judged);
    }
    let passed = pictures.old.iter().filter(|picture| picture.has_partner).count();
    let lone = pictures.map(|pictures| {
        pictures
            .iter()
            .filter(|picture| !picture.has_partner)
            .map(|picture| picture.offset)
            .collect()
    });
    (lone, passed)
}

fn pictures_of(document: &Document, only_pages: bool) -> Vec<Picture<'_>> {
    let mut pictures = Vec::new();
    for (offset, object) in document.objects() {
        let is_page =
            document.structure() == Structure::Inferred && object.kind == ObjectKind::Other;
        if is_page || object.kind == ObjectKind::Picture && !only_pages {
            pictures.push(Picture {
                offset: *offset,
                object,
                is_page,
                pixels: None,
                has_partner: false,
            });
        }
    }
    pictures
}

/// Takes out the pictures whose very bytes the other side has as often.
fn remove_identical(pictures: &mut Pair<Vec<Picture>>) {
    let mut copies: FxHashMap<u128, Pair<usize>> = FxHashMap::default();
    for side in Side::BOTH {
        for picture in &pictures[side] {
            copies.entry(picture.object.digest).or_default()[side] += 1;
        }
    }
    for side in Side::BOTH {
        pictures[side].retain(|picture| {
            let unclaimed = &mut copies.entry(picture.object.digest).or_default()[side.other()];
            let is_lone = *unclaimed == 0;
            *unclaimed = unclaimed.saturating_sub(1);
            is_lone
        });
    }
}

/// Gives each old picture the nearest new one in order that `fits` it.
fn pair_off(pictures: &mut Pair<Vec<Picture>>, fits: fn(&Picture, &Picture) -> bool) {
    let counts = pictures.as_ref().map(Vec::len);
    for (index, old) in pictures.old.iter_mut().enumerate().filter(|(_, old)| !old.has_partner) {
        let centre = index * counts.new / counts.old;
        let near = (0..REACH).flat_map(|step| [centre + step, centre.wrapping_sub(step + 1)]);
        for position in near {
            let Some(new) = pictures.new.get_mut(position) else { continue };
            // Small copies cannot tell two pages of print apart.
            let are_pages = old.is_page && new.is_page;
            if !new.has_partner && !are_pages && fits(old, new) {
                old.has_partner = true;
                new.has_partner = true;
                break;
            }
        }
    }
}

fn look_alike(old: &Picture, new: &Picture) -> bool {
    old.pixels.as_ref().zip(new.pixels.as_ref()).is_some_and(|(old, new)| old.resembles(new))
}

fn cannot_be_judged(old: &Picture, new: &Picture) -> bool {
    (old.pixels.is_none() || new.pixels.is_none()) && old.object.kind == new.object.kind
}
