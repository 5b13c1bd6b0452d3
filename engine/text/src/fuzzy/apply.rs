//! Applies patches to a text that may have drifted from the one they were made for.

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
        let mut patcher = Patcher {
            done: String::with_capacity(text.len()),
            characters: 0,
            rest: text,
            drift: 0,
        };
        let applied = self.0.iter().map(|patch| patcher.apply(patch)).collect();
        (patcher.done + patcher.rest, applied)
    }
}

/// A text that is being patched. What is done grows and the rest shrinks, so that a patch near the
/// last one moves little text.
struct Patcher<'t> {
    done: String,
    /// How many characters `done` has.
    characters: usize,
    rest: &'t str,
    /// How many characters after its stated place the next patch is expected.
    drift: isize,
}

impl Patcher<'_> {
    /// Moves text from the rest until so many characters are done.
    fn take_up_to(&mut self, characters: usize) {
        let taken = advance(self.rest, characters.saturating_sub(self.characters));
        self.characters += taken.chars().count();
        self.done.push_str(taken);
        self.rest = &self.rest[taken.len()..];
    }

    fn replace(&mut self, bytes: Range<usize>, text: &str) {
        self.characters += text.chars().count();
        self.characters -= self.done[bytes.clone()].chars().count();
        self.done.replace_range(bytes, text);
    }

    /// Says whether the patch found its place.
    fn apply(&mut self, patch: &Patch) -> bool {
        let [before, after] = [0, 1].map(|side| patch.side(side).collect::<String>());
        let expected = patch.starts[1].saturating_add_signed(self.drift);
        let length = before.chars().count();
        self.take_up_to(expected + length);
        let at = self.done.len() - last(&self.done, self.characters.saturating_sub(expected)).len();
        if self.done[at..].starts_with(&before) {
            self.replace(at..at + before.len(), &after);
            return true;
        }
        self.take_up_to(expected + length + DISTANCE);
        if let Some(found) = locate(&self.done, &before, at)
            && let Some(edited) = patch.carry(&before, &self.done[found.clone()])
        {
            let start = self.done[..found.start].chars().count();
            self.drift = start as isize - patch.starts[1] as isize;
            self.replace(found, &edited);
            return true;
        }
        // Later patches state their places as if this one had been applied.
        self.drift -= after.chars().count() as isize - length as isize;
        false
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
