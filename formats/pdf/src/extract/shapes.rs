//! Tells the rules, frames and shading of a text from the ink that means something by itself.

use kurbo::Rect;
use onediff_pages::is_right_to_left;

use super::appearance::Role;
use super::canvas::RULE_WIDTH;
use super::paint::{Form, Shape, WHITE, is_alike, is_pale};
use super::print::Print;

/// Shapes that are nearer than this many points are one figure, as the words of a line are.
const FIGURE_GAP: f64 = 7.0;
/// Large shapes, as the letters of a logo are, may be up to so many points apart.
const WIDEST_FIGURE_GAP: f64 = 20.0;
/// A page with more figures than this is one plan.
const MOST_FIGURES: usize = 100;
/// How far, in points, the edges of two cells may be from each other.
const SEAM: f64 = 1.5;
/// The other boxes of a shaded cell are sought among so many shapes before and after each.
const CELL_BOXES: usize = 8;
/// The longest side of a bullet, in points.
const BULLET: f64 = 7.5;
/// How far, in points, text may begin after its bullet, and must end before it.
const AFTER_BULLET: f64 = 40.0;
const BEFORE_BULLET: f64 = 8.0;
/// A dot or dash within so many points of a digit changes its value.
const SIGN_REACH: f64 = 4.0;
/// Word's heaviest border, in points, and the most shapes that it is painted with.
const HEAVIEST_RULE: f64 = 6.5;
const BORDER_PARTS: usize = 4;
/// Such a border is more than so many times as long as it is thick.
const SLENDER: f64 = 12.0;
/// The longest minus, in points.
const LONGEST_SIGN: f64 = 12.0;
/// The text in a frame reaches across at least this share of it, one way or the other.
const FILLED_SHARE: f64 = 0.4;
/// A frame around more than this share of the page is the page's border.
const BORDER_SHARE: f64 = 0.5;
/// A frame with text within so many points of its side picks words out of a line.
const WORD_GAP: f64 = 12.0;
/// A tight frame that is narrower than this many points picks one of the options on its line, which
/// may stand so far apart.
const WIDEST_OPTION: f64 = 120.0;
const OPTION_GAP: f64 = 250.0;
/// Such a frame is no taller than this many points.
const TALLEST_RING: f64 = 24.0;
/// A figure with more glyphs than this in its bounds surrounds a text, and has not only labels.
const MOST_LABELS: usize = 300;
/// The most pairs of shapes that are tested for touching on one page.
const MOST_PAIRS: usize = 20_000_000;

/// Neighbouring shapes that are no rules or shading.
#[derive(Default)]
pub(super) struct Figure {
    pub bounds: Rect,
    /// The bounds of its shapes, before any clip.
    pub parts: Vec<Rect>,
    pub surrounds_text: bool,
    /// Whether something else is painted on it after all the text, as an editor adds a patch.
    pub is_patched: bool,
}

/// The figures of a page, apart from those in `ballots`, which are read as ticks.
pub(super) fn figures(print: &Print<'_>, ballots: &[Rect]) -> Vec<Figure> {
    let shapes = &print.canvas.shapes;
    let mut judge = Judge { print, shapes, pairs: MOST_PAIRS };
    let mut figures: Vec<Figure> = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let is_tick = || {
            let reach = |ballot: &Rect| ballot.inflate(ballot.width() / 2.0, ballot.height() / 2.0);
            ballots.iter().any(|ballot| reach(ballot).contains_rect(shape.bounds))
        };
        if judge.is_mark(index) && !is_tick() {
            add(&mut figures, shape);
        }
    }
    figures.retain(|figure| figure.bounds.area() > 0.0 && !is_line(figure));
    let is_last = |shape: &&Shape| shape.showings_below == print.canvas.showings.len();
    let last_shapes = shapes.iter().rev().take_while(is_last);
    let patches = last_shapes.filter(|shape| matches!(shape.form, Form::Box | Form::Picture));
    for figure in &mut figures {
        figure.is_patched = patches.clone().any(|patch| patch.bounds.overlaps(figure.bounds));
        figure.surrounds_text = print.within(figure.bounds).nth(MOST_LABELS).is_some();
        figure.parts.dedup();
    }
    figures
}

