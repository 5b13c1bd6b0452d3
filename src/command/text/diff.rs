use std::path::{Path, PathBuf};

use crate::text::unified::Patch;
use crate::text::{Algorithm, Hunk, diff_items, diff_lines, lines};
use clap::ColorChoice;

use super::{Printer, formats, is_binary, names, print, read};
use crate::command::console::Outcome;

const EXAMPLES: &str = "\
Examples:
  onediff diff -u old.txt new.txt > change.patch
  onediff diff --word-diff --color old.md new.md

Exit codes: 0 the same, 1 they differ, 2 trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The earlier file; - is standard input
    old: PathBuf,
    /// The later file
    new: PathBuf,
    /// Print a unified patch with 3 lines of context
    #[arg(short = 'u')]
    three: bool,
    /// Print a unified patch with N lines of context
    #[arg(short = 'U', value_name = "N")]
    context: Option<usize>,
    /// The same as -u, or with =N, as -U
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "3")]
    unified: Option<usize>,
    /// Mark the words that differ, as [-removed-] and {+added+}
    #[arg(long)]
    word_diff: bool,
    /// Say only whether the files differ
    #[arg(short = 'q', long)]
    brief: bool,
    /// Ignore all white space
    #[arg(short = 'w', long)]
    ignore_all_space: bool,
    /// Ignore the amount of white space
    #[arg(short = 'b', long)]
    ignore_space_change: bool,
    /// Ignore the difference between capitals and small letters
    #[arg(short, long)]
    ignore_case: bool,
    /// Treat binary files as text
    #[arg(short = 'a', long)]
    text: bool,
    /// Print this in place of a file's name and time; once for each file
    #[arg(short = 'L', long)]
    label: Vec<String>,
    /// Colour the output
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_value = "never", default_missing_value = "auto")]
    color: ColorChoice,
    /// Find the fewest changed lines, however long it takes
    #[arg(short = 'd', long, group = "algorithm")]
    minimal: bool,
    /// Keep first the lines that each file has once
    #[arg(long, group = "algorithm")]
    patience: bool,
    /// Keep first the rarest lines
    #[arg(long, group = "algorithm")]
    histogram: bool,
}

impl Arguments {
    fn algorithm(&self) -> Algorithm {
        match (self.minimal, self.patience, self.histogram) {
            (true, ..) => Algorithm::Minimal,
            (_, true, _) => Algorithm::Patience,
            (.., true) => Algorithm::Histogram,
            _ => Algorithm::Myers,
        }
    }

    /// What is left of a line to compare.
    fn key(&self, line: &[u8]) -> Vec<u8> {
        let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x0B;
        let mut key = match str::from_utf8(line) {
            Ok(text) if self.ignore_case => text.to_lowercase().into_bytes(),
            Err(_) if self.ignore_case => line.to_ascii_lowercase(),
            _ => line.to_vec(),
        };
        if self.ignore_all_space {
            key.retain(|byte| !is_space(byte));
        } else if self.ignore_space_change {
            key.iter_mut().filter(|byte| is_space(byte)).for_each(|byte| *byte = b' ');
            key.dedup_by(|a, b| *a == b' ' && *b == b' ');
            key.pop_if(|last| *last == b' ');
        }
        key
    }

    fn hunks(&self, old: &[u8], new: &[u8]) -> Vec<Hunk> {
        if !(self.ignore_case || self.ignore_all_space || self.ignore_space_change) {
            return diff_lines(old, new, self.algorithm()).hunks;
        }
        let [old, new] = [old, new].map(|text| lines(text).into_iter().map(|line| self.key(line)));
        diff_items(old, new, self.algorithm()).hunks
    }
}

/// A folder stands for its file that has the other's name.
fn operand(path: &Path, other: &Path) -> PathBuf {
    other
        .file_name()
        .filter(|_| path.is_dir() && !other.is_dir())
        .map_or(path.to_owned(), |name| path.join(name))
}

pub fn run(arguments: Arguments) -> Outcome {
    if arguments.label.len() > 2 {
        return Err("--label is given more than twice; give it once for each file".into());
    }
    let paths = [operand(&arguments.old, &arguments.new), operand(&arguments.new, &arguments.old)];
    let old = read(&paths[0])?;
    let new = if paths[0] == paths[1] { old.clone() } else { read(&paths[1])? };
    let binary = !arguments.text && (is_binary(&old) || is_binary(&new));
    let hunks = if binary { Vec::new() } else { arguments.hunks(&old, &new) };
    let is_same = if binary { old == new } else { hunks.is_empty() };
    if is_same {
        return Ok(0);
    }
    let label = |side: usize| arguments.label.get(side).cloned();
    if binary || arguments.brief {
        let [old, new] =
            [0, 1].map(|side| label(side).unwrap_or_else(|| paths[side].display().to_string()));
        print(
            format!(
                "{} {old} and {new} differ\n",
                if arguments.brief { "Files" } else { "Binary files" }
            )
            .as_bytes(),
        )?;
        return Ok(1);
    }
    let mut out = Printer::new(match arguments.color {
        ColorChoice::Auto => {
            anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    });
    match arguments
        .context
        .or(arguments.unified)
        .or((arguments.three || arguments.word_diff).then_some(3))
    {
        None => formats::normal(&mut out, &old, &new, &hunks),
        Some(context) => {
            let mut patch = Patch::new(&old, &new, &hunks, context);
            let header = |side| {
                label(side).map_or_else(
                    || names::header(&paths[side]),
                    |label| label.replace('\n', " ").into_bytes(),
                )
            };
            patch.headers = [0, 1].map(|side| header(side).into());
            if arguments.word_diff {
                formats::words(&mut out, &patch.to_bytes(), arguments.algorithm());
            } else {
                formats::unified(&mut out, &patch.to_bytes());
            }
        }
    }
    out.finish()?;
    Ok(1)
}
