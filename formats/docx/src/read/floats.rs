//! Shapes that float behind the text or over it. Only a layout could place them exactly, so these
//! are estimates.

use rustc_hash::FxHashMap;

use super::frame::{vml_is_behind, vml_is_unwrapped, vml_length, vml_setting};
use crate::package::Package;
use crate::xml::dialect::EMU_PER_POINT;
use crate::xml::{Element, ElementId, Tag};

/// A page of heavily formatted text has about this many XML elements.
const ELEMENTS_TO_A_PAGE: u32 = 5_000;
/// In points. A header's shape that is taller than this reaches the body.
const MARGIN_HEIGHT: f64 = 100.0;
/// In points. A lower shape is a rule, and covers no letter.
const LEAST_COVER_HEIGHT: f64 = 6.0;
/// In points: the average letter, a line and the column of an ordinary contract.
const LETTER_WIDTH: f64 = 5.5;
const LINE_HEIGHT: f64 = 13.0;
const COLUMN_WIDTH: f64 = 440.0;
/// In points. A cover may start this far into its paragraph and still hide the first letter.
const SLACK: f64 = 3.0;

/// A floating shape or picture. Lengths are in points.
#[derive(Clone, Copy)]
struct Float {
    is_behind: bool,
    /// Whether the text runs on under it, and it paints more than words of its own.
    may_cover: bool,
    /// Whether it is all of one colour and has no words, and whether that colour is black.
    is_solid: bool,
    is_black: bool,
    /// From the top left of its paragraph; none if it is placed on the page.
    offset: Option<(f64, f64)>,
    width: f64,
    height: f64,
}

/// What a solid shape does to the paragraph that it is anchored in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    /// A black one hides all of it.
    Whole,
    /// One of another colour does.
    Blank,
    /// A black one may hide some of it.
    Unsure,
}

/// The floats of one part.
#[derive(Default)]
pub(super) struct Floats {
    /// The elements of those that white text may show against.
    backdrops: Vec<ElementId>,
    has_tall_backdrop: bool,
    has_page_colour: bool,
    /// The elements of those that may hide what is under them, each with whether it is tall.
    covers: Vec<(ElementId, bool)>,
    /// By the element of their paragraph.
    solid_shapes: FxHashMap<ElementId, Float>,
}

impl Floats {
    pub fn new(root: Element<'_>) -> Floats {
        let mut floats = Floats { has_page_colour: has_page_colour(root), ..Floats::default() };
        let mentions =
            |text: &str| memchr::memmem::find(root.markup().as_bytes(), text.as_bytes()).is_some();
        if !root.contains(Tag::Drawing) || !mentions("<wp:anchor") && !mentions("position:absolute")
        {
            return floats;
        }
        let mut paragraph = ElementId::ROOT;
        for element in
            root.outline(|element| element.tag() == Tag::Drawing || element.tag() == Tag::Fallback)
        {
            if element.tag() == Tag::Paragraph {
                paragraph = element.id;
            }
            let frames = element.children().filter(|_| element.tag() == Tag::Drawing);
            for float in frames.filter_map(|frame| modern(frame).or_else(|| legacy(frame))) {
                if float.is_behind {
                    floats.backdrops.push(element.id);
                    floats.has_tall_backdrop |= float.height > MARGIN_HEIGHT;
                    continue;
                }
                if float.may_cover {
                    floats.covers.push((element.id, float.height > MARGIN_HEIGHT));
                }
                if float.is_solid && float.height >= LEAST_COVER_HEIGHT {
                    let known = floats.solid_shapes.entry(paragraph).or_insert(float);
                    if float.is_black {
                        *known = float;
                    }
                }
            }
        }
        floats
    }

    /// Whether anything may lie behind this element of the part.
    pub fn has_backdrop_near(&self, element: ElementId) -> bool {
        let next =
            self.backdrops.partition_point(|&backdrop| backdrop.plus(ELEMENTS_TO_A_PAGE) < element);
        self.has_page_colour
            || self
                .backdrops
                .get(next)
                .is_some_and(|&backdrop| backdrop < element.plus(ELEMENTS_TO_A_PAGE))
    }

    /// Whether a horizontal line this far below the top of a paragraph runs through its words.
    pub fn is_among_words(paragraph: Element<'_>, top: f64) -> bool {
        let lines = (length_of_words(paragraph) / COLUMN_WIDTH).ceil();
        (SLACK..lines * LINE_HEIGHT - SLACK).contains(&top)
    }

    /// Whether the drawing may hide text. One in a header or footer must be tall to reach the body.
    pub fn may_cover(&self, drawing: Element<'_>, is_running: bool) -> bool {
        let Some(own) = drawing.descendants(Tag::Drawing).next() else { return false };
        let found = self.covers.binary_search_by_key(&own.id, |(element, _)| *element);
        found.is_ok_and(|at| !is_running || self.covers[at].1)
    }

    pub fn cover_of(&self, paragraph: Element<'_>) -> Option<Cover> {
        let shape = self.solid_shapes.get(&paragraph.id)?;
        let length = length_of_words(paragraph);
        let covers_all = shape.offset.is_some_and(|(left, top)| {
            let starts_before = left <= SLACK && top <= SLACK;
            let is_wide_enough = left + shape.width >= length.min(COLUMN_WIDTH);
            let is_high_enough =
                top + shape.height + SLACK >= (length / COLUMN_WIDTH).ceil() * LINE_HEIGHT;
            starts_before && is_wide_enough && is_high_enough
        });
        // A shape of another colour may be a frame or a rule, so it must also reach the first line.
        let is_on_line =
            shape.offset.is_some_and(|(_, top)| top + shape.height + SLACK >= LINE_HEIGHT);
        match (covers_all && length > 0.0, shape.is_black) {
            (true, true) => Some(Cover::Whole),
            (false, true) => Some(Cover::Unsure),
            (true, false) if is_on_line => Some(Cover::Blank),
            (_, false) => None,
        }
    }
}

