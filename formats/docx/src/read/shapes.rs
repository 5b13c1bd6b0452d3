//! What is compared of a drawing beside its content: its place, size, outline and look.

use onediff_model::{Aspect, LAYOUT};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::digests::digest_element;
use super::frame::{Frame, vml_setting};
use super::overflow::lines_before_cut;
use super::paint::{Paint, Tone};
use crate::shown::{is_effect, is_outside_drawing, shown_attribute};
use crate::xml::dialect::EMU_PER_POINT;
use crate::xml::{Element, Tag, unescape};

/// In points: the margins that a text box has at its left and right together.
const BOX_INSETS: f64 = 14.0;
/// DrawingML states angles in these parts of a degree.
const PARTS_PER_DEGREE: f64 = 60_000.0;
/// An outline with no more corners than this is a line or a frame.
const CORNERS_OF_A_FRAME: usize = 5;
/// Programs scale the points of an outline differently, so they count in these parts of its box.
const OUTLINE_STEPS: f64 = 32.0;
/// The attributes that hold a drawing's alternative text.
const REMARKS: [&str; 3] = ["descr", "alt", "title"];

/// How a picture is turned.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Turn {
    /// Clockwise, from 0 to 359.
    pub degrees: i64,
    pub flips: [bool; 2],
}

impl Turn {
    /// The turn that an `a:xfrm` or a VML shape states.
    pub fn of(element: Element<'_>) -> Option<Turn> {
        let (degrees, flips) = if element.name() == "a:xfrm" {
            let angle = element.number("rot").unwrap_or(0) as f64 / PARTS_PER_DEGREE;
            (angle, ["flipH", "flipV"].map(|name| element.has_flag(name)))
        } else if element.name().starts_with("v:") {
            let style = element.attribute("style")?;
            let angle = vml_setting(&style, "rotation").unwrap_or("0");
            let angle = match angle.strip_suffix("fd") {
                Some(parts) => parts.parse::<f64>().ok()? / 65_536.0,
                None => angle.parse().ok()?,
            };
            let flip = vml_setting(&style, "flip").unwrap_or_default();
            (angle, ['x', 'y'].map(|axis| flip.contains(axis)))
        } else {
            return None;
        };
        let turn = Turn { degrees: (degrees.round() as i64).rem_euclid(360), flips };
        (turn != Turn::default()).then_some(turn)
    }

    pub fn digest(self, digest: &mut Xxh3) {
        digest.update(&self.degrees.to_le_bytes());
        digest.update(&self.flips.map(u8::from));
    }
}

/// Adds the points of a freehand outline, and says whether the element is one.
pub(super) fn digest_freeform(element: Element<'_>, digest: &mut Xxh3) -> bool {
    match element.name() {
        "a:path" => {
            let points = || element.subtree().filter(|inner| inner.name() == "a:pt");
            let is_curved = element.children().any(|step| step.name().ends_with("BezTo"));
            if !is_curved && points().count() <= CORNERS_OF_A_FRAME {
                return false;
            }
            let sides = ["w", "h"].map(|side| element.number(side).unwrap_or(1).max(1) as f64);
            for point in points() {
                for (axis, side) in ["x", "y"].into_iter().zip(sides) {
                    let share = point.number(axis).unwrap_or(0) as f64 / side;
                    digest.update(&((share * OUTLINE_STEPS).round() as i64).to_le_bytes());
                }
            }
            true
        }
        "v:shape" | "v:polyline" | "v:curve" | "o:ink" => {
            let path = ["path", "points", "control1", "i"]
                .into_iter()
                .find_map(|name| element.attribute(name));
            let is_free = |path: &str| {
                matches!(element.name(), "v:curve" | "o:ink")
                    || path.contains(['c', 'v'])
                    || path.matches(',').count() > 2 * CORNERS_OF_A_FRAME
            };
            let Some(path) = path.filter(|path| is_free(path)) else { return false };
            digest.update(path.as_bytes());
            true
        }
        name => name.ends_with(":contentPart"),
    }
}

/// The name of a ready-made outline, unless it is a rectangle or a line.
fn preset_outline(element: Element<'_>) -> Option<String> {
    match element.name() {
        "v:oval" => Some("ellipse".to_owned()),
        "v:roundrect" => Some("roundRect".to_owned()),
        "a:prstGeom" => {
            let name = element.attribute("prst")?;
            (!matches!(&*name, "rect" | "line" | "straightConnector1")).then(|| name.into_owned())
        }
        _ => None,
    }
}

