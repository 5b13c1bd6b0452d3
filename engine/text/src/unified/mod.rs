//! Unified patches, as `diff -u` writes and `patch` reads them. Lines are bytes, so any encoding
//! survives.
//!
//! ```
//! use onediff_text::unified::{Patch, parse};
//! use onediff_text::{Algorithm, diff_lines};
//!
//! let (old, new) = (b"a\nb\n", b"a\nc\n");
//! let text = Patch::new(old, new, &diff_lines(old, new, Algorithm::Myers).hunks, 3).to_bytes();
//! assert_eq!(text, b"--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
//! assert_eq!(parse(&text)?[0].apply(old, 2)?.bytes, new);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod parse;

use std::borrow::Cow;
use std::io::Write;

pub use apply::{Applied, Placement, Rejected};
pub use parse::{Malformed, parse};

use crate::{Hunk, lines};

/// The changes to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch<'a> {
    /// What follows `---`, and what follows `+++`: a name, and perhaps a tab and a time.
    pub headers: [Cow<'a, [u8]>; 2],
    sections: Vec<Section<'a>>,
}

/// What a patch calls a hunk: changes near each other, with their context.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Section<'a> {
    /// How many lines come before it in the old file and in the new.
    starts: [usize; 2],
    /// Each after its sign: a space, `-` or `+`. Only a file's last line lacks its `\n`.
    lines: Vec<(u8, &'a [u8])>,
}

impl<'a> Section<'a> {
    /// The lines of the old file, or with `side` 1, of the new.
    fn side(&self, side: usize) -> impl Iterator<Item = &'a [u8]> {
        self.lines.iter().filter(move |(sign, _)| *sign != b"+-"[side]).map(|(_, line)| *line)
    }
}

impl<'a> Patch<'a> {
    /// Puts `context` lines around `hunks`, which count lines. Hunks with up to twice that between
    /// them are joined.
    ///
    /// # Panics
    ///
    /// If `hunks` are not those of these texts.
    pub fn new(old: &'a [u8], new: &'a [u8], hunks: &[Hunk], context: usize) -> Self {
        let (old, new) = (lines(old), lines(new));
        let section = |hunks: &[Hunk]| {
            let before = context.min(hunks[0].old.start);
            let (starts, mut lines) =
                ([hunks[0].old.start - before, hunks[0].new.start - before], Vec::new());
            let mut add =
                |sign: u8, part: &[&'a [u8]]| lines.extend(part.iter().map(|line| (sign, *line)));
            let mut done = starts[0];
            for hunk in hunks {
                add(b' ', &old[done..hunk.old.start]);
                add(b'-', &old[hunk.old.clone()]);
                add(b'+', &new[hunk.new.clone()]);
                done = hunk.old.end;
            }
            add(b' ', &old[done..old.len().min(done.saturating_add(context))]);
            Section { starts, lines }
        };
        let sections = hunks
            .chunk_by(|a, b| b.old.start - a.old.end <= context.saturating_mul(2))
            .map(section)
            .collect();
        Patch { headers: [b"old", b"new"].map(|name| Cow::Borrowed(&name[..])), sections }
    }

    /// The patch that undoes this one.
    pub fn reversed(mut self) -> Self {
        self.headers.reverse();
        for section in &mut self.sections {
            section.starts.reverse();
            section
                .lines
                .iter_mut()
                .filter(|(sign, _)| *sign != b' ')
                .for_each(|(sign, _)| *sign ^= b'-' ^ b'+');
            section
                .lines
                .chunk_by_mut(|a, b| a.0 != b' ' && b.0 != b' ')
                .for_each(|change| change.sort_by_key(|(sign, _)| *sign == b'+'));
        }
        self
    }

    /// Its text; empty if it changes nothing.
    pub fn to_bytes(&self) -> Vec<u8> {
        if self.sections.is_empty() {
            return Vec::new();
        }
        let mut text = [b"--- ", &*self.headers[0], b"\n+++ ", &self.headers[1], b"\n"].concat();
        for section in &self.sections {
            let [old, new] =
                [0, 1].map(|side| match (section.starts[side], section.side(side).count()) {
                    (start, 0) => format!("{start},0"),
                    (start, 1) => format!("{}", start + 1),
                    (start, count) => format!("{},{count}", start + 1),
                });
            writeln!(text, "@@ -{old} +{new} @@").expect("memory takes any bytes");
            for (sign, line) in &section.lines {
                text.push(*sign);
                text.extend(*line);
                text.extend(if line.ends_with(b"\n") {
                    &[][..]
                } else {
                    b"\n\\ No newline at end of file\n"
                });
            }
        }
        text
    }
}
