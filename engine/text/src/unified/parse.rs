use std::borrow::Cow;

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
///
/// Git adds or removes an empty file without any hunk; such a patch has `/dev/null` as one of its
/// headers.
pub fn parse(text: &[u8]) -> Result<Vec<Patch<'_>>, Malformed> {
    const UNSUPPORTED: [&[u8]; 4] =
        [b"GIT binary patch", b"rename from ", b"copy from ", b"Binary files "];
    let (lines, mut patches, mut at) = (lines(text), Vec::<Patch>::new(), 0);
    let mut is_in_git_header = false;
    let mut empty_files = Vec::new();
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
        if starts_other_format(&lines[at - 1..]) {
            return Err(Malformed { line: at, problem: "starts a part that is no unified patch" });
        }
        if let Some(names) = line.strip_prefix(b"diff --git ") {
            is_in_git_header = true;
            if let Some(headers) = empty_file(names.trim_ascii_end(), &lines[at..]) {
                empty_files.push(patches.len());
                patches.push(Patch { headers, sections: Vec::new() });
            }
        }
    }
    let patches = patches.into_iter().enumerate();
    let has_effect = |(position, patch): &(usize, Patch)| {
        !patch.sections.is_empty() || empty_files.binary_search(position).is_ok()
    };
    let patches: Vec<Patch> = patches.filter(has_effect).map(|(_, patch)| patch).collect();
    if patches.is_empty() && !text.is_empty() {
        return Err(Malformed {
            line: lines.len(),
            problem: "is its last, and no unified hunk came before",
        });
    }
    Ok(patches)
}

/// Whether these lines begin a hunk in the context or the normal format, or say that binary files
/// differ.
fn starts_other_format(lines: &[&[u8]]) -> bool {
    let is_range = |range: &[u8]| {
        !range.is_empty() && range.iter().all(|byte| byte.is_ascii_digit() || *byte == b',')
    };
    let is_command = |line: &[u8]| {
        let ranges: Vec<&[u8]> =
            line.trim_ascii_end().split(|byte| b"acd".contains(byte)).collect();
        ranges.len() == 2 && ranges.into_iter().all(is_range)
    };
    match lines {
        [first, ..] if first.starts_with(b"Binary files ") => {
            first.trim_ascii_end().ends_with(b" differ")
        }
        [first, second, ..] if first.starts_with(b"***************") => second.starts_with(b"*** "),
        [first, [b'<' | b'>', ..], ..] => is_command(first),
        _ => false,
    }
}

/// The headers for a part of git's that only adds or removes an empty file. `names` is `a/name
/// b/name`.
fn empty_file<'a>(names: &'a [u8], rest: &[&[u8]]) -> Option<[Cow<'a, [u8]>; 2]> {
    let (old, new) = names.split_at_checked(names.len() / 2)?;
    let (mode, rest) = rest.split_first()?;
    let next = rest.iter().find(|line| !line.starts_with(b"index "));
    if next.is_some_and(|line| {
        line.starts_with(b"--- ") || line.starts_with(b"GIT binary") || line.starts_with(b"Binary ")
    }) {
        return None;
    }
    let absent = &b"/dev/null"[..];
    let headers = if mode.starts_with(b"new file mode") {
        [absent, new.trim_ascii_start()]
    } else if mode.starts_with(b"deleted file mode") {
        [old, absent]
    } else {
        return None;
    };
    Some(headers.map(Cow::Borrowed))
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
    let ranges =
        ranges(lines[*at - 1]).ok_or(Malformed { line: *at, problem: "is not a hunk's header" })?;
    let (mut left, mut section) = (
        ranges.map(|range| range.1),
        Section { starts: ranges.map(|range| range.0), lines: Vec::new() },
    );
    while left != [0, 0] {
        *at += 1;
        let wrong = Malformed {
            line: *at,
            problem: "does not fit the length that its hunk's header gives",
        };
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
