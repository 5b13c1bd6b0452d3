//! `accept`, `reject` and `clean`.

use std::path::PathBuf;

use crate::{Options, Rewrite, Selection};

use crate::command::console::{self, Outcome};
use crate::command::passwords::Passwords;

const EXAMPLES: &str = "\
Examples:
  onediff accept redline.docx --out new.docx
  onediff reject redline.docx --out old.docx
  onediff accept draft.docx --only \"author:Ann Lee\" --out draft2.docx
  onediff reject draft.docx --list

A SELECTION is a list such as 3,7-9,clause:4.2,author:NAME,minor.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Resolving {
    /// A Word file
    file: PathBuf,
    /// Where to write the result
    #[arg(long, short, value_name = "FILE", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// Only these changes; the others stay tracked
    #[arg(long, value_name = "SELECTION")]
    only: Vec<Selection>,
    /// Print the tracked changes with their numbers and authors, and write nothing
    #[arg(long, conflicts_with_all = ["out", "only"])]
    list: bool,
    #[command(flatten)]
    passwords: Passwords,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  onediff clean draft.docx --out to-send.docx")]
pub struct Cleaning {
    /// A Word file
    file: PathBuf,
    /// Where to write the result
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    passwords: Passwords,
}

pub fn resolve(arguments: Resolving, accept: bool) -> Outcome {
    let Resolving { file, out, only, passwords, .. } = arguments;
    let options = passwords.add_to(Options::default());
    let Some(out) = out else {
        console::print(&crate::tracked_changes(file, &options)?.to_numbered_list())?;
        return Ok(0);
    };
    let action = if accept { Rewrite::Accept } else { Rewrite::Reject };
    let rewritten = match only.into_iter().reduce(Selection::and) {
        Some(only) => crate::resolve_file(file, out, &only, accept, &options)?,
        None => crate::rewrite_file(file, out, action, &options)?,
    };
    console::warn(&rewritten.warnings);
    Ok(0)
}

pub fn clean(arguments: Cleaning) -> Outcome {
    let Cleaning { file, out, passwords } = arguments;
    let options = passwords.add_to(Options::default());
    let rewritten = crate::rewrite_file(file, out, Rewrite::Clean, &options)?;
    console::warn(&rewritten.warnings);
    console::print(&format!("Removed {}.\n", rewritten.removed))?;
    Ok(0)
}
