//! How a shape is filled and outlined, as far as that bears on what can be read through or in it.

use super::colours::{Colour, Ground, WHITE, colour, is_alike, is_deep};
use crate::formatting::Styles;
use crate::shown::{is_outside_drawing, is_shape, share, vml_fraction};
use crate::xml::{Element, is_off};

/// How the name of the legacy shape type for a text box ends.
const BOX_TYPE: &str = "_t202";

/// A colour with no more than this share of opacity leaves no trace.
const TRACELESS: f64 = 0.03;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Clear,
    SeeThrough,
    White,
    /// Black words can be read on it. So is any colour that cannot be told, and a picture.
    Light,
    Dark,
}

impl Tone {
    fn of(colour: Option<Colour>, opacity: Option<f64>) -> Tone {
        match (colour, opacity.unwrap_or(1.0)) {
            (_, ..=TRACELESS) => Tone::Clear,
            (_, ..1.0) => Tone::SeeThrough,
            (Some(colour), _) if is_alike(colour, WHITE) => Tone::White,
            (Some(colour), _) if is_deep(colour) => Tone::Dark,
            _ => Tone::Light,
        }
    }

    /// Whether it shows on a white page.
    pub fn shows(self) -> bool {
        !matches!(self, Tone::Clear | Tone::White)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub fill: Tone,
    pub line: Tone,
    /// Whether the shape is a line, and has no inside.
    pub is_line: bool,
}

impl Paint {
    /// That of each shape of a drawing.
    pub fn all(drawing: Element<'_>, styles: &Styles) -> impl Iterator<Item = Paint> {
        drawing.outline(is_outside_drawing).filter(|&element| is_shape(element)).map(|shape| {
            let paint =
                if shape.name().starts_with("v:") { legacy(shape) } else { modern(shape, styles) };
            if paint.is_line { Paint { fill: Tone::Clear, ..paint } } else { paint }
        })
    }
}

fn modern(shape: Element<'_>, styles: &Styles) -> Paint {
    let settings = shape.children().find(|child| child.local_name() == "spPr");
    let tone = |owner: Option<Element<'_>>, reference: &str| {
        let stated =
            owner.and_then(|owner| owner.children().find(|child| child.name().ends_with("Fill")));
        let styled = shape.named("wps:style").and_then(|style| style.named(reference));
        match stated.or(styled.filter(|styled| styled.number("idx") != Some(0))) {
            None => Tone::Clear,
            Some(fill) if fill.name() == "a:noFill" => Tone::Clear,
            Some(fill) => {
                fill.children().next().map_or(Tone::Light, |colour| modern_tone(colour, styles))
            }
        }
    };
    let outline = settings.and_then(|settings| settings.named("a:prstGeom")?.attribute("prst"));
    Paint {
        fill: if shape.name() == "pic:pic" { Tone::Light } else { tone(settings, "a:fillRef") },
        line: tone(settings.and_then(|settings| settings.named("a:ln")), "a:lnRef"),
        is_line: outline.is_some_and(|name| {
            name == "line" || name.contains("Connector") && !name.starts_with("flow")
        }),
    }
}

fn modern_tone(stated: Element<'_>, styles: &Styles) -> Tone {
    let name = stated.attribute("lastClr").or_else(|| stated.attribute("val")).unwrap_or_default();
    let change = |name: &str| share(stated.named(name)?, "val");
    // Word works on lightness. Scaling each channel comes near enough to tell dark from light.
    let scale = change("a:lumMod").or_else(|| change("a:shade")).unwrap_or(1.0);
    let lift = change("a:lumOff").unwrap_or(0.0) * f64::from(u8::MAX);
    let base = named_colour(styles.theme_colour(&name).unwrap_or(&name));
    let colour = base.map(|base| base.map(|channel| (f64::from(channel) * scale + lift) as u8));
    Tone::of(colour, change("a:alpha"))
}

