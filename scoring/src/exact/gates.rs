//! The gates, on one case.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::Result;
use onediff_text::fuzzy::Patches;
use onediff_text::merge::{Options, Style, merge};
use onediff_text::unified::{Patch, parse};
use onediff_text::{Algorithm, Hunk, Unit, diff_items, diff_lines, lines};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Skip(String),
    Fail(String),
}

/// By the name of the gate.
pub type Verdicts = BTreeMap<String, Verdict>;

pub const PAIR: [&str; 2] = ["old", "new"];
pub const TRIPLE: [&str; 3] = ["ours", "base", "theirs"];
/// The Python package needs minutes for more bytes than this.
const PYTHON_MOST: usize = 300_000;
/// Applies our patch text, and writes its own.
const EXCHANGE: &str = "
from pathlib import Path
try:
    from diff_match_patch import diff_match_patch
except ImportError:
    raise SystemExit(127)
tool = diff_match_patch()
old, new, ours = (Path(name).read_bytes().decode() for name in ('old', 'new', 'ours.dmp'))
Path('applied').write_bytes(tool.patch_apply(tool.patch_fromText(ours), old)[0].encode())
Path('theirs.dmp').write_bytes(tool.patch_toText(tool.patch_make(old, new)).encode())
";

/// A gate passes unless it gives another verdict.
type Gate = Result<(), Verdict>;

fn check(holds: bool, otherwise: impl Into<String>) -> Gate {
    holds.then_some(()).ok_or_else(|| Verdict::Fail(otherwise.into()))
}

impl From<std::io::Error> for Verdict {
    fn from(error: std::io::Error) -> Self {
        Verdict::Fail(error.to_string())
    }
}

/// Runs a reference program for at most a minute, without the user's git settings.
fn oracle(
    folder: &Path,
    program: impl AsRef<OsStr>,
    arguments: &[&str],
) -> Result<Output, Verdict> {
    let mut command = Command::new("timeout");
    command.arg("60").arg(&program).args(arguments).current_dir(folder).stdin(Stdio::null());
    let output = command
        .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
        .output()?;
    // git's count of conflicts may be 124 or 127 too, but comes with a merged text.
    match output.status.code().filter(|_| output.stdout.is_empty()) {
        Some(124) => {
            Err(Verdict::Skip(format!("{} took over a minute", program.as_ref().display())))
        }
        Some(127) => Err(Verdict::Skip(format!(
            "{} or its package is not installed",
            program.as_ref().display()
        ))),
        _ => Ok(output),
    }
}

pub fn run(case: &Path, python: &Path, mismatch: &Path) -> Result<Verdicts> {
    let (scratch, mut gates) = (tempfile::tempdir()?, Vec::new());
    let folder = scratch.path();
    let load = |name: &str| {
        fs::read(case.join(name))
            .and_then(|bytes| fs::write(folder.join(name), &bytes).map(|()| bytes))
            .ok()
    };
    if let [Some(old), Some(new)] = PAIR.map(load) {
        let mut patch = Patch::new(&old, &new, &diff_lines(&old, &new, Algorithm::Myers).hunks, 3);
        patch.headers = [b"a/file", b"b/file"].map(|name| name[..].into());
        let unified = patch.to_bytes();
        fs::write(folder.join("patch"), &unified)?;
        let accepts = |program: &str, arguments: &[&str]| {
            fs::write(folder.join("file"), &old)?;
            let output = oracle(folder, program, arguments)?;
            check(
                output.status.success() && fs::read(folder.join("file"))? == new,
                String::from_utf8_lossy(&output.stderr),
            )
        };
        let texts = || {
            str::from_utf8(&old)
                .ok()
                .zip(str::from_utf8(&new).ok())
                .ok_or(Verdict::Skip("it is not UTF-8".into()))
        };
        gates.extend([
            ("min-edit", minimal(folder, &old, &new)),
            ("validity", validity(&old, &new)),
            ("roundtrip-unified", round_trip(&unified, &old, &new)),
            (
                "roundtrip-dmp",
                texts().and_then(|(old, new)| {
                    applies(&Patches::between(old, new).to_string(), old, new)
                }),
            ),
            ("accept-gnu-patch", accepts("patch", &["--binary", "-s", "-p1", "-i", "patch"])),
            (
                "accept-git-apply",
                accepts("git", &["apply", "--allow-empty", "--whitespace=nowarn", "patch"]),
            ),
            ("dmp-interop", texts().and_then(|(old, new)| exchange(folder, python, old, new))),
        ]);
    }
    if let [Some(ours), Some(base), Some(theirs)] = TRIPLE.map(load) {
        for (gate, flag, style) in [
            ("merge-file:merge", "-q", Style::Merge),
            ("merge-file:diff3", "--diff3", Style::Diff3),
            ("merge-file:zdiff3", "--zdiff3", Style::ZealousDiff3),
        ] {
            let mut options = Options::default();
            options.style = style;
            let merged = merge(&ours, &base, &theirs, &options);
            let compare = |git: Output| {
                if git.stdout != merged.bytes {
                    let hunks = diff_lines(&git.stdout, &merged.bytes, Algorithm::Myers).hunks;
                    fs::create_dir_all(mismatch)?;
                    fs::write(
                        mismatch.join(format!("{style:?}.diff")),
                        Patch::new(&git.stdout, &merged.bytes, &hunks, 3).to_bytes(),
                    )?;
                }
                check(
                    git.stdout == merged.bytes
                        && git.status.code() == Some(merged.conflicts.min(127) as i32),
                    "git merges otherwise",
                )
            };
            gates.push((
                gate,
                oracle(folder, "git", &["merge-file", "-p", flag, "ours", "base", "theirs"])
                    .and_then(compare),
            ));
        }
    }
    Ok(gates
        .into_iter()
        .map(|(name, gate)| (name.to_owned(), gate.err().unwrap_or(Verdict::Pass)))
        .collect())
}

