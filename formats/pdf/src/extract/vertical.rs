//! Finds vertical writing that is painted as upright glyphs, each placed under the one before.

use std::ops::Range;

use kurbo::{Affine, Point, Vec2};
use onediff_language::needs_no_space;
use onediff_pages::{ASCENT, DESCENT, Glyph};

use super::canvas::Canvas;

/// Fewer glyphs in columns than this are the heading of a narrow cell.
const FEWEST: usize = 12;
/// From one glyph of a column to the next, in ems: from tight to spaced out.
const PITCH: Range<f32> = 0.7..1.6;
/// How many ems a glyph may stand off the axis of its column or row.
const OFF_AXIS: f32 = 0.3;
/// The widest gap or overlap, in ems, between the glyphs of a row.
const ROW_GAP: f32 = 0.5;
/// The widest row, in ems, within one square of a column, as three figures side by side are.
const WIDEST_SQUARE: f32 = 1.6;
/// How many ems a closing sign may hang below the last glyph of the columns.
const HANGING: f32 = 1.5;
/// How many ems above the baseline the square of an ideograph begins.
const SQUARE_TOP: f32 = 0.88;

fn is_under(above: &Glyph, below: &Glyph) -> bool {
    let ems = (below.baseline - above.baseline) / above.size;
    PITCH.contains(&ems) && (below.middle() - above.middle()).abs() < OFF_AXIS * above.size
}

fn is_beside(before: &Glyph, after: &Glyph) -> bool {
    (after.baseline - before.baseline).abs() < OFF_AXIS * before.size
        && (after.left - before.right).abs() < ROW_GAP * before.size
}

/// Moves the columns of a page that is mostly written so to the sheet of vertical text.
pub(super) fn turn_columns(canvas: &mut Canvas) {
    let Some(upright) =
        canvas.page.sheets.iter().position(|sheet| sheet.to_page == Affine::IDENTITY)
    else {
        return;
    };
    let glyphs = &canvas.page.sheets[upright].glyphs;
    let pairs = || {
        glyphs
            .windows(2)
            .filter(|pair| needs_no_space(pair[0].character) && needs_no_space(pair[1].character))
    };
    let stacked = pairs().filter(|pair| is_under(&pair[0], &pair[1])).count();
    if stacked < FEWEST || 2 * stacked < pairs().count() {
        return;
    }
    let target = canvas.sheet_for(Vec2::new(0.0, 1.0), None);
    let to_sheet = canvas.page.sheets[target].to_page.inverse();
    let glyphs = std::mem::take(&mut canvas.page.sheets[upright].glyphs);
    let columns = glyphs
        .windows(2)
        .filter(|pair| is_under(&pair[0], &pair[1]) && needs_no_space(pair[0].character));
    let (top, bottom) = columns.fold((f32::MAX, f32::MIN), |(top, bottom), pair| {
        (top.min(pair[0].baseline), bottom.max(pair[1].baseline))
    });
    for row in glyphs.chunk_by(is_beside) {
        let (first, last) = (row[0], row[row.len() - 1]);
        let is_wide = last.right - first.left > WIDEST_SQUARE * first.size;
        let heights = top - first.size..bottom + HANGING * first.size;
        if is_wide || !heights.contains(&first.baseline) {
            canvas.page.sheets[upright].glyphs.extend(row);
            continue;
        }
        let centre =
            f64::from((first.left + last.right) / 2.0 - first.size * (ASCENT - DESCENT) / 2.0);
        let start =
            to_sheet * Point::new(centre, (first.baseline - SQUARE_TOP * first.size).into());
        let width = first.size / row.len() as f32;
        canvas.page.sheets[target].glyphs.extend(row.iter().zip(0u8..=u8::MAX).map(
            |(glyph, index)| {
                let left = start.x as f32 + f32::from(index) * width;
                Glyph { left, right: left + width, baseline: start.y as f32, ..*glyph }
            },
        ));
    }
}
