//! What the place of a drawing on its page makes of it. Lengths are in points.

use super::floats::Floats;
use super::frame::{Frame, vml_is_behind, vml_is_unwrapped};
use super::overlaps::Overlaps;
use super::page::{ACROSS, DOWN};
use super::paint::{Paint, Tone};
use super::reader::Reader;
use crate::formatting::length;
use crate::shown::Display;
use crate::source::Visibility;
use crate::xml::{Element, Tag};

/// A picture of which less than this share has room is cut. Letterheads overhang the page a little.
const WHOLE_ENOUGH: f64 = 0.9;
/// A line that rises and runs by more than this is no rule.
const LEAST_SLANT: f64 = 6.0;
/// A see-through shape with both sides longer than this is no highlight.
const LEAST_VEIL: f64 = 100.0;

pub(super) struct Standing {
    /// That of the words in it.
    pub visibility: Visibility,
    pub display: Display,
    /// Whether its own markup, its line or the edge of the page may hide a part of its picture.
    pub is_cut: bool,
    /// Whether the text may run on under it or over it.
    pub meets_text: bool,
}

impl Reader {
    pub(super) fn standing(&mut self, drawing: Element<'_>, frame: &Frame) -> Standing {
        let page = self.page_here();
        let visibility = match frame.places {
            Some(_) if page.excludes_frame(frame, 0.0) => Visibility::Unseen,
            Some(_) => Visibility::Shown,
            None => self.container_visibility,
        };
        let is_running = self.source.stories[self.story].kind.is_running_line();
        let meets_text = frame.places.is_some()
            && (self.floats().may_cover(drawing, is_running) || !is_running && is_behind(drawing));
        let Some(own) = Display::of(drawing) else {
            return Standing { visibility, display: Display::Whole, is_cut: false, meets_text };
        };
        let is_cut = own == Display::Unknown
            || page.excludes_frame(frame, WHOLE_ENOUGH)
            || frame.places.is_none() && self.line_height() < WHOLE_ENOUGH * frame.size[DOWN];
        let is_hidden = is_cut || frame.is_speck() || visibility != Visibility::Shown;
        let display =
            if is_hidden || self.may_be_covered(drawing) { Display::Unknown } else { own };
        Standing { visibility, display, is_cut, meets_text }
    }

    /// How high a picture in the present line can be.
    fn line_height(&self) -> f64 {
        let format = self.source.format(self.paragraph_format);
        let is_exact = format.paragraph_value("spacing.lineRule") == Some("exact");
        let layers = [&format.direct, &format.style.paragraph];
        let line = layers.into_iter().find_map(|layer| length(layer, "spacing.line"));
        let heights = [line.filter(|_| is_exact), self.table.cell_height];
        heights.into_iter().flatten().fold(f64::INFINITY, f64::min)
    }

    fn may_be_covered(&mut self, picture: Element<'_>) -> bool {
        let part = self.part_index();
        let new = || Overlaps::new(self.source.parts[part].xml.root(), &self.source.styles);
        self.overlaps.entry(part).or_insert_with(new).may_be_covered(picture)
    }

    /// Whether a float among the text is a line through it or a veil over it, and so more than the
    /// rules and shading that a printed page may have instead.
    pub(super) fn is_mark(&self, frame: &Frame, paints: &[Paint]) -> bool {
        let ([paint], Some(places)) = (paints, &frame.places) else { return false };
        let shorter_side = frame.size[ACROSS].min(frame.size[DOWN]);
        if !paint.is_line {
            return paint.fill == Tone::SeeThrough && shorter_side > LEAST_VEIL;
        }
        let paragraph = self.part().xml.get(self.paragraph_element);
        let strikes = places[DOWN].origin == "text"
            && frame.size[DOWN] <= LEAST_SLANT
            && paragraph.is_some_and(|own| Floats::is_among_words(own, places[DOWN].offset));
        paint.line.shows() && (strikes || shorter_side > LEAST_SLANT)
    }
}

/// Word also marks as behind a drawing that the text flows around.
fn is_behind(drawing: Element<'_>) -> bool {
    let Some(drawing) = drawing.descendants(Tag::Drawing).next() else { return false };
    drawing.children().any(|frame| {
        let style = frame.attribute("style").unwrap_or_default();
        frame.has_flag("behindDoc") && frame.named("wp:wrapNone").is_some()
            || vml_is_behind(&style) && vml_is_unwrapped(frame)
    })
}
