//! Three-way merge of lines, with the same result as `git merge-file`.
//!
//! ```
//! let merged = onediff_text::merge::merge(b"A\nb\nc\n", b"a\nb\nc\n", b"a\nb\nC\n", &Default::default());
//! assert_eq!((merged.bytes, merged.conflicts), (b"A\nb\nC\n".to_vec(), 0));
//! ```

use std::ops::Range;

use crate::myers::{Budget, trim};
use crate::{Hunk, Interner, Marks, lines};

/// How a conflict is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Both sides, narrowed to the lines in which they differ.
    #[default]
    Merge,
    /// Both sides and the base, whole.
    Diff3,
    /// As [`Style::Diff3`], without the lines that both sides start and end with.
    ZealousDiff3,
}

/// Which side settles a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Favour {
    /// Our lines.
    Ours,
    /// Their lines.
    Theirs,
    /// Ours, then theirs.
    Union,
}

/// How to merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How conflicts are written.
    pub style: Style,
    /// With a side to favour, there are no conflicts.
    pub favour: Option<Favour>,
    /// The names on the markers: ours, the base's and theirs.
    pub labels: [String; 3],
    /// The length of a marker.
    pub marker_size: usize,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            style: Style::Merge,
            favour: None,
            labels: ["ours", "base", "theirs"].map(str::to_owned),
            marker_size: 7,
        }
    }
}

/// The result of a merge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The text, with markers around each conflict.
    pub bytes: Vec<u8>,
    /// How many conflicts it has.
    pub conflicts: usize,
}

/// Lines that either side changed.
#[derive(Clone)]
struct Region {
    ours: Range<usize>,
    base: Range<usize>,
    theirs: Range<usize>,
    /// None for a conflict.
    winner: Option<Favour>,
}

/// Merges the changes from `base` to `theirs` into `ours`.
pub fn merge(ours: &[u8], base: &[u8], theirs: &[u8], options: &Options) -> Merged {
    let texts = [ours, base, theirs].map(lines);
    let mut interner = Interner::with_capacity(texts[1].len());
    let [ours, base, theirs] = texts
        .each_ref()
        .map(|lines| lines.iter().map(|line| interner.intern(*line)).collect::<Vec<_>>());
    let mut regions = regions(&ours, &base, &theirs);
    match options.style {
        Style::Merge => {
            regions = join_near(
                regions.into_iter().flat_map(|region| narrow(region, &ours, &theirs)),
                &texts[0],
            )
        }
        Style::Diff3 => {}
        Style::ZealousDiff3 => {
            for region in regions.iter_mut().filter(|region| region.winner.is_none()) {
                let rest = trim(
                    &ours,
                    &theirs,
                    Hunk { old: region.ours.clone(), new: region.theirs.clone() },
                );
                (region.ours, region.theirs) = (rest.old, rest.new);
            }
        }
    }
    write(&texts, &regions, options)
}

/// A power of two near the square root.
fn rough_root(number: usize) -> usize {
    1 << (usize::BITS - number.leading_zeros()).div_ceil(2)
}

/// The difference that git finds. Where it is not the shortest, the shortest would give other
/// conflicts.
fn changes(old: &[u32], new: &[u32]) -> Vec<Hunk> {
    let mut marks = Marks::new(old, new);
    let part = trim(old, new, marks.whole());
    let kept =
        [worth_matching(old, part.old.clone(), new), worth_matching(new, part.new.clone(), old)];
    let size = kept.iter().flatten().filter(|&&is_kept| is_kept).count();
    marks.solve_kept(
        part,
        [&kept[0], &kept[1]],
        Budget { hasty: 256, most: rough_root(size + 3).max(256) as isize },
    );
    marks.settle();
    marks.hunks()
}

/// A line that the other side lacks is not worth matching. Nor is a common one, such as a blank
/// line, in a stretch where such lines outnumber the common ones by more than three to one.
fn worth_matching(own: &[u32], part: Range<usize>, other: &[u32]) -> Vec<bool> {
    const SIGHT: usize = 100;
    let common = rough_root(own.len()).min(1024);
    let mut copies = rustc_hash::FxHashMap::<u32, usize>::default();
    other.iter().for_each(|&line| *copies.entry(line).or_default() += 1);
    let copies: Vec<usize> =
        own[part].iter().map(|line| copies.get(line).copied().unwrap_or(0)).collect();
    let look = |lines: &mut dyn Iterator<Item = &usize>| {
        let stretch = lines.take(SIGHT).take_while(|&&count| count == 0 || count >= common);
        stretch.fold((0, 1), |(lacking, commons), &count| {
            (lacking + usize::from(count == 0), commons + usize::from(count > 0))
        })
    };
    let is_worth = |at: usize| {
        if copies[at] < common {
            return copies[at] > 0;
        }
        let (before, after) =
            (look(&mut copies[..at].iter().rev()), look(&mut copies[at + 1..].iter()));
        before.0 == 0 || after.0 == 0 || before.0 + after.0 <= 3 * (before.1 + after.1)
    };
    (0..copies.len()).map(is_worth).collect()
}

