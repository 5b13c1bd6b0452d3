//! `accept`, `reject` and `clean`.

use std::path::PathBuf;
use std::process::ExitCode;

use onediff::{Options, Rewrite};

use crate::console::{self, Outcome};
use crate::passwords::Passwords;

const EXAMPLES: &str = "\
Examples:
  onediff accept redline.docx --out new.docx
  onediff reject redline.docx --out old.docx
  onediff clean draft.docx --out to-send.docx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A Word file
    file: PathBuf,
    /// Where to write the result
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    passwords: Passwords,
}

pub fn run(arguments: Arguments, action: Rewrite) -> Outcome {
    let Arguments { file, out, passwords } = arguments;
    let rewritten =
        onediff::rewrite_file(file, out, action, &passwords.add_to(Options::default()))?;
    console::warn(&rewritten.warnings);
    if action == Rewrite::Clean {
        console::print(&format!("Removed {}.\n", rewritten.removed))?;
    }
    Ok(ExitCode::SUCCESS)
}