/// In points, as one line.
fn length_of_words(paragraph: Element<'_>) -> f64 {
    let texts = paragraph
        .outline(|element| element.tag() == Tag::Drawing)
        .filter(|element| element.tag() == Tag::Text);
    LETTER_WIDTH * texts.map(|text| text.text().chars().count()).sum::<usize>() as f64
}

/// Whether a page colour, or a shape in a header or footer, may lie behind the words of any page.
pub(super) fn has_backdrop_on_every_page(package: &Package) -> bool {
    let parts =
        package.text_parts().into_iter().flatten().filter_map(|name| package.xml(&name).ok()?);
    parts.into_iter().any(|xml| match xml.root().name() {
        "w:hdr" | "w:ftr" => Floats::new(xml.root()).has_tall_backdrop,
        _ => has_page_colour(xml.root()),
    })
}

fn has_page_colour(root: Element<'_>) -> bool {
    let Some(background) = root.named("w:background") else { return false };
    let colour = background.attribute("w:color").unwrap_or_default();
    !background.is_leaf() || !["", "auto", "ffffff"].contains(&&*colour.to_lowercase())
}

fn holds(frame: Element<'_>, names: &[&str]) -> bool {
    frame.subtree().any(|element| names.contains(&element.name()))
}

/// A DrawingML float. One that paints nothing behind its own words is none.
fn modern(frame: Element<'_>) -> Option<Float> {
    let extent = frame.named("wp:extent").filter(|_| frame.name() == "wp:anchor")?;
    let shape = frame.subtree().find(|element| element.name() == "wps:spPr");
    let is_group = holds(frame, &["a:blip", "wpg:wgp"]);
    let is_clear = !is_group && shape.is_some_and(|shape| shape.named("a:noFill").is_some());
    if is_clear && (frame.has_flag("behindDoc") || holds(frame, &["w:txbxContent"])) {
        return None;
    }
    let is_cover =
        !is_group && !is_clear && !holds(frame, &["w:t"]) && holds(frame, &["wp:wrapNone"]);
    let left = offset_from(frame, "wp:positionH", ["column", "margin"]);
    let top = offset_from(frame, "wp:positionV", ["paragraph", "line"]);
    Some(Float {
        is_behind: frame.has_flag("behindDoc"),
        may_cover: holds(frame, &["wp:wrapNone"]),
        is_solid: is_cover
            && shape.is_some_and(|shape| has_black_fill(shape) || is_solid_rectangle(shape)),
        is_black: is_cover && shape.is_some_and(has_black_fill),
        offset: left.zip(top),
        width: extent.number("cx").unwrap_or(0) as f64 / EMU_PER_POINT as f64,
        height: extent.number("cy").unwrap_or(0) as f64 / EMU_PER_POINT as f64,
    })
}

/// A colour with children is tinted or see-through. `tx1` and `dk1` are black in the usual themes.
fn has_black_fill(shape: Element<'_>) -> bool {
    let colour = shape.named("a:solidFill").and_then(|fill| fill.children().next());
    let name = colour.filter(|colour| colour.is_leaf()).and_then(|colour| colour.attribute("val"));
    matches!(name.as_deref(), Some("000000" | "black" | "tx1" | "dk1"))
}

fn is_solid_rectangle(shape: Element<'_>) -> bool {
    let colour = shape.named("a:solidFill").and_then(|fill| fill.children().next());
    let outline = shape.named("a:prstGeom").and_then(|outline| outline.attribute("prst"));
    outline.as_deref() == Some("rect")
        && colour.is_some_and(|colour| colour.named("a:alpha").is_none())
}

/// In points: a float's position along one `axis`, if it is measured from one of the `origins`.
fn offset_from(frame: Element<'_>, axis: &str, origins: [&str; 2]) -> Option<f64> {
    let position = frame.named(axis)?;
    if !origins.contains(&&*position.attribute("relativeFrom")?) {
        return None;
    }
    let offset: f64 = position.named("wp:posOffset")?.inner().trim().parse().ok()?;
    Some(offset / EMU_PER_POINT as f64)
}

/// A VML float. A watermark is none, since it is pale or mostly gaps.
fn legacy(frame: Element<'_>) -> Option<Float> {
    let style = frame.attribute("style").filter(|style| style.contains("position:absolute"))?;
    let picture = frame.named("v:imagedata");
    let is_washed_out = picture.is_some_and(|picture| picture.attribute("gain").is_some());
    let is_clear =
        picture.is_none() && frame.attribute("filled").is_some_and(|value| value.starts_with('f'));
    if is_washed_out || is_clear || frame.named("v:textpath").is_some() {
        return None;
    }
    let origin = vml_setting(&style, "mso-position-vertical-relative");
    let follows_text = matches!(origin, None | Some("text" | "line"));
    let offset = vml_length(&style, "margin-left").zip(vml_length(&style, "margin-top"));
    let colour = frame.attribute("fillcolor").unwrap_or_default();
    let is_filled_black = matches!(colour.split(' ').next(), Some("black" | "#000000" | "#000"));
    let is_cover = !holds(frame, &["w:t", "v:fill", "w10:wrap"]);
    Some(Float {
        may_cover: vml_is_unwrapped(frame),
        is_solid: is_cover && (is_filled_black || frame.name() == "v:rect"),
        is_behind: vml_is_behind(&style),
        is_black: is_filled_black && is_cover,
        offset: offset.filter(|_| follows_text),
        width: vml_length(&style, "width").unwrap_or(0.0),
        height: vml_length(&style, "height").unwrap_or(f64::MAX),
    })
}