/// Whether the element makes a picture paler, darker or see-through.
fn alters_colours(element: Element<'_>) -> bool {
    match element.name() {
        "a:lum" | "a:alphaModFix" => is_effect(element),
        "a:biLevel" | "a:clrChange" | "a:clrRepl" | "a:duotone" | "a:blur" => true,
        "v:imagedata" => {
            ["gain", "blacklevel", "bilevel"].iter().any(|name| element.attribute(name).is_some())
        }
        _ => false,
    }
}

/// What the paint of a drawing's shapes means: a filled box is ticked, a line over words strikes
/// them, and words on a dark ground cannot be read. Any other colour is a matter of form.
pub(super) fn paint_aspect(paints: &[Paint], has_words: bool, meets_text: bool) -> Aspect {
    let meanings: Vec<u8> = paints
        .iter()
        .flat_map(|paint| {
            let is_dark = paint.fill == Tone::Dark && (has_words || meets_text);
            let is_filled = paint.fill.shows() && !has_words;
            [is_dark, is_filled, paint.line.shows() && meets_text && !has_words]
        })
        .map(u8::from)
        .collect();
    Aspect::substantive("fill or line", if meanings.contains(&1) { xxh3_64(&meanings) } else { 0 })
}

/// `meets_text` says that it lies over the text or behind it. `finish` is that of [`finish`], or
/// empty where it is not needed.
pub(super) fn aspects(
    drawing: Element<'_>,
    frame: &Frame,
    meets_text: bool,
    finish: Vec<Aspect>,
) -> Vec<Aspect> {
    let whole = |lengths: &[f64]| lengths.iter().map(|length| length.round() as i32).collect();
    let place = xxh3_64(frame.origins().as_bytes());
    let mut aspects = if meets_text {
        let lengths = whole(&[frame.offsets(), frame.size].concat());
        let is_clear = drawing.subtree().any(is_see_through);
        vec![Aspect {
            lengths,
            ..Aspect::substantive("place over the text", place ^ u64::from(is_clear))
        }]
    } else {
        vec![
            Aspect { lengths: whole(&frame.offsets()), ..Aspect::minor("position", place) },
            Aspect { lengths: whole(&frame.size), ..Aspect::minor("size", 0) },
        ]
    };
    if frame.is_speck() {
        aspects.push(Aspect::substantive("size", 1));
    }
    let (mut outline, mut colours) = (Xxh3::new(), Xxh3::new());
    for element in own_elements(drawing) {
        if let Some(name) = preset_outline(element) {
            outline.update(name.as_bytes());
        }
        if matches!(element.name(), "a:headEnd" | "a:tailEnd") && element.has_flag("type") {
            outline.update(element.name().as_bytes());
        }
        if alters_colours(element) {
            digest_element(element, |name| !name.ends_with("title"), &mut colours);
        }
    }
    aspects.push(Aspect::substantive("outline", outline.digest()));
    aspects.push(Aspect::substantive("brightness", colours.digest()));
    aspects.extend(finish);
    aspects.extend(group_aspects(drawing));
    aspects
        .extend(cut(drawing, frame).map(|lines| Aspect::substantive("room for the text", lines)));
    aspects
}

/// The minor aspects that no place or size tells. `look` is that of the parts that it refers to.
pub(super) fn finish(drawing: Element<'_>, look: u64) -> Vec<Aspect> {
    let [mut remarks, mut fills, mut rest] = std::array::from_fn(|_| Xxh3::new());
    for element in own_elements(drawing) {
        let mut own: Vec<_> = element
            .attributes()
            .filter_map(|(name, value)| Some((REMARKS.iter().position(|own| *own == name)?, value)))
            .collect();
        own.sort();
        for (_, remark) in own {
            remarks.update(unescape(remark).trim().as_bytes());
        }
        fills.update(fill_of(element).unwrap_or_default().as_bytes());
        digest_layout(element, &mut rest);
    }
    vec![
        Aspect::minor("alternative text", remarks.digest()),
        Aspect::minor("fill", fills.digest()),
        Aspect::minor("look", look),
        Aspect::minor(LAYOUT, rest.digest()),
    ]
}

