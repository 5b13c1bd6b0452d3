use super::{Patch, Section};
use crate::lines;

/// A file with a patch applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// Its new content.
    pub bytes: Vec<u8>,
    /// Where each hunk went.
    pub placements: Vec<Placement>,
}

/// Where a hunk was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// How many lines below the place that the patch gives.
    pub offset: isize,
    /// How many lines of context at either end had to be ignored.
    pub fuzz: usize,
}

/// A hunk's lines are not in the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("hunk {hunk} does not match at line {line} or anywhere else")]
#[non_exhaustive]
pub struct Rejected {
    /// The hunk, counted from 1.
    pub hunk: usize,
    /// The line that the patch gives for it.
    pub line: usize,
}

impl Patch<'_> {
    /// Applies every hunk or none. Each goes to the nearest place that matches, with up to
    /// `most_fuzz` lines of its context ignored at either end if there is no other. GNU patch
    /// allows 2.
    pub fn apply(&self, file: &[u8], most_fuzz: usize) -> Result<Applied, Rejected> {
        let (file, mut pieces, mut placements) =
            (lines(file), Vec::<&[u8]>::new(), Vec::<Placement>::new());
        let mut done = 0;
        for (index, section) in self.sections.iter().enumerate() {
            let expected = section.starts[0]
                .saturating_add_signed(placements.last().map_or(0, |last| last.offset));
            let rejected = Rejected { hunk: index + 1, line: section.starts[0] + 1 };
            let (mut at, fuzz) =
                section.locate(&file, done, expected, most_fuzz).ok_or(rejected)?;
            placements.push(Placement { offset: at as isize - section.starts[0] as isize, fuzz });
            for &(sign, line) in &section.lines {
                if sign != b' ' {
                    pieces.extend(&file[done..at]);
                    pieces.extend((sign == b'+').then_some(line));
                    done = at + usize::from(sign == b'-');
                }
                at += usize::from(sign != b'+');
            }
        }
        pieces.extend(&file[done..]);
        let last = pieces.len().saturating_sub(1);
        let mut bytes = Vec::with_capacity(pieces.iter().map(|line| line.len()).sum());
        for (index, line) in pieces.into_iter().enumerate() {
            bytes.extend(line);
            // A line that was the last may be so no longer.
            bytes.extend((index < last && !line.ends_with(b"\n")).then_some(b'\n'));
        }
        Ok(Applied { bytes, placements })
    }
}

impl Section<'_> {
    /// The line at which it starts, such that it changes nothing before `done`, and the fuzz that
    /// it needs.
    fn locate(
        &self,
        file: &[&[u8]],
        done: usize,
        expected: usize,
        most_fuzz: usize,
    ) -> Option<(usize, usize)> {
        let wanted: Vec<&[u8]> = self.side(0).collect();
        let is_context = |line: &&(u8, &[u8])| line.0 == b' ';
        let before = self.lines.iter().take_while(is_context).count();
        let after = self.lines[before..].iter().rev().take_while(is_context).count();
        let context = before.max(after);
        (0..=most_fuzz.min(context)).find_map(|fuzz| {
            // A hunk with less context at one end was at that end of the file, until fuzz evens it
            // out.
            let [front, back] = [before, after].map(|own| (own + fuzz).checked_sub(context));
            let compared = front.unwrap_or(0)..wanted.len() - back.unwrap_or(0);
            let fits = |&at: &usize| {
                at + before >= done
                    && (front.is_some() || self.starts[0] > 0 || at == 0)
                    && (back.is_some() || at + wanted.len() == file.len())
                    && file.get(at + compared.start..at + compared.end)
                        == Some(&wanted[compared.clone()])
            };
            let expected = expected.min(file.len());
            let places = (0..=expected.max(file.len() - expected))
                .flat_map(|step| [Some(expected + step), expected.checked_sub(step)]);
            places.flatten().find(fits).map(|at| (at, fuzz))
        })
    }
}
