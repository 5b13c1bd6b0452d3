//! Collects what a page paints, and works out which of its text a reader can see.

use std::ops::Range;

use kurbo::{Affine, Point, Rect, Vec2};
use onediff_pages::{ASCENT, CellId, DESCENT, Glyph, HiddenText, Page, Sheet, TaggedCell};

use super::appearance::Role;
use super::paint::{Area, Colour, Core, Form, Opacity, Shape, WHITE, is_alike, is_dark};

/// Text this close to an edge's direction, in degrees, is a skewed scan and not a slanted stamp.
const SKEW: f64 = 4.0;
/// The thickest box that is still a line.
pub(super) const RULE_WIDTH: f64 = 2.6;
/// The most pairs of text and box that are tested for covering each other on one page.
const COVER_BUDGET: usize = 20_000_000;

/// Hidden words that are further apart than this many ems, up or down, are two passages.
const PASSAGE_GAP: f32 = 2.0;
/// Where a letter is sampled, in ems above the baseline: its foot, middle and top if it is small.
const STEM_HEIGHTS: [f32; 3] = [0.05, 0.3, 0.55];
/// The shares of its width at which its middle is sampled too, clear of its side bearings.
const FLANKS: [f32; 2] = [0.15, 0.85];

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
    /// Whether they lie under the scan that they stand for.
    pub is_scanned: bool,
    /// Whether they are so large and pale that no drawing of the page has them.
    pub is_watermark: bool,
    /// Whether any of them may be a solid block of ink.
    pub may_be_solid: bool,
    /// How many areas had been painted before.
    areas_below: usize,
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
            is_scanned: false,
            is_watermark: false,
            may_be_solid: false,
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
    areas: Vec<Area>,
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

    /// Takes the text under a picture that fills most of the page for its text layer.
    pub fn scanned(&mut self, area: Rect) {
        for showing in self.showings.iter_mut().rev().take_while(|own| !own.is_scanned) {
            let sheet = &self.page.sheets[showing.sheet];
            showing.is_scanned = sheet.glyphs[showing.glyphs.clone()].first().is_none_or(|first| {
                area.overlaps(sheet.to_page.transform_rect_bbox(glyph_box(first)))
            });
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

    /// Flags the text that is unpainted, the colour of its ground, or under something opaque. This
    /// verdict stands where the pixels give none.
    ///
    /// Unpainted text over a picture stands for it, as a scan's recognised words do; says of each
    /// picture whether it has such.
    pub fn flag_hidden(&mut self) -> Vec<bool> {
        let affordable = self.showings.len() * self.areas.len() <= COVER_BUDGET;
        let mut scans = vec![false; self.page.pictures.len()];
        for showing in &self.showings {
            let sheet = &mut self.page.sheets[showing.sheet];
            let (to_page, glyphs) = (sheet.to_page, &mut sheet.glyphs[showing.glyphs.clone()]);
            let (Some(first), Some(last)) = (glyphs.first(), glyphs.last()) else { continue };
            let bounds = to_page.transform_rect_bbox(glyph_box(first).union(glyph_box(last)));
            let (below, above) = self.areas.split_at(showing.areas_below);
            let scan = match showing.ink {
                Ink::None => self.page.pictures.iter().rposition(|scan| scan.area.overlaps(bounds)),
                Ink::Clip
                    if !affordable || above.iter().any(|area| area.bounds.overlaps(bounds)) =>
                {
                    continue;
                }
                Ink::Colour(_) | Ink::Clip | Ink::Supplied => None,
            };
            match (showing.ink, scan) {
                (_, Some(scan)) => scans[scan] = true,
                (Ink::None | Ink::Clip, None) => {
                    glyphs.iter_mut().for_each(|glyph| glyph.flags |= Glyph::HIDDEN)
                }
                (Ink::Colour(colour), _) if affordable => {
                    hide_blending(glyphs, to_page, bounds, colour, below)
                }
                (Ink::Colour(_) | Ink::Supplied, _) => {}
            }
            if affordable {
                // A text layer may lie under the picture that it stands for.
                let is_its_scan =
                    |area: &Area| scan.is_some() && matches!(area.opacity, Opacity::Picture);
                let covers =
                    above.iter().filter(|area| area.is_opaque() && area.bounds.overlaps(bounds));
                hide_covered(
                    glyphs,
                    to_page,
                    &covers.filter(|area| !is_its_scan(area)).collect::<Vec<_>>(),
                );
            }
        }
        scans
    }

    /// Gives each space the verdict on the glyph before it, so that hidden words stay one passage.
    pub fn hide_spaces_with_their_words(&mut self) {
        for sheet in &mut self.page.sheets {
            let mut verdict = 0;
            for glyph in &mut sheet.glyphs {
                if glyph.character == ' ' {
                    glyph.flags = glyph.flags & !hidden_flags(true) | verdict;
                }
                verdict = glyph.flags & hidden_flags(true);
            }
        }
    }

    /// Moves the flagged text to the page's hidden text.
    pub fn remove_hidden(&mut self) {
        for sheet in &mut self.page.sheets {
            let hidden: Vec<Glyph> =
                sheet.glyphs.extract_if(.., |glyph| glyph.has(Glyph::HIDDEN)).collect();
            let is_one_passage = |last: &Glyph, next: &Glyph| {
                last.has(Glyph::BLACKED_OUT) == next.has(Glyph::BLACKED_OUT)
                    && (next.baseline - last.baseline).abs() <= PASSAGE_GAP * next.size
            };
            self.page.hidden.extend(hidden.chunk_by(is_one_passage).filter_map(passage));
        }
    }
}

pub(super) fn hidden_flags(is_blacked_out: bool) -> u16 {
    Glyph::HIDDEN | if is_blacked_out { Glyph::BLACKED_OUT } else { 0 }
}

/// Hides the glyphs that lie under one of `covers`, or under several boxes that touch.
fn hide_covered(glyphs: &mut [Glyph], to_page: Affine, covers: &[&Area]) {
    let is_boxed = |point: Point| covers.iter().any(|area| area.is_box() && area.touches(point));
    for cover in covers {
        let is_covered = |glyph: &&mut Glyph| {
            let core = core(glyph, to_page);
            cover.hides(&core) || cover.touches(core.stem[1]) && core.stem.into_iter().all(is_boxed)
        };
        let mut covered = glyphs.iter_mut().filter(is_covered).peekable();
        let flags = hidden_flags(covered.peek().is_some() && cover.is_black());
        covered.for_each(|glyph| glyph.flags |= flags);
    }
}

/// Hides the glyphs that have the colour of what was last painted behind them, or of the paper.
fn hide_blending(
    glyphs: &mut [Glyph],
    to_page: Affine,
    bounds: Rect,
    colour: Colour,
    below: &[Area],
) {
    let is_white = is_alike(colour, Some(WHITE));
    let is_camouflage = |area: &Area| area.is_opaque() && is_alike(area.colour, colour);
    if !is_white && !below.iter().any(|area| area.bounds.overlaps(bounds) && is_camouflage(area)) {
        return;
    }
    let near: Vec<&Area> = below.iter().filter(|area| area.bounds.overlaps(bounds)).collect();
    for glyph in glyphs {
        let core = core(glyph, to_page);
        let blends_in = match near.iter().rfind(|area| area.touches(core.stem[1])) {
            Some(ground) => is_camouflage(ground) && ground.hides(&core),
            None => is_white && near.iter().all(|area| is_camouflage(area)),
        };
        if blends_in {
            glyph.flags |= hidden_flags(is_dark(colour));
        }
    }
}

/// The words that some hidden glyphs spell; none if they are only signs.
fn passage(glyphs: &[Glyph]) -> Option<HiddenText> {
    const WORD_GAP: f32 = 0.15;
    let mut text = String::new();
    let mut last: Option<&Glyph> = None;
    for glyph in glyphs {
        let gap =
            |last: &Glyph| (glyph.left - last.right).abs() + (glyph.baseline - last.baseline).abs();
        if last.is_some_and(|last| gap(last) >= WORD_GAP * glyph.size) {
            text.push(' ');
        }
        text.push(glyph.character);
        last = Some(glyph);
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_blacked_out = glyphs[0].has(Glyph::BLACKED_OUT);
    text.contains(char::is_alphanumeric).then_some(HiddenText { text, is_blacked_out })
}

fn glyph_box(glyph: &Glyph) -> Rect {
    let (top, bottom) =
        (glyph.baseline - ASCENT * glyph.size, glyph.baseline + DESCENT * glyph.size);
    Rect::new(glyph.left.into(), top.into(), glyph.right.into(), bottom.into())
}

fn core(glyph: &Glyph, to_page: Affine) -> Core {
    let at = |across: f32, ems: f32| {
        let x = glyph.left + across * (glyph.right - glyph.left);
        to_page * Point::new(x.into(), (glyph.baseline - ems * glyph.size).into())
    };
    Core {
        stem: STEM_HEIGHTS.map(|ems| at(0.5, ems)),
        flanks: FLANKS.map(|across| at(across, STEM_HEIGHTS[1])),
    }
}
