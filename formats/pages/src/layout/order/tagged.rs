//! Takes the rows of tables from the file's tags, where the page bears them out.
//!
//! Tags outlive edits, so they only say what belongs together. Which column a cell is in is still
//! told by where it stands.

use std::ops::Range;

use kurbo::{Affine, Rect};

use super::region::{Band, COLUMN_WIDTH, Region};
use crate::layout::fragment::Fragment;
use crate::page::TaggedCell;

/// By how many points rounding may put a fragment outside its cell.
const ROUNDING: f32 = 0.5;
/// More long lines than this, beside a table, are no caption but a column of the page.
const PROSE_LINES: usize = 6;

/// A row whose cells stand side by side.
#[derive(Clone, Debug)]
pub(in crate::layout) struct TaggedRow {
    id: u32,
    /// From its highest baseline to its lowest.
    pub baselines: Range<f32>,
    /// From left to right.
    cells: Vec<Rect>,
}

impl TaggedRow {
    /// The rows of a sheet, from top to bottom.
    pub fn all(cells: &[TaggedCell], to_sheet: Affine) -> Vec<TaggedRow> {
        let mut cells: Vec<(u32, Rect)> =
            cells.iter().map(|own| (own.id.row, to_sheet.transform_rect_bbox(own.span))).collect();
        cells.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.x0.total_cmp(&b.1.x0)));
        let mut rows = Vec::new();
        for row in cells.chunk_by(|a, b| a.0 == b.0) {
            let cells: Vec<Rect> = row.iter().map(|(_, span)| *span).collect();
            if cells.is_sorted_by(|a, b| a.x1 < b.x0) {
                let whole = cells.iter().fold(cells[0], |all, span| all.union(*span));
                let baselines = whole.y0 as f32 - ROUNDING..whole.y1 as f32 + ROUNDING;
                rows.push(TaggedRow { id: row[0].0, baselines, cells });
            }
        }
        rows.sort_by(|a, b| a.baselines.start.total_cmp(&b.baselines.start));
        rows
    }

    /// The x of the middle of each gap between two cells.
    pub fn borders(&self) -> impl Iterator<Item = f32> + '_ {
        self.cells.windows(2).map(|pair| (pair[0].x1 + pair[1].x0) as f32 / 2.0)
    }

    fn holds(&self, fragment: &Fragment) -> bool {
        self.cells.iter().map(|span| span.inflate(ROUNDING.into(), ROUNDING.into())).any(|span| {
            span.x0 <= fragment.left.into()
                && span.x1 >= fragment.right.into()
                && (span.y0..span.y1).contains(&fragment.baseline.into())
        })
    }
}

impl Region<'_> {
    /// A band for each row that shares its lines with no other text.
    pub fn tagged_bands(&self, rows: &[TaggedRow], guessed: &[Band]) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        for row in rows {
            let Range { start: top, end: bottom } = row.baselines;
            let start =
                self.strips.partition_point(|own| self.fragments[own.end - 1].baseline < top);
            let end =
                self.strips.partition_point(|own| self.fragments[own.start].baseline < bottom);
            let is_free = bands.last().is_none_or(|last| last.strips.end <= start);
            if start < end
                && is_free
                && self.of(start..end).iter().all(|own| row.holds(own))
                && !self.is_in_page_column(start, rows, guessed)
            {
                let forced = row.borders().collect();
                bands.push(Band {
                    strips: start..end,
                    is_stacked: true,
                    forced,
                    tag: Some(row.id),
                });
            }
        }
        bands
    }

    /// Whether a strip is within a band that is mostly running text outside any table. Its column is
    /// cut out first.
    fn is_in_page_column(&self, strip: usize, rows: &[TaggedRow], guessed: &[Band]) -> bool {
        let around = guessed.get(guessed.partition_point(|band| band.strips.end <= strip));
        let Some(band) = around.filter(|band| band.is_stacked && band.strips.contains(&strip))
        else {
            return false;
        };
        let is_prose = |own: &&Fragment| {
            let near = rows.partition_point(|row| row.baselines.start <= own.baseline);
            own.ems() >= COLUMN_WIDTH && !rows[..near].last().is_some_and(|row| row.holds(own))
        };
        self.of(band.strips.clone()).iter().filter(is_prose).nth(PROSE_LINES).is_some()
    }
}

/// The `tagged` bands, and what they leave of those that were `guessed`, in order.
pub(super) fn overlay(guessed: Vec<Band>, mut tagged: Vec<Band>) -> Vec<Band> {
    let mut rests = Vec::new();
    for band in guessed {
        let mut start = band.strips.start;
        let first = tagged.partition_point(|own| own.strips.end <= start);
        let within = tagged[first..].iter().map(|own| own.strips.clone());
        let end = band.strips.end;
        for taken in within.take_while(|own| own.start < end).chain(std::iter::once(end..end)) {
            if start < taken.start {
                rests.push(Band { strips: start..taken.start, ..band.clone() });
            }
            start = taken.end;
        }
    }
    tagged.append(&mut rests);
    tagged.sort_by_key(|band| band.strips.start);
    tagged
}
