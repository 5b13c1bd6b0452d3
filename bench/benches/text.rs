//! The text core beside `similar`, `imara-diff` and `diff-match-patch-rs`. `bench/ratios.py` sums
//! the rows up.
//!
//! Each diff row goes from two strings to a list of hunks, with Myers and no cleanup. The peers get
//! our tokens, so that all solve one problem.

use std::hash::Hash;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use diff_match_patch_rs::{DiffMatchPatch, Efficient, PatchInput};
use onediff::Pair;
use onediff::text::fuzzy::Patches;
use onediff::text::{
    Algorithm, Unit, clean_for_efficiency, clean_for_reading, diff_lines, diff_text, lines,
};

/// Real pairs from the folder that `ONEDIFF_TEXT_CORPUS` names, laid out as for `onediff-score
/// exact`, or else generated contracts.
fn pairs() -> anyhow::Result<Vec<Pair<String>>> {
    let Some(corpus) = std::env::var_os("ONEDIFF_TEXT_CORPUS") else {
        let text = |nodes: Vec<onediff_goldsets::Node>| {
            nodes.into_iter().map(|node| node.text + "\n").collect()
        };
        return [1, 13, 133]
            .map(|pages| Ok(onediff_bench::contracts(pages)?.map(text)))
            .into_iter()
            .collect();
    };
    let folders = walkdir::WalkDir::new(corpus).sort_by_file_name().into_iter().flatten();
    let read = |folder: walkdir::DirEntry| {
        let side = |name| std::fs::read_to_string(folder.path().join(name)).ok();
        Some(Pair::new(side("old")?, side("new")?))
    };
    let mut pairs: Vec<_> = folders.filter_map(read).collect();
    // No one file is as long as the largest size, so the first few are joined as well.
    for count in 2..pairs.len().min(64) {
        pairs.push(Pair::from_fn(|side| {
            pairs[..count].iter().map(|pair| pair[side].as_str()).collect()
        }));
    }
    Ok(pairs)
}

fn similar<T: Hash + Eq>(old: Vec<T>, new: Vec<T>) -> usize {
    let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
    let changed = operations.iter().filter(|operation| operation.tag() != similar::DiffTag::Equal);
    changed.map(|operation| operation.old_range().len() + operation.new_range().len()).sum()
}

fn imara<T: Hash + Eq + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> usize {
    let mut input = imara_diff::InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let diff = imara_diff::Diff::compute(imara_diff::Algorithm::Myers, &input);
    diff.hunks().map(|hunk| hunk.before.len() + hunk.after.len()).sum()
}

fn row<R>(criterion: &mut Criterion, area: &str, size: &str, tool: &str, work: impl Fn() -> R) {
    criterion
        .benchmark_group(area)
        .bench_function(BenchmarkId::new(tool, size), |timer| timer.iter(&work));
}

fn diffs(criterion: &mut Criterion, size: &str, old: &str, new: &str) {
    let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
    let ours = |unit: Unit| match unit {
        Unit::Line => diff_lines(old_bytes, new_bytes, Algorithm::Myers).hunks,
        _ => diff_text(old, new, unit, Algorithm::Myers).hunks,
    };
    let with_similar = |unit: Unit| match unit {
        Unit::Line => similar(lines(old_bytes), lines(new_bytes)),
        Unit::Character => similar(old.chars().collect(), new.chars().collect()),
        _ => similar(unit.split(old).collect(), unit.split(new).collect()),
    };
    let with_imara = |unit: Unit| match unit {
        Unit::Line => imara(lines(old_bytes).into_iter(), lines(new_bytes).into_iter()),
        Unit::Character => imara(old.chars(), new.chars()),
        _ => imara(unit.split(old), unit.split(new)),
    };
    for (area, unit) in
        [("lines", Unit::Line), ("words", Unit::Word), ("characters", Unit::Character)]
    {
        let hunks = diff_text(old, new, unit, Algorithm::Myers).hunks.into_iter();
        let edits: usize = hunks
            .map(|hunk| unit.split(&old[hunk.old]).chain(unit.split(&new[hunk.new])).count())
            .sum();
        let (bytes, similar, imara) = (old.len(), with_similar(unit), with_imara(unit));
        println!(
            "{area} at {size} ({bytes} bytes): edits by onediff {edits}, similar {similar}, imara-diff {imara}"
        );
        row(criterion, area, size, "onediff", || ours(unit));
        row(criterion, area, size, "similar", || with_similar(unit));
        row(criterion, area, size, "imara-diff", || with_imara(unit));
    }
}

/// The peer works on bytes, its faster mode. Each cleanup starts from a copy of that tool's own
/// diff.
fn patches(criterion: &mut Criterion, size: &str, old: &str, new: &str) {
    const PEER: &str = "diff-match-patch-rs";
    let peer = DiffMatchPatch::new();
    let (hunks, diffs) = (
        diff_text(old, new, Unit::Character, Algorithm::Myers).hunks,
        peer.diff_main::<Efficient>(old, new).expect("the peer compares"),
    );
    row(criterion, "semantic", size, "onediff", || clean_for_reading(old, new, &mut hunks.clone()));
    row(criterion, "semantic", size, PEER, || {
        DiffMatchPatch::diff_cleanup_semantic(&mut diffs.clone())
    });
    row(criterion, "efficiency", size, "onediff", || clean_for_efficiency(&mut hunks.clone(), 4));
    row(criterion, "efficiency", size, PEER, || peer.diff_cleanup_efficiency(&mut diffs.clone()));

    let make = || {
        peer.patch_make::<Efficient>(PatchInput::Texts(old, new)).expect("the peer makes patches")
    };
    row(criterion, "make", size, "onediff", || Patches::between(old, new));
    row(criterion, "make", size, PEER, make);
    let (ours, theirs) = (Patches::between(old, new), make());
    row(criterion, "text", size, "onediff", || ours.to_string());
    row(criterion, "text", size, PEER, || peer.patch_to_text(&theirs));
    let text = ours.to_string();
    row(criterion, "parse", size, "onediff", || text.parse::<Patches>());
    row(criterion, "parse", size, PEER, || peer.patch_from_text::<Efficient>(&text));
    row(criterion, "apply", size, "onediff", || ours.apply(old));
    row(criterion, "apply", size, PEER, || peer.patch_apply(&theirs, old));
}

fn main() -> anyhow::Result<()> {
    let short = Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(200));
    let (mut criterion, pairs) =
        (short.measurement_time(Duration::from_secs(1)).configure_from_args(), pairs()?);
    for kilobytes in [2, 40, 400] {
        let nearest = pairs.iter().min_by_key(|pair| pair.old.len().abs_diff(1000 * kilobytes));
        let Pair { old, new } =
            nearest.ok_or_else(|| anyhow::anyhow!("ONEDIFF_TEXT_CORPUS holds no pair"))?;
        diffs(&mut criterion, &format!("{kilobytes} KB"), old, new);
        patches(&mut criterion, &format!("{kilobytes} KB"), old, new);
    }
    Ok(())
}
