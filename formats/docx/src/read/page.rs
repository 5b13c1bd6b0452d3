//! The edges of the page, and what lies beyond them. Lengths are in points.

use super::frame::Frame;
use crate::formatting::{Properties, length, properties};
use crate::xml::{Element, Tag};

/// The axes, as positions in a pair.
pub(super) const ACROSS: usize = 0;
pub(super) const DOWN: usize = 1;

/// What Word takes where a section states none: Letter, with margins of an inch.
const USUAL_SIZE: [f64; 2] = [612.0, 792.0];
const USUAL_MARGIN: f64 = 72.0;

/// Stands for all pages of a file: what is off this one is off each of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Page {
    pub size: [f64; 2],
    /// The narrowest and the widest margin along each axis.
    margins: [[f64; 2]; 2],
    has_columns: bool,
}

impl Page {
    pub fn of(body: Element<'_>) -> Page {
        let mut sections: Vec<Properties> =
            body.descendants(Tag::Section).map(|section| properties(Some(section))).collect();
        if body.child(Tag::Section).is_none() {
            sections.push(Properties::new());
        }
        let mut page = Page { margins: [[f64::MAX, 0.0]; 2], ..Page::default() };
        let axes =
            [["pgSz.w", "pgMar.left", "pgMar.right"], ["pgSz.h", "pgMar.top", "pgMar.bottom"]];
        for section in &sections {
            for (axis, [side, start, end]) in axes.into_iter().enumerate() {
                let size = length(section, side).filter(|&size| size > 0.0);
                page.size[axis] = page.size[axis].max(size.unwrap_or(USUAL_SIZE[axis]));
                // Facing pages exchange their margins.
                for name in [start, end] {
                    let margin = length(section, name).unwrap_or(USUAL_MARGIN).abs();
                    let [least, most] = page.margins[axis];
                    page.margins[axis] = [least.min(margin), most.max(margin)];
                }
            }
            page.has_columns |= section.get("cols.num").is_some_and(|count| count != "1");
        }
        page
    }

    /// The same for what stands in a cell or a text box, which may start anywhere.
    pub fn nested(self) -> Page {
        Page { has_columns: true, ..self }
    }

    /// Whether something of this `length`, at this `offset` from its `origin`, is wholly off the
    /// page, wherever the origin is.
    pub fn excludes(&self, axis: usize, origin: &str, offset: f64, length: f64) -> bool {
        let [nearest, furthest] = match origin {
            "page" if !self.has_columns => [0.0; 2],
            "margin" | "text" if axis == ACROSS && !self.has_columns => self.margins[axis],
            "margin" if !self.has_columns => self.margins[axis],
            _ => [0.0, self.size[axis]],
        };
        nearest + offset >= self.size[axis] || furthest + offset + length < 0.0
    }

    /// Whether a float is off the page, but for this `share` of its width or height at most.
    pub fn excludes_frame(&self, frame: &Frame, share: f64) -> bool {
        frame.places.iter().flatten().enumerate().any(|(axis, place)| {
            let kept = share * frame.size[axis];
            let lost = frame.size[axis] - kept;
            self.excludes(axis, &place.origin, place.offset + kept, f64::INFINITY)
                || place.offset < 0.0 && self.excludes(axis, &place.origin, place.offset, lost)
        })
    }

    /// Whether a frame or floating table is wholly off the page. `names` are those of its origin,
    /// offset and alignment along each axis.
    pub fn excludes_float(&self, settings: &Properties, names: [[&str; 3]; 2], width: f64) -> bool {
        let lengths = [width, self.size[DOWN]];
        names.into_iter().enumerate().any(|(axis, [origin, offset, alignment])| {
            let origin = settings.get(origin).unwrap_or_default();
            let offset = length(settings, offset).filter(|_| !settings.contains_key(alignment));
            offset.is_some_and(|offset| self.excludes(axis, origin, offset, lengths[axis]))
        })
    }
}
