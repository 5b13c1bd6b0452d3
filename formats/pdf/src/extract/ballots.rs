//! Reads the boxes to tick that word processors draw with lines, so that ticking one is a change.

use kurbo::Rect;
use onediff_pages::{Glyph, Sheet};

use super::canvas::Canvas;

/// The sides of a box that stands in a line of text, in points.
const SIDES: std::ops::Range<f64> = 5.0..15.0;
/// A page with more of either is a drawing.
const MOST: usize = 400;
/// By what share the sides of a square may differ.
const SQUARENESS: f64 = 0.1;
/// The longest tick, in points. It may overshoot its box.
const LONGEST_TICK: f64 = 1.5 * SIDES.end;
/// Squares whose middles are nearer than this many points are the two outlines of one box.
const SAME_BOX: f64 = 1.5;
/// The middle of the small letters, in ems above the baseline.
const MID_LETTER: f32 = 0.3;
/// How many ems a box may stand from its text, as across a tab.
const TEXT_REACH: f32 = 4.0;

/// The small shapes of a page.
#[derive(Default)]
pub(super) struct Ballots {
    squares: Vec<Rect>,
    /// The bounds of strokes that are not square to the page.
    strokes: Vec<Rect>,
    fills: Vec<Rect>,
    /// Pictures of a box's size. Their frames are no boxes to tick.
    pictures: Vec<Rect>,
}

impl Ballots {
    /// Records a dark, filled subpath. It may be a tick or a dot in a box, or the box's own ground.
    pub fn filled(&mut self, bounds: Rect) {
        if bounds.size().min_side() > 1.0 && bounds.size().max_side() < LONGEST_TICK {
            self.fills.push(bounds);
        }
    }

    /// Records a stroked subpath.
    pub fn stroked(&mut self, bounds: Rect, is_box: bool) {
        let is_square = (bounds.width() - bounds.height()).abs() < SQUARENESS * bounds.width();
        if is_box && is_square && SIDES.contains(&bounds.width()) {
            self.squares.push(bounds);
        } else if !is_box && bounds.width().max(bounds.height()) < LONGEST_TICK {
            self.strokes.push(bounds);
        }
    }

    pub fn pictured(&mut self, area: Rect) {
        if SIDES.contains(&area.width())
            && SIDES.contains(&area.height())
            && self.pictures.len() < MOST
        {
            self.pictures.push(area);
        }
    }

    /// Adds a glyph for each square that has text beside it and none inside, and gives those
    /// squares.
    pub fn add_to(mut self, canvas: &mut Canvas) -> Vec<Rect> {
        let mut read = Vec::new();
        if self.squares.is_empty() || self.squares.len().max(self.strokes.len()) > MOST {
            return read;
        }
        self.squares.dedup_by(|next, last| next.center().distance(last.center()) < SAME_BOX);
        let is_frame =
            |square: &Rect| self.pictures.iter().any(|picture| square.contains(picture.center()));
        self.squares.retain(|square| !is_frame(square));
        for &square in &self.squares {
            let is_filling =
                |fill: &Rect| square.contains(fill.center()) && fill.area() < 1.5 * square.area();
            let is_ticked = self.strokes.iter().any(|stroke| square.contains(stroke.center()))
                || self.fills.iter().any(is_filling);
            let mut sheets = canvas.page.sheets.iter_mut().filter(|sheet| !sheet.slanted);
            if sheets.any(|sheet| add_glyph(sheet, square, is_ticked)) {
                canvas.page.rules.retain(|rule| !square.inflate(1.0, 1.0).contains_rect(*rule));
                read.push(square);
            }
        }
        read
    }
}

/// Says whether the sheet has text beside the square, and so has taken it.
fn add_glyph(sheet: &mut Sheet, square: Rect, is_ticked: bool) -> bool {
    let square = sheet.to_page.inverse().transform_rect_bbox(square);
    let (left, right) = (square.x0 as f32, square.x1 as f32);
    let is_level = |glyph: &&Glyph| {
        glyph.character != ' '
            && !glyph.has(Glyph::HIDDEN)
            && (square.y0..square.y1).contains(&f64::from(glyph.baseline - MID_LETTER * glyph.size))
    };
    let gap = |glyph: &Glyph| (glyph.middle() - right).max(left - glyph.middle());
    let nearest = sheet.glyphs.iter().filter(is_level).min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let Some(&beside) =
        nearest.filter(|glyph| (0.0..TEXT_REACH * glyph.size).contains(&gap(glyph)))
    else {
        return false;
    };
    let character = if is_ticked { '☒' } else { '☐' };
    sheet.glyphs.push(Glyph { character, left, right, flags: Glyph::FILLED, ..beside });
    true
}
