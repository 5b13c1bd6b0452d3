//! Unified and fuzzy patches.

use onediff_text::fuzzy::Patches;
use onediff_text::unified::{Patch, parse};
use onediff_text::{Algorithm, diff_lines};

use crate::pairs;

fn unified(old: &[u8], new: &[u8], context: usize) -> Vec<u8> {
    Patch::new(old, new, &diff_lines(old, new, Algorithm::Myers).hunks, context).to_bytes()
}

fn numbered(count: usize, changed: &[usize]) -> Vec<u8> {
    (1..=count)
        .flat_map(|n| format!("{n}{}\n", if changed.contains(&n) { "!" } else { "" }).into_bytes())
        .collect()
}

#[test]
fn a_patch_applies_and_reverses_at_any_context() {
    let latin1 = (b"caf\xE9\r\nx".to_vec(), b"th\xE9\r\nx".to_vec());
    for (old, new) in pairs()
        .into_iter()
        .map(|(old, new)| (old.into_bytes(), new.into_bytes()))
        .chain([latin1])
        .filter(|(a, b)| a != b)
    {
        for context in [0, 1, 3] {
            let text = unified(&old, &new, context);
            let patch = parse(&text).unwrap().remove(0);
            assert_eq!(
                (patch.apply(&old, 0).unwrap().bytes, patch.to_bytes()),
                (new.clone(), text.clone())
            );
            assert_eq!(patch.reversed().apply(&new, 0).unwrap().bytes, old);
        }
    }
}

#[test]
fn hunks_join_at_a_gap_of_exactly_twice_the_context() {
    for context in 1..4 {
        let hunks = |gap: usize| {
            unified(&numbered(30, &[]), &numbered(30, &[10, 11 + gap]), context)
                .windows(4)
                .filter(|w| w == b"@@ -")
                .count()
        };
        assert_eq!([2 * context - 1, 2 * context, 2 * context + 1].map(hunks), [1, 1, 2]);
    }
}

#[test]
fn a_hunk_is_found_at_an_offset_or_with_fuzz_and_otherwise_named() {
    let text = unified(&numbered(30, &[]), &numbered(30, &[5, 20]), 3);
    let patch = parse(&text).unwrap().remove(0);
    let drifted = |changed: &[usize]| [b"new\nlines\n".to_vec(), numbered(30, changed)].concat();
    let applied = patch.apply(&drifted(&[17]), 2).unwrap();
    assert_eq!(applied.bytes, drifted(&[5, 17, 20]));
    assert_eq!(
        applied.placements.iter().map(|place| (place.offset, place.fuzz)).collect::<Vec<_>>(),
        [(2, 0), (2, 1)]
    );
    for (changed, fuzz) in [(17, 0), (19, 2), (20, 3)] {
        assert_eq!(
            patch
                .apply(&drifted(&[changed]), fuzz)
                .map_err(|rejected| (rejected.hunk, rejected.line)),
            Err((2, 17))
        );
    }
}

#[test]
fn a_malformed_patch_names_its_line() {
    for (text, line) in [
        ("words\n", 1),
        ("@@ -1 +1 @@\n-a\n+b\n", 1),
        ("--- a\n+++ b\n@@ -x +1 @@\n", 3),
        ("--- a\n+++ b\n@@ -1,2 +1,2 @@\n-a\n+b\n", 6),
        ("diff --git a/x b/y\nrename from x\n", 2),
    ] {
        assert_eq!(parse(text.as_bytes()).unwrap_err().line, line, "{text}");
    }
    assert_eq!("@@ -1 +1 @@\n?a\n".parse::<Patches>().unwrap_err().line, 2);
}

#[test]
fn character_patches_survive_their_text_form() {
    for (old, new) in pairs() {
        let patches = Patches::between(&old, &new);
        assert_eq!(patches.to_string().parse(), Ok(patches.clone()));
        let (text, applied) = patches.apply(&old);
        assert_eq!((text, applied.contains(&false)), (new, false));
    }
    assert_eq!(
        Patches::between("née 5%", "née 6%\n").to_string(),
        "@@ -1,6 +1,7 @@\n n%C3%A9e \n-5%25\n+6%25%0A\n"
    );
}

#[test]
fn character_patches_follow_drifted_text_and_skip_what_is_gone() {
    let old = "The seller delivers within ten days. A long middle keeps them apart. The buyer pays by bank transfer.";
    let patches =
        Patches::between(old, &old.replace("ten", "five").replace("bank transfer", "cheque"));
    let (text, applied) = patches
        .apply(&format!("Preamble é. {}", old.replace("within", "withon").replace("pays", "paid")));
    assert_eq!(
        text,
        "Preamble é. The seller delivers withon five days. A long middle keeps them apart. The buyer paid by cheque."
    );
    assert_eq!(applied, [true, true]);
    assert_eq!(
        patches.apply("0123456789 0123456789"),
        ("0123456789 0123456789".to_owned(), vec![false, false])
    );
}
