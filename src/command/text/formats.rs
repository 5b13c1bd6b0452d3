//! The forms in which `diff` prints.

use std::ops::Range;

use crate::text::{Algorithm, Hunk, Unit, diff_text, lines};

use super::Printer;

const RED: &str = "31";
const GREEN: &str = "32";
const CYAN: &str = "36";
const BOLD: &str = "1";

/// POSIX's default form: `2,3c2`, and lines after `<` and `>`.
pub fn normal(out: &mut Printer, old: &[u8], new: &[u8], hunks: &[Hunk]) {
    let (old, new) = (lines(old), lines(new));
    let range = |range: &Range<usize>| match range.len() {
        0 | 1 => range.end.to_string(),
        _ => format!("{},{}", range.start + 1, range.end),
    };
    let side = |out: &mut Printer, colour: &str, sign: &[u8], lines: &[&[u8]]| {
        lines.iter().for_each(|line| out.put(colour, &[sign, line].concat()));
        if lines.last().is_some_and(|line| !line.ends_with(b"\n")) {
            out.put("", b"\n\\ No newline at end of file\n");
        }
    };
    for hunk in hunks {
        let letter = if hunk.old.is_empty() {
            'a'
        } else if hunk.new.is_empty() {
            'd'
        } else {
            'c'
        };
        out.put(CYAN, format!("{}{letter}{}\n", range(&hunk.old), range(&hunk.new)).as_bytes());
        side(out, RED, b"< ", &old[hunk.old.clone()]);
        out.put("", if letter == 'c' { b"---\n" } else { b"" });
        side(out, GREEN, b"> ", &new[hunk.new.clone()]);
    }
}

/// The text of a unified patch.
pub fn unified(out: &mut Printer, patch: &[u8]) {
    for (index, line) in lines(patch).into_iter().enumerate() {
        let colour = match line[0] {
            _ if index < 2 => BOLD,
            b'@' => CYAN,
            b'-' => RED,
            b'+' => GREEN,
            _ => "",
        };
        out.put(colour, line);
    }
}

/// A unified patch without its signs, and with `[-removed-]` and `{+added+}` words in each changed
/// line.
pub fn words(out: &mut Printer, patch: &[u8], algorithm: Algorithm) {
    let mut lines = lines(patch);
    lines.drain(..2).for_each(|header| out.put(BOLD, header));
    lines.retain(|line| line[0] != b'\\');
    let is_change = |line: &[u8]| matches!(line[0], b'-' | b'+');
    for run in lines.chunk_by(|a, b| is_change(a) && is_change(b)) {
        match run[0] {
            [b' ', context @ ..] => out.put("", context),
            header @ [b'@', ..] => out.put(CYAN, header),
            _ => {
                let side = |sign: u8| {
                    run.iter()
                        .filter(|line| line[0] == sign)
                        .map(|line| String::from_utf8_lossy(&line[1..]))
                        .collect::<String>()
                };
                changed_words(out, &side(b'-'), &side(b'+'), algorithm);
            }
        }
    }
}

fn changed_words(out: &mut Printer, old: &str, new: &str, algorithm: Algorithm) {
    let mut hunks = diff_text(old, new, Unit::Word, algorithm).hunks;
    // Neighbouring words read better as one phrase.
    hunks.dedup_by(|next, last| {
        let is_joined = &old[last.old.end..next.old.start] == " ";
        if is_joined {
            (last.old.end, last.new.end) = (next.old.end, next.new.end);
        }
        is_joined
    });
    let mut done = 0;
    for hunk in hunks {
        out.put("", &old.as_bytes()[done..hunk.old.start]);
        done = hunk.old.end;
        for (colour, open, text, close) in
            [(RED, "[-", &old[hunk.old], "-]"), (GREEN, "{+", &new[hunk.new], "+}")]
        {
            for line in text.split_inclusive('\n') {
                let content = line.strip_suffix('\n').unwrap_or(line);
                out.put(colour, [open, content, close, &line[content.len()..]].concat().as_bytes());
            }
        }
    }
    out.put("", &old.as_bytes()[done..]);
}
