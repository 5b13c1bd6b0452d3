use std::path::PathBuf;

use crate::{Chained, ReversalKind, Verdict};

use crate::command::console::{self, Outcome};
use crate::command::flags;
use crate::command::outputs::{Several, check_outputs};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  onediff chain v1.docx v2.docx v3.pdf --out history.html --out history.docx"
)]
pub struct Arguments {
    /// Two or more versions, the earliest first
    #[arg(required = true, num_args = 2.., value_name = "VERSION")]
    versions: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Several,
    /// A step's author, once for each version after the first and in their order [default: the
    /// file's name]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// Exit with 1 if any step has a change, or something could not be read
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    comparing: flags::Comparing,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { versions, outputs, mut author, exit_code, comparing } = arguments;
    if author.is_empty() && outputs.clean {
        author = (2..=versions.len()).map(|number| format!("Version {number}")).collect();
    }
    if !author.is_empty() && author.len() + 1 != versions.len() {
        let (names, steps) = (author.len(), versions.len() - 1);
        let advice = "give one for each version after the first, or none";
        return Err(format!(
            "the counts of --author ({names}) and of steps ({steps}) differ; {advice}"
        )
        .into());
    }
    let (options, output_options) = (comparing.options(&versions)?, outputs.options()?);
    check_outputs(&outputs.out, &versions, |path| Chained::form_of(path))?;

    let mut chain = if author.is_empty() {
        crate::chain_files(&versions, &options)?
    } else {
        let stem = versions[0].file_stem().unwrap_or_default().to_string_lossy();
        let first = if outputs.clean { "Version 1".to_owned() } else { stem.into_owned() };
        crate::chain_named_files(
            &[first].into_iter().chain(author).zip(&versions).collect::<Vec<_>>(),
            &options,
        )?
    };
    let saved = chain.save_all(&outputs.out, &output_options);
    console::warn(chain.warnings());
    saved?;
    let back =
        chain.reversals().iter().filter(|reversal| reversal.kind == ReversalKind::Restored).count();
    let (changes, gone) = (chain.net().changes().len(), chain.reversals().len() - back);
    console::note(&format!(
        "net changes: {changes}, put in and taken out: {gone}, taken out and put back: {back}"
    ));
    let differ = chain.steps().iter().any(|step| step.verdict() != Verdict::Same);
    if let Some(step) = chain.steps().iter().find(|step| !step.verification().complete) {
        console::warn_if_incomplete(step.verification());
    }
    // The process is ending, and freeing the documents piece by piece takes time.
    std::mem::forget(chain);
    Ok(u8::from(exit_code && differ))
}
