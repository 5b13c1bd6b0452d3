//! Finds and removes thin rules, which a scanner leaves jagged and in pieces. They are known by the
//! white beside them.
//!
//! Lengths are in pixels at 300 dpi.

use std::ops::Range;

use onediff_pages::{Bitmap, WHITE};

use super::ink::{self, INK};

/// How far a rule's ink may lie from its middle, and how far the white beside it must reach.
const THICKNESS: usize = 3;
const CLEARANCE: usize = 9;
/// Pieces of one rule are at most this far apart.
const JOINED: usize = 110;

/// The highest row of a table along whose sides scraps are sought: about an inch and a half.
const HIGHEST_ROW: usize = 4 * JOINED;
/// How far scraps of a rule may lie beyond the ends that were found.
const FRAYED_END: usize = 9;
/// How far an upright rule may stand before the start of one that it meets.
const CORNER: usize = 4;
/// Free columns that are no further apart are one piece, with a pixel missing.
const PINHOLE: usize = 2;
/// How far from a rule's middle its ink and its grey fringe reach.
const FRINGE: usize = THICKNESS + 2;
/// How far from a scrap's middle the rest of a letter would show.
const LETTER_REACH: usize = CLEARANCE + 3;

/// What tells a rule from the strokes of letters that happen to line up.
struct Direction {
    shortest: usize,
    widest_gap: usize,
    /// No letter has a free stroke this long.
    longest_piece: usize,
}

/// Dashes and the feet of letters line up across the page, but no stroke there is half an em long.
const ACROSS: Direction = Direction { shortest: 110, widest_gap: 40, longest_piece: 24 };
/// A bracket is nearly an em high, and the stems of two lines stand further apart than this gap.
const DOWN: Direction = Direction { shortest: 48, widest_gap: 10, longest_piece: 46 };

struct Line {
    level: usize,
    along: Range<usize>,
}

/// Gives the left, top, right and bottom of each rule that was removed.
pub(super) fn remove(picture: &mut Bitmap) -> Vec<[usize; 4]> {
    let across = take_lines(picture, &ACROSS, erase);
    let mut turned = transposed(picture);
    // Upright rules are in free pieces by now, and the stem of a letter may stand in line with one.
    let mut down = take_lines(&mut turned, &DOWN, erase_scraps);

    erase_sides(&mut turned, &across, &down);
    *picture = transposed(&turned);
    down.retain(|line| line.along.len() > 2 * DOWN.shortest || !across.is_empty());
    let across =
        across.iter().map(|Line { level, along }| [along.start, *level, along.end, level + 1]);
    across
        .chain(down.iter().map(|Line { level, along }| [*level, along.start, level + 1, along.end]))
        .collect()
}

/// The rules across a table end at its sides, whose scraps may be too short to be known by
/// themselves.
fn erase_sides(turned: &mut Bitmap, across: &[Line], down: &[Line]) {
    let mut corners: Vec<(usize, usize)> = Vec::new();
    for Line { level: y, along } in across {
        corners.extend([(along.start, *y), (along.end, *y)]);
        let reach = along.start..along.end + FRAYED_END;
        let crossing = down.iter().filter(|upright| reach.contains(&(upright.level + CORNER)));
        corners.extend(crossing.map(|upright| (upright.level, *y)));
    }
    corners.sort_unstable();
    for side in corners.chunk_by_mut(|(a, _), (b, _)| *b <= a + 2 * THICKNESS) {
        side.sort_by_key(|&(_, y)| y);
        let level = side.iter().map(|(x, _)| x).sum::<usize>() / side.len();
        for pair in side.windows(2) {
            let along = pair[0].1..pair[1].1;
            if along.len() < HIGHEST_ROW {
                erase_scraps(turned, &Line { level, along });
            }
        }
    }
}

fn transposed(picture: &Bitmap) -> Bitmap {
    // So many rows at a time stay in the cache.
    const TILE: usize = 64;
    let mut turned = Bitmap::white(picture.height, picture.width);
    for first in (0..picture.height).step_by(TILE) {
        for x in 0..picture.width {
            for y in first..picture.height.min(first + TILE) {
                turned.pixels[x * picture.height + y] = picture.pixels[y * picture.width + x];
            }
        }
    }
    turned
}

/// Removes the horizontal rules, and gives them with their pieces joined.
fn take_lines(
    picture: &mut Bitmap,
    direction: &Direction,
    erase: fn(&mut Bitmap, &Line),
) -> Vec<Line> {
    let mut pieces = find_pieces(picture, direction);
    let lines = join(&mut pieces);
    for piece in &pieces {
        erase(picture, piece);
    }
    for Line { level, along } in &lines {
        let along =
            along.start.saturating_sub(FRAYED_END)..picture.width.min(along.end + FRAYED_END);
        erase_scraps(picture, &Line { level: *level, along });
    }
    lines
}

/// The bits of a column that are within `reach` of the row [`CLEARANCE`] above the latest.
const fn band(reach: usize) -> u32 {
    ((1 << (2 * reach + 1)) - 1) << (CLEARANCE - reach)
}

const MIDDLE: u32 = band(THICKNESS);
const BESIDE: u32 = band(CLEARANCE) ^ band(THICKNESS + 1);

