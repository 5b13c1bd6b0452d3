//! Lays out and draws the widened margin of one page: notes that never overlap, their leaders, and
//! change bars.
//!
//! Lengths are in points.

use std::ops::Range;

use kurbo::{Point, Rect};
use onediff_model::{HouseStyle, MarkKind};
use onediff_pages::Stretch;

use super::lettering::{Measure, Setting, encode, width};
use super::marks::{Look, Mark, Note};
use super::pen::{Colour, INK, Pen, QUIET};
use crate::extract::PageFacts;

/// By how much a page is widened.
pub(super) const WIDTH: f64 = 204.0;
pub(super) const MEASURE: Measure = Measure { width: 168.0, size: 8.5, leading: 10.5 };
/// From the page's old edge to the text of the notes.
const INDENT: f64 = 22.0;
/// Kept free at the top, for the key, and at the bottom.
const TOP: f64 = 40.0;
const BOTTOM: f64 = 16.0;
const GAP: f64 = 5.0;
const PANEL: Colour = [0xF6, 0xF7, 0xF9];
/// More characters than any margin holds.
const MOST_CHARACTERS: usize = 5000;
/// The font size of the key and of remarks.
const SMALL: f64 = 7.5;
const KEY_BASELINE: f64 = 20.0;
/// Between the words of the key.
const KEY_GAP: f64 = 9.0;
const CAPTION_TOP: f64 = 23.0;
/// From the top of a remark to its baseline.
const REMARK_ASCENT: f64 = 8.0;
/// From the rule beside a note to its text.
const RULE_OFFSET: f64 = 4.0;
/// How far before the page's old edge a leader bends towards its note.
const LEADER_BEND: f64 = 8.0;
const LEADER_WIDTH: f64 = 0.35;
/// How many ems below the baseline a leader runs, clear of the tails of letters.
pub(super) const LEADER_DEPTH: f64 = 0.3;
/// How far a change bar reaches above and below its line.
const BAR_OVERHANG: f64 = 1.5;
/// Bars that are nearer than this are drawn as one.
const BAR_GAP: f64 = 4.0;
/// How far to the left of the text the bars stand, within these bounds from the page's edge.
const BAR_OFFSET: f64 = 14.0;
const BAR_LEFTMOST: f64 = 3.0;
const BAR_RIGHTMOST: f64 = 60.0;

/// A note, and the place in the text that it speaks of.
pub(super) struct Pinned {
    pub note: Note,
    pub point: Stretch,
}

/// The notes of one page from top to bottom. Blocks that went from one place share a note.
pub(super) fn pin<'m>(marks: impl Iterator<Item = &'m Mark>) -> Vec<Pinned> {
    let mut pinned: Vec<Pinned> = Vec::new();
    let mut was_gap = false;
    for (mark, note) in marks.filter_map(|mark| Some((mark, mark.note.as_ref()?))) {
        let is_gap =
            mark.stretches.is_empty() && matches!(note.look, Look::Deleted | Look::Inserted);
        match pinned.last_mut() {
            Some(last)
                if was_gap
                    && is_gap
                    && last.note.label == note.label
                    && last.point.foot(0.0) == mark.point.foot(0.0) =>
            {
                last.note.text.extend(["\n", &note.text]);
            }
            _ => pinned.push(Pinned { note: note.clone(), point: mark.point }),
        }
        was_gap = is_gap;
    }
    pinned.sort_by_key(|pinned| pinned.point.foot(0.0).y.round() as i64);
    pinned
}

/// As much of a note as a margin could show.
pub(super) fn beginning(note: &Note) -> Note {
    Note {
        text: note.text.chars().take(MOST_CHARACTERS).collect(),
        label: note.label.clone(),
        look: note.look,
    }
}

/// Where a note stands, and how much of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    top: f64,
    lines: usize,
    /// Whether the rest is in the appendix, which one more line says.
    pub is_cut: bool,
}

impl Slot {
    fn height(&self) -> f64 {
        (self.lines + usize::from(self.is_cut)) as f64 * MEASURE.leading + GAP
    }
}

/// Gives notes, which want to be at `heights` and have `lengths` lines, their slots.
///
/// The longest are cut first. If that is not enough the last get no slot, and room is left to say
/// so.
pub(super) fn arrange(heights: &[f64], lengths: &[usize], page_height: f64) -> Vec<Slot> {
    let mut room = page_height - TOP - BOTTOM;
    let slots = |most: usize| {
        lengths.iter().map(move |&length| Slot {
            top: 0.0,
            lines: if length > most + 1 { most } else { length },
            is_cut: length > most + 1,
        })
    };
    let limits: Vec<usize> = (2..(room / MEASURE.leading).max(0.0) as usize).collect();
    let fitting =
        limits.partition_point(|&most| slots(most).map(|slot| slot.height()).sum::<f64>() <= room);
    if fitting == 0 {
        room -= MEASURE.leading;
    }
    let mut used = 0.0;
    let has_room = |slot: &Slot| {
        used += slot.height();
        used <= room
    };
    let mut slots: Vec<Slot> =
        slots(fitting.checked_sub(1).map_or(2, |last| limits[last])).take_while(has_room).collect();
    let mut free = TOP;
    for (slot, height) in slots.iter_mut().zip(heights) {
        slot.top = free.max(height - MEASURE.leading);
        free = slot.top + slot.height();
    }
    let mut limit = TOP + room;
    for slot in slots.iter_mut().rev() {
        slot.top = slot.top.min(limit - slot.height());
        limit = slot.top;
    }
    slots
}

