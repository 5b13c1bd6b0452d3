//! The text core, through its public interface.

mod diffs;
mod merges;
mod patches;

use fastrand::Rng;
use onediff_text::Hunk;

/// Joiners, combining marks, mixed line ends, no final newline, and an empty side.
const AWKWARD: [&str; 7] = [
    "",
    "one\ntwo\n",
    "one\r\ntwo\nthree",
    "one\rtwo\r\n\n\n",
    "👨‍👩‍👧 and 👨‍👩‍👦 100% {x}\n",
    "re\u{301}sume\u{301} re\u{300}sume\n--- a\n+++ b\n\\ c\n",
    "甲方は支払う。\nمبلغ ١٢٣\n",
];

/// Few distinct lines, as source code has.
fn repetitive(random: &mut Rng, lines: usize) -> Vec<String> {
    let line = |_| match random.u8(..8) {
        0 | 1 => "\n".to_owned(),
        2 => "}\n".to_owned(),
        3 | 4 => format!("call({})\n", random.u8(..4)),
        _ => format!("let é{} = 1;\n", random.u32(..4000)),
    };
    (0..lines).map(line).collect()
}

fn edited(random: &mut Rng, lines: &[String], edits: usize) -> String {
    let mut lines = lines.to_vec();
    for _ in 0..edits {
        let (at, added) = (random.usize(..=lines.len()), random.usize(..9).saturating_sub(2));
        lines.splice(at..lines.len().min(at + random.usize(..4)), repetitive(random, added));
    }
    let text = lines.concat();
    if random.u8(..6) == 0 { text.trim_end().to_owned() } else { text }
}

fn pairs() -> Vec<(String, String)> {
    let mut random = Rng::with_seed(3);
    let awkward =
        AWKWARD.iter().flat_map(|old| AWKWARD.map(|new| (old.to_string(), new.to_owned())));
    let drawn = (0..150).map(|size| {
        let lines = repetitive(&mut random, size / 3);
        (edited(&mut random, &lines, 0), edited(&mut random, &lines, 1 + size % 5))
    });
    awkward.chain(drawn).collect()
}

fn applied<T: Clone + PartialEq>(old: &[T], new: &[T], hunks: &[Hunk]) -> bool {
    let mut result = old.to_vec();
    for hunk in hunks.iter().rev() {
        result.splice(hunk.old.clone(), new[hunk.new.clone()].iter().cloned());
    }
    result == new && hunks.windows(2).all(|pair| pair[0].old.end < pair[1].old.start)
}

fn edits(hunks: &[Hunk]) -> usize {
    hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
}
