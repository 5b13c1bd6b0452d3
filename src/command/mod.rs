//! The `onediff` command: a thin layer over the crate.

mod batch;
mod chain;
mod combine;
mod compare;
mod console;
mod flags;
mod focus;
mod memory;
mod outputs;
mod passwords;
mod read;
mod rewrite;
#[cfg(unix)]
mod signals;
mod text;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use crate::command::console::Outcome;

const EXAMPLES: &str = "\
Examples:
  onediff compare old.docx new.docx                       list the changes
  onediff compare old.docx new.docx --out redline.docx    write tracked changes
  onediff compare agreed.docx signed.pdf --out check.pdf  check a signing copy

Exit codes: 0 done, 1 they differ or the result is incomplete (with --exit-code), 2 trouble.";

/// Compares two versions of a contract, Word or PDF, and writes a verified redline.
#[derive(Parser)]
#[command(name = "onediff", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compare two files: Word, PDF, RTF, OpenDocument, workbooks, HTML, Markdown, e-mail, plain text or scans
    Compare(compare::Arguments),
    /// Combine reviewers' copies of one original, and show where they conflict
    Combine(combine::Arguments),
    /// Follow a series of drafts: the net change, who brought it, and what came and went
    Chain(chain::Arguments),
    /// Compare a folder with a folder, or one file with every file of a folder
    Batch(batch::Arguments),
    /// Print a file's text as it was read, with labels, notes, headers, stamps, comments and hidden
    /// text
    Read(read::Arguments),
    /// Accept a Word file's tracked changes: all, or those of a selection
    Accept(rewrite::Resolving),
    /// Reject a Word file's tracked changes: all, or those of a selection
    Reject(rewrite::Resolving),
    /// Accept a Word file's tracked changes, and remove its comments, properties and hidden text
    Clean(rewrite::Cleaning),
    /// Compare two text files line by line, as GNU diff does
    Diff(text::diff::Arguments),
    /// Apply a unified patch, as GNU patch does
    Patch(text::patch::Arguments),
    /// Merge two versions of a text file, as git merge-file does
    Merge(text::merge::Arguments),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  onediff completions bash > ~/.local/share/bash-completion/completions/onediff"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command, and gives its exit code. It takes over the process's signals and threads.
pub fn run(arguments: Vec<OsString>) -> u8 {
    // The crate turns a panic into an error that names the file; a backtrace is for those who ask.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    // Without a watcher, an interrupt may leave a temporary file, but still no half-written output.
    #[cfg(unix)]
    let _ = signals::watch();
    let parsed = Arguments::try_parse_from(&arguments);
    let outcome = match parsed.unwrap_or_else(|error| refuse(&error, &arguments)).command {
        Command::Compare(arguments) => compare::run(arguments),
        Command::Combine(arguments) => combine::run(arguments),
        Command::Chain(arguments) => chain::run(arguments),
        Command::Batch(arguments) => batch::run(arguments),
        Command::Read(arguments) => read::run(arguments),
        Command::Accept(arguments) => rewrite::resolve(arguments, true),
        Command::Reject(arguments) => rewrite::resolve(arguments, false),
        Command::Clean(arguments) => rewrite::clean(arguments),
        Command::Diff(arguments) => text::diff::run(arguments),
        Command::Patch(arguments) => text::patch::run(arguments),
        Command::Merge(arguments) => text::merge::run(arguments),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        match error.downcast_ref() {
            Some(own) => console::error(&flags::explain(own)),
            None => console::error(&error),
        }
        console::TROUBLE
    })
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "onediff", &mut script);
    console::print(&String::from_utf8(script)?)?;
    Ok(0)
}

/// Prints help or a mistake in the arguments. For `merge`, the usual status 2 would mean two
/// conflicts.
fn refuse(error: &clap::Error, arguments: &[OsString]) -> ! {
    if error.use_stderr() && arguments.get(1).is_some_and(|command| command == "merge") {
        let _ = error.print();
        std::process::exit(text::merge::TROUBLE.into());
    }
    error.exit()
}
