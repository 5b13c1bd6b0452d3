//! Three-way merges.

use fastrand::Rng;
use onediff_text::merge::{Favour, Options, Style, merge};

use crate::{edited, repetitive};

/// Each letter is a line.
fn merged(texts: [&str; 3], style: Style, favour: Option<Favour>) -> (String, usize) {
    let [ours, base, theirs] =
        texts.map(|text| text.bytes().flat_map(|letter| [letter, b'\n']).collect::<Vec<_>>());
    let mut options = Options::default();
    (options.style, options.favour, options.marker_size, options.labels) =
        (style, favour, 1, Default::default());
    let merged = merge(&ours, &base, &theirs, &options);
    (String::from_utf8(merged.bytes).unwrap().replace([' ', '\n'], ""), merged.conflicts)
}

#[test]
fn each_style_and_favour_writes_a_conflict_its_own_way() {
    for (style, favour, text, conflicts) in [
        (Style::Merge, None, "ap<X=Y>qc", 1),
        (Style::Diff3, None, "a<pXq|b=pYq>c", 1),
        (Style::ZealousDiff3, None, "ap<X|b=Y>qc", 1),
        (Style::Merge, Some(Favour::Ours), "apXqc", 0),
        (Style::Merge, Some(Favour::Theirs), "apYqc", 0),
        (Style::Merge, Some(Favour::Union), "apXYqc", 0),
    ] {
        assert_eq!(merged(["apXqc", "abc", "apYqc"], style, favour), (text.to_owned(), conflicts));
    }
}

#[test]
fn touching_changes_conflict_equal_ones_do_not_and_near_conflicts_join() {
    for (texts, text) in [
        (["Abc", "abc", "aBc"], "<Ab=aB>c"),
        (["aBcD", "abcd", "aBcd"], "aBcD"),
        (["1abc1", "0abc0", "2abc2"], "<1abc1=2abc2>"),
        (["1abcd1", "0abcd0", "2abcd2"], "<1=2>abcd<1=2>"),
        (["1{}[]1", "0{}[]0", "2{}[]2"], "<1{}[]1=2{}[]2>"),
    ] {
        assert_eq!(merged(texts, Style::Merge, None).0, text);
    }
}

#[test]
#[ignore = "needs git"]
fn repetitive_merges_equal_those_of_git() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("merges");
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let (size, edits) = match seed % 100 {
            0 => (40_000, 2500),
            1..6 => (3000, 700),
            _ => (random.usize(..120), random.usize(..14)),
        };
        let lines = repetitive(&mut random, size);
        let texts = [edits, 0, edits].map(|edits| edited(&mut random, &lines, edits));
        let texts = texts.map(|text| if seed % 7 == 0 { text.replace('\n', "\r\n") } else { text });
        let names = ["ours", "base", "theirs"];
        names
            .iter()
            .zip(&texts)
            .for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
        for (flag, style, favour) in [
            ("-q", Style::Merge, None),
            ("--diff3", Style::Diff3, None),
            ("--zdiff3", Style::ZealousDiff3, None),
            ("--union", Style::Merge, Some(Favour::Union)),
        ] {
            let mut git = std::process::Command::new("git");
            let git = git
                .args(["-c", "merge.conflictStyle=merge", "merge-file", "-p", flag])
                .args(names)
                .current_dir(&folder)
                .output()
                .unwrap();
            let mut options = Options::default();
            (options.style, options.favour) = (style, favour);
            let ours =
                merge(texts[0].as_bytes(), texts[1].as_bytes(), texts[2].as_bytes(), &options);
            assert!(ours.bytes == git.stdout, "seed {seed}, {flag}");
            assert_eq!(Some(ours.conflicts.min(127) as i32), git.status.code());
        }
    }
}
