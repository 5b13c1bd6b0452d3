//! Marks as standard annotations (ISO 32000-1, 12.5.6), each with an appearance so that all viewers
//! draw it alike.

use kurbo::{Affine, Point, Rect};
use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use onediff_model::HouseStyle;
use onediff_pages::Stretch;

use super::marks::{Look, Mark};
use super::pen::{Colour, Pen, THIN_LINE, corners, numbers, rectangle};
use crate::MarkOptions;
use crate::extract::PageFacts;
use crate::output::Output;

const PRINT: i64 = 1 << 2;
/// Faint enough for the words to be read through it, in viewers that do not blend.
const TINT: f64 = 0.1;
/// The width, in points, of the frame around a picture.
const FRAME: f64 = 1.5;

/// The sizes of a caret, in points: large enough to be seen, and small enough to keep to its line.
const LEAST_CARET: f64 = 6.0;
const LARGEST_CARET: f64 = 14.0;
const PICTURE_CARET: f64 = 10.0;

/// Where a note for the whole file stands on its first page.
const CAUTION: Rect = Rect::new(12.0, 12.0, 36.0, 36.0);
/// How much of the page a jump to a mark shows above it, in points.
pub(super) const HEADROOM: f64 = 72.0;

/// What all the annotations of a file share.
pub(super) struct Annotator {
    style: HouseStyle,
    resources: ObjectId,
    author: Object,
    date: Option<Object>,
    /// The last change, and how many annotations it has.
    named: (usize, usize),
}

impl Annotator {
    pub fn new(output: &mut Output<'_>, options: &MarkOptions) -> Self {
        let digits =
            |date: &String| date.chars().filter(char::is_ascii_digit).take(14).collect::<String>();
        Annotator {
            resources: output.add(dictionary! {
                "ExtGState" => dictionary! { "Tint" => dictionary! { "ca" => TINT } },
            }),
            author: lopdf::text_string(if options.author.is_empty() {
                "onediff"
            } else {
                &options.author
            }),
            date: options
                .date
                .as_ref()
                .map(|date| Object::string_literal(format!("D:{}Z", digits(date)))),
            named: (0, 0),
            style: options.style.clone(),
        }
    }

    /// Adds a note at the top left of a page, for a file without a summary to say that the
    /// comparison is incomplete.
    pub fn add_caution(&self, output: &mut Output<'_>, to_user: Affine) -> ObjectId {
        let text = "Incomplete: something could not be read, so changes may be missing.";
        output.add(dictionary! {
        "Type" => "Annot",
        "Subtype" => "Text",
        "Rect" => rectangle(to_user.transform_rect_bbox(CAUTION)),
        "NM" => Object::string_literal("onediff-incomplete"),
        "F" => PRINT,
        "Open" => true,
        "T" => self.author.clone(),
        "Contents" => lopdf::text_string(text),
        })
    }

    /// Adds the annotation for those of a mark's stretches that are on one page; with none, its
    /// caret.
    pub fn add(
        &mut self,
        output: &mut Output<'_>,
        mark: &Mark,
        stretches: &[Stretch],
        to_user: Affine,
    ) -> ObjectId {
        let mut pen = Pen::default();
        let is_first = stretches.first().is_none_or(|first| first.page == mark.point.page);
        if !stretches.is_empty() {
            draw(&mut pen, mark.look, &self.style, stretches, to_user);
        }
        if let Some(colour) = mark.caret(&self.style).filter(|_| is_first) {
            caret(&mut pen, colour, &mark.point, to_user);
        }
        let area = pen.bounds.unwrap_or_default().inflate(1.0, 1.0);
        let form = dictionary! {
            "Subtype" => "Form",
            "BBox" => rectangle(area),
            "Resources" => self.resources,
        };
        let appearance = output.add(Stream::new(form, pen.content));

        let subtype = match mark.look {
            _ if stretches.is_empty() => "Caret",
            _ if stretches.iter().all(|stretch| stretch.is_picture) => "Square",
            Look::Inserted | Look::MovedHere => "Underline",
            Look::Deleted | Look::MovedAway => "StrikeOut",
            Look::Restyled => "Squiggly",
        };
        let colour = mark
            .caret(&self.style)
            .filter(|_| stretches.is_empty())
            .unwrap_or(mark.look.colour(&self.style));
        self.named = (mark.change, if self.named.0 == mark.change { self.named.1 + 1 } else { 1 });
        let mut annotation = dictionary! {
            "Type" => "Annot",
            "Subtype" => subtype,
            "Rect" => rectangle(area),
            "NM" => Object::string_literal(format!("onediff-{}-{}", mark.change, self.named.1 - 1)),
            "F" => PRINT,
            "C" => numbers(colour.map(|channel| f64::from(channel) / 255.0)),
            "T" => self.author.clone(),
            "Contents" => lopdf::text_string(
                if is_first { &mark.description } else { "Continued from an earlier page" }
            ),
            "AP" => dictionary! { "N" => appearance },
        };
        if !matches!(subtype, "Caret" | "Square") {
            annotation.set(
                "QuadPoints",
                numbers(stretches.iter().flat_map(|stretch| quadrilateral(stretch, to_user))),
            );
        }
        self.date.iter().for_each(|date| annotation.set("M", date.clone()));
        output.add(annotation)
    }
}

