//! Collects what a page paints.

use std::collections::BTreeSet;
use std::ops::Range;

use kurbo::{Affine, Rect, Vec2};
use onediff_pages::{CellId, Page, Sheet, TaggedCell};

use super::appearance::Role;
use super::paint::{Area, Colour, Form, Opacity, Shape, WHITE, is_alike};

/// Text this close to an edge's direction, in degrees, is a skewed scan and not a slanted stamp.
const SKEW: f64 = 4.0;
/// The thickest box that is still a line.
pub(super) const RULE_WIDTH: f64 = 2.6;

/// How some glyphs are painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ink {
    Colour(Colour),
    /// Not at all, as the text layer over a scan is.
    None,
    /// By whatever is painted through them next.
    Clip,
    /// By the viewer, as the value of a field without an appearance is.
    Supplied,
}

/// Glyphs that were painted together.
pub(super) struct Showing {
    pub sheet: usize,
    pub glyphs: Range<usize>,
    pub ink: Ink,
    pub cell: Option<CellId>,
    /// Whether they are opaque and unclipped, and replace what is under them.
    pub is_simple: bool,
    /// Whether they are filled and then stroked.
    pub is_outlined: bool,
    /// Whether they are hidden whatever the pixels show, by their layer or their size.
    pub is_withheld: bool,
    /// Which picture of the page is the scan that they lie under, and stand for.
    pub scan: Option<usize>,
    /// Whether they are so large and pale that no drawing of the page has them.
    pub is_watermark: bool,
    /// Whether any of them may be a solid block of ink.
    pub may_be_solid: bool,
    /// The letters among them that their font draws as plain squares.
    pub squares: BTreeSet<char>,
    /// How many areas had been painted before.
    pub areas_below: usize,
}

impl Showing {
    /// For the glyphs of a sheet from `start` on.
    pub fn new(sheet: usize, start: usize, ink: Ink) -> Self {
        Showing {
            sheet,
            glyphs: start..start,
            ink,
            cell: None,
            is_simple: true,
            is_outlined: false,
            is_withheld: false,
            scan: None,
            is_watermark: false,
            may_be_solid: false,
            squares: BTreeSet::new(),
            areas_below: 0,
        }
    }
}

/// What a page has painted so far.
pub(super) struct Canvas {
    pub page: Page,
    directions: Vec<(i32, bool)>,
    pub showings: Vec<Showing>,
    pub shapes: Vec<Shape>,
    /// What is being painted.
    pub role: Role,
    /// Whether there was an operator whose effect is not known.
    pub has_unknown_operator: bool,
    /// Whether there was a soft mask that viewers apply and hayro ignores.
    pub has_unknown_mask: bool,
    /// Whether any text was made a clip, through which graphics are painted.
    pub has_lettering: bool,
    /// Whether there was a transfer function.
    pub has_transfer: bool,
    /// What may hide text, in the order of painting.
    pub areas: Vec<Area>,
    /// How many curves were filled: hundreds, where letters were turned into outlines.
    pub curves: usize,
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Self {
        Canvas {
            page: Page { width, height, ..Page::default() },
            directions: Vec::new(),
            showings: Vec::new(),
            shapes: Vec::new(),
            role: Role::Page,
            has_unknown_operator: false,
            has_unknown_mask: false,
            has_lettering: false,
            has_transfer: false,
            areas: Vec::new(),
            curves: 0,
        }
    }

