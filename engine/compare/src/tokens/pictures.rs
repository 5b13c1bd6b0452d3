//! Which objects can be compared when one side is a printed page.
//!
//! A page shows a picture near its anchor, not at it, so pictures and drawings are matched apart
//! from the text, and `placement` later checks where they stand. Only those without a partner are
//! tokens. Notes, equations and text boxes are none: a page has only their printed characters.

use std::cell::LazyCell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use onediff_model::{Document, NodeKind, Object, ObjectKind, Pair, Pixels, Side, Structure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::likeness::{Likeness, Sketch, judge};
use crate::tree::story_kind_at;

/// A picture is tried against this many of the other document's on either hand of its own place.
const REACH: usize = 16;
/// Of those, so many get a close look. Forms repeat pictures that differ in one detail.
const CLOSE_LOOKS: usize = 4;
/// Drawings are drawn to one scale. Fitting A4 onto Letter changes a length by less than this
/// share.
const RESCALING: f32 = 0.1;
/// In pixels, what rounding adds to a drawing's size.
const ROUNDING: f32 = 3.0;

/// Drawing a picture takes a pass over its page, so each side keeps this many pixels once drawn.
const KEPT_PIXELS: usize = 24_000_000;

/// What became of the pictures, drawings and attachments of both documents.
#[derive(Default)]
pub(crate) struct Pairing {
    /// The offsets of those that only one side has.
    pub lone: Pair<FxHashSet<usize>>,
    /// Of those, the ones that may be another copy of one on the other side.
    pub doubtful: Pair<FxHashSet<usize>>,
    /// The offsets of those that both sides show, where each can only be the other's partner.
    pub sure_pairs: Vec<Pair<usize>>,
    /// How many look the same in other bytes.
    pub passed: usize,
    /// The digests of those whose partner repeats from page to page.
    repeating: FxHashSet<u128>,
}

struct Picture<'d> {
    offset: usize,
    object: &'d Object,
    drawn: Option<Arc<Drawn>>,
}

/// What all copies of a picture share.
struct Drawn {
    sketch: Sketch,
    kept: Option<Arc<Pixels>>,
}

impl Picture<'_> {
    fn pixels(&self) -> Option<Arc<Pixels>> {
        self.drawn.as_ref()?.kept.clone().or_else(|| self.object.pixels().map(Arc::new))
    }
}

/// How alike two pictures are, by their digests. A watermark on every page is judged once.
#[derive(Default)]
struct Verdicts(Mutex<FxHashMap<[u128; 2], Arc<OnceLock<Likeness>>>>);

impl Verdicts {
    fn of(&self, pictures: Pair<&Picture>) -> Arc<OnceLock<Likeness>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry([pictures.old.object.digest, pictures.new.object.digest]).or_default().clone()
    }
}

fn draw(pictures: &mut [Picture]) {
    let mut distinct: FxHashMap<u128, &Object> = FxHashMap::default();
    for picture in &*pictures {
        distinct.entry(picture.object.digest).or_insert(picture.object);
    }
    let most_kept = KEPT_PIXELS / distinct.len();
    let drawn = distinct.into_par_iter().filter_map(|(digest, object)| {
        let pixels = object.pixels()?;
        let sketch = Sketch::of(&pixels);
        let kept = (pixels.colours().len() <= most_kept).then(|| Arc::new(pixels));
        Some((digest, Arc::new(Drawn { sketch, kept })))
    });
    let drawn: FxHashMap<u128, Arc<Drawn>> = drawn.collect();
    for picture in pictures {
        picture.drawn = drawn.get(&picture.object.digest).cloned();
    }
}

pub(super) fn pair(documents: Pair<&Document>) -> Pairing {
    let mut pairing = Pairing::default();
    let mut pictures = documents.map(pictures_of);
    pair_identical(&mut pictures, &mut pairing);
    for side in Side::BOTH {
        pairing.lone[side].extend(pictures[side].iter().map(|picture| picture.offset));
    }
    if !pictures.old.is_empty() && !pictures.new.is_empty() {
        rayon::join(|| draw(&mut pictures.old), || draw(&mut pictures.new));
        pair_alike(documents, &pictures, &mut pairing);
    }
    for side in Side::BOTH {
        forgive_repeated_logos(documents[side], &pairing.repeating, &mut pairing.lone[side]);
    }
    pairing
}

/// Word keeps a logo in the header of each kind of page, and a reader of pages finds it once.
fn forgive_repeated_logos(
    document: &Document,
    repeating: &FxHashSet<u128>,
    lone: &mut FxHashSet<usize>,
) {
    let roots = document.stories().iter().map(|story| story.root);
    let running = roots
        .filter(|&root| document.printed_kind(root).is_running_line())
        .map(|root| document.node(root));
    let logos: Vec<_> = running.flat_map(|root| document.objects_in(root.span.clone())).collect();
    let shared: FxHashSet<u128> =
        logos.iter().filter(|(at, _)| !lone.contains(at)).map(|(_, logo)| logo.digest).collect();
    let is_shown =
        |logo: &Object| shared.contains(&logo.digest) || repeating.contains(&logo.digest);
    for (at, _) in logos.iter().filter(|(_, logo)| is_shown(logo)) {
        lone.remove(at);
    }
}

fn pictures_of(document: &Document) -> Vec<Picture<'_>> {
    use ObjectKind::{Attachment, Chart, Drawing, Other, Picture as Bitmap, Residue};
    let is_printed = document.structure() == Structure::Inferred;
    let objects = document.objects().iter().filter(|(_, object)| match object.kind {
        Bitmap | Drawing | Chart | Attachment => true,
        // On a page, this is one that could not be read. In Word it is a line or a frame, which a
        // page has as rules.
        Other | Residue => is_printed,
        _ => false,
    });
    objects.map(|(offset, object)| Picture { offset: *offset, object, drawn: None }).collect()
}