/// In the order that viewers expect, which is not the standard's: top left, top right, bottom left,
/// bottom right.
fn quadrilateral(stretch: &Stretch, to_user: Affine) -> impl Iterator<Item = f64> {
    let points = corners(stretch.area()).map(|corner| to_user * stretch.to_page * corner);
    [0, 1, 3, 2].into_iter().flat_map(move |index| [points[index].x, points[index].y])
}

fn draw(pen: &mut Pen, look: Look, style: &HouseStyle, stretches: &[Stretch], to_user: Affine) {
    pen.colour(look.colour(style));
    if look != Look::Restyled {
        pen.op(&[], "q /Tint gs");
        for stretch in stretches {
            pen.transform = to_user * stretch.to_page;
            pen.path(corners(stretch.area()));
        }
        pen.op(&[], "f Q");
    }

    for stretch in stretches {
        pen.transform = to_user * stretch.to_page;
        if stretch.is_picture {
            let frame = corners(stretch.area());
            pen.path(frame).op(&[], "h");
            if matches!(look, Look::Deleted | Look::MovedAway) {
                pen.path([frame[0], frame[2]]).path([frame[1], frame[3]]);
            }
            pen.stroke(FRAME);
            continue;
        }
        pen.lines(look.in_style(style).line, stretch);
    }
}

/// A wedge under the baseline, with a hair up between the letters.
fn caret(pen: &mut Pen, colour: Colour, at: &Stretch, to_user: Affine) {
    let size =
        if at.is_picture { PICTURE_CARET } else { at.size.clamp(LEAST_CARET, LARGEST_CARET) };
    let point = |x: f64, y: f64| Point::new(at.left + x * size, at.baseline + y * size);
    pen.transform = to_user * at.to_page;
    pen.colour(colour)
        .path([point(0.0, -0.04), point(0.24, 0.32), point(-0.24, 0.32)])
        .op(&[], "f");
    pen.path([point(0.0, 0.0), point(0.0, -0.7)]).stroke(THIN_LINE * size);
}

/// A jump from `area` to `destination`.
pub(super) fn link(area: Rect, destination: Vec<Object>) -> Dictionary {
    dictionary! {
        "Type" => "Annot",
        "Subtype" => "Link",
        "Rect" => rectangle(area),
        "Border" => numbers([0.0; 3]),
        "Dest" => destination,
    }
}

/// A view of the page that shows `place`, with some lines above it.
pub(super) fn destination_at(page: ObjectId, facts: &PageFacts, place: &Stretch) -> Vec<Object> {
    let corner = Point::new(0.0, (place.foot(0.0).y - HEADROOM).max(0.0));
    destination(page, facts.to_display.inverse() * corner)
}

/// A view of a page with `point` at its top left, at whatever zoom the reader chose.
pub(super) fn destination(page: ObjectId, point: Point) -> Vec<Object> {
    [page.into(), "XYZ".into()]
        .into_iter()
        .chain(numbers([point.x, point.y]))
        .chain([Object::Null])
        .collect()
}
