//! Checks that a glyph has the shape of the character that its font names.
//!
//! A map may say `5` for the glyph that shows a 7, by fraud or by a
//! producer's mistake. The outline is compared with those of the standard fonts. It is read as
//! another text only if it is unlike the stated one in every face, and very like the other.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use hayro_font::{Font, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont};
use kurbo::{Affine, BezPath, ParamCurve, PathSeg, Point, Rect};

/// The rows and columns of the grid on which a shape is compared.
const SIDE: usize = 24;
/// Shapes of which no more than this share lies away from the other are one letter.
const ALIKE: f32 = 0.05;
/// The shape of another text must be nearer than this, and so many times nearer than the stated
/// one.
const SURE: f32 = 0.02;
const CLEARER: f32 = 4.0;
/// Where the program's own table names another character, that need only be so many times nearer.
const CLEARER_IF_NAMED: f32 = 2.0;
/// How much, in thousandths of an em, the tops and bottoms of one letter differ between typefaces.
const HEIGHT_SLACK: f64 = 130.0;
/// A narrow shape is not stretched to less than this share of its height, or `l` would be a block.
const NARROWEST: f64 = 0.5;
/// With so many, a cubic quarter of an `O` strays by a sixth of a cell at most.
const CHORDS_TO_A_CURVE: u8 = 6;

const FACES: [StandardFont; 8] = [
    StandardFont::Helvetica,
    StandardFont::TimesRoman,
    StandardFont::HelveticaBold,
    StandardFont::TimesBold,
    StandardFont::TimesItalic,
    StandardFont::HelveticaOblique,
    StandardFont::TimesBoldItalic,
    StandardFont::Courier,
];
const CHARACTERS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz$%";
/// Characters that one shape stands for in some typeface or other.
const TWINS: [&str; 4] = ["0Oo", "1IiLlJj", "9gq", "ad"];

/// An outline on the grid.
#[derive(Clone, Copy)]
struct Letterform {
    rows: [u32; SIDE],
    /// The rows with each cell's neighbours added.
    near: [u32; SIDE],
    /// In thousandths of an em.
    bounds: Rect,
}

/// The character that an outline shows, if that is surely not the `stated` one. `named` is what the
/// font program's own table calls it.
pub(super) fn belied(outline: &BezPath, stated: char, named: Option<char>) -> Option<char> {
    CHARACTERS.find(stated)?;
    let own = Letterform::new(outline)?;
    let distance = |character: char| {
        let faces = (0..FACES.len()).filter_map(|face| standard(face, character));
        let mut nearest = 1.0f32;
        for other in faces {
            nearest = nearest.min(own.distance(other));
            if character == stated && nearest <= ALIKE {
                break;
            }
        }
        nearest
    };
    let mut to_stated = distance(stated);
    if to_stated <= ALIKE {
        return None;
    }
    // Small capitals have the shape of the other case.
    let is_twin = |other: char| {
        other.eq_ignore_ascii_case(&stated)
            || TWINS.iter().any(|twins| twins.contains(stated) && twins.contains(other))
    };
    to_stated = CHARACTERS.chars().filter(|&c| is_twin(c)).map(distance).fold(to_stated, f32::min);
    if to_stated <= ALIKE {
        return None;
    }
    let is_level = |character: char| {
        let mut faces = (0..FACES.len()).filter_map(|face| standard(face, character));
        faces.any(|other| {
            (own.bounds.y0 - other.bounds.y0).abs().max((own.bounds.y1 - other.bounds.y1).abs())
                < HEIGHT_SLACK
        })
    };
    let others = CHARACTERS.chars().filter(|&other| !is_twin(other) && is_level(other));
    let (nearest, to_nearest) =
        others.map(|other| (other, distance(other))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_sure = to_nearest < SURE && CLEARER * to_nearest < to_stated;
    let is_confirmed =
        |&other: &char| !is_twin(other) && CLEARER_IF_NAMED * distance(other) < to_stated;
    named.filter(is_confirmed).or(is_sure.then_some(nearest))
}

/// The share of the ink of two outlines that lies away from the other's, if they are as tall.
pub(super) fn distance(a: &BezPath, b: &BezPath) -> Option<f32> {
    let (a, b) = (Letterform::new(a)?, Letterform::new(b)?);
    let step = (a.bounds.y0 - b.bounds.y0).abs().max((a.bounds.y1 - b.bounds.y1).abs());
    (step < HEIGHT_SLACK).then(|| a.distance(&b))
}

/// A character of a standard font. Each is loaded once, when it is first needed.
fn standard(face: usize, character: char) -> Option<&'static Letterform> {
    type Face = [OnceLock<Option<Letterform>>; CHARACTERS.len()];
    static LOADED: [OnceLock<Box<Face>>; FACES.len()] = [const { OnceLock::new() }; FACES.len()];
    thread_local! {
        /// Fonts cannot be shared between threads.
        static FONTS: [OnceCell<Option<Font<'static>>>; FACES.len()] = Default::default();
    }
    let load = || {
        FONTS.with(|fonts| {
            let font = fonts[face].get_or_init(|| load_face(FACES[face])).as_ref()?;
            match font.glyph(font.map_code(character.into()), character.into()) {
                FontGlyph::Outline(glyph) => Letterform::new(&glyph.outline()),
                FontGlyph::Type3(_) => None,
            }
        })
    };
    let letters = LOADED[face].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
    letters[CHARACTERS.find(character)?].get_or_init(load).as_ref()
}

fn load_face(face: StandardFont) -> Option<Font<'static>> {
    let programs: FontResolverFn = Arc::new(|query| match query {
        FontQuery::Standard(font) => Some(font.get_font_data()),
        FontQuery::Fallback(_) => None,
    });
    FontCache::new().standard_font(face, &programs)
}

