//! Brings two pictures to one size, and compares them window by window.

use std::ops::Range;

use onediff_model::{Colour, Pair, Pixels, Side};

use super::plane::{Frame, Plane, blueness, luma, redness};
use super::window::{self, Window};

/// How far JPEG at a low quality moves the brightness of a blurred pixel, out of 255.
const ENCODING_NOISE: f32 = 12.0;
/// The same for colour, which JPEG keeps far less well.
const COLOUR_NOISE: f32 = 20.0;
/// A window with less contrast is one tint, whose colour JPEG keeps as well as brightness.
const FLAT: f32 = 2.0;
/// How far another way of rescaling moves a blurred edge, as a share of its contrast.
const EDGE_NOISE: f32 = 0.2;
/// A window may differ this many times as much as the usual one before it stands out.
const ABOVE_USUAL: f32 = 3.0;
/// A difference of up to this many times what noise explains is in doubt.
const DOUBT: f32 = 1.4;
/// Colour is compared at this fraction of the size. JPEG keeps it at a half.
const COLOUR_REDUCTION: usize = 4;
/// A margin has the brightness of the picture's corner, within this.
const MARGIN_NOISE: f32 = 24.0;
/// Content fills its frame if it has this share of each side.
const FILLED: f32 = 0.8;
/// Word prints a number that has a text effect as a picture, anew for each printer. Below this many
/// pixels, two sizes of it differ in the weight of their strokes, which a second blur evens out.
const TINY: usize = 32;
/// What is then left of that difference, out of 255.
const TINY_NOISE: f32 = 32.0;
/// With fewer busy windows than this, the usual difference cannot be told from a change.
const TELLING_WINDOWS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    Doubtful,
    Different,
}

/// A margin of one colour does not count, since converters add and trim them.
pub(crate) fn judge(pictures: Pair<&Pixels>) -> Likeness {
    if pictures.old == pictures.new {
        return Likeness::Same;
    }
    let whole = pictures.map(Frame::whole);
    let likeness = judge_frames(pictures, &whole);
    if likeness == Likeness::Same {
        return likeness;
    }
    let content = pictures.map(content_frame);
    if content == whole {
        return likeness;
    }
    let has_same_ground = distance(ground(pictures.old), ground(pictures.new)) <= MARGIN_NOISE;
    // Only a margin may go: a figure that grows or moves within the same frame is another picture.
    let has_wide_margin = Side::any(|side| {
        (content[side].columns.len() as f32) < FILLED * whole[side].columns.len() as f32
            || (content[side].rows.len() as f32) < FILLED * whole[side].rows.len() as f32
    });
    let keeps_frame = is_same_shape(&whole) && has_wide_margin;
    if !has_same_ground || keeps_frame || !is_same_shape(&content) {
        return likeness;
    }
    likeness.min(judge_frames(pictures, &content))
}

/// The colour of the lightest corner. Ink may reach into the others.
fn ground(pixels: &Pixels) -> Colour {
    let (right, bottom) = (pixels.width() - 1, pixels.height() - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|(x, y)| pixels.at(x, y));
    corners.into_iter().max_by(|&a, &b| luma(a).total_cmp(&luma(b))).unwrap_or_default()
}

fn distance(a: Colour, b: Colour) -> f32 {
    f32::from(a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0))
}

/// Whether the two have the same proportions, to within a pixel at each edge of the smaller.
fn is_same_shape(frames: &Pair<Frame>) -> bool {
    let (width, height) = common_size(frames);
    let ratios = frames.as_ref().map(|frame| frame.columns.len() as f32 / frame.rows.len() as f32);
    (ratios.old / ratios.new - 1.0).abs() <= 2.0 / width as f32 + 2.0 / height as f32
}

/// The picture without its margins.
pub(super) fn content_frame(pixels: &Pixels) -> Frame {
    let ground = ground(pixels);
    let is_ink = |colour: &Colour| {
        (0..3).any(|channel| colour[channel].abs_diff(ground[channel]) > MARGIN_NOISE as u8)
    };
    let mut content: Option<Frame> = None;
    for (y, row) in pixels.colours().chunks(pixels.width()).enumerate() {
        let inner = between_bare_ends(row, ground);
        if let Some(first) = row[inner.clone()].iter().position(is_ink)
            && let Some(last) = row[inner.clone()].iter().rposition(is_ink)
        {
            let (first, last) = (inner.start + first, inner.start + last);
            let frame = content.get_or_insert(Frame { columns: first..last + 1, rows: y..y });
            frame.columns = frame.columns.start.min(first)..frame.columns.end.max(last + 1);
            frame.rows.end = y + 1;
        }
    }
    content.unwrap_or_else(|| Frame::whole(pixels))
}

