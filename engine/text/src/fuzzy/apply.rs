use std::ops::Range;

use memchr::memmem;

use super::{PATTERN, Patch, Patches, first, last};
use crate::{Algorithm, Unit, diff_text};

/// A match this many characters from its place is as bad as one whose every character is wrong.
const DISTANCE: usize = 1000;
/// The worst match that is taken: its share of wrong characters, plus its distance over
/// [`DISTANCE`].
const WORST: f32 = 0.5;

impl Patches {
    /// Applies each patch where its text is, or nearly is. Gives the new text, and whether each
    /// patch was applied.
    pub fn apply(&self, text: &str) -> (String, Vec<bool>) {
        // What is done grows and the rest shrinks, so that a patch near the last one moves little
        // text.
        let (mut done, mut rest) = (String::with_capacity(text.len()), text);
        let (mut characters, mut drift) = (0, 0isize);
        let mut apply = |patch: &Patch| {
            let [before, after] = [0, 1].map(|side| patch.side(side).collect::<String>());
            let (expected, length) =
                (patch.starts[1].saturating_add_signed(drift), before.chars().count());
            let mut take = |more: usize, done: &mut String, characters: &mut usize| {
                let taken = advance(rest, more);
                (*characters, rest) = (*characters + taken.chars().count(), &rest[taken.len()..]);
                done.push_str(taken);
            };
            take((expected + length).saturating_sub(characters), &mut done, &mut characters);
            let at = done.len() - last(&done, characters.saturating_sub(expected)).len();
            let (found, after) = if done[at..].starts_with(&before) {
                (at..at + before.len(), after)
            } else {
                take(
                    (expected + length + DISTANCE).saturating_sub(characters),
                    &mut done,
                    &mut characters,
                );
                let Some((found, after)) = locate(&done, &before, at)
                    .and_then(|found| Some((found.clone(), patch.carry(&before, &done[found])?)))
                else {
                    drift -= after.chars().count() as isize - length as isize;
                    return false;
                };
                drift = done[..found.start].chars().count() as isize - patch.starts[1] as isize;
                (found, after)
            };
            characters = characters + after.chars().count() - done[found.clone()].chars().count();
            done.replace_range(found, &after);
            true
        };
        let applied = self.0.iter().map(&mut apply).collect();
        (done + rest, applied)
    }
}

/// As [`first`], but quick over a long way.
fn advance(text: &str, characters: usize) -> &str {
    let (mut end, mut left) = (0, characters);
    while left > 0 && end < text.len() {
        let next = text.ceil_char_boundary(end + left);
        (left, end) = (left - text[end..next].chars().count(), next);
    }
    &text[..end]
}

/// The bytes of `text` near `expected` that are most like `wanted`. A long one is found by its two
/// ends.
fn locate(text: &str, wanted: &str, expected: usize) -> Option<Range<usize>> {
    let later =
        memmem::find(&text.as_bytes()[expected..], wanted.as_bytes()).map(|at| expected + at);
    let earlier = memmem::rfind(
        &text.as_bytes()[..(expected + wanted.len()).min(text.len())],
        wanted.as_bytes(),
    );
    if let Some(at) = later
        .into_iter()
        .chain(earlier)
        .min_by_key(|at| at.abs_diff(expected))
        .filter(|at| at.abs_diff(expected) <= 2 * DISTANCE)
    {
        return Some(at..at + wanted.len());
    }
    let head = nearest(text, first(wanted, PATTERN), expected)?;
    if first(wanted, PATTERN) == wanted {
        return Some(head);
    }
    let tail = last(wanted, PATTERN);
    let end =
        nearest(text, tail, text.floor_char_boundary(head.start + wanted.len() - tail.len()))?.end;
    (head.start < end).then_some(head.start..end)
}

/// Approximate search by edit distance (Sellers), with a price on distance from `expected`.
fn nearest(text: &str, pattern: &str, expected: usize) -> Option<Range<usize>> {
    let from = expected - last(&text[..expected], DISTANCE / 2).len();
    let window = &text[from..expected + first(&text[expected..], DISTANCE / 2 + PATTERN).len()];
    let pattern: Vec<char> = pattern.chars().collect();
    // For each prefix of the pattern, the fewest errors of a match that ends here, and where that
    // starts.
    let mut column: Vec<(usize, usize)> =
        (0..=pattern.len()).map(|errors| (errors, from)).collect();
    let mut best = (WORST, None);
    for (at, c) in window.char_indices() {
        let end = from + at + c.len_utf8();
        let mut diagonal = std::mem::replace(&mut column[0], (0, end));
        for (index, wanted) in pattern.iter().enumerate() {
            let [skipped, extra] =
                [column[index], column[index + 1]].map(|(errors, start)| (errors + 1, start));
            let cell = (diagonal.0 + usize::from(*wanted != c), diagonal.1).min(skipped).min(extra);
            diagonal = std::mem::replace(&mut column[index + 1], cell);
        }
        let (errors, start) = column[pattern.len()];
        let distance = text[start.min(expected)..start.max(expected)].chars().count();
        let score = errors as f32 / pattern.len() as f32 + distance as f32 / DISTANCE as f32;
        if score <= best.0 {
            best = (score, Some(start..end));
        }
    }
    best.1
}

impl Patch {
    /// Makes its edits to `found`, which is nearly `before`; none if the two differ too much.
    fn carry(&self, before: &str, found: &str) -> Option<String> {
        let hunks = diff_text(before, found, Unit::Character, Algorithm::Myers).hunks;
        let errors: usize = hunks.iter().map(|hunk| hunk.old.len().max(hunk.new.len())).sum();
        let carried =
            |at: usize| match hunks[..hunks.partition_point(|hunk| hunk.old.start < at)].last() {
                Some(hunk) => hunk.new.end + at.saturating_sub(hunk.old.end),
                None => at,
            };
        let (mut result, mut at) = (String::new(), 0);
        for (sign, text) in &self.parts {
            let end = if *sign == '+' { at } else { at + text.len() };
            result += match sign {
                '+' => text,
                ' ' => &found[carried(at)..carried(end)],
                _ => "",
            };
            at = end;
        }
        (errors as f32 <= WORST * before.len() as f32).then(|| result + &found[carried(at)..])
    }
}
