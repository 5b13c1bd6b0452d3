//! `accept` and `reject`.

use std::path::PathBuf;
use std::process::ExitCode;

use onediff::{Error, Files, Form, Options};

use crate::Outcome;

const EXAMPLES: &str = "\
Examples:
  onediff accept redline.docx --out new.docx
  onediff reject redline.docx --out old.docx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A Word file with tracked changes
    file: PathBuf,
    /// Where to write the Word file without them
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(arguments: Arguments, resolve: fn(&[u8], &Options) -> Result<Vec<u8>, Error>) -> Outcome {
    let Arguments { file, out } = arguments;
    if Form::of(&out).is_ok_and(|form| form != Form::Docx) {
        return Err(format!("{}: the result is a Word file; end the name in .docx", out.display()).into());
    }
    let resolved =
        resolve(&Files::read(&file)?, &Options::default()).map_err(|error| error.in_file(file.display()))?;
    let mut files = Files::sparing([&file]);
    files.stage(&out, &resolved)?;
    files.commit()?;
    Ok(ExitCode::SUCCESS)
}
