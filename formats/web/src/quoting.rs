//! Undoes what mail programs do to plain text: the `>` before quoted lines, and soft wraps.

use onediff_model::typed_label;

struct Line<'t> {
    /// The `>` signs and spaces that it opens with.
    marks: &'t str,
    words: &'t str,
}

impl<'t> Line<'t> {
    fn new(line: &'t str) -> Self {
        let words = line.trim_start_matches(['>', ' ']);
        Line { marks: &line[..line.len() - words.len()], words }
    }

    fn depth(&self) -> usize {
        self.marks.matches('>').count()
    }

    /// Whether its last `>` may be that of `> 5 days`. A clause's number is no such figure.
    fn may_compare(&self) -> bool {
        self.depth() > 0
            && self.words.starts_with(|c: char| c.is_numeric() || "=$€£".contains(c))
            && typed_label(self.words).is_none()
    }
}

/// Text without the `>` before its quoted lines. Where their number changes, a paragraph ends.
pub(crate) fn unquoted(text: &str) -> String {
    let lines: Vec<Line<'_>> = text.lines().map(Line::new).collect();
    // The lines around one that may open with a comparison tell how deeply it is quoted.
    let stretches: Vec<_> = lines.chunk_by(|a, b| a.may_compare() && b.may_compare()).collect();
    let mut plain = String::with_capacity(text.len());
    let mut last_depth = 0;
    for (at, stretch) in stretches.iter().enumerate() {
        let next_depth = stretches.get(at + 1).map_or(0, |next| next[0].depth());
        let around = last_depth.max(next_depth);
        for line in *stretch {
            let is_sign = line.may_compare() && line.depth() > around;
            let depth = line.depth() - usize::from(is_sign);
            let sign = line.marks.rfind('>').filter(|_| is_sign).map_or("", |at| &line.marks[at..]);
            plain.extend([if depth == last_depth { "" } else { "\n" }, sign, line.words, "\n"]);
            last_depth = depth;
        }
    }
    plain
}

/// With `delsp=yes`, a line that ends in a space runs on without it, even within a word (RFC 3676,
/// 4.2).
pub(crate) fn without_soft_wraps(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut open_depth = None;
    for whole in text.lines() {
        let rest = whole.trim_start_matches('>');
        let depth = whole.len() - rest.len();
        let line = match open_depth.take() {
            Some(open) if open == depth => rest.strip_prefix(' ').unwrap_or(rest),
            Some(_) => {
                joined.push('\n');
                whole
            }
            None => whole,
        };
        match line.strip_suffix(' ').filter(|_| !matches!(rest, " " | "-- ")) {
            Some(start) => {
                joined += start;
                open_depth = Some(depth);
            }
            None => joined.extend([line, "\n"]),
        }
    }
    joined
}