/// Whether it is a row of dots or waves, or a heavy border with mitred ends.
fn is_line(figure: &Figure) -> bool {
    let (thickness, length) = (figure.bounds.size().min_side(), figure.bounds.size().max_side());
    let is_heavy = figure.parts.len() <= BORDER_PARTS && thickness <= HEAVIEST_RULE;
    thickness <= RULE_WIDTH && length > LONGEST_SIGN || is_heavy && length > SLENDER * thickness
}

fn add(figures: &mut Vec<Figure>, shape: &Shape) {
    let mut own = Figure { bounds: shape.bounds, parts: vec![shape.whole], ..Figure::default() };
    let usual = (shape.bounds.size().min_side() / 2.0).clamp(FIGURE_GAP, WIDEST_FIGURE_GAP);
    let gap = if figures.len() < MOST_FIGURES { usual } else { f64::MAX };
    while let Some(near) =
        figures.iter().position(|other| other.bounds.overlaps(own.bounds.inflate(gap, gap)))
    {
        let mut other = figures.remove(near);
        other.parts.append(&mut own.parts);
        own = Figure { bounds: other.bounds.union(own.bounds), ..other };
    }
    figures.push(own);
}

struct Judge<'p> {
    print: &'p Print<'p>,
    shapes: &'p [Shape],
    /// How many more pairs may be tested.
    pairs: usize,
}

