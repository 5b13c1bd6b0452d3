//! Character patches in the text format of diff-match-patch, which still apply to a text that has
//! drifted.
//!
//! Positions count Unicode scalar values, as in the Python package. Each is in the text as the
//! patches before it have left it.
//!
//! ```
//! use onediff_text::fuzzy::Patches;
//!
//! let text = Patches::between("The quick brown fox.", "The quick red fox.").to_string();
//! let (patched, applied) = text.parse::<Patches>()?.apply("See: The quack brown fox!");
//! assert_eq!((patched.as_str(), applied), ("See: The quack red fox!", vec![true]));
//! # Ok::<(), onediff_text::fuzzy::Malformed>(())
//! ```

mod apply;

use std::fmt;
use std::str::FromStr;

use memchr::memmem;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{Algorithm, Hunk, Unit, clean_for_efficiency, clean_for_reading, diff_text};

/// Context grows by this many characters at a time.
const MARGIN: usize = 4;
/// Other implementations search for at most this many characters at once.
const PATTERN: usize = 32;
/// What one more edit costs, in characters. It is diff-match-patch's default.
const EDIT_COST: usize = 4;
/// What JavaScript's `encodeURI` escapes, but for the space.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The patches that turn one text into another. They print as, and parse from, patch text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patches(Vec<Patch>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Patch {
    starts: [usize; 2],
    /// Each after its sign: a space, `-` or `+`.
    parts: Vec<(char, String)>,
}

impl Patch {
    /// The text before the patch, or with `side` 1, after it.
    fn side(&self, side: usize) -> impl Iterator<Item = &str> {
        self.parts
            .iter()
            .filter(move |(sign, _)| *sign != ['+', '-'][side])
            .map(|(_, text)| text.as_str())
    }
}

/// A line of patch text cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not diff-match-patch text")]
#[non_exhaustive]
pub struct Malformed {
    /// Counted from 1.
    pub line: usize,
}

fn first(text: &str, characters: usize) -> &str {
    &text[..text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)]
}

fn last(text: &str, characters: usize) -> &str {
    &text[text.char_indices().rev().take(characters).last().map_or(text.len(), |(at, _)| at)..]
}

impl Patches {
    /// Compares two texts by character, and cleans the result up.
    pub fn between(old: &str, new: &str) -> Patches {
        let mut hunks = diff_text(old, new, Unit::Character, Algorithm::Myers).hunks;
        clean_for_reading(old, new, &mut hunks);
        clean_for_efficiency(&mut hunks, EDIT_COST);
        Patches::new(old, new, &hunks)
    }

    /// Puts context around `hunks`, which count bytes: enough to tell each place from the others,
    /// within a limit.
    ///
    /// # Panics
    ///
    /// If `hunks` are not those of these texts.
    pub fn new(old: &str, new: &str, hunks: &[Hunk]) -> Patches {
        let (mut bytes, mut characters) = (0, 0);
        let patch = |hunks: &[Hunk]| {
            let (start, end) = (&hunks[0], &hunks[hunks.len() - 1]);
            let changed = &old[start.old.start..end.old.end];
            let is_ambiguous = |width: &usize| {
                let pattern = &old[start.old.start - last(&old[..start.old.start], *width).len()
                    ..end.old.end + first(&old[end.old.end..], *width).len()];
                first(changed, PATTERN).chars().count() + 2 * (width + MARGIN) < PATTERN
                    && memmem::find_iter(old.as_bytes(), pattern).nth(1).is_some()
            };
            let width =
                MARGIN + (0..).step_by(MARGIN).find(|width| !is_ambiguous(width)).unwrap_or(0);
            let before = last(&new[..start.new.start], width);
            let mut parts = vec![(' ', before)];
            for (index, hunk) in hunks.iter().enumerate() {
                let after = hunks.get(index + 1).map_or_else(
                    || first(&old[hunk.old.end..], width),
                    |next| &old[hunk.old.end..next.old.start],
                );
                parts.extend([
                    ('-', &old[hunk.old.clone()]),
                    ('+', &new[hunk.new.clone()]),
                    (' ', after),
                ]);
            }
            characters += new[bytes..start.new.start].chars().count();
            bytes = start.new.start;
            let parts = parts
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(sign, text)| (sign, text.to_owned()));
            Patch { starts: [characters - before.chars().count(); 2], parts: parts.collect() }
        };
        let is_near =
            |a: &Hunk, b: &Hunk| old[a.old.end..b.old.start].chars().nth(2 * MARGIN - 1).is_none();
        Patches(hunks.chunk_by(is_near).map(patch).collect())
    }
}

impl fmt::Display for Patches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for patch in &self.0 {
            for (side, opening) in ["@@ -", " +"].into_iter().enumerate() {
                match (patch.starts[side], patch.side(side).map(|text| text.chars().count()).sum())
                {
                    (start, 0) => write!(f, "{opening}{start},0"),
                    (start, 1) => write!(f, "{opening}{}", start + 1),
                    (start, length @ 2usize..) => write!(f, "{opening}{},{length}", start + 1),
                }?;
            }
            f.write_str(" @@\n")?;
            patch.parts.iter().try_for_each(|(sign, text)| {
                writeln!(f, "{sign}{}", utf8_percent_encode(text, ESCAPED))
            })?;
        }
        Ok(())
    }
}

impl FromStr for Patches {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        let mut patches = Vec::new();
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.is_empty()) {
            read_line(line, &mut patches).ok_or(Malformed { line: index + 1 })?;
        }
        Ok(Patches(patches))
    }
}

/// A header starts a patch, and any other line adds to the last one. None if it is malformed.
fn read_line(line: &str, patches: &mut Vec<Patch>) -> Option<()> {
    if let Some(header) = line.strip_prefix("@@ -") {
        let (old, new) = header.strip_suffix(" @@")?.split_once(" +")?;
        patches.push(Patch { starts: [start_of(old)?, start_of(new)?], parts: Vec::new() });
    } else {
        let text = percent_decode_str(line.strip_prefix([' ', '-', '+'])?).decode_utf8().ok()?;
        patches.last_mut()?.parts.push((line.chars().next()?, text.into_owned()));
    }
    Some(())
}

/// Where a range such as `12,5` starts, from 0. Patch text counts from 1, unless it is empty.
fn start_of(range: &str) -> Option<usize> {
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    let start: u32 = start.parse().ok()?;
    let length: u32 = length.parse().ok()?;
    Some(start.checked_sub(length.min(1))? as usize)
}
