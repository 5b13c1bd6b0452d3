//! Where a drawing stands, and how large it is. Lengths are in points.

use crate::xml::dialect::EMU_PER_POINT;
use crate::xml::{Element, Tag};

const POINTS_PER_INCH: f64 = 72.0;

/// Where a float stands along one axis.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// What it is measured from, such as `page`. A column or paragraph is `text`.
    pub origin: String,
    /// Such as `center`; empty if it has an offset.
    pub alignment: String,
    pub offset: f64,
}

impl Place {
    fn new(origin: &str, alignment: Option<&str>, offset: f64) -> Place {
        let origin = if matches!(origin, "column" | "paragraph") { "text" } else { origin };
        let alignment = alignment.unwrap_or_default().to_owned();
        Place { origin: origin.to_owned(), alignment, offset }
    }
}

/// Each pair is across the page, then down it.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub size: [f64; 2],
    /// None if it stands in the line.
    pub places: Option<[Place; 2]>,
}

impl Frame {
    pub fn of(drawing: Element<'_>) -> Frame {
        let mut elements = drawing.outline(|element| element.tag() == Tag::TextBox);
        elements
            .find_map(|element| Frame::modern(element).or_else(|| Frame::legacy(element)))
            .unwrap_or_default()
    }

    /// Whether it is so long and thin that a picture in it only draws a line, as a page's rules do.
    pub fn is_rule(&self) -> bool {
        /// No letter can be read in fewer points than this.
        const THICKEST: f64 = 6.0;
        const SHORTEST: f64 = 72.0;
        let [width, height] = self.size;
        width.min(height) < THICKEST && width.max(height) > SHORTEST
    }

    /// Whether it is too small to show anything.
    pub fn is_speck(&self) -> bool {
        const LONGEST_SIDE: f64 = 3.0;
        self.size.iter().all(|&side| side > 0.0 && side <= LONGEST_SIDE)
    }

    fn modern(element: Element<'_>) -> Option<Frame> {
        let extent = element.named("wp:extent")?;
        let points = |emu: Option<i64>| emu.unwrap_or(0) as f64 / EMU_PER_POINT as f64;
        let simple = element.named("wp:simplePos").filter(|_| element.has_flag("simplePos"));
        let place = |(name, coordinate): (&str, &str)| {
            if let Some(simple) = simple {
                return Place::new("page", None, points(simple.number(coordinate)));
            }
            let Some(position) = element.subtree().find(|inner| inner.name() == name) else {
                return Place::default();
            };
            let offset = position.children().find(|child| child.name() != "wp:align");
            Place::new(
                &position.attribute("relativeFrom").unwrap_or_default(),
                position.named("wp:align").map(Element::inner),
                points(offset.and_then(|offset| offset.inner().trim().parse().ok())),
            )
        };
        let axes = [("wp:positionH", "x"), ("wp:positionV", "y")];
        Some(Frame {
            size: ["cx", "cy"].map(|side| points(extent.number(side))),
            places: (element.name() == "wp:anchor").then(|| axes.map(place)),
        })
    }

    fn legacy(element: Element<'_>) -> Option<Frame> {
        let style = element.attribute("style").filter(|_| element.name().starts_with("v:"))?;
        let length = |name: &str| vml_length(&style, name).unwrap_or(0.0);
        let mut size = ["width", "height"].map(length);
        let mut corner = [0.0; 2];
        if let [Some(from), Some(to)] = ["from", "to"].map(|end| vml_point(element, end)) {
            size = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
            corner = [0, 1].map(|axis| to[axis].min(from[axis]));
        }
        let place = |(name, edge, start): (&str, &str, f64)| {
            let origin = vml_setting(&style, &format!("mso-position-{name}-relative"));
            let alignment = vml_setting(&style, &format!("mso-position-{name}"))
                .filter(|way| *way != "absolute");
            let offset = start + length(&format!("margin-{edge}")) + length(edge);
            let offset = if alignment.is_none() { offset } else { 0.0 };
            Place::new(origin.unwrap_or("text"), alignment, offset)
        };
        let axes = [("horizontal", "left", corner[0]), ("vertical", "top", corner[1])];
        let is_floating = vml_setting(&style, "position") == Some("absolute");
        Some(Frame { size, places: is_floating.then(|| axes.map(place)) })
    }

    pub fn offsets(&self) -> [f64; 2] {
        self.places.as_ref().map_or([0.0; 2], |places| places.each_ref().map(|place| place.offset))
    }

    /// What its offsets are measured from, or how it is aligned; empty if it stands in the line.
    pub fn origins(&self) -> String {
        let places = self.places.iter().flatten();
        places.flat_map(|place| [&place.origin, " ", &place.alignment, ";"]).collect()
    }
}

/// Whether the text runs on under or over a VML shape, and does not flow around it.
pub(super) fn vml_is_unwrapped(shape: Element<'_>) -> bool {
    let wrap = shape.named("w10:wrap").and_then(|wrap| wrap.attribute("type"));
    wrap.is_none_or(|wrap| wrap == "none")
}

/// Whether the style of a VML shape puts it behind the text.
pub(super) fn vml_is_behind(style: &str) -> bool {
    vml_setting(style, "z-index").is_some_and(|index| index.starts_with('-'))
}

/// One value of a style such as `position:absolute;width:2in`.
pub(super) fn vml_setting<'s>(style: &'s str, name: &str) -> Option<&'s str> {
    style.split(';').find_map(|setting| setting.trim().strip_prefix(name)?.strip_prefix(':'))
}

/// 0 if the style lacks it, and none if its unit is not known.
pub(super) fn vml_length(style: &str, name: &str) -> Option<f64> {
    vml_points(vml_setting(style, name).unwrap_or("0"))
}

/// An end of a line, such as `0,12pt`.
fn vml_point(line: Element<'_>, end: &str) -> Option<[f64; 2]> {
    let point = line.attribute(end)?;
    let (x, y) = point.split_once(',')?;
    Some([vml_points(x)?, vml_points(y)?])
}

fn vml_points(value: &str) -> Option<f64> {
    let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
    let points = match unit.trim() {
        "" | "pt" => 1.0,
        "in" => POINTS_PER_INCH,
        "cm" => POINTS_PER_INCH / 2.54,
        "mm" => POINTS_PER_INCH / 25.4,
        "px" => POINTS_PER_INCH / 96.0,
        _ => return None,
    };
    Some(number.trim().parse::<f64>().ok()? * points)
}
