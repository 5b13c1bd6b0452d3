//! Which objects can be compared when one side is a printed page.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Document, Formatting, Object, ObjectKind, Pair, Side, Structure};

/// A picture is tried against this many of the other document's, those nearest in order.
const REACH: usize = 16;

/// Whether an object stands for a whole page that could not be read.
fn is_page(document: &Document, object: &Object) -> bool {
    document.structure() == Structure::Inferred && object.kind == ObjectKind::Other
}

/// The offsets of the pictures that only one side has, and how many were passed as alike or unjudgeable.
///
/// A page shows a picture near its anchor, not at it, so pictures are matched apart from the text. Other
/// objects are no tokens at all: a page has only their printed characters and strokes.
pub(crate) fn unpartnered_objects(documents: Pair<&Document>) -> (Pair<FxHashSet<usize>>, usize) {
    let mut pictures: Pair<Vec<&(usize, Object)>> = documents.map(|document| {
        let objects = document.objects_in(0..document.text().len()).iter();
        objects
            .filter(|(_, object)| object.kind == ObjectKind::Picture || is_page(document, object))
            .collect()
    });
    // A scan shows its pictures as part of the page, and plain text has none.
    if Side::BOTH.iter().any(|&side| documents[side].formatting() == Formatting::None) {
        Side::BOTH
            .into_iter()
            .for_each(|side| pictures[side].retain(|(_, object)| is_page(documents[side], object)));
    }
    let mut copies: FxHashMap<u128, Pair<usize>> = FxHashMap::default();
    for side in Side::BOTH {
        pictures[side].iter().for_each(|(_, picture)| copies.entry(picture.digest).or_default()[side] += 1);
    }
    for side in Side::BOTH {
        pictures[side].retain(|(_, picture)| {
            let left = &mut copies.entry(picture.digest).or_default()[side.other()];
            left.checked_sub(1).map(|fewer| *left = fewer).is_none()
        });
    }
    if pictures.old.is_empty() || pictures.new.is_empty() {
        return (pictures.map(|pictures| pictures.iter().map(|(at, _)| *at).collect()), 0);
    }
    let pixels = pictures.as_ref().map(|pictures| {
        pictures
            .par_iter()
            .map(|(_, picture)| picture.thumbnail.as_ref().and_then(|decode| decode()))
            .collect::<Vec<_>>()
    });
    let mut alone = pictures.as_ref().map(|pictures| vec![true; pictures.len()]);
    let mut passed = 0;
    for accepts_unknown in [false, true] {
        for (old, thumbnail) in pixels.old.iter().enumerate() {
            let centre = old * pixels.new.len() / pixels.old.len();
            let mut near = (0..REACH)
                .flat_map(|step| [centre + step, centre.wrapping_sub(step + 1)])
                .filter(|&new| new < pixels.new.len());
            let fits = |new: &usize| match (thumbnail, &pixels.new[*new]) {
                _ if !alone.old[old] || !alone.new[*new] => false,
                // Small copies cannot tell two pages of print apart.
                _ if is_page(documents.old, &pictures.old[old].1)
                    && is_page(documents.new, &pictures.new[*new].1) =>
                {
                    false
                }
                (Some(a), Some(b)) => !accepts_unknown && a.resembles(b),
                _ => accepts_unknown && pictures.old[old].1.kind == pictures.new[*new].1.kind,
            };
            if let Some(new) = near.find(fits) {
                (alone.old[old], alone.new[new], passed) = (false, false, passed + 1);
            }
        }
    }
    let left = |side: Side| {
        pictures[side].iter().zip(&alone[side]).filter(|(_, alone)| **alone).map(|(p, _)| p.0).collect()
    };
    (Pair::from_fn(left), passed)
}
