use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{Choice, Combined};

use crate::command::console::{self, Outcome};
use crate::command::flags;
use crate::command::outputs::{Several, check_outputs};

const EXAMPLES: &str = "\
Examples:
  onediff combine base.docx legal.docx sales.docx -o all.docx -o all.html
  onediff combine base.docx a.docx b.docx --author Legal --author Sales -o all.docx
  onediff combine base.docx legal.docx sales.docx --choose 1=legal --choose 2=original -o all.docx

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
    outputs: Several,
    /// A reviewer's name, once for each copy and in their order [default: the copy's file name]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// Settle a conflict for one reviewer's variant, or for the original; may be repeated
    #[arg(long, value_name = "CONFLICT=REVIEWER", value_parser = choice)]
    choose: Vec<(NonZeroUsize, String)>,
    /// Exit with 1 if there is a conflict, or something could not be read
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    comparing: flags::Comparing,
}

fn choice(text: &str) -> Result<(NonZeroUsize, String), &'static str> {
    let parts = text
        .split_once('=')
        .and_then(|(number, name)| Some((number.parse().ok()?, name.to_owned())));
    parts.ok_or("write the conflict's number and a reviewer, as in 1=Legal or 2=original")
}

/// The conflict's id, and the variant that the reviewer of this name has in it.
fn variant(
    combined: &Combined,
    number: NonZeroUsize,
    name: &str,
) -> Result<(usize, Choice), String> {
    let id = number.get() - 1;
    // The library says that there is no such conflict.
    let Some(conflict) = combined.conflicts().get(id) else { return Ok((id, Choice::Original)) };
    let is_named =
        |&reviewer: &usize| combined.reviewers()[reviewer].to_lowercase() == name.to_lowercase();
    match conflict.variants.iter().position(|variant| variant.reviewers.iter().any(is_named)) {
        Some(position) => Ok((id, Choice::Variant(position))),
        None if name == "original" => Ok((id, Choice::Original)),
        None => {
            let names = combined
                .credit(conflict.variants.iter().flat_map(|own| own.reviewers.iter().copied()));
            Err(format!("conflict {number} has no variant by “{name}”; choose {names} or original"))
        }
    }
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { base, copies, outputs, mut author, choose, exit_code, comparing } = arguments;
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
    let inputs: Vec<PathBuf> = [&base].into_iter().chain(&copies).cloned().collect();
    let (options, output_options) = (comparing.options(&inputs)?, outputs.options()?);
    check_outputs(&outputs.out, &inputs, |path| Combined::form_of(path))?;

    let mut combined = match author.is_empty() {
        true => crate::combine_files(&base, &copies, &options)?,
        false => crate::combine_named_files(
            &base,
            &author.iter().zip(&copies).collect::<Vec<_>>(),
            &options,
        )?,
    };
    if !choose.is_empty() {
        let choices = choose.iter().map(|(number, name)| variant(&combined, *number, name));
        combined = combined.choose(&choices.collect::<Result<Vec<_>, _>>()?, &options)?;
    }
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
    Ok(u8::from(exit_code && (conflicts > 0 || !verification.complete)))
}
