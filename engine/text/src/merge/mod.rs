//! Three-way merge of lines, with the same result as `git merge-file`.
//!
//! ```
//! let merged = onediff_text::merge::merge(b"A\nb\nc\n", b"a\nb\nc\n", b"a\nb\nC\n", &Default::default());
//! assert_eq!((merged.bytes, merged.conflicts), (b"A\nb\nC\n".to_vec(), 0));
//! ```

mod git_diff;

use std::ops::Range;

use crate::myers::trim;
use crate::{Hunk, Interner, lines};
use git_diff::changes;

/// Git joins two conflicts with at most so many lines between them.
const MOST_LINES_BETWEEN: usize = 3;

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

/// Where one side's latest change ends: in the base, and in that side.
#[derive(Clone, Copy, Default)]
struct ChangeEnd {
    base: usize,
    side: usize,
}

impl ChangeEnd {
    /// Where that side has a line of the base which comes before its next change.
    fn line_of(self, base_line: usize) -> usize {
        self.side + base_line - self.base
    }
}

/// Changes that overlap or touch in the base are one region. A change that both sides made alike is
/// none.
fn regions(ours: &[u32], base: &[u32], theirs: &[u32]) -> Vec<Region> {
    let mut pending = [ours, theirs].map(|side| changes(base, side).into_iter().peekable());
    let mut regions = Vec::new();
    let mut passed = [ChangeEnd::default(); 2];
    while let Some(start) =
        pending.iter_mut().filter_map(|hunks| Some(hunks.peek()?.old.start)).min()
    {
        let starts = passed.map(|last| last.line_of(start));
        let mut end = start;
        let mut taken = [Vec::new(), Vec::new()];
        while let Some((side, hunk)) = (0..2)
            .find_map(|side| Some((side, pending[side].next_if(|hunk| hunk.old.start <= end)?)))
        {
            end = end.max(hunk.old.end);
            passed[side] = ChangeEnd { base: hunk.old.end, side: hunk.new.end };
            taken[side].push(hunk.old);
        }
        let [own, other] = [0, 1].map(|side| starts[side]..passed[side].line_of(end));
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

/// Joins conflicts with only a few lines between them, or only lines without a letter or digit.
fn join_near(regions: impl Iterator<Item = Region>, ours: &[&[u8]]) -> Vec<Region> {
    let mut joined: Vec<Region> = Vec::new();
    for region in regions {
        if let Some(last) = joined.last_mut()
            && last.winner.is_none()
            && region.winner.is_none()
            && is_slight(&ours[last.ours.end..region.ours.start])
        {
            last.ours.end = region.ours.end;
            last.theirs.end = region.theirs.end;
        } else {
            joined.push(region);
        }
    }
    joined
}

fn is_slight(between: &[&[u8]]) -> bool {
    between.len() <= MOST_LINES_BETWEEN
        || !between.iter().any(|line| line.iter().any(u8::is_ascii_alphanumeric))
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

/// Adds `lines`, and `line_end` if the last of them has none.
fn push_ended<'a>(pieces: &mut Vec<&'a [u8]>, lines: &[&'a [u8]], line_end: &'a [u8]) {
    pieces.extend(lines);
    if lines.last().is_some_and(|last| !last.ends_with(b"\n")) {
        pieces.push(line_end);
    }
}

fn write(texts: &[Vec<&[u8]>; 3], regions: &[Region], options: &Options) -> Merged {
    let [ours, base, theirs] = texts;
    let [our_label, base_label, their_label] = &options.labels;
    let our_marker = format!("{} {our_label}", "<".repeat(options.marker_size));
    let base_marker = format!("{} {base_label}", "|".repeat(options.marker_size));
    let divider = "=".repeat(options.marker_size);
    let their_marker = format!("{} {their_label}", ">".repeat(options.marker_size));

    let mut pieces = Vec::<&[u8]>::new();
    let mut conflicts = 0;
    let mut done = 0;
    for region in regions {
        pieces.extend(&ours[done..region.ours.start]);
        done = region.ours.end;
        let end = line_end(texts, region);
        let our_lines = &ours[region.ours.clone()];
        let their_lines = &theirs[region.theirs.clone()];
        match region.winner.or(options.favour) {
            Some(Favour::Ours) => pieces.extend(our_lines),
            Some(Favour::Theirs) => pieces.extend(their_lines),
            Some(Favour::Union) => {
                push_ended(&mut pieces, our_lines, end);
                pieces.extend(their_lines);
            }
            None => {
                conflicts += 1;
                pieces.extend([our_marker.as_bytes(), end]);
                push_ended(&mut pieces, our_lines, end);
                if options.style != Style::Merge {
                    pieces.extend([base_marker.as_bytes(), end]);
                    push_ended(&mut pieces, &base[region.base.clone()], end);
                }
                pieces.extend([divider.as_bytes(), end]);
                push_ended(&mut pieces, their_lines, end);
                pieces.extend([their_marker.as_bytes(), end]);
            }
        }
    }
    pieces.extend(&ours[done..]);
    Merged { bytes: pieces.concat(), conflicts }
}
