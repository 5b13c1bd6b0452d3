//! Pictures as objects: a digest at once, and pixels only when a comparison asks for them.

use hayro_syntax::object::{Array, Object as PdfObject, ObjectIdentifier, Stream};
use kurbo::{Affine, Rect};
use onediff_model::{Object, ObjectKind};
use onediff_pages::Picture;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::drawn::{Parts, Placement};
use super::file::File;
use super::gallery::Gallery;
use super::paint::{Form, Shape};
use super::print::Print;

/// In how many steps a crop or a cover is measured across its picture.
const STEPS: f64 = 200.0;
/// The most pairs of picture and shape that are tested for covering each other on one page.
const MOST_PAIRS: usize = 5_000_000;

/// The strips of one picture meet within this many points.
const SEAM: f64 = 0.6;
/// A strip is at least so many times as wide as high. Two photographs may touch, too.
const STRIP_WIDTH: f64 = 2.5;

/// Whether two images are neighbouring strips of one picture, as printer drivers cut them.
pub(super) fn are_strips(a: Rect, b: Rect) -> bool {
    let seam = (a.y1 - b.y0).abs().min((a.y0 - b.y1).abs());
    let is_flush = (a.x0 - b.x0).abs().max((a.x1 - b.x1).abs()) < SEAM;
    seam < SEAM && is_flush && a.width() >= STRIP_WIDTH * a.height().max(b.height())
}

/// How many pixels the shorter side of an image has.
pub(super) fn shorter_side(image: &Stream<'_>) -> usize {
    let side = |long: &str, short: &str| {
        image.dict().get::<u32>(long).or_else(|| image.dict().get(short)).unwrap_or(0)
    };
    side("Width", "W").min(side("Height", "H")) as usize
}

/// The object for an image, as yet without pixels. `id` is none for an inline image, and `paint`
/// holds what else decides its colours.
pub(super) fn object(
    file: &File,
    image: &Stream<'_>,
    id: Option<ObjectIdentifier>,
    transform: Affine,
    paint: &[f32],
) -> Object {
    let known = id.and_then(|id| file.digests.lock().ok()?.get(&id).copied());
    let content = known.unwrap_or_else(|| content_digest(image));
    if let (Some(id), Ok(mut digests)) = (id, file.digests.lock()) {
        digests.insert(id, content);
    }
    // The directions of its sides, against those of an upright picture.
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (across, down) = (a.hypot(b), c.hypot(d));
    let turn = [a / across - 1.0, b / across, c / down, d / down + 1.0];
    let manner = turn.into_iter().chain(paint.iter().map(|&part| part.into()));
    Object::new(ObjectKind::Picture, with_shares(content, manner))
}

fn content_digest(image: &Stream<'_>) -> u128 {
    let dict = image.dict();
    let mut digest = xxh3_128(&image.raw_data());
    let mut add = |bytes: &[u8]| digest = digest.rotate_left(1) ^ xxh3_128(bytes);
    for mask in ["SMask", "Mask"].into_iter().filter_map(|key| dict.get::<Stream<'_>>(key)) {
        add(&mask.raw_data());
        if let Some(numbers) = mask.dict().get::<Vec<f32>>("Decode") {
            add(&bytes_of(&numbers));
        }
    }
    for numbers in ["Decode", "D", "Mask"].into_iter().filter_map(|key| dict.get::<Vec<f32>>(key)) {
        add(&bytes_of(&numbers));
    }
    let space: Array<'_> = dict.get("ColorSpace").or_else(|| dict.get("CS")).unwrap_or_default();
    match space.iter::<PdfObject<'_>>().nth(3) {
        Some(PdfObject::String(palette)) => add(&palette),
        Some(PdfObject::Stream(palette)) => add(&palette.raw_data()),
        _ => {}
    }
    digest
}

fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Works shares from 0 to 1 into a digest, which stays as it is if they all are about 0.
fn with_shares(digest: u128, shares: impl Iterator<Item = f64>) -> u128 {
    let steps: Vec<i64> = shares.map(|share| (share * STEPS).round() as i64).collect();
    if steps.iter().all(|&step| step == 0) {
        return digest;
    }
    let mut hasher = Xxh3::new();
    hasher.update(&digest.to_le_bytes());
    steps.iter().for_each(|step| hasher.update(&step.to_le_bytes()));
    hasher.digest128()
}

/// How far each edge of `part` lies within `whole`, as a share of it.
fn insets(part: Rect, whole: Rect) -> [f64; 4] {
    let (width, height) = (whole.width(), whole.height());
    [
        (part.x0 - whole.x0) / width,
        (part.y0 - whole.y0) / height,
        (whole.x1 - part.x1) / width,
        (whole.y1 - part.y1) / height,
    ]
}

/// Completes the pictures of the page with this index, in their order. Those that `scans` marks are
/// left out: their text layer stands for them.
pub(super) fn as_displayed(
    file: &File,
    index: usize,
    print: &Print<'_>,
    scans: &[bool],
) -> Vec<Picture> {
    let shapes = &print.canvas.shapes;
    let pictures = &print.canvas.page.pictures;
    let is_affordable = pictures.len() * shapes.len() <= MOST_PAIRS;
    let positions = (0..shapes.len()).filter(|&at| shapes[at].form == Form::Picture);
    let images: Vec<(Object, Placement, bool)> = (pictures.iter().zip(positions).zip(scans))
        .map(|((picture, at), &is_scan)| {
            let (object, placement) = placed(picture.object.clone(), at, print, is_affordable);
            (object, placement, is_scan)
        })
        .collect();

    let wholes = images.chunk_by(|last, next| are_strips(last.1.area, next.1.area));
    let complete = |strips: &[(Object, Placement, bool)]| {
        let (mut object, mut placement, _) = strips[0].clone();
        for (strip, part, _) in &strips[1..] {
            object.digest = object.digest.rotate_left(1) ^ strip.digest;
            object.is_covered |= strip.is_covered;
            placement.area = placement.area.union(part.area);
            placement.strips.push(part.whole);
            placement.covers.extend(&part.covers);
        }
        (Picture::new(placement.area, object), placement)
    };
    let shown = wholes.filter(|strips| strips.iter().all(|(.., is_scan)| !is_scan));
    let (mut pictures, placements): (Vec<Picture>, _) = shown.map(complete).unzip();
    let sources = Gallery::sources(file, index, Parts::beside_text(print.canvas), placements);
    for (picture, source) in pictures.iter_mut().zip(sources) {
        picture.object.pixels = Some(source);
    }
    pictures
}

/// Works into the object of the shape at this position how it is cropped and covered.
fn placed(
    mut object: Object,
    at: usize,
    print: &Print<'_>,
    is_affordable: bool,
) -> (Object, Placement) {
    let shapes = &print.canvas.shapes;
    let Shape { whole, bounds: area, .. } = shapes[at];
    let mut placement = Placement { whole, area, ..Placement::default() };
    object.digest = with_shares(object.digest, insets(area, whole).into_iter());
    object.is_covered = !is_affordable;
    let (below, above) =
        if is_affordable { (&shapes[..at], &shapes[at + 1..]) } else { Default::default() };
    placement.earlier =
        below.iter().filter(|own| own.form == Form::Picture && placement.is_at(own.whole)).count();
    for cover in above.iter().filter(|own| own.may_cover()) {
        let shared = cover.bounds.intersect(area);
        if shared.width().min(shared.height()) < 1.0 {
            continue;
        }
        object.is_covered = true;
        // The shading of a text on a letterhead moves with the text. Another picture and a
        // drawing are compared by themselves.
        let is_blank = cover.form == Form::Box || cover.is_white();
        if is_blank && print.within(cover.bounds).next().is_none() {
            let shares = insets(shared, area).into_iter().chain([1.0]);
            object.digest = with_shares(object.digest, shares);
            placement.covers.push(shared);
        }
    }
    (object, placement)
}
