//! Proves that a page shows its text and nothing else, or says where that cannot be proved.
//!
//! Text is plain if it is opaque, unclipped, in a known colour that stands out from a known ground,
//! and if nothing is painted over or through it. Most pages of a contract are, and are never drawn.

use kurbo::Rect;

use super::canvas::{Ink, Showing};
use super::paint::{Colour, Form, LEAST_SIZE, Shape, WHITE, is_pale, stands_out};
use super::print::Print;
use super::shapes::{self, Figure};

/// The most pairs of shape and showing that are tested on one page. Past it, all is in doubt.
const MOST_PAIRS: usize = 5_000_000;

/// A glyph of so many points, and so many times the size of a text, has strokes that can hide it.
const LARGE_GLYPH: f32 = 40.0;
const LARGER: f32 = 4.0;
/// The thickest line, in points. Anything thicker is a box.
pub(super) const THICKEST_LINE: f64 = 5.0;

/// What only the pixels can tell about a page.
pub(super) struct Doubts {
    /// The bounds of each text that may be unseen or struck.
    pub texts: Vec<Rect>,
    pub backed: Vec<Backed>,
    pub figures: Vec<Figure>,
}

/// Text that is plain but for the broad shapes under it.
pub(super) struct Backed {
    pub bounds: Rect,
    pub colour: [f32; 3],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Plain,
    Backed,
    Doubtful,
}

pub(super) fn doubts(print: &Print<'_>, ballots: &[Rect]) -> Doubts {
    let canvas = print.canvas;
    let standings = standings(print).filter(|_| !canvas.has_unknown_operator);
    let (mut doubtful, mut backed) = (Vec::new(), Vec::new());
    for (index, showing) in canvas.showings.iter().enumerate() {
        let is_decided = showing.is_withheld
            || showing.scan.is_some()
            || showing.is_watermark
            || matches!(showing.ink, Ink::None | Ink::Supplied);
        let Some(bounds) = print.bounds[index].filter(|_| !is_decided) else { continue };
        match (standings.as_ref().map(|all| all[index]), simple_colour(showing)) {
            (Some(Standing::Plain), _) => {}
            (Some(Standing::Backed), Some(colour)) => backed.push(Backed { bounds, colour }),
            _ => doubtful.push(bounds),
        }
    }
    Doubts { texts: doubtful, backed, figures: shapes::figures(print, ballots) }
}

fn simple_colour(showing: &Showing) -> Colour {
    match showing.ink {
        Ink::Colour(colour) if showing.is_simple => colour,
        _ => None,
    }
}

/// That of each showing; none if that is too costly to tell.
fn standings(print: &Print<'_>) -> Option<Vec<Standing>> {
    let showings = &print.canvas.showings;
    let colour = |index: usize| simple_colour(&showings[index]);
    let mut is_clear: Vec<bool> =
        (0..showings.len()).map(|index| stands_out(colour(index), Some(WHITE))).collect();
    let mut standings = vec![Standing::Plain; showings.len()];
    let mut has_pale_line = vec![false; showings.len()];
    let mut pairs = MOST_PAIRS;
    for shape in &print.canvas.shapes {
        let is_broad = !matches!(shape.form, Form::Rule | Form::Frame)
            && shape.whole.size().min_side() > THICKEST_LINE;
        for area in painted(shape).map(|area| with_tails(shape, area)) {
            for index in print.showings(area) {
                pairs = pairs.checked_sub(1)?;
                let is_below = shape.showings_below <= index;
                let is_ground = shape.form == Form::Box && shape.is_opaque && is_below;
                let is_legible = stands_out(colour(index), shape.colour);
                if is_ground && print.bounds[index].is_some_and(|own| area.contains_rect(own)) {
                    is_clear[index] = is_legible;
                    continue;
                }
                // A pale watermark under dark text leaves it legible, whatever its shape.
                let is_harmless = is_ground || is_below && is_pale(shape.colour);
                let own = if is_below && is_broad { Standing::Backed } else { Standing::Doubtful };
                has_pale_line[index] |= is_harmless && !is_broad;
                if !(is_harmless && is_legible)
                    && own > standings[index]
                    && print.glyphs_of(index, area).next().is_some()
                {
                    standings[index] = own;
                }
            }
        }
    }
    for index in among_odd_sizes(print, pairs)?.into_iter().chain(among_blocks(print, pairs)?) {
        standings[index] = Standing::Doubtful;
    }
    for (index, standing) in standings.iter_mut().enumerate() {
        // A line that is lost on paper may strike words on a darker backdrop.
        if !is_clear[index] || *standing == Standing::Backed && has_pale_line[index] {
            *standing = Standing::Doubtful;
        }
    }
    Some(standings)
}

