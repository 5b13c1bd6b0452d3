//! The `onediff-goldsets` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use onediff_goldsets::render::{Format, render};
use onediff_goldsets::{Recipe, shared_documents};

/// Generates labelled pairs of contracts in eleven languages, for onediff-score.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Write the pairs of one role, and print the set's hash
    Generate {
        /// The folder to write
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        recipe: Recipe,
        /// Require the engine to verify every pair without a fallback
        #[arg(long)]
        verify: bool,
    },
    /// Write each base document of one role as two, three and four reviewers edited it, and print
    /// the set's hash
    GenerateCombine {
        /// The folder to write
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        recipe: Recipe,
    },
    /// Render a set as Word files, PDFs or scans, with block maps, and print the rendering's hash
    Render {
        /// A generated set
        #[arg(long, value_name = "DIR")]
        data: PathBuf,
        /// The folder to write
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// What to write
        #[arg(long, default_value = "docx")]
        format: Format,
        /// Take only every Nth pair
        #[arg(long, value_name = "N", default_value = "1")]
        every: NonZeroUsize,
    },
    /// Exit with 1 if two sets share a base document
    CheckSplit {
        /// A generated set
        #[arg(long, value_name = "DIR")]
        a: PathBuf,
        /// Another
        #[arg(long, value_name = "DIR")]
        b: PathBuf,
    },
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Generate { out, recipe, verify } => println!("{}", recipe.generate(&out, verify)?),
        Command::GenerateCombine { out, recipe } => println!("{}", recipe.generate_combine(&out)?),
        Command::Render { data, out, format, every } => {
            println!("{}", render(&data, &out, format, every.get())?)
        }
        Command::CheckSplit { a, b } => {
            let shared = shared_documents(&a, &b)?;
            println!("{} shared base documents {}", shared.len(), shared.join(" "));
            return Ok(ExitCode::from(u8::from(!shared.is_empty())));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        eprintln!("onediff-goldsets: {error:#}");
        ExitCode::from(2)
    })
}