/// The stretches of each row that have ink in the [`MIDDLE`] and white [`BESIDE`] it.
fn find_pieces(picture: &Bitmap, direction: &Direction) -> Vec<Line> {
    // Each column's latest pixels, a bit for each.
    let mut columns = vec![0u32; picture.width];
    let mut found = Vec::new();
    for y in 0..picture.height {
        for (bits, &level) in columns.iter_mut().zip(picture.row(y)) {
            *bits = *bits << 1 | u32::from(level < INK);
        }
        let free: Vec<usize> = (0..picture.width)
            .filter(|&x| columns[x] & MIDDLE != 0 && columns[x] & BESIDE == 0)
            .collect();
        for chain in free.chunk_by(|a, b| b - a <= direction.widest_gap) {
            let along = chain[0]..chain[chain.len() - 1] + 1;
            if is_rule(chain, &columns[along.clone()], direction) {
                found.push(Line { level: y.saturating_sub(CLEARANCE), along });
            }
        }
    }
    found
}

/// Whether at least half of a long stretch of `columns` is `free`, and less than a quarter has ink
/// beside it.
fn is_rule(free: &[usize], columns: &[u32], direction: &Direction) -> bool {
    if columns.len() < direction.shortest || 2 * free.len() < columns.len() {
        return false;
    }
    let crossed = columns.iter().filter(|&bits| bits & BESIDE != 0).count();
    let mut pieces = free.chunk_by(|a, b| b - a <= PINHOLE);
    4 * crossed < columns.len() && pieces.any(|piece| piece.len() >= direction.longest_piece)
}

/// Makes one line of the pieces, given from the top, that are level and near each other.
fn join(pieces: &mut [Line]) -> Vec<Line> {
    let mut lines = Vec::new();
    for level in pieces.chunk_by_mut(|a, b| b.level <= a.level + THICKNESS) {
        level.sort_by_key(|piece| piece.along.start);
        let mut rest = level.iter().peekable();
        while let Some(first) = rest.next() {
            let mut along = first.along.clone();
            let mut sum = first.level;
            let mut count = 1;
            while let Some(next) = rest.next_if(|next| next.along.start <= along.end + JOINED) {
                along.end = along.end.max(next.along.end);
                sum += next.level;
                count += 1;
            }
            lines.push(Line { level: sum / count, along });
        }
    }
    lines
}

/// Whitens a horizontal line wherever nothing touches or crosses it.
fn erase(picture: &mut Bitmap, line: &Line) {
    let rows = line.level.saturating_sub(FRINGE)..picture.height.min(line.level + FRINGE + 1);
    for x in line.along.start..line.along.end.min(picture.width) {
        if !ink::is_at(picture, x, rows.start.wrapping_sub(1)) && !ink::is_at(picture, x, rows.end)
        {
            for y in rows.clone() {
                picture.row_mut(y)[x] = WHITE;
            }
        }
    }
}

/// Whether a column has ink at one of these distances from a line.
fn has_ink(picture: &Bitmap, line: &Line, x: usize, mut distances: Range<usize>) -> bool {
    distances.any(|distance| {
        ink::is_at(picture, x, line.level.wrapping_sub(distance))
            || ink::is_at(picture, x, line.level + distance)
    })
}

/// Whitens the blots that lie wholly on a horizontal line and have no ink beside them, as a letter
/// would.
fn erase_scraps(picture: &mut Bitmap, line: &Line) {
    let is_inked = |x: &usize| has_ink(picture, line, *x, 0..FRINGE + 1);
    // A blot is judged whole: the line may end on the stem of an h, above its arch.
    let start =
        (0..picture.width.min(line.along.start + 1)).rev().take(JOINED).take_while(is_inked).last();
    let end =
        (line.along.end.saturating_sub(1)..picture.width).take(JOINED).take_while(is_inked).last();
    let inked: Vec<usize> = (start.unwrap_or(line.along.start)
        ..end.map_or(line.along.end, |last| last + 1))
        .filter(is_inked)
        .collect();

    let mut scraps: Vec<&[usize]> = inked.chunk_by(|a, b| a + 1 == *b).collect();
    scraps.retain(|scrap| {
        !scrap.iter().any(|&x| has_ink(picture, line, x, FRINGE + 1..LETTER_REACH + 1))
    });
    for scrap in scraps {
        erase(picture, &Line { along: scrap[0]..scrap[0] + scrap.len(), ..*line });
    }
}

#[test]
fn a_jagged_broken_rule_goes_and_a_row_of_letters_stays() {
    let mut picture = Bitmap::white(600, 200);
    for x in (20..580).filter(|x| x % 70 < 50) {
        picture.row_mut(150 + x % 70 / 12)[x] = 0;
    }
    // Rings of the size of an o.
    for (x, y) in (20..580).flat_map(|x| (40..62).map(move |y| (x, y))) {
        let radius = ((x % 26) as f32 - 11.0).hypot(y as f32 - 51.0);
        picture.row_mut(y)[x] = if (7.0..10.0).contains(&radius) { 0 } else { WHITE };
    }
    let letters = picture.pixels[..600 * 100].to_vec();
    let rules = remove(&mut picture);
    assert!(matches!(rules[..], [[..30, 148..156, 530..600, _]]), "{rules:?}");
    assert!(
        picture.pixels[..600 * 100] == letters
            && picture.pixels[600 * 100..].iter().all(|&level| level == WHITE)
    );
}

#[test]
fn the_stem_of_a_letter_under_the_end_of_a_rule_stays() {
    let mut picture = Bitmap::white(200, 300);
    (20..200).chain(206..240).for_each(|y| picture.row_mut(y)[99..102].fill(0));
    (220..224).for_each(|y| picture.row_mut(y)[99..118].fill(0));
    remove(&mut picture);
    assert_eq!([100, 210, 235].map(|y| picture.row(y)[100]), [WHITE, 0, 0]);
}