/// The nearest border between two rows or columns.
fn nearest_cell(at: f64) -> usize {
    usize::from((at + 0.5) as u8).min(SIDE)
}

/// Visits the outline on the grid as straight lines. Even steps are near enough on so coarse a grid,
/// and much faster than finding the best ones.
fn for_each_chord(outline: &BezPath, to_grid: Affine, mut visit: impl FnMut(Point, Point)) {
    for segment in outline.segments().map(|segment| to_grid * segment) {
        let chords = match segment {
            PathSeg::Line(_) => 1,
            PathSeg::Quad(_) => CHORDS_TO_A_CURVE / 2,
            PathSeg::Cubic(_) => CHORDS_TO_A_CURVE,
        };
        let mut from = segment.start();
        for chord in 1..chords {
            let to = segment.eval(f64::from(chord) / f64::from(chords));
            visit(from, to);
            from = to;
        }
        visit(from, segment.end());
    }
}

impl Letterform {
    fn new(outline: &BezPath) -> Option<Self> {
        let bounds = Some(outline.control_box()).filter(|own| own.area().is_normal())?;
        let width = bounds.width().max(NARROWEST * bounds.height());
        let to_grid = Affine::scale_non_uniform(SIDE as f64 / width, SIDE as f64 / bounds.height())
            * Affine::translate((width / 2.0 - bounds.center().x, -bounds.y0));
        // By how much the winding number changes at each cell.
        let mut steps = [[0i16; SIDE + 1]; SIDE];
        for_each_chord(outline, to_grid, |from, to| {
            let rows = nearest_cell(from.y.min(to.y))..nearest_cell(from.y.max(to.y));
            if rows.is_empty() {
                return;
            }
            let slope = (to.x - from.x) / (to.y - from.y);
            let direction = if to.y > from.y { 1 } else { -1 };
            let mut x = from.x + (rows.start as f64 + 0.5 - from.y) * slope;
            for row in &mut steps[rows] {
                let step = &mut row[nearest_cell(x)];
                *step = step.wrapping_add(direction);
                x += slope;
            }
        });
        let rows = steps.map(|steps| {
            let (mut row, mut winding) = (0u32, 0i16);
            for (column, step) in steps[..SIDE].iter().enumerate() {
                winding = winding.wrapping_add(*step);
                row |= u32::from(winding != 0) << (column + 1);
            }
            row
        });
        let near = std::array::from_fn(|row| {
            let all = rows[row.saturating_sub(1)..(row + 2).min(SIDE)].iter().fold(0, |a, b| a | b);
            all | all << 1 | all >> 1
        });
        Some(Letterform { rows, near, bounds })
    }

    /// The share of the ink of both that lies away from the other's.
    fn distance(&self, other: &Letterform) -> f32 {
        let (mut ink, mut away) = (0, 0);
        for row in 0..SIDE {
            ink += self.rows[row].count_ones() + other.rows[row].count_ones();
            away += (self.rows[row] & !other.near[row]).count_ones()
                + (other.rows[row] & !self.near[row]).count_ones();
        }
        away as f32 / ink.max(1) as f32
    }
}
