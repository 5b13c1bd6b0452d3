//! Writes content streams. Callers draw on the page as it is displayed, with y growing downwards.

use kurbo::{Affine, Point, Rect};
use lopdf::Object;
use onediff_model::MarkLine;
use onediff_pages::Stretch;

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const QUIET: Colour = [0x55, 0x5B, 0x66];
pub(super) const INK: Colour = [0x1F, 0x23, 0x28];

/// The names of the fonts in a page's resources: Helvetica, and its bold.
pub(super) const FONTS: [&str; 2] = ["OneDiffR", "OneDiffB"];

/// Type of more points than this gets no heavier or deeper lines: a watermark's would strike
/// through the body.
const LARGEST_TYPE: f64 = 24.0;
/// The width, in ems, of a single line, and of each of two.
const SINGLE_LINE: f64 = 0.06;
pub(super) const THIN_LINE: f64 = 0.045;

/// A content stream in the making.
#[derive(Default)]
pub(super) struct Pen {
    pub content: Vec<u8>,
    /// From the caller's coordinates to the stream's.
    pub transform: Affine,
    /// All the points so far, in the stream's coordinates.
    pub bounds: Option<Rect>,
}

/// Numbers for an array of a dictionary, to a hundredth of a point.
pub(super) fn numbers(values: impl IntoIterator<Item = f64>) -> Vec<Object> {
    values.into_iter().map(|value| Object::Real((value * 100.0).round() / 100.0)).collect()
}

pub(super) fn rectangle(area: Rect) -> Vec<Object> {
    numbers([area.x0, area.y0, area.x1, area.y1])
}

pub(super) fn corners(area: Rect) -> [Point; 4] {
    [(area.x0, area.y0), (area.x1, area.y0), (area.x1, area.y1), (area.x0, area.y1)]
        .map(Point::from)
}

impl Pen {
    pub fn new(transform: Affine) -> Self {
        Pen { transform, ..Pen::default() }
    }

    /// Writes operands, to three decimals, and their operator.
    pub fn op(&mut self, operands: &[f64], operator: &str) -> &mut Self {
        for operand in operands {
            let thousandths = (operand.clamp(-1e9, 1e9) * 1000.0).round() as i64;
            let (whole, fraction) =
                (thousandths.unsigned_abs() / 1000, thousandths.unsigned_abs() % 1000);
            let digit = |value: u64, place: u32| b'0' + (value / 10u64.pow(place) % 10) as u8;
            self.content.extend((thousandths < 0).then_some(b'-'));
            self.content.extend((0..=whole.max(1).ilog10()).rev().map(|place| digit(whole, place)));
            if fraction > 0 {
                self.content.push(b'.');
                self.content.extend(
                    (0..3)
                        .rev()
                        .filter(|&place| fraction % 10u64.pow(place + 1) > 0)
                        .map(|place| digit(fraction, place)),
                );
            }
            self.content.push(b' ');
        }
        self.content.extend(operator.as_bytes());
        self.content.push(b'\n');
        self
    }

    /// Sets the colour of both fills and strokes.
    pub fn colour(&mut self, colour: Colour) -> &mut Self {
        let channels = colour.map(|channel| f64::from(channel) / 255.0);
        self.op(&channels, "rg").op(&channels, "RG")
    }

    /// Adds lines through `points` to the path.
    pub fn path(&mut self, points: impl IntoIterator<Item = Point>) -> &mut Self {
        for (index, point) in points.into_iter().enumerate() {
            let point = self.transform * point;
            self.bounds = Some(
                self.bounds
                    .map_or(Rect::from_points(point, point), |bounds| bounds.union_pt(point)),
            );
            self.op(&[point.x, point.y], if index == 0 { "m" } else { "l" });
        }
        self
    }

    pub fn stroke(&mut self, width: f64) -> &mut Self {
        self.op(&[width], "w S")
    }

    /// Draws a mark's lines through or under a stretch, in its own coordinates.
    pub fn lines(&mut self, line: MarkLine, stretch: &Stretch) -> &mut Self {
        self.lines_from(
            line,
            Point::new(stretch.left, stretch.baseline),
            stretch.right - stretch.left,
            stretch.size,
        )
    }

    /// The same for words that begin at a point of their baseline.
    pub fn lines_from(
        &mut self,
        line: MarkLine,
        start: Point,
        length: f64,
        size: f64,
    ) -> &mut Self {
        let strokes = line.strokes();
        let weight = size.min(LARGEST_TYPE);
        for &(depth, dash) in strokes {
            let y = start.y + f64::from(depth) * if depth < 0.0 { size } else { weight };
            self.op(
                &[],
                &if dash.is_finite() { format!("q [{dash}] 0 d") } else { "q".to_owned() },
            );
            self.path([Point::new(start.x, y), Point::new(start.x + length, y)]);
            self.stroke(weight * if strokes.len() == 1 { SINGLE_LINE } else { THIN_LINE })
                .op(&[], "Q");
        }
        self
    }

    pub fn fill_box(&mut self, area: Rect) -> &mut Self {
        self.path(corners(area)).op(&[], "f")
    }

    /// Shows Windows-1252 text from a point of its baseline.
    pub fn text(&mut self, text: &[u8], is_bold: bool, size: f64, at: Point) -> &mut Self {
        let matrix = self.transform * Affine::translate(at.to_vec2()) * Affine::FLIP_Y;
        self.content.extend([b"BT /", FONTS[usize::from(is_bold)].as_bytes(), b" "].concat());
        self.op(&[size], "Tf").op(&matrix.as_coeffs(), "Tm").content.push(b'(');
        for &byte in text {
            self.content.extend(b"()\\".contains(&byte).then_some(b'\\'));
            self.content.push(byte);
        }
        self.op(&[], ") Tj ET")
    }

    /// Shows what lies within `window` of a form, whose bottom left corner is put at `corner`.
    pub fn form(&mut self, name: &str, corner: Point, window: Rect) -> &mut Self {
        let matrix = self.transform * Affine::translate(corner.to_vec2()) * Affine::FLIP_Y;
        self.op(&[], "q").path(corners(window)).op(&[], "h W n").op(&matrix.as_coeffs(), "cm");
        self.op(&[], &format!("/{name} Do Q"))
    }
}
