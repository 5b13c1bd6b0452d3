//! Finds and removes thin rules, which a scanner leaves jagged and in pieces. They are known by the white beside them.
//!
//! Lengths are in pixels at 300 dpi.

use std::ops::Range;

use super::clean::INK;
use crate::Bitmap;
use crate::bitmap::WHITE;

/// How far a rule's ink may lie from its middle, and how far the white beside it must reach.
const THICKNESS: usize = 3;
const CLEARANCE: usize = 9;
/// Pieces of one rule are at most this far apart.
const JOINED: usize = 110;

/// What tells a rule from the strokes of letters that happen to line up.
struct Direction {
    shortest: usize,
    widest_gap: usize,
    /// No letter has a free stroke this long.
    longest_piece: usize,
}

const ACROSS: Direction = Direction { shortest: 110, widest_gap: 40, longest_piece: 24 };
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
    // The rules across a table end at its sides, whose scraps may be too short to be known by themselves.
    let sides = across
        .iter()
        .flat_map(|line| [line.along.start, line.along.end].map(|level| (level, line.level)));
    let crossings = down.iter().flat_map(|line| {
        let crossed = across
            .iter()
            .filter(|other| (other.along.start..other.along.end + 9).contains(&(line.level + 4)));
        crossed.map(|other| (line.level, other.level))
    });
    let mut corners: Vec<(usize, usize)> = sides.chain(crossings).collect();
    corners.sort_unstable();
    for column in corners.chunk_by_mut(|a, b| b.0 <= a.0 + 2 * THICKNESS) {
        column.sort_by_key(|corner| corner.1);
        let level = column.iter().map(|corner| corner.0).sum::<usize>() / column.len();
        for pair in column.windows(2).filter(|pair| pair[1].1 < pair[0].1 + 4 * JOINED) {
            erase_scraps(&mut turned, &Line { level, along: pair[0].1..pair[1].1 });
        }
    }
    *picture = transposed(&turned);
    down.retain(|line| line.along.len() > 2 * DOWN.shortest || !across.is_empty());
    let across =
        across.iter().map(|Line { level, along }| [along.start, *level, along.end, level + 1]);
    across
        .chain(down.iter().map(|Line { level, along }| [*level, along.start, level + 1, along.end]))
        .collect()
}

fn transposed(picture: &Bitmap) -> Bitmap {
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
    let band = |reach: usize| ((1u32 << (2 * reach + 1)) - 1) << (CLEARANCE - reach);
    let (middle, beside) = (band(THICKNESS), band(CLEARANCE) ^ band(THICKNESS + 1));
    // Each column's latest pixels, a bit for each.
    let (mut columns, mut found) = (vec![0u32; picture.width], Vec::new());
    for y in 0..picture.height {
        columns
            .iter_mut()
            .zip(picture.row(y))
            .for_each(|(bits, &level)| *bits = *bits << 1 | u32::from(level < INK));
        let is_free = |x: &usize| columns[*x] & middle != 0 && columns[*x] & beside == 0;
        let free: Vec<usize> = (0..picture.width).filter(is_free).collect();
        for chain in free.chunk_by(|a, b| b - a <= direction.widest_gap) {
            let along = chain[0]..chain[chain.len() - 1] + 1;
            let has_long_piece = || {
                chain
                    .chunk_by(|a, b| b - a <= 2)
                    .any(|piece| piece.len() >= direction.longest_piece)
            };
            let crossed =
                || columns[along.clone()].iter().filter(|&bits| bits & beside != 0).count();
            if along.len() >= direction.shortest
                && 2 * chain.len() >= along.len()
                && 4 * crossed() < along.len()
                && has_long_piece()
            {
                found.push(Line { level: y.saturating_sub(CLEARANCE), along });
            }
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    for level in found.chunk_by_mut(|a, b| b.level <= a.level + THICKNESS) {
        level.sort_by_key(|line| line.along.start);
        let mut start = 0;
        while let Some(first) = level.get(start) {
            let (mut along, mut end) = (first.along.clone(), start);
            while let Some(next) =
                level.get(end).filter(|next| next.along.start <= along.end + JOINED)
            {
                (along.end, end) = (along.end.max(next.along.end), end + 1);
            }
            let pieces = &level[std::mem::replace(&mut start, end)..end];
            let middle = pieces.iter().map(|line| line.level).sum::<usize>() / pieces.len();
            lines.push(Line { level: middle, along });
        }
    }
    found.iter().for_each(|line| erase(picture, line));
    for Line { level, along } in &lines {
        erase_scraps(
            picture,
            &Line {
                level: *level,
                along: along.start.saturating_sub(9)..picture.width.min(along.end + 9),
            },
        );
    }
    lines
}

/// Whitens a horizontal line wherever nothing touches or crosses it.
fn erase(picture: &mut Bitmap, line: &Line) {
    let rows =
        line.level.saturating_sub(THICKNESS + 2)..picture.height.min(line.level + THICKNESS + 3);
    for x in line.along.start..line.along.end.min(picture.width) {
        let is_ink = |y: usize| y < picture.height && picture.row(y)[x] < INK;
        if !is_ink(rows.start.wrapping_sub(1)) && !is_ink(rows.end) {
            rows.clone().for_each(|y| picture.row_mut(y)[x] = WHITE);
        }
    }
}

/// Whitens the blots that lie wholly on a horizontal line and have no ink beside them, as a letter would.
fn erase_scraps(picture: &mut Bitmap, line: &Line) {
    let has_ink = |x: usize, distances: Range<usize>| {
        let rows = distances
            .flat_map(|distance| [line.level.wrapping_sub(distance), line.level + distance]);
        rows.filter(|&y| y < picture.height).any(|y| picture.row(y)[x] < INK)
    };
    let is_inked = |x: &usize| has_ink(*x, 0..THICKNESS + 3);
    // A blot is judged whole: the line may end on the stem of an h, above its arch.
    let start =
        (0..picture.width.min(line.along.start + 1)).rev().take(JOINED).take_while(is_inked).last();
    let end =
        (line.along.end.saturating_sub(1)..picture.width).take(JOINED).take_while(is_inked).last();
    let inked: Vec<usize> = (start.unwrap_or(line.along.start)
        ..end.map_or(line.along.end, |last| last + 1))
        .filter(is_inked)
        .collect();
    let is_free =
        |scrap: &&[usize]| scrap.iter().all(|&x| !has_ink(x, THICKNESS + 3..CLEARANCE + 4));
    let scraps: Vec<&[usize]> = inked.chunk_by(|a, b| a + 1 == *b).filter(is_free).collect();
    scraps.iter().for_each(|scrap| {
        erase(picture, &Line { along: scrap[0]..scrap[0] + scrap.len(), ..*line })
    });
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
