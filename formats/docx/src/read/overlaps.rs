//! Tells whether a floating shape may lie over a picture. Lengths are in points.

use super::frame::{Frame, vml_is_unwrapped, vml_setting};
use super::page::{ACROSS, DOWN};
use super::paint::{Paint, Tone};
use crate::formatting::Styles;
use crate::xml::{Element, ElementId, Tag};

/// A row, or a paragraph with words, is at least this high.
const LEAST_LINE: f64 = 9.0;
/// What is placed on the page may be this far from its anchor: the height of A4.
const PAGE_HEIGHT: f64 = 842.0;
/// Among more shapes than this within a page of it, a picture counts as covered.
const MOST_NEIGHBOURS: usize = 200;

struct Drawing {
    id: ElementId,
    /// How far down the text its paragraph is, at least.
    depth: f64,
    frame: Frame,
    /// Whether it is in front of the text, and its rank there.
    layer: (bool, i64),
    /// Whether the text, and the pictures in its lines, run on under it.
    is_unwrapped: bool,
}

impl Drawing {
    fn new(drawing: Element<'_>, depth: f64) -> Drawing {
        let mut own = Drawing {
            id: drawing.id,
            depth,
            frame: Frame::of(drawing),
            layer: (true, 0),
            is_unwrapped: true,
        };
        for frame in drawing.children() {
            if frame.name() == "wp:anchor" {
                let rank = frame.number("relativeHeight").unwrap_or(0);
                own.layer = (!frame.has_flag("behindDoc"), rank);
                own.is_unwrapped = frame.named("wp:wrapNone").is_some();
            } else if let Some(style) = frame.attribute("style") {
                let rank = vml_setting(&style, "z-index").and_then(|rank| rank.parse().ok());
                own.layer = (rank.unwrap_or(0) >= 0, rank.unwrap_or(0));
                own.is_unwrapped = vml_is_unwrapped(frame);
            }
        }
        own
    }

    /// How far above its paragraph, and how far below the top of that, it may reach. One in the
    /// line pushes the next paragraph down.
    fn reach(&self) -> [f64; 2] {
        match self.frame.places.as_ref().map(|places| &places[DOWN]) {
            None => [0.0; 2],
            Some(place) if place.origin == "text" && place.alignment.is_empty() => {
                [-place.offset, place.offset + self.frame.size[DOWN]]
            }
            Some(_) => [PAGE_HEIGHT; 2],
        }
    }

    /// Whether both are measured from one origin, and do not meet along this axis.
    fn is_beside(&self, other: &Drawing, axis: usize) -> bool {
        let (Some(own), Some(theirs)) = (&self.frame.places, &other.frame.places) else {
            return false;
        };
        let (own, theirs) = (&own[axis], &theirs[axis]);
        let is_shared = own.origin == "page" || self.depth == other.depth;
        let have_offsets = own.alignment.is_empty() && theirs.alignment.is_empty();
        is_shared
            && have_offsets
            && own.origin == theirs.origin
            && (own.offset + self.frame.size[axis] <= theirs.offset
                || theirs.offset + other.frame.size[axis] <= own.offset)
    }

    fn may_cover(&self, picture: &Drawing) -> bool {
        let is_in_front = match picture.frame.places {
            Some(_) => self.layer >= picture.layer,
            None => self.layer.0 && self.is_unwrapped,
        };
        let (upper, lower) = if self.id < picture.id { (self, picture) } else { (picture, self) };
        let distance = lower.depth - upper.depth;
        is_in_front
            && (distance == 0.0 || upper.reach()[1] + lower.reach()[0] > distance)
            && !self.is_beside(picture, ACROSS)
            && !self.is_beside(picture, DOWN)
    }
}

/// The drawings of one part, in their order.
pub(super) struct Overlaps {
    drawings: Vec<Drawing>,
    /// The positions of the floats that are filled.
    covers: Vec<usize>,
}

impl Overlaps {
    pub fn new(root: Element<'_>, styles: &Styles) -> Overlaps {
        let mut overlaps = Overlaps { drawings: Vec::new(), covers: Vec::new() };
        let mut depth = 0.0;
        let mut table_end = ElementId::ROOT;
        for element in root.outline(|element| matches!(element.tag(), Tag::Drawing | Tag::Fallback))
        {
            match element.tag() {
                // The paragraphs of a row stand side by side.
                Tag::Row if element.id > table_end => {
                    table_end = element.subtree().last().map_or(element.id, |last| last.id);
                    depth += LEAST_LINE;
                }
                Tag::Paragraph if element.id > table_end && element.contains(Tag::Text) => {
                    depth += LEAST_LINE
                }
                Tag::Drawing => {
                    let drawing = Drawing::new(element, depth);
                    let mut paints = Paint::all(element, styles);
                    if drawing.frame.places.is_some()
                        && paints.any(|paint| paint.fill != Tone::Clear)
                    {
                        overlaps.covers.push(overlaps.drawings.len());
                    }
                    overlaps.drawings.push(drawing);
                }
                _ => {}
            }
        }
        overlaps
    }

    /// A picture in a text box stands where its box does.
    pub fn may_be_covered(&self, picture: Element<'_>) -> bool {
        let id = picture.descendants(Tag::Drawing).next().unwrap_or(picture).id;
        let Some(own) = self.drawings.partition_point(|drawing| drawing.id <= id).checked_sub(1)
        else {
            return false;
        };
        let picture = &self.drawings[own];
        let [first, end] = [-PAGE_HEIGHT, PAGE_HEIGHT].map(|distance| {
            self.covers.partition_point(|&at| self.drawings[at].depth < picture.depth + distance)
        });
        let near = &self.covers[first..end];
        near.len() > MOST_NEIGHBOURS
            || near.iter().any(|&at| at != own && self.drawings[at].may_cover(picture))
    }
}