/// The columns that are left when bare ground is passed over at both ends, many pixels at a time.
fn between_bare_ends(row: &[Colour], ground: Colour) -> Range<usize> {
    const STEP: usize = 16;
    let is_bare = |pixels: &&[Colour; STEP]| **pixels == [ground; STEP];
    let start = STEP * row.as_chunks().0.iter().take_while(is_bare).count();
    let bare_end = STEP * row[start..].as_rchunks().1.iter().rev().take_while(is_bare).count();
    start..row.len() - bare_end
}

fn common_size(frames: &Pair<Frame>) -> (usize, usize) {
    let width = frames.old.columns.len().min(frames.new.columns.len());
    (width, frames.old.rows.len().min(frames.new.rows.len()))
}

fn planes(
    pictures: Pair<&Pixels>,
    frames: &Pair<Frame>,
    size: (usize, usize),
    channel: impl Fn(Colour) -> f32 + Copy + Sync,
) -> Pair<Plane> {
    let plane = |side| Plane::of(pictures[side], &frames[side], size, channel).blurred();
    let (old, new) = rayon::join(|| plane(Side::Old), || plane(Side::New));
    Pair::new(old, new)
}

fn judge_frames(pictures: Pair<&Pixels>, frames: &Pair<Frame>) -> Likeness {
    let (width, height) = common_size(frames);
    let brightness = planes(pictures, frames, (width, height), luma);
    let mut excess = if height < TINY && pictures.old.height() != pictures.new.height() {
        worst_excess(&brightness.map(Plane::blurred), TINY_NOISE)
    } else {
        worst_excess(&brightness, ENCODING_NOISE)
    };
    let reduced = (width.div_ceil(COLOUR_REDUCTION), height.div_ceil(COLOUR_REDUCTION));
    if excess <= DOUBT {
        excess =
            excess.max(worst_excess(&planes(pictures, frames, reduced, blueness), COLOUR_NOISE));
    }
    if excess <= DOUBT {
        excess =
            excess.max(worst_excess(&planes(pictures, frames, reduced, redness), COLOUR_NOISE));
    }
    match excess {
        ..=1.0 => Likeness::Same,
        ..=DOUBT => Likeness::Doubtful,
        _ => Likeness::Different,
    }
}

/// How many times what noise explains the worst window differs.
fn worst_excess(planes: &Pair<Plane>, noise: f32) -> f32 {
    let mut windows = Vec::new();
    for top in (0..planes.old.height).step_by(window::SIDE) {
        for left in (0..planes.old.width).step_by(window::SIDE) {
            let window = Window::measure(planes, left, top, noise);
            let excess = window.difference / allowed(&window, noise, EDGE_NOISE);
            if excess > DOUBT {
                return excess;
            }
            windows.push(window);
        }
    }
    // Where most edges agree closely, a small difference at one of them is no noise.
    let edge_noise = EDGE_NOISE.min(ABOVE_USUAL * usual_share(&windows, noise));
    let excesses = windows.iter().map(|own| own.difference / allowed(own, noise, edge_noise));
    excesses.fold(0.0, f32::max)
}

/// The difference that noise explains in a window.
fn allowed(window: &Window, noise: f32, edge_noise: f32) -> f32 {
    match window.contrast < FLAT && noise == COLOUR_NOISE {
        true => ENCODING_NOISE,
        false => noise + edge_noise * window.contrast,
    }
}

/// The median difference of the windows that show something, as a share of their contrast.
fn usual_share(windows: &[Window], noise: f32) -> f32 {
    let busy = windows.iter().filter(|window| window.contrast > ABOVE_USUAL * noise);
    let mut shares: Vec<f32> = busy.map(|window| window.difference / window.contrast).collect();
    if shares.len() < TELLING_WINDOWS {
        return EDGE_NOISE;
    }
    shares.sort_by(f32::total_cmp);
    shares[shares.len() / 2]
}