    pub fn glyph_count(&self) -> usize {
        self.page.sheets.iter().map(|sheet| sheet.glyphs.len()).sum()
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.page.width.into(), self.page.height.into())
    }

    /// The sheet for text that runs `along`, with the tops of its letters towards `up`.
    pub fn sheet_for(&mut self, along: Vec2, up: Option<Vec2>) -> usize {
        let degrees =
            if along.y == 0.0 && along.x > 0.0 { 0.0 } else { along.atan2().to_degrees() };
        let square = (degrees / 90.0).round() * 90.0;
        let degrees = if (degrees - square).abs() <= SKEW { square } else { degrees.round() };
        let direction =
            ((degrees as i32).rem_euclid(360), up.is_some_and(|up| along.cross(up) > 0.0));
        self.directions.iter().position(|&known| known == direction).unwrap_or_else(|| {
            let mirror = if direction.1 { Affine::FLIP_Y } else { Affine::IDENTITY };
            let turn = Affine::rotate(degrees.to_radians()) * mirror;
            let turned = turn.inverse().transform_rect_bbox(self.bounds());
            self.directions.push(direction);
            self.page.sheets.push(Sheet {
                to_page: turn * Affine::translate(turned.origin().to_vec2()),
                height: turned.height() as f32,
                slanted: direction.0 % 90 != 0,
                glyphs: Vec::new(),
            });
            self.directions.len() - 1
        })
    }

    /// Records how the last glyphs of a sheet were painted.
    pub fn shown(&mut self, showing: Showing) {
        let glyphs = showing.glyphs.start..self.page.sheets[showing.sheet].glyphs.len();
        self.showings.push(Showing { glyphs, areas_below: self.areas.len(), ..showing });
    }

    /// Notes on the page where the glyphs of each tagged cell stand.
    pub fn gather_cells(&mut self) {
        let cells = &mut self.page.cells;
        for showing in &self.showings {
            let Some(id) = showing.cell else { continue };
            let sheet = &self.page.sheets[showing.sheet];
            let inked =
                sheet.glyphs[showing.glyphs.clone()].iter().filter(|own| own.character != ' ');
            let feet = inked.map(|own| {
                Rect::new(
                    own.left.into(),
                    own.baseline.into(),
                    own.right.into(),
                    own.baseline.into(),
                )
            });
            if let Some(span) = feet.reduce(|all, next| all.union(next)) {
                cells.push(TaggedCell { id, span: sheet.to_page.transform_rect_bbox(span) });
            }
        }
        cells.sort_by_key(|own| own.id.cell);
        cells.dedup_by(|next, last| {
            if next.id == last.id {
                last.span = last.span.union(next.span);
            }
            next.id == last.id
        });
    }

    /// A shape of unknown colour, painted now in `whole` and within `clip`.
    pub fn shape(&self, form: Form, whole: Rect, clip: Rect) -> Shape {
        Shape {
            form,
            whole,
            bounds: whole.intersect(clip),
            edge: 0.0,
            colour: None,
            is_opaque: false,
            role: self.role,
            showings_below: self.showings.len(),
        }
    }

    /// Makes the showings agree with a sheet whose glyphs from `start` on were replaced.
    pub fn replaced(&mut self, sheet: usize, start: usize) {
        let end = self.page.sheets[sheet].glyphs.len();
        let of_sheet = self.showings.iter_mut().rev().filter(|showing| showing.sheet == sheet);
        for showing in of_sheet.take_while(|showing| showing.glyphs.start >= start) {
            showing.glyphs = if showing.glyphs.start == start { start..end } else { end..end };
        }
    }

    /// Records a filled shape by its bounds.
    pub fn fill(&mut self, bounds: Rect, colour: Colour, opacity: Opacity) {
        if bounds.width().min(bounds.height()) > RULE_WIDTH {
            self.areas.push(Area { bounds, colour, opacity });
        } else {
            self.rule(bounds, colour);
        }
    }

    /// Records a straight stroke, if it is horizontal or vertical.
    pub fn rule(&mut self, bounds: Rect, colour: Colour) {
        let (short, long) =
            (bounds.width().min(bounds.height()), bounds.width().max(bounds.height()));
        if short <= RULE_WIDTH && long > RULE_WIDTH && !is_alike(colour, Some(WHITE)) {
            self.page.rules.push(bounds);
        }
    }
}
