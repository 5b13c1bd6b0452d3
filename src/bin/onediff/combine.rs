use std::path::PathBuf;
use std::process::ExitCode;

use onediff::{Combined, Files, OutputOptions};

use crate::{Outcome, console, flags};

const EXAMPLES: &str = "\
Examples:
  onediff combine base.docx legal.docx sales.docx -o all.docx -o all.html
  onediff combine base.docx a.docx b.docx --author Legal --author Sales -o all.docx

Exit codes: 0 done, 1 there is a conflict (with --exit-code), 2 trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The version that every reviewer started from
    base: PathBuf,
    /// Each reviewer's copy
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
    /// Write the result as .docx, .html or .json; may be repeated
    #[arg(long, short, required = true, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// A reviewer's name, once for each copy and in their order [default: the copy's file name]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// The date on tracked changes, as 2027-03-01 or 2027-03-01T09:00:00Z [default: none]
    #[arg(long)]
    date: Option<String>,
    /// Exit with 1 if there is a conflict
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    comparing: flags::Comparing,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { base, copies, out, author, date, exit_code, comparing } = arguments;
    if !author.is_empty() && author.len() != copies.len() {
        let (names, copies) = (author.len(), copies.len());
        return Err(format!(
            "the counts of --author ({names}) and of copies ({copies}) differ; give one for each copy, or none"
        )
        .into());
    }
    let options = comparing.options()?;
    let output_options =
        date.iter().try_fold(OutputOptions::default(), |options, date| options.date(date))?;
    let files = Files::sparing(copies.iter().chain([&base]));
    out.iter().try_for_each(|path| files.check(path).and(Combined::form_of(path)).map(drop))?;

    let mut combined = match author.is_empty() {
        true => onediff::combine_files(&base, &copies, &options)?,
        false => {
            onediff::combine_named_files(&base, &author.iter().zip(&copies).collect::<Vec<_>>(), &options)?
        }
    };
    let saved = combined.save_all(&out, &output_options);
    console::warn(combined.warnings());
    saved?;
    let edits: Vec<_> = combined.edits().iter().filter(|edit| !edit.follows).collect();
    let conflicts = combined.conflicts().len();
    let shared = edits.iter().filter(|edit| edit.made_by.len() > 1).count();
    console::note(&format!("edits: {}, shared: {shared}, conflicts: {conflicts}", edits.len()));
    // The process is ending, and freeing the documents piece by piece takes time.
    std::mem::forget(combined);
    Ok(ExitCode::from(u8::from(exit_code && conflicts > 0)))
}