/// Takes out the pictures whose very bytes the other side has as often.
fn pair_identical(pictures: &mut Pair<Vec<Picture>>, pairing: &mut Pairing) {
    let mut copies: FxHashMap<u128, Pair<Vec<usize>>> = FxHashMap::default();
    for side in Side::BOTH {
        for picture in &pictures[side] {
            copies.entry(picture.object.digest).or_default()[side].push(picture.offset);
        }
    }
    for side in Side::BOTH {
        pictures[side].retain(|picture| {
            let copies = &copies[&picture.object.digest];
            let earlier = copies[side].partition_point(|&offset| offset < picture.offset);
            earlier >= copies[side.other()].len()
        });
    }
    for Pair { old, new } in
        copies.into_values().filter(|copies| copies.old.len() == copies.new.len())
    {
        pairing.sure_pairs.extend(old.into_iter().zip(new).map(|(old, new)| Pair::new(old, new)));
    }
}

/// Gives each old picture the nearest new one in order that looks the same.
fn pair_alike(documents: Pair<&Document>, pictures: &Pair<Vec<Picture>>, pairing: &mut Pairing) {
    let verdicts = Verdicts::default();
    let indices = (0..pictures.old.len()).into_par_iter();
    let looks: Vec<_> = indices.map(|index| closer_looks(pictures, index, &verdicts)).collect();
    for wanted in [Likeness::Same, Likeness::Doubtful] {
        for (old, looks) in pictures.old.iter().zip(&looks) {
            for &(new, _) in looks.iter().filter(|(_, likeness)| *likeness == wanted) {
                let offsets = Pair::new(old.offset, new);
                if Side::all(|side| pairing.lone[side].contains(&offsets[side])) {
                    pairing.take(offsets, wanted, looks);
                    if wanted == Likeness::Same {
                        pairing.repeating.extend(partner_of_furniture(documents, offsets));
                    }
                }
            }
        }
    }
}

/// The digest of the one of two pictures whose partner is in a running line or a stamp.
fn partner_of_furniture(documents: Pair<&Document>, offsets: Pair<usize>) -> Option<u128> {
    let is_furniture = |&side: &Side| {
        let document = documents[side];
        document.structure() == Structure::Inferred
            && story_kind_at(document, offsets[side]).is_some_and(NodeKind::is_furniture)
    };
    let side = Side::BOTH.into_iter().find(is_furniture)?.other();
    Some(documents[side].object_at(offsets[side])?.digest)
}

impl Pairing {
    fn take(&mut self, offsets: Pair<usize>, likeness: Likeness, looks: &[(usize, Likeness)]) {
        if likeness == Likeness::Doubtful {
            self.doubtful.old.insert(offsets.old);
            self.doubtful.new.insert(offsets.new);
            return;
        }
        self.lone.old.remove(&offsets.old);
        self.lone.new.remove(&offsets.new);
        self.passed += 1;
        if looks.iter().filter(|(_, likeness)| *likeness == Likeness::Same).count() == 1 {
            self.sure_pairs.push(offsets);
        }
    }
}

/// The offsets of the new pictures that an old one may be, nearest first, and how alike they are.
fn closer_looks(
    pictures: &Pair<Vec<Picture>>,
    index: usize,
    verdicts: &Verdicts,
) -> Vec<(usize, Likeness)> {
    let old = &pictures.old[index];
    let Some(Drawn { sketch, .. }) = old.drawn.as_deref() else { return Vec::new() };
    let centre = index * pictures.new.len() / pictures.old.len();
    let near = (0..REACH).flat_map(|step| [centre + step, centre.wrapping_sub(step + 1)]);
    let near = near.filter_map(|position| pictures.new.get(position));
    let candidates: Vec<_> = near
        .filter(|new| new.drawn.as_ref().is_some_and(|other| sketch.may_be(&other.sketch)))
        .collect();
    let pixels = LazyCell::new(|| old.pixels());

    // Copies of one logo are all judged by the first.
    let mut judged: FxHashMap<u128, Likeness> = FxHashMap::default();
    let mut looks = Vec::new();
    for new in candidates {
        let has_same = judged.values().any(|likeness| *likeness == Likeness::Same);
        let has_enough = has_same && judged.len() >= CLOSE_LOOKS;
        if !has_enough && !judged.contains_key(&new.object.digest) {
            let both = Pair::new(old, new);
            let likeness = *verdicts.of(both).get_or_init(|| match &*pixels {
                Some(pixels) => likeness(both, pixels),
                None => Likeness::Different,
            });
            judged.insert(new.object.digest, likeness);
        }
        looks.extend(judged.get(&new.object.digest).map(|&likeness| (new.offset, likeness)));
    }
    looks
}

fn likeness(pictures: Pair<&Picture>, old: &Pixels) -> Likeness {
    let Some(new) = pictures.new.pixels() else { return Likeness::Different };
    let are_drawings = Side::all(|side| pictures[side].object.kind == ObjectKind::Drawing);
    let has_other_size = [(old.width(), new.width()), (old.height(), new.height())]
        .into_iter()
        .any(|(old, new)| old.abs_diff(new) as f32 > ROUNDING + RESCALING * old.max(new) as f32);
    if are_drawings && has_other_size { Likeness::Different } else { judge(Pair::new(old, &new)) }
}