impl Judge<'_> {
    fn is_mark(&mut self, index: usize) -> bool {
        let shape = &self.shapes[index];
        let bounds = shape.bounds;
        let is_small = bounds.width().max(bounds.height()) <= BULLET;
        match (shape.role, shape.form) {
            (Role::Comment | Role::Strike, _) | (_, Form::Picture) => false,
            (Role::Mark | Role::Stamp, _) => true,
            (_, Form::Rule) => self.is_sign(index),
            _ if is_small && self.is_bullet(index) => false,
            (_, Form::Free) => true,
            (Role::Field | Role::Signature, _) => false,
            (_, Form::Frame) => self.is_lone_frame(index),
            (_, Form::Box) => self.is_lone_box(index),
        }
    }

    /// Whether another shape satisfies `test`. Its neighbours in the order of painting are asked
    /// first. Once the budget is spent, the page is taken for a grid.
    fn any_other(&mut self, index: usize, test: impl Fn(&Shape) -> bool) -> bool {
        let (before, after) = (&self.shapes[..index], &self.shapes[index + 1..]);
        let nearest = before.last().into_iter().chain(after.first());
        for other in nearest.chain(before.iter().rev()).chain(after) {
            self.pairs = self.pairs.saturating_sub(1);
            if self.pairs == 0 || test(other) {
                return true;
            }
        }
        false
    }

    /// Whether it is a short stroke that changes what is read: a point, a minus or a 1 beside a
    /// digit, or the bar that makes a plus of a minus.
    fn is_sign(&mut self, index: usize) -> bool {
        let bounds = self.shapes[index].bounds;
        if bounds.size().max_side() > LONGEST_SIGN {
            return false;
        }
        let is_beside = self.print.glyphs(bounds.inflate(SIGN_REACH, 0.0)).any(|(glyph, body)| {
            let is_figure = glyph.character.is_numeric() || "$€£¥".contains(glyph.character);
            // The border between two cells is as high as their line.
            let is_of_its_size = bounds.height() < f64::from(glyph.size);
            is_of_its_size
                && (is_figure && !(bounds.x0..bounds.x1).contains(&body.center().x)
                    || body.overlaps(bounds))
        });
        let is_joined = |other: &Shape| {
            other.form == Form::Rule && other.bounds.overlaps(bounds.inflate(SEAM, SEAM))
        };
        is_beside && !self.any_other(index, is_joined)
    }

    fn is_bullet(&mut self, index: usize) -> bool {
        let shape = &self.shapes[index];
        let Rect { x0, y0, x1, y1 } = shape.bounds;
        let is_round = (shape.bounds.width() - shape.bounds.height()).abs() < 1.0;
        let has_text =
            |from: f64, to: f64| self.print.glyphs(Rect::new(from, y0, to, y1)).count() > 0;
        let after = self.print.glyphs(Rect::new(x1, y0, x1 + AFTER_BULLET, y1));
        let after = after.map(|(_, body)| body.x0).reduce(f64::min);
        let before = self.print.glyphs(Rect::new(x0 - AFTER_BULLET, y0, x0, y1));
        let before = before.filter(|(glyph, _)| is_right_to_left(glyph.character));
        let before = before.map(|(_, body)| body.x1).reduce(f64::max);
        let gap = match (before, after) {
            (_, Some(text)) if !has_text(x0 - BEFORE_BULLET, x0) => Rect::new(x1, y0, text, y1),
            (Some(text), _) if !has_text(x1, x1 + BEFORE_BULLET) => Rect::new(text, y0, x0, y1),
            _ => return false,
        };
        // A dot in a cell of its own is an answer.
        let is_border = |other: &Shape| {
            let is_side = other.form == Form::Frame && !other.bounds.contains_rect(gap);
            (other.form == Form::Rule || is_side) && other.bounds.overlaps(gap)
        };
        is_round && !self.any_other(index, is_border)
    }

    /// Whether a stroked rectangle is neither a cell nor the border of a text.
    fn is_lone_frame(&mut self, index: usize) -> bool {
        let shape = &self.shapes[index];
        let bounds = shape.bounds;
        if bounds.area() > BORDER_SHARE * self.print.canvas.bounds().area()
            || is_alike(shape.colour, Some(WHITE))
        {
            return false;
        }
        let text = self.print.within(bounds).reduce(|a, b| a.union(b));
        let is_filled = text.is_some_and(|text| {
            text.width() > FILLED_SHARE * bounds.width()
                || text.height() > FILLED_SHARE * bounds.height()
                    && bounds.height() < 2.0 * TALLEST_RING
        });
        let is_tight = text.is_some_and(|text| bounds.width() - text.width() < 2.0 * WORD_GAP);
        let reach = if is_tight && bounds.width() < WIDEST_OPTION { OPTION_GAP } else { WORD_GAP };
        let is_in_line = bounds.height() < TALLEST_RING
            && self
                .print
                .within(bounds.inflate(reach, 0.0))
                .any(|body| !bounds.contains(body.center()));
        if is_filled && !is_in_line {
            return false;
        }
        !self.any_other(index, |other| {
            let is_ruled = matches!(other.form, Form::Rule | Form::Frame)
                && (is_alike(other.colour, shape.colour) || other.colour == shape.colour);
            is_ruled && meets_edge(other, bounds)
                || other.form == Form::Picture && is_same(other.bounds, bounds)
        })
    }

    /// Whether a filled rectangle is strong in colour and lies behind no text, as a bar does.
    fn is_lone_box(&mut self, index: usize) -> bool {
        let (shape, print) = (&self.shapes[index], self.print);
        let holds_text = |bounds: Rect| print.within(bounds).next().is_some();
        if is_pale(shape.colour) || holds_text(shape.bounds) {
            return false;
        }
        // Word paints the padding of a cell, and each of its lines, as boxes of their own.
        let reach = shape.bounds.inflate(SEAM, SEAM);
        let is_like = |other: &Shape| other.form == Form::Box && other.colour == shape.colour;
        let mut shaded = shape.bounds;
        for other in self.shapes[index.saturating_sub(CELL_BOXES)..].iter().take(2 * CELL_BOXES + 1)
        {
            if is_like(other) && other.bounds.overlaps(reach) {
                shaded = shaded.union(other.bounds);
            }
        }
        let shaded = shaded.inflate(SEAM, SEAM);
        !self.any_other(index, |other| {
            is_like(other) && other.bounds.overlaps(shaded) && holds_text(other.bounds)
        })
    }
}

fn is_same(a: Rect, b: Rect) -> bool {
    let slack = 2.0 * SEAM;
    a.inflate(slack, slack).contains_rect(b) && b.inflate(slack, slack).contains_rect(a)
}

/// Whether a shape ends at an edge of `frame`, as the next cell or an inner rule does.
fn meets_edge(other: &Shape, frame: Rect) -> bool {
    let own = other.bounds;
    let meets = |ours: [f64; 2], theirs: [f64; 2]| {
        ours.iter().any(|a| theirs.iter().any(|b| (a - b).abs() < 2.0 * SEAM))
    };
    own.overlaps(frame.inflate(SEAM, SEAM))
        && !is_same(own, frame)
        && (meets([own.x0, own.x1], [frame.x0, frame.x1])
            || meets([own.y0, own.y1], [frame.y0, frame.y1]))
}
