use super::{Patch, Section};
use crate::lines;

/// Why a text is not a unified patch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} of the patch {problem}; make the patch again with `diff -u`")]
#[non_exhaustive]
pub struct Malformed {
    /// Counted from 1.
    pub line: usize,
    problem: &'static str,
}

/// Reads the patch for each file. What stands around them, such as a commit message, is skipped.
pub fn parse(text: &[u8]) -> Result<Vec<Patch<'_>>, Malformed> {
    const UNSUPPORTED: [&[u8]; 4] = [b"GIT binary patch", b"rename from ", b"copy from ", b"Binary files "];
    let (lines, mut patches, mut at) = (lines(text), Vec::<Patch>::new(), 0);
    let mut is_in_git_header = false;
    while let Some(line) = lines.get(at) {
        at += 1;
        let new = lines.get(at).and_then(|next| next.strip_prefix(b"+++ "));
        if let Some((old, new)) = line.strip_prefix(b"--- ").zip(new) {
            patches.push(Patch {
                headers: [old, new].map(|header| header.trim_ascii_end().into()),
                sections: Vec::new(),
            });
            is_in_git_header = false;
        } else if line.starts_with(b"@@ -") {
            let patch = patches
                .last_mut()
                .ok_or(Malformed { line: at, problem: "starts a hunk before any file is named" })?;
            patch.sections.push(section(&lines, &mut at)?);
        } else if is_in_git_header && UNSUPPORTED.iter().any(|start| line.starts_with(start)) {
            return Err(Malformed {
                line: at,
                problem: "renames, copies or changes a binary file, which only git can apply",
            });
        }
        is_in_git_header |= line.starts_with(b"diff --git ");
    }
    patches.retain(|patch| !patch.sections.is_empty());
    if patches.is_empty() && !text.is_empty() {
        return Err(Malformed { line: lines.len(), problem: "is its last, and no unified hunk came before" });
    }
    Ok(patches)
}

/// The lines before a hunk and the lines in it, on each side.
fn ranges(header: &[u8]) -> Option<[(usize, usize); 2]> {
    let mut words = header.split(|&byte| byte == b' ').skip(1);
    let mut range = |sign: char| {
        let range = str::from_utf8(words.next()?).ok()?.strip_prefix(sign)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
        Some((start.checked_sub(count.min(1))? as usize, count as usize))
    };
    Some([range('-')?, range('+')?])
}

/// Reads the hunk whose header is the line before `at`.
fn section<'a>(lines: &[&'a [u8]], at: &mut usize) -> Result<Section<'a>, Malformed> {
    let ranges = ranges(lines[*at - 1]).ok_or(Malformed { line: *at, problem: "is not a hunk's header" })?;
    let (mut left, mut section) =
        (ranges.map(|range| range.1), Section { starts: ranges.map(|range| range.0), lines: Vec::new() });
    while left != [0, 0] {
        *at += 1;
        let wrong = Malformed { line: *at, problem: "does not fit the length that its hunk's header gives" };
        let (sign, mut line) =
            match lines.get(*at - 1).filter(|line| line.ends_with(b"\n")).ok_or(wrong.clone())? {
                [sign @ (b' ' | b'-' | b'+'), line @ ..] => (*sign, line),
                // Editors and mail strip the space from a blank line.
                blank @ ([b'\n'] | [b'\r', b'\n']) => (b' ', *blank),
                _ => return Err(wrong),
            };
        for side in (0..2).filter(|&side| sign != b"+-"[side]) {
            left[side] = left[side].checked_sub(1).ok_or(wrong.clone())?;
        }
        if lines.get(*at).is_some_and(|next| next.starts_with(b"\\")) {
            (line, *at) = (&line[..line.len() - 1], *at + 1);
        }
        section.lines.push((sign, line));
    }
    Ok(section)
}