fn own_elements(drawing: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    drawing.outline(is_outside_drawing).filter(|&element| !is_outside_drawing(element))
}

fn is_see_through(element: Element<'_>) -> bool {
    element.name() == "wps:spPr"
        && element.children().any(|fill| match fill.name() {
            "a:noFill" => true,
            "a:solidFill" => fill.subtree().any(|inner| inner.name() == "a:alpha"),
            _ => false,
        })
}

/// How many shapes a group has, and where each stands in it; nothing for a lone shape.
fn group_aspects(drawing: Element<'_>) -> Vec<Aspect> {
    let mut count = 0;
    let mut lengths = Vec::new();
    let mut styles = Xxh3::new();
    for element in drawing.outline(is_outside_drawing) {
        match element.name() {
            "wps:wsp" | "pic:pic" => count += 1,
            "v:shape" | "v:rect" | "v:roundrect" | "v:oval" | "v:line" | "v:polyline" => {
                count += 1;
                for name in ["style", "from", "to"] {
                    styles.update(element.attribute(name).unwrap_or_default().as_bytes());
                }
            }
            "a:xfrm" => {
                let values = element.children().flat_map(Element::attributes);
                let numbers = values.filter_map(|(_, value)| value.parse::<i64>().ok());
                lengths.extend(numbers.map(|emu| (emu / EMU_PER_POINT) as i32));
            }
            _ => {}
        }
    }
    if count < 2 {
        return Vec::new();
    }
    let arrangement = Aspect { lengths, ..Aspect::minor("arrangement", styles.digest()) };
    vec![Aspect::substantive("number of shapes", count), arrangement]
}

/// The colour of a shape, in small letters, unless that is white.
fn fill_of(element: Element<'_>) -> Option<String> {
    let colour = match element.name() {
        "wps:spPr" => element.named("a:solidFill")?.children().next()?.attribute("val")?,
        _ => element.attribute("fillcolor")?,
    };
    let colour = colour.trim_start_matches('#').split(' ').next()?.to_lowercase();
    (!matches!(colour.as_str(), "ffffff" | "white" | "bg1" | "lt1")).then_some(colour)
}

/// Adds all that no other aspect has. An element that only holds others says nothing itself.
fn digest_layout(element: Element<'_>, digest: &mut Xxh3) {
    let is_told = matches!(
        element.local_name(),
        "extent"
            | "ext"
            | "posOffset"
            | "align"
            | "positionH"
            | "positionV"
            | "docPr"
            | "cNvPr"
            | "Choice"
            | "inline"
            | "graphicData"
            | "blip"
            | "avLst"
            | "fillRect"
            | "srcRect"
    );
    let has_settings = element.attributes().any(|(name, _)| !name.starts_with("xmlns"));
    let is_origin =
        element.name() == "a:off" && ["x", "y"].iter().all(|axis| element.number(axis) == Some(0));
    if !is_told && !is_origin && (has_settings || element.is_leaf()) {
        let counts = |name: &str| {
            !matches!(name, "style" | "type" | "w:dxaOrig" | "w:dyaOrig")
                || !element.name().starts_with(['v', 'w'])
        };
        digest_element(
            element,
            |name| counts(name) && shown_attribute(element, name, "".into()).is_some(),
            digest,
        );
    }
}

/// How many lines a lone text box shows, if it does not grow with its text and has too much.
fn cut(drawing: Element<'_>, frame: &Frame) -> Option<u64> {
    let elements = || drawing.outline(|element| element.tag() == Tag::TextBox);
    let mut boxes = elements().filter(|element| element.tag() == Tag::TextBox);
    let text = boxes.next().filter(|_| boxes.next().is_none())?;
    let has_room = elements().any(|element| {
        matches!(element.name(), "a:spAutoFit" | "wpg:wgp" | "wpc:wpc" | "v:group")
            || element.attribute("vert").is_some_and(|direction| direction != "horz")
            || element.attribute("style").is_some_and(|style| style.contains("fit-shape-to-text:t"))
    });
    let [width, height] = frame.size;
    lines_before_cut(text, width - BOX_INSETS, height).filter(|_| !has_room && height > 0.0)
}
