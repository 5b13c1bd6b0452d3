//! Trades a minimal difference between texts for one with fewer hunks. The hunks count bytes.

use crate::Hunk;

/// Joins neighbours for as long as `is_joined` says so of them and the bytes between.
fn join(hunks: &mut Vec<Hunk>, is_joined: impl Fn(&Hunk, usize, &Hunk) -> bool) {
    let mut kept: usize = 0;
    for next in 0..hunks.len() {
        let mut hunk = hunks[next].clone();
        while let Some(last) = hunks[..kept]
            .last()
            .filter(|last| is_joined(last, hunk.old.start - last.old.end, &hunk))
        {
            (hunk.old.start, hunk.new.start, kept) = (last.old.start, last.new.start, kept - 1);
        }
        hunks[kept] = hunk;
        kept += 1;
    }
    hunks.truncate(kept);
}

/// Semantic cleanup: gives up shared text that is no longer than the edits on either hand, and then
/// slides each insertion and deletion to the edge of a word, sentence or line.
///
/// # Panics
///
/// If `hunks` are not ranges of bytes of these texts, as [`diff_text`](crate::diff_text) gives
/// them.
pub fn clean_for_reading(old: &str, new: &str, hunks: &mut Vec<Hunk>) {
    let size = |hunk: &Hunk| hunk.old.len().max(hunk.new.len());
    join(hunks, |first, shared, second| shared <= size(first).min(size(second)));
    for index in 0..hunks.len() {
        let hunk = hunks[index].clone();
        let (text, span) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
            (true, _) => (new, hunk.new.clone()),
            (_, true) => (old, hunk.old.clone()),
            _ => continue,
        };
        let before = hunk.old.start
            - hunks[..index].last().map_or(0, |last| last.old.end + 1).min(hunk.old.start);
        let after = hunks
            .get(index + 1)
            .map_or(old.len(), |next| next.old.start - 1)
            .saturating_sub(hunk.old.end);
        let bytes = text.as_bytes();
        let left = (1..=before)
            .take_while(|step| bytes[span.start - step] == bytes[span.end - step])
            .count();
        let right = (0..after)
            .take_while(|step| bytes[span.start + step] == bytes[span.end + step])
            .count();
        let places = (0..=left + right).filter(|by| {
            [span.start, span.end].iter().all(|at| text.is_char_boundary(at + by - left))
        });
        let by = places
            .max_by_key(|by| edge(text, span.start + by - left) + edge(text, span.end + by - left))
            .unwrap_or(left);
        let [old, new] =
            [hunk.old, hunk.new].map(|range| range.start + by - left..range.end + by - left);
        hunks[index] = Hunk { old, new };
    }
}

/// How good a place `at` is for an edit to start or end.
fn edge(text: &str, at: usize) -> u8 {
    let (before, after) = text.split_at(at);
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return 6;
    };
    match (last, next) {
        _ if before.ends_with("\n\n") || before.ends_with("\n\r\n") => 5,
        ('\n', _) => 4,
        (' ', _) if before.trim_end_matches(' ').ends_with(['.', '!', '?']) => 3,
        _ if last.is_whitespace() || next.is_whitespace() => 2,
        _ => u8::from(!last.is_alphanumeric() || !next.is_alphanumeric()),
    }
}

/// Efficiency cleanup: joins two hunks where storing the bytes between them twice costs less than
/// the operations that it saves, each of which costs `operation_cost` bytes. 4 is usual.
pub fn clean_for_efficiency(hunks: &mut Vec<Hunk>, operation_cost: usize) {
    join(hunks, |first, shared, second| {
        let saved = [(&first.old, &second.old), (&first.new, &second.new)]
            .iter()
            .filter(|(a, b)| !a.is_empty() && !b.is_empty())
            .count();
        let operations = [&first.old, &second.old, &first.new, &second.new]
            .iter()
            .filter(|range| !range.is_empty())
            .count();
        operations > 2 && 2 * shared < saved * operation_cost
    });
}
