//! The shapes of a Type 3 font, each of which is a content stream (ISO 32000-1, 9.6.5).

use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Dict, Object};
use kurbo::{Affine, BezPath, Point, Rect, Shape};

/// No letter has more segments than this.
const MOST_SEGMENTS: usize = 500;

/// What a glyph's program fills, in thousandths of an em; none if it does more than fill a path.
pub(super) fn outline(font: &Dict<'_>, program: &[u8]) -> Option<BezPath> {
    let mut path = BezPath::new();
    let mut instructions = UntypedIter::new(program);
    while let Some(instruction) = instructions.next() {
        let number = |operand: &Object<'_>| match operand {
            Object::Number(number) => Some(number.as_f64()),
            _ => None,
        };
        let numbers: Vec<f64> = instruction.operands().map(number).collect::<Option<_>>()?;
        if path.elements().len() > MOST_SEGMENTS {
            return None;
        }
        let current = path.current_position();
        let point = Point::new;
        match (&**instruction.operator, &numbers[..], current) {
            (b"m", &[x, y], _) => path.move_to((x, y)),
            (b"re", &[x, y, width, height], _) => {
                path.extend(Rect::new(x, y, x + width, y + height).path_elements(0.0))
            }
            (b"l", &[x, y], Some(_)) => path.line_to((x, y)),
            (b"c", &[a, b, c, d, x, y], Some(_)) => path.curve_to((a, b), (c, d), (x, y)),
            (b"v", &[c, d, x, y], Some(from)) => path.curve_to(from, point(c, d), point(x, y)),
            (b"y", &[a, b, x, y], Some(_)) => path.curve_to((a, b), (x, y), (x, y)),
            (b"h", _, Some(_)) => path.close_path(),
            (b"d0" | b"d1" | b"f" | b"f*" | b"q" | b"Q", ..) => {}
            _ => return None,
        }
    }
    Some(Affine::scale(1000.0) * Affine::new(font.get::<[f64; 6]>("FontMatrix")?) * path)
}
