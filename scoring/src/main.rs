//! The `onediff-score` command.

mod combine;
mod digest;
mod exact;
mod metrics;
mod places;
mod prediction;
mod rows;
mod score;
mod tracked;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

/// Scores onediff, and any tool's tracked changes, against a set made by onediff-goldsets.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Write every metric in every scope, and print those of all pairs
    Score(score::Arguments),
    /// Check diffs, patches and merges against GNU diff and patch, git, and diff-match-patch
    Exact(exact::Arguments),
    /// Make a corpus for `exact` from successive releases of any source code
    Histories(exact::histories::Arguments),
    /// Write the rows of the combine set, and print those of all cases
    ScoreCombine(combine::Arguments),
    /// Print a hash of the outputs for a fixed slice of both sets, to compare machines by
    Digest,
    /// Print by how much one tool's scores exceed another's, on the pairs that both were scored on
    Paired {
        /// The rows of one tool
        a: PathBuf,
        /// The rows of the other
        b: PathBuf,
    },
}

fn run(command: Command) -> Result<String> {
    match command {
        Command::Score(arguments) => {
            arguments.score().map(|(rows, scored)| score::table(&rows, &scored))
        }
        Command::Exact(arguments) => arguments.run(),
        Command::Histories(arguments) => arguments.run(),
        Command::ScoreCombine(arguments) => arguments.score().map(|rows| score::lines(&rows)),
        Command::Digest => digest::digest(),
        Command::Paired { a, b } => {
            let read = |rows: PathBuf| -> Result<Vec<rows::Scored>> {
                let path = score::beside(&rows, "pairs.json");
                let bytes = std::fs::read(&path).with_context(|| {
                    format!("{} cannot be read; run `score` first", path.display())
                })?;
                Ok(serde_json::from_slice(&bytes)?)
            };
            let differences = rows::differences(&read(a)?, &read(b)?, 10_000).into_iter();
            Ok(differences
                .map(|(metric, value, ends)| {
                    format!("{metric:24}{value:+7.3}  {}\n", score::interval(ends))
                })
                .collect())
        }
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(text) => {
            // A reader that has gone, as `head` does, is no trouble.
            let _ = std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("onediff-score: {error:#}");
            ExitCode::from(if error.is::<exact::Failures>() { 1 } else { 2 })
        }
    }
}
