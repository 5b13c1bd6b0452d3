//! Diffs of items, lines, words and characters, and how they are cleaned up.

use fastrand::Rng;
use onediff_text::{
    Algorithm, Unit, clean_for_efficiency, clean_for_reading, diff, diff_items, diff_text,
};

use crate::{applied, edits, pairs};

const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Myers, Algorithm::Minimal, Algorithm::Patience, Algorithm::Histogram];

fn longest_common(old: &[u32], new: &[u32]) -> usize {
    let mut row = vec![0; new.len() + 1];
    for a in old {
        let above = row.clone();
        for (j, b) in new.iter().enumerate() {
            row[j + 1] = if a == b { above[j] + 1 } else { row[j].max(above[j + 1]) };
        }
    }
    row[new.len()]
}

#[test]
fn myers_is_minimal_on_repetitive_input_and_nothing_beats_it() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let (alphabet, spread) = (random.u32(1..40), if random.bool() { 1 } else { 1 << 24 });
        let mut sequence = || {
            (0..random.usize(0..150)).map(|_| random.u32(0..alphabet) * spread).collect::<Vec<_>>()
        };
        let (old, new) = (sequence(), sequence());
        let least = old.len() + new.len() - 2 * longest_common(&old, &new);
        for (index, algorithm) in ALGORITHMS.into_iter().enumerate() {
            for hunks in
                [diff(&old, &new, algorithm).hunks, diff_items(&old, &new, algorithm).hunks]
            {
                assert!(applied(&old, &new, &hunks));
                assert!(if index < 2 { edits(&hunks) == least } else { edits(&hunks) >= least });
            }
        }
    }
}

#[test]
fn an_exhausted_budget_still_gives_a_complete_diff() {
    let mut random = Rng::with_seed(2);
    let mut sequence = |length| (0..length).map(|_| random.u32(0..500)).collect::<Vec<_>>();
    for (old, new) in [(sequence(5000), sequence(1500)), (sequence(600), sequence(9000))] {
        let diff = diff(&old, &new, Algorithm::Myers);
        assert!(diff.exhausted && applied(&old, &new, &diff.hunks));
    }
}

#[test]
fn tokens_that_collide_in_their_hash_stay_apart() {
    #[derive(PartialEq, Eq)]
    struct Weak(&'static str);
    impl std::hash::Hash for Weak {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            state.write_u32(self.0.bytes().map(u32::from).sum());
        }
    }
    assert_eq!(edits(&diff_items([Weak("a + b")], [Weak("b + a")], Algorithm::Myers).hunks), 2);
}

#[test]
fn patience_and_histogram_keep_the_rare_line() {
    let (old, new) = ("rare\n}\n}\n}\n", "}\n}\n}\nrare\n");
    let cost = |algorithm| edits(&diff_items(old.lines(), new.lines(), algorithm).hunks);
    assert_eq!(ALGORITHMS.map(cost), [2, 2, 6, 6]);
}

#[test]
fn every_unit_and_cleanup_gives_the_new_text() {
    for (old, new) in pairs() {
        for (unit, algorithm) in [Unit::Line, Unit::Word, Unit::Character, Unit::Grapheme]
            .into_iter()
            .flat_map(|unit| ALGORITHMS.map(|a| (unit, a)))
        {
            let mut hunks = diff_text(&old, &new, unit, algorithm).hunks;
            assert!(applied(old.as_bytes(), new.as_bytes(), &hunks), "{old:?} {new:?}");
            clean_for_reading(&old, &new, &mut hunks);
            clean_for_efficiency(&mut hunks, 4);
            assert!(applied(old.as_bytes(), new.as_bytes(), &hunks), "{old:?} {new:?}");
            assert!(
                hunks
                    .iter()
                    .all(|hunk| old.get(hunk.old.clone()).and(new.get(hunk.new.clone())).is_some())
            );
        }
    }
}

#[test]
fn words_and_graphemes_keep_their_marks_and_joiners() {
    let cut = |unit: Unit, text| unit.split(text).collect::<Vec<_>>().join("|");
    assert_eq!(
        cut(Unit::Word, "re\u{301}sume\u{301}  né_1, 甲方👨‍👩‍👧\r\n"),
        "re\u{301}sume\u{301}|  |né_1|,| |甲|方|👨‍👩‍👧|\r\n"
    );
    assert_eq!(cut(Unit::Grapheme, "ae\u{301}👨‍👩‍👧\r\n"), "a|e\u{301}|👨‍👩‍👧|\r\n");
}

#[test]
fn cleanup_drops_chance_letters_and_ends_on_words() {
    for (old, new, expected) in [
        ("a mouse ran", "a sofas ran", ["mouse", "sofas"]),
        ("The cat came.", "The cat cow came.", ["", "cow "]),
    ] {
        let mut hunks = diff_text(old, new, Unit::Character, Algorithm::Myers).hunks;
        clean_for_reading(old, new, &mut hunks);
        assert_eq!(
            hunks
                .iter()
                .map(|hunk| [&old[hunk.old.clone()], &new[hunk.new.clone()]])
                .collect::<Vec<_>>(),
            [expected]
        );
    }
    for (shared, count) in [("xyz", 1), ("wxyz", 2)] {
        let mut hunks = diff_text(
            &format!("ab{shared}cd"),
            &format!("12{shared}34"),
            Unit::Character,
            Algorithm::Myers,
        )
        .hunks;
        clean_for_efficiency(&mut hunks, 4);
        assert_eq!(hunks.len(), count);
    }
}

#[test]
fn a_huge_line_and_a_huge_file_show_only_their_edits() {
    let long: String = (0..200_000).map(|n| format!("{} ", 10_000 + n % 7919)).collect();
    let many: String = (0..150_000).map(|n| format!("{}\n", 10_000 + n % 977)).collect();
    for (old, unit) in [(&long, Unit::Word), (&long, Unit::Character), (&many, Unit::Line)] {
        let new = format!("{}x{}y{}", &old[..6], &old[7..old.len() - 6], &old[old.len() - 5..]);
        for algorithm in ALGORITHMS {
            let hunks = diff_text(old, &new, unit, algorithm).hunks;
            assert!(
                applied(old.as_bytes(), new.as_bytes(), &hunks) && edits(&hunks) <= 24,
                "{unit:?} {algorithm:?}"
            );
        }
    }
}
