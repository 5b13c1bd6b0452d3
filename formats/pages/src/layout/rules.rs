//! The horizontal and vertical lines of a sheet.

use std::ops::Range;

use kurbo::{Affine, Rect};

use crate::page::Rule;

/// Pieces whose middles differ by no more than this many points are one border in two weights.
const SAME_LEVEL: f32 = 0.8;
/// The widest gap, in points, that the corner of a cell leaves in a border.
const CORNER_GAP: f32 = 2.3;
/// How many points a rule may fall short of what it spans or meets.
const SLACK: f32 = 2.0;
/// How far, in points, the side of a cell may stand from the end of its top or bottom.
const CORNER_REACH: f32 = 2.5;
/// Two rules that are nearer than so many points have no cell between them.
const NARROWEST_CELL: f32 = 8.0;

/// A row of two cells has so many vertical rules. A box has fewer.
pub(super) const RULES_OF_A_GRID: usize = 3;

/// The rules of a sheet that underline nothing, each list sorted by position.
#[derive(Debug, Default)]
pub(super) struct Rules {
    pub horizontal: Vec<Rule>,
    pub vertical: Vec<Rule>,
}

fn within(rules: &[Rule], range: Range<f32>) -> &[Rule] {
    let rest = &rules[rules.partition_point(|rule| rule.at < range.start)..];
    &rest[..rest.partition_point(|rule| rule.at <= range.end)]
}

/// Whether a horizontal rule begins at one of the `vertical` ones, as the edge of a cell does.
pub(super) fn is_cell_edge(rule: &Rule, vertical: &[Rule]) -> bool {
    within(vertical, rule.from - CORNER_REACH..rule.from + CORNER_REACH)
        .iter()
        .any(|side| side.from - SLACK <= rule.at && rule.at <= side.to + SLACK)
}

/// One border is painted in pieces, of different weights and with gaps at the corners.
fn join_pieces(rules: &mut Vec<Rule>) {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut level = f32::MIN;
    for rule in rules.iter_mut() {
        if rule.at - level > SAME_LEVEL {
            level = rule.at;
        }
        rule.at = level;
    }
    rules.sort_by(|a, b| a.at.total_cmp(&b.at).then(a.from.total_cmp(&b.from)));
    rules.dedup_by(|next, last| {
        let continues = next.at == last.at && next.from <= last.to + CORNER_GAP;
        if continues {
            last.to = last.to.max(next.to);
        }
        continues
    });
}

impl Rules {
    pub fn new(boxes: &[Rect], to_sheet: Affine) -> Self {
        let mut rules = Rules::default();
        for area in boxes.iter().map(|&area| to_sheet.transform_rect_bbox(area)) {
            let middle = area.center();
            if area.width() > area.height() {
                rules.horizontal.push(Rule {
                    at: middle.y as f32,
                    from: area.x0 as f32,
                    to: area.x1 as f32,
                });
            } else {
                rules.vertical.push(Rule {
                    at: middle.x as f32,
                    from: area.y0 as f32,
                    to: area.y1 as f32,
                });
            }
        }
        join_pieces(&mut rules.horizontal);
        join_pieces(&mut rules.vertical);
        rules
    }

    pub fn horizontal_in(&self, heights: Range<f32>) -> &[Rule] {
        within(&self.horizontal, heights)
    }

    /// Whether a horizontal rule passes over `x` between two heights.
    pub fn lies_across(&self, heights: Range<f32>, x: f32) -> bool {
        self.horizontal_in(heights).iter().any(|rule| rule.from <= x && x <= rule.to)
    }

    /// Whether a horizontal rule between two heights is as long as `width`.
    pub fn spans(&self, heights: Range<f32>, width: &Range<f32>) -> bool {
        self.horizontal_in(heights)
            .iter()
            .any(|rule| rule.from <= width.start + SLACK && width.end - SLACK <= rule.to)
    }

    /// How many vertical rules are level with a text that is as wide as `width`, at height `y`. None
    /// count unless it has one on each side.
    pub fn around(&self, width: Range<f32>, y: f32) -> usize {
        let level = self.vertical.iter().filter(|rule| rule.from <= y && y <= rule.to);
        let (left, right) = level.fold((0, 0), |(left, right), rule| {
            (left + usize::from(rule.at <= width.start), right + usize::from(rule.at >= width.end))
        });
        if left > 0 && right > 0 { left + right } else { 0 }
    }

    /// Where the vertical rules stand that hang from the last rule over `x` between two heights, and
    /// reach down to the second. A double rule is one.
    pub fn borders_under(&self, heights: Range<f32>, x: f32) -> Vec<f32> {
        let mut over = self.horizontal_in(heights.clone()).iter();
        let Some(top) = over.rfind(|rule| rule.from <= x && x <= rule.to) else {
            return Vec::new();
        };
        let upright = within(&self.vertical, top.from - CORNER_REACH..top.to + CORNER_REACH).iter();
        let hanging = upright.filter(|rule| rule.from - SLACK <= top.at && heights.end <= rule.to);
        let mut borders: Vec<f32> = hanging.map(|rule| rule.at).collect();
        borders.dedup_by(|next, last| *next - *last < NARROWEST_CELL);
        borders
    }

    /// Whether a vertical rule stands in `gap` for all of `heights`.
    pub fn stands_in(&self, gap: Range<f32>, heights: Range<f32>) -> bool {
        within(&self.vertical, gap)
            .iter()
            .any(|rule| rule.from <= heights.start && heights.end <= rule.to)
    }
}