fn edits(hunks: &[Hunk]) -> usize {
    hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
}

fn minimal(folder: &Path, old: &[u8], new: &[u8]) -> Gate {
    let gnu = oracle(folder, "diff", &["--text", "--minimal", "old", "new"])?.stdout;
    let theirs = lines(&gnu).iter().filter(|line| matches!(line[0], b'<' | b'>')).count();
    let ours = edits(&diff_lines(old, new, Algorithm::Minimal).hunks);
    check(ours == theirs, format!("{ours} edits against {theirs}"))
}

fn validity(old: &[u8], new: &[u8]) -> Gate {
    valid_scripts(&lines(old), &lines(new))?;
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    [Unit::Word, Unit::Character].into_iter().try_for_each(|unit| {
        valid_scripts(&unit.split(&old).collect::<Vec<_>>(), &unit.split(&new).collect::<Vec<_>>())
    })
}

/// What lies between the hunks is equal on both sides, which makes a script apply and undo.
fn valid_scripts<T: std::hash::Hash + Eq>(old: &[T], new: &[T]) -> Gate {
    let mut fewest = 0;
    for algorithm in
        [Algorithm::Minimal, Algorithm::Myers, Algorithm::Patience, Algorithm::Histogram]
    {
        let (hunks, mut done) = (diff_items(old, new, algorithm).hunks, (0, 0));
        for hunk in &hunks {
            let is_shared = old
                .get(done.0..hunk.old.start)
                .is_some_and(|shared| Some(shared) == new.get(done.1..hunk.new.start));
            check(
                is_shared && hunk.old.len() + hunk.new.len() > 0,
                format!("{algorithm:?} gives a wrong hunk"),
            )?;
            done = (hunk.old.end, hunk.new.end);
        }
        check(
            old[done.0..] == new[done.1..],
            format!("{algorithm:?} misses a difference at the end"),
        )?;
        check(edits(&hunks) >= fewest, format!("{algorithm:?} beats the minimal search"))?;
        fewest = if algorithm == Algorithm::Minimal { edits(&hunks) } else { fewest };
    }
    Ok(())
}

fn round_trip(unified: &[u8], old: &[u8], new: &[u8]) -> Gate {
    let Some(patch) = parse(unified).map_err(|error| Verdict::Fail(error.to_string()))?.pop()
    else {
        return check(old == new, "the patch is empty");
    };
    check(patch.apply(old, 0).is_ok_and(|applied| applied.bytes == new), "it does not give new")?;
    check(
        patch.reversed().apply(new, 0).is_ok_and(|applied| applied.bytes == old),
        "reversed, it does not give old",
    )
}

fn applies(text: &str, old: &str, new: &str) -> Gate {
    check(
        text.parse::<Patches>().is_ok_and(|patches| patches.apply(old).0 == new),
        "our code does not apply the patch text",
    )
}

fn exchange(folder: &Path, python: &Path, old: &str, new: &str) -> Gate {
    if old.len().max(new.len()) > PYTHON_MOST {
        return Err(Verdict::Skip("it is too large for the Python package".into()));
    }
    fs::write(folder.join("ours.dmp"), Patches::between(old, new).to_string())?;
    let python = if python.components().count() > 1 {
        std::path::absolute(python)?
    } else {
        python.to_owned()
    };
    let output = oracle(folder, python, &["-c", EXCHANGE])?;
    check(output.status.success(), String::from_utf8_lossy(&output.stderr))?;
    check(
        fs::read(folder.join("applied"))? == new.as_bytes(),
        "the package does not apply our patch text",
    )?;
    applies(&fs::read_to_string(folder.join("theirs.dmp"))?, old, new)
}
