//! Runs the exact gates of the text core over a corpus, with the reference programs as black boxes.

mod gates;
pub mod histories;

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use gates::{Verdict, Verdicts};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of cases at any depth: each a folder with `old` and `new`, or with `ours`, `base`
    /// and `theirs`
    #[arg(long, value_name = "DIR")]
    corpus: PathBuf,
    /// Where results.jsonl, report.json and each mismatch go. A rerun skips the finished cases
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A Python that has the diff-match-patch package
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Forget the finished cases
    #[arg(long)]
    fresh: bool,
}

#[derive(Default, Serialize)]
struct Tally {
    passed: usize,
    skipped: BTreeMap<String, String>,
    failed: BTreeMap<String, String>,
}

impl Arguments {
    fn cases(&self) -> Result<Vec<String>> {
        let mut cases = Vec::new();
        for entry in walkdir::WalkDir::new(&self.corpus).sort_by_file_name() {
            let path = entry?.into_path();
            if [&gates::PAIR[..], &gates::TRIPLE]
                .iter()
                .any(|names| names.iter().all(|name| path.join(name).is_file()))
            {
                cases.push(path.strip_prefix(&self.corpus)?.to_string_lossy().into_owned());
            }
        }
        ensure!(
            !cases.is_empty(),
            "{} holds no case; see --help for the layout",
            self.corpus.display()
        );
        Ok(cases)
    }

    pub fn run(&self) -> Result<String> {
        let (cases, path) = (self.cases()?, self.out.join("results.jsonl"));
        fs::create_dir_all(&self.out)
            .with_context(|| format!("{} cannot be made", self.out.display()))?;
        // A line that an interruption cut short does not parse, so its case runs again.
        let earlier = fs::read_to_string(&path).ok().filter(|_| !self.fresh).unwrap_or_default();
        let done: BTreeMap<String, Verdicts> =
            earlier.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let log = fs::File::options().create(true).append(true).open(&path)?;
        if self.fresh {
            log.set_len(0)?;
        }
        let log = std::sync::Mutex::new(log);
        let progress = indicatif::ProgressBar::new(cases.len() as u64);
        let judge = |case: &String| -> Result<Verdicts> {
            progress.inc(1);
            if let Some(verdicts) = done.get(case) {
                return Ok(verdicts.clone());
            }
            let mismatch = self.out.join("mismatch").join(case);
            let verdicts = gates::run(&self.corpus.join(case), &self.python, &mismatch)
                .context(case.clone())?;
            let line = format!("\n{}", serde_json::to_string(&(case, &verdicts))?);
            log.lock().expect("no writer panics").write_all(line.as_bytes())?;
            Ok(verdicts)
        };
        let verdicts = cases.par_iter().map(judge).collect::<Result<Vec<_>>>()?;
        progress.finish_and_clear();
        report(&self.out, cases.into_iter().zip(verdicts))
    }
}

/// Some gate has failures, and this is the table that says which.
#[derive(Debug)]
pub struct Failures(pub String);

impl std::fmt::Display for Failures {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "some cases failed; report.json names them\n{}", self.0)
    }
}

fn report(out: &Path, cases: impl Iterator<Item = (String, Verdicts)>) -> Result<String> {
    let mut tallies = BTreeMap::<String, Tally>::new();
    for (case, verdicts) in cases {
        for (gate, verdict) in verdicts {
            let tally = tallies.entry(gate).or_default();
            match verdict {
                Verdict::Pass => tally.passed += 1,
                Verdict::Skip(cause) => drop(tally.skipped.insert(case.clone(), cause)),
                Verdict::Fail(cause) => drop(tally.failed.insert(case.clone(), cause)),
            }
        }
    }
    fs::write(out.join("report.json"), serde_json::to_vec_pretty(&tallies)?)?;
    let mut table = format!("{:20}{:>8}{:>8}{:>8}\n", "gate", "passed", "skipped", "failed");
    for (gate, Tally { passed, skipped, failed }) in &tallies {
        writeln!(table, "{gate:20}{passed:8}{:8}{:8}", skipped.len(), failed.len())?;
    }
    ensure!(tallies.values().all(|tally| tally.failed.is_empty()), Failures(table));
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edge cases, each against each, and one merge.
    fn corpus(python: &str) -> (tempfile::TempDir, Arguments) {
        let folder = tempfile::tempdir().unwrap();
        let texts = ["", "a\r\nb\nc", "a\nb\nc\n", "👨‍👩‍👧 re\u{301}sume\u{301} 100%\n"];
        let pairs = texts.iter().flat_map(|old| texts.map(|new| vec![("old", *old), ("new", new)]));
        let triple = vec![("ours", "a\nB\nc\n"), ("base", "a\nb\nc\n"), ("theirs", "a\nX\nc\n")];
        for (index, files) in pairs.chain([triple]).enumerate() {
            let case = folder.path().join(format!("corpus/{index}"));
            fs::create_dir_all(&case).unwrap();
            files.iter().for_each(|(name, text)| fs::write(case.join(name), text).unwrap());
        }
        let [corpus, out] = ["corpus", "out"].map(|name| folder.path().join(name));
        (folder, Arguments { corpus, out, python: python.into(), fresh: false })
    }

    fn row(table: &str, gate: &str) -> Vec<usize> {
        let line = table.lines().find(|line| line.starts_with(gate)).unwrap();
        line.split_whitespace().skip(1).map(|count| count.parse().unwrap()).collect()
    }

    #[test]
    #[ignore = "needs GNU diff and patch, git, and Python's diff-match-patch"]
    fn the_edge_cases_pass_every_gate() {
        let (_folder, arguments) = corpus("python3");
        let table = arguments.run().unwrap();
        for gate in [
            "min-edit",
            "validity",
            "roundtrip-unified",
            "roundtrip-dmp",
            "accept-gnu-patch",
            "accept-git-apply",
            "dmp-interop",
        ] {
            assert_eq!(row(&table, gate), [16, 0, 0], "{gate}");
        }
        assert_eq!(row(&table, "merge-file:zdiff3"), [1, 0, 0]);
    }

    #[test]
    #[ignore = "needs GNU diff and patch, and git"]
    fn a_missing_program_is_a_skip_and_a_rerun_keeps_finished_cases() {
        let (_folder, arguments) = corpus("no-such-python");
        assert_eq!(row(&arguments.run().unwrap(), "dmp-interop"), [0, 16, 0]);
        let log = arguments.out.join("results.jsonl");
        let edited = fs::read_to_string(&log).unwrap().replacen(
            r#""validity":"pass""#,
            r#""validity":{"fail":"x"}"#,
            1,
        );
        fs::write(&log, edited).unwrap();
        assert_eq!(
            row(&arguments.run().unwrap_err().downcast::<Failures>().unwrap().0, "validity"),
            [15, 0, 1]
        );
        assert!(Arguments { fresh: true, ..arguments }.run().is_ok());
    }
}
