use std::path::PathBuf;
use std::process::ExitCode;

use onediff::{Chained, Files, OutputOptions, ReversalKind};

use crate::{Outcome, console, flags};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  onediff chain v1.docx v2.docx v3.pdf --out history.html --out history.docx"
)]
pub struct Arguments {
    /// Two or more versions, the earliest first
    #[arg(required = true, num_args = 2.., value_name = "VERSION")]
    versions: Vec<PathBuf>,
    /// Write the result as .docx, .html or .json; may be repeated
    #[arg(long, short, required = true, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// A step's author, once for each version after the first and in their order [default: the file's name]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// The date on tracked changes, as 2027-03-01 or 2027-03-01T09:00:00Z [default: none]
    #[arg(long)]
    date: Option<String>,
    /// Exit with 1 if any step has a change
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    comparing: flags::Comparing,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { versions, out, author, date, exit_code, comparing } = arguments;
    if !author.is_empty() && author.len() + 1 != versions.len() {
        let (names, steps) = (author.len(), versions.len() - 1);
        let advice = "give one for each version after the first, or none";
        return Err(
            format!("the counts of --author ({names}) and of steps ({steps}) differ; {advice}").into()
        );
    }
    let options = comparing.options()?;
    let output_options =
        date.iter().try_fold(OutputOptions::default(), |options, date| options.date(date))?;
    let files = Files::sparing(&versions);
    out.iter().try_for_each(|path| files.check(path).and(Chained::form_of(path)).map(drop))?;

    let mut chain = if author.is_empty() {
        onediff::chain_files(&versions, &options)?
    } else {
        let first = versions[0].file_stem().unwrap_or_default().to_string_lossy().into_owned();
        onediff::chain_named_files(
            &[first].into_iter().chain(author).zip(&versions).collect::<Vec<_>>(),
            &options,
        )?
    };
    let saved = chain.save_all(&out, &output_options);
    console::warn(chain.warnings());
    saved?;
    let back = chain.reversals().iter().filter(|reversal| reversal.kind == ReversalKind::Restored).count();
    let (changes, gone) = (chain.net().changes().len(), chain.reversals().len() - back);
    console::note(&format!(
        "net changes: {changes}, put in and taken out: {gone}, taken out and put back: {back}"
    ));
    let differ = chain.steps().iter().any(|step| !step.changes().is_empty());
    // The process is ending, and freeing the documents piece by piece takes time.
    std::mem::forget(chain);
    Ok(ExitCode::from(u8::from(exit_code && differ)))
}
