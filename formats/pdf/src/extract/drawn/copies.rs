//! Finds the glyphs that are painted several times almost in one place, as shadowed, outlined and
//! embossed letters are.

use std::rc::Rc;

use kurbo::Point;
use rustc_hash::FxHashMap;

use super::scene::{Brush, Item, Kind, Scene};

/// Copies are at most so many ems apart, and at most so many points. Two `l`s are further apart.
const FARTHEST_EMS: f64 = 0.12;
const FARTHEST_POINTS: f64 = 4.0;
/// A copy that is nearer than so many points leaves no edge of the one under it.
const LEAST_RELIEF: f64 = 0.15;
/// No effect has more copies than this.
const MOST_COPIES: usize = 16;

/// The positions of a scene's glyphs, by their outline and the square that they are set in.
#[derive(Default)]
pub(super) struct Copies(FxHashMap<(usize, i32, i32), Vec<usize>>);

impl Copies {
    pub fn new(scene: &Scene) -> Self {
        let mut copies = Copies::default();
        for (index, item) in scene.items.iter().enumerate() {
            if let Some(origin) = origin(item) {
                copies.0.entry(key(item, origin)).or_default().push(index);
            }
        }
        copies
    }

    /// The positions of all the copies of a glyph, with its own.
    pub fn of<'s>(&'s self, scene: &'s Scene, index: usize) -> impl Iterator<Item = usize> + 's {
        let item = &scene.items[index];
        let squares = origin(item).into_iter().flat_map(move |origin| {
            let (outline, x, y) = key(item, origin);
            let around = |at: i32| at.saturating_sub(1)..=at.saturating_add(1);
            around(x).flat_map(move |x| around(y).map(move |y| (outline, x, y)))
        });
        let near = squares.filter_map(|square| self.0.get(&square));
        let reach = (FARTHEST_EMS * em(item)).min(FARTHEST_POINTS);
        near.flat_map(|all| all.iter().copied().take(MOST_COPIES))
            .filter(move |&other| distance(item, &scene.items[other]) <= reach)
    }

    /// Whether a copy in another colour lies on the glyph, a little to one side.
    pub fn has_relief(&self, scene: &Scene, index: usize) -> bool {
        let item = &scene.items[index];
        let later = self.of(scene, index).filter(|&other| other > index);
        later.map(|other| &scene.items[other]).any(|other| {
            let differs =
                matches!((&item.brush, &other.brush), (Brush::Colour(a), Brush::Colour(b)) if a != b);
            differs && distance(item, other) >= LEAST_RELIEF
        })
    }
}

fn origin(item: &Item) -> Option<Point> {
    match item.kind {
        Kind::Glyph(origin) => Some(origin),
        _ => None,
    }
}

/// A glyph's own units are thousandths of an em.
fn em(item: &Item) -> f64 {
    1000.0 * item.transform.determinant().abs().sqrt()
}

/// Between the corners of their bounds, which also tells two sizes apart.
fn distance(a: &Item, b: &Item) -> f64 {
    let far_corner = |item: &Item| Point::new(item.bounds.x1, item.bounds.y1);
    a.bounds.origin().distance(b.bounds.origin()).max(far_corner(a).distance(far_corner(b)))
}

fn key(item: &Item, origin: Point) -> (usize, i32, i32) {
    let square = |at: f64| (at / FARTHEST_POINTS).floor() as i32;
    (Rc::as_ptr(&item.path).addr(), square(origin.x), square(origin.y))
}
