//! Where the lines of a paragraph start and end, and whether that is on the page. Lengths are in
//! points.

use super::page::{ACROSS, Page};
use super::room::HAIRLINE;
use crate::formatting::{Format, Numbering, Properties, length, properties};
use crate::xml::{Element, Tag};

/// No letter of ordinary type is wider.
const WIDEST_LETTER: f64 = 12.0;
/// A line that starts this far off the page has lost a word.
const WORD_WIDTH: f64 = 24.0;

const FRAME_PLACE: [[&str; 3]; 2] = [
    ["framePr.hAnchor", "framePr.x", "framePr.xAlign"],
    ["framePr.vAnchor", "framePr.y", "framePr.yAlign"],
];

/// How much of a paragraph the page has room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    All,
    /// Some of it may be off the page.
    Part,
    Nothing,
}

/// Those of one paragraph format.
pub(super) struct Indents {
    pub left: f64,
    first_line: f64,
    right: f64,
    /// In ascending order.
    pub tab_stops: Vec<f64>,
    /// The properties of its frame, if it has one.
    frame: Properties,
}

impl Indents {
    /// A list's level comes between the paragraph and its style.
    pub fn new(look: &Format, numbering: &Numbering) -> Indents {
        let level =
            numbering.place(look).and_then(|(id, depth)| numbering.level_element(id, depth));
        let level = properties(level.and_then(|level| level.child(Tag::ParagraphProperties)));
        let layers = [&look.direct, &level, &look.style.paragraph];
        let mut all = Properties::new();
        let settings = layers.into_iter().rev().flat_map(Properties::iter);
        all.extend(
            settings.filter(|(name, _)| name.starts_with("tabs.") || name.starts_with("framePr.")),
        );
        let stated = |names: &[&str]| {
            let mut layers = layers.iter();
            layers
                .find_map(|layer| names.iter().find_map(|name| length(layer, name)))
                .unwrap_or(0.0)
        };
        let left = stated(&["ind.left", "ind.start"]);
        let stops = all.iter().filter(|(_, kind)| !matches!(*kind, "clear" | "bar"));
        let mut tab_stops: Vec<f64> = stops
            .filter_map(|(name, _)| name.strip_prefix("tabs.tab")?.strip_suffix(".val"))
            .filter_map(|twips| length(&all, &format!("tabs.tab{twips}.pos")))
            .collect();
        tab_stops.sort_by(f64::total_cmp);
        all.retain(|name, _| name.starts_with("framePr."));
        Indents {
            left,
            first_line: left + stated(&["ind.firstLine"]) - stated(&["ind.hanging"]),
            right: stated(&["ind.right", "ind.end"]),
            tab_stops,
            frame: all,
        }
    }

    /// Whether the paragraph asks for a frame that is too low to show a letter.
    pub fn has_flat_frame(&self) -> bool {
        self.frame.get("framePr.hRule") == Some("exact")
            && length(&self.frame, "framePr.h").is_some_and(|own| own > 0.0 && own <= HAIRLINE)
    }

    pub fn fit(&self, paragraph: Element<'_>, page: Page) -> Fit {
        let is_off = |offset: f64, length: f64| page.excludes(ACROSS, "text", offset, length);
        let width = page.size[ACROSS];
        if !self.frame.is_empty() {
            let own_width = length(&self.frame, "framePr.w").filter(|&own| own > 0.0);
            if page.excludes_float(&self.frame, FRAME_PLACE, own_width.unwrap_or(width)) {
                return Fit::Nothing;
            }
        }
        let content = || paragraph.children().filter(|child| !child.tag().is_properties());
        let tabs = || content().flat_map(|child| child.descendants(Tag::Tab)).count();
        let starts = [self.left, self.first_line];
        if starts.iter().any(|&start| is_off(start, WORD_WIDTH)) {
            let texts = paragraph.descendants(Tag::Text);
            let letters: usize = texts.map(|text| text.inner().chars().count()).sum();
            // A tab may lead back onto the page.
            let length = if tabs() > 0 { f64::INFINITY } else { letters as f64 * WIDEST_LETTER };
            let is_gone = starts.iter().all(|&start| is_off(start, length));
            return if is_gone { Fit::Nothing } else { Fit::Part };
        }
        let on_page = self.tab_stops.partition_point(|&stop| !is_off(stop, f64::INFINITY));
        let reaches_far_stop = on_page < self.tab_stops.len() && tabs() > on_page;
        if reaches_far_stop || self.right < -width / 2.0 { Fit::Part } else { Fit::All }
    }
}
