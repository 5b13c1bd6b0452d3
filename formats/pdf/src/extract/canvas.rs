//! Collects what a page paints, and works out which of its text a reader can see.

use std::ops::Range;

use hayro_font::kurbo::{Affine, Point, Rect, Vec2};

use crate::page::{ASCENT, DESCENT, Glyph, Page, Sheet};

/// Text this close to an edge's direction, in degrees, is a skewed scan and not a slanted stamp.
const SKEW: f64 = 4.0;
/// The thickest box that is still a line.
const RULE_WIDTH: f64 = 2.6;
/// The most pairs of text and box that are tested for covering each other on one page.
const COVER_BUDGET: usize = 20_000_000;

/// Red, green and blue from 0 to 1; none for a pattern, picture or spot colour.
pub(super) type Colour = Option<[f32; 3]>;

const WHITE: [f32; 3] = [1.0; 3];

fn is_alike(a: Colour, b: Colour) -> bool {
    a.zip(b).is_some_and(|(a, b)| (0..3).all(|channel| (a[channel] - b[channel]).abs() < 0.02))
}

/// How some glyphs are painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ink {
    Colour(Colour),
    /// Not at all, as the text layer over a scan is.
    None,
}

/// Glyphs that were painted together.
struct Showing {
    sheet: usize,
    glyphs: Range<usize>,
    ink: Ink,
    /// How many areas had been painted before.
    areas_below: usize,
}

struct Area {
    bounds: Rect,
    colour: Colour,
    /// Whether it hides everything within its bounds.
    is_opaque_box: bool,
}

/// What a page has painted so far.
#[derive(Default)]
pub(super) struct Canvas {
    pub page: Page,
    directions: Vec<(i32, bool)>,
    showings: Vec<Showing>,
    areas: Vec<Area>,
    /// How many curves were filled: hundreds, where letters were turned into outlines.
    pub curves: usize,
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Self {
        Canvas { page: Page { width, height, ..Page::default() }, ..Canvas::default() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.page.width.into(), self.page.height.into())
    }

    /// The sheet for text that runs `along`, with the tops of its letters towards `up`.
    pub fn sheet_for(&mut self, along: Vec2, up: Option<Vec2>) -> usize {
        let degrees = if along.y == 0.0 && along.x > 0.0 { 0.0 } else { along.atan2().to_degrees() };
        let square = (degrees / 90.0).round() * 90.0;
        let degrees = if (degrees - square).abs() <= SKEW { square } else { degrees.round() };
        let direction = ((degrees as i32).rem_euclid(360), up.is_some_and(|up| along.cross(up) > 0.0));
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

    /// Records how the glyphs of a sheet from `start` on were painted.
    pub fn shown(&mut self, sheet: usize, start: usize, ink: Ink) {
        let glyphs = start..self.page.sheets[sheet].glyphs.len();
        self.showings.push(Showing { sheet, glyphs, ink, areas_below: self.areas.len() });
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
    pub fn fill(&mut self, bounds: Rect, colour: Colour, is_opaque_box: bool) {
        if bounds.width().min(bounds.height()) > RULE_WIDTH {
            self.areas.push(Area { bounds, colour, is_opaque_box });
        } else {
            self.rule(bounds, colour);
        }
    }

    /// Records a straight stroke, if it is horizontal or vertical.
    pub fn rule(&mut self, bounds: Rect, colour: Colour) {
        let (short, long) = (bounds.width().min(bounds.height()), bounds.width().max(bounds.height()));
        if short <= RULE_WIDTH && long > RULE_WIDTH && !is_alike(colour, Some(WHITE)) {
            self.page.rules.push(bounds);
        }
    }

    /// Takes out the text that is unpainted, the colour of its ground, or under an opaque box.
    ///
    /// Unpainted text over a picture stands for it, as a scan's recognised words do; says whether there is such.
    pub fn remove_hidden(&mut self) -> bool {
        let affordable = self.showings.len() * self.areas.len() <= COVER_BUDGET;
        let mut scans = vec![false; self.page.pictures.len()];
        for showing in &self.showings {
            let sheet = &mut self.page.sheets[showing.sheet];
            let (to_page, glyphs) = (sheet.to_page, &mut sheet.glyphs[showing.glyphs.clone()]);
            let (Some(first), Some(last)) = (glyphs.first(), glyphs.last()) else { continue };
            let bounds = to_page.transform_rect_bbox(glyph_box(first).union(glyph_box(last)));
            let (below, above) = self.areas.split_at(showing.areas_below);
            match showing.ink {
                Ink::None => match self.page.pictures.iter().rposition(|scan| scan.area.overlaps(bounds)) {
                    Some(scan) => scans[scan] = true,
                    None => glyphs.iter_mut().for_each(|glyph| glyph.flags |= Glyph::HIDDEN),
                },
                Ink::Colour(colour) if affordable => {
                    let ground = below.iter().rfind(|area| area.bounds.contains(bounds.center()));
                    let blends_in = match ground {
                        Some(area) => area.is_opaque_box && is_alike(area.colour, colour),
                        None => {
                            is_alike(colour, Some(WHITE))
                                && !below.iter().any(|area| area.bounds.overlaps(bounds))
                        }
                    };
                    if blends_in {
                        let is_on_ground = |glyph: &&mut Glyph| {
                            ground
                                .is_none_or(|area| area.bounds.contains(to_page * glyph_box(glyph).center()))
                        };
                        glyphs.iter_mut().filter(is_on_ground).for_each(|glyph| glyph.flags |= Glyph::HIDDEN);
                    }
                    for cover in
                        above.iter().filter(|area| area.is_opaque_box && area.bounds.overlaps(bounds))
                    {
                        let covers = |glyph: &&mut Glyph| {
                            cover.bounds.contains_rect(to_page.transform_rect_bbox(core(glyph)))
                        };
                        glyphs.iter_mut().filter(covers).for_each(|glyph| glyph.flags |= Glyph::HIDDEN);
                    }
                }
                Ink::Colour(_) => {}
            }
        }
        let has_text_layer = scans.contains(&true);
        let mut scans = scans.into_iter();
        self.page.pictures.retain(|_| scans.next() == Some(false));
        for sheet in &mut self.page.sheets {
            let mut last: Option<Glyph> = None;
            for glyph in sheet.glyphs.extract_if(.., |glyph| glyph.has(Glyph::HIDDEN)) {
                let follows = |last: Glyph| {
                    (glyph.left - last.right).abs() + (glyph.baseline - last.baseline).abs()
                        < 0.15 * glyph.size
                };
                self.page.hidden.extend((!last.replace(glyph).is_some_and(follows)).then_some(' '));
                self.page.hidden.push(glyph.character);
            }
        }
        let words =
            self.page.hidden.split_whitespace().filter(|_| self.page.hidden.contains(char::is_alphanumeric));
        self.page.hidden = words.collect::<Vec<_>>().join(" ");
        has_text_layer
    }
}

fn glyph_box(glyph: &Glyph) -> Rect {
    let (top, bottom) = (glyph.baseline - ASCENT * glyph.size, glyph.baseline + DESCENT * glyph.size);
    Rect::new(glyph.left.into(), top.into(), glyph.right.into(), bottom.into())
}

/// The part of a glyph without which it cannot be read.
fn core(glyph: &Glyph) -> Rect {
    let at = |height: f32| Point::new(glyph.middle().into(), (glyph.baseline - height * glyph.size).into());
    Rect::from_points(at(0.05), at(0.55))
}