/// The showings that a much larger glyph may hide, as a dash of 500 points does, or that glyphs too
/// small to read may hide or strike. None if there are more than so many `pairs` to test.
fn among_odd_sizes(print: &Print<'_>, mut pairs: usize) -> Option<Vec<usize>> {
    let canvas = print.canvas;
    let size = |index: usize| {
        let showing = &canvas.showings[index];
        let glyphs = &canvas.page.sheets[showing.sheet].glyphs[showing.glyphs.clone()];
        glyphs.first().map_or(0.0, |glyph| glyph.size)
    };
    let mut found = Vec::new();
    for (odd, showing) in canvas.showings.iter().enumerate() {
        let is_inked = matches!(showing.ink, Ink::Colour(_)) && !showing.is_watermark;
        let is_tiny = size(odd) < LEAST_SIZE;
        let is_large = !showing.is_withheld && size(odd) >= LARGE_GLYPH;
        let may_hide = is_inked && (is_tiny || is_large);
        let Some(body) = print.bounds[odd].filter(|_| may_hide) else { continue };
        // An underscore lies below the body, and a bar may lie above it.
        let beyond = f64::from(if is_tiny { LEAST_SIZE } else { size(odd) / 4.0 });
        for index in print.showings(body.inflate(beyond, beyond)) {
            pairs = pairs.checked_sub(1)?;
            found.extend((is_tiny || LARGER * size(index) <= size(odd)).then_some(index));
        }
    }
    Some(found)
}

/// The showings that lie under or on a glyph that may be a solid block, as a row of `█` is.
fn among_blocks(print: &Print<'_>, mut pairs: usize) -> Option<Vec<usize>> {
    let mut found = Vec::new();
    for (blocks, showing) in print.canvas.showings.iter().enumerate() {
        let is_inked = matches!(showing.ink, Ink::Colour(_)) && !showing.is_watermark;
        let may_hide = is_inked && !showing.is_withheld && showing.may_be_solid;
        let Some(body) = print.bounds[blocks].filter(|_| may_hide) else { continue };
        // One showing may step back, and set the blocks on its own words.
        let own = &print.canvas.page.sheets[showing.sheet].glyphs[showing.glyphs.clone()];
        let steps_back = own.windows(2).any(|pair| pair[1].right < pair[0].left);
        found.extend(steps_back.then_some(blocks));
        for index in print.showings(body).filter(|&index| index != blocks) {
            pairs = pairs.checked_sub(1)?;
            let mut glyphs = print.glyphs_of(index, body);
            found.extend(glyphs.any(|(_, own)| body.contains(own.center())).then_some(index));
        }
    }
    Some(found)
}

/// A dab of white just under a line may take the tail off a comma, and leave a point.
fn with_tails(shape: &Shape, area: Rect) -> Rect {
    const WIDEST_DAB: f64 = 12.0;
    const TAIL: f64 = 2.0;
    let is_dab = shape.is_opaque
        && is_pale(shape.colour)
        && area.width() < WIDEST_DAB
        && area.height() < WIDEST_DAB;
    if is_dab { Rect { y0: area.y0 - TAIL, ..area } } else { area }
}

/// The areas outside which a shape has no ink.
fn painted(shape: &Shape) -> impl Iterator<Item = Rect> {
    let Rect { x0, y0, x1, y1 } = shape.bounds;
    let edge = shape.edge;
    let areas = match shape.form {
        Form::Frame if shape.bounds == shape.whole => [
            Some(Rect::new(x0, y0, x1, y0 + edge)),
            Some(Rect::new(x0, y1 - edge, x1, y1)),
            Some(Rect::new(x0, y0, x0 + edge, y1)),
            Some(Rect::new(x1 - edge, y0, x1, y1)),
        ],
        _ => [Some(shape.bounds), None, None, None],
    };
    areas.into_iter().flatten()
}