fn legacy(shape: Element<'_>) -> Paint {
    let tone = |switch: &str, child: &str, attribute: &str, usual: &'static str| {
        let child = shape.named(child);
        let stated = |name: &str| child.and_then(|child| child.attribute(name));
        let switch = stated("on").or_else(|| shape.attribute(switch));
        if switch.is_some_and(|value| value == "f" || is_off(&value)) {
            return Tone::Clear;
        }
        let name = stated("color").or_else(|| shape.attribute(attribute)).unwrap_or(usual.into());
        Tone::of(legacy_colour(&name), stated("opacity").and_then(|share| vml_fraction(&share)))
    };
    // Type 32 is the straight connector.
    let is_connector = shape.attribute("type").is_some_and(|kind| kind.ends_with("_t32"));
    let is_line = is_connector || shape.name() == "v:line";
    if shape.named("v:imagedata").is_some() {
        return Paint { fill: Tone::Light, line: Tone::Clear, is_line };
    }
    Paint {
        fill: tone("filled", "v:fill", "fillcolor", "white"),
        line: tone("stroked", "v:stroke", "strokecolor", "black"),
        is_line,
    }
}

/// The ground in the text box of a drawing that is one shape of one plain colour.
/// `has_usual_type` is what [`has_usual_box_type`] says of its part.
pub(super) fn ground_in_shape(drawing: Element<'_>, has_usual_type: bool) -> Ground {
    let mut shapes = drawing.outline(is_outside_drawing).filter(|&element| is_shape(element));
    let shape = shapes.next().filter(|_| shapes.next().is_none());
    let fill = shape.and_then(|shape| match shape.name().starts_with("v:") {
        true => plain_legacy_fill(shape, has_usual_type),
        false => {
            let fill = shape.named("wps:spPr")?.named("a:solidFill")?.children().next();
            named_colour(&fill.filter(|fill| fill.is_leaf())?.attribute("val")?)
        }
    });
    fill.map_or(Ground::Unknown, Ground::Filled)
}

/// Whether a part leaves the fill of a legacy text box to each box, as Word's own shape type does.
pub(super) fn has_usual_box_type(root: Element<'_>) -> bool {
    let types = root.subtree().filter(|element| element.name() == "v:shapetype");
    let mut boxes =
        types.filter(|own| own.attribute("id").is_some_and(|id| id.ends_with(BOX_TYPE)));
    boxes.all(|own| {
        own.named("v:fill").is_none()
            && ["filled", "fillcolor", "opacity"].iter().all(|name| own.attribute(name).is_none())
    })
}

/// None for a gradient, a picture, a fill that lets something through, or one that a shape type may
/// alter.
fn plain_legacy_fill(shape: Element<'_>, has_usual_type: bool) -> Option<Colour> {
    let fill = shape.named("v:fill");
    let stated = |name: &str| fill.and_then(|fill| fill.attribute(name));
    let is_plain = legacy(shape).fill != Tone::Clear
        && shape.named("v:imagedata").is_none()
        && shape.attribute("type").is_none_or(|kind| has_usual_type && kind.ends_with(BOX_TYPE))
        && stated("type").is_none_or(|kind| kind == "solid")
        && stated("opacity").or_else(|| shape.attribute("opacity")).is_none();
    let name = stated("color").or_else(|| shape.attribute("fillcolor")).unwrap_or("white".into());
    legacy_colour(&name).filter(|_| is_plain)
}

/// `#ff0000`, `white`, or `white [3201]` with the theme's colour.
fn legacy_colour(stated: &str) -> Option<Colour> {
    named_colour(stated.trim_start_matches('#').split(' ').next()?)
}

fn named_colour(name: &str) -> Option<Colour> {
    match name {
        "black" | "000" | "tx1" | "dk1" | "windowText" => Some([0; 3]),
        "white" | "fff" | "bg1" | "lt1" | "window" => Some(WHITE),
        _ => colour(name),
    }
}