/// Changes that overlap or touch in the base are one region. A change that both sides made alike is
/// none.
fn regions(ours: &[u32], base: &[u32], theirs: &[u32]) -> Vec<Region> {
    let mut pending = [ours, theirs].map(|side| changes(base, side).into_iter().peekable());
    // On each side, the ends of the last change: in the base, and in that side.
    let (mut regions, mut passed) = (Vec::new(), [(0, 0); 2]);
    while let Some(start) =
        pending.iter_mut().filter_map(|hunks| Some(hunks.peek()?.old.start)).min()
    {
        let place = |(base, own): (usize, usize), at: usize| own + at - base;
        let (starts, mut end, mut taken) =
            (passed.map(|last| place(last, start)), start, [Vec::new(), Vec::new()]);
        while let Some((side, hunk)) = (0..2)
            .find_map(|side| Some((side, pending[side].next_if(|hunk| hunk.old.start <= end)?)))
        {
            (end, passed[side]) = (end.max(hunk.old.end), (hunk.old.end, hunk.new.end));
            taken[side].push(hunk.old);
        }
        let [own, other] = [0, 1].map(|side| starts[side]..place(passed[side], end));
        let winner = if taken[1].is_empty() {
            Some(Favour::Ours)
        } else {
            taken[0].is_empty().then_some(Favour::Theirs)
        };
        if taken[0] != taken[1] || ours[own.clone()] != theirs[other.clone()] {
            regions.push(Region { ours: own, base: start..end, theirs: other, winner });
        }
    }
    regions
}

/// A conflict as the stretches in which its two sides differ.
fn narrow(region: Region, ours: &[u32], theirs: &[u32]) -> Vec<Region> {
    if region.winner.is_some() || region.ours.is_empty() || region.theirs.is_empty() {
        return vec![region];
    }
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    let part = |hunk: Hunk| Region {
        ours: shifted(hunk.old, region.ours.start),
        theirs: shifted(hunk.new, region.theirs.start),
        ..region.clone()
    };
    let parts: Vec<Region> = changes(&ours[region.ours.clone()], &theirs[region.theirs.clone()])
        .into_iter()
        .map(part)
        .collect();
    if parts.is_empty() { vec![Region { winner: Some(Favour::Ours), ..region }] } else { parts }
}

/// Joins conflicts with at most three lines between them, or only lines without a letter or digit.
fn join_near(regions: impl Iterator<Item = Region>, ours: &[&[u8]]) -> Vec<Region> {
    let mut joined: Vec<Region> = Vec::new();
    for region in regions {
        let is_near = |last: &&mut Region| {
            let between = &ours[last.ours.end..region.ours.start];
            last.winner.or(region.winner).is_none()
                && (between.len() <= 3
                    || !between.iter().any(|line| line.iter().any(u8::is_ascii_alphanumeric)))
        };
        match joined.last_mut().filter(is_near) {
            Some(last) => (last.ours.end, last.theirs.end) = (region.ours.end, region.theirs.end),
            None => joined.push(region),
        }
    }
    joined
}

/// Markers end in CRLF if the base's first line does, and neither side's line before the conflict
/// ends otherwise.
fn line_end([ours, base, theirs]: &[Vec<&[u8]>; 3], region: &Region) -> &'static [u8] {
    let is_crlf = |lines: &[&[u8]], before: usize| {
        let ended =
            lines[..before.max(1).min(lines.len())].iter().rfind(|line| line.ends_with(b"\n"));
        ended.map(|line| line.ends_with(b"\r\n"))
    };
    let agree = is_crlf(ours, region.ours.start) != Some(false)
        && is_crlf(theirs, region.theirs.start) != Some(false);
    if agree && is_crlf(base, 0) == Some(true) { b"\r\n" } else { b"\n" }
}

fn write(texts: &[Vec<&[u8]>; 3], regions: &[Region], options: &Options) -> Merged {
    let ([ours, base, theirs], mut done) = (texts, 0);
    let (mut pieces, mut conflicts) = (Vec::<&[u8]>::new(), 0);
    let markers =
        [('<', Some(0)), ('|', Some(1)), ('=', None), ('>', Some(2))].map(|(sign, label)| {
            sign.to_string().repeat(options.marker_size)
                + &label.map_or(String::new(), |label: usize| format!(" {}", options.labels[label]))
        });
    for region in regions {
        pieces.extend(&ours[done..region.ours.start]);
        done = region.ours.end;
        let end = line_end(texts, region);
        let parts = [
            &ours[region.ours.clone()],
            &base[region.base.clone()],
            &theirs[region.theirs.clone()],
        ];
        let closed = |part: usize| {
            parts[part]
                .iter()
                .copied()
                .chain(parts[part].last().filter(|last| !last.ends_with(b"\n")).map(|_| end))
        };
        match region.winner.or(options.favour) {
            Some(Favour::Ours) => pieces.extend(parts[0]),
            Some(Favour::Theirs) => pieces.extend(parts[2]),
            Some(Favour::Union) => pieces.extend(closed(0).chain(parts[2].iter().copied())),
            None => {
                conflicts += 1;
                for part in (0..3).filter(|&part| part != 1 || options.style != Style::Merge) {
                    pieces.extend([markers[part].as_bytes(), end].into_iter().chain(closed(part)));
                }
                pieces.extend([markers[3].as_bytes(), end]);
            }
        }
    }
    pieces.extend(&ours[done..]);
    Merged { bytes: pieces.concat(), conflicts }
}
