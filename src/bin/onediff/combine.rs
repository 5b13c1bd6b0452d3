use std::path::PathBuf;
use std::process::ExitCode;

use onediff::Combined;

use crate::console::{self, Outcome};
use crate::flags;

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
    #[command(flatten)]
    outputs: flags::Several,
    /// A reviewer's name, once for each copy and in their order [default: the copy's file name]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// Exit with 1 if there is a conflict, or something could not be read
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    comparing: flags::Comparing,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { base, copies, outputs, mut author, exit_code, comparing } = arguments;
    if author.is_empty() && outputs.clean {
        author = (1..=copies.len()).map(|number| format!("Reviewer {number}")).collect();
    }
    if !author.is_empty() && author.len() != copies.len() {
        let (names, copies) = (author.len(), copies.len());
        return Err(format!(
            "the counts of --author ({names}) and of copies ({copies}) differ; give one for each copy, or none"
        )
        .into());
    }
    let (options, output_options) = (comparing.options()?, outputs.options()?);
    flags::check_outputs(&outputs.out, copies.iter().chain([&base]), |path| {
        Combined::form_of(path)
    })?;

    let mut combined = match author.is_empty() {
        true => onediff::combine_files(&base, &copies, &options)?,
        false => onediff::combine_named_files(
            &base,
            &author.iter().zip(&copies).collect::<Vec<_>>(),
            &options,
        )?,
    };
    let saved = combined.save_all(&outputs.out, &output_options);
    console::warn(combined.warnings());
    saved?;
    let edits: Vec<_> = combined.edits().iter().filter(|edit| !edit.follows).collect();
    let conflicts = combined.conflicts().len();
    let shared = edits.iter().filter(|edit| edit.made_by.len() > 1).count();
    console::note(&format!("edits: {}, shared: {shared}, conflicts: {conflicts}", edits.len()));
    let verification = combined.verification();
    console::warn_if_incomplete(verification);
    // The process is ending, and freeing the documents piece by piece takes time.
    std::mem::forget(combined);
    Ok(ExitCode::from(u8::from(exit_code && (conflicts > 0 || !verification.complete))))
}