/// Draws one page's margin.
pub(super) struct Margin<'a> {
    pub pen: Pen,
    page: &'a PageFacts,
    /// The areas that lead to an item of the appendix, counted from 0.
    pub links: Vec<(Rect, usize)>,
}

impl<'a> Margin<'a> {
    pub fn new(page: &'a PageFacts) -> Self {
        let mut margin =
            Margin { pen: Pen::new(page.to_display.inverse()), page, links: Vec::new() };
        let area = Rect::new(margin.edge(), 0.0, margin.edge() + WIDTH, page.height.into());
        margin.pen.colour(PANEL).fill_box(area);
        margin
    }

    fn edge(&self) -> f64 {
        self.page.width.into()
    }

    /// The key to the marks, at the top.
    pub fn key(&mut self, style: &HouseStyle) {
        let mut left = self.edge() + INDENT;
        for kind in [MarkKind::Inserted, MarkKind::Deleted, MarkKind::MovedHere] {
            let look = style.mark(kind);
            let word = encode(&look.name.to_lowercase()).0;
            let (start, length) = (Point::new(left, KEY_BASELINE), width(&word, false) * SMALL);
            self.pen
                .colour(look.colour)
                .text(&word, false, SMALL, start)
                .lines_from(look.line, start, length, SMALL);
            left += length + KEY_GAP;
        }
    }

    /// A line under the key, and its area.
    pub fn caption(&mut self, text: &str) -> Rect {
        self.remark(text, CAPTION_TOP)
    }

    fn remark(&mut self, text: &str, top: f64) -> Rect {
        let left = self.edge() + INDENT;
        self.pen.colour(QUIET).text(
            &encode(text).0,
            false,
            SMALL,
            Point::new(left, top + REMARK_ASCENT),
        );
        Rect::new(left, top, left + MEASURE.width, top + MEASURE.leading)
    }

    /// Draws a note and its leader. If it is cut, it goes on as `item` of the appendix.
    pub fn note(&mut self, pinned: &Pinned, setting: &Setting, slot: Slot, item: usize) {
        let edge = self.edge();
        let foot = pinned.point.foot(LEADER_DEPTH);
        let rule = edge + INDENT - RULE_OFFSET;
        let bottom = slot.top + slot.height() - GAP;
        self.pen.colour(setting.colour).op(&[], "q [0.8 1.6] 0 d");
        self.pen
            .path([
                foot,
                Point::new(edge - LEADER_BEND, foot.y),
                Point::new(rule, slot.top + MEASURE.leading / 2.0),
            ])
            .stroke(LEADER_WIDTH)
            .op(&[], "Q");
        self.pen.path([Point::new(rule, slot.top), Point::new(rule, bottom)]).stroke(1.0);
        setting.draw(&mut self.pen, 0, slot.lines, Point::new(edge + INDENT, slot.top));
        if slot.is_cut {
            let area = self.remark(
                &format!("… in full in the appendix, item {}", item + 1),
                bottom - MEASURE.leading,
            );
            self.links.push((area, item));
        }
    }

    /// Says where the notes are that had no room.
    pub fn overflow(&mut self, items: Range<usize>) {
        let text = match items.len() {
            1 => format!("1 more note: appendix, item {}", items.end),
            count => {
                format!("{count} more notes: appendix, items {} to {}", items.start + 1, items.end)
            }
        };
        let area = self.remark(&text, f64::from(self.page.height) - BOTTOM - MEASURE.leading);
        self.links.push((area, items.start));
    }
}

/// Draws a bar to the left of the text, beside each of `stretches`.
pub(super) fn change_bars(pen: &mut Pen, page: &PageFacts, stretches: &[Stretch]) {
    let extent = |stretch: &Stretch| {
        stretch.to_page.transform_rect_bbox(stretch.area().inflate(0.0, BAR_OVERHANG))
    };
    let mut bars: Vec<Range<f64>> =
        stretches.iter().map(extent).map(|area| area.y0..area.y1).collect();
    bars.sort_by(|a, b| a.start.total_cmp(&b.start));
    bars.dedup_by(|next, last| {
        let adjoins = next.start < last.end + BAR_GAP;
        if adjoins {
            last.end = last.end.max(next.end);
        }
        adjoins
    });
    let x = (f64::from(page.text_left) - BAR_OFFSET).clamp(BAR_LEFTMOST, BAR_RIGHTMOST);
    pen.colour(INK);
    for bar in bars {
        pen.path([Point::new(x, bar.start), Point::new(x, bar.end)]).stroke(1.0);
    }
}
