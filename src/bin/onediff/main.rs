//! The `onediff` command: a thin layer over the crate.

mod combine;
mod compare;
mod console;
mod flags;
mod read;
mod resolve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  onediff compare old.docx new.docx                       list the changes
  onediff compare old.docx new.docx --out redline.docx    write tracked changes
  onediff compare agreed.docx signed.pdf --out check.pdf  check a signing copy

Exit codes: 0 done, 1 they differ (with --exit-code), 2 trouble.";

/// Compares two versions of a contract, Word or PDF, and writes a verified redline.
#[derive(Parser)]
#[command(name = "onediff", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compare two files: Word, PDF or plain text
    Compare(compare::Arguments),
    /// Combine reviewers' copies of one original, and show where they conflict
    Combine(combine::Arguments),
    /// Print a file's text as it was read, with labels, notes, headers and stamps
    Read(read::Arguments),
    /// Accept every tracked change of a Word file
    Accept(resolve::Arguments),
    /// Reject every tracked change of a Word file
    Reject(resolve::Arguments),
}

fn main() -> ExitCode {
    // The crate turns a panic into an error that names the file; a backtrace is for those who ask.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let outcome = match Arguments::parse().command {
        Command::Compare(arguments) => compare::run(arguments),
        Command::Combine(arguments) => combine::run(arguments),
        Command::Read(arguments) => read::run(arguments),
        Command::Accept(arguments) => resolve::run(arguments, onediff::accept),
        Command::Reject(arguments) => resolve::run(arguments, onediff::reject),
    };
    outcome.unwrap_or_else(|error| {
        console::error(&error);
        ExitCode::from(2)
    })
}
